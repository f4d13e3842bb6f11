package interp

import (
	"math"
	"math/big"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// format is a binary floating-point format. Arithmetic is done in float64 and rounded again, which
// is exact for one operation in the narrower formats: they have less than half its precision.
// Denormals are kept whatever the function's attributes allow.
type format struct{ exponentBits, fractionBits uint }

var (
	half   = format{5, 10}
	bfloat = format{8, 7}
	single = format{8, 23}
	double = format{11, 52}
)

func formatOf(m *ir.Module, t ir.Type) format {
	switch m.Scalar(t) {
	case ir.Half:
		return half
	case ir.BFloat:
		return bfloat
	case ir.Float:
		return single
	case ir.Double:
		return double
	}
	reject("arithmetic on %s is not supported", m.TypeString(t))
	return format{}
}

func (f format) sign() uint64     { return 1 << (f.exponentBits + f.fractionBits) }
func (f format) infinity() uint64 { return f.sign() - 1<<f.fractionBits }
func (f format) quietBit() uint64 { return 1 << (f.fractionBits - 1) }

// leastExponent is that of the smallest denormal.
func (f format) leastExponent() int { return 2 - 1<<(f.exponentBits-1) - int(f.fractionBits) }

func (f format) isSignalling(c cell) bool {
	return c.lo&^f.sign() > f.infinity() && c.lo&f.quietBit() == 0
}

func (f format) value(c cell) float64 {
	switch f {
	case double:
		return math.Float64frombits(c.lo)
	case single:
		return float64(math.Float32frombits(uint32(c.lo)))
	}
	magnitude := c.lo &^ f.sign()
	x := math.Inf(1)
	switch {
	case magnitude > f.infinity():
		return math.NaN()
	case magnitude < f.infinity():
		scale := max(magnitude>>f.fractionBits, 1) - 1
		x = math.Ldexp(float64(magnitude-scale<<f.fractionBits), int(scale)+f.leastExponent())
	}
	if magnitude != c.lo {
		return -x
	}
	return x
}

// round returns the nearest value of the format, and the even one of two.
func (f format) round(x float64) cell {
	switch {
	case math.IsNaN(x):
		return cell{word{lo: f.infinity() | f.quietBit()}, anyNaN}
	case f == double:
		return number(math.Float64bits(x))
	}
	var magnitude uint64
	if math.IsInf(x, 0) {
		magnitude = f.infinity()
	} else if x != 0 {
		lastPlace := max(math.Ilogb(x)-int(f.fractionBits), f.leastExponent())
		units := uint64(math.RoundToEven(math.Ldexp(math.Abs(x), -lastPlace)))
		magnitude = min(uint64(lastPlace-f.leastExponent())<<f.fractionBits+units, f.infinity())
	}
	if math.Signbit(x) {
		magnitude |= f.sign()
	}
	return number(magnitude)
}

// fma rounds once. In a narrow format the product is exact, and the sum is rounded to odd first.
func (f format) fma(a, b, c float64) float64 {
	sum := math.FMA(a, b, c)
	if f == double || math.IsInf(sum, 0) || math.IsNaN(sum) {
		return sum
	}
	product := float64(a * b)
	part := sum - product
	lost := (product - (sum - part)) + (c - part)
	if lost != 0 && math.Float64bits(sum)&1 == 0 {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}

func (f format) fromInteger(a word, width uint, signed bool) cell {
	negative := false
	if signed {
		a, negative = a.magnitude(width)
	}
	x := float64(a.lo)
	if a.length() > double.fractionBits {
		x, _ = new(big.Float).SetPrec(f.fractionBits + 1).SetInt(a.big()).Float64()
	}
	if negative {
		x = -x
	}
	return f.round(x)
}

// toInteger truncates, and clamps what does not fit.
func toInteger(x float64, width uint, signed bool) (result word, fits bool) {
	lowest, limit := 0.0, math.Ldexp(1, int(width))
	if signed {
		lowest, limit = -limit/2, limit/2
	}
	switch x = math.Trunc(x); {
	case math.IsNaN(x):
		return word{}, false
	case x < lowest:
		return either(signed, signBit(width), word{}), false
	case x >= limit:
		return either(signed, allOnes(width-1), allOnes(width)), false
	}
	fraction, exponent := math.Frexp(math.Abs(x))
	result = word{hi: uint64(math.Ldexp(fraction, 64))}.shr(uint(maxWidth - exponent))
	return either(x < 0, result.neg(), result).truncate(width), true
}

// floatCompare relies on a predicate's bits: equal, greater, less and unordered, from the lowest.
func floatCompare(pred ir.Pred, a, b float64) cell {
	relation := ir.FloatUNO
	switch {
	case a == b:
		relation = ir.FloatOEQ
	case a > b:
		relation = ir.FloatOGT
	case a < b:
		relation = ir.FloatOLT
	}
	return boolean(pred&relation != 0)
}

// class returns the number of the value's bit in the mask of llvm.is.fpclass.
func (f format) class(c cell) uint {
	magnitude := c.lo &^ f.sign()
	var fromZero uint
	switch {
	case f.isSignalling(c):
		return 0
	case magnitude > f.infinity():
		return 1
	case magnitude == f.infinity():
		fromZero = 3
	case magnitude>>f.fractionBits != 0:
		fromZero = 2
	case magnitude != 0:
		fromZero = 1
	}
	if magnitude != c.lo {
		return 5 - fromZero
	}
	return 6 + fromZero
}

// breaksFlags reports whether an operand or a result is one that nnan or ninf rules out.
func breaksFlags(flags ir.Flags, x float64) bool {
	return flags&ir.NoNaNs != 0 && math.IsNaN(x) || flags&ir.NoInfs != 0 && math.IsInf(x, 0)
}

type floatOp func(a, b float64) float64

func unary(op func(float64) float64) floatOp { return func(a, _ float64) float64 { return op(a) } }

func ignoringNaN(op floatOp) floatOp {
	return func(a, b float64) float64 {
		switch {
		case math.IsNaN(a):
			return b
		case math.IsNaN(b):
			return a
		}
		return op(a, b)
	}
}

func minimum(a, b float64) float64 { return min(a, b) }
func maximum(a, b float64) float64 { return max(a, b) }

// floatOps are named as instructions and intrinsics name them. The exponentials and logarithms are
// only as good as package math's.
var floatOps = map[string]floatOp{
	"fadd":         func(a, b float64) float64 { return a + b },
	"fsub":         func(a, b float64) float64 { return a - b },
	"fmul":         func(a, b float64) float64 { return a * b },
	"fdiv":         func(a, b float64) float64 { return a / b },
	"frem":         math.Mod,
	"minimum":      minimum,
	"maximum":      maximum,
	"minnum":       ignoringNaN(minimum),
	"maxnum":       ignoringNaN(maximum),
	"minimumnum":   ignoringNaN(minimum),
	"maximumnum":   ignoringNaN(maximum),
	"canonicalize": func(a, _ float64) float64 { return a },
	"sqrt":         unary(math.Sqrt),
	"floor":        unary(math.Floor),
	"ceil":         unary(math.Ceil),
	"trunc":        unary(math.Trunc),
	"round":        unary(math.Round),
	"rint":         unary(math.RoundToEven),
	"nearbyint":    unary(math.RoundToEven),
	"roundeven":    unary(math.RoundToEven),
	"exp":          unary(math.Exp),
	"exp2":         unary(math.Exp2),
	"log":          unary(math.Log),
	"log2":         unary(math.Log2),
}

// operation returns one of floatOps as a function of cells.
func (f format) operation(name string, flags ir.Flags) scalarOp {
	op := floatOps[name]
	// These may or may not take a signalling NaN for a quiet one.
	needsQuiet := name == "minnum" || name == "maxnum"
	return func(a, b, _ cell) cell {
		x, y := f.value(a), f.value(b)
		result := f.round(op(x, y))
		if needsQuiet && (f.isSignalling(a) || f.isSignalling(b)) {
			return poison
		}
		if flags != 0 && (breaksFlags(flags, x) || breaksFlags(flags, y) || breaksFlags(flags, f.value(result))) {
			return poison
		}
		return result
	}
}
