// Package verify checks a module against the rules of LLVM IR that the rest of the compiler relies on:
// the types of operands, the dominance of uses by definitions, and the shape of phis. It also enforces
// the limits on the sizes of values. The signatures of intrinsics are left to the translator.
package verify

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

const maxErrors = 20

type verifier struct {
	m        *ir.Module
	f        *ir.Function
	messages *diag.List
	errors   int
	// pieces counts the module's so far, and earlierPieces those before the function at hand.
	pieces, earlierPieces uint64

	flow       graph.Graph
	dominators graph.Dominators
	// seen marks the values of the blocks so far, and of the current block up to the current instruction.
	seen []bool
	// edges counts, for the block at hand, the edges from each other block. A phi uses them up in entries.
	edges   []int32
	entries []phiEntry
	// block and index are the next instruction to check.
	block, index int
}

type phiEntry struct {
	phi, value ir.Value
	count      int32
}

// Module adds an error to messages for each fault, up to some twenty, and reports whether there was none.
func Module(m *ir.Module, messages *diag.List) bool {
	v := verifier{m: m, messages: messages}
	for _, f := range m.Functions {
		if !f.IsDeclaration() && v.errors < maxErrors {
			v.function(f)
		}
	}
	return v.errors == 0
}

func (v *verifier) report(failure *diag.Message) {
	if failure != nil {
		*v.messages = append(*v.messages, *failure)
		v.errors++
	}
}

func (v *verifier) function(f *ir.Function) {
	v.f, v.block, v.index, v.earlierPieces = f, 0, 0, v.pieces
	v.report(diag.Catch(v.signature))
	f.FillGraph(&v.flow)
	v.dominators.Compute(&v.flow)
	v.seen = slab.Zeroed(v.seen, len(f.Insts))
	v.edges = slab.Zeroed(v.edges, len(f.Blocks))
	v.entries = slab.Zeroed(v.entries, len(f.Blocks))
	for v.block < len(f.Blocks) && v.errors < maxErrors {
		v.report(diag.Catch(v.instructions))
	}
}

func (v *verifier) signature() {
	f := v.f
	if len(f.Insts) > ir.MaxFunctionInsts {
		v.errors = maxErrors
		diag.Fail(f.Pos, "this function has %d instructions, past the limit of %d", len(f.Insts), ir.MaxFunctionInsts)
	}
	if f.IsKernel() && f.Result != ir.Void {
		diag.Fail(f.Pos, "a kernel must return void; write its result through a pointer")
	}
	if f.IsEntry() && v.m.Type(f.Type).Variadic {
		diag.Fail(f.Pos, "a kernel or a shader cannot take a variable number of arguments")
	}
	for _, param := range f.Params {
		if !v.m.Type(param.Type).Sized {
			diag.Fail(f.Pos, "a parameter cannot have the type %s", v.m.TypeString(param.Type))
		}
		if param.Attrs.Has(ir.ByVal|ir.ByRef|ir.SRet) && v.m.Kind(param.Type) != ir.PointerKind {
			diag.Fail(f.Pos, "byval, byref and sret apply to pointers, not to %s", v.m.TypeString(param.Type))
		}
		if param.Attrs.Has(ir.ByVal) {
			v.byValue(param.Type)
		}
		v.count(f.Pos, param.Type, 1)
	}
}

// byValue checks a parameter that points to a copy on the caller's stack.
func (v *verifier) byValue(t ir.Type) {
	switch f := v.f; {
	case f.IsKernel():
		diag.Fail(f.Pos, "a kernel has no caller to copy a byval argument; make it 'ptr addrspace(4) byref(TYPE)'")
	case f.IsEntry() || f.CallConv.IsChain():
		diag.Fail(f.Pos, "a shader or a chain function has no caller to copy a byval argument; for SGPRs, make it inreg")
	case t != ir.Ptr && t != ir.Ptr+ir.PrivateSpace:
		diag.Fail(f.Pos, "a byval argument is on the stack, so its type is ptr addrspace(5), not %s", v.m.TypeString(t))
	}
}

// weight returns how many times the pieces of a result count. Long vectors and integers would otherwise
// let a few lines of multiplication or division grow into millions of instructions.
func (v *verifier) weight(in *ir.Inst) uint64 {
	const longest, division = 16, 16
	if v.m.Type(in.Type).Pieces <= longest {
		return 1
	}
	words := v.m.Type(v.m.Scalar(in.Type)).Pieces
	switch in.Op {
	case ir.Mul:
		return words
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.FDiv, ir.FRem:
		return words * division
	}
	return 1
}

