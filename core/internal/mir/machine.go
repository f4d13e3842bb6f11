package mir

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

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

// KeepSCC marks the instruction's write of SCC as read.
func (in *Instr) KeepSCC() {
	for i := range in.Ops {
		if in.Ops[i].Reg == SCC {
			in.Ops[i].Flags &^= FlagDead
		}
	}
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

// NewMask returns a generic register for a copy of EXEC: a uniform number with a bit for each lane.
func (f *Func) NewMask() Reg {
	return f.NewReg(RegInfo{Type: Scalar(f.Target.WaveSize), Bank: SGPR, Dwords: uint8(f.Target.MaskDwords())})
}

// NewLaneMask returns a generic boolean that is held to the class of lane masks.
func (f *Func) NewLaneMask() Reg {
	return f.NewReg(RegInfo{Type: S1, Bank: LaneMask, Dwords: uint8(f.Target.MaskDwords())})
}

// WaveReduce inserts the reduction of an s32 or s64 over the active lanes by a generic operation, as a
// loop or by DPP, and returns its result.
func (b *Builder) WaveReduce(op isa.Op, x Reg, iterative bool) Reg {
	t, loop := b.F.TypeOf(x), int64(0)
	if iterative {
		loop = 1
	}
	result := b.F.NewReg(RegInfo{Type: t, Bank: SGPR, Dwords: uint8(t.Dwords())})
	b.Emit(isa.SI_WAVE_REDUCE, Def(result), Use(x), Imm(int64(op)), Imm(loop), DeadSCC())
	return b.Value(isa.COPY, t, result)
}

// Control inserts one of the pseudo-instructions that change EXEC.
func (b *Builder) Control(op isa.Op, operands ...Operand) {
	b.F.AddOps(b.Emit(op, operands...), ImplicitDef(b.F.Exec()), ImplicitDef(SCC))
}

// MultiplyAdd returns the fastest instruction for a multiply and an add that may be fused, G_FMA or
// G_FMAD, or 0 if the two are best left apart.
func (f *Func) MultiplyAdd(t Type) isa.Op {
	has := f.Target.Has
	switch t.Elem() {
	case S16:
		if f.ABI.Denormals64 == ir.FlushBoth && has(target.MadF16) && !t.IsVector() {
			return isa.G_FMAD
		}
		if !has(target.Insts16Bit) {
			return 0
		}
	case S32:
		if f.ABI.Denormals32 == ir.FlushBoth && has(target.MadMacF32) && !has(target.FmacF32) {
			return isa.G_FMAD
		}
		if !has(target.FastFMA) {
			return 0
		}
	}
	return isa.G_FMA
}
