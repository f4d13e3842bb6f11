package prepare

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// isNative reports whether one instruction does an atomicrmw of 32 or 64 bits, wherever its memory may be.
func (p *preparer) isNative(in *ir.Inst, space uint32, resultUsed bool) bool {
	shared := space == ir.LocalSpace || space == ir.RegionSpace
	switch in.RMW {
	case ir.RMWXchg, ir.RMWAdd:
		return true // PCIe has these two, and compare-and-swap
	case ir.RMWNand, ir.RMWFSub, ir.RMWFMaximum, ir.RMWFMinimum, ir.RMWFMaximumNum, ir.RMWFMinimumNum:
		return false
	case ir.RMWUSubCond:
		if in.Type != ir.I32 || !p.t.Has(target.GFX12Insts) {
			return false
		}
	case ir.RMWUSubSat:
		everywhere := p.t.Has(target.GFX12Insts)
		if in.Type != ir.I32 || !everywhere && !(p.t.Has(target.GFX103Insts) && isGlobalLike(space)) {
			return false
		}
	case ir.RMWFAdd:
		if shared {
			return p.hasSharedFAdd(in.Type)
		}
		return p.hasMemoryFAdd(in, space, resultUsed) && p.floatWorksThere(in)
	case ir.RMWFMin, ir.RMWFMax:
		if in.Type != ir.Float && in.Type != ir.Double {
			return false
		}
		return shared || p.hasMemoryFMinMax(in.Type, space) && p.floatWorksThere(in)
	}
	return shared || p.integerWorksThere(in)
}

// promises reports whether an atomic has a piece of metadata, or is one that the older attribute covers.
func (p *preparer) promises(in *ir.Inst, kind ir.MDKind) bool {
	return p.m.Attached(in.Attachments, kind) != 0 || in.RMW.IsFloat() && p.f.Attrs.Get("amdgpu-unsafe-fp-atomics") == "true"
}

// Fine-grained memory is not cached on the device, so an atomic on it goes to where the memory is. If
// that is across PCIe, most operations are lost. Some processors do those of a narrower scope than the
// system in their own cache.
func (p *preparer) integerWorksThere(in *ir.Inst) bool {
	if p.t.Has(target.FineGrainedRemoteAtomics) && in.Scope.Level() != ir.SystemScope {
		return true
	}
	return p.promises(in, ir.MDNoRemoteMemory) || p.promises(in, ir.MDNoFineGrainedMemory)
}

func (p *preparer) floatWorksThere(in *ir.Inst) bool {
	if p.t.Has(target.FineGrainedRemoteAtomics) && (in.Scope.Level() != ir.SystemScope || p.promises(in, ir.MDNoRemoteMemory)) {
		return true
	}
	return p.promises(in, ir.MDNoFineGrainedMemory)
}

func (p *preparer) isPair(t, element ir.Type) bool {
	return p.m.Bits(t) == 32 && p.m.Scalar(t) == element
}

func (p *preparer) hasSharedFAdd(t ir.Type) bool {
	switch t {
	case ir.Float:
		return p.t.Has(target.LDSAtomicFAddF32)
	case ir.Double:
		return p.t.Has(target.LDSAtomicFAddF64)
	}
	return p.m.Bits(t) == 32 && p.m.Bits(p.m.Scalar(t)) == 16 && p.t.Has(target.LDSAtomicPacked16)
}

func (p *preparer) hasMemoryFAdd(in *ir.Inst, space uint32, resultUsed bool) bool {
	has, t := p.t.Has, in.Type
	switch {
	case t == ir.Double:
		return has(target.AtomicFAddF64)
	case t == ir.Float && !has(target.AtomicFAddDenormals) && !p.promises(in, ir.MDIgnoreDenormalMode) && p.f.Attrs.Denormals(t) != ir.FlushBoth:
		return false
	case t == ir.Float && space == ir.FlatSpace:
		return has(target.FlatAtomicFAddF32)
	case t == ir.Float:
		return has(target.AtomicFAddReturn) || !resultUsed && has(target.AtomicFAddNoReturn)
	case !p.isPair(t, ir.Half) && !p.isPair(t, ir.BFloat):
		return false
	case space == ir.FlatSpace:
		return has(target.FlatAtomicPacked16)
	case p.isPair(t, ir.Half):
		return has(target.AtomicPackedF16) || !resultUsed && has(target.AtomicPackedF16NoReturn)
	case space == ir.BufferFatSpace:
		return has(target.BufferAtomicPackedBF16)
	}
	return has(target.GlobalAtomicPackedBF16)
}

func (p *preparer) hasMemoryFMinMax(t ir.Type, space uint32) bool {
	switch {
	case space == ir.FlatSpace && t == ir.Float:
		return p.t.Has(target.FlatAtomicFMinMaxF32)
	case space == ir.FlatSpace:
		return p.t.Has(target.FlatAtomicFMinMaxF64)
	case t == ir.Float:
		return p.t.Has(target.GlobalAtomicFMinMaxF32)
	}
	return p.t.Has(target.GlobalAtomicFMinMaxF64)
}

// mayBePrivate reports whether a flat atomic lacks the metadata that says it is not on the stack.
func (p *preparer) mayBePrivate(in *ir.Inst) bool {
	ranges := p.m.Attached(in.Attachments, ir.MDNoAliasAddrSpace)
	for i := 0; i+1 < len(p.m.Tuple(ranges)); i += 2 {
		low, _ := p.m.TupleInt(ranges, i)
		high, _ := p.m.TupleInt(ranges, i+1)
		if low <= ir.PrivateSpace && ir.PrivateSpace < high {
			return false
		}
	}
	return true
}
