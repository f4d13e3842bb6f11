package allocate

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// edges is what the assigner keeps to join blocks.
type edges struct {
	// entries gives for each block the places of its LiveIn and then of its phis, once an edge has led there.
	entries [][]place
	reached []bool
	places  slab.Arena[place]
	// touched are the places that the tail of the current block reads or writes.
	touched []place
	inTail  bool
	// split lists the new blocks that go before each block and, last, at the end.
	split    []splitBlock
	blocks   []*mir.Block
	required []int32
	query    int32
}

type splitBlock struct {
	block  *mir.Block
	before int32
}

func (a *assigner) startEdges() {
	a.entries = slab.Zeroed(a.entries, len(a.code.Blocks))
	a.reached = slab.Zeroed(a.reached, len(a.code.Blocks))
	a.split = a.split[:0]
	a.places.Reset()
}

func (a *assigner) touch(p place) {
	if a.inTail {
		a.touched = append(a.touched, p)
	}
}

func (a *assigner) enter(at int32) {
	b, entry := &a.code.Blocks[at], a.entries[at]
	a.holder = [mir.NumUnits]live.Value{}
	if len(b.Preds) != 1 || b.Preds[0] != at-1 {
		a.moves.known = mir.UnitSet{}
	}
	a.inTail, a.touched = false, a.touched[:0]
	for i, v := range b.LiveIn {
		a.put(v, entry[i])
	}
	for i, phi := range b.Phis {
		a.put(phi.Dst, entry[len(b.LiveIn)+i])
	}
}

// chooseEntry decides where a block finds its values. Those that strayed go home where paths meet.
func (a *assigner) chooseEntry(at int32) {
	b := &a.code.Blocks[at]
	entry := a.places.Take(len(b.LiveIn) + len(b.Phis))
	a.entries[at], a.reached[at] = entry, true
	if len(b.Preds) == 1 {
		for i, v := range b.LiveIn {
			entry[i] = a.where[v]
		}
		return
	}
	// Of the taken registers, the lent ones are free in the lanes that come from a then arm.
	var taken, lent mir.UnitSet
	claim := func(p place) place {
		if taken.Has(p.unit()) {
			return nowhere
		}
		taken.Add(p.reg())
		return p
	}
	value := func(i int) live.Value {
		if i < len(b.LiveIn) {
			return b.LiveIn[i]
		}
		return b.Phis[i-len(b.LiveIn)].Dst
	}
	for i := range entry {
		v := value(i)
		if entry[i] = a.plan.home(v); !a.inRegister(v) {
			continue
		}
		switch isPhi := i >= len(b.LiveIn); {
		case !isPhi && entry[i] != a.where[v]:
			entry[i] = nowhere
		case isPhi && b.Phis[i-len(b.LiveIn)].Shares && lent.Has(entry[i].unit()):
			lent.Remove(entry[i].reg())
		default:
			if entry[i] = claim(entry[i]); entry[i] != nowhere && !isPhi && i >= len(b.LiveIn)-b.Waiting {
				lent.Add(entry[i].reg())
			}
		}
	}
	for i := range b.LiveIn {
		if entry[i] == nowhere {
			entry[i] = claim(a.plan.home(value(i)))
		}
		if entry[i] == nowhere {
			entry[i] = claim(a.where[value(i)])
		}
	}
	for i := range entry {
		if entry[i] == nowhere {
			if entry[i] = a.refuge(value(i), func(u mir.Unit) bool { return !taken.Has(u) }); entry[i] == nowhere {
				a.outOfRegisters(a.f.Pos, a.fileOf(value(i)))
			}
			claim(entry[i])
		}
	}
}

// eachTransfer visits what an edge carries: the value at its start, and the place at its end.
func (a *assigner) eachTransfer(e live.Edge, visit func(v live.Value, dst place, vector bool)) {
	to, entry := &a.code.Blocks[e.To], a.entries[e.To]
	for i, v := range e.Live {
		visit(v, entry[i], a.fileOf(v).IsVector())
	}
	for i, phi := range to.Phis {
		if v := phi.Sources[e.Index]; v != 0 {
			visit(v, entry[len(to.LiveIn)+i], a.fileOf(phi.Dst).IsVector())
		}
	}
}

// leave brings the values to where each successor expects them.
func (a *assigner) leave(b *live.Block) {
	a.inTail = false
	for _, e := range b.Edges {
		if !a.reached[e.To] {
			a.chooseEntry(e.To)
		}
	}
	// The lanes that are switched off come first, as their moves have fewer places to go.
	if len(b.Edges) == 2 && b.Edges[1].To == b.Parted {
		b.Edges[0], b.Edges[1] = b.Edges[1], b.Edges[0]
	}
	for _, e := range b.Edges {
		if len(a.code.Blocks[e.To].Preds) == 1 {
			continue
		}
		var middle *mir.Block
		for _, vector := range [...]bool{false, true} {
			a.eachTransfer(e, func(v live.Value, dst place, isVector bool) {
				if isVector == vector && (a.fileOf(v) == live.Constants || a.where[v] != dst) {
					a.addMove(dst, v, 0)
				}
			})
			if len(a.moves.pending) > 0 {
				middle = a.emitOnEdge(b, e, vector, middle)
			}
		}
	}
}

