package live

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/slab"
)

type liveness struct {
	*Code
	// uses lists, for each value, the blocks that read it before writing it, and as ^n the nth of edgeUses.
	uses     graph.Lists
	edgeUses [][2]int32
	// entries lists the values that enter block b along every edge at 2b, and from its fork alone at 2b+1.
	entries graph.Lists
	liveIn  []Value
	// entered and forked hold, for each block, the last value found to enter it in those two ways.
	entered, forked []Value
	work, forks     []int32

	// until is, during the scan of a block, the point up to which each value is live, or 0.
	until    []int32
	count    [Constants + 1]int32
	ranges   bool
	segments []Segment
	latest   []int32 // one past the index in segments of each value's earliest so far
	sorted   []Segment
	offsets  []int32

	needed []bool
	stack  []Value
	phiOf  []*Phi
}

// Analyze finds the values that enter each block, the last uses and the pressure. If ranges is set it
// also finds the Segments of each value.
func (c *Code) Analyze(ranges bool) {
	l := &c.liveness
	l.Code, l.ranges = c, ranges
	l.number()
	l.entries.Reset(2 * len(c.Blocks))
	l.entered = slab.Zeroed(l.entered, len(c.Blocks))
	l.forked = slab.Zeroed(l.forked, len(c.Blocks))
	if len(c.Blocks) > 1 {
		l.collectUses()
		for v := 1; v < len(c.Values); v++ {
			l.explore(Value(v))
		}
	}
	l.entries.Finish()
	l.publishEntries()

	l.until = slab.Zeroed(l.until, len(c.Values))
	l.segments, l.latest = slices.Grow(l.segments[:0], len(c.Values)), slab.Zeroed(l.latest, len(c.Values))
	c.Pressure = [RegisterFiles]int32{}
	for i := len(c.Blocks) - 1; i >= 0; i-- {
		l.scan(&c.Blocks[i])
	}
	if ranges {
		l.sortSegments()
	}
}

// Segments returns where a value is live, in order. The caller may change them.
func (c *Code) Segments(v Value) []Segment {
	l := &c.liveness
	return l.sorted[l.offsets[v]:l.offsets[v+1]:l.offsets[v+1]]
}

func (l *liveness) number() {
	point := int32(0)
	for i := range l.Blocks {
		b := &l.Blocks[i]
		b.Start = point
		b.End = b.ReadPoint(len(b.Steps)) + 1
		point = b.End
	}
}

func (l *liveness) collectUses() {
	l.uses.Reset(len(l.Values))
	l.edgeUses = l.edgeUses[:0]
	for i := range l.Blocks {
		b, at := &l.Blocks[i], int32(i)
		for _, phi := range b.Phis {
			l.Values[phi.Dst].block = at
			for j, v := range phi.Sources {
				if l.Values[v].File != Constants {
					l.uses.Add(int32(v), ^int32(len(l.edgeUses)))
					l.edgeUses = append(l.edgeUses, [2]int32{b.Preds[j], at})
				}
			}
		}
		for j := range b.Steps {
			for _, use := range b.Steps[j].Uses {
				if info := &l.Values[use.Value]; info.block != at && info.File != Constants {
					l.uses.Add(int32(use.Value), at)
				}
			}
			for _, def := range b.Steps[j].Defs {
				l.Values[def.Value].block = at
			}
		}
	}
	l.uses.Finish()
}

// explore walks from the uses of a value up to its definition.
func (l *liveness) explore(v Value) {
	l.forks = l.forks[:0]
	for _, use := range l.uses.Of(int32(v)) {
		if use < 0 {
			l.leaves(v, l.edgeUses[^use][0], l.edgeUses[^use][1])
		} else {
			l.enters(v, use)
		}
	}
	for len(l.work) > 0 {
		at := l.work[len(l.work)-1]
		l.work = l.work[:len(l.work)-1]
		if at == 0 {
			diag.Fail(l.Values[v].Def.Pos, "this result is used in a place that can be reached without it")
		}
		for _, p := range l.Blocks[at].Preds {
			l.leaves(v, p, at)
		}
	}
	for _, at := range l.forks {
		if l.entered[at] != v {
			l.entries.Add(2*at+1, int32(v))
		}
	}
}

func (l *liveness) enters(v Value, at int32) {
	if l.entered[at] != v {
		l.entered[at], l.work = v, append(l.work, at)
		l.entries.Add(2*at, int32(v))
	}
}

func (l *liveness) leaves(v Value, from, to int32) {
	info := &l.Values[v]
	for from != info.block {
		b := &l.Blocks[from]
		if b.Fork == None || to == b.Parted || !info.File.IsVector() {
			l.enters(v, from)
			return
		}
		if l.forked[from] == v {
			return
		}
		l.forked[from], l.forks = v, append(l.forks, from)
		from, to = b.Fork, from
	}
}

func (l *liveness) publishEntries() {
	total := 0
	for key := range 2 * int32(len(l.Blocks)) {
		total += len(l.entries.Of(key))
	}
	l.liveIn = slab.Zeroed(l.liveIn, total)[:0]
	for i := range int32(len(l.Blocks)) {
		start := len(l.liveIn)
		for key := 2 * i; key < 2*i+2; key++ {
			for _, v := range l.entries.Of(key) {
				l.liveIn = append(l.liveIn, Value(v))
			}
		}
		l.Blocks[i].LiveIn, l.Blocks[i].Waiting = l.liveIn[start:], len(l.entries.Of(2*i+1))
	}
	for i := range l.Blocks {
		for j := range l.Blocks[i].Edges {
			e := &l.Blocks[i].Edges[j]
			if e.Live = l.Blocks[e.To].LiveIn; l.Blocks[e.To].Fork != int32(i) {
				e.Live = e.Live[:len(l.entries.Of(2*e.To))]
			}
		}
	}
}

