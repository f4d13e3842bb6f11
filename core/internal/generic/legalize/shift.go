package legalize

import (
	"math/bits"
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

func (p *Pass) shift(in *mir.Instr) mir.Reg {
	t, x, amount := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	if t.IsVector() {
		return 0
	}
	// The hardware reads at most six bits of an amount.
	if p.Type(amount).Bits() >= 8 && t.Bits() <= 64 {
		amount = p.Resize(anyext, mir.S32, amount)
	} else {
		amount = p.Resize(zext, mir.S32, amount)
	}
	if t == mir.S32 || t == mir.S64 {
		in.Ops[2].Reg = amount
		return 0
	}
	extend := [...]isa.Op{anyext, zext, sext}[in.Op-isa.G_SHL]
	k, isFixed := p.UnsignedOf(amount)
	switch {
	case isFixed && k >= uint64(t.Bits()):
		return p.Const(t, 0)
	case isFixed && in.Op != isa.G_SHL && t.Dwords() != 2:
		return p.Resize(extend, t, p.part(x, int(k), mir.Scalar(t.Bits()-int(k))))
	case t.Bits() < 64:
		return p.truncate(t, p.Same(in.Op, p.Op(extend, wholeDwords(t), x), amount))
	case isFixed:
		return p.part(p.Join(mir.Vector(2, t), p.Const(t, 0), x), t.Bits()-int(k), t)
	}
	n := (t.Bits() + 63) / 64
	wide := mir.Scalar(64 * n)
	limbs := p.Split(p.list(n)[:0], mir.S64, p.Resize(extend, wide, x))
	p.shiftLimbs(in.Op, limbs, amount)
	return p.truncate(t, p.Join(wide, limbs...))
}

// shiftLimbs shifts a number made of s64s in place: first within 64 bits, then by whole limbs.
func (p *Pass) shiftLimbs(op isa.Op, limbs []mir.Reg, amount mir.Reg) {
	along, against, fill, last := isa.G_LSHR, isa.G_SHL, p.Const(mir.S64, 0), len(limbs)-1
	switch op {
	case isa.G_SHL:
		along, against = against, along
		slices.Reverse(limbs)
		defer slices.Reverse(limbs)
	case isa.G_ASHR:
		fill = p.signMask(limbs[last])
	}
	within, rest := p.With(isa.G_AND, amount, 63), p.With(isa.G_AND, p.Not(amount), 63)
	for i := range last {
		entering := p.Same(against, p.Shift(against, limbs[i+1], 1), rest)
		limbs[i] = p.Same(isa.G_OR, p.Same(along, limbs[i], within), entering)
	}
	limbs[last] = p.Same(op, limbs[last], within)
	for bit := range bits.Len(uint(last)) {
		moves := p.hasBit(amount, 6+bit)
		for i := range limbs {
			moved := fill
			if from := i + 1<<bit; from <= last {
				moved = limbs[from]
			}
			limbs[i] = p.Select(moves, moved, limbs[i])
		}
	}
}

// amountModulo returns the remainder of a funnel shift's amount, as an s32.
func (p *Pass) amountModulo(amount mir.Reg, n int) mir.Reg {
	if n&(n-1) == 0 || p.Type(amount).Bits() <= 32 {
		return p.With(isa.G_UREM, p.Resize(zext, mir.S32, amount), int64(n))
	}
	// Horner's rule, in base 2^32.
	dwords, rest := p.dwords(amount, zext), p.Int(0)
	for _, dword := range slices.Backward(dwords) {
		carried := p.With(isa.G_MUL, rest, 1<<32%int64(n))
		rest = p.With(isa.G_UREM, p.Same(isa.G_ADD, carried, p.With(isa.G_UREM, dword, int64(n))), int64(n))
	}
	return rest
}

func (p *Pass) funnelShift(in *mir.Instr) mir.Reg {
	t, high, low := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	n, left := t.Bits(), in.Op == isa.G_FSHL
	if t == mir.S32 && !left {
		in.Ops[3].Reg = p.Resize(zext, mir.S32, in.Reg(3))
		return 0
	}
	amount := p.amountModulo(in.Reg(3), n)
	if k, ok := p.ConstOf(amount); ok {
		if left {
			k = int64(n) - k
		}
		if t == mir.S32 && k != 32 {
			return p.Same(isa.G_FSHR, high, low, p.Int(int(k)))
		}
		return p.part(p.Join(mir.Vector(2, t), low, high), int(k), t)
	}
	switch {
	case t == mir.S32:
		amount = p.Resize(zext, mir.S32, in.Reg(3))
		if high == low {
			return p.Same(isa.G_FSHR, high, low, p.negate(amount))
		}
		return p.Same(isa.G_FSHR, p.Shift(isa.G_LSHR, high, 1), p.Same(isa.G_FSHR, high, low, p.Int(1)), p.Not(amount))
	case n <= 16:
		both := p.bits(p.Join(mir.Vector(2, t), low, high), 0, 2*n, anyext)
		if left {
			return p.part(p.Same(isa.G_SHL, both, amount), n, t)
		}
		return p.truncate(t, p.Same(isa.G_LSHR, both, amount))
	}
	// The other side moves by n - amount in two steps, since that may be the whole width.
	rest := p.Same(isa.G_SUB, p.Int(n-1), amount)
	if n == 64 {
		rest = p.amountModulo(p.Not(p.Resize(zext, mir.S32, in.Reg(3))), n)
	}
	if left {
		return p.Same(isa.G_OR, p.Same(isa.G_SHL, high, amount), p.Same(isa.G_LSHR, p.Shift(isa.G_LSHR, low, 1), rest))
	}
	return p.Same(isa.G_OR, p.Same(isa.G_LSHR, low, amount), p.Same(isa.G_SHL, p.Shift(isa.G_SHL, high, 1), rest))
}

func (p *Pass) bitField(in *mir.Instr) mir.Reg {
	t, from, width := p.Type(in.Dst()), p.Resize(zext, mir.S32, in.Reg(2)), p.Resize(zext, mir.S32, in.Reg(3))
	if t == mir.S32 && p.Def(from, isa.G_CONSTANT) != nil && p.Def(width, isa.G_CONSTANT) != nil {
		in.Ops[2].Reg, in.Ops[3].Reg = from, width
		return 0
	}
	down := isa.G_LSHR
	if in.Op == isa.G_SBFX {
		down = isa.G_ASHR
	}
	spare := p.Same(isa.G_SUB, p.Int(t.Bits()), width)
	extracted := p.Same(down, p.Same(isa.G_SHL, in.Reg(1), p.Same(isa.G_SUB, spare, from)), spare)
	return p.Select(p.is(mir.EQ, width, 0), p.Const(t, 0), extracted)
}
