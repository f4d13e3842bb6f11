package combine

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// sinker moves a computation down to the one later block that reads it, where that frees a register on
// the way or may spare the work. It never moves anything into or out of a loop.
type sinker struct {
	readers []readers // by register
	uses    []int32
}

type readers struct {
	// block holds all the readers met so far, unless they are scattered over several.
	block     *mir.Block
	scattered bool
}

func (s *sinker) run(f *mir.Func) {
	if len(f.Blocks) == 1 {
		return
	}
	s.readers, s.uses = slab.Zeroed(s.readers, len(f.Regs)), f.CountUses(s.uses)
	for _, b := range f.Blocks {
		for phi := b.First; phi.IsPhi(); phi = phi.Next {
			for _, o := range phi.Ops[1:] {
				s.readers[o.Reg].scattered = true
			}
		}
	}
	cycles := &f.Flow().Cycles
	for _, b := range slices.Backward(f.Blocks) {
		for in := b.Last; in != nil && !in.IsPhi(); {
			previous := in.Prev
			if to := s.destination(f, in); to != nil && cycles.Of(to.ID) == cycles.Of(b.ID) {
				in.MoveTo(to, to.Body())
			}
			s.note(in)
			in = previous
		}
	}
}

func (s *sinker) note(in *mir.Instr) {
	// What reads other lanes may need them computed under the wider mask that they had.
	crossesLanes := in.Has(isa.Convergent | isa.NeedsQuads | isa.Matrix)
	for _, o := range in.Ops {
		if o.IsUse() && o.Reg.IsVirtual() {
			r := &s.readers[o.Reg]
			r.block, r.scattered = in.Block, r.scattered || crossesLanes || r.block != nil && r.block != in.Block
		}
	}
}

func (s *sinker) destination(f *mir.Func, in *mir.Instr) *mir.Block {
	if in.NumDefs() != 1 || !in.Dst().IsVirtual() || len(in.Ops) < 2 || !in.Ops[1].IsUse() && !in.IsCompare() {
		return nil
	}
	r := s.readers[in.Dst()]
	if r.block == nil || r.scattered || r.block == in.Block || !f.CanMove(in) {
		return nil
	}
	// A source that only this reads would be live in place of the result.
	weight := func(r mir.Reg) int { return f.TypeOf(r).Bits() }
	growth := -weight(in.Dst())
	for _, o := range in.Ops[1:] {
		if def := f.DefOf(o.Reg); def != nil && def.Op != isa.G_CONSTANT && s.uses[o.Reg] == 1 {
			growth += weight(o.Reg)
		}
	}
	if growth > 0 && costOf(f, in) > 0 {
		return nil
	}
	return r.block
}
