; An unsigned minimum of a signed maximum is no unsigned median.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(4) %in, ptr addrspace(1) %memory, i16 %a1) {
entry:
  %v6 = call i32 @llvm.amdgcn.workitem.id.x()
  %v16 = load <6 x i32>, ptr addrspace(4) %in, align 16
  %v19 = extractelement <6 x i32> %v16, i32 %v6
  %v20 = call i32 @llvm.smax.i32(i32 %v19, i32 0)
  %v21 = call i32 @llvm.umin.i32(i32 %v20, i32 4194303)
  br label %loop51
loop51:
  %p54 = phi i64 [ 0, %entry ], [ %v58, %stay61 ]
  %v58 = add nuw nsw i64 %p54, 1
  %v60 = icmp ult i64 %p54, 2
  br i1 %v60, label %body59, label %exit50
body59:
  %v64 = icmp eq i32 %v21, 0
  br i1 %v64, label %escape62, label %stay61
escape62:
  store i8 0, ptr addrspace(1) %memory, align 1
  br label %exit50
stay61:
  br label %loop51
exit50:
  ret void
}
