package isel

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// address is how a vector memory instruction finds its data.
type address struct {
	family family
	form   isa.Form
	// scalar is the base in SGPRs, or a buffer's resource.
	vector, scalar mir.Operand
	offset         int64
}

func (p *Pass) addressOf(in *mir.Instr) address {
	pointer := in.Reg(1)
	switch p.typeOf(pointer).Space() {
	case target.LocalSpace, target.RegionSpace:
		return p.localAddress(pointer, p.t.DSOffsets())
	case target.PrivateSpace:
		if p.t.Has(target.FlatScratch) {
			return p.scratchAddress(pointer)
		}
		return p.stackBufferAddress(pointer)
	case target.FlatSpace:
		return p.flatAddress(pointer, true)
	}
	switch {
	case p.t.Has(target.GlobalInsts):
		return p.globalAddress(pointer)
	case p.t.Has(target.FlatForGlobal):
		return p.flatAddress(pointer, false)
	}
	return p.globalBufferAddress(pointer)
}

// splitOffset parts a pointer into a base and a constant.
func (p *Pass) splitOffset(pointer mir.Reg) (mir.Reg, int64) {
	if sum := p.def(pointer, isa.G_PTR_ADD); sum != nil {
		if offset, ok := p.constant(sum.Reg(2)); ok {
			return sum.Reg(1), offset
		}
	}
	return pointer, 0
}

// isUnsigned32 reports whether a 64-bit offset has no high dword.
func (p *Pass) isUnsigned32(r mir.Reg) bool { return p.known.Unsigned(r) <= 32 }

// displaced returns a pointer plus a constant in a bank. Accesses near one another share the sum.
func (p *Pass) displaced(bank mir.Bank, pointer mir.Reg, addend int64) mir.Operand {
	base, dwords := p.operand(pointer), p.typeOf(pointer).Dwords()
	switch {
	case addend == 0 || base == undefined:
		return p.inRegister(bank, dwords, base)
	case base.IsImm():
		return p.inRegister(bank, dwords, mir.Imm(mir.SignExtend(base.Imm+addend, 32*dwords)))
	}
	unit := bank
	if !p.F.BankOf(base.Reg).IsVector() {
		unit = mir.SGPR
	}
	add := func(dst mir.Reg) {
		switch {
		case dwords == 2:
			p.add64(dst, base, mir.Imm(addend))
		case unit == mir.SGPR:
			p.saluOf(isa.S_ADD_I32, dst, base, mir.Imm(addend))
		default:
			p.plain(p.addOp(), dst, mir.Imm(addend), base)
		}
	}
	if unit == mir.SGPR { // it changes SCC, so it cannot be moved to serve others
		sum := p.temporary(unit, dwords)
		add(sum)
		return p.inRegister(bank, dwords, mir.Use(sum))
	}
	return p.share(sharedKey{value: base, addend: addend, bank: bank, dwords: uint8(dwords)}, add)
}

// held parts a pointer into a register and an offset within a range. A sum that has other readers is reused.
func (p *Pass) held(bank mir.Bank, pointer mir.Reg, offsets target.Range) (mir.Operand, int64) {
	base, offset := p.splitOffset(pointer)
	offset, rest := offsets.Split(offset)
	if rest != 0 && offset == 0 && p.uses[pointer] > 1 {
		base, rest = pointer, 0
	}
	return p.displaced(bank, base, rest), offset
}

func (p *Pass) globalAddress(pointer mir.Reg) address {
	a := address{family: global, form: isa.FormSAddr}
	base, offset := p.splitOffset(pointer)
	offset, rest := p.t.GlobalOffsets().Split(offset)
	sum := p.def(base, isa.G_PTR_ADD)
	switch {
	case p.isScalar(base) && rest >= 0 && rest < 1<<31 && !p.operand(base).IsImm():
		a.scalar, a.vector, a.offset = p.sgpr(base), p.inRegister(mir.VGPR, 1, mir.Imm(rest)), offset
	case sum != nil && p.isScalar(sum.Reg(1)) && p.isUnsigned32(sum.Reg(2)):
		a.vector, a.offset = p.inRegister(mir.VGPR, 1, p.half(sum.Reg(2), 0)), offset
		a.scalar = p.displaced(mir.SGPR, sum.Reg(1), rest)
	default:
		a.form = isa.FormPlain
		a.vector, a.offset = p.held(mir.VGPR, pointer, p.t.GlobalOffsets())
	}
	return a
}

// flatAddress folds an offset only within an object, since the register alone decides which memory is meant.
func (p *Pass) flatAddress(pointer mir.Reg, anySpace bool) address {
	if !p.t.Has(target.Flat) {
		p.F.Unsupported(p.Pos, "flat addressing")
	}
	a := address{family: flat}
	if sum := p.def(pointer, isa.G_PTR_ADD); p.t.FlatOffsets().Max == 0 || anySpace && sum != nil && sum.Flags&mir.InBounds == 0 {
		a.vector = p.vgpr(pointer)
	} else {
		a.vector, a.offset = p.held(mir.VGPR, pointer, p.t.FlatOffsets())
	}
	return a
}

