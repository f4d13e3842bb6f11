; A realigned frame, with arguments on the stack and a call.
define i32 @read(ptr addrspace(5) %p) noinline {
  %own = alloca i32, align 64, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %own
  %v = load i32, ptr addrspace(5) %p
  ret i32 %v
}

define i32 @aligned(<32 x i32> %many, i32 %last) noinline {
  %a = alloca [3 x i32], align 256, addrspace(5)
  store i32 %last, ptr addrspace(5) %a
  %v = call i32 @read(ptr addrspace(5) %a)
  %address = ptrtoint ptr addrspace(5) %a to i32
  %opaque = call i32 @same(i32 %address)
  %low = and i32 %opaque, 255
  %e = extractelement <32 x i32> %many, i32 31
  %ve = mul i32 %v, %e
  %r = add i32 %ve, %low
  ret i32 %r
}

define i32 @same(i32 %x) noinline {
  ret i32 %x
}

define i32 @f(i32 %x) noinline {
  %many = insertelement <32 x i32> zeroinitializer, i32 %x, i32 31
  %y = add i32 %x, 9
  %r = call i32 @aligned(<32 x i32> %many, i32 %y)
  %s = add i32 %r, %x
  ret i32 %s
}
