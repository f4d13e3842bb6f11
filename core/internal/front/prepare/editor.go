package prepare

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// editor rewrites one function. The IR has no use lists, so replacements are noted as they are made
// and applied to all operands in one sweep.
type editor struct {
	m *ir.Module
	f *ir.Function

	// block is being filled, and out holds its instructions so far.
	block ir.BlockID
	out   []ir.Value
	// pos and dbg are given to new instructions.
	pos diag.Pos
	dbg ir.MD

	// replacements maps a removed instruction to what its users take.
	replacements []ir.Value
	// newAllocas are to go in the entry block.
	newAllocas []ir.Value
	// made counts the instructions that were added to the whole module.
	made       int
	intrinsics map[intrinsicKey]ir.Value

	flow graph.Graph
	live []bool
	work []ir.Value
}

type intrinsicKey struct {
	name      string
	signature ir.Type
}

func (e *editor) open(f *ir.Function) { e.f, e.replacements = f, e.replacements[:0] }

// rewrite calls visit with a copy of each instruction, and its operands. What visit emits goes before
// the instruction, which stays unless visit removes it. Visit may end the block and start others.
func (e *editor) rewrite(visit func(v ir.Value, in ir.Inst, args []ir.Value)) {
	f := e.f
	// exits maps each original block to the piece of it that has the terminator.
	exits := make([]ir.BlockID, len(f.Blocks))
	originals := len(f.Blocks)
	for b := range ir.BlockID(originals) {
		e.startBlock(b)
		for _, v := range f.Blocks[b].Insts {
			in := f.Inst(v)
			if in.Op == ir.Deleted {
				continue
			}
			e.pos, e.dbg = in.Pos, in.Dbg
			visit(v, *in, f.Args(in))
			if f.Inst(v).Op != ir.Deleted {
				e.place(v)
			}
		}
		exits[b] = e.block
		e.endBlock()
	}
	if len(f.Blocks) > originals {
		for b := range ir.BlockID(originals) {
			e.renamePredecessors(b, exits)
		}
	}
	e.applyReplacements()
}

func (e *editor) renamePredecessors(b ir.BlockID, names []ir.BlockID) {
	for _, v := range e.phis(b) {
		args := e.f.Args(e.f.Inst(v))
		for i := 1; i < len(args); i += 2 {
			args[i] = names[args[i].Block()].Value()
		}
	}
}

func (e *editor) phis(b ir.BlockID) []ir.Value {
	insts, n := e.f.Blocks[b].Insts, 0
	for e.f.Inst(insts[n]).Op == ir.Phi {
		n++
	}
	return insts[:n]
}

func (e *editor) newBlock(name string) ir.BlockID {
	e.f.Blocks = append(e.f.Blocks, ir.Block{Name: name, Pos: e.pos})
	return ir.BlockID(len(e.f.Blocks) - 1)
}

func (e *editor) startBlock(b ir.BlockID) { e.block, e.out = b, e.out[len(e.out):] }

func (e *editor) endBlock() { e.f.Blocks[e.block].Insts = e.out[:len(e.out):len(e.out)] }

func (e *editor) place(v ir.Value) {
	e.f.Inst(v).Block = e.block
	e.out = append(e.out, v)
}

// create makes an instruction that is in no block yet.
func (e *editor) create(in ir.Inst, operands ...ir.Value) ir.Value {
	if e.made++; e.made > ir.MaxExpansion {
		diag.Fail(e.pos, "inlining and expanding memory operations make more than the limit of %d instructions", ir.MaxExpansion)
	}
	if in.Pos == 0 {
		in.Pos, in.Dbg = e.pos, e.dbg
	}
	return e.f.NewInst(in, operands...)
}

// placeholder makes a value that can be used at once, and replaced when its definition has been emitted.
func (e *editor) placeholder(t ir.Type) ir.Value { return e.create(ir.Inst{Type: t}) }

func (e *editor) emit(in ir.Inst, operands ...ir.Value) ir.Value {
	v := e.create(in, operands...)
	e.place(v)
	return v
}

// remove takes out an instruction that has no users.
func (e *editor) remove(v ir.Value) { e.f.Inst(v).Op = ir.Deleted }

func (e *editor) replace(v, with ir.Value) {
	e.replacements = slab.Grown(e.replacements, int(v)+1)
	e.replacements[v] = e.resolve(with)
	e.remove(v)
}

// resolve returns what a value has been replaced by, or the value.
func (e *editor) resolve(v ir.Value) ir.Value {
	last := v
	for int64(last) < int64(len(e.replacements)) && e.replacements[last] != ir.None {
		last = e.replacements[last]
	}
	for v != last {
		v, e.replacements[v] = e.replacements[v], last
	}
	return last
}

func (e *editor) applyReplacements() {
	if len(e.replacements) == 0 {
		return
	}
	for i, v := range e.f.Operands {
		e.f.Operands[i] = e.resolve(v)
	}
	e.replacements = e.replacements[:0]
}

// eachInst calls visit for the instructions of a function that have an opcode.
func eachInst(f *ir.Function, op ir.Op, visit func(*ir.Inst)) {
	for _, block := range f.Blocks {
		for _, v := range block.Insts {
			if in := f.Inst(v); in.Op == op {
				visit(in)
			}
		}
	}
}
