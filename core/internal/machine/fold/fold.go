// Package fold removes the moves that selection leaves, and the code that nothing needs. It takes and
// gives selected code in SSA form.
//
// Pass is si-fold-operands. It walks the blocks in reverse postorder, so that it meets each definition
// before its uses, and works from the use: it traces an operand back through copies, parts and
// REG_SEQUENCE, puts the constant or the SGPR that it finds in the operand's place if the target allows,
// and evaluates the instruction if that leaves nothing to compute. Peepholes that need exact counts of
// uses follow. DeadCode is dead-mi-elimination.
//
// A copy from an SGPR to a VGPR keeps, for each lane, the value of the last trip of a loop that the
// lane made. So it is never traced from a use outside the loop in which the SGPR changes.
package fold

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass folds operands.
type Pass struct {
	f    *mir.Func
	t    *target.Target
	flow *mir.Flow
	// regs is indexed by virtual register. readLater tells, by instruction ID, whether SCC and VCC are live after it.
	regs      []regFacts
	readLater []isa.Implicit
	ops       []mir.Operand
	unused    []*mir.Instr
	peephole
}

type regFacts struct {
	uses int32
	// opaque marks a register that is never traced: pasted MIR defines it twice, or its class is not
	// a plain run of dwords.
	opaque  bool
	defined bool
	// pinned marks a register that some use needs whatever its value.
	pinned bool
	// extended marks a register that has gained a use, so that its "killed" flags are stale.
	extended bool
	// toScalar marks a constant in a VGPR that an SGPR could hold.
	toScalar bool
	// stretch numbers the run of instructions with one EXEC and one MODE in which the register is defined.
	stretch int32
	// chosenBy is the instruction whose SCC the register's definition reads.
	chosenBy *mir.Instr
}

// Run folds the operands of a function.
func (p *Pass) Run(f *mir.Func) {
	p.f, p.t, p.flow = f, f.Target, f.Flow()
	p.survey()
	p.keepAccumulators()
	for _, id := range p.flow.RPO {
		for in := f.Block(id).FirstNonPhi(); in != nil; in = in.Next {
			p.fold(in)
		}
	}
	for _, id := range p.flow.RPO {
		p.finishBlock(f.Block(id))
	}
	p.scalarizeConstants()
	if f.Pasted != nil {
		p.clearKills()
	}
}

func (p *Pass) survey() {
	f := p.f
	p.regs = slab.Zeroed(p.regs, len(f.Regs))
	p.readLater = slab.Zeroed(p.readLater, f.NumInstrs())
	for _, b := range f.Blocks {
		var live isa.Implicit
		if isLiveOut(f, b, mir.SCC) {
			live |= isa.SCC
		}
		if isLiveOut(f, b, mir.VCC) {
			live |= isa.VCC
		}
		for in := b.Last; in != nil; in = in.Prev {
			p.readLater[in.ID] = live
			live = p.surveyOperands(in, live)
		}
	}
	if f.Pasted != nil {
		for r := range f.Regs {
			p.regs[r].opaque = p.regs[r].opaque || !isPlain(f, mir.Reg(r))
		}
	}
}

// surveyOperands returns which of SCC and VCC are live before an instruction.
func (p *Pass) surveyOperands(in *mir.Instr, live isa.Implicit) isa.Implicit {
	var read isa.Implicit
	for i, o := range in.Ops {
		switch {
		case o.Reg.IsVirtual():
			p.note(in, i)
		case o.Reg == mir.SCC && o.IsDef():
			live &^= isa.SCC
		case o.Reg == mir.SCC:
			read |= isa.SCC
		case o.Reg == p.f.VCC() && o.IsDef():
			live &^= isa.VCC
		case o.Reg.Overlaps(mir.VCC) && !o.IsDef():
			read |= isa.VCC
		}
	}
	return live | read
}

func (p *Pass) note(in *mir.Instr, i int) {
	o := in.Ops[i]
	facts := &p.regs[o.Reg]
	if o.IsDef() {
		facts.opaque, facts.defined = facts.opaque || facts.defined || !o.Sub.IsWhole(), true
		return
	}
	facts.uses++
	if operands := in.Op.Desc().Operands; i < len(operands) && operands[i].Files&isa.Literal == 0 {
		facts.pinned = true
	}
}

// isPlain reports whether a register of pasted MIR has a class of whole dwords.
func isPlain(f *mir.Func, r mir.Reg) bool {
	class := className(f, r)
	return f.Regs[r].Dwords != 0 && class != "vreg_1" && !strings.HasSuffix(class, "16") && !strings.Contains(class, "_16_")
}

