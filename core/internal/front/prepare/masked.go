package prepare

import "github.com/gfxc/gfxc/core/internal/ir"

// maskedAccess is a masked load, store, gather or scatter.
type maskedAccess struct {
	*preparer
	// data is what is stored, or what a load gives for the elements that it leaves out.
	pointer, mask, data ir.Value
	align               uint64
	loads               bool
}

// expandMasked emits one conditional access for each element.
func (p *preparer) expandMasked(call *ir.Inst, callee *ir.Function, args []ir.Value) ir.Value {
	requireSignature(len(args) == 3 || len(args) == 4, call, callee)
	a := maskedAccess{preparer: p, loads: callee.Intrinsic == "masked.load" || callee.Intrinsic == "masked.gather"}
	place := 1
	if a.mask, a.data = args[len(args)-1], args[0]; a.loads {
		place, a.mask, a.data = 0, args[len(args)-2], args[len(args)-1]
	}
	a.pointer, a.align = args[place], p.m.CallSite(call.Site).Arg(place).Align
	if len(args) == 4 { // before LLVM 22 the alignment was an argument
		a.align, _ = p.m.IntValue(args[place+1])
	}
	t, pointers := p.f.TypeOf(a.data), p.f.TypeOf(a.pointer)
	requireSignature(p.m.Kind(t) == ir.VectorKind && p.m.Bits(p.m.Scalar(t))%8 == 0 && p.f.TypeOf(a.mask) == p.m.WithScalar(t, ir.I1) &&
		(p.m.Kind(pointers) == ir.PointerKind || pointers == p.m.WithScalar(t, p.m.PointerType(p.spaceOf(a.pointer)))) &&
		(a.loads && call.Type == t || !a.loads && call.Type == ir.Void), call, callee)
	for i := range p.m.Type(t).Len {
		a.element(i)
	}
	if !a.loads {
		return p.m.Poison(ir.Void)
	}
	return a.data
}

func (a *maskedAccess) element(i uint64) {
	if a.mask.IsConst() && a.m.Const(a.mask).Kind != ir.ConstExpr {
		if enabled := a.m.Element(a.m.Const(a.mask), int(i)); enabled.Kind != ir.ConstExpr {
			if enabled.Bits != 0 {
				a.data = a.access(i)
			}
			return
		}
	}
	before := a.data
	enabled := a.op(ir.ExtractElement, ir.I1, a.mask, a.i32(i))
	if after := a.ifElse(enabled, func() ir.Value { return a.access(i) }, func() ir.Value { return before }); a.loads {
		a.data = after
	}
}

// access returns the data afterwards.
func (a *maskedAccess) access(i uint64) ir.Value {
	t := a.f.TypeOf(a.data)
	element, pointer, align := a.m.Scalar(t), ir.None, max(a.align, 1)
	if pointers := a.f.TypeOf(a.pointer); a.m.Kind(pointers) == ir.VectorKind {
		pointer = a.op(ir.ExtractElement, a.m.Scalar(pointers), a.pointer, a.i32(i))
	} else {
		offset := i * a.m.StoreSize(element)
		pointer, align = a.advance(a.pointer, a.m.Int(a.indexType(a.pointer), offset), 0), align|offset
	}
	if a.loads {
		return a.op(ir.InsertElement, t, a.data, a.load(element, pointer, align), a.i32(i))
	}
	a.store(a.op(ir.ExtractElement, element, a.data, a.i32(i)), pointer, align)
	return a.data
}
