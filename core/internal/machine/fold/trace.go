package fold

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// maxSteps bounds a trace. Copies are folded before their uses, so real chains are much shorter.
const maxSteps = 8

// def returns the only instruction that defines a register, or nil.
func (p *Pass) def(r mir.Reg) *mir.Instr {
	if !r.IsVirtual() || p.regs[r].opaque {
		return nil
	}
	if def := p.f.Regs[r].Def; def != nil && def.Block != nil {
		return def
	}
	return nil
}

// isMove reports whether an instruction only gives its result the value of its second operand. llc
// adds an implicit operand to a copy that must stay.
func isMove(in *mir.Instr) bool {
	switch in.Op {
	case isa.COPY, isa.S_MOV_B32, isa.S_MOV_B64, isa.S_MOV_B64_IMM_PSEUDO, isa.V_MOV_B32_e32, isa.V_MOV_B32_e64,
		isa.V_MOV_B64_PSEUDO, isa.V_MOV_B64_e32, isa.V_ACCVGPR_WRITE_B32_e64, isa.V_ACCVGPR_READ_B32_e64:
		return len(in.Ops) == 2
	}
	return false
}

// part returns some of a register operand, as a plain use.
func (p *Pass) part(o mir.Operand, sub mir.Sub) mir.Operand {
	use := mir.Operand{Tag: mir.Tag{Flags: o.Flags & mir.FlagUndef}, Reg: o.Reg, Sub: o.Sub.Then(sub)}
	if use.Sub == mir.SubDwords(0, p.f.Dwords(mir.Use(o.Reg))) {
		use.Sub = mir.Sub{}
	}
	return use
}

func isWholeDwords(s mir.Sub) bool { return (s.First|s.Halves)&1 == 0 }

// step returns the register that a use was copied from, and the instruction that copied it, or nil.
func (p *Pass) step(o mir.Operand) (mir.Operand, *mir.Instr) {
	def := p.def(o.Reg)
	if def == nil || !isWholeDwords(o.Sub) {
		return o, nil
	}
	var source mir.Operand
	sub := o.Sub
	switch {
	case isMove(def):
		if source = def.Ops[1]; !source.Reg.IsVirtual() || p.f.Dwords(source) != p.f.Dwords(def.Ops[0]) {
			return o, nil
		}
	case def.Op == isa.REG_SEQUENCE && !sub.IsWhole():
		source, sub = p.piece(def, sub)
	}
	if !source.Reg.IsVirtual() || p.regs[source.Reg].opaque || !isWholeDwords(source.Sub) ||
		p.f.BankOf(o.Reg).IsScalar() && !p.f.BankOf(source.Reg).IsScalar() {
		return o, nil
	}
	return p.part(source, sub), def
}

// piece returns the source of a REG_SEQUENCE that holds a part, and the place of the part within it.
func (p *Pass) piece(sequence *mir.Instr, sub mir.Sub) (source mir.Operand, within mir.Sub) {
	for i := 1; i+1 < len(sequence.Ops); i += 2 {
		source, place := sequence.Ops[i], sequence.Ops[i+1].Sub
		if place.First <= sub.First && sub.First+sub.Halves <= place.First+place.Halves &&
			source.Reg != 0 && isWholeDwords(place) && p.f.Dwords(source) == place.Dwords() {
			return source, mir.Sub{First: sub.First - place.First, Halves: sub.Halves}
		}
	}
	return mir.Operand{}, mir.Sub{}
}

// isAligned reports whether a part of a tuple is itself a register that instructions can name.
func (p *Pass) isAligned(o mir.Operand) bool {
	switch offset, dwords := o.Sub.Offset(), o.Sub.Dwords(); {
	case offset == 0 || dwords == 1:
		return true
	case p.f.BankOf(o.Reg).IsVector():
		return offset%2 == 0 || !p.t.Has(target.AlignedVGPRs)
	case dwords == 2:
		return offset%2 == 0
	default:
		return offset%4 == 0
	}
}

func sameFile(a, b mir.Bank) bool { return a == b || a.IsScalar() && b.IsScalar() }

// forwardOperands makes each use name the earliest register of its file that has the value. It reports
// whether any use is a constant or is still defined by a move, without which there is nothing to fold.
func (p *Pass) forwardOperands(in *mir.Instr) (promising bool) {
	slots := in.Op.Desc().Operands
	for i, o := range in.Ops {
		if !o.Reg.IsVirtual() || o.Flags&(mir.FlagDef|mir.FlagImplicit) != 0 || o.Imm != 0 {
			promising = promising || o.IsImm() && i < len(slots) && slots[i].Files != isa.Field
			continue
		}
		promising = promising || in.Op == isa.REG_SEQUENCE || i > 1 && in.Ops[i-1] == o || i > 2 && in.Ops[i-2] == o
		if def := p.def(o.Reg); def == nil || !isMove(def) && def.Op != isa.REG_SEQUENCE {
			continue
		}
		promising = true
		bank, best := p.f.BankOf(o.Reg), o
		for range maxSteps {
			var through *mir.Instr
			if o, through = p.step(o); through == nil {
				break
			}
			if sameFile(bank, p.f.BankOf(o.Reg)) && p.isAligned(o) && p.classAllows(in, i, o) {
				best = o
			}
		}
		if best != in.Ops[i] {
			p.setUse(&in.Ops[i], best)
		}
	}
	return promising
}

