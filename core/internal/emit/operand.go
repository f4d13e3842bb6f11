package emit

import (
	"github.com/gfxc/gfxc/core/internal/analysis/codesize"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (w *text) register(r mir.Reg) {
	if !r.IsPhysical() {
		panic("emit: a register is not allocated")
	}
	switch u := r.Unit(); {
	case u >= mir.FirstAGPR:
		w.numbered("a", u-mir.FirstAGPR, r.Dwords())
	case u >= mir.FirstVGPR:
		w.numbered("v", u-mir.FirstVGPR, r.Dwords())
	case u < mir.UnitVCC:
		w.numbered("s", u, r.Dwords())
	case u >= mir.FirstTTMP && u < mir.UnitM0:
		w.numbered("ttmp", u-mir.FirstTTMP, r.Dwords())
	default:
		w.special(u, r.Dwords())
	}
}

func (w *text) numbered(file string, first mir.Unit, dwords int) {
	w.put(file)
	if dwords == 1 {
		w.dec(int64(first))
		return
	}
	w.char('[')
	w.dec(int64(first))
	w.char(':')
	w.dec(int64(first) + int64(dwords) - 1)
	w.char(']')
}

func (w *text) special(u mir.Unit, dwords int) {
	switch u {
	case mir.UnitM0:
		w.put("m0")
	case mir.UnitNull:
		w.put("null")
	case mir.UnitSCC:
		w.put("src_scc")
	case mir.UnitSharedBase:
		w.put("src_shared_base")
	case mir.UnitSharedLimit:
		w.put("src_shared_limit")
	case mir.UnitPrivateBase:
		w.put("src_private_base")
	case mir.UnitExitingWave:
		w.put("src_pops_exiting_wave_id")
	case mir.UnitPrivateLimit:
		w.put("src_private_limit")
	default:
		w.pair(u, dwords)
	}
}

func (w *text) pair(u mir.Unit, dwords int) {
	switch u &^ 1 {
	case mir.UnitVCC:
		w.put("vcc")
	case mir.UnitEXEC:
		w.put("exec")
	case mir.UnitFlatScratch:
		w.put("flat_scratch")
	default:
		panic("emit: an operand names a register that assembly cannot")
	}
	if dwords == 1 {
		w.put([...]string{"_lo", "_hi"}[u&1])
	}
}

// constant prints an immediate source, inline if it can be.
func (p *Printer) constant(o isa.Operand, value int64) {
	if o.Files&isa.LaneMask != 0 {
		p.dec(value)
		return
	}
	if o.Files&isa.Inline != 0 || o.Files&isa.Literal == 0 {
		if small := o.Type.Extend(value); small >= -16 && small <= 64 {
			p.dec(small)
			return
		}
		if float := isa.FindInlineFloat(p.t, o.Type, value); float != nil {
			p.put(float.Text)
			if float.F16 == 0x3118 && o.Dwords == 2 && (o.Type == isa.F64 || o.Type == isa.I64) {
				p.put("309189532")
			}
			return
		}
	}
	dword, ok := isa.LiteralFor(o.Type, value)
	// A 64-bit move zero-extends its literal.
	if !ok && (o.Type != isa.I64 || value != int64(dword)) {
		panic("emit: a constant does not fit its operand")
	}
	p.hex(uint64(dword))
}

var relocations = [...]string{
	mir.RelocRel32Lo: "@rel32@lo", mir.RelocRel32Hi: "@rel32@hi",
	mir.RelocGOTRel32Lo: "@gotpcrel32@lo", mir.RelocGOTRel32Hi: "@gotpcrel32@hi",
	mir.RelocAbs32Lo: "@abs32@lo", mir.RelocAbs32Hi: "@abs32@hi",
}

func (p *Printer) symbol(o mir.Operand) {
	name := p.f.NameOf(o)
	p.str(symbolName(name, p.isPrivate(name)), relocations[o.Reloc()])
	addend := int64(o.Offset())
	if r := o.Reloc(); r >= mir.RelocRel32Lo && r <= mir.RelocGOTRel32Hi {
		// The relocation is relative to the literal, and the sum to what s_getpc_b64 gave.
		addend += int64(p.code.CodeBytes + 4 - p.pcBase)
	}
	p.addend(addend)
}

func (w *text) addend(n int64) {
	if n > 0 {
		w.char('+')
	}
	if n != 0 {
		w.dec(n)
	}
}

func (p *Printer) isPrivate(name string) bool {
	if p.f.IR == nil {
		return false
	}
	if m := p.f.IR.Module; p.privateOf != m {
		p.private, p.privateOf = map[string]bool{}, m
		eachSymbol(m, func(s *ir.Symbol) {
			if s.Linkage == ir.Private {
				p.private[s.Name] = true
			}
		})
	}
	return p.private[name]
}

// operand prints one of an instruction's comma-separated operands.
func (p *Printer) operand(in *mir.Instr, d *isa.Desc, role isa.Role) {
	switch role {
	case isa.ImpliedVCC:
		p.register(p.f.VCC())
	case isa.Off:
		p.put("off")
	case isa.ImpliedM0:
		p.put("m0")
	case isa.Imm:
		p.immediateField(in.Op, field(in, d, role))
	case isa.Offset:
		p.signedHex(field(in, d, role))
	case isa.Attr:
		p.put("attr")
		p.dec(field(in, d, role))
		p.buf = append(p.buf, '.', "xyzw"[field(in, d, isa.AttrChan)&3])
	case isa.Src0, isa.Src1, isa.Src2:
		p.source(in, d, role)
	default:
		i := d.Index(role)
		switch o := in.Ops[i]; {
		case role == isa.VAddr && codesize.HasAddressList(p.t, d):
			p.imageAddress(in, d, o.Reg)
		case role == isa.VData && d.Has(isa.AlwaysGDS):
			p.register(o.Reg.Part(0, 1))
		case role == isa.SOffset && o.IsImm() && o.Imm == 0 && p.t.Has(target.RestrictedSOffset):
			p.put("null")
		default:
			p.value(o, d.Operands[i])
		}
	}
	if d.Has(isa.HalfRegisters) && namesHalves(in.Op) && p.f.BankOf(in.Reg(d.Index(role))) == mir.VGPR {
		p.put(".l")
	}
}

// namesHalves reports whether a 16-bit instruction lacks a spelling with whole registers.
func namesHalves(op isa.Op) bool { return op.Base() == isa.V_MOV_B16_e64 || op == isa.V_SWAP_B16 }

func (p *Printer) value(o mir.Operand, desc isa.Operand) {
	switch o.Kind {
	case mir.KindReg:
		p.register(o.Reg)
	case mir.KindImm:
		p.constant(desc, o.Imm)
	case mir.KindBlock:
		p.label(o.Imm)
	case mir.KindSymbol:
		p.symbol(o)
	default:
		panic("emit: an operand has no assembly")
	}
}

func (p *Printer) source(in *mir.Instr, d *isa.Desc, role isa.Role) {
	i, mods := d.Index(role), field(in, d, role.Mods())
	if d.Encoding == isa.VOP3P && !d.Has(isa.Mix) {
		mods = 0
	}
	// A minus sign before a constant would be read as part of it.
	before, after := "", ""
	switch mods & (isa.ModNeg | isa.ModAbs | isa.ModSext) {
	case 0:
	case isa.ModNeg:
		before = "-"
		if in.Ops[i].Kind != mir.KindReg {
			before, after = "neg(", ")"
		}
	case isa.ModAbs:
		before, after = "|", "|"
	case isa.ModNeg | isa.ModAbs:
		before, after = "-|", "|"
	default:
		before, after = "sext(", ")"
	}
	p.put(before)
	p.value(in.Ops[i], d.Operands[i])
	p.put(after)
}

// field returns the value of a field, or 0 if the instruction lacks it.
func field(in *mir.Instr, d *isa.Desc, role isa.Role) int64 {
	if i := d.Index(role); i >= 0 {
		return in.Ops[i].Imm
	}
	return 0
}
