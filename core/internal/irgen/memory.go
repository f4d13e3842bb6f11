package irgen

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// A pointer of the pool is aligned to maxAlign, and has a window of initialized bytes after it
	// that only its own work-item writes. Two of them into one slice may overlap.
	maxAlign  = 16
	window    = 32
	sliceSize = window + maxAlign

	// The input has a region for each of inputTypes. maxLoad is the size of the largest value.
	regionSize = 256 + maxLoad
	maxLoad    = 64
	tableSize  = 64
)

var inputTypes = [...]typ{i32, half, bfloat, single, double}

// address is a pointer, and the alignment that it is known to have.
type address struct {
	pointer *value
	align   int
}

func (g *generator) writableSpace() int {
	spaces := []int{globalSpace}
	for i, space := range []int{ldsSpace, privateSpace, flatSpace} {
		if g.has(LDS << i) {
			spaces = append(spaces, space, space)
		}
	}
	return oneOf(g, spaces...)
}

// concreteSpace is writableSpace without the flat one.
func (g *generator) concreteSpace() int {
	for {
		if space := g.writableSpace(); space != flatSpace {
			return space
		}
	}
}

func (b *body) step(flags string, element typ, p, index *value) *value {
	return b.emit(p.typ, "getelementptr %s%v, %o, %o", flags, element, p, index)
}

func (b *body) offset(p *value, bytes int) *value {
	if bytes == 0 {
		return p
	}
	return b.step(b.maybe(60, "inbounds "), i8, p, constant(integer(p.typ.bits), bytes))
}

func (b *body) alloca(t string, align int) *value {
	here := b.block
	b.block = b.blocks[0]
	v := b.emit(pointer(privateSpace), "alloca %s, align %d, addrspace(5)", t, align)
	b.block = here
	return v
}

func (b *body) freshPointer(space int) *value {
	if space == flatSpace {
		return b.cast("addrspacecast", b.variable(pointer(b.concreteSpace())), pointer(flatSpace))
	}
	base := oneOf(b, b.memories[space]...)
	if index := integer(base.typ.bits); b.chance(5) {
		unaligned := b.step("inbounds ", i8, base, b.index(2*maxAlign))
		return b.named(base.typ, "ptrmask."+base.typ.mangled()+"."+index.mangled(), unaligned, constant(index, -maxAlign))
	}
	if b.chance(30) {
		return b.step("inbounds ", i32.times(maxAlign/4), base, b.below(i32, 2))
	}
	return b.offset(base, maxAlign*b.IntN(2))
}

// within returns an address for a value of type t among the size bytes after an aligned pointer.
func (b *body) within(base *value, size int, t typ) address {
	natural := min(ceilPower(t.size()), maxAlign)
	align := oneOf(b, natural, natural, natural, min(natural, 4), 1<<b.IntN(5))
	if t.isFloat() && size == regionSize {
		align = max(align, t.bits/8)
	}
	places := (size-t.size())/align + 1
	if places > 1 && b.chance(oneOf(b, 35, 80)) {
		extra := b.IntN(places/2 + 1)
		index := b.index(floorPower(places - extra))
		return address{b.indexed(base, index, align, extra), align}
	}
	bytes := align * b.IntN(places)
	if b.chance(8) {
		return address{b.detour(base, constant(i32, bytes)), align}
	}
	return address{b.offset(base, bytes), align}
}

// index returns an i32 below a power of two.
func (b *body) index(limit int) *value {
	if b.uniformOnly || b.chance(50) {
		if x := b.pooled(func(t typ) bool { return t == i32 }); x != nil {
			return b.opConstant("and", x, limit-1)
		}
	}
	return b.opConstant("and", b.lane, limit-1)
}

// indexed spells base + (index + extra) * scale in one of many ways.
func (b *body) indexed(base, index *value, scale, extra int) *value {
	element, flags := arrayOf(scale, i8), b.maybe(60, "inbounds ")
	wide := integer(base.typ.bits)
	switch b.IntN(12) {
	case 0, 1:
		return b.detour(base, b.opConstant("mul", b.opConstant("add", index, extra), scale))
	case 2, 3:
		sum := b.opConstant(oneOf(b, "add", "add nsw", "add nuw nsw"), index, extra)
		return b.step(flags, element, base, b.resize(b.extension(), sum, oneOf(b, 16, 32, 64)))
	case 4:
		// The index is negative until its constant part is added.
		back := b.opConstant("sub", index, 300)
		return b.step(flags, element, base, b.resize("zext", b.opConstant("add", back, 300+extra), wide.bits))
	case 5:
		if base.typ.space == fatSpace {
			break
		}
		bytes := b.resize("zext", b.opConstant("mul", index, scale), wide.bits)
		sum := b.emit(wide, "add %o, %v", b.cast("ptrtoint", base, wide), bytes)
		return b.offset(b.cast("inttoptr", sum, base.typ), extra*scale)
	case 6:
		return b.step(flags, element, b.offset(base, extra*scale), index)
	case 7:
		if b.has(Vectors) && base.typ.space != fatSpace {
			indices := b.insert(constant(i32.times(2), 0), index, constant(i32, 1))
			pointers := b.emit(base.typ.times(2), "getelementptr %s%v, %o, %o", flags, element, base, indices)
			return b.offset(b.emit(base.typ, "extractelement %o, i32 1", pointers), extra*scale)
		}
	}
	return b.offset(b.step(flags, element, base, b.resize(b.extension(), index, oneOf(b, 32, wide.bits))), extra*scale)
}

