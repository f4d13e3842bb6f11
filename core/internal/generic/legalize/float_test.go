package legalize_test

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// layout returns the bits of a float's fraction, and the bias of its exponent.
func layout(bits int) (fraction, bias int) {
	return [...]int{10, 23, 52}[bits/32], [...]int{15, 127, 1023}[bits/32]
}

func decode(v *big.Int, bits int) float64 {
	fraction, bias := layout(bits)
	m, e := float64(field(v, 0, fraction).Int64()), int(field(v, fraction, bits-1-fraction).Int64())
	x := math.Ldexp(m+math.Ldexp(float64(min(e, 1)), fraction), max(e, 1)-bias-fraction)
	if e == 2*bias+1 && m != 0 {
		return math.NaN()
	} else if e == 2*bias+1 {
		x = math.Inf(1)
	}
	return math.Copysign(x, 0.5-float64(v.Bit(bits-1)))
}

// encode rounds to nearest even.
func encode(x float64, bits int) *big.Int {
	fraction, bias := layout(bits)
	infinity := int64(2*bias+1) << fraction
	_, e := math.Frexp(x)
	e = max(e+bias-1, 1)
	var size int64
	switch {
	case math.IsNaN(x):
		return big.NewInt(infinity | 1<<(fraction-1))
	case math.IsInf(x, 0) || e > 2*bias:
		size = infinity
	case x != 0:
		size = int64(e-1)<<fraction + int64(math.RoundToEven(math.Ldexp(math.Abs(x), fraction+bias-e)))
	}
	return num().Or(big.NewInt(size), shifted(truth(math.Signbit(x)), bits-1))
}

// edgeFloat favours zeros, denormals, infinities, NaNs, the ends of the range, and halves of integers.
func edgeFloat(random *rand.Rand, bits int) *big.Int {
	fraction, bias := layout(bits)
	exponents := [...]int{0, 1, 2 * bias, 2*bias + 1, bias - 1 - random.IntN(2), bias + random.IntN(8), bias + random.IntN(min(bias, 70)),
		random.IntN(2*bias + 1), random.IntN(2*bias + 1), random.IntN(2*bias + 1)}
	v := edgeInteger(random, fraction)
	if random.IntN(4) == 0 {
		v = field(shifted(v, random.IntN(fraction+4)), 0, fraction)
	}
	v.Or(v, shifted(big.NewInt(int64(exponents[random.IntN(len(exponents))])), fraction))
	return v.Or(v, shifted(truth(random.IntN(3) == 0), bits-1))
}

// within accepts any NaN for a NaN, and an error of some units in the last place.
func within(ulps int64, s shape) func(got, want *big.Int) bool {
	return func(got, want *big.Int) bool {
		for lane := range cmp.Or(s.lanes, 1) {
			g, w := field(got, lane*s.bits, s.bits), field(want, lane*s.bits, s.bits)
			gotNaN, wantNaN := math.IsNaN(decode(g, s.bits)), math.IsNaN(decode(w, s.bits))
			if gotNaN != wantNaN || !gotNaN && num().Sub(g, w).CmpAbs(big.NewInt(ulps)) > 0 {
				return false
			}
		}
		return got.BitLen() <= s.size()
	}
}

func unary(f func(float64) float64) func(a, b, c float64) float64 {
	return func(a, _, _ float64) float64 { return f(a) }
}

func quotient(a, b, _ float64) float64 { return a / b }

func logarithm(base float64) func(a, b, c float64) float64 {
	return unary(func(a float64) float64 { return math.Log(a) / math.Log(base) })
}

func leastNumber(a, b, _ float64) float64 {
	if math.IsNaN(a) || math.IsNaN(b) {
		return map[bool]float64{true: b, false: a}[math.IsNaN(a)]
	}
	return min(a, b)
}

