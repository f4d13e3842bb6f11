package legalize

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// is compares a scalar with a constant.
func (p *Pass) is(predicate mir.Predicate, x mir.Reg, v int64) mir.Reg {
	return p.Compare(predicate, x, p.Const(p.Type(x), v))
}

func (p *Pass) hasBit(x mir.Reg, bit int) mir.Reg {
	return p.is(mir.NE, p.With(isa.G_AND, x, 1<<bit), 0)
}

func (p *Pass) negate(x mir.Reg) mir.Reg { return p.Same(isa.G_SUB, p.Const(p.Type(x), 0), x) }

// signMask returns all ones for a negative scalar, and zero for any other.
func (p *Pass) signMask(x mir.Reg) mir.Reg { return p.Shift(isa.G_ASHR, x, p.Type(x).Bits()-1) }

// negateUnder negates x where a mask is all ones, and leaves it where that is zero.
func (p *Pass) negateUnder(mask, x mir.Reg) mir.Reg {
	return p.Same(isa.G_SUB, p.Same(isa.G_XOR, x, mask), mask)
}

// blend takes the bits of x that are set in a mask, and the others from y.
func (p *Pass) blend(mask, x, y mir.Reg) mir.Reg {
	return p.Same(isa.G_OR, p.Same(isa.G_AND, x, mask), p.Same(isa.G_AND, y, p.Not(mask)))
}

// powerOfTwo returns a constant of any width.
func (p *Pass) powerOfTwo(t mir.Type, exponent int) mir.Reg {
	return p.Shift(isa.G_SHL, p.Const(t, 1), exponent)
}

func extensionFor(signed bool) isa.Op {
	if signed {
		return sext
	}
	return zext
}

// widen does an operation at the next multiple of 32 bits.
func (p *Pass) widen(in *mir.Instr, extend isa.Op) mir.Reg {
	t := p.Type(in.Dst())
	if t == mir.S1 && (in.Op == isa.G_ADD || in.Op == isa.G_SUB) {
		return p.Same(isa.G_XOR, in.Reg(1), in.Reg(2))
	}
	wide := wholeDwords(t)
	return p.truncate(t, p.retyped(in, wide, func(x mir.Reg) mir.Reg { return p.Op(extend, wide, x) }))
}

func (p *Pass) bitwise(in *mir.Instr) mir.Reg {
	t := p.Type(in.Dst())
	switch {
	case t == mir.S1 || t == mir.S32 || t == mir.S64:
		return 0
	case t.Bits() > 64:
		return p.eachDword(in)
	}
	// Zeros above a mask often save extending the result.
	if mask, ok := p.UnsignedOf(in.Reg(2)); ok && in.Op != isa.G_XOR {
		return p.truncate(t, p.With(in.Op, p.Op(anyext, wholeDwords(t), in.Reg(1)), int64(mask)))
	}
	return p.widen(in, anyext)
}

func (p *Pass) selection(in *mir.Instr) mir.Reg {
	t := p.Type(in.Dst())
	if isRegister(t) {
		return 0
	}
	return p.eachDword(in)
}

// fitsRegister reports whether an operation on whole dwords is on one or two of them.
func (p *Pass) fitsRegister(in *mir.Instr) bool { return p.Type(in.Dst()).Bits() <= 64 }

func (p *Pass) addSub(in *mir.Instr) mir.Reg {
	if p.fitsRegister(in) {
		return 0
	}
	op := isa.G_UADDE
	if in.Op == isa.G_SUB {
		op = isa.G_USUBE
	}
	sum := p.dwords(in.Reg(1), anyext)
	p.carryChain(op, sum, p.dwords(in.Reg(2), anyext), p.Const(mir.S1, 0))
	return p.fromDwords(p.Type(in.Dst()), sum)
}

// carryChain applies G_UADDE or G_USUBE to the dwords of x in place, and returns the last carry.
func (p *Pass) carryChain(op isa.Op, x, y []mir.Reg, carry mir.Reg) mir.Reg {
	for i := range x {
		x[i], carry = p.Pair(op, mir.S32, mir.S1, x[i], y[i], carry)
	}
	return carry
}

func (p *Pass) multiply(in *mir.Instr) mir.Reg {
	if p.fitsRegister(in) {
		return 0
	}
	t := p.Type(in.Dst())
	return p.fromDwords(t, p.longProduct(p.dwords(in.Reg(1), anyext), p.dwords(in.Reg(2), anyext), t.Dwords()))
}

// longProduct returns the low n dwords of a product, adding up one row for each dword of y.
func (p *Pass) longProduct(x, y []mir.Reg, n int) []mir.Reg {
	zero, product, row := p.Int(0), p.list(n), p.list(len(x)+1)
	for i := range product {
		product[i] = zero
	}
	for i, digit := range y {
		if digit == zero {
			continue
		}
		length, carry := min(len(row), n-i), zero
		for j := range length {
			switch {
			case j == len(x) || x[j] == zero:
				row[j], carry = carry, zero
			case i+j == n-1:
				row[j] = p.Same(isa.G_ADD, p.Same(isa.G_MUL, x[j], digit), carry)
			default:
				row[j], carry = p.Halves(p.multiplyAdd64(x[j], digit, p.Op(zext, mir.S64, carry)))
			}
		}
		p.carryChain(isa.G_UADDE, product[i:i+length], row, p.Const(mir.S1, 0))
	}
	return product
}

