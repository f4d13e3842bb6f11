; The hardware has no integer divider. Choose each function above the ISA
; to see what stands in for one.
define i32 @by_a_variable(i32 %x, i32 %y) {
  %q = udiv i32 %x, %y
  ret i32 %q
}

define i32 @by_seven(i32 %x) {
  %q = udiv i32 %x, 7
  ret i32 %q
}

define i64 @at_64_bits(i64 %x, i64 %y) {
  %q = udiv i64 %x, %y
  ret i64 %q
}
