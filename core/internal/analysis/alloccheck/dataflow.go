package alloccheck

import (
	"fmt"
	"slices"

	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// A fact says that a location holds a symbol. Facts sort by symbol, and within one anywhere comes first.
type fact uint64

func newFact(s symbol, at location) fact { return fact(s)<<32 | fact(uint32(at^anywhere)) }
func (f fact) symbol() symbol            { return symbol(f >> 32) }
func (f fact) at() location              { return location(uint32(f)) ^ anywhere }

// dataflow finds the facts at the start of each node. A block is one node, but along a lane's edges the
// block between the arms of an if-else is two: the second is for the lanes that skipped the then arm.
type dataflow struct {
	*Checker
	effects [][]effect
	lanes   bool

	entry        [][]fact
	reached, due []bool
	// holds lists the symbols in each location. The lists are shared, and never changed in place.
	holds [][]symbol
}

func (d *dataflow) run() error {
	nodes := 2 * d.f.NumBlocks()
	d.entry, d.reached, d.due = make([][]fact, nodes), make([]bool, nodes), make([]bool, nodes)
	d.holds = make([][]symbol, int(anywhere)+1+len(d.slots))
	start := 2 * d.f.Blocks[0].ID
	for u := range mir.Unit(mir.NumUnits) {
		if d.inputs.Has(u) {
			d.entry[start] = append(d.entry[start], newFact(inputSymbol(u), location(u)))
		}
	}
	d.due[start] = true
	for again := true; again; {
		again = false
		for _, b := range d.f.Blocks {
			for node := 2 * b.ID; node < 2*b.ID+2; node++ {
				if !d.due[node] {
					continue
				}
				again, d.due[node] = true, false
				if err := d.visit(b, node); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// before returns the block of the input that an edge's block stands for, and after the one that it leads to.
func (d *dataflow) before(b *mir.Block) *mir.Block {
	if int(b.ID) >= len(d.shapes) {
		return b.Preds[0]
	}
	return b
}

func (d *dataflow) after(b *mir.Block) *mir.Block {
	if int(b.ID) >= len(d.shapes) {
		return b.Succs[0]
	}
	return b
}

func (d *dataflow) visit(b *mir.Block, node int32) error {
	if len(b.Succs) == 0 {
		return d.apply(b, node, false)
	}
	var own shape
	if int(b.ID) < len(d.shapes) {
		own = d.shapes[b.ID]
	}
	for _, to := range b.Succs {
		parts := d.after(to) == own.parted
		if skippedThen := node&1 != 0; d.lanes && own.fork != nil && skippedThen == parts {
			continue
		}
		if err := d.apply(b, node, parts); err != nil {
			return err
		}
		next, facts := 2*to.ID, d.facts()
		if to == d.after(to) {
			facts = d.crossPhis(facts, d.before(b), to)
			if d.lanes && d.shapes[to.ID].fork == d.before(b) {
				next++
			}
		}
		if d.reached[next] {
			facts = meet(d.entry[next], facts)
		}
		if !d.reached[next] || !slices.Equal(facts, d.entry[next]) {
			d.entry[next], d.reached[next], d.due[next] = facts, true, true
		}
	}
	return nil
}

// apply runs a block for a lane that its tail switches off, or for one that stays on.
func (d *dataflow) apply(b *mir.Block, node int32, parts bool) error {
	clear(d.holds)
	for _, f := range d.entry[node] {
		d.holds[f.at()] = append(d.holds[f.at()], f.symbol())
	}
	active, restored := true, int(b.ID) >= len(d.shapes) || d.shapes[b.ID].restore == nil
	for _, e := range d.effects[b.ID] {
		switch {
		case e.vector && !restored:
			return fault(e.in, "a vector register is used before EXEC is restored, or the function is set up")
		case e.vector && (!active || !d.lanes):
		case e.kind == expect:
			if e.vector == d.lanes && !slices.Contains(d.holds[e.at], e.symbol) && !slices.Contains(d.holds[anywhere], e.symbol) {
				return fault(e.in, fmt.Sprintf("unit %d does not hold the value that is read", e.at))
			}
		case e.kind == write && e.symbol == 0:
			d.holds[e.at] = nil
		case e.kind == write:
			d.holds[e.at] = []symbol{e.symbol}
		case e.kind == move:
			d.holds[e.at] = d.holds[e.from]
		case e.kind == exchange:
			d.holds[e.at], d.holds[e.from] = d.holds[e.from], d.holds[e.at]
		case e.kind == narrow:
			active = !parts
		case e.kind == flip:
			active = !active
		case e.kind == restore:
			restored = true
		}
	}
	return nil
}

func (d *dataflow) facts() []fact {
	facts := make([]fact, 0, 128)
	for at, symbols := range d.holds {
		for _, s := range symbols {
			facts = append(facts, newFact(s, location(at)))
		}
	}
	sorting.Ascending(facts)
	return facts
}

// cut returns the facts of a symbol, and those after them.
func cut(facts []fact, s symbol) (own, rest []fact) {
	for len(facts) > 0 && facts[0].symbol() < s {
		facts = facts[1:]
	}
	n := 0
	for n < len(facts) && facts[n].symbol() == s {
		n++
	}
	return facts[:n], facts[n:]
}

// crossPhis gives each phi of a block the locations of its source on an edge.
func (d *dataflow) crossPhis(facts []fact, from, to *mir.Block) []fact {
	phis := d.shapes[to.ID].phis
	if len(phis) == 0 {
		return facts
	}
	// The symbols of a block's phis are consecutive.
	first, last := d.virtual[phis[0].Dst()][0], slices.Max(d.virtual[phis[len(phis)-1].Dst()])
	crossed := slices.DeleteFunc(slices.Clone(facts), func(f fact) bool { return f.symbol() >= first && f.symbol() <= last })
	for _, phi := range phis {
		own := d.virtual[phi.Dst()]
		for i, source := range d.read(*phi.Incoming(from), len(own)) {
			if source == 0 {
				crossed = append(crossed, newFact(own[i], anywhere))
			}
			start, _ := slices.BinarySearch(facts, fact(source)<<32)
			held, _ := cut(facts[start:], source)
			for _, f := range held {
				crossed = append(crossed, newFact(own[i], f.at()))
			}
		}
	}
	sorting.Ascending(crossed)
	return crossed
}

// meet returns the facts that hold on both of two paths.
func meet(a, b []fact) []fact {
	both := make([]fact, 0, len(a))
	for len(a) > 0 {
		var left, right []fact
		right, b = cut(b, a[0].symbol())
		switch left, a = cut(a, a[0].symbol()); {
		case len(right) == 0:
		case left[0].at() == anywhere:
			both = append(both, right...)
		case right[0].at() == anywhere:
			both = append(both, left...)
		default:
			for _, f := range left {
				if slices.Contains(right, f) {
					both = append(both, f)
				}
			}
		}
	}
	return both
}
