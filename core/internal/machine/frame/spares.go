package frame

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// packSpares renames the registers that allocation set aside to the first that nothing else uses, so
// that they add as little as possible to the function's count.
func (p *Pass) packSpares() {
	f, spare := p.f, &p.f.Spare
	var preserved, none mir.UnitSet
	if !f.ABI.IsEntry() {
		for i, word := range f.CallerSaved(f.ABI.CallConv) {
			preserved[i] = ^word
		}
	}
	r := renaming{p: p, taken: p.named}
	r.taken.Add(mir.SGPRs(30, 4))
	if spare.Resource != 0 {
		r.taken.Add(spare.Resource)
	}
	r.move(&spare.Scalar, &preserved, true)
	r.move(&spare.Mask, &preserved, f.ABI.IsChain())
	r.move(&spare.Base, &p.clobbered, true)
	r.move(&spare.WholeWave, &p.clobbered, false)
	for i := range spare.Lanes {
		r.move(&spare.Lanes[i], &p.clobbered, true)
	}
	for i := range spare.Vectors {
		r.move(&spare.Vectors[i], &none, true)
	}
	if !r.needed {
		return
	}
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			for i, o := range in.Ops {
				if (in.Op != isa.INLINEASM || !o.IsImplicit()) && o.Reg != 0 && r.to[o.Reg.Unit()] != 0 {
					in.Ops[i].Reg = mir.Physical(r.to[o.Reg.Unit()]-1, o.Reg.Dwords())
				}
			}
		}
	}
	p.survey()
}

type renaming struct {
	p     *Pass
	taken mir.UnitSet
	// to is one past the new unit of each that is renamed.
	to     [mir.NumUnits]mir.Unit
	needed bool
}

// move renames a spare register to a lower one outside a set. It leaves one alone that is not used,
// unless it may yet be.
func (r *renaming) move(spare *mir.Reg, avoid *mir.UnitSet, mayBeUsed bool) {
	old := *spare
	used := r.p.named.HasAny(old)
	if old == 0 || !used && !mayBeUsed {
		return
	}
	width := mir.Unit(old.Dwords())
	for u := old.Unit() &^ 255; u < old.Unit(); u += min(width, 2) {
		if run := mir.Physical(u, int(width)); !r.taken.HasAny(run) && !avoid.HasAny(run) && !r.isSpare(run) {
			*spare = run
			for i := range width {
				r.to[old.Unit()+i] = u + i + 1
			}
			r.needed = r.needed || used
			return
		}
	}
}

func (r *renaming) isSpare(run mir.Reg) bool {
	spare := &r.p.f.Spare
	for _, list := range [...][]mir.Reg{{spare.Scalar, spare.Mask, spare.Base, spare.WholeWave}, spare.Lanes, spare.Vectors} {
		for _, other := range list {
			if other.Overlaps(run) {
				return true
			}
		}
	}
	return false
}