// count charges a value against the limits.
func (v *verifier) count(pos diag.Pos, t ir.Type, weight uint64) {
	pieces := v.m.Type(t).Pieces
	if pieces > ir.MaxValuePieces {
		v.errors = maxErrors
		diag.Fail(pos, "a value of type %s is past the limit of %d scalars or dwords; use llvm.memcpy or llvm.memset",
			v.m.TypeString(t), ir.MaxValuePieces)
	}
	if v.pieces += pieces * weight; v.pieces > ir.MaxModulePieces || v.pieces-v.earlierPieces > ir.MaxFunctionPieces {
		v.errors = maxErrors
		diag.Fail(pos, "the values up to here are past the limit of %d scalars or dwords in a function, or %d in a module",
			ir.MaxFunctionPieces, ir.MaxModulePieces)
	}
}

// instructions goes on from where the last error left off.
func (v *verifier) instructions() {
	for ; v.block < len(v.f.Blocks); v.block, v.index = v.block+1, 0 {
		insts := v.f.Blocks[v.block].Insts
		if v.index == 0 {
			v.countEdges(1)
		}
		for v.index < len(insts) {
			value := insts[v.index]
			v.index++
			v.seen[value] = true
			v.instruction(value, v.index == 1 || v.f.Inst(insts[v.index-2]).Op == ir.Phi)
		}
		v.countEdges(-1)
	}
}

func (v *verifier) countEdges(step int32) {
	for _, pred := range v.flow.Preds(int32(v.block)) {
		v.edges[pred] += step
	}
}

func (v *verifier) instruction(value ir.Value, atTop bool) {
	in := v.f.Inst(value)
	args := v.f.Args(in)
	v.count(in.Pos, in.Type, v.weight(in))
	Types(v.f, in, args)
	if in.Op == ir.Phi {
		if !atTop {
			diag.Fail(in.Pos, "a phi must come before all other instructions of its block")
		}
		v.phi(value, in, args)
		return
	}
	for _, arg := range args {
		switch {
		case arg.IsLocal():
			if !v.reaches(arg, value, ir.BlockID(v.block)) {
				v.failDominance(in, arg, "this use")
			}
		case arg.IsConst():
			if in.Op == ir.Store || in.Op == ir.Call || in.Op == ir.Ret {
				v.count(in.Pos, v.m.Const(arg).Type, 1)
			}
		case arg.Block() == 0:
			diag.Fail(in.Pos, "nothing can branch to a function's first block; put another block before it")
		}
	}
}

// reaches reports whether a definition is available to a user in a block, or at its end if there is no user.
func (v *verifier) reaches(def, user ir.Value, block ir.BlockID) bool {
	in := v.f.Inst(def)
	switch {
	case in.Op == ir.Param:
		return true
	case in.Op != ir.Deleted && in.Block == block && (user == ir.None || v.seen[def] && def != user):
		return true
	case !v.flow.Reachable(int32(block)):
		return true
	}
	return in.Op != ir.Deleted && in.Block != block && v.dominators.Dominates(int32(in.Block), int32(block))
}

func (v *verifier) failDominance(in *ir.Inst, def ir.Value, place string) {
	name := "an operand"
	if spelling := v.f.NameOf(def); spelling != "" {
		name = "%" + spelling
	}
	diag.Fail(in.Pos, "the definition of %s does not dominate %s: some path gets there without it", name, place)
}

func (v *verifier) blockName(b ir.BlockID) string {
	if name := v.f.Blocks[b].Name; name != "" {
		return "%" + name
	}
	if b == 0 {
		return "the first block"
	}
	return "an unnamed block"
}

func (v *verifier) phi(value ir.Value, in *ir.Inst, args []ir.Value) {
	for i := 0; i < len(args); i += 2 {
		incoming, from := args[i], args[i+1].Block()
		entry := &v.entries[from]
		if entry.phi != value {
			*entry = phiEntry{value, incoming, 0}
		}
		switch entry.count++; {
		case v.edges[from] == 0:
			diag.Fail(in.Pos, "this phi has a value for %s, which does not branch here", v.blockName(from))
		case entry.count > v.edges[from] || !v.same(entry.value, incoming):
			diag.Fail(in.Pos, "this phi has more than one value for %s", v.blockName(from))
		case incoming.IsLocal() && !v.reaches(incoming, ir.None, from):
			v.failDominance(in, incoming, "the end of "+v.blockName(from))
		}
	}
	preds := v.flow.Preds(int32(v.block))
	if len(preds) == len(args)/2 && v.block != 0 {
		return
	}
	for _, pred := range preds {
		if entry := v.entries[pred]; entry.phi != value || entry.count < v.edges[pred] {
			diag.Fail(in.Pos, "this phi lacks a value for an edge from %s", v.blockName(ir.BlockID(pred)))
		}
	}
	diag.Fail(in.Pos, "a function's first block cannot have a phi")
}

// same reports whether two operands are equal. It takes constants that are not interned on trust.
func (v *verifier) same(a, b ir.Value) bool {
	if a == b {
		return true
	}
	if !a.IsConst() || !b.IsConst() {
		return false
	}
	x, y := v.m.Const(a), v.m.Const(b)
	return x.Kind == y.Kind && (x.Bits == y.Bits || x.Kind > ir.ConstPoison)
}
