package legalize_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// ints are the operands of an integer operation of n bits, as unsigned and as signed numbers.
type ints struct {
	n               int
	a, b, c, sa, sb *big.Int
}

func num() *big.Int { return new(big.Int) }

func clamp(v, least, most *big.Int) *big.Int {
	return pick(v.Cmp(least) < 0, least, pick(v.Cmp(most) > 0, most, v))
}

func pick(condition bool, x, y *big.Int) *big.Int {
	if condition {
		return x
	}
	return y
}

func clampUnsigned(v *big.Int, n int) *big.Int { return clamp(v, num(), plus(power(n), -1)) }

func clampSigned(v *big.Int, n int) *big.Int {
	return clamp(v, num().Neg(power(n-1)), plus(power(n-1), -1))
}

func (x ints) amount() int { return int(num().Mod(x.c, big.NewInt(int64(x.n))).Int64()) }

func (x ints) both() *big.Int { return num().Or(shifted(x.a, x.n), x.b) }

func (x ints) reversed(unit int) *big.Int {
	r := num()
	for at := 0; at < x.n; at += unit {
		r.Or(shifted(r, unit), field(x.a, at, unit))
	}
	return r
}

func (x ints) divided(op string) *big.Int {
	if x.b.Sign() == 0 || op[0] == 's' && x.a.Cmp(power(x.n-1)) == 0 && x.sb.Cmp(big.NewInt(-1)) == 0 {
		return nil
	}
	quotient, rest := num().QuoRem(pick(op[0] == 's', x.sa, x.a), pick(op[0] == 's', x.sb, x.b), num())
	return pick(op[1] == 'd', quotient, rest)
}

func arithmetic(op string) string { return "%r = " + op + " $T %a, %b" }

func call(name, operands string) string { return "%r = call $R @llvm." + name + "(" + operands + ")" }

const (
	one   = "$T %a"
	two   = "$T %a, $T %b"
	three = "$T %a, $T %b, $T %c"
)

func overflows(op string) string {
	return "%s = call {$T, $B} @llvm." + op + `.with.overflow($T %a, $T %b)
  %v = extractvalue {$T, $B} %s, 0
  %o = extractvalue {$T, $B} %s, 1
  %r = select $B %o, $T %c, $T %v`
}

func (x ints) unlessClamped(v *big.Int, clamp func(*big.Int, int) *big.Int) *big.Int {
	return pick(clamp(v, x.n).Cmp(v) == 0, v, x.c)
}

func compares(predicate string) string {
	return "%o = icmp " + predicate + " $T %a, %b\n  %r = select $B %o, $T %c, $T %a"
}

func highProduct(extend string) string {
	return fmt.Sprintf(`%%x = %s $T %%a to $D
  %%y = %[1]s $T %%b to $D
  %%p = mul $D %%x, %%y
  %%h = lshr $D %%p, $N
  %%r = trunc $D %%h to $T`, extend)
}

