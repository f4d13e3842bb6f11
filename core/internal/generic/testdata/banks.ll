; gfx1200 has s_mul_f32
; gfx1100 has v_mul_f32
define float @uniform_float_on_the_scalar_unit(float inreg %a, float inreg %b) {
  %r = fmul float %a, %b
  ret float %r
}

; gfx900 has (?s)v_readfirstlane_b32.*s_mul_i32
define i32 @long_chain_returns_to_sgprs(float inreg %a, i32 inreg %b) {
  %f = fadd float %a, %a
  %x = bitcast float %f to i32
  %y = mul i32 %x, %b
  %z = xor i32 %y, %b
  %w = mul i32 %z, %y
  %r = sub i32 %w, %b
  ret i32 %r
}

; gfx900 has global_load_dword
define i32 @load_after_a_store_is_a_vector_load(ptr addrspace(1) inreg %p, i32 inreg %a) {
  %i = and i32 %a, 1
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %a, ptr addrspace(1) %q
  %r = load i32, ptr addrspace(1) %p
  ret i32 %r
}

; gfx1200 has s_load_b96
define <3 x i32> @three_scalar_dwords(ptr addrspace(1) inreg %p) {
  %r = load <3 x i32>, ptr addrspace(1) %p, align 4
  ret <3 x i32> %r
}

; gfx1100 lacks (?s)v_add_f32.*v_mov_b32.*s_cbranch
define <2 x float> @sum_round_a_loop_that_may_be_skipped(float %a, float %b, i32 inreg %c) {
entry:
  %n = and i32 %c, 7
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ 0.0, %entry ], [ %nextx, %loop ]
  %y = phi float [ 0.0, %entry ], [ %nexty, %loop ]
  %nextx = fadd float %x, %a
  %nexty = fadd float %y, %b
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %lastx = phi float [ 0.0, %entry ], [ %nextx, %loop ]
  %lasty = phi float [ 0.0, %entry ], [ %nexty, %loop ]
  %one = insertelement <2 x float> poison, float %lastx, i32 0
  %r = insertelement <2 x float> %one, float %lasty, i32 1
  ret <2 x float> %r
}
