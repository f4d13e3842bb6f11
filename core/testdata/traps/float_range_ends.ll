; float_range_ends: division, roots and rounding at the ends of the range
; Reciprocal and root instructions flush denormals, a reciprocal of a large divisor is one, and x+0.5 can round up.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %row8 = getelementptr [8 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr float, ptr addrspace(1) %in, i32 %t
  %x = load float, ptr addrspace(1) %x.p
  %y.p = getelementptr float, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load float, ptr addrspace(1) %y.q
  %r1 = fdiv float %x, %y
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store float %r1, ptr addrspace(1) %o1
  %r2 = fdiv float 1.0, %y
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store float %r2, ptr addrspace(1) %o2
  %r3 = fdiv float %x, 0x47E0000000000000
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store float %r3, ptr addrspace(1) %o3
  %r4 = fdiv float %x, 3.0
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store float %r4, ptr addrspace(1) %o4
  %r5 = call float @llvm.sqrt.f32(float %x)
  %o5 = getelementptr i8, ptr addrspace(1) %row4, i32 1024
  store float %r5, ptr addrspace(1) %o5
  %r6 = call float @llvm.round.f32(float %x)
  %o6 = getelementptr i8, ptr addrspace(1) %row4, i32 1280
  store float %r6, ptr addrspace(1) %o6
  %negative = fneg float %x
  %r7 = call float @llvm.round.f32(float %negative)
  %o7 = getelementptr i8, ptr addrspace(1) %row4, i32 1536
  store float %r7, ptr addrspace(1) %o7
  %wide = fpext float %negative to double
  %r8 = call double @llvm.ceil.f64(double %wide)
  %o8 = getelementptr i8, ptr addrspace(1) %row8, i32 1792
  store double %r8, ptr addrspace(1) %o8
  %r9 = call double @llvm.rint.f64(double %wide)
  %o9 = getelementptr i8, ptr addrspace(1) %row8, i32 2304
  store double %r9, ptr addrspace(1) %o9
  %r10 = call i64 @llvm.fptosi.sat.i64.f32(float %negative)
  %o10 = getelementptr i8, ptr addrspace(1) %row8, i32 2816
  store i64 %r10, ptr addrspace(1) %o10
  %r11 = frem float %x, %y
  %o11 = getelementptr i8, ptr addrspace(1) %row4, i32 3328
  store float %r11, ptr addrspace(1) %o11
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
