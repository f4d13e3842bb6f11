package isel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// wide selects the 64-bit integer operations that take more than a row of the table.
func (p *Pass) wide(in *mir.Instr) bool {
	dst := in.Dst()
	switch in.Op {
	case isa.G_ADD, isa.G_PTR_ADD:
		if x, y := in.Reg(1), in.Reg(2); p.isScalar(dst) || !p.addScaled(dst, x, y) && !p.addScaled(dst, y, x) {
			p.add64(dst, p.operand(x), p.operand(y))
		}
	case isa.G_SUB:
		p.carry64(dst, true, p.operand(in.Reg(1)), p.operand(in.Reg(2)))
	case isa.G_AND, isa.G_OR, isa.G_XOR:
		p.logic64(in)
	case isa.G_AMDGPU_MAD_U64_U32, isa.G_AMDGPU_MAD_I64_I32:
		p.multiplyAdd64(in)
	default:
		return false
	}
	return true
}

func (p *Pass) add64(dst mir.Reg, x, y mir.Operand) {
	if !p.isScalar(dst) && p.t.Has(target.LshlAddU64) && p.isPair(x) && p.isPair(y) {
		p.plain(isa.V_LSHL_ADD_U64_e64, dst, x, mir.Imm(0), y)
		return
	}
	p.carry64(dst, false, x, y)
}

// isPair reports whether a 64-bit operand needs no more than one move to be in one piece.
func (p *Pass) isPair(o mir.Operand) bool {
	if o.IsImm() {
		return isa.IsInline(p.t, isa.I64, o.Imm) || p.flow.Cycles.Depth(p.Block.ID) > 0
	}
	return o.Reg != 0
}

func (p *Pass) carry64(dst mir.Reg, subtract bool, x, y mir.Operand) {
	bank := p.F.BankOf(dst)
	ops := [...]isa.Op{isa.S_ADD_U64, isa.S_ADD_U32, isa.S_ADDC_U32, isa.V_ADD_CO_U32_e64, isa.V_ADDC_U32_e64}
	if subtract {
		ops = [...]isa.Op{isa.S_SUB_U64, isa.S_SUB_U32, isa.S_SUBB_U32, isa.V_SUB_CO_U32_e64, isa.V_SUBB_U32_e64}
	}
	if bank == mir.SGPR && ops[0].On(p.t) && p.fits(ops[0], x, y) {
		p.saluOf(ops[0], dst, x, y)
		return
	}
	low, high := p.temporary(bank, 1), p.temporary(bank, 1)
	if bank == mir.SGPR {
		p.saluOf(ops[1], low, p.dwordOf(x, 0), p.dwordOf(y, 0)).KeepSCC()
		p.saluOf(ops[2], high, p.dwordOf(x, 1), p.dwordOf(y, 1))
	} else {
		carry := p.newMask()
		p.withCarry(ops[3], low, carry, p.dwordOf(x, 0), p.dwordOf(y, 0))
		p.plain(ops[4], high, p.dwordOf(x, 1), p.dwordOf(y, 1), mir.Use(carry))
	}
	p.pair(dst, mir.Use(low), mir.Use(high))
}

// addScaled selects the sum of a base and a shifted index as one instruction, where that is shorter.
func (p *Pass) addScaled(dst, base, offset mir.Reg) bool {
	shift := p.def(offset, isa.G_SHL)
	if shift == nil || p.isScalar(offset) || p.flow.Cycles.Of(shift.Block.ID) != p.flow.Cycles.Of(p.Block.ID) {
		return false
	}
	n, ok := p.constant(shift.Reg(2))
	if !ok || n < 0 || n > 30 {
		return false
	}
	if n <= 4 && p.t.Has(target.LshlAddU64) {
		p.plain(isa.V_LSHL_ADD_U64_e64, dst, p.operand(shift.Reg(1)), mir.Imm(n), p.operand(base))
		return true
	}
	op, index := isa.V_MAD_I64_I32_e64, p.def(shift.Reg(1), isa.G_SEXT)
	if index == nil {
		op, index = isa.V_MAD_U64_U32_e64, p.def(shift.Reg(1), isa.G_ZEXT)
	}
	// The multiply is slow, so it pays only while few sums share the extension and the shift.
	if index == nil || !p.t.Has(target.Mad64) || p.typeOf(index.Reg(1)) != mir.S32 || p.uses[offset] > 2 {
		return false
	}
	p.plain(op, dst, p.operand(index.Reg(1)), mir.Imm(1<<n), p.operand(base))
	return true
}

func (p *Pass) logic64(in *mir.Instr) {
	dst := in.Dst()
	if p.isScalar(dst) {
		p.logic(in, dst)
		return
	}
	op := [...]isa.Op{isa.V_AND_B32_e64, isa.V_OR_B32_e64, isa.V_XOR_B32_e64}[in.Op-isa.G_AND]
	p.sequence(dst, 2, func(i int) mir.Operand {
		r := p.temporary(mir.VGPR, 1)
		p.plain(op, r, p.half(in.Reg(2), i), p.half(in.Reg(1), i))
		return mir.Use(r)
	})
}

func (p *Pass) multiplyAdd64(in *mir.Instr) {
	dst, x, y, addend := in.Dst(), in.Reg(2), in.Reg(3), p.operand(in.Reg(4))
	bank := p.F.BankOf(dst)
	ops := [...]isa.Op{isa.V_MAD_U64_U32_e64, isa.V_MUL_HI_U32_e64, isa.S_MUL_HI_U32}
	if in.Op == isa.G_AMDGPU_MAD_I64_I32 {
		ops = [...]isa.Op{isa.V_MAD_I64_I32_e64, isa.V_MUL_HI_I32_e64, isa.S_MUL_HI_I32}
	}
	if bank != mir.SGPR && p.t.Has(target.Mad64) {
		p.withCarry(ops[0], dst, in.Reg(1), p.operand(x), p.operand(y), addend)
		return
	}
	if p.needed[in.Reg(1)] {
		p.cannotSelect(in)
	}
	low, high, product := p.temporary(bank, 1), p.temporary(bank, 1), dst
	if bank == mir.SGPR {
		p.salu(isa.S_MUL_I32, low, x, y)
		p.salu(ops[2], high, x, y)
	} else {
		p.valu(isa.V_MUL_LO_U32_e64, low, x, y)
		p.valu(ops[1], high, x, y)
	}
	if addend != mir.Imm(0) {
		product = p.temporary(bank, 2)
	}
	if p.pair(product, mir.Use(low), mir.Use(high)); product != dst {
		p.carry64(dst, false, mir.Use(product), addend)
	}
}
