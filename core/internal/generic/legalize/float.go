package legalize

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// throughFloat does an operation on halves in a wider type, and rounds the result at once. For a sum, a
// product or a root, a float has enough bits that rounding twice does no harm.
func (p *Pass) throughFloat(in *mir.Instr, wide mir.Type) mir.Reg {
	extend := func(x mir.Reg) mir.Reg { return p.Op(isa.G_FPEXT, wide, x) }
	if in.Op == isa.G_FCMP {
		return p.retyped(in, mir.S1, extend)
	}
	return p.Op(isa.G_FPTRUNC, mir.S16, p.retyped(in, wide, extend))
}

func (p *Pass) lacksHalves(t mir.Type) bool { return t == mir.S16 && !p.has(target.Insts16Bit) }

func (p *Pass) floatSubtract(in *mir.Instr) mir.Reg {
	if t := p.Type(in.Dst()); t == mir.S16 || t == mir.S32 {
		return 0
	}
	return p.Same(isa.G_FADD, in.Reg(1), p.fneg(in.Reg(2)))
}

func (p *Pass) fusedMultiplyAdd(in *mir.Instr) mir.Reg {
	if p.lacksHalves(p.Type(in.Dst())) {
		return p.throughFloat(in, mir.S64)
	}
	return 0
}

func (p *Pass) multiplyAdd(in *mir.Instr) mir.Reg {
	t := p.Type(in.Dst())
	if p.flushes(t, ir.FlushBoth) && (t == mir.S32 && p.has(target.MadMacF32) || t == mir.S16 && p.has(target.MadF16)) {
		return 0
	}
	return p.Same(isa.G_FADD, p.Same(isa.G_FMUL, in.Reg(1), in.Reg(2)), in.Reg(3))
}

// signBits returns the sign bits in the top dword of a float or a pair of halves.
func signBits(t mir.Type) int64 {
	switch t {
	case mir.S16:
		return 0x8000
	case mir.V2S16:
		return 0x80008000
	}
	return 0x80000000
}

// changeSign lowers G_FNEG and G_FABS. Pairs of halves stay together on every target.
func (p *Pass) changeSign(in *mir.Instr) mir.Reg {
	t := p.Type(in.Dst())
	switch {
	case t.IsVector() && t.Elem() != mir.S16:
		return p.eachElement(in, 1)
	case t.Lanes() > 2:
		return p.eachElement(in, 2)
	case !p.lacksHalves(t) && (t != mir.V2S16 || p.has(target.VOP3P)):
		return 0
	}
	op, mask := isa.G_XOR, signBits(t)
	if in.Op == isa.G_FABS {
		op, mask = isa.G_AND, ^mask
	}
	return p.part(p.With(op, p.extendedDword(in.Reg(1), 0, anyext), mask), 0, t)
}

func (p *Pass) copySign(in *mir.Instr) mir.Reg {
	t, sign := p.Type(in.Dst()), in.Reg(2)
	from := p.Type(sign).Bits()
	width := min(32, t.Bits(), from)
	sign = p.Shift(isa.G_SHL, p.bits(sign, from-width, width, anyext), min(32, t.Bits())-width)
	dwords := p.dwords(in.Reg(1), anyext)
	top := &dwords[len(dwords)-1]
	*top = p.blend(p.Const(mir.S32, ^signBits(t)), *top, sign)
	return p.fromDwords(t, dwords)
}

// The bits of the mask of G_IS_FPCLASS.
const (
	signalingNaN = 1 << iota
	quietNaN
	negativeInfinity
	negativeNormal
	negativeDenormal
	negativeZero
	positiveZero
	positiveDenormal
	positiveNormal
	positiveInfinity
)

// halfClasses divides the bit patterns of a half into ranges of one class. Each ends before its limit.
var halfClasses = [...]struct{ limit, class int64 }{
	{0x0001, positiveZero}, {0x0400, positiveDenormal}, {0x7c00, positiveNormal}, {0x7c01, positiveInfinity},
	{0x7e00, signalingNaN}, {0x8000, quietNaN},
	{0x8001, negativeZero}, {0x8400, negativeDenormal}, {0xfc00, negativeNormal}, {0xfc01, negativeInfinity},
	{0xfe00, signalingNaN}, {0x10000, quietNaN},
}

