; A store goes through other caches than a scalar load, and could overtake it.
; RUN: -mcpu=gfx1100 | CHECK

; CHECK-LABEL: may_alias:
; CHECK:      s_load_b32
; CHECK-NOT:  global_store
; CHECK:      s_waitcnt lgkmcnt(0)
; CHECK:      global_store_b32
define amdgpu_kernel void @may_alias(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) %out) {
  %old = load i32, ptr addrspace(1) %p
  store i32 5, ptr addrspace(1) %q
  store i32 %old, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: apart:
; CHECK:      s_load_b32
; CHECK-NOT:  s_waitcnt
; CHECK:      global_store_b32
define amdgpu_kernel void @apart(ptr addrspace(1) noalias %p, ptr addrspace(1) noalias %q) {
  %old = load i32, ptr addrspace(1) %p
  store i32 5, ptr addrspace(1) %q
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: barrier:
; CHECK:      s_load_b32
; CHECK-NOT:  s_barrier
; CHECK:      s_waitcnt lgkmcnt(0)
; CHECK:      s_barrier
define amdgpu_kernel void @barrier(ptr addrspace(1) %p) {
  %old = load i32, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %p
  ret void
}
