package schedule

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// dag holds the dependences of all regions. Nodes are numbered in source order, and a last one closes the lists.
type dag struct {
	regions      []region
	nodes        []node
	preds, succs []edge
	// mortal lists, for each node, the values that it reads and that die in its region.
	mortal []live.Value
	// order holds the nodes of each region in their current order.
	order []int32
}

// region is a run of nodes that may be reordered.
type region struct {
	block *mir.Block
	// after is the instruction before the region, or nil.
	after      *mir.Instr
	first, end int32
	// entry is the pressure before the region, and peak the highest of its base order.
	entry, peak pressure
	// grouped is set if sched.group.barrier dictates the order.
	grouped bool
}

// node is an instruction, or a run of them that passes SCC or VCC from the first to the last. Keeping
// such a run together frees all other writes of those registers from any order.
type node struct {
	first, last *mir.Instr
	// These are where the node's entries start in the lists of dag.
	preds, succs, mortal int32
	defines              pressure
	// issue is the cycles that the node takes, and latency those until its load is back.
	issue, latency int32
	// depth is the length of the longest chain of nodes that leads here.
	depth int32
	kinds kinds
}

// edge leads to a node. The later end may start delay cycles after the earlier one has issued.
type edge struct{ node, delay int32 }

const none = -1

func (g *dag) predsOf(id int32) []edge { return g.preds[g.nodes[id].preds:g.nodes[id+1].preds] }
func (g *dag) succsOf(id int32) []edge { return g.succs[g.nodes[id].succs:g.nodes[id+1].succs] }
func (g *dag) mortalOf(id int32) []live.Value {
	return g.mortal[g.nodes[id].mortal:g.nodes[id+1].mortal]
}

type builder struct {
	*Pass
	timing
	memoryOrder
	region region
	// current is the pressure so far in the block, and peak the highest outside all regions.
	current, peak pressure
	steps         []live.Step
	// nodeOf is indexed by virtual register and lastReader by value. Both hold one more than a node.
	nodeOf, lastReader []int32
	// diesIn is indexed by value, and holds one more than the first node of a region.
	diesIn []int32
	// edgeAt is indexed by node. It is the place in preds of the latest edge from the node.
	edgeAt   []int32
	m0, mode shared
}

// shared is a register that many instructions read and few write.
type shared struct {
	writer  int32
	readers []int32
}

func (b *builder) build(p *Pass) {
	b.Pass, b.timing, b.peak = p, timingOf(p.f.Target), pressure{}
	instrs := p.code.NumInstrs()
	p.regions, p.nodes, b.edgeAt = slab.Room(p.regions[:0], 2*len(p.code.Blocks)), slab.Room(p.nodes[:0], instrs+1), slab.Room(b.edgeAt[:0], instrs)
	p.preds, p.mortal = slab.Room(p.preds[:0], 3*instrs), slab.Room(p.mortal[:0], 3*instrs)
	b.nodeOf = slab.Zeroed(b.nodeOf, len(p.f.Regs))
	b.lastReader = slab.Zeroed(b.lastReader, len(p.code.Values))
	b.diesIn = slab.Zeroed(b.diesIn, len(p.code.Values))
	for i := range p.code.Blocks {
		b.block(&p.code.Blocks[i])
	}
	p.nodes = append(p.nodes, node{preds: int32(len(p.preds)), mortal: int32(len(p.mortal))})
	p.order = slab.Zeroed(p.order, len(p.nodes))
	b.invertEdges()
}

func (b *builder) block(block *live.Block) {
	b.current, b.steps = pressure{}, block.Steps
	for _, v := range block.LiveIn {
		b.current = b.current.plus(b.weight(v))
	}
	for _, phi := range block.Phis {
		b.current = b.current.plus(b.weight(phi.Dst))
	}
	first := block.MIR.FirstNonPhi()
	for len(b.steps) > 0 && (b.steps[0].Kind == live.Inputs || b.steps[0].In.IsPhi()) {
		b.advance(&b.steps[0])
		b.steps = b.steps[1:]
	}
	top := b.f.At(block.MIR, first)
	b.startRegion(block.MIR, top.Previous())
	for first != nil {
		last, fixed := run(first)
		if fixed {
			b.endRegion()
			b.takeSteps(first, last, nil)
			b.peak = b.peak.max(b.current)
			b.startRegion(block.MIR, last)
		} else {
			b.addNode(first, last)
		}
		first = last.Next
	}
	b.endRegion()
}

