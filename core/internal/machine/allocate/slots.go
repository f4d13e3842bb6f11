package allocate

import (
	"math"
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// widestSpill is the most dwords that one scratch instruction moves.
const widestSpill = 4

// groupSpills gives neighbouring slots to values that are stored together from neighbouring registers,
// and then neighbouring registers to those that are reloaded together, so that one instruction does each.
func (c *coalescer) groupSpills() {
	for _, stores := range [...]bool{true, false} {
		for i := range c.code.Blocks {
			steps := c.code.Blocks[i].Steps
			for j := range steps {
				if s := &steps[j]; s.Kind == live.Copy && len(s.Defs) > 1 {
					c.followSources(s, stores)
				}
			}
		}
	}
}

// followSources links the results of a copy to or from slots as its sources are linked.
func (c *coalescer) followSources(s *live.Step, stores bool) {
	isSlot := func(p live.Part) bool { return c.code.Values[p.Value].File == live.VectorSlots }
	reading := func(column int32) int {
		return slices.IndexFunc(s.Uses, func(p live.Part) bool { return column != 0 && c.columnOf(p.Value) == column })
	}
	for first, use := range s.Uses {
		if isSlot(s.Defs[first]) != stores || isSlot(use) == stores || reading(c.columns[c.columnOf(use.Value)].left) >= 0 {
			continue
		}
		// A run starts here, and is cut into the widest accesses.
		for at, width := first, 1; ; width++ {
			next := reading(c.columns[c.columnOf(s.Uses[at].Value)].right)
			if next < 0 || c.code.Values[s.Defs[next].Value].File != c.code.Values[s.Defs[at].Value].File {
				break
			}
			left := c.columnOf(s.Defs[at].Value)
			if width%widestSpill != 0 && c.join(left, c.columnOf(s.Defs[next].Value), 1, false) && width%widestSpill == 1 && !stores {
				c.align(c.find(left), live.Alignment(c.code.F.Target, live.VGPRs, 2))
			}
			at = next
		}
	}
}

// parkInAGPRs makes AGPRs of the slots that fit in the gaps of the AGPRs' plan, the busiest first.
func (p *planner) parkInAGPRs() {
	p.parked = p.parked[:0]
	if !p.hasSlots[1] || !p.code.F.Target.Has(target.AGPRs) || p.crowded[live.AGPRs] {
		return
	}
	free := p.files.leftoverAGPRs()
	p.limit[live.AGPRs] = p.files.end[live.AGPRs]
	p.weighSlots()
	for _, key := range p.sortRows(live.VectorSlots, func(r *row) (int32, bool) { return math.MaxInt32 - p.weights[r.columns[0]], true }) {
		r := &p.rows[uint32(key)]
		if r.file = live.AGPRs; !p.firstFit(r, free) {
			r.file = live.VectorSlots
		}
	}
	p.parked = slab.Zeroed(p.parked, len(p.code.Values))
	for v := range p.code.Values {
		if info := &p.code.Values[v]; info.File == live.VectorSlots && p.rowFor(live.Value(v)).file == live.AGPRs {
			info.File, p.parked[v] = live.AGPRs, true
		}
	}
}

// weighSlots estimates how often each column is copied to or from.
func (p *planner) weighSlots() {
	p.weights = slab.Zeroed(p.weights, len(p.sets.columns))
	for i := range p.code.Blocks {
		b := &p.code.Blocks[i]
		for _, s := range b.Steps {
			for j := 0; s.Kind == live.Copy && j < len(s.Defs); j++ {
				for _, v := range [...]live.Value{s.Defs[j].Value, s.Uses[j].Value} {
					weight := &p.weights[p.sets.columnOf(v)]
					*weight = min(*weight+int32(weightAt(b.Depth)), 1<<30)
				}
			}
		}
	}
}

// planSlots numbers the slots of a file by a linear scan, and returns how many there are.
func (p *planner) planSlots(file live.File) int {
	if !p.hasSlots[file-live.ScalarSlots] {
		return 0
	}
	p.ends = append(p.ends[:0], p.sortRows(file, func(r *row) (int32, bool) { return r.end, true })...)
	clear(p.freeSlots)
	ends, count := p.ends, 0
	for _, key := range p.sortRows(file, earliestFirst) {
		r := &p.rows[uint32(key)]
		for ; int32(ends[0]>>32) <= r.start; ends = ends[1:] {
			over := &p.rows[uint32(ends[0])]
			p.freeSlots[len(over.columns)] = append(p.freeSlots[len(over.columns)], over.base)
		}
		p.freeSlots = slab.Grown(p.freeSlots, len(r.columns)+1)
		if r.base = p.takeSlots(len(r.columns)); r.base == nowhere {
			r.base, count = place(count), count+len(r.columns)
		}
	}
	return count
}

// takeSlots returns the start of a free run, cut from a wider one if need be, or nowhere.
func (p *planner) takeSlots(width int) place {
	for wider := width; wider < len(p.freeSlots); wider++ {
		if free := p.freeSlots[wider]; len(free) > 0 {
			base := free[len(free)-1]
			if p.freeSlots[wider] = free[:len(free)-1]; wider > width {
				p.freeSlots[wider-width] = append(p.freeSlots[wider-width], base+place(width))
			}
			return base
		}
	}
	return nowhere
}
