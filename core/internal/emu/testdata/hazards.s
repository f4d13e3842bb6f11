; case gfx600 gfx900: setreg then getreg
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 1
s_nop 0
s_nop 0 ; or: needs 2 wait states
s_getreg_b32 s4, hwreg(HW_REG_MODE, 4, 4) ; s4 = 13

; case gfx700: setreg twice on gfx7
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 1
s_nop 0 ; or: needs 1 wait states
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1

; case gfx803 gfx900: setreg twice
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 1
s_nop 0
s_nop 0 ; or: needs 2 wait states
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1

; case gfx600 gfx900: a lane select from the vector ALU
v_readfirstlane_b32 s4, v0
s_nop 2
s_nop 0 ; or: needs 4 wait states
v_readlane_b32 s5, v0, s4

; case gfx600 gfx900: div_fmas after a write of VCC
v_cmp_eq_u32 vcc, 0, v0
s_nop 2
s_nop 0 ; or: hazard on vcc
v_div_fmas_f32 v1, v0, v0, v0

; case gfx600: a scalar load's address from the vector ALU
v_mov_b32 v1, s0
v_readfirstlane_b32 s0, v1
s_nop 2
s_nop 0 ; or: needs 4 wait states
s_load_dword s4, s[0:1], 0

; case gfx900 gfx942: a vector load's address from the vector ALU
v_mov_b32 v1, s0
s_nop 0
v_readfirstlane_b32 s0, v1
s_nop 3
s_nop 0 ; or: needs 5 wait states
global_load_dword v2, v0, s[0:1]

; case gfx900: a wide store's data is overwritten
global_store_dwordx4 v0, v[4:7], s[0:1]
s_nop 0 ; or: hazard on v5
v_mov_b32 v5, 0

; case gfx942: a wide store's data is overwritten on CDNA 3
global_store_dwordx4 v0, v[4:7], s[0:1]
s_nop 0
s_nop 0 ; or: needs 2 wait states
v_mov_b32 v5, 0

; case gfx803 gfx900: M0 before a message
s_mov_b32 m0, 0
s_nop 0 ; or: hazard on m0
s_sendmsg sendmsg(MSG_INTERRUPT)

; case gfx900: M0 before a relative move
s_mov_b32 s6, 7
s_mov_b32 m0, 2
s_nop 0 ; or: hazard on m0
s_movrels_b32 s8, s4 ; s8 = 7

; case gfx803 gfx900: DPP reads a fresh register
v_mov_b32 v1, v0
s_nop 0
s_nop 0 ; or: hazard on v1
v_mov_b32_dpp v2, v1 row_shr:1

; case gfx803 gfx900: DPP after the vector ALU writes EXEC
v_cmpx_lt_u32 vcc, 3, v0
s_nop 3
s_nop 0 ; or: hazard on exec
v_mov_b32_dpp v2, v0 row_shr:1

; case gfx942: the vector ALU reads an SGPR that it wrote
v_readfirstlane_b32 s4, v0
s_nop 0
s_nop 0 ; or: hazard on s4
v_mov_b32 v1, s4

; case gfx942: readlane after cmpx
v_cmpx_lt_u32 vcc, 3, v0
s_nop 2
s_nop 0 ; or: hazard on exec
v_readfirstlane_b32 s4, v0 ; s4 = 4

; case gfx942: readlane of a fresh register
v_mov_b32 v1, 3
s_nop 0 ; or: hazard on v1
v_readlane_b32 s4, v1, 0

; case gfx942: a transcendental's result
v_rcp_f32 v1, 2.0
v_rcp_f32 v1, v1
s_nop 0 ; or: hazard on v1
v_mov_b32 v2, v1 ; v2 = 0x40000000

; case gfx942: a result that was shifted into place
v_mov_b32_sdwa v1, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
s_nop 0 ; or: hazard on v1
v_mov_b32 v2, v1 ; v2[1] = 0x10000

