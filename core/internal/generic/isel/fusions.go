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
