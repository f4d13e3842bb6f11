package rewrite

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Straighten lays the blocks out again, and merges each with a successor that has no other predecessor.
// The phis of a merged block become copies.
func Straighten(f *mir.Func) {
	f.SortBlocks()
	merged := false
	for _, b := range f.Blocks {
		for len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1 && b.Terminator().Is(isa.G_BR) {
			next := b.Succs[0]
			if next.Body() != next.FirstNonPhi() {
				break
			}
			b.Last.Remove()
			for next.First != nil {
				in := next.First
				if in.IsPhi() {
					in.Op, in.Ops = isa.COPY, in.Ops[:2]
				}
				in.MoveTo(b, nil)
			}
			f.RemoveEdge(b, next)
			f.MoveSuccs(next, b)
			merged = true
		}
	}
	if merged {
		f.SortBlocks()
	}
}

// Arms returns the condition and the two targets of a block that ends in G_BRCOND.
func Arms(f *mir.Func, b *mir.Block) (condition mir.Reg, ifTrue, ifFalse *mir.Block) {
	branch := b.Terminator()
	ifTrue, ifFalse = f.BlockOf(branch.Ops[1]), b.Succs[0]
	if ifFalse == ifTrue {
		ifFalse = b.Succs[len(b.Succs)-1]
	}
	return branch.Reg(0), ifTrue, ifFalse
}

// DropBranches removes the instructions that end a block, and leaves its edges.
func DropBranches(b *mir.Block) {
	for b.Last != nil && b.Last.IsTerminator() {
		b.Last.Remove()
	}
}
