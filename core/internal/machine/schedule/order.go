package schedule

import (
	"math"
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// orderer finds base orders. It places a node only when another demands it, and straight after each
// node it places every reader that frees as many registers as it takes.
type orderer struct {
	*Pass
	r *region
	// placed and waiting are indexed by a node's place in the source order of its region. waiting counts
	// the predecessors that are not placed.
	placed  []bool
	waiting []int32
	// costs holds what each node adds to the pressure in the source order, as one number.
	costs         []int32
	trial         []int32
	demands, free []int32
	current, peak pressure
}

// choose sets a region's base order and its peak. It looks further only while that exceeds enough.
func (o *orderer) choose(p *Pass, r *region, enough pressure) {
	o.Pass, o.r = p, r
	o.sourceOrder()
	if r.grouped {
		o.groupedOrder()
		o.adopt()
		return
	}
	// Registers that the base order does not need are free for loads.
	enough.vector /= 2
	for _, fromSinks := range [...]bool{false, true} {
		if r.end-r.first < 3 || r.peak.within(enough) && p.f.Options.Strategy != mir.FewestRegisters {
			return
		}
		o.demandOrder(fromSinks)
		if o.cost(o.peak, enough) < o.cost(r.peak, enough) {
			o.adopt()
		}
	}
}

// vectorWeight is how many SGPRs count as much as one VGPR.
const vectorWeight = 64

// cost weighs a pressure. SGPRs matter little until they spill.
func (o *orderer) cost(peak, enough pressure) int32 {
	return vectorWeight*peak.vector + 16*max(peak.scalar-enough.scalar, 0) + peak.scalar
}

func (o *orderer) adopt() {
	copy(o.order[o.r.first:], o.trial)
	o.r.peak = o.peak
}

func (o *orderer) sourceOrder() {
	r := o.r
	o.costs = slab.Zeroed(o.costs, int(r.end-r.first))
	o.countReads(r)
	current := r.entry
	r.peak = current
	for id := r.first; id < r.end; id++ {
		change := o.pass(id)
		o.order[id], o.costs[id-r.first] = id, vectorWeight*change.vector+change.scalar
		current = current.plus(change)
		r.peak = r.peak.max(current)
	}
}

func (o *orderer) begin() {
	r := o.r
	o.placed = slab.Zeroed(o.placed, int(r.end-r.first))
	o.waiting = slab.Zeroed(o.waiting, int(r.end-r.first))
	for id := r.first; id < r.end; id++ {
		o.waiting[id-r.first] = int32(len(o.predsOf(id)))
	}
	o.trial, o.current, o.peak = o.trial[:0], r.entry, r.entry
	o.countReads(r)
}

// demandOrder demands, in source order, the stores and the nodes that nothing in the region follows, which
// walks each expression as a tree. Unless fromSinks is set, it also demands each node that frees as many
// registers as it and its share of what it would bring along take.
func (o *orderer) demandOrder(fromSinks bool) {
	r := o.r
	o.begin()
	for id := r.first; id < r.end; id++ {
		preds, cost := o.predsOf(id), &o.costs[id-r.first]
		for _, e := range preds {
			if !fromSinks && !o.placed[e.node-r.first] {
				*cost = min(*cost+o.costs[e.node-r.first]/int32(len(o.succsOf(e.node))), math.MaxInt32/4)
			}
		}
		isSink := len(o.succsOf(id)) == 0 && (len(preds) > 0 || *cost <= 0)
		if isSink || o.nodes[id].kinds&(vectorWrite|ldsWrite) != 0 || !fromSinks && *cost <= 0 {
			o.demand(id, true)
		}
	}
	o.finish()
}

func (o *orderer) finish() {
	for id := o.r.first; id < o.r.end; id++ {
		o.demand(id, false)
	}
}

// demand places a node after all that it needs, the deepest first.
func (o *orderer) demand(id int32, eager bool) {
	first := o.r.first
	o.demands = append(o.demands[:0], id)
	for len(o.demands) > 0 {
		top := len(o.demands) - 1
		id := o.demands[top]
		if o.placed[id-first] || o.waiting[id-first] == 0 {
			if o.demands = o.demands[:top]; !o.placed[id-first] {
				o.place(id, eager)
			}
			continue
		}
		for _, e := range o.predsOf(id) {
			if !o.placed[e.node-first] {
				o.demands = append(o.demands, e.node)
			}
		}
		if needed := o.demands[top+1:]; len(needed) > 1 {
			slices.SortFunc(needed, o.demandedLater)
		}
	}
}

func (o *orderer) demandedLater(a, b int32) int {
	if deeper := o.nodes[a].depth - o.nodes[b].depth; deeper != 0 {
		return int(deeper)
	}
	return int(b - a)
}

func (o *orderer) place(id int32, eager bool) {
	first := o.r.first
	o.free = append(o.free[:0], id)
	for next := 0; next < len(o.free); next++ {
		id := o.free[next]
		if next > 0 && !o.frees(id) {
			continue
		}
		o.placed[id-first], o.trial = true, append(o.trial, id)
		o.current = o.current.plus(o.pass(id))
		o.peak = o.peak.max(o.current)
		for _, e := range o.succsOf(id) {
			if o.waiting[e.node-first]--; o.waiting[e.node-first] == 0 && eager {
				o.free = append(o.free, e.node)
			}
		}
	}
}

// frees reports whether a node ends some value's life and does not raise the pressure.
func (o *orderer) frees(id int32) bool {
	change := o.change(id)
	return change.within(pressure{}) && change != o.nodes[id].defines
}

// groupedOrder follows sched.group.barrier: each in turn demands so many nodes of its kinds, from those
// before it that are not yet placed.
func (o *orderer) groupedOrder() {
	r := o.r
	o.begin()
	// searched holds, for each mask, how far earlier groups have looked.
	searched := map[kinds]int32{}
	for id := r.first; id < r.end; id++ {
		in := o.nodes[id].first
		if in.Op != isa.SCHED_GROUP_BARRIER {
			continue
		}
		mask, size := kinds(in.Ops[0].Imm), in.Ops[1].Imm
		member := max(searched[mask], r.first)
		for ; member < id && size > 0; member++ {
			if !o.placed[member-r.first] && o.nodes[member].kinds&mask != 0 {
				o.demand(member, false)
				size--
			}
		}
		searched[mask] = member
		o.demand(id, false)
	}
	o.finish()
}
