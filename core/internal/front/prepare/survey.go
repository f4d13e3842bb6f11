package prepare

import "github.com/gfxc/gfxc/core/internal/ir"

// contents is the set of things in a function that some step has work to do on.
type contents uint8

const (
	hasIrregular contents = 1 << iota // something that normalizeInst rewrites
	hasInlineCall
	hasAlloca
	hasFlatAccess
	hasBlockCopy
	hasAtomic
	hasFatPointer
	hasAnnotation
)

func (p *preparer) survey() (has contents) {
	for i := range p.f.Insts {
		in := &p.f.Insts[i]
		if in.Op >= ir.Alloca || in.Op == ir.BitCast {
			has |= p.contentsOf(in)
		}
		if p.m.Scalar(in.Type) == fatPointer {
			has |= hasFatPointer
		}
	}
	return has
}

func (p *preparer) contentsOf(in *ir.Inst) (has contents) {
	args := p.f.Args(in)
	switch in.Op {
	case ir.BitCast:
		if p.f.TypeOf(args[0]) == in.Type {
			return hasIrregular
		}
	case ir.Alloca:
		if p.m.AddrSpace(in.Type) != ir.PrivateSpace {
			return hasIrregular
		}
		return hasAlloca
	case ir.Load, ir.Store, ir.AtomicRMW, ir.CmpXchg:
		if in.Ordering != ir.NotAtomic {
			has = hasAtomic
		}
		return has | p.accessContents(args[pointerOperand(in.Op)])
	case ir.VAArg:
		return hasIrregular
	case ir.Call:
		return p.callContents(in, args)
	}
	return has
}

func (p *preparer) accessContents(pointer ir.Value) contents {
	switch p.f.TypeOf(pointer) {
	case ir.Ptr:
		return hasFlatAccess
	case fatPointer:
		return hasFatPointer
	}
	return 0
}

func pointerOperand(op ir.Op) int {
	if op == ir.Store {
		return 1
	}
	return 0
}

func (p *preparer) callContents(in *ir.Inst, args []ir.Value) contents {
	callee := p.f.Callee(in)
	switch p.roleOf(callee) {
	case ordinary, wasVariadic:
		if p.isVariadicCall(in) {
			return hasIrregular
		}
		if p.wantsInlining(in, callee) {
			return hasInlineCall
		}
		if callee == nil && p.calleeBehind(args[0]) != args[0] {
			return hasIrregular
		}
		return 0
	case annotation:
		return hasIrregular | hasAnnotation
	case blockCopy:
		has := hasBlockCopy
		for _, arg := range args[1:] {
			has |= p.accessContents(arg)
		}
		return has
	}
	return hasIrregular
}
