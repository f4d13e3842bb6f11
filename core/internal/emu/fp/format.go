// Package fp is the emulator's floating-point arithmetic. Values of every format, from 4 to 64
// bits, travel as float64, which holds them all exactly. An inexact result for a narrower format is
// first rounded to odd, so that rounding it again in Encode gives what one rounding would.
package fp

import "math"

// Rounding is a rounding direction, numbered as in the MODE register.
type Rounding uint8

const (
	Nearest Rounding = iota
	Up
	Down
	TowardZero
)

// specials says how a format spends its last codes.
type specials uint8

const (
	ieee         specials = iota // the top exponent holds infinities and NaNs
	topNaN                       // all ones is NaN, and there is no infinity
	minusZeroNaN                 // the code of -0 is NaN, and there is no infinity
	allFinite
)

// Format describes a binary floating-point encoding.
type Format struct {
	Exponent, Fraction uint // widths in bits
	Bias               int
	specials           specials
}

var (
	F64  = &Format{11, 52, 1023, ieee}
	F32  = &Format{8, 23, 127, ieee}
	F16  = &Format{5, 10, 15, ieee}
	BF16 = &Format{8, 7, 127, ieee}
	FP8  = &Format{4, 3, 7, topNaN}
	BF8  = &Format{5, 2, 15, ieee}
	// FP8UZ and BF8UZ are CDNA 3's eight-bit formats, which have one zero and a larger bias.
	FP8UZ = &Format{4, 3, 8, minusZeroNaN}
	BF8UZ = &Format{5, 2, 16, minusZeroNaN}
	FP6   = &Format{2, 3, 1, allFinite}
	BF6   = &Format{3, 2, 3, allFinite}
	FP4   = &Format{2, 1, 1, allFinite}
)

const (
	quietBit    = 1 << 51
	nanExponent = 0x7ff << 52
)

// Bits returns the width of the format.
func (f *Format) Bits() uint { return 1 + f.Exponent + f.Fraction }

// Sign returns the mask of the sign bit.
func (f *Format) Sign() uint64 { return 1 << (f.Exponent + f.Fraction) }

// BiasedExponent returns the exponent field of an encoded value.
func (f *Format) BiasedExponent(code uint64) int {
	return int(code >> f.Fraction & (1<<f.Exponent - 1))
}

// Flush replaces an encoded denormal by the zero of its sign.
func (f *Format) Flush(code uint64) uint64 {
	if f.BiasedExponent(code) == 0 {
		return code & f.Sign()
	}
	return code
}

// Largest returns the code of the largest finite value.
func (f *Format) Largest() uint64 {
	switch f.specials {
	case ieee:
		return f.Sign() - 1<<f.Fraction - 1
	case topNaN:
		return f.Sign() - 2
	}
	return f.Sign() - 1
}

// Decode returns the value in the low bits of code. A NaN keeps its payload and may be signalling.
func (f *Format) Decode(code uint64) float64 {
	if f == F64 {
		return math.Float64frombits(code)
	}
	if single := math.Float32frombits(uint32(code)); f == F32 && single == single {
		return float64(single)
	}
	magnitude := code & (f.Sign() - 1)
	sign := code >> (f.Exponent + f.Fraction) << 63
	exponent := int(magnitude >> f.Fraction)
	fraction := magnitude & (1<<f.Fraction - 1)
	switch {
	case magnitude > f.Largest() && f.specials == ieee:
		return math.Float64frombits(sign | nanExponent | fraction<<(52-f.Fraction))
	case magnitude > f.Largest(), magnitude == 0 && sign != 0 && f.specials == minusZeroNaN:
		return math.Float64frombits(sign | nanExponent | quietBit)
	case exponent == 0:
		value := float64(fraction) * Power(1-f.Bias-int(f.Fraction))
		return math.Float64frombits(sign | math.Float64bits(value))
	}
	return math.Float64frombits(sign | uint64(exponent-f.Bias+1023)<<52 | fraction<<(52-f.Fraction))
}

// Encode rounds a value to the format. A format without infinities overflows to NaN if it has
// one, and to its largest value otherwise.
func (f *Format) Encode(x float64, rounding Rounding) uint64 {
	code := math.Float64bits(x)
	if f == F64 {
		return code
	}
	sign := code >> 63 * f.Sign()
	if x != x {
		return f.encodeNaN(sign, code)
	}
	if f == F32 && rounding == Nearest && math.Abs(x) <= math.MaxFloat32 {
		return uint64(math.Float32bits(float32(x)))
	}
	outward := rounding == Up && sign == 0 || rounding == Down && sign != 0
	magnitude := f.roundMagnitude(code&^(1<<63), rounding == Nearest, outward)
	switch {
	case magnitude == 0 && f.specials == minusZeroNaN:
		return 0
	case magnitude <= f.Largest():
		return sign | magnitude
	case f.specials == allFinite, rounding != Nearest && !outward && !math.IsInf(x, 0):
		return sign | f.Largest()
	}
	return sign | (f.Largest() + 1)
}

func (f *Format) encodeNaN(sign, code uint64) uint64 {
	switch f.specials {
	case ieee:
		payload := code & (1<<52 - 1) >> (52 - f.Fraction)
		return sign | (f.Largest() + 1) | max(payload, 1)
	case minusZeroNaN:
		return f.Sign()
	}
	return sign | (f.Sign() - 1)
}

// roundMagnitude converts the bits of a positive float64 to a code that may exceed Largest.
func (f *Format) roundMagnitude(code uint64, nearest, outward bool) uint64 {
	if code == 0 {
		return 0
	}
	exponent := int(code>>52) - 1023 + f.Bias
	significand := code&(1<<52-1) | 1<<52
	dropped := 52 - f.Fraction
	if exponent < 1 {
		dropped = min(dropped+uint(1-exponent), 60)
		exponent = 1
	}
	kept, rest, half := significand>>dropped, significand&(1<<dropped-1), uint64(1)<<(dropped-1)
	if nearest && rest+kept&1 > half || outward && rest != 0 {
		kept++
	}
	return uint64(exponent-1)<<f.Fraction + kept
}

// Power returns two to a power in the range of normal float64 values.
func Power(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// Signalling reports whether x is a signalling NaN.
func Signalling(x float64) bool { return x != x && math.Float64bits(x)&quietBit == 0 }

// Quiet returns a NaN with its quiet bit set, and any other value as it is.
func Quiet(x float64) float64 {
	if x != x {
		return math.Float64frombits(math.Float64bits(x) | quietBit)
	}
	return x
}

// NaN returns the quiet NaN without sign or payload.
func NaN() float64 { return math.Float64frombits(nanExponent | quietBit) }
