package allocate

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// accumulators keeps in AGPRs the values that only travel from one matrix instruction to the next.
// Front ends often carry an accumulator round a loop as single elements, whose phis then get VGPRs.
//
// A web is a set of VGPR values that phis and copies define and connect. It moves to AGPRs if that
// saves more copies than it adds, weighted by loop depth.
type accumulators struct {
	code *live.Code
	// web is a union-find forest, with 0 for the values that are in none. gain is kept for each value.
	web        []live.Value
	gain       []int64
	steps      []live.Step
	store      slab.Arena[live.Step]
	defs, uses []live.Part
}

func (a *accumulators) run(code *live.Code) {
	a.code = code
	a.store.Reset()
	a.web, a.gain = slab.Zeroed(a.web, len(code.Values)), slab.Zeroed(a.gain, len(code.Values))
	a.eachCopy(func(dst, _ live.Value, _ int64) {
		if code.Values[dst].File == live.VGPRs {
			a.web[dst] = dst
		}
	})
	a.eachCopy(a.connect)
	for i := range code.Blocks {
		b := &code.Blocks[i]
		for _, s := range b.Steps {
			for j := 0; s.Kind != live.Copy && j < len(s.Uses); j++ {
				a.gain[s.Uses[j].Value] -= weightAt(b.Depth)
			}
		}
	}
	for v := range live.Value(len(a.web)) {
		if root := a.find(v); root != v {
			a.gain[root] += a.gain[v]
		}
	}
	for v := range live.Value(len(a.web)) {
		if a.moves(v) {
			code.Values[v].File = live.AGPRs
		}
	}
	for i := range code.Blocks {
		a.copyForUses(&code.Blocks[i])
	}
}

func weightAt(depth int32) int64 { return 1 << min(3*depth, 15) }

func (a *accumulators) eachCopy(visit func(dst, src live.Value, weight int64)) {
	for i := range a.code.Blocks {
		b := &a.code.Blocks[i]
		for _, phi := range b.Phis {
			for j, src := range phi.Sources {
				visit(phi.Dst, src, weightAt(min(b.Depth, a.code.Blocks[b.Preds[j]].Depth)))
			}
		}
		for _, s := range b.Steps {
			for j := 0; s.Kind == live.Copy && j < len(s.Defs); j++ {
				visit(s.Defs[j].Value, s.Uses[j].Value, weightAt(b.Depth))
			}
		}
	}
}

func (a *accumulators) connect(dst, src live.Value, weight int64) {
	member, other := dst, src
	if a.web[dst] == 0 {
		member, other = src, dst
	}
	switch file := a.code.Values[other].File; {
	case a.web[other] != 0:
		a.web[a.find(member)] = a.find(other)
	case file == live.AGPRs:
		a.gain[member] += weight
	case file != live.Constants:
		a.gain[member] -= weight
	}
}

func (a *accumulators) find(v live.Value) live.Value {
	for a.web[v] != v {
		a.web[v] = a.web[a.web[v]]
		v = a.web[v]
	}
	return v
}

func (a *accumulators) moves(v live.Value) bool { return a.web[v] != 0 && a.gain[a.find(v)] > 0 }

// copyForUses brings values that have moved back to VGPRs for each instruction that reads them.
func (a *accumulators) copyForUses(b *live.Block) {
	a.steps = a.steps[:0]
	tail := b.Tail
	for i, s := range b.Steps {
		a.defs, a.uses = a.defs[:0], a.uses[:0]
		for j := 0; s.Kind != live.Copy && j < len(s.Uses); j++ {
			if v := s.Uses[j].Value; a.moves(v) {
				s.Uses[j].Value = a.code.NewValue(live.Info{Def: a.code.Values[v].Def, File: live.VGPRs})
				a.defs, a.uses = append(a.defs, s.Uses[j]), append(a.uses, live.Part{Value: v})
			}
		}
		if len(a.defs) > 0 {
			if a.steps = append(a.steps, a.code.NewCopy(s.In, a.defs, a.uses)); i <= tail {
				b.Tail++
			}
		}
		a.steps = append(a.steps, s)
	}
	if len(a.steps) > len(b.Steps) {
		b.Steps = append(a.store.Take(len(a.steps))[:0], a.steps...)
	}
}
