package translate

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

func (p *Pass) withOverflow(results []mir.Reg, in *ir.Inst, step string, args []ir.Value) []mir.Reg {
	p.require(in, args, "-ii")
	for i, name := range [...]string{"uadd", "usub", "sadd", "ssub", "umul", "smul"} {
		if name == step {
			op := [...]isa.Op{isa.G_UADDO, isa.G_USUBO, isa.G_SADDO, isa.G_SSUBO, isa.G_UMULO, isa.G_SMULO}[i]
			t := p.typeOf(p.fn.TypeOf(args[0]))
			value, overflow := p.pair(op, t, withElem(t, 1), p.reg(args[0]), p.reg(args[1]))
			return append(results, value, overflow)
		}
	}
	return append(results, 0)
}

// fixedPoint multiplies or divides numbers that have some bits of fraction, at twice their width. It rounds down.
func (p *Pass) fixedPoint(in *ir.Inst, step string, saturates bool, args []ir.Value) mir.Reg {
	p.require(in, args, "iiiI")
	t := p.typeOf(in.Type)
	width, signed := t.Elem().Bits(), strings.HasPrefix(step, "s")
	scale, known := p.module.IntValue(args[2])
	if !known || scale > uint64(width) || 2*width > ir.MaxIntBits {
		p.wrongSignature(in)
	}
	extend, shift := isa.G_ZEXT, isa.G_LSHR
	if signed {
		extend, shift = isa.G_SEXT, isa.G_ASHR
	}
	x, y := p.resize(extend, 2*width, p.reg(args[0])), p.resize(extend, 2*width, p.reg(args[1]))
	switch step {
	case "smul", "umul":
		x = p.with(shift, p.same(isa.G_MUL, x, y), int64(scale))
	case "udiv":
		x = p.same(isa.G_UDIV, p.with(isa.G_SHL, x, int64(scale)), y)
	case "sdiv":
		// A negative quotient rounds down if the dividend first moves away from zero by all but one of the divisor.
		x = p.with(isa.G_SHL, x, int64(scale))
		negative := p.compare(mir.SLT, p.same(isa.G_XOR, x, y), p.splat(p.F.TypeOf(x), 0))
		sign := p.with(isa.G_OR, p.with(isa.G_ASHR, y, int64(2*width-1)), 1)
		x = p.same(isa.G_SDIV, p.choose(negative, p.same(isa.G_ADD, p.same(isa.G_SUB, x, y), sign), x), y)
	default:
		return 0
	}
	if saturates {
		most := p.resize(isa.G_ZEXT, 2*width, p.splat(t, -1))
		if signed {
			most = p.with(isa.G_LSHR, most, 1)
			x = p.same(isa.G_SMAX, p.same(isa.G_SMIN, x, most), p.with(isa.G_XOR, most, -1))
		} else {
			x = p.same(isa.G_UMIN, x, most)
		}
	}
	return p.resize(extend, width, x)
}
