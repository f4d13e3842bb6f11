package irgen

import "math"

// pick returns an operand of a type: a constant, a value of the pool or a fresh one.
func (b *body) pick(t typ) *value {
	if t.kind != pointerKind && b.chance(12) {
		return b.anyConstant(t)
	}
	return b.variable(t)
}

// operand is pick for a second operand, which real programs often make a constant.
func (b *body) operand(t typ) *value {
	if b.chance(25) {
		return b.anyConstant(t)
	}
	return b.pick(t)
}

// variable is pick without the constants.
func (b *body) variable(t typ) *value {
	if v := b.pooled(func(u typ) bool { return u == t }); v != nil && b.chance(85) {
		return v
	}
	return b.keep(b.fresh(t))
}

// pooled returns a value whose type passes a test, or nil. It favours the recent and the unused.
func (b *body) pooled(test func(typ) bool) *value {
	var last *value
	for i := len(b.pool) - 1; i >= 0; i-- {
		v := b.pool[i]
		if !test(v.typ) || b.uniformOnly && !v.uniform {
			continue
		}
		if last = v; b.chance(22) || !v.used && b.chance(70) {
			break
		}
	}
	return last
}

func (b *body) fresh(t typ) *value {
	switch {
	case t.kind == pointerKind:
		return b.freshPointer(t.space)
	case t.kind == aggregateKind:
		v := spelled(t, b.word("poison undef zeroinitializer"))
		for _, i := range b.Perm(len(t.shape.members)) {
			v = b.emit(t, "insertvalue %o, %o, %d", v, b.pick(t.shape.members[i]), i)
		}
		return v
	case t.isInt() && t.bits == 1:
		return b.comparison(t.lanes)
	case t.isVector() && (!t.isWholeBytes() || t.size() > maxLoad || t.lanes <= 4 && b.chance(25)):
		return b.buildVector(t)
	case t.isInt():
		source := b.pooled(func(u typ) bool { return u.isInt() && u.lanes == t.lanes && u.bits > 1 && u != t })
		if source != nil && b.chance(40) {
			return b.resize(b.extension(), source, t.bits)
		}
		if !t.isWholeBytes() {
			return b.resize("zext", b.loadInput(integer(max(ceilPower(t.bits), 8))), t.bits)
		}
	}
	return b.loadInput(t)
}

func (b *body) extension() string { return b.word("zext sext") }

// comparison returns a boolean, or a vector of them, that is seldom the same in all lanes.
func (b *body) comparison(lanes int) *value {
	t := b.typeWhere(func(t typ) bool { return t.isNumber() && t.bits > 1 && t.lanes == lanes }).times(lanes)
	x := b.variable(t)
	switch {
	case t.isFloat():
		return b.compare(b.word("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une olt ugt"), x, b.operand(t))
	case b.chance(35):
		bits := b.op("and", x, bigConstant(t, oneOf(b, power(b.IntN(t.bits)), power(0), lowOnes(2))))
		return b.compare(b.word("eq ne"), bits, constant(t, 0))
	}
	return b.compare(b.word(intPredicates), x, b.operand(t))
}

// condition returns a boolean for a branch or a select.
func (b *body) condition() *value {
	switch n := b.IntN(20); {
	case n < 5:
		return b.variable(i1)
	case n < 8:
		return b.op(b.word("and or xor"), b.variable(i1), oneOf(b, constant(i1, 1), b.comparison(0), b.variable(i1)))
	case n < 10 && !b.uniformOnly:
		// Whole waves and halves of waves take one side, so that EXEC is sometimes empty.
		return b.compare(b.word("ult uge eq ne"), b.lane, constant(i32, oneOf(b, 0, 1, 5, 31, 32, 33, 64)))
	}
	return b.keep(b.comparison(0))
}

// below returns an integer less than a limit.
func (b *body) below(t typ, limit int) *value {
	x := b.variable(t)
	if limit != floorPower(limit) && b.chance(30) {
		return b.intrinsic("umin", b.opConstant("and", x, ceilPower(limit)-1), constant(t, limit-1))
	}
	return b.opConstant("and", x, floorPower(limit)-1)
}

// withoutNaN returns a float whose bits are fixed.
func (b *body) withoutNaN(x *value) *value {
	return b.choose(b.compare("uno", x, x), floatConstant(x.typ, 1.5), x)
}

// quiet returns a float that is not a signalling NaN. Other values pass through.
func (b *body) quiet(x *value) *value {
	if !x.typ.isFloat() {
		return x
	}
	nan := floatBits(x.typ, encodeFloat(x.typ, math.Inf(1))|1<<(fractionBits(x.typ)-1))
	return b.choose(b.emit(x.typ.ints(1), "fcmp ord %o, %v", x, x), x, nan)
}

// storable returns a value whose bits are fixed.
func (b *body) storable(x *value) *value {
	if x.typ.isFloat() {
		return b.withoutNaN(x)
	}
	if x.typ.kind == aggregateKind {
		for i, member := range x.typ.shape.members {
			if !member.isInt() {
				x = b.emit(x.typ, "insertvalue %o, %o, %d", x, b.storable(b.member(x, i)), i)
			}
		}
	}
	return x
}

// settle makes the output depend on the values of the pool, from some index on, that nothing has used.
func (b *body) settle(from int) {
	for i := from; i < len(b.pool); i++ {
		if !b.pool[i].used {
			b.observe(b.pool[i])
		}
	}
}

func (b *body) observe(v *value) {
	switch v.typ.kind {
	case aggregateKind:
		for i := range v.typ.shape.members {
			b.observe(b.member(v, i))
		}
	case pointerKind:
		b.observe(b.load(i32, b.within(v, window, i32)))
	default:
		v = b.storable(v)
		if b.kernel == nil || !b.output(v) {
			b.mix(b.digest(v))
		}
	}
}

func (b *body) mix(x *value) {
	b.hash = b.emit(i32, "add %o, %v", b.emit(i32, "mul %o, 16777619", b.hash), x)
}

// digest returns an i32 that changes with any one bit of a number.
func (b *body) digest(v *value) *value {
	v = b.cast("bitcast", v, v.typ.ints(v.typ.bits))
	if v.typ.totalBits() <= 32 && (v.typ.isPlain() || b.chance(50)) {
		v = b.cast("bitcast", v, integer(v.typ.totalBits()))
	}
	if v.typ.totalBits()%32 != 0 {
		v = b.cast(b.extension(), v, v.typ.ints(max(ceilPower(v.typ.bits), 32)))
	}
	if v.typ == i32 {
		return v
	}
	v = b.cast("bitcast", v, i32.times(v.typ.totalBits()/32))
	weight := -1
	weights := literal(v.typ, func() string {
		weight += 2
		return constant(i32, weight).text
	})
	return b.named(i32, "vector.reduce.add."+v.typ.mangled(), b.emit(v.typ, "mul %o, %v", v, weights))
}
