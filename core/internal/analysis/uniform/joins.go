package uniform

import (
	"cmp"
	"slices"

	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// path is the head of some of the paths from a divergent branch. Its label is the last block at which
// those paths all agreed: a successor of the branch, or a join.
type path struct {
	// place orders heads. The end of an iteration lies after the loop's last block, inner loops first.
	place int64
	block int32
	label int32
	back  bool // the head is at the end of an iteration of the loop that block heads
}

// followPaths advances the paths from a divergent branch in block order until only one is left. Two
// paths with different labels that meet have been disjoint so far, so lanes join there.
func (u *Info) followPaths(branch *mir.Block) {
	condition := conditionOf(branch)
	if u.inIrreducibleCycle(branch.ID, condition) {
		return
	}
	u.frontier = u.frontier[:0]
	for _, s := range branch.Succs {
		u.advance(branch, branch.ID, s.ID, s.ID)
	}
	for len(u.frontier) > 1 {
		head := u.frontier[len(u.frontier)-1]
		u.frontier = u.frontier[:len(u.frontier)-1]
		if head.back {
			u.leaveLoop(branch, u.flow.Cycles.Of(head.block), condition)
			continue
		}
		if !u.flow.Dom.Dominates(branch.ID, head.block) {
			u.blocks[branch.ID].escapes = true
		}
		if u.inIrreducibleCycle(head.block, condition) {
			return
		}
		if inner := &u.blocks[head.block]; inner.meeting.place != 0 && inner.meeting.place <= u.frontier[len(u.frontier)-1].place &&
			u.flow.Cycles.Of(head.block) == u.flow.Cycles.Of(branch.ID) {
			skipped := inner.meeting
			skipped.label = head.label
			u.blocks[branch.ID].escapes = u.blocks[branch.ID].escapes || inner.escapes
			u.arrive(branch, skipped)
			continue
		}
		for _, s := range u.flow.Succs(head.block) {
			u.advance(branch, head.block, s, head.label)
		}
	}
	if len(u.frontier) == 1 {
		u.blocks[branch.ID].meeting = u.frontier[0]
	}
}

func conditionOf(b *mir.Block) mir.Reg {
	for _, o := range b.Terminator().Ops {
		if o.IsUse() {
			return o.Reg
		}
	}
	return 0
}

// advance moves a path along an edge.
func (u *Info) advance(branch *mir.Block, from, to, label int32) {
	head := path{place: int64(u.blocks[to].rank) << 32, block: to, label: label}
	if u.blocks[to].rank <= u.blocks[from].rank {
		loop := u.flow.Cycles.Of(to)
		if !u.flow.Cycles.Contains(loop, branch.ID) {
			return // the path entered this loop as one, and its exits are reached without going round
		}
		head.back, head.place = true, int64(u.loops[loop].last)<<32|int64(loop+1)
	}
	u.arrive(branch, head)
}

func (u *Info) arrive(branch *mir.Block, head path) {
	i, met := slices.BinarySearchFunc(u.frontier, head, func(a, b path) int { return cmp.Compare(b.place, a.place) })
	if !met {
		u.frontier = slices.Insert(u.frontier, i, head)
	} else if u.frontier[i].label != head.label {
		u.frontier[i].label = head.block
		u.join(head.block, conditionOf(branch))
	}
}

func (u *Info) join(id int32, condition mir.Reg) {
	if u.blocks[id].joined {
		return
	}
	u.blocks[id].joined = true
	for phi := u.f.Block(id).First; phi.IsPhi(); phi = phi.Next {
		if SoleValue(u.f, phi) == 0 {
			u.mark(phi, Cause{Join, condition})
		}
	}
}

// leaveLoop is for a loop that some lanes go round again while others are already out of it. Those that
// stay may later take any exit.
func (u *Info) leaveLoop(branch *mir.Block, loop int32, condition mir.Reg) {
	cycles, known := &u.flow.Cycles, u.loops[loop].divergent
	if known && len(u.frontier) == 1 {
		return // the paths from all its exits were followed when it was found
	}
	u.loops[loop].divergent = true
	for _, id := range u.order[u.blocks[cycles.All[loop].Header].rank : u.loops[loop].last+1] {
		for _, s := range u.flow.Succs(id) {
			if !cycles.Contains(loop, s) {
				u.advance(branch, id, s, id)
			}
		}
		if !known {
			u.markUsesOutside(loop, u.f.Block(id), condition)
		}
	}
}

func (u *Info) markUsesOutside(loop int32, b *mir.Block, condition mir.Reg) {
	for in := b.First; in != nil; in = in.Next {
		for _, o := range in.Ops {
			if !o.IsDef() || !o.Reg.IsVirtual() {
				continue
			}
			for _, id := range u.users.Of(int32(o.Reg)) {
				if user := u.byID[id]; !u.flow.Cycles.Contains(loop, user.Block.ID) {
					u.mark(user, Cause{Temporal, condition})
				}
			}
		}
	}
}

// inIrreducibleCycle gives up on paths that reach such a cycle, which has no iterations to speak of:
// every later block counts as a join, and every cycle as left divergently.
func (u *Info) inIrreducibleCycle(id int32, condition mir.Reg) bool {
	cycles := &u.flow.Cycles
	found := false
	for loop := cycles.Of(id); loop != graph.None; loop = cycles.All[loop].Parent {
		found = found || cycles.All[loop].Irreducible
	}
	if !found || u.blocks[u.order[0]].joined {
		return found
	}
	for loop := range u.loops {
		u.loops[loop].divergent = true
	}
	for _, id := range u.order {
		u.join(id, condition)
		if loop := cycles.Of(id); loop != graph.None {
			u.markUsesOutside(loop, u.f.Block(id), condition)
		}
	}
	return true
}