; case gfx950: a swap of lanes
v_cmpx_le_u32 vcc, 0, v0
s_nop 3 ; or: hazard on exec
v_mov_b32 v1, v0
s_nop 0
s_nop 0 ; or: hazard on v1
v_permlane32_swap_b32 v0, v1 ; v1[0] = 32 33

; case gfx90a gfx942: a dot product's result
v_dot4_u32_u8 v1, v0, v0, 0
v_dot4_u32_u8 v1, v0, v0, v1
s_nop 1
s_nop 0 ; or: needs 3 wait states
v_mov_b32 v2, v1 ; v2[3] = 18

; case gfx90a: a dot product's result is overwritten
v_dot4_u32_u8 v1, v0, v0, 0
s_nop 2 ; or: needs 3 wait states
v_mov_b32 v1, 0

; case gfx908: accumulation registers on CDNA 1
v_mov_b32 v1, 1.0
s_nop 1 ; or: needs 2 wait states
v_accvgpr_write_b32 a0, v1
s_nop 0 ; or: needs 1 wait states
v_mfma_f32_4x4x1f32 a[0:3], v1, v1, a[0:3]
s_nop 2
s_nop 0 ; or: needs 4 wait states
v_accvgpr_read_b32 v2, a0 ; v2 = 0x40000000
s_nop 1 ; or: needs 2 wait states
global_store_dword v0, v2, s[0:1]
v_accvgpr_write_b32 a1, v1
s_nop 2 ; or: needs 3 wait states
v_accvgpr_read_b32 v3, a1

; case gfx908: overwriting what a matrix instruction reads or writes on CDNA 1
v_mfma_f32_16x16x4f32 a[0:3], v1, v1, a[4:7]
s_nop 4 ; or: needs 5 wait states
v_accvgpr_write_b32 a4, 0
s_nop 0 ; or: needs 7 wait states
v_accvgpr_write_b32 a0, 0

; case gfx908 gfx90a: a matrix instruction after cmpx
v_cmpx_le_u32 vcc, 0, v0
s_nop 3 ; or: hazard on exec
v_mfma_f32_4x4x1f32 a[0:3], v1, v1, a[0:3]

; case gfx90a: a matrix result on CDNA 2
v_mov_b32 v2, 0
s_nop 1 ; or: needs 2 wait states
v_mfma_f32_16x16x16f16 v[4:7], v[2:3], v[2:3], 0
v_mfma_f32_16x16x16f16 v[4:7], v[2:3], v[2:3], v[4:7]
s_nop 9
s_nop 0 ; or: needs 11 wait states
v_mov_b32 v1, v4

; case gfx90a: an accumulator that overlaps a result, and one that is overwritten
v_mfma_f32_16x16x16f16 v[4:7], v[2:3], v[2:3], 0
s_nop 7 ; or: needs 8 wait states
v_mfma_f32_16x16x16f16 v[12:15], v[2:3], v[2:3], v[6:9]
s_nop 6 ; or: needs 7 wait states
v_mov_b32 v9, 0

; case gfx90a: a matrix of doubles is stored
v_mfma_f64_16x16x4f64 v[4:11], v[2:3], v[2:3], 0
s_nop 15
s_nop 1 ; or: needs 18 wait states
global_store_dword v0, v4, s[0:1]

; case gfx942: a matrix result on CDNA 3
v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], 0
s_nop 6 ; or: needs 7 wait states
v_mov_b32 v1, v4
v_mfma_f32_16x16x4_f32 v[4:7], v2, v3, 0
s_nop 9 ; or: needs 10 wait states
v_mov_b32 v1, v4

; case gfx950: a matrix result on CDNA 4
v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], 0
s_nop 7 ; or: needs 8 wait states
v_mov_b32 v1, v4

; case gfx900: VCCZ after a write of half of VCC
s_mov_b32 vcc_lo, 0
s_mov_b64 vcc, vcc ; or: VCCZ may be stale
s_cbranch_vccz .Lend
.Lend: s_endpgm

