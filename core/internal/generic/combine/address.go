package combine

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// address moves the constants of a pointer sum to its end, where an instruction's offset can take them
// and where accesses to neighbouring elements share the rest.
func (p *Early) address(in *mir.Instr) mir.Reg {
	t, base, offset := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	if _, ok := p.ConstOf(offset); ok || t.IsVector() || t.Bits() > 64 {
		return 0
	}
	if t.Space() == target.FlatSpace {
		return p.flatAddress(in)
	}
	// The register of a private access must itself be a sensible address.
	if t.Space() == target.PrivateSpace && !p.Known.NonNegative(offset) {
		return 0
	}
	if start, ok := p.ConstOf(base); ok && t.Bits() == 32 {
		rest, constant := p.takeConstant(offset, isa.G_ANYEXT, 6)
		return p.Same(isa.G_PTR_ADD, p.Cast(t, rest), p.Const(mir.S32, start+constant))
	}
	if inner := p.Def(base, isa.G_PTR_ADD); inner != nil {
		if _, ok := p.ConstOf(inner.Reg(2)); ok {
			return p.Same(isa.G_PTR_ADD, p.Same(isa.G_PTR_ADD, inner.Reg(1), offset), inner.Reg(2))
		}
	}
	rest, constant := p.takeConstant(offset, isa.G_ANYEXT, 6)
	if constant == 0 || t.Space() == target.PrivateSpace && !p.Known.NonNegative(rest) {
		return 0
	}
	return p.Same(isa.G_PTR_ADD, p.Same(isa.G_PTR_ADD, base, rest), p.Const(p.Type(offset), constant))
}

// flatAddress is address for a flat pointer, whose constant an instruction can take only if the rest lies
// in the same aperture. It does if the whole sum stays in its object and no term is negative.
func (p *Early) flatAddress(in *mir.Instr) mir.Reg {
	base, offset := in.Reg(1), in.Reg(2)
	rest, constant := p.takeConstant(offset, isa.G_ANYEXT, 6)
	if constant == 0 {
		return 0
	}
	var flags mir.Flags
	if constant > 0 && p.Known.NonNegative(rest) {
		flags = in.Flags & mir.InBounds
	}
	return p.Flagged(flags, isa.G_PTR_ADD, p.Flagged(flags, isa.G_PTR_ADD, base, rest), p.Const(p.Type(offset), constant))
}

// integerAddress makes a pointer sum of a global address that was summed as an integer.
func (p *Early) integerAddress(in *mir.Instr) mir.Reg {
	t, sum := p.Type(in.Dst()), p.Def(in.Reg(1), isa.G_ADD)
	if sum == nil || t.IsVector() || t.Space() != target.GlobalSpace && t.Space() != target.ConstantSpace || p.Type(in.Reg(1)) != mir.S64 {
		return 0
	}
	_, constant := p.ConstOf(sum.Reg(2))
	for i := 1; i <= 2; i++ {
		if constant || p.Def(sum.Reg(i), isa.G_PTRTOINT) != nil {
			return p.Same(isa.G_PTR_ADD, p.Cast(t, sum.Reg(i)), sum.Reg(3-i))
		}
	}
	return 0
}

// takeConstant finds the constant term of a value that is about to be extended to 64 bits in some way:
// G_ANYEXT where it is not, so that sums may wrap. It returns the rest already extended.
func (p *Early) takeConstant(r mir.Reg, extension isa.Op, depth int) (rest mir.Reg, constant int64) {
	if constant = p.constantTerm(r, extension, depth); constant == 0 {
		return p.extended(r, extension), 0
	}
	def := p.F.DefOf(r)
	switch def.Op {
	case isa.G_SEXT, isa.G_ZEXT:
		return p.takeConstant(def.Reg(1), def.Op, depth-1)
	case isa.G_SHL, isa.G_MUL:
		rest, _ = p.takeConstant(def.Reg(1), extension, depth-1)
		return p.With(isa.G_MUL, rest, p.factorOf(def, extension)), constant
	}
	if _, ok := p.ConstOf(def.Reg(2)); ok {
		rest, _ = p.takeConstant(def.Reg(1), extension, depth-1)
		return rest, constant
	}
	x, _ := p.takeConstant(def.Reg(1), extension, depth-1)
	y, _ := p.takeConstant(def.Reg(2), extension, depth-1)
	return p.Same(isa.G_ADD, x, y), constant
}

