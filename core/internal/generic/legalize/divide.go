package legalize

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Division by a variable is long division whose digits come from single-precision estimates.
//
// With u = 2^-24, converting an operand errs by at most 2u, v_rcp_f32 by 3u (one ulp from the rounded
// value), and each of the two multiplications by u: 9u in all. Scaling the reciprocal by 1 - 12u therefore
// gives an estimate that is never too large, and too small by less than 22u, or 2^-19.5. Each step takes
// its estimate times the divisor from the remainder, which stays positive, and so leaves a quotient 19.5
// bits shorter, plus the weight of the digit. After four steps for 64 bits, or two for 32, what is left is
// below 2, and one comparison finds it.
const (
	underestimate = 1 - 12.0/(1<<24)

	// A dividend of at most smallBits needs no correction. Its operands convert with an error of u, so an
	// estimate scaled by 1 + 8u is never too small, and too large by less than 14u * x/y < 1/y: it does not
	// reach the next integer.
	smallBits    = 20
	overestimate = 1 + 8.0/(1<<24)
)

func isQuotient(op isa.Op) bool { return op == isa.G_UDIV || op == isa.G_SDIV }

func (p *Pass) remainder(x, y, quotient mir.Reg) mir.Reg {
	return p.Same(isa.G_SUB, x, p.Same(isa.G_MUL, quotient, y))
}

// fromQuotient returns the result of a division or a remainder.
func (p *Pass) fromQuotient(in *mir.Instr, quotient mir.Reg) mir.Reg {
	if isQuotient(in.Op) {
		return quotient
	}
	return p.remainder(in.Reg(1), in.Reg(2), quotient)
}

func (p *Pass) narrowed(in *mir.Instr, extend isa.Op) mir.Reg {
	narrow := p.retyped(in, mir.S32, func(x mir.Reg) mir.Reg { return p.truncate(mir.S32, x) })
	return p.Op(extend, p.Type(in.Dst()), narrow)
}

func (p *Pass) divideUnsigned(in *mir.Instr) mir.Reg {
	t, x, y := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	if t != mir.S32 && max(p.Known.Unsigned(x), p.Known.Unsigned(y)) <= 32 {
		return p.narrowed(in, zext)
	}
	if d, ok := p.ConstOf(y); ok {
		return p.fromQuotient(in, p.unsignedByConstant(x, d, in.Flags&mir.Exact != 0))
	}
	if power := p.Def(y, isa.G_SHL); power != nil && p.IsConst(power.Reg(1), 1) {
		if in.Op == isa.G_UDIV {
			return p.Same(isa.G_LSHR, x, power.Reg(2))
		}
		return p.Same(isa.G_AND, x, p.With(isa.G_ADD, y, -1))
	}
	if t == mir.S32 && p.Known.Unsigned(x) <= smallBits {
		return p.fromQuotient(in, p.smallQuotient(isa.G_UITOFP, isa.G_FPTOUI, x, y))
	}
	quotient, rest := p.longDivision(x, y)
	if in.Op == isa.G_UDIV {
		return quotient
	}
	return rest
}

func (p *Pass) divideSigned(in *mir.Instr) mir.Reg {
	t, x, y := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	unsigned := isa.G_UREM
	if in.Op == isa.G_SDIV {
		unsigned = isa.G_UDIV
	}
	d, isFixed := p.ConstOf(y)
	switch {
	case p.Known.NonNegative(x) && p.Known.NonNegative(y):
		return p.Flagged(in.Flags&mir.Exact, unsigned, x, y)
	case t != mir.S32 && p.Known.Signed(y) <= 32 && (p.Known.Signed(x) < 32 || p.Known.Signed(x) == 32 && p.Known.NonNegative(y)):
		return p.narrowed(in, sext)
	case isFixed:
		return p.fromQuotient(in, p.signedByConstant(x, d, in.Flags&mir.Exact != 0))
	case t == mir.S32 && p.Known.Signed(x) <= smallBits+1:
		return p.fromQuotient(in, p.smallQuotient(isa.G_SITOFP, isa.G_FPTOSI, x, y))
	}
	sign := p.signMask(x)
	if in.Op == isa.G_SDIV {
		sign = p.Same(isa.G_XOR, sign, p.signMask(y))
	}
	return p.negateUnder(sign, p.Same(unsigned, p.magnitude(x), p.magnitude(y)))
}

// magnitude returns the absolute value of x, in a form that keeps what is known of its size.
func (p *Pass) magnitude(x mir.Reg) mir.Reg {
	switch {
	case p.Known.NonNegative(x):
		return x
	case p.Known.Signed(x) <= 32:
		return p.Resize(zext, p.Type(x), p.Same(isa.G_ABS, p.truncate(mir.S32, x)))
	}
	return p.Same(isa.G_ABS, x)
}

func (p *Pass) smallQuotient(toFloat, toInteger isa.Op, x, y mir.Reg) mir.Reg {
	inverse := p.scale(p.Instruction(isa.V_RCP_F32_e64, mir.S32, p.Same(toFloat, y)), overestimate)
	return p.Same(toInteger, p.Same(isa.G_FMUL, p.Same(toFloat, x), inverse))
}

// estimate converts an unsigned s32 or s64 to a float, with at most two roundings.
func (p *Pass) estimate(x mir.Reg) mir.Reg {
	if p.Known.Unsigned(x) <= 32 {
		return p.Same(isa.G_UITOFP, p.truncate(mir.S32, x))
	}
	low, high := p.Halves(x)
	return p.fma(p.Same(isa.G_UITOFP, high), p.float(mir.S32, 1<<32), p.Same(isa.G_UITOFP, low))
}

