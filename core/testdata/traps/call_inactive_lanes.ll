; call_inactive_lanes: a call under a partial EXEC
; A callee keeps scalars in lanes of a VGPR whatever EXEC is, so it must save the lanes that are off as well.
target triple = "amdgcn-amd-amdhsa"

define internal i32 @inner(i32 %a) noinline {
entry:
  %r = mul i32 %a, %a
  ret i32 %r
}

define internal i32 @outer(i32 %a) noinline {
entry:
  %first = call i32 @inner(i32 %a)
  %odd = trunc i32 %a to i1
  br i1 %odd, label %again, label %done
again:
  %second = call i32 @inner(i32 %first)
  br label %done
done:
  %last = phi i32 [ %first, %entry ], [ %second, %again ]
  %r = xor i32 %last, %a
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
  %product = mul i32 %x, %y
  %sum = add i32 %x, %y
  %high = icmp ugt i32 %t, 5
  br i1 %high, label %call, label %done
call:
  %called = call i32 @outer(i32 %x)
  br label %done
done:
  %r1 = phi i32 [ %called, %call ], [ %sum, %entry ]
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %product, ptr addrspace(1) %o2
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %y, ptr addrspace(1) %o3
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