// scan goes through a block backwards.
func (l *liveness) scan(b *Block) {
	b.Pressure = [RegisterFiles]int32{}
	shares := b.Waiting > 0 && !l.touchesVectors(b)
	l.openEdges(b, false)
	for i := range b.Phis {
		phi := &b.Phis[i]
		phi.Shares = shares && l.until[phi.Dst] == 0 && l.Values[phi.Dst].File.IsVector() && phi.Sources[slices.Index(b.Preds, b.Fork)] == 0
	}
	l.openEdges(b, true)
	for i := len(b.Steps) - 1; i >= 0; i-- {
		l.scanStep(b, &b.Steps[i], b.ReadPoint(i))
	}
	for _, phi := range b.Phis {
		l.open(phi.Dst, b.Start+1)
	}
	l.measure(b)
	for _, phi := range b.Phis {
		// One that shares is given the block's first point, and those that wait the rest.
		if phi.Shares {
			l.until[phi.Dst] = b.Start + 1
		}
		l.close(phi.Dst, b.Start)
	}
	for i, v := range b.LiveIn {
		if shares && i >= len(b.LiveIn)-b.Waiting {
			l.close(v, b.Start+1)
		} else {
			l.close(v, b.Start)
		}
	}
	for file, n := range b.Pressure {
		l.Pressure[file] = max(l.Pressure[file], n)
	}
}

// openEdges makes live what goes to the block's Parted, or what goes anywhere else.
func (l *liveness) openEdges(b *Block, parted bool) {
	for _, e := range b.Edges {
		if (e.To == b.Parted) != parted {
			continue
		}
		for _, v := range e.Live {
			l.open(v, b.End)
		}
		for _, phi := range l.Blocks[e.To].Phis {
			l.open(phi.Sources[e.Index], b.End)
		}
	}
}

func (l *liveness) touchesVectors(b *Block) bool {
	isVector := func(p Part) bool { return l.Values[p.Value].File.IsVector() }
	return slices.ContainsFunc(b.Steps, func(s Step) bool {
		return s.Kind == Call || slices.ContainsFunc(s.Uses, isVector) || slices.ContainsFunc(s.Defs, isVector)
	})
}

func (l *liveness) scanStep(b *Block, s *Step, read int32) {
	for i := range s.Defs {
		s.Defs[i].Last = l.open(s.Defs[i].Value, read+2)
	}
	l.measure(b)
	for _, def := range s.Defs {
		l.count[l.Values[def.Value].File]--
	}
	for i := len(s.Uses) - 1; i >= 0; i-- {
		s.Uses[i].Last = l.open(s.Uses[i].Value, read+1)
	}
	for _, def := range s.Defs {
		l.count[l.Values[def.Value].File]++
	}
	early := false
	for i := range s.Operands {
		o := &s.Operands[i]
		if o.Is(Accumulates) && allDie(s.Parts(&s.Operands[o.Partner])) {
			o.Demand |= Tied
			s.Operands[o.Partner].Demand |= Tied
		}
		if o.Demand&(Early|Tied) == Early {
			early = true
		} else if o.Is(Written) {
			l.closeAll(s.Parts(o), read+1)
		}
	}
	if early {
		l.measure(b)
		l.closeAll(s.Defs, read)
	} else if s.Kind == Copy {
		l.closeAll(s.Defs, read+1)
	}
}

func allDie(parts []Part) bool {
	for _, p := range parts {
		if !p.Last {
			return false
		}
	}
	return true
}

func (l *liveness) measure(b *Block) {
	for file := range b.Pressure {
		b.Pressure[file] = max(b.Pressure[file], l.count[file])
	}
}

// open makes a value live up to a point, and reports whether it was dead.
func (l *liveness) open(v Value, to int32) bool {
	file := l.Values[v].File
	if file == Constants || l.until[v] != 0 {
		return false
	}
	l.until[v] = to
	l.count[file]++
	return true
}

func (l *liveness) closeAll(parts []Part, from int32) {
	for _, p := range parts {
		if l.until[p.Value] != 0 {
			l.close(p.Value, from)
		}
	}
}

func (l *liveness) close(v Value, from int32) {
	to := l.until[v]
	l.until[v] = 0
	l.count[l.Values[v].File]--
	if !l.ranges {
		return
	}
	if n := l.latest[v]; n != 0 && l.segments[n-1].From == to {
		l.segments[n-1].From = from
		return
	}
	l.segments = append(l.segments, Segment{from, to, v})
	l.latest[v] = int32(len(l.segments))
}

// sortSegments groups by value the segments, which were found from last to first.
func (l *liveness) sortSegments() {
	l.offsets = slab.Zeroed(l.offsets, len(l.Values)+1)
	for _, s := range l.segments {
		l.offsets[s.Value]++
	}
	for v := 1; v < len(l.offsets); v++ {
		l.offsets[v] += l.offsets[v-1]
	}
	l.sorted = slab.Zeroed(l.sorted, len(l.segments))
	for _, s := range l.segments {
		l.offsets[s.Value]--
		l.sorted[l.offsets[s.Value]] = s
	}
}