// run returns the end of the node that starts at an instruction, and whether the node must stay where it is.
func run(first *mir.Instr) (last *mir.Instr, fixed bool) {
	last = first
	for in := first; ; in = in.Next {
		fixed = fixed || isBoundary(in)
		if in.Next != nil && in.Next.Flags&mir.Bundled != 0 && in == last {
			last = in.Next
		}
		for _, o := range in.Ops {
			if o.IsDef() && o.Flags&mir.FlagDead == 0 && (o.Reg == mir.SCC || o.Reg.Overlaps(mir.VCC)) {
				last = lastReader(in, o.Reg, last)
			}
		}
		if in == last {
			return last, fixed
		}
	}
}

// lastReader returns the last instruction that reads what def writes to a register, or end if that is later.
func lastReader(def *mir.Instr, r mir.Reg, end *mir.Instr) *mir.Instr {
	passed := def == end
	for in := def.Next; in != nil; in = in.Next {
		if passed && in.Reads(r) {
			end = in
		}
		if passed = passed || in == end; in.Writes(r) && (r == mir.SCC || in.Writes(r.Part(0, 1)) && in.Writes(r.Part(r.Dwords()-1, 1))) {
			break
		}
	}
	return end
}

// isBoundary reports whether nothing may move across an instruction.
func isBoundary(in *mir.Instr) bool {
	switch in.Op {
	case isa.OPAQUE, isa.INLINEASM, isa.SI_CALL, isa.S_SETPRIO, isa.S_SET_GPR_IDX_ON, isa.S_SET_GPR_IDX_OFF:
		return true
	case isa.SCHED_BARRIER:
		return in.Ops[0].Imm == 0
	case isa.COPY:
		if source := in.Reg(1); source.IsPhysical() && (source.Unit() < mir.UnitVCC || source.Unit() >= mir.FirstVGPR) {
			return true
		}
	}
	for _, o := range in.Ops {
		if o.IsDef() && !o.Reg.IsVirtual() && !isTracked(o.Reg) {
			return true
		}
	}
	return in.IsTerminator()
}

// isTracked reports whether the graph can express a write of a physical register.
func isTracked(r mir.Reg) bool {
	return r == mir.SCC || r == mir.M0 || r == mir.Mode || r.Overlaps(mir.VCC) || r.Unit() == mir.UnitNull
}

func (b *builder) startRegion(block *mir.Block, after *mir.Instr) {
	b.region = region{block: block, after: after, first: int32(len(b.nodes)), entry: b.current}
	b.m0, b.mode = shared{none, b.m0.readers[:0]}, shared{none, b.mode.readers[:0]}
	b.memoryOrder.reset()
}

// endRegion keeps, of the values that the region reads, those that die in it.
func (b *builder) endRegion() {
	r := &b.region
	if r.end = int32(len(b.nodes)); r.end == r.first {
		return
	}
	kept := b.nodes[r.first].mortal
	for id := r.first; id < r.end; id++ {
		n, end := &b.nodes[id], int32(len(b.mortal))
		if id+1 < r.end {
			end = b.nodes[id+1].mortal
		}
		read := b.mortal[n.mortal:end]
		n.mortal = kept
		for _, v := range read {
			if b.diesIn[v] == r.first+1 {
				b.mortal[kept] = v
				kept++
			}
		}
	}
	b.mortal, b.regions = b.mortal[:kept], append(b.regions, *r)
}

// advance updates the pressure, and returns the part of it that the step defines.
func (b *builder) advance(step *live.Step) (defines pressure) {
	for _, use := range step.Uses {
		if use.Last {
			b.current = b.current.minus(b.weight(use.Value))
		}
	}
	for _, def := range step.Defs {
		if !def.Last {
			defines = defines.plus(b.weight(def.Value))
		}
	}
	b.current = b.current.plus(defines)
	return defines
}

