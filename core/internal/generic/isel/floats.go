package isel

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/generic/rules"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// floatOperation selects floating-point arithmetic and conversions.
func (p *Pass) floatOperation(in *mir.Instr) bool {
	if !in.IsFloatOperation() {
		return false
	}
	var buffer [3]mir.Reg
	regs := sourcesOf(buffer[:0], in)
	switch {
	case in.Op == isa.G_FNEG || in.Op == isa.G_FABS:
		p.changeSign(in)
	case in.Op == isa.G_FCANONICALIZE:
		p.canonicalize(in)
	case p.isScalar(in.Dst()) || !p.absorbIntoFloat(in, regs):
		p.byRule(in, regs...)
	}
	return true
}

func (p *Pass) absorbIntoFloat(in *mir.Instr, regs []mir.Reg) bool {
	if p.typeOf(in.Dst()) == mir.S32 {
		switch in.Op {
		case isa.G_FMA, isa.G_FMAD:
			return p.mixed(in, regs)
		case isa.G_UITOFP, isa.G_SITOFP:
			return p.convertByte(in.Dst(), regs[0])
		case isa.G_FMINNUM, isa.G_FMINNUM_IEEE:
			if p.floatMedian(in) {
				return true
			}
		}
	}
	if in.Op == isa.G_FPTRUNC && p.convertShort(in.Dst(), regs[0]) {
		return true
	}
	return len(regs) == 2 && p.fuse(in, regs)
}

// convertShort makes a half of a 16-bit integer without the float between them, which is exact.
func (p *Pass) convertShort(dst, x mir.Reg) bool {
	op, float, size := isa.V_CVT_F16_I16_e64, p.absorbable(x, isa.G_SITOFP), p.known.Signed
	if float == nil {
		op, float, size = isa.V_CVT_F16_U16_e64, p.absorbable(x, isa.G_UITOFP), p.known.Unsigned
	}
	if float == nil || p.typeOf(dst) != mir.S16 || !op.On(p.t) || size(float.Reg(1)) > 16 {
		return false
	}
	p.valu(op, dst, float.Reg(1))
	return true
}

func (p *Pass) changeSign(in *mir.Instr) {
	dst, t := in.Dst(), p.typeOf(in.Dst())
	x, mods := p.withoutSigns(dst, 0, true)
	if p.isScalar(dst) && !p.isScalar(x) {
		x, mods = in.Reg(1), isa.ModNeg<<toIndex(in.Op == isa.G_FABS)
	}
	if product := p.absorbable(x, isa.G_FMUL); product != nil && x == in.Reg(1) && mods == isa.ModNeg && p.negateProduct(dst, product) {
		return
	}
	bits := int64(math.MinInt32)
	if t == mir.S16 {
		bits = 0x8000
	} else if t == mir.V2S16 {
		bits |= 0x8000
	}
	scalarOp, vectorOp := isa.S_XOR_B32, isa.V_XOR_B32_e64
	switch mods {
	case 0:
		bits = 0
	case isa.ModAbs:
		scalarOp, vectorOp, bits = isa.S_AND_B32, isa.V_AND_B32_e64, ^bits
	case isa.ModAbs | isa.ModNeg:
		scalarOp, vectorOp = isa.S_OR_B32, isa.V_OR_B32_e64
	}
	change := func(dst mir.Reg, o mir.Operand) {
		if p.isScalar(dst) {
			p.saluOf(scalarOp, dst, o, mir.Imm(bits))
		} else {
			p.plain(vectorOp, dst, mir.Imm(bits), o)
		}
	}
	if t.Dwords() == 1 {
		change(dst, p.operand(x))
		return
	}
	p.sequence(dst, t.Dwords(), func(i int) mir.Operand {
		if t.Elem() == mir.S64 && i%2 == 0 {
			return p.half(x, i)
		}
		r := p.temporary(p.F.BankOf(dst), 1)
		change(r, p.half(x, i))
		return mir.Use(r)
	})
}

// negateProduct selects a product with one factor negated. That rounds alike unless the rounding is directed.
func (p *Pass) negateProduct(dst mir.Reg, product *mir.Instr) bool {
	if p.isScalar(dst) || p.isScalar(product.Dst()) || p.typeOf(dst).IsVector() || !p.F.CanMove(product) {
		return false
	}
	op := rules.Find(p.F, product).Vector.For(p.t)
	x, y := p.sourceFor(op, isa.Src0, product.Reg(1)), p.sourceFor(op, isa.Src1, product.Reg(2))
	x.mods ^= isa.ModNeg
	p.valuOf(op, dst, 0, x, y)
	return true
}

