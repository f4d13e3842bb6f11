package prepare

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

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
)

// role says what becomes of the calls to a function.
type role uint8

const (
	ordinary  role = iota
	hint           // it only informs the optimizer
	identity       // it returns its first argument
	query          // it asks the optimizer something, and gets the answer that is always safe
	oldAtomic      // later versions of LLVM spell it atomicrmw
	blockCopy
	maskedVector
	halfConversion
	listSetter  // it is llvm.va_start or llvm.va_copy
	wasVariadic // it is an ordinary function whose signature has been fixed
	supplied    // it is in the device library
)

func intrinsicRole(name string) role {
	switch name {
	case "lifetime.start", "lifetime.end", "assume", "experimental.noalias.scope.decl", "donothing", "sideeffect",
		"var.annotation", "invariant.start", "invariant.end", "pseudoprobe", "fake.use", "codeview.annotation", "va_end":
		return hint
	case "expect", "expect.with.probability", "launder.invariant.group", "strip.invariant.group", "ssa.copy",
		"annotation", "ptr.annotation":
		return identity
	case "is.constant", "objectsize", "allow.runtime.check", "allow.ubsan.check", "experimental.widenable.condition":
		return query
	case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline":
		return blockCopy
	case "masked.load", "masked.store", "masked.gather", "masked.scatter":
		return maskedVector
	case "convert.from.fp16", "convert.to.fp16":
		return halfConversion
	case "va_start", "va_copy":
		return listSetter
	}
	if _, ok := oldAtomicOperation(name); ok {
		return oldAtomic
	}
	return ordinary
}

func (p *preparer) assignRoles() {
	p.roles = make([]role, p.m.NumFunctionIDs())
	for _, f := range p.m.Functions {
		if f.Intrinsic != "" {
			p.roles[f.ID] = intrinsicRole(f.Intrinsic)
		} else if f.IsDeclaration() && p.findInLibrary(f) {
			p.roles[f.ID] = supplied
		}
	}
}

func (p *preparer) roleOf(callee *ir.Function) role {
	switch {
	case callee == nil:
		return ordinary
	case callee.ID >= len(p.roles):
		return intrinsicRole(callee.Intrinsic)
	}
	return p.roles[callee.ID]
}

// normalize removes from the open function what later steps need not know about, and says what is left.
func (p *preparer) normalize() contents {
	p.pruneBlocks()
	has := p.survey()
	if has&hasIrregular != 0 {
		p.rewrite(p.normalizeInst)
		p.placeAllocas()
		has = p.survey()
	}
	return has
}

