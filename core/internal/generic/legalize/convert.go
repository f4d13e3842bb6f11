package legalize

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Pass) floatExtend(in *mir.Instr) mir.Reg {
	t, x := p.Type(in.Dst()), in.Reg(1)
	if v, ok := p.normalOf(x); ok {
		return p.float(t, v)
	}
	if t == mir.S64 && p.Type(x) == mir.S16 {
		return p.Op(in.Op, t, p.Op(in.Op, mir.S32, x))
	}
	return 0
}

// sticky returns the high dword of an s64, made odd if the low one is not zero. Rounding that to at least
// two bits fewer gives the same as rounding the whole.
func (p *Pass) sticky(x mir.Reg) mir.Reg {
	low, high := p.Halves(x)
	return p.Same(isa.G_OR, high, p.With(isa.G_UMIN, low, 1))
}

// floatTruncate shortens a double on its way to a half, so that the step through a float does not round.
func (p *Pass) floatTruncate(in *mir.Instr) mir.Reg {
	t, x := p.Type(in.Dst()), in.Reg(1)
	if t != mir.S16 || p.Type(x) != mir.S64 {
		return 0
	}
	if in.Flags&mir.ApproxFunc == 0 {
		x = p.Join(mir.S64, p.Int(0), p.sticky(x))
	}
	return p.Op(in.Op, t, p.Op(in.Op, mir.S32, x))
}

func (p *Pass) integerToFloat(in *mir.Instr) mir.Reg {
	t, x, signed := p.Type(in.Dst()), in.Reg(1), in.Op == isa.G_SITOFP
	from, size := p.Type(x), p.Known.Unsigned(x)
	if signed {
		size = p.Known.Signed(x)
	}
	p.exactly()
	switch {
	case from == mir.S1 && signed:
		return p.floatIf(x, t, -1)
	case from == mir.S1:
		return p.floatIf(x, t, 1)
	case t == mir.S16:
		// An integer that a float must round is beyond the range of a half.
		return p.Op(isa.G_FPTRUNC, t, p.Op(in.Op, mir.S32, x))
	case from == mir.S32:
		return 0
	case size <= 32:
		return p.Op(in.Op, t, p.Resize(extensionFor(signed), mir.S32, x))
	case signed && p.Known.NonNegative(x):
		return p.Op(isa.G_UITOFP, t, x)
	case from != wholeDwords(from):
		return p.Op(in.Op, t, p.Op(extensionFor(signed), wholeDwords(from), x))
	case from != mir.S64:
		return p.wideToFloat(t, x, signed)
	}
	low, high := p.Halves(x)
	if t == mir.S64 {
		return p.Same(isa.G_FADD, p.Same(isa.G_FLDEXP, p.Op(in.Op, t, high), p.Int(32)), p.Op(isa.G_UITOFP, t, low))
	}
	if signed {
		// The first bit that differs from its neighbour ends the copies of the sign.
		high = p.Same(isa.G_XOR, high, p.Same(isa.G_FSHR, high, low, p.Int(31)))
	}
	spare := p.Same(isa.G_CTLZ, high)
	leading := p.Same(in.Op, p.sticky(p.Same(isa.G_SHL, x, spare)))
	return p.Same(isa.G_FLDEXP, leading, p.Same(isa.G_SUB, p.Int(32), spare))
}

// wideToFloat converts the leading 64 bits of a longer integer, with a sticky bit for the rest.
func (p *Pass) wideToFloat(t mir.Type, x mir.Reg, signed bool) mir.Reg {
	below := p.Type(x).Bits() - 64
	if signed {
		return p.Same(isa.G_FCOPYSIGN, p.wideToFloat(t, p.Same(isa.G_ABS, x), false), p.bits(x, below+32, 32, anyext))
	}
	spare := p.With(isa.G_UMIN, p.Op(isa.G_CTLZ, mir.S32, x), int64(below))
	x = p.Same(isa.G_SHL, x, spare)
	inexact := p.is(mir.NE, p.truncate(mir.Scalar(below), x), 0)
	leading := p.Same(isa.G_OR, p.part(x, below, mir.S64), p.Op(zext, mir.S64, inexact))
	return p.Same(isa.G_FLDEXP, p.Op(isa.G_UITOFP, t, leading), p.Same(isa.G_SUB, p.Int(below), spare))
}

