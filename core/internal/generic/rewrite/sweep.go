package rewrite

import (
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// Sweeper removes the instructions that nothing with an effect depends on, dead cycles of phis included.
type Sweeper struct {
	live []bool
	work []*mir.Instr
}

// Run sweeps a function in SSA form.
func (s *Sweeper) Run(f *mir.Func) {
	s.live = slab.Zeroed(s.live, f.NumInstrs())
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if !s.live[in.ID] && !in.IsRemovable() {
				s.mark(f, in)
			}
		}
	}
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if !s.live[in.ID] {
				in.Remove()
			}
		}
	}
}

func (s *Sweeper) mark(f *mir.Func, root *mir.Instr) {
	s.live[root.ID] = true
	s.work = append(s.work, root)
	for len(s.work) > 0 {
		in := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		for _, o := range in.Ops {
			if def := f.DefOf(o.Reg); def != nil && !s.live[def.ID] {
				s.live[def.ID] = true
				s.work = append(s.work, def)
			}
		}
	}
}
