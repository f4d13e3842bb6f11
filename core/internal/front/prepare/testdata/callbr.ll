define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr <8 x i32>, ptr addrspace(1) %out, i32 %id
  %copy = callbr i32 asm "v_mov_b32 $0, $1", "=v,v,!i,!i"(i32 %id) to label %next [label %never, label %join]
next:
  br label %join
never:
  br label %join
join:
  %v = phi i32 [ %copy, %next ], [ 77, %never ], [ 88, %0 ]
  store i32 %v, ptr addrspace(1) %slot
  ret void
}
