// Package forward drives forward dataflow over a function in its final layout.
//
// Blocks are visited in layout order. A run of blocks that backward branches tie together is visited
// until its states settle and then once more, and every other block only once. So code without loops
// is analysed and changed in a single walk.
package forward

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// Problem is a pass that keeps a state for the start of each block. Those states may only grow.
type Problem interface {
	// Enter makes a block's state the current one.
	Enter(b *mir.Block)
	// Step takes the current state over an instruction. It may change the code only if final is set.
	Step(in *mir.Instr, final bool)
	// Join adds the current state to that of a successor, and reports whether that grew.
	Join(to *mir.Block) bool
	// FallThrough is called at the end of a block from which control passes to the next, before Join.
	FallThrough(b *mir.Block, final bool)
}

// Solver holds the layout of the function at hand. Its zero value is ready.
type Solver struct {
	f *mir.Func
	// place and loopEnd are by block ID. A loop ends at the last block that branches back to its header.
	place, loopEnd []int32
}

// Run solves a problem.
func (s *Solver) Run(f *mir.Func, p Problem) {
	s.findLoops(f)
	for first := 0; first < len(f.Blocks); {
		last := first
		for i := first; i <= last; i++ {
			last = max(last, int(s.loopEnd[f.Blocks[i].ID]))
		}
		for grew := s.loopEnd[f.Blocks[first].ID] >= 0; grew; {
			grew = s.sweep(p, first, last, false)
		}
		s.sweep(p, first, last, true)
		first = last + 1
	}
}

// LoopAfter returns the blocks of the loop whose header follows a block, or nil.
func (s *Solver) LoopAfter(b *mir.Block) []*mir.Block {
	header := s.place[b.ID] + 1
	if end := s.loopEnd[s.f.Blocks[header].ID]; end >= 0 {
		return s.f.Blocks[header : end+1]
	}
	return nil
}

func (s *Solver) findLoops(f *mir.Func) {
	s.f, s.place, s.loopEnd = f, slab.Filled(s.place, f.NumBlocks(), -1), slab.Filled(s.loopEnd, f.NumBlocks(), -1)
	for i, b := range f.Blocks {
		s.place[b.ID] = int32(i)
		for _, to := range b.Succs {
			if s.place[to.ID] >= 0 {
				s.loopEnd[to.ID] = int32(i)
			}
		}
	}
}

// sweep visits some blocks, and reports whether a backward branch brought anything new.
func (s *Solver) sweep(p Problem, first, last int, final bool) (grew bool) {
	for i := first; i <= last; i++ {
		b := s.f.Blocks[i]
		p.Enter(b)
		for in := b.First; in != nil; in = in.Next {
			p.Step(in, final)
			if in.Has(isa.Branch) {
				to := s.f.BlockOf(in.Ops[0])
				grew = p.Join(to) && int(s.place[to.ID]) <= i || grew
			}
		}
		if FallsThrough(b) && i+1 < len(s.f.Blocks) {
			p.FallThrough(b, final)
			p.Join(s.f.Blocks[i+1])
		}
	}
	return grew
}

// FallsThrough reports whether control can pass from the end of a block to the next in the layout.
func FallsThrough(b *mir.Block) bool {
	if len(b.Succs) == 0 || b.Last == nil {
		return len(b.Succs) > 0
	}
	return !b.Last.Has(isa.NoFallthrough) && (b.Last.Op.IsMachine() || !b.Last.IsTerminator())
}

// Head returns the first of the instructions that are bundled with one. Nothing may be put among them.
func Head(in *mir.Instr) *mir.Instr {
	for in.Flags&mir.Bundled != 0 && in.Prev != nil {
		in = in.Prev
	}
	return in
}
