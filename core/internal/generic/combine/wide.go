package combine

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

func (p *Late) low(x mir.Reg) mir.Reg {
	low, _ := p.Halves(x)
	return low
}

func (p *Late) high(x mir.Reg) mir.Reg {
	_, high := p.Halves(x)
	return high
}

// isSplit reports whether a 64-bit value's halves are at hand as values of their own.
func (p *Late) isSplit(x mir.Reg) bool {
	def := p.F.DefOf(x)
	return def.Is(isa.G_MERGE_VALUES) || def.Is(isa.G_ZEXT) || def.Is(isa.G_ANYEXT)
}

// hasPlainHalf reports whether a value is a constant with a half that is all zeros or all ones.
func (p *Late) hasPlainHalf(x mir.Reg) bool {
	v, ok := p.ConstOf(x)
	return ok && (uint32(v)+1 <= 1 || uint32(v>>32)+1 <= 1)
}

// wide does a 64-bit operation in halves where one of them then comes for nothing.
func (p *Late) wide(in *mir.Instr) mir.Reg {
	switch in.Op {
	case isa.G_SEXT:
		if p.Known.NonNegative(in.Reg(1)) {
			return p.Op(isa.G_ZEXT, mir.S64, in.Reg(1))
		}
	case isa.G_MERGE_VALUES:
		if len(in.Ops) == 3 && p.IsConst(in.Reg(2), 0) {
			return p.Op(isa.G_ZEXT, mir.S64, in.Reg(1))
		}
	case isa.G_AND, isa.G_OR, isa.G_XOR:
		if x, y := in.Reg(1), in.Reg(2); p.isSplit(x) || p.isSplit(y) || p.hasPlainHalf(y) {
			return p.Join(mir.S64, p.Same(in.Op, p.low(x), p.low(y)), p.Same(in.Op, p.high(x), p.high(y)))
		}
	case isa.G_SELECT:
		if x, y := in.Reg(2), in.Reg(3); p.isSplit(x) || p.isSplit(y) {
			return p.Join(mir.S64, p.Select(in.Reg(1), p.low(x), p.low(y)), p.Select(in.Reg(1), p.high(x), p.high(y)))
		}
	case isa.G_SHL, isa.G_LSHR, isa.G_ASHR:
		return p.wideShift(in.Op, in.Reg(1), in.Reg(2))
	case isa.G_ADD, isa.G_SUB:
		return p.wideSum(in.Op, in.Reg(1), in.Reg(2))
	case isa.G_MUL:
		return p.wideProduct(in.Reg(1), in.Reg(2))
	}
	return 0
}

func (p *Late) wideShift(op isa.Op, x, amount mir.Reg) mir.Reg {
	most := p.Known.Of(amount).Max(32)
	n, constant := p.ConstOf(amount)
	switch {
	case most < 32 && (op == isa.G_LSHR && p.Known.Unsigned(x) <= 32 || op == isa.G_SHL && p.Known.Unsigned(x)+int(most) <= 32):
		return p.Op(isa.G_ZEXT, mir.S64, p.Same(op, p.low(x), amount))
	case !constant || n < 32 || n > 63:
		return 0
	case op == isa.G_SHL:
		return p.Join(mir.S64, p.Int(0), p.Shift(op, p.low(x), int(n-32)))
	case op == isa.G_LSHR:
		return p.Op(isa.G_ZEXT, mir.S64, p.Shift(op, p.high(x), int(n-32)))
	}
	return p.Op(isa.G_SEXT, mir.S64, p.Shift(op, p.high(x), int(n-32)))
}

func (p *Late) wideSum(op isa.Op, x, y mir.Reg) mir.Reg {
	switch {
	case op == isa.G_ADD && max(p.Known.Unsigned(x), p.Known.Unsigned(y)) < 32:
		return p.Op(isa.G_ZEXT, mir.S64, p.Same(op, p.low(x), p.low(y)))
	case p.Known.Of(y).TrailingZeros() >= 32:
		return p.Join(mir.S64, p.low(x), p.Same(op, p.high(x), p.high(y)))
	case op == isa.G_SUB:
		return 0
	case p.Known.Of(x).TrailingZeros() >= 32:
		return p.wideSum(op, y, x)
	}
	if r := p.intoProduct(x, y); r != 0 {
		return r
	}
	return p.intoProduct(y, x)
}

