; One half of a divergent value is uniform, and goes on changing after a lane has left the loop.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %half = insertelement <2 x i32> poison, i32 %id, i32 0
  %both = insertelement <2 x i32> %half, i32 %next, i32 1
  %wide = bitcast <2 x i32> %both to i64
  %again = icmp ult i32 %i, %id
  br i1 %again, label %loop, label %exit
exit:
  %x = load i64, ptr addrspace(1) %in
  %sum = add i64 %wide, %x
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %sum, ptr addrspace(1) %at
  ret void
}
