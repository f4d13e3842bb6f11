package allocate

import (
	"math"
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// A place is a unit or, from mir.NumUnits on, a spill slot.
type place int32

const nowhere place = -1

func (p place) unit() mir.Unit { return mir.Unit(p) }

// A pin is a point at which a value must be in a given register.
type pin struct {
	value live.Value
	unit  mir.Unit
	point int32
}

// A row is the unit of planning: its columns get adjacent registers for all of their lives.
type row struct {
	columns []int32
	// start is the first point of any column, and anchor that column.
	start, end   int32
	anchor       uint8
	align, phase uint8
	file         live.File
	likesVCC     bool
	// stray is set if no run of usable registers is as long as the row, so that it lies over reserved ones.
	stray bool
	base  place
}

// planner gives each row a home, by first fit on a grid of registers and points, the widest rows first.
type planner struct {
	code  *live.Code
	sets  *coalescer
	files *files

	rows []row
	// rowOf and offsetOf locate each column.
	rowOf, offsetOf []int32
	members         []int32
	pins            []pin
	pinsOf          graph.Lists // indices in pins, by row
	wishesOf        graph.Lists // indices in sets.unmet, by row
	grids           [live.RegisterFiles]grid
	order           []uint64
	ends            []uint64
	hasSlots        [2]bool
	freeSlots       [][]place // by width

	// top is one past the highest home or pin of each file.
	top [live.RegisterFiles]mir.Unit
	// limit is one past the last register of each file that the plan is meant to use.
	limit [live.RegisterFiles]mir.Unit
	// crowded is set for a file, other than the VGPRs, in which two rows have one home.
	crowded [live.RegisterFiles]bool
	// parked is set for the values that were spilled to AGPRs.
	parked  []bool
	weights []int32
	undo    checkpoint
}

// prepare gathers the rows and what they ask for.
func (p *planner) prepare(code *live.Code, sets *coalescer, files *files) {
	p.code, p.sets, p.files = code, sets, files
	p.gatherRows()
	p.pins = p.pins[:0]
	for file := range live.RegisterFiles {
		p.top[file], p.limit[file] = file.Units()
		if p.isUsed(file) {
			p.grids[file].reset(file, code.Points())
		}
	}
	for i := range code.Blocks {
		b := &code.Blocks[i]
		for j := range b.Steps {
			p.visit(&b.Steps[j], b.ReadPoint(j))
		}
	}
	p.pinsOf.Reset(len(p.rows))
	for i, pin := range p.pins {
		p.pinsOf.Add(p.rowOf[sets.columnOf(pin.value)], int32(i))
	}
	p.pinsOf.Finish()
	p.wishesOf.Reset(len(p.rows))
	for i, w := range sets.unmet {
		p.wishesOf.Add(p.rowOf[sets.columnOf(w.dst)], int32(i))
		p.wishesOf.Add(p.rowOf[sets.columnOf(w.src)], int32(i))
	}
	p.wishesOf.Finish()
}

func (p *planner) isUsed(file live.File) bool {
	return p.code.Pressure[file] > 0 || file != live.AGPRs || p.hasSlots[1] && p.code.F.Target.Has(target.AGPRs)
}

func (p *planner) gatherRows() {
	columns := p.sets.columns
	p.rows = slices.Grow(p.rows[:0], len(columns))
	p.rowOf, p.offsetOf = slab.Zeroed(p.rowOf, len(columns)), slab.Zeroed(p.offsetOf, len(columns))
	p.hasSlots = [2]bool{}
	p.members = slab.Zeroed(p.members, len(columns))[:0]
	for first := range int32(len(columns)) {
		if col := &columns[first]; col.parent != first || col.left != 0 || col.right == 0 && len(col.segments) == 0 {
			continue
		}
		r := row{start: math.MaxInt32, file: columns[first].file, base: nowhere}
		at := len(p.members)
		for id := first; id != 0; id = columns[id].right {
			offset := len(p.members) - at
			p.rowOf[id], p.offsetOf[id], p.members = int32(len(p.rows)), int32(offset), append(p.members, id)
			if segments := columns[id].segments; len(segments) > 0 {
				if segments[0].From < r.start {
					r.start, r.anchor = segments[0].From, uint8(offset)
				}
				r.end = max(r.end, segments[len(segments)-1].To)
			}
		}
		r.columns = p.members[at:]
		align, phase := p.sets.alignment(r.columns)
		r.align, r.phase = uint8(align), uint8(phase)
		p.rows = append(p.rows, r)
		if r.file >= live.ScalarSlots {
			p.hasSlots[r.file-live.ScalarSlots] = true
		}
	}
}

func (p *planner) visit(s *live.Step, read int32) {
	for i := range s.Operands {
		o := &s.Operands[i]
		if v := s.Parts(o)[0].Value; o.Is(live.PrefersVCC) && v != 0 {
			p.rowFor(v).likesVCC = true
		}
		if !o.Is(live.Fixed) {
			continue
		}
		for j, part := range s.Parts(o) {
			u := o.Unit + mir.Unit(j)
			if !o.Is(live.Written) || o.Is(live.Early) {
				p.pin(part.Value, u, read)
			}
			if o.Is(live.Written) {
				p.pin(part.Value, u, read+1)
			}
		}
	}
	if s.Kind == live.Call {
		clobbers := p.code.F.CallClobbers(s.In)
		for file := range live.RegisterFiles {
			for u, end := file.Units(); u < end && p.isUsed(file); u++ {
				if clobbers.Has(u) {
					p.grids[file].set(u, read+1)
				}
			}
		}
	}
}

func (p *planner) pin(v live.Value, u mir.Unit, point int32) {
	if v == 0 {
		return
	}
	file := p.code.Values[v].File
	p.grids[file].set(u, point)
	p.pins = append(p.pins, pin{v, u, point})
	if u < mir.UnitVCC || file != live.SGPRs {
		p.top[file] = max(p.top[file], u+1)
	}
}

func (p *planner) rowFor(v live.Value) *row { return &p.rows[p.rowOf[p.sets.columnOf(v)]] }

func (p *planner) offsetFor(v live.Value) place { return place(p.offsetOf[p.sets.columnOf(v)]) }

// home returns the place that is planned for a value.
func (p *planner) home(v live.Value) place {
	id := p.sets.columnOf(v)
	r, offset := &p.rows[p.rowOf[id]], place(p.offsetOf[id])
	if r.base >= mir.NumUnits {
		return r.base + slotStride*offset
	}
	home := r.base + offset
	if r.stray && !within(r.file, home, 1, &p.files.usable) {
		first, _ := r.file.Units()
		return lastRun(r.file, first, p.files.end[r.file], 1, &p.files.usable)
	}
	return home
}

// sortRows lists the rows of a file that have no home and that key accepts, by key and then by start.
func (p *planner) sortRows(file live.File, key rowOrder) []uint64 {
	p.order = slices.Grow(p.order[:0], len(p.rows))
	for i := range p.rows {
		if r := &p.rows[i]; r.file == file && r.base == nowhere {
			if k, ok := key(r); ok {
				p.order = append(p.order, uint64(k)<<32|uint64(i))
			}
		}
	}
	slices.Sort(p.order)
	return p.order
}

// planFile finds homes in a register file. A row for which none is free gets the one that is least
// taken, and then the result is false.
func (p *planner) planFile(file live.File) bool {
	if p.crowded[file] = false; p.code.Pressure[file] == 0 {
		return true
	}
	for _, pin := range p.pins {
		id := p.rowOf[p.sets.columnOf(pin.value)]
		if r := &p.rows[id]; r.file == file && r.base == nowhere {
			p.tryPinned(id, place(pin.unit)-p.offsetFor(pin.value))
		}
	}
	if file == live.SGPRs {
		for _, key := range p.sortRows(file, func(r *row) (int32, bool) { return r.end - r.start, r.likesVCC }) {
			p.try(&p.rows[uint32(key)], place(mir.UnitVCC), &p.files.homes)
		}
	}
	p.limit[file] = p.files.end[file]
	if file != live.VGPRs {
		p.crowded[file] = p.pack(file, widestFirst) > 0
		return !p.crowded[file]
	}
	return p.planVGPRs()
}

// pack finds homes below the file's limit for the rows that have none, and returns how many got a
// home that is not free.
func (p *planner) pack(file live.File, order rowOrder) (crowded int) {
	for _, key := range p.sortRows(file, order) {
		id := int32(uint32(key))
		r := &p.rows[id]
		if !p.tryWishes(id) && !p.firstFit(r, &p.files.cheap) && (p.files.cheap == p.files.usable || !p.firstFit(r, &p.files.usable)) {
			p.leastTaken(r)
			crowded++
		}
	}
	return crowded
}

// tryPinned tries a home at which the row's own pins are no obstacle.
func (p *planner) tryPinned(id int32, base place) {
	r, g := &p.rows[id], &p.grids[p.rows[id].file]
	pins := p.pinsOf.Of(id)
	// A value that many calls need in different places is better off elsewhere.
	pins = pins[:min(len(pins), 64)]
	for _, i := range pins {
		if pin := p.pins[i]; place(pin.unit) == base+p.offsetFor(pin.value) {
			g.clear(pin.unit, pin.point)
		}
	}
	p.try(r, base, &p.files.homes)
	for _, i := range pins {
		g.set(p.pins[i].unit, p.pins[i].point)
	}
}

// tryWishes tries the homes of the values that the row would like to share a register with.
func (p *planner) tryWishes(id int32) bool {
	r := &p.rows[id]
	wishes := p.wishesOf.Of(id)
	for _, i := range wishes[:min(len(wishes), 8)] {
		own, other := p.sets.unmet[i].dst, p.sets.unmet[i].src
		if p.rowFor(own) != r {
			own, other = other, own
		}
		if p.rowFor(other).base == nowhere {
			continue
		}
		base := p.home(other) - p.offsetFor(own)
		if base+place(len(r.columns)) <= place(p.top[r.file]) && p.try(r, base, &p.files.usable) {
			return true
		}
	}
	return false
}

func (p *planner) firstFit(r *row, allowed *mir.UnitSet) bool {
	g := &p.grids[r.file]
	last := place(p.limit[r.file]) - place(len(r.columns))
	anchor := place(r.anchor)
	for base := place(g.first); base <= last; base++ {
		base = place(g.nextFree((base+anchor).unit(), (last+anchor+1).unit(), r.start)) - anchor
		if base <= last && p.try(r, base, allowed) {
			return true
		}
	}
	return false
}

func (p *planner) leastTaken(r *row) {
	best, least := nowhere, math.MaxInt
	first, _ := r.file.Units()
	for base := place(first); base+place(len(r.columns)) <= place(p.limit[r.file]); base++ {
		if fits(r, base, &p.files.usable) {
			if n := p.taken(r, base, least); n < least {
				best, least = base, n
			}
		}
	}
	if best == nowhere {
		best, r.stray = place(first), true
	}
	p.settle(r, best)
}

func fits(r *row, base place, allowed *mir.UnitSet) bool {
	return uint8(base)&(r.align-1) == r.phase && within(r.file, base, len(r.columns), allowed)
}

// within reports whether a run of registers lies in a file and in a set.
func within(file live.File, base place, width int, allowed *mir.UnitSet) bool {
	if first, end := file.Units(); base < place(first) || base+place(width) > place(end) {
		return false
	}
	for i := range width {
		if !allowed.Has(base.unit() + mir.Unit(i)) {
			return false
		}
	}
	// No tuple runs from the numbered registers on into VCC.
	return base >= place(mir.UnitVCC) || base+place(width) <= place(mir.UnitVCC)
}

func (p *planner) taken(r *row, base place, enough int) int {
	n := 0
	for i, id := range r.columns {
		if n += p.grids[r.file].overlap(base.unit()+mir.Unit(i), p.sets.columns[id].segments, enough-n); n >= enough {
			break
		}
	}
	return n
}

func (p *planner) try(r *row, base place, allowed *mir.UnitSet) bool {
	if !fits(r, base, allowed) || p.taken(r, base, 1) > 0 {
		return false
	}
	p.settle(r, base)
	return true
}

func (p *planner) settle(r *row, base place) {
	r.base = base
	for i, id := range r.columns {
		p.grids[r.file].fill(base.unit()+mir.Unit(i), p.sets.columns[id].segments)
	}
	if base != place(mir.UnitVCC) && base != place(mir.UnitVCC+1) {
		p.top[r.file] = max(p.top[r.file], base.unit()+mir.Unit(len(r.columns)))
	}
}
