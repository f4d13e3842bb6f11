package isel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// convert selects extensions, bit fields and the packing of halves.
func (p *Pass) convert(in *mir.Instr) bool {
	dst, x := in.Dst(), in.Reg(1)
	switch in.Op {
	case isa.G_ZEXT, isa.G_SEXT, isa.G_ANYEXT:
		p.extend(in)
	case isa.G_SEXT_INREG:
		if p.typeOf(dst) != mir.S32 {
			p.cannotSelect(in)
		}
		if width := in.Ops[2].Imm; !p.extendInLoad(dst, x, width) {
			p.field(dst, p.lowBits(x, int(width)), true, 0, width)
		}
	case isa.G_UBFX, isa.G_SBFX:
		offset, offsetKnown := p.constant(in.Reg(2))
		width, widthKnown := p.constant(in.Reg(3))
		if !offsetKnown || !widthKnown || p.typeOf(dst) != mir.S32 {
			p.cannotSelect(in)
		}
		p.field(dst, p.lowBits(x, int(offset+width)), in.Op == isa.G_SBFX, offset, width)
	case isa.G_BUILD_VECTOR, isa.G_BUILD_VECTOR_TRUNC, isa.G_MERGE_VALUES:
		if len(in.Ops) != 3 || p.typeOf(dst).Bits() != 32 {
			p.cannotSelect(in)
		}
		if !p.permute(in) {
			p.pack(dst, x, in.Reg(2))
		}
	default:
		return false
	}
	return true
}

// extendInLoad leaves a sign extension to the load whose one reader it is, and which is selected later.
func (p *Pass) extendInLoad(dst, x mir.Reg, width int64) bool {
	load := p.def(x, isa.G_ZEXTLOAD)
	if load == nil || p.uses[x] != 1 || 8*int64(load.Mem.Size) != width {
		return false
	}
	load.Op = isa.G_SEXTLOAD
	p.move(dst, mir.Use(x))
	return true
}

func (p *Pass) extend(in *mir.Instr) {
	dst, x, signed := in.Dst(), in.Reg(1), in.Op == isa.G_SEXT
	switch from := p.typeOf(x); {
	case from == mir.S32:
		high := p.temporary(p.F.BankOf(dst), 1)
		if p.isScalar(dst) {
			p.saluOf(isa.S_ASHR_I32, high, p.operand(x), mir.Imm(31))
		} else {
			p.plain(isa.V_ASHRREV_I32_e64, high, mir.Imm(31), p.operand(x))
		}
		p.pair(dst, p.operand(x), mir.Use(high))
	case p.typeOf(dst).Dwords() > 1:
		p.cannotSelect(in)
	case from == mir.S1 && signed:
		p.chooseInto(dst, x, mir.Imm(-1), mir.Imm(0))
	case from == mir.S1:
		p.chooseInto(dst, x, mir.Imm(1), mir.Imm(0))
	default:
		whole, high := p.halfOf(x)
		p.field(dst, whole, signed, int64(16*toIndex(high)), int64(from.Bits()))
	}
}

// field extracts a bit field that lies within a dword.
func (p *Pass) field(dst, r mir.Reg, signed bool, offset, width int64) {
	x, scalar := p.operand(r), p.isScalar(dst)
	pick := func(unsignedOp, signedOp isa.Op) isa.Op {
		if signed {
			return signedOp
		}
		return unsignedOp
	}
	switch {
	case offset+width == 32 && scalar:
		p.saluOf(pick(isa.S_LSHR_B32, isa.S_ASHR_I32), dst, x, mir.Imm(offset))
	case offset+width == 32:
		p.plain(pick(isa.V_LSHRREV_B32_e64, isa.V_ASHRREV_I32_e64), dst, mir.Imm(offset), x)
	case offset == 0 && !signed && scalar:
		p.saluOf(isa.S_AND_B32, dst, x, mir.Imm(1<<width-1))
	case offset == 0 && !signed:
		p.plain(isa.V_AND_B32_e64, dst, mir.Imm(1<<width-1), x)
	case offset == 0 && scalar && width == 8:
		p.saluOf(isa.S_SEXT_I32_I8, dst, x)
	case offset == 0 && scalar && width == 16:
		p.saluOf(isa.S_SEXT_I32_I16, dst, x)
	case scalar:
		p.saluOf(pick(isa.S_BFE_U32, isa.S_BFE_I32), dst, x, mir.Imm(width<<16|offset))
	default:
		p.plain(pick(isa.V_BFE_U32_e64, isa.V_BFE_I32_e64), dst, x, mir.Imm(offset), mir.Imm(width))
	}
}

