; RUN: -mcpu=gfx600 | CHECK

; Each function reports its own error.
; CHECK: error: {{.*}}flat{{.*}} is not supported on gfx600
; CHECK: error: arithmetic on fp128 is not supported on gfx600
; CHECK: error: @llvm.smax.f32 is called with the wrong types
define amdgpu_kernel void @flat(ptr addrspace(1) %pp) {
  %p = load ptr, ptr addrspace(1) %pp
  store i32 0, ptr %p
  ret void
}

define fp128 @quad(fp128 %x) {
  %r = fadd fp128 %x, %x
  ret fp128 %r
}

define float @mistyped(float %x) {
  %r = call float @llvm.smax.f32(float %x, float %x)
  ret float %r
}
