package translate

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

func (p *Pass) same(op isa.Op, sources ...mir.Reg) mir.Reg {
	return p.Value(op, p.F.TypeOf(sources[0]), sources...)
}

func (p *Pass) flag(r mir.Reg, flags mir.Flags) mir.Reg {
	p.F.DefOf(r).Flags |= flags
	return r
}

// splat returns a constant of a scalar type, or a vector of them.
func (p *Pass) splat(t mir.Type, v int64) mir.Reg {
	return p.broadcast(t.Lanes(), p.ValueOf(isa.G_CONSTANT, t.Elem(), mir.Imm(mir.SignExtend(v, min(64, t.Elem().Bits())))))
}

// broadcast returns a scalar in each of n elements, and a vector as it is.
func (p *Pass) broadcast(n int, x mir.Reg) mir.Reg {
	if n == 1 || p.F.TypeOf(x).IsVector() {
		return x
	}
	return p.vector(slab.Filled(nil, n, x))
}

func (p *Pass) vector(elements []mir.Reg) mir.Reg {
	if len(elements) == 1 {
		return elements[0]
	}
	return p.Value(isa.G_BUILD_VECTOR, mir.Vector(len(elements), p.F.TypeOf(elements[0])), elements...)
}

// split returns the equal parts of a value, the lowest first.
func (p *Pass) split(x mir.Reg, part mir.Type) []mir.Reg {
	parts := make([]mir.Reg, p.F.TypeOf(x).Bits()/part.Bits())
	if len(parts) == 1 {
		parts[0] = p.cast(part, x)
		return parts
	}
	in := p.EmitBlank(isa.G_UNMERGE_VALUES, len(parts)+1)
	for i := range parts {
		parts[i] = p.F.NewReg(mir.RegInfo{Type: part, Def: in})
		in.Ops[i] = mir.Def(parts[i])
	}
	in.Ops[len(parts)] = mir.Use(x)
	return parts
}

func (p *Pass) elements(x mir.Reg) []mir.Reg { return p.split(x, p.F.TypeOf(x).Elem()) }

// withElem returns the type that has t's shape and elements of so many bits.
func withElem(t mir.Type, bits int) mir.Type { return mir.Vector(t.Lanes(), mir.Scalar(bits)) }

// resize truncates or extends each element of an integer.
func (p *Pass) resize(extend isa.Op, bits int, x mir.Reg) mir.Reg {
	switch t := p.F.TypeOf(x); {
	case t.Elem().Bits() > bits:
		return p.Value(isa.G_TRUNC, withElem(t, bits), x)
	case t.Elem().Bits() < bits:
		return p.Value(extend, withElem(t, bits), x)
	}
	return x
}

// cast returns the bits of a value as another type of the same size.
func (p *Pass) cast(t mir.Type, x mir.Reg) mir.Reg {
	switch from := p.F.TypeOf(x); {
	case from == t:
		return x
	case from.Elem().IsPointer():
		return p.cast(t, p.Value(isa.G_PTRTOINT, withElem(from, from.Elem().Bits()), x))
	case t.Elem().IsPointer():
		return p.Value(isa.G_INTTOPTR, t, p.cast(withElem(t, t.Elem().Bits()), x))
	}
	return p.Value(isa.G_BITCAST, t, x)
}

// with applies a binary operation to a value and a constant.
func (p *Pass) with(op isa.Op, x mir.Reg, v int64) mir.Reg {
	return p.same(op, x, p.splat(p.F.TypeOf(x), v))
}

func (p *Pass) compare(predicate mir.Predicate, x, y mir.Reg) mir.Reg {
	op := isa.G_ICMP
	if predicate.IsFloat() {
		op = isa.G_FCMP
	}
	return p.ValueOf(op, withElem(p.F.TypeOf(x), 1), mir.Pred(predicate), mir.Use(x), mir.Use(y))
}

func (p *Pass) choose(condition, x, y mir.Reg) mir.Reg {
	return p.Value(isa.G_SELECT, p.F.TypeOf(x), condition, x, y)
}

// pair returns both results of an operation that has two.
func (p *Pass) pair(op isa.Op, first, second mir.Type, sources ...mir.Reg) (mir.Reg, mir.Reg) {
	in := p.Emit(op, mir.Def(p.F.NewValue(first)), mir.Def(p.F.NewValue(second)))
	for _, r := range sources {
		p.F.AddOps(in, mir.Use(r))
	}
	return in.Reg(0), in.Reg(1)
}
