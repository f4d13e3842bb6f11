; RUN: -mcpu=gfx900 | CHECK
; The register of a flat access decides which memory is meant, so an offset is folded only if the
; register is then still in the object.

; CHECK-LABEL: {{^}}unsigned_index:
; CHECK: flat_load_dword {{.*}} offset:4
define i32 @unsigned_index(ptr %p, i32 %i) {
  %j = add nuw i32 %i, 1
  %wide = zext i32 %j to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %wide
  %v = load i32, ptr %at
  ret i32 %v
}

; With %i at -1, the sum without its constant lies before the object.
; CHECK-LABEL: {{^}}signed_index:
; CHECK: flat_load_dwordx2 v[{{[0-9:]+}}], v[{{[0-9:]+}}]{{$}}
define i32 @signed_index(ptr %p, i32 %i) {
  %j = add nsw i32 %i, 1
  %k = add nsw i32 %i, 2
  %first = getelementptr inbounds i32, ptr %p, i32 %j
  %second = getelementptr inbounds i32, ptr %p, i32 %k
  %x = load i32, ptr %first
  %y = load i32, ptr %second
  %sum = add i32 %x, %y
  ret i32 %sum
}