// An operation with ulps is approximate, and is not offered for doubles.
var floatOps = []struct {
	name, body string
	ulps       int64
	want       func(a, b, c float64) float64
}{
	{"fsub", arithmetic("fsub"), 0, func(a, b, _ float64) float64 { return a - b }},
	{"fmul", arithmetic("fmul"), 0, func(a, b, _ float64) float64 { return a * b }},
	{"fma", call("fma", three), 0, math.FMA},
	{"fdiv", arithmetic("fdiv"), 0, quotient},
	{"inverse", "%r = fdiv $T $1, %a", 0, unary(func(a float64) float64 { return 1 / a })},
	{"quarter", "%r = fdiv $T %a, $4", 0, unary(func(a float64) float64 { return a / 4 })},
	{"frem", arithmetic("frem"), 0, func(a, b, _ float64) float64 { return math.Mod(a, b) }},
	{"sqrt", call("sqrt", one), 0, unary(math.Sqrt)},
	{"negabs", "%x = call $T @llvm.fabs($T %a)\n  %r = fneg $T %x", 0, unary(func(a float64) float64 { return -math.Abs(a) })},
	{"copysign", call("copysign", two), 0, func(a, b, _ float64) float64 { return math.Copysign(a, b) }},
	{"minimumnum", call("minimumnum", two), 0, leastNumber},
	{"minimum", call("minimum", two), 0, func(a, b, _ float64) float64 { return min(a, b) }},
	{"maximum", call("maximum", two), 0, func(a, b, _ float64) float64 { return max(a, b) }},
	{"minimum3", "%x = call $T @llvm.minimum($T %a, $T %b)\n  %r = call $T @llvm.minimum($T %c, $T %x)", 0, func(a, b, c float64) float64 {
		return min(a, b, c)
	}},
	{"minimummaximum", "%x = call $T @llvm.minimum($T %a, $T %b)\n  %r = call $T @llvm.maximum($T %x, $T %c)", 0, func(a, b, c float64) float64 {
		return max(min(a, b), c)
	}},
	{"maximumminimum", "%x = call $T @llvm.maximum($T %a, $T %b)\n  %r = call $T @llvm.minimum($T %x, $T %c)", 0, func(a, b, c float64) float64 {
		return min(max(a, b), c)
	}},
	{"atleastseven", "%r = call $T @llvm.maximum($T %a, $T $7)", 0, unary(func(a float64) float64 { return max(a, 7) })},
	{"subtractfromzero", "%r = fsub $T $-0, %a", 0, unary(func(a float64) float64 { return -a })},
	{"timesminusone", "%r = fmul $T %a, $-1", 0, unary(func(a float64) float64 { return -a })},
	{"negproduct", "%x = call $T @llvm.fabs($T %a)\n  %y = fmul $T %x, %b\n  %r = fneg $T %y", 0, func(a, b, _ float64) float64 {
		return -(math.Abs(a) * b)
	}},
	{"floor", call("floor", one), 0, unary(math.Floor)},
	{"ceil", call("ceil", one), 0, unary(math.Ceil)},
	{"trunc", call("trunc", one), 0, unary(math.Trunc)},
	{"roundeven", call("roundeven", one), 0, unary(math.RoundToEven)},
	{"round", call("round", one), 0, unary(math.Round)},
	{"fraction", "%s = call {$T, $I} @llvm.frexp($T %a)\n  %r = extractvalue {$T, $I} %s, 0", 0, unary(func(a float64) float64 {
		fraction, _ := math.Frexp(a)
		return fraction
	})},
	{"frexp", `%s = call {$T, $I} @llvm.frexp($T %a)
  %f = extractvalue {$T, $I} %s, 0
  %e = extractvalue {$T, $I} %s, 1
  %r = call $T @llvm.ldexp($T %f, $I %e)`, 0, unary(func(a float64) float64 { return a })},
	{"roughdiv", arithmetic("fdiv") + ", !fpmath !{float 2.5}", 3, quotient},
	{"roughsqrt", call("sqrt", one) + ", !fpmath !{float 2.5}", 2, unary(math.Sqrt)},
	{"roughseventh", "%r = fdiv $T %a, $7, !fpmath !{float 2.5}", 2, unary(func(a float64) float64 { return a / 7 })},
	{"roughinverse", "%r = fdiv $T $-1, %a, !fpmath !{float 2.5}", 2, unary(func(a float64) float64 { return -1 / a })},
	{"roughrsq", "%x = call contract $T @llvm.sqrt($T %a)\n  %r = fdiv contract $T $1, %x, !fpmath !{float 2.5}", 2, unary(func(a float64) float64 {
		return 1 / math.Sqrt(a)
	})},
	{"exp2", call("exp2", one), 1, unary(math.Exp2)},
	{"exp", call("exp", one), 2, unary(math.Exp)},
	{"exp10", call("exp10", one), 2, unary(func(a float64) float64 { return math.Pow(10, a) })},
	{"log2", call("log2", one), 1, logarithm(2)},
	{"log", call("log", one), 3, logarithm(math.E)},
	{"log10", call("log10", one), 3, logarithm(10)},
	{"cube", call("powi", one+", i32 3"), 2, unary(func(a float64) float64 { return a * a * a })},
}