// detour reaches base + bytes from outside the object, by a constant that may fit an offset field.
func (b *body) detour(base, bytes *value) *value {
	far := oneOf(b, 1, -1) * (1<<oneOf(b, 4, 8, 10, 11, 12, 13, 16, 20, 23, 24) + oneOf(b, 0, 0, -1, -4, 4, -16))
	outside := b.step("", i8, base, b.opConstant("sub", bytes, far))
	return b.step("", i8, outside, constant(integer(base.typ.bits), far))
}

const nonTemporal = ", !nontemporal !{i32 1}"

func (b *body) load(t typ, from address) *value {
	return b.emit(t, "load %s%v, %o, align %d%s", b.maybe(4, "volatile "), t, from.pointer, from.align, b.maybe(2, nonTemporal))
}

func (b *body) store(v *value, to address) {
	b.emit(void, "store %s%o, %o, align %d%s", b.maybe(4, "volatile "), v, to.pointer, to.align, b.maybe(2, nonTemporal))
}

// loadInput reads memory that nothing writes. Its floats are not signalling NaNs.
func (b *body) loadInput(t typ) *value {
	if t.isInt() && b.chance(8) {
		return b.load(t, b.within(b.table(), tableSize, t))
	}
	base := b.input
	if b.chance(15) {
		space := oneOf(b, globalSpace, constantSpace, b.writableSpace())
		if space != ldsSpace && space != privateSpace {
			base = b.cast("addrspacecast", base, pointer(space))
		}
	}
	region := max(slices.Index(inputTypes[:], t.scalar()), 0)
	v := b.load(t, b.within(b.offset(base, region*regionSize), regionSize, t))
	b.block.lines[len(b.block.lines)-1] += b.maybe(10, ", !invariant.load !{}")
	return v
}

// bytes spells an array of arbitrary bytes.
func (g *generator) bytes(size int) string {
	var text strings.Builder
	for _, c := range g.data(i32, size) {
		fmt.Fprintf(&text, `\%02X`, c)
	}
	return `c"` + text.String() + `"`
}

// table returns the address of some constants. It may read that from another constant.
func (b *body) table() *value {
	t := pointer(constantSpace)
	if !strings.Contains(b.globals.String(), "@table") {
		fmt.Fprintf(&b.globals, "@table = internal addrspace(4) constant [%d x i8] %s, align 16\n", tableSize+maxAlign, b.bytes(tableSize+maxAlign))
		fmt.Fprintf(&b.globals, "@starts = addrspace(4) constant [2 x %v] [%[1]v @table, %[1]v getelementptr (i8, %[1]v @table, i64 %d)]\n", t, maxAlign)
	}
	if b.has(Globals) && b.chance(50) {
		return b.load(t, address{b.step("inbounds ", t, spelled(t, "@starts"), b.index(2)), 8})
	}
	return spelled(t, "@table")
}

func (b *body) ownPointer(space int) *value {
	uniformOnly := b.uniformOnly
	b.uniformOnly = false
	p := b.variable(pointer(space))
	b.uniformOnly = uniformOnly
	return p
}

func (b *body) memoryType() typ {
	return oneOf(b, i8, i16, i32, b.typeWhere(fitsWindow), b.typeWhere(fitsWindow), b.typeWhere(fitsWindow))
}

func fitsWindow(t typ) bool { return t.isWholeBytes() && t.size() <= window }

// loadWritten reads memory that may hold any bits.
func (b *body) loadWritten(t typ, from address) *value {
	v := b.load(t, from)
	v.uniform = false
	if t.isInt() && t.bits < 32 && b.chance(50) {
		return b.resize(b.extension(), v, oneOf(b, 16, 32, 32, 64))
	}
	return b.quiet(v)
}

func (b *body) memoryStatement() {
	t, p := b.memoryType(), b.ownPointer(b.writableSpace())
	switch b.IntN(12) {
	case 0, 1, 2:
		b.keep(b.loadWritten(t, b.within(p, window, t)))
	case 3, 4, 5:
		b.store(b.storable(b.pick(t)), b.within(p, window, t))
	case 6, 7, 8:
		b.neighbours(p)
	case 9:
		if b.has(Vectors) && b.chance(40) {
			b.maskedAccess(p)
		} else {
			b.blockOperation(p)
		}
	case 10:
		b.pointerStatement(p)
	default:
		b.partialBytes(p)
	}
}

