package allocate

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// normalize brings a function to the form that live.Code.Build asks for.
func (p *Pass) normalize(f *mir.Func) {
	for i, b := range f.Blocks {
		if len(b.Succs) > 0 && (b.Last == nil || !b.Last.Has(isa.NoFallthrough)) {
			next := b.Succs[0]
			if len(b.Succs) > 1 {
				next = f.Blocks[i+1]
			}
			end := f.At(b, nil)
			end.Machine(isa.S_BRANCH, mir.Label(next))
		}
	}
	if !p.isOrdered(f) {
		f.SortBlocks()
	}
	for _, b := range f.Blocks {
		for phi := b.First; phi.IsPhi(); phi = phi.Next {
			matchSources(f, phi)
		}
	}
}

// isOrdered reports whether every block but the entry comes after one of its predecessors.
func (p *Pass) isOrdered(f *mir.Func) bool {
	p.seen = slab.Zeroed(p.seen, f.NumBlocks())
	p.seen[f.Blocks[0].ID] = true
	for _, b := range f.Blocks {
		if !p.seen[b.ID] {
			return false
		}
		for _, s := range b.Succs {
			p.seen[s.ID] = true
		}
	}
	return true
}

// matchSources copies the sources of a phi that are in another file than itself.
func matchSources(f *mir.Func, phi *mir.Instr) {
	file := live.FileOf(f.BankOf(phi.Dst()))
	for i := 1; i < len(phi.Ops); i += 2 {
		if src := phi.Ops[i]; src.Reg != 0 && live.FileOf(f.BankOf(src.Reg)) != file {
			pred := f.BlockOf(phi.Ops[i+1])
			tail, _ := live.Tail(pred)
			b := f.At(pred, tail)
			phi.Ops[i] = mir.Use(b.Copy(f.NewLike(phi.Dst()), src).Dst())
		}
	}
}
