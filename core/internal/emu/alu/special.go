package alu

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/emu/fp"
	"github.com/gfxc/gfxc/core/internal/target"
)

// invalid returns the NaN that approximations and division give for arguments outside their domain.
func invalid() float64 { return math.Copysign(fp.NaN(), -1) }

// approximate evaluates a transcendental instruction.
func (u *floatUnit) approximate(x float64) float64 {
	var r float64
	switch u.op {
	case opReciprocal:
		r = 1 / x
	case opInverseRoot:
		r = 1 / math.Sqrt(x)
	case opRoot:
		r = math.Sqrt(x)
	case opExp:
		r = math.Exp2(x)
	case opLog:
		r = math.Log2(x)
	default:
		r = u.sineOfTurns(x)
	}
	switch {
	case x != x:
		return fp.Quiet(x)
	case r != r:
		return invalid()
	case math.IsInf(r, 0) && u.Table == finiteResult:
		return math.Copysign(u.Dst.Float.Decode(u.Dst.Float.Largest()), r)
	case math.IsInf(r, 0) && u.Table == zeroResult:
		return math.Copysign(0, r)
	case u.env.Inexact && !(u.op == opReciprocal && u.allOnes(x)):
		return u.worsen(r)
	}
	return r
}

// allOnes reports whether every bit of a value's fraction is set. That is the one divisor from whose
// farther reciprocal Newton's step cannot recover, so the hardware's own division needs it exact.
func (u *floatUnit) allOnes(x float64) bool {
	format := u.Dst.Float
	return ^format.Encode(x, fp.Nearest)&(1<<format.Fraction-1) == 0
}

// sineOfTurns evaluates v_sin and v_cos, whose argument counts whole turns.
func (u *floatUnit) sineOfTurns(x float64) float64 {
	if x == 0 && u.op == opSin {
		return x
	}
	if math.Abs(x) > 256 && x-x == 0 && u.target.Has(target.TrigReducedRange) {
		x = 0
	}
	x -= math.Round(x)
	if u.op == opCos {
		x = 0.25 - math.Abs(x)
	} else if math.Abs(x) > 0.25 {
		x = math.Copysign(0.5, x) - x
	}
	return math.Sin(2 * math.Pi * x)
}

// worsen moves a result as far from the truth as its bound allows. That is 1 ULP in f32, so the
// farther of the two neighbours is taken, and 2**29 ULP in f64. The f16 forms round correctly.
func (u *floatUnit) worsen(r float64) float64 {
	switch format := u.Dst.Float; {
	case format == fp.F32 && math.Abs(r) <= math.MaxFloat32:
		below, above := format.Encode(r, fp.Down), format.Encode(r, fp.Up)
		return format.Decode(below + above - format.Encode(r, fp.Nearest))
	case format == fp.F64 && math.Abs(r) > 0x1p-1021 && math.Abs(r) < 0x1p1023:
		code := math.Float64bits(r)
		if code<<12 == 0 {
			return r // powers of two are exact
		}
		const bound = 1<<29 - 1
		if code*0x9e3779b97f4a7c15>>63 == 0 {
			return math.Float64frombits(code + bound)
		}
		return math.Float64frombits(code - bound)
	}
	return r
}

// divisionShift returns the power of two by which a division is scaled.
func (u *floatUnit) divisionShift() int { return 2 * int(u.Dst.Bits) }

func (u *floatUnit) biasedExponent(x float64) int {
	return u.Dst.Float.BiasedExponent(u.Dst.Float.Encode(x, fp.Nearest))
}

