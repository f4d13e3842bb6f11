package hazards

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// clause is a run of memory instructions of one unit. With XNACK a page fault replays all of them, so
// none may have overwritten what any of them reads.
type clause struct {
	unit          class
	last          *mir.Instr
	read, written mir.UnitSet
}

// add extends the clause, and reports whether it can still be replayed. One instruction alone always can.
func (c *clause) add(in *mir.Instr) bool {
	wroteBefore := c.written != mir.UnitSet{}
	alone := c.last == nil
	c.last = in
	for _, o := range in.Ops {
		if o.IsDef() {
			c.written.Add(o.Reg)
		} else if o.Reg.IsPhysical() {
			c.read.Add(o.Reg)
		}
	}
	// A store may change what an earlier load of the clause would read again.
	if wroteBefore && in.Has(isa.MayStore) {
		return false
	}
	for i := range c.read {
		if c.read[i]&c.written[i] != 0 {
			return alone
		}
	}
	return true
}

// guardClause ends the implicit clause before an instruction that cannot be part of it.
func (p *Pass) guardClause(in *mir.Instr) {
	unit := p.classes[in.Op] & (smem | vmem)
	if !in.Op.IsMachine() && waitStates(in) == 0 {
		return
	}
	if unit == vmem && p.t.Has(target.HardClauses) {
		unit = 0
	}
	if unit != p.clause.unit {
		p.clause = clause{unit: unit}
	}
	if previous := p.clause.last; unit != 0 && !p.clause.add(in) {
		nop := p.idle(in, 1)
		p.clause.unit = unit
		p.clause.add(in)
		if p.f.Explaining() {
			p.explain(nop, issued{in: previous}, in, "With XNACK, adjacent memory instructions are replayed together after a "+
				"page fault, so they must not overwrite each other's inputs. This ends the run; -mattr=-xnack makes it needless.")
		}
	}
}

// clauseKind is equal for instructions that can share an s_clause, and 0 for those that cannot be in one.
func clauseKind(t *target.Target, in *mir.Instr) int {
	d := in.Op.Desc()
	switch {
	case d.Has(isa.Atomic|isa.LoadsToLDS) || !d.Has(isa.MayLoad|isa.MayStore):
		return 0
	case d.Encoding != isa.SMEM && !d.Encoding.IsVMEM(), d.Has(isa.MayStore) && !t.Has(target.GFX11Insts):
		return 0
	}
	return int(d.Encoding)<<8 | int(d.Event)
}

// formClauses puts s_clause before each run of like memory instructions, so that no other wave's
// accesses come between them.
func formClauses(f *mir.Func, b *mir.Block) {
	const longest = 32
	for in := b.First; in != nil; {
		first, kind, length := in, clauseKind(f.Target, in), 1
		if in = in.Next; kind == 0 {
			continue
		}
		var members clause
		members.add(first)
		for in != nil && length < longest && clauseKind(f.Target, in) == kind && (!f.Target.XNACK.Possible() || members.add(in)) {
			in, length = in.Next, length+1
		}
		if length > 1 {
			builder := f.Before(first)
			hint := builder.Machine(isa.S_CLAUSE, mir.Imm(int64(length-1)))
			if f.Explaining() {
				f.Explain(mir.Reason{Kind: mir.WhyHazard, Instr: hint, Pos: first.Pos, Others: []*mir.Instr{first, first.Next},
					Text: "The next accesses are alike, and use the caches better if no other wave's come between them."})
			}
		}
	}
}
