package irgen

import "math/big"

// idioms are the shapes that combiners and selectors look for, with near misses among them.
var idioms = [...]func(b *body, t typ) *value{
	(*body).bitField, (*body).bitField, (*body).bitInsert, (*body).rotate, (*body).narrowProduct,
	(*body).narrowProduct, (*body).highProduct, (*body).clamp, (*body).median, (*body).selectedExtreme,
	(*body).carryChain, (*body).fusedPair, (*body).fusedPair, (*body).fusedPair, (*body).packing,
	(*body).flagged, (*body).speculatedShift, (*body).booleanArithmetic, (*body).constantChain,
	(*body).constantChain, (*body).narrowComparison, (*body).distance, (*body).byteProducts, (*body).strides,
}

func (b *body) idiomStatement() {
	t := oneOf(b, i32, b.intType(), b.intType())
	b.keep(oneOf(b, idioms[:]...)(b, t))
}

func (b *body) not(x *value) *value { return b.opConstant("xor", x, -1) }

func (b *body) bitField(t typ) *value {
	x, shift := b.variable(t), b.word("lshr ashr")
	switch b.IntN(4) {
	case 0:
		return b.op("and", b.op(shift, x, b.shiftAmount(t)), mask(t, b.narrowWidth(t)))
	case 1:
		return b.op(shift, b.op("shl", x, b.shiftConstant(t)), b.shiftConstant(t))
	case 2:
		at := b.place(t)
		field := new(big.Int).Lsh(lowOnes(b.between(1, t.bits)), uint(at))
		return b.opConstant(shift, b.op("and", x, bigConstant(t, field)), oneOf(b, at, at, b.place(t)))
	}
	ones := b.opConstant("add", b.op("shl", constant(t, 1), b.below(t, t.bits)), -1)
	return b.commuted("and", b.op(shift, x, b.shiftAmount(t)), ones)
}

func (b *body) bitInsert(t typ) *value {
	m, x, y := b.operand(t), b.pick(t), b.pick(t)
	switch b.IntN(3) {
	case 0:
		return b.commuted("xor", b.commuted("and", b.commuted("xor", x, y), m), y)
	case 1:
		return b.commuted("or", b.commuted("and", x, m), b.commuted("and", y, b.commuted("or", x, m)))
	}
	return b.commuted("or", b.commuted("and", x, m), b.commuted("and", y, b.not(m)))
}

func (b *body) rotate(t typ) *value {
	x, y := b.variable(t), b.variable(t)
	y = oneOf(b, x, x, y)
	if t.bits == floorPower(t.bits) && b.chance(40) {
		n := b.variable(t)
		left, right := b.opConstant("and", n, t.bits-1), b.opConstant("and", b.op("sub", constant(t, 0), n), t.bits-1)
		return b.commuted(b.word("or or add"), b.op("shl", x, left), b.op("lshr", y, right))
	}
	n := b.between(1, t.bits-1)
	return b.commuted(b.word("or or xor add"), b.opConstant("shl", x, n), b.opConstant(b.word("lshr lshr ashr"), y, t.bits-n))
}

func (b *body) narrowProduct(t typ) *value {
	bits, signed := b.narrowWidth(t), b.chance(50)
	y := oneOf(b, b.anyConstant(t), nil, nil)
	if y == nil {
		y = b.narrow(t, oneOf(b, bits, bits, b.narrowWidth(t)), signed != b.chance(15))
	}
	product := b.commuted("mul", b.narrow(t, bits, signed), y)
	if b.chance(50) {
		return b.commuted(b.word("add add sub"), product, b.operand(t))
	}
	return product
}

func (b *body) highProduct(t typ) *value {
	if t.bits > 64 || t.bits > 32 && !b.has(WideIntegers) || t.totalBits() > 256 {
		t = i32
	}
	extension := b.extension()
	x := b.resize(extension, b.narrow(t, oneOf(b, t.bits, 24), extension == "sext"), 2*t.bits)
	y := b.resize(oneOf(b, extension, b.extension()), b.narrow(t, oneOf(b, t.bits, 24), extension == "sext"), 2*t.bits)
	product := b.op("mul", x, y)
	if b.chance(40) {
		return b.commuted("add", product, b.pick(product.typ))
	}
	return b.resize("zext", b.opConstant(b.word("lshr ashr"), product, t.bits), t.bits)
}

