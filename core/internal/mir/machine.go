package mir

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
)

// Has reports whether the instruction's opcode has any of some traits.
func (in *Instr) Has(traits isa.Traits) bool { return in.Op.Desc().Has(traits) }

// IsTerminator reports whether the instruction is one of those that end a block.
func (in *Instr) IsTerminator() bool { return in.Has(isa.Terminator) }

// Operand returns the operand that has a role, or nil.
func (in *Instr) Operand(role isa.Role) *Operand {
	if i := in.Op.Index(role); i >= 0 && i < len(in.Ops) {
		return &in.Ops[i]
	}
	return nil
}

// Field returns the immediate that has a role, or 0 if there is none.
func (in *Instr) Field(role isa.Role) int64 {
	if o := in.Operand(role); o != nil {
		return o.Imm
	}
	return 0
}

// Set gives a value to a field that the instruction has, and returns the instruction.
func (in *Instr) Set(role isa.Role, value int64) *Instr {
	in.Ops[in.Op.Index(role)] = Imm(value)
	return in
}

// IsRemovable reports whether an instruction in SSA form does nothing but define virtual registers.
func (in *Instr) IsRemovable() bool {
	if in.Has(isa.SideEffects|isa.MayStore|isa.Terminator|isa.Hint) || in.Mem != nil && !in.Mem.IsSimple() {
		return false
	}
	for _, o := range in.Ops {
		if o.IsDef() && o.Reg.IsPhysical() && o.Flags&FlagDead == 0 {
			return false
		}
	}
	return len(in.Ops) > 0 && in.Ops[0].IsDef()
}

// IsMovable reports whether an instruction's results depend on its virtual operands alone, so that it
// can run anywhere that they reach.
func (in *Instr) IsMovable() bool {
	const tied = isa.SideEffects | isa.MayLoad | isa.MayStore | isa.Terminator | isa.Hint | isa.Convergent
	if in.Has(tied) || in.IsPhi() || in.Op == isa.G_INTRINSIC || len(in.Ops) == 0 || !in.Ops[0].IsDef() {
		return false
	}
	for _, o := range in.Ops {
		if o.Reg.IsPhysical() && o.Flags&FlagDead == 0 {
			return false
		}
	}
	return true
}

// CanMove is IsMovable, except that in a strictfp function arithmetic also depends on the rounding mode.
func (f *Func) CanMove(in *Instr) bool {
	if f.IR != nil && f.IR.Attrs.Has(ir.StrictFP) && (in.IsFloatOperation() || in.Op.Desc().ImplicitUses&isa.Mode != 0) {
		return false
	}
	return in.IsMovable()
}

// IsFloatOperation reports whether the instruction is generic arithmetic on floats, or a conversion of them.
func (in *Instr) IsFloatOperation() bool { return in.Op >= isa.G_FADD && in.Op <= isa.G_UITOFP }

// Machine inserts a machine instruction, as the twin that the target has. It takes the operands that are
// not fields, and the constant of a SOPK or SOPP instruction, in the table's order; any further ones are
// appended. Fields get their defaults, and the implicit operands that are stored are added.
func (b *Builder) Machine(op isa.Op, operands ...Operand) *Instr {
	f := b.F
	op = op.For(f.Target)
	d := op.Desc()
	var implicit [6]Operand
	stored := implicit[:0]
	if d.ImplicitDefs|d.ImplicitUses&storedUses != 0 {
		stored = f.appendImplicit(stored, d.ImplicitDefs, FlagDef)
		stored = f.appendImplicit(stored, d.ImplicitUses&storedUses, 0)
	}
	in := b.EmitBlank(op, len(d.Operands)+len(stored))
	for i := range d.Operands {
		slot := &d.Operands[i]
		if slot.Files == isa.Field && slot.Role != isa.Imm {
			in.Ops[i] = Imm(int64(slot.Default))
			continue
		}
		o := operands[0]
		if slot.Flags&isa.EarlyClobber != 0 {
			o.Flags |= FlagEarlyClobber
		}
		if o.IsDef() && o.Reg.IsVirtual() {
			f.Regs[o.Reg].Def = in
		}
		in.Ops[i], operands = o, operands[1:]
	}
	copy(in.Ops[len(d.Operands):], stored)
	if len(operands) > 0 {
		f.AddOps(in, operands...)
	}
	return in
}

