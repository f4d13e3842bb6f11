package rewrite

import (
	"github.com/gfxc/gfxc/core/internal/analysis/knownbits"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Const returns a scalar or pointer constant. A float is its bits; a type over 64 bits extends the sign.
func (b *Builder) Const(t mir.Type, v int64) mir.Reg {
	return b.shared(isa.G_CONSTANT, t, mir.Imm(mir.SignExtend(v, min(64, t.Bits()))))
}

// Int returns a constant of type s32.
func (b *Builder) Int(v int) mir.Reg { return b.Const(mir.S32, int64(v)) }

// Undef returns an undefined value.
func (b *Builder) Undef(t mir.Type) mir.Reg { return b.shared(isa.G_IMPLICIT_DEF, t) }

// ConstOf returns the sign-extended value of a register that is a constant.
func (b *Builder) ConstOf(r mir.Reg) (int64, bool) {
	if in := b.Def(r, isa.G_CONSTANT); in != nil {
		return in.Ops[1].Imm, true
	}
	return 0, false
}

// UnsignedOf returns the zero-extended value of a register that is a constant of at most 64 bits.
func (b *Builder) UnsignedOf(r mir.Reg) (uint64, bool) {
	if v, ok := b.ConstOf(r); ok && b.Type(r).Bits() <= 64 {
		return uint64(v) & knownbits.Mask(b.Type(r).Bits()), true
	}
	return 0, false
}

// IsConst reports whether a register is the constant with a sign-extended value.
func (b *Builder) IsConst(r mir.Reg, v int64) bool {
	value, ok := b.ConstOf(r)
	return ok && value == v
}

// IsUndef reports whether a register is undefined.
func (b *Builder) IsUndef(r mir.Reg) bool { return b.Def(r, isa.G_IMPLICIT_DEF) != nil }

func (b *Builder) settle(r mir.Reg, flags mir.Flags) mir.Reg {
	in := b.F.Regs[r].Def
	in.Flags |= flags
	b.Visit(in)
	return b.Resolve(r)
}

// Op returns the result of a generic operation.
func (b *Builder) Op(op isa.Op, t mir.Type, sources ...mir.Reg) mir.Reg {
	return b.settle(b.Value(op, t, sources...), b.Flags)
}

// OpOf is Op for operands that are not all registers.
func (b *Builder) OpOf(op isa.Op, t mir.Type, operands ...mir.Operand) mir.Reg {
	return b.settle(b.ValueOf(op, t, operands...), b.Flags)
}

// Same returns the result of an operation whose type is that of its first source.
func (b *Builder) Same(op isa.Op, sources ...mir.Reg) mir.Reg {
	return b.Op(op, b.Type(sources[0]), sources...)
}

// Flagged is Same with further flags.
func (b *Builder) Flagged(flags mir.Flags, op isa.Op, sources ...mir.Reg) mir.Reg {
	return b.settle(b.Value(op, b.Type(sources[0]), sources...), b.Flags|flags)
}

// With returns the result of a binary operation on a scalar and a constant of its type.
func (b *Builder) With(op isa.Op, x mir.Reg, v int64) mir.Reg {
	return b.Same(op, x, b.Const(b.Type(x), v))
}

// Shift returns a scalar shifted by a constant.
func (b *Builder) Shift(op isa.Op, x mir.Reg, amount int) mir.Reg {
	return b.Same(op, x, b.Int(amount))
}

// Not returns the complement of a scalar.
func (b *Builder) Not(x mir.Reg) mir.Reg { return b.With(isa.G_XOR, x, -1) }

// Pair returns both results of an operation that has two, such as G_UADDO.
func (b *Builder) Pair(op isa.Op, first, second mir.Type, sources ...mir.Reg) (mir.Reg, mir.Reg) {
	var operands [5]mir.Operand
	x, y := b.F.NewValue(first), b.F.NewValue(second)
	operands[0], operands[1] = mir.Def(x), mir.Def(y)
	for i, r := range sources {
		operands[2+i] = mir.Use(r)
	}
	b.Emit(op, operands[:2+len(sources)]...)
	x = b.settle(x, b.Flags)
	return x, b.Resolve(y)
}

// Compare returns the G_ICMP or G_FCMP of two scalars.
func (b *Builder) Compare(p mir.Predicate, x, y mir.Reg) mir.Reg {
	op := isa.G_ICMP
	if p.IsFloat() {
		op = isa.G_FCMP
	}
	return b.OpOf(op, mir.S1, mir.Pred(p), mir.Use(x), mir.Use(y))
}

// Select returns x where a condition holds and y elsewhere.
func (b *Builder) Select(condition, x, y mir.Reg) mir.Reg {
	return b.Op(isa.G_SELECT, b.Type(x), condition, x, y)
}

// Resize returns a scalar truncated, or extended by G_ANYEXT, G_ZEXT or G_SEXT, to a type.
func (b *Builder) Resize(extend isa.Op, t mir.Type, x mir.Reg) mir.Reg {
	switch from := b.Type(x).Bits(); {
	case from > t.Bits():
		return b.Op(isa.G_TRUNC, t, x)
	case from < t.Bits():
		return b.Op(extend, t, x)
	}
	return x
}

// Cast returns the bits of a value as another type of the same size.
func (b *Builder) Cast(t mir.Type, x mir.Reg) mir.Reg {
	integers := func(t mir.Type) mir.Type { return mir.Vector(t.Lanes(), mir.Scalar(t.Elem().Bits())) }
	switch from := b.Type(x); {
	case from == t:
		return x
	case from.Elem().IsPointer():
		return b.Cast(t, b.Op(isa.G_PTRTOINT, integers(from), x))
	case t.Elem().IsPointer():
		return b.Op(isa.G_INTTOPTR, t, b.Cast(integers(t), x))
	}
	return b.Op(isa.G_BITCAST, t, x)
}

// Split appends the equal parts of a value to dst, the lowest first.
func (b *Builder) Split(dst []mir.Reg, part mir.Type, x mir.Reg) []mir.Reg {
	n := b.Type(x).Bits() / part.Bits()
	if n == 1 {
		return append(dst, b.Cast(part, x))
	}
	in := b.Unmerge(part, x)
	b.Visit(in)
	for i := range n {
		dst = append(dst, b.Resolve(in.Reg(i)))
	}
	return dst
}

// Halves returns the low and the high dword of a 64-bit value.
func (b *Builder) Halves(x mir.Reg) (low, high mir.Reg) {
	return b.Pair(isa.G_UNMERGE_VALUES, mir.S32, mir.S32, x)
}

// Join returns the value of a type that equal parts make up, the lowest first.
func (b *Builder) Join(t mir.Type, parts ...mir.Reg) mir.Reg {
	switch part := b.Type(parts[0]); {
	case len(parts) == 1:
		return b.Cast(t, parts[0])
	case part.IsVector():
		return b.Cast(t, b.Op(isa.G_CONCAT_VECTORS, mir.Vector(len(parts)*part.Lanes(), part.Elem()), parts...))
	case t.IsVector() || part.IsPointer():
		return b.Cast(t, b.Op(isa.G_BUILD_VECTOR, mir.Vector(len(parts), part), parts...))
	}
	return b.Op(isa.G_MERGE_VALUES, t, parts...)
}

// Instruction returns the one result of a machine instruction, given its sources in the table's order.
func (b *Builder) Instruction(op isa.Op, t mir.Type, sources ...mir.Reg) mir.Reg {
	var operands [6]mir.Operand
	r := b.F.NewValue(t)
	operands[0] = mir.Def(r)
	for i, source := range sources {
		operands[1+i] = mir.Use(source)
	}
	b.Machine(op, operands[:1+len(sources)]...)
	return b.settle(r, b.Flags)
}
