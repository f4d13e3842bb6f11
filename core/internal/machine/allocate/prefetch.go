package allocate

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Spilling comes after scheduling, so it hides its own latency. A reload from the stack brings along
// the values that the next steps will need, and a loaded value is not stored while it is still on its way.
const (
	mostPrefetched = 24
	prefetchSteps  = 96
	// A load counts as on its way for so many steps.
	loadSteps = 8
)

// upcoming appends the spilled values that the steps after one will read, and pins them.
func (p *spiller) upcoming(values []live.Value, b *live.Block, step, room int) []live.Value {
	if p.file != live.VGPRs || step < b.Head {
		return values
	}
	most := len(values) + min(mostPrefetched, (room-len(b.Steps[step].Uses))/4)
	for end := min(b.Tail, step+prefetchSteps); step+1 < end && !changesLanes(&b.Steps[step]); step++ {
		for _, def := range b.Steps[step].Defs {
			p.pinned[def.Value] = p.clock
		}
		next := &b.Steps[step+1]
		for _, use := range next.Uses {
			if v := use.Value; next.Kind != live.Copy && p.pinned[v] != p.clock && p.isOnStack(v) {
				if len(values) >= most {
					return values
				}
				p.pinned[v], values = p.clock, append(values, v)
			}
		}
	}
	return values
}

func (p *spiller) isOnStack(v live.Value) bool {
	if !p.owns(v) || p.states[v].name != 0 {
		return false
	}
	slot := p.anchors[p.states[v].anchor].slot
	return slot == 0 || p.code.Values[slot].File != live.Constants
}

func changesLanes(s *live.Step) bool {
	return s.Kind == live.Call || s.In.Writes(mir.EXEC) || s.In.Op == isa.INLINEASM
}

// isArriving reports whether a value was loaded a moment ago, so that storing it would have to wait.
func (p *spiller) isArriving(v live.Value) bool {
	a := &p.anchors[p.states[v].anchor]
	return p.isFreshLoad(v) && int32(len(p.steps))-a.step < loadSteps
}

// isFreshLoad reports whether a value was loaded under the current EXEC and has not left its register.
func (p *spiller) isFreshLoad(v live.Value) bool {
	a, def := &p.anchors[p.states[v].anchor], p.code.Values[v].Def
	return p.file == live.VGPRs && a.block == p.block && a.step >= p.sameLanes && a.name == v && a.slot == 0 &&
		p.states[v].name == v && def != nil && def.Has(isa.MayLoad)
}