func (p *Pass) floatToInteger(in *mir.Instr) mir.Reg {
	t, x, signed := p.Type(in.Dst()), in.Reg(1), in.Op == isa.G_FPTOSI
	from := p.Type(x)
	p.exactly()
	switch {
	case from == mir.S16:
		return p.Resize(extensionFor(signed), t, p.Op(in.Op, mir.S32, p.Op(isa.G_FPEXT, mir.S32, x)))
	case t == mir.S32:
		return 0
	case t != wholeDwords(t):
		return p.truncate(t, p.Op(in.Op, wholeDwords(t), x))
	case signed && t == mir.S64 && from == mir.S64 && p.has(target.RoundF64):
		// Only a double has the bits for the positive low dword of a negative number.
		x = p.Same(isa.G_INTRINSIC_TRUNC, x)
		high := p.Same(isa.G_FFLOOR, p.scale(x, 0x1p-32))
		return p.Join(t, p.lowDwordOf(x, high), p.Op(in.Op, mir.S32, high))
	case signed:
		sign := p.signMask(p.bits(x, from.Bits()-32, 32, anyext))
		return p.negateUnder(p.Op(sext, t, sign), p.Op(isa.G_FPTOUI, t, p.fabs(x)))
	case t == mir.S64:
		high := p.Op(in.Op, mir.S32, p.scale(x, 0x1p-32))
		return p.Join(t, p.lowDwordOf(x, p.Op(isa.G_UITOFP, from, high)), high)
	}
	_, exponent := p.frexp(x)
	excess := p.With(isa.G_SMAX, p.With(isa.G_SUB, exponent, 64), 0)
	leading := p.Op(in.Op, mir.S64, p.Same(isa.G_FLDEXP, x, p.negate(excess)))
	return p.Same(isa.G_SHL, p.Op(zext, t, leading), excess)
}

// lowDwordOf converts x - high * 2^32, which is exact.
func (p *Pass) lowDwordOf(x, high mir.Reg) mir.Reg {
	return p.Op(isa.G_FPTOUI, mir.S32, p.fma(high, p.float(p.Type(x), -1<<32), x))
}

func (p *Pass) floatToIntegerSaturating(in *mir.Instr) mir.Reg {
	t, x, signed := p.Type(in.Dst()), in.Reg(1), in.Op == isa.G_FPTOSI_SAT
	p.exactly()
	switch {
	case p.Type(x) == mir.S16:
		return p.Op(in.Op, t, p.Op(isa.G_FPEXT, mir.S32, x))
	case t.Bits() < 32:
		return p.clampTo(t, p.Op(in.Op, mir.S32, x), signed)
	case t == mir.S32:
		return p.Instruction(saturatingConversion(p.Type(x), signed), t, x)
	case !signed:
		r := p.Select(p.floatIs(mir.OGT, x, 0), p.Op(isa.G_FPTOUI, t, x), p.Const(t, 0))
		return p.Select(p.floatIs(mir.OGE, x, math.Ldexp(1, t.Bits())), p.Const(t, -1), r)
	}
	limit, least := math.Ldexp(1, t.Bits()-1), p.powerOfTwo(t, t.Bits()-1)
	r := p.Select(p.Compare(mir.ORD, x, x), p.Op(isa.G_FPTOSI, t, x), p.Const(t, 0))
	r = p.Select(p.floatIs(mir.OLE, x, -limit), least, r)
	return p.Select(p.floatIs(mir.OGE, x, limit), p.Not(least), r)
}

// saturatingConversion returns the instruction that converts to a dword. Each clamps, and makes a NaN zero.
func saturatingConversion(from mir.Type, signed bool) isa.Op {
	switch {
	case from == mir.S32 && signed:
		return isa.V_CVT_I32_F32_e64
	case from == mir.S32:
		return isa.V_CVT_U32_F32_e64
	case signed:
		return isa.V_CVT_I32_F64_e64
	}
	return isa.V_CVT_U32_F64_e64
}
