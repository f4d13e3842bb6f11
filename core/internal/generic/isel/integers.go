package isel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// operandsOf returns an instruction's sources, without the masking of a shift amount that the hardware does anyway.
func (p *Pass) operandsOf(buffer []mir.Reg, in *mir.Instr) []mir.Reg {
	regs := sourcesOf(buffer, in)
	if in.Op >= isa.G_SHL && in.Op <= isa.G_FSHR && !p.typeOf(in.Dst()).IsVector() {
		regs[len(regs)-1] = p.lowBits(regs[len(regs)-1], 4+p.typeOf(in.Dst()).Dwords())
	}
	return regs
}

// scalar selects an integer operation on one SGPR.
func (p *Pass) scalar(in *mir.Instr) {
	var buffer [4]mir.Reg
	dst, regs := in.Dst(), p.operandsOf(buffer[:0], in)
	switch in.Op {
	case isa.G_AND, isa.G_OR, isa.G_XOR:
		p.logic(in, dst)
		return
	case isa.G_ADD, isa.G_PTR_ADD:
		if p.scalarShiftAdd(dst, regs[0], regs[1]) || p.scalarShiftAdd(dst, regs[1], regs[0]) {
			return
		}
	case isa.G_ABS:
		p.salu(isa.S_ABS_I32, dst, regs[0])
		return
	case isa.G_CTPOP:
		p.salu(isa.S_BCNT1_I32_B32, dst, regs[0])
		return
	case isa.G_FSHR:
		p.scalarFunnel(dst, regs)
		return
	}
	p.byRule(in, regs...)
}

func (p *Pass) scalarShiftAdd(dst, shifted, addend mir.Reg) bool {
	shift := p.absorbable(shifted, isa.G_SHL)
	if shift == nil || !p.isScalar(shifted) || !isa.S_LSHL1_ADD_U32.On(p.t) {
		return false
	}
	n, ok := p.constant(shift.Reg(2))
	if ok = ok && n >= 1 && n <= 4; ok {
		op := [...]isa.Op{isa.S_LSHL1_ADD_U32, isa.S_LSHL2_ADD_U32, isa.S_LSHL3_ADD_U32, isa.S_LSHL4_ADD_U32}[n-1]
		p.salu(op, dst, shift.Reg(1), addend)
	}
	return ok
}

func (p *Pass) scalarFunnel(dst mir.Reg, regs []mir.Reg) {
	both, shifted, amount := p.temporary(mir.SGPR, 2), p.temporary(mir.SGPR, 2), p.operand(regs[2])
	p.pair(both, p.operand(regs[1]), p.operand(regs[0]))
	if amount.IsImm() {
		amount = mir.Imm(amount.Imm & 31)
	} else {
		wrapped := p.temporary(mir.SGPR, 1)
		p.saluOf(isa.S_AND_B32, wrapped, amount, mir.Imm(31))
		amount = mir.Use(wrapped)
	}
	p.saluOf(isa.S_LSHR_B64, shifted, mir.Use(both), amount)
	p.move(dst, mir.UsePart(shifted, 0, 1))
}

// vector selects an integer operation on one VGPR.
func (p *Pass) vector(in *mir.Instr) {
	var buffer [4]mir.Reg
	dst, regs := in.Dst(), p.operandsOf(buffer[:0], in)
	if p.typeOf(dst).IsVector() {
		if !p.fuse(in, regs) {
			p.byRule(in, regs...)
		}
		return
	}
	if p.special(in, regs) || p.fuse(in, regs) {
		return
	}
	switch carries := !p.t.Has(target.AddNoCarry); {
	case carries && (in.Op == isa.G_ADD || in.Op == isa.G_PTR_ADD):
		p.valu(isa.V_ADD_CO_U32_e64, dst, regs...)
	case carries && in.Op == isa.G_SUB:
		p.valu(isa.V_SUB_CO_U32_e64, dst, regs...)
	case carries && in.Op == isa.G_UADDSAT:
		p.valu(isa.V_ADD_CO_U32_e64, dst, regs...).Set(isa.Clamp, 1)
	case carries && in.Op == isa.G_USUBSAT:
		p.valu(isa.V_SUB_CO_U32_e64, dst, regs...).Set(isa.Clamp, 1)
	default:
		p.byRule(in, regs...)
	}
}