func className(f *mir.Func, r mir.Reg) string { return f.Strings[f.Regs[r].Class] }

func (p *Pass) fold(in *mir.Instr) {
	if in.Op == isa.OPAQUE || in.Op.IsGeneric() || !p.forwardOperands(in) {
		return
	}
	switch {
	case in.Op == isa.REG_SEQUENCE:
		p.collapse(in)
	case in.Op == isa.COPY && p.f.BankOf(in.Dst()) == mir.AGPR:
		p.gatherAccumulator(in)
	case in.Op == isa.COPY:
		p.copyFromScalar(in)
	case in.Op.IsMachine() && !p.simplify(in):
		p.foldSources(in)
	}
}

// finishBlock does what would have hidden something from the first walk, or what that walk came too early for.
func (p *Pass) finishBlock(b *mir.Block) {
	p.endStretch()
	for in := b.First; in != nil; in = in.Next {
		switch {
		case in.Block == nil:
		case in.Op == isa.PHI:
			p.forwardOperands(in)
		case in.Op == isa.COPY:
			p.materialize(in)
		}
		if in.Block != nil {
			p.combine(in)
		}
	}
}

// newReg returns a register with one use.
func (p *Pass) newReg(bank mir.Bank, dwords int) mir.Reg {
	p.regs = append(p.regs, regFacts{uses: 1})
	return p.f.NewVirtual(bank, dwords)
}

// setUse makes an operand, which is no definition, something else.
func (p *Pass) setUse(slot *mir.Operand, o mir.Operand) {
	p.hold(o)
	p.drop(*slot)
	*slot = o
}

// drop counts a use as gone. A move that has no more goes at once, which keeps the counts exact.
func (p *Pass) drop(o mir.Operand) {
	p.release(o)
	for len(p.unused) > 0 {
		in := p.unused[len(p.unused)-1]
		p.unused = p.unused[:len(p.unused)-1]
		in.Remove()
		for _, o := range in.Ops {
			p.release(o)
		}
	}
}

func (p *Pass) release(o mir.Operand) {
	if !o.Reg.IsVirtual() || o.IsDef() {
		return
	}
	p.regs[o.Reg].uses--
	if def := p.def(o.Reg); p.regs[o.Reg].uses == 0 && def != nil && (isMove(def) || def.Op == isa.REG_SEQUENCE) {
		p.unused = append(p.unused, def)
	}
}

// erase removes an instruction whose work another has taken over.
func (p *Pass) erase(in *mir.Instr) {
	in.Remove()
	for _, o := range in.Ops {
		p.drop(o)
	}
}

func (p *Pass) hold(o mir.Operand) {
	if o.Reg.IsVirtual() && !o.IsDef() {
		p.regs[o.Reg].uses++
		p.regs[o.Reg].extended = true
	}
}

// become turns an instruction into a move or a copy to its first result.
func (p *Pass) become(in *mir.Instr, op isa.Op, source mir.Operand) {
	p.hold(source)
	for _, o := range in.Ops {
		p.drop(o)
	}
	in.Op, in.Flags = op, 0
	dst := in.Ops[0]
	dst.Flags &^= mir.FlagEarlyClobber
	p.f.SetOps(in, dst, source)
}

// mayLoseCarry reports whether an instruction can take a short form, which puts any lane mask in VCC.
// That is so if it makes none, or if nothing reads its carry and VCC is free.
func (p *Pass) mayLoseCarry(in *mir.Instr) bool {
	mask := in.Op.Index(isa.SDst)
	return mask < 0 || mask > 0 && in.Reg(mask).IsVirtual() && p.regs[in.Reg(mask)].uses == 0 && p.readLater[in.ID]&isa.VCC == 0
}

// hasDefaultFields reports whether an instruction has no modifiers.
func hasDefaultFields(in *mir.Instr) bool {
	for i, slot := range in.Op.Desc().Operands {
		if slot.Files == isa.Field && in.Ops[i].Imm != int64(slot.Default) {
			return false
		}
	}
	return true
}

func (p *Pass) clearKills() {
	for _, b := range p.f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			for i, o := range in.Ops {
				if o.Reg.IsVirtual() && p.regs[o.Reg].extended {
					in.Ops[i].Flags &^= mir.FlagKilled | mir.FlagDead
				}
			}
		}
	}
}
