package isel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// indexed reads or writes the dword of a tuple that a uniform index names. The index is clamped, since
// one that is out of range would reach other values' registers.
func (p *Pass) indexed(in *mir.Instr) {
	t, bank := p.typeOf(in.Reg(1)), p.F.BankOf(in.Dst())
	if t.Elem() != mir.S32 {
		p.cannotSelect(in)
	}
	index := p.sgpr(in.Reg(len(in.Ops) - 1))
	if p.known.Of(in.Reg(len(in.Ops)-1)).Max(32) >= uint64(t.Lanes()) {
		clamped := p.temporary(mir.SGPR, 1)
		p.saluOf(isa.S_MIN_U32, clamped, index, mir.Imm(int64(t.Lanes()-1)))
		index = mir.Use(clamped)
	}
	tuple := p.inRegister(bank, t.Lanes(), p.operand(in.Reg(1)))
	if in.Op == isa.G_EXTRACT_VECTOR_ELT {
		p.finish(p.Emit(isa.SI_INDIRECT_SRC, in.Ops[0], tuple, index, mir.ImplicitDef(mir.M0)))
		return
	}
	tuple.Imm = mir.TiedUse(tuple.Reg, 0).Imm
	p.finish(p.Emit(isa.SI_INDIRECT_DST, in.Ops[0], tuple, index, p.inRegister(bank, 1, p.operand(in.Reg(2))), mir.ImplicitDef(mir.M0)))
}
