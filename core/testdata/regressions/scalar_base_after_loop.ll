; An address has a uniform base that goes on changing after a lane has left the loop.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %row = phi ptr addrspace(1) [ %in, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr addrspace(1) %row, i32 1
  %own = getelementptr i32, ptr addrspace(1) %row, i32 %id
  %x = load i32, ptr addrspace(1) %own
  %again = icmp ult i32 %x, 40
  br i1 %again, label %loop, label %exit
exit:
  %beside = getelementptr i32, ptr addrspace(1) %own, i32 1
  %y = load i32, ptr addrspace(1) %beside
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %y, ptr addrspace(1) %at
  ret void
}
