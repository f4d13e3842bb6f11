package isel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// source is an operand of a vector instruction with its modifiers.
type source struct {
	mir.Operand
	mods int64
}

// valu emits a vector instruction on generic registers, absorbing what its modifiers can do. A second
// result is left unused.
func (p *Pass) valu(op isa.Op, dst mir.Reg, regs ...mir.Reg) *mir.Instr {
	op = op.For(p.t)
	var sources [3]source
	for k, r := range regs {
		sources[k] = p.sourceFor(op, isa.Src0+isa.Role(k), r)
	}
	return p.valuOf(op, dst, 0, sources[:len(regs)]...)
}

// plain emits a vector instruction on operands as they are.
func (p *Pass) plain(op isa.Op, dst mir.Reg, operands ...mir.Operand) *mir.Instr {
	return p.withCarry(op, dst, 0, operands...)
}

// withCarry is plain with a register for the second result.
func (p *Pass) withCarry(op isa.Op, dst, carry mir.Reg, operands ...mir.Operand) *mir.Instr {
	var sources [3]source
	for k, o := range operands {
		sources[k].Operand = o
	}
	return p.valuOf(op.For(p.t), dst, carry, sources[:len(operands)]...)
}

func (p *Pass) valuOf(op isa.Op, dst, second mir.Reg, sources ...source) *mir.Instr {
	if !op.On(p.t) {
		p.F.Unsupported(p.Pos, "the instruction "+op.String())
	}
	var buffer [5]mir.Operand
	operands := append(buffer[:0], mir.Def(dst))
	if op.Desc().NumDefs == 2 {
		if second == 0 {
			second = p.newMask()
		}
		operands = append(operands, mir.Def(second))
	}
	p.fitSources(op, sources)
	for _, s := range sources {
		operands = append(operands, s.Operand)
	}
	in := p.emit(op, operands...)
	for k, s := range sources {
		if mods := in.Operand((isa.Src0 + isa.Role(k)).Mods()); mods != nil {
			mods.Imm = s.mods
		}
	}
	return in
}

// sourceFor returns a generic register as one of an instruction's sources.
func (p *Pass) sourceFor(op isa.Op, role isa.Role, r mir.Reg) source {
	d := op.Desc()
	slot, modsAt := d.Operands[d.Index(role)], d.Index(role.Mods())
	var s source
	if modsAt >= 0 {
		s.mods = int64(d.Operands[modsAt].Default)
	}
	packed := d.Encoding == isa.VOP3P && !d.Has(isa.Mix)
	switch {
	case modsAt < 0 || d.Has(isa.Matrix):
	case packed && slot.Type >= isa.V2I16 && slot.Type <= isa.V2F16 && !d.Has(isa.Dot), slot.Type == isa.V2F32 && packed:
		return p.packedSource(r, slot.Type)
	case slot.Type == isa.F16 || slot.Type == isa.F32 || slot.Type == isa.F64:
		r, s.mods = p.withoutSigns(r, s.mods, !packed && d.NumDefs == 1)
	}
	if slot.Type.Is16Bit() && !d.Has(isa.Mix) {
		whole, high := p.halfOf(r)
		if !high {
			r = whole
		} else if modsAt >= 0 && d.Index(isa.OpSel) >= 0 {
			r, s.mods = whole, s.mods|isa.ModOpSel
		}
	}
	s.Operand = p.operand(r)
	return s
}

// withoutSigns moves negations and absolute values into modifiers.
func (p *Pass) withoutSigns(r mir.Reg, mods int64, abs bool) (mir.Reg, int64) {
	for {
		if def := p.def(r, isa.G_FNEG); def != nil {
			if r = def.Reg(1); mods&isa.ModAbs == 0 {
				mods ^= isa.ModNeg
			}
		} else if def := p.def(r, isa.G_FABS); def != nil && abs {
			r, mods = def.Reg(1), mods|isa.ModAbs
		} else {
			return r, mods
		}
	}
}

// halfOf returns a register of which the low 16 bits of r are one half.
func (p *Pass) halfOf(r mir.Reg) (whole mir.Reg, high bool) {
	r = p.lowBits(r, 16)
	for _, op := range [...]isa.Op{isa.G_LSHR, isa.G_ASHR} {
		if def := p.def(r, op); def != nil && p.typeOf(r) == mir.S32 && p.isConstant(def.Reg(2), 16) && p.operand(def.Reg(1)).Reg != 0 {
			return def.Reg(1), true
		}
	}
	return r, false
}

// packedSource absorbs the negation of a pair, and any choice of its elements from one register.
func (p *Pass) packedSource(r mir.Reg, typ isa.Type) source {
	var mods int64
	for def := p.def(r, isa.G_FNEG); def != nil && typ.IsFloat(); def = p.def(r, isa.G_FNEG) {
		r, mods = def.Reg(1), mods^(isa.ModNeg|isa.ModNegHi)
	}
	whole := p.operand(r)
	if typ == isa.V2F32 {
		return p.packedDwords(r, whole, mods)
	}
	if whole.IsImm() && int16(whole.Imm) == int16(whole.Imm>>16) {
		if low := int64(uint16(whole.Imm)); isa.IsInline(p.t, typ, low) {
			return source{mir.Imm(low), mods}
		}
	}
	def := p.def(whole.Reg, isa.G_BUILD_VECTOR)
	if def == nil || p.typeOf(whole.Reg) != mir.V2S16 {
		return source{whole, mods | isa.ModOpSelHi}
	}
	var halves [2]mir.Operand
	picked := mods
	for i := range halves {
		element := def.Reg(1 + i)
		if negation := p.def(element, isa.G_FNEG); negation != nil && typ.IsFloat() {
			element, picked = negation.Reg(1), picked^isa.ModNeg<<i
		}
		from, high := p.halfOf(element)
		if halves[i] = p.operand(from); high {
			picked |= isa.ModOpSel << i
		}
	}
	if halves[0] != halves[1] || halves[0].IsImm() {
		return source{whole, mods | isa.ModOpSelHi}
	}
	return source{halves[0], picked}
}

