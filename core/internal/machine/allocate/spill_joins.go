package allocate

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// spillJoins is what the spiller keeps to join blocks.
type spillJoins struct {
	// arrivals holds for each edge the states of its Live values, and then of the sources of the phis.
	// The edges into block b are numbered from firstEdge[b] on.
	arrivals   [][]state
	firstEdge  []int32
	stateStore slab.Arena[state]
	// joined are the new phis, which join the names of a value.
	joined     []joinedValue
	candidates []candidate
}

type joinedValue struct {
	block, index int32
	name         live.Value
}

// A candidate is a value that could enter a block in a register: LiveIn[index], or a phi after those.
type candidate struct {
	index, distance int32
}

// absent is the anchor of a value that an edge does not carry.
const absent = -1

func (p *spiller) startJoins() {
	p.stateStore.Reset()
	p.joined, p.firstEdge = p.joined[:0], p.firstEdge[:0]
	edges := 0
	for i := range p.code.Blocks {
		p.firstEdge = append(p.firstEdge, int32(edges))
		edges += len(p.code.Blocks[i].Preds)
	}
	p.arrivals = slab.Zeroed(p.arrivals, edges)
}

// arrivalsAt returns the states on each edge into a block. Those of back edges are nil at first.
func (p *spiller) arrivalsAt(block int32) [][]state {
	return p.arrivals[p.firstEdge[block]:][:len(p.code.Blocks[block].Preds)]
}

func (p *spiller) leaveBlock(b *live.Block) {
	for _, e := range b.Edges {
		to := &p.code.Blocks[e.To]
		n := len(to.LiveIn) + len(to.Phis)
		states := slab.Filled(p.stateStore.Take(n+1), n, state{anchor: absent})
		for i, v := range e.Live {
			states[i] = p.states[v]
		}
		for i, phi := range to.Phis {
			if v := phi.Sources[e.Index]; p.owns(v) {
				states[len(to.LiveIn)+i] = p.states[v]
			}
		}
		p.arrivalsAt(e.To)[e.Index] = states
	}
}

func (p *spiller) enterBlock(b *live.Block) {
	p.resident = p.resident[:0]
	switch len(b.Preds) {
	case 0:
	case 1:
		p.inherit(b, p.arrivalsAt(p.block)[0])
	default:
		p.join(b, p.arrivalsAt(p.block))
	}
}

// inherit takes over the states of the only edge. A value that leaves a loop unstored gets a new anchor.
func (p *spiller) inherit(b *live.Block, states []state) {
	for i, v := range b.LiveIn {
		if !p.owns(v) {
			continue
		}
		s := states[i]
		if s.name != 0 {
			p.resident = append(p.resident, v)
			if a := p.anchors[s.anchor]; a.slot == 0 && p.code.Blocks[a.block].Depth > b.Depth {
				s.anchor = p.newAnchor(anchor{block: p.block, name: s.name})
			}
		}
		p.states[v] = s
	}
}

// join chooses the values that enter a block in registers. Where paths meet, those are the ones that
// are in registers on all of them. At a loop, they are the ones that the loop needs first.
func (p *spiller) join(b *live.Block, arrivals [][]state) {
	isHeader := slices.ContainsFunc(arrivals, func(states []state) bool { return states == nil })
	all := p.gatherCandidates(b, arrivals, isHeader)
	keep := p.files.count(p.file)
	if cycle := p.code.F.Flow().Cycles.Of(b.MIR.ID); isHeader && cycle >= 0 {
		keep = min(keep, max(all-int(p.excess[cycle]), 0))
	}
	sorting.Stable(p.candidates, func(x, y candidate) int { return int(x.distance - y.distance) })
	for _, c := range p.candidates[:min(keep, len(p.candidates))] {
		var v live.Value
		if int(c.index) < len(b.LiveIn) {
			v = b.LiveIn[c.index]
			p.states[v].name = p.joinNames(v, c.index, arrivals)
		} else {
			v = b.Phis[int(c.index)-len(b.LiveIn)].Dst
			p.define(v, 0)
		}
		p.resident = append(p.resident, v)
	}
	for i := range b.Phis {
		if v := b.Phis[i].Dst; p.owns(v) && p.states[v].name == 0 {
			b.Phis[i].Dst = p.code.NewValue(live.Info{Def: p.code.Values[v].Def, File: p.slot})
			p.roots[v] = p.newAnchor(anchor{block: p.block, slot: b.Phis[i].Dst})
			p.states[v].anchor = p.roots[v]
		}
	}
}

// gatherCandidates puts every value that enters a block out of its register, and returns how many there are.
func (p *spiller) gatherCandidates(b *live.Block, arrivals [][]state, isHeader bool) (all int) {
	p.candidates = p.candidates[:0]
	flow := p.code.F.Flow()
	for i, distance := range p.uses.atEntry[p.block] {
		isPhi := i >= len(b.LiveIn)
		if isPhi && !p.owns(b.Phis[i-len(b.LiveIn)].Dst) || !isPhi && !p.owns(b.LiveIn[i]) {
			continue
		}
		inRegister, stored, anchor := 0, 0, int32(absent)
		for _, states := range arrivals {
			if states == nil || states[i].anchor == absent {
				continue
			}
			if anchor = states[i].anchor; states[i].name != 0 {
				inRegister++
			} else {
				stored++
			}
		}
		if stored == 0 || isPhi && inRegister > 0 || isHeader && distance < loopExit {
			p.candidates = append(p.candidates, candidate{int32(i), distance})
		}
		if all++; isPhi {
			continue
		}
		v := b.LiveIn[i]
		if !flow.Dominates(p.code.Blocks[p.anchors[anchor].block].MIR, b.MIR) {
			anchor = p.roots[v]
		}
		p.states[v] = state{anchor: anchor}
	}
	return all
}

// joinNames returns the name that all edges give a value, or else a new phi.
func (p *spiller) joinNames(v live.Value, index int32, arrivals [][]state) live.Value {
	name, same := live.Value(0), true
	for _, states := range arrivals {
		if states != nil && states[index].anchor == absent {
			continue
		}
		if same = same && states != nil && states[index].name != 0 && (name == 0 || name == states[index].name); same {
			name = states[index].name
		}
	}
	if !same {
		name = p.code.NewValue(live.Info{Def: p.code.Values[v].Def, File: p.file})
		p.joined = append(p.joined, joinedValue{p.block, index, name})
	}
	return name
}

// finishJoins gives all phis their sources. A phi in a slot takes a slot where the source has one.
func (p *spiller) finishJoins() {
	for i := range p.code.Blocks {
		b := &p.code.Blocks[i]
		for j, phi := range b.Phis {
			p.fillPhi(phi, int32(i), int32(len(b.LiveIn)+j))
		}
	}
	for _, j := range p.joined {
		b := &p.code.Blocks[j.block]
		phi := p.code.NewPhi(b, j.name)
		p.fillPhi(phi, j.block, j.index)
		b.Phis = append(b.Phis, phi)
	}
}

func (p *spiller) fillPhi(phi live.Phi, block, index int32) {
	for pred, states := range p.arrivalsAt(block) {
		s := states[index]
		if s.anchor == absent {
			continue
		}
		if p.code.Values[phi.Dst].File == p.slot && p.anchors[s.anchor].slot != 0 {
			s.name = 0
		}
		phi.Sources[pred] = p.available(s)
	}
}
