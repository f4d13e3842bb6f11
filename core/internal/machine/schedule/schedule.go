// Package schedule orders the instructions of each block so that memory is read long before its data is
// needed, without costing occupancy. It takes and gives selected code in SSA form, with control flow lowered.
//
// Writes of EXEC, calls and the like cut a block into regions, and nothing leaves its region. Each
// region becomes a graph of dependences (graph.go, memory.go). Two steps follow.
//
// The first finds a base order that needs few registers: the source order, or a demand-driven one if
// that is better (order.go). The highest pressure of all base orders gives the occupancy that the function
// can have, and with it a limit on registers.
//
// The second is a list scheduler that follows the base order and departs from it only to gain time (hide.go).
// A load is due its latency before its first use, and what the load needs is due before that. An
// instruction may jump ahead only if the rest of the base order still fits the limit, which a tree of
// prefix sums answers in logarithmic time (profile.go). So the scheduler never has to back up, and never
// causes a spill that the base order did not have.
package schedule

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass is the scheduler.
type Pass struct {
	f    *mir.Func
	code *live.Code
	dag
	builder builder
	orderer orderer
	hider   hider
	// baseOrder is what order was before latency was hidden.
	baseOrder []int32
	// unread is indexed by value. It counts the nodes of the current region that have yet to read it.
	unread []int32
}

// pressure counts scalar and vector registers.
type pressure struct{ scalar, vector int32 }

func (a pressure) plus(b pressure) pressure {
	return pressure{a.scalar + b.scalar, a.vector + b.vector}
}
func (a pressure) minus(b pressure) pressure {
	return pressure{a.scalar - b.scalar, a.vector - b.vector}
}
func (a pressure) max(b pressure) pressure {
	return pressure{max(a.scalar, b.scalar), max(a.vector, b.vector)}
}
func (a pressure) within(limit pressure) bool {
	return a.scalar <= limit.scalar && a.vector <= limit.vector
}

// Run schedules a function.
func (p *Pass) Run(f *mir.Func) {
	p.f, p.code = f, mir.Shared[live.Code](f)
	p.code.Build(f, new(mir.UnitSet))
	p.code.Analyze(false)
	p.builder.build(p)
	p.unread = slab.Zeroed(p.unread, len(p.code.Values))

	peak, roomy := p.builder.peak, p.limitAt(p.mostWaves())
	for i := range p.regions {
		p.orderer.choose(p, &p.regions[i], roomy)
		peak = peak.max(p.regions[i].peak)
	}
	if f.Options.Strategy != mir.FewestRegisters {
		p.hideLatency(peak)
	}
	for i := range p.regions {
		p.relink(&p.regions[i])
	}
}

// hideLatency schedules for the best occupancy that the base orders reach. If those leave next to no
// registers for loads, and the function would spend much of its time waiting for that reason, it gives up a wave.
func (p *Pass) hideLatency(peak pressure) {
	t, fewest, waves := p.f.Target, max(p.f.ABI.MinWaves, 1), p.mostWaves()
	for waves > fewest && int(peak.vector) > t.VGPRsForWaves(waves) {
		waves--
	}
	limit := p.limitAt(waves)
	if int(peak.vector) <= t.VGPRsForWaves(waves) {
		limit.vector = max(limit.vector, peak.vector)
	}
	p.baseOrder = append(p.baseOrder[:0], p.order...)
	cycles, starved := p.hider.run(p, peak, limit)
	const leastRoom, manyWaves = 4, 4
	if waves > max(fewest, manyWaves) && limit.vector-peak.vector < leastRoom && starved > cycles/4 {
		p.hider.run(p, peak, p.limitAt(waves-1))
	}
}

// weight returns what one value adds to the pressure. Where AGPRs have a file of their own they never
// fill it, since only accumulators go there.
func (p *Pass) weight(v live.Value) pressure {
	switch file := p.code.Values[v].File; {
	case file == live.SGPRs:
		return pressure{scalar: 1}
	case file == live.VGPRs || file == live.AGPRs && p.f.Target.Has(target.GFX90AInsts):
		return pressure{vector: 1}
	}
	return pressure{}
}

// mostWaves returns the occupancy that the function would have with few registers.
func (p *Pass) mostWaves() int {
	abi := &p.f.ABI
	if p.f.Options.Strategy == mir.MostILP {
		return max(abi.MinWaves, 1)
	}
	waves := abi.WavesForLaunch(p.f.Target)
	if abi.WorkgroupSize[0] == 0 {
		// The launch may choose smaller workgroups, which leave fewer of a SIMD's slots empty.
		const usualWorkgroupSize = 256
		waves = max(waves, p.f.Target.WavesForLDS(abi.LDSSize, min(abi.MaxWorkgroupSize, usualWorkgroupSize)))
	}
	return max(min(abi.MaxWaves, waves), abi.MinWaves, 1)
}

// limitAt returns the pressure that allows an occupancy. It leaves the allocator some room, since tuples
// cannot use every gap, and leaves out the SGPRs that frames and the launch reserve.
func (p *Pass) limitAt(waves int) pressure {
	t, abi := p.f.Target, &p.f.ABI
	vgprs := min(t.VGPRsForWaves(waves), target.AddressableVGPRs+int(p.code.Pressure[live.AGPRs]))
	sgprs := t.SGPRsForWaves(waves)
	if abi.MaxVGPRs != 0 {
		vgprs = min(vgprs, abi.MaxVGPRs)
	}
	if abi.MaxSGPRs != 0 {
		sgprs = min(sgprs, abi.MaxSGPRs)
	}
	const reservedSGPRs = 12
	return pressure{int32(sgprs - reservedSGPRs), int32(vgprs - 1 - vgprs/16)}
}

// relink puts a region's instructions in the order of its nodes.
func (p *Pass) relink(r *region) {
	previous := r.after
	for _, id := range p.order[r.first:r.end] {
		n := &p.nodes[id]
		if n.first.Prev != previous {
			for in, done := n.first, false; !done; {
				next := in.Next
				in.Remove()
				r.block.Insert(in, r.block.Following(previous))
				previous, done, in = in, in == n.last, next
			}
		}
		previous = n.last
	}
}

// countReads readies unread for a walk over a region.
func (p *Pass) countReads(r *region) {
	for _, v := range p.mortal[p.nodes[r.first].mortal:p.nodes[r.end].mortal] {
		p.unread[v]++
	}
}

// change returns what a node would add to the pressure if it came next.
func (p *Pass) change(id int32) pressure {
	change := p.nodes[id].defines
	for _, v := range p.mortalOf(id) {
		if p.unread[v] == 1 {
			change = change.minus(p.weight(v))
		}
	}
	return change
}

// pass is change for a node that does come next.
func (p *Pass) pass(id int32) pressure {
	change := p.nodes[id].defines
	for _, v := range p.mortalOf(id) {
		if p.unread[v]--; p.unread[v] == 0 {
			change = change.minus(p.weight(v))
		}
	}
	return change
}
