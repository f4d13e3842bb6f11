package legalize_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

var partShapes = []shape{
	{bits: 1}, {bits: 8}, {bits: 20}, {bits: 48}, {bits: 72}, {bits: 160},
	{lanes: 9, bits: 1}, {lanes: 2, bits: 8}, {lanes: 3, bits: 8}, {lanes: 4, bits: 8}, {lanes: 7, bits: 8}, {lanes: 16, bits: 8},
	{lanes: 2, bits: 16}, {lanes: 5, bits: 16}, {lanes: 5, bits: 24}, {lanes: 2, bits: 32}, {lanes: 3, bits: 32}, {lanes: 7, bits: 32},
	{lanes: 3, bits: 64}, {lanes: 2, bits: 128},
}

// wholeTrial has two operands of a shape, and a third that is an i32 below a limit.
func wholeTrial(name, body string, s, out shape, limit int, want func(a, b *big.Int, c int) *big.Int) trial {
	return trial{
		name: name + "/" + s.String(),
		body: strings.NewReplacer("$T", s.String(), "$E", shape{bits: s.bits}.String(), "$R", out.String()).Replace(body),
		in:   []string{s.String(), s.String(), "i32"},
		out:  out.String(),
		draw: func(random *rand.Rand) ([]*big.Int, *big.Int) {
			a, b, c := randomBits(random, s.size()), randomBits(random, s.size()), random.IntN(limit)
			return []*big.Int{a, b, big.NewInt(int64(c))}, field(want(a, b, c), 0, out.size())
		},
	}
}

func TestElements(t *testing.T) {
	for _, s := range partShapes {
		if s.lanes == 0 {
			continue
		}
		element := func(v *big.Int, i int) *big.Int { return field(v, i*s.bits, s.bits) }
		wholeTrial("extract", "%r = extractelement $T %a, i32 %c", s, shape{bits: s.bits}, s.lanes, func(a, _ *big.Int, c int) *big.Int {
			return element(a, c)
		}).run(t)
		body := "%e = extractelement $T %b, i32 1\n  %r = insertelement $T %a, $E %e, i32 %c"
		wholeTrial("insert", body, s, s, s.lanes, func(a, b *big.Int, c int) *big.Int {
			return num().Xor(a, shifted(num().Xor(element(a, c), element(b, 1)), c*s.bits))
		}).run(t)

		order := rand.New(rand.NewPCG(2, 2)).Perm(2 * s.lanes)[:s.lanes]
		mask := "i32 " + strings.ReplaceAll(strings.Trim(fmt.Sprint(order), "[]"), " ", ", i32 ")
		body = fmt.Sprintf("%%r = shufflevector $T %%a, $T %%b, %v <%s>", s.ints(32), mask)
		wholeTrial("shuffle", body, s, s, 1, func(a, b *big.Int, _ int) *big.Int {
			r, both := num(), num().Or(a, shifted(b, s.size()))
			for i, from := range order {
				r.Or(r, shifted(element(both, from), i*s.bits))
			}
			return r
		}).run(t)
	}
}

func TestCasts(t *testing.T) {
	for _, s := range partShapes {
		all := shape{bits: s.size()}
		body := "%x = sub $T zeroinitializer, %a\n  %y = bitcast $T %x to $R\n  %r = add $R %y, 1"
		wholeTrial("bitcast", body, s, all, 1, func(a, _ *big.Int, _ int) *big.Int {
			r := num()
			for at := 0; at < s.size(); at += s.bits {
				r.Or(r, shifted(field(num().Neg(field(a, at, s.bits)), 0, s.bits), at))
			}
			return plus(r, 1)
		}).run(t, "gfx600", "gfx900")
		for _, bits := range []int{1, 7, 16, 32, 50, 64, 128, 130} {
			ops := []string{"zext", "sext"}
			if bits < s.bits {
				ops = []string{"trunc"}
			}
			for _, op := range ops {
				if to := s.ints(bits); bits != s.bits && to.size() <= 32*slotDwords {
					elementwise(fmt.Sprint(op, bits), "%r = "+op+" $T %a to $R", to, []shape{s}, func(random *rand.Rand) ([]*big.Int, *big.Int) {
						v := edgeInteger(random, s.bits)
						return []*big.Int{v}, pick(op == "sext", signed(v, s.bits), v)
					}).run(t, "gfx900")
				}
			}
		}
	}
}