// canonicalize quiets a NaN and flushes a denormal. A maximum does both, except that older chips never
// flush in one, and without the IEEE bit none quiets.
func (p *Pass) canonicalize(in *mir.Instr) {
	x, t, abi := in.Reg(1), p.typeOf(in.Dst()), &p.F.ABI
	flushes := abi.Denormals(t) != 0
	if p.isScalar(in.Dst()) || t.IsVector() || (abi.IEEE || !p.t.Has(target.IEEEMode)) && (!flushes || p.t.Has(target.MinMaxFlushDenormals)) {
		p.byRule(in, x, x)
		return
	}
	op, one := isa.V_MUL_F32_e64, int64(math.Float32bits(1))
	if t == mir.S16 {
		op, one = isa.V_MUL_F16_e64, 0x3c00
	} else if t == mir.S64 {
		op, one = isa.V_MUL_F64_e64, int64(math.Float64bits(1))
	}
	p.valuOf(op, in.Dst(), 0, source{Operand: mir.Imm(one)}, p.sourceFor(op, isa.Src1, x))
}

// mixed selects a multiply-add that widens f16 sources itself. The unfused one flushes all denormals.
func (p *Pass) mixed(in *mir.Instr, regs []mir.Reg) bool {
	op := isa.V_FMA_MIX_F32
	if in.Op == isa.G_FMAD {
		op = isa.V_MAD_MIX_F32
	}
	if !op.On(p.t) || in.Op == isa.G_FMAD && p.F.ABI.Denormals64 != ir.FlushBoth {
		return false
	}
	var sources [3]source
	widens := false
	for k, r := range regs {
		r, mods := p.withoutSigns(r, 0, true)
		if wide := p.def(r, isa.G_FPEXT); wide != nil && p.operand(wide.Reg(1)).Reg != 0 {
			var high bool
			r, mods = p.withoutSigns(wide.Reg(1), mods, true)
			r, high = p.halfOf(r)
			mods, widens = mods|isa.ModOpSelHi|int64(toIndex(high)*isa.ModOpSel), true
		}
		sources[k] = source{p.operand(r), mods}
	}
	if !widens {
		return false
	}
	for k := range sources {
		if o := &sources[k].Operand; o.IsImm() && o.Imm != 0 { // the table types all three as f16
			*o = p.inRegister(mir.SGPR, 1, *o)
		}
	}
	p.valuOf(op, in.Dst(), 0, sources[:]...)
	return true
}

// convertByte converts one byte of a register without extracting it first.
func (p *Pass) convertByte(dst, x mir.Reg) bool {
	if p.known.Unsigned(x) > 8 {
		return false
	}
	x, index := p.lowBits(x, 8), int64(0)
	field := p.def(x, isa.G_LSHR)
	if ubfx := p.def(x, isa.G_UBFX); ubfx != nil && p.isConstant(ubfx.Reg(3), 8) {
		field = ubfx
	}
	if field != nil && p.typeOf(x) == mir.S32 {
		if n, ok := p.constant(field.Reg(2)); ok && n%8 == 0 && n >= 0 && n < 32 {
			x, index = field.Reg(1), n/8
		}
	}
	ops := [...]isa.Op{isa.V_CVT_F32_UBYTE0_e64, isa.V_CVT_F32_UBYTE1_e64, isa.V_CVT_F32_UBYTE2_e64, isa.V_CVT_F32_UBYTE3_e64}
	p.valu(ops[index], dst, x)
	return true
}

// floatMedian finds min(max(x, low), high) with constant bounds. For a quiet NaN both give low.
func (p *Pass) floatMedian(in *mir.Instr) bool {
	inner := p.absorbable(in.Reg(1), in.Op+1)
	if inner == nil {
		return false
	}
	low, lowKnown := p.constant(inner.Reg(2))
	high, highKnown := p.constant(in.Reg(2))
	if !lowKnown || !highKnown || !(math.Float32frombits(uint32(low)) < math.Float32frombits(uint32(high))) {
		return false
	}
	p.valu(isa.V_MED3_F32_e64, in.Dst(), inner.Reg(1), inner.Reg(2), in.Reg(2))
	return true
}
