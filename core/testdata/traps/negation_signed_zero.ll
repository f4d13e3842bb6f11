; negation_signed_zero: a negation folded into a sum
; -(a+b) is not (-a)+(-b) when the sum is zero, and 0-x is not -x.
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
  %sum = fadd float %x, %y
  %r1 = fneg float %sum
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store float %r1, ptr addrspace(1) %o1
  %difference = fsub float %x, %y
  %r2 = fneg float %difference
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store float %r2, ptr addrspace(1) %o2
  %fused = call float @llvm.fma.f32(float %x, float 1.0, float %y)
  %r3 = fneg float %fused
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store float %r3, ptr addrspace(1) %o3
  %opposite = fsub float 0.0, %x
  %r4 = fmul float %opposite, %y
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store float %r4, ptr addrspace(1) %o4
  %r5 = fadd float %x, 0.0
  %o5 = getelementptr i8, ptr addrspace(1) %row4, i32 1024
  store float %r5, ptr addrspace(1) %o5
  %most = call float @llvm.maxnum.f32(float %x, float 0x3FC45F3060000000)
  %r6 = fneg float %most
  %o6 = getelementptr i8, ptr addrspace(1) %row4, i32 1280
  store float %r6, ptr addrspace(1) %o6
  %part = fmul float %x, %y
  %r7 = fmul float %part, 2.0
  %o7 = getelementptr i8, ptr addrspace(1) %row4, i32 1536
  store float %r7, ptr addrspace(1) %o7
  %twice = fadd float %y, %y
  %r8 = fmul float %twice, 0.5
  %o8 = getelementptr i8, ptr addrspace(1) %row4, i32 1792
  store float %r8, ptr addrspace(1) %o8
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