var floatShapes = []shape{{0, 16, true}, {0, 32, true}, {0, 64, true}, {3, 16, true}, {3, 32, true}}

func floatTrial(name, body string, s shape, ulps int64, want func(a, b, c float64) float64, draw func(*rand.Rand) *big.Int) trial {
	constant := func(v string) string {
		if s.lanes > 0 {
			return fmt.Sprintf("splat (%v %s)", shape{0, s.bits, true}, v)
		}
		return v
	}
	body = strings.NewReplacer("$1", constant("1.0"), "$4", constant("4.0"), "$7", constant("7.0"),
		"$-0", constant("-0.0"), "$-1", constant("-1.0"), "$I", s.ints(32).String()).Replace(body)
	c := elementwise(name, body, s, []shape{s, s, s}, func(random *rand.Rand) ([]*big.Int, *big.Int) {
		row := []*big.Int{draw(random), draw(random), draw(random)}
		if name == "copysign" && math.IsNaN(decode(row[1], s.bits)) {
			return nil, nil
		}
		return row, encode(want(decode(row[0], s.bits), decode(row[1], s.bits), decode(row[2], s.bits)), s.bits)
	})
	c.accepts = within(ulps, s)
	return c
}

func TestFloats(t *testing.T) {
	for _, op := range floatOps {
		for _, s := range floatShapes {
			// A fused result that is rounded to a double first may round differently to a float.
			if op.ulps != 0 && s.bits == 64 || op.name == "fma" && s.bits == 32 {
				continue
			}
			floatTrial(op.name, op.body, s, op.ulps, op.want, func(random *rand.Rand) *big.Int { return edgeFloat(random, s.bits) }).run(t)
		}
	}
}

func flush(x float64) float64 {
	if math.Abs(float64(float32(x))) < 0x1p-126 {
		return math.Copysign(0, x)
	}
	return x
}

func TestFlushedFloats(t *testing.T) {
	keep := func(x float64) float64 { return x }
	for _, mode := range []struct {
		name          string
		output, input func(float64) float64
	}{{"preserve-sign,preserve-sign", flush, flush}, {"ieee,preserve-sign", keep, flush}, {"preserve-sign,ieee", flush, keep}} {
		for _, op := range floatOps {
			if !slices.Contains([]string{"fmul", "fdiv", "roughdiv", "sqrt", "log", "exp2", "roughrsq", "subtractfromzero"}, op.name) {
				continue
			}
			want := func(a, b, c float64) float64 { return mode.output(op.want(mode.input(a), mode.input(b), c)) }
			c := floatTrial(op.name+" "+mode.name, op.body, shape{0, 32, true}, op.ulps, want, func(random *rand.Rand) *big.Int { return edgeFloat(random, 32) })
			c.attributes = `"denormal-fp-math-f32"="` + mode.name + `"`
			if near := c.accepts; op.ulps != 0 {
				c.accepts = func(got, want *big.Int) bool {
					return near(got, want) || math.Abs(decode(got, 32)-decode(want, 32)) < 0x1.0001p-126
				}
			}
			c.run(t)
		}
	}
}

