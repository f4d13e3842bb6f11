package schedule

import (
	"github.com/gfxc/gfxc/core/internal/analysis/alias"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// memoryOrder is what a region has done to memory so far.
type memoryOrder struct {
	// queues holds the accesses through the vector and scalar caches, and then those to LDS.
	queues [2]queue
	// ordered is the last node that is volatile, atomic or has some other effect.
	ordered int32
	// masks are the sched.barriers with a mask, and unmasked the nodes that may still have to precede one.
	masks    []maskedBarrier
	unmasked []int32
}

// queue holds the accesses that one sort of instruction can make. Stores stay in their order, so a load needs
// an edge only from the last that conflicts with it and to the next.
type queue struct{ stores, loads []access }

// access has a nil mem if it may touch anything.
type access struct {
	node int32
	mem  *mir.Mem
}

// How far back alias analysis is asked. Anything earlier is taken to conflict.
const maxStores, maxLoads = 32, 96

func (m *memoryOrder) reset() {
	for i := range m.queues {
		m.queues[i] = queue{m.queues[i].stores[:0], m.queues[i].loads[:0]}
	}
	m.ordered, m.masks, m.unmasked = none, m.masks[:0], m.unmasked[:0]
}

func (b *builder) memoryEdges(in *mir.Instr, id int32) {
	d, mem := in.Op.Desc(), in.Mem
	fences := d.Has(isa.SideEffects) || mem != nil && mem.Ordering > mir.Monotonic
	if fences || mem == nil || !mem.IsSimple() {
		b.depend(b.ordered, 0)
		b.ordered = id
	}
	if fences || d.Has(isa.LoadsToLDS) {
		mem = nil
	}
	everywhere := fences || d.Has(isa.LoadsToLDS) || d.Encoding == isa.FLAT || d.Encoding == isa.Pseudo
	isLDS := d.Encoding == isa.DS || d.Encoding == isa.LDSDIR || d.Encoding == isa.VINTRP
	for i := range b.queues {
		switch q := &b.queues[i]; {
		case !everywhere && isLDS != (i == 1):
		case fences || d.Has(isa.MayStore|isa.LoadsToLDS) || mem != nil && mem.Ordering == mir.Monotonic:
			b.store(q, access{id, mem})
		case !b.isConstant(mem):
			b.load(q, access{id, mem})
		}
	}
}

func (b *builder) isConstant(m *mir.Mem) bool {
	if b.f.Options.NoSchedulerAlias {
		return m != nil && m.Flags&mir.MemInvariant != 0
	}
	return alias.IsConstant(b.f, m)
}

func (b *builder) conflict(x, y access) bool {
	if b.f.Options.NoSchedulerAlias {
		return !alias.Apart(x.mem, y.mem)
	}
	return alias.MayAlias(b.f, x.mem, y.mem)
}

func (b *builder) load(q *queue, load access) {
	unclobbered := load.mem != nil && load.mem.Flags&mir.MemNoClobber != 0 && !b.f.Options.NoSchedulerAlias
	for i := len(q.stores) - 1; i >= 0; i-- {
		if store := q.stores[i]; len(q.stores)-i > maxStores || store.mem == nil || !unclobbered && b.conflict(store, load) {
			b.depend(q.stores[i].node, 0)
			break
		}
	}
	q.loads = append(q.loads, load)
}

func (b *builder) store(q *queue, store access) {
	if len(q.stores) > 0 {
		b.depend(q.stores[len(q.stores)-1].node, 0)
	}
	kept := q.loads[:0]
	for i, load := range q.loads {
		if len(q.loads)-i > maxLoads || b.conflict(load, store) {
			b.depend(load.node, 0)
		} else {
			kept = append(kept, load)
		}
	}
	q.stores, q.loads = append(q.stores, store), kept
}

// maskedBarrier is a sched.barrier that some kinds of instruction may cross.
type maskedBarrier struct {
	node    int32
	crosses kinds
}

// maxMasks bounds the barriers that one instruction can cross.
const maxMasks = 8

// directive handles the instructions that only speak to the scheduler, and reports whether in is one.
func (b *builder) directive(in *mir.Instr, id int32) bool {
	switch in.Op {
	case isa.SCHED_GROUP_BARRIER:
		b.region.grouped = true
	case isa.SCHED_BARRIER:
		barrier := maskedBarrier{id, kinds(in.Ops[0].Imm)}
		b.depend(b.ordered, 0)
		b.ordered = id
		if len(b.masks) == 0 {
			for earlier := b.region.first; earlier < id; earlier++ {
				b.unmasked = append(b.unmasked, earlier)
			}
		}
		if len(b.masks)%maxMasks == maxMasks-1 {
			barrier.crosses = 0
		}
		kept := b.unmasked[:0]
		for _, earlier := range b.unmasked {
			if barrier.stops(&b.nodes[earlier]) {
				b.depend(earlier, 0)
			} else {
				kept = append(kept, earlier)
			}
		}
		b.masks, b.unmasked = append(b.masks, barrier), kept
	case isa.IGLP_OPT:
	default:
		return false
	}
	return true
}

func (m maskedBarrier) stops(n *node) bool {
	return m.crosses == 0 || n.kinds != 0 && n.kinds&m.crosses == 0
}

// maskEdges keeps a node behind the last sched.barrier that it may not cross.
func (b *builder) maskEdges(id int32) {
	if len(b.masks) == 0 {
		return
	}
	for i := len(b.masks) - 1; i >= 0; i-- {
		if b.masks[i].stops(&b.nodes[id]) {
			b.depend(b.masks[i].node, 0)
			break
		}
	}
	b.unmasked = append(b.unmasked, id)
}