func (b *body) clamp(t typ) *value {
	sign, bits := b.word("s u"), b.narrowWidth(t)
	low, high := b.anyConstant(t), b.anyConstant(t)
	if b.chance(60) {
		low, high = oneOf(b, constant(t, 0), bigConstant(t, new(big.Int).Neg(power(bits-1)))), mask(t, bits-b.IntN(2))
	}
	x := b.variable(t)
	if b.chance(50) {
		x = b.intrinsic(oneOf(b, sign, sign, "u")+"min", b.share(b.intrinsic(sign+"max", x, low)), high)
	} else {
		x = b.intrinsic(sign+"max", b.share(b.intrinsic(sign+"min", x, high)), low)
	}
	return b.resize("zext", x, oneOf(b, t.bits, t.bits, min(ceilPower(bits), t.bits)))
}

func (b *body) median(t typ) *value {
	sign, x, y, z := b.word("s u"), b.variable(t), b.pick(t), b.pick(t)
	if b.chance(50) {
		name := b.word(minMax)
		return b.intrinsic(name, b.intrinsic(oneOf(b, name, name, b.word(minMax)), x, y), z)
	}
	return b.intrinsic(sign+"max", b.intrinsic(sign+"min", x, y), b.intrinsic(sign+"min", b.intrinsic(sign+"max", x, y), z))
}

func (b *body) selectedExtreme(t typ) *value {
	x, y := b.variable(t), b.operand(t)
	condition := b.compare(b.word(intPredicates), x, y)
	if b.chance(50) {
		x, y = y, x
	}
	return b.choose(condition, x, y)
}

func (b *body) distance(t typ) *value {
	x, y := b.variable(t), b.pick(t)
	switch b.IntN(4) {
	case 0:
		return b.choose(b.compare(b.word("slt sgt sle"), x, constant(t, b.between(-1, 1))), b.op("sub", constant(t, 0), x), x)
	case 1:
		sign := b.word("s u")
		return b.commuted("add", b.op("sub", b.intrinsic(sign+"max", x, y), b.intrinsic(sign+"min", x, y)), b.pick(t))
	case 2:
		return b.intrinsic("abs", b.op("sub", x, y), constant(i1, 0))
	}
	return b.choose(b.compare(b.word("ugt sgt ult"), x, y), b.op("sub", x, y), oneOf(b, constant(t, 0), b.op("sub", y, x)))
}

func (b *body) carryChain(t typ) *value {
	name, x, y := b.word("add sub"), b.variable(t), b.operand(t)
	var low, carry *value
	if b.chance(50) {
		checked := b.withOverflow("u"+name, x, y)
		low, carry = b.member(checked, 0), b.member(checked, 1)
	} else {
		low = b.op(name, x, y)
		carry = b.compare(b.word("ult ult ugt ule"), low, oneOf(b, x, y))
	}
	b.keep(low)
	high, in := b.op(oneOf(b, name, name, "add"), b.variable(t), b.pick(t)), b.resize(b.word("zext zext sext"), carry, t.bits)
	if b.chance(50) {
		return b.op(name, high, in)
	}
	checked := b.withOverflow("u"+name, high, in)
	b.keep(b.member(checked, 1))
	return b.member(checked, 0)
}

// fusedPair makes two operations of the sort that a three-operand instruction does at once.
func (b *body) fusedPair(t typ) *value {
	const names = "add add sub mul and or xor"
	x := b.variable(t)
	switch b.IntN(4) {
	case 0:
		x = b.op(b.word("shl shl lshr ashr"), x, b.shiftAmount(t))
	case 1:
		x = b.not(x)
	default:
		x = b.commuted(b.word(names), x, b.operand(t))
	}
	if b.chance(20) {
		return b.op(b.word(shifts), x, b.shiftAmount(t))
	}
	x = b.commuted(b.word(names), x, b.operand(t))
	if b.chance(20) {
		return b.not(x)
	}
	return x
}

// constantChain gives the known-bits analysis and the reassociation of constants something to get wrong.
func (b *body) constantChain(t typ) *value {
	x := b.variable(t)
	for range b.between(2, 4) {
		switch b.IntN(7) {
		case 0, 1, 2:
			x = b.op(b.word(shifts), x, b.shiftConstant(x.typ))
		case 3:
			x = b.resize(b.extension(), x, oneOf(b, 8, 16, 32, 64, t.bits))
		default:
			x = b.commuted(b.word("add sub mul and and or xor"), x, b.anyConstant(x.typ))
		}
	}
	return b.resize(b.extension(), x, t.bits)
}

