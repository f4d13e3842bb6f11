package prepare

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/ir"
)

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

// newAlloca makes an alloca that is in no block.
func (e *editor) newAlloca(t ir.Type, align uint64) ir.Value {
	return e.create(ir.Inst{Op: ir.Alloca, Type: ir.Ptr + ir.PrivateSpace, Elem: t, AlignLog2: log2(align)}, e.i32(1))
}

// placeAllocas puts newAllocas at the top of the function. It is for after a rewrite.
func (e *editor) placeAllocas() {
	for _, v := range e.newAllocas {
		e.f.Inst(v).Block = 0
	}
	if e.newAllocas != nil {
		e.f.Blocks[0].Insts, e.newAllocas = append(e.newAllocas, e.f.Blocks[0].Insts...), nil
	}
}

func (e *editor) fence(ordering ir.Ordering, scope ir.Scope) ir.Value {
	return e.emit(ir.Inst{Op: ir.Fence, Type: ir.Void, Ordering: ordering, Scope: scope})
}

// exchangeResult returns the pair that a cmpxchg gives.
func (e *editor) exchangeResult(t ir.Type, old, success ir.Value) ir.Value {
	first := e.op(ir.InsertValue, t, e.m.Poison(t), old, e.i32(0))
	return e.op(ir.InsertValue, t, first, success, e.i32(1))
}

// buildAggregate emits an array or a struct, given the value of the member at each offset.
func (e *editor) buildAggregate(t ir.Type, valueAt func(member ir.Type, offset uint64) ir.Value) ir.Value {
	v := e.m.Undef(t)
	for i := range e.m.Type(t).Len {
		v = e.op(ir.InsertValue, t, v, valueAt(e.m.Member(t, i)), e.i32(i))
	}
	return v
}

func (e *editor) eachMember(aggregate ir.Value, visit func(member ir.Value, offset uint64)) {
	t := e.f.TypeOf(aggregate)
	for i := range e.m.Type(t).Len {
		_, offset := e.m.Member(t, i)
		visit(e.member(aggregate, i), offset)
	}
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

// when emits code that runs only if a condition holds.
func (e *editor) when(condition ir.Value, then func()) {
	enter, after := e.newBlock(""), e.newBlock("")
	e.branch(condition, enter, after, enter)
	then()
	e.jump(after, after)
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

// promise attaches a tuple of numbers.
func (e *editor) promise(list ir.Attachments, kind ir.MDKind, numbers ...uint64) ir.Attachments {
	members := make([]ir.MD, len(numbers))
	for i, n := range numbers {
		members[i] = e.m.NewNode()
		e.m.SetValue(members[i], e.i32(n))
	}
	tuple := e.m.NewNode()
	e.m.SetTuple(tuple, members)
	return e.m.Attach(list, kind, tuple)
}
