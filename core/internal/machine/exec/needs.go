package exec

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// A strict mark asks for a value as if all that leads to it ran in more lanes. That shows only where
// an instruction reads other lanes, so two dataflows find the little that has to: forwards, which
// values are wide, that is, depend on other lanes; backwards, in which lanes each value is needed.
//
// Pure instructions are repeated in the stretch of their reader. A root has a stretch at its own
// place: an instruction that cannot be repeated, such as a load or a phi, or a value that one of those reads.

type need uint8

const (
	unneeded need = iota
	inActiveLanes
	inOtherLanes
)

// A node is an instruction of the input.
type node struct {
	in    *mir.Instr
	block *mir.Block
	// sources has the writer of each operand that has one.
	sources []*node
	// place follows the layout. A new span starts at each block and after each call.
	place, span int
	// until is the last node at which a stretch reads the value.
	until *node
	need  need
	// allLanes is set for whole-wave mode, and clear where the active quads will do.
	allLanes bool
	// vector and mask tell what kinds of register the instruction writes.
	vector, mask, pure, wide bool
	// isBallot is set if it reads a lane mask as a number. As in llc, a ballot of true stays the active lanes.
	isBallot bool
	// isParameter is set for a parameter load whose quads may have lanes that are off.
	isParameter bool
	root, held  bool
	// gathered is the last stretch that took the node.
	gathered *stretch
}

func (n *node) isMark() bool { return n.in.Op == isa.SI_STRICT_WWM || n.in.Op == isa.SI_STRICT_WQM }

func (n *node) isArgument() bool {
	return n.in.IsArrival() && n.in.Reg(1).Unit().Bank() == mir.VGPR && n.sources[1] == nil
}

// lasts reports whether a held value keeps its VGPRs for the whole function.
func (n *node) lasts() bool { return n.until.span != n.span || n.isArgument() }

// crosses reports whether an instruction reads other lanes. v_readfirstlane is mostly the compiler's
// own, on a uniform value, and counts only on a wide one.
func (n *node) crosses() bool {
	in := n.in
	return n.isBallot || in.Op.IsMachine() && in.Has(isa.Convergent) && !in.Has(isa.MayStore|isa.SideEffects) &&
		(in.Op != isa.V_READFIRSTLANE_B32 || n.wide)
}

// isRepeated reports whether a stretch computes a value, unless the value has a stretch of its own.
func (n *node) isRepeated() bool {
	return n.pure && (n.need == inOtherLanes || n.wide && n.in.Op != isa.SI_SET_INACTIVE)
}

func (n *node) readsParameter(i int) bool {
	source := n.sources[i]
	return source != nil && source.isParameter && (n.in.Op.Desc().Encoding == isa.VINTERP || n.crosses() && i == n.in.Op.Index(isa.Src0))
}

// link makes the nodes. diverged tells, by place in the layout, whether a block may run with lanes off.
func (w *widener) link(diverged []int32) {
	f, span, lacksLanes := w.f, 0, !w.f.ABI.IsEntry()
	w.byID, w.last = make([]*node, f.NumInstrs()), make([]*node, f.NumBlocks())
	for i, block := range f.Blocks {
		span++
		for in := block.First; in != nil; in = in.Next {
			n := &node{in: in, block: block, place: len(w.nodes), span: span, sources: make([]*node, len(in.Ops))}
			n.classify(f)
			n.isParameter = in.Op.Desc().Encoding == isa.LDSDIR && (lacksLanes || diverged[i] > 0)
			w.nodes, w.byID[in.ID], w.last[block.ID] = append(w.nodes, n), n, n
			lacksLanes = lacksLanes || in.Op == isa.SI_KILL
			if in.Op == isa.SI_CALL {
				w.calls, span = true, span+1
			}
		}
	}
	writers := make([]*node, mir.NumUnits)
	for _, n := range w.nodes {
		for i, o := range n.in.Ops {
			if def := f.DefOf(o.Reg); def != nil && o.IsUse() && o.Flags&mir.FlagUndef == 0 {
				n.sources[i] = w.byID[def.ID]
			} else if o.IsUse() && o.Reg.IsPhysical() && !o.Reg.Overlaps(mir.EXEC) {
				n.sources[i] = writers[o.Reg.Unit()]
			}
		}
		for _, o := range n.in.Ops {
			for i := 0; o.IsDef() && o.Reg.IsPhysical() && i < o.Reg.Dwords(); i++ {
				writers[o.Reg.Part(i, 1).Unit()] = n
			}
		}
		if n.in.Op == isa.SI_SET_INACTIVE {
			n.sources[1] = nil // the active lanes compute it as they would anyway
			if _, ok := constant(f, n.in.Ops[2]); ok {
				n.sources[2] = nil
			}
		}
	}
}

