package knownbits

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// below describes a value that fits n bits unsigned.
func below(n int) Bits { return Bits{Zero: ^Mask(n)} }

// fitting adds that the value fits n bits signed.
func (k Bits) fitting(n, width int) Bits {
	k.copies = int8(max(0, width-n))
	return k
}

// either describes a value that is one of two.
func either(a, b Bits, width int) Bits {
	return Bits{Zero: a.Zero & b.Zero, One: a.One & b.One}.fitting(max(a.Signed(width), b.Signed(width)), width)
}

// sum compares the carries of the least and the greatest possible sums: where they agree, they are known.
func sum(a, b Bits, carry uint64) Bits {
	least, most := a.One+b.One+carry, ^a.Zero+^b.Zero+carry
	known := (a.Zero | a.One) & (b.Zero | b.One) & ^(least ^ a.One ^ b.One ^ most ^ a.Zero ^ b.Zero)
	return Bits{Zero: ^least & known, One: least & known}
}

func product(a, b Bits, width int) Bits {
	k := Bits{Zero: Mask(min(a.TrailingZeros()+b.TrailingZeros(), 64))}
	if high, low := bits.Mul64(a.Max(width), b.Max(width)); high == 0 {
		k.Zero |= ^Mask(bits.Len64(low))
	}
	return k.fitting(a.Signed(width)+b.Signed(width), width)
}

// extended describes the low bits of a value, sign-extended.
func (k Bits) extended(from, width int) Bits {
	return Bits{Zero: uint64(mir.SignExtend(int64(k.Zero), from)), One: uint64(mir.SignExtend(int64(k.One), from))}.
		fitting(from, width)
}

func (t *Table) constant(r mir.Reg) (int, bool) {
	k, width := t.Of(r), t.f.TypeOf(r).Bits()
	return int(k.One), width <= 64 && k.Zero|k.One == Mask(width) && k.One <= 64
}

func (t *Table) transfer(in *mir.Instr, width int) Bits {
	x, y := t.Of(in.Reg(1)), Bits{}
	if len(in.Ops) > 2 {
		y = t.Of(in.Reg(2))
	}
	signed := func() int { return max(x.Signed(width), y.Signed(width)) }
	switch in.Op {
	case isa.G_CONSTANT, isa.G_FCONSTANT:
		return Bits{Zero: ^uint64(in.Ops[1].Imm), One: uint64(in.Ops[1].Imm)}
	case isa.G_FRAME_INDEX:
		return t.frameAddress(in.Ops[1])
	case isa.COPY, isa.G_FREEZE, isa.G_AMDGPU_READANYLANE:
		return x
	case isa.G_AND:
		return Bits{Zero: x.Zero | y.Zero, One: x.One & y.One}.fitting(signed(), width)
	case isa.G_OR:
		return Bits{Zero: x.Zero & y.Zero, One: x.One | y.One}.fitting(signed(), width)
	case isa.G_XOR:
		return Bits{Zero: x.Zero&y.Zero | x.One&y.One, One: x.Zero&y.One | x.One&y.Zero}.fitting(signed(), width)
	case isa.G_ADD, isa.G_PTR_ADD:
		return sum(x, y, 0).fitting(signed()+1, width)
	case isa.G_SUB:
		return sum(x, Bits{Zero: y.One, One: y.Zero}, 1).fitting(signed()+1, width)
	case isa.G_MUL:
		return product(x, y, width)
	case isa.G_UMULH:
		return below(max(0, x.Unsigned(width)+y.Unsigned(width)-width))
	case isa.G_UDIV:
		return below(bits.Len64(x.Max(width) / max(y.One, 1)))
	case isa.G_UREM, isa.G_UMIN:
		return below(min(x.Unsigned(width), y.Unsigned(width)))
	case isa.G_USUBSAT:
		return below(x.Unsigned(width))
	case isa.G_SMAX:
		k := either(x, y, width)
		k.Zero |= (x.Zero | y.Zero) & (1 << (width - 1))
		return k
	case isa.G_SMIN:
		if n := max(x.Unsigned(width), y.Unsigned(width)); n < width {
			return below(min(x.Unsigned(width), y.Unsigned(width)))
		}
		return either(x, y, width)
	case isa.G_UMAX:
		return either(x, y, width)
	case isa.G_SELECT:
		return either(y, t.Of(in.Reg(3)), width)
	case isa.G_PHI:
		for i := 3; i < len(in.Ops); i += 2 {
			x = either(x, t.Of(in.Reg(i)), width)
		}
		return x
	case isa.G_SHL, isa.G_LSHR, isa.G_ASHR:
		return t.shift(in, x, y, width)
	case isa.G_CTPOP, isa.G_CTLZ, isa.G_CTTZ, isa.G_CTLZ_ZERO_UNDEF, isa.G_CTTZ_ZERO_UNDEF:
		return below(bits.Len(uint(t.f.TypeOf(in.Reg(1)).Bits())))
	case isa.G_ZEXTLOAD:
		return below(8 * int(in.Mem.Size))
	case isa.G_SEXTLOAD:
		return Bits{}.fitting(8*int(in.Mem.Size), width)
	}
	return t.conversion(in, x, width)
}

