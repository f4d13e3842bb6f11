package translate

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Pass) elementAddress(in *ir.Inst, args []ir.Value) mir.Reg {
	t := p.typeOf(in.Type)
	width := t.Elem().Bits()
	if width > 64 {
		p.unsupported("getelementptr on a buffer pointer")
	}
	var flags, scaling mir.Flags
	if in.Flags&ir.NUW != 0 {
		flags, scaling = mir.NoUnsignedWrap, mir.NoUnsignedWrap
	}
	if in.Flags&ir.NUSW != 0 {
		scaling |= mir.NoSignedWrap
	}
	// The constant goes last, so an address on the way is sure to be in bounds only if there is one step.
	if in.Flags&ir.InBounds != 0 && len(args) == 2 {
		flags |= mir.InBounds
	}
	address := p.broadcast(t.Lanes(), p.reg(args[0]))
	offset := p.module.WalkIndices(in.Elem, args[1:], func(index ir.Value, stride uint64) {
		step := p.resize(isa.G_SEXT, width, p.broadcast(t.Lanes(), p.reg(index)))
		switch {
		case stride == 1:
		case bits.OnesCount64(stride) == 1 && !t.IsVector():
			amount := p.Constant(mir.S32, int64(bits.TrailingZeros64(stride)))
			step = p.flag(p.same(isa.G_SHL, step, amount), scaling)
		default:
			step = p.flag(p.with(isa.G_MUL, step, int64(stride)), scaling)
		}
		address = p.flag(p.same(isa.G_PTR_ADD, address, step), flags)
	})
	if offset == 0 {
		return address
	}
	return p.flag(p.same(isa.G_PTR_ADD, address, p.splat(withElem(t, width), int64(offset))), flags)
}

// past returns the address of a member of the object at an address.
func (p *Pass) past(address mir.Reg, offset int) mir.Reg {
	if offset == 0 {
		return address
	}
	step := p.Constant(mir.Scalar(p.F.TypeOf(address).Bits()), int64(offset))
	return p.flag(p.same(isa.G_PTR_ADD, address, step), mir.NoUnsignedWrap|mir.InBounds)
}

func (p *Pass) address(pointer ir.Value) mir.Reg {
	r := p.reg(pointer)
	if p.F.TypeOf(r).Bits() > 64 {
		p.unsupported("a plain access through a buffer pointer")
	}
	if p.F.TypeOf(r).Space() == target.Constant32Space {
		return p.changeSpace(pointerTo(target.ConstantSpace), r)
	}
	return r
}

// changeSpace is addrspacecast. Between spaces that have no address in common it gives poison.
func (p *Pass) changeSpace(t mir.Type, x mir.Reg) mir.Reg {
	from := p.F.TypeOf(x)
	switch {
	case from == t || from.Elem().Bits() == 64 && t.Elem().Bits() == 64:
		return p.cast(t, x)
	case from.Elem().Bits() > 64 || t.Elem().Bits() > 64:
		p.unsupported("a cast to or from a buffer pointer")
	case isWindow(from, t):
		return p.ValueOf(isa.G_ADDRSPACE_CAST, t, mir.Use(x), mir.ImplicitUse(p.aperture(from.Space())))
	case isWindow(t, from):
		return p.Value(isa.G_ADDRSPACE_CAST, t, x)
	}
	return p.Value(isa.G_IMPLICIT_DEF, t)
}

// isWindow reports whether the 32-bit pointers of one type name a part of what the 64-bit ones of another do.
func isWindow(part, whole mir.Type) bool {
	switch part.Space() {
	case target.LocalSpace, target.PrivateSpace:
		return whole.Space() == target.FlatSpace
	}
	return part.Space() == target.Constant32Space && whole.Elem().Bits() == 64
}

// aperture returns the high dword that a 32-bit pointer has as a 64-bit one.
func (p *Pass) aperture(space int) mir.Reg {
	if space == target.Constant32Space {
		return p.Constant(mir.S32, int64(p.F.ABI.ConstantHighBits))
	}
	register, inQueue, inArguments := mir.SharedBase, 0x40, 196
	if space == target.PrivateSpace {
		register, inQueue, inArguments = mir.PrivateBase, 0x44, 192
	}
	switch {
	case p.t.Has(target.ApertureRegs):
		base := p.F.NewValue(mir.S64)
		p.Machine(isa.S_MOV_B64, mir.Def(base), mir.Use(register))
		return p.split(base, mir.S32)[1]
	case p.F.Options.CodeObjectVersion < 5:
		return p.loadInvariant(mir.S32, p.input(queuePtr), inQueue, 4)
	}
	return p.loadInvariant(mir.S32, p.input(implicitArgPtr), inArguments, 4)
}

func (p *Pass) isInSpace(pointer mir.Reg, space int) mir.Reg {
	return p.compare(mir.EQ, p.split(p.cast(mir.S64, pointer), mir.S32)[1], p.aperture(space))
}
