package irgen

import (
	"math"
	"strings"
)

const floatPredicates = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"

func (b *body) floatStatement() {
	t := b.floatType()
	switch b.IntN(10) {
	case 0, 1, 2:
		b.keep(b.floatConversion(t))
	case 3, 4, 5:
		b.keep(b.floatIdiom(t))
	default:
		b.keep(b.floatOperation(t))
	}
}

// modified sometimes wraps a float in what an instruction's source modifiers can do.
func (b *body) modified(x *value) *value {
	if b.chance(15) {
		x = b.intrinsic("fabs", x)
	}
	if b.chance(15) {
		x = b.negate(x)
	}
	return x
}

func (b *body) negate(x *value) *value { return b.share(b.emit(x.typ, "fneg %o", x)) }

func (b *body) floatOperation(t typ) *value {
	x := b.modified(b.variable(t))
	next := func() *value { return b.modified(b.operand(t)) }
	switch b.IntN(14) {
	case 0, 1:
		return b.intrinsic("fma", x, next(), next())
	case 2, 3:
		return b.intrinsic(b.extremum(), x, next())
	case 4:
		return b.intrinsic(b.word("floor ceil trunc rint nearbyint round roundeven canonicalize fabs"), x)
	case 5:
		return b.intrinsic("copysign", oneOf(b, x, b.anyConstant(t)), b.withoutNaN(next()))
	case 6:
		exponent := b.narrow(t.ints(oneOf(b, 32, 32, 16)), oneOf(b, 4, 6, 9, 12, 32), true)
		return b.named(t, "ldexp."+t.mangled()+"."+exponent.typ.mangled(), x, exponent)
	case 7:
		if b.has(Division) && t.count() <= 4 {
			return oneOf(b, func() *value { return b.commuted("fdiv", x, next()) }, func() *value { return b.intrinsic("sqrt", x) })()
		}
	case 8:
		if b.has(Remainder) && t.count() <= 2 {
			return b.op("frem", x, next())
		}
	case 9:
		return b.floatTest(x)
	}
	return b.commuted(b.word("fadd fsub fmul"), x, next())
}

func (b *body) extremum() string {
	return b.word("minnum maxnum minnum maxnum minimum maximum minimumnum maximumnum")
}

func (b *body) floatTest(x *value) *value {
	t := x.typ
	switch b.IntN(4) {
	case 0:
		// Quiet and signalling NaNs are not told apart.
		classes := b.IntN(256)<<2 | 3*b.IntN(2)
		return b.named(t.ints(1), "is.fpclass."+t.mangled(), x, constant(i32, classes))
	case 1:
		test := b.compare(b.word(floatPredicates), b.intrinsic("fabs", x), floatConstant(t, math.Inf(1)))
		return b.commuted(b.word("and or"), test, b.compare(b.word("ord uno"), x, oneOf(b, x, floatConstant(t, 0))))
	}
	return b.compare(b.word(floatPredicates), x, b.modified(b.operand(t)))
}

func (b *body) convertFloat(x *value, to typ) *value {
	to = to.times(x.typ.lanes)
	if x.typ.bits == to.bits && x.typ != to {
		x = b.convertFloat(x, single)
	}
	if to.bits < x.typ.bits {
		return b.cast("fptrunc", x, to)
	}
	return b.cast("fpext", x, to)
}

func (b *body) floatConversion(t typ) *value {
	ints := t.ints(oneOf(b, 32, b.intType().bits, b.intType().bits))
	if ints.totalBits() > 8*maxLoad {
		ints = t.ints(32)
	}
	switch b.IntN(9) {
	case 0:
		return b.cast(b.word("sitofp uitofp"), b.variable(oneOf(b, ints, ints, ints, t.ints(1))), t)
	case 1:
		return b.cast(b.word("sitofp uitofp"), b.narrow(ints, b.narrowWidth(ints), b.chance(50)), t)
	case 2, 3:
		return b.toInteger(b.modified(b.variable(t)), ints)
	case 4:
		return b.named(ints, b.word("fptosi fptoui")+".sat."+ints.mangled()+"."+t.mangled(), b.variable(t))
	case 5:
		return b.cast("bitcast", b.withoutNaN(b.variable(t)), t.ints(t.bits))
	case 6:
		return b.quiet(b.cast("bitcast", b.variable(t.ints(t.bits)), t))
	}
	other := b.floatType()
	if other.scalar() == t.scalar() && t == t.scalar() && t != double {
		other = oneOf(b, double, single)
	}
	if other.bits*t.count() > 8*maxLoad || other == single && !b.has(Float|BFloat) {
		other = t
	}
	return b.convertFloat(b.modified(b.variable(t)), other)
}

