package irgen

// rawFlags make a resource a raw buffer on every generation.
const rawFlags = 0x31027000

func (b *body) resource(base *value, stride, size int) *value {
	return b.named(pointer(resourceSpace), "amdgcn.make.buffer.rsrc.p8."+base.typ.mangled(),
		base, constant(i16, stride), constant(i64, size), constant(i32, rawFlags))
}

// resourceWords is resource as the older intrinsics take it.
func (b *body) resourceWords(base *value, stride, size int) *value {
	first := b.emit(i64, "or %o, %d", b.cast("ptrtoint", base, i64), stride<<48)
	halves := b.insert(constant(i64.times(2), rawFlags<<32|size), first, constant(i32, 0))
	return b.cast("bitcast", halves, i32.times(4))
}

// bufferStatement reads the input through a uniform resource, or works on the work-item's own memory
// through a divergent one.
func (b *body) bufferStatement() {
	t := oneOf(b, i8, i16, i32, i32, i32, i32.times(2), i32.times(3), i32.times(4), i16.times(2))
	own, base := b.chance(60), b.cast("addrspacecast", b.input, pointer(globalSpace))
	if own {
		base = b.ownPointer(globalSpace)
	}
	if b.chance(25) {
		b.throughFatPointer(b.cast("addrspacecast", b.resource(base, 0, window), pointer(fatSpace)), own)
		return
	}
	if !own && t.bits == 32 && b.chance(50) {
		offset := b.opConstant(b.word("add or"), b.opConstant("shl", b.index(16), 4), 4*b.IntN(4))
		offset = oneOf(b, offset, constant(i32, 4*b.IntN(64)))
		b.keep(b.named(t, "amdgcn.s.buffer.load."+t.mangled(), b.resourceWords(base, 0, regionSize), offset, constant(i32, 0)))
		return
	}
	name, location := b.bufferLocation(base, t)
	withData := func() []*value { return append([]*value{b.pick(t)}, location...) }
	switch {
	case own && t == i32 && b.chance(50):
		b.keep(b.intrinsic(name+"atomic."+b.word("add sub and or xor swap "+minMax), withData()...)).uniform = false
	case own && b.chance(50):
		b.named(void, name+"store."+t.mangled(), withData()...)
	default:
		v := b.named(t, name+"load."+t.mangled(), location...)
		v.uniform = v.uniform && !own
		b.keep(b.resize(b.extension(), v, oneOf(b, t.bits, 32)))
	}
}

// bufferLocation returns the start of an intrinsic's name, and its operands from the resource on. Some
// lanes may be masked by an offset that is out of range.
func (b *body) bufferLocation(base *value, t typ) (string, []*value) {
	kind, stride := "amdgcn.raw", 0
	if b.chance(30) {
		kind, stride = "amdgcn.struct", 4
	}
	align := min(t.size(), 4)
	room := (window - stride - t.size()) / align
	offset, scalarOffset := constant(i32, align*b.IntN(room/2+1)), constant(i32, align*oneOf(b, 0, 0, b.IntN(room/4+1)))
	if b.chance(70) {
		offset = b.op("add", b.opConstant("mul", b.index(floorPower(room/4+1)), align), offset)
	}
	var location []*value
	if b.chance(30) {
		location = append(location, b.resourceWords(base, stride, window))
	} else {
		kind, location = kind+".ptr", append(location, b.resource(base, stride, window))
	}
	if stride != 0 {
		location = append(location, oneOf(b, constant(i32, b.IntN(2)), b.index(2)))
	} else if b.chance(30) {
		offset = b.choose(b.condition(), offset, constant(i32, -1<<31))
	}
	return kind + ".buffer.", append(location, offset, scalarOffset, constant(i32, 0))
}

func (b *body) throughFatPointer(p *value, writable bool) {
	t := b.memoryType()
	if b.chance(40) {
		p = b.choose(b.condition(), p, b.cast("addrspacecast", b.resource(b.ownPointer(globalSpace), 0, window), p.typ))
	}
	if writable && b.chance(50) {
		b.store(b.storable(b.pick(t)), b.within(p, window, t))
	} else {
		b.keep(b.loadWritten(t, b.within(p, window, t)))
	}
}