// neighbours makes a run of accesses that invite merging, forwarding and reordering, with others
// that may alias among them.
func (b *body) neighbours(p *value) {
	t := oneOf(b, i8, i16, i32, i32, i32, i64, i32.times(2))
	storeShare, count := oneOf(b, 0, 100, 50, 50), window/t.size()
	first, stride := b.IntN(count), oneOf(b, 1, 1, 1, count-1, 2, 0, 0)
	for i := range b.between(2, 6) {
		bytes := (first + i*stride) % count * t.size()
		if stride == 0 {
			bytes = (first + b.IntN(3)) % count * t.size()
		}
		at := address{b.offset(p, bytes), oneOf(b, t.size(), (bytes|maxAlign)&-(bytes|maxAlign))}
		if b.chance(storeShare) {
			b.store(b.pick(t), at)
		} else {
			b.keep(b.loadWritten(t, at))
		}
		if other := b.memoryType(); b.chance(20) {
			at = b.within(b.ownPointer(oneOf(b, p.typ.space, b.writableSpace())), window, other)
			if b.chance(50) {
				b.store(b.storable(b.pick(other)), at)
			} else {
				b.keep(b.loadWritten(other, at))
			}
		}
	}
}

func (b *body) maskedAccess(p *value) {
	t := oneOf(b, i8, i16, i32, i64).times(b.between(2, 4))
	at, enabled := b.within(p, window, t), b.pick(t.ints(1))
	load, store := "masked.load.", "masked.store."
	if element := t.scalar(); b.chance(40) {
		indices := b.below(t.ints(32), window/element.size())
		at = address{b.emit(p.typ.times(t.lanes), "getelementptr inbounds %v, %o, %o", element, p, indices), element.size()}
		load, store = "masked.gather.", "masked.scatter."
	}
	p = at.pointer
	overloads := t.mangled() + "." + p.typ.mangled()
	if b.chance(50) {
		b.declare(void, store+overloads, t, p.typ, enabled.typ)
		b.emit(void, "call void @llvm.%s(%o, %v align %d %v, %o)", store+overloads, b.pick(t), p.typ, at.align, p, enabled)
		return
	}
	b.declare(t, load+overloads, p.typ, enabled.typ, t)
	b.keep(b.emit(t, "call %v @llvm.%s(%v align %d %v, %o, %o)", t, load+overloads, p.typ, at.align, p, enabled, b.pick(t))).uniform = false
}

func (b *body) blockOperation(p *value) {
	size := b.between(1, window)
	length := constant(oneOf(b, i32, i64), size)
	if b.chance(25) {
		length = b.below(length.typ, size+1)
	}
	to := b.within(p, window, i8.times(size))
	switch b.IntN(3) {
	case 0:
		b.transfer("memset", to, address{pointer: b.pick(i8)}, length)
	case 1:
		b.transfer("memcpy", to, b.within(b.input, regionSize, i8.times(size)), length)
	default:
		b.transfer("memmove", to, b.within(b.ownPointer(b.writableSpace()), window, i8.times(size)), length)
	}
}

// transfer calls memset, memcpy or memmove.
func (b *body) transfer(name string, to, from address, length *value) {
	name += "." + to.pointer.typ.mangled()
	source := fmt.Sprintf("%o", from.pointer)
	if from.align > 0 {
		name += "." + from.pointer.typ.mangled()
		source = fmt.Sprintf("%v align %d %v", from.pointer.typ, from.align, from.pointer)
	}
	name += "." + length.typ.mangled()
	use(from.pointer)
	b.declare(void, name, to.pointer.typ, from.pointer.typ, length.typ, i1)
	b.emit(void, "call void @llvm.%s(%v align %d %v, %s, %o, i1 false)", name, to.pointer.typ, to.align, to.pointer, source, length)
}

// partialBytes takes a value of any width through memory, and then gives its last byte known bits.
func (b *body) partialBytes(p *value) {
	t := oneOf(b, i1, b.typeWhere(func(t typ) bool { return t.isInt() && t.size() <= window }))
	at := b.within(p, window, t)
	b.store(b.pick(t), at)
	b.keep(b.load(t, at)).uniform = false
	b.store(b.pick(i8), address{b.offset(at.pointer, t.size()-1), 1})
}

func (b *body) pointerStatement(p *value) {
	switch space := p.typ.space; {
	case space == flatSpace && b.chance(50):
		b.keep(b.named(i1, "amdgcn.is."+b.word("shared private"), p))
	case space != flatSpace && b.has(Flat) && b.chance(50):
		// A null pointer stays null through casts, though its bits change.
		flat := b.choose(b.condition(), b.cast("addrspacecast", p, pointer(flatSpace)), spelled(pointer(flatSpace), "null"))
		back := b.cast("addrspacecast", b.cast("addrspacecast", flat, p.typ), flat.typ)
		b.keep(b.compare(b.word("eq ne"), back, spelled(flat.typ, "null")))
	case b.has(Private) && b.chance(50):
		cell := address{b.alloca(p.typ.String(), 8), p.typ.size()}
		b.store(p, cell)
		b.keep(b.load(p.typ, cell))
	default:
		b.keep(b.compare(b.word("eq ne"), p, b.ownPointer(space)))
	}
}
