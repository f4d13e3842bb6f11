// Package isel selects machine instructions for generic MIR whose banks are legal.
//
// It walks backwards, so an instruction is met before those that make its operands, and can absorb them:
// a negation becomes a source modifier, an addition an offset, a shift and an add one instruction. What
// no selected instruction reads is dropped unselected. Moves are never selected, as operands look
// through them to a register or a part of one. Plain operations come from the table in package rules.
//
// Every boolean becomes a lane mask. One that the scalar unit computes is all ones or all zeros, and a
// reader that needs it in SCC repeats the comparison just before itself, so SCC is never live for long.
package isel

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/knownbits"
	"github.com/gfxc/gfxc/core/internal/generic/rules"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass is instruction-select.
type Pass struct {
	mir.Builder
	t     *target.Target
	flow  *mir.Flow
	known *knownbits.Table

	// These are indexed by the registers that the function came with.
	generic []*mir.Instr // the definition before selection
	uses    []int32
	needed  []bool

	// maskedLoops has, by cycle, the innermost loop round it that ends in SI_LOOP. It is empty if there is none.
	maskedLoops []int32

	shared  map[sharedKey]*mir.Instr
	hoisted []int32      // by block: the dwords that the loop after it has asked for
	raised  []*mir.Instr // by instruction: the one that it was last moved up to
	// Instructions from firstNew on are selected ones, and those from firstOfVisit on are for the one at hand.
	firstNew, firstOfVisit int32
	visiting               *mir.Block
	carryOnly              *mir.Instr // an addition whose carry the next instruction takes straight from SCC
}

// Run selects a function.
func (p *Pass) Run(f *mir.Func) {
	p.Builder, p.t, p.flow = mir.Builder{F: f}, f.Target, f.Flow()
	p.known = mir.Shared[knownbits.Table](f)
	p.known.Compute(f)
	p.uses = f.CountUses(p.uses)
	p.needed = slab.Zeroed(p.needed, len(f.Regs))
	p.generic = slab.Zeroed(p.generic, len(f.Regs))
	for r := range f.Regs {
		p.generic[r] = f.Regs[r].Def
	}
	p.findMaskedLoops()
	if p.shared == nil {
		p.shared = map[sharedKey]*mir.Instr{}
	}
	clear(p.shared)
	p.hoisted = slab.Zeroed(p.hoisted, f.NumBlocks())
	p.firstNew, p.carryOnly, p.raised = int32(f.NumInstrs()), nil, p.raised[:0]
	f.Has |= mir.BanksLegal | mir.Selected

	for _, b := range f.Blocks {
		for phi := b.First; phi.IsPhi(); phi = phi.Next {
			p.phi(phi)
		}
	}
	for _, b := range slices.Backward(f.Blocks) {
		for in := b.Last; in != nil && !in.IsPhi(); {
			previous := in.Prev
			if in.ID < p.firstNew {
				p.visit(in)
			}
			in = previous
		}
	}
	for r := range f.Regs {
		info := &f.Regs[r]
		if info.Type == mir.S1 {
			info.Bank = mir.LaneMask
		}
		if info.Type != 0 {
			info.Dwords, info.Type = uint8(f.Dwords(mir.Use(mir.Reg(r)))), 0
		}
	}
}

func (p *Pass) visit(in *mir.Instr) {
	if in.IsRemovable() && !slices.ContainsFunc(in.Ops, func(o mir.Operand) bool { return o.IsDef() && p.isNeeded(o.Reg) }) {
		in.Remove()
		return
	}
	p.Builder, p.visiting, p.firstOfVisit = p.F.Before(in), in.Block, int32(p.F.NumInstrs())
	if in.Op.IsGeneric() {
		p.selectGeneric(in)
		if in.Op == isa.G_FMUL || in.Op == isa.G_FADD {
			p.F.DefOf(in.Dst()).Flags |= in.Flags & mir.NoSignedZeros // folding needs it for omod
		}
		in.Remove()
	} else {
		p.adopt(in)
	}
}

func (p *Pass) isNeeded(r mir.Reg) bool { return p.isOld(r) && p.needed[r] }

func (p *Pass) isOld(r mir.Reg) bool { return r.IsVirtual() && int(r) < len(p.generic) }

func (p *Pass) findMaskedLoops() {
	cycles := &p.flow.Cycles
	p.maskedLoops = p.maskedLoops[:0]
	for _, b := range p.F.Blocks {
		if loop := cycles.Of(b.ID); loop != graph.None && b.Terminator().Is(isa.SI_LOOP) {
			if len(p.maskedLoops) == 0 {
				p.maskedLoops = slab.Filled(p.maskedLoops, len(cycles.All), graph.None)
			}
			p.maskedLoops[loop] = loop
		}
	}
	for loop, masked := range slices.Backward(p.maskedLoops) {
		if parent := cycles.All[loop].Parent; masked == graph.None && parent != graph.None {
			p.maskedLoops[loop] = p.maskedLoops[parent]
		}
	}
}

// defOf returns the generic instruction that made a register, if the current block may look through it.
// After a loop that lanes leave at different times it may not: a uniform operand has gone on changing.
func (p *Pass) defOf(r mir.Reg) *mir.Instr {
	if !p.isOld(r) {
		return nil
	}
	in := p.generic[r]
	if len(p.maskedLoops) > 0 && in != nil && in.Block != nil && in.Block != p.Block {
		cycles := &p.flow.Cycles
		if loop := cycles.Of(in.Block.ID); loop != graph.None && !cycles.Contains(p.maskedLoops[loop], p.Block.ID) {
			return nil
		}
	}
	return in
}

