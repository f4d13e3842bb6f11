package allocate

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// An anchor is a place where a value would be stored, should it ever have to leave its register: right
// after its definition, or after the loop that holds the definition.
type anchor struct {
	// The store goes before this step of the block's new steps.
	block, step int32
	// name is the value in a register there, and slot its copy, once one is needed.
	name, slot live.Value
}

// A state tells where a value of the input is.
type state struct {
	// name is the value that stands for it in a register, or 0.
	name   live.Value
	anchor int32
}

// spiller lowers the pressure of one file to its budget. When a register is needed, the value whose next
// use is furthest away gives up its own. A reload defines a new value, and phis join those.
type spiller struct {
	code       *live.Code
	files      *files
	file, slot live.File
	uses       distances
	reasons    spillReasons

	states []state
	// roots are the anchors at the definitions.
	roots   []int32
	anchors []anchor
	// resident are the values that are in registers.
	resident []live.Value
	// pinned is set to clock for the values that the current step reads.
	pinned []int32
	clock  int32
	// excess is, for each cycle, by how much its pressure exceeds the budget.
	excess []int32
	spillJoins

	block int32
	steps []live.Step
	// sameLanes is past the last of steps that may have changed EXEC.
	sameLanes int32
	missing   []live.Value
	store     slab.Arena[live.Step]
	parts     [2][]live.Part
}

func (p *spiller) reset() {
	p.store.Reset()
	p.reasons = spillReasons{}
}

func (p *spiller) run(code *live.Code, files *files, file live.File) {
	p.code, p.files, p.file, p.slot = code, files, file, live.ScalarSlots
	if file.IsVector() {
		p.slot = live.VectorSlots
	}
	if !p.measure() {
		return
	}
	p.uses.compute(code, file)
	p.states, p.roots = slab.Zeroed(p.states, len(code.Values)), slab.Zeroed(p.roots, len(code.Values))
	p.pinned, p.clock = slab.Zeroed(p.pinned, len(code.Values)), 0
	p.anchors = p.anchors[:0]
	p.startJoins()
	for i := range code.Blocks {
		p.block = int32(i)
		p.spillBlock(&code.Blocks[i])
	}
	p.finishJoins()
	p.insertStores()
}

func (p *spiller) owns(v live.Value) bool { return p.code.Values[v].File == p.file }

// measure finds the excess of each cycle, and reports whether there is any in the function.
func (p *spiller) measure() bool {
	cycles := &p.code.F.Flow().Cycles
	p.excess = slab.Zeroed(p.excess, len(cycles.All))
	worst, worstBlock, worstStep := 0, 0, 0
	for i := range p.code.Blocks {
		b := &p.code.Blocks[i]
		excess, step := p.measureBlock(b)
		if cycle := cycles.Of(b.MIR.ID); cycle >= 0 {
			p.excess[cycle] = max(p.excess[cycle], int32(excess))
		}
		if excess > worst {
			worst, worstBlock, worstStep = excess, i, step
		}
	}
	for i, cycle := range cycles.All {
		if cycle.Parent >= 0 {
			p.excess[cycle.Parent] = max(p.excess[cycle.Parent], p.excess[i])
		}
	}
	if worst > 0 && p.code.F.Explaining() {
		p.reasons.record(p.code, p.files, p.file, &p.code.Blocks[worstBlock], worstStep)
	}
	return worst > 0
}

func (p *spiller) measureBlock(b *live.Block) (excess, step int) {
	count := 0
	for _, v := range b.LiveIn {
		count += p.one(v)
	}
	for _, phi := range b.Phis {
		count += p.one(phi.Dst)
	}
	for i := range b.Steps {
		s := &b.Steps[i]
		reading, across := room(p.code, p.files, p.file, s)
		over := count - reading
		for _, use := range s.Uses {
			if use.Last {
				count -= p.one(use.Value)
			}
		}
		if over = max(over, count-across); over > excess {
			excess, step = over, i
		}
		for _, def := range s.Defs {
			if !def.Last {
				count += p.one(def.Value)
			}
		}
	}
	return excess, step
}

