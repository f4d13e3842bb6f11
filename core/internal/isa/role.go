package isa

// Role is what an operand is for.
type Role uint8

const (
	// Dst is the main result, in any file. SDst is a lane mask: a compare's result or a carry.
	Dst Role = iota
	SDst
	Dst2
	Src0
	Src1
	Src2
	Src3
	Src0Mods
	Src1Mods
	Src2Mods
	// Old is what DPP leaves in the lanes that it does not write.
	Old
	// VDstIn is the earlier value of a result that is only partly written.
	VDstIn
	Clamp
	Omod
	// OpSel, OpSelHi, NegLo and NegHi are placeholders, always 0: the source modifiers hold those bits.
	OpSel
	OpSelHi
	NegLo
	NegHi
	ByteSel
	BitOp

	DstSel
	DstUnused
	Src0Sel
	Src1Sel
	DPPCtrl
	RowMask
	BankMask
	BoundCtrl
	DPP8Sel
	FetchInactive

	CBSZ
	ABID
	BLGP
	ScaleA
	ScaleB
	IndexKey

	// VAddr is also the address of an LDS access, and SAddr the base of a scalar load.
	VAddr
	SAddr
	SRsrc
	SSamp
	SOffset
	VData
	VData1
	// Offset is also the first offset of a DS instruction that has two.
	Offset
	Offset1
	CPol
	Swizzle
	Format
	GDS

	DMask
	// Dim is 0 to 7: 1D, 2D, 3D, cube, 1D array, 2D array, 2D MSAA, 2D MSAA array.
	Dim
	Unorm
	A16
	TFE
	LWE
	D16

	// Imm is the constant of a SOPK or SOPP instruction.
	Imm
	Label

	ExportTarget
	ValidMask
	Compressed
	Enable
	Attr
	AttrChan
	High
	WaitVDst
	WaitVSrc
	WaitExp

	// These occur only in Desc.Syntax: the words "vcc" and "off", and the word "m0".
	ImpliedVCC
	Off
	ImpliedM0

	NumRoles
)

// IsSource reports whether the role is Src0, Src1 or Src2.
func (r Role) IsSource() bool { return r >= Src0 && r <= Src2 }

// Mods returns the role of a source's modifiers.
func (r Role) Mods() Role { return r - Src0 + Src0Mods }

// The bits of a source's modifiers, as in LLVM's MIR.
const (
	ModNeg      = 1 // neg_lo in VOP3P
	ModAbs      = 2
	ModNegHi    = 2 // VOP3P
	ModOpSel    = 4
	ModOpSelHi  = 8 // VOP3P, where a packed source has it by default
	ModDstOpSel = 8 // VOP3, in Src0Mods
	ModSext     = 16
)

// The values of DstSel, Src0Sel and Src1Sel.
const (
	SelByte0 = iota
	SelByte1
	SelByte2
	SelByte3
	SelWord0
	SelWord1
	SelDword
)

// The values of DstUnused.
const (
	UnusedPad = iota
	UnusedSext
	UnusedPreserve
)

// The bits of CPol before gfx12. CDNA 3 renames three of them.
const (
	GLC          = 1
	SLC          = 2
	DLC          = 4
	SystemCached = 16
	SC0          = GLC
	NT           = SLC
	SC1          = SystemCached
)

// The fields of CPol on gfx12: a temporal hint and a scope.
const (
	HintMask        = 7
	HintNonTemporal = 1
	HintReturn      = 1 // of an atomic
	ScopeMask       = 3 << 3
	ScopeCU         = 0 << 3
	ScopeSE         = 1 << 3
	ScopeDevice     = 2 << 3
	ScopeSystem     = 3 << 3
)

// Form is one of the encodings or addressing modes of an instruction.
type Form uint8

const (
	FormPlain Form = iota
	FormE32
	FormE64
	FormDPP
	FormDPP8
	FormE64DPP
	FormSDWA
	// FormE32NoSDst and FormE64NoSDst are v_cmpx where it writes EXEC alone.
	FormE32NoSDst
	FormE64NoSDst
	// MFMA keeps its accumulator in AGPRs in FormE64. The Mac forms tie it to the result.
	FormVGPR
	FormMac
	FormMacVGPR
	// FormNoM0 is the _gfx9 form of a DS instruction.
	FormNoM0
	FormSAddr
	FormST
	FormSVS
	FormOffset
	FormOffen
	FormIdxen
	FormBothen
	FormAddr64
	FormImm
	FormImmCI
	FormSGPR
	FormSGPRImm
	// FormTFE is an image load whose result is tied to its initial value.
	FormTFE
	// FormNoResult is a sample that writes no register.
	FormNoResult

	returns Form = 0x80
)
