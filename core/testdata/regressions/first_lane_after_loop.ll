; What readfirstlane gave inside a loop differs between lanes after it, so a second one is not redundant.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
  %again = icmp ne i32 %first, %id
  br i1 %again, label %loop, label %exit
exit:
  %all = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %first)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %all, ptr addrspace(1) %at
  ret void
}