func (p *spiller) one(v live.Value) int {
	if p.owns(v) {
		return 1
	}
	return 0
}

func (p *spiller) spillBlock(b *live.Block) {
	p.uses.scan(b)
	p.steps, p.sameLanes = p.steps[:0], 1
	p.enterBlock(b)
	head, tail := 0, -1
	for i := range b.Steps {
		if p.spillStep(b, i); changesLanes(&b.Steps[i]) || i < b.Head {
			p.sameLanes = int32(len(p.steps)) + 1
		}
		if i == b.Head-1 {
			head = len(p.steps)
		}
		if i == b.Tail {
			tail = len(p.steps) - 1
		}
	}
	if tail < 0 {
		tail = len(p.steps)
	}
	p.leaveBlock(b)
	b.Head, b.Tail, b.Steps = head, tail, append(p.store.Take(len(p.steps))[:0], p.steps...)
}

// widestCopy is the most values that a copy defines at once in a function that spills.
const widestCopy = 8

func (p *spiller) spillStep(b *live.Block, step int) {
	s := b.Steps[step]
	p.clock++
	if s.Kind != live.Copy {
		p.reload(b, step)
	}
	p.uses.pass(&s)
	for s.Kind == live.Copy && len(s.Defs) > widestCopy {
		p.execute(live.Step{In: s.In, Kind: live.Copy, Defs: s.Defs[:widestCopy], Uses: s.Uses[:widestCopy]})
		s.Defs, s.Uses = s.Defs[widestCopy:], s.Uses[widestCopy:]
	}
	p.execute(s)
}

// reload brings the sources of a step into registers.
func (p *spiller) reload(b *live.Block, step int) {
	s := &b.Steps[step]
	reading, _ := room(p.code, p.files, p.file, s)
	p.missing = p.missing[:0]
	for _, use := range s.Uses {
		v := use.Value
		if p.pinned[v] != p.clock && p.owns(v) && p.states[v].name == 0 {
			p.missing = append(p.missing, v)
		}
		p.pinned[v] = p.clock
	}
	if slices.ContainsFunc(p.missing, p.isOnStack) {
		p.missing = p.upcoming(p.missing, b, step, reading)
	}
	p.evictDownTo(reading - len(p.missing))
	defs, uses := p.parts[0][:0], p.parts[1][:0]
	for _, v := range p.missing {
		uses = append(uses, live.Part{Value: p.stored(p.states[v])})
		p.states[v].name = p.code.NewValue(live.Info{Def: p.code.Values[v].Def, File: p.file})
		defs, p.resident = append(defs, live.Part{Value: p.states[v].name}), append(p.resident, v)
	}
	if len(defs) > 0 {
		p.steps = append(p.steps, p.code.NewCopy(s.In, defs, uses))
	}
	p.parts = [2][]live.Part{defs, uses}
	p.clock++
}

// execute renames the sources of a step, and makes room for what it defines and clobbers.
func (p *spiller) execute(s live.Step) {
	_, across := room(p.code, p.files, p.file, &s)
	for _, use := range s.Uses {
		if use.Last && p.owns(use.Value) && p.states[use.Value].name != 0 {
			p.drop(slices.Index(p.resident, use.Value))
		}
	}
	for i, use := range s.Uses {
		if p.owns(use.Value) {
			s.Uses[i].Value = p.available(p.states[use.Value])
		}
		if s.Kind == live.Copy {
			p.code.Values[s.Defs[i].Value].Source = s.Uses[i].Value
		}
	}
	p.evictDownTo(across)
	p.steps = append(p.steps, s)
	for _, def := range s.Defs {
		if p.owns(def.Value) && !def.Last {
			p.define(def.Value, int32(len(p.steps)))
			p.resident = append(p.resident, def.Value)
		}
	}
}