// emitOnEdge emits the pending moves so that they act on one edge alone. It returns the block that the
// edge has been split by, if any.
func (a *assigner) emitOnEdge(b *live.Block, e live.Edge, vector bool, middle *mir.Block) *mir.Block {
	f := a.f
	if a.moves.pending = slices.DeleteFunc(a.moves.pending, a.moves.isDone); len(a.moves.pending) == 0 {
		return middle
	}
	masked := vector && b.Parted != live.None
	switch {
	case len(b.Edges) == 1:
		a.moves.flush(f.Before(b.MIR.Last))
		return nil
	case masked && e.To != b.Parted:
		a.moves.flush(f.BeforeTerminator(b.MIR))
	case a.canHoist(b, e):
		a.moves.flush(f.Before(b.Steps[b.Tail].In))
		return middle
	case masked:
		exec, all := f.Exec(), mir.Use(f.Spare.Mask)
		before, after := f.Before(b.Steps[b.Tail].In), f.BeforeTerminator(b.MIR)
		before.Machine(f.MaskOp(isa.S_MOV_B32), mir.Def(all.Reg), mir.Use(exec))
		after.Machine(f.MaskOp(isa.S_XOR_B32), mir.Def(exec), mir.Use(exec), all)
		a.moves.flush(after)
		after.Machine(f.MaskOp(isa.S_XOR_B32), mir.Def(exec), mir.Use(exec), all)
	default:
		if middle == nil {
			middle = a.splitEdge(b, e)
		}
		a.moves.flush(f.Before(middle.Last))
	}
	// These moves have not happened on the other edges.
	a.moves.known = mir.UnitSet{}
	return middle
}

// canHoist reports whether the pending moves can go before a block's tail, unnoticed by its other edges.
func (a *assigner) canHoist(b *live.Block, own live.Edge) bool {
	a.query++
	mark := func(p place) {
		a.required = slab.Grown(a.required, int(p)+1)
		a.required[p] = a.query
	}
	marked := func(p place) bool { return p != nowhere && int(p) < len(a.required) && a.required[p] == a.query }
	for _, p := range a.touched {
		mark(p)
	}
	for _, m := range a.moves.pending {
		if marked(m.src) {
			return false
		}
	}
	// An edge that is still to come can overwrite what is put here.
	isDone := true
	for _, e := range b.Edges {
		if e.To == own.To {
			isDone = false
			continue
		}
		a.eachTransfer(e, func(v live.Value, dst place, _ bool) {
			if isDone {
				mark(dst)
			}
			if a.fileOf(v) != live.Constants {
				mark(a.where[v])
			}
		})
	}
	for _, m := range a.moves.pending {
		if marked(m.dst) {
			return false
		}
	}
	return true
}

// splitEdge puts a block on an edge. It goes just before its target if that saves the edge a jump
// where it matters: on a loop's back edge, or where the edge fell through.
func (a *assigner) splitEdge(b *live.Block, e live.Edge) *mir.Block {
	f, to := a.f, &a.code.Blocks[e.To]
	middle := f.NewBlock()
	f.Redirect(b.MIR, to.MIR, middle)
	f.AddEdge(middle, to.MIR)
	end := mir.Builder{F: f, Block: middle, Pos: b.MIR.Last.Pos}
	end.Machine(isa.S_BRANCH, mir.Label(to.MIR))
	before := int32(len(a.code.Blocks))
	if to.Start <= b.End || !a.code.Blocks[before-1].MIR.CanBeFollowed() {
		before = e.To
	}
	a.split = append(a.split, splitBlock{middle, before})
	return middle
}

func (a *assigner) placeSplitBlocks() {
	if len(a.split) == 0 {
		return
	}
	f, split := a.f, a.split
	sorting.Stable(split, func(x, y splitBlock) int { return int(x.before - y.before) })
	a.blocks = append(a.blocks[:0], f.Blocks...)
	f.Blocks = f.Blocks[:0]
	for i, b := range a.blocks {
		for ; len(split) > 0 && split[0].before == int32(i); split = split[1:] {
			f.Blocks = append(f.Blocks, split[0].block)
		}
		f.Blocks = append(f.Blocks, b)
	}
	for _, s := range split {
		f.Blocks = append(f.Blocks, s.block)
	}
}