// divisionScale scales x, which is the numerator or the denominator, so that no step of the division
// meets a denormal. It reports whether only one of the two is scaled, so that the quotient is too.
func (u *floatUnit) divisionScale(x, denominator, numerator float64) (float64, bool) {
	if numerator == 0 || denominator == 0 {
		return fp.NaN(), u.scaleFlag(false)
	}
	format, shift := u.Dst.Float, u.divisionShift()
	n, d := u.biasedExponent(numerator), u.biasedExponent(denominator)
	smallestNormal := fp.Power(1 - format.Bias)
	tinyReciprocal := math.Abs(denominator) > 1/smallestNormal
	tinyQuotient := math.Abs(numerator/denominator) < smallestNormal
	var ofNumerator, ofDenominator int
	switch {
	case n-d >= (format.Bias+1)*3/4:
		ofDenominator = shift
	case d == 0:
		ofNumerator, ofDenominator = shift, shift
	case tinyReciprocal && tinyQuotient:
		ofDenominator = -shift
	case tinyReciprocal:
		ofNumerator, ofDenominator = -shift, -shift
	case tinyQuotient:
		ofNumerator = shift
	case n <= int(format.Fraction)+1:
		ofNumerator, ofDenominator = shift, shift
	}
	if x == denominator {
		return math.Ldexp(x, ofDenominator), u.scaleFlag(ofNumerator != ofDenominator)
	}
	return math.Ldexp(x, ofNumerator), u.scaleFlag(ofNumerator != ofDenominator)
}

// scaleFlag spoils the flag where the hardware's cannot be used.
func (u *floatUnit) scaleFlag(flag bool) bool {
	return flag != (u.Dst.Float == fp.F64 && u.target.Has(target.DivScaleBug))
}

// divisionFMA is the last step of a division. A scaled quotient was either huge or tiny, and its
// size tells which.
func (u *floatUnit) divisionFMA(x, y, quotient float64, scaled bool) float64 {
	shift := 0
	if scaled {
		if shift = u.divisionShift(); math.Abs(quotient) < 1 {
			shift = -shift
		}
	}
	return u.inner.ScaledFMA(x, y, quotient, shift)
}

func (u *floatUnit) divisionFixup(quotient, denominator, numerator float64) float64 {
	format := u.Dst.Float
	sign := math.Copysign(1, denominator) * math.Copysign(1, numerator)
	infiniteN, infiniteD := math.IsInf(numerator, 0), math.IsInf(denominator, 0)
	switch {
	case numerator != numerator, denominator != denominator:
		return firstNaN(numerator, denominator, 0)
	case numerator == 0 && denominator == 0, infiniteN && infiniteD:
		return invalid()
	case denominator == 0, infiniteN:
		quotient = math.Inf(1)
	case numerator == 0, infiniteD,
		u.biasedExponent(numerator)-u.biasedExponent(denominator) < -format.Bias-int(format.Fraction):
		quotient = 0
	case quotient != quotient:
		quotient = math.Inf(1) // the iteration overflowed
	}
	return math.Copysign(quotient, sign)
}

// twoOverPi holds the first 1,216 bits after the point of 2/pi.
var twoOverPi = [...]uint64{
	0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
	0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
	0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
	0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
}

// twoOverPiSegment returns 53 bits of 2/pi for reducing x, skipping those that only add whole turns.
func twoOverPiSegment(x float64, segment int) float64 {
	exponent := fp.F64.BiasedExponent(math.Float64bits(x))
	skipped := segment*53 + max(0, exponent-1077)
	var digits uint64
	for at := skipped; at < skipped+53; at++ {
		if digits <<= 1; at < 1201 {
			digits |= twoOverPi[at/64] >> (63 - at%64) & 1
		}
	}
	scale := -53 - skipped
	if exponent >= 1968 {
		scale += 128
	}
	return fp.Context{Format: fp.F64, Rounding: fp.TowardZero}.Scale(float64(digits), scale)
}

// cubeFace returns the face of a cube map that a direction meets, the two coordinates on it, and
// twice the major axis.
func cubeFace(x, y, z float64) [4]float64 {
	switch {
	case math.Abs(z) >= math.Abs(x) && math.Abs(z) >= math.Abs(y):
		if z < 0 {
			return [4]float64{5, -x, -y, 2 * z}
		}
		return [4]float64{4, x, -y, 2 * z}
	case math.Abs(y) >= math.Abs(x):
		if y < 0 {
			return [4]float64{3, x, -z, 2 * y}
		}
		return [4]float64{2, x, z, 2 * y}
	case x < 0:
		return [4]float64{1, z, -y, 2 * x}
	}
	return [4]float64{0, -z, -y, 2 * x}
}

func lighting(x, y, z float64) float64 {
	switch {
	case !(y > -math.MaxFloat32 && z > 0):
		return -math.MaxFloat32
	case x == 0 || y == 0:
		return 0
	}
	return x * y
}
