package prepare

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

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
