package mir

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
)

// Flags are promises about an instruction's operands and result, and marks that passes leave.
type Flags uint16

const (
	NoUnsignedWrap Flags = 1 << iota
	NoSignedWrap
	Exact
	// Disjoint marks an or whose operands have no bit in common.
	Disjoint
	InBounds
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	AllowContract
	ApproxFunc
	AllowReassoc
	// LowAccuracy marks a division or a square root that may err by 2.5 ulp.
	LowAccuracy
	// BFloat marks an atomic or an intrinsic whose 16-bit floats are bf16.
	BFloat
	// FrameSetup marks a prologue or an epilogue.
	FrameSetup
	// Bundled joins an instruction to the one before it: nothing may come between them. Two VALU
	// instructions so joined issue as one VOPD pair.
	Bundled
)

// Instr is an instruction. Its address is stable until Func.Gather.
type Instr struct {
	Op    isa.Op
	Flags Flags
	// ID indexes tables of instructions. It does not follow the layout.
	ID int32
	// Pos is the place in the input that the instruction came from.
	Pos diag.Pos
	// Aux is the name of an OPAQUE instruction, as an index in Func.Strings.
	Aux uint32
	Ops []Operand
	// Mem is nil for an instruction that accesses no memory, or of whose access nothing is known.
	Mem *Mem
	// Block is nil for an instruction that is in no block.
	Block      *Block
	Prev, Next *Instr
}

// NewInstr returns an instruction with a copy of the operands, in no block. It becomes the definition
// of the virtual registers that it writes.
func (f *Func) NewInstr(op isa.Op, pos diag.Pos, operands ...Operand) *Instr {
	in := &f.instrs.Take(1)[0]
	*in = Instr{Op: op, ID: f.numInstrs, Pos: pos}
	f.numInstrs++
	f.SetOps(in, operands...)
	return in
}

// SetOps gives an instruction a copy of a new list of operands.
func (f *Func) SetOps(in *Instr, operands ...Operand) {
	if len(operands) > cap(in.Ops) {
		in.Ops = f.operands.Take(len(operands))
	}
	in.Ops = in.Ops[:len(operands)]
	for i, o := range operands {
		in.Ops[i] = o
		if o.IsDef() && o.Reg.IsVirtual() {
			f.Regs[o.Reg].Def = in
		}
	}
}

// AddOps appends operands to an instruction.
func (f *Func) AddOps(in *Instr, operands ...Operand) {
	if need := len(in.Ops) + len(operands); need > cap(in.Ops) {
		in.Ops = append(f.operands.Take(max(need, 2*len(in.Ops)))[:0], in.Ops...)
	}
	for _, o := range operands {
		in.Ops = append(in.Ops, o)
		if o.IsDef() && o.Reg.IsVirtual() {
			f.Regs[o.Reg].Def = in
		}
	}
}

// NumInstrs returns a bound on the IDs of instructions.
func (f *Func) NumInstrs() int { return int(f.numInstrs) }

// Insert links an instruction into the block before another, or at the end if that is nil.
func (b *Block) Insert(in, before *Instr) {
	in.Block, in.Next = b, before
	if before == nil {
		in.Prev, b.Last = b.Last, in
	} else {
		in.Prev, before.Prev = before.Prev, in
	}
	if in.Prev == nil {
		b.First = in
	} else {
		in.Prev.Next = in
	}
}

// Remove unlinks an instruction. Its Prev and Next stay as they were, so a walk can go on from it.
func (in *Instr) Remove() {
	if in.Prev == nil {
		in.Block.First = in.Next
	} else {
		in.Prev.Next = in.Next
	}
	if in.Next == nil {
		in.Block.Last = in.Prev
	} else {
		in.Next.Prev = in.Prev
	}
	in.Block = nil
}

// MoveTo moves an instruction into a block before another, or to the end if that is nil.
func (in *Instr) MoveTo(b *Block, before *Instr) {
	in.Remove()
	b.Insert(in, before)
}

// Dst returns the register of the first operand, which is the result if there is one.
func (in *Instr) Dst() Reg { return in.Ops[0].Reg }

// Reg returns the register of operand i.
func (in *Instr) Reg(i int) Reg { return in.Ops[i].Reg }

// NumDefs returns the number of explicit definitions.
func (in *Instr) NumDefs() int {
	for i, o := range in.Ops {
		if o.Flags&(FlagDef|FlagImplicit) != FlagDef {
			return i
		}
	}
	return len(in.Ops)
}

// Is reports whether the instruction, which may be nil, has an opcode.
func (in *Instr) Is(op isa.Op) bool { return in != nil && in.Op == op }

// IsPhi reports whether the instruction, which may be nil, is a phi. The operands of a phi are its
// result and then a value and a block for each predecessor.
func (in *Instr) IsPhi() bool { return in != nil && (in.Op == isa.PHI || in.Op == isa.G_PHI) }

// IncomingIndex returns the operand that a phi takes from a predecessor, or 0.
func (in *Instr) IncomingIndex(pred *Block) int {
	for i := 2; i < len(in.Ops); i += 2 {
		if in.Ops[i].Imm == int64(pred.ID) {
			return i - 1
		}
	}
	return 0
}

// Incoming returns the value that a phi takes from a predecessor.
func (in *Instr) Incoming(pred *Block) *Operand { return &in.Ops[in.IncomingIndex(pred)] }

// Predicate returns the predicate of G_ICMP or G_FCMP.
func (in *Instr) Predicate() Predicate { return Predicate(in.Ops[1].Imm) }

// Writes reports whether a stored operand writes any part of a physical register.
func (in *Instr) Writes(r Reg) bool {
	for _, o := range in.Ops {
		if o.IsDef() && o.Reg.Overlaps(r) {
			return true
		}
	}
	return false
}

// Reads reports whether a stored operand reads any part of a physical register.
func (in *Instr) Reads(r Reg) bool {
	for _, o := range in.Ops {
		if !o.IsDef() && o.Reg.Overlaps(r) {
			return true
		}
	}
	return false
}
