// Package verify checks that a function in machine IR keeps the promises of its properties: its edges
// agree with its branches, definitions dominate uses, generic types fit their opcodes, and machine
// instructions have operands that the target can encode. It changes nothing.
//
// Pasted MIR is often looser than that. Baseline records its faults, so that Run reports only those
// that a pass has added.
package verify

import (
	"fmt"
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/mir/text"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// Verifier checks functions. The zero Verifier is ready, and it reuses its storage.
type Verifier struct {
	f *mir.Func
	// excused holds the faults of the input that excusedFor was read from.
	excused    map[fault]bool
	excusedFor any
	recording  bool
	first      *diag.Message

	// defs is indexed by virtual register, order by instruction ID and inLayout by block ID.
	defs     []*mir.Instr
	order    []int32
	inLayout []bool
	block    *mir.Block
}

// fault is a broken rule, named by the format of its message, at an instruction or else at a block.
type fault struct {
	rule         string
	block, instr int32
}

// Baseline records the faults of a function that has just been read.
func (v *Verifier) Baseline(f *mir.Func) {
	v.excused, v.excusedFor, v.recording = map[fault]bool{}, f.Pasted, true
	v.check(f)
	v.recording = false
}

// Run returns the first fault of a function, or nil.
func (v *Verifier) Run(f *mir.Func) *diag.Message {
	if f.Pasted != v.excusedFor {
		v.excused, v.excusedFor = nil, nil
	}
	v.check(f)
	return v.first
}

// report notes a fault of an instruction or, if that is nil, of the current block.
func (v *Verifier) report(in *mir.Instr, rule string, args ...any) {
	key, pos := fault{rule, v.block.ID, -1}, v.f.Pos
	if in != nil {
		key, pos = fault{rule, -1, in.ID}, in.Pos
	}
	if v.recording {
		v.excused[key] = true
	}
	if v.first != nil || v.excused[key] {
		return
	}
	v.first = diag.Errorf(pos, "in bb.%d of %s, %s", v.block.ID, v.f.Name, fmt.Sprintf(rule, args...))
	if in != nil {
		v.first.Text += ": " + text.InstrString(v.f, in)
	}
}

func (v *Verifier) check(f *mir.Func) {
	v.f, v.first = f, nil
	v.defs = slab.Zeroed(v.defs, len(f.Regs))
	v.order = slab.Zeroed(v.order, f.NumInstrs())
	v.inLayout = slab.Zeroed(v.inLayout, f.NumBlocks())
	for _, v.block = range f.Blocks {
		v.index(v.block)
	}
	for i, b := range f.Blocks {
		v.block = b
		v.edges(b, i)
		v.layout(b)
		for in := b.First; in != nil; in = in.Next {
			v.instr(in)
		}
		v.localRegister(b, mir.SCC, "SCC")
		if f.Has&mir.Allocated == 0 {
			v.localRegister(b, mir.M0, "M0")
		}
	}
}

// index numbers a block's instructions and finds the definitions among them.
func (v *Verifier) index(b *mir.Block) {
	if v.inLayout[b.ID] {
		v.report(nil, "the block is in the layout twice")
	}
	v.inLayout[b.ID] = true
	var previous *mir.Instr
	for in, n := b.First, int32(1); in != nil; previous, in, n = in, in.Next, n+1 {
		if v.order[in.ID] != 0 {
			panic("an instruction is linked in twice")
		}
		if v.order[in.ID] = n; in.Block != b || in.Prev != previous {
			v.report(in, "the instruction's links are broken")
		}
		for _, o := range in.Ops {
			if !o.IsDef() || !o.Reg.IsVirtual() {
				continue
			}
			if v.defs[o.Reg] != nil && v.f.Has&mir.SSA != 0 {
				v.report(in, "%%%d is defined twice", o.Reg-1)
			}
			v.defs[o.Reg] = in
		}
	}
	if b.Last != previous {
		v.report(nil, "the block's last instruction is not Block.Last")
	}
}

func (v *Verifier) edges(b *mir.Block, place int) {
	if place == 0 && len(b.Preds) > 0 {
		v.report(nil, "the entry block has a predecessor")
	}
	for _, p := range b.Preds {
		if !v.inLayout[p.ID] || !slices.Contains(p.Succs, b) {
			v.report(nil, "the predecessor bb.%d does not lead here", p.ID)
		}
	}
	var next *mir.Block
	if b.Last == nil || !b.Last.EndsFlow() {
		if next = layoutAfter(v.f, place); len(b.Succs) > 0 && v.f.Has&mir.Allocated == 0 {
			v.report(nil, "the block does not end in a branch or a return")
		}
	}
	for _, s := range b.Succs {
		if !v.inLayout[s.ID] || len(s.Preds) < manyEdges && !slices.Contains(s.Preds, b) {
			v.report(nil, "the successor bb.%d does not come from here", s.ID)
		}
		if s != next && !branchesTo(b, s) {
			v.report(nil, "no branch leads to the successor bb.%d", s.ID)
		}
	}
	if next != nil && len(b.Succs) > 0 && !slices.Contains(b.Succs, next) {
		v.report(nil, "the block falls through to bb.%d, which is no successor", next.ID)
	}
}

// manyEdges bounds the searches that would make the check quadratic.
const manyEdges = 64

func layoutAfter(f *mir.Func, place int) *mir.Block {
	if place+1 < len(f.Blocks) {
		return f.Blocks[place+1]
	}
	return nil
}

func branchesTo(b, to *mir.Block) bool {
	for in := b.Last; in != nil && !in.IsPhi(); in = in.Prev {
		// A long branch works its target out before it jumps.
		if slices.Contains(in.Ops, mir.Label(to)) || in.Op == isa.S_SETPC_B64 {
			return true
		}
	}
	return false
}

// layout checks that phis come first and terminators last.
func (v *Verifier) layout(b *mir.Block) {
	terminated := false
	for in := b.FirstNonPhi(); in != nil; in = in.Next {
		if in.IsPhi() {
			v.report(in, "a phi follows another instruction")
		}
		// Waits and no-ops go wherever the hardware needs them.
		if terminated && !in.IsTerminator() && v.f.Has&mir.Allocated == 0 {
			v.report(in, "an instruction follows a terminator")
		}
		terminated = terminated || in.IsTerminator()
	}
}

// localRegister checks that each read of a register sees a write in its own block.
func (v *Verifier) localRegister(b *mir.Block, r mir.Reg, name string) {
	written := slices.Contains(b.LiveIns, r)
	for in := b.First; in != nil; in = in.Next {
		for _, o := range in.Ops {
			if o.Reg == r && o.Flags&(mir.FlagDef|mir.FlagUndef) == 0 && !written && v.f.Has&mir.FrameLowered == 0 {
				v.report(in, "%s is read where nothing in the block has set it, or what did is marked dead", name)
			}
		}
		for _, o := range in.Ops {
			if o.Reg == r && o.IsDef() {
				written = o.Flags&mir.FlagDead == 0
			}
		}
	}
}

func (v *Verifier) instr(in *mir.Instr) {
	has := v.f.Has
	switch {
	case in.Op.IsGeneric() && has&mir.Selected != 0:
		v.report(in, "a generic instruction is left after selection")
	case in.IsControl() && has&mir.ExecLowered != 0:
		v.report(in, "control flow is not lowered")
	case in.IsPhi() && has&mir.Allocated != 0:
		v.report(in, "a phi is left after allocation")
	}
	for i := range in.Ops {
		v.operand(in, i)
	}
	switch {
	case in.IsPhi():
		v.phi(in)
	case in.Op.IsGeneric():
		v.generic(in)
	case in.Op.IsMachine():
		v.machine(in)
	case in.Op == isa.COPY:
		v.copy(in)
	case in.Op == isa.REG_SEQUENCE:
		v.sequence(in)
	}
}

func (v *Verifier) operand(in *mir.Instr, i int) {
	f, o := v.f, in.Ops[i]
	switch {
	case o.Kind == mir.KindBlock && !in.IsPhi() && !slices.Contains(v.block.Succs, f.BlockOf(o)):
		v.report(in, "bb.%d is no successor", o.Imm)
	case o.Kind == mir.KindFrame && f.Has&mir.FrameLowered != 0:
		v.report(in, "a frame operand is left after frame lowering")
	case !o.Reg.IsVirtual():
	case f.Has&mir.Allocated != 0:
		v.report(in, "a virtual register is left after allocation")
	default:
		v.virtual(in, i)
	}
}

func (v *Verifier) virtual(in *mir.Instr, i int) {
	f, o := v.f, in.Ops[i]
	info, number := &f.Regs[o.Reg], o.Reg-1
	switch dwords := f.Dwords(mir.Use(o.Reg)); {
	case dwords == 0:
		v.report(in, "%%%d has no size", number)
	case o.Sub.Offset()+o.Sub.Dwords() > dwords:
		v.report(in, "%%%d has no such part", number)
	case info.Bank == mir.NoBank && f.Has&mir.BanksSelected != 0:
		v.report(in, "%%%d has no bank", number)
	}
	def := v.defs[o.Reg]
	switch {
	case f.Has&mir.SSA == 0 || o.Flags&mir.FlagUndef != 0:
	case o.IsDef():
		if info.Def != def {
			v.report(in, "RegInfo.Def of %%%d is another instruction", number)
		}
	case def == nil:
		v.report(in, "%%%d has no definition", number)
	case !v.reaches(def, in, i):
		v.report(in, "the definition of %%%d does not dominate this use", number)
	}
}

func (v *Verifier) reaches(def, in *mir.Instr, i int) bool {
	at := v.block
	if in.IsPhi() && i+1 < len(in.Ops) {
		at = v.f.BlockOf(in.Ops[i+1])
	} else if def.Block == at {
		return v.order[def.ID] < v.order[in.ID]
	}
	flow := v.f.Flow()
	return !flow.Reachable(at.ID) || flow.Dominates(def.Block, at)
}

func (v *Verifier) phi(in *mir.Instr) {
	preds := v.block.Preds
	if len(in.Ops) != 1+2*len(preds) {
		v.report(in, "the phi does not have one value for each of %d predecessors", len(preds))
		return
	}
	for _, p := range preds[:min(len(preds), manyEdges)] {
		if in.IncomingIndex(p) == 0 {
			v.report(in, "the phi has no value for bb.%d", p.ID)
		}
	}
	f := v.f
	for i := 1; i < len(in.Ops); i += 2 {
		switch o := in.Ops[i]; {
		case !o.Reg.IsVirtual() || !in.Dst().IsVirtual():
			v.report(in, "a phi takes only virtual registers")
		case in.Op == isa.G_PHI && f.TypeOf(o.Reg) != f.TypeOf(in.Dst()), f.Has&mir.Selected != 0 && f.Dwords(o) != f.Dwords(in.Ops[0]):
			v.report(in, "the values of the phi differ in type or width")
		case f.Pasted != nil && f.BankOf(in.Dst()).IsVector(): // llc leaves the copy from an SGPR to a later pass
		case f.Has&mir.BanksLegal != 0 && f.BankOf(o.Reg).IsScalar() != f.BankOf(in.Dst()).IsScalar() &&
			(f.Has&mir.Selected != 0 || f.BankOf(in.Dst()).IsScalar()):
			v.report(in, "the values of the phi differ in bank")
		}
	}
}
