package mir

// Reg is a virtual register, numbered from 1, or a run of physical ones. The zero Reg is none.
// MIR text numbers virtual registers from 0.
type Reg uint32

// Unit numbers the 32-bit physical registers of all files. Scalar ones have their hardware encoding.
type Unit uint16

const (
	FirstSGPR Unit = 0
	UnitVCC   Unit = 106
	FirstTTMP Unit = 108
	UnitM0    Unit = 124
	UnitNull  Unit = 125
	UnitEXEC  Unit = 126
	// The rest of the scalar units are special registers whose encodings vary, or that have none.
	UnitFlatScratch  Unit = 128
	UnitSharedBase   Unit = 130
	UnitSharedLimit  Unit = 132
	UnitPrivateBase  Unit = 134
	UnitPrivateLimit Unit = 136
	UnitSCC          Unit = 138
	UnitMode         Unit = 139
	UnitExitingWave  Unit = 140
	FirstVGPR        Unit = 256
	FirstAGPR        Unit = 512
	NumUnits              = 768
)

const (
	physical   Reg = 1 << 31
	widthShift     = 16
	oneDword       = physical | 1<<widthShift
	twoDwords      = physical | 2<<widthShift

	VCC           = twoDwords | Reg(UnitVCC)
	VCCLo         = oneDword | Reg(UnitVCC)
	EXEC          = twoDwords | Reg(UnitEXEC)
	EXECLo        = oneDword | Reg(UnitEXEC)
	EXECHi        = EXECLo + 1
	M0            = oneDword | Reg(UnitM0)
	Null          = oneDword | Reg(UnitNull)
	SCC           = oneDword | Reg(UnitSCC)
	Mode          = oneDword | Reg(UnitMode)
	FlatScratch   = twoDwords | Reg(UnitFlatScratch)
	FlatScratchLo = oneDword | Reg(UnitFlatScratch)
	SharedBase    = twoDwords | Reg(UnitSharedBase)
	PrivateBase   = twoDwords | Reg(UnitPrivateBase)

	// The registers that the calling convention sets aside.
	ScratchResource = physical | 4<<widthShift
	ReturnAddress   = twoDwords | 30
	StackPointer    = oneDword | 32
	FramePointer    = oneDword | 33
)

// Physical returns the run of registers that starts at a unit.
func Physical(first Unit, dwords int) Reg { return physical | Reg(dwords)<<widthShift | Reg(first) }

// SGPRs returns s[first:first+dwords-1].
func SGPRs(first, dwords int) Reg { return Physical(FirstSGPR+Unit(first), dwords) }

// VGPRs returns v[first:first+dwords-1].
func VGPRs(first, dwords int) Reg { return Physical(FirstVGPR+Unit(first), dwords) }

// IsPhysical reports whether the register is a physical one.
func (r Reg) IsPhysical() bool { return r&physical != 0 }

// IsVirtual reports whether the register is a virtual one.
func (r Reg) IsVirtual() bool { return int32(r) > 0 }

// Unit returns the first unit of a physical register.
func (r Reg) Unit() Unit { return Unit(r) }

// Dwords returns the width of a physical register.
func (r Reg) Dwords() int { return int(r >> widthShift & 0xff) }

// Part returns some dwords of a physical register.
func (r Reg) Part(offset, dwords int) Reg { return Physical(r.Unit()+Unit(offset), dwords) }

// Overlaps reports whether both registers are physical and share a unit.
func (r Reg) Overlaps(other Reg) bool {
	return (r & other).IsPhysical() &&
		r.Unit() < other.Unit()+Unit(other.Dwords()) && other.Unit() < r.Unit()+Unit(r.Dwords())
}

// Bank returns the file of a unit.
func (u Unit) Bank() Bank {
	switch {
	case u >= FirstAGPR:
		return AGPR
	case u >= FirstVGPR:
		return VGPR
	}
	return SGPR
}

// Bank is the kind of register that holds a value.
type Bank uint8

const (
	NoBank Bank = iota
	SGPR
	VGPR
	AGPR
	// LaneMask is a boolean with one bit for each lane, held in SGPRs. MIR text calls the bank vcc.
	LaneMask
)

// IsScalar reports whether the bank lives in SGPRs.
func (b Bank) IsScalar() bool { return b == SGPR || b == LaneMask }

// IsVector reports whether each lane has a register of its own.
func (b Bank) IsVector() bool { return b == VGPR || b == AGPR }

// RegInfo describes a virtual register.
type RegInfo struct {
	// Def is the defining instruction while the function is in SSA form.
	Def *Instr
	// Type is 0 after selection.
	Type Type
	Bank Bank
	// Dwords is the width of a selected register, or of a generic one that is held to a register class.
	Dwords uint8
	// Class is the index in Func.Strings of the register class that pasted MIR named, or 0.
	Class uint16
}

// Sub names a part of a virtual register, in 16-bit halves. The zero Sub is the whole register.
type Sub struct{ First, Halves uint8 }

// SubDwords returns the part that has so many dwords, from a dword offset.
func SubDwords(offset, dwords int) Sub { return Sub{uint8(2 * offset), uint8(2 * dwords)} }

// IsWhole reports whether the whole register is meant.
func (s Sub) IsWhole() bool { return s.Halves == 0 }

// Offset returns the first dword of the part.
func (s Sub) Offset() int { return int(s.First / 2) }

// Dwords returns how many dwords the part touches.
func (s Sub) Dwords() int { return (int(s.Halves) + 1) / 2 }

// Then returns the part that inner names within s.
func (s Sub) Then(inner Sub) Sub {
	if inner.IsWhole() {
		return s
	}
	return Sub{s.First + inner.First, inner.Halves}
}
