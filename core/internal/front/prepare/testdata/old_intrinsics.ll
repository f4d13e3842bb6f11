; Intrinsics that later versions of LLVM spell as instructions.
declare i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1), i32, i32, i32, i1)
declare i16 @llvm.convert.to.fp16.f32(float)
declare float @llvm.convert.from.fp16.f32(i16)

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id
  %old = call i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1) %slot, i32 9, i32 0, i32 0, i1 false)
  %large = add i32 %old, 4101
  %exact = uitofp i32 %large to float
  %bits = call i16 @llvm.convert.to.fp16.f32(float %exact)
  %rounded = call float @llvm.convert.from.fp16.f32(i16 %bits)
  %second = getelementptr i32, ptr addrspace(1) %slot, i32 1
  store float %rounded, ptr addrspace(1) %second
  ret void
}
