// Package waits inserts the s_waitcnt instructions, and their successors on gfx12, that keep a register
// from being used while memory still owns it.
//
// Forward dataflow over the wave's edges tracks each operation in flight with the number of later ones
// on its counter. Where a counter falls in order, a wait lets that many stay outstanding; where it does
// not, it waits for zero. A callee waits for everything on entry and before it returns, stores aside.
package waits

import (
	"github.com/gfxc/gfxc/core/internal/analysis/alias"
	"github.com/gfxc/gfxc/core/internal/analysis/forward"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass inserts waits.
type Pass struct {
	f      *mir.Func
	model  model
	solver forward.Solver
	state
	entries [][]operation // by block ID
	// staleVCCZ is set if VCCZ may not tell whether VCC is zero.
	staleVCCZ bool

	// The wait being gathered for one instruction and, if reasons are wanted, what it is for.
	wait   counts
	causes []operation
}

// Run inserts those of one function.
func (p *Pass) Run(f *mir.Func) {
	p.f, p.model, p.wait = f, modelOf(f.Target), noWaits
	for i := range p.entries[:min(len(p.entries), f.NumBlocks())] {
		p.entries[i] = p.entries[i][:0]
	}
	p.entries = slab.Grown(p.entries, f.NumBlocks())
	if !f.ABI.IsEntry() {
		p.waitOnEntry()
	}
	p.solver.Run(f, p)
}

func (p *Pass) waitOnEntry() {
	entry, w := p.f.Blocks[0], counts{storeCount: noWait}
	b := p.f.At(entry, entry.First)
	p.emit(&b, w)
	for in := entry.First; p.f.Explaining() && in != b.Next; in = in.Next {
		p.f.Explain(mir.Reason{Kind: mir.WhyWait, Instr: in, Pos: p.f.Pos, Text: "The caller may have left loads in flight."})
	}
	if p.f.Target.Has(target.StoreCounter) {
		p.entries[entry.ID] = append(p.entries[entry.ID], operation{event: vectorStore})
	}
}

// Enter implements forward.Problem.
func (p *Pass) Enter(b *mir.Block) {
	p.operations = append(p.operations[:0], p.entries[b.ID]...)
	p.summarize()
	p.staleVCCZ = !p.f.Target.Has(target.GFX10Insts)
}

// Join implements forward.Problem.
func (p *Pass) Join(to *mir.Block) (grew bool) {
	list := p.entries[to.ID]
	if len(list) == 0 {
		p.entries[to.ID] = append(list, p.operations...)
		return len(p.operations) > 0
	}
	for _, o := range p.operations {
		var changed bool
		list, changed = merge(list, o)
		grew = grew || changed
	}
	p.entries[to.ID] = list
	return grew
}

// FallThrough waits ahead of a loop for the values that the loop reads and does not load again.
// Inside, that wait would also hold up each trip for the trip's own accesses.
func (p *Pass) FallThrough(b *mir.Block, final bool) {
	loop := p.solver.LoopAfter(b)
	if loop == nil || p.busy == (mir.UnitSet{}) || len(b.Succs) > 1 || p.f.Options.Unoptimized {
		return
	}
	var named, loaded mir.UnitSet
	for _, member := range loop {
		for in := member.First; in != nil; in = in.Next {
			for _, o := range in.Ops {
				if o.Reg.IsPhysical() && o.IsDef() && in.Has(isa.MayLoad) {
					loaded.Add(o.Reg)
				} else if o.Reg.IsPhysical() {
					named.Add(o.Reg)
				}
			}
		}
	}
	for _, o := range p.operations {
		if named.HasAny(o.reg) && !loaded.HasAny(o.reg) {
			p.need(o)
		}
	}
	p.settle(p.f.BeforeTerminator(b), nil, final)
}

// Step implements forward.Problem.
func (p *Pass) Step(in *mir.Instr, final bool) {
	d := in.Op.Desc()
	if d.Has(isa.Hint) {
		if w, ok := p.decode(in); ok {
			p.retire(&p.model, w)
		}
		return
	}
	if p.pending != 0 {
		p.gather(in, d)
		if p.wait != noWaits {
			p.settle(p.f.Before(forward.Head(in)), in, final)
		}
	}
	if !p.f.Target.Has(target.GFX10Insts) {
		p.trackVCCZ(in, d, final)
	}
	switch {
	case d.Event != isa.NoEvent:
		p.record(in, d)
	case in.Op == isa.MEMORY_WAIT && final:
		in.Remove()
	case in.Op == isa.SI_CALL:
		p.retire(&p.model, counts{})
		if p.f.Target.Has(target.StoreCounter) {
			p.issue(&p.model, vectorStore, in)
		}
	}
}

func (p *Pass) need(o operation) {
	p.require(&p.model, &p.wait, o)
	if p.f.Explaining() {
		p.causes = append(p.causes, o)
	}
}

func (p *Pass) needAll(events eventSet) {
	for _, o := range p.operations {
		if o.reg == 0 && events>>o.event&1 != 0 {
			p.need(o)
		}
	}
}

// settle applies the wait that has been gathered for an instruction, or for a loop if that is nil.
func (p *Pass) settle(b mir.Builder, user *mir.Instr, final bool) {
	if p.wait == noWaits {
		return
	}
	if final {
		p.emit(&b, p.wait)
		if p.f.Explaining() {
			p.explain(&b, user)
		}
	}
	p.retire(&p.model, p.wait)
	p.wait, p.causes = noWaits, p.causes[:0]
}

// accessEvents gives the events of each bit of isa.Accesses.
var accessEvents = [...]eventSet{vectorLoads, stores, 1<<ldsAccess | 1<<gdsAccess | 1<<flatLDS, 1 << scalarLoad, 1 << transfer}

// gather finds what an instruction must wait for.
func (p *Pass) gather(in *mir.Instr, d *isa.Desc) {
	t, operands := p.f.Target, in.Ops
	switch in.Op {
	case isa.S_ENDPGM:
		return
	case isa.MEMORY_WAIT:
		for bit, events := range accessEvents {
			if in.Ops[0].Imm>>bit&1 != 0 {
				p.needAll(events)
			}
		}
	case isa.SI_RETURN, isa.S_SETPC_B64_return, isa.SI_RETURN_TO_EPILOG:
		p.needAll(allEvents &^ p.model.events[storeCount])
	case isa.SI_CALL, isa.SI_TCRETURN:
		operands = operands[:in.NumDefs()+1]
	case isa.S_BARRIER:
		if !t.Has(target.BackOffBarrier) {
			p.needAll(allEvents)
		}
	case isa.S_SENDMSG, isa.S_SENDMSGHALT:
		const kindMask, geometryDone = 15, 3
		if in.Field(isa.Imm)&kindMask == geometryDone && !t.Has(target.GFX11Insts) {
			p.needAll(p.model.events[loadCount])
		}
	case isa.S_CBRANCH_VCCZ, isa.S_CBRANCH_VCCNZ:
		if t.Has(target.ReadVCCZBug) {
			p.needAll(1 << scalarLoad)
		}
	}
	if p.pending&(1<<transfer) != 0 && (d.Encoding == isa.DS && d.Has(isa.MayLoad|isa.MayStore) || mayReachLDS(in, d)) {
		p.needAll(1 << transfer)
	}
	if p.pending&(1<<scalarLoad) != 0 {
		for _, o := range p.operations {
			if o.event == scalarLoad && o.reg != 0 && p.mayOvertake(in, o.by) {
				p.need(o)
			}
		}
	}
	if p.pending&(1<<exportRead|1<<gdsRead) != 0 && in.Writes(mir.EXEC) {
		// An export reads EXEC as late as it reads its data.
		p.needAll(1<<exportRead | 1<<gdsRead)
	}
	for _, o := range operands {
		if o.Reg.IsPhysical() && o.Flags&(mir.FlagUndef|mir.FlagDef) != mir.FlagUndef && p.busy.HasAny(o.Reg) {
			p.gatherFor(o, in, d)
		}
	}
}

// mayOvertake reports whether an instruction could change what a scalar load in flight has yet to read, itself
// or by telling another wave to go on. The scalar cache and the vector caches keep no order between them.
func (p *Pass) mayOvertake(in, load *mir.Instr) bool {
	switch m := load.Mem; {
	case m == nil || m.Space != target.GlobalSpace || m.Flags&mir.MemInvariant != 0:
		return false
	case !in.Has(isa.MayStore):
		return in.Op == isa.MEMORY_WAIT || in.Op == isa.S_BARRIER || in.Op == isa.S_BARRIER_SIGNAL_IMM
	case in.Mem != nil && !in.Mem.IsSimple():
		return true
	}
	return in.Op.Desc().Encoding.IsVMEM() && alias.MayEverAlias(p.f, in.Mem, load.Mem)
}

func (p *Pass) gatherFor(operand mir.Operand, in *mir.Instr, d *isa.Desc) {
	// Loads of one kind write their registers in order, so one may overwrite another.
	overtakes := operand.IsDef() && eventOf(in, d) == vectorLoad && p.f.Target.Has(target.VMEMWritesInOrder)
	for _, o := range p.operations {
		onlyRead := o.event >= exportRead
		if o.reg.Overlaps(operand.Reg) && (!onlyRead || operand.IsDef()) && (!overtakes || o.event != vectorLoad) {
			p.need(o)
		}
	}
}

func mayReachLDS(in *mir.Instr, d *isa.Desc) bool {
	return d.Encoding == isa.FLAT && (in.Mem == nil || in.Mem.Space == target.FlatSpace || in.Mem.Space == target.LocalSpace)
}

var events = [...]event{
	isa.NoEvent: numEvents, isa.VectorLoadEvent: vectorLoad, isa.VectorStoreEvent: vectorStore, isa.SampleEvent: sample,
	isa.RayEvent: ray, isa.FlatLoadEvent: vectorLoad, isa.FlatStoreEvent: vectorStore, isa.LDSEvent: ldsAccess,
	isa.ScalarLoadEvent: scalarLoad, isa.MessageEvent: message, isa.ExportEvent: exportRead, isa.ParameterEvent: parameterLoad,
}

func eventOf(in *mir.Instr, d *isa.Desc) event {
	switch e := events[d.Event]; {
	case d.Has(isa.LoadsToLDS):
		return transfer
	case mayReachLDS(in, d):
		return e - vectorLoad + flatLoad
	case e == ldsAccess && (d.Has(isa.AlwaysGDS) || in.Field(isa.GDS) != 0):
		return gdsAccess
	default:
		return e
	}
}

// record puts an instruction in flight.
func (p *Pass) record(in *mir.Instr, d *isa.Desc) {
	e := eventOf(in, d)
	p.start(e, in)
	switch {
	case e == flatLoad || e == flatStore:
		p.start(flatLDS, in)
	case e == gdsAccess:
		p.start(gdsRead, in)
	case d.Encoding.IsVMEM() && d.Index(isa.VData) >= 0 && !p.f.Target.Has(target.GFX7Insts):
		p.issue(&p.model, storeRead, in)
		p.hold(storeRead, in.Operand(isa.VData).Reg, in)
	}
}

func (p *Pass) start(e event, in *mir.Instr) {
	p.issue(&p.model, e, in)
	for _, o := range in.Ops {
		held := o.IsDef() && o.Reg != mir.SCC
		if e >= exportRead {
			held = !o.IsDef() && o.Flags&mir.FlagUndef == 0 && o.Reg.Unit() >= mir.FirstVGPR
		}
		if held && o.Reg.IsPhysical() {
			p.hold(e, o.Reg, in)
		}
	}
}

// trackVCCZ rewrites VCC before a branch on it where VCCZ may be wrong. Before gfx10 only a write
// of all of VCC updates it, and on gfx6 and gfx7 a scalar load can undo that.
func (p *Pass) trackVCCZ(in *mir.Instr, d *isa.Desc, final bool) {
	buggy := p.f.Target.Has(target.ReadVCCZBug)
	if p.staleVCCZ && final && (in.Op == isa.S_CBRANCH_VCCZ || in.Op == isa.S_CBRANCH_VCCNZ) {
		b := p.f.Before(in)
		b.Machine(isa.S_MOV_B64_term, mir.Def(mir.VCC), mir.Use(mir.VCC))
	}
	for _, o := range in.Ops {
		if o.IsDef() && o.Reg.Overlaps(mir.VCC) {
			p.staleVCCZ = o.Reg != mir.VCC || d.Encoding == isa.SMEM || buggy && p.pending&(1<<scalarLoad) != 0
		}
	}
	p.staleVCCZ = p.staleVCCZ || buggy && d.Encoding == isa.SMEM
}
