package prepare

import (
	"math/bits"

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

func (e *editor) op(op ir.Op, t ir.Type, operands ...ir.Value) ir.Value {
	return e.emit(ir.Inst{Op: op, Type: t}, operands...)
}

func (e *editor) binary(op ir.Op, a, b ir.Value) ir.Value { return e.op(op, e.f.TypeOf(a), a, b) }

// withConstant applies an integer operation whose second operand is a number.
func (e *editor) withConstant(op ir.Op, a ir.Value, b uint64) ir.Value {
	return e.binary(op, a, e.m.Int(e.f.TypeOf(a), b))
}

func (e *editor) compare(pred ir.Pred, a, b ir.Value) ir.Value {
	op := ir.ICmp
	if pred < ir.IntEQ {
		op = ir.FCmp
	}
	return e.emit(ir.Inst{Op: op, Pred: pred, Type: e.m.WithScalar(e.f.TypeOf(a), ir.I1)}, a, b)
}

func (e *editor) choose(condition, a, b ir.Value) ir.Value {
	return e.op(ir.Select, e.f.TypeOf(a), condition, a, b)
}

func (e *editor) i32(n uint64) ir.Value { return e.m.Int(ir.I32, n) }

func (e *editor) member(aggregate ir.Value, i uint64) ir.Value {
	t, _ := e.m.Member(e.f.TypeOf(aggregate), i)
	return e.op(ir.ExtractValue, t, aggregate, e.i32(i))
}

// resize truncates an integer, or extends it by ZExt or SExt.
func (e *editor) resize(v ir.Value, t ir.Type, extend ir.Op) ir.Value {
	from := e.f.TypeOf(v)
	if from == t {
		return v
	}
	if n, ok := e.m.IntValue(v); ok && (extend == ir.ZExt || e.m.Bits(t) < e.m.Bits(from)) {
		return e.m.Int(t, n)
	}
	if e.m.Bits(t) < e.m.Bits(from) {
		return e.op(ir.Trunc, t, v)
	}
	return e.op(extend, t, v)
}

// reinterpret returns the value of type t that has the low bits of v, as a store and a load would.
func (e *editor) reinterpret(v ir.Value, t ir.Type) ir.Value {
	m, from := e.m, e.f.TypeOf(v)
	switch {
	case from == t:
		return v
	case m.IsUndef(v):
		return m.Undef(t)
	case v == m.Zero(from):
		return m.Zero(t)
	case m.Kind(m.Scalar(from)) == ir.PointerKind:
		return e.reinterpret(e.op(ir.PtrToInt, e.integerLike(from), v), t)
	case m.Kind(m.Scalar(t)) == ir.PointerKind:
		return e.op(ir.IntToPtr, t, e.reinterpret(v, e.integerLike(t)))
	case m.Bits(from) == m.Bits(t):
		return e.op(ir.BitCast, t, v)
	}
	v = e.reinterpret(v, m.IntType(m.Bits(from)))
	return e.reinterpret(e.resize(v, m.IntType(m.Bits(t)), ir.ZExt), t)
}

func (e *editor) integerLike(t ir.Type) ir.Type {
	return e.m.WithScalar(t, e.m.IntType(e.m.Bits(e.m.Scalar(t))))
}

// splat returns the vector of type t whose elements are all one value.
func (e *editor) splat(t ir.Type, element ir.Value) ir.Value {
	if element.IsConst() {
		return e.m.Splat(t, element)
	}
	first := e.op(ir.InsertElement, t, e.m.Poison(t), element, e.i32(0))
	return e.op(ir.ShuffleVector, t, first, e.m.Poison(t), e.m.Zero(e.m.WithScalar(t, ir.I32)))
}

func (e *editor) spaceOf(pointer ir.Value) uint32 { return e.m.AddrSpace(e.f.TypeOf(pointer)) }

// indexType returns the type of offsets from a pointer.
func (e *editor) indexType(pointer ir.Value) ir.Type {
	if e.m.Bits(e.f.TypeOf(pointer)) == 64 {
		return ir.I64
	}
	return ir.I32
}

// advance adds a number of bytes to a pointer.
func (e *editor) advance(pointer, bytes ir.Value, flags ir.Flags) ir.Value {
	if n, ok := e.m.IntValue(bytes); ok && n == 0 {
		return pointer
	}
	return e.emit(ir.Inst{Op: ir.GetElementPtr, Type: e.f.TypeOf(pointer), Elem: ir.I8, Flags: flags}, pointer, bytes)
}

// withinObject are the flags of a step forward that stays inside one object.
const withinObject = ir.InBounds | ir.NUSW | ir.NUW

func (e *editor) offset(pointer ir.Value, bytes uint64) ir.Value {
	return e.advance(pointer, e.m.Int(e.indexType(pointer), bytes), withinObject)
}

// log2 returns the exponent of the largest power of two that divides n, so alignments can be combined by "or".
func log2(n uint64) uint8 { return uint8(bits.TrailingZeros64(n)) }

func (e *editor) load(t ir.Type, pointer ir.Value, align uint64) ir.Value {
	return e.emit(ir.Inst{Op: ir.Load, Type: t, AlignLog2: log2(align)}, pointer)
}

func (e *editor) store(v, pointer ir.Value, align uint64) ir.Value {
	return e.emit(ir.Inst{Op: ir.Store, Type: ir.Void, AlignLog2: log2(align)}, v, pointer)
}

// newAlloca makes an alloca for the caller to put in the entry block.
func (e *editor) newAlloca(t ir.Type, align uint64) ir.Value {
	return e.create(ir.Inst{Op: ir.Alloca, Type: ir.Ptr + ir.PrivateSpace, Elem: t, AlignLog2: log2(align)}, e.i32(1))
}

func (e *editor) prependToEntry(values []ir.Value) {
	for _, v := range values {
		e.f.Inst(v).Block = 0
	}
	e.f.Blocks[0].Insts = append(values, e.f.Blocks[0].Insts...)
}

// intrinsic emits a call to the intrinsic of a name such as "amdgcn.dispatch.ptr".
func (e *editor) intrinsic(name string, result ir.Type, args ...ir.Value) ir.Value {
	types := make([]ir.Type, 0, 8)
	for _, arg := range args {
		types = append(types, e.f.TypeOf(arg))
	}
	key := intrinsicKey{name, e.m.FunctionType(result, types, false)}
	if e.intrinsics[key] == ir.None {
		e.declare(key, result, types)
	}
	operands := append(append(make([]ir.Value, 0, 8), e.intrinsics[key]), args...)
	return e.emit(ir.Inst{Op: ir.Call, Type: result, Elem: key.signature}, operands...)
}

func (e *editor) declare(key intrinsicKey, result ir.Type, params []ir.Type) {
	f := &ir.Function{Symbol: ir.Symbol{Name: "llvm." + key.name, Pos: e.pos}, Type: key.signature, Result: result}
	f.Intrinsic = key.name
	for _, t := range params {
		f.Params = append(f.Params, ir.Parameter{Type: t})
	}
	e.m.AddFunction(f)
	if e.intrinsics == nil {
		e.intrinsics = map[intrinsicKey]ir.Value{}
	}
	e.intrinsics[key] = f.Addr
}

// jump ends the block with a branch to another, and goes on in next.
func (e *editor) jump(to, next ir.BlockID) {
	e.op(ir.Br, ir.Void, to.Value())
	e.endBlock()
	e.startBlock(next)
}

// branch ends the block with a conditional branch, and goes on in next.
func (e *editor) branch(condition ir.Value, ifTrue, ifFalse, next ir.BlockID) {
	e.op(ir.CondBr, ir.Void, condition, ifTrue.Value(), ifFalse.Value())
	e.endBlock()
	e.startBlock(next)
}

// ifElse emits a choice between two pieces of code. It merges their results, unless those are None.
func (e *editor) ifElse(condition ir.Value, then, otherwise func() ir.Value) ir.Value {
	first, second, join := e.newBlock(""), e.newBlock(""), e.newBlock("")
	e.branch(condition, first, second, first)
	a, fromA := then(), e.block
	e.jump(join, second)
	b, fromB := otherwise(), e.block
	e.jump(join, join)
	if a == ir.None {
		return ir.None
	}
	return e.op(ir.Phi, e.f.TypeOf(a), a, fromA.Value(), b, fromB.Value())
}

// loop emits a loop that runs at least once and carries one value. Its body returns the next value and
// whether to leave.
func (e *editor) loop(name string, initial ir.Value, body func(carried ir.Value) (next, done ir.Value)) {
	before, header := e.block, e.newBlock(name)
	e.jump(header, header)
	phi := e.op(ir.Phi, e.f.TypeOf(initial))
	next, done := body(phi)
	e.f.SetArgs(e.f.Inst(phi), initial, before.Value(), next, e.block.Value())
	after := e.newBlock("")
	e.branch(done, after, header, after)
}
