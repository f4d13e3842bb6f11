; double_rounding: conversions that round twice
; Going through f32 turns a value just off a tie into a tie, which then rounds to even.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row2 = getelementptr [2 x i8], ptr addrspace(1) %out, i32 %t
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %d.p = getelementptr double, ptr addrspace(1) %in, i32 %t
  %d = load double, ptr addrspace(1) %d.p
  %n.p = getelementptr i64, ptr addrspace(1) %in, i32 %t
  %n.q = getelementptr i8, ptr addrspace(1) %n.p, i32 512
  %n = load i64, ptr addrspace(1) %n.q
  %w.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %w.q = getelementptr i8, ptr addrspace(1) %w.p, i32 1024
  %w = load i32, ptr addrspace(1) %w.q
  %h.p = getelementptr half, ptr addrspace(1) %in, i32 %t
  %h.q = getelementptr i8, ptr addrspace(1) %h.p, i32 1280
  %h = load half, ptr addrspace(1) %h.q
  %r1 = fptrunc double %d to half
  %o1 = getelementptr i8, ptr addrspace(1) %row2, i32 0
  store half %r1, ptr addrspace(1) %o1
  %r2 = sitofp i64 %n to float
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 128
  store float %r2, ptr addrspace(1) %o2
  %r3 = uitofp i64 %n to float
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 384
  store float %r3, ptr addrspace(1) %o3
  %r4 = sitofp i32 %w to bfloat
  %o4 = getelementptr i8, ptr addrspace(1) %row2, i32 640
  store bfloat %r4, ptr addrspace(1) %o4
  %wide = sitofp i32 %w to double
  %r5 = fptrunc double %wide to bfloat
  %o5 = getelementptr i8, ptr addrspace(1) %row2, i32 768
  store bfloat %r5, ptr addrspace(1) %o5
  %r6 = call half @llvm.fma.f16(half %h, half 1.5, half 0xH0001)
  %o6 = getelementptr i8, ptr addrspace(1) %row2, i32 896
  store half %r6, ptr addrspace(1) %o6
  %r7 = call half @llvm.fma.f16(half %h, half 1.5, half 0xH8001)
  %o7 = getelementptr i8, ptr addrspace(1) %row2, i32 1024
  store half %r7, ptr addrspace(1) %o7
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
