package combine

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// contract fuses a product into a sum. An unfused multiply-add rounds twice, so it needs no permission.
func (p *Early) contract(in *mir.Instr) mir.Reg {
	op := p.F.MultiplyAdd(p.Type(in.Dst()))
	if op == 0 || op == isa.G_FMA && in.Flags&mir.AllowContract == 0 {
		return 0
	}
	for i := 1; i <= 2; i++ {
		product, addend := p.Def(in.Reg(i), isa.G_FMUL), in.Reg(3-i)
		if product == nil || !p.OneUse(in.Reg(i)) || !p.F.CanMove(product) || op == isa.G_FMA && product.Flags&mir.AllowContract == 0 {
			continue
		}
		factor := product.Reg(1)
		if in.Op == isa.G_FSUB && i == 1 {
			addend = p.Same(isa.G_FNEG, addend)
		} else if in.Op == isa.G_FSUB {
			factor = p.Same(isa.G_FNEG, factor)
		}
		return p.Same(op, factor, product.Reg(2), addend)
	}
	return 0
}

// minusOne has the bits of -1.0 as a half, a float and a double, sign-extended.
var minusOne = [...]int64{-0x4400, -0x40800000, -0x4010 << 48}

// negation finds -0.0 - x, which is how older IR negates, and x * -1.0. A sign change costs nothing as a
// modifier, but it does not flush a denormal.
func (p *Early) negation(in *mir.Instr) mir.Reg {
	bits := p.Type(in.Dst()).Elem().Bits()
	switch {
	case bits > 64 || p.F.ABI.Denormals(p.Type(in.Dst())) != 0 || !p.F.CanMove(in):
	case in.Op == isa.G_FSUB && p.isSplat(in.Reg(1), -1<<(bits-1)):
		return p.Same(isa.G_FNEG, in.Reg(2))
	case in.Op == isa.G_FMUL && p.isSplat(in.Reg(2), minusOne[bits/32]):
		return p.Same(isa.G_FNEG, in.Reg(1))
	}
	return 0
}

// isSplat reports whether a value, or each of its elements, is a constant.
func (p *Early) isSplat(r mir.Reg, v int64) bool {
	vector := p.Def(r, isa.G_BUILD_VECTOR)
	if vector == nil {
		return p.IsConst(r, v)
	}
	return !slices.ContainsFunc(vector.Ops[1:], func(o mir.Operand) bool { return !p.IsConst(o.Reg, v) })
}