// A function whose mode is dynamic divides exactly in its caller's, and leaves that as it was.
func TestDynamicDenormals(t *testing.T) {
	for mode, round := range map[string]func(float64) float64{"preserve-sign": flush, "ieee": func(x float64) float64 { return x }} {
		c := floatTrial("dynamic "+mode, "%r = call $T @divide($T %a, $T %b)", shape{0, 32, true}, 0, func(a, b, _ float64) float64 {
			return round(float64(float32(round(round(a)/round(b)))) * 0.5)
		}, func(random *rand.Rand) *big.Int { return edgeFloat(random, 32) })
		c.attributes = `"denormal-fp-math-f32"="` + mode + `"`
		c.globals = `define float @divide(float %a, float %b) noinline "denormal-fp-math"="dynamic" {
  %q = fdiv float %a, %b
  %r = fmul float %q, 0.5
  ret float %r
}`
		c.run(t)
	}
}

// These are compared by their absolute error, on operands from 1/2 to 2.
func TestApproximations(t *testing.T) {
	for _, op := range []struct {
		name, body string
		want       func(a, b, c float64) float64
	}{
		{"sin", call("sin", one), unary(math.Sin)},
		{"cos", call("cos", one), unary(math.Cos)},
		{"pow", call("pow", two), func(a, b, _ float64) float64 { return math.Pow(a, b) }},
		{"powi", "%x = fneg $T %a\n  %n = fptosi $T %b to i32\n  %r = call $T @llvm.powi($T %x, i32 %n)", func(a, b, _ float64) float64 {
			return math.Pow(-a, math.Trunc(b))
		}},
		{"fdiv", arithmetic("fdiv afn"), quotient},
		{"rsq", "%x = call fast $T @llvm.sqrt($T %a)\n  %r = fdiv fast $T %b, %x", func(a, b, _ float64) float64 { return b / math.Sqrt(a) }},
		{"exp", "%r = call afn $T @llvm.exp($T %a)", unary(math.Exp)},
	} {
		for _, s := range floatShapes[:3] {
			if s.bits == 64 && op.name != "fdiv" && op.name != "rsq" {
				continue
			}
			c := floatTrial(op.name, op.body, s, 0, op.want, func(random *rand.Rand) *big.Int { return encode(0.5+1.5*random.Float64(), s.bits) })
			fraction, _ := layout(s.bits)
			c.accepts = func(got, want *big.Int) bool {
				return math.Abs(decode(got, s.bits)-decode(want, s.bits)) <= math.Ldexp(16, -fraction)
			}
			c.run(t)
		}
	}
}

func TestLoadExponent(t *testing.T) {
	for _, s := range floatShapes[:3] {
		for _, bits := range []int{8, 32, 64} {
			body := call("ldexp", fmt.Sprintf("$T %%a, i%d %%b", bits))
			c := elementwise(fmt.Sprint(bits), body, s, []shape{s, s.ints(bits)}, func(random *rand.Rand) ([]*big.Int, *big.Int) {
				x, n := edgeFloat(random, s.bits), edgeInteger(random, bits)
				return []*big.Int{x, n}, encode(math.Ldexp(decode(x, s.bits), int(clampSigned(signed(n, bits), 16).Int64())), s.bits)
			})
			c.accepts = within(0, s)
			c.run(t)
		}
	}
}

func TestHalfClasses(t *testing.T) {
	s := shape{0, 16, true}
	for _, mask := range []int{1, 2, 3, 0x60, 0x90, 0x1f8, 0x204, 0x23c, 0x155} {
		body := call("is.fpclass", fmt.Sprint("half %a, i32 ", mask))
		elementwise(fmt.Sprint(mask), body, s.ints(1), []shape{s}, func(random *rand.Rand) ([]*big.Int, *big.Int) {
			v := edgeFloat(random, 16)
			x, class := math.Abs(decode(v, 16)), 6
			for _, limit := range []float64{0x1p-24, 0x1p-14, math.Inf(1)} {
				class += int(truth(x >= limit).Int64())
			}
			if math.IsNaN(x) {
				class = int(v.Bit(9))
			} else if v.Bit(15) == 1 {
				class = 11 - class
			}
			return []*big.Int{v}, truth(mask>>class&1 != 0)
		}).run(t)
	}
}

