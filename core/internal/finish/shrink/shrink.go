// Package shrink gives allocated instructions their shortest encodings: VOP3 becomes VOP1, VOP2 or VOPC
// where the registers allow, a multiply-add takes its accumulating or literal form, and scalar
// instructions with small constants become SOPK. Each is a local rewrite that computes the same.
package shrink

import (
	"math"
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass shrinks instructions.
type Pass struct {
	f *mir.Func
	t *target.Target
}

// Run shrinks those of one function.
func (p *Pass) Run(f *mir.Func) {
	p.f, p.t = f, f.Target
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			switch form := in.Op.Form(); {
			case in.Op == isa.V_MOV_B32_e32:
				p.constantMove(in, isa.V_BFREV_B32_e32, isa.V_NOT_B32_e32)
			case form == isa.FormE64 || form == isa.FormE64NoSDst:
				p.vector(in)
			case in.Op.Desc().Encoding.IsSALU():
				p.scalar(in)
			}
		}
	}
}

// literal returns the value of an operand that takes a literal.
func (p *Pass) literal(o mir.Operand) (int32, bool) {
	return int32(o.Imm), o.IsImm() && !isa.IsInline(p.t, isa.I32, o.Imm)
}

// constantMove makes a literal from an inline constant by reversing or, if not is given, inverting it.
// A VOPD pair can only be made of the plain move.
func (p *Pass) constantMove(in *mir.Instr, reverse, not isa.Op) {
	value, ok := p.literal(in.Ops[1])
	if !ok || not != 0 && p.t.Has(target.VOPD) && p.t.WaveSize == 32 {
		return
	}
	if reversed := int32(bits.Reverse32(uint32(value))); reversed >= -16 && reversed <= 64 {
		in.Op, in.Ops[1] = reverse, mir.Imm(int64(reversed))
	} else if not != 0 && ^value >= -16 && ^value <= 64 {
		in.Op, in.Ops[1] = not, mir.Imm(int64(^value))
	}
}

func isShort(value int32) bool { return value >= math.MinInt16 && value <= math.MaxInt16 }

func (p *Pass) scalar(in *mir.Instr) {
	switch op := in.Op; {
	case op == isa.S_MOV_B32:
		if value, ok := p.literal(in.Ops[1]); ok && isShort(value) {
			in.Op = isa.S_MOVK_I32
		} else {
			p.constantMove(in, isa.S_BREV_B32, 0)
		}
	case op == isa.S_ADD_I32:
		p.inPlace(in, isa.S_ADDK_I32)
	case op == isa.S_MUL_I32:
		p.inPlace(in, isa.S_MULK_I32)
	case op >= isa.S_CMP_EQ_I32 && op <= isa.S_CMP_LE_U32 && p.t.Has(target.ScalarCompareK):
		p.compareWithConstant(in)
	}
}

func (p *Pass) inPlace(in *mir.Instr, short isa.Op) {
	reg, constant := in.Ops[1], in.Ops[2]
	if reg.IsImm() {
		reg, constant = constant, reg
	}
	if value, ok := p.literal(constant); ok && isShort(value) && reg.Reg == in.Dst() {
		in.Op, in.Ops[1], in.Ops[2] = short, reg, constant
	}
}

// compareWithConstant relies on the table listing S_CMP and S_CMPK in the same order, signed first.
func (p *Pass) compareWithConstant(in *mir.Instr) {
	const conditions = isa.S_CMP_EQ_U32 - isa.S_CMP_EQ_I32
	op, reg, constant := in.Op, in.Ops[0], in.Ops[1]
	if reg.IsImm() {
		op, reg, constant = op.Commuted(), constant, reg
	}
	value, ok := p.literal(constant)
	if !ok || reg.Kind != mir.KindReg || reg.Reg.Unit() >= mir.UnitSharedBase {
		return
	}
	condition := (op - isa.S_CMP_EQ_I32) % conditions
	signed, equality := op < isa.S_CMP_EQ_U32, condition <= isa.S_CMP_LG_I32-isa.S_CMP_EQ_I32
	switch {
	case isShort(value) && (signed || equality):
		in.Op = isa.S_CMPK_EQ_I32 + condition
	case uint32(value) <= math.MaxUint16 && (!signed || equality):
		in.Op = isa.S_CMPK_EQ_U32 + condition
	default:
		return
	}
	in.Ops[0], in.Ops[1] = reg, constant
}

