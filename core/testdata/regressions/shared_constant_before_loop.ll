; Two addresses made before a loop share one constant.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(4) %in, ptr addrspace(1) %memory, i16 %a1, <8 x i32> %a2) {
entry:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v4 = call i32 @llvm.amdgcn.workgroup.id.x()
  %v6 = add i32 %v4, %v3
  br label %loop105
loop105:
  %p109 = phi i32 [ 0, %entry ], [ %v110, %loop105 ]
  %v110 = add nuw nsw i32 %p109, 1
  %v124 = getelementptr inbounds [2 x i8], ptr addrspace(1) %out, i32 %v6
  %v125 = getelementptr inbounds i8, ptr addrspace(1) %v124, i64 4096
  store i16 0, ptr addrspace(1) %v125, align 2
  %v128 = getelementptr inbounds [4 x i8], ptr addrspace(1) %out, i32 %v6
  %v129 = getelementptr inbounds i8, ptr addrspace(1) %v128, i64 4352
  store i32 0, ptr addrspace(1) %v129, align 4
  %v137 = icmp slt i32 %p109, 2
  br i1 %v137, label %loop105, label %exit104
exit104:
  ret void
}
