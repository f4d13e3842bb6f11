package irgen

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strings"
)

// literal returns the constant of a type whose elements the function spells.
func literal(t typ, element func() string) *value {
	if !t.isVector() {
		return &value{text: element(), typ: t, uniform: true}
	}
	elements := make([]string, t.lanes)
	for i := range elements {
		elements[i] = t.scalar().String() + " " + element()
	}
	return &value{text: "<" + strings.Join(elements, ", ") + ">", typ: t, uniform: true}
}

func spellInt(n *big.Int, bits int) string {
	n = new(big.Int).And(n, lowOnes(bits))
	if bits == 1 {
		return fmt.Sprint(n.Sign() != 0)
	}
	if n.Bit(bits-1) != 0 {
		n.Sub(n, power(bits))
	}
	return n.String()
}

func power(n int) *big.Int   { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }
func lowOnes(n int) *big.Int { return new(big.Int).Sub(power(n), big.NewInt(1)) }

func bigConstant(t typ, n *big.Int) *value {
	text := spellInt(n, t.bits)
	return literal(t, func() string { return text })
}

func constant(t typ, n int) *value { return bigConstant(t, big.NewInt(int64(n))) }

// mask returns the constant whose low n bits are set.
func mask(t typ, n int) *value { return bigConstant(t, lowOnes(n)) }

// spelled returns a constant such as undef, null or a symbol.
func spelled(t typ, spelling string) *value { return &value{text: spelling, typ: t, uniform: true} }

// edgeInt favours the values at which inline constants, literals, carries and masks change.
func (g *generator) edgeInt(bits int) *big.Int {
	n := new(big.Int)
	switch g.IntN(8) {
	case 0:
		return n.SetInt64(int64(g.between(-2, 8)))
	case 1:
		return n.SetInt64(int64(oneOf(g, 0, -1, -16, -17, 63, 64, 65, 255, g.between(-20, 300))))
	case 2:
		n.Add(power(oneOf(g, bits-1, bits/2, 7, 8, 15, 16, 23, 24, 31, 32, g.IntN(bits))), big.NewInt(int64(g.between(-2, 1))))
		if g.chance(30) {
			n.Neg(n)
		}
		return n
	case 3:
		return n.Lsh(lowOnes(oneOf(g, 8, 16, 32, g.between(1, bits))), uint(oneOf(g, 8, 16, 32, g.IntN(bits))%bits))
	case 4:
		return n.SetUint64(g.Uint64() >> g.IntN(64))
	case 5:
		if t := oneOf(g, half, single, double); t.bits <= bits && g.chance(40) {
			return n.SetUint64(encodeFloat(t, oneOf(g, inlineFloats...)))
		}
	}
	return n.Lsh(n.SetUint64(g.Uint64()), 64).Or(n, new(big.Int).SetUint64(g.Uint64()))
}

// inlineFloats need no literal in an instruction.
var inlineFloats = []float64{0, 0.5, 1, 2, 4, -0.5, -1, -2, -4, 1 / (2 * math.Pi)}

func fractionBits(t typ) int {
	if t.kind == bfloatKind {
		return 7
	}
	return [...]int{1: 10, 2: 23, 4: 52}[t.bits/16]
}

func maxExponent(t typ) int { return 1<<(t.bits-fractionBits(t)-2) - 1 }

// encodeFloat truncates a number to a format. It must be zero or not below the normal range.
func encodeFloat(t typ, x float64) uint64 {
	raw, fraction := math.Float64bits(x), fractionBits(t)
	sign := raw >> 63 << (t.bits - 1)
	switch exponent := math.Ilogb(x); {
	case x == 0:
		return sign
	case exponent > maxExponent(t):
		return sign | uint64(2*maxExponent(t)+1)<<fraction
	default:
		return sign | uint64(exponent+maxExponent(t))<<fraction | raw<<12>>(64-fraction)
	}
}

// edgeFloat returns the encoding of a float that is not a signalling NaN.
func (g *generator) edgeFloat(t typ) uint64 {
	fraction := fractionBits(t)
	sign, least := g.Uint64N(2)<<(t.bits-1), uint64(1)<<fraction
	infinity := encodeFloat(t, math.Inf(1))
	switch g.IntN(12) {
	case 0:
		return sign | oneOf(g, 0, 0, 1, least-1, least, infinity-1, infinity, infinity|least/2)
	case 1:
		return sign | g.Uint64N(oneOf(g, 2*least, infinity, infinity))
	case 2, 3:
		return encodeFloat(t, oneOf(g, inlineFloats...))
	case 4:
		return encodeFloat(t, float64(g.between(-600, 600))/2)
	case 5:
		exponent := oneOf(g, -1, 7, 8, 15, 16, 23, 24, 31, 32, 52, 63, 64, fraction)
		return sign | (encodeFloat(t, math.Ldexp(1, exponent)) - g.Uint64N(2))
	}
	// Trailing zeros make exact results and ties likely.
	zeros := oneOf(g, 0, g.IntN(fraction))
	return sign | encodeFloat(t, math.Ldexp(1, g.between(-4, 9))) | g.Uint64N(least)>>zeros<<zeros
}

func spellFloat(t typ, encoding uint64) string {
	switch t.scalar() {
	case half:
		return fmt.Sprintf("0xH%04X", encoding)
	case bfloat:
		return fmt.Sprintf("0xR%04X", encoding)
	case single:
		encoding = math.Float64bits(float64(math.Float32frombits(uint32(encoding))))
	}
	return fmt.Sprintf("0x%016X", encoding)
}

func floatBits(t typ, encoding uint64) *value {
	return literal(t, func() string { return spellFloat(t, encoding) })
}

func floatConstant(t typ, x float64) *value { return floatBits(t, encodeFloat(t, x)) }

func (g *generator) anyConstant(t typ) *value {
	if t.kind == aggregateKind {
		return spelled(t, "zeroinitializer")
	}
	element := func() string {
		if t.isFloat() {
			return spellFloat(t, g.edgeFloat(t))
		}
		return spellInt(g.edgeInt(t.bits), t.bits)
	}
	if text := element(); g.chance(50) {
		return literal(t, func() string { return text })
	}
	return literal(t, element)
}

// data returns size bytes, a multiple of eight, of edge values of t's elements.
func (g *generator) data(t typ, size int) []byte {
	var out []byte
	for len(out) < size {
		element := t.scalar()
		if element.isInt() {
			element = oneOf(g, i16, i32, i32, i32, i64)
		}
		for range 64 / element.bits {
			var n uint64
			if element.isFloat() {
				n = g.edgeFloat(element)
			} else {
				n = new(big.Int).And(g.edgeInt(element.bits), lowOnes(64)).Uint64()
			}
			out = binary.LittleEndian.AppendUint64(out, n)[:len(out)+element.size()]
		}
	}
	return out[:size]
}
