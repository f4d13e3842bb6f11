package mir

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
)

// Ordering is the strength of an atomic access or a fence, with LLVM's numbering.
type Ordering uint8

const (
	NotAtomic Ordering = 0
	Unordered Ordering = 1
	Monotonic Ordering = 2
	Acquire   Ordering = 4
	Release   Ordering = 5
	AcqRel    Ordering = 6
	SeqCst    Ordering = 7
)

// Acquires reports whether later accesses must stay behind.
func (o Ordering) Acquires() bool { return o == Acquire || o >= AcqRel }

// Releases reports whether earlier accesses must stay ahead.
func (o Ordering) Releases() bool { return o >= Release }

// Scope is the set of threads with which an atomic access or a fence synchronizes.
type Scope uint8

const (
	ScopeSystem Scope = iota
	ScopeAgent
	ScopeWorkgroup
	ScopeWavefront
	ScopeSingleThread
)

// MemFlags qualify a memory access.
type MemFlags uint16

const (
	MemLoad MemFlags = 1 << iota
	MemStore
	MemVolatile
	MemNonTemporal
	// MemInvariant marks memory that nothing writes while the kernel runs.
	MemInvariant
	MemDereferenceable
	// MemNoClobber marks a load whose memory the kernel has not written before it.
	MemNoClobber
	// MemOneSpace marks a scope that orders only the address space of the access.
	MemOneSpace
	// MemNoLDS and MemNoGlobal narrow the memory that a fence orders.
	MemNoLDS
	MemNoGlobal
)

// ObjectKind says what is known of the object that an access falls in.
type ObjectKind uint8

const (
	UnknownObject ObjectKind = iota
	// ArgumentObject is reached from a pointer argument; Object is the argument's index.
	ArgumentObject
	// NoAliasObject is an ArgumentObject whose argument is noalias.
	NoAliasObject
	// GlobalObject is a global variable; Object is its number in the module.
	GlobalObject
	// StackObject is in the frame; Object indexes Func.Frame.
	StackObject
)

// Mem describes the memory that an instruction accesses. Fences have one too, for their ordering and
// scope. Instructions may share a Mem, so a pass that needs a change makes a copy.
type Mem struct {
	// Size is in bytes, or 0 if unknown. Align is that of the accessed address.
	Size, Align uint32
	Flags       MemFlags
	Space       uint8
	Ordering    Ordering
	// Failure is the ordering of a compare-and-swap that fails.
	Failure Ordering
	Scope   Scope

	ObjectKind ObjectKind
	Object     uint32
	// The address is Offset bytes past a value that Base identifies within the function. Base 0 is unknown.
	Base   uint32
	Offset int64
	// TBAA, AliasScopes and NoAlias are metadata nodes of the IR module, or 0.
	TBAA, AliasScopes, NoAlias uint32
	// ClobberedBy is a store that keeps a load from being MemNoClobber. It is set only for explanations.
	ClobberedBy diag.Pos
	// Text is the index in Func.Strings of the memory operands as pasted MIR spelled them, or 0.
	Text uint32
}

// IsSimple reports whether the access is neither volatile nor atomic.
func (m *Mem) IsSimple() bool { return m.Flags&MemVolatile == 0 && m.Ordering == NotAtomic }

// NewMem returns a copy of m in the function's storage.
func (f *Func) NewMem(m Mem) *Mem {
	stored := &f.mems.Take(1)[0]
	*stored = m
	return stored
}

// MemPart describes size bytes of an access, from a byte offset.
func (f *Func) MemPart(m *Mem, offset, size int) *Mem {
	part := f.NewMem(*m)
	part.Size, part.Text = uint32(size), 0
	part.Offset += int64(offset)
	if offset != 0 {
		part.Align = min(m.Align, uint32(offset&-offset))
	}
	return part
}

// BaseAndOffset parts a generic pointer into a register and a constant.
func (f *Func) BaseAndOffset(pointer Reg) (Reg, int64) {
	if sum := f.DefOf(pointer); sum.Is(isa.G_PTR_ADD) && f.DefOf(sum.Reg(2)).Is(isa.G_CONSTANT) {
		return sum.Reg(1), f.DefOf(sum.Reg(2)).Ops[1].Imm
	}
	return pointer, 0
}
