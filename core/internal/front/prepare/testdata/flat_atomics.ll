; A 64-bit flat atomic whose address is on the stack in half of the lanes.
define amdgpu_kernel void @k(ptr %out) {
  %own = alloca i64, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i64 4294967295, ptr addrspace(5) %own
  %stack = addrspacecast ptr addrspace(5) %own to ptr
  %slot = getelementptr [2 x i64], ptr %out, i32 %id
  %odd = trunc i32 %id to i1
  %p = select i1 %odd, ptr %stack, ptr %slot
  %old = atomicrmw add ptr %p, i64 3 monotonic
  %mine = load i64, ptr addrspace(5) %own
  %result = add i64 %mine, %old
  %second = getelementptr i64, ptr %slot, i32 1
  store i64 %result, ptr %second
  ret void
}
