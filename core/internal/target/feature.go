package target

// Feature is something that only some processors have: instructions, a way of working, or an erratum.
type Feature uint8

const (
	// Instruction sets. Each holds from its generation on.
	GFX7Insts   Feature = iota // f64 rounding, v_mad_u64_u32, 96- and 128-bit LDS access, 96-bit buffer access
	GFX8Insts                  // 64-bit scalar equality, ds_permute, v_perm_b32, byte-sized SMEM offsets
	GFX9Insts                  // three-operand integer operations, s_mul_hi, s_pack, d16 memory access
	GFX90AInsts                // one file for VGPRs and AGPRs, and AGPRs in memory instructions
	GFX940Insts                // v_mov_b64, sparse MFMA, the cache bits sc0, sc1 and nt
	GFX950Insts                // scaled conversions, transposing LDS reads, wide LDS DMA
	GFX10Insts                 // the null register, v_permlane16, s_clause, the cache bit dlc
	GFX103Insts
	GFX11Insts
	GFX12Insts

	// Arithmetic.
	Insts16Bit
	VOP3P        // packed 16-bit arithmetic
	OpSel        // VOP3 can select the high half of a register
	AddNoCarry   // V_ADD_U32 and V_SUB_U32
	IntClamp     // the clamp bit saturates integer additions
	Inv2PiInline // 1/(2 pi) is an inline constant
	FastFMA      // v_fma_f32 issues at full rate
	HalfRate64
	FullRate64
	MadMacF32
	MadF16
	FmacF32    // v_fmac_f32 and v_xnor_b32
	PackedFP32 // v_pk_add_f32, v_pk_mul_f32, v_pk_fma_f32 and v_pk_mov_b32
	LshlAddU64
	MovB64
	Mad64                // v_mad_u64_u32 and v_mad_i64_i32
	RoundF64             // v_trunc_f64, v_ceil_f64, v_floor_f64 and v_rndne_f64
	Med3F16              // v_min3, v_max3 and v_med3 on 16 bits
	MinMaxFlushDenormals // v_min and v_max obey the denormal mode
	ScalarMulHi
	ScalarPack
	ScalarCompareK
	IEEEMinimumMaximum
	Minimum3F32
	IEEEMode         // MODE has the bits IEEE and DX10_CLAMP
	DenormModeInst   // s_denorm_mode and s_round_mode
	TrigReducedRange // v_sin and v_cos need their argument in [-256, 256]
	BF16Conversion
	True16 // 16-bit VOP1, VOP2 and VOPC reach only v0 to v127

	// Encodings and operands.
	VOP3Literal
	TwoConstantBusReads
	NullRegister
	NoSDstCmpx // v_cmpx writes EXEC alone
	SDWA
	SDWAScalar // SDWA takes SGPRs, inline constants, omod and any compare result
	DPP
	DPP64
	DPPBroadcasts // row_bcast and the shifts of a whole wave
	VOPD
	Movrel

	// Lanes and matrices.
	Wave32       // the processor can run waves of 32 lanes; see Target.WaveSize
	AGPRs        // accumulation registers and MFMA
	AlignedVGPRs // vector tuples start at an even register
	LargeVGPRFile

	// Addressing.
	Flat
	FlatForGlobal // global memory is not reached through buffer instructions; New adds it for gfx7 under HSA
	FlatOffsets
	GlobalInsts
	ScratchInsts
	FlatScratch            // the stack is reached through scratch instructions, not buffer instructions
	ArchitectedFlatScratch // the hardware sets up FLAT_SCRATCH
	ScratchSTMode          // a scratch instruction may have no address register
	SignedScratchOffsets   // the address registers of a scratch instruction may be negative
	Addr64                 // buffer instructions take a 64-bit address
	RestrictedSOffset      // a buffer instruction's soffset cannot be a constant
	ApertureRegs           // src_shared_base and src_private_base
	LDSNeedsM0             // M0 bounds every LDS access
	DS128                  // ds_read_b96, ds_read_b128 and their stores
	UsableDSOffset         // an LDS offset may be added to a negative base
	Dwordx3                // 96-bit vector memory access
	UnpackedD16
	UnalignedAccessMode // the driver allows unaligned access; New adds it under HSA
	UnalignedBuffer     // needs UnalignedAccessMode too
	UnalignedDS         // needs UnalignedAccessMode too
	UnalignedScratch    // needs UnalignedAccessMode too
	ScalarDwordx3
	ScalarSubwordLoads
	ScalarOffsetAndImm // a scalar load takes a register offset and an immediate at once
	GDS
	A16
	G16

	// Atomics.
	AtomicFAddNoReturn // f32, in global and buffer memory
	AtomicFAddReturn
	FlatAtomicFAddF32
	AtomicFAddF64
	AtomicFAddDenormals
	AtomicPackedF16NoReturn // in global and buffer memory
	AtomicPackedF16
	GlobalAtomicPackedBF16
	BufferAtomicPackedBF16
	FlatAtomicPacked16
	LDSAtomicPacked16
	LDSAtomicFAddF32
	LDSAtomicFAddF64
	GlobalAtomicFMinMaxF32
	GlobalAtomicFMinMaxF64
	FlatAtomicFMinMaxF32
	FlatAtomicFMinMaxF64
	FineGrainedRemoteAtomics

	// Launch.
	PackedWorkItemIDs // v0 holds all three, ten bits each
	ArchitectedSGPRs  // workgroup ids arrive in ttmp9 and ttmp7
	KernargPreload
	WorkgroupProcessors // two compute units can share a workgroup; see Target.CUMode
	XNACKSupport
	SRAMECCSupport
	LDSBanks16
	MemRealTime
	ShaderCycles
	ShaderCyclesHiLo

	// Waits and scheduling.
	StoreCounter   // stores count in vscnt or storecnt, not in vmcnt
	SplitCounters  // loadcnt, storecnt, samplecnt, bvhcnt, dscnt and kmcnt
	SplitBarriers  // s_barrier_signal and s_barrier_wait
	BackOffBarrier // s_barrier needs no wait before it
	VMEMWritesInOrder
	ScopedCachePolicy // memory instructions carry th and scope
	InterlockedALU    // the hardware waits where older ones need s_nop
	HardClauses       // s_clause
	DelayALU          // s_delay_alu

	// Errata.
	SGPRInitBug          // a kernel must declare exactly 96 SGPRs
	UserSGPRInit16Bug    // a wave32 kernel must have 16 SGPRs set up
	DivScaleBug          // the flag of v_div_scale_f64 is unusable
	FractBug             // v_fract can return 1
	ReadVCCZBug          // a scalar load in flight corrupts VCCZ
	LDSMisalignedBug     // in WGP mode, wide LDS access must be aligned
	FlatSegmentOffsetBug // flat instructions ignore their offset
	NegativeScratchOffsetBug
	NegativeUnalignedScratchOffsetBug
	MFMAInlineLiteralBug
	Shift64HighRegBug  // a 64-bit shift's amount must not be in the last VGPR of an allocation
	MadIntraForwardBug // the result of v_mad_u64_u32 must not overlap a source
	BranchOffset3FBug
	RDNA1Hazards // the races between VMEM, SMEM, LDS and register writes of RDNA 1
	CmpxPermlaneHazard
	TransUseHazard
	PartialForwardingHazard
	MaskWriteHazard
	SGPRReadHazard
	ExportPriorityBug
	ImageGather4D16Bug
	ImageStoreD16Bug

	numFeatures
)
