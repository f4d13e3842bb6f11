; case gfx900: widths and halves
v_mov_b32 v1, 0x80
v_mov_b32 v4, -1
global_load_sbyte v2, v1, s[0:1] ; v2 = 0xffffff80
global_load_ushort v3, v1, s[0:1] offset:-1 ; v3 = 0x807f
global_load_ubyte_d16_hi v4, v1, s[0:1] ; v4 = 0x0080ffff
s_load_dword s4, s[0:1], 0x6 ; s4 = 0x07060504

; case gfx906: with ECC, a load of half a register clears the other
v_mov_b32 v4, -1
global_load_ubyte_d16_hi v4, v0, s[0:1] ; v4[2] = 0x20000

; case gfx900: past the end of a buffer
global_load_dword v1, v0, s[0:1] offset:1000 ; fault: lane 21 accesses 4 bytes at offset 1021, out of bounds

; case gfx900: the scalar cache does not see vector stores
v_mov_b32 v1, 0
global_store_dword v1, v1, s[0:1]
s_waitcnt vmcnt(0)
s_load_dword s4, s[0:1], 0x0 ; s4 = 0x03020100
s_dcache_inv
s_load_dword s5, s[0:1], 0x0 ; s5 = 0

; case gfx900: atomics go lane by lane
v_mov_b32 v1, 0
v_mov_b32 v2, 2
global_store_dword v1, v1, s[0:1]
global_atomic_inc v3, v1, v2, s[0:1] glc ; v3[0] = 0 1 2 0
v_add_u32 v4, 2, v0
v_add_u32 v5, 1, v0
global_atomic_cmpswap v6, v1, v[4:5], s[0:1] glc ; v6[0] = 1 2 3

; case gfx900: LDS compares with its first operand
v_mov_b32 v1, 0
v_add_u32 v2, 1, v0
ds_write_b32 v1, v1
ds_cmpst_rtn_b32 v3, v1, v0, v2 ; v3[0] = 0 1 2

; case gfx1100: LDS compares with its second operand from gfx11
v_mov_b32 v1, 0
v_add_nc_u32 v2, 1, v0
ds_store_b32 v1, v1
ds_cmpstore_rtn_b32 v3, v1, v2, v0 ; v3[0] = 0 1 2

; case gfx942: float atomics
v_mov_b32 v1, 0
v_mov_b32 v2, 0x40003c00
global_store_dword v1, v1, s[0:1]
global_atomic_pk_add_f16 v3, v1, v2, s[0:1] sc0 ; v3[2] = 0x44004000
v_mov_b32 v4, 1.0
ds_write_b32 v1, v1
ds_add_rtn_f32 v5, v1, v4 ; v5[3] = 0x40400000

; case gfx900: a misaligned atomic
global_atomic_add v0, v0, s[0:1] ; fault: must be a multiple of 4

; case gfx900: two addresses in LDS
v_lshlrev_b32 v1, 2, v0
v_mov_b32 v2, 7
ds_write2st64_b32 v1, v0, v2 offset1:1
ds_read2_b32 v[1:2], v1 offset0:64 ; v2[5] = 5

; case gfx803: M0 bounds LDS before gfx9
s_mov_b32 m0, -1 ; or: that m0 sets
ds_write_b8 v0, v0

; case gfx803: wide LDS access is aligned before gfx9
s_mov_b32 m0, -1
v_lshlrev_b32 v1, 2, v0
ds_read_b64 v[2:3], v1 ; fault: must be a multiple of 8

; case gfx600: gfx6 cannot add to a negative LDS address
s_mov_b32 m0, -1
v_mov_b32 v1, -4
ds_read_b32 v2, v1 offset:4 ; fault: negative LDS address

; case gfx900: append counts lanes
v_mov_b32 v1, 0
ds_write_b32 v1, v1 offset:8
s_mov_b32 m0, 0
s_nop 0
ds_append v2 offset:8
ds_consume v3 offset:8 ; v2 = 0 64

; case gfx900 gfx1030: a raw buffer checks each word
s_mov_b32 s2, 12
s_mov_b32 s3, 0x31027fac
buffer_load_dwordx2 v[1:2], off, s[0:3], 0 offset:8 ; v1 = 0x0b0a0908 0

; case gfx900: a structured buffer checks the index
s_or_b32 s1, s1, 0x80000
s_mov_b32 s2, 2
s_mov_b32 s3, 0x27fac
buffer_load_ubyte v1, v0, s[0:3], 0 idxen offset:1 ; v1[0] = 1 9 0

; case gfx900: typed buffers on GCN
s_mov_b32 s2, 1024
s_mov_b32 s3, 0x54fac
buffer_load_format_xyzw v[1:4], off, s[0:3], 0 offset:4 ; v1 = 4 5 6 7
v_mov_b32 v6, 1.0
v_mov_b32 v7, -0.5
tbuffer_store_format_xy v[6:7], off, s[0:3], 0 format:[BUF_DATA_FORMAT_16_16,BUF_NUM_FORMAT_SNORM]
buffer_load_dword v8, off, s[0:3], 0 ; v8 = 0xc0007fff

; case gfx1100: typed buffers on RDNA
s_mov_b32 s2, 1024
s_mov_b32 s3, 0x3002efac
buffer_load_format_xyzw v[1:4], off, s[0:3], 0 offset:4 ; v1 = 4 5 6 7
tbuffer_load_d16_format_xy v5, off, s[0:3], 0 format:[BUF_FMT_8_8_USCALED] offset:2 ; v5 = 0x42004000

; case gfx1100: each lane has its own scratch
scratch_store_b32 off, v0, off offset:8
v_mov_b32 v1, 8
s_mov_b64 s[4:5], src_private_base
v_mov_b32 v2, s5
flat_load_b32 v3, v[1:2] ; v3[4] = 4 5

; case gfx900: scratch needs flat_scratch
s_mov_b32 flat_scratch_hi, 0
s_mov_b32 s4, 0
scratch_store_dword off, v0, s4 ; fault: flat_scratch has not been set up

; case gfx600: a 64-bit buffer address wraps at 48 bits
v_mov_b32 v2, s0
v_mov_b32 v3, s1
s_mov_b32 s4, -4
s_mov_b32 s5, -1
s_mov_b32 s6, 0
s_mov_b32 s7, 0xf000
buffer_load_dword v1, v[2:3], s[4:7], 0 addr64 offset:8 ; v1 = 0x07060504

; case gfx900: tfe adds a status
s_mov_b32 s2, 1024
s_mov_b32 s3, 0x54fac
buffer_load_dword v[1:2], off, s[0:3], 0 offset:4 tfe ; v1 = 0x07060504 0
buffer_load_format_xy v[3:5], off, s[0:3], 0 offset:4 tfe ; v3 = 4 5 0
