package prepare

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

const (
	fatPointer      = ir.Ptr + ir.BufferFatSpace
	resourcePointer = ir.Ptr + ir.BufferRsrcSpace
)

// fatParts is a buffer fat pointer taken apart.
type fatParts struct{ resource, offset ir.Value }

// fatLowering rewrites pointers into address space 7 as a resource and an offset, and accesses through
// them as buffer intrinsics. A pointer stays whole only where it is stored, passed or put in a vector or an aggregate.
type fatLowering struct {
	*preparer
	// parts is indexed by value. It starts with placeholders, so that a use can come before its definition.
	parts []fatParts
}

// dwordOrder says which of the five dwords of a whole pointer is the offset. That is the first in memory,
// and the last in registers.
type dwordOrder uint64

const (
	inMemory    dwordOrder = 0
	inRegisters dwordOrder = 4
)

func (p *preparer) lowerFatPointers() {
	l := fatLowering{p, make([]fatParts, len(p.f.Insts))}
	for v := range l.parts {
		if in := p.f.Inst(ir.Value(v)); in.Type == fatPointer && in.Op != ir.Deleted {
			l.parts[v].resource = p.placeholder(resourcePointer)
			l.parts[v].offset = p.placeholder(ir.I32)
		}
	}
	first := p.f.Blocks[0].Insts[0]
	p.rewrite(func(v ir.Value, in ir.Inst, args []ir.Value) {
		if v == first {
			l.parameters()
		}
		l.instruction(v, &in, args)
	})
	p.removeDeadCode()
}

func (l *fatLowering) parameters() {
	order := inRegisters
	if l.f.IsKernel() {
		order = inMemory
	}
	for i, param := range l.f.Params {
		if param.Type == fatPointer {
			l.define(ir.ParamValue(i), l.takeApart(ir.ParamValue(i), order))
		}
	}
}

func (l *fatLowering) define(v ir.Value, parts fatParts) {
	l.replace(l.parts[v].resource, parts.resource)
	l.replace(l.parts[v].offset, parts.offset)
}

func (l *fatLowering) takeApart(whole ir.Value, order dwordOrder) fatParts {
	dwords := l.reinterpret(whole, l.m.VectorType(ir.I32, 5))
	resource := l.m.Poison(l.m.VectorType(ir.I32, 4))
	for i := range uint64(4) {
		dword := l.op(ir.ExtractElement, ir.I32, dwords, l.i32((uint64(order)+1+i)%5))
		resource = l.op(ir.InsertElement, l.f.TypeOf(resource), resource, dword, l.i32(i))
	}
	return fatParts{l.reinterpret(resource, resourcePointer), l.op(ir.ExtractElement, ir.I32, dwords, l.i32(uint64(order)))}
}

func (l *fatLowering) putTogether(parts fatParts, order dwordOrder) ir.Value {
	t, resource := l.m.VectorType(ir.I32, 5), l.reinterpret(parts.resource, l.m.VectorType(ir.I32, 4))
	dwords := l.op(ir.InsertElement, t, l.m.Poison(t), parts.offset, l.i32(uint64(order)))
	for i := range uint64(4) {
		dword := l.op(ir.ExtractElement, ir.I32, resource, l.i32(i))
		dwords = l.op(ir.InsertElement, t, dwords, dword, l.i32((uint64(order)+1+i)%5))
	}
	return l.reinterpret(dwords, fatPointer)
}

// partsOf emits nothing, so it can be used for the operands of a phi.
func (l *fatLowering) partsOf(v ir.Value) fatParts {
	if v.IsLocal() {
		return l.parts[v]
	}
	c := *l.m.Const(v)
	switch args := l.m.ConstArgs(&c); {
	case c.Kind == ir.ConstZero:
		return fatParts{l.m.Zero(resourcePointer), l.i32(0)}
	case l.m.IsUndef(v):
		return fatParts{l.m.Undef(resourcePointer), l.m.Undef(ir.I32)}
	case c.Kind == ir.ConstExpr && c.Op == ir.AddrSpaceCast:
		return l.fromResource(args[0])
	case c.Kind == ir.ConstExpr && c.Op == ir.IntToPtr:
		if n, known := l.m.IntValue(args[0]); known {
			c.Type = resourcePointer
			return fatParts{l.m.AddConst(c, l.m.Int(ir.I64, n>>32)), l.i32(n)}
		}
	case c.Kind == ir.ConstExpr && c.Op == ir.GetElementPtr:
		parts := l.partsOf(args[0])
		if offset, known := l.m.IntValue(parts.offset); known {
			parts.offset = l.i32(offset + l.m.WalkIndices(c.Elem, args[1:], func(ir.Value, uint64) { l.unsupported("this constant") }))
		}
		return parts
	}
	l.unsupported("this constant")
	return fatParts{}
}