// nearTie often leaves a number with the bits of a tie at some precision, and perhaps one far below.
func nearTie(random *rand.Rand, v *big.Int, below int) *big.Int {
	if below < 2 || random.IntN(2) == 0 {
		return v
	}
	tie := num().Or(shifted(num().Rsh(v, uint(below)), below), power(below-1))
	return tie.Add(tie, num().Mul(power(random.IntN(below-1)), big.NewInt(random.Int64N(3)-1)))
}

func TestFloatResizing(t *testing.T) {
	for _, from := range floatShapes[:3] {
		for _, to := range floatShapes[:3] {
			op := [...]string{"fpext", "", "fptrunc"}[1+cmp.Compare(from.bits, to.bits)]
			if op == "" {
				continue
			}
			long, _ := layout(from.bits)
			short, _ := layout(to.bits)
			c := elementwise(to.String(), "%r = "+op+" $T %a to $R", to, []shape{from}, func(random *rand.Rand) ([]*big.Int, *big.Int) {
				v := nearTie(random, edgeFloat(random, from.bits), long-short)
				return []*big.Int{v}, encode(decode(v, from.bits), to.bits)
			})
			c.accepts = within(0, to)
			c.run(t)
		}
	}
}

func TestConversions(t *testing.T) {
	for _, f := range floatShapes[:3] {
		for _, bits := range []int{1, 8, 32, 40, 64, 96, 160} {
			for _, sign := range []string{"s", "u"} {
				integerToFloat(f, f.ints(bits), sign).run(t, "gfx600", "gfx900", "gfx1201")
				floatToInteger(f, f.ints(bits), sign, false).run(t, "gfx600", "gfx900", "gfx1201")
				floatToInteger(f, f.ints(bits), sign, true).run(t, "gfx600", "gfx900", "gfx1201")
			}
		}
	}
}

func integerToFloat(f, i shape, sign string) trial {
	fraction, _ := layout(f.bits)
	return elementwise(sign+"itofp/"+f.String(), "%r = "+sign+"itofp $T %a to $R", f, []shape{i}, func(random *rand.Rand) ([]*big.Int, *big.Int) {
		v := edgeInteger(random, i.bits)
		v = field(nearTie(random, v, v.BitLen()-fraction-1), 0, i.bits)
		if random.IntN(3) == 0 {
			v = field(num().Neg(v), 0, i.bits)
		}
		x, _ := new(big.Float).SetPrec(uint(fraction + 1)).SetInt(pick(sign == "s", signed(v, i.bits), v)).Float64()
		return []*big.Int{v}, encode(x, f.bits)
	})
}

func floatToInteger(f, i shape, sign string, saturates bool) trial {
	name, body := "fpto"+sign+"i", "%r = fpto"+sign+"i $T %a to $R"
	if saturates {
		name += ".sat"
		body = call(name, one)
	}
	return elementwise(name+"/"+i.String(), body, i, []shape{f}, func(random *rand.Rand) ([]*big.Int, *big.Int) {
		v := edgeFloat(random, f.bits)
		x, exact := decode(v, f.bits), num()
		if !math.IsNaN(x) {
			big.NewFloat(max(-0x1p300, min(x, 0x1p300))).Int(exact)
		}
		nearest := pick(sign == "s", clampSigned(exact, i.bits), clampUnsigned(exact, i.bits))
		if !saturates && (math.IsNaN(x) || nearest.Cmp(exact) != 0) {
			return nil, nil
		}
		return []*big.Int{v}, nearest
	})
}
