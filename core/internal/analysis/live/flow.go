package live

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// connect makes the blocks and their edges.
func (b *builder) connect() {
	f := b.F
	cycles := &f.Flow().Cycles
	b.Blocks = slab.Zeroed(b.Blocks, len(f.Blocks))
	b.place = slab.Filled(b.place, f.NumBlocks(), None)
	for i, block := range f.Blocks {
		b.place[block.ID] = int32(i)
		b.Blocks[i] = Block{MIR: block, Parted: None, Fork: None, Depth: cycles.Depth(block.ID),
			Preds: b.indices.Take(len(block.Preds)), Edges: b.edges.Take(len(block.Succs))[:0]}
	}
	for i, block := range f.Blocks {
		for j, p := range block.Preds {
			pred := &b.Blocks[b.place[p.ID]]
			b.Blocks[i].Preds[j], pred.Edges = b.place[p.ID], append(pred.Edges, Edge{To: int32(i), Index: int32(j)})
		}
	}
}

// findMasks reads from the instructions on EXEC where lanes part and meet.
func (b *builder) findMasks() {
	for i := range b.Blocks {
		block := &b.Blocks[i]
		tail, parted := Tail(block.MIR)
		block.Tail = len(block.Steps)
		for j := len(block.Steps) - 1; j >= 0 && tail != nil; j-- {
			if step := &block.Steps[j]; step.In == tail && step.Kind <= Call {
				block.Tail = j
				break
			}
		}
		if parted == nil {
			continue
		}
		block.Parted = b.place[parted.ID]
		join := &b.Blocks[block.Parted]
		if fork := Fork(parted); fork == block.MIR {
			join.Fork = int32(i)
		}
		for j, restore := 0, Restore(parted); restore != nil && join.Head == 0; j++ {
			if step := &join.Steps[j]; step.In == restore && step.Kind == Plain {
				join.Head = j + 1
			}
		}
	}
	entry, setUp := &b.Blocks[0], SetUp(b.F)
	entry.Head = 1 + max(slices.IndexFunc(entry.Steps, func(s Step) bool { return s.Kind == Plain && s.In == setUp }), 0)
}

// SetUp returns the last of the instructions that must precede any vector move, or nil. Those are the
// one that sets up the stack, and the one that switches on helper lanes.
func SetUp(f *mir.Func) *mir.Instr {
	var last *mir.Instr
	for in := f.Blocks[0].First; in != nil && !in.Op.Desc().Encoding.IsVALU(); in = in.Next {
		if in.Op == isa.SI_INIT_STACK || in.Flags&mir.FrameSetup != 0 {
			last = in
		}
	}
	return last
}

// Tail returns the first of the instructions that leave a block: the one that narrows EXEC for a
// branch on it, or else the first terminator. It also returns where the lanes go that are switched off.
func Tail(b *mir.Block) (first *mir.Instr, parted *mir.Block) {
	branch := b.Terminator()
	if len(b.Succs) != 2 || !branch.Is(isa.S_CBRANCH_EXECZ) && !branch.Is(isa.S_CBRANCH_EXECNZ) {
		return branch, nil
	}
	narrow := branch.Prev
	for narrow != nil && !narrow.Writes(mir.EXEC) {
		narrow = narrow.Prev
	}
	if narrow == nil {
		return branch, nil
	}
	if isFirst := branch.Ops[0] == mir.Label(b.Succs[0]); isFirst == (branch.Op == isa.S_CBRANCH_EXECZ) {
		return narrow, b.Succs[0]
	}
	return narrow, b.Succs[1]
}

// Restore returns the instruction that gives lanes back to EXEC in a block where they meet.
func Restore(join *mir.Block) *mir.Instr {
	for in := join.First; in != nil; in = in.Next {
		switch in.Op {
		case isa.S_OR_B32, isa.S_OR_B64, isa.S_OR_SAVEEXEC_B32, isa.S_OR_SAVEEXEC_B64:
			if in.Writes(mir.EXEC) {
				return in
			}
		}
	}
	return nil
}

// Fork returns, for the block between a then arm and an else arm, the block that chose between them.
// It returns nil for any other block.
func Fork(b *mir.Block) *mir.Block {
	tail, parted := Tail(b)
	if parted == nil || tail.Op != isa.S_XOR_B32 && tail.Op != isa.S_XOR_B64 {
		return nil
	}
	if restore := Restore(b); !restore.Is(isa.S_OR_SAVEEXEC_B32) && !restore.Is(isa.S_OR_SAVEEXEC_B64) {
		return nil
	}
	for _, p := range b.Preds {
		if _, skipsTo := Tail(p); skipsTo == b {
			return p
		}
	}
	return nil
}