const storedUses = isa.SCC | isa.VCC | isa.M0

// appendImplicit marks a write of SCC as dead until selection, since generic code never reads it.
func (f *Func) appendImplicit(list []Operand, set isa.Implicit, flags OperandFlags) []Operand {
	for _, r := range [...]struct {
		bit isa.Implicit
		reg Reg
	}{{isa.VCC, f.VCC()}, {isa.EXEC, f.Exec()}, {isa.SCC, SCC}, {isa.M0, M0}, {isa.Mode, Mode}} {
		if set&r.bit == 0 {
			continue
		}
		o := Operand{Tag: Tag{Flags: flags | FlagImplicit}, Reg: r.reg}
		if r.reg == SCC && flags == FlagDef && f.Has&BanksLegal == 0 {
			o.Flags |= FlagDead
		}
		list = append(list, o)
	}
	return list
}

// MaskOp returns the form of a 32-bit scalar operation that has the width of a lane mask.
func (f *Func) MaskOp(op32 isa.Op) isa.Op {
	if f.Target.WaveSize == 32 {
		return op32
	}
	return Scalar64(op32)
}

// Scalar64 returns the 64-bit form of a 32-bit scalar move or bitwise operation.
func Scalar64(op32 isa.Op) isa.Op {
	switch op32 {
	case isa.S_MOV_B32:
		return isa.S_MOV_B64
	case isa.S_NOT_B32:
		return isa.S_NOT_B64
	case isa.S_AND_B32:
		return isa.S_AND_B64
	case isa.S_OR_B32:
		return isa.S_OR_B64
	case isa.S_XOR_B32:
		return isa.S_XOR_B64
	case isa.S_NAND_B32:
		return isa.S_NAND_B64
	case isa.S_NOR_B32:
		return isa.S_NOR_B64
	case isa.S_XNOR_B32:
		return isa.S_XNOR_B64
	case isa.S_ANDN2_B32:
		return isa.S_ANDN2_B64
	case isa.S_ORN2_B32:
		return isa.S_ORN2_B64
	case isa.S_CSELECT_B32:
		return isa.S_CSELECT_B64
	case isa.S_WQM_B32:
		return isa.S_WQM_B64
	case isa.S_AND_SAVEEXEC_B32:
		return isa.S_AND_SAVEEXEC_B64
	case isa.S_OR_SAVEEXEC_B32:
		return isa.S_OR_SAVEEXEC_B64
	case isa.S_XOR_SAVEEXEC_B32:
		return isa.S_XOR_SAVEEXEC_B64
	case isa.S_ANDN2_SAVEEXEC_B32:
		return isa.S_ANDN2_SAVEEXEC_B64
	}
	panic("no 64-bit form of " + op32.String())
}

// Return inserts the instruction that ends a function with no result.
func (b *Builder) Return() *Instr {
	if b.F.ABI.StartsStack() {
		return b.Machine(isa.S_ENDPGM, Imm(0))
	}
	return b.Emit(isa.SI_RETURN)
}

// EndsFlow reports whether control never passes from the instruction to the next.
func (in *Instr) EndsFlow() bool {
	switch in.Op {
	case isa.G_BR, isa.SI_RETURN, isa.SI_TCRETURN, isa.SI_RETURN_TO_EPILOG:
		return true
	}
	return in.Has(isa.NoFallthrough)
}

// NewMask returns a generic register for a copy of EXEC: a uniform number with a bit for each lane.
func (f *Func) NewMask() Reg {
	return f.NewReg(RegInfo{Type: Scalar(f.Target.WaveSize), Bank: SGPR, Dwords: uint8(f.Target.MaskDwords())})
}

// Control inserts one of the pseudo-instructions that change EXEC.
func (b *Builder) Control(op isa.Op, operands ...Operand) {
	b.F.AddOps(b.Emit(op, operands...), ImplicitDef(b.F.Exec()), ImplicitDef(SCC))
}

// HasOwnMask reports whether EXEC is narrowed just for this instruction, to keep helper lanes from
// running it. The flag Exact says so on a store, an atomic or an export.
func (in *Instr) HasOwnMask() bool {
	return in.Flags&Exact != 0 && (in.Has(isa.MayStore) || in.Op.Desc().Encoding == isa.Export)
}
