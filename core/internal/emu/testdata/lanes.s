; case gfx900: DPP controls
v_mov_b32 v1, -1
v_mov_b32 v2, -1
v_mov_b32 v3, -1
v_mov_b32 v4, -1
v_mov_b32_dpp v1, v0 row_shr:2 ; v1[15] = 13 -1 -1 16
v_mov_b32_dpp v2, v0 row_shl:1 bound_ctrl:1 ; v2[14] = 15 0 17
v_mov_b32_dpp v3, v0 row_bcast:15 row_mask:0xa ; v3[31] = 15 -1
v_mov_b32_dpp v4, v0 row_bcast:31 bank_mask:0x1 ; v4[50] = 31 31 -1
v_mov_b32_dpp v5, v0 quad_perm:[1,0,3,3] ; v5[4] = 5 4 7 7
v_mov_b32_dpp v6, v0 row_ror:1 ; v6[16] = 31 16
v_mov_b32_dpp v7, v0 wave_ror:1 ; v7[0] = 63 0
v_mov_b32_dpp v8, v0 row_half_mirror ; v8[8] = 15 14

; case gfx1030: DPP and inactive lanes
v_mov_b32 v1, -1
v_mov_b32 v2, -1
s_mov_b32 exec_lo, 6
v_mov_b32_dpp v1, v0 row_xmask:1 ; v1[1] = -1 -1
v_mov_b32_dpp v2, v0 row_xmask:1 fi:1 ; v2[0] = -1 0 3 -1
v_mov_b32_dpp v3, v0 dpp8:[0,2,7,0,0,0,0,0] ; v3[1] = 2 0

; case gfx1100:64: permlane
s_mov_b32 s4, 0x21
v_permlanex16_b32 v1, v0, s4, 0 ; v1[32] = 49 50 48
v_permlane16_b32 v2, v0, 0, s4 ; v2[23] = 16 17 18
v_permlane64_b32 v3, v0 ; v3[31] = 63 0

; case gfx900: swizzle and permute
ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,16) ; v1[47] = 63 32
ds_swizzle_b32 v2, v0 offset:swizzle(BITMASK_PERM,"01pi0") ; v2[4] = 14 14 12
ds_swizzle_b32 v3, v0 offset:swizzle(BROADCAST,4,1) ; v3[3] = 1 5
v_lshlrev_b32 v4, 2, v0
ds_bpermute_b32 v5, v4, v0 offset:4 ; v5[31] = 32
ds_permute_b32 v6, v4, v0 offset:4 ; v6[0] = 63 0

; case gfx1030:64: a permute stays within 32 lanes on RDNA
v_lshlrev_b32 v4, 2, v0
ds_bpermute_b32 v5, v4, v0 offset:4 ; v5[31] = 0 33

; case gfx900: a count of the lanes below
s_mov_b32 s4, 0x55555555
v_mbcnt_lo_u32_b32 v1, s4, 0
v_mbcnt_hi_u32_b32 v1, s4, v1 ; v1[32] = 16 17 17 18

; case gfx900: a comparison clears the bits of inactive lanes
s_mov_b64 exec, 12
v_cmp_ne_u32 s[4:5], 2, v0 ; s4 = 8 0
v_writelane_b32 v1, 9, 40 ; v1[40] = 9

; case gfx1200: a transposing load
v_lshlrev_b32 v1, 3, v0
global_load_tr_b64 v[2:3], v1, s[0:1] ; v2[9] = 0x59514941

; case gfx1100 gfx1150:64: halves change places
v_mov_b32 v1, 0x11112222
v_mov_b32 v2, 0x33334444
v_mov_b32 v3, 0x55556666
v_swap_b16 v1.l, v2.h ; v1 = 0x11113333 0x22224444
v_swap_b16 v3.l, v3.h ; v3 = 0x66665555
