; RUN: -mcpu=gfx900 -stop-after=structurizecfg | CHECK

; CHECK-LABEL: name: {{ *}}if_else
; CHECK: [[SAVED:%[0-9]+]]{{.*}} = SI_IF
; CHECK: [[THEN:%[0-9]+]]{{.*}} = SI_ELSE [[SAVED]]
; CHECK: SI_END_CF [[THEN]]
define void @if_else(i32 %x, ptr addrspace(3) %p) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %a, label %b
a:
  store volatile i32 1, ptr addrspace(3) %p
  br label %end
b:
  store volatile i32 2, ptr addrspace(3) %p
  br label %end
end:
  ret void
}

; Both exits go through one latch.
; CHECK-LABEL: name: {{ *}}two_exits
; CHECK: SI_IF_BREAK
; CHECK-NEXT: SI_LOOP
; CHECK-NOT: SI_LOOP
; CHECK: SI_RETURN
define i32 @two_exits(ptr addrspace(3) %p) {
entry:
  br label %loop
loop:
  %x = load volatile i32, ptr addrspace(3) %p
  %c = icmp eq i32 %x, 0
  br i1 %c, label %end, label %more
more:
  %y = load volatile i32, ptr addrspace(3) %p
  %d = icmp eq i32 %y, 0
  br i1 %d, label %end, label %loop
end:
  %r = phi i32 [ 1, %loop ], [ 2, %more ]
  ret i32 %r
}

; A cycle with two entries gets one header, and needs no mask if its branches are uniform.
; CHECK-LABEL: name: {{ *}}uniform_irreducible
; CHECK-NOT: SI_
; CHECK: S_ENDPGM
define amdgpu_kernel void @uniform_irreducible(i1 %first, i1 %again, ptr addrspace(3) %p) {
  br i1 %first, label %a, label %b
a:
  store volatile i32 1, ptr addrspace(3) %p
  br label %b
b:
  store volatile i32 2, ptr addrspace(3) %p
  br i1 %again, label %a, label %end
end:
  ret void
}

; CHECK-LABEL: name: {{ *}}small_arm
; CHECK-NOT: SI_IF
; CHECK: G_SELECT
define i32 @small_arm(i32 %x) {
entry:
  %c = icmp eq i32 %x, 9
  br i1 %c, label %arm, label %end
arm:
  %y = xor i32 %x, 5
  br label %end
end:
  %r = phi i32 [ %x, %entry ], [ %y, %arm ]
  ret i32 %r
}
