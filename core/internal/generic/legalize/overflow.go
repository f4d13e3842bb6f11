package legalize

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Pass) withCarry(in *mir.Instr) mir.Reg {
	t, x, y := p.Type(in.Dst()), in.Reg(2), in.Reg(3)
	if t == mir.S32 {
		return 0
	}
	op, carry := isa.G_UADDE, p.Const(mir.S1, 0)
	if in.Op == isa.G_USUBO || in.Op == isa.G_USUBE {
		op = isa.G_USUBE
	}
	if len(in.Ops) == 5 {
		carry = in.Reg(4)
	}
	dwords := p.dwords(x, zext)
	carry = p.carryChain(op, dwords, p.dwords(y, zext), carry)
	if used := t.Bits() % 32; used != 0 && op == isa.G_UADDE {
		carry = p.is(mir.UGT, dwords[len(dwords)-1], 1<<used-1)
	}
	p.Replace(in, p.fromDwords(t, dwords), carry)
	return 0
}

// exceeds reports whether a value differs from the extension of its truncation to a type.
func (p *Pass) exceeds(x mir.Reg, t mir.Type, extend isa.Op) mir.Reg {
	if extend == zext && t.Bits() < 64 {
		return p.is(mir.UGT, x, 1<<t.Bits()-1)
	}
	return p.Compare(mir.NE, x, p.Op(extend, p.Type(x), p.truncate(t, x)))
}

func (p *Pass) signedOverflow(in *mir.Instr) mir.Reg {
	t, x, y := p.Type(in.Dst()), in.Reg(2), in.Reg(3)
	op, lowers := isa.G_ADD, mir.SLT
	if in.Op == isa.G_SSUBO {
		op, lowers = isa.G_SUB, mir.SGT
	}
	if wide := wholeDwords(t); wide != t {
		exact := p.Same(op, p.Op(sext, wide, x), p.Op(sext, wide, y))
		p.Replace(in, p.truncate(t, exact), p.exceeds(exact, t, sext))
		return 0
	}
	result := p.Same(op, x, y)
	if !isRegister(t) {
		// A sum overflows if its sign differs from that of both terms. In a difference, x is the sum.
		sum, term := result, x
		if op == isa.G_SUB {
			sum, term = x, result
		}
		differs := func(r mir.Reg) mir.Reg { return p.bits(p.Same(isa.G_XOR, sum, r), t.Bits()-32, 32, anyext) }
		p.Replace(in, result, p.is(mir.SLT, p.Same(isa.G_AND, differs(term), differs(y)), 0))
		return 0
	}
	// Without overflow the result is below x exactly where y's sign says that it should be.
	p.Replace(in, result, p.Same(isa.G_XOR, p.Compare(mir.SLT, result, x), p.is(lowers, y, 0)))
	return 0
}

func (p *Pass) productOverflow(in *mir.Instr) mir.Reg {
	t, x, y := p.Type(in.Dst()), in.Reg(2), in.Reg(3)
	extend := extensionFor(in.Op == isa.G_SMULO)
	if wide := wholeDwords(t); wide != t {
		product, overflow := p.Pair(in.Op, wide, mir.S1, p.Op(extend, wide, x), p.Op(extend, wide, y))
		if 2*t.Bits() <= wide.Bits() {
			overflow = p.Const(mir.S1, 0)
		}
		p.Replace(in, p.truncate(t, product), p.Same(isa.G_OR, p.exceeds(product, t, extend), overflow))
		return 0
	}
	high, product := isa.G_UMULH, p.Same(isa.G_MUL, x, y)
	if t != mir.S32 {
		// These dwords are computed for the high half anyway.
		product = p.fromDwords(t, p.longProduct(p.dwords(x, anyext), p.dwords(y, anyext), 2*t.Dwords())[:t.Dwords()])
	}
	expected := p.Const(t, 0)
	if extend == sext {
		high, expected = isa.G_SMULH, p.signMask(product)
	}
	p.Replace(in, product, p.Compare(mir.NE, p.Same(high, x, y), expected))
	return 0
}

func (p *Pass) saturate(in *mir.Instr) mir.Reg {
	t, x, y := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	signed := in.Op == isa.G_SADDSAT || in.Op == isa.G_SSUBSAT
	adds := in.Op == isa.G_UADDSAT || in.Op == isa.G_SADDSAT
	switch {
	case t == mir.V2S16, t == mir.S32 && p.has(target.IntClamp) && (!signed || p.has(target.AddNoCarry)):
		return 0
	case t == mir.S16 && p.has(target.VOP3P):
		pair := p.retyped(in, mir.V2S16, func(r mir.Reg) mir.Reg { return p.Join(mir.V2S16, r, p.Undef(t)) })
		return p.slice(pair, 0, 1)
	case t.Bits()%32 != 0 && in.Op == isa.G_USUBSAT:
		return p.widen(in, zext)
	case t.Bits()%32 != 0:
		op, extend := isa.G_SUB, extensionFor(signed)
		if adds {
			op = isa.G_ADD
		}
		return p.clampTo(t, p.Same(op, p.Op(extend, wholeDwords(t), x), p.Op(extend, wholeDwords(t), y)), signed)
	case signed:
		op := isa.G_SSUBO
		if adds {
			op = isa.G_SADDO
		}
		wrapped, overflow := p.Pair(op, t, mir.S1, x, y)
		return p.Select(overflow, p.Same(isa.G_XOR, p.signMask(wrapped), p.powerOfTwo(t, t.Bits()-1)), wrapped)
	case adds:
		wrapped, carry := p.Pair(isa.G_UADDO, t, mir.S1, x, y)
		return p.Select(carry, p.Const(t, -1), wrapped)
	}
	wrapped, borrow := p.Pair(isa.G_USUBO, t, mir.S1, x, y)
	return p.Select(borrow, p.Const(t, 0), wrapped)
}

// clampTo returns the value of a narrower type that is nearest to x.
func (p *Pass) clampTo(t mir.Type, x mir.Reg, signed bool) mir.Reg {
	if !signed {
		return p.truncate(t, p.Same(isa.G_UMIN, x, p.Op(zext, p.Type(x), p.Const(t, -1))))
	}
	least := p.Op(sext, p.Type(x), p.powerOfTwo(t, t.Bits()-1))
	return p.truncate(t, p.Same(isa.G_SMIN, p.Same(isa.G_SMAX, x, least), p.Not(least)))
}

func (p *Pass) saturatingShift(in *mir.Instr) mir.Reg {
	t, x, amount := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	back, limit := isa.G_LSHR, p.Const(t, -1)
	if in.Op == isa.G_SSHLSAT {
		back, limit = isa.G_ASHR, p.Same(isa.G_XOR, p.signMask(x), p.Not(p.powerOfTwo(t, t.Bits()-1)))
	}
	shifted := p.Same(isa.G_SHL, x, amount)
	return p.Select(p.Compare(mir.EQ, p.Same(back, shifted, amount), x), shifted, limit)
}
