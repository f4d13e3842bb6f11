package banks

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/uniform"
	"github.com/gfxc/gfxc/core/internal/generic/rules"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// A uniform value that the vector unit made can go back to an SGPR, at the cost of a readfirstlane and a
// stall. That pays if enough scalar work follows. A value's pull is the length of the longest chain of
// such work that starts at it; the chain stays on the scalar unit if it is at least worthwhile long.
const (
	worthwhile uint8 = 3
	required   uint8 = 255
)

// place chooses the unit of each uniform value.
func (p *Legalize) place() {
	sweeps := 1
	if len(p.f.Flow().Cycles.All) > 0 {
		sweeps = 2
	}
	for range sweeps {
		for _, b := range slices.Backward(p.f.Blocks) {
			for in := b.Last; in != nil; in = in.Prev {
				p.pullSources(in)
			}
		}
	}
	// A phi that the sweeps leave scalar while a source is not still gets a readfirstlane.
	for again, left := true, 4; again && left > 0; left-- {
		again = false
		for _, b := range p.f.Blocks {
			for in := b.First; in != nil; in = in.Next {
				again = p.moveResults(in) && sweeps > 1 || again
			}
		}
	}
}

func (p *Legalize) hasUniformResult(in *mir.Instr) bool {
	return len(in.Ops) > 0 && in.Ops[0].IsDef() && in.Dst().IsVirtual() && p.values[in.Dst()].uniform
}

// canBeScalar reports whether the scalar unit can run an instruction with a uniform result.
func (p *Legalize) canBeScalar(in *mir.Instr) bool {
	switch {
	case in.Op.IsMachine():
		return in.Op.Desc().Operands[0].Files&(isa.VGPR|isa.AGPR) == 0 && !in.Has(isa.Compare) || in.Op.Desc().Encoding.IsSALU()
	case in.Has(isa.MayLoad):
		return p.isScalarLoad(in)
	}
	return !in.Op.IsGeneric() || rules.HasScalarForm(p.f, in)
}

func (p *Legalize) isScalarLoad(in *mir.Instr) bool {
	m := in.Mem
	if m.Space != target.ConstantSpace && m.Space != target.GlobalSpace || m.Ordering != mir.NotAtomic {
		return false
	}
	unchanging := m.Space == target.ConstantSpace || m.IsSimple() && m.Flags&(mir.MemInvariant|mir.MemNoClobber) != 0
	return unchanging && (m.Size >= 4 && m.Align >= 4 || m.Size < 4 && m.Align >= m.Size && p.f.Target.Has(target.ScalarSubwordLoads))
}

// pullOf returns the pull of an instruction on its sources.
func (p *Legalize) pullOf(in *mir.Instr) uint8 {
	var pull uint8
	for _, o := range in.Ops[:in.NumDefs()] {
		pull = max(pull, p.values[o.Reg].pull)
	}
	switch {
	case in.Has(isa.MayLoad) || !in.Op.IsGeneric() && in.Op != isa.COPY || p.f.Regs[in.Dst()].Dwords != 0:
		return required
	case pull < worthwhile && !in.IsPhi() && !rules.IsMove(p.f, in):
		return pull + 1
	}
	return pull
}

func (p *Legalize) pullSources(in *mir.Instr) {
	var pull uint8
	uniformUser := p.hasUniformResult(in)
	switch {
	case in.Op == isa.G_BRCOND:
		pull = 1
	case uniformUser && !in.Op.IsMachine():
		if p.values[in.Dst()].scalable = p.canBeScalar(in); p.values[in.Dst()].scalable {
			pull = p.pullOf(in)
		}
	case in.Op == isa.G_PTR_ADD && p.f.TypeOf(in.Dst()).Bits() == 64:
		p.pull(in.Reg(1), worthwhile-1) // a scalar base saves a 64-bit addition
		return
	}
	for i, o := range in.Ops {
		if p.mustBeScalar(in, i) {
			p.pull(o.Reg, required)
		} else if !o.IsDef() && (uniformUser || pull > 0) {
			p.pull(o.Reg, pull)
		}
	}
}

