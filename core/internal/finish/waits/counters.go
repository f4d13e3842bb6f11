package waits

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// counter is a hardware counter, named as on gfx12. Older targets count several kinds of event in one.
type counter uint8

const (
	loadCount counter = iota // vmcnt
	dsCount                  // lgkmcnt
	exportCount
	storeCount // vscnt
	sampleCount
	rayCount
	scalarCount
	numCounters
)

// event is a kind of operation that one counter counts.
type event uint8

const (
	vectorLoad event = iota
	vectorStore
	sample
	ray
	// transfer is a vector load into LDS.
	transfer
	// A flat access that may reach LDS is flatLDS together with one of the other two.
	flatLoad
	flatStore
	flatLDS
	ldsAccess
	gdsAccess
	scalarLoad
	message
	parameterLoad
	// The rest hold on to the registers that they read.
	exportRead
	gdsRead
	storeRead
	numEvents
)

type eventSet uint16

const (
	// unordered events finish in any order, and so does everything counted together with them.
	unordered   eventSet = 1<<flatLoad | 1<<flatStore | 1<<flatLDS | 1<<scalarLoad | 1<<exportRead
	vectorLoads eventSet = 1<<vectorLoad | 1<<sample | 1<<ray | 1<<transfer | 1<<flatLoad
	stores      eventSet = 1<<vectorStore | 1<<flatStore
	allEvents   eventSet = 1<<numEvents - 1
)

var eventNames = [numEvents]string{
	"a vector load", "a store", "an image sample", "a ray intersection", "a load into LDS", "a flat load", "a flat store",
	"a flat access", "an LDS access", "a GDS access", "a scalar load", "a message", "a parameter load",
	"an export", "a GDS access", "a store",
}

// counts holds a number for each counter. In a wait, noWait leaves a counter alone.
type counts [numCounters]uint8

const noWait = 255

var noWaits = counts{noWait, noWait, noWait, noWait, noWait, noWait, noWait}

// model is how a target counts.
type model struct {
	counterOf [numEvents]counter
	events    [numCounters]eventSet
	limit     counts
}

func modelOf(t *target.Target) (m model) {
	m.counterOf = [numEvents]counter{
		flatLDS: dsCount, ldsAccess: dsCount, gdsAccess: dsCount, scalarLoad: dsCount, message: dsCount,
		parameterLoad: exportCount, exportRead: exportCount, gdsRead: exportCount, storeRead: exportCount,
	}
	if t.Has(target.StoreCounter) {
		m.counterOf[vectorStore], m.counterOf[flatStore] = storeCount, storeCount
	}
	if t.Has(target.SplitCounters) {
		m.counterOf[sample], m.counterOf[ray] = sampleCount, rayCount
		m.counterOf[scalarLoad], m.counterOf[message] = scalarCount, scalarCount
	}
	for e, c := range m.counterOf {
		m.events[c] |= 1 << e
	}
	limits := isa.WaitcntLimits(t)
	m.limit = counts{uint8(limits.VM), uint8(limits.LGKM), uint8(limits.Exp), 63, 63, 7, 31}
	return m
}

// inOrder reports whether a counter that falls tells which of its pending events are done.
func (m *model) inOrder(c counter, pending eventSet) bool {
	pending &= m.events[c]
	mixed := pending&(pending-1) != 0
	return pending&unordered == 0 && (!mixed || c == loadCount || c == storeCount)
}

var splitWaits = [numCounters]isa.Op{
	isa.S_WAIT_LOADCNT, isa.S_WAIT_DSCNT, isa.S_WAIT_EXPCNT, isa.S_WAIT_STORECNT,
	isa.S_WAIT_SAMPLECNT, isa.S_WAIT_BVHCNT, isa.S_WAIT_KMCNT,
}

// decode returns what an instruction waits for, and whether it is a wait.
func (p *Pass) decode(in *mir.Instr) (counts, bool) {
	w, value := noWaits, in.Field(isa.Imm)
	switch in.Op {
	case isa.S_WAITCNT:
		all := isa.DecodeWaitcnt(p.f.Target, value)
		w[loadCount], w[dsCount], w[exportCount] = uint8(all.VM), uint8(all.LGKM), uint8(all.Exp)
	case isa.S_WAITCNT_VSCNT:
		w[storeCount] = uint8(value)
	case isa.S_WAIT_LOADCNT_DSCNT:
		w[loadCount], w[dsCount] = uint8(value>>8), uint8(value)
	case isa.S_WAIT_STORECNT_DSCNT:
		w[storeCount], w[dsCount] = uint8(value>>8), uint8(value)
	default:
		c := slices.Index(splitWaits[:], in.Op)
		if c < 0 {
			return w, false
		}
		w[c] = uint8(min(uint16(value), noWait))
	}
	for c, n := range w {
		if n >= p.model.limit[c] {
			w[c] = noWait
		}
	}
	return w, true
}

// emit inserts the instructions for a wait, taking in those that it follows directly.
func (p *Pass) emit(b *mir.Builder, w counts) {
	for previous := b.Previous(); previous != nil && previous.Has(isa.Hint); previous = previous.Prev {
		earlier, ok := p.decode(previous)
		if !ok || earlier == noWaits {
			break
		}
		for c := range w {
			w[c] = min(w[c], earlier[c])
		}
		previous.Remove()
	}
	if p.f.Target.Has(target.SplitCounters) {
		emitSplit(b, w)
		return
	}
	limits := isa.WaitcntLimits(p.f.Target)
	all := isa.Waitcnt{VM: min(int(w[loadCount]), limits.VM), Exp: min(int(w[exportCount]), limits.Exp), LGKM: min(int(w[dsCount]), limits.LGKM)}
	if all != limits {
		b.Machine(isa.S_WAITCNT, mir.Imm(all.Encode(p.f.Target)))
	}
	if w[storeCount] != noWait {
		b.Machine(isa.S_WAITCNT_VSCNT, mir.Use(mir.Null), mir.Imm(int64(w[storeCount])))
	}
}

func emitSplit(b *mir.Builder, w counts) {
	withLDS := func(op isa.Op, c counter) {
		if w[c] != noWait && w[dsCount] != noWait {
			b.Machine(op, mir.Imm(int64(w[c])<<8|int64(w[dsCount])))
			w[c], w[dsCount] = noWait, noWait
		}
	}
	withLDS(isa.S_WAIT_LOADCNT_DSCNT, loadCount)
	withLDS(isa.S_WAIT_STORECNT_DSCNT, storeCount)
	for c, n := range w {
		if n != noWait {
			b.Machine(splitWaits[c], mir.Imm(int64(n)))
		}
	}
}
