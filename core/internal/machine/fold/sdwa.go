package fold

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// subDword is a byte or a half of a register, extended to a dword.
type subDword struct {
	source mir.Operand
	sel    int64
	signed bool
}

// extraction returns the byte or the half that an instruction takes from a register.
func (p *Pass) extraction(in *mir.Instr) (subDword, bool) {
	computes, reversed := operationOf(in.Op)
	if computes == none || in.Op.Form() > isa.FormE64 || in.Op.Desc().Operands[0].Dwords != 1 {
		return subDword{}, false
	}
	a, b, c := p.term(in, isa.Src0), p.term(in, isa.Src1), p.term(in, isa.Src2)
	if reversed || computes == and && a.known {
		a, b = b, a
	}
	var offset, width int64
	switch {
	case !b.known:
	case computes == and && b.value == 0xff:
		width = 8
	case computes == and && b.value == 0xffff:
		width = 16
	case computes == shiftRight || computes == shiftRightSigned:
		offset, width = b.value, 32-b.value
	case (computes == extract || computes == extractSigned) && c.known:
		offset, width = b.value, c.value
	}
	if width != 8 && width != 16 || offset < 0 || offset >= 32 || offset%width != 0 || !a.Reg.IsVirtual() {
		return subDword{}, false
	}
	sel := isa.SelByte0 + offset/8
	if width == 16 {
		sel = isa.SelWord0 + offset/16
	}
	return subDword{p.part(a.Operand, mir.Sub{}), sel, computes == shiftRightSigned || computes == extractSigned}, true
}

// sdwaForm returns the SDWA form of an instruction, if that can say all that the instruction says.
func (p *Pass) sdwaForm(in *mir.Instr) (isa.Op, bool) {
	op := in.Op.In(isa.FormSDWA)
	d := op.Desc()
	if !op.On(p.t) || d.Index(isa.Src0Sel) < 0 || d.Index(isa.Src2) >= 0 || in.Op.Index(isa.Src2) >= 0 || d.Has(isa.Move) ||
		d.NumDefs != 1 || d.Has(isa.Compare) && !p.t.Has(target.SDWAScalar) || !d.Has(isa.Compare) && !p.mayLoseCarry(in) {
		return 0, false
	}
	for _, slot := range d.Operands {
		if slot.Role.IsSource() && slot.Type >= isa.V2I16 && slot.Type <= isa.V2BF16 {
			return 0, false
		}
	}
	return op, in.Field(isa.Omod) == 0 && in.Field(isa.Clamp) == 0 &&
		(in.Field(isa.Src0Mods)|in.Field(isa.Src1Mods))&^(isa.ModNeg|isa.ModAbs|isa.ModSext) == 0
}

// legalSDWA keeps constants out of pasted MIR. The hardware takes inline ones, but llc's verifier does not.
func (p *Pass) legalSDWA(op isa.Op, sources [3]isa.Source) bool {
	hasConstant := sources[0].Kind == isa.ImmSource || sources[1].Kind == isa.ImmSource
	return isa.Legal(p.t, op, sources) && !(hasConstant && p.f.Pasted != nil)
}

// foldSDWASources lets an instruction select the bytes or halves that others extracted for it.
func (p *Pass) foldSDWASources(in *mir.Instr) {
	for k, sel := range [...]isa.Role{isa.Src0Sel, isa.Src1Sel} {
		role := isa.Src0 + isa.Role(k)
		o := in.Operand(role)
		if o == nil {
			return
		}
		def := p.feeder(*o)
		if def == nil {
			continue
		}
		part, isPart := p.extraction(def)
		if !isPart {
			continue
		}
		op, ok := p.sdwaForm(in)
		if !ok || !p.legalSDWA(op, p.sourcesWith(in, role, part.source)) ||
			part.signed && op.Desc().Operands[op.Index(role)].Type.IsFloat() {
			continue
		}
		p.setUse(o, part.source)
		p.erase(def)
		p.f.Reform(in, op)
		if in.Set(sel, part.sel); part.signed {
			in.Set(role.Mods(), isa.ModSext)
		}
	}
}

// foldSDWAResult lets an instruction write the high half or the high byte that a shift would move its result to.
func (p *Pass) foldSDWAResult(in *mir.Instr) bool {
	if in.Op.Base() != isa.V_LSHLREV_B32_e64 {
		return false
	}
	sel := int64(isa.SelWord1)
	if p.isConstant(in, isa.Src0, 24) {
		sel = isa.SelByte3
	} else if !p.isConstant(in, isa.Src0, 16) {
		return false
	}
	def := p.feeder(*in.Operand(isa.Src1))
	if def == nil || def.Op.Form() > isa.FormE64 && def.Op.Form() != isa.FormSDWA {
		return false
	}
	op, ok := def.Op, def.Field(isa.DstSel) == isa.SelDword
	if def.Op.Form() != isa.FormSDWA {
		op, ok = p.sdwaForm(def)
	}
	if !ok || op.Index(isa.DstSel) < 0 || !p.legalSDWA(op, p.f.Sources(def)) {
		return false
	}
	p.f.Reform(def, op)
	p.absorb(def.Set(isa.DstSel, sel), in)
	return true
}
