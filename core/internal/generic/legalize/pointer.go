package legalize

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Pass) pointerCast(in *mir.Instr) mir.Reg {
	t, x := p.Type(in.Dst()), in.Reg(1)
	switch {
	case t.Bits() == p.Type(x).Bits():
		return p.cast(in)
	case t.IsVector():
		return p.eachElement(in, 1)
	}
	return p.Cast(t, p.Resize(zext, mir.Scalar(t.Bits()), p.integer(x)))
}

func (p *Pass) pointerAdd(in *mir.Instr) mir.Reg {
	t, base, offset := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	if isRegister(t) {
		in.Ops[2].Reg = p.Resize(sext, mir.Scalar(t.Bits()), offset)
		return 0
	}
	if t.Space() == target.BufferResourceSpace {
		diag.Fail(in.Pos, "a buffer resource (address space 8) cannot be indexed; cast it to address space 7 first")
	}
	// The lowest dword of a fat pointer is its offset into the buffer.
	dwords := p.dwords(base, anyext)
	dwords[0] = p.Same(isa.G_ADD, dwords[0], p.Resize(sext, mir.S32, offset))
	return p.fromDwords(t, dwords)
}

// pointerMask keeps the bits of a pointer that lie beyond a narrower mask.
func (p *Pass) pointerMask(in *mir.Instr) mir.Reg {
	address := p.integer(in.Reg(1))
	mask := in.Reg(2)
	if t := p.Type(address); p.Type(mask) != t {
		mask = p.Not(p.Resize(zext, t, p.Not(mask)))
	}
	return p.Cast(p.Type(in.Dst()), p.Same(isa.G_AND, address, mask))
}

// hasAperture reports whether a window of the flat address space maps a 32-bit one.
func hasAperture(space int) bool { return space == target.LocalSpace || space == target.PrivateSpace }

func (p *Pass) spaceCast(in *mir.Instr) mir.Reg {
	to, from, address := p.Type(in.Dst()), p.Type(in.Reg(1)), p.integer(in.Reg(1))
	switch {
	case to == from, to.Bits() == 64 && from.Bits() == 64:
	case from.Space() == target.FlatSpace && hasAperture(to.Space()):
		address = p.keepNull(address, from, p.truncate(mir.S32, address), to)
	case to.Space() == target.FlatSpace && hasAperture(from.Space()):
		address = p.keepNull(address, from, p.Join(mir.S64, address, in.Reg(2)), to)
	case to.Space() == target.Constant32Space && from.Bits() == 64:
		address = p.truncate(mir.S32, address)
	case from.Space() == target.Constant32Space && to.Bits() == 64:
		return p.widenConstantAddress(to, in.Reg(1), in.Reg(2))
	case from.Space() == target.BufferResourceSpace && to.Space() == target.BufferFatSpace:
		address = p.Shift(isa.G_SHL, p.Resize(zext, mir.Scalar(to.Bits()), address), 32)
	default:
		diag.Fail(in.Pos, "a pointer cannot be cast from address space %d to address space %d", from.Space(), to.Space())
	}
	return p.Cast(to, address)
}

// widenConstantAddress gives a 32-bit address its high dword. An offset that cannot wrap is added last,
// where an instruction can take it.
func (p *Pass) widenConstantAddress(to mir.Type, address, high mir.Reg) mir.Reg {
	base, offset := p.F.BaseAndOffset(address)
	if offset <= 0 || p.F.DefOf(address).Flags&(mir.InBounds|mir.NoUnsignedWrap) == 0 {
		base, offset = address, 0
	}
	return p.Same(isa.G_PTR_ADD, p.Cast(to, p.Join(mir.S64, p.integer(base), high)), p.Const(mir.S64, offset))
}

func (p *Pass) keepNull(address mir.Reg, from mir.Type, converted mir.Reg, to mir.Type) mir.Reg {
	null := p.Const(p.Type(converted), target.NullPointer(to.Space()))
	return p.Select(p.is(mir.NE, address, target.NullPointer(from.Space())), converted, null)
}

func (p *Pass) stackAllocation(in *mir.Instr) mir.Reg {
	in.Ops[1].Reg = p.Resize(zext, mir.S32, in.Reg(1))
	return 0
}
