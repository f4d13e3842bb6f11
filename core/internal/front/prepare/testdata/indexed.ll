; An array of pairs, filled at once and then written and read at indices that differ between lanes.
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %table = alloca [4 x [2 x i32]], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.memset.p5.i32(ptr addrspace(5) %table, i8 1, i32 32, i1 false)
  br label %write

read:
  %before = getelementptr i32, ptr addrspace(5) %cell, i32 -1
  %left = load i32, ptr addrspace(5) %before
  %j = urem i32 %id, 3
  %other = getelementptr [2 x i32], ptr addrspace(5) %table, i32 %j
  %both = load <2 x i32>, ptr addrspace(5) %other, align 4
  %right = extractelement <2 x i32> %both, i32 1
  %result = add i32 %left, %right
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void

write:
  %i = and i32 %id, 3
  %wide = zext i32 %i to i64
  %cell = getelementptr [4 x [2 x i32]], ptr addrspace(5) %table, i64 0, i64 %wide, i64 1
  store i32 %id, ptr addrspace(5) %cell
  br label %read
}
