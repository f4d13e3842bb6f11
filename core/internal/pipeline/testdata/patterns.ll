; RUN: -mcpu=gfx900 | CHECK,GFX9
; RUN: -mcpu=gfx1100 | CHECK,GFX11

; CHECK-LABEL: {{^}}three_operands:
; CHECK: v_lshl_add_u32
; CHECK: v_add3_u32
; CHECK: v_bfi_b32
define i32 @three_operands(i32 %a, i32 %b, i32 %c) {
  %shifted = shl i32 %a, 3
  %x = add i32 %shifted, %b
  %y = add i32 %x, %c
  %z = add i32 %y, %x
  %differs = xor i32 %z, %b
  %masked = and i32 %differs, %c
  %r = xor i32 %masked, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}narrow_product:
; CHECK: v_bfe_u32 v{{[0-9]+}}, v0, 3, 10
; CHECK: v_mad_u32_u24
define i32 @narrow_product(i32 %a, i32 %c) {
  %shifted = lshr i32 %a, 3
  %field = and i32 %shifted, 1023
  %product = mul i32 %field, 11
  %r = add i32 %product, %c
  ret i32 %r
}

; CHECK-LABEL: {{^}}modifiers:
; CHECK: v_fma_f32 v0, -v0, |v1|, v2
define float @modifiers(float %a, float %b, float %c) {
  %negated = fneg float %a
  %size = call float @llvm.fabs.f32(float %b)
  %product = fmul contract float %negated, %size
  %r = fadd contract float %product, %c
  ret float %r
}

; CHECK-LABEL: {{^}}not_fused_without_leave:
; CHECK: v_mul_f32
; CHECK: v_add_f32
define float @not_fused_without_leave(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %r = fadd float %product, %c
  ret float %r
}

; CHECK-LABEL: {{^}}swizzle:
; CHECK: v_pk_add_f16 v0, v0, v1 op_sel:[0,1] op_sel_hi:[1,0]
define <2 x half> @swizzle(<2 x half> %a, <2 x half> %b) {
  %swapped = shufflevector <2 x half> %b, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %r = fadd <2 x half> %a, %swapped
  ret <2 x half> %r
}

; CHECK-LABEL: {{^}}uniform_index:
; GFX9: s_set_gpr_idx_on
; GFX11: v_movrels_b32
define i32 @uniform_index(<16 x i32> %v, i32 inreg %i) {
  %r = extractelement <16 x i32> %v, i32 %i
  ret i32 %r
}

; CHECK-LABEL: {{^}}divergent_index:
; CHECK-COUNT-15: cndmask_b32
define i32 @divergent_index(<16 x i32> %v, i32 %i) {
  %r = extractelement <16 x i32> %v, i32 %i
  ret i32 %r
}

; CHECK-LABEL: {{^}}clamp:
; CHECK: v_med3_i32
define i32 @clamp(i32 %x) {
  %above = call i32 @llvm.smax.i32(i32 %x, i32 -3)
  %r = call i32 @llvm.smin.i32(i32 %above, i32 60)
  ret i32 %r
}

; CHECK-LABEL: {{^}}clamp_of_mixed_signs:
; CHECK-NOT: v_med3_u32
; CHECK: s_setpc_b64
define i32 @clamp_of_mixed_signs(i32 %x) {
  %above = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %r = call i32 @llvm.umin.i32(i32 %above, i32 60)
  ret i32 %r
}

; All readers of a frozen element see one value, so it is not an arm that a select can drop.
; CHECK-LABEL: {{^}}frozen_element:
; CHECK: v_cndmask_b32
define i32 @frozen_element(i32 %x, i1 %c) {
  %partial = insertelement <2 x i32> poison, i32 %x, i32 0
  %frozen = freeze <2 x i32> %partial
  %any = extractelement <2 x i32> %frozen, i32 1
  %r = select i1 %c, i32 %any, i32 %x
  ret i32 %r
}
