package fold

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// becomeConstant turns an instruction into a move of an immediate, if its result's file has one.
func (p *Pass) becomeConstant(in *mir.Instr, value int64) bool {
	bank, wide := p.f.BankOf(in.Dst()), p.f.Dwords(in.Ops[0]) == 2
	_, isLiteral := isa.LiteralFor(isa.I64, value)
	var op isa.Op
	switch {
	case strings.HasPrefix(className(p.f, in.Dst()), "av_"):
		return false
	case bank == mir.VGPR && wide:
		op = isa.V_MOV_B64_PSEUDO
	case bank == mir.VGPR:
		op = isa.V_MOV_B32_e32
	case bank.IsScalar() && !wide:
		op = isa.S_MOV_B32
	case bank.IsScalar() && (isLiteral || isa.IsInline(p.t, isa.I64, value)):
		op = isa.S_MOV_B64
	case bank.IsScalar():
		op = isa.S_MOV_B64_IMM_PSEUDO
	default:
		return false
	}
	p.become(in, op, mir.Imm(value))
	return true
}

// materialize turns the copy of a constant or of a frame object's address into a move.
func (p *Pass) materialize(in *mir.Instr) {
	if !isMove(in) || p.def(in.Dst()) != in || !in.Reg(1).IsVirtual() || p.f.Dwords(in.Ops[0]) != p.f.Dwords(in.Ops[1]) {
		return
	}
	if value, ok := p.constantOf(in.Ops[1]); ok {
		p.becomeConstant(in, value)
	} else if object, ok := p.moved(in.Ops[1], 0); ok && object.Kind == mir.KindFrame && p.f.Dwords(in.Ops[0]) == 1 &&
		p.f.BankOf(in.Dst()) == mir.VGPR && !strings.HasPrefix(className(p.f, in.Dst()), "av_") {
		p.become(in, isa.V_MOV_B32_e32, object)
	}
}

// scalarizeConstants moves each constant that no operand could hold from VGPRs to SGPRs, if all its uses
// can read those. That costs nothing and frees a register of the file that limits occupancy.
func (p *Pass) scalarizeConstants() {
	f, found := p.f, false
	for r, info := range f.Regs {
		if def := p.def(mir.Reg(r)); def != nil && p.regs[r].uses > 0 && info.Bank == mir.VGPR && isMove(def) && def.Ops[1].IsImm() {
			p.regs[r].toScalar, found = true, true
		}
	}
	if !found {
		return
	}
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			p.keepInVGPRs(in)
		}
	}
	for r := range f.Regs {
		if info := &f.Regs[r]; p.regs[r].toScalar {
			info.Bank, info.Class = mir.SGPR, 0
			p.becomeConstant(info.Def, info.Def.Ops[1].Imm)
		}
	}
}

// keepInVGPRs clears toScalar for the constants that an instruction cannot read from SGPRs.
func (p *Pass) keepInVGPRs(in *mir.Instr) {
	var sources [3]isa.Source
	haveSources := false
	for i, o := range in.Ops {
		if !o.Reg.IsVirtual() || o.IsDef() || !p.regs[o.Reg].toScalar {
			continue
		}
		d := in.Op.Desc()
		if i >= len(d.Operands) || !d.Operands[i].Role.IsSource() || !d.Encoding.IsVALU() {
			p.regs[o.Reg].toScalar = false
			continue
		}
		if !haveSources {
			sources, haveSources = p.f.Sources(in), true
		}
		tried := sources
		tried[d.Operands[i].Role-isa.Src0] = isa.Source{Kind: isa.SGPRSource, Value: -(int64(o.Reg)<<16 | int64(o.Sub.First)<<8 | int64(o.Sub.Halves))}
		if isa.Legal(p.t, in.Op, tried) {
			sources = tried
		} else {
			p.regs[o.Reg].toScalar = false
		}
	}
}