func TestPhis(t *testing.T) {
	const exchanges = `br label %loop
loop:
  %r = phi $T [%a, %entry], [%other, %loop]
  %other = phi $T [%b, %entry], [%next, %loop]
  %i = phi i32 [0, %entry], [%j, %loop]
  %next = xor $T %r, %other
  %j = add i32 %i, 1
  %more = icmp ult i32 %i, %c
  br i1 %more, label %loop, label %exit
exit:`
	for _, s := range partShapes {
		wholeTrial("loop", exchanges, s, s, 5, func(a, b *big.Int, c int) *big.Int {
			return [...]*big.Int{a, b, num().Xor(a, b)}[c%3]
		}).run(t)
	}
}

// Each lane stores %a into memory that is all ones, at an address with just the alignment. It reads the
// bytes on both sides, which must be as they were, and the value again.
func TestMemory(t *testing.T) {
	const body = `$BASE
  %own = getelementptr [96 x i8], $P %base, i32 $INDEX
  %at = getelementptr i8, $P %own, i32 $OFFSET
  %before = getelementptr i8, $P %at, i32 -1
  %after = getelementptr i8, $P %at, i32 $SIZE
  store volatile i8 -1, $P %before
  store volatile i8 -1, $P %after
  store volatile $T %a, $P %at, align $ALIGN
  %x = load volatile i8, $P %before
  %y = load volatile i8, $P %after
  %z = load volatile $T, $P %at, align $ALIGN
  %guards = and i8 %x, %y
  %intact = icmp eq i8 %guards, -1
  %r = select i1 %intact, $T %z, $T %b`
	for _, space := range []struct{ name, pointer, index, base string }{
		{"lds", "ptr addrspace(3)", "%lane", "%base = getelementptr i8, ptr addrspace(3) @lds, i32 0"},
		{"stack", "ptr addrspace(5)", "0", "%base = alloca [96 x i8], align 16, addrspace(5)"},
	} {
		for _, s := range partShapes {
			for _, align := range []int{1, 2, 4, 8, 16} {
				text := strings.NewReplacer("$BASE", space.base, "$P", space.pointer, "$INDEX", space.index, "$ALIGN", fmt.Sprint(align),
					"$OFFSET", fmt.Sprint(16+align), "$SIZE", fmt.Sprint((s.size()+7)/8)).Replace(body)
				c := wholeTrial(fmt.Sprint(space.name, align), text, s, s, 1, func(a, _ *big.Int, _ int) *big.Int { return a })
				c.globals = "@lds = addrspace(3) global [6144 x i8] poison, align 16"
				c.run(t, "gfx600", "gfx803", "gfx1100")
			}
		}
	}
}

func TestUnalignedGlobalLoads(t *testing.T) {
	for _, s := range partShapes {
		for _, align := range []int{1, 2, 4} {
			if s.size()%8 != 0 || s.size() > 28*8 {
				continue
			}
			body := fmt.Sprintf("%%at = getelementptr i8, ptr addrspace(1) %%pa, i32 %d\n  %%r = load $R, ptr addrspace(1) %%at, align %[1]d", align)
			wholeTrial(fmt.Sprint(s, align), body, shape{bits: 256}, s, 1, func(a, _ *big.Int, _ int) *big.Int {
				return field(a, 8*align, s.size())
			}).run(t, "gfx600", "gfx803", "gfx1100")
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ cpu, body, message string }{
		{"gfx600", "%r = load double, ptr %flat", "flat pointer"},
		{"gfx900", "%r = call double @llvm.sin(double %x)", "math library"},
	} {
		result := core.Compile("define double @f(ptr %flat, double %x) {\n"+c.body+"\nret double %r\n}", core.Options{CPU: c.cpu})
		if len(result.Diagnostics) != 1 || result.Diagnostics[0].Line != 2 || !strings.Contains(result.Diagnostics[0].Message, c.message) {
			t.Errorf("%s: got %v, want an error on line 2 about %q", c.body, result.Diagnostics, c.message)
		}
	}
}