func (p *Pass) vector(in *mir.Instr) {
	// A carry that goes nowhere cannot hold up a later reader of its SGPRs.
	if carry := in.Operand(isa.SDst); carry != nil && carry.Flags&mir.FlagDead != 0 && !in.Has(isa.Compare) &&
		p.t.Has(target.NullRegister) && !in.Op.In(isa.FormE32).On(p.t) {
		carry.Reg = mir.Null
	}
	short := in.Op.In(isa.FormE32)
	if in.Op.Form() == isa.FormE64NoSDst {
		short = in.Op.In(isa.FormE32NoSDst)
	}
	if short != 0 {
		if sources, ok := p.plainSources(in); ok {
			p.eitherOrder(in, short, sources)
		}
		return
	}
	if forms := in.Op.MultiplyAdd(); forms != nil {
		p.multiplyAdd(in, forms)
	}
}

func (p *Pass) multiplyAdd(in *mir.Instr, forms *isa.MultiplyAdd) {
	isLiteral := func(o mir.Operand) bool { return o.IsImm() && !isa.IsInline(p.t, in.Op.Desc().Operands[0].Type, o.Imm) }
	switch s, ok := p.plainSources(in); {
	case !ok || s[2].Reg == in.Dst() && p.eitherOrder(in, forms.InPlace, s):
	case isLiteral(s[2]):
		p.eitherOrder(in, forms.LiteralAddend, s)
	case isLiteral(s[0]):
		p.rewrite(in, forms.LiteralFactor, [3]mir.Operand{s[1], s[0], s[2]})
	case isLiteral(s[1]):
		p.rewrite(in, forms.LiteralFactor, s)
	}
}

// plainSources returns the sources of an instruction that uses nothing that only VOP3 can say.
func (p *Pass) plainSources(in *mir.Instr) (sources [3]mir.Operand, ok bool) {
	d := in.Op.Desc()
	for i := range d.Operands {
		slot, o := &d.Operands[i], in.Ops[i]
		switch {
		case slot.Files == isa.Field && o.Imm != 0, slot.Files == isa.LaneMask && o.Reg != p.f.VCC(), slot.Role == isa.Dst2:
			return sources, false
		case slot.Type.Is16Bit() && p.t.Has(target.True16) && o.Reg.Unit() >= mir.FirstVGPR+128:
			return sources, false
		case o.Reg.Unit() == mir.UnitNull:
			return sources, false
		case slot.Role.IsSource():
			sources[slot.Role-isa.Src0] = o
		}
	}
	return sources, true
}

func (p *Pass) eitherOrder(in *mir.Instr, short isa.Op, s [3]mir.Operand) bool {
	return p.rewrite(in, short, s) || p.rewrite(in, short.Commuted(), [3]mir.Operand{s[1], s[0], s[2]})
}

// rewrite gives an instruction a short opcode, if the target has it and it takes the sources.
func (p *Pass) rewrite(in *mir.Instr, short isa.Op, sources [3]mir.Operand) bool {
	if !short.On(p.t) {
		return false
	}
	d := short.Desc()
	var storage [8]mir.Operand
	var described [3]isa.Source
	operands := storage[:0]
	for _, slot := range d.Operands {
		o := in.Ops[0]
		if slot.Role.IsSource() {
			o = sources[slot.Role-isa.Src0]
			described[slot.Role-isa.Src0] = p.f.Source(o)
		}
		operands = append(operands, o)
	}
	if !isa.Legal(p.t, short, described) {
		return false
	}
	long := in.Op.Desc()
	for i, o := range in.Ops {
		if i >= len(long.Operands) || long.Operands[i].Files == isa.LaneMask {
			o.Flags |= mir.FlagImplicit
			operands = append(operands, o)
		}
	}
	in.Op = short
	p.f.SetOps(in, operands...)
	return true
}
