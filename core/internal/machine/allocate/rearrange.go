package allocate

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// layout is a choice of registers for one instruction.
type layout struct {
	// wanted is what each register must hold when the instruction reads.
	wanted               [mir.NumUnits]live.Value
	read, written, early mir.UnitSet
	order                []int
	// tight gives up on few moves, and packs the operands.
	tight bool
}

const (
	moveCost   = 32
	impossible = math.MaxInt32
)

// rearrange chooses registers for an instruction that does not fit as planned, and moves values to suit.
func (a *assigner) rearrange(s *live.Step) {
	var crowded live.File
	for _, tight := range [...]bool{false, true} {
		var ok bool
		a.layout = layout{order: a.layout.order[:0], tight: tight}
		a.moves.pending = a.moves.pending[:0]
		if crowded, ok = a.placeOperands(s); ok {
			crowded, ok = a.placeSurvivors()
		}
		if ok {
			a.applyMovesBefore(s.In)
			return
		}
	}
	a.outOfRegisters(s.In.Pos, crowded)
}

var fileNames = [live.RegisterFiles]string{"SGPRs", "VGPRs", "AGPRs"}

func (a *assigner) outOfRegisters(pos diag.Pos, file live.File) {
	diag.Fail(pos, "this needs more %s at once than the %d that %s may use", fileNames[file], a.files.count(file), a.f.Name)
}

// placeOperands places the fixed operands, and then the others from the widest down.
func (a *assigner) placeOperands(s *live.Step) (live.File, bool) {
	l := &a.layout
	if s.Kind == live.Call {
		l.written = a.clobbers
	}
	for i := range s.Operands {
		if o := &s.Operands[i]; o.Is(live.Fixed) {
			a.take(s, i, place(o.Unit))
		} else if !o.Is(live.Tied) || o.Is(live.Written) {
			l.order = append(l.order, i)
		}
	}
	rank := func(i int) int { return int(s.Operands[i].Demand&live.Written) - 2*int(s.Operands[i].Width) }
	sorting.Stable(l.order, func(i, j int) int { return rank(i) - rank(j) })
	for _, i := range l.order {
		o := &s.Operands[i]
		best, least := nowhere, impossible
		first, end := o.File.Units()
		for base := place(first); base < place(end); base += place(o.Align) {
			if cost := a.cost(s, o, base); cost < least {
				best, least = base, cost
			}
		}
		if best == nowhere {
			return o.File, false
		}
		if a.take(s, i, best); o.Is(live.Tied) {
			a.take(s, int(o.Partner), best)
		}
	}
	return 0, true
}

func (a *assigner) take(s *live.Step, i int, base place) {
	l, o := &a.layout, &s.Operands[i]
	a.bases[i] = base
	r := mir.Physical(base.unit(), int(o.Width))
	if o.Is(live.Written) {
		if l.written.Add(r); o.Is(live.Early) {
			l.early.Add(r)
		}
		return
	}
	l.read.Add(r)
	for j, part := range s.Parts(o) {
		if part.Value != 0 {
			l.wanted[base+place(j)] = part.Value
		}
	}
}

// cost returns the price in moves of an operand at some registers.
func (a *assigner) cost(s *live.Step, o *live.Operand, base place) int {
	parts := s.Parts(o)
	if !within(o.File, base, len(parts), &a.files.usable) {
		isHere := parts[0].Value != 0 && (a.holder[base] == parts[0].Value || a.plan.home(parts[0].Value) == base)
		if !isHere || !within(o.File, base, len(parts), &a.files.homes) {
			return impossible
		}
	}
	total := 0
	for j, part := range parts {
		u := base.unit() + mir.Unit(j)
		var cost int
		switch {
		case !o.Is(live.Written):
			cost = a.readCost(part.Value, u)
		case o.Is(live.Tied):
			cost = a.readCost(s.Parts(&s.Operands[o.Partner])[j].Value, u) + a.writeCost(o, part.Value, u)
		default:
			cost = a.writeCost(o, part.Value, u)
		}
		if cost >= impossible/2 {
			return impossible
		}
		total += cost
	}
	if a.layout.tight {
		return int(base)
	}
	return total
}

func (a *assigner) readCost(v live.Value, u mir.Unit) int {
	l := &a.layout
	switch {
	case l.early.Has(u), v != 0 && l.wanted[u] != 0 && l.wanted[u] != v:
		return impossible / 2
	case v == 0 || l.wanted[u] == v || a.holder[u] == v:
		return 0
	case a.holder[u] != 0:
		return 2 * moveCost
	case a.plan.home(v) == place(u):
		return moveCost - 1
	}
	return moveCost + a.intrusion(a.fileOf(v), u)
}

func (a *assigner) writeCost(o *live.Operand, v live.Value, u mir.Unit) int {
	l := &a.layout
	if l.written.Has(u) || o.Is(live.Early) && l.read.Has(u) {
		return impossible / 2
	}
	cost, occupant := 0, l.wanted[u]
	if occupant == 0 {
		occupant = a.holder[u]
	}
	if a.survives(occupant) || o.Is(live.Early) && occupant != 0 {
		cost = moveCost
	}
	switch {
	case a.plan.home(v) == place(u):
		return cost
	case len(a.plan.rowFor(v).columns) > int(o.Width):
		// Away from home it would have to be moved into its tuple later.
		cost += moveCost
	}
	return cost + 1 + a.intrusion(o.File, u)
}

// placeSurvivors finds a safe register for each value that outlives the instruction, and lists all moves.
func (a *assigner) placeSurvivors() (live.File, bool) {
	l := &a.layout
	var kept, settled mir.UnitSet
	for u, v := range l.wanted {
		if v == 0 {
			continue
		}
		unit, at := mir.Unit(u), a.where[v]
		stays := !l.tight && !l.written.Has(at.unit()) && (l.wanted[at] == 0 || l.wanted[at] == v)
		carried := live.Value(0)
		if a.survives(v) && !stays && !l.written.Has(unit) && !settled.Has(at.unit()) {
			settled.Add(at.reg())
			carried = v
		}
		a.moves.add(place(u), at, carried)
	}
	for u, v := range a.holder {
		unit := mir.Unit(u)
		if a.survives(v) && !settled.Has(unit) && !l.written.Has(unit) && (l.wanted[u] == 0 || l.wanted[u] == v) {
			kept.Add(place(u).reg())
			settled.Add(place(u).reg())
		}
	}
	isFree := func(u mir.Unit) bool { return l.wanted[u] == 0 && !l.written.Has(u) && !kept.Has(u) }
	for u, v := range a.holder {
		if a.survives(v) && !settled.Has(mir.Unit(u)) {
			p := a.refuge(v, isFree)
			if p == nowhere {
				return a.fileOf(v), false
			}
			kept.Add(p.reg())
			a.moves.add(p, place(u), v)
		}
	}
	return 0, true
}