// pack joins the low 16 bits of two values.
func (p *Pass) pack(dst, low, high mir.Reg) {
	x, xHigh := p.halfOf(low)
	y, yHigh := p.halfOf(high)
	scalar := p.isScalar(dst)
	if scalar && (!p.isScalar(x) || !p.isScalar(y)) {
		x, xHigh, y, yHigh = low, false, high, false
	}
	a, b := p.operand(x), p.operand(y)
	packs := [2][2]isa.Op{{isa.S_PACK_LL_B32_B16, isa.S_PACK_LH_B32_B16}, {isa.S_PACK_HL_B32_B16, isa.S_PACK_HH_B32_B16}}
	switch op := packs[toIndex(xHigh)][toIndex(yHigh)]; {
	case a == b && !xHigh && yHigh, a == undefined && yHigh:
		p.move(dst, b)
	case b == mir.Imm(0):
		p.field(dst, x, false, int64(16*toIndex(xHigh)), 16)
	case scalar && op.On(p.t):
		p.saluOf(op, dst, a, b)
	case scalar && p.t.Has(target.ScalarPack):
		p.saluOf(packs[0][toIndex(yHigh)], dst, p.operand(low), b)
	case !scalar && p.t.Has(target.VOP3P) && p.isArithmetic(low) && p.isArithmetic(high):
		p.valu(isa.V_PACK_B32_F16_e64, dst, low, high)
	case !scalar && xHigh && !yHigh:
		p.plain(isa.V_ALIGNBIT_B32_e64, dst, b, a, mir.Imm(16))
	case !scalar && isa.V_PERM_B32_e64.On(p.t) && a != undefined && a != mir.Imm(0):
		p.plain(isa.V_PERM_B32_e64, dst, b, a, mir.Imm(int64(0x05040100+0x0202*toIndex(xHigh)+0x02020000*toIndex(yHigh))))
	default:
		p.packByShifts(dst, x, xHigh, p.operand(high))
	}
}

// isArithmetic reports whether an f16 is the result of an operation, and so unchanged by another pass through one.
func (p *Pass) isArithmetic(r mir.Reg) bool {
	def := p.defOf(r)
	return def.Is(isa.G_FADD) || def.Is(isa.G_FSUB) || def.Is(isa.G_FMUL) || def.Is(isa.G_FMA) || def.Is(isa.G_FPTRUNC)
}

func (p *Pass) packByShifts(dst, x mir.Reg, xHigh bool, high mir.Operand) {
	bank, alone := p.F.BankOf(dst), p.operand(x) == undefined || p.isConstant(x, 0)
	upper := dst
	if !alone {
		upper = p.temporary(bank, 1)
	}
	if bank == mir.SGPR {
		p.saluOf(isa.S_LSHL_B32, upper, high, mir.Imm(16))
	} else {
		p.plain(isa.V_LSHLREV_B32_e64, upper, mir.Imm(16), high)
	}
	if alone {
		return
	}
	lower := p.temporary(bank, 1)
	if p.field(lower, x, false, int64(16*toIndex(xHigh)), 16); bank == mir.SGPR {
		p.saluOf(isa.S_OR_B32, dst, mir.Use(lower), mir.Use(upper))
	} else {
		p.plain(isa.V_OR_B32_e64, dst, mir.Use(lower), mir.Use(upper))
	}
}
