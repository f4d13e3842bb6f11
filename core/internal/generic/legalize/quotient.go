package legalize

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Pass) floatDivide(in *mir.Instr) mir.Reg {
	t, x, y := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	if d, ok := p.normalOf(y); ok {
		fraction, exponent := math.Frexp(math.Abs(d))
		if exponent < formatOf(t).bias && (fraction == 0.5 || in.Flags&(mir.AllowReciprocal|mir.ApproxFunc|mir.LowAccuracy) != 0) {
			return p.Same(isa.G_FMUL, x, p.float(t, 1/d))
		}
	}
	numerator, _ := p.normalOf(x)
	approximate, rough, isInverse := in.Flags&mir.ApproxFunc != 0, in.Flags&mir.LowAccuracy != 0, math.Abs(numerator) == 1
	hasHalves, isRoot := t == mir.S16 && !p.lacksHalves(t), p.radicand(y, in.Flags) != 0
	switch {
	case approximate && p.lacksHalves(t):
		return p.throughFloat(in, mir.S32)
	case t == mir.S32 && (approximate || isInverse && rough && isRoot),
		hasHalves && (approximate || in.Flags&mir.AllowReciprocal != 0 || isInverse && (rough || isRoot)):
		return p.times(x, p.approximateInverse(y, in.Flags))
	}
	p.exactly()
	switch {
	case t == mir.S16:
		return p.divideHalves(x, y)
	case approximate:
		return p.divideUnscaled(x, y)
	case t == mir.S32 && rough:
		return p.divideRoughly(x, y)
	}
	return p.divideExactly(x, y)
}

// times multiplies a reciprocal by a numerator, which is often 1 or -1.
func (p *Pass) times(x, inverse mir.Reg) mir.Reg {
	switch v, _ := p.normalOf(x); v {
	case 1:
		return inverse
	case -1:
		return p.fneg(inverse)
	}
	return p.Same(isa.G_FMUL, x, inverse)
}

// radicand returns what a divisor is the square root of, if the two operations may be fused, or else 0.
func (p *Pass) radicand(y mir.Reg, flags mir.Flags) mir.Reg {
	if flags&mir.AllowContract == 0 {
		return 0
	}
	return p.radicands[y]
}

func (p *Pass) approximateInverse(y mir.Reg, flags mir.Flags) mir.Reg {
	t, x := p.Type(y), p.radicand(y, flags)
	f := formatOf(t)
	switch {
	case x == 0:
		return p.Instruction(f.rcp, t, y)
	case p.Def(y, f.sqrt) != nil || !p.mayBeDenormal(x):
		return p.Instruction(f.rsq, t, x)
	}
	p.exactly()
	small := p.floatIs(mir.OLT, x, 0x1p-126)
	return p.scaleIf(small, p.Instruction(f.rsq, t, p.scaleIf(small, x, 24)), 12)
}

// divideHalves refines a float quotient once, which brings it within 2^-24 or so. A quotient of halves is
// either on a boundary between two results, and then found exactly, or at least 2^-23 away from it.
func (p *Pass) divideHalves(x, y mir.Reg) mir.Reg {
	x, y = p.Op(isa.G_FPEXT, mir.S32, x), p.Op(isa.G_FPEXT, mir.S32, y)
	inverse := p.Instruction(isa.V_RCP_F32_e64, mir.S32, y)
	quotient := p.times(x, inverse)
	quotient = p.fma(p.fma(p.fneg(y), quotient, x), inverse, quotient)
	return p.Op(isa.G_FPTRUNC, mir.S16, p.Instruction(isa.V_DIV_FIXUP_F32_e64, mir.S32, quotient, y, x))
}

// divideRoughly is good to 2.5 ulp. It keeps the reciprocal away from denormals, which v_rcp_f32 flushes.
func (p *Pass) divideRoughly(x, y mir.Reg) mir.Reg {
	v, _ := p.normalOf(x)
	isInverse := math.Abs(v) == 1
	if p.flushes(mir.S32, ir.FlushBoth) {
		if isInverse {
			return p.times(x, p.Instruction(isa.V_RCP_F32_e64, mir.S32, y))
		}
		factor := p.Select(p.floatIs(mir.OGT, p.fabs(y), 0x1p96), p.float(mir.S32, 0x1p-32), p.float(mir.S32, 1))
		inverse := p.Instruction(isa.V_RCP_F32_e64, mir.S32, p.Same(isa.G_FMUL, y, factor))
		return p.Same(isa.G_FMUL, p.Same(isa.G_FMUL, x, inverse), factor)
	}
	exponentX := p.Int(0)
	if !isInverse {
		x, exponentX = p.frexp(x)
	}
	y, exponentY := p.frexp(y)
	quotient := p.times(x, p.Instruction(isa.V_RCP_F32_e64, mir.S32, y))
	return p.Same(isa.G_FLDEXP, quotient, p.Same(isa.G_SUB, exponentX, exponentY))
}