func (p *Early) extended(r mir.Reg, extension isa.Op) mir.Reg {
	if extension == isa.G_ANYEXT {
		return r
	}
	return p.Resize(extension, mir.S64, r)
}

func (p *Early) valueUnder(r mir.Reg, extension isa.Op) (int64, bool) {
	if v, ok := p.UnsignedOf(r); ok && extension == isa.G_ZEXT {
		return int64(v), true
	}
	return p.ConstOf(r)
}

// factorOf returns what a shift or a product by a constant multiplies by, or 0.
func (p *Early) factorOf(in *mir.Instr, extension isa.Op) int64 {
	v, ok := p.valueUnder(in.Reg(2), extension)
	switch {
	case !ok:
		return 0
	case in.Op == isa.G_MUL:
		return v
	case v >= 0 && v < int64(p.Type(in.Dst()).Bits())-1:
		return 1 << v
	}
	return 0
}

// constantTerm returns the constant that takeConstant would find. One that no offset could hold is 0.
func (p *Early) constantTerm(r mir.Reg, extension isa.Op, depth int) (constant int64) {
	const farthest = 1 << 23
	def := p.F.DefOf(r)
	if def == nil || depth == 0 {
		return 0
	}
	switch def.Op {
	case isa.G_SEXT, isa.G_ZEXT:
		if extension == isa.G_ANYEXT && p.Type(r) == mir.S64 {
			constant = p.constantTerm(def.Reg(1), def.Op, depth-1)
		}
	case isa.G_SHL, isa.G_MUL:
		if factor := p.factorOf(def, extension); p.commutesWith(def, extension) && max(factor, -factor) < farthest {
			constant = p.constantTerm(def.Reg(1), extension, depth-1) * factor
		}
	case isa.G_ADD, isa.G_OR, isa.G_XOR:
		if !p.commutesWith(def, extension) {
			break
		}
		if v, ok := p.valueUnder(def.Reg(2), extension); ok {
			constant = v + p.constantTerm(def.Reg(1), extension, depth-1)
		} else if extension == isa.G_ANYEXT {
			constant = p.constantTerm(def.Reg(1), extension, depth-1) + p.constantTerm(def.Reg(2), extension, depth-1)
		}
	}
	if constant <= -farthest || constant >= farthest {
		return 0
	}
	return constant
}

// commutesWith reports whether an operation is a sum or a product that may as well be done after an extension.
func (p *Early) commutesWith(in *mir.Instr, extension isa.Op) bool {
	switch width := p.Type(in.Dst()).Bits(); {
	case in.Op == isa.G_OR || in.Op == isa.G_XOR:
		return in.Flags&mir.Disjoint != 0 || p.Known.Disjoint(in.Reg(1), in.Reg(2))
	case extension == isa.G_ANYEXT:
		return true
	case in.Op == isa.G_ADD && max(p.Known.Unsigned(in.Reg(1)), p.Known.Unsigned(in.Reg(2))) < width-1:
		return true
	case extension == isa.G_SEXT:
		return in.Flags&mir.NoSignedWrap != 0
	}
	return in.Flags&mir.NoUnsignedWrap != 0
}

// pointerSum adds two small offsets in 32 bits, so that a uniform base can stay apart in SGPRs.
func (p *Late) pointerSum(in *mir.Instr) mir.Reg {
	inner, y := p.Def(in.Reg(1), isa.G_PTR_ADD), in.Reg(2)
	if _, constant := p.ConstOf(y); inner == nil || constant || p.Type(y) != mir.S64 {
		return 0
	}
	x := inner.Reg(2)
	if _, constant := p.ConstOf(x); constant || max(p.Known.Unsigned(x), p.Known.Unsigned(y)) > 31 {
		return 0
	}
	return p.Same(isa.G_PTR_ADD, inner.Reg(1), p.Same(isa.G_ADD, x, y))
}
