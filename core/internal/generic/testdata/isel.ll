; gfx1100 has global_load_i16
; gfx1100 lacks v_bfe
define i32 @load_extends_its_sign(i16 %a) {
  %r = sext i16 %a to i32
  ret i32 %r
}

; gfx1100 has global_load_u8
define i32 @load_extended_both_ways(i8 %a) {
  %x = sext i8 %a to i32
  %y = zext i8 %a to i32
  %r = mul i32 %x, %y
  ret i32 %r
}

; gfx1100 has v_perm_b32 .* 0x5010400
; gfx1100 lacks v_and|v_or
define i32 @bytes_of_two_values(i32 %a, i32 %b) {
  %a0 = and i32 %a, 255
  %a8 = shl i32 %a, 8
  %a1 = and i32 %a8, 16711680
  %b8 = shl i32 %b, 8
  %b0 = and i32 %b8, 65280
  %b16 = shl i32 %b, 16
  %b1 = and i32 %b16, -16777216
  %low = or i32 %a0, %b0
  %high = or i32 %a1, %b1
  %r = or i32 %low, %high
  ret i32 %r
}

; gfx1100 has (?s)(v_perm_b32.*){3}
define <4 x i8> @bytes_of_four_values(<4 x i32> %a) {
  %r = trunc <4 x i32> %a to <4 x i8>
  ret <4 x i8> %r
}

; gfx1100 has v_perm_b32 .* 0xc030c02
define <4 x i16> @bytes_widen_to_halves(<4 x i8> %a) {
  %r = zext <4 x i8> %a to <4 x i16>
  ret <4 x i16> %r
}

; gfx900 has v_med3_i32
define i32 @median_of_three(i32 %a, i32 %b, i32 %c) {
  %low = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %high = call i32 @llvm.smax.i32(i32 %b, i32 %a)
  %rest = call i32 @llvm.smin.i32(i32 %c, i32 %high)
  %r = call i32 @llvm.smax.i32(i32 %low, i32 %rest)
  ret i32 %r
}

; gfx900 lacks v_med3
define i32 @median_needs_one_order(i32 %a, i32 %b, i32 %c) {
  %low = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %high = call i32 @llvm.umax.i32(i32 %b, i32 %a)
  %rest = call i32 @llvm.smin.i32(i32 %c, i32 %high)
  %r = call i32 @llvm.smax.i32(i32 %low, i32 %rest)
  ret i32 %r
}

; gfx900 has v_cvt_f16_i16
define half @short_to_half(i16 %a) {
  %r = sitofp i16 %a to half
  ret half %r
}

; gfx900 has v_cvt_f32_i32
define half @wider_integer_to_half(i32 %a) {
  %x = ashr i32 %a, 15
  %r = sitofp i32 %x to half
  ret half %r
}

; gfx900 has v_fma_f16 .*op_sel
define half @high_half_as_a_source(<2 x half> %a, half %b) {
  %x = extractelement <2 x half> %a, i32 1
  %r = call half @llvm.fma.f16(half %x, half %b, half %b)
  ret half %r
}

; gfx900 has v_pk_mul_f16 .*neg_hi
define <2 x half> @one_element_negated(half %a, <2 x half> %b) {
  %minus = fneg half %a
  %one = insertelement <2 x half> poison, half %a, i32 0
  %both = insertelement <2 x half> %one, half %minus, i32 1
  %r = fmul <2 x half> %both, %b
  ret <2 x half> %r
}

; gfx942 has v_pk_mul_f32 .*op_sel_hi
define <2 x float> @one_float_for_both_elements(float %a, <2 x float> %b) {
  %one = insertelement <2 x float> poison, float %a, i32 0
  %both = shufflevector <2 x float> %one, <2 x float> poison, <2 x i32> zeroinitializer
  %r = fmul <2 x float> %both, %b
  ret <2 x float> %r
}

