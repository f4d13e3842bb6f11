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

; Two counters with one start and one step are the same counter.
; CHECK-LABEL: {{^}}twin_counters:
; CHECK: s_add_i32
; CHECK-NOT: s_add_i32
; CHECK: s_cbranch
define amdgpu_kernel void @twin_counters(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %count = phi i32 [ 0, %entry ], [ %count.next, %loop ]
  store volatile i32 %i, ptr addrspace(1) %p
  %i.next = add nuw nsw i32 %i, 4
  %count.next = add i32 %count, 4
  %done = icmp eq i32 %count.next, %n
  br i1 %done, label %end, label %loop
end:
  ret void
}
