package schedule

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// hider is the list scheduler. It names a node by its place in the base order of the region.
type hider struct {
	*Pass
	// limit is the pressure that keeps the occupancy, and reached the highest that the function has anyway.
	limit, reached pressure

	r *region
	// loadsLeft counts the loads that are not scheduled, and arrival is when the last that is comes back.
	loadsLeft, arrival int32
	base               []int32
	slots              []slot
	// placeOf is indexed by node.
	placeOf []int32
	profile profile
	clause  clause
	// Nodes whose predecessors are placed wait in stalled until their operands are there. They then go to
	// plain or, from when a load can use them, to urgent, which is ordered by when they are due.
	stalled, urgent, plain heap
	skipped                []int32
	// head is the first place that is not scheduled.
	head           int32
	clock, starved int32
	current        pressure
	out            []int32
}

type slot struct {
	// due is the cycle, in a base order without stalls, by which the node should issue.
	due int32
	// ready is the cycle at which its operands are there.
	ready, waiting int32
	// wanted is the cycle before which issuing the node cannot bring any load forward.
	wanted    int32
	feedsLoad bool
	done      bool
}

// maxTries bounds the candidates that are tried for one place.
const maxTries = 6

// run schedules all regions. It returns an estimate of the function's cycles, and of those in which a load
// could have been issued but for the limit.
func (h *hider) run(p *Pass, peak, limit pressure) (cycles, starved int64) {
	h.Pass, h.limit, h.reached = p, limit, peak
	h.placeOf = slab.Grown(h.placeOf, len(p.nodes))
	for i := range p.regions {
		if r := &p.regions[i]; !r.grouped && r.end-r.first >= 3 {
			h.hide(r)
			const tripsLog2, deepest = 3, 4
			trips := tripsLog2 * min(p.f.Flow().Cycles.Depth(r.block.ID), deepest)
			cycles, starved = cycles+int64(h.clock)<<trips, starved+int64(h.starved)<<trips
		}
	}
	return cycles, starved
}

func (h *hider) hide(r *region) {
	h.r, h.base = r, h.baseOrder[r.first:r.end]
	h.loadsLeft, h.arrival, h.starved = 0, 0, 0
	if !h.findDueTimes() {
		return
	}
	h.measure(r)
	h.stalled, h.urgent, h.plain = h.stalled[:0], h.urgent[:0], h.plain[:0]
	h.head, h.clock, h.current, h.out = 0, 0, r.entry, h.order[r.first:r.first]
	for place := range h.slots {
		if h.slots[place].waiting == 0 {
			h.release(int32(place))
		}
	}
	for int(h.head) < len(h.base) {
		if place := h.pick(); place != none {
			h.schedule(place)
		}
	}
}

// findDueTimes reports whether the region has any latency to hide.
func (h *hider) findDueTimes() (delays bool) {
	h.slots = slab.Zeroed(h.slots, len(h.base))
	clock := int32(0)
	for place, id := range h.base {
		h.placeOf[id] = int32(place)
		earliest := int32(0)
		for _, e := range h.predsOf(id) {
			earliest = max(earliest, h.slots[h.placeOf[e.node]].wanted+h.nodes[e.node].issue+e.delay)
		}
		h.slots[place] = slot{due: clock, waiting: int32(len(h.predsOf(id))), wanted: earliest}
		clock += h.nodes[id].issue
	}
	h.clock, h.clause = clock, clause{}
	for place := len(h.base) - 1; place >= 0; place-- {
		delays = h.findDueTime(int32(place)) || delays
	}
	return delays
}

// findDueTime works back from a node's successors, and reports whether any has to wait for it.
func (h *hider) findDueTime(place int32) (delays bool) {
	id, s := h.base[place], &h.slots[place]
	n := &h.nodes[id]
	if s.feedsLoad = n.latency > 0; s.feedsLoad {
		// A load that the region does not read is taken to be read just after it.
		s.due = min(s.due, h.clock-n.latency)
		if h.loadsLeft++; h.f.Options.Strategy == mir.MostILP {
			s.due -= h.clock
		}
	} else {
		s.wanted = math.MaxInt32
	}
	leads := false
	for _, e := range h.succsOf(id) {
		succ := &h.slots[h.placeOf[e.node]]
		if delays, leads = delays || e.delay > 0, leads || succ.feedsLoad; succ.feedsLoad || n.latency > 0 {
			s.due, s.feedsLoad = min(s.due, succ.due-e.delay-n.issue), true
			s.wanted = min(s.wanted, succ.wanted-e.delay-n.issue)
		}
	}
	if n.kinds&vectorRead != 0 && n.latency > 0 && !leads {
		s.due = h.clause.join(s.due)
	}
	return delays || n.latency > 0
}