var integerOps = []struct {
	name, body string
	want       func(ints) *big.Int
}{
	{"add", arithmetic("add"), func(x ints) *big.Int { return num().Add(x.a, x.b) }},
	{"sub", arithmetic("sub"), func(x ints) *big.Int { return num().Sub(x.a, x.b) }},
	{"mul", arithmetic("mul"), func(x ints) *big.Int { return num().Mul(x.a, x.b) }},
	{"logic", "%x = xor $T %a, %b\n %y = and $T %x, %c\n %r = or $T %y, %b", func(x ints) *big.Int { return num().Or(num().And(x.a, x.c), x.b) }},
	{"udiv", arithmetic("udiv"), func(x ints) *big.Int { return x.divided("udiv") }},
	{"urem", arithmetic("urem"), func(x ints) *big.Int { return x.divided("urem") }},
	{"sdiv", arithmetic("sdiv"), func(x ints) *big.Int { return x.divided("sdiv") }},
	{"srem", arithmetic("srem"), func(x ints) *big.Int { return x.divided("srem") }},
	{"umulh", highProduct("zext"), func(x ints) *big.Int { return field(num().Mul(x.a, x.b), x.n, x.n) }},
	{"smulh", highProduct("sext"), func(x ints) *big.Int { return field(num().Mul(x.sa, x.sb), x.n, x.n) }},
	{"umin", call("umin", two), func(x ints) *big.Int { return pick(x.a.Cmp(x.b) < 0, x.a, x.b) }},
	{"smax", call("smax", two), func(x ints) *big.Int { return pick(x.sa.Cmp(x.sb) > 0, x.a, x.b) }},
	{"abs", call("abs", one+", i1 false"), func(x ints) *big.Int { return num().Abs(x.sa) }},
	{"eq", compares("eq"), func(x ints) *big.Int { return pick(x.a.Cmp(x.b) == 0, x.c, x.a) }},
	{"ne", compares("ne"), func(x ints) *big.Int { return pick(x.a.Cmp(x.b) != 0, x.c, x.a) }},
	{"ule", compares("ule"), func(x ints) *big.Int { return pick(x.a.Cmp(x.b) <= 0, x.c, x.a) }},
	{"slt", compares("slt"), func(x ints) *big.Int { return pick(x.sa.Cmp(x.sb) < 0, x.c, x.a) }},
	{"scmp", call("scmp", two), func(x ints) *big.Int { return big.NewInt(int64(x.sa.Cmp(x.sb))) }},
	{"uaddo", overflows("uadd"), func(x ints) *big.Int { return x.unlessClamped(num().Add(x.a, x.b), clampUnsigned) }},
	{"usubo", overflows("usub"), func(x ints) *big.Int { return x.unlessClamped(num().Sub(x.a, x.b), clampUnsigned) }},
	{"umulo", overflows("umul"), func(x ints) *big.Int { return x.unlessClamped(num().Mul(x.a, x.b), clampUnsigned) }},
	{"saddo", overflows("sadd"), func(x ints) *big.Int { return x.unlessClamped(num().Add(x.sa, x.sb), clampSigned) }},
	{"ssubo", overflows("ssub"), func(x ints) *big.Int { return x.unlessClamped(num().Sub(x.sa, x.sb), clampSigned) }},
	{"smulo", overflows("smul"), func(x ints) *big.Int { return x.unlessClamped(num().Mul(x.sa, x.sb), clampSigned) }},
	{"uaddsat", call("uadd.sat", two), func(x ints) *big.Int { return clampUnsigned(num().Add(x.a, x.b), x.n) }},
	{"usubsat", call("usub.sat", two), func(x ints) *big.Int { return clampUnsigned(num().Sub(x.a, x.b), x.n) }},
	{"saddsat", call("sadd.sat", two), func(x ints) *big.Int { return clampSigned(num().Add(x.sa, x.sb), x.n) }},
	{"ssubsat", call("ssub.sat", two), func(x ints) *big.Int { return clampSigned(num().Sub(x.sa, x.sb), x.n) }},
	{"shl", "%r = shl $T %a, %c", func(x ints) *big.Int { return shifted(x.a, x.amount()) }},
	{"lshr", "%r = lshr $T %a, %c", func(x ints) *big.Int { return field(x.a, x.amount(), x.n) }},
	{"ashr", "%r = ashr $T %a, %c", func(x ints) *big.Int { return field(x.sa, x.amount(), x.n) }},
	{"ushlsat", call("ushl.sat", "$T %a, $T %c"), func(x ints) *big.Int { return clampUnsigned(shifted(x.a, x.amount()), x.n) }},
	{"sshlsat", call("sshl.sat", "$T %a, $T %c"), func(x ints) *big.Int { return clampSigned(shifted(x.sa, x.amount()), x.n) }},
	{"funnelleft", call("fshl", three), func(x ints) *big.Int { return field(x.both(), x.n-x.amount(), x.n) }},
	{"funnelright", call("fshr", three), func(x ints) *big.Int { return field(x.both(), x.amount(), x.n) }},
	{"rotate", call("fshl", "$T %a, $T %a, $T %c"), func(x ints) *big.Int {
		return field(num().Or(shifted(x.a, x.n), x.a), x.n-x.amount(), x.n)
	}},
	{"ctpop", call("ctpop", one), func(x ints) *big.Int { return big.NewInt(int64(strings.Count(x.a.Text(2), "1"))) }},
	{"ctlz", call("ctlz", one+", i1 false"), func(x ints) *big.Int { return big.NewInt(int64(x.n - x.a.BitLen())) }},
	{"cttz", call("cttz", one+", i1 false"), func(x ints) *big.Int { return big.NewInt(int64(num().Or(x.a, power(x.n)).TrailingZeroBits())) }},
	{"bitreverse", call("bitreverse", one), func(x ints) *big.Int { return x.reversed(1) }},
	{"bswap", call("bswap", one), func(x ints) *big.Int { return x.reversed(8) }},
}

var integerShapes = []shape{
	{bits: 1}, {bits: 5}, {bits: 16}, {bits: 24}, {bits: 32}, {bits: 48}, {bits: 64}, {bits: 65}, {bits: 128}, {bits: 224},
	{lanes: 3, bits: 1}, {lanes: 6, bits: 8}, {lanes: 3, bits: 16}, {lanes: 2, bits: 64},
}

func (s shape) splat(v any) string {
	if s.lanes > 0 {
		return fmt.Sprintf("splat (i%d %v)", s.bits, v)
	}
	return fmt.Sprint(v)
}

// integerTrial draws three operands, which adjust may then change.
func integerTrial(name, body string, s shape, want func(ints) *big.Int, adjust func(*rand.Rand, *ints)) trial {
	double := s.ints(2 * s.bits)
	body = strings.NewReplacer("$D", double.String(), "$N", double.splat(s.bits)).Replace(body)
	return elementwise(name, body, s, []shape{s, s, s}, func(random *rand.Rand) ([]*big.Int, *big.Int) {
		x := ints{n: s.bits, a: edgeInteger(random, s.bits), b: edgeInteger(random, s.bits), c: edgeInteger(random, s.bits)}
		adjust(random, &x)
		x.sa, x.sb = signed(x.a, x.n), signed(x.b, x.n)
		return []*big.Int{x.a, x.b, x.c}, want(x)
	})
}