// multiplyAdd64 returns the s64 x*y + addend, for unsigned dwords x and y.
func (p *Pass) multiplyAdd64(x, y, addend mir.Reg) mir.Reg {
	if p.Known.Unsigned(x)+p.Known.Unsigned(y) <= 32 || p.IsConst(x, 1) || p.IsConst(y, 1) {
		return p.Same(isa.G_ADD, p.Op(zext, mir.S64, p.Same(isa.G_MUL, x, y)), addend)
	}
	sum, _ := p.Pair(isa.G_AMDGPU_MAD_U64_U32, mir.S64, mir.S1, x, y, addend)
	return sum
}

func (p *Pass) multiplyHigh(in *mir.Instr) mir.Reg {
	t, x, y := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	n := t.Bits()
	switch {
	case n == 32:
		return 0
	case n%32 != 0:
		extend, double := extensionFor(in.Op == isa.G_SMULH), mir.Scalar(2*n)
		return p.part(p.Same(isa.G_MUL, p.Op(extend, double, x), p.Op(extend, double, y)), n, t)
	case in.Op == isa.G_SMULH:
		// Read as unsigned, a negative factor is too large by 2^n, and so adds the other to the high half.
		high := p.Same(isa.G_SUB, p.Same(isa.G_UMULH, x, y), p.Same(isa.G_AND, p.signMask(x), y))
		return p.Same(isa.G_SUB, high, p.Same(isa.G_AND, p.signMask(y), x))
	}
	return p.fromDwords(t, p.longProduct(p.dwords(x, anyext), p.dwords(y, anyext), n/16)[n/32:])
}

func (p *Pass) minMax(in *mir.Instr) mir.Reg {
	if p.Type(in.Dst()).Bits() == 32 {
		return 0
	}
	predicate := [...]mir.Predicate{mir.SLT, mir.SGT, mir.ULT, mir.UGT}[in.Op-isa.G_SMIN]
	return p.Select(p.Compare(predicate, in.Reg(1), in.Reg(2)), in.Reg(1), in.Reg(2))
}

func (p *Pass) absolute(in *mir.Instr) mir.Reg {
	switch t, x := p.Type(in.Dst()), in.Reg(1); t {
	case mir.S32:
		return 0
	case mir.V2S16:
		return p.Same(isa.G_SMAX, x, p.Same(isa.G_SUB, p.Cast(t, p.Int(0)), x))
	default:
		return p.negateUnder(p.signMask(x), x)
	}
}

func (p *Pass) compare(in *mir.Instr) mir.Reg {
	predicate, x, y := in.Predicate(), in.Reg(2), in.Reg(3)
	t := p.Type(x)
	switch {
	case t.Bits() == 32 || t.Bits() == 64:
		return 0
	case t == mir.S1 && predicate == mir.NE:
		return p.Same(isa.G_XOR, x, y)
	case t == mir.S1 && predicate == mir.EQ:
		return p.Not(p.Same(isa.G_XOR, x, y))
	case t.Bits()%32 != 0:
		// Sign extension keeps the unsigned order too.
		extend := extensionFor(predicate.IsSigned() || p.extensionCost(x, y, sext) < p.extensionCost(x, y, zext))
		return p.Compare(predicate, p.Op(extend, wholeDwords(t), x), p.Op(extend, wholeDwords(t), y))
	case predicate == mir.EQ || predicate == mir.NE:
		return p.compareEquality(predicate, x, y)
	}
	return p.compareOrder(predicate, x, y)
}

// extensionCost counts the values of a pair that are not yet extended in a way.
func (p *Pass) extensionCost(x, y mir.Reg, extend isa.Op) int {
	cost := 0
	for _, r := range [...]mir.Reg{x, y} {
		t := p.Type(r)
		held := p.Op(anyext, wholeDwords(t), r)
		if extend == sext && p.Known.Signed(held) > t.Bits() || extend == zext && p.Known.Unsigned(held) > t.Bits() {
			cost++
		}
	}
	return cost
}

func (p *Pass) compareEquality(predicate mir.Predicate, x, y mir.Reg) mir.Reg {
	combine, result := isa.G_AND, p.Const(mir.S1, 1)
	if predicate == mir.NE {
		combine, result = isa.G_OR, p.Const(mir.S1, 0)
	}
	for at, n := 0, p.Type(x).Bits(); at < n; at += 64 {
		t := mir.Scalar(min(64, n-at))
		result = p.Same(combine, p.Compare(predicate, p.part(x, at, t), p.part(y, at, t)), result)
	}
	return result
}

// compareOrder finds x < y as the borrow of x - y.
func (p *Pass) compareOrder(predicate mir.Predicate, x, y mir.Reg) mir.Reg {
	switch predicate {
	case mir.UGT, mir.SGT:
		x, y = y, x
	case mir.UGE, mir.ULE, mir.SGE, mir.SLE:
		return p.Not(p.compareOrder(predicate.Inverse(), x, y))
	}
	left, right := p.dwords(x, anyext), p.dwords(y, anyext)
	if top := len(left) - 1; predicate.IsSigned() {
		if p.IsConst(y, 0) {
			return p.is(mir.SLT, left[top], 0)
		}
		left[top], right[top] = p.With(isa.G_XOR, left[top], 1<<31), p.With(isa.G_XOR, right[top], 1<<31)
	}
	return p.carryChain(isa.G_USUBE, left, right, p.Const(mir.S1, 0))
}

func (p *Pass) threeWayCompare(in *mir.Instr) mir.Reg {
	less, x, y := mir.ULT, in.Reg(1), in.Reg(2)
	if in.Op == isa.G_SCMP {
		less = mir.SLT
	}
	order := p.Select(p.Compare(less, x, y), p.Int(-1), p.Op(zext, mir.S32, p.Compare(less.Swapped(), x, y)))
	return p.Resize(sext, p.Type(in.Dst()), order)
}
