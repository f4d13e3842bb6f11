package legalize

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// requireHardware fails for a function of doubles, for which there are no instructions.
func (p *Pass) requireHardware(in *mir.Instr) {
	if p.Type(in.Dst()) == mir.S64 {
		diag.Fail(in.Pos, "the GPU has no exponential, logarithm, power, sine or cosine of a double; "+
			"link a math library such as ROCm's ocml, or use float")
	}
}

// native applies the half or the float form of an instruction.
func (p *Pass) native(half, float isa.Op, x mir.Reg) mir.Reg {
	if p.Type(x) == mir.S16 {
		return p.Instruction(half, mir.S16, x)
	}
	return p.Instruction(float, mir.S32, x)
}

// twoFloats splits a positive constant into a float and a rest. The rest is positive too, so that the
// two products with an infinity do not cancel.
func (p *Pass) twoFloats(v float64) (head, tail mir.Reg) {
	leading := math.Float64frombits(math.Float64bits(v) &^ (1<<29 - 1))
	return p.float(mir.S32, leading), p.float(mir.S32, v-leading)
}

// halfExponential returns 2^(x * factor) for a half. A denormal float would round to zero anyway.
func (p *Pass) halfExponential(x mir.Reg, factor float64) mir.Reg {
	power := p.Instruction(isa.V_EXP_F32_e64, mir.S32, p.scale(p.Op(isa.G_FPEXT, mir.S32, x), factor))
	return p.Op(isa.G_FPTRUNC, mir.S16, power)
}

func (p *Pass) exp2(in *mir.Instr) mir.Reg {
	p.requireHardware(in)
	t, x := p.Type(in.Dst()), in.Reg(1)
	switch {
	case p.lacksHalves(t):
		return p.halfExponential(x, 1)
	case t == mir.S16 || p.flushes(t, ir.FlushOutputs):
		return p.native(isa.V_EXP_F16_e64, isa.V_EXP_F32_e64, x)
	}
	// v_exp_f32 gives no denormal.
	p.exactly()
	small := p.floatIs(mir.OLT, x, -126)
	power := p.Instruction(isa.V_EXP_F32_e64, t, p.Select(small, p.Same(isa.G_FADD, x, p.float(t, 64)), x))
	return p.Select(small, p.scale(power, 0x1p-64), power)
}

// exponential computes b^x as 2^n * 2^(x log2(b) - n), where the difference is found to full precision.
// Since n is bounded, beyond the range of floats the second factor overflows or vanishes by itself.
func (p *Pass) exponential(in *mir.Instr) mir.Reg {
	p.requireHardware(in)
	t, x, factor := p.Type(in.Dst()), in.Reg(1), math.Log2E
	if in.Op == isa.G_FEXP10 {
		factor = math.Ln10 / math.Ln2
	}
	switch {
	case t == mir.S16:
		return p.halfExponential(x, factor)
	case in.Flags&mir.ApproxFunc != 0 && in.Op == isa.G_FEXP:
		return p.Same(isa.G_FEXP2, p.scale(x, factor))
	}
	p.exactly()
	head, tail := p.twoFloats(factor)
	n := p.Same(isa.G_INTRINSIC_ROUNDEVEN, p.Same(isa.G_FMUL, x, head))
	n = p.Instruction(isa.V_MED3_F32_e64, t, n, p.float(t, -256), p.float(t, 256))
	power := p.Instruction(isa.V_EXP_F32_e64, t, p.fma(x, tail, p.fma(x, head, p.fneg(n))))
	return p.Same(isa.G_FLDEXP, power, p.Same(isa.G_FPTOSI, n))
}

func (p *Pass) log2(in *mir.Instr) mir.Reg {
	p.requireHardware(in)
	t, x := p.Type(in.Dst()), in.Reg(1)
	if t == mir.S16 || !p.mayBeDenormal(x) {
		return p.native(isa.V_LOG_F16_e64, isa.V_LOG_F32_e64, x)
	}
	// v_log_f32 takes a denormal for zero.
	p.exactly()
	small := p.floatIs(mir.OLT, x, 0x1p-126)
	return p.Same(isa.G_FSUB, p.Instruction(isa.V_LOG_F32_e64, t, p.scaleIf(small, x, 32)), p.floatIf(small, t, 32))
}

func (p *Pass) logarithm(in *mir.Instr) mir.Reg {
	x, factor := in.Reg(1), math.Ln2
	if in.Op == isa.G_FLOG10 {
		factor = math.Ln2 / math.Ln10
	}
	binary := p.Same(isa.G_FLOG2, x)
	if p.Type(x) == mir.S16 || p.isFromHalf(x) || in.Flags&mir.ApproxFunc != 0 {
		return p.scale(binary, factor)
	}
	p.exactly()
	head, tail := p.twoFloats(factor)
	return p.fma(binary, head, p.Same(isa.G_FMUL, binary, tail))
}

// power is 2^(y log2(x)), as in llc and in the shading languages: a negative x gives a NaN. The legacy
// multiplication makes zero times anything zero, so that x^0 and 1^y are 1.
func (p *Pass) power(in *mir.Instr) mir.Reg {
	p.requireHardware(in)
	t := p.Type(in.Dst())
	if t == mir.S16 {
		return p.throughFloat(in, mir.S32)
	}
	exponent := p.Instruction(isa.V_MUL_LEGACY_F32_e64, t, in.Reg(2), p.Instruction(isa.V_LOG_F32_e64, t, in.Reg(1)))
	return p.Instruction(isa.V_EXP_F32_e64, t, exponent)
}

func (p *Pass) integerPower(in *mir.Instr) mir.Reg {
	t, x, n := p.Type(in.Dst()), in.Reg(1), p.Resize(sext, mir.S32, in.Reg(2))
	if k, ok := p.ConstOf(n); ok {
		return p.constantPower(x, k)
	}
	if t == mir.S16 {
		return p.Op(isa.G_FPTRUNC, t, p.Same(in.Op, p.Op(isa.G_FPEXT, mir.S32, x), n))
	}
	p.requireHardware(in)
	size := p.Same(isa.G_FPOW, p.fabs(x), p.Same(isa.G_SITOFP, n))
	return p.Same(isa.G_OR, p.Same(isa.G_AND, x, p.Shift(isa.G_SHL, n, 31)), size)
}

// constantPower multiplies the squares of x that the bits of n select.
func (p *Pass) constantPower(x mir.Reg, n int64) mir.Reg {
	one := p.float(p.Type(x), 1)
	if n < 0 {
		return p.Same(isa.G_FDIV, one, p.constantPower(x, -n))
	}
	product := one
	for ; n != 0; n >>= 1 {
		if n&1 != 0 {
			product = p.times(product, x)
		}
		x = p.Same(isa.G_FMUL, x, x)
	}
	return product
}

// sineCosine gives the hardware its angle in turns.
func (p *Pass) sineCosine(in *mir.Instr) mir.Reg {
	p.requireHardware(in)
	turns := p.scale(in.Reg(1), 1/(2*math.Pi))
	if p.has(target.TrigReducedRange) {
		turns = p.native(isa.V_FRACT_F16_e64, isa.V_FRACT_F32_e64, turns)
	}
	if in.Op == isa.G_FSIN {
		return p.native(isa.V_SIN_F16_e64, isa.V_SIN_F32_e64, turns)
	}
	return p.native(isa.V_COS_F16_e64, isa.V_COS_F32_e64, turns)
}
