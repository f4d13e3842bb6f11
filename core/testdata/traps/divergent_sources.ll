; divergent_sources: values that differ by lane though their operands do not
; A private load from a uniform address, an atomic's result and the second work-item id are all divergent.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n, ptr addrspace(1) %counter) #0 {
entry:
  %tx = call i32 @llvm.amdgcn.workitem.id.x()
  %ty = call i32 @llvm.amdgcn.workitem.id.y()
  %tr = mul i32 %ty, 16
  %t = add i32 %tr, %tx
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %stack = alloca [4 x i32], addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %stack, i32 %n
  store volatile i32 %x, ptr addrspace(5) %at
  %back = load volatile i32, ptr addrspace(5) %at
  %r1 = mul i32 %back, %n
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %row = getelementptr i32, ptr addrspace(1) %in, i32 %ty
  %r2 = load i32, ptr addrspace(1) %row
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 syncscope("agent") monotonic
  %seat = getelementptr i32, ptr addrspace(1) %counter, i32 %ticket
  %mark = getelementptr i32, ptr addrspace(1) %seat, i32 1
  store i32 %ticket, ptr addrspace(1) %mark
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
