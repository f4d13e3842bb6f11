package fold

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// foldSources puts constants and SGPRs in the place of registers that were moved from them. Inline
// constants cost nothing and go first. The constant bus then goes to the moves that have no other use.
func (p *Pass) foldSources(in *mir.Instr) {
	d := in.Op.Desc()
	if d.Encoding.IsVMEM() {
		p.foldAddress(in)
		return
	}
	for role := isa.Src0; role <= isa.Src2; role++ {
		p.foldConstant(in, role, false)
	}
	var shared [3]bool
	for k := range shared {
		if o := in.Operand(isa.Src0 + isa.Role(k)); o != nil && o.Reg.IsVirtual() {
			if shared[k] = p.regs[o.Reg].uses > 1; !shared[k] {
				p.foldOverBus(in, isa.Src0+isa.Role(k))
			}
		}
	}
	for k := range shared {
		if shared[k] {
			p.foldOverBus(in, isa.Src0+isa.Role(k))
		}
	}
}

func (p *Pass) foldOverBus(in *mir.Instr, role isa.Role) {
	// An earlier fold may have exchanged the sources.
	if in.Operand(role).Reg.IsVirtual() && !p.foldConstant(in, role, true) {
		p.foldRegister(in, role)
	}
}

// foldRegister reads an SGPR in the place of a VGPR, or one vector file in the place of the other.
func (p *Pass) foldRegister(in *mir.Instr, role isa.Role) {
	i := in.Op.Index(role)
	o := in.Ops[i]
	if !p.f.BankOf(o.Reg).IsVector() || o.Imm != 0 {
		return
	}
	if scalar, ok := p.scalarOf(o, in.Block); ok {
		if p.classAllows(in, i, scalar) {
			p.place(in, role, scalar)
		}
		return
	}
	// The accumulator of a matrix instruction is in the file of its result.
	if source, through := p.step(o); through != nil && role != isa.Src2 && p.f.BankOf(source.Reg).IsVector() &&
		p.isAligned(source) && p.classAllows(in, i, source) {
		p.place(in, role, source)
	}
}

// foldConstant folds an inline constant or, if literal is set, any other.
func (p *Pass) foldConstant(in *mir.Instr, role isa.Role, literal bool) bool {
	o := in.Operand(role)
	if o == nil || !o.Reg.IsVirtual() || o.Imm != 0 {
		return false
	}
	value, mods, ok := p.operandValue(in, role)
	slot := in.Op.Desc().Operands[in.Op.Index(role)]
	if !ok || isa.IsInline(p.t, slot.Type, value) == literal || literal && !p.literalPays(*o, in) {
		return false
	}
	if mods == in.Field(role.Mods()) {
		return p.place(in, role, mir.Imm(value)) || literal && p.placeInShortForm(in, role, value)
	}
	if !p.fits(in, role, mir.Imm(value)) {
		return false
	}
	p.setUse(o, mir.Imm(value))
	in.Set(role.Mods(), mods)
	return true
}

// literalPays reports whether four more bytes of code can save a move or shorten a live range.
func (p *Pass) literalPays(o mir.Operand, in *mir.Instr) bool {
	return !p.regs[o.Reg].pinned || p.regs[o.Reg].uses == 1 || p.def(o.Reg).Block != in.Block
}

// operandValue returns the immediate and the modifiers that give a source the constant value that it has.
func (p *Pass) operandValue(in *mir.Instr, role isa.Role) (value, mods int64, ok bool) {
	d := in.Op.Desc()
	o, typ := *in.Operand(role), d.Operands[d.Index(role)].Type
	mods = in.Field(role.Mods())
	if d.Has(isa.Matrix) {
		value, ok = p.splatOf(o, typ)
		return value, mods, ok && role == isa.Src2 && d.Has(isa.MFMA) && isa.IsInline(p.t, typ, value)
	}
	if value, ok = p.constantOf(o); !ok {
		return 0, 0, false
	}
	switch {
	case in.Op.Form() == isa.FormSDWA:
		return 0, 0, false
	case d.Has(isa.Mix):
		return 0, mods, value == 0 // other constants would depend on which width the source selects
	case typ.Is16Bit() && mods&isa.ModOpSel != 0:
		return value >> 16, mods &^ isa.ModOpSel, true
	case typ == isa.V2F32 || typ == isa.V2I32:
		low, high := selectHalves(value, 32, mods)
		return low, mods &^ (isa.ModOpSel | isa.ModOpSelHi), low == high && in.Op != isa.V_PK_MOV_B32
	case (typ == isa.V2F16 || typ == isa.V2I16) && d.Encoding == isa.VOP3P && !d.Has(isa.Dot):
		low, high := selectHalves(value, 16, mods)
		if typ == isa.V2F16 && !isa.IsInline(p.t, isa.I16, low) {
			low, high = int64(uint16(low)), int64(uint16(high))
		}
		if low == high && isa.IsInline(p.t, typ, low) {
			return low, mods &^ (isa.ModOpSel | isa.ModOpSelHi), true
		}
		fallthrough
	case typ == isa.V2F16 || typ == isa.V2I16 || typ == isa.V2BF16:
		// What an inline constant has in its high half differs between instructions and chips.
		return value, mods, value == 0 || !isa.IsInline(p.t, typ, value)
	}
	return typ.Extend(value), mods, true
}