// classify tests a half's bits where no instruction does: extending it would change its class.
func (p *Pass) classify(in *mir.Instr) mir.Reg {
	if !p.lacksHalves(p.Type(in.Reg(1))) {
		return 0
	}
	mask, classes, width := in.Ops[2].Imm, halfClasses[:6], 15
	for i, c := range halfClasses[:6] {
		if (mask&c.class == 0) != (mask&halfClasses[6+i].class == 0) {
			classes, width = halfClasses[:], 16
		}
	}
	x, result := p.bits(in.Reg(1), 0, width, zext), p.Const(mir.S1, 0)
	var start int64
	for i, c := range classes {
		if mask&c.class == 0 {
			start = c.limit
		} else if i+1 == len(classes) || mask&classes[i+1].class == 0 {
			result = p.Same(isa.G_OR, p.is(mir.ULT, p.With(isa.G_SUB, x, start), c.limit-start), result)
		}
	}
	return result
}

// minMaxOp returns the hardware's minimum or maximum, as the function's mode makes it behave.
func (p *Pass) minMaxOp(op isa.Op) isa.Op {
	least := op == isa.G_FMINNUM || op == isa.G_FMINIMUMNUM || op == isa.G_FMINIMUM
	switch {
	case least && p.F.ABI.IEEE:
		return isa.G_FMINNUM_IEEE
	case least:
		return isa.G_FMINNUM
	case p.F.ABI.IEEE:
		return isa.G_FMAXNUM_IEEE
	}
	return isa.G_FMAXNUM
}

// minMaxNumber quiets the operands, since in IEEE mode the hardware answers a signaling NaN with a NaN.
func (p *Pass) minMaxNumber(in *mir.Instr) mir.Reg {
	op := p.minMaxOp(in.Op)
	if op == in.Op {
		return 0
	}
	quiet := func(x mir.Reg) mir.Reg {
		if !p.F.ABI.IEEE || !p.has(target.IEEEMode) || in.Flags&mir.NoNaNs != 0 || p.neverSignals(x, signalingDepth) {
			return x
		}
		return p.Same(isa.G_FCANONICALIZE, x)
	}
	return p.Same(op, quiet(in.Reg(1)), quiet(in.Reg(2)))
}

const signalingDepth = 4

// neverSignals reports whether no element of a float value can be a signaling NaN.
func (p *Pass) neverSignals(x mir.Reg, depth int) bool {
	t := p.Type(x)
	for i := range t.Lanes() {
		if !p.elementNeverSignals(x, i*t.Elem().Bits(), t.Elem(), depth) {
			return false
		}
	}
	return true
}

func (p *Pass) elementNeverSignals(x mir.Reg, offset int, t mir.Type, depth int) bool {
	x, offset = p.origin(x, offset, t.Bits())
	def := p.F.DefOf(x)
	if def.Is(isa.G_CONSTANT) {
		f, bits := formatOf(t), def.Ops[1].Imm>>offset
		return bits&f.infinity() != f.infinity() || bits&f.quietBit() != 0 || bits&(f.quietBit()-1) == 0
	}
	if def == nil || depth == 0 || p.Type(x).Elem() != t || offset%t.Bits() != 0 {
		return false
	}
	switch def.Op {
	case isa.G_FNEG, isa.G_FABS:
		return p.neverSignals(def.Reg(1), depth-1)
	case isa.G_SELECT:
		return p.neverSignals(def.Reg(2), depth-1) && p.neverSignals(def.Reg(3), depth-1)
	case isa.G_FADD, isa.G_FSUB, isa.G_FMUL, isa.G_FMA, isa.G_FMAD, isa.G_FCANONICALIZE, isa.G_FMINNUM_IEEE, isa.G_FMAXNUM_IEEE,
		isa.G_FFLOOR, isa.G_FCEIL, isa.G_INTRINSIC_TRUNC, isa.G_INTRINSIC_ROUNDEVEN, isa.G_FLDEXP,
		isa.G_FPEXT, isa.G_FPTRUNC, isa.G_SITOFP, isa.G_UITOFP,
		isa.V_RCP_F32_e64, isa.V_RSQ_F32_e64, isa.V_SQRT_F32_e64, isa.V_EXP_F32_e64, isa.V_LOG_F32_e64,
		isa.V_SIN_F32_e64, isa.V_COS_F32_e64, isa.V_DIV_FIXUP_F32_e64, isa.V_DIV_FIXUP_F64_e64:
		return true
	}
	return false
}

