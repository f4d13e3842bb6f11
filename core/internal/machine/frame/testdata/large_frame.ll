; Objects beyond the reach of an instruction's offset, addressed while SCC is live.
define i32 @f(i32 %x) noinline {
  %a = alloca [1500 x i32], addrspace(5)
  %b = alloca [1500 x i32], addrspace(5)
  %end = getelementptr i32, ptr addrspace(5) %b, i32 1499
  %index = and i32 %x, 1023
  %inside = getelementptr i32, ptr addrspace(5) %a, i32 %index
  store volatile i32 %x, ptr addrspace(5) %end
  store volatile i32 7, ptr addrspace(5) %inside
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = icmp eq i32 %group, 0
  %byte = getelementptr i8, ptr addrspace(5) %b, i32 5001
  store volatile i8 3, ptr addrspace(5) %byte
  store volatile i8 5, ptr addrspace(5) %b
  %chosen = select i1 %first, ptr addrspace(5) %byte, ptr addrspace(5) %b
  %c = load volatile i8, ptr addrspace(5) %chosen
  %u = load volatile i32, ptr addrspace(5) %end
  %v = load volatile i32, ptr addrspace(5) %inside
  %w = zext i8 %c to i32
  %uv = mul i32 %u, %v
  %r = add i32 %uv, %w
  ret i32 %r
}
