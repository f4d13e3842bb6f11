; Divergent recursion keeps values, masks and the return address across calls.
define i32 @walk(i32 %n, i32 %x) noinline {
  %leaf = icmp ult i32 %n, 2
  br i1 %leaf, label %done, label %deeper
deeper:
  %n1 = sub i32 %n, 1
  %n2 = sub i32 %n, 2
  %a = call i32 @walk(i32 %n1, i32 %x)
  %b = call i32 @walk(i32 %n2, i32 %a)
  %ab = mul i32 %a, %b
  %sum = add i32 %ab, %x
  br label %done
done:
  %r = phi i32 [%x, %0], [%sum, %deeper]
  ret i32 %r
}

define i32 @f(i32 %x) noinline {
  %n = urem i32 %x, 5
  %r = tail call i32 @walk(i32 %n, i32 %x)
  ret i32 %r
}
