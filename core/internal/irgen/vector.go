package irgen

import "strconv"

func (b *body) buildVector(t typ) *value {
	v := spelled(t, b.word("poison undef"))
	if t.lanes > 4 || b.chance(25) {
		v = b.insert(v, b.pick(t.scalar()), constant(i32, 0))
		v = b.emit(t, "shufflevector %o, %o, %o", v, spelled(t, "poison"), constant(t.ints(32), 0))
		return b.insert(v, b.pick(t.scalar()), constant(i32, b.IntN(t.lanes)))
	}
	for _, i := range b.Perm(t.lanes) {
		v = b.insert(v, b.pick(t.scalar()), constant(i32, i))
	}
	return v
}

func (b *body) insert(vector, element, index *value) *value {
	return b.emit(vector.typ, "insertelement %o, %o, %o", vector, element, index)
}

func (b *body) elementIndex(lanes int) *value {
	t := oneOf(b, i32, i32, i64, i8)
	if b.chance(55) {
		return constant(t, b.IntN(lanes))
	}
	if offset := b.IntN(lanes); offset > 0 && b.chance(30) {
		return b.opConstant("add", b.below(t, lanes-offset), offset)
	}
	return b.below(t, lanes)
}

func (b *body) vectorStatement() {
	t := b.typeWhere(typ.isVector)
	if b.chance(8) {
		t = t.ints(1)
	}
	x := b.variable(t)
	switch b.IntN(7) {
	case 0, 1:
		b.keep(b.emit(t.scalar(), "extractelement %o, %o", x, b.elementIndex(t.lanes)))
	case 2:
		b.keep(b.insert(x, b.pick(t.scalar()), b.elementIndex(t.lanes)))
	case 3, 4:
		b.keep(b.shuffle(x))
	case 5:
		b.keep(b.reinterpret(x))
	default:
		b.keep(b.reduce(x))
	}
}

// shuffle sometimes leaves an element poison, and fills it in afterwards.
func (b *body) shuffle(x *value) *value {
	t := x.typ
	result := t.times(oneOf(b, t.lanes, t.lanes, 2, min(b.typeWhere(typ.isVector).lanes, 2*t.lanes)))
	hole, i := b.IntN(4*result.lanes), -1
	indices := literal(result.ints(32), func() string {
		if i++; i == hole {
			return "poison"
		}
		return strconv.Itoa(oneOf(b, i%t.lanes, b.IntN(2*t.lanes), b.IntN(2*t.lanes)))
	})
	v := b.emit(result, "shufflevector %o, %o, %o", x, b.pick(t), indices)
	if hole < result.lanes {
		return b.insert(v, b.pick(t.scalar()), constant(i32, hole))
	}
	return v
}

// reinterpret casts a vector to other elements, and sometimes works on those and casts back.
func (b *body) reinterpret(x *value) *value {
	total := x.typ.totalBits()
	bits := oneOf(b, 8, 16, 32, 64, total, b.intType().bits)
	if total%bits != 0 || bits > 128 || bits > 64 && !b.has(WideIntegers) || total/bits > 16 {
		bits = x.typ.bits
	}
	t := integer(bits)
	if bits < total {
		t = t.times(total / bits)
	}
	v := b.cast("bitcast", b.storable(x), t)
	if b.chance(50) {
		return v
	}
	return b.quiet(b.cast("bitcast", b.op(b.word("add xor and"), v, b.operand(t)), x.typ))
}

func (b *body) reduce(x *value) *value {
	t := x.typ
	name, args := b.word("add mul and or xor "+minMax), []*value{x}
	if t.isFloat() {
		name = b.word("fadd fmul fmin fmax fminimum fmaximum")
	}
	if name == "fadd" || name == "fmul" {
		args = []*value{b.pick(t.scalar()), x}
	}
	return b.named(t.scalar(), "vector.reduce."+name+"."+t.mangled(), args...)
}

func (b *body) aggregateStatement() {
	t := b.typeWhere(func(t typ) bool { return t.kind == aggregateKind })
	x, i := b.variable(t), b.IntN(len(t.shape.members))
	place, member := strconv.Itoa(i), t.shape.members[i]
	if member.kind == aggregateKind && b.chance(70) {
		place, member = place+", "+strconv.Itoa(b.IntN(len(member.shape.members))), member.shape.members[0]
	}
	switch {
	case b.has(Private) && b.chance(40):
		b.keep(b.throughMemory(x, place, member))
	case b.chance(50):
		b.keep(b.emit(member, "extractvalue %o, %s", x, place))
	default:
		b.keep(b.emit(t, "insertvalue %o, %o, %s", x, b.pick(member), place))
	}
}
