package alu

import (
	"math"
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/emu/fp"
	"github.com/gfxc/gfxc/core/internal/target"
)

// floatUnit is an operation with the float modes that apply to it worked out.
type floatUnit struct {
	*Operation
	env Env
	// inner is the precision of the arithmetic, and outer that of the result.
	inner, outer fp.Context
	flushIn      [3]bool
	flushOut     bool
}

func (o *Operation) applyFloat(env Env, result *Lanes, src *[3]Lanes, exec, flags uint64) (flagsOut uint64) {
	u := floatUnit{Operation: o, env: env}
	u.resolveModes()
	as, bs := &src[0], &src[1]
	if o.Has(reversed) {
		as, bs = bs, as
	}
	if u.isPlainSingle() {
		exec = u.applyPlainSingle(result, as, bs, &src[2], exec)
	}
	for rest := exec; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros64(rest) & 63
		a, b, c := as[lane], bs[lane], src[2][lane]
		if o.Has(spread) {
			b = a >> o.Src[0].Bits
		}
		if o.Has(pair | spread) {
			result[lane] = u.half(a, c) | u.half(b, c)<<o.Dst.Bits
			continue
		}
		r, flag := u.evaluate(a, b, c, flags>>lane&1 != 0)
		if result[lane] = r; flag {
			flagsOut |= 1 << lane
		}
	}
	return flagsOut
}

// isPlainSingle reports whether the operation is the common f32 arithmetic that no mode or modifier alters.
func (u *floatUnit) isPlainSingle() bool {
	return (u.op == opAdd || u.op == opSub || u.op == opMul || u.op == opFMA && u.Table != MixedPrecision) &&
		u.inner == fp.Context{Format: fp.F32} && !u.flushIn[0] && !u.flushOut && !u.Clamp && u.Scale == 0 && !u.Has(zeroWins)
}

// applyPlainSingle is a short cut through Go's own arithmetic. It returns the lanes whose result is a
// NaN, which are left for the general way.
func (u *floatUnit) applyPlainSingle(result, as, bs, cs *Lanes, exec uint64) (left uint64) {
	for ; exec != 0; exec &= exec - 1 {
		lane := bits.TrailingZeros64(exec) & 63
		x, y := math.Float32frombits(uint32(as[lane])), math.Float32frombits(uint32(bs[lane]))
		switch u.op {
		case opAdd:
			x += y
		case opSub:
			x -= y
		case opMul:
			x *= y
		default:
			x = float32(u.inner.FMA(float64(x), float64(y), float64(math.Float32frombits(uint32(cs[lane])))))
		}
		if result[lane] = uint64(math.Float32bits(x)); x != x {
			left |= 1 << lane
		}
	}
	return left
}

// half computes one of the two results of a packing conversion.
func (u *floatUnit) half(a, c uint64) (r uint64) {
	if u.Has(floating) {
		r, _ = u.evaluate(a, a, c, false)
	} else {
		r = u.rareInteger(u.Src[0].Extend(a), 0, c)
	}
	return r & (1<<u.Dst.Bits - 1)
}

func (u *floatUnit) resolveModes() {
	for i := range u.Sources {
		u.flushIn[i] = u.flushes(u.Src[i].Float, 1) && u.op != opDivFMA
	}
	u.flushOut = u.flushes(u.Dst.Float, 2)
	u.outer = u.context(u.Dst.Float)
	u.inner = u.outer
	if u.Table == MixedPrecision && (u.op == opFMA || u.op == opUnfused) {
		u.inner = u.context(fp.F32)
	}
}

// MixedPrecision is the Table of a multiply-add that computes in f32 whatever its operands are.
const MixedPrecision = 1

func (u *floatUnit) context(format *fp.Format) fp.Context {
	c := fp.Context{Format: format}
	switch {
	case u.Has(towardZero):
		c.Rounding = fp.TowardZero
	case u.Has(Transcendental | Dot):
	case format == fp.F32:
		c.Rounding = fp.Rounding(u.env.Mode >> ModeRound32 & 3)
	case format == fp.F16, format == fp.F64:
		c.Rounding = fp.Rounding(u.env.Mode >> ModeRound64 & 3)
	}
	return c
}

// flushes takes the bit of a denormal mode that allows them: 1 for sources, 2 for results.
func (u *floatUnit) flushes(format *fp.Format, allowed uint32) bool {
	selects := u.op >= opMin && u.op <= opMedian
	switch {
	case format != fp.F16 && format != fp.F32 && format != fp.F64:
		return false
	case u.Has(noDenormals):
		return true
	case u.Has(withDenormals), selects && !u.target.Has(target.MinMaxFlushDenormals):
		return false
	case format == fp.F32:
		return u.env.Mode>>ModeDenormal32&allowed == 0
	}
	return u.env.Mode>>ModeDenormal64&allowed == 0
}

