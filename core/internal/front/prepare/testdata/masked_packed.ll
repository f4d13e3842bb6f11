define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr <8 x i32>, ptr addrspace(1) %out, i32 %id
  %in = addrspacecast ptr addrspace(1) %slot to ptr
  %nibble = trunc i32 %id to i4
  %mask = bitcast i4 %nibble to <4 x i1>
  %v = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %in, <4 x i1> %mask, <4 x i32> splat (i32 500))
  %w = add <4 x i32> %v, splat (i32 1000)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %w, ptr align 4 %in, <4 x i1> <i1 true, i1 false, i1 true, i1 true>)
  %rest = getelementptr i32, ptr %in, i32 4
  %others = xor <4 x i1> %mask, splat (i1 true)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> <i32 -1, i32 -2, i32 -3, i32 -4>, ptr align 4 %rest, <4 x i1> %others)
  ret void
}
