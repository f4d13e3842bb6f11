package translate

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// isBFloat reports whether arithmetic on a type is done in f32 and rounded back. That happens here, since
// generic types cannot tell bf16 from f16.
func (p *Pass) isBFloat(t ir.Type) bool {
	scalar := p.module.Scalar(t)
	if scalar > ir.Double && scalar < ir.Ptr {
		p.unsupported("arithmetic on " + p.module.TypeString(scalar))
	}
	return scalar == ir.BFloat
}

// float returns an operand of arithmetic.
func (p *Pass) float(v ir.Value) mir.Reg {
	if p.isBFloat(p.fn.TypeOf(v)) {
		return p.widenBFloat(p.reg(v))
	}
	return p.reg(v)
}

func (p *Pass) widenBFloat(x mir.Reg) mir.Reg {
	return p.with(isa.G_SHL, p.resize(isa.G_ANYEXT, 32, x), 16)
}

// operate applies a generic operation to the operands of an instruction.
func (p *Pass) operate(op isa.Op, in *ir.Inst, args []ir.Value) mir.Reg {
	var buffer [3]mir.Reg
	sources := buffer[:len(args)]
	for i, v := range args {
		sources[i] = p.float(v)
	}
	t, narrow := p.typeOf(in.Type), p.isBFloat(in.Type)
	from := p.F.TypeOf(sources[0]).Elem().Bits()
	if narrow {
		t = withElem(t, 32)
		if op == isa.G_FPTRUNC || (op == isa.G_SITOFP || op == isa.G_UITOFP) && from > 24 {
			return p.roundToBFloat(p.exactOrOdd(op, sources[0]))
		}
	}
	if op == isa.G_FPEXT && from == t.Elem().Bits() {
		return sources[0]
	}
	var r mir.Reg
	if op == isa.G_FMAD {
		r = p.multiplyAdd(p.flagsOf(in), sources[0], sources[1], sources[2])
	} else {
		r = p.flag(p.Value(op, t, sources...), p.flagsOf(in))
	}
	if narrow && op == isa.G_FMA && in.Flags&(ir.ApproxFunc|ir.AllowReassoc) == 0 {
		r = p.oddSum(r, sources[0], sources[1], sources[2])
	}
	if narrow {
		return p.roundToBFloat(r)
	}
	return r
}

// multiplyAdd is llvm.fmuladd: whichever of the fused and the unfused form is faster.
func (p *Pass) multiplyAdd(flags mir.Flags, x, y, z mir.Reg) mir.Reg {
	op := p.F.MultiplyAdd(p.F.TypeOf(x))
	if op == 0 {
		return p.flag(p.same(isa.G_FADD, p.flag(p.same(isa.G_FMUL, x, y), flags), z), flags)
	}
	return p.flag(p.same(op, x, y, z), flags)
}

// exactOrOdd converts a number to f32 such that a later rounding to fewer bits is as if done directly:
// an inexact result is the neighbour whose last bit is set.
func (p *Pass) exactOrOdd(op isa.Op, x mir.Reg) mir.Reg {
	t := p.F.TypeOf(x)
	switch {
	case op == isa.G_FPTRUNC && t.Elem() == mir.S32:
		return x
	case op != isa.G_FPTRUNC:
		x = p.Value(op, withElem(t, 64), p.stickLowBits(op, x))
	}
	nearest := p.Value(isa.G_FPTRUNC, withElem(t, 32), x)
	wanted, got := p.same(isa.G_FABS, x), p.same(isa.G_FABS, p.Value(isa.G_FPEXT, withElem(t, 64), nearest))
	truncated := p.same(isa.G_SUB, nearest, p.resize(isa.G_ZEXT, 32, p.compare(mir.OGT, got, wanted)))
	return p.same(isa.G_OR, truncated, p.resize(isa.G_ZEXT, 32, p.compare(mir.ONE, got, wanted)))
}

// stickLowBits rounds a large integer to odd at its 52nd bit, so that f64 holds it exactly.
func (p *Pass) stickLowBits(op isa.Op, x mir.Reg) mir.Reg {
	t, size := p.F.TypeOf(x), x
	if t.Elem().Bits() <= 53 {
		return x
	}
	if op == isa.G_SITOFP {
		size = p.same(isa.G_ABS, x)
	}
	zeros := p.same(isa.G_CTLZ, p.with(isa.G_OR, size, 1))
	lost := p.with(isa.G_LSHR, p.same(isa.G_LSHR, p.splat(t, -1), zeros), 52)
	sticky := p.same(isa.G_OR, x, p.same(isa.G_ADD, p.same(isa.G_AND, x, lost), lost))
	return p.same(isa.G_AND, sticky, p.with(isa.G_XOR, lost, -1))
}