// globalBufferAddress reaches global memory through a resource that covers all of it.
func (p *Pass) globalBufferAddress(pointer mir.Reg) address {
	a := address{family: buffer, form: isa.FormAddr64}
	base, offset := p.splitOffset(pointer)
	if !p.t.BufferOffsets().Contains(offset) {
		base, offset = pointer, 0
	}
	start, records := mir.Imm(0), int64(0)
	switch sum := p.def(base, isa.G_PTR_ADD); {
	case p.isScalar(base):
		a.form, start, records = isa.FormOffset, p.operand(base), -1
	case sum != nil && p.isScalar(sum.Reg(1)):
		start, a.vector = p.operand(sum.Reg(1)), p.vgpr(sum.Reg(2))
	default:
		a.vector = p.vgpr(base)
	}
	format := int64(0xf000) // 32-bit data
	if p.t.OS == target.HSA {
		format |= 1 << 24 // addresses go through the IOMMU
	}
	a.offset = offset
	a.scalar = p.share(sharedKey{value: start, addend: records, bank: mir.SGPR, dwords: 4}, func(dst mir.Reg) {
		words := [...]mir.Operand{p.dwordOf(start, 0), p.dwordOf(start, 1), mir.Imm(records), mir.Imm(format)}
		p.sequence(dst, len(words), func(i int) mir.Operand { return words[i] })
	})
	return a
}

// cannotWrap reports whether a 32-bit pointer with a constant offset has a base that is not negative.
func (p *Pass) cannotWrap(pointer mir.Reg) bool {
	base, offset := p.splitOffset(pointer)
	return offset == 0 || p.known.NonNegative(base) || offset > 0 && p.generic[pointer].Flags&mir.NoUnsignedWrap != 0
}

func (p *Pass) localAddress(pointer mir.Reg, offsets target.Range) address {
	a := address{family: local}
	if fixed := p.operand(pointer); fixed.IsImm() && offsets.Contains(fixed.Imm) {
		a.vector, a.offset = p.inRegister(mir.VGPR, 1, mir.Imm(0)), fixed.Imm
	} else if p.t.Has(target.UsableDSOffset) || p.cannotWrap(pointer) {
		a.vector, a.offset = p.held(mir.VGPR, pointer, offsets)
	} else {
		a.vector = p.vgpr(pointer)
	}
	return a
}

// localPair addresses the two halves of an access, whose offsets count elements.
func (p *Pass) localPair(in *mir.Instr) address {
	size := int64(in.Mem.Size / 2)
	a := p.localAddress(in.Reg(1), target.Range{Max: 254 * size, Step: size})
	a.offset /= size
	return a
}

// stackBase returns the frame address or the register that a private pointer starts from.
func (p *Pass) stackBase(bank mir.Bank, pointer mir.Reg, offsets target.Range, signed bool) (mir.Operand, int64) {
	base, offset := p.splitOffset(pointer)
	if frame := p.operand(base); frame.Kind == mir.KindFrame && offset >= 0 && offset < 1<<24 {
		held, rest := offsets.Split(offset)
		return mir.Indexed(mir.KindFrame, frame.Index(), frame.Offset()+int32(rest)), held
	}
	if (signed || p.cannotWrap(pointer)) && offsets.Contains(offset) {
		return p.inRegister(bank, 1, p.operand(base)), offset
	}
	return p.inRegister(bank, 1, p.operand(pointer)), 0
}

func (p *Pass) stackBufferAddress(pointer mir.Reg) address {
	a := address{family: buffer, form: isa.FormOffen, scalar: mir.Use(mir.ScratchResource)}
	a.vector, a.offset = p.stackBase(mir.VGPR, pointer, p.t.BufferOffsets(), false)
	return a
}

func (p *Pass) scratchAddress(pointer mir.Reg) address {
	a, signed := address{family: scratch}, p.t.Has(target.SignedScratchOffsets)
	if p.isScalar(pointer) {
		a.form = isa.FormSAddr
		a.scalar, a.offset = p.stackBase(mir.SGPR, pointer, p.t.ScratchOffsets(), signed)
		return a
	}
	a.vector, a.offset = p.stackBase(mir.VGPR, pointer, p.t.ScratchOffsets(), signed)
	return a
}

func (p *Pass) symbolAddress(in *mir.Instr) {
	dst, symbol := in.Dst(), in.Ops[1]
	switch symbol.Reloc() {
	case mir.RelocAbs32Lo:
		p.pair(dst, symbol, symbol.WithReloc(mir.RelocAbs32Hi))
		return
	case mir.RelocNone:
		symbol = symbol.WithReloc(mir.RelocRel32Lo)
	}
	p.finish(p.Emit(isa.SI_PC_ADD_REL_OFFSET, mir.Def(dst), symbol, symbol.WithReloc(symbol.Reloc()+1), mir.ImplicitDef(mir.SCC)))
}

// growStack takes bytes from the stack for the rest of the function. The size is uniform by now.
func (p *Pass) growStack(in *mir.Instr) {
	var shift int64
	if !p.t.Has(target.FlatScratch) {
		shift = int64(bits.TrailingZeros(uint(p.t.WaveSize)))
	}
	step := func(op isa.Op, x, y mir.Operand) mir.Operand {
		r := p.temporary(mir.SGPR, 1)
		p.saluOf(op, r, x, y)
		return mir.Use(r)
	}
	roundUp := func(x mir.Operand, unit int64) mir.Operand {
		return step(isa.S_AND_B32, step(isa.S_ADD_I32, x, mir.Imm(unit-1)), mir.Imm(-unit))
	}
	start := roundUp(p.fresh(mir.SGPR, 1, mir.Use(mir.StackPointer)), max(in.Ops[2].Imm, mir.StackAlign)<<shift)
	size := step(isa.S_LSHL_B32, roundUp(p.operand(in.Reg(1)), mir.StackAlign), mir.Imm(shift))
	p.move(mir.StackPointer, step(isa.S_ADD_I32, start, size))
	p.move(in.Dst(), step(isa.S_LSHR_B32, start, mir.Imm(shift)))
}
