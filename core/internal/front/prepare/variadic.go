package prepare

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// In the AMDGPU ABI the caller packs the variable arguments on its stack, each at the next multiple of
// four bytes, and passes a flat pointer to them after the fixed ones. A va_list is such a pointer.
const variadicSlot = 4

func (p *preparer) fixedSignature(t ir.Type) ir.Type {
	info := p.m.Type(t)
	return p.m.FunctionType(info.Elem, append(slices.Clone(info.Fields), ir.Ptr), false)
}

// fixSignatures gives each variadic function the parameter that points to its variable arguments.
func (p *preparer) fixSignatures() {
	for _, f := range p.m.Functions {
		if !p.m.Type(f.Type).Variadic || f.Intrinsic != "" {
			continue
		}
		f.Type, f.Params = p.fixedSignature(f.Type), append(f.Params, ir.Parameter{Name: "varargs", Type: ir.Ptr})
		if p.roles[f.ID] = wasVariadic; !f.IsDeclaration() {
			makeRoomForParameter(f)
		}
	}
}

// makeRoomForParameter renumbers the instruction that has the number of the new, last parameter.
func makeRoomForParameter(f *ir.Function) {
	param, moved := ir.ParamValue(len(f.Params)-1), ir.Value(len(f.Insts))
	f.Insts = append(f.Insts, f.Insts[param])
	for _, list := range [...][]ir.Value{f.Operands, f.Blocks[f.Inst(moved).Block].Insts} {
		for i, v := range list {
			if v == param {
				list[i] = moved
			}
		}
	}
	f.Insts[param] = ir.Inst{Op: ir.Param, Type: ir.Ptr, Pos: f.Pos}
}

func (p *preparer) isVariadicCall(in *ir.Inst) bool {
	return p.m.Type(in.Elem).Variadic && p.f.IntrinsicOf(in) == "" && p.m.AsmOf(p.f.Args(in)[0]) == nil
}

func (p *preparer) packArguments(call ir.Inst, operands []ir.Value) ir.Value {
	site, fixed := *p.m.CallSite(call.Site), len(p.m.Type(call.Elem).Fields)
	buffer, size := p.newAlloca(ir.I8, variadicSlot), uint64(0)
	for i, arg := range operands[1+fixed:] {
		t, slot := p.f.TypeOf(arg), p.offset(buffer, size)
		if attrs := site.Arg(fixed + i); attrs.Has(ir.ByVal | ir.ByRef) {
			t = attrs.Type
			p.intrinsic("memcpy", ir.Void, slot, arg, p.m.Int(ir.I64, p.m.SizeOf(t)), ir.False)
		} else {
			p.store(arg, slot, variadicSlot)
		}
		size += ir.AlignUp(p.m.SizeOf(t), variadicSlot)
	}
	p.f.Inst(buffer).Elem = p.m.ArrayType(ir.I8, max(size, 1))
	p.newAllocas = append(p.newAllocas, buffer)
	site.Args = site.Args[:min(fixed, len(site.Args))]
	call.Elem, call.Site = p.fixedSignature(call.Elem), p.m.AddCallSite(site)
	call.Flags &^= ir.Tail | ir.MustTail
	return p.emit(call, append(slices.Clone(operands[:1+fixed]), p.op(ir.AddrSpaceCast, ir.Ptr, buffer))...)
}

// setList emits llvm.va_start or llvm.va_copy.
func (p *preparer) setList(call *ir.Inst, callee *ir.Function, args []ir.Value) {
	requireSignature(call.Type == ir.Void && len(args) > 0 && (len(args) == 2) == (callee.Intrinsic == "va_copy") &&
		p.m.Kind(p.f.TypeOf(args[0])) == ir.PointerKind && p.f.TypeOf(args[0]) == p.f.TypeOf(args[len(args)-1]), call, callee)
	switch {
	case len(args) == 2:
		p.store(p.load(ir.Ptr, args[1], variadicSlot), args[0], variadicSlot)
	case p.roleOf(p.f) == wasVariadic:
		p.store(ir.ParamValue(len(p.f.Params)-1), args[0], variadicSlot)
	default:
		diag.Fail(call.Pos, "llvm.va_start needs a function whose parameters end in '...'")
	}
}

func (p *preparer) nextArgument(t ir.Type, list ir.Value) ir.Value {
	slot := p.load(ir.Ptr, list, variadicSlot)
	p.store(p.offset(slot, ir.AlignUp(p.m.SizeOf(t), variadicSlot)), list, variadicSlot)
	return p.load(t, slot, variadicSlot)
}
