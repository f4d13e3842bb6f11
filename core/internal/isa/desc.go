package isa

import "github.com/gfxc/gfxc/core/internal/target"

// Desc describes an opcode. Opcodes that look alike share one, and nothing changes it.
type Desc struct {
	// Operands are the explicit operands in MIR order, results first. Generic and pseudo opcodes list none.
	Operands []Operand
	// Syntax is the comma-separated operands in the order of the assembly. Fields follow them by name.
	Syntax   []Role
	Traits   Traits
	Encoding Encoding
	NumDefs  uint8
	// ImplicitDefs and ImplicitUses are the registers written and read besides the operands.
	ImplicitDefs, ImplicitUses Implicit
	// Event is what the instruction leaves outstanding until a wait.
	Event Event
	// Bytes is how much memory one lane reads or writes at one address, or 0 if that is not fixed.
	Bytes uint8

	passes [2]uint8 // before and from CDNA 3
	index  roleIndex
}

// roleIndex holds one more than the position of each role.
type roleIndex [NumRoles]uint8

// Index returns the position of the operand that has a role, or -1.
func (d *Desc) Index(r Role) int { return int(d.index[r]) - 1 }

// Has reports whether the opcode has any of some traits.
func (d *Desc) Has(t Traits) bool { return d.Traits&t != 0 }

// Passes returns for how many issue slots the instruction holds its unit: 1 at full rate.
func (d *Desc) Passes(t *target.Target) int {
	switch {
	case d.Has(Matrix) && d.Has(Double) && t.Has(target.GFX950Insts) && d.passes[1] == 8:
		return 16
	case t.Has(target.GFX940Insts):
		return int(d.passes[1])
	case !d.Has(Double) || t.Has(target.FullRate64):
		return int(d.passes[0])
	case t.Has(target.HalfRate64):
		return 2 * int(d.passes[0])
	}
	return max(16, 8*int(d.passes[0]))
}

// Operand describes one explicit operand.
type Operand struct {
	Role  Role
	Files Files
	// Dwords is the width of a register. It is 0 for a field, a lane mask and an image's data or address.
	Dwords uint8
	Type   Type
	// Default is the value of a field that changes nothing.
	Default int16
	Flags   OperandFlags
}

// OperandFlags are an operand's constraints.
type OperandFlags uint8

const (
	// Tied marks a use that is in the same register as operand 0.
	Tied OperandFlags = 1 << iota
	// TiedToSecond marks a use that is in the same register as operand 1.
	TiedToSecond
	// EarlyClobber marks a result that may not overlap a use, other than one tied to it.
	EarlyClobber
	// MemoryData marks the data of a memory instruction, which CDNA 2 and later can keep in AGPRs.
	// All such operands of one instruction are in the same file.
	MemoryData
)

// TiedTo returns the position of the result that a use shares its register with, or -1.
func (o Operand) TiedTo() int { return int(o.Flags&(Tied|TiedToSecond)) - 1 }

// Width returns the dwords of a register operand on a target, or 0 if they are not fixed.
func (o Operand) Width(t *target.Target) int {
	if o.Files&LaneMask != 0 {
		return t.MaskDwords()
	}
	return int(o.Dwords)
}

// FilesOn returns what an operand takes on a target, with the AGPRs that Files leaves out.
func (o Operand) FilesOn(t *target.Target) Files {
	if o.Flags&MemoryData != 0 && t.Has(target.GFX90AInsts) {
		return o.Files | AGPR
	}
	return o.Files
}

// Files is what an operand may be. Legal has the last word on sources.
type Files uint8

const (
	SGPR Files = 1 << iota
	VGPR
	AGPR
	// LaneMask is SGPRs with a bit for each lane.
	LaneMask
	// Inline is a constant that the operand's own encoding holds.
	Inline
	// Literal is a constant in a dword after the instruction.
	Literal
	// Field is an immediate that is part of the instruction, such as an offset or a modifier.
	Field
	// Block is the target of a branch.
	Block

	Registers = SGPR | VGPR | AGPR | LaneMask
)

// Type is the kind of value in an operand, which decides its inline constants.
type Type uint8

const (
	Untyped Type = iota
	I16
	F16
	BF16
	V2I16
	V2F16
	V2BF16
	I32
	F32
	V2I32
	V2F32
	I64
	F64
)

