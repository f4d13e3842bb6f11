package structure

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// reduceCycles gives one header to each outermost irreducible cycle, and reports whether there was any.
// The cycles nested in them may still be irreducible.
func (p *Pass) reduceCycles() (found bool) {
	p.analyse()
	cycles := &p.flow.Cycles
	// outermost is, for each cycle, the outermost irreducible one that holds it.
	outermost := slab.Filled(nil, len(cycles.All), graph.None)
	for loop, cycle := range slices.Backward(cycles.All) {
		if cycle.Parent != graph.None && outermost[cycle.Parent] != graph.None {
			outermost[loop] = outermost[cycle.Parent]
		} else if cycle.Irreducible {
			outermost[loop], found = int32(loop), true
		}
	}
	if !found {
		return false
	}
	members := make([][]*mir.Block, len(cycles.All))
	for _, b := range p.f.Blocks {
		if loop := cycles.Of(b.ID); loop != graph.None && outermost[loop] != graph.None {
			members[outermost[loop]] = append(members[outermost[loop]], b)
		}
	}
	for loop, blocks := range members {
		if blocks != nil {
			p.reduce(int32(loop), blocks)
		}
	}
	return true
}

// reduce funnels the edges that enter a cycle, and those back to its header. Blocks made for other cycles lie outside it.
func (p *Pass) reduce(loop int32, members []*mir.Block) {
	header := p.f.Block(p.flow.Cycles.All[loop].Header)
	inside := func(b *mir.Block) bool { return p.node(b).home == b && p.flow.Cycles.Contains(loop, b.ID) }
	var sources []source
	p.stamp++
	for _, member := range members {
		for _, from := range member.Preds {
			if n := p.node(from); n.stamp != p.stamp {
				n.stamp = p.stamp
				sources = p.gather(sources, from, func(to *mir.Block) bool { return to == header || inside(to) && !inside(from) })
			}
		}
	}
	pos := p.posOf(header)
	p.dispatch(p.funnelBranches(sources, pos), pos)
}

// posOf returns a place in a block, whose branch may have been suspended.
func (p *Pass) posOf(b *mir.Block) diag.Pos {
	if b.Last == nil {
		return p.f.Pos
	}
	return b.Last.Pos
}

// giveLoopsOneEntryAndLatch leaves every header with two predecessors. The latch is then in no inner loop,
// and so is the last block of its own.
func (p *Pass) giveLoopsOneEntryAndLatch() {
	for loop, cycle := range p.flow.Cycles.All {
		header := p.f.Block(cycle.Header)
		var entries, latches []source
		for _, pred := range header.Preds {
			s := source{pred, []route{{to: header}}}
			if p.flow.Dominates(header, pred) {
				latches = append(latches, s)
			} else {
				entries = append(entries, s)
			}
		}
		pos := header.Last.Pos
		if len(entries) > 1 {
			p.dispatch(p.funnelBranches(entries, pos), pos)
		}
		if len(latches) > 1 || p.flow.Cycles.Of(latches[0].from.ID) != int32(loop) {
			p.dispatch(p.funnelBranches(latches, pos), pos)
		}
	}
	p.analyse()
}

func (p *Pass) latchOf(header *mir.Block) *mir.Block {
	if p.flow.Dominates(header, header.Preds[0]) {
		return header.Preds[0]
	}
	return header.Preds[1]
}

// bodyOf returns the blocks of a loop, which the layout keeps together.
func (p *Pass) bodyOf(header *mir.Block) []*mir.Block {
	return p.f.Blocks[p.node(header).rank : p.node(p.latchOf(header)).rank+1]
}

// giveDivergentLoopsOneExit reshapes the loops that need a mask and were not known to, inner ones first.
// It reports whether that made any new branch.
func (p *Pass) giveDivergentLoopsOneExit() bool {
	var levels [][]*mir.Block
	for loop, cycle := range p.flow.Cycles.All {
		header := p.f.Block(cycle.Header)
		if !p.node(header).masked && !p.uniform.LeftDivergently(int32(loop)) && !p.hasExitAmongArms(header) {
			continue
		}
		p.node(header).masked = true
		for len(levels) < int(cycle.Depth) {
			levels = append(levels, nil)
		}
		levels[cycle.Depth-1] = append(levels[cycle.Depth-1], header)
	}
	changed := false
	for _, headers := range slices.Backward(levels) {
		if p.giveOneExit(headers) {
			changed = true
			p.analyse()
		}
	}
	return changed
}

// hasExitAmongArms reports whether a uniform exit may end up under a mask. That takes an exit that some
// iterations bypass, and a divergent branch that draws its dominators into its region.
func (p *Pass) hasExitAmongArms(header *mir.Block) bool {
	loop, latch := p.flow.Cycles.Of(header.ID), p.latchOf(header)
	escapes, bypassed := false, false
	for _, b := range p.bodyOf(header) {
		escapes = escapes || p.uniform.Escapes(b)
		for _, s := range b.Succs {
			bypassed = bypassed || !p.flow.Cycles.Contains(loop, s.ID) && !p.flow.Dominates(b, latch)
		}
	}
	return escapes && bypassed
}

