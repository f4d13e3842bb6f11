package isel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// undefined is the operand for a value that does not matter. Where a register is needed, it gets a new one.
var undefined = mir.Operand{Tag: mir.Tag{Kind: mir.KindImm, Flags: mir.FlagUndef}}

// operand returns where a whole value is found: a constant, a frame address, a register or a part of one.
func (p *Pass) operand(r mir.Reg) mir.Operand {
	if !p.isOld(r) {
		return mir.Use(r)
	}
	if p.typeOf(r) == mir.S1 {
		return p.mask(r)
	}
	return p.part(r, 0, p.F.Dwords(mir.Use(r)))
}

// mask returns a boolean as a lane mask or a constant one.
func (p *Pass) mask(r mir.Reg) mir.Operand {
	for def := p.defOf(r); def != nil; def = p.defOf(r) {
		switch {
		case def.Op == isa.G_CONSTANT:
			return mir.Imm(-(def.Ops[1].Imm & 1))
		case def.Op == isa.G_IMPLICIT_DEF:
			return undefined
		case def.Op == isa.G_FREEZE || def.Op == isa.COPY && p.isOld(def.Reg(1)) && p.typeOf(def.Reg(1)) == mir.S1:
			r = def.Reg(1)
		default:
			return mir.Use(r)
		}
	}
	return mir.Use(r)
}

func (p *Pass) half(r mir.Reg, i int) mir.Operand { return p.part(r, i, 1) }

// part is operand for some dwords of a value.
func (p *Pass) part(r mir.Reg, offset, dwords int) mir.Operand {
	for def := p.defOf(r); def != nil; def = p.defOf(r) {
		switch def.Op {
		case isa.G_IMPLICIT_DEF:
			return undefined
		case isa.G_FRAME_INDEX:
			return def.Ops[1]
		case isa.G_CONSTANT, isa.G_FCONSTANT:
			if dwords == 1 {
				return mir.Imm(int64(int32(def.Ops[1].Imm >> min(63, 32*offset))))
			}
			return mir.Imm(def.Ops[1].Imm >> min(63, 32*offset))
		}
		from, at, special := p.origin(def, r, offset, dwords)
		if special != (mir.Operand{}) {
			return special
		}
		if from == 0 {
			break
		}
		r, offset = from, at
	}
	if dwords == p.F.Dwords(mir.Use(r)) {
		return mir.Use(r)
	}
	return mir.UsePart(r, offset, dwords)
}

// origin follows some dwords of a move's result to one source, or to a constant. It gives neither if it cannot.
func (p *Pass) origin(def *mir.Instr, r mir.Reg, offset, dwords int) (from mir.Reg, at int, special mir.Operand) {
	if len(def.Ops) < 2 {
		return
	}
	source := def.Reg(len(def.Ops) - 1)
	switch def.Op {
	case isa.COPY:
		if len(def.Ops) == 2 && p.isOld(source) && p.F.Regs[r].Dwords == 0 && p.typeOf(source) != mir.S1 {
			from, at = source, offset
		}
	case isa.G_BITCAST, isa.G_PTRTOINT, isa.G_INTTOPTR, isa.G_FREEZE, isa.G_TRUNC, isa.G_ASSERT_ZEXT, isa.G_ASSERT_SEXT:
		from, at = def.Reg(1), offset
	case isa.G_ANYEXT, isa.G_ZEXT, isa.G_SEXT:
		switch t := p.typeOf(source); {
		case t == mir.S1 || t == mir.S16 && def.Op != isa.G_ANYEXT || dwords > 1:
		case offset == 0:
			from = source
		case def.Op == isa.G_ZEXT:
			special = mir.Imm(0)
		case def.Op == isa.G_ANYEXT:
			special = undefined
		}
	case isa.G_UNMERGE_VALUES:
		for i, o := range def.Ops {
			if t := p.typeOf(r); o.Reg == r && (i == 0 || t.Bits()%32 == 0) {
				from, at = source, i*t.Dwords()+offset
			}
		}
	case isa.G_MERGE_VALUES, isa.G_BUILD_VECTOR, isa.G_CONCAT_VECTORS:
		size := p.typeOf(source).Dwords()
		if p.typeOf(source).Bits()%32 != 0 {
			return p.packedOrigin(def)
		}
		if offset%size+dwords <= size {
			from, at = def.Reg(1+offset/size), offset%size
		}
	}
	// A vector copy of a scalar may be read through, but the scalar unit must not be led to a VGPR.
	if from != 0 && p.isScalar(r) && !p.isScalar(from) {
		from = 0
	}
	return from, at, special
}

func (p *Pass) packedOrigin(def *mir.Instr) (from mir.Reg, at int, special mir.Operand) {
	if len(def.Ops) != 3 {
		return
	}
	low, high := p.operand(def.Reg(1)), p.operand(def.Reg(2))
	if high == undefined {
		return def.Reg(1), 0, special
	}
	if low.IsImm() && high.IsImm() {
		special = mir.Imm(int64(int32(low.Imm&0xffff | high.Imm<<16)))
	}
	return 0, 0, special
}

// constant returns the value of a register that is a constant.
func (p *Pass) constant(r mir.Reg) (int64, bool) {
	o := p.operand(r)
	return o.Imm, o.IsImm()
}

func (p *Pass) isConstant(r mir.Reg, v int64) bool { return p.operand(r) == mir.Imm(v) }

// lowBits returns a value that agrees with r in its low bits, without the operations that only change others.
func (p *Pass) lowBits(r mir.Reg, bits int) mir.Reg {
	wanted := int64(1)<<bits - 1
	for def := p.defOf(r); def != nil; def = p.defOf(r) {
		same := false
		switch def.Op {
		case isa.G_AND:
			mask, ok := p.constant(def.Reg(2))
			same = ok && mask&wanted == wanted
		case isa.G_SEXT_INREG:
			same = int(def.Ops[2].Imm) >= bits
		case isa.G_ZEXT, isa.G_SEXT, isa.G_ANYEXT, isa.G_TRUNC:
			size := p.typeOf(def.Reg(1)).Bits()
			same = size >= max(bits, 16) && size <= 32 // a boolean is a lane mask, and has no low bit
		}
		if !same || p.isScalar(r) && !p.isScalar(def.Reg(1)) {
			break
		}
		r = def.Reg(1)
	}
	return r
}

// dwordOf returns one dword of an operand.
func (p *Pass) dwordOf(o mir.Operand, i int) mir.Operand {
	switch {
	case o == undefined:
		return o
	case o.IsImm():
		return mir.Imm(int64(int32(o.Imm >> min(63, 32*i))))
	case p.isOld(o.Reg):
		return p.part(o.Reg, o.Sub.Offset()+i, 1)
	}
	return mir.UsePart(o.Reg, o.Sub.Offset()+i, 1)
}