; case gfx600 gfx700: VCCZ and a scalar load in flight
s_load_dword s4, s[0:1], 0
s_waitcnt lgkmcnt(0) ; or: VCCZ may be stale
s_mov_b64 vcc, 0
s_cbranch_vccz .Lend
.Lend: s_endpgm

; case gfx900 gfx1010: a clause overwrites its own address
s_load_dword s4, s[0:1], 0
s_nop 0 ; or: XNACK
s_load_dwordx2 s[0:1], s[0:1], 8

; case gfx900: a vector clause overwrites its own address
global_load_dword v1, v0, s[0:1]
s_nop 0 ; or: XNACK
global_load_dword v0, v0, s[0:1]

; case gfx1010: the scalar unit overwrites a vector load's address
global_load_dword v1, v0, s[0:1]
s_waitcnt_depctr 0xffe3 ; or: may not have read s0
s_mov_b32 s0, 0

; case gfx1010: the vector ALU overwrites a scalar load's address
s_load_dword s4, s[0:1], 0
s_mov_b32 null, 0 ; or: may not have read s0
v_readfirstlane_b32 s0, v0

; case gfx1010: cmpx overwrites the EXEC that the scalar unit reads
s_mov_b32 s4, exec_lo
s_waitcnt_depctr 0xfffe ; or: may not have read exec
v_cmpx_lt_u32 3, v0

; case gfx1010: LDS, a branch, then vector memory
ds_write_b8 v0, v0
s_branch .Lnext
.Lnext:
s_waitcnt_vscnt null, 0 ; or: and a branch
global_load_dword v1, v0, s[0:1]

; case gfx1010 gfx1100 gfx1200: permlane after cmpx
v_cmpx_lt_u32 3, v0
v_nop
v_mov_b32 v1, v1 ; or: other than v_nop
v_permlane16_b32 v1, v0, 0, 0

; case gfx1100: a transcendental's result on RDNA 3
v_rcp_f32 v1, 2.0
v_mov_b32 v3, 0
v_mov_b32 v3, 0
v_mov_b32 v3, 0
v_mov_b32 v3, 0
v_mov_b32 v3, 0
v_mov_b32 v3, 0 ; or: too soon
v_mov_b32 v2, v1
v_rcp_f32 v1, 2.0
s_waitcnt_depctr 0xfff ; or: too soon
v_mov_b32 v2, v1

; case gfx1100:64: sources from either side of a change of EXEC
v_mov_b32 v1, 1
s_mov_b64 exec, -1
v_mov_b32 v2, 2
s_waitcnt_depctr depctr_va_vdst(0) ; or: either side
v_add_nc_u32 v3, v1, v2

; case gfx1100:64: a lane mask is rewritten
v_cndmask_b32 v1, 0, 1, s[4:5]
s_mov_b64 s[4:5], 0
s_waitcnt_depctr depctr_sa_sdst(0) ; or: depctr_sa_sdst
s_mov_b64 s[6:7], s[4:5]

; case gfx1100: a 64-bit product overlaps a factor
v_mad_u64_u32 v[0:1], null, v1, v2, 0 ; fault: must not overlap

; case gfx1100: a matrix result is a factor of the next
v_wmma_f32_16x16x16_f16 v[8:15], v[0:7], v[0:7], 0
v_nop ; or: needs a v_nop
v_wmma_f32_16x16x16_f16 v[16:23], v[8:15], v[0:7], 0

; case gfx1200: an SGPR pair that the vector ALU has read is rewritten
v_mov_b32 v1, s5
s_mov_b32 s4, 1
s_wait_alu 0xfffe ; or: depctr_sa_sdst
s_mov_b32 s6, s4
v_readfirstlane_b32 s4, v0
s_wait_alu 0xf1ff ; or: depctr_va_sdst
v_cndmask_b32 v1, s4, v0, vcc_lo
v_cmp_eq_u32 vcc_lo, 0, v0
s_wait_alu 0xfffd ; or: depctr_va_vcc
v_cndmask_b32 v1, 0, v0, vcc_lo
