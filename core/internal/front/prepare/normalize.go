package prepare

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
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
	packedVector // it loads or stores the chosen elements of a vector side by side
	patternFill
	halfConversion
	wholeWaveCall
	annotation  // it is llvm.amdgcn.if or one of its kin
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
		"annotation", "ptr.annotation", "threadlocal.address":
		return identity
	case "is.constant", "objectsize", "allow.runtime.check", "allow.ubsan.check", "experimental.widenable.condition",
		"type.test", "public.type.test":
		return query
	case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline":
		return blockCopy
	case "masked.load", "masked.store", "masked.gather", "masked.scatter":
		return maskedVector
	case "masked.expandload", "masked.compressstore":
		return packedVector
	case "experimental.memset.pattern":
		return patternFill
	case "convert.from.fp16", "convert.to.fp16":
		return halfConversion
	case "amdgcn.call.whole.wave":
		return wholeWaveCall
	case "amdgcn.if", "amdgcn.else", "amdgcn.if.break", "amdgcn.loop", "amdgcn.end.cf":
		return annotation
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
	if has&hasAnnotation != 0 {
		p.requirePrivateMasks()
	}
	if has&hasIrregular != 0 {
		p.rewrite(p.normalizeInst)
		p.placeAllocas()
		has = p.survey()
	}
	return has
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
		args = p.f.Args(&in) // what that emits may have moved them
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
		p.replace(v, p.answer(in, callee, args))
	case oldAtomic:
		p.replace(v, p.upgradeAtomic(in, callee, args))
	case maskedVector:
		p.expandMasked(v, in, callee, args)
	case packedVector:
		p.replace(v, p.expandPacked(in, callee, args))
	case patternFill:
		p.fillWithPattern(in, callee, args)
		p.remove(v)
	case halfConversion:
		p.replace(v, p.convertHalf(in, callee, args))
	case wholeWaveCall:
		p.replace(v, p.callWholeWave(*in, args))
	case annotation:
		p.replace(v, p.unannotate(in, callee, args))
	case listSetter:
		p.setList(in, callee, args)
		p.remove(v)
	case supplied:
		if in.Elem == callee.Type {
			p.replace(v, p.supply(in, callee, args))
		}
	}
}

// callWholeWave emits a plain call. The callee finds its first argument, the active lanes, by itself.
func (p *preparer) callWholeWave(call ir.Inst, args []ir.Value) ir.Value {
	if len(args) == 0 || p.m.Kind(p.f.TypeOf(args[0])) != ir.PointerKind {
		diag.Fail(call.Pos, "llvm.amdgcn.call.whole.wave takes a function first")
	}
	address, params := p.calleeBehind(args[0]), []ir.Type{ir.I1}
	for _, arg := range args[1:] {
		params = append(params, p.f.TypeOf(arg))
	}
	site := *p.m.CallSite(call.Site)
	site.CallConv, call.Elem = ir.AMDGPUGfxWholeWave, p.m.FunctionType(call.Type, params, false)
	if callee := p.m.FunctionOf(address); callee != nil && (callee.CallConv != site.CallConv || callee.Type != call.Elem) {
		diag.Fail(call.Pos, "@%s must be an amdgpu_gfx_whole_wave function of the type %s", callee.Name, p.m.TypeString(call.Elem))
	}
	call.Site = p.m.AddCallSite(site)
	return p.emit(call, append([]ir.Value{address, ir.True}, args[1:]...)...)
}

// answer returns the result of a query.
func (p *preparer) answer(call *ir.Inst, callee *ir.Function, args []ir.Value) ir.Value {
	requireSignature(p.m.Kind(call.Type) == ir.IntKind, call, callee)
	holds := true
	switch callee.Intrinsic {
	case "is.constant":
		holds = len(args) == 1 && args[0].IsConst() && p.m.Const(args[0]).Kind <= ir.ConstZero
	case "objectsize": // an unknown size is all ones, or zero if the least is wanted
		holds = len(args) < 2 || args[1] != ir.True
	}
	if holds {
		return p.m.Int(call.Type, ^uint64(0))
	}
	return p.m.Zero(call.Type)
}

func requireSignature(ok bool, call *ir.Inst, callee *ir.Function) {
	if !ok {
		diag.Fail(call.Pos, "@%s cannot have the type %s", callee.Name, callee.Module.TypeString(call.Elem))
	}
}
