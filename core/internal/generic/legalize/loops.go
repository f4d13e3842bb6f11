package legalize

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// expandLoops replaces exact float remainders and divisions of more than 64 bits by loops of generic
// instructions, which the walk then legalizes.
func expandLoops(f *mir.Func) {
	expanded := false
	for _, block := range f.Blocks {
		// Going backwards, each split moves only the instructions up to the last one.
		for in := block.Last; in != nil; {
			previous := in.Prev
			switch {
			case needsLoop(f, in):
				expandLoop(f, in)
				expanded = true
			case needsReplay(f, in):
				replay(f, in)
				expanded = true
			}
			in = previous
		}
	}
	if expanded {
		f.SortBlocks()
	}
}

func needsLoop(f *mir.Func, in *mir.Instr) bool {
	switch in.Op {
	case isa.G_FREM:
		return in.Flags&mir.ApproxFunc == 0
	case isa.G_UDIV, isa.G_UREM, isa.G_SDIV, isa.G_SREM:
		if def := f.DefOf(in.Reg(2)); def.Is(isa.G_CONSTANT) && def.Ops[1].Imm > 0 && def.Ops[1].Imm&(def.Ops[1].Imm-1) == 0 {
			return false
		}
		return f.TypeOf(in.Dst()).Elem().Bits() > 64
	}
	return false
}

// needsReplay reports whether an instruction is a global wave sync that the hardware does not repeat by
// itself after a context switch has refused it.
func needsReplay(f *mir.Func, in *mir.Instr) bool {
	return !f.Target.Has(target.GFX9Insts) && strings.HasPrefix(f.IntrinsicName(in), "ds.gws.")
}

// replay repeats an instruction until it leaves MEM_VIOL clear, which is bit 8 of TRAPSTS.
func replay(f *mir.Func, in *mir.Instr) {
	const violation = 3 | 8<<6
	l := looper{Builder: mir.Builder{F: f, Block: in.Block, Pos: in.Pos}}
	rest, refused := f.SplitBefore(in), f.NewValue(mir.S32)
	l.begin()
	l.Machine(isa.S_SETREG_IMM32_B32, mir.Imm(0), mir.Imm(violation))
	in.MoveTo(l.Block, nil)
	l.Machine(isa.S_GETREG_B32, mir.Def(refused), mir.Imm(violation))
	l.Branch(l.compare(isa.G_ICMP, mir.NE, refused, l.int(0)), l.Block, rest)
}

// looper builds code that has loops of one block each.
type looper struct {
	mir.Builder
	before *mir.Block
}

// expandLoop turns an instruction into a copy of what loops before it compute, one for each element.
func expandLoop(f *mir.Func, in *mir.Instr) {
	l := looper{Builder: mir.Builder{F: f, Block: in.Block, Pos: in.Pos}}
	rest, t := f.SplitBefore(in), f.TypeOf(in.Dst())
	operands := []mir.Operand{in.Ops[0]}
	for i := range t.Lanes() {
		x, y := l.element(in.Reg(1), i), l.element(in.Reg(2), i)
		switch in.Op {
		case isa.G_FREM:
			x = l.floatRemainder(x, y)
		case isa.G_UDIV, isa.G_UREM:
			x = l.divide(x, y, isQuotient(in.Op))
		default:
			x = l.divideSigned(x, y, isQuotient(in.Op))
		}
		operands = append(operands, mir.Use(x))
	}
	l.Jump(rest)
	in.Op, in.Flags = isa.COPY, 0
	if t.IsVector() {
		in.Op = isa.G_BUILD_VECTOR
	}
	f.SetOps(in, operands...)
}

func (l *looper) element(x mir.Reg, i int) mir.Reg {
	if t := l.F.TypeOf(x); t.IsVector() {
		return l.Value(isa.G_EXTRACT_VECTOR_ELT, t.Elem(), x, l.int(i))
	}
	return x
}

func (l *looper) int(v int) mir.Reg { return l.Constant(mir.S32, int64(v)) }

func (l *looper) constant(t mir.Type, v int64) mir.Reg {
	return l.ValueOf(isa.G_CONSTANT, t, mir.Imm(v))
}

func (l *looper) same(op isa.Op, sources ...mir.Reg) mir.Reg {
	return l.Value(op, l.F.TypeOf(sources[0]), sources...)
}

func (l *looper) compare(op isa.Op, predicate mir.Predicate, x, y mir.Reg) mir.Reg {
	return l.ValueOf(op, mir.S1, mir.Pred(predicate), mir.Use(x), mir.Use(y))
}

func (l *looper) choose(condition, x, y mir.Reg) mir.Reg {
	return l.Value(isa.G_SELECT, l.F.TypeOf(x), condition, x, y)
}

