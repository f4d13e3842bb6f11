package prepare

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// knownTarget returns where a branch on a constant goes, and None for any other terminator.
func (e *editor) knownTarget(in *ir.Inst) ir.Value {
	if in.Op != ir.CondBr && in.Op != ir.Switch {
		return ir.None
	}
	args := e.f.Args(in)
	value, ok := e.m.IntValue(args[0])
	if !ok {
		return ir.None
	}
	if in.Op == ir.CondBr {
		return args[2-value]
	}
	for i := 2; i < len(args); i += 2 {
		if args[i] == args[0] {
			return args[i+1]
		}
	}
	return args[1]
}

// pruneBlocks folds branches on constants and drops the blocks that cannot be reached.
func (e *editor) pruneBlocks() {
	f, folded := e.f, false
	if len(f.Blocks) == 1 {
		return
	}
	for b := range f.Blocks {
		in := f.Terminator(ir.BlockID(b))
		if to := e.knownTarget(in); to != ir.None {
			in.Op, f.Args(in)[0], folded = ir.Br, to, true
			in.TruncateArgs(1)
		}
	}
	f.FillGraph(&e.flow)
	if !folded && len(e.flow.RPO) == len(f.Blocks) {
		return
	}
	numbers, edges, kept := make([]ir.BlockID, len(f.Blocks)), make([]int32, len(f.Blocks)), 0
	for b, block := range f.Blocks {
		if !e.flow.Reachable(int32(b)) {
			for _, v := range block.Insts {
				e.remove(v)
			}
			continue
		}
		for _, phi := range e.phis(ir.BlockID(b)) {
			e.prunePhi(f.Inst(phi), e.flow.Preds(int32(b)), edges)
		}
		numbers[b], f.Blocks[kept] = ir.BlockID(kept), block
		kept++
	}
	f.Blocks = f.Blocks[:kept]
	e.renumberBlocks(numbers)
}

// prunePhi keeps one entry for each edge that is left. Edges is scratch space, all zero.
func (e *editor) prunePhi(phi *ir.Inst, preds, edges []int32) {
	for _, pred := range preds {
		if e.flow.Reachable(pred) {
			edges[pred]++
		}
	}
	args, kept := e.f.Args(phi), 0
	for i := 0; i < len(args); i += 2 {
		if from := args[i+1].Block(); edges[from] > 0 {
			edges[from]--
			kept += copy(args[kept:], args[i:i+2])
		}
	}
	phi.TruncateArgs(kept)
}

func (e *editor) renumberBlocks(numbers []ir.BlockID) {
	for b, block := range e.f.Blocks {
		for _, v := range block.Insts {
			in := e.f.Inst(v)
			in.Block = ir.BlockID(b)
			args := e.f.Args(in)
			for i, arg := range args {
				if arg.IsBlock() {
					args[i] = numbers[arg.Block()].Value()
				}
			}
		}
	}
}

func hasEffect(in *ir.Inst) bool {
	return in.Op.IsTerminator() || in.Op > ir.Load || !in.IsSimple()
}

// removeDeadCode drops the instructions that nothing with an effect depends on, and the removed ones.
func (e *editor) removeDeadCode() {
	f := e.f
	live, work := slab.Zeroed(e.live, len(f.Insts)), e.work[:0]
	for _, block := range f.Blocks {
		for _, v := range block.Insts {
			if in := f.Inst(v); in.Op != ir.Deleted && hasEffect(in) {
				live[v], work = true, append(work, v)
			}
		}
	}
	for len(work) > 0 {
		in := f.Inst(work[len(work)-1])
		work = work[:len(work)-1]
		for _, arg := range f.Args(in) {
			if arg.IsLocal() && !live[arg] {
				live[arg], work = true, append(work, arg)
			}
		}
	}
	for b := range f.Blocks {
		f.Blocks[b].Insts = slices.DeleteFunc(f.Blocks[b].Insts, func(v ir.Value) bool {
			if !live[v] {
				e.remove(v)
			}
			return !live[v]
		})
	}
	e.live, e.work = live, work
}