// takeSteps passes the steps of some instructions, and records them in the last node unless n is nil.
func (b *builder) takeSteps(first, last *mir.Instr, n *node) {
	for in := first; in != last.Next; in = in.Next {
		for ; len(b.steps) > 0 && b.steps[0].In == in; b.steps = b.steps[1:] {
			defines := b.advance(&b.steps[0])
			if n == nil {
				continue
			}
			n.defines = n.defines.plus(defines)
			for _, use := range b.steps[0].Uses {
				if use.Last {
					b.diesIn[use.Value] = b.region.first + 1
				}
				if id := int32(len(b.nodes)); b.lastReader[use.Value] != id {
					b.lastReader[use.Value], b.mortal = id, append(b.mortal, use.Value)
				}
			}
		}
	}
}

func (b *builder) addNode(first, last *mir.Instr) {
	id := int32(len(b.nodes))
	b.nodes = append(b.nodes, node{first: first, last: last, preds: int32(len(b.preds)), mortal: int32(len(b.mortal))})
	b.edgeAt = append(b.edgeAt, none)
	n := &b.nodes[id]
	b.takeSteps(first, last, n)
	for in := first; in != last.Next; in = in.Next {
		d := in.Op.Desc()
		n.issue, n.kinds = n.issue+b.issue(in), n.kinds|kindsOf(d)
		if d.NumDefs > 0 {
			n.latency = max(n.latency, loadLatency(d))
		}
		b.registerEdges(in, id)
		if d.Has(isa.MayLoad|isa.MayStore|isa.SideEffects) && !b.directive(in, id) && !setsFloatMode(in) {
			b.memoryEdges(in, id)
		}
	}
	b.maskEdges(id)
}

// depend adds an edge to the last node.
func (b *builder) depend(on, delay int32) {
	id := int32(len(b.nodes) - 1)
	if on < b.region.first || on == id {
		return
	}
	n := &b.nodes[id]
	if at := b.edgeAt[on]; at >= n.preds {
		b.preds[at].delay = max(b.preds[at].delay, delay)
		return
	}
	b.edgeAt[on], b.preds = int32(len(b.preds)), append(b.preds, edge{on, delay})
	b.nodes[on].succs++
	n.depth = max(n.depth, b.nodes[on].depth+1)
}

func (b *builder) registerEdges(in *mir.Instr, id int32) {
	for _, o := range in.Ops {
		switch {
		case o.Reg.IsVirtual() && o.IsDef():
			b.nodeOf[o.Reg] = id + 1
		case o.Reg.IsVirtual():
			if def := b.nodeOf[o.Reg] - 1; def >= b.region.first {
				b.depend(def, max(b.nodes[def].latency, b.gap(b.f.DefOf(o.Reg), in, b.f.BankOf(o.Reg).IsScalar())))
			}
		case o.Reg == mir.M0:
			b.share(&b.m0, id, o.IsDef())
		case o.Reg == mir.Mode:
			b.share(&b.mode, id, o.IsDef())
		}
	}
	if in.Op.Desc().ImplicitUses&isa.Mode != 0 {
		b.share(&b.mode, id, false)
	}
}

func (b *builder) share(r *shared, id int32, writes bool) {
	b.depend(r.writer, 0)
	if !writes {
		r.readers = append(r.readers, id)
		return
	}
	for _, reader := range r.readers {
		b.depend(reader, 0)
	}
	r.writer, r.readers = id, r.readers[:0]
}

// invertEdges fills succs. Until then the succs of a node count its successors.
func (b *builder) invertEdges() {
	total := int32(0)
	for id := range b.nodes {
		total += b.nodes[id].succs
		b.nodes[id].succs = total
	}
	b.succs = slab.Zeroed(b.succs, int(total))
	for id := int32(len(b.nodes) - 2); id >= 0; id-- {
		for _, e := range b.predsOf(id) {
			pred := &b.nodes[e.node]
			pred.succs--
			b.succs[pred.succs] = edge{id, e.delay}
		}
	}
}

// setsFloatMode reports whether an instruction's only effect is on rounding and denormals.
func setsFloatMode(in *mir.Instr) bool {
	const hardwareRegisterMask, modeRegister = 63, 1
	return in.Op == isa.S_DENORM_MODE || in.Op == isa.S_ROUND_MODE ||
		in.Op == isa.S_SETREG_IMM32_B32 && in.Field(isa.Imm)&hardwareRegisterMask == modeRegister
}