// Is16Bit reports whether the value fills only half of a register.
func (t Type) Is16Bit() bool { return t >= I16 && t <= BF16 }

// IsFloat reports whether the value is a float or a pair of them.
func (t Type) IsFloat() bool {
	return 1<<t&(1<<F16|1<<BF16|1<<V2F16|1<<V2BF16|1<<F32|1<<V2F32|1<<F64) != uint(0)
}

// Encoding is an instruction's format. DPP and SDWA are forms of VOP1, VOP2, VOPC and VOP3.
type Encoding uint8

const (
	Pseudo Encoding = iota
	SOP1
	SOP2
	SOPK
	SOPC
	SOPP
	SMEM
	VOP1
	VOP2
	VOPC
	VOP3
	VOP3P
	VINTRP
	VINTERP
	LDSDIR
	DS
	FLAT
	GLOBAL
	SCRATCH
	MUBUF
	MTBUF
	MIMG
	Export
)

// IsSALU reports whether the scalar unit runs the instruction, program control included.
func (e Encoding) IsSALU() bool { return e >= SOP1 && e <= SOPP }

// IsVALU reports whether the vector or matrix unit runs the instruction.
func (e Encoding) IsVALU() bool { return e >= VOP1 && e <= VINTERP }

// IsVMEM reports whether the instruction is a flat, global, scratch, buffer or image one.
func (e Encoding) IsVMEM() bool { return e >= FLAT && e <= MIMG }

// Traits are an opcode's properties.
type Traits uint32

const (
	MayLoad Traits = 1 << iota
	MayStore
	SideEffects
	// Convergent instructions depend on which other lanes are active.
	Convergent
	// Commutable instructions have a twin, perhaps themselves, with Src0 and Src1 exchanged.
	Commutable
	Terminator
	// Branch is a jump to a block, with or without a condition.
	Branch
	// NoFallthrough marks an instruction that control does not pass.
	NoFallthrough
	// Trans is a transcendental, which has a slower pipeline of its own.
	Trans
	Compare
	Atomic
	// Matrix is MFMA, SMFMAC, WMMA and SWMMAC.
	Matrix
	MFMA
	// XDL is an MFMA that runs in the matrix core on CDNA 3, as those on f32 and f64 do not.
	XDL
	WMMA
	Dot
	// Double is arithmetic on f64.
	Double
	// Move copies its source.
	Move
	// Mix is v_mad_mix and v_fma_mix, where op_sel_hi says that a source is f16.
	Mix
	// Hint is a wait, a no-op or advice to the hardware: it computes nothing.
	Hint
	// LoadsToLDS is a vector load whose data go to LDS.
	LoadsToLDS
	// WritesHalf is a load that keeps the other half of its register.
	WritesHalf
	// HasStatus is a buffer load with tfe.
	HasStatus
	// NeedsQuads marks instructions that read neighbouring pixels' values, and so need whole quads.
	NeedsQuads
	// AlwaysGDS is a DS instruction that has no GDS operand because the bit is always set.
	AlwaysGDS
	// OneConstantRead limits the constant bus to one read on every target.
	OneConstantRead
	// HalfRegisters marks an instruction whose 16-bit operands are register halves on True16 targets.
	HalfRegisters
	// DualX can be either half of a VOPD pair, and DualY the second.
	DualX
	DualY
	// Wave32Only and Wave64Only have operand widths that suit one wave size.
	Wave32Only
	Wave64Only
	// Alias marks an opcode that assembles to the same instruction as another.
	Alias
)

// Implicit is a set of the registers that an instruction uses without naming them.
type Implicit uint8

const (
	SCC Implicit = 1 << iota
	VCC
	EXEC
	M0
	Mode
	FlatScratch
)

// Event is a kind of outstanding operation. The target decides which counter counts it.
type Event uint8

const (
	NoEvent Event = iota
	// VectorLoadEvent includes atomics that return a value, and VectorStoreEvent those that do not.
	VectorLoadEvent
	VectorStoreEvent
	SampleEvent
	RayEvent
	// The flat events count both as vector memory and as LDS.
	FlatLoadEvent
	FlatStoreEvent
	LDSEvent
	ScalarLoadEvent
	MessageEvent
	ExportEvent
	// ParameterEvent is an LDSDIR load, which expcnt counts.
	ParameterEvent
)
