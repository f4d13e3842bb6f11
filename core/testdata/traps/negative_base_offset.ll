; negative_base_offset: an offset folded onto a negative base
; LDS on gfx6 and scratch check the base before they add the offset, so only a base known not to be negative may fold.
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %back.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %back.q = getelementptr i8, ptr addrspace(1) %back.p, i32 256
  %back = load i32, ptr addrspace(1) %back.q
  %stack = alloca [64 x i32], addrspace(5)
  %shared.base = getelementptr i32, ptr addrspace(3) @shared, i32 %back
  %shared.at = getelementptr i32, ptr addrspace(3) %shared.base, i32 100
  store volatile i32 %x, ptr addrspace(3) %shared.at
  %shared.own = getelementptr i32, ptr addrspace(3) @shared, i32 %t
  %r1 = load volatile i32, ptr addrspace(3) %shared.own
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %stack.base = getelementptr i32, ptr addrspace(5) %stack, i32 %back
  %stack.at = getelementptr i32, ptr addrspace(5) %stack.base, i32 100
  store volatile i32 %x, ptr addrspace(5) %stack.at
  %stack.own = getelementptr i32, ptr addrspace(5) %stack, i32 %t
  %r2 = load volatile i32, ptr addrspace(5) %stack.own
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
