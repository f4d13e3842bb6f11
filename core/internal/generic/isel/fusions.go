package isel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// fusions are the instructions that do two operations: their sources are those of the inner one, then
// the outer one's other source. A shift as the outer operation has the inner one first.
var fusions = [...]struct {
	outer, inner isa.Op
	typ          mir.Type
	fused        isa.Op
}{
	{isa.G_ADD, isa.G_SHL, mir.S32, isa.V_LSHL_ADD_U32_e64},
	{isa.G_ADD, isa.G_ADD, mir.S32, isa.V_ADD3_U32_e64},
	{isa.G_ADD, isa.G_PTR_ADD, mir.S32, isa.V_ADD3_U32_e64},
	{isa.G_ADD, isa.G_XOR, mir.S32, isa.V_XAD_U32_e64},
	{isa.G_ADD, isa.G_MUL, mir.V2S16, isa.V_PK_MAD_U16},
	{isa.G_SHL, isa.G_ADD, mir.S32, isa.V_ADD_LSHL_U32_e64},
	{isa.G_OR, isa.G_SHL, mir.S32, isa.V_LSHL_OR_B32_e64},
	{isa.G_OR, isa.G_AND, mir.S32, isa.V_AND_OR_B32_e64},
	{isa.G_OR, isa.G_OR, mir.S32, isa.V_OR3_B32_e64},
	{isa.G_XOR, isa.G_XOR, mir.S32, isa.V_XOR3_B32_e64},
	{isa.G_SMIN, isa.G_SMIN, mir.S32, isa.V_MIN3_I32_e64},
	{isa.G_SMAX, isa.G_SMAX, mir.S32, isa.V_MAX3_I32_e64},
	{isa.G_UMIN, isa.G_UMIN, mir.S32, isa.V_MIN3_U32_e64},
	{isa.G_UMAX, isa.G_UMAX, mir.S32, isa.V_MAX3_U32_e64},
	{isa.G_SMAX, isa.G_SMIN, mir.S32, isa.V_MINMAX_I32_e64},
	{isa.G_SMIN, isa.G_SMAX, mir.S32, isa.V_MAXMIN_I32_e64},
	{isa.G_UMAX, isa.G_UMIN, mir.S32, isa.V_MINMAX_U32_e64},
	{isa.G_UMIN, isa.G_UMAX, mir.S32, isa.V_MAXMIN_U32_e64},
	{isa.G_FMINNUM_IEEE, isa.G_FMINNUM_IEEE, mir.S32, isa.V_MIN3_F32_e64},
	{isa.G_FMAXNUM_IEEE, isa.G_FMAXNUM_IEEE, mir.S32, isa.V_MAX3_F32_e64},
	{isa.G_FMINNUM, isa.G_FMINNUM, mir.S32, isa.V_MIN3_F32_e64},
	{isa.G_FMAXNUM, isa.G_FMAXNUM, mir.S32, isa.V_MAX3_F32_e64},
	{isa.G_FMINNUM_IEEE, isa.G_FMINNUM_IEEE, mir.S16, isa.V_MIN3_F16_e64},
	{isa.G_FMAXNUM_IEEE, isa.G_FMAXNUM_IEEE, mir.S16, isa.V_MAX3_F16_e64},
	{isa.G_FMAXNUM_IEEE, isa.G_FMINNUM_IEEE, mir.S32, isa.V_MINMAX_F32_e64},
	{isa.G_FMINNUM_IEEE, isa.G_FMAXNUM_IEEE, mir.S32, isa.V_MAXMIN_F32_e64},
	{isa.G_FMINIMUM, isa.G_FMINIMUM, mir.S32, isa.V_MINIMUM3_F32_e64},
	{isa.G_FMINIMUM, isa.G_FMINIMUM, mir.S16, isa.V_MINIMUM3_F16_e64},
	{isa.G_FMINIMUM, isa.G_FMINIMUM, mir.V2S16, isa.V_PK_MINIMUM3_F16},
	{isa.G_FMINIMUM, isa.G_FMAXIMUM, mir.S32, isa.V_MAXIMUMMINIMUM_F32_e64},
	{isa.G_FMAXIMUM, isa.G_FMAXIMUM, mir.S32, isa.V_MAXIMUM3_F32_e64},
	{isa.G_FMAXIMUM, isa.G_FMAXIMUM, mir.S16, isa.V_MAXIMUM3_F16_e64},
	{isa.G_FMAXIMUM, isa.G_FMAXIMUM, mir.V2S16, isa.V_PK_MAXIMUM3_F16},
	{isa.G_FMAXIMUM, isa.G_FMINIMUM, mir.S32, isa.V_MINIMUMMAXIMUM_F32_e64},
}

