; RUN: -mcpu=gfx950 | CHECK,GFX950
; RUN: -mcpu=gfx1201 | CHECK,GFX12
; The legalizer's tests run these forms. Here they must be short.

; CHECK-LABEL: {{^}}inverse_root:
; CHECK-NOT: sqrt
; CHECK: v_rsq_f32
; CHECK-NOT: v_rcp
; CHECK: s_setpc_b64
define float @inverse_root(float %x) {
  %root = call contract float @llvm.sqrt.f32(float %x)
  %r = fdiv contract float 1.0, %root, !fpmath !{float 2.5}
  ret float %r
}

; CHECK-LABEL: {{^}}constant_divisor:
; CHECK: v_mul_f32_e32 v0, 0x3eaaaaab, v0
define float @constant_divisor(float %x) {
  %r = fdiv float %x, 3.0, !fpmath !{float 2.5}
  ret float %r
}

; CHECK-LABEL: {{^}}negated_product:
; CHECK: v_mul_f32_e64 v0, -v0, v1
; CHECK-NEXT: s_setpc_b64
define float @negated_product(float %x, float %y) {
  %product = fmul float %x, %y
  %r = fsub float -0.0, %product
  ret float %r
}

; CHECK-LABEL: {{^}}greatest:
; CHECK: v_maximum3_f32 v0, v0, v1, v2
define float @greatest(float %x, float %y, float %z) {
  %first = call float @llvm.maximum.f32(float %x, float %y)
  %r = call float @llvm.maximum.f32(float %first, float %z)
  ret float %r
}

; CHECK-LABEL: {{^}}least_halves:
; GFX950: v_pk_minimum3_f16 v0, v0, v1, v1
; GFX12: v_pk_minimum_f16 v0, v0, v1
define <2 x half> @least_halves(<2 x half> %x, <2 x half> %y) {
  %r = call <2 x half> @llvm.minimum.v2f16(<2 x half> %x, <2 x half> %y)
  ret <2 x half> %r
}

; CHECK-LABEL: {{^}}constant_tuple:
; CHECK-NOT: s_mov_b
; CHECK: global_store_{{dwordx4|b128}}
define void @constant_tuple(ptr addrspace(1) %p) {
  store <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, ptr addrspace(1) %p
  ret void
}
