package fold

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// The places in isa.InlineFloats of 0.5, 1, 2 and 4.
const oneHalf, one, two, four = 0, 2, 4, 6

func floatBits(typ isa.Type, which int) int64 {
	switch f := &isa.InlineFloats[which]; typ {
	case isa.F16:
		return int64(f.F16)
	case isa.F32:
		return int64(f.F32)
	default:
		return int64(f.F64)
	}
}

// foldOutputModifier moves a clamp to [0, 1], or a scaling by 0.5, 2 or 4, into the instruction that
// computes the value.
func (p *Pass) foldOutputModifier(in *mir.Instr) bool {
	typ := in.Op.Desc().Operands[0].Type
	if typ != isa.F32 && typ != isa.F16 && typ != isa.F64 {
		return false
	}
	switch in.Op.Base() {
	case isa.V_MED3_F32_e64, isa.V_MED3_F16_e64:
		// With DX10_CLAMP a NaN clamps to 0, as it does in a median or in a minimum of a maximum.
		return p.f.ABI.DX10Clamp && hasDefaultFields(in) && p.isConstant(in, isa.Src1, 0) &&
			p.isConstant(in, isa.Src2, floatBits(typ, one)) && p.modify(in, *in.Operand(isa.Src0), isa.Clamp, 1)
	case isa.V_MIN_F32_e64, isa.V_MIN_F16_e64, isa.V_MIN_F64_e64:
		return p.f.ABI.DX10Clamp && p.clampMinimum(in, typ)
	case isa.V_MAX_F32_e64, isa.V_MAX_F16_e64, isa.V_MAX_F64_e64:
		return in.Field(isa.Clamp) != 0 && in.Field(isa.Omod) == 0 && p.modifyTwiceRead(in, isa.Clamp, 1)
	case isa.V_ADD_F32_e64:
		return p.mayScale(in) && p.modifyTwiceRead(in, isa.Omod, 1)
	case isa.V_MUL_F32_e64:
		for omod, factor := range [...]int{two, four, oneHalf} {
			if x, ok := p.otherSource(in, floatBits(typ, factor)); ok && p.mayScale(in) {
				return p.modify(in, x, isa.Omod, int64(omod+1))
			}
		}
	}
	return false
}

// mayScale reports whether omod can stand for an instruction. It is ignored in IEEE mode and with
// denormals, and it loses the sign of zero.
func (p *Pass) mayScale(in *mir.Instr) bool {
	return !p.f.ABI.IEEE && p.f.ABI.Denormals32&ir.FlushOutputs != 0 && in.Flags&mir.NoSignedZeros != 0 && hasDefaultFields(in)
}

// otherSource returns one source of an instruction without modifiers if the other is some constant.
func (p *Pass) otherSource(in *mir.Instr, value int64) (mir.Operand, bool) {
	if p.isConstant(in, isa.Src0, value) {
		return *in.Operand(isa.Src1), hasDefaultFields(in)
	}
	return *in.Operand(isa.Src0), p.isConstant(in, isa.Src1, value) && hasDefaultFields(in)
}

// clampMinimum folds min(max(x, 0), 1). If x cannot take the clamp, the maximum does.
func (p *Pass) clampMinimum(in *mir.Instr, typ isa.Type) bool {
	inner, ok := p.otherSource(in, floatBits(typ, one))
	maximum := p.feeder(inner)
	if !ok || maximum == nil || maximum.Op.Desc().Operands[0].Type != typ {
		return false
	}
	if base := maximum.Op.Base(); base != isa.V_MAX_F32_e64 && base != isa.V_MAX_F16_e64 && base != isa.V_MAX_F64_e64 {
		return false
	}
	x, ok := p.otherSource(maximum, 0)
	if !ok || !p.modify(in, inner, isa.Clamp, 1) {
		return false
	}
	p.modify(maximum, x, isa.Clamp, 1)
	return true
}

// modifyTwiceRead is modify for an instruction that has one value as both its sources.
func (p *Pass) modifyTwiceRead(in *mir.Instr, field isa.Role, value int64) bool {
	x, y := *in.Operand(isa.Src0), *in.Operand(isa.Src1)
	if !x.Reg.IsVirtual() || x.Reg != y.Reg || x.Sub != y.Sub || in.Field(isa.Src0Mods)|in.Field(isa.Src1Mods) != 0 {
		return false
	}
	p.regs[x.Reg].uses--
	defer func() { p.regs[x.Reg].uses++ }()
	return p.modify(in, x, field, value)
}

// modify sets a field of the instruction that computes x, in the place of the instruction that reads x.
func (p *Pass) modify(in *mir.Instr, x mir.Operand, field isa.Role, value int64) bool {
	def := p.feeder(x)
	if def == nil || def.Op.Form() != isa.FormE64 || def.Op.Index(isa.Omod) < 0 || def.Op.Index(isa.Clamp) < 0 ||
		def.Op.Desc().Operands[0].Type != in.Op.Desc().Operands[0].Type || def.Field(isa.Src0Mods)&isa.ModDstOpSel != 0 {
		return false
	}
	// The hardware scales before it clamps.
	if field == isa.Omod && def.Field(isa.Omod)|def.Field(isa.Clamp) != 0 {
		return false
	}
	p.absorb(def.Set(field, value), in)
	return true
}
