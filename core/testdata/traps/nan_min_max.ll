; nan_min_max: NaNs and zeros through min, max, med3 and clamp
; A select is not a minimum when an operand is a NaN or both are zeros, and a clamp depends on its order.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr float, ptr addrspace(1) %in, i32 %t
  %x = load float, ptr addrspace(1) %x.p
  %y.p = getelementptr float, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load float, ptr addrspace(1) %y.q
  %less = fcmp olt float %x, %y
  %a = select i1 %less, float %x, float %y
  %a.nan = fcmp uno float %a, %a
  %r1 = select i1 %a.nan, float 77.0, float %a
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store float %r1, ptr addrspace(1) %o1
  %most = fcmp uge float %x, %y
  %b = select i1 %most, float %x, float %y
  %b.nan = fcmp uno float %b, %b
  %r2 = select i1 %b.nan, float 77.0, float %b
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store float %r2, ptr addrspace(1) %o2
  %capped = call float @llvm.minnum.f32(float %x, float 1.0)
  %c = call float @llvm.maxnum.f32(float %capped, float 0.0)
  %c.nan = fcmp uno float %c, %c
  %r3 = select i1 %c.nan, float 77.0, float %c
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store float %r3, ptr addrspace(1) %o3
  %under = call float @llvm.minnum.f32(float %y, float 4.0)
  %d = call float @llvm.maxnum.f32(float %under, float 2.0)
  %d.nan = fcmp uno float %d, %d
  %r4 = select i1 %d.nan, float 77.0, float %d
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store float %r4, ptr addrspace(1) %o4
  %over = call float @llvm.maximum.f32(float %x, float 0.0)
  %e = call float @llvm.minimum.f32(float %over, float 1.0)
  %e.nan = fcmp uno float %e, %e
  %r5 = select i1 %e.nan, float 77.0, float %e
  %o5 = getelementptr i8, ptr addrspace(1) %row4, i32 1024
  store float %r5, ptr addrspace(1) %o5
  %not = xor i1 %less, true
  %r6 = zext i1 %not to i32
  %o6 = getelementptr i8, ptr addrspace(1) %row4, i32 1280
  store i32 %r6, ptr addrspace(1) %o6
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
