package isel

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// adopt gives final operands to a machine or pseudo instruction that stood among the generic ones.
func (p *Pass) adopt(in *mir.Instr) {
	switch {
	case in.Op == isa.COPY:
		p.copy(in)
		return
	case in.Op.IsMachine():
		if p.dropMaskByExec(in) {
			return
		}
		p.adoptMachine(in)
		if slices.Contains(in.Ops, mir.ImplicitDef(mir.SCC)) {
			defer in.KeepSCC() // an intrinsic's sequence reads it
		}
	case in.Op == isa.INLINEASM:
	default:
		p.Next = in.FirstDeparture()
		for i, o := range in.Ops {
			if p.isOld(o.Reg) && !o.IsDef() && p.typeOf(o.Reg) == mir.S1 {
				in.Ops[i] = p.maskRegister(o.Reg)
			} else if p.isOld(o.Reg) && !o.IsDef() {
				in.Ops[i] = p.inRegister(p.F.BankOf(o.Reg), p.F.Dwords(o), p.operand(o.Reg))
			}
		}
	}
	p.finish(in)
}

func (p *Pass) adoptMachine(in *mir.Instr) {
	d := in.Op.Desc()
	var sources [3]source
	count := 0
	for ; count < len(sources) && d.Index(isa.Src0+isa.Role(count)) >= 0; count++ {
		role := isa.Src0 + isa.Role(count)
		at, mods := d.Index(role), in.Operand(role.Mods())
		s := &sources[count]
		switch s.Operand = in.Ops[at]; {
		case !p.isOld(s.Reg):
		case mods == nil || mods.Imm != int64(d.Operands[d.Index(role.Mods())].Default) || d.Has(isa.Mix|isa.Convergent):
			s.Operand = p.operand(s.Reg)
		default:
			*s = p.sourceFor(in.Op, role, s.Reg)
			mods.Imm = s.mods
		}
	}
	p.fitSources(in.Op, sources[:count])
	for i := range in.Ops {
		o := &in.Ops[i]
		switch {
		case i < len(d.Operands) && d.Operands[i].Role.IsSource() && int(d.Operands[i].Role-isa.Src0) < count:
			*o = sources[d.Operands[i].Role-isa.Src0].Operand
		case !p.isOld(o.Reg) || o.IsDef():
		case i >= len(d.Operands):
			p.move(p.F.VCC(), p.maskRegister(o.Reg)) // the flag of v_div_fmas
			in.Ops = append(in.Ops[:i], in.Ops[i+1:]...)
			return
		default:
			*o = p.forSlot(in.Op, i, o.Reg)
		}
	}
}

// forSlot returns a generic register as an operand that is no ALU source.
func (p *Pass) forSlot(op isa.Op, index int, r mir.Reg) mir.Operand {
	o, files, dwords := p.operand(r), op.SourceFiles(p.t, index), p.F.Dwords(mir.Use(r))
	switch {
	case o.IsImm() && files&isa.Inline != 0 && isa.IsInline(p.t, isa.I32, o.Imm):
		return mir.Imm(o.Imm)
	case o == mir.Imm(0) && op.Desc().Operands[index].Role == isa.SOffset && p.t.Has(target.RestrictedSOffset):
		return mir.Use(mir.Null)
	case files&isa.VGPR != 0:
		return p.inRegister(mir.VGPR, dwords, o)
	case files&isa.AGPR != 0:
		return p.inRegister(mir.AGPR, dwords, o)
	}
	return p.inRegister(mir.SGPR, dwords, o)
}
