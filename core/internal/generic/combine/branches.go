package combine

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
	"github.com/gfxc/gfxc/core/internal/generic/rules"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// foldBranches decides the branches on constants, and reports whether there were any.
func foldBranches(f *mir.Func) (changed bool) {
	for _, b := range f.Blocks {
		if !b.Terminator().Is(isa.G_BRCOND) || len(b.Succs) != 2 {
			continue
		}
		condition, taken, other := rewrite.Arms(f, b)
		def := f.DefOf(condition)
		if !def.Is(isa.G_CONSTANT) {
			continue
		}
		if def.Ops[1].Imm == 0 {
			taken, other = other, taken
		}
		jumpInstead(f, b, taken)
		f.RemoveEdge(b, other)
		changed = true
	}
	return changed
}

func jumpInstead(f *mir.Func, b, to *mir.Block) {
	end := mir.Builder{F: f, Block: b, Pos: b.Last.Pos}
	rewrite.DropBranches(b)
	end.Jump(to)
}

// bypassEmptyArms sends a branch straight to where an arm that does nothing would lead.
func bypassEmptyArms(f *mir.Func) {
	cycles, changed := &f.Flow().Cycles, false
	for _, arm := range f.Blocks {
		if len(arm.Preds) != 1 || !arm.First.Is(isa.G_BR) {
			continue
		}
		branch, join := arm.Preds[0], arm.Succs[0]
		if cycles.IsHeader(join.ID) || slices.Contains(branch.Succs, join) {
			continue // the arm is a loop's own entry or latch, or tells the phis of the join which way was taken
		}
		f.Redirect(branch, arm, join)
		join.RenamePred(arm, branch)
		f.RemoveEdge(arm, join)
		changed = true
	}
	if changed {
		f.SortBlocks()
	}
}

// flatCost is what a branch may cost as straight code: about what masking its arms would.
const flatCost = 5

// flattenBranches turns the small ifs without effects into selects, inner ones first.
func flattenBranches(f *mir.Func) {
	changed := false
	for _, b := range slices.Backward(f.Blocks) {
		if b.Terminator().Is(isa.G_BRCOND) && len(b.Succs) == 2 {
			changed = flatten(f, b) || changed
		}
	}
	if changed {
		rewrite.Straighten(f)
	}
}

func flatten(f *mir.Func, b *mir.Block) bool {
	condition, ifTrue, ifFalse := rewrite.Arms(f, b)
	// An arm is a block of its own or, for an edge straight to the join, the branch's.
	armAndJoin := func(s *mir.Block) (arm, join *mir.Block) {
		if len(s.Preds) == 1 && len(s.Succs) == 1 {
			return s, s.Succs[0]
		}
		return b, s
	}
	first, join := armAndJoin(ifTrue)
	second, otherJoin := armAndJoin(ifFalse)
	if join != otherJoin || first == second || join == b {
		return false
	}
	cost := 0
	arms := slices.DeleteFunc([]*mir.Block{first, second}, func(arm *mir.Block) bool { return arm == b })
	limit := flatCost + 2*(len(arms)-1)
	for _, arm := range arms {
		for in := arm.First; in != arm.Last && cost <= limit; in = in.Next {
			cost += costOf(f, in)
		}
	}
	for phi := join.First; phi.IsPhi() && cost <= limit; phi = phi.Next {
		if t := f.TypeOf(phi.Dst()); phi.Incoming(first).Reg != phi.Incoming(second).Reg {
			if cost += t.Dwords(); t.IsVector() || t.Bits() > 64 {
				return false
			}
		}
	}
	if cost > limit {
		return false
	}
	end := f.BeforeTerminator(b)
	for _, arm := range arms {
		for arm.First != arm.Last {
			// Value numbering takes flags as facts, and these held only under the branch.
			arm.First.Flags &= rewrite.FloatFlags
			arm.First.MoveTo(b, end.Next)
		}
	}
	for phi := join.First; phi.IsPhi(); phi = phi.Next {
		end.Pos = phi.Pos
		x, y := phi.Incoming(first), phi.Incoming(second)
		if x.Reg != y.Reg {
			x.Reg = end.Value(isa.G_SELECT, f.TypeOf(x.Reg), condition, x.Reg, y.Reg)
			y.Reg = x.Reg
		}
		if len(arms) == 2 {
			f.AddOps(phi, *x, mir.Label(b))
		}
	}
	jumpInstead(f, b, join)
	for _, arm := range arms {
		f.RemoveEdge(b, arm)
		f.RemoveEdge(arm, join)
	}
	return true
}

// costOf estimates the issue slots of an instruction. One that cannot run early costs too much.
func costOf(f *mir.Func, in *mir.Instr) int {
	switch {
	case !in.IsMovable() || in.Op == isa.G_ASSERT_ZEXT || in.Op == isa.G_ASSERT_SEXT:
		return 4 * flatCost
	case rules.IsMove(f, in) || in.Op == isa.G_FNEG || in.Op == isa.G_FABS:
		return 0
	case in.Op.IsMachine():
		return in.Op.Desc().Passes(f.Target)
	case in.Op == isa.G_MUL || in.Op == isa.G_UMULH || in.Op == isa.G_SMULH:
		return 3 * f.TypeOf(in.Dst()).Dwords()
	}
	return f.TypeOf(in.Dst()).Dwords()
}
