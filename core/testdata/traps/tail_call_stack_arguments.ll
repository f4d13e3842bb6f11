; tail_call_stack_arguments: a tail call that exchanges its stack arguments
; The new arguments overwrite the old ones in place, so all must be read before any is written.
target triple = "amdgcn-amd-amdhsa"

define internal i32 @combine(<32 x i32> %v, i32 %a, i32 %b, i8 signext %c) noinline {
entry:
  %last = extractelement <32 x i32> %v, i32 31
  %difference = sub i32 %a, %b
  %wide = sext i8 %c to i32
  %product = mul i32 %difference, %wide
  %r = xor i32 %product, %last
  ret i32 %r
}

define internal i32 @exchange(<32 x i32> %v, i32 %a, i32 %b, i8 signext %c) noinline {
entry:
  %w = insertelement <32 x i32> %v, i32 %a, i32 31
  %last = extractelement <32 x i32> %v, i32 31
  %d = add i8 %c, 100
  %r = tail call i32 @combine(<32 x i32> %w, i32 %b, i32 %last, i8 signext %d)
  ret i32 %r
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %y.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load i32, ptr addrspace(1) %y.q
  %vector = insertelement <32 x i32> zeroinitializer, i32 %x, i32 31
  %b = trunc i32 %y to i8
  %r1 = call i32 @exchange(<32 x i32> %vector, i32 %t, i32 %y, i8 signext %b)
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
