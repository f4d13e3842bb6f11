; Masks that repeat one condition, as Triton's do. The store needs the result of a load before it.
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  %first = insertelement <2 x i1> poison, i1 %odd, i64 0
  %shuffled = shufflevector <2 x i1> %first, <2 x i1> poison, <2 x i32> zeroinitializer
  %inserted = insertelement <2 x i1> %first, i1 %odd, i64 1
  %p = getelementptr [4 x <2 x i32>], ptr addrspace(1) %out, i32 %id
  %q = getelementptr <2 x i32>, ptr addrspace(1) %p, i32 1
  %r = getelementptr <2 x i32>, ptr addrspace(1) %p, i32 2
  %a = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) %p, i32 8, <2 x i1> %shuffled, <2 x i32> splat (i32 500))
  %b = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) %q, i32 8, <2 x i1> %inserted, <2 x i32> zeroinitializer)
  call void @llvm.masked.store.v2i32.p1(<2 x i32> %a, ptr addrspace(1) %r, i32 8, <2 x i1> %shuffled)
  %sum = add <2 x i32> %a, %b
  call void @llvm.masked.store.v2i32.p1(<2 x i32> %sum, ptr addrspace(1) %p, i32 8, <2 x i1> splat (i1 true))
  ret void
}