func (t *Table) conversion(in *mir.Instr, x Bits, width int) Bits {
	if !in.Reg(1).IsVirtual() {
		return Bits{}
	}
	from := t.f.TypeOf(in.Reg(1)).Bits()
	switch in.Op {
	case isa.G_ZEXT:
		return Bits{Zero: x.Zero | ^Mask(from), One: x.One}
	case isa.G_ANYEXT:
		return Bits{Zero: x.Zero, One: x.One}
	case isa.G_SEXT:
		return x.extended(from, width).fitting(x.Signed(from), width)
	case isa.G_TRUNC, isa.G_PTRTOINT, isa.G_INTTOPTR:
		if from < width {
			return Bits{}
		}
		return x.fitting(x.Signed(from), width)
	case isa.G_ASSERT_ZEXT:
		n := int(in.Ops[2].Imm)
		return Bits{Zero: x.Zero | ^Mask(n), One: x.One & Mask(n)}
	case isa.G_SEXT_INREG, isa.G_ASSERT_SEXT:
		return x.extended(int(in.Ops[2].Imm), width)
	case isa.G_UBFX:
		if n, ok := t.constant(in.Reg(3)); ok {
			return below(n)
		}
	case isa.G_SBFX:
		if n, ok := t.constant(in.Reg(3)); ok && n > 0 {
			return Bits{}.fitting(n, width)
		}
	case isa.G_MERGE_VALUES:
		var k Bits
		for i, o := range in.Ops[1:] {
			k.Zero |= t.Of(o.Reg).Zero << (i * from)
			k.One |= t.Of(o.Reg).One << (i * from)
		}
		return k
	}
	return Bits{}
}

// shift assumes nothing of an amount that may reach the width, since lowerings rely on the hardware's wrap.
func (t *Table) shift(in *mir.Instr, x, amount Bits, width int) Bits {
	n, exact := t.constant(in.Reg(2))
	most := amount.Max(min(64, t.f.TypeOf(in.Reg(2)).Bits()))
	if most >= uint64(width) {
		n, exact, most = 0, false, uint64(width)
	} else if !exact {
		n = int(amount.One)
	}
	switch {
	case in.Op == isa.G_SHL && exact:
		return Bits{Zero: x.Zero<<n | Mask(n), One: x.One << n}.fitting(x.Signed(width)+n, width)
	case in.Op == isa.G_SHL:
		return Bits{Zero: Mask(x.TrailingZeros()+n) | ^Mask(x.Unsigned(width)+int(most))}
	case in.Op == isa.G_LSHR && exact:
		return Bits{Zero: x.Zero>>n | ^Mask(width-n), One: x.One >> n}
	case in.Op == isa.G_LSHR:
		return below(max(0, x.Unsigned(width)-n))
	case exact:
		return Bits{Zero: x.Zero >> n, One: x.One >> n}.extended(width-n, width).fitting(max(1, x.Signed(width)-n), width)
	}
	return Bits{}.fitting(max(1, x.Signed(width)-n), width)
}

func (t *Table) frameAddress(o mir.Operand) Bits {
	k := below(bits.Len(uint(t.f.Target.MaxScratch())))
	if o.Index() < len(t.f.Frame) && o.Offset() == 0 && t.f.Frame[o.Index()].Kind == mir.LocalObject {
		k.Zero |= uint64(max(t.f.Frame[o.Index()].Align, 1) - 1)
	}
	return k
}