func (n *node) classify(f *mir.Func) {
	in, readsExec, readsMask := n.in, false, false
	n.pure = !in.IsPhi() && !in.Has(isa.MayLoad|isa.MayStore|isa.SideEffects) && in.Op != isa.INLINEASM &&
		in.Op != isa.SI_WAVE_REDUCE && in.Op != isa.SI_WQM_VOTE && in.Op != isa.SI_IF_BREAK
	for i, o := range in.Ops {
		switch bank := f.BankOf(o.Reg); {
		case o.IsDef():
			n.vector, n.mask = n.vector || bank.IsVector(), n.mask || bank == mir.LaneMask || o.Reg.Overlaps(mir.VCC)
		case o == mir.Use(f.Exec()):
			readsExec = true
			continue
		case bank == mir.LaneMask:
			_, isConstant := constant(f, o)
			slots := in.Op.Desc().Operands
			readsMask, n.isBallot = true, n.isBallot || !isConstant && (i >= len(slots) || slots[i].Files&isa.LaneMask == 0)
		}
		n.pure = n.pure && (!o.Reg.IsPhysical() || o.Flags&mir.FlagDead != 0)
	}
	// A merge of booleans by EXEC has to see the lanes that took its edge.
	n.pure = n.pure && !(n.mask && readsMask && readsExec)
	n.isBallot = n.isBallot && n.pure && !n.mask && !n.isMark()
}

func (w *widener) findWide() {
	isWide := func(n *node) bool { return n != nil && n.wide }
	for again := true; again; {
		again = false
		for _, n := range w.nodes {
			passes := !n.isMark() && !n.in.Has(isa.MayStore|isa.SideEffects) || n.in.Op == isa.INLINEASM
			if !n.wide && (n.in.Op == isa.SI_SET_INACTIVE || n.crosses() || passes && slices.ContainsFunc(n.sources, isWide)) {
				n.wide, again = true, true
			}
		}
	}
}

func (w *widener) findNeeds() {
	for again := true; again; {
		again = false
		for _, n := range slices.Backward(w.nodes) {
			if n.isParameter { // it writes whole quads, whoever reads it
				n.need = inOtherLanes
			}
			if n.isMark() {
				n.need, n.allLanes = max(n.need, inActiveLanes), n.allLanes || n.in.Op == isa.SI_STRICT_WWM
			}
			w.place(n)
			for i, source := range n.sources {
				if source == nil {
					continue
				}
				need, until, allLanes, root := source.need, source.until, source.allLanes, source.root
				w.ask(n, i)
				again = again || need != source.need || until != source.until || allLanes != source.allLanes || root != source.root
			}
		}
	}
}

// place decides whether a node needs a stretch of its own whoever reads it, and whether its value is held.
func (w *widener) place(n *node) {
	in := n.in
	switch {
	case n.need == unneeded:
	case in.Op == isa.SI_SET_INACTIVE:
		n.root = n.root || n.need == inOtherLanes && n.until != nil && n.until.block != n.block
	case !n.pure && (n.crosses() || n.vector && n.need == inOtherLanes):
		if in.Op != isa.INLINEASM && in.Has(isa.MayStore|isa.SideEffects) || !in.IsPhi() && !n.isArgument() && hasFixedVector(in) {
			refuse(in.Pos, "other lanes of its result are read; pass that through llvm.amdgcn.set.inactive")
		}
		n.root = true
	}
	n.held = n.root && n.vector && n.need == inOtherLanes
	if n.held && n.until == nil {
		n.until = n
	}
}

// hasFixedVector reports whether an instruction names a VGPR that the allocator also uses.
func hasFixedVector(in *mir.Instr) bool {
	return slices.ContainsFunc(in.Ops, func(o mir.Operand) bool { return o.Reg.IsPhysical() && o.Reg.Unit().Bank().IsVector() })
}

// ask passes on to one of a node's sources what the node needs of it.
func (w *widener) ask(n *node, i int) {
	source, wanted, at := n.sources[i], inActiveLanes, n.until
	if n.readsParameter(i) {
		source.until = later(source.until, n)
	}
	if n.need == unneeded || n.in.Op == isa.SI_SET_INACTIVE && n.need != inOtherLanes {
		return
	}
	bank := w.f.BankOf(n.in.Reg(i))
	isMask := bank == mir.LaneMask || n.in.Reg(i).Overlaps(mir.VCC)
	inStretch := n.root || n.isRepeated()
	readsOthers := n.need == inOtherLanes || n.crosses() || isMask && n.isMark()
	if readsOthers && (isMask || bank.IsVector() && inStretch) {
		wanted = inOtherLanes
	}
	source.need, source.allLanes = max(source.need, wanted), source.allLanes || n.allLanes
	switch {
	case n.root && n.in.IsPhi():
		at = w.last[w.f.BlockOf(n.in.Ops[i+1]).ID]
	case n.root:
		at = n
	}
	if inStretch {
		source.until = later(source.until, at)
	}
	// The active lanes read the source's own register, so they must find the value there.
	if !inStretch || n.isMark() || n.in.IsPhi() {
		source.root = source.root || source.isRepeated() && (source.wide || isMask && readsOthers) && source.in.Op != isa.SI_SET_INACTIVE
	}
}

func later(a, b *node) *node {
	if a == nil || b != nil && b.place > a.place {
		return b
	}
	return a
}
