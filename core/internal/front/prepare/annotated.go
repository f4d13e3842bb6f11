package prepare

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// IR that is dumped late in llc's pipeline steers its lanes by llvm.amdgcn.if and its kin. They become
// plain conditions again, and each of their masks becomes a lane's own bit of it, 0 or 1. That is
// the same program as long as nothing else looks at a mask.

func isMaskType(t ir.Type) bool { return t == ir.I32 || t == ir.I64 }

func (p *preparer) isAnnotation(in *ir.Inst) bool {
	return in.Op == ir.Call && p.roleOf(p.f.Callee(in)) == annotation
}

// unannotate emits one of those intrinsics.
func (p *preparer) unannotate(call *ir.Inst, callee *ir.Function, args []ir.Value) ir.Value {
	name, typeOf := callee.Intrinsic, p.f.TypeOf
	if name == "amdgcn.if.break" {
		requireSignature(len(args) == 2 && typeOf(args[0]) == ir.I1 && typeOf(args[1]) == call.Type && isMaskType(call.Type), call, callee)
		return p.binary(ir.Or, p.op(ir.ZExt, call.Type, args[0]), args[1])
	}
	requireSignature(len(args) == 1, call, callee)
	enters := args[0]
	if t := typeOf(enters); name == "amdgcn.if" {
		requireSignature(t == ir.I1, call, callee)
	} else {
		requireSignature(isMaskType(t), call, callee)
		enters = p.compare(ir.IntNE, enters, p.m.Zero(t))
	}
	if name == "amdgcn.loop" || name == "amdgcn.end.cf" {
		requireSignature(call.Type == ir.I1 || name == "amdgcn.end.cf" && call.Type == ir.Void, call, callee)
		return enters
	}
	fields := p.m.Type(call.Type).Fields
	requireSignature(p.m.IsAggregate(call.Type) && len(fields) == 2 && fields[0] == ir.I1 && isMaskType(fields[1]), call, callee)
	waits := p.op(ir.ZExt, fields[1], p.binary(ir.Xor, enters, ir.True))
	return p.op(ir.InsertValue, call.Type, p.op(ir.InsertValue, call.Type, p.m.Poison(call.Type), enters, p.i32(0)), waits, p.i32(1))
}

// requirePrivateMasks fails unless the masks of those intrinsics go from one to another and nowhere else.
func (p *preparer) requirePrivateMasks() {
	f, masks := p.f, make([]bool, len(p.f.Insts))
	isMask := func(v ir.Value) bool { return v.IsLocal() && masks[v] }
	for again := true; again; {
		again = false
		for v := range f.Insts {
			in := &f.Insts[v]
			args := f.Args(in)
			if !masks[v] && in.Type != ir.I1 && (p.isAnnotation(in) ||
				(in.Op == ir.Phi || in.Op == ir.ExtractValue) && slices.ContainsFunc(args, isMask)) {
				masks[v], again = true, true
			}
		}
	}
	for v := range f.Insts {
		in := &f.Insts[v]
		takesMasks := masks[v] && in.Op == ir.Phi || p.isAnnotation(in)
		for _, arg := range f.Args(in) {
			if !arg.IsLocal() && !arg.IsConst() || in.Op == ir.ExtractValue || in.Op == ir.Deleted {
				continue
			}
			t := f.TypeOf(arg)
			if takesMasks && isMaskType(t) && !isMask(arg) && arg != p.m.Zero(t) && !p.m.IsUndef(arg) || !takesMasks && isMask(arg) {
				diag.Fail(in.Pos, "a mask of llvm.amdgcn.if, else, if.break, loop or end.cf can only pass from one of those to another")
			}
		}
	}
}
