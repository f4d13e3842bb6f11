; case gfx900 gfx1030: a vector load is read
v_lshlrev_b32 v1, 2, v0
global_load_dword v2, v1, s[0:1]
s_waitcnt vmcnt(0) ; or: missing wait on vmcnt: v2 is read
v_mov_b32 v3, v2 ; v3[1] = 0x07060504

; case gfx900: a vector load is overwritten
global_load_dword v2, v0, s[0:1]
s_waitcnt vmcnt(0) ; or: v2 is overwritten
v_mov_b32 v2, 0

; case gfx900 gfx1030: vector loads return in order
global_load_dword v2, v0, s[0:1]
global_load_dword v3, v0, s[0:1] ; or: missing wait
s_waitcnt vmcnt(1)
v_mov_b32 v4, v2

; case gfx900: a store counts with loads
global_load_dword v2, v0, s[0:1]
global_store_byte v0, v0, s[0:1] ; or: missing wait
s_waitcnt vmcnt(1)
v_mov_b32 v4, v2

; case gfx1030: a store has its own counter
global_load_dword v2, v0, s[0:1]
global_store_byte v0, v0, s[0:1]
s_waitcnt vmcnt(1)
v_mov_b32 v4, v2 ; fault: missing wait

; case gfx1100: a later load may overwrite an earlier one
global_load_u8 v2, v0, s[0:1]
global_load_u8 v2, v0, s[0:1] offset:3
s_waitcnt vmcnt(0) ; v2[1] = 4

; case gfx1200: gfx12 writes registers out of order
global_load_u8 v2, v0, s[0:1]
s_wait_loadcnt 0 ; or: missing wait on loadcnt
global_load_u8 v2, v0, s[0:1] offset:3

; case gfx1100: a load into one half holds the whole register
global_load_d16_hi_b16 v2, v0, s[0:1]
s_waitcnt vmcnt(0) ; or: missing wait
v_mov_b16 v2.l, 0

; case gfx900 gfx1030: scalar loads return in any order
s_load_dword s4, s[0:1], 0
s_load_dword s5, s[0:1], 4
s_waitcnt lgkmcnt(1)
s_waitcnt lgkmcnt(0) ; or: missing wait on lgkmcnt
s_mov_b32 s6, s4

; case gfx900: a scalar load proves nothing about LDS
ds_read_u8 v1, v0
s_load_dword s5, s[0:1], 4
ds_read_u8 v2, v0 ; or: missing wait
s_waitcnt lgkmcnt(1)
v_mov_b32 v3, v1

; case gfx1200: split counters
s_load_b32 s4, s[0:1], 0
ds_load_u8 v1, v0
global_load_u8 v2, v0, s[0:1]
s_wait_kmcnt 0 ; or: missing wait on kmcnt
s_wait_loadcnt_dscnt 0x0 ; or: missing wait on dscnt
v_add3_u32 v3, v1, v2, s4

; case gfx900: a flat load needs the counter of the memory that it reached
s_mov_b64 s[4:5], src_shared_base
v_mov_b32 v1, s5
v_mov_b32 v2, s0
v_mov_b32 v3, s1
flat_load_ubyte v4, v[0:1]
s_waitcnt lgkmcnt(0) ; or: missing wait on lgkmcnt
v_mov_b32 v5, v4
flat_load_ubyte v4, v[2:3]
s_waitcnt vmcnt(0) ; or: missing wait on vmcnt
v_mov_b32 v5, v4

; case gfx900: counters as a number
global_load_dword v2, v0, s[0:1]
s_waitcnt 0xc07f
s_waitcnt 0x0f70 ; or: missing wait
v_mov_b32 v3, v2

; case gfx600: gfx6 reads a store's data late
s_mov_b32 s2, -1
s_mov_b32 s3, 0xf000
buffer_store_dword v0, off, s[0:3], 0
s_waitcnt expcnt(0) ; or: missing wait on expcnt
v_mov_b32 v0, 0

; case gfx900 gfx1030: an export reads its data and EXEC late
exp mrt0 v0, off, off, off
s_waitcnt expcnt(0) ; or: v0 is overwritten
v_mov_b32 v0, 0
exp mrt0 v0, off, off, off
s_waitcnt expcnt(0) ; or: exec_lo is overwritten
s_mov_b32 exec_lo, 0

; case gfx942: a load into LDS
v_lshlrev_b32 v1, 2, v0
s_mov_b32 m0, 64
s_nop 0 ; or: hazard on m0
global_load_lds_dword v1, s[0:1]
s_waitcnt vmcnt(0) ; or: LDS address 0x40 is read
ds_read_b32 v2, v1 offset:64
s_waitcnt lgkmcnt(0) ; v2[2] = 0x0b0a0908