func (l *fatLowering) unsupported(what string) {
	diag.Fail(l.pos, "%s is not supported for buffer fat pointers (addrspace(7))", what)
}

func (l *fatLowering) fromResource(v ir.Value) fatParts {
	switch t := l.f.TypeOf(v); {
	case l.m.IsUndef(v):
		return l.partsOf(l.m.Undef(fatPointer))
	case v == l.m.Zero(t):
		return l.partsOf(l.m.Zero(fatPointer))
	case t != resourcePointer:
		l.unsupported("a cast from anything but addrspace(8)")
	}
	return fatParts{v, l.i32(0)}
}

func (l *fatLowering) instruction(v ir.Value, in *ir.Inst, args []ir.Value) {
	if in.Type == fatPointer {
		if parts, ok := l.derive(in, args); ok {
			l.define(v, parts)
			l.remove(v)
			return
		}
	}
	if in.Type != fatPointer && l.m.Scalar(in.Type) == fatPointer && (in.Op == ir.GetElementPtr || in.Op == ir.AddrSpaceCast) {
		l.replace(v, l.deriveEach(*in, args))
		return
	}
	result, ok := l.consume(in, args)
	order := inMemory
	if !ok {
		if in.Op == ir.Call && l.f.IntrinsicOf(in) == "" || in.Op == ir.Ret {
			order = inRegisters
		}
		if result = l.withWholePointers(in, args, order); result == ir.None {
			return
		}
	}
	if in.Type == fatPointer {
		l.define(v, l.takeApart(result, order))
	}
	l.replace(v, result)
}

// withWholePointers emits a copy of an instruction that takes or gives a fat pointer as it is.
func (l *fatLowering) withWholePointers(in *ir.Inst, args []ir.Value, order dwordOrder) ir.Value {
	touches := in.Type == fatPointer
	for i, arg := range args {
		if l.f.TypeOf(arg) == fatPointer {
			if in.Op == ir.AddrSpaceCast {
				l.unsupported("a cast to another address space")
			}
			args[i], touches = l.putTogether(l.partsOf(arg), order), true
		}
	}
	if !touches {
		return ir.None
	}
	return l.emit(*in, args...)
}

// derive returns the parts of a pointer that is computed from others.
func (l *fatLowering) derive(in *ir.Inst, args []ir.Value) (parts fatParts, ok bool) {
	switch intrinsic := l.f.IntrinsicOf(in); {
	case in.Op == ir.AddrSpaceCast:
		return l.fromResource(args[0]), true
	case in.Op == ir.GetElementPtr:
		return l.index(in, args), true
	case in.Op == ir.Phi:
		return l.merge(args), true
	case in.Op == ir.Select:
		a, b := l.partsOf(args[1]), l.partsOf(args[2])
		return fatParts{l.choose(args[0], a.resource, b.resource), l.choose(args[0], a.offset, b.offset)}, true
	case in.Op == ir.Freeze:
		parts = l.partsOf(args[0])
		return fatParts{l.op(ir.Freeze, resourcePointer, parts.resource), l.op(ir.Freeze, ir.I32, parts.offset)}, true
	case intrinsic == "ptrmask" && len(args) == 3 && l.f.TypeOf(args[1]) == fatPointer && l.f.TypeOf(args[2]) == ir.I32:
		parts = l.partsOf(args[1])
		return fatParts{parts.resource, l.binary(ir.And, parts.offset, args[2])}, true
	case intrinsic == "amdgcn.make.buffer.rsrc":
		return fatParts{l.intrinsic(intrinsic, resourcePointer, args[1:]...), l.i32(0)}, true
	}
	return parts, false
}

