; case gfx900: scalar flags
s_add_u32 s4, -1, 1
s_addc_u32 s5, 0, 0 ; s4 = 0 1
s_add_i32 s6, 0x7fffffff, 1
s_cselect_b32 s6, 1, 0 ; s6 = 1
s_sub_u32 s7, 0, 1
s_subb_u32 s7, 5, 2 ; s7 = 2
s_bfe_i32 s8, -16, 0x40004 ; s8 = -1
s_flbit_i32 s9, -1 ; s9 = -1
s_flbit_i32_b64 s10, 1 ; s10 = 63
s_movk_i32 s11, 0x8000 ; s11 = 0xffff8000
s_cmpk_lt_u32 s11, 0xffff
s_cselect_b32 s12, 1, 0 ; s12 = 0
s_wqm_b32 s13, 0x102 ; s13 = 0xf0f

; case gfx900: a literal in a 64-bit operand
s_mov_b64 s[4:5], 0xffffffef ; s4 = 0xffffffef 0
s_mov_b64 s[6:7], -16 ; s6 = -16 -1
s_ashr_i64 s[8:9], 0x80000000, 0 ; s8 = 0x80000000 -1
s_mov_b64 s[10:11], 1.0 ; s10 = 0 0x3ff00000
v_floor_f64 v[2:3], 0x40240000 ; v2 = 0 0x40240000

; case gfx1030: integer saturation and bytes
v_add_nc_u32 v1, -1, 2 clamp ; v1 = -1
v_sub_nc_u32 v2, 1, 2 clamp ; v2 = 0
v_sub_nc_i32 v3, 0x80000000, 1 clamp ; v3 = 0x80000000
v_mov_b32 v4, 0x80402010
v_perm_b32 v5, 0, v4, 0x0d0c0901 ; v5 = 0xff00ff20
v_sad_u8 v6, v4, 0x7f412010, 5 ; v6 = 7
v_msad_u8 v7, v4, 0x00000011, 0 ; v7 = 1
v_dot4_i32_i8 v8, v4, 0x01010101, 0 ; v8 = -16
v_med3_i32 v9, -5, 9, 3 ; v9 = 3
v_alignbyte_b32 v10, 1, v4, 5 ; v10 = 0x01804020
v_mul_hi_i32_i24 v11, 0x800000, v4 ; v11 = 0xffffdfef

; case gfx900: the high half of a 16-bit result on gfx9
v_mov_b32 v1, -1
v_mov_b32 v2, -1
v_mov_b32 v3, -1
v_add_u16 v1, 1, v1 ; v1 = 0
v_mad_u16 v2, 2, 3, 4 ; v2 = 0xffff000a
v_mad_legacy_u16 v3, 2, 3, 4 ; v3 = 10

; case gfx1100: halves of registers
v_mov_b32 v1, 0x40003c00
v_mov_b32 v2, 7
v_add_f16 v2.h, v1.l, v1.h ; v2 = 0x42000007
v_mov_b32 v3, -1
v_mov_b16 v3.l, v1.h ; v3 = 0xffff4000

; case gfx900: SDWA
v_mov_b32 v1, 0x1280ff03
v_mov_b32 v2, -1
v_add_u32_sdwa v2, sext(v1), v1 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1 src1_sel:BYTE_0 ; v2 = 0xffff02ff
v_mov_b32_sdwa v3, v1 dst_sel:BYTE_2 dst_unused:UNUSED_SEXT src0_sel:BYTE_2 ; v3 = 0xff800000

; case gfx900 gfx1100: packed arithmetic
v_mov_b32 v1, 0x40003c00
v_pk_add_f16 v2, v1, 1.0 ; v2 = 0x40004000
v_pk_add_f16 v3, v1, 1.0 op_sel:[1,0] op_sel_hi:[0,0] neg_hi:[1,0] ; v3 = 0x00004200
v_pk_sub_u16 v4, 1, v1 clamp ; v4 = 0

; case gfx90a: packed f32
v_mov_b32 v2, 1.0
v_mov_b32 v3, 2.0
v_pk_mul_f32 v[4:5], v[2:3], 4.0 op_sel_hi:[1,0] ; v4 = 0x40800000 0x41000000
v_pk_mov_b32 v[6:7], v[2:3], v[4:5] op_sel:[1,0] ; v6 = 0x40000000 0x40800000

; case gfx1100: a VOPD pair reads before it writes
v_mov_b32 v1, 1
v_mov_b32 v2, 2
v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v2, v1 ; v1 = 2 1

; case gfx1030: float modes
v_add_f32 v1, 1, 1 ; v1 = 2
s_denorm_mode 12
v_add_f32 v2, 1, 1 ; v2 = 0
v_mul_f32_e64 v3, 1.0, 2.0 div:2 ; v3 = 0x3f800000
s_round_mode 1
v_add_f32 v4, 1.0, 0x00800000 ; v4 = 0x3f800001
s_round_mode 11
v_cvt_f32_u32 v5, -1 ; v5 = 0x4f7fffff
v_add_f64 v[6:7], 1.0, 0x80100000 ; v6 = -1 0x3fefffff

; case gfx900: mad flushes denormals and rounds twice
v_mov_b32 v1, 0x3f800001
v_mov_b32 v2, 0xbf800002
v_mad_f32 v3, v1, v1, v2 ; v3 = 0
v_fma_f32 v4, v1, v1, v2 ; v4 = 0x28800000
v_mad_f32 v5, 1, 1.0, 0 ; v5 = 0

