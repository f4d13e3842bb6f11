; A dynamic alloca lies between the frame and a callee's.
define void @fill(ptr addrspace(5) %p, i32 %x) noinline {
  %own = alloca i32, addrspace(5)
  store volatile i32 -1, ptr addrspace(5) %own
  store i32 %x, ptr addrspace(5) %p
  ret void
}

define i32 @f(i32 %x) noinline {
  %fixed = alloca i32, addrspace(5)
  store volatile i32 11, ptr addrspace(5) %fixed
  %last = and i32 %x, 7
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %n = add i32 %group, 8
  %a = alloca i32, i32 %n, addrspace(5)
  %end = getelementptr i32, ptr addrspace(5) %a, i32 %last
  call void @fill(ptr addrspace(5) %end, i32 %x)
  %u = load i32, ptr addrspace(5) %end
  %v = load volatile i32, ptr addrspace(5) %fixed
  %r = mul i32 %u, %v
  ret i32 %r
}
