// Package memmodel gives atomics, fences, and volatile and non-temporal accesses their meaning, by the
// memory model of LLVM's AMDGPUUsage. It sets cache bits and adds cache write-backs, invalidations and
// MEMORY_WAITs, of which package waits keeps only what is needed.
//
// A release writes back and waits before the access; an acquire waits and invalidates after it. How
// far each must reach follows from the scope, and what that takes is a row of the table in caches.go.
package memmodel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass applies the memory model.
type Pass struct {
	f      *mir.Func
	caches *caches
}

// Run applies it to one function.
func (p *Pass) Run(f *mir.Func) {
	p.f, p.caches = f, cachesOf(f.Target)
	for _, b := range f.Blocks {
		var next *mir.Instr
		for in := b.First; in != nil; in = next {
			next = in.Next
			switch {
			case in.Op == isa.ATOMIC_FENCE:
				p.fence(in)
			case in.Mem == nil || !in.Has(isa.MayLoad|isa.MayStore) || !in.Op.IsMachine():
			case in.Mem.Ordering > mir.Unordered:
				p.atomic(in)
			case !in.Has(isa.Atomic):
				p.plain(in)
			}
			if f.Target.PreciseMemory && in.Block != nil && in.Has(isa.MayLoad|isa.MayStore) && !in.IsTerminator() {
				after := f.After(in)
				wait(&after, isa.VectorLoads|isa.VectorStores|isa.LDSAccesses|isa.ScalarLoads)
			}
		}
	}
}

// order is what one atomic or fence synchronizes.
type order struct {
	reach reach
	// global is set if it orders global memory, and lds if it orders LDS against other address spaces.
	// LDS alone needs nothing, since all waves see its operations in one order.
	global, lds bool
}

func (p *Pass) reachOf(scope mir.Scope) reach {
	switch t := p.f.Target; {
	case scope == mir.ScopeSystem:
		return system
	case scope == mir.ScopeAgent:
		return agent
	case scope != mir.ScopeWorkgroup:
		return wave
	case t.TgSplit || !t.CUMode:
		return splitWorkgroup
	}
	return workgroup
}

func wait(b *mir.Builder, accesses isa.Accesses) {
	if accesses != 0 {
		b.Emit(isa.MEMORY_WAIT, mir.Imm(int64(accesses)))
	}
}

// accesses returns which of the vector accesses, and of those to LDS, others can see out of order.
func (p *Pass) accesses(o order, vector isa.Accesses, releasing bool) isa.Accesses {
	var set isa.Accesses
	// A release must be complete for whoever acquires it and releases further, which RDNA's caches do not promise.
	if o.global && (o.reach > workgroup || o.reach == workgroup && releasing && p.f.Target.Has(target.StoreCounter)) {
		set = vector
	}
	if o.lds && o.reach >= workgroup {
		set |= isa.LDSAccesses
		if releasing {
			set |= isa.LDSTransfers
		}
	}
	return set
}

func (p *Pass) control(b *mir.Builder, list []cacheControl) {
	for _, c := range list {
		op := c.op
		if op == isa.BUFFER_WBINVL1_VOL && (p.f.Target.OS == target.PAL || p.f.Target.OS == target.Mesa) {
			// Graphics drivers do not mark coherent memory as volatile.
			op = isa.BUFFER_WBINVL1
		}
		if in := b.Machine(op); c.policy != 0 {
			in.Set(isa.CPol, c.policy)
		}
	}
}

func (p *Pass) release(b *mir.Builder, o order) {
	if o.global {
		p.control(b, p.caches.writeBack[o.reach])
	}
	wait(b, p.accesses(o, isa.VectorLoads|isa.VectorStores, true))
}

func (p *Pass) invalidate(b *mir.Builder, o order) {
	if o.global {
		p.control(b, p.caches.invalidate[o.reach])
	}
}

func (p *Pass) fence(in *mir.Instr) {
	m := in.Mem
	if m == nil {
		m = &mir.Mem{Ordering: mir.Ordering(in.Ops[0].Imm)}
	}
	o := order{p.reachOf(m.Scope), m.Flags&mir.MemNoGlobal == 0, m.Flags&(mir.MemNoLDS|mir.MemOneSpace) == 0}
	b := p.f.Before(in)
	if m.Ordering.Releases() {
		p.release(&b, o)
	} else {
		wait(&b, p.accesses(o, isa.VectorLoads|isa.VectorStores, false))
	}
	if m.Ordering.Acquires() {
		p.invalidate(&b, o)
	}
	in.Remove()
}

func (p *Pass) atomic(in *mir.Instr) {
	m := in.Mem
	if m.Space == target.PrivateSpace {
		return
	}
	inLDS, oneSpace := in.Op.Desc().Encoding == isa.DS, m.Flags&mir.MemOneSpace != 0
	o := order{p.reachOf(m.Scope), !inLDS || !oneSpace, !oneSpace}
	if inLDS && m.Space != target.RegionSpace {
		o.reach = min(o.reach, p.reachOf(mir.ScopeWorkgroup))
	}
	loads, stores := in.Has(isa.MayLoad), in.Has(isa.MayStore)
	addPolicy(in, p.caches.atomic[kindOf(in)][o.reach])

	before, after := p.f.Before(in), p.f.After(in)
	switch {
	case stores && (m.Ordering.Releases() || m.Failure == mir.SeqCst):
		p.release(&before, o)
	case m.Ordering == mir.SeqCst:
		wait(&before, p.accesses(o, isa.VectorLoads|isa.VectorStores, true))
	}
	if loads && (m.Ordering.Acquires() || m.Failure.Acquires()) {
		own := order{o.reach, !inLDS, o.lds && (inLDS || m.Space == target.FlatSpace)}
		if in.NumDefs() > 0 {
			wait(&after, p.accesses(own, isa.VectorLoads, false))
		} else {
			wait(&after, p.accesses(own, isa.VectorStores, false))
		}
		p.invalidate(&after, o)
	}
}

func (p *Pass) plain(in *mir.Instr) {
	if !in.Op.Desc().Encoding.IsVMEM() {
		return
	}
	kind := kindOf(in)
	if in.Mem.Flags&mir.MemNonTemporal != 0 && (in.Mem.Flags&mir.MemVolatile == 0 || p.f.Target.Has(target.ScopedCachePolicy)) {
		addPolicy(in, p.caches.nonTemporal[kind])
	}
	if in.Mem.Flags&mir.MemVolatile == 0 {
		return
	}
	addPolicy(in, p.caches.volatile[kind])
	before, after := p.f.Before(in), p.f.After(in)
	if kind == load {
		wait(&after, isa.VectorLoads)
		return
	}
	if p.f.Target.Has(target.ScopedCachePolicy) {
		// A store at system scope may otherwise pass earlier accesses.
		wait(&before, isa.VectorLoads|isa.VectorStores|isa.ScalarLoads)
	}
	wait(&after, isa.VectorStores)
}

func kindOf(in *mir.Instr) accessKind {
	switch {
	case in.Has(isa.Atomic):
		return update
	case in.Has(isa.MayLoad):
		return load
	}
	return store
}

func addPolicy(in *mir.Instr, bits int64) {
	if o := in.Operand(isa.CPol); o != nil {
		o.Imm |= bits
	}
}
