define i32 @many_cases_meet(i32 %a) {
entry:
  %x = and i32 %a, 31
  switch i32 %x, label %join [ i32 0, label %case0 i32 1, label %case1 i32 2, label %case2 i32 3, label %case3 i32 4, label %case4 i32 5, label %case5 i32 6, label %case6 i32 7, label %case7 i32 8, label %case8 i32 9, label %case9 i32 10, label %case10 i32 11, label %case11 i32 12, label %case12 i32 13, label %case13 i32 14, label %case14 i32 15, label %case15 i32 16, label %case16 i32 17, label %case17 ]
case0:
  br label %join
case1:
  br label %join
case2:
  br label %join
case3:
  br label %join
case4:
  br label %join
case5:
  br label %join
case6:
  br label %join
case7:
  br label %join
case8:
  br label %join
case9:
  br label %join
case10:
  br label %join
case11:
  br label %join
case12:
  br label %join
case13:
  br label %join
case14:
  br label %join
case15:
  br label %join
case16:
  br label %join
case17:
  br label %join
join:
  %r = phi i32 [ 0, %case0 ], [ 49, %case7 ], [ 196, %case14 ], [ 9, %case3 ], [ 100, %case10 ], [ 289, %case17 ], [ 36, %case6 ], [ 169, %case13 ], [ 4, %case2 ], [ 81, %case9 ], [ 256, %case16 ], [ 25, %case5 ], [ 144, %case12 ], [ 1, %case1 ], [ 64, %case8 ], [ 225, %case15 ], [ 16, %case4 ], [ 121, %case11 ], [ %a, %entry ]
  ret i32 %r
}

define i32 @exit_from_two_loops(i32 %a, i32 %b) {
entry:
  %stop = and i32 %a, 15
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %nexti, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %nextj, %more ]
  %product = mul i32 %i, %j
  %found = icmp ugt i32 %product, %stop
  br i1 %found, label %exit, label %more
more:
  %nextj = add i32 %j, 1
  %again = icmp ult i32 %nextj, 4
  br i1 %again, label %inner, label %latch
latch:
  %nexti = add i32 %i, 1
  %last = icmp eq i32 %nexti, 4
  br i1 %last, label %exit, label %outer
exit:
  %r = phi i32 [ %product, %inner ], [ %b, %latch ]
  ret i32 %r
}

define i32 @cycle_with_two_entries(i32 %a) {
entry:
  %odd = trunc i32 %a to i1
  br i1 %odd, label %left, label %right
left:
  %x = phi i32 [ %a, %entry ], [ %less, %right ]
  %half = lshr i32 %x, 5
  br label %right
right:
  %y = phi i32 [ %a, %entry ], [ %half, %left ]
  %less = xor i32 %y, 3
  %again = icmp ugt i32 %less, 100
  br i1 %again, label %left, label %exit
exit:
  ret i32 %less
}