func (p *Legalize) pull(r mir.Reg, pull uint8) {
	if r.IsVirtual() {
		v := &p.values[r]
		v.pull, v.hasUniformUser = max(v.pull, pull), true
	}
}

// mustBeScalar reports whether an operand is a source that has to be in SGPRs whatever the instruction's unit.
func (p *Legalize) mustBeScalar(in *mir.Instr, i int) bool {
	o := in.Ops[i]
	switch {
	case in.Op == isa.G_EXTRACT_VECTOR_ELT || in.Op == isa.G_INSERT_VECTOR_ELT:
		return i == len(in.Ops)-1
	case in.Op == isa.G_DYN_STACKALLOC:
		return i == 1
	case in.Op.IsGeneric() || !o.Reg.IsVirtual() || o.IsDef() || p.f.TypeOf(o.Reg) == mir.S1:
		return false
	case in.Op.IsMachine():
		slots := in.Op.Desc().Operands
		return i < len(slots) && slots[i].Files&(isa.VGPR|isa.AGPR) == 0
	case in.Op == isa.COPY:
		return (in.Dst().IsPhysical() || p.f.Regs[in.Dst()].Dwords != 0) && p.f.BankOf(in.Dst()).IsScalar()
	}
	return in.Op == isa.SI_CALL || in.Op == isa.SI_TCRETURN
}

// moveResults takes an instruction's results off the scalar unit if they belong elsewhere. It reports
// whether that changed anything.
func (p *Legalize) moveResults(in *mir.Instr) bool {
	if len(in.Ops) == 0 || !in.Ops[0].IsDef() || !in.Dst().IsVirtual() || p.f.Regs[in.Dst()].Dwords != 0 {
		return false
	}
	f, bank := p.f, p.f.Regs[in.Dst()].Bank
	if p.staysInAGPRs(in) {
		f.Regs[in.Dst()].Bank = mir.AGPR
		return bank != mir.AGPR
	}
	if bank != mir.SGPR || p.staysScalar(in) {
		return false
	}
	for _, o := range in.Ops[:in.NumDefs()] {
		if f.Regs[o.Reg].Bank = mir.VGPR; f.TypeOf(o.Reg) == mir.S1 {
			f.Regs[o.Reg].Bank = mir.LaneMask
		}
	}
	return true
}

// staysInAGPRs keeps an accumulator where matrix instructions want it, round loops too.
func (p *Legalize) staysInAGPRs(in *mir.Instr) bool {
	switch {
	case !p.f.Target.Has(target.AGPRs):
	case in.Op.IsMachine():
		return in.Op.Desc().Operands[0].Files == isa.AGPR
	case in.IsPhi() || in.Op == isa.G_BITCAST:
		return slices.ContainsFunc(in.Ops[1:], func(o mir.Operand) bool { return p.f.BankOf(o.Reg) == mir.AGPR })
	}
	return false
}

func (p *Legalize) staysScalar(in *mir.Instr) bool {
	if in.Op.IsMachine() {
		return p.canBeScalar(in)
	}
	if !p.values[in.Dst()].scalable {
		return false
	}
	pull := p.pullOf(in)
	if in.IsPhi() && p.isPartial(in) {
		// Lanes that skipped the region have nothing in a VGPR, so no lane of it can be read for all.
		return p.values[in.Dst()].hasUniformUser || p.f.TypeOf(in.Dst()) == mir.S1
	}
	vectorSource := slices.ContainsFunc(in.Ops, func(o mir.Operand) bool {
		return o.IsUse() && p.f.BankOf(o.Reg) != mir.SGPR
	})
	return !vectorSource || pull >= worthwhile && (!rules.IsMove(p.f, in) || pull == required || len(in.Ops) > 2)
}

// isPartial reports whether a phi is undefined for the lanes that skipped a region.
func (p *Legalize) isPartial(phi *mir.Instr) bool {
	for i := 1; i < len(phi.Ops); i += 2 {
		branch := p.f.BlockOf(phi.Ops[i+1]).Terminator()
		if (branch.Is(isa.SI_IF) || branch.Is(isa.SI_ELSE)) && uniform.IsUndefined(p.f, phi.Reg(i)) {
			return true
		}
	}
	return false
}
