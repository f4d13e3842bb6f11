; flat_index_before_object: p[i + 1] and p[i + 2] through a flat pointer to the start of LDS, with i at -1.
; The address without its constant lies outside the aperture, so the constant cannot be an instruction's offset.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [4 x i32] poison

define internal i32 @neighbours(ptr %p, i32 %i) noinline {
  %j = add nsw i32 %i, 1
  %k = add nsw i32 %i, 2
  %first = getelementptr inbounds i32, ptr %p, i32 %j
  %second = getelementptr inbounds i32, ptr %p, i32 %k
  %x = load i32, ptr %first
  %y = load i32, ptr %second
  %sum = add i32 %x, %y
  ret i32 %sum
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  %bit = shl i32 1, %t
  store i32 %bit, ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %third = urem i32 %t, 3
  %i = add i32 %third, -1
  %sum = call i32 @neighbours(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %to
  ret void
}
