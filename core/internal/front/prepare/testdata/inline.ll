; Nested always-inline calls in a loop, with several returns, a byval argument that the callee changes,
; and recursion.
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %box = alloca i32, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %id, ptr addrspace(5) %box
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %step = call i32 @consume(ptr addrspace(5) byval(i32) %box, i32 %i)
  %more = call i32 @plus(i32 %sum, i32 %step)
  %next = call i32 @plus(i32 %i, i32 1)
  %again = icmp ult i32 %next, 5
  br i1 %again, label %loop, label %exit

exit:
  %small = and i32 %id, 3
  %product = call i32 @factorial(i32 %small)
  %result = add i32 %more, %product
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

define internal i32 @consume(ptr addrspace(5) byval(i32) %box, i32 %i) alwaysinline {
  %x = load i32, ptr addrspace(5) %box
  store i32 1000, ptr addrspace(5) %box
  %less = icmp ult i32 %x, %i
  br i1 %less, label %early, label %late

early:
  ret i32 100

late:
  %y = call i32 @plus(i32 %x, i32 %i)
  ret i32 %y
}

define internal i32 @plus(i32 %a, i32 %b) alwaysinline {
  %sum = add i32 %a, %b
  ret i32 %sum
}

define internal i32 @factorial(i32 %n) alwaysinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %one, label %recur

one:
  ret i32 1

recur:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %n, %rest
  ret i32 %product
}