// classAllows reports whether llc would take a register of pasted MIR as an operand. Its classes are
// finer than banks, and some operands exclude M0 or EXEC or need a VGPR for certain.
func (p *Pass) classAllows(in *mir.Instr, i int, o mir.Operand) bool {
	class := className(p.f, o.Reg)
	if class == "" || in.Op == isa.COPY {
		return true
	}
	operands := in.Op.Desc().Operands
	if in.Op == isa.PHI || i < len(operands) && operands[i].TiedTo() >= 0 {
		return o.Sub.IsWhole() && class == className(p.f, in.Reg(i))
	}
	switch {
	case o.Sub.IsWhole() && class == className(p.f, in.Reg(i)):
		return true
	case p.f.BankOf(o.Reg).IsVector():
		return !strings.HasPrefix(class, "av_")
	case strings.HasPrefix(class, "sgpr_") || in.Op == isa.REG_SEQUENCE:
		return !strings.Contains(className(p.f, in.Reg(i)), "ccr_")
	}
	return i < len(operands) && operands[i].Role.IsSource() && operands[i].Files&isa.Inline != 0 && operands[i].Files&isa.LaneMask == 0
}

// scalarOf returns the SGPRs that a vector operand was copied from, if they still hold its value in a block.
func (p *Pass) scalarOf(o mir.Operand, use *mir.Block) (mir.Operand, bool) {
	for range maxSteps {
		var through *mir.Instr
		if o, through = p.step(o); through == nil {
			break
		}
		if p.f.BankOf(o.Reg).IsScalar() {
			return o, p.isAligned(o) && p.outlasts(o.Reg, through.Block, use)
		}
	}
	return o, false
}

// outlasts reports whether a use lies in every loop that holds both a copy and the definition of its source.
func (p *Pass) outlasts(source mir.Reg, copied, use *mir.Block) bool {
	def := p.def(source)
	if def == nil || copied == use {
		return true
	}
	cycles := &p.flow.Cycles
	cycle := cycles.Of(copied.ID)
	for cycle != graph.None && !cycles.Contains(cycle, def.Block.ID) {
		cycle = cycles.All[cycle].Parent
	}
	return cycles.Contains(cycle, use.ID)
}

// moved returns the immediate or the frame object that one dword of a register holds.
func (p *Pass) moved(o mir.Operand, dword int) (mir.Operand, bool) {
	if !o.Reg.IsVirtual() || !isWholeDwords(o.Sub) {
		return o, false
	}
	o = p.part(o, mir.SubDwords(dword, 1))
	for range maxSteps {
		def := p.def(o.Reg)
		if def == nil {
			break
		}
		if isMove(def) && def.Ops[1].IsImm() {
			return mir.Imm(int64(int32(def.Ops[1].Imm >> (32 * o.Sub.Offset())))), true
		}
		if isMove(def) && def.Ops[1].Kind == mir.KindFrame {
			return def.Ops[1], p.f.Dwords(def.Ops[0]) == 1
		}
		if o, def = p.step(o); def == nil {
			break
		}
	}
	return o, false
}

// constantOf returns the value of an operand of one or two dwords, sign-extended.
func (p *Pass) constantOf(o mir.Operand) (int64, bool) {
	if !o.Reg.IsVirtual() {
		return o.Imm, o.IsImm()
	}
	if p.f.Dwords(o) > 2 {
		return 0, false
	}
	return p.constantAt(o, 0, p.f.Dwords(o))
}

func (p *Pass) constantAt(o mir.Operand, dword, dwords int) (int64, bool) {
	low, ok := p.moved(o, dword)
	if ok = ok && low.IsImm(); !ok || dwords == 1 {
		return low.Imm, ok
	}
	high, ok := p.moved(o, dword+1)
	return high.Imm<<32 | int64(uint32(low.Imm)), ok && high.IsImm()
}

// collapse turns a REG_SEQUENCE that puts the parts of a register back in their order into a copy.
func (p *Pass) collapse(in *mir.Instr) {
	if !in.Dst().IsVirtual() {
		return
	}
	var whole mir.Operand
	dwords := 0
	for i := 1; i+1 < len(in.Ops); i += 2 {
		source, place := in.Ops[i], in.Ops[i+1].Sub
		if scalar, ok := p.scalarOf(source, in.Block); ok && p.f.BankOf(in.Dst()) == mir.VGPR {
			source = scalar
		}
		if i == 1 {
			whole = source
		}
		if !source.Reg.IsVirtual() || source.Reg != whole.Reg || p.regs[source.Reg].opaque || source.Sub.IsWhole() ||
			!isWholeDwords(place) || place.Offset() != dwords || source.Sub != (mir.Sub{First: whole.Sub.First + place.First, Halves: place.Halves}) {
			return
		}
		dwords += place.Dwords()
	}
	whole = p.part(mir.Use(whole.Reg), mir.SubDwords(whole.Sub.Offset(), dwords))
	if dwords == p.f.Dwords(in.Ops[0]) && p.isAligned(whole) {
		p.become(in, isa.COPY, whole)
	}
}

// copyFromScalar lets a copy to VGPRs read the SGPRs that its source was copied from.
func (p *Pass) copyFromScalar(in *mir.Instr) {
	if in.Dst() == 0 || p.f.BankOf(in.Dst()) != mir.VGPR || p.f.BankOf(in.Reg(1)) != mir.VGPR {
		return
	}
	if scalar, ok := p.scalarOf(in.Ops[1], in.Block); ok {
		p.setUse(&in.Ops[1], scalar)
	}
}