// oddSum rounds to odd the f32 sum of x*y and z, which were bf16. It can pass for a tie between two bf16
// values only if the product is the larger term, and then the residue below is exact.
func (p *Pass) oddSum(sum, x, y, z mir.Reg) mir.Reg {
	residue := p.same(isa.G_FADD, p.same(isa.G_FMA, x, y, p.same(isa.G_FNEG, sum)), z)
	outward, zero := p.same(isa.G_XOR, residue, p.with(isa.G_AND, sum, -1<<31)), p.splat(p.F.TypeOf(sum), 0)
	truncated := p.same(isa.G_SUB, sum, p.resize(isa.G_ZEXT, 32, p.compare(mir.OLT, outward, zero)))
	return p.same(isa.G_OR, truncated, p.resize(isa.G_ZEXT, 32, p.compare(mir.ONE, residue, zero)))
}

func (p *Pass) roundToBFloat(x mir.Reg) mir.Reg {
	if p.t.Has(target.BF16Conversion) {
		return p.convertPairs(p.elements(x))
	}
	even := p.with(isa.G_AND, p.with(isa.G_LSHR, x, 16), 1)
	rounded := p.with(isa.G_ADD, p.same(isa.G_ADD, x, even), 0x7fff)
	quiet := p.with(isa.G_OR, x, 0x400000)
	return p.resize(isa.G_ANYEXT, 16, p.with(isa.G_LSHR, p.choose(p.compare(mir.UNO, x, x), quiet, rounded), 16))
}

func (p *Pass) convertPairs(elements []mir.Reg) mir.Reg {
	for i := 0; i < len(elements); i += 2 {
		pair := p.F.NewValue(mir.V2S16)
		p.Machine(isa.V_CVT_PK_BF16_F32_e64, mir.Def(pair), mir.Use(elements[i]), mir.Use(elements[min(i+1, len(elements)-1)]))
		copy(elements[i:], p.elements(pair))
	}
	return p.vector(elements)
}

func (p *Pass) splitFloat(results []mir.Reg, in *ir.Inst, args []ir.Value) []mir.Reg {
	p.require(in, args, "-f")
	fields, x := p.module.Type(in.Type).Fields, p.float(args[0])
	if len(fields) != 2 {
		p.wrongSignature(in)
	}
	fraction, exponent := p.pair(isa.G_FFREXP, p.F.TypeOf(x), p.typeOf(fields[1]), x)
	if p.isBFloat(fields[0]) {
		fraction = p.roundToBFloat(fraction)
	}
	return append(results, fraction, exponent)
}

// wholeAndFraction is llvm.modf. Both parts have the number's sign, and an infinity has no fraction.
func (p *Pass) wholeAndFraction(results []mir.Reg, in *ir.Inst, args []ir.Value) []mir.Reg {
	p.require(in, args, "-f")
	x := p.float(args[0])
	whole := p.same(isa.G_INTRINSIC_TRUNC, x)
	fraction := p.choose(p.compare(mir.OEQ, x, whole), p.splat(p.F.TypeOf(x), 0), p.same(isa.G_FSUB, x, whole))
	fraction = p.same(isa.G_FCOPYSIGN, fraction, x)
	if p.isBFloat(p.fn.TypeOf(args[0])) {
		fraction, whole = p.roundToBFloat(fraction), p.roundToBFloat(whole)
	}
	return append(results, fraction, whole)
}

// constrainedCompare is fcmp with its predicate in a string. Nothing traps, so the quiet and the signalling form agree.
func (p *Pass) constrainedCompare(in *ir.Inst, args []ir.Value) mir.Reg {
	p.require(in, args, "Iff-")
	predicate := slices.Index(ir.FloatPredicates[:], p.metadataText(args[2]))
	if predicate < 0 {
		p.wrongSignature(in)
	}
	return p.compare(mir.Predicate(predicate), p.float(args[0]), p.float(args[1]))
}