// toInteger converts a float where it is in range, and guards either the operand or the result.
func (b *body) toInteger(x *value, to typ) *value {
	t, name := x.typ, b.word("fptosi fptoui")
	var fits *value
	if name == "fptosi" {
		fits = b.compare("olt", b.intrinsic("fabs", x), floatConstant(t, math.Ldexp(1, to.bits-1)))
	} else {
		fits = b.op("and", b.compare("ogt", x, floatConstant(t, -1)), b.compare("olt", x, floatConstant(t, math.Ldexp(1, to.bits))))
	}
	if name == "fptosi" && (to == i32 || to == i64) && t != double && b.chance(40) {
		// No float of these formats rounds up to the limit.
		return b.choose(fits, b.named(to, b.word("lrint. lround.")+to.mangled()+"."+t.mangled(), x), b.pick(to))
	}
	if b.chance(50) {
		return b.choose(fits, b.cast(name, x, to), b.pick(to))
	}
	return b.cast(name, b.choose(fits, x, floatConstant(t, 1)), to)
}

func (b *body) floatIdiom(t typ) *value {
	x := b.variable(t)
	switch b.IntN(11) {
	case 0:
		return b.floatClamp(b.commuted(b.word("fadd fmul"), x, b.pick(t)))
	case 1:
		return b.floatClamp(x)
	case 2:
		y := b.operand(t)
		return b.choose(b.compare(b.word(floatPredicates), x, y), oneOf(b, x, y, b.negate(x)), oneOf(b, x, y))
	case 3:
		product := b.modified(b.op("fmul", x, b.operand(t)))
		return b.commuted(b.word("fadd fsub"), product, b.operand(t))
	case 4:
		if y := b.floatOperation(t); y.typ == t {
			return b.negate(y)
		}
	case 5:
		special := floatConstant(t, oneOf(b, 0, math.Copysign(0, -1), 1, -1, 2, 4, 0.5))
		return b.commuted(b.word("fadd fsub fmul fmul fdiv"), oneOf(b, x, b.op("fadd", x, b.pick(t))), special)
	case 6:
		name := b.extremum()
		return b.intrinsic(name, b.intrinsic(oneOf(b, name, name, b.extremum()), b.modified(x), b.pick(t)), b.operand(t))
	case 7:
		return b.widened(x)
	case 8:
		return b.relaxed(t)
	case 9:
		return b.frexp(x)
	}
	return b.modified(b.choose(b.condition(), b.modified(x), b.modified(b.operand(t))))
}

func (b *body) floatClamp(x *value) *value {
	low, high := floatConstant(x.typ, 0), floatConstant(x.typ, 1)
	if b.chance(40) {
		low, high = b.anyConstant(x.typ), b.anyConstant(x.typ)
	}
	suffix := b.extremum()[len("min"):]
	if b.chance(50) {
		return b.intrinsic("max"+suffix, b.intrinsic("min"+suffix, x, high), low)
	}
	return b.intrinsic("min"+suffix, b.intrinsic("max"+suffix, x, low), high)
}

// widened computes in a wider format, as mixed-precision instructions do.
func (b *body) widened(x *value) *value {
	t, wide := x.typ, single
	if t.bits > 16 {
		wide = double
	}
	next := func() *value { return b.modified(b.convertFloat(b.modified(b.pick(t)), wide)) }
	y := b.convertFloat(x, wide)
	if b.chance(50) {
		y = b.intrinsic("fma", y, next(), next())
	} else {
		y = b.emit(y.typ, "%s %o, %v", b.word("fadd fsub fmul"), y, next())
	}
	return b.convertFloat(y, t)
}

// relaxed uses fast-math flags on small whole numbers, where no order of evaluation rounds.
func (b *body) relaxed(t typ) *value {
	small := func() *value { return b.modified(b.cast("sitofp", b.narrow(t.ints(32), 4, true), t)) }
	flags := strings.ReplaceAll(b.word("contract contract,nnan,ninf reassoc,contract,nsz fast"), ",", " ")
	var sum *value
	if b.chance(30) {
		sum = b.intrinsic("fmuladd", small(), small(), small())
	} else {
		// The sign of a zero is not fixed, so these values stay out of the pool.
		terms := []*value{b.emit(t, "fmul %s %o, %v", flags, small(), small()), small()}
		first := b.IntN(2)
		sum = b.emit(t, "%s %s %o, %v", b.word("fadd fsub"), flags, terms[first], terms[1-first])
	}
	return b.cast("fptosi", sum, t.ints(32))
}

func (b *body) frexp(x *value) *value {
	t := x.typ
	parts := b.named(structOf(t, t.ints(32)), "frexp."+t.mangled()+"."+t.ints(32).mangled(), x)
	finite := b.compare("olt", b.intrinsic("fabs", x), floatConstant(t, math.Inf(1)))
	b.keep(b.choose(finite, b.member(parts, 1), constant(t.ints(32), 0)))
	return b.member(parts, 0)
}