// refinedInverse takes two steps of Newton's method from v_rcp_f64, which gives 23 bits.
func (p *Pass) refinedInverse(y mir.Reg) mir.Reg {
	inverse := p.Instruction(isa.V_RCP_F64_e64, mir.S64, y)
	for range 2 {
		inverse = p.fma(p.fma(p.fneg(y), inverse, p.float(mir.S64, 1)), inverse, inverse)
	}
	return inverse
}

func (p *Pass) divideUnscaled(x, y mir.Reg) mir.Reg {
	inverse := p.refinedInverse(y)
	quotient := p.times(x, inverse)
	return p.fma(p.fma(p.fneg(y), quotient, x), inverse, quotient)
}

// divideExactly is the sequence that the division instructions were made for. v_div_scale moves the
// operands away from the ends of the range, Newton's method and exact residuals refine the quotient,
// v_div_fmas makes the last correction and scales back with one rounding, and v_div_fixup supplies the
// results for zeros, infinities and NaNs.
func (p *Pass) divideExactly(x, y mir.Reg) mir.Reg {
	t := p.Type(x)
	scale, finish, fixup := isa.V_DIV_SCALE_F32_e64, isa.V_DIV_FMAS_F32_e64, isa.V_DIV_FIXUP_F32_e64
	if t == mir.S64 {
		scale, finish, fixup = isa.V_DIV_SCALE_F64_e64, isa.V_DIV_FMAS_F64_e64, isa.V_DIV_FIXUP_F64_e64
	}
	// Where only inputs are flushed, v_div_fixup takes a denormal quotient for one. That is picked out
	// below, and must not come of an operand that should have been zero.
	flushesInputs := p.F.ABI.Denormals(t) == ir.FlushInputs
	if flushesInputs {
		x, y = p.Same(isa.G_FCANONICALIZE, x), p.Same(isa.G_FCANONICALIZE, y)
	}
	denominator, _ := p.divisionScale(scale, y, y, x)
	numerator, rescale := p.divisionScale(scale, x, y, x)
	var residual, inverse, quotient mir.Reg
	if t == mir.S32 {
		residual, inverse, quotient = p.refineFloat(numerator, denominator)
	} else {
		inverse = p.refinedInverse(denominator)
		quotient = p.Same(isa.G_FMUL, numerator, inverse)
		residual = p.fma(p.fneg(denominator), quotient, numerator)
		if p.has(target.DivScaleBug) {
			rescale = p.Same(isa.G_XOR, p.sameHighDword(x, numerator), p.sameHighDword(y, denominator))
		}
	}
	r := p.F.NewValue(t)
	p.Visit(p.Machine(finish, mir.Def(r), mir.Use(residual), mir.Use(inverse), mir.Use(quotient), mir.ImplicitUse(rescale)))
	r = p.Resolve(r)
	fixed := p.Instruction(fixup, t, r, y, x)
	if flushesInputs {
		return p.Select(p.OpOf(isa.G_IS_FPCLASS, mir.S1, mir.Use(r), mir.Imm(negativeDenormal|positiveDenormal)), r, fixed)
	}
	return fixed
}

func (p *Pass) divisionScale(op isa.Op, operand, y, x mir.Reg) (scaled, rescale mir.Reg) {
	scaled, rescale = p.F.NewValue(p.Type(x)), p.F.NewValue(mir.S1)
	p.Visit(p.Machine(op, mir.Def(scaled), mir.Def(rescale), mir.Use(operand), mir.Use(y), mir.Use(x)))
	return p.Resolve(scaled), p.Resolve(rescale)
}

func (p *Pass) sameHighDword(x, y mir.Reg) mir.Reg {
	return p.Compare(mir.EQ, p.bits(x, 32, 32, anyext), p.bits(y, 32, 32, anyext))
}

// refineFloat improves a reciprocal and then a quotient. Residuals may be denormal, so a function that
// may flush those keeps them for the while.
func (p *Pass) refineFloat(x, y mir.Reg) (residual, inverse, quotient mir.Reg) {
	minusY, fma := p.fneg(y), p.fma
	inverse = p.Instruction(isa.V_RCP_F32_e64, mir.S32, y)
	inverse = fma(fma(minusY, inverse, p.float(mir.S32, 1)), inverse, inverse)
	quotient = p.Same(isa.G_FMUL, x, inverse)
	switch own := p.F.ABI.Denormals32; {
	case own&ir.DynamicDenormals != 0:
		saved := p.F.NewValue(mir.S32)
		p.Machine(isa.S_GETREG_B32, mir.Def(saved), mir.Imm(floatDenormalField))
		defer p.Machine(isa.S_SETREG_B32, mir.Use(saved), mir.Imm(floatDenormalField))
	case own != 0:
		defer p.setFloatDenormals(own)
	}
	if p.F.ABI.Denormals32 != 0 {
		fma = p.fmaInMode
		p.setFloatDenormals(0)
	}
	quotient = fma(fma(minusY, quotient, x), inverse, quotient)
	return fma(minusY, quotient, x), inverse, quotient
}