func (p *spiller) define(v live.Value, step int32) {
	p.roots[v] = p.newAnchor(anchor{p.block, step, v, p.code.ConstantOf(v)})
	p.states[v] = state{v, p.roots[v]}
}

func (p *spiller) newAnchor(a anchor) int32 {
	p.anchors = append(p.anchors, a)
	return int32(len(p.anchors) - 1)
}

// stored returns the slot or the constant that holds a value, and has it stored there if it is not yet.
func (p *spiller) stored(s state) live.Value {
	a := &p.anchors[s.anchor]
	if a.slot == 0 {
		a.slot = p.code.NewValue(live.Info{Def: p.code.Values[a.name].Def, File: p.slot})
	}
	return a.slot
}

func (p *spiller) available(s state) live.Value {
	if s.name != 0 {
		return s.name
	}
	return p.stored(s)
}

func (p *spiller) drop(i int) {
	last := len(p.resident) - 1
	p.resident[i] = p.resident[last]
	p.resident = p.resident[:last]
}

func (p *spiller) evictDownTo(limit int) {
	for len(p.resident) > limit {
		best, furthest := -1, int64(-1)
		for i, v := range p.resident {
			// Equals are taken by number, so that the parts of a tuple leave together.
			if gain := p.gain(v)<<24 | int64(v)&(1<<24-1); p.pinned[v] != p.clock && gain > furthest {
				best, furthest = i, gain
			}
		}
		if best < 0 {
			return
		}
		victim := p.resident[best]
		if p.isFreshLoad(victim) {
			p.anchors[p.states[victim].anchor].step = int32(len(p.steps))
		}
		p.states[victim].name = 0
		p.drop(best)
	}
}

// gain rates the eviction of a value. One that needs no store, or no load either, is the better choice.
func (p *spiller) gain(v live.Value) int64 {
	distance := max(int64(p.uses.next[v])-int64(p.uses.step), 0)
	switch slot := p.anchors[p.states[v].anchor].slot; {
	case p.isArriving(v):
		return 0
	case slot == 0:
		return 2 * distance
	case p.code.Values[slot].File == live.Constants:
		return 16 * distance
	}
	return 3 * distance
}

// insertStores adds the copies to the slots that turned out to be needed.
func (p *spiller) insertStores() {
	stores := slices.DeleteFunc(p.anchors, func(a anchor) bool {
		return a.name == 0 || p.code.Values[a.slot].File == live.Constants
	})
	for i := range stores {
		a := &stores[i]
		b := &p.code.Blocks[a.block]
		if p.file.IsVector() {
			a.step = max(a.step, int32(b.Head))
		}
		for b.Steps[a.step].In.Flags&mir.Bundled != 0 {
			a.step++
		}
	}
	sorting.Stable(stores, func(a, b anchor) int {
		if a.block != b.block {
			return int(a.block - b.block)
		}
		return int(a.step - b.step)
	})
	for len(stores) > 0 {
		stores = p.insertStoresIn(stores[0].block, stores)
	}
}

func (p *spiller) insertStoresIn(block int32, stores []anchor) []anchor {
	b := &p.code.Blocks[block]
	head, tail := b.Head, b.Tail
	p.steps = p.steps[:0]
	for i, s := range b.Steps {
		defs, uses := p.parts[0][:0], p.parts[1][:0]
		for ; len(stores) > 0 && stores[0].block == block && int(stores[0].step) == i; stores = stores[1:] {
			defs, uses = append(defs, live.Part{Value: stores[0].slot}), append(uses, live.Part{Value: stores[0].name})
		}
		if p.parts = [2][]live.Part{defs, uses}; len(defs) > 0 {
			p.steps = append(p.steps, p.code.NewCopy(s.In, defs, uses))
			if i < head {
				b.Head++
			}
			if i <= tail {
				b.Tail++
			}
		}
		p.steps = append(p.steps, s)
	}
	b.Steps = append(p.store.Take(len(p.steps))[:0], p.steps...)
	return stores
}
