; A 64-bit unsigned minimum of values whose signs differ.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, float %a1, i16 %a2, float %a3, i64 %a4, float %a5) {
entry:
  %v86 = atomicrmw umin ptr addrspace(1) %memory, i64 %a4 syncscope("agent") monotonic, align 8
  ret void
}
