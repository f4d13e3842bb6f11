// Package alias tells whether two memory accesses can touch the same bytes.
//
// It reads only their mir.Mem and the IR module's metadata, keeps no state, and tries the cheapest
// rules first: offsets from one base, address spaces, distinct objects, scoped noalias and TBAA. A nil
// Mem is an access of which nothing is known.
//
// The answers are about one lane. As in LLVM, lanes that share memory must order their accesses with
// atomics, fences or barriers, which the callers respect.
package alias

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// MayAlias reports whether two accesses can overlap when no loop goes round between them.
func MayAlias(f *mir.Func, a, b *mir.Mem) bool {
	if a == nil || b == nil {
		return true
	}
	if SameBase(a, b) {
		return Overlap(a.Offset, a.Size, b.Offset, b.Size)
	}
	return MayEverAlias(f, a, b) && (f.IR == nil || !scopesExclude(f.IR.Module, a, b))
}

// MayEverAlias reports whether any execution of one access can overlap any execution of the other.
// It leaves out bases and scopes, which may stand for other addresses on each trip of a loop.
func MayEverAlias(f *mir.Func, a, b *mir.Mem) bool {
	switch {
	case a == nil || b == nil:
		return true
	case !f.Options.NoAddressSpaceAlias && reach(f, a)&reach(f, b) == 0:
		return false
	case distinctObjects(f, a, b):
		return false
	}
	return f.IR == nil || typesMayAlias(f.IR.Module, ir.MD(a.TBAA), ir.MD(b.TBAA))
}

// Conflict reports whether exchanging two accesses can change what either reads or leaves in memory.
// It does not look at volatile or atomic ordering.
func Conflict(f *mir.Func, a, b *mir.Mem) bool {
	if a != nil && b != nil && (a.Flags|b.Flags)&mir.MemStore == 0 {
		return false
	}
	return !IsConstant(f, a) && !IsConstant(f, b) && MayAlias(f, a, b)
}

// IsConstant reports whether an access only reads memory that nothing writes while the kernel runs.
func IsConstant(f *mir.Func, m *mir.Mem) bool {
	switch {
	case m == nil || m.Flags&mir.MemStore != 0:
		return false
	case m.Flags&mir.MemInvariant != 0:
		return true
	}
	return !f.Options.NoAddressSpaceAlias && (m.Space == target.ConstantSpace || m.Space == target.Constant32Space)
}

// SameBase reports whether two accesses have known sizes and lie at known offsets from one address.
func SameBase(a, b *mir.Mem) bool {
	return a.Base != 0 && a.Base == b.Base && a.Space == b.Space && a.Size != 0 && b.Size != 0
}

// Apart reports whether offsets from one base keep two accesses apart. No flag turns this rule off.
func Apart(a, b *mir.Mem) bool {
	return a != nil && b != nil && SameBase(a, b) && !Overlap(a.Offset, a.Size, b.Offset, b.Size)
}

// Overlap compares two ranges of bytes modulo 2^32, since the addresses of some spaces wrap there.
func Overlap(a int64, aSize uint32, b int64, bSize uint32) bool {
	return uint32(b-a) < aSize || uint32(a-b) < bSize
}

// Merge describes one access that does the work of two, of which low has the lower address.
func Merge(f *mir.Func, low, high *mir.Mem) *mir.Mem {
	m := f.NewMem(*low)
	const ofBoth = mir.MemInvariant | mir.MemDereferenceable | mir.MemNoClobber | mir.MemNonTemporal
	m.Flags, m.Text = (low.Flags|high.Flags)&^ofBoth|low.Flags&high.Flags, 0
	if SameBase(low, high) && high.Offset >= low.Offset {
		m.Size = max(low.Size, uint32(high.Offset-low.Offset)+high.Size)
	} else {
		m.Base, m.Offset, m.Size = 0, 0, low.Size+high.Size
	}
	if low.ObjectKind != high.ObjectKind || low.Object != high.Object {
		m.ObjectKind, m.Object = mir.UnknownObject, 0
	}
	if low.TBAA != high.TBAA {
		m.TBAA = 0
	}
	if low.AliasScopes != high.AliasScopes || low.NoAlias != high.NoAlias {
		m.AliasScopes, m.NoAlias = 0, 0
	}
	return m
}

// memories is a set of the separate memories of the chip.
type memories uint8

const (
	globalMemory memories = 1 << iota
	localMemory
	regionMemory
	privateMemory
)

// reach returns the memories that an access can fall in.
func reach(f *mir.Func, m *mir.Mem) memories {
	switch m.Space {
	case target.FlatSpace:
		if isArgument(m) && f.ABI.IsKernel() {
			return globalMemory // the host has no pointer to LDS or scratch to pass
		}
		return globalMemory | localMemory | privateMemory
	case target.LocalSpace:
		return localMemory
	case target.RegionSpace:
		return regionMemory
	case target.PrivateSpace:
		return privateMemory
	}
	if m.Space <= target.BufferStridedSpace {
		return globalMemory
	}
	return ^memories(0)
}

func isArgument(m *mir.Mem) bool {
	return m.ObjectKind == mir.ArgumentObject || m.ObjectKind == mir.NoAliasObject
}

func distinctObjects(f *mir.Func, a, b *mir.Mem) bool {
	if a.ObjectKind > b.ObjectKind {
		a, b = b, a
	}
	switch {
	case a.ObjectKind == mir.UnknownObject:
		return false
	case isArgument(b):
		return b.ObjectKind == mir.NoAliasObject && a.Object != b.Object
	case b.ObjectKind == mir.GlobalObject && a.ObjectKind == mir.GlobalObject:
		return a.Object != b.Object && !(isDynamicLDS(f, a) && isDynamicLDS(f, b))
	case b.ObjectKind == mir.GlobalObject:
		return a.ObjectKind == mir.NoAliasObject
	case a.ObjectKind == mir.StackObject:
		return distinctFrameObjects(f, a.Object, b.Object)
	}
	// An argument may point to the part of the stack that the caller passed.
	return a.ObjectKind != mir.ArgumentObject || f.Frame[b.Object].Kind != mir.IncomingArgument
}

// isDynamicLDS reports whether an access may be to a variable sized at launch. All of those share one address.
func isDynamicLDS(f *mir.Func, m *mir.Mem) bool {
	if f.IR == nil || int(m.Object) >= len(f.IR.Module.Globals) {
		return true
	}
	g := f.IR.Module.Globals[m.Object]
	return g.AddrSpace == ir.LocalSpace && f.IR.Module.SizeOf(g.Type) == 0
}

// distinctFrameObjects allows for the arguments of different calls, which share one area.
func distinctFrameObjects(f *mir.Func, i, j uint32) bool {
	a, b := &f.Frame[i], &f.Frame[j]
	if a.Kind == mir.LocalObject || a.Kind != b.Kind {
		return i != j
	}
	return i != j && !Overlap(int64(a.Offset), a.Size, int64(b.Offset), b.Size)
}