func (u *floatUnit) source(i int, code uint64) float64 {
	t := &u.Src[i]
	switch {
	case i >= u.Sources:
		return 0
	case t.Float == nil:
		return float64(int64(t.Extend(code)))
	case u.flushIn[i]:
		code = t.Float.Flush(code)
	}
	return t.Float.Decode(code)
}

func (u *floatUnit) evaluate(a, b, c uint64, flag bool) (result uint64, flagOut bool) {
	x, y, z := u.source(0, a), u.source(1, b), u.source(2, c)
	if u.Has(zeroWins) && (x == 0 || y == 0) && u.op != opLighting {
		x, y = 0, 0
	}
	var r float64
	switch u.op {
	case opCompare:
		return 0, u.Table&floatOrder(x, y) != 0
	case opClass:
		return 0, b>>class(x, u.Src[0].Float.BiasedExponent(a))&1 != 0
	case opAdd:
		r = u.inner.Add(x, y)
	case opSub:
		r = u.inner.Add(x, -y)
	case opMul:
		r = u.inner.Mul(x, y)
	case opFMA:
		r = u.narrow(u.inner.FMA(x, y, z))
	case opUnfused:
		r = u.narrow(u.inner.Add(u.flushed(u.inner.Mul(x, y)), z))
	case opMin, opMax, opMin3, opMax3, opMinMax, opMaxMin, opMedian, opLegacyMin, opLegacyMax:
		return u.finish(u.choose(x, y, z)), false
	case opDivScale:
		r, flagOut = u.divisionScale(x, y, z)
	case opDivFMA:
		r = u.divisionFMA(x, y, z, flag)
	case opDivFixup:
		return u.finish(u.divisionFixup(x, y, z)), false
	case opReciprocal, opInverseRoot, opRoot, opExp, opLog, opSin, opCos:
		return u.finish(u.approximate(x)), false
	case opConvertByte:
		r = float64(a >> u.Table & 0xff)
	case opConvertRandom:
		r = AddRandom(x, b, u.Dst.Float)
		u.outer.Rounding = fp.TowardZero
	case opInsertByte:
		at := b & 3 * 8
		return c&^(0xff<<at) | Type{Bits: 8}.Truncate(math.RoundToEven(x))<<at, false
	case opDot:
		r = u.dot(a, b, z)
	default:
		r = u.rareFloat(x, y, z)
	}
	if r != r {
		r = firstNaN(x, y, z)
	}
	return u.finish(r), flagOut
}

func (u *floatUnit) rareFloat(x, y, z float64) float64 {
	switch u.op {
	case opConvert:
		return x
	case opFloor, opConvertFloor:
		return math.Floor(x)
	case opCeil:
		return math.Ceil(x)
	case opTrunc:
		return math.Trunc(x)
	case opRoundEven:
		return math.RoundToEven(x)
	case opConvertHalfUp:
		return math.Floor(x + 0.5)
	case opConvertSixteenths:
		return x / 16
	case opNormalize:
		largest := float64(u.Dst.Saturate(math.MaxInt64))
		return math.RoundToEven(max(x, -1) * largest)
	case opFract:
		return u.fraction(x)
	case opScale:
		return u.inner.Scale(x, int(y))
	case opMantissa:
		mantissa, _ := math.Frexp(x)
		return mantissa
	case opExponent:
		_, exponent := math.Frexp(x)
		return float64(exponent)
	case opTrigTable:
		return twoOverPiSegment(x, int(uint32(y)&31))
	case opCube:
		return cubeFace(x, y, z)[u.Table]
	case opLighting:
		return lighting(x, y, z)
	}
	panic("alu: a float row names an integer opcode")
}

// narrow rounds the result of a mixed-precision operation to f32 before it goes on to f16.
func (u *floatUnit) narrow(x float64) float64 {
	if u.inner.Format == u.outer.Format {
		return x
	}
	return u.inner.Format.Decode(u.inner.Encode(x))
}

// flushed rounds an intermediate result and flushes it if it is denormal.
func (u *floatUnit) flushed(x float64) float64 {
	return u.inner.Format.Decode(u.inner.Format.Flush(u.inner.Encode(x)))
}

