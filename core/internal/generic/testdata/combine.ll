; gfx942 has v_fma
define float @product_fuses(float %a, float %b) {
  %x = fmul contract float %a, 4.0
  %r = fsub contract float %b, %x
  ret float %r
}

; gfx900 has global_load_dword .* offset:12
define i32 @constants_of_both_terms(ptr addrspace(1) %p, i64 %a, i64 %b) {
  %x = and i64 %a, 3
  %y = and i64 %b, 3
  %i = add i64 %x, 1
  %j = add i64 %y, 2
  %k = add i64 %i, %j
  %q = getelementptr i32, ptr addrspace(1) %p, i64 %k
  %r = load i32, ptr addrspace(1) %q
  ret i32 %r
}

; gfx900 has global_store_dwordx2
define i32 @stores_whose_base_combining_found(ptr addrspace(1) %p, i32 %a, i32 %b) {
  %i = and i32 %a, 6
  %j = or disjoint i32 %i, 1
  %low = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %high = getelementptr i32, ptr addrspace(1) %p, i32 %j
  store i32 %a, ptr addrspace(1) %low
  store i32 %b, ptr addrspace(1) %high
  ret i32 %a
}

define i32 @overlapping_stores_keep_their_order(ptr addrspace(1) %p, i32 %a, i64 %b) {
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  store i32 %a, ptr addrspace(1) %q
  store i64 %b, ptr addrspace(1) %p, align 4
  store i32 %a, ptr addrspace(1) %p
  ret i32 %a
}

; gfx900 has v_bfe_i32 v\d+, v\d+, 7, 5
define i32 @bit_field(i32 %a) {
  %x = shl i32 %a, 20
  %r = ashr i32 %x, 27
  ret i32 %r
}

; gfx900 has v_alignbit_b32
define i32 @rotation(i32 %a) {
  %x = shl i32 %a, 5
  %y = lshr i32 %a, 27
  %r = or i32 %x, %y
  ret i32 %r
}

; gfx900 has v_max_u32
define i32 @select_is_a_maximum(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, %b
  %r = select i1 %c, i32 %b, i32 %a
  ret i32 %r
}

; gfx900 has v_mad_i64_i32
; gfx900 lacks v_mul_lo
define i64 @narrow_factors(i32 %a, i32 %b, i64 %c) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %r = add i64 %product, %c
  ret i64 %r
}

; gfx900 has v_cmp_\w+_i32
define i32 @only_the_high_half_decides(i64 %a, i32 %b) {
  %c = icmp slt i64 %a, 4294967296
  %r = select i1 %c, i32 %b, i32 3
  ret i32 %r
}

; gfx900 lacks saveexec
define i32 @small_arm_becomes_a_select(i32 %a, i32 %b) {
entry:
  %c = icmp slt i32 %a, 0
  br i1 %c, label %arm, label %join
arm:
  %x = xor i32 %b, 5
  br label %join
join:
  %r = phi i32 [ %a, %entry ], [ %x, %arm ]
  ret i32 %r
}

; gfx900 lacks v_mul|v_mad_u32
define i32 @strides_add_up(i32 %a, i32 %b) {
  %one = add i32 %a, %b
  %twice = mul i32 %b, 2
  %two = add i32 %a, %twice
  %thrice = mul i32 %b, 3
  %three = add i32 %a, %thrice
  %x = xor i32 %one, %two
  %r = and i32 %x, %three
  ret i32 %r
}

; gfx900 has (?s)v_mbcnt_hi.*global_atomic_add.*v_readfirstlane
define i32 @one_lane_counts_for_all(ptr addrspace(1) inreg %p, i32 %a, i32 inreg %step) {
entry:
  %some = icmp slt i32 %a, 0
  br i1 %some, label %arm, label %join
arm:
  %old = atomicrmw add ptr addrspace(1) %p, i32 %step syncscope("agent") monotonic
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %old, %arm ]
  ret i32 %r
}

; gfx1100 has v_mbcnt_lo
define i64 @one_lane_subtracts_for_all(ptr addrspace(1) inreg %p, i64 inreg %step) {
  %r = atomicrmw sub ptr addrspace(1) %p, i64 %step syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}, !amdgpu.no.remote.memory !{}
  ret i64 %r
}

; gfx900 has (?s)v_max_i32_dpp.*global_atomic_smax
define i32 @one_lane_brings_the_maximum(ptr addrspace(1) inreg %p, i32 %a) {
  %unread = atomicrmw max ptr addrspace(1) %p, i32 %a syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
  ret i32 %a
}

; gfx900 lacks v_mbcnt
define i32 @counter_found_by_a_loop(ptr addrspace(1) inreg %p, i32 %a) {
entry:
  %last = and i32 %a, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %counter = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %last
  br i1 %again, label %loop, label %exit
exit:
  %unread = atomicrmw add ptr addrspace(1) %counter, i32 1 syncscope("agent") monotonic
  ret i32 %a
}

; gfx700 lacks load_[us](byte|short)|store_(byte|short)
define i32 @fields_of_one_dword(ptr addrspace(1) %p) {
  %second = getelementptr i8, ptr addrspace(1) %p, i32 1
  %third = getelementptr i8, ptr addrspace(1) %p, i32 2
  %x = load i8, ptr addrspace(1) %p, align 4
  %y = load i8, ptr addrspace(1) %second
  %z = load i16, ptr addrspace(1) %third
  %more = add i16 %z, 300
  store i8 %y, ptr addrspace(1) %p, align 4
  store i16 %more, ptr addrspace(1) %third
  store i8 %x, ptr addrspace(1) %second
  %r = sext i8 %y to i32
  ret i32 %r
}

; gfx900 has global_load_ushort
define i32 @bytes_of_no_alignment(ptr addrspace(1) %p) {
  %second = getelementptr i8, ptr addrspace(1) %p, i32 1
  %third = getelementptr i8, ptr addrspace(1) %p, i32 2
  %x = load i8, ptr addrspace(1) %second
  %y = load i8, ptr addrspace(1) %third
  %sum = add i8 %x, %y
  %r = zext i8 %sum to i32
  ret i32 %r
}
