package isel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// carry selects additions and subtractions that give or take a carry.
func (p *Pass) carry(in *mir.Instr) {
	dst, out := in.Dst(), in.Reg(1)
	subtracts, chained := in.Op == isa.G_USUBO || in.Op == isa.G_USUBE, len(in.Ops) == 5
	ops := [2][2]isa.Op{{isa.V_ADD_CO_U32_e64, isa.V_ADDC_U32_e64}, {isa.V_SUB_CO_U32_e64, isa.V_SUBB_U32_e64}}
	if p.isScalar(dst) {
		ops = [2][2]isa.Op{{isa.S_ADD_U32, isa.S_ADDC_U32}, {isa.S_SUB_U32, isa.S_SUBB_U32}}
	}
	op := ops[toIndex(subtracts)][toIndex(chained)]
	x, y := p.operand(in.Reg(2)), p.operand(in.Reg(3))
	switch {
	case p.typeOf(dst) != mir.S32:
		p.cannotSelect(in)
	case !p.isScalar(dst) && chained:
		p.withCarry(op, dst, out, x, y, p.maskRegister(in.Reg(4)))
	case !p.isScalar(dst):
		p.withCarry(op, dst, out, x, y)
	default:
		p.scalarCarry(in, op, x, y)
	}
}

func (p *Pass) scalarCarry(in *mir.Instr, op isa.Op, x, y mir.Operand) {
	passedOn := p.carryOnly == in
	if len(in.Ops) == 5 {
		if previous := in.Prev; previous != nil && previous == p.generic[in.Reg(4)] && previous.NumDefs() == 2 &&
			previous.Op >= isa.G_UADDO && previous.Op <= isa.G_USUBE && p.isScalar(previous.Dst()) {
			p.carryOnly, p.needed[previous.Dst()] = previous, true
		} else {
			p.setSCC(in.Reg(4))
		}
	}
	sum := p.saluOf(op, in.Dst(), x, y)
	if passedOn || p.needed[in.Reg(1)] {
		sum.KeepSCC()
	}
	if p.needed[in.Reg(1)] {
		p.fromSCC(in.Reg(1))
	}
}

// addBoolean adds or subtracts a widened boolean as a carry.
func (p *Pass) addBoolean(dst, x, y mir.Reg, subtract bool) bool {
	widened := p.absorbable(y, isa.G_ZEXT)
	if widened == nil {
		widened, subtract = p.absorbable(y, isa.G_SEXT), !subtract
	}
	if widened == nil || p.typeOf(widened.Reg(1)) != mir.S1 || p.isScalar(y) {
		return false
	}
	op := isa.V_ADDC_U32_e64
	if subtract {
		op = isa.V_SUBB_U32_e64
	}
	p.plain(op, dst, p.operand(x), mir.Imm(0), p.maskRegister(widened.Reg(1)))
	return true
}
