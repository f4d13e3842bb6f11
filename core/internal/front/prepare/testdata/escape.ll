; Allocas whose addresses are chosen between stay in memory.
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 10, ptr addrspace(5) %a
  store i32 20, ptr addrspace(5) %b
  %odd = trunc i32 %id to i1
  %p = select i1 %odd, ptr addrspace(5) %a, ptr addrspace(5) %b
  %old = atomicrmw add ptr addrspace(5) %p, i32 %id seq_cst
  %x = load i32, ptr addrspace(5) %a
  %result = mul i32 %x, %old
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
