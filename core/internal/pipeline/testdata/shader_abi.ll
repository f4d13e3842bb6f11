; Mesa gives a shader a pointer in s[0:1], so its own scalar arguments start at s2.
; RUN: -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 | MESA
; RUN: -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 | PAL

; MESA-LABEL: first_argument:
; MESA: v_mov_b32_e32 v0, s2
; PAL-LABEL: first_argument:
; PAL: v_mov_b32_e32 v0, s0
define amdgpu_vs float @first_argument(float inreg %x) {
  ret float %x
}

; MESA-LABEL: stack:
; MESA: s_load_dwordx2 s{{\[}}[[LOW:[0-9]+]]:{{[0-9]+}}], s[0:1], 0x0
; MESA: s_add_u32 s[[LOW]], s[[LOW]], s2
; PAL: .entry_point_symbol: stack
define amdgpu_ps void @stack(i32 %i) {
  %array = alloca [9 x i32], addrspace(5)
  %p = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store volatile i32 1, ptr addrspace(5) %p
  ret void
}