; gfx942 has v_pk_fma_f32
define <2 x float> @pairs_of_constant_floats(<2 x float> %a) {
  %r = call <2 x float> @llvm.fma.v2f32(<2 x float> %a, <2 x float> splat (float 2.0), <2 x float> <float 1.0, float 3.0>)
  ret <2 x float> %r
}

; gfx1100 has v_xnor_b32
define i32 @complement_of_a_difference(i32 %a, i32 %b) {
  %x = xor i32 %a, %b
  %y = or i32 %x, 0
  %r = xor i32 %y, -1
  ret i32 %r
}

; gfx900 has v_bfi_b32
define i32 @bits_under_a_mask(i32 %a, i32 %b, i32 %c) {
  %difference = xor i32 %a, %b
  %masked = and i32 %difference, %c
  %r = xor i32 %masked, %b
  ret i32 %r
}

; gfx900 has v_subb
define i32 @boolean_as_a_borrow(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, %b
  %minus = sext i1 %c to i32
  %r = add i32 %a, %minus
  ret i32 %r
}

; gfx803 has v_sub_u32.* clamp
define i32 @saturates_by_its_carry(i32 %a, i32 %b) {
  %r = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
  ret i32 %r
}

; gfx900 has v_cvt_f32_ubyte2
define float @byte_to_float(i32 %a) {
  %x = lshr i32 %a, 16
  %byte = trunc i32 %x to i8
  %r = uitofp i8 %byte to float
  ret float %r
}

; gfx942 has v_dot4_i32_i8
; gfx1100 has v_dot4_i32_iu8
define i32 @signed_dot_product(<4 x i8> %a, <4 x i8> %b, i32 %c) {
  %x = sext <4 x i8> %a to <4 x i32>
  %y = sext <4 x i8> %b to <4 x i32>
  %products = mul <4 x i32> %x, %y
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %products)
  %r = add i32 %sum, %c
  ret i32 %r
}

; gfx1100 has v_dot4_u32_u8
define i32 @unsigned_dot_product(<4 x i8> %a, <4 x i8> %b, i32 %c) {
  %x = zext <4 x i8> %a to <4 x i32>
  %y = zext <4 x i8> %b to <4 x i32>
  %products = mul <4 x i32> %x, %y
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %products)
  %r = add i32 %sum, %c
  ret i32 %r
}

; gfx942 lacks v_dot4
define i32 @dot_product_of_mixed_signs(<4 x i8> %a, <4 x i8> %b, i32 %c) {
  %x = sext <4 x i8> %a to <4 x i32>
  %y = zext <4 x i8> %b to <4 x i32>
  %products = mul <4 x i32> %x, %y
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %products)
  %r = add i32 %sum, %c
  ret i32 %r
}

; gfx900 has v_sad_u32
define i32 @distance_plus_a_sum(i32 %a, i32 %b, i32 %c) {
  %most = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %least = call i32 @llvm.umin.i32(i32 %b, i32 %a)
  %distance = sub i32 %most, %least
  %r = add i32 %distance, %c
  ret i32 %r
}

; gfx900 has v_pk_mad_u16
define <2 x i16> @packed_multiply_add(<2 x i16> %a, <2 x i16> %b, <2 x i16> %c) {
  %product = mul <2 x i16> %a, %b
  %r = add <2 x i16> %c, %product
  ret <2 x i16> %r
}

; gfx900 has v_bfi_b32 .*, -1
define i32 @or_with_a_complement(i32 %a, i32 %b) {
  %not = xor i32 %b, -1
  %r = or i32 %a, %not
  ret i32 %r
}

; gfx900 has v_sad_u32
define i32 @distance_by_a_select(i32 %a, i32 %b, i32 %c) {
  %above = icmp ugt i32 %a, %b
  %down = sub i32 %a, %b
  %up = sub i32 %b, %a
  %distance = select i1 %above, i32 %down, i32 %up
  %r = add i32 %distance, %c
  ret i32 %r
}
