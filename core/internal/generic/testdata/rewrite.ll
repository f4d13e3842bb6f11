; gfx900 lacks v_mul_lo
define i32 @repeated_work(i32 %a, i32 %b) {
  %x = mul i32 %a, %b
  %y = mul i32 %a, %b
  %r = sub i32 %x, %y
  ret i32 %r
}

; gfx900 has v_lshrrev_b32_e32 v\d+, 7,
define i32 @constants_gather(i32 %a) {
  %x = lshr i32 %a, 3
  %r = udiv i32 %x, 16
  ret i32 %r
}

; gfx900 lacks v_cmp
define i32 @known_bits_settle_a_comparison(i32 %a, i32 %b) {
  %x = and i32 %a, 255
  %c = icmp slt i32 %x, 256
  %r = select i1 %c, i32 %b, i32 0
  ret i32 %r
}

; gfx900 has v_cmp
define i32 @sign_leaves_a_comparison_open(i32 %a, i32 %b) {
  %x = ashr i32 %a, 24
  %c = icmp ult i32 %x, 256
  %r = select i1 %c, i32 %b, i32 0
  ret i32 %r
}

; gfx900 lacks (?s)v_cndmask.*v_cndmask
define i32 @widened_boolean(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, %b
  %wide = zext i1 %c to i32
  %not = icmp eq i32 %wide, 0
  %r = select i1 %not, i32 %a, i32 7
  ret i32 %r
}

; gfx900 lacks v_cmp
define i32 @always_true(float %a, i32 %b) {
  %c = fcmp true float %a, 1.0
  %r = select i1 %c, i32 %b, i32 7
  ret i32 %r
}

; gfx900 lacks v_add_co
define i32 @sum_without_a_carry(i16 %a, i16 %b) {
  %x = zext i16 %a to i32
  %y = zext i16 %b to i32
  %both = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
  %sum = extractvalue {i32, i1} %both, 0
  %carry = extractvalue {i32, i1} %both, 1
  %r = select i1 %carry, i32 0, i32 %sum
  ret i32 %r
}
