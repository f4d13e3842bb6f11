package mir

import "github.com/gfxc/gfxc/core/internal/diag"

// ReasonKind is the question that a reason answers.
type ReasonKind uint8

const (
	// WhyWait: Others are the memory operations waited for and, last, the instruction that needs them.
	WhyWait ReasonKind = iota
	// WhyHazard: Others are the two instructions that a no-op or a delay separates.
	WhyHazard
	// WhyVGPR: the value made at Pos is in a VGPR. Places lead back to the cause.
	WhyVGPR
	// WhyVectorLoad: the load at Pos has a uniform address. Places hold the store that may clobber it.
	WhyVectorLoad
	// WhySpill: Places are the point of highest pressure and then the values that are live there.
	WhySpill
)

// Reason is a choice that a pass made, recorded for the user. It is about one instruction of the final
// code or, if Instr is nil, about all that come from Pos.
type Reason struct {
	Kind   ReasonKind
	Text   string
	Instr  *Instr
	Pos    diag.Pos
	Others []*Instr
	Places []diag.Pos
}

// Record is what passes note besides reasons. It is empty unless the function is being explained.
type Record struct {
	// Registers has, by IR value, the generic registers that translation gave it.
	Registers [][]Reg
	// Live has, by instruction ID, what the allocator found live there. Later instructions have no entry.
	Live []Live
}

// Live counts the registers that hold a value just after an instruction. VGPRs includes AGPRs.
type Live struct {
	VGPRs, SGPRs int16
	Known        bool
}

// Explaining reports whether anyone asked for reasons. A pass does no work for them otherwise.
func (f *Func) Explaining() bool { return f.Options.Explain }

// Explain records a reason.
func (f *Func) Explain(r Reason) { f.Reasons = append(f.Reasons, r) }