// fuse selects one instruction for two, unless its operands would then need a move.
func (p *Pass) fuse(in *mir.Instr, regs []mir.Reg) bool {
	outer, t := in.Op, p.typeOf(in.Dst())
	if outer == isa.G_PTR_ADD {
		outer, t = isa.G_ADD, mir.S32
	}
	for i := range fusions {
		fusion := &fusions[i]
		if fusion.outer != outer || fusion.typ != t || !fusion.fused.On(p.t) {
			continue
		}
		for k := range 1 + toIndex(outer != isa.G_SHL) {
			inner := p.absorbable(p.throughCasts(regs[k]), fusion.inner)
			if inner == nil || p.isScalar(inner.Dst()) {
				continue
			}
			var buffer [3]mir.Reg
			all := append(p.operandsOf(buffer[:0], inner), regs[1-k])
			if p.fits(fusion.fused, p.loose(all[0]), p.loose(all[1]), p.loose(all[2])) {
				p.valu(fusion.fused, in.Dst(), all...)
				return true
			}
		}
	}
	return false
}

// loose is operand, but inside a loop a literal counts as the SGPR that it would be given outside.
func (p *Pass) loose(r mir.Reg) mir.Operand {
	o := p.operand(r)
	if o.IsImm() && !p.t.Has(target.VOP3Literal) && !isa.IsInline(p.t, isa.I32, o.Imm) && (p.uses[r] > 2 || p.flow.Cycles.Depth(p.Block.ID) > 0) {
		return mir.Use(r)
	}
	return o
}

// distance matches max(a, b) - min(a, b) and a > b ? a - b : b - a, unsigned. It returns zeros for anything else.
func (p *Pass) distance(r mir.Reg) (a, b mir.Reg) {
	if p.isScalar(r) {
		return 0, 0
	}
	if difference := p.absorbable(r, isa.G_SUB); difference != nil {
		if most := p.def(difference.Reg(1), isa.G_UMAX); most != nil && isOf(p.def(difference.Reg(2), isa.G_UMIN), most.Reg(1), most.Reg(2)) {
			return most.Reg(1), most.Reg(2)
		}
	}
	if choice := p.absorbable(r, isa.G_SELECT); choice != nil {
		test, down, up := p.def(choice.Reg(1), isa.G_ICMP), p.def(choice.Reg(2), isa.G_SUB), p.def(choice.Reg(3), isa.G_SUB)
		if test != nil && test.Predicate() == mir.UGT && down != nil && up != nil {
			if a, b = test.Reg(2), test.Reg(3); down.Reg(1) == a && down.Reg(2) == b && up.Reg(1) == b && up.Reg(2) == a {
				return a, b
			}
		}
	}
	return 0, 0
}

// isOf reports whether an instruction, which may be nil, has two sources in either order.
func isOf(in *mir.Instr, a, b mir.Reg) bool {
	return in != nil && (in.Reg(1) == a && in.Reg(2) == b || in.Reg(1) == b && in.Reg(2) == a)
}

// medianOfThree matches max(min(a, b), min(max(a, b), c)) and its dual, in any order.
func (p *Pass) medianOfThree(op, opposite isa.Op, in *mir.Instr) bool {
	for i := 1; i <= 2; i++ {
		pair, rest := p.def(in.Reg(i), opposite), p.absorbable(in.Reg(3-i), opposite)
		for j := 1; j <= 2 && pair != nil && rest != nil; j++ {
			if a, b := pair.Reg(1), pair.Reg(2); isOf(p.def(rest.Reg(j), in.Op), a, b) {
				p.valu(op, in.Dst(), a, b, rest.Reg(3-j))
				return true
			}
		}
	}
	return false
}

// median finds a clamp between two constants, or the middle one of three values.
func (p *Pass) median(in *mir.Instr) bool {
	opposite := [...]isa.Op{isa.G_SMAX, isa.G_SMIN, isa.G_UMAX, isa.G_UMIN}[in.Op-isa.G_SMIN]
	op := isa.V_MED3_I32_e64
	if in.Op >= isa.G_UMIN {
		op = isa.V_MED3_U32_e64
	}
	if p.medianOfThree(op, opposite, in) {
		return true
	}
	inner := p.absorbable(in.Reg(1), opposite)
	if inner == nil {
		return false
	}
	low, lowKnown := p.constant(inner.Reg(2))
	high, highKnown := p.constant(in.Reg(2))
	if in.Op == isa.G_SMAX || in.Op == isa.G_UMAX {
		low, high = high, low
	}
	if in.Op >= isa.G_UMIN {
		low, high = int64(uint32(low)), int64(uint32(high))
	}
	if !lowKnown || !highKnown || low > high {
		return false
	}
	p.valu(op, in.Dst(), inner.Reg(1), inner.Reg(2), in.Reg(2))
	return true
}