// nearMultiple often makes a dividend a multiple of the divisor, or a neighbour of one.
func nearMultiple(random *rand.Rand, x *ints) {
	if x.b.Sign() != 0 && random.IntN(2) == 0 {
		x.a = field(plus(num().Sub(x.a, num().Mod(x.a, x.b)), random.Int64N(3)-1), 0, x.n)
	}
}

func isShift(name string) bool { return strings.Contains(name, "sh") }

func TestIntegers(t *testing.T) {
	for _, op := range integerOps {
		for _, s := range integerShapes {
			if op.name == "bswap" && s.bits%16 != 0 || op.name == "scmp" && s.bits == 1 {
				continue
			}
			integerTrial(op.name, op.body, s, op.want, func(random *rand.Rand, x *ints) {
				nearMultiple(random, x)
				if random.IntN(8) == 0 {
					x.b = x.a
				}
				if isShift(op.name) {
					x.c = big.NewInt(int64(x.amount()))
				}
			}).run(t)
		}
	}
}

func TestConstantShifts(t *testing.T) {
	for _, op := range integerOps {
		if !isShift(op.name) && !strings.HasPrefix(op.name, "funnel") || strings.HasSuffix(op.name, "sat") {
			continue
		}
		for _, bits := range []int{16, 32, 48, 64, 100, 128} {
			for _, k := range []int{0, 7, 16, 32, 40, bits - 1} {
				if k < bits {
					body := strings.ReplaceAll(op.body, "%c", fmt.Sprint(k))
					fix := func(_ *rand.Rand, x *ints) { x.c = big.NewInt(int64(k)) }
					integerTrial(fmt.Sprint(op.name, k), body, shape{bits: bits}, op.want, fix).run(t, "gfx900")
				}
			}
		}
	}
}

var divisions = []string{"udiv", "urem", "sdiv", "srem"}

func TestDivisionByConstants(t *testing.T) {
	divisors := []int64{1, -1, 3, 7, -7, 10, 14, 16, -16, 641, 1000000007, 1<<31 - 1, -1 << 31, 1<<32 + 1, 7 << 40, 1<<63 - 1, -1 << 63}
	for _, op := range divisions {
		for _, bits := range []int{8, 16, 32, 40, 64, 128} {
			for _, d := range divisors {
				divisor := big.NewInt(d)
				if clampSigned(divisor, bits).Cmp(divisor) != 0 || bits > 64 && d != 16 && d != 10 {
					continue
				}
				want := func(x ints) *big.Int { return x.divided(op) }
				integerTrial(fmt.Sprint(op, d), fmt.Sprintf("%%r = %s $T %%a, %d", op, d), shape{bits: bits}, want, func(random *rand.Rand, x *ints) {
					x.b = field(divisor, 0, bits)
					nearMultiple(random, x)
				}).run(t, "gfx900")
			}
		}
	}
}

func TestExactDivision(t *testing.T) {
	for _, op := range []string{"udiv", "sdiv"} {
		for _, bits := range []int{32, 64} {
			want := func(x ints) *big.Int { return x.divided(op) }
			integerTrial(op, "%r = "+op+" exact $T %a, 24", shape{bits: bits}, want, func(_ *rand.Rand, x *ints) {
				x.b = big.NewInt(24)
				v := pick(op == "sdiv", signed(x.a, bits), x.a)
				x.a = field(num().Sub(v, num().Rem(v, x.b)), 0, bits)
			}).run(t, "gfx900")
		}
	}
}

// Each size is at the limit of a shorter sequence, or just beyond it.
func TestDivisionOfKnownSizes(t *testing.T) {
	for _, op := range divisions {
		for _, sizes := range [][3]int{{32, 20, 31}, {32, 21, 4}, {32, 22, 22}, {64, 31, 32}, {64, 32, 32}, {64, 32, 60}, {64, 48, 8}, {64, 49, 49}, {64, 63, 32}} {
			bits, shift := sizes[0], map[byte]string{'u': "lshr", 's': "ashr"}[op[0]]
			body := fmt.Sprintf("%%x = %s $T %%a, %d\n  %%y = %[1]s $T %%b, %[3]d\n  %%r = %s $T %%x, %%y", shift, bits-sizes[1], bits-sizes[2], op)
			want := func(x ints) *big.Int {
				x.sa, x.sb = num().Rsh(x.sa, uint(bits-sizes[1])), num().Rsh(x.sb, uint(bits-sizes[2]))
				x.a, x.b = num().Rsh(x.a, uint(bits-sizes[1])), num().Rsh(x.b, uint(bits-sizes[2]))
				return x.divided(op)
			}
			integerTrial(fmt.Sprint(op, sizes[1], "by", sizes[2]), body, shape{bits: bits}, want, func(random *rand.Rand, x *ints) {
				short := ints{n: sizes[1], a: edgeInteger(random, sizes[1]), b: edgeInteger(random, sizes[2])}
				nearMultiple(random, &short)
				x.a, x.b = shifted(short.a, bits-sizes[1]), shifted(short.b, bits-sizes[2])
			}).run(t, "gfx900")
		}
	}
}