// def is defOf for an instruction that has an opcode.
func (p *Pass) def(r mir.Reg, op isa.Op) *mir.Instr {
	if in := p.defOf(r); in.Is(op) {
		return in
	}
	return nil
}

// absorbable is def for an instruction that its one reader, the instruction at hand, may as well do itself.
func (p *Pass) absorbable(r mir.Reg, op isa.Op) *mir.Instr {
	in := p.def(r, op)
	if in == nil || p.uses[r] != 1 || p.flow.Cycles.Of(in.Block.ID) != p.flow.Cycles.Of(p.Block.ID) {
		return nil
	}
	return in
}

func (p *Pass) typeOf(r mir.Reg) mir.Type { return p.F.Regs[r].Type }

func (p *Pass) isScalar(r mir.Reg) bool { return p.F.BankOf(r) == mir.SGPR }

func (p *Pass) cannotSelect(in *mir.Instr) {
	construct := in.Op.String()
	if in.NumDefs() > 0 {
		construct += " of type " + p.typeOf(in.Dst()).String()
	}
	p.F.Unsupported(in.Pos, construct)
}

// emit inserts a machine instruction whose operands are final.
func (p *Pass) emit(op isa.Op, operands ...mir.Operand) *mir.Instr {
	in := p.Machine(op, operands...)
	p.finish(in)
	return in
}

// finish notes what an instruction reads. A write of SCC is dead until a reader says otherwise.
func (p *Pass) finish(in *mir.Instr) {
	for i := range in.Ops {
		if o := &in.Ops[i]; o.IsDef() && o.Reg == mir.SCC {
			o.Flags |= mir.FlagDead
		} else if !o.IsDef() && p.isOld(o.Reg) {
			p.needed[o.Reg] = true
		}
	}
}

func (p *Pass) temporary(bank mir.Bank, dwords int) mir.Reg { return p.F.NewVirtual(bank, dwords) }

func (p *Pass) newMask() mir.Reg { return p.temporary(mir.LaneMask, p.t.MaskDwords()) }

func (p *Pass) selectGeneric(in *mir.Instr) {
	switch in.Op {
	case isa.G_BR:
		p.emit(isa.S_BRANCH, in.Ops[0])
	case isa.G_BRCOND:
		p.setSCC(in.Reg(0))
		p.emit(isa.S_CBRANCH_SCC1, in.Ops[1])
	case isa.G_FENCE:
		p.Emit(isa.ATOMIC_FENCE, in.Ops...).Mem = in.Mem
	case isa.G_LOAD, isa.G_ZEXTLOAD, isa.G_SEXTLOAD:
		p.load(in)
	case isa.G_STORE:
		p.store(in)
	case isa.G_DYN_STACKALLOC:
		p.growStack(in)
	case isa.G_GLOBAL_VALUE:
		p.symbolAddress(in)
	case isa.G_AMDGPU_READANYLANE:
		p.readAnyLane(in.Dst(), p.operand(in.Reg(1)))
	case isa.G_ICMP, isa.G_FCMP:
		p.compare(in)
	case isa.G_EXTRACT_VECTOR_ELT, isa.G_INSERT_VECTOR_ELT:
		p.indexed(in)
	case isa.G_SELECT:
		p.choose(in)
	case isa.G_UADDO, isa.G_USUBO, isa.G_UADDE, isa.G_USUBE:
		p.carry(in)
	default:
		p.selectValue(in)
	}
}

func (p *Pass) selectValue(in *mir.Instr) {
	switch {
	case in.NumDefs() == 0:
		p.cannotSelect(in)
	case in.Has(isa.MayStore):
		p.atomic(in)
	case in.Op == isa.G_IMPLICIT_DEF || in.Op == isa.G_CONSTANT || in.Op == isa.G_FCONSTANT || in.Op == isa.G_FRAME_INDEX:
		p.move(in.Dst(), p.operand(in.Dst()))
	case rules.IsMove(p.F, in):
		p.regroup(in)
	case p.typeOf(in.Dst()) == mir.S1:
		p.boolean(in)
	case p.convert(in) || p.floatOperation(in):
	case p.typeOf(in.Dst()).Bits() == 64 && p.wide(in):
	case p.isScalar(in.Dst()):
		p.scalar(in)
	default:
		p.vector(in)
	}
}

// byRule selects an instruction from the table.
func (p *Pass) byRule(in *mir.Instr, sources ...mir.Reg) {
	rule, scalar := rules.Find(p.F, in), p.isScalar(in.Dst())
	if rule == nil || scalar && !rule.Scalar.On(p.t) || !scalar && !rule.Vector.On(p.t) {
		p.cannotSelect(in)
	}
	if scalar {
		p.salu(rule.Scalar, in.Dst(), sources...)
		return
	}
	if rule.Flags&rules.Reversed != 0 {
		sources[0], sources[1] = sources[1], sources[0]
	}
	if rule.Flags&rules.Repeated != 0 {
		sources = append(sources, sources[1])
	}
	selected := p.valu(rule.Vector, in.Dst(), sources...)
	if rule.Flags&rules.Clamped != 0 {
		selected.Set(isa.Clamp, 1)
	}
}

// sourcesOf appends the registers that a generic instruction with one result reads.
func sourcesOf(buffer []mir.Reg, in *mir.Instr) []mir.Reg {
	for _, o := range in.Ops[1:] {
		buffer = append(buffer, o.Reg)
	}
	return buffer
}

func toIndex(b bool) int {
	if b {
		return 1
	}
	return 0
}
