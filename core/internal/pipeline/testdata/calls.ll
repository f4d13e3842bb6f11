; RUN: -mcpu=gfx900 | CHECK

declare hidden i32 @elsewhere(i32)

; CHECK-LABEL: {{^}}tail:
; CHECK-NOT: s_swappc
; CHECK: elsewhere@rel32@lo
; CHECK: s_setpc_b64
define i32 @tail(i32 %x) {
  %y = add i32 %x, 1
  %r = tail call i32 @elsewhere(i32 %y)
  ret i32 %r
}

; Lanes that call different functions take turns.
; CHECK-LABEL: {{^}}divergent_callee:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: v_readfirstlane_b32
; CHECK: s_and_saveexec_b64
; CHECK: s_swappc_b64
; CHECK: s_cbranch_execnz [[LOOP]]
define i32 @divergent_callee(ptr %f, i32 %x) {
  %r = call i32 %f(i32 %x)
  ret i32 %r
}