// reshaping is a loop whose exits are being funnelled into its latch.
type reshaping struct {
	loop    int32
	header  *mir.Block
	sources []source
	latch   *mir.Block
	// kept maps values of the loop to what stands for them after it.
	kept map[mir.Reg]mir.Reg
}

// giveOneExit reshapes those of some loops, none inside another, that have an exit before their latch.
func (p *Pass) giveOneExit(headers []*mir.Block) bool {
	cycles := &p.flow.Cycles
	var loops []*reshaping
	byCycle := make([]*reshaping, len(cycles.All))
	for _, header := range headers {
		r := &reshaping{loop: cycles.Of(header.ID), header: header, kept: map[mir.Reg]mir.Reg{}}
		for _, b := range p.bodyOf(header) {
			if slices.ContainsFunc(b.Succs, func(s *mir.Block) bool { return s == header || !cycles.Contains(r.loop, s.ID) }) {
				r.sources = append(r.sources, source{from: b})
			}
		}
		if len(r.sources) > 1 {
			loops, byCycle[r.loop] = append(loops, r), r
		}
	}
	old := int32(p.f.NumBlocks())
	for _, r := range loops {
		pos, exiting := r.header.Last.Pos, r.sources
		r.sources = nil
		for _, s := range exiting {
			r.sources = p.gather(r.sources, s.from, func(to *mir.Block) bool {
				return to == r.header || !cycles.Contains(r.loop, to.ID)
			})
		}
		r.latch = p.funnelBranches(r.sources, pos)
		routes := p.node(r.latch).routes
		back := slices.IndexFunc(routes, func(to route) bool { return to.to == r.header })
		routes[0], routes[back] = routes[back], routes[0]
		if len(routes) == 2 {
			routes[0], routes[1] = routes[1], routes[0] // the lanes that leave are what SI_IF_BREAK takes
		}
		p.dispatch(r.latch, pos)
	}
	if len(loops) > 0 {
		p.carryValuesOut(byCycle, old)
	}
	return len(loops) > 0
}

// carryValuesOut mends the uses after a reshaped loop of the values that no longer dominate them. Blocks
// with an ID from old on are new: they lie outside every loop that they use a value of, or have only phis.
func (p *Pass) carryValuesOut(byCycle []*reshaping, old int32) {
	cycles := &p.flow.Cycles
	for id := range int32(p.f.NumBlocks()) {
		if id < old && !p.flow.Reachable(id) {
			continue
		}
		for in := p.f.Block(id).First; in != nil; in = in.Next {
			for i := range in.Ops {
				o, at := &in.Ops[i], id
				def := p.f.DefOf(o.Reg)
				if def == nil || o.IsDef() || def.Block.ID >= old {
					continue
				}
				if in.IsPhi() {
					at = int32(in.Ops[i+1].Imm)
				}
				for loop := cycles.Of(def.Block.ID); loop != graph.None; loop = cycles.All[loop].Parent {
					if r := byCycle[loop]; r != nil && (at >= old || !cycles.Contains(loop, at)) {
						o.Reg = p.carry(r, def, o.Reg)
					}
				}
			}
		}
	}
}

// carry returns a value as the latch of its loop has it.
func (p *Pass) carry(r *reshaping, def *mir.Instr, v mir.Reg) mir.Reg {
	if r.kept[v] == 0 {
		values := make([]mir.Reg, len(r.sources))
		for i, s := range r.sources {
			if p.flow.Dominates(def.Block, s.from) {
				values[i] = v
			}
		}
		b := p.f.Before(r.latch.First)
		b.Pos = def.Pos
		r.kept[v] = p.merge(&b, r.sources, values, nil)
	}
	return r.kept[v]
}

// maskLoop ends a latch, the only exit of its loop, with SI_LOOP. The mask collects the lanes that are done.
func (p *Pass) maskLoop(latch, header *mir.Block) {
	leaving, exit, other := rewrite.Arms(p.f, latch)
	if exit == header {
		leaving, exit = p.not(latch, leaving), other
	}
	pos := latch.Last.Pos
	before, done := p.f.NewMask(), p.f.NewMask()
	entry := header.Preds[0]
	if entry == latch {
		entry = header.Preds[1]
	}
	b := p.atEntry()
	none := b.Constant(p.f.TypeOf(done), 0)
	b = p.f.Before(header.First)
	b.Emit(isa.G_PHI, mir.Def(before), mir.Use(none), mir.Label(entry), mir.Use(done), mir.Label(latch))

	after := p.f.SplitEdge(latch, exit)
	p.node(after).home = latch
	b = p.f.Before(after.First)
	b.Control(isa.SI_END_CF, mir.Use(done))

	rewrite.DropBranches(latch)
	b = mir.Builder{F: p.f, Block: latch, Pos: pos}
	b.Emit(isa.SI_IF_BREAK, mir.Def(done), mir.Use(leaving), mir.Use(before), mir.ImplicitDef(mir.SCC))
	b.Control(isa.SI_LOOP, mir.Use(done), mir.Label(header))
	b.Jump(after)
}
