package prepare

import (
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// renaming replaces the loads and stores of variables by SSA values, after Cytron and others. Phis go at
// the iterated dominance frontiers of the stores, for variables that some block reads before it writes.
type renaming struct {
	*editor
	variables []ir.Value
	// numbers maps a variable's alloca to its index plus one.
	numbers    []int32
	dominators graph.Dominators
	// merges lists, for each block, indices into newPhis.
	merges  graph.Lists
	newPhis []variableValue
	current []ir.Value
	// undo holds the earlier values of the variables that the blocks on the path have set.
	undo []variableValue
}

type variableValue struct {
	variable int32
	value    ir.Value
}

// buildSSA takes allocas that are in no block and are only loaded and stored whole. The editor's
// graph must be the function's.
func (e *editor) buildSSA(variables []ir.Value) {
	r := renaming{editor: e, variables: variables, numbers: make([]int32, len(e.f.Insts))}
	for i, v := range variables {
		r.numbers[v] = int32(i + 1)
		r.current = append(r.current, e.m.Undef(e.f.Inst(v).Elem))
	}
	r.dominators.Compute(&e.flow)
	r.placePhis()
	r.rename()
	for b := range e.f.Blocks {
		var phis []ir.Value
		for _, i := range r.merges.Of(int32(b)) {
			phis = append(phis, r.newPhis[i].value)
		}
		if phis != nil {
			e.f.Blocks[b].Insts = append(phis, e.f.Blocks[b].Insts...)
		}
	}
	for _, v := range variables {
		e.remove(v)
	}
	e.applyReplacements()
	e.removeDeadCode()
}

// variableOf returns the index of the variable that an instruction loads or stores, or -1.
func (r *renaming) variableOf(in *ir.Inst) int32 {
	if in.Op != ir.Load && in.Op != ir.Store {
		return -1
	}
	if pointer := r.f.Args(in)[pointerOperand(in.Op)]; pointer.IsLocal() {
		return r.numbers[pointer] - 1
	}
	return -1
}

func (r *renaming) frontiers() (frontiers graph.Lists) {
	n := r.flow.Len()
	frontiers.Reset(n)
	latest := make([]int32, n) // the join that each block was last given; the entry is never one
	for join := range int32(n) {
		for _, b := range r.flow.Preds(join) {
			for ; b != r.dominators.Parent(join) && latest[b] != join; b = r.dominators.Parent(b) {
				latest[b] = join
				frontiers.Add(b, join)
			}
		}
	}
	frontiers.Finish()
	return frontiers
}

// findStores lists the blocks that store each variable, and marks those that are live into some block.
func (r *renaming) findStores() (stores graph.Lists, crosses []bool) {
	stores.Reset(len(r.variables))
	crosses = make([]bool, len(r.variables))
	storedIn := make([]int32, len(r.variables)) // the latest block, plus one
	for b, block := range r.f.Blocks {
		for _, v := range block.Insts {
			in := r.f.Inst(v)
			switch variable := r.variableOf(in); {
			case variable < 0 || storedIn[variable] == int32(b+1):
			case in.Op == ir.Load:
				crosses[variable] = true
			default:
				storedIn[variable] = int32(b + 1)
				stores.Add(variable, int32(b))
			}
		}
	}
	stores.Finish()
	return stores, crosses
}

func (r *renaming) placePhis() {
	frontiers := r.frontiers()
	stores, crosses := r.findStores()
	r.merges.Reset(r.flow.Len())
	merged := make([]int32, r.flow.Len()) // the latest variable with a phi there, plus one
	var work []int32
	for variable := range int32(len(r.variables)) {
		if crosses[variable] {
			work = append(work, stores.Of(variable)...)
		}
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			for _, join := range frontiers.Of(b) {
				if merged[join] != variable+1 {
					merged[join], work = variable+1, append(work, join)
					r.addPhi(variable, join)
				}
			}
		}
	}
	r.merges.Finish()
}

func (r *renaming) addPhi(variable, join int32) {
	alloca := r.f.Inst(r.variables[variable])
	operands := make([]ir.Value, 2*len(r.flow.Preds(join)))
	r.made += len(operands) / 4
	phi := r.create(ir.Inst{Op: ir.Phi, Type: alloca.Elem, Block: ir.BlockID(join), Pos: alloca.Pos}, operands...)
	r.merges.Add(join, int32(len(r.newPhis)))
	r.newPhis = append(r.newPhis, variableValue{variable, phi})
}

func (r *renaming) set(variable int32, v ir.Value) {
	r.undo = append(r.undo, variableValue{variable, r.current[variable]})
	r.current[variable] = v
}

// rename walks the dominator tree.
func (r *renaming) rename() {
	type visit struct {
		block int32
		// undone is the length of undo at the end of the block's parent.
		undone int
	}
	filled := make([]int, r.flow.Len()) // the operands of each block's new phis so far
	for stack := []visit{{}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for len(r.undo) > top.undone {
			last := r.undo[len(r.undo)-1]
			r.current[last.variable], r.undo = last.value, r.undo[:len(r.undo)-1]
		}
		r.renameBlock(top.block)
		for _, next := range r.flow.Succs(top.block) {
			for _, i := range r.merges.Of(next) {
				args := r.f.Args(r.f.Inst(r.newPhis[i].value))[filled[next]:]
				args[0], args[1] = r.current[r.newPhis[i].variable], ir.BlockID(top.block).Value()
			}
			filled[next] += 2
		}
		for _, child := range r.dominators.Children(top.block) {
			stack = append(stack, visit{child, len(r.undo)})
		}
	}
}

func (r *renaming) renameBlock(b int32) {
	for _, i := range r.merges.Of(b) {
		r.set(r.newPhis[i].variable, r.newPhis[i].value)
	}
	for _, v := range r.f.Blocks[b].Insts {
		in := r.f.Inst(v)
		switch variable := r.variableOf(in); {
		case variable < 0:
		case in.Op == ir.Load:
			r.replace(v, r.current[variable])
		default:
			r.set(variable, r.f.Args(in)[0])
			r.remove(v)
		}
	}
}
