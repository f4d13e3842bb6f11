package irgen

import "strings"

// declareVariables makes allocas that are only loaded and stored whole, as unoptimized IR has them.
func (b *body) declareVariables() {
	for range b.IntN(4) {
		t := oneOf(b, i1, b.numberType(), b.numberType())
		v := variable{address{b.alloca(t.String(), maxAlign), maxAlign}, t}
		b.store(b.storable(b.pick(t)), v.address)
		b.variables = append(b.variables, v)
	}
}

type variable struct {
	address
	typ typ
}

func (b *body) variableStatement() bool {
	if len(b.variables) == 0 {
		return false
	}
	v := oneOf(b, b.variables...)
	if b.chance(70) {
		b.keep(b.load(v.typ, v.address))
	}
	b.store(b.storable(b.pick(v.typ)), v.address)
	return true
}

// growStatement takes from the stack a size that is not known until then.
func (b *body) growStatement() bool {
	if b.trips > 4 {
		return false
	}
	count := b.opConstant("add", b.below(i32, 4), 1)
	p := b.emit(pointer(privateSpace), "alloca i32, %o, align %d, addrspace(5)", count, oneOf(b, 4, 16, 64))
	last := address{b.step("inbounds ", i32, p, b.opConstant("sub", count, 1)), 4}
	b.store(b.pick(i32), last)
	b.statements(b.IntN(3))
	b.keep(b.load(i32, last))
	return true
}

// bulkStatement copies blocks that are long enough to need loops.
func (b *body) bulkStatement() bool {
	const size = regionSize
	if b.trips > 1 {
		return false
	}
	p := b.alloca(arrayOf(size, i8).String(), maxAlign)
	b.transfer("memcpy", address{p, maxAlign}, address{b.input, maxAlign}, constant(i64, size))
	length := b.between(size-maxLoad, size-maxAlign)
	place := func() address { return b.within(p, size, i8.times(length)) }
	if b.chance(60) {
		b.transfer("memmove", place(), place(), constant(i32, length))
	} else {
		b.transfer("memset", place(), address{pointer: b.pick(i8)}, constant(i32, length))
	}
	b.keep(b.load(i64, b.within(p, size, i64))).uniform = false
	b.keep(b.load(i64, address{b.offset(p, length), 1})).uniform = false
	return true
}

// arrayStatement indexes a private array, which the compiler may turn into registers.
func (b *body) arrayStatement() {
	t := b.typeWhere(func(t typ) bool { return t.isNumber() && t.totalBits() <= 128 })
	n := oneOf(b, 2, 3, 4, 4, 5, 8)
	array := arrayOf(n, t)
	p := b.alloca(array.String(), maxAlign)
	element := func(index *value) address {
		at := b.emit(p.typ, "getelementptr inbounds %v, %o, i32 0, %o", array, p, index)
		return address{at, min(ceilPower(t.size()), 8)}
	}
	if b.chance(40) {
		b.named(void, "lifetime.start.p5", p)
		defer b.named(void, "lifetime.end.p5", p)
	}
	for i := range n {
		b.store(b.storable(b.pick(t)), element(constant(i32, i)))
	}
	for range b.IntN(3) {
		b.store(b.storable(b.pick(t)), element(b.elementIndex(n)))
		b.statements(b.IntN(2))
	}
	if other := b.memoryType(); t.isInt() && t.isPlain() && t.size() == ceilPower(t.size()) && other.isInt() && other.size() <= n*t.size() {
		// The array may also be seen as something else.
		if b.chance(30) {
			b.store(b.pick(other), b.within(p, n*t.size(), other))
		}
		if b.chance(30) {
			b.keep(b.load(other, b.within(p, n*t.size(), other)))
		}
	}
	for range b.between(1, 2) {
		b.keep(b.load(t, element(b.elementIndex(n))))
	}
}

// throughMemory stores an aggregate, changes one member there and loads the whole back.
func (b *body) throughMemory(x *value, place string, member typ) *value {
	at := address{b.alloca(x.typ.String(), maxAlign), maxAlign}
	b.store(b.storable(x), at)
	indices := strings.ReplaceAll(", "+place, ", ", ", i32 ")
	field := b.emit(at.pointer.typ, "getelementptr inbounds %v, %o, i32 0%s", x.typ, at.pointer, indices)
	b.store(b.storable(b.pick(member)), address{field, 1})
	return b.load(x.typ, at)
}
