package text

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// integer reads a literal of an integer type. As in LLVM, one that does not fit is truncated.
func (p *parser) integer(t ir.Type) ir.Value {
	width := int(p.m.Bits(t))
	if p.tok == tokInt && (width <= 64 || p.number >= 0) {
		v := p.m.Int(t, uint64(p.number))
		p.next()
		return v
	}
	words := make([]uint64, (width+63)/64)
	digits, negative := strings.CutPrefix(p.text, "-")
	base := uint64(10)
	if strings.HasPrefix(digits, "u0x") || strings.HasPrefix(digits, "s0x") {
		digits, base = digits[3:], 16
	}
	if !accumulate(words, digits, base) {
		p.unexpected("an integer")
	}
	if negative {
		negate(words)
	} else if p.text[0] == 's' {
		extendTopBit(words)
	}
	words[len(words)-1] &= math.MaxUint64 >> (-width & 63)
	p.next()
	return p.m.Wide(ir.ConstInt, t, words)
}

// accumulate sets words, which are zero, to the value of some digits. It reports whether they are digits.
func accumulate(words []uint64, digits string, base uint64) bool {
	if digits == "" || len(digits) > ir.MaxIntBits {
		return false
	}
	for _, c := range []byte(digits) {
		carry := uint64(hexValue(c))
		if carry >= base {
			return false
		}
		for i, word := range words {
			high, low := bits.Mul64(word, base)
			words[i], carry = bits.Add64(low, carry, 0)
			carry += high
		}
	}
	return true
}

func negate(words []uint64) {
	var borrow uint64
	for i := range words {
		words[i], borrow = bits.Sub64(0, words[i], borrow)
	}
}

// extendTopBit takes the highest bit that is set for the sign, which is what "s0x" means.
func extendTopBit(words []uint64) {
	for i := len(words) - 1; i >= 0; i-- {
		if words[i] != 0 {
			words[i] |= math.MaxUint64 << bits.Len64(words[i])
			for i++; i < len(words); i++ {
				words[i] = math.MaxUint64
			}
			return
		}
	}
}

// floatFormat is an IEEE format of at most 64 bits.
type floatFormat struct{ exponentBits, fractionBits int }

func formatOf(t ir.Type) floatFormat {
	switch t {
	case ir.Half:
		return floatFormat{5, 10}
	case ir.BFloat:
		return floatFormat{8, 7}
	case ir.Float:
		return floatFormat{8, 23}
	}
	return floatFormat{11, 52}
}

func (f floatFormat) infinity() uint64 { return (1<<f.exponentBits - 1) << f.fractionBits }
func (f floatFormat) signBit() uint64  { return 1 << (f.exponentBits + f.fractionBits) }
func (f floatFormat) quietBit() uint64 { return 1 << (f.fractionBits - 1) }

// round converts a double's encoding to the format, to the nearest value with ties to even.
func (f floatFormat) round(double uint64) (encoding uint64, exact bool) {
	sign := (double >> 63) * f.signBit()
	x := math.Abs(math.Float64frombits(double))
	if math.IsNaN(x) || math.IsInf(x, 0) {
		fraction, dropped := double&(1<<52-1), 52-f.fractionBits
		return sign | f.infinity() | fraction>>dropped, fraction&(1<<dropped-1) == 0
	}
	if x == 0 {
		return sign, true
	}
	minExponent := 2 - 1<<(f.exponentBits-1)
	exponent := max(math.Ilogb(x), minExponent)
	scaled := math.Ldexp(x, f.fractionBits-exponent)
	significand := math.RoundToEven(scaled)
	// The significand's leading one, and any carry out of it, add into the exponent field.
	magnitude := uint64(exponent-minExponent)<<f.fractionBits + uint64(significand)
	return sign | min(magnitude, f.infinity()), significand == scaled && magnitude < f.infinity()
}

// float reads a literal of a floating-point type.
func (p *parser) float(t ir.Type) ir.Value {
	var v ir.Value
	switch literal := p.text; {
	case strings.HasPrefix(literal, "f0x"):
		v = p.floatEncoding(t, literal[3:])
	case strings.HasPrefix(literal, "0x") && len(literal) > 3 && strings.IndexByte("HRKLM", literal[2]) >= 0:
		v = p.letteredFloat(t, literal[2], literal[3:])
	case p.m.Bits(t) > 64:
		v = p.quadFloat(t)
	default:
		v = p.m.FloatBits(t, p.floatValue(t))
	}
	p.next()
	return v
}