; case gfx1030: NaNs in min, max, clamp and conversion
v_min_f32 v1, 0x7fc00000, 2.0 ; v1 = 0x40000000
v_max_f32 v2, 0x80000000, 0 ; v2 = 0
v_add_f32 v3, 0x7fc00000, 0 clamp ; v3 = 0
v_cvt_i32_f32 v4, 0x7fc00000 ; v4 = 0
v_cvt_u32_f32 v5, -1.0 ; v5 = 0
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 1
v_min_f32 v6, 0x7f800001, 2.0 ; v6 = 0x7fc00001

; case gfx1200: gfx12's min and max
v_minimum_f32 v1, 0x7fc00000, 2.0 ; v1 = 0x7fc00000
v_min_num_f32 v2, 0x7f800001, 2.0 ; v2 = 0x40000000
v_minmax_num_f32 v3, 1.0, 2.0, 0.5 ; v3 = 0x3f800000
s_fmaak_f32 s4, 2.0, 4.0, 0x41200000 ; s4 = 0x41900000
v_s_rcp_f32 s5, 4.0 ; s5 = 0x3e800000
s_mul_u64 s[6:7], -2, 3 ; s6 = -6 -1

; case gfx1030: conversions that pack
v_cvt_pkrtz_f16_f32 v1, 0x3f803fff, -2.0 ; v1 = 0xc0003c01
v_cvt_pknorm_i16_f32 v2, -2.0, 0.5 ; v2 = 0x40008001
v_cvt_pk_u16_u32 v3, 0x12345, 7 ; v3 = 0x0007ffff
v_cvt_pk_u8_f32 v4, 0x43960000, 1, 0 ; v4 = 0xff00
v_cvt_off_f32_i4 v5, 8 ; v5 = 0xbf000000
v_fma_mix_f32 v6, v1, 2.0, 1.0 op_sel:[1,0,0] op_sel_hi:[1,0,0] ; v6 = 0xc0400000

; case gfx1030: approximations at exact points
v_sin_f32 v1, 0x3e800000 ; v1 = 0x3f800000
v_cos_f32 v2, 0.5 ; v2 = 0xbf800000
v_log_f32 v3, 4.0 ; v3 = 0x40000000
v_exp_f32 v4, -1.0 ; v4 = 0x3f000000
v_rsq_f32 v5, -1.0 ; v5 = 0xffc00000
v_rcp_f32 v6, 1 ; v6 = 0x7f800000
v_fract_f32 v7, 0x80800000 ; v7 = 0x3f7fffff
v_trig_preop_f64 v[8:9], 1.0, 0 ; v8 = 0x6dc9c882 0x3fe45f30

; case gfx942: CDNA 3's eight-bit floats
v_mov_b32 v1, 0
v_cvt_pk_fp8_f32 v1, 1.0, -2.0 op_sel:[0,0,1] ; v1 = 0xc8400000
s_nop 0
v_cvt_pk_f32_fp8_sdwa v[2:3], v1 src0_sel:WORD_1 ; v2 = 0x3f800000 0xc0000000

; case gfx1200: OCP's eight-bit floats
v_mov_b32 v1, 0
v_cvt_pk_bf8_f32 v1, 1.0, -2.0 ; v1 = 0xc03c
v_cvt_f32_bf8 v2, v1 byte_sel:1 ; v2 = 0xc0000000
v_mov_b32 v3, 0
v_cvt_sr_fp8_f32 v3, 0x3f800001, -1 byte_sel:2 ; v3 = 0x390000
v_dot4_f32_bf8_bf8 v4, v1, v1, 1.0 ; v4 = 0x40c00000

; case gfx950: scaled conversions, bf16 and truth tables
v_mov_b32 v1, 0
v_cvt_scalef32_pk_fp4_f32 v1, 2.0, -4.0, 2.0 op_sel:[0,0,1,0] ; v1 = 0xc200
s_nop 0
v_cvt_scalef32_pk_f32_fp4 v[2:3], v1, 0.5 op_sel:[1,0,0] ; v2 = 0x3f000000 0xbf800000
v_cvt_pk_bf16_f32 v4, 1.0, -2.0 ; v4 = 0xc0003f80
v_bitop3_b32 v5, 12, 10, 0 bitop3:0x30 ; v5 = 4

; case gfx1030: relative moves
v_mov_b32 v6, 9
s_mov_b32 m0, 2
v_movrels_b32 v1, v4 ; v1 = 9
v_movreld_b32 v8, 5 ; v10 = 5

; case gfx900: indexing mode
v_mov_b32 v6, 9
s_mov_b32 s4, 2
s_set_gpr_idx_on s4, gpr_idx(SRC0,DST)
v_mov_b32 v1, v4
s_set_gpr_idx_off ; v3 = 9

; case gfx900: interpolation is refused
v_interp_p1_f32 v1, v0, attr0.x ; fault: interpolation is not emulated

; case gfx900: images are refused
image_sample v[0:3], v[0:1], s[0:7], s[8:11] dmask:0xf ; fault: are not emulated

; case gfx1030: differences at four offsets
v_mov_b32 v2, 0x04030201
v_mov_b32 v3, 0x00070605
v_mov_b32 v4, 0
v_mov_b32 v5, 10
v_mov_b32 v6, 20
v_mov_b32 v7, 30
v_mqsad_u32_u8 v[8:11], v[2:3], 0x0201, v[4:7] ; v8 = 0 12 24 36
v_qsad_pk_u16_u8 v[12:13], v[2:3], 0, 1 ; v12 = 0x000e000b 0x00160012

; case gfx1200: the cycle counter has two halves
s_getreg_b32 s4, hwreg(HW_REG_SHADER_CYCLES_LO)
s_getreg_b32 s5, hwreg(HW_REG_SHADER_CYCLES_HI) ; s4 = 1 0
