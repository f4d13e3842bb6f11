package irgen

const (
	intPredicates = "eq ne ugt uge ult ule sgt sge slt sle"
	shifts        = "shl lshr ashr"
	minMax        = "smin smax umin umax"
)

func (b *body) integerStatement() { b.keep(b.integerOperation()) }

func (b *body) integerOperation() *value {
	t := b.intType()
	if b.chance(8) {
		t = t.ints(1)
	}
	x := b.variable(t)
	switch b.IntN(16) {
	case 0, 1, 2:
		return b.op(b.word(shifts), b.pick(t), b.shiftAmount(t))
	case 3:
		return b.intrinsic(b.word(minMax), x, b.operand(t))
	case 4:
		return b.intrinsic(b.word("uadd.sat usub.sat sadd.sat ssub.sat"), x, b.operand(t))
	case 5, 6:
		return b.bitOperation(x)
	case 7:
		checked := b.withOverflow(b.word("uadd usub umul sadd ssub smul"), x, b.operand(t))
		b.keep(b.member(checked, 1))
		return b.member(checked, 0)
	case 8, 9:
		return b.resize(b.extension(), x, oneOf(b, b.intType().bits, b.intType().bits, 1, 8, 16, 32, 64))
	case 10:
		return b.comparison(t.lanes)
	}
	return b.commuted(b.word("add add sub sub mul and or xor"), x, b.operand(t))
}

func (b *body) withOverflow(name string, x, y *value) *value {
	return b.named(structOf(x.typ, x.typ.ints(1)), name+".with.overflow."+x.typ.mangled(), x, y)
}

func (b *body) shiftAmount(t typ) *value {
	if b.chance(50) {
		return b.shiftConstant(t)
	}
	return b.below(t, t.bits)
}

// place picks a bit of a type, most often at a byte's edge.
func (b *body) place(t typ) int {
	return oneOf(b, 8, 16, 24, 32, t.bits-1, 1, 2, b.IntN(t.bits), b.IntN(t.bits)) % t.bits
}

func (b *body) shiftConstant(t typ) *value {
	if b.chance(70) {
		return constant(t, b.place(t))
	}
	return literal(t, func() string { return constant(t.scalar(), b.place(t)).text })
}

func (b *body) bitOperation(x *value) *value {
	t := x.typ
	switch b.IntN(9) {
	case 0:
		return b.intrinsic(b.word("ctlz cttz abs"), x, constant(i1, 0))
	case 1:
		count := b.intrinsic(b.word("ctlz cttz"), x, constant(i1, 1))
		return b.choose(b.compare("eq", x, constant(t, 0)), constant(t, oneOf(b, -1, t.bits, 0)), count)
	case 2, 3:
		return b.intrinsic(b.word("fshl fshr"), x, oneOf(b, x, b.pick(t)), b.operand(t))
	case 4:
		if t.bits%16 == 0 {
			return b.intrinsic("bswap", x)
		}
	case 5:
		return b.intrinsic(b.word("ushl.sat sshl.sat"), x, b.shiftAmount(t))
	case 6:
		result := t.ints(b.intType().bits)
		return b.named(result, b.word("ucmp. scmp.")+result.mangled()+"."+t.mangled(), x, b.operand(t))
	case 7:
		return b.emit(t, "freeze %o", x)
	}
	return b.intrinsic(b.word("ctpop bitreverse"), x)
}

// narrow returns a value that is known to fit some bits, in one of the ways that programs say so.
func (b *body) narrow(t typ, bits int, signed bool) *value {
	x, spare := b.variable(t), t.bits-bits
	switch {
	case spare <= 0:
		return x
	case signed && (bits%8 == 0 || b.has(OddIntegers)) && b.chance(50):
		return b.resize("sext", b.resize("sext", x, bits), t.bits)
	case signed && b.chance(50):
		return b.opConstant("ashr", b.opConstant("shl", x, spare), spare)
	case signed:
		return b.opConstant("ashr", x, spare)
	case b.chance(30):
		return b.opConstant("lshr", x, spare)
	}
	return b.op("and", x, mask(t, bits))
}

// narrowWidth picks a width near those at which cheaper instructions apply.
func (b *body) narrowWidth(t typ) int {
	return max(min(oneOf(b, 8, 16, 23, 24, 24, 25, 31, 32, 33, t.bits/2), t.bits), 1)
}

func (b *body) divisionStatement() {
	t := b.typeWhere(func(t typ) bool { return t.isInt() && t.bits > 2 && t.totalBits() <= 128 })
	signed := b.chance(50)
	x, y := b.variable(t), b.variable(t)
	if bits := b.narrowWidth(t); b.chance(45) {
		x, y = b.narrow(t, bits, signed != b.chance(10)), b.narrow(t, oneOf(b, bits, b.narrowWidth(t)), signed)
	}
	switch b.IntN(8) {
	case 0, 1, 2:
		y = b.constantDivisor(t)
	case 3:
		y = b.op("shl", constant(t, 1), b.below(t, t.bits))
	default:
		bad := b.compare("eq", y, constant(t, 0))
		if signed {
			bad = b.compare("ult", b.opConstant("add", y, 1), constant(t, 2))
		}
		y = b.choose(bad, constant(t, 3), y)
	}
	names := []string{"udiv", "urem"}
	if signed {
		names = []string{"sdiv", "srem"}
	}
	for _, name := range oneOf(b, names, names[:1], names[1:]) {
		b.keep(b.op(name, x, y))
	}
}

func (b *body) constantDivisor(t typ) *value {
	element := func() string {
		for {
			if text := spellInt(b.edgeInt(t.bits), t.bits); text != "0" && text != "-1" {
				return text
			}
		}
	}
	if text := element(); b.chance(70) {
		return literal(t, func() string { return text })
	}
	return literal(t, element)
}

func (b *body) selectStatement() {
	t := b.anyType()
	if t.isVector() && b.chance(60) {
		b.keep(b.choose(b.variable(t.ints(1)), b.pick(t), b.pick(t)))
		return
	}
	b.keep(b.choose(b.condition(), b.pick(t), b.pick(t)))
}
