; mixed_precision_rounding: an f32 result and its conversion fused
; An f32 product rounds before it is converted, and a multiply made into an fma with +0 loses -0.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row2 = getelementptr [2 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr float, ptr addrspace(1) %in, i32 %t
  %x = load float, ptr addrspace(1) %x.p
  %y.p = getelementptr float, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load float, ptr addrspace(1) %y.q
  %product = fmul float %x, %y
  %r1 = fptrunc float %product to half
  %o1 = getelementptr i8, ptr addrspace(1) %row2, i32 0
  store half %r1, ptr addrspace(1) %o1
  %fused = call float @llvm.fma.f32(float %x, float %y, float 0x3DF0000000000000)
  %r2 = fptrunc float %fused to half
  %o2 = getelementptr i8, ptr addrspace(1) %row2, i32 128
  store half %r2, ptr addrspace(1) %o2
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