// floatDenormalField is the field of MODE for floats as s_setreg names it: register 1, two bits from bit 4.
const floatDenormalField = 1 | 4<<6 | (2-1)<<11

func (p *Pass) setFloatDenormals(mode ir.Denormals) {
	if doubles := p.F.ABI.Denormals64; p.has(target.DenormModeInst) && doubles&ir.DynamicDenormals == 0 {
		p.Machine(isa.S_DENORM_MODE, mir.Imm(int64(mode.Kept()|doubles.Kept()<<2)))
	} else {
		p.Machine(isa.S_SETREG_IMM32_B32, mir.Imm(int64(mode.Kept())), mir.Imm(floatDenormalField))
	}
}

// fmaInMode names MODE as an operand, which holds the instruction between the writes of that register.
func (p *Pass) fmaInMode(x, y, z mir.Reg) mir.Reg {
	r := p.F.NewValue(mir.S32)
	p.Machine(isa.V_FMA_F32_e64, mir.Def(r), mir.Use(x), mir.Use(y), mir.Use(z), mir.ImplicitUse(mir.Mode))
	return r
}

// approximateRemainder is met only with the afn flag. Any other remainder has become a loop.
func (p *Pass) approximateRemainder(in *mir.Instr) mir.Reg {
	x, y := in.Reg(1), in.Reg(2)
	return p.fma(p.fneg(p.Same(isa.G_INTRINSIC_TRUNC, p.Same(isa.G_FDIV, x, y))), y, x)
}

func (p *Pass) squareRoot(in *mir.Instr) mir.Reg {
	root := p.expandRoot(in)
	if in.Flags&mir.AllowContract != 0 {
		p.radicands[root] = in.Reg(1)
	}
	return root
}

func (p *Pass) expandRoot(in *mir.Instr) mir.Reg {
	t, x := p.Type(in.Dst()), in.Reg(1)
	rough := in.Flags&mir.LowAccuracy != 0
	if t == mir.S16 || t == mir.S32 && (in.Flags&mir.ApproxFunc != 0 || rough && !p.mayBeDenormal(x)) {
		return p.Instruction(formatOf(t).sqrt, t, x)
	}
	p.exactly()
	// A small operand is scaled up, so that no residual underflows.
	threshold, exponent := 0x1p-64, 64
	if t == mir.S64 {
		threshold, exponent = 0x1p-767, 256
	}
	small := p.Const(mir.S1, 0)
	if !p.isFromHalf(x) {
		small = p.floatIs(mir.OLT, x, threshold)
	}
	x = p.scaleIf(small, x, exponent)
	if t == mir.S64 {
		return p.scaleIf(small, p.doubleRoot(x), -exponent/2)
	}
	root := p.Instruction(isa.V_SQRT_F32_e64, t, x)
	if !rough {
		root = p.correctRoot(x, root)
	}
	return p.scaleIf(small, root, -exponent/2)
}

// correctRoot rounds a root that is off by at most one ulp, by Tuckerman's test: r is the rounded root of
// x exactly if below(r) * r < x <= r * above(r). For a zero, an infinity or a NaN, neither comparison holds.
func (p *Pass) correctRoot(x, root mir.Reg) mir.Reg {
	below, above := p.With(isa.G_ADD, root, -1), p.With(isa.G_ADD, root, 1)
	tooLarge := p.floatIs(mir.OLE, p.fma(p.fneg(below), root, x), 0)
	tooSmall := p.floatIs(mir.OGT, p.fma(p.fneg(above), root, x), 0)
	return p.Select(tooSmall, above, p.Select(tooLarge, below, root))
}

// doubleRoot refines the root and half its reciprocal together (Goldschmidt), and then corrects the root
// twice by its exact residual (Markstein).
func (p *Pass) doubleRoot(x mir.Reg) mir.Reg {
	inverse := p.Instruction(isa.V_RSQ_F64_e64, mir.S64, x)
	root, half := p.Same(isa.G_FMUL, x, inverse), p.scale(inverse, 0.5)
	defect := p.fma(p.fneg(half), root, p.float(mir.S64, 0.5))
	root, half = p.fma(root, defect, root), p.fma(half, defect, half)
	for range 2 {
		root = p.fma(p.fma(p.fneg(root), root, x), half, root)
	}
	ownRoot := p.OpOf(isa.G_IS_FPCLASS, mir.S1, mir.Use(x), mir.Imm(negativeZero|positiveZero|positiveInfinity))
	return p.Select(ownRoot, x, root)
}
