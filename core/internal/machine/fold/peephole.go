package fold

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// peephole is what the second walk knows of the instructions that it has passed.
type peephole struct {
	// stretch numbers the current run of instructions with one EXEC and one MODE.
	stretch int32
	// m0 is the instruction that last set M0 in the stretch, or nil.
	m0 *mir.Instr
	// scc is the instruction whose SCC is current, or nil, and sccAge counts those since it was last needed.
	scc    *mir.Instr
	sccAge int
	// unpaired are the LDS accesses that a later one may still join.
	unpaired []*mir.Instr
	// rebased is the last address that was computed for a pair of them.
	rebased *mir.Instr
}

func (p *Pass) endStretch() {
	p.peephole = peephole{stretch: p.stretch + 1, unpaired: p.unpaired[:0]}
}

// combine tries the peepholes that end at an instruction.
func (p *Pass) combine(in *mir.Instr) {
	d := in.Op.Desc()
	switch {
	case d.Encoding == isa.SOPC && d.Has(isa.Compare):
		p.reuseSCC(in)
	case d.Encoding.IsVALU() && len(in.Ops) == len(d.Operands) && d.NumDefs > 0 && p.def(in.Dst()) == in:
		p.combineVector(in)
	case d.Has(isa.MayLoad | isa.MayStore | isa.SideEffects):
		p.pairLDS(in)
	case isMove(in) && in.Dst() == mir.M0 && p.m0 != nil && p.m0.Ops[1] == in.Ops[1]:
		p.erase(in)
	}
	if in.Block != nil {
		p.record(in)
	}
}

func (p *Pass) combineVector(in *mir.Instr) {
	if form := in.Op.Form(); form != isa.FormE32 && form != isa.FormE64 || p.foldOutputModifier(in) || p.foldDPP(in) {
		return
	}
	if p.t.Has(target.SDWA) && !p.foldSDWAResult(in) {
		p.foldSDWASources(in)
	}
}

func (p *Pass) record(in *mir.Instr) {
	// A reduction may become a loop, and neither M0 nor SCC lives across blocks.
	if in.Op == isa.OPAQUE || in.Op == isa.INLINEASM || in.Op == isa.SI_CALL || in.Op == isa.SI_WAVE_REDUCE {
		p.endStretch()
		return
	}
	p.sccAge++
	if in.Has(isa.MayLoad) {
		p.sccAge += maxSCCAge
	}
	for _, o := range in.Ops {
		switch {
		case o.Reg == mir.SCC && o.IsDef():
			p.scc, p.sccAge = in, 0
		case o.Reg == mir.SCC:
			p.sccAge = 0
			if in.Dst().IsVirtual() {
				p.regs[in.Dst()].chosenBy = p.scc
			}
		case !o.IsDef():
		case o.Reg.IsVirtual():
			p.regs[o.Reg].stretch = p.stretch
		case o.Reg == mir.M0:
			p.m0, p.unpaired = nil, p.unpaired[:0]
			if isMove(in) && p.isFixed(in.Ops[1]) {
				p.m0 = in
			}
		case o.Reg == mir.Mode || o.Reg.Overlaps(mir.EXEC):
			p.endStretch()
		}
	}
}

// isFixed reports whether an operand has the same value wherever it is read.
func (p *Pass) isFixed(o mir.Operand) bool {
	return o.IsImm() || o.Reg.IsVirtual() && !p.regs[o.Reg].opaque && o.Flags&mir.FlagKilled == 0
}

// feeder returns the vector instruction of this stretch whose only result has the operand as its only
// use, or nil. Its sources may be read later in its place.
func (p *Pass) feeder(o mir.Operand) *mir.Instr {
	def := p.def(o.Reg)
	if def == nil || p.regs[o.Reg].uses != 1 || p.regs[o.Reg].stretch != p.stretch || !o.Sub.IsWhole() {
		return nil
	}
	if d := def.Op.Desc(); !d.Encoding.IsVALU() || d.NumDefs != 1 || len(def.Ops) != len(d.Operands) {
		return nil
	}
	for _, source := range def.Ops[1:] {
		if !source.IsImm() && (!source.Reg.IsVirtual() || p.regs[source.Reg].opaque) {
			return nil
		}
	}
	return def
}

// absorb makes a feeder define the result of the instruction that it feeds, which goes.
func (p *Pass) absorb(feeder, in *mir.Instr) {
	feeder.Ops[0].Reg, p.f.Regs[in.Dst()].Def = in.Dst(), feeder
	p.regs[in.Dst()].stretch = p.stretch
	p.erase(in)
}

// isConstant reports whether a source without modifiers has a value, at the width of its type.
func (p *Pass) isConstant(in *mir.Instr, role isa.Role, want int64) bool {
	i := in.Op.Index(role)
	value, ok := p.constantOf(in.Ops[i])
	typ := in.Op.Desc().Operands[i].Type
	return ok && typ.Extend(value) == typ.Extend(want) && in.Field(role.Mods()) == 0
}