func (p *preparer) survey() (has contents) {
	for i := range p.f.Insts {
		in := &p.f.Insts[i]
		if in.Op >= ir.Alloca || in.Op == ir.BitCast {
			has |= p.contentsOf(in)
		}
		if in.Type == fatPointer {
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
	case blockCopy:
		has := hasBlockCopy
		for _, arg := range args[1:] {
			has |= p.accessContents(arg)
		}
		return has
	}
	return hasIrregular
}

// calleeBehind looks through the aliases that the linker cannot redefine.
func (p *preparer) calleeBehind(callee ir.Value) ir.Value {
	v := callee
	for alias := p.m.AliasOf(v); alias != nil && !alias.Linkage.IsInterposable(); alias = p.m.AliasOf(v) {
		v = alias.Aliasee
	}
	if p.m.FunctionOf(v) == nil {
		return callee
	}
	return v
}

func (p *preparer) normalizeInst(v ir.Value, in ir.Inst, args []ir.Value) {
	if p.roleOf(p.f.Callee(&in)) != maskedVector {
		p.closeGuard()
	}
	switch {
	case in.Op == ir.BitCast && p.f.TypeOf(args[0]) == in.Type:
		p.replace(v, args[0])
	case in.Op == ir.Alloca && p.m.AddrSpace(in.Type) != ir.PrivateSpace:
		if in.Type != ir.Ptr {
			diag.Fail(in.Pos, "an alloca must be in addrspace(5)")
		}
		in.Type = ir.Ptr + ir.PrivateSpace
		p.replace(v, p.op(ir.AddrSpaceCast, ir.Ptr, p.emit(in, args...)))
	case in.Op == ir.VAArg:
		p.replace(v, p.nextArgument(in.Type, args[0]))
	case in.Op == ir.Call && p.isVariadicCall(&in):
		p.replace(v, p.packArguments(in, args))
	case in.Op == ir.Call:
		args[0] = p.calleeBehind(args[0])
		p.normalizeCall(v, &in, p.m.FunctionOf(args[0]), args[1:])
	}
}

func (p *preparer) normalizeCall(v ir.Value, in *ir.Inst, callee *ir.Function, args []ir.Value) {
	switch p.roleOf(callee) {
	case hint:
		p.replace(v, p.m.Poison(in.Type))
	case identity:
		requireSignature(len(args) > 0 && p.f.TypeOf(args[0]) == in.Type, in, callee)
		p.replace(v, args[0])
	case query:
		requireSignature(p.m.Kind(in.Type) == ir.IntKind && (callee.Intrinsic != "objectsize" || len(args) > 1), in, callee)
		if callee.Intrinsic == "is.constant" || callee.Intrinsic == "objectsize" && args[1] == ir.True {
			p.replace(v, p.m.Zero(in.Type))
		} else {
			p.replace(v, p.m.Int(in.Type, ^uint64(0)))
		}
	case oldAtomic:
		p.replace(v, p.upgradeAtomic(in, callee, args))
	case maskedVector:
		p.expandMasked(v, in, callee, args)
	case halfConversion:
		p.replace(v, p.convertHalf(in, callee, args))
	case listSetter:
		p.setList(in, callee, args)
		p.remove(v)
	case supplied:
		if in.Elem == callee.Type {
			p.replace(v, p.supply(in, callee, args))
		}
	}
}

func requireSignature(ok bool, call *ir.Inst, callee *ir.Function) {
	if !ok {
		diag.Fail(call.Pos, "@%s cannot have the type %s", callee.Name, callee.Module.TypeString(call.Elem))
	}
}

// convertHalf emits the casts for the intrinsics that hold a half in an i16.
func (p *preparer) convertHalf(call *ir.Inst, callee *ir.Function, args []ir.Value) ir.Value {
	requireSignature(len(args) == 1, call, callee)
	bits, float, widens := call.Type, p.f.TypeOf(args[0]), callee.Intrinsic == "convert.from.fp16"
	if widens {
		bits, float = float, bits
	}
	requireSignature(bits == ir.I16 && (float == ir.Float || float == ir.Double), call, callee)
	if widens {
		return p.op(ir.FPExt, float, p.op(ir.BitCast, ir.Half, args[0]))
	}
	return p.op(ir.BitCast, ir.I16, p.op(ir.FPTrunc, ir.Half, args[0]))
}

func oldAtomicOperation(intrinsic string) (ir.RMWOp, bool) {
	name, _ := strings.CutPrefix(intrinsic, "amdgcn.")
	switch name {
	case "atomic.inc":
		return ir.RMWUIncWrap, true
	case "atomic.dec":
		return ir.RMWUDecWrap, true
	case "atomic.cond.sub.u32":
		return ir.RMWUSubCond, true
	case "global.atomic.csub":
		return ir.RMWUSubSat, true
	case "ds.fadd", "global.atomic.fadd", "flat.atomic.fadd":
		return ir.RMWFAdd, true
	case "ds.fmin", "global.atomic.fmin", "flat.atomic.fmin":
		return ir.RMWFMin, true
	case "ds.fmax", "global.atomic.fmax", "flat.atomic.fmax":
		return ir.RMWFMax, true
	}
	return 0, false
}

// upgradeAtomic gives the atomicrmw all the promises that let it be the instruction that the intrinsic named.
func (p *preparer) upgradeAtomic(call *ir.Inst, callee *ir.Function, args []ir.Value) ir.Value {
	m, t := p.m, call.Type
	operation, _ := oldAtomicOperation(callee.Intrinsic)
	if operation.IsFloat() && m.Kind(t) == ir.VectorKind && m.Scalar(t) == ir.I16 {
		t = m.WithScalar(t, ir.BFloat)
	}
	fitsOperation := m.Kind(m.Scalar(t)) == ir.FloatKind && operation.IsFloat() || m.Kind(t) == ir.IntKind && !operation.IsFloat()
	requireSignature(fitsOperation && (m.Bits(t) == 32 || m.Bits(t) == 64) && len(args) >= 2 &&
		m.Kind(p.f.TypeOf(args[0])) == ir.PointerKind && p.f.TypeOf(args[1]) == call.Type, call, callee)
	in := ir.Inst{Op: ir.AtomicRMW, RMW: operation, Type: t, Ordering: ir.SeqCst, Scope: ir.AgentScope}
	in.AlignLog2 = log2(m.StoreSize(t))
	if len(args) == 5 {
		// The argument numbers the orderings as LLVM does, with a gap after monotonic.
		if ordering, _ := m.IntValue(args[2]); ordering == 2 {
			in.Ordering = ir.Monotonic
		} else if ordering >= 4 && ordering <= 6 {
			in.Ordering = ir.Acquire + ir.Ordering(ordering-4)
		}
		if args[4] != ir.False {
			in.Flags = ir.Volatile
		}
	}
	in.Attachments = p.promise(p.promise(0, ir.MDNoFineGrainedMemory), ir.MDIgnoreDenormalMode)
	in.Attachments = p.promise(in.Attachments, ir.MDNoAliasAddrSpace, ir.PrivateSpace, ir.PrivateSpace+1)
	return p.reinterpret(p.emit(in, args[0], p.reinterpret(args[1], t)), call.Type)
}

// promise attaches a tuple of numbers.
func (p *preparer) promise(list ir.Attachments, kind ir.MDKind, numbers ...uint64) ir.Attachments {
	members := make([]ir.MD, len(numbers))
	for i, n := range numbers {
		members[i] = p.m.NewNode()
		p.m.SetValue(members[i], p.i32(n))
	}
	tuple := p.m.NewNode()
	p.m.SetTuple(tuple, members)
	return p.m.Attach(list, kind, tuple)
}