// clause is a group of vector loads that are due at once. The addresses of all are then computed before the
// first, so that they issue back to back and reach the cache together.
type clause struct{ due, loads int32 }

// join returns when a load is due as a member of the clause, or starts another with it.
func (c *clause) join(due int32) int32 {
	const mostLoads, mostDelay = 4, 64
	if c.loads == 0 || c.loads == mostLoads || due > c.due || due < c.due-mostDelay {
		*c = clause{due: due}
	}
	c.loads++
	return c.due
}

// measure fills the profile from the base order, and readies unread for the new one.
func (h *hider) measure(r *region) {
	h.profile.reset(len(h.base))
	h.countReads(r)
	for place, id := range h.base {
		h.profile.set(int32(place), h.pass(id))
	}
	h.profile.build()
	h.countReads(r)
}

func (h *hider) release(place int32) {
	switch s := &h.slots[place]; {
	case s.ready > h.clock:
		h.stalled.push(s.ready, place)
	case s.wanted <= h.clock:
		h.urgent.push(s.due, place)
	default:
		h.plain.push(0, place)
		if s.feedsLoad {
			h.stalled.push(s.wanted, place)
		}
	}
}

// top returns the first place in a heap that is not scheduled.
func (h *hider) top(candidates *heap) int32 {
	for ; len(*candidates) > 0; candidates.pop() {
		if place := candidates.place(); !h.slots[place].done {
			return place
		}
	}
	return none
}

// pick returns the place to schedule next. If all that it could choose would stall, it lets time pass
// and returns none.
func (h *hider) pick() int32 {
	for h.top(&h.stalled) != none && h.stalled.key() <= h.clock {
		place := h.stalled.place()
		h.stalled.pop()
		h.release(place)
	}
	head := &h.slots[h.head]
	urgent := h.top(&h.urgent)
	if urgent != none && (head.ready > h.clock || h.slots[urgent].due <= head.due) && h.fits(urgent, h.limit) {
		return urgent
	}
	if head.ready <= h.clock {
		return h.head
	}
	// Loads must not lose their registers to something less useful, and a short gap is not worth any.
	room := h.reached
	switch {
	case urgent != none:
		room = pressure{}
	case h.loadsLeft > 0:
		room = h.r.peak
	case h.arrival > h.clock:
		room = h.limit
	}
	if place := h.filler(room); place != none {
		return place
	}
	if urgent != none {
		h.starved += h.stalled.key() - h.clock
	}
	h.clock = h.stalled.key()
	return none
}

// filler returns the first plain node that fits in some room.
func (h *hider) filler(room pressure) int32 {
	found := int32(none)
	h.skipped = h.skipped[:0]
	for len(h.skipped) < maxTries && found == none && h.top(&h.plain) != none {
		if place := h.plain.place(); h.fits(place, room) {
			found = place
		} else {
			h.skipped = append(h.skipped, place)
		}
		h.plain.pop()
	}
	for _, place := range h.skipped {
		h.plain.push(0, place)
	}
	return found
}

// fits reports whether a node can come next, with the rest in their base order, within a limit.
func (h *hider) fits(place int32, limit pressure) bool {
	change := h.change(h.base[place])
	if place == h.head || change.within(pressure{}) {
		return true
	}
	peak := h.current.plus(change).plus(h.profile.rise(h.head, place))
	return (change.scalar <= 0 || peak.scalar <= limit.scalar) && (change.vector <= 0 || peak.vector <= limit.vector)
}

func (h *hider) schedule(place int32) {
	id := h.base[place]
	change := h.pass(id)
	if place != h.head && change != (pressure{}) {
		h.current = h.current.plus(change)
		h.profile.update(place, h.profile.at(place).minus(change))
	}
	h.slots[place].done, h.out = true, append(h.out, id)
	for ; int(h.head) < len(h.base) && h.slots[h.head].done; h.head++ {
		h.current = h.current.plus(h.profile.at(h.head))
	}
	h.reached = h.reached.max(h.current)
	h.clock += h.nodes[id].issue
	if latency := h.nodes[id].latency; latency > 0 {
		h.loadsLeft, h.arrival = h.loadsLeft-1, max(h.arrival, h.clock+latency)
	}
	for _, e := range h.succsOf(id) {
		succ := h.placeOf[e.node]
		s := &h.slots[succ]
		s.ready = max(s.ready, h.clock+e.delay)
		if s.waiting--; s.waiting == 0 {
			h.release(succ)
		}
	}
}