func (p *parser) floatEncoding(t ir.Type, digits string) ir.Value {
	var words [2]uint64
	if len(digits) > int(p.m.Bits(t))/4 || !accumulate(words[:], digits, 16) {
		p.unexpected("a constant of type " + p.m.TypeString(t))
	}
	return p.m.Wide(ir.ConstFloat, t, words[:])
}

func (p *parser) letteredFloat(t ir.Type, letter byte, digits string) ir.Value {
	types := [...]ir.Type{ir.Half, ir.BFloat, ir.X86FP80, ir.FP128, ir.PPCFP128}
	if t != types[strings.IndexByte("HRKLM", letter)] {
		p.unexpected("a constant of type " + p.m.TypeString(t))
	}
	if len(digits) == 32 {
		digits = digits[16:] + digits[:16] // these forms put the low word first
	}
	return p.floatEncoding(t, digits)
}

// floatValue returns the encoding of any literal that gives a value and not the type's own bits.
func (p *parser) floatValue(t ir.Type) uint64 {
	format, literal := formatOf(t), p.text
	if encoding, ok := p.nonFinite(format); ok {
		return encoding
	}
	if digits, ok := strings.CutPrefix(literal, "0x"); ok && !strings.ContainsAny(digits, ".pP") {
		double, err := strconv.ParseUint(digits, 16, 64)
		if err != nil {
			p.unexpected("a floating-point constant")
		}
		encoding, exact := format.round(double)
		if !exact {
			diag.Fail(p.pos(), "%s spells a double that %s cannot hold exactly", literal, p.m.TypeString(t))
		}
		return encoding
	}
	precision := 64
	if t == ir.Float {
		precision = 32
	}
	x, err := strconv.ParseFloat(literal, precision)
	if p.tok == tokWord || err != nil && x == 0 {
		p.unexpected("a floating-point constant")
	}
	encoding, _ := format.round(math.Float64bits(x))
	if encoding&^format.signBit() == format.infinity() {
		diag.Fail(p.pos(), "%s is too large for %s", quote(literal), p.m.TypeString(t))
	}
	return encoding
}

// nonFinite reads +inf, +qnan, +nan(0x...), +snan(0x...) and their negatives, up to their last token.
func (p *parser) nonFinite(format floatFormat) (uint64, bool) {
	encoding := format.infinity()
	if p.text[0] == '-' {
		encoding |= format.signBit()
	} else if p.text[0] != '+' {
		return 0, false
	}
	switch p.text[1:] {
	case "inf":
		return encoding, true
	case "qnan":
		return encoding | format.quietBit(), true
	case "nan":
		encoding |= format.quietBit()
	case "snan":
	default:
		return 0, false
	}
	p.next()
	p.expect('(')
	payload, err := strconv.ParseUint(p.text, 0, 64)
	if err != nil || payload >= format.quietBit() || (encoding|payload)&^format.signBit() == format.infinity() {
		p.unexpected("a NaN's payload that fits the type")
	}
	if p.next(); p.tok != ')' {
		p.unexpected("')'")
	}
	return encoding | payload, true
}

// quadFloat reads a value of type fp128. It takes only those that a double holds exactly.
func (p *parser) quadFloat(t ir.Type) ir.Value {
	pos, literal := p.pos(), p.text
	double := p.floatValue(ir.Double)
	x := math.Abs(math.Float64frombits(double))
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(x, 'e', 40, 64), "e")
	isDecimal := strings.Contains(literal, ".") && !strings.Contains(literal, "x")
	if t != ir.FP128 || isDecimal && (len(literal) > 20 || len(strings.TrimRight(mantissa, "0")) > 16) {
		diag.Fail(pos, "write this %s constant as its bits, in the form f0x...", p.m.TypeString(t))
	}
	exponent, fraction := uint64(0), double&(1<<52-1)
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		exponent = 0x7FFF
	case x != 0:
		exponent = uint64(math.Ilogb(x) + 16383)
		fraction = math.Float64bits(math.Ldexp(x, -math.Ilogb(x))) & (1<<52 - 1)
	}
	return p.m.Wide(ir.ConstFloat, t, []uint64{fraction << 60, double&(1<<63) | exponent<<48 | fraction>>4})
}