// finish applies the output modifiers and encodes a result.
func (u *floatUnit) finish(r float64) uint64 {
	format := u.Dst.Float
	if format == nil {
		return u.Dst.Truncate(r)
	}
	hasIEEEMode := u.target.Has(target.IEEEMode)
	if u.Scale != 0 && (!hasIEEEMode || u.flushOut && !u.modeBit(ModeIEEE)) {
		r = u.outer.Scale(format.Decode(u.outer.Encode(r)), u.Scale) + 0 // adding 0 turns -0 into +0
	}
	if u.Clamp {
		switch {
		case r > 1:
			r = 1
		case r <= 0, r != r && (!hasIEEEMode || u.modeBit(ModeDX10Clamp)):
			r = 0
		}
	}
	if format.Bits() <= 16 && u.modeBit(ModeF16Clamp) && r-r == 0 {
		largest := format.Decode(format.Largest())
		r = max(-largest, min(r, largest))
	}
	code := u.outer.Encode(r)
	if u.flushOut {
		return format.Flush(code)
	}
	return code
}

func (u *floatUnit) modeBit(bit uint) bool { return u.env.Mode>>bit&1 != 0 }

// firstNaN returns the result of an invalid operation, which passes on a NaN among its sources.
func firstNaN(x, y, z float64) float64 {
	for _, source := range [...]float64{x, y, z} {
		if source != source {
			return fp.Quiet(source)
		}
	}
	return fp.NaN()
}

func floatOrder(x, y float64) uint8 {
	switch {
	case x < y:
		return less
	case x == y:
		return equal
	case x > y:
		return greater
	}
	return unordered
}

// class returns the bit of v_cmp_class's mask that a value belongs to.
func class(x float64, biasedExponent int) uint {
	var size uint // from zero, through denormal and normal, to infinite
	switch {
	case fp.Signalling(x):
		return 0
	case x != x:
		return 1
	case math.IsInf(x, 0):
		size = 3
	case biasedExponent != 0:
		size = 2
	case x != 0:
		size = 1
	}
	if math.Signbit(x) {
		return 5 - size
	}
	return 6 + size
}

func (u *floatUnit) choose(x, y, z float64) float64 {
	switch u.op {
	case opLegacyMin, opLegacyMax:
		if u.op == opLegacyMin && x < y || u.op == opLegacyMax && x >= y {
			return x
		}
		return y
	case opMin, opMax:
		return u.extreme(x, y, u.op == opMax)
	case opMedian:
		if x == x && y == y && z == z {
			return max(min(x, y), min(max(x, y), z))
		}
	}
	inner := u.extreme(x, y, u.op == opMax3 || u.op == opMaxMin)
	return u.extreme(inner, z, u.op == opMax3 || u.op == opMinMax)
}

// extreme returns the larger or smaller of two values. A number beats a NaN, unless the NaN
// signals and the wave is in IEEE mode.
func (u *floatUnit) extreme(x, y float64, larger bool) float64 {
	signals := u.target.Has(target.IEEEMode) && u.modeBit(ModeIEEE)
	switch {
	case x == x && y == y && larger:
		return max(x, y)
	case x == x && y == y:
		return min(x, y)
	case signals && fp.Signalling(x):
		return fp.Quiet(x)
	case signals && fp.Signalling(y):
		return fp.Quiet(y)
	case u.Table == propagatesNaN, x != x && y != y:
		return firstNaN(x, y, 0)
	case x != x:
		return y
	}
	return x
}

func (u *floatUnit) fraction(x float64) float64 {
	r := u.inner.Add(x, -math.Floor(x))
	format := u.Dst.Float
	if format == fp.F64 && u.target.Has(target.FractBug) {
		return r
	}
	return min(r, format.Decode(format.Encode(1, fp.Nearest)-1))
}

func (u *floatUnit) dot(a, b uint64, sum float64) float64 {
	wide := fp.Context{Format: fp.F32}
	first, second := u.Element[0], u.Element[1]
	for at := uint(0); at < 32; at += first.Bits {
		sum = wide.FMA(first.Float.Decode(a>>at), second.Float.Decode(b>>at), sum)
	}
	return sum
}

// AddRandom prepares stochastic rounding of an f32: truncating the value that it returns to the
// format rounds x up with a probability that is its distance from the value below.
func AddRandom(x float64, random uint64, format *fp.Format) float64 {
	if x-x != 0 {
		return x
	}
	return fp.F32.Decode(fp.F32.Encode(x, fp.Nearest) + uint64(uint32(random)>>(9+format.Fraction)))
}