// intoProduct makes an addend the third operand of a wide multiply that has none.
func (p *Late) intoProduct(product, addend mir.Reg) mir.Reg {
	def := p.F.DefOf(product)
	if !def.Is(isa.G_AMDGPU_MAD_U64_U32) && !def.Is(isa.G_AMDGPU_MAD_I64_I32) || !p.IsConst(def.Reg(4), 0) || !p.OneUse(product) {
		return 0
	}
	return p.multiplyAdd(def.Op, def.Reg(2), def.Reg(3), addend)
}

func (p *Late) multiplyAdd(op isa.Op, x, y, addend mir.Reg) mir.Reg {
	sum, _ := p.Pair(op, mir.S64, mir.S1, x, y, addend)
	return sum
}

// wideProduct builds a 64-bit product from the 32-bit ones that are not known to be zero.
func (p *Late) wideProduct(x, y mir.Reg) mir.Reg {
	zero := p.Const(mir.S64, 0)
	switch {
	case p.Known.Unsigned(x)+p.Known.Unsigned(y) <= 32:
		return p.Op(isa.G_ZEXT, mir.S64, p.Same(isa.G_MUL, p.low(x), p.low(y)))
	case max(p.Known.Signed(x), p.Known.Signed(y)) <= 32 && max(p.Known.Unsigned(x), p.Known.Unsigned(y)) > 32:
		return p.multiplyAdd(isa.G_AMDGPU_MAD_I64_I32, p.low(x), p.low(y), zero)
	}
	product := p.multiplyAdd(isa.G_AMDGPU_MAD_U64_U32, p.low(x), p.low(y), zero)
	high := p.high(product)
	for _, factors := range [...][2]mir.Reg{{x, y}, {y, x}} {
		if p.Known.Unsigned(factors[0]) > 32 {
			high = p.Same(isa.G_ADD, high, p.Same(isa.G_MUL, p.high(factors[0]), p.low(factors[1])))
		}
	}
	return p.Join(mir.S64, p.low(product), high)
}

// lowOfWide returns the low half of a 64-bit operation that nothing else reads, computed by itself.
func (p *Late) lowOfWide(x mir.Reg) mir.Reg {
	def := p.F.DefOf(x)
	if def == nil || p.Type(x) != mir.S64 || !p.OneUse(x) {
		return 0
	}
	switch def.Op {
	case isa.G_ADD, isa.G_SUB, isa.G_AND, isa.G_OR, isa.G_XOR:
		return p.Same(def.Op, p.low(def.Reg(1)), p.low(def.Reg(2)))
	case isa.G_SELECT:
		return p.Select(def.Reg(1), p.low(def.Reg(2)), p.low(def.Reg(3)))
	case isa.G_SHL:
		if p.Known.Unsigned(def.Reg(2)) <= 5 {
			return p.Same(isa.G_SHL, p.low(def.Reg(1)), def.Reg(2))
		}
	case isa.G_AMDGPU_MAD_U64_U32, isa.G_AMDGPU_MAD_I64_I32:
		if p.IsConst(def.Reg(4), 0) {
			return p.Same(isa.G_MUL, def.Reg(2), def.Reg(3))
		}
	}
	return 0
}

// comparison compares 32 bits where the others cannot matter.
func (p *Late) comparison(in *mir.Instr) mir.Reg {
	if in.Op != isa.G_ICMP || p.Type(in.Reg(2)) != mir.S64 {
		return 0
	}
	predicate, x, y := in.Predicate(), in.Reg(2), in.Reg(3)
	switch {
	case max(p.Known.Signed(x), p.Known.Signed(y)) <= 32:
		return p.Compare(predicate, p.low(x), p.low(y))
	case max(p.Known.Unsigned(x), p.Known.Unsigned(y)) <= 32:
		if predicate.IsSigned() {
			predicate -= mir.SGT - mir.UGT
		}
		return p.Compare(predicate, p.low(x), p.low(y))
	}
	v, constant := p.ConstOf(y)
	below := predicate == mir.ULT || predicate == mir.SLT || predicate == mir.UGE || predicate == mir.SGE
	if constant && predicate > mir.NE && (below && int32(v) == 0 || !below && int32(v) == -1) {
		return p.Compare(predicate, p.high(x), p.high(y))
	}
	return 0
}
