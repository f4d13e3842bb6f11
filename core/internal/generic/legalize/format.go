package legalize

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// format describes a float type, and names the instructions that have no generic opcode.
type format struct {
	fractionBits, bias                 int
	rcp, rsq, sqrt, fraction, exponent isa.Op
}

var formats = [...]format{
	{10, 15, isa.V_RCP_F16_e64, isa.V_RSQ_F16_e64, isa.V_SQRT_F16_e64, isa.V_FREXP_MANT_F16_e64, isa.V_FREXP_EXP_I16_F16_e64},
	{23, 127, isa.V_RCP_F32_e64, isa.V_RSQ_F32_e64, isa.V_SQRT_F32_e64, isa.V_FREXP_MANT_F32_e64, isa.V_FREXP_EXP_I32_F32_e64},
	{52, 1023, isa.V_RCP_F64_e64, isa.V_RSQ_F64_e64, isa.V_SQRT_F64_e64, isa.V_FREXP_MANT_F64_e64, isa.V_FREXP_EXP_I32_F64_e64},
}

func formatOf(t mir.Type) *format { return &formats[t.Elem().Bits()/32] }

func (f *format) infinity() int64 { return int64(2*f.bias+1) << f.fractionBits }

func (f *format) quietBit() int64 { return 1 << (f.fractionBits - 1) }

// floatBits rounds a number to a float type. It must be zero, or no smaller than a normal number.
func floatBits(t mir.Type, v float64) int64 {
	f := formatOf(t)
	var sign int64
	if math.Signbit(v) {
		sign = -1 << (t.Bits() - 1)
	}
	fraction, exponent := math.Frexp(math.Abs(v))
	switch {
	case v == 0:
		return sign
	case math.IsInf(v, 0) || exponent > f.bias+1:
		return sign | f.infinity()
	}
	// The leading one of the significand adds one to the exponent's field.
	return sign | (int64(exponent+f.bias-2)<<f.fractionBits + int64(math.RoundToEven(math.Ldexp(fraction, f.fractionBits+1))))
}

func (p *Pass) float(t mir.Type, v float64) mir.Reg { return p.Const(t, floatBits(t, v)) }

// normalOf returns the value of a register that is a constant, normal float.
func (p *Pass) normalOf(x mir.Reg) (float64, bool) {
	bits, ok := p.ConstOf(x)
	f := formatOf(p.Type(x))
	field := bits & f.infinity()
	if !ok || field == 0 || field == f.infinity() {
		return 0, false
	}
	one := int64(1) << f.fractionBits
	v := math.Ldexp(float64(bits&(one-1)|one), int(field>>f.fractionBits)-f.bias-f.fractionBits)
	return math.Copysign(v, float64(bits)), true
}

// flushes reports whether the function's mode is sure to turn denormals of a type into zeros, in all of some places.
func (p *Pass) flushes(t mir.Type, places ir.Denormals) bool {
	return p.F.ABI.Denormals(t)&places == places
}

// isFromHalf reports whether a float is an extended half, and so far from the ends of its range.
func (p *Pass) isFromHalf(x mir.Reg) bool { return p.Def(x, isa.G_FPEXT) != nil }

func (p *Pass) mayBeDenormal(x mir.Reg) bool {
	return !p.flushes(p.Type(x), ir.FlushInputs) && !p.isFromHalf(x)
}

// exactly keeps an instruction's fast-math flags from the steps of its expansion, which depend on each
// rounding and may meet infinities that the result does not.
func (p *Pass) exactly() { p.Flags = 0 }

func (p *Pass) fneg(x mir.Reg) mir.Reg { return p.Same(isa.G_FNEG, x) }

func (p *Pass) fabs(x mir.Reg) mir.Reg { return p.Same(isa.G_FABS, x) }

func (p *Pass) fma(x, y, z mir.Reg) mir.Reg { return p.Same(isa.G_FMA, x, y, z) }

// scale multiplies a float by a constant.
func (p *Pass) scale(x mir.Reg, factor float64) mir.Reg {
	if factor == 1 {
		return x
	}
	return p.Same(isa.G_FMUL, x, p.float(p.Type(x), factor))
}

// scaleIf multiplies a float by a power of two where a condition holds.
func (p *Pass) scaleIf(condition, x mir.Reg, exponent int) mir.Reg {
	if p.IsConst(condition, 0) {
		return x
	}
	return p.Same(isa.G_FLDEXP, x, p.Select(condition, p.Int(exponent), p.Int(0)))
}

// floatIs compares a float with a constant.
func (p *Pass) floatIs(predicate mir.Predicate, x mir.Reg, v float64) mir.Reg {
	return p.Compare(predicate, x, p.float(p.Type(x), v))
}

// floatIf returns a constant where a condition holds, and zero elsewhere.
func (p *Pass) floatIf(condition mir.Reg, t mir.Type, v float64) mir.Reg {
	return p.Select(condition, p.float(t, v), p.Const(t, 0))
}