// minimumMaximum relies on the hardware's ordering -0 below +0, and adds only the NaN.
func (p *Pass) minimumMaximum(in *mir.Instr) mir.Reg {
	t, x, y := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	switch {
	case p.has(target.IEEEMinimumMaximum), (t == mir.S32 || t == mir.V2S16) && p.has(target.Minimum3F32):
		return 0
	case in.Flags&mir.NoNaNs != 0:
		return p.Same(p.minMaxOp(in.Op), x, y)
	case t == mir.V2S16:
		return p.eachElement(in, 1)
	case t == mir.S16 && p.has(target.Minimum3F32):
		return p.slice(p.Same(in.Op, p.Join(mir.V2S16, x, x), p.Join(mir.V2S16, y, y)), 0, 1)
	}
	f := formatOf(t)
	return p.Select(p.Compare(mir.ORD, x, y), p.Same(p.minMaxOp(in.Op), x, y), p.Const(t, f.infinity()|f.quietBit()))
}

func (p *Pass) roundToInteger(in *mir.Instr) mir.Reg {
	t, x := p.Type(in.Dst()), in.Reg(1)
	if t != mir.S64 || p.has(target.RoundF64) {
		return 0
	}
	p.exactly()
	switch in.Op {
	case isa.G_FCEIL:
		return p.fneg(p.Same(isa.G_FFLOOR, p.fneg(x)))
	case isa.G_INTRINSIC_TRUNC:
		return p.Same(isa.G_FCOPYSIGN, p.Same(isa.G_FFLOOR, p.fabs(x)), x)
	case isa.G_FFLOOR:
		nearest := p.Same(isa.G_INTRINSIC_ROUNDEVEN, x)
		return p.Same(isa.G_FSUB, nearest, p.floatIf(p.Compare(mir.OGT, nearest, x), t, 1))
	}
	// From 2^52 on a double has no fraction, so adding that much rounds one away.
	bias := p.floatIf(p.floatIs(mir.OLT, p.fabs(x), 1<<52), t, 1<<52)
	return p.Same(isa.G_FCOPYSIGN, p.Same(isa.G_FSUB, p.Same(isa.G_FADD, p.fabs(x), bias), bias), x)
}

// roundHalfAway adds the float just below one half. One half itself would carry that same float up to 1.
func (p *Pass) roundHalfAway(in *mir.Instr) mir.Reg {
	p.exactly()
	t, x := p.Type(in.Dst()), in.Reg(1)
	half := p.Same(isa.G_FCOPYSIGN, p.Const(t, floatBits(t, 0.5)-1), x)
	return p.Same(isa.G_INTRINSIC_TRUNC, p.Same(isa.G_FADD, x, half))
}

func (p *Pass) loadExponent(in *mir.Instr) mir.Reg {
	t, x, exponent := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	if p.lacksHalves(t) {
		return p.Op(isa.G_FPTRUNC, t, p.Same(in.Op, p.Op(isa.G_FPEXT, mir.S32, x), exponent))
	}
	// v_ldexp_f16 reads 16 bits of its exponent.
	if read := mir.Scalar(min(32, t.Bits())); p.Known.Signed(exponent) > read.Bits() {
		exponent = p.clampTo(read, exponent, true)
	}
	in.Ops[2].Reg = p.Resize(sext, mir.S32, exponent)
	return 0
}

func (p *Pass) splitExponent(in *mir.Instr) mir.Reg {
	t, x := p.Type(in.Dst()), in.Reg(2)
	var fraction, exponent mir.Reg
	if p.lacksHalves(t) {
		fraction, exponent = p.frexp(p.Op(isa.G_FPEXT, mir.S32, x))
		fraction = p.Op(isa.G_FPTRUNC, t, fraction)
	} else {
		fraction, exponent = p.frexp(x)
	}
	p.Replace(in, fraction, p.Resize(sext, p.Type(in.Reg(1)), exponent))
	return 0
}

func (p *Pass) frexp(x mir.Reg) (fraction, exponent mir.Reg) {
	t := p.Type(x)
	fraction = p.Instruction(formatOf(t).fraction, t, x)
	exponent = p.Instruction(formatOf(t).exponent, mir.Scalar(min(32, t.Bits())), x)
	if !p.has(target.FractBug) {
		return fraction, exponent
	}
	// The same erratum spoils both results for infinities and NaNs.
	finite := p.floatIs(mir.OLT, p.fabs(x), math.Inf(1))
	return p.Select(finite, fraction, x), p.Select(finite, exponent, p.Int(0))
}