// begin starts a loop, and replaces each variable by its phi.
func (l *looper) begin(variables ...*mir.Reg) {
	l.before = l.Block
	body := l.F.NewBlock()
	l.Jump(body)
	l.Block = body
	for _, v := range variables {
		*v = l.ValueOf(isa.G_PHI, l.F.TypeOf(*v), mir.Use(*v), mir.Label(l.before))
	}
}

// repeatWhilePositive ends a loop, given the next values of its variables. The first one counts down.
func (l *looper) repeatWhilePositive(next ...mir.Reg) {
	phi := l.Block.First
	for _, r := range next {
		l.F.AddOps(phi, mir.Use(r), mir.Label(l.Block))
		phi = phi.Next
	}
	exit := l.F.NewBlock()
	l.Branch(l.compare(isa.G_ICMP, mir.SGT, next[0], l.int(0)), l.Block, exit)
	l.Block = exit
}

// divide is long division in base 2. The dividend leaves x at the top as the quotient enters at the bottom.
func (l *looper) divide(x, y mir.Reg, wantQuotient bool) mir.Reg {
	t := l.F.TypeOf(x)
	zeros := l.Value(isa.G_CTLZ_ZERO_UNDEF, mir.S32, l.same(isa.G_OR, x, l.constant(t, 1)))
	count, rest := l.same(isa.G_SUB, l.int(t.Bits()), zeros), l.constant(t, 0)
	x = l.same(isa.G_SHL, x, zeros)

	l.begin(&count, &x, &rest)
	rest = l.same(isa.G_FSHL, rest, x, l.int(1))
	less, borrow := l.F.NewValue(t), l.F.NewValue(mir.S1)
	l.Emit(isa.G_USUBO, mir.Def(less), mir.Def(borrow), mir.Use(rest), mir.Use(y))
	rest = l.choose(borrow, rest, less)
	x = l.same(isa.G_OR, l.same(isa.G_SHL, x, l.int(1)), l.choose(borrow, l.constant(t, 0), l.constant(t, 1)))
	l.repeatWhilePositive(l.same(isa.G_SUB, count, l.int(1)), x, rest)
	if wantQuotient {
		return x
	}
	return rest
}

func (l *looper) divideSigned(x, y mir.Reg, wantQuotient bool) mir.Reg {
	sign := x
	if wantQuotient {
		sign = l.same(isa.G_XOR, x, y)
	}
	sign = l.same(isa.G_ASHR, sign, l.int(l.F.TypeOf(x).Bits()-1))
	result := l.divide(l.same(isa.G_ABS, x), l.same(isa.G_ABS, y), wantQuotient)
	return l.same(isa.G_SUB, l.same(isa.G_XOR, result, sign), sign)
}

func (l *looper) splitExponent(x mir.Reg) (fraction, exponent mir.Reg) {
	fraction, exponent = l.F.NewLike(x), l.F.NewValue(mir.S32)
	l.Emit(isa.G_FFREXP, mir.Def(fraction), mir.Def(exponent), mir.Use(x))
	return fraction, exponent
}

// floatRemainder is long division of the fractions, with digits so short that an estimate from the
// reciprocal is off by less than one. Each remainder is then below the divisor, and so exact. An infinite
// dividend or a zero divisor makes a NaN on the way.
func (l *looper) floatRemainder(x, y mir.Reg) mir.Reg {
	t := l.F.TypeOf(x)
	if t == mir.S16 {
		return l.Value(isa.G_FPTRUNC, t, l.floatRemainder(l.Value(isa.G_FPEXT, mir.S32, x), l.Value(isa.G_FPEXT, mir.S32, y)))
	}
	sizeX, sizeY := l.same(isa.G_FABS, x), l.same(isa.G_FABS, y)
	rest, exponentX := l.splitExponent(sizeX)
	divisor, exponentY := l.splitExponent(sizeY)
	inverse := l.same(isa.G_FDIV, l.constant(t, floatBits(t, 1)), divisor)
	l.F.DefOf(inverse).Flags = mir.ApproxFunc
	count := l.same(isa.G_SUB, exponentX, exponentY)

	l.begin(&count, &rest)
	digitBits := l.same(isa.G_SMIN, count, l.int(formatOf(t).fractionBits-4))
	rest = l.same(isa.G_FLDEXP, rest, digitBits)
	digit := l.same(isa.G_INTRINSIC_ROUNDEVEN, l.same(isa.G_FMUL, rest, inverse))
	rest = l.same(isa.G_FMA, l.same(isa.G_FNEG, digit), divisor, rest)
	rest = l.choose(l.compare(isa.G_FCMP, mir.OLT, rest, l.constant(t, 0)), l.same(isa.G_FADD, rest, divisor), rest)
	l.repeatWhilePositive(l.same(isa.G_SUB, count, digitBits), rest)

	result := l.same(isa.G_FCOPYSIGN, l.same(isa.G_FLDEXP, rest, exponentY), x)
	return l.choose(l.compare(isa.G_FCMP, mir.OLT, sizeX, sizeY), x, result)
}
