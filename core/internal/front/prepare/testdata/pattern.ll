define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr <8 x i32>, ptr addrspace(1) %out, i32 %id
  %low = and i32 %id, 3
  %count = zext i32 %low to i64
  %pattern = mul i64 %count, 4294967311
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) align 8 %slot, i64 %pattern, i64 %count, i1 false)
  ret void
}