func (p *Pass) addOp() isa.Op {
	if p.t.Has(target.AddNoCarry) {
		return isa.V_ADD_U32_e64
	}
	return isa.V_ADD_CO_U32_e64
}

// special selects the operations that the table lacks, and better forms of some that it has.
func (p *Pass) special(in *mir.Instr, regs []mir.Reg) bool {
	dst := in.Dst()
	switch in.Op {
	case isa.G_CTPOP:
		p.plain(isa.V_BCNT_U32_B32_e64, dst, p.operand(regs[0]), mir.Imm(0))
	case isa.G_ABS:
		negated, op := p.temporary(mir.VGPR, 1), isa.V_SUB_U32_e64
		if !op.On(p.t) {
			op = isa.V_SUB_CO_U32_e64
		}
		p.plain(op, negated, mir.Imm(0), p.operand(regs[0]))
		p.plain(isa.V_MAX_I32_e64, dst, p.operand(regs[0]), mir.Use(negated))
	case isa.G_BSWAP:
		p.swapBytes(dst, p.operand(regs[0]))
	case isa.G_MUL:
		return p.multiply24(isa.V_MUL_U32_U24_e64, isa.V_MUL_I32_I24_e64, dst, regs[0], regs[1])
	case isa.G_UMULH:
		return p.multiply24(isa.V_MUL_HI_U32_U24_e64, 0, dst, regs[0], regs[1])
	case isa.G_SMULH:
		return p.multiply24(0, isa.V_MUL_HI_I32_I24_e64, dst, regs[0], regs[1])
	case isa.G_ADD, isa.G_PTR_ADD:
		return p.dotProduct(in) || p.absorbIntoAdd(dst, regs[0], regs[1]) || p.absorbIntoAdd(dst, regs[1], regs[0])
	case isa.G_SUB:
		return p.addBoolean(dst, regs[0], regs[1], true)
	case isa.G_AND, isa.G_OR, isa.G_XOR:
		return p.insertBits(in) || in.Op == isa.G_OR && p.permute(in)
	case isa.G_SMIN, isa.G_SMAX, isa.G_UMIN, isa.G_UMAX:
		return p.median(in)
	default:
		return false
	}
	return true
}

func (p *Pass) swapBytes(dst mir.Reg, x mir.Operand) {
	if isa.V_PERM_B32_e64.On(p.t) {
		p.plain(isa.V_PERM_B32_e64, dst, mir.Imm(0), x, mir.Imm(0x00010203))
		return
	}
	odd, even := p.temporary(mir.VGPR, 1), p.temporary(mir.VGPR, 1)
	p.plain(isa.V_ALIGNBIT_B32_e64, odd, x, x, mir.Imm(8))
	p.plain(isa.V_ALIGNBIT_B32_e64, even, x, x, mir.Imm(24))
	p.plain(isa.V_BFI_B32_e64, dst, mir.Imm(0x00ff00ff), mir.Use(even), mir.Use(odd))
}

// multiply24 uses the full-rate multiplier if both factors fit it. Either opcode may be 0.
func (p *Pass) multiply24(unsigned, signed isa.Op, dst, x, y mir.Reg, addend ...mir.Reg) bool {
	op := unsigned
	if op == 0 || max(p.known.Unsigned(x), p.known.Unsigned(y)) > 24 {
		if op = signed; op == 0 || max(p.known.Signed(x), p.known.Signed(y)) > 24 {
			return false
		}
	}
	var buffer [3]mir.Reg
	p.valu(op, dst, append(append(buffer[:0], p.lowBits(x, 24), p.lowBits(y, 24)), addend...)...)
	return true
}

