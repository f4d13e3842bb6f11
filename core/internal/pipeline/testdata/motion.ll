; RUN: -mcpu=gfx900 | CHECK

; CHECK-LABEL: {{^}}sinks_to_its_reader:
; CHECK: s_and_saveexec_b64
; CHECK: v_xor_b32
define void @sinks_to_its_reader(i32 %x, ptr addrspace(3) %p) {
entry:
  %y = xor i32 %x, 5
  %c = icmp eq i32 %x, 0
  br i1 %c, label %arm, label %end
arm:
  store i32 %y, ptr addrspace(3) %p
  br label %end
end:
  ret void
}

; The lane that is read may be off in the arm.
; CHECK-LABEL: {{^}}stays_for_other_lanes:
; CHECK: v_xor_b32
; CHECK: s_and_saveexec_b64
; CHECK: v_readlane_b32
define void @stays_for_other_lanes(i32 %x, ptr addrspace(3) %p) {
entry:
  %y = xor i32 %x, 5
  %c = icmp eq i32 %x, 0
  br i1 %c, label %arm, label %end
arm:
  %first = call i32 @llvm.amdgcn.readlane.i32(i32 %y, i32 0)
  store i32 %first, ptr addrspace(3) %p
  br label %end
end:
  ret void
}

; The reciprocal of the divisor is made once.
; CHECK-LABEL: {{^}}hoists_an_expansion:
; CHECK: v_rcp
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK-NOT: v_rcp
; CHECK: s_cbranch_execnz [[LOOP]]
define void @hoists_an_expansion(i32 %n, ptr addrspace(3) %p) {
entry:
  br label %loop
loop:
  %x = load volatile i32, ptr addrspace(3) %p
  %r = urem i32 %x, %n
  %c = icmp eq i32 %r, 0
  br i1 %c, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: {{^}}stays_in_its_rounding_mode:
; CHECK: s_setreg
; CHECK: v_add_f32
; CHECK: s_setreg
; CHECK: v_add_f32
define <2 x float> @stays_in_its_rounding_mode(float %a, float %b) strictfp {
  call void @llvm.set.rounding(i32 2)
  %up = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict")
  call void @llvm.set.rounding(i32 3)
  %down = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %one = insertelement <2 x float> poison, float %up, i32 0
  %both = insertelement <2 x float> %one, float %down, i32 1
  ret <2 x float> %both
}