func (p *Pass) packedDwords(r mir.Reg, whole mir.Operand, mods int64) source {
	low, high := p.half(r, 0), p.half(r, 1)
	switch {
	case low == high && low.IsImm() && isa.IsInline(p.t, isa.V2F32, low.Imm):
		return source{low, mods}
	case whole.IsImm():
		return source{p.inRegister(mir.SGPR, 2, whole), mods | isa.ModOpSelHi}
	case low.Reg != 0 && low.Reg == high.Reg && !low.Sub.IsWhole() && low.Sub.Offset()/2 == high.Sub.Offset()/2 &&
		low.Sub.Offset()|1 < p.F.Dwords(mir.Use(low.Reg)):
		mods |= int64(low.Sub.Offset()&1*isa.ModOpSel | high.Sub.Offset()&1*isa.ModOpSelHi)
		return source{p.part(low.Reg, low.Sub.Offset()&^1, 2), mods}
	case low == high && p.isOld(low.Reg):
		key := sharedKey{value: low, bank: p.F.BankOf(low.Reg), dwords: 2}
		return source{p.share(key, func(dst mir.Reg) { p.pair(dst, low, undefined) }), mods}
	}
	return source{whole, mods | isa.ModOpSelHi}
}

// fits reports whether an instruction can take some operands as they are.
func (p *Pass) fits(op isa.Op, operands ...mir.Operand) bool {
	var sources [3]isa.Source
	for k, o := range operands {
		sources[k] = p.F.Source(o)
	}
	return isa.Legal(p.t, op, sources)
}

// fitSources keeps as many sources as the target allows, and puts the others in registers that it takes.
// A lane mask has no other place, so it goes first; a literal, which could as well be in an SGPR, last.
func (p *Pass) fitSources(op isa.Op, sources []source) {
	var all, kept [3]isa.Source
	for k := range sources {
		if o := &sources[k].Operand; o.Kind == mir.KindFrame {
			*o = p.inRegister(mir.SGPR, 1, *o) // frame lowering may need instructions of its own for it
		}
		all[k] = p.F.Source(sources[k].Operand)
	}
	d := op.Desc()
	if isa.Legal(p.t, op, all) {
		for k := range sources {
			if sources[k].Operand == undefined {
				sources[k].Operand = mir.Imm(0)
			}
		}
		return
	}
	for _, constants := range [...]bool{false, true} {
		for k := len(sources) - 1; k >= 0; k-- {
			o, slot := &sources[k].Operand, d.Operands[d.Index(isa.Src0+isa.Role(k))]
			if (o.Reg == 0 && slot.Files&isa.LaneMask == 0) != constants {
				continue
			}
			if kept[k] = all[k]; *o == undefined && isa.Legal(p.t, op, kept) {
				*o = mir.Imm(0)
			} else if !isa.Legal(p.t, op, kept) {
				*o = p.relocate(op, slot, k, *o, kept)
				kept[k] = p.F.Source(*o)
			}
		}
	}
}

func (p *Pass) relocate(op isa.Op, slot isa.Operand, k int, o mir.Operand, kept [3]isa.Source) mir.Operand {
	dwords := slot.Width(p.t)
	kept[k] = isa.Source{Kind: isa.SGPRSource, Value: -1}
	// Before gfx10 only the short encodings take a literal, and folding finds one there through a VGPR.
	shortLiteral := dwords == 1 && !p.t.Has(target.VOP3Literal) && op.In(isa.FormE32).On(p.t) && op.Desc().Index(isa.Src2) < 0
	switch {
	case slot.Files&(isa.VGPR|isa.AGPR) == 0, o.Reg == 0 && o != undefined && !shortLiteral && isa.Legal(p.t, op, kept):
		return p.inRegister(mir.SGPR, dwords, o)
	case slot.Files&isa.VGPR == 0:
		return p.inRegister(mir.AGPR, dwords, o)
	}
	if def := p.F.DefOf(o.Reg); def.Is(isa.S_MOV_B64_IMM_PSEUDO) && o.Sub.IsWhole() {
		o = def.Ops[1] // a constant's VGPRs are shared, and a copy's are not
	}
	return p.inRegister(mir.VGPR, dwords, o)
}

// salu emits a scalar instruction on generic registers.
func (p *Pass) salu(op isa.Op, dst mir.Reg, regs ...mir.Reg) *mir.Instr {
	var operands [3]mir.Operand
	for k, r := range regs {
		operands[k] = p.operand(r)
	}
	return p.saluOf(op, dst, operands[:len(regs)]...)
}

// saluOf emits a scalar instruction. A comparison has no result.
func (p *Pass) saluOf(op isa.Op, dst mir.Reg, operands ...mir.Operand) *mir.Instr {
	var sources [3]source
	for k, o := range operands {
		sources[k].Operand = o
	}
	p.fitSources(op, sources[:len(operands)])
	var buffer [4]mir.Operand
	all := buffer[:0]
	if dst != 0 {
		all = append(all, mir.Def(dst))
	}
	for _, s := range sources[:len(operands)] {
		all = append(all, s.Operand)
	}
	return p.emit(op, all...)
}
