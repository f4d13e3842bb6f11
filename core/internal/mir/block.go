package mir

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/isa"
)

// Block is a basic block. Walk it with `for in := b.First; in != nil; in = in.Next`.
type Block struct {
	// ID indexes tables of blocks. It does not follow the layout.
	ID          int32
	First, Last *Instr
	// Succs and Preds are the wave's edges, without repeats. They change through the methods of Func.
	Succs, Preds []*Block
	// Name is the IR block's, if it had one.
	Name string
	// LiveIns are the physical registers that hold a value on entry, before allocation.
	LiveIns []Reg
	// Text is the index in Func.Strings of what pasted MIR said of the block and no pass uses, or 0.
	Text uint32
}

// NewBlock returns an empty block that is not yet in Func.Blocks.
func (f *Func) NewBlock() *Block {
	b := &f.blockStore.Take(1)[0]
	*b = Block{ID: int32(len(f.byID)), Succs: b.Succs[:0], Preds: b.Preds[:0]}
	f.byID = append(f.byID, b)
	f.flowIsCurrent = false
	return b
}

// AppendBlock returns a new block at the end of the layout.
func (f *Func) AppendBlock() *Block {
	b := f.NewBlock()
	f.Blocks = append(f.Blocks, b)
	return b
}

// Block returns the block with an ID.
func (f *Func) Block(id int32) *Block { return f.byID[id] }

// BlockOf returns the block that an operand names.
func (f *Func) BlockOf(o Operand) *Block { return f.byID[o.Imm] }

// NumBlocks returns a bound on the IDs of blocks.
func (f *Func) NumBlocks() int { return len(f.byID) }

// AddEdge records an edge unless it exists. Branches and phis are the caller's concern.
func (f *Func) AddEdge(from, to *Block) {
	if !slices.Contains(from.Succs, to) {
		from.Succs, to.Preds = append(from.Succs, to), append(to.Preds, from)
		f.flowIsCurrent = false
	}
}

// RemoveEdge removes an edge and its operands from the phis of its target.
func (f *Func) RemoveEdge(from, to *Block) {
	from.Succs, to.Preds = without(from.Succs, to), without(to.Preds, from)
	for phi := to.First; phi.IsPhi(); phi = phi.Next {
		if i := phi.IncomingIndex(from); i > 0 {
			phi.Ops = slices.Delete(phi.Ops, i, i+2)
		}
	}
	f.flowIsCurrent = false
}

func without(blocks []*Block, b *Block) []*Block {
	for i := len(blocks) - 1; i >= 0; i-- {
		if blocks[i] == b {
			return slices.Delete(blocks, i, i+1)
		}
	}
	return blocks
}

// Redirect makes the edge from a block to old lead to target, in its branches too. It leaves phis alone.
func (f *Func) Redirect(from, old, target *Block) {
	for in := from.Last; in != nil && in.IsTerminator(); in = in.Prev {
		for i, o := range in.Ops {
			if o == Label(old) {
				in.Ops[i] = Label(target)
			}
		}
	}
	old.Preds = without(old.Preds, from)
	if slices.Contains(from.Succs, target) {
		from.Succs = without(from.Succs, old)
	} else {
		from.Succs[slices.Index(from.Succs, old)] = target
		target.Preds = append(target.Preds, from)
	}
	f.flowIsCurrent = false
}

// SplitEdge puts a new block, which only branches, on an edge. The caller gives it a place in the layout.
func (f *Func) SplitEdge(from, to *Block) *Block {
	middle := f.NewBlock()
	f.Redirect(from, to, middle)
	to.RenamePred(from, middle)
	b := f.AtEnd(middle)
	if from.Last != nil {
		b.Pos = from.Last.Pos
	}
	b.Jump(to)
	return middle
}

// SplitBefore moves an instruction, all after it and the block's successors to a new block. The caller
// ends the old block and gives the new one a place in the layout.
func (f *Func) SplitBefore(in *Instr) *Block {
	head, tail := in.Block, f.NewBlock()
	tail.First, tail.Last, head.Last = in, head.Last, in.Prev
	if in.Prev == nil {
		head.First = nil
	} else {
		in.Prev.Next, in.Prev = nil, nil
	}
	for ; in != nil; in = in.Next {
		in.Block = tail
	}
	f.MoveSuccs(head, tail)
	return tail
}

// MoveSuccs hands the outgoing edges of a block, with their phi operands, to a block that has none.
func (f *Func) MoveSuccs(from, to *Block) {
	to.Succs, from.Succs = from.Succs, to.Succs[:0]
	for _, s := range to.Succs {
		s.Preds[slices.Index(s.Preds, from)] = to
		s.RenamePred(from, to)
	}
	f.flowIsCurrent = false
}

// RenamePred makes the block's phis take from pred what they took from old.
func (b *Block) RenamePred(old, pred *Block) {
	for phi := b.First; phi.IsPhi(); phi = phi.Next {
		if i := phi.IncomingIndex(old); i > 0 {
			phi.Ops[i+1] = Label(pred)
		}
	}
}

// Following returns the instruction after one of the block's or, if that is nil, the first.
func (b *Block) Following(in *Instr) *Instr {
	if in == nil {
		return b.First
	}
	return in.Next
}

// FirstNonPhi returns the first instruction that is no phi, or nil.
func (b *Block) FirstNonPhi() *Instr {
	in := b.First
	for in.IsPhi() {
		in = in.Next
	}
	return in
}

// Body returns the first instruction that runs under the block's own EXEC mask, or nil.
func (b *Block) Body() *Instr {
	in := b.FirstNonPhi()
	for in != nil && in.Op == isa.SI_END_CF {
		in = in.Next
	}
	return in
}

// Terminator returns the first of the instructions that end the block, or nil.
func (b *Block) Terminator() *Instr {
	var first *Instr
	for in := b.Last; in != nil && in.IsTerminator(); in = in.Prev {
		first = in
	}
	return first
}

// Flow is a function's flow graph with its dominators and cycles. Nodes are block IDs.
type Flow struct {
	graph.Graph
	Dom    graph.Dominators
	Cycles graph.Cycles

	order []int32
}

// Flow returns the analysis of the current edges. It is computed again only after they change.
func (f *Func) Flow() *Flow {
	flow := &f.flow
	if !f.flowIsCurrent {
		flow.Reset(len(f.byID), f.Blocks[0].ID)
		for _, b := range f.byID {
			for _, s := range b.Succs {
				flow.AddEdge(b.ID, s.ID)
			}
		}
		flow.Finish()
		flow.Dom.Compute(&flow.Graph)
		flow.Cycles.Compute(&flow.Graph)
		f.flowIsCurrent = true
	}
	return flow
}

// Dominates reports whether every path to b passes a.
func (flow *Flow) Dominates(a, b *Block) bool { return a == b || flow.Dom.Dominates(a.ID, b.ID) }

// SortBlocks drops unreachable blocks and lays the others out, new ones included, so that forward
// edges point down and each loop is contiguous. No block may fall through.
func (f *Func) SortBlocks() {
	flow := f.Flow()
	for _, b := range f.byID {
		for !flow.Reachable(b.ID) && len(b.Succs) > 0 {
			f.RemoveEdge(b, b.Succs[0])
		}
	}
	flow.order = flow.Cycles.Order(flow.order[:0])
	f.Blocks = f.Blocks[:0]
	for _, id := range flow.order {
		f.Blocks = append(f.Blocks, f.byID[id])
	}
}
