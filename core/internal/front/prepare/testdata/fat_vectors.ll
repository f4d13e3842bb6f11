define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 512, i32 822243328)
  %one = insertelement <2 x ptr addrspace(8)> poison, ptr addrspace(8) %buffer, i32 0
  %both = shufflevector <2 x ptr addrspace(8)> %one, <2 x ptr addrspace(8)> poison, <2 x i32> zeroinitializer
  %bases = addrspacecast <2 x ptr addrspace(8)> %both to <2 x ptr addrspace(7)>
  %far = add i32 %id, 32
  %near = insertelement <2 x i32> poison, i32 %id, i32 0
  %rows = insertelement <2 x i32> %near, i32 %far, i32 1
  %fields = getelementptr { i32, i32 }, <2 x ptr addrspace(7)> %bases, <2 x i32> %rows, <2 x i32> splat (i32 1)
  %to = extractelement <2 x ptr addrspace(7)> %fields, i32 0
  %from = extractelement <2 x ptr addrspace(7)> %fields, i32 1
  %v = load i32, ptr addrspace(7) %from
  %offset = ptrtoint ptr addrspace(7) inttoptr (i160 4294968296 to ptr addrspace(7)) to i32
  %sum = add i32 %v, %offset
  store i32 %sum, ptr addrspace(7) %to
  ret void
}