// deriveEach computes a vector of pointers an element at a time.
func (l *fatLowering) deriveEach(in ir.Inst, args []ir.Value) ir.Value {
	t, operands := in.Type, make([]ir.Value, len(args))
	result := l.m.Poison(t)
	in.Type = fatPointer
	for i := range l.m.Type(t).Len {
		for j, arg := range args {
			operands[j] = l.elementOf(arg, i)
		}
		parts, _ := l.derive(&in, operands)
		result = l.op(ir.InsertElement, t, result, l.putTogether(parts, inMemory), l.i32(i))
	}
	return result
}

// elementOf returns an element of a vector, and a scalar as it is.
func (l *fatLowering) elementOf(v ir.Value, i uint64) ir.Value {
	t := l.m.Scalar(l.f.TypeOf(v))
	if t == l.f.TypeOf(v) {
		return v
	}
	if n, same := l.m.SplatValue(v); same && l.m.Kind(t) == ir.IntKind {
		return l.m.Int(t, n) // the index of a struct's field must stay a constant
	}
	if v = l.op(ir.ExtractElement, t, v, l.i32(i)); t == fatPointer {
		l.parts = slab.Grown(l.parts, int(v)+1)
		l.parts[v] = l.takeApart(v, inMemory)
	}
	return v
}

func (l *fatLowering) index(in *ir.Inst, args []ir.Value) fatParts {
	parts := l.partsOf(args[0])
	add := func(term ir.Value) {
		parts.offset = l.emit(ir.Inst{Op: ir.Add, Type: ir.I32, Flags: in.Flags & ir.NUW}, parts.offset, term)
	}
	constant := l.m.WalkIndices(in.Elem, args[1:], func(index ir.Value, stride uint64) {
		add(l.withConstant(ir.Mul, l.resize(index, ir.I32, ir.SExt), stride))
	})
	if constant != 0 {
		add(l.i32(constant))
	}
	return parts
}

func (l *fatLowering) merge(args []ir.Value) fatParts {
	var resources, offsets []ir.Value
	for i := 0; i < len(args); i += 2 {
		parts := l.partsOf(args[i])
		resources, offsets = append(resources, parts.resource, args[i+1]), append(offsets, parts.offset, args[i+1])
	}
	return fatParts{l.op(ir.Phi, resourcePointer, resources...), l.op(ir.Phi, ir.I32, offsets...)}
}

// consume emits an instruction that uses the parts of a pointer.
func (l *fatLowering) consume(in *ir.Inst, args []ir.Value) (ir.Value, bool) {
	switch {
	case in.Op >= ir.Load && in.Op <= ir.CmpXchg && l.f.TypeOf(args[pointerOperand(in.Op)]) == fatPointer:
		access := bufferAccess{l.preparer, in, l.partsOf(args[pointerOperand(in.Op)])}
		if stored := 1 - pointerOperand(in.Op); in.Op != ir.Load && l.f.TypeOf(args[stored]) == fatPointer {
			args[stored] = l.putTogether(l.partsOf(args[stored]), inMemory)
		}
		return access.expand(args), true
	case l.f.IntrinsicOf(in) == "amdgcn.load.to.lds" && len(args) == 6 && l.f.TypeOf(args[1]) == fatPointer:
		from := l.partsOf(args[1])
		return l.intrinsic("amdgcn.raw.ptr.buffer.load.lds", ir.Void, from.resource, args[2], args[3], from.offset, l.i32(0), args[4], args[5]), true
	case len(args) == 0 || l.f.TypeOf(args[0]) != fatPointer:
	case in.Op == ir.PtrToAddr || in.Op == ir.PtrToInt && l.m.Bits(in.Type) <= 32:
		return l.resize(l.partsOf(args[0]).offset, in.Type, ir.ZExt), true
	case in.Op == ir.ICmp:
		return l.comparison(in.Pred, l.partsOf(args[0]), l.partsOf(args[1])), true
	}
	return ir.None, false
}

// comparison orders pointers by their offsets, which is all that has a meaning within one buffer.
func (l *fatLowering) comparison(pred ir.Pred, a, b fatParts) ir.Value {
	offsets := l.compare(pred, a.offset, b.offset)
	if pred != ir.IntEQ && pred != ir.IntNE {
		return offsets
	}
	resources := l.compare(pred, l.reinterpret(a.resource, ir.I128), l.reinterpret(b.resource, ir.I128))
	if pred == ir.IntEQ {
		return l.binary(ir.And, resources, offsets)
	}
	return l.binary(ir.Or, resources, offsets)
}
