// Package prepare rewrites a verified module, in place, into the IR that the translator takes.
//
// Afterwards every block is reachable; always-inline functions are inlined; the device library's simple
// functions are supplied; there are no memcpy, memmove, memset or masked intrinsics, no variadic functions,
// no atomics that the target lacks and no accesses through buffer fat pointers; every LDS variable has an
// address; and each function's ir.Needs is filled in.
// When optimizing, allocas are promoted to values, and flat pointers are given the address
// space that they provably point into.
//
// One scan of a function finds which steps apply to it, so the usual optimized kernel is not rewritten at all.
package prepare

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Options are the choices that the command line makes.
type Options struct {
	// Optimize is false at -O0.
	Optimize bool
}

// preparer holds the module, and storage that is reused from one function to the next.
type preparer struct {
	editor
	t        *target.Target
	options  Options
	messages *diag.List

	// roles says, by function ID, what becomes of a call.
	roles   []role
	library library
	guard   guard
	// inlined marks, by ID, the functions that have been copied into a caller.
	inlined []bool
}

// Module prepares a module for a target. It adds notes and errors to messages.
func Module(m *ir.Module, t *target.Target, options Options, messages *diag.List) {
	p := &preparer{editor: editor{m: m}, t: t, options: options, messages: messages}
	p.assignRoles()
	p.fixSignatures()
	work := make([]contents, m.NumFunctionIDs())
	p.eachDefinition(func(f *ir.Function) { work[f.ID] = p.normalize() })
	if !messages.Failed() {
		p.check(func() { p.inlineAll(work) })
	}
	p.eachDefinition(func(f *ir.Function) {
		if f.Linkage == ir.AvailableExternally {
			f.Blocks = nil // the body was only there to be inlined
		} else {
			p.lower(work[f.ID])
		}
	})
	if messages.Failed() {
		return
	}
	calls := p.findNeeds()
	p.check(func() { p.layOutLDS(calls) })
	p.noteLibrary(calls)
	p.dropUnused(calls)
}

func (p *preparer) check(work func()) {
	if failure := diag.Catch(work); failure != nil {
		*p.messages = append(*p.messages, *failure)
	}
}

// eachDefinition stops at the first error, which may leave a function half rewritten.
func (p *preparer) eachDefinition(work func(*ir.Function)) {
	if p.messages.Failed() {
		return
	}
	p.check(func() {
		for _, f := range p.m.Functions {
			if !f.IsDeclaration() {
				p.open(f)
				work(f)
			}
		}
	})
}

// lower runs the steps that follow inlining on the open function.
func (p *preparer) lower(has contents) {
	optimize := p.options.Optimize && !p.f.Attrs.Has(ir.OptNone)
	if optimize && has&hasAlloca != 0 {
		p.promoteAllocas()
	}
	if optimize && has&hasFlatAccess != 0 {
		p.inferAddressSpaces()
	}
	if has&hasBlockCopy != 0 {
		p.rewrite(p.expandBlockCopy)
	}
	if has&hasAtomic != 0 {
		p.expandAtomics()
	}
	// Expansion turns uses that kept an alloca in memory into plain loads and stores.
	if optimize && has&hasAlloca != 0 && has&(hasBlockCopy|hasAtomic) != 0 && p.promoteAllocas() && has&hasFlatAccess != 0 {
		p.inferAddressSpaces()
	}
	if has&hasFatPointer != 0 {
		p.lowerFatPointers()
	}
}
