package prepare

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// maskedAccess is a load or a store of the elements of a vector that a mask chooses.
type maskedAccess struct {
	*preparer
	// data is what is stored, or what a load gives for the elements that it leaves out.
	pointer, mask, data ir.Value
	align               uint64
	loads               bool
	// next is the offset in bytes of the next element, if the chosen ones lie side by side.
	next ir.Value
}

// guard is a branch around a run of accesses whose masks are all one condition. The loads of a run are
// in flight together. It is open while the editor is inside it.
type guard struct {
	condition    ir.Value
	before, join ir.BlockID
	loads        []guardedLoad
}

type guardedLoad struct{ call, loaded, otherwise ir.Value }

// longestGuard bounds the loads of a run, and with them the cost of looking for dependences among them.
const longestGuard = 32

func (p *preparer) newMaskedAccess(call *ir.Inst, callee *ir.Function, args []ir.Value) maskedAccess {
	requireSignature(len(args) == 3 || len(args) == 4, call, callee)
	a := maskedAccess{preparer: p, loads: strings.HasSuffix(callee.Intrinsic, "load") || callee.Intrinsic == "masked.gather"}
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
	return a
}

// expandMasked emits one conditional access for the whole vector if it can, and else one for each element.
func (p *preparer) expandMasked(v ir.Value, call *ir.Inst, callee *ir.Function, args []ir.Value) {
	a, condition := p.newMaskedAccess(call, callee, args), ir.None
	if p.m.Kind(p.f.TypeOf(a.pointer)) == ir.PointerKind {
		condition = p.repeatedElement(a.mask)
	}
	dependent := slices.ContainsFunc(p.guard.loads, func(l guardedLoad) bool { return l.call == a.data })
	if condition != p.guard.condition || dependent || len(p.guard.loads) == longestGuard {
		p.closeGuard()
	}
	switch condition {
	case ir.None:
		for i := range p.m.Type(p.f.TypeOf(a.data)).Len {
			a.element(i)
		}
		p.replace(v, a.data)
	case ir.False:
		p.replace(v, a.data)
	case ir.True:
		p.replace(v, a.whole(call))
	default:
		p.openGuard(condition)
		if result := a.whole(call); a.loads {
			p.guard.loads = append(p.guard.loads, guardedLoad{v, result, a.data})
		}
		p.remove(v)
	}
}

// expandPacked emits llvm.masked.expandload or llvm.masked.compressstore.
func (p *preparer) expandPacked(call *ir.Inst, callee *ir.Function, args []ir.Value) ir.Value {
	a := p.newMaskedAccess(call, callee, args)
	requireSignature(p.m.Kind(p.f.TypeOf(a.pointer)) == ir.PointerKind, call, callee)
	t, index := p.f.TypeOf(a.data), p.indexType(a.pointer)
	a.next = p.m.Zero(index)
	step := p.m.Int(index, p.m.StoreSize(p.m.Scalar(t)))
	for i := range p.m.Type(t).Len {
		a.element(i)
		enabled := p.op(ir.ExtractElement, ir.I1, a.mask, p.i32(i))
		a.next = p.binary(ir.Add, a.next, p.choose(enabled, step, p.m.Zero(index)))
	}
	return a.data
}

func (p *preparer) openGuard(condition ir.Value) {
	if p.guard.condition == ir.None {
		inside := p.newBlock("")
		p.guard = guard{condition: condition, before: p.block, join: p.newBlock("")}
		p.branch(condition, inside, p.guard.join, inside)
	}
}

func (p *preparer) closeGuard() {
	g, inside := p.guard, p.block
	if g.condition == ir.None {
		return
	}
	p.jump(g.join, g.join)
	for _, l := range g.loads {
		p.replace(l.call, p.op(ir.Phi, p.f.TypeOf(l.loaded), l.loaded, inside.Value(), l.otherwise, g.before.Value()))
	}
	p.guard = guard{}
}

// repeatedElement returns the value that all the elements of a mask are, or None.
func (p *preparer) repeatedElement(mask ir.Value) ir.Value {
	if bit, ok := p.m.SplatValue(mask); ok {
		return p.m.Int(ir.I1, bit)
	}
	length := p.m.Type(p.f.TypeOf(mask)).Len
	if mask.IsLocal() && p.f.Inst(mask).Op == ir.ShuffleVector {
		args := p.f.Args(p.f.Inst(mask))
		if index, ok := p.m.SplatValue(args[2]); !ok || index != 0 {
			return ir.None
		}
		mask, length = args[0], 1
	}
	element := ir.None
	for ; length > 0; length-- {
		if !mask.IsLocal() || p.f.Inst(mask).Op != ir.InsertElement {
			return ir.None
		}
		args := p.f.Args(p.f.Inst(mask))
		if index, ok := p.m.IntValue(args[2]); !ok || index != length-1 || element != ir.None && element != args[1] {
			return ir.None
		}
		mask, element = args[0], args[1]
	}
	return element
}

func (a *maskedAccess) whole(call *ir.Inst) (access ir.Value) {
	if a.loads {
		access = a.load(call.Type, a.pointer, max(a.align, 1))
	} else {
		access = a.store(a.data, a.pointer, max(a.align, 1))
	}
	a.f.Inst(access).Attachments = call.Attachments
	return access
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
	} else if a.next != ir.None {
		pointer, align = a.advance(a.pointer, a.next, 0), align|a.m.StoreSize(element)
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