// selectHalves returns the elements that a packed source reads, sign-extended.
func selectHalves(value int64, bits int, mods int64) (low, high int64) {
	low, high = value, value
	if mods&isa.ModOpSel != 0 {
		low >>= bits
	}
	if mods&isa.ModOpSelHi != 0 {
		high >>= bits
	}
	return mir.SignExtend(low, bits), mir.SignExtend(high, bits)
}

// splatOf returns the constant that every element of a tuple has.
func (p *Pass) splatOf(o mir.Operand, typ isa.Type) (int64, bool) {
	size := 1
	if typ == isa.F64 {
		size = 2
	}
	first, ok := p.constantAt(o, 0, size)
	for dword := size; ok && dword < p.f.Dwords(o); dword += size {
		element, known := p.constantAt(o, dword, size)
		ok = known && element == first
	}
	return first, ok
}

func (p *Pass) sourcesWith(in *mir.Instr, role isa.Role, o mir.Operand) [3]isa.Source {
	sources := p.f.Sources(in)
	sources[role-isa.Src0] = p.f.Source(o)
	return sources
}

func (p *Pass) fits(in *mir.Instr, role isa.Role, o mir.Operand) bool {
	return isa.Legal(p.t, in.Op, p.sourcesWith(in, role, o))
}

// place puts an operand in a source, exchanging the sources of a short form if that makes it legal.
func (p *Pass) place(in *mir.Instr, role isa.Role, o mir.Operand) bool {
	if p.fits(in, role, o) {
		p.setUse(in.Operand(role), o)
		return true
	}
	return role == isa.Src1 && in.Op.Form() == isa.FormE32 && p.placeInOrder(in, in.Op.Commuted(), role, o, true)
}

func exchange(in *mir.Instr, a, b isa.Role) {
	x, y := in.Operand(a), in.Operand(b)
	*x, *y = *y, *x
}

// placeInShortForm finds room for a literal where only the 32-bit encodings have it. Those that
// would need a lane mask in VCC are left alone, since that is the allocator's choice.
func (p *Pass) placeInShortForm(in *mir.Instr, role isa.Role, value int64) bool {
	if in.Op.Form() != isa.FormE64 || !hasDefaultFields(in) || !p.mayLoseCarry(in) {
		return false
	}
	if in.Op.Index(isa.Src2) >= 0 {
		return p.placeInMultiplyAdd(in, role, value)
	}
	op := in.Op
	if role == isa.Src1 {
		op = op.Commuted()
	}
	return p.placeInOrder(in, op.In(isa.FormE32), role, mir.Imm(value), role == isa.Src1)
}

func (p *Pass) placeInMultiplyAdd(in *mir.Instr, role isa.Role, value int64) bool {
	forms, literal := in.Op.MultiplyAdd(), mir.Imm(value)
	switch addend := in.Operand(isa.Src2); {
	case forms == nil || in.Op.Desc().Operands[0].Type.Is16Bit():
		return false
	case role == isa.Src2:
		return p.placeInOrder(in, forms.LiteralAddend, role, literal, false) || p.placeInOrder(in, forms.LiteralAddend, role, literal, true)
	case p.placeInOrder(in, forms.LiteralFactor, role, literal, role == isa.Src0):
		return true
	default:
		return addend.Reg.IsVirtual() && addend.Sub.IsWhole() && p.regs[addend.Reg].uses == 1 &&
			p.placeInOrder(in, forms.InPlace, role, literal, role == isa.Src1)
	}
}

// placeInOrder makes an instruction without modifiers op, with o in a source and then Src0 and Src1
// perhaps exchanged.
func (p *Pass) placeInOrder(in *mir.Instr, op isa.Op, role isa.Role, o mir.Operand, exchanged bool) bool {
	sources := p.sourcesWith(in, role, o)
	if exchanged {
		sources[0], sources[1] = sources[1], sources[0]
	}
	if !op.On(p.t) || !isa.Legal(p.t, op, sources) {
		return false
	}
	p.setUse(in.Operand(role), o)
	if exchanged {
		exchange(in, isa.Src0, isa.Src1)
	}
	p.f.Reform(in, op)
	return true
}

// foldAddress folds a buffer's constant soffset, and a frame object into the address of a stack access.
func (p *Pass) foldAddress(in *mir.Instr) {
	if i := in.Op.Index(isa.SOffset); i >= 0 && in.Reg(i).IsVirtual() && in.Op.SourceFiles(p.t, i)&isa.Inline != 0 {
		if value, ok := p.constantOf(in.Ops[i]); ok && value >= 0 && value <= 64 {
			p.setUse(&in.Ops[i], mir.Imm(value))
		}
	}
	role := isa.VAddr
	switch encoding, form := in.Op.Desc().Encoding, in.Op.Form(); {
	case encoding == isa.SCRATCH && form == isa.FormSAddr:
		role = isa.SAddr
	case encoding == isa.MUBUF && form == isa.FormOffen && in.Mem != nil && in.Mem.Space == target.PrivateSpace &&
		*in.Operand(isa.SOffset) == mir.Imm(0):
	default:
		return
	}
	if object, ok := p.moved(*in.Operand(role), 0); ok && object.Kind == mir.KindFrame {
		p.setUse(in.Operand(role), object)
	}
}
