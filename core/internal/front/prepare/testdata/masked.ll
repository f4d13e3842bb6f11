define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %nibble = trunc i32 %id to i4
  %mask = bitcast i4 %nibble to <4 x i1>
  %slot = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  %v = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) %slot, i32 4, <4 x i1> %mask, <4 x i32> splat (i32 500))
  %w = add <4 x i32> %v, splat (i32 1000)
  call void @llvm.masked.store.v4i32.p1(<4 x i32> %w, ptr addrspace(1) align 16 %slot, <4 x i1> <i1 true, i1 false, i1 true, i1 true>)
  ret void
}
