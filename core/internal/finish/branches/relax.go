package branches

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/codesize"
	"github.com/gfxc/gfxc/core/internal/analysis/forward"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

const (
	// reach is how many bytes a branch can span either way.
	reach = 1<<17 - 8
	// spacing is the distance between islands, which leaves as much again for their own growth.
	spacing = reach / 2
	// buggyOffset is the forward distance, in bytes, at which a branch misbehaves on RDNA 1.
	buggyOffset = 0x3f * 4
	// largestInstruction bounds the size of all but inline assembly.
	largestInstruction = 16
)

// Relax makes every branch reach its target. One that cannot goes by way of islands: blocks that only
// jump on. Unlike a computed jump, those need no free registers and no further waits. It runs last.
func Relax(f *mir.Func) {
	if len(f.Blocks) == 1 && len(f.Blocks[0].Succs) == 0 {
		return
	}
	buggy := f.Target.Has(target.BranchOffset3FBug)
	if !buggy && f.NumInstrs()*largestInstruction < reach && !hasAssembly(f) {
		return
	}
	r := relaxer{f: f}
	if r.measure(); r.hasBranch(isFar) {
		r.buildIslands()
	}
	for buggy && r.avoidBuggyOffset() {
		r.measure()
	}
	if r.hasBranch(func(distance int) bool { return distance > reach || distance < -reach }) {
		diag.Fail(f.Pos, "a branch in %s cannot reach its target: inline assembly or the number of long branches is too great", f.Name)
	}
}

func hasAssembly(f *mir.Func) bool {
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if in.Op == isa.INLINEASM {
				return true
			}
		}
	}
	return false
}

// isFar leaves some room for what islands and no-ops add between a branch and its target.
func isFar(distance int) bool { return max(distance, -distance) > reach-reach/8 }

type relaxer struct {
	f *mir.Func
	// start is the offset of each block by ID, and branches holds each branch with the offset after it.
	start    []int
	branches []placed
}

type placed struct {
	in  *mir.Instr
	end int
}

func (r *relaxer) measure() {
	r.start, r.branches = make([]int, r.f.NumBlocks()), r.branches[:0]
	offset := 0
	for _, b := range r.f.Blocks {
		r.start[b.ID] = offset
		for in := b.First; in != nil; in = in.Next {
			if offset += codesize.Of(r.f, in); in.Has(isa.Branch) {
				r.branches = append(r.branches, placed{in, offset})
			}
		}
	}
}

func (r *relaxer) distance(b placed) int { return r.start[b.in.Ops[0].Imm] - b.end }

func (r *relaxer) hasBranch(test func(distance int) bool) bool {
	return slices.ContainsFunc(r.branches, func(b placed) bool { return test(r.distance(b)) })
}

// avoidBuggyOffset lengthens the branches that have it, and reports whether there were any.
func (r *relaxer) avoidBuggyOffset() (found bool) {
	for _, b := range r.branches {
		if r.distance(b) == buggyOffset {
			next := r.f.Blocks[slices.Index(r.f.Blocks, b.in.Block)+1]
			top := r.f.At(next, next.First)
			top.Machine(isa.S_NOP, mir.Imm(0))
			found = true
		}
	}
	return found
}

// island is a place between two blocks, with the jumps that are put there by their final targets.
type island struct {
	before *mir.Block
	offset int
	jumps  []*mir.Block
	to     map[*mir.Block]*mir.Block
}

func (r *relaxer) buildIslands() {
	f := r.f
	islands := r.cut()
	r.measure()
	for _, b := range r.branches {
		if isFar(r.distance(b)) {
			b.in.Ops[0] = mir.Label(r.route(islands, b))
		}
	}
	var layout []*mir.Block
	for _, b := range f.Blocks {
		if len(islands) > 0 && islands[0].before == b {
			if last := layout[len(layout)-1]; len(islands[0].jumps) > 0 && forward.FallsThrough(last) {
				end := f.At(last, nil)
				end.Machine(isa.S_BRANCH, mir.Label(b))
			}
			layout, islands = append(layout, islands[0].jumps...), islands[1:]
		}
		layout = append(layout, b)
	}
	f.Blocks = layout
	relink(f)
	r.measure()
}

// cut chooses places for islands at even distances, splitting blocks where need be.
func (r *relaxer) cut() (islands []island) {
	var layout []*mir.Block
	offset, last := 0, 0
	for _, b := range r.f.Blocks {
		layout = append(layout, b)
		for in := b.First; in != nil; in = in.Next {
			size := codesize.Of(r.f, in)
			if offset+size-last > spacing && offset > last && canCutBefore(in) {
				head := in.Block
				tail := r.f.SplitBefore(in)
				r.f.AddEdge(head, tail)
				layout, last = append(layout, tail), offset
				islands = append(islands, island{before: tail, offset: offset, to: map[*mir.Block]*mir.Block{}})
			}
			offset += size
		}
	}
	r.f.Blocks = layout
	return islands
}

// canCutBefore keeps pairs, clauses and a block's last branches together.
func canCutBefore(in *mir.Instr) bool {
	inClause := in.Op.Desc().Event != isa.NoEvent && in.Prev != nil &&
		(in.Prev.Op == isa.S_CLAUSE || in.Prev.Op.Desc().Event == in.Op.Desc().Event)
	return in.Flags&mir.Bundled == 0 && !inClause && (in.Prev == nil || !in.Prev.IsTerminator())
}

// route returns the first of the jumps that take a branch through each island on the way to its target.
func (r *relaxer) route(islands []island, branch placed) *mir.Block {
	goal := r.f.BlockOf(branch.in.Ops[0])
	low, high := min(branch.end, r.start[goal.ID]), max(branch.end, r.start[goal.ID])
	next := goal
	for i := range islands {
		if r.distance(branch) > 0 {
			i = len(islands) - 1 - i
		}
		stop := &islands[i]
		if stop.offset < low || stop.offset > high || stop.before == goal {
			continue
		}
		if stop.to[goal] == nil {
			jump := r.f.NewBlock()
			b := r.f.AtEnd(jump)
			b.Pos = branch.in.Pos
			b.Machine(isa.S_BRANCH, mir.Label(next))
			stop.to[goal], stop.jumps = jump, append(stop.jumps, jump)
		}
		next = stop.to[goal]
	}
	return next
}