func (b *body) narrowComparison(t typ) *value {
	bits := b.narrowWidth(t)
	x, y := b.narrow(t, bits, b.chance(50)), b.anyConstant(t)
	if b.chance(50) {
		x = b.commuted(b.word("add sub mul or xor"), x, b.narrow(t, bits, b.chance(50)))
	}
	if b.chance(40) {
		y = b.narrow(t, bits, b.chance(50))
	}
	return b.compare(b.word(intPredicates), x, oneOf(b, y, y, mask(t, bits-b.IntN(2))))
}

// packing assembles a value from bytes or halves of others.
func (b *body) packing(t typ) *value {
	piece := oneOf(b, 8, 16, t.bits/2)
	if t.bits%piece != 0 || t.bits/piece > 4 {
		t, piece = i32, 8
	}
	sources, result := []*value{b.variable(t), b.variable(t)}, constant(t, 0)
	for _, i := range b.Perm(t.bits / piece) {
		part := b.opConstant(b.word("lshr lshr ashr"), oneOf(b, sources...), piece*b.IntN(t.bits/piece))
		part = b.opConstant("shl", b.op("and", part, mask(t, piece)), piece*i)
		result = b.commuted(oneOf(b, "or", "or disjoint", "add"), result, part)
	}
	return result
}

// byteProducts is a dot product of the bytes or the halves of two words.
func (b *body) byteProducts(typ) *value {
	x, y, sum := b.variable(i32), b.variable(i32), b.pick(i32)
	piece, extension := oneOf(b, 8, 16), b.extension()
	part := func(v *value, at int) *value {
		if b.chance(4) {
			extension = b.extension()
		}
		return b.resize(extension, b.resize("zext", b.opConstant("lshr", v, at), piece), 32)
	}
	for at := 0; at < 32; at += piece {
		sum = b.commuted("add", sum, b.op("mul", part(x, at), part(y, at)))
	}
	return sum
}

// strides makes base + step * count for neighbouring counts, as an unrolled loop does.
func (b *body) strides(t typ) *value {
	base, step, count := b.variable(t), b.variable(t), b.IntN(3)
	for range b.between(1, 3) {
		b.keep(b.commuted("add", base, b.opConstant("mul", step, count)))
		count += oneOf(b, 1, 1, 1, 2)
	}
	return b.commuted("add", base, b.opConstant("mul", step, count))
}

// flagged makes an instruction whose flags hold.
func (b *body) flagged(t typ) *value {
	if t.bits < 8 {
		t = i32
	}
	bits := t.bits/2 - 1
	small := func(signed bool) *value { return b.narrow(t, bits, signed) }
	switch b.IntN(8) {
	case 0:
		return b.op(b.word("add mul")+" nuw nsw", small(false), small(false))
	case 1:
		return b.op(b.word("add sub mul")+" nsw", small(true), small(true))
	case 2:
		return b.opConstant("shl nsw", small(true), b.IntN(bits))
	case 3:
		return b.opConstant(b.word("lshr ashr")+" exact", b.opConstant("shl", b.variable(t), bits), b.IntN(bits+1))
	case 4:
		return b.cast("zext nneg", small(false), t.ints(max(t.bits, 64)))
	case 5:
		divisor := b.between(2, 7)
		return b.opConstant("sdiv exact", b.opConstant("mul nsw", small(true), divisor), divisor)
	case 6:
		return b.cast("trunc nsw", small(true), t.ints(t.bits/2))
	}
	return b.compare("samesign "+b.word(intPredicates), small(false), small(false))
}

// speculatedShift makes poison and then does not select it.
func (b *body) speculatedShift(t typ) *value {
	amount := b.opConstant("and", b.variable(t), 2*ceilPower(t.bits)-1)
	shifted := b.emit(t, "%s %o, %v", b.word(shifts), b.pick(t), amount)
	return b.choose(b.compare("ult", amount, constant(t, t.bits)), shifted, oneOf(b, constant(t, 0), b.pick(t)))
}

func (b *body) booleanArithmetic(t typ) *value {
	condition := b.variable(t.ints(1))
	switch b.IntN(5) {
	case 0:
		return b.choose(condition, constant(t, b.between(-1, 2)), constant(t, b.between(-1, 2)))
	case 1:
		return b.compare(b.word(intPredicates), b.resize(b.extension(), condition, t.bits), constant(t, b.between(-1, 1)))
	case 2:
		return b.choose(condition, b.pick(condition.typ), b.pick(condition.typ))
	case 3:
		return b.commuted(b.word("add sub mul and or xor"), b.choose(condition, b.anyConstant(t), b.anyConstant(t)), b.operand(t))
	}
	return b.commuted(b.word("add sub mul and or xor"), b.variable(t), b.resize(b.extension(), condition, t.bits))
}