// longDivision divides unsigned values of type s32 or s64.
func (p *Pass) longDivision(x, y mir.Reg) (quotient, rest mir.Reg) {
	t, size := p.Type(x), p.Known.Unsigned(x)
	inverse := p.scale(p.Instruction(isa.V_RCP_F32_e64, mir.S32, p.estimate(y)), underestimate)
	rest = x
	step := func(weight int) mir.Reg {
		scaled := p.scale(inverse, 1/float64(uint64(1)<<weight))
		digit := p.Same(isa.G_FPTOUI, p.Same(isa.G_FMUL, p.estimate(rest), scaled))
		rest = p.subtractMultiple(rest, y, digit, weight)
		return digit
	}
	top, middle := p.Int(0), p.Int(0)
	if size > 48 {
		top = step(32)
	}
	if size > 32 {
		middle = step(16)
	}
	first, second := step(0), step(0)

	once := p.Compare(mir.UGE, rest, y)
	quotient, _ = p.Pair(isa.G_UADDE, mir.S32, mir.S1, first, second, once)
	less := p.Same(isa.G_SUB, rest, y)
	if t == mir.S32 {
		return quotient, p.Same(isa.G_UMIN, rest, less)
	}
	quotient = p.Same(isa.G_ADD, p.Join(t, quotient, top), p.Shift(isa.G_SHL, p.Op(zext, t, middle), 16))
	return quotient, p.Select(once, less, rest)
}

// subtractMultiple returns rest - (y * digit << weight), which is not negative.
func (p *Pass) subtractMultiple(rest, y, digit mir.Reg, weight int) mir.Reg {
	if p.Type(y) == mir.S32 {
		return p.remainder(rest, y, digit)
	}
	if weight == 32 {
		low, high := p.Halves(rest)
		return p.Join(mir.S64, low, p.remainder(high, p.truncate(mir.S32, y), digit))
	}
	factorLow, factorHigh := p.Halves(p.Shift(isa.G_SHL, p.negate(y), weight))
	low, high := p.Halves(p.multiplyAdd64(digit, factorLow, rest))
	return p.Join(mir.S64, low, p.Same(isa.G_ADD, high, p.Same(isa.G_MUL, digit, factorHigh)))
}

// reciprocal finds the least shift at which m = ceil(2^(width+shift) / d) divides every dividend up to
// 2^size. That holds once the excess m*d - 2^(width+shift), times the dividend, is at most 2^(width+shift)
// (Granlund and Montgomery, 1994). The multiplier has width+1 bits if fits is false. d is no power of two.
func reciprocal(d uint64, width, size int) (m uint64, shift int, fits bool) {
	quotient, rest := bits.Div64(uint64(width/64), uint64(1)<<width, d)
	for ; shift < bits.Len64(d); shift++ {
		if slack := width + shift - size; slack >= 64 || d-rest <= 1<<slack {
			return quotient + 1, shift, true
		}
		quotient *= 2
		if rest >= d-rest {
			quotient, rest = quotient+1, rest-(d-rest)
		} else {
			rest *= 2
		}
	}
	return quotient + 1, shift, false
}

// exactQuotient divides a multiple of d: a shift, then a multiplication by the inverse modulo 2^64.
func (p *Pass) exactQuotient(down isa.Op, x mir.Reg, d uint64) mir.Reg {
	zeros := bits.TrailingZeros64(d)
	odd := d >> zeros
	inverse := odd
	for odd*inverse != 1 {
		inverse *= 2 - odd*inverse
	}
	return p.With(isa.G_MUL, p.Shift(down, x, zeros), int64(inverse))
}

func (p *Pass) unsignedByConstant(x mir.Reg, divisor int64, exact bool) mir.Reg {
	t, d := p.Type(x), uint64(divisor)
	switch {
	case divisor == 0:
		return p.Undef(t)
	case divisor < 0:
		return p.Op(zext, t, p.is(mir.UGE, x, divisor))
	case exact || d&(d-1) == 0:
		return p.exactQuotient(isa.G_LSHR, x, d)
	}
	m, shift, fits := reciprocal(d, t.Bits(), p.Known.Unsigned(x))
	if zeros := bits.TrailingZeros64(d); !fits && zeros > 0 {
		return p.unsignedByConstant(p.Shift(isa.G_LSHR, x, zeros), divisor>>zeros, false)
	}
	high := p.With(isa.G_UMULH, x, int64(m))
	if !fits {
		// The multiplier's top bit adds x. Halving first keeps the sum in range.
		high = p.Same(isa.G_ADD, p.Shift(isa.G_LSHR, p.Same(isa.G_SUB, x, high), 1), high)
		shift--
	}
	return p.Shift(isa.G_LSHR, high, shift)
}

func (p *Pass) signedByConstant(x mir.Reg, divisor int64, exact bool) mir.Reg {
	t, d := p.Type(x), uint64(max(divisor, -divisor))
	width := t.Bits()
	var quotient mir.Reg
	switch {
	case d == 0:
		return p.Undef(t)
	case exact || d == 1:
		quotient = p.exactQuotient(isa.G_ASHR, x, d)
	case d&(d-1) == 0:
		zeros := bits.TrailingZeros64(d)
		quotient = p.Shift(isa.G_ASHR, p.Same(isa.G_ADD, x, p.Shift(isa.G_LSHR, p.signMask(x), width-zeros)), zeros)
	default:
		m, shift, _ := reciprocal(d, width, p.Known.Signed(x)-1)
		high := p.With(isa.G_SMULH, x, int64(m))
		if m>>(width-1) != 0 {
			high = p.Same(isa.G_ADD, high, x)
		}
		quotient = p.Same(isa.G_SUB, p.Shift(isa.G_ASHR, high, shift), p.signMask(x))
	}
	if divisor < 0 {
		return p.negate(quotient)
	}
	return quotient
}