func (p *Pass) absorbIntoAdd(dst, x, y mir.Reg) bool {
	if count := p.absorbable(y, isa.G_CTPOP); count != nil && !p.isScalar(y) {
		p.valu(isa.V_BCNT_U32_B32_e64, dst, count.Reg(1), x)
		return true
	}
	if a, b := p.distance(y); a != 0 {
		p.valu(isa.V_SAD_U32_e64, dst, a, b, x)
		return true
	}
	product := p.absorbable(p.throughCasts(y), isa.G_MUL)
	if product == nil || p.isScalar(y) {
		return p.addBoolean(dst, x, y, false)
	}
	if p.multiply24(isa.V_MAD_U32_U24_e64, isa.V_MAD_I32_I24_e64, dst, product.Reg(1), product.Reg(2), x) {
		return true
	}
	// The 64-bit multiply-add costs no more than the multiply, if the addend is there as a pair already.
	if addend := p.operand(x); p.t.Has(target.GFX9Insts) && addend.IsImm() && isa.IsInline(p.t, isa.I64, addend.Imm) {
		wide := p.temporary(mir.VGPR, 2)
		p.plain(isa.V_MAD_U64_U32_e64, wide, p.operand(product.Reg(1)), p.operand(product.Reg(2)), addend)
		p.move(dst, mir.UsePart(wide, 0, 1))
		return true
	}
	return false
}

// throughCasts returns the number that a 32-bit pointer was made from, if nothing else reads either.
func (p *Pass) throughCasts(r mir.Reg) mir.Reg {
	if cast := p.absorbable(r, isa.G_INTTOPTR); cast != nil {
		return cast.Reg(1)
	}
	return r
}

// insertBits finds v_bfi_b32, which takes the bits of one value where a mask is set and of another elsewhere.
func (p *Pass) insertBits(in *mir.Instr) bool {
	dst := in.Dst()
	for _, order := range [...][2]int{{1, 2}, {2, 1}} {
		x, y := in.Reg(order[0]), in.Reg(order[1])
		inverse, left, right := p.complemented(x), p.absorbable(x, isa.G_AND), p.absorbable(y, isa.G_AND)
		switch {
		case in.Op == isa.G_AND && inverse != 0 && !p.isScalar(x):
			p.plain(isa.V_BFI_B32_e64, dst, p.operand(inverse), mir.Imm(0), p.operand(y))
			return true
		case in.Op == isa.G_OR && inverse != 0 && !p.isScalar(x) && p.uses[x] == 1:
			p.plain(isa.V_BFI_B32_e64, dst, p.operand(inverse), p.operand(y), mir.Imm(-1))
			return true
		case left == nil:
		case in.Op == isa.G_XOR && p.insertByDifference(dst, left, y):
			return true
		case in.Op != isa.G_AND && right != nil && p.insertByMasks(dst, left, right):
			return true
		}
	}
	if in.Op != isa.G_XOR || !p.isConstant(in.Reg(2), -1) {
		return false
	}
	if inner := p.absorbable(in.Reg(1), isa.G_XOR); inner != nil && isa.V_XNOR_B32_e64.On(p.t) {
		p.valu(isa.V_XNOR_B32_e64, dst, inner.Reg(1), inner.Reg(2))
	} else {
		p.valu(isa.V_NOT_B32_e64, dst, in.Reg(1))
	}
	return true
}

// insertByDifference matches ((x ^ y) & mask) ^ y.
func (p *Pass) insertByDifference(dst mir.Reg, and *mir.Instr, y mir.Reg) bool {
	for i := 1; i <= 2; i++ {
		difference := p.absorbable(and.Reg(i), isa.G_XOR)
		for j := 1; j <= 2 && difference != nil; j++ {
			if difference.Reg(j) == y {
				p.valu(isa.V_BFI_B32_e64, dst, and.Reg(3-i), difference.Reg(3-j), y)
				return true
			}
		}
	}
	return false
}

// insertByMasks matches (x & mask) | (y & ~mask).
func (p *Pass) insertByMasks(dst mir.Reg, left, right *mir.Instr) bool {
	for i := 1; i <= 2; i++ {
		for j := 1; j <= 2; j++ {
			mask, other := left.Reg(i), right.Reg(j)
			if v, ok := p.constant(mask); p.complemented(other) == mask || ok && p.isConstant(other, ^v) {
				p.valu(isa.V_BFI_B32_e64, dst, mask, left.Reg(3-i), right.Reg(3-j))
				return true
			}
		}
	}
	return false
}
