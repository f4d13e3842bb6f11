package irgen

func (b *body) targetStatement() {
	x, y := b.variable(i32), b.operand(i32)
	switch b.IntN(5) {
	case 0:
		b.keep(b.intrinsic("amdgcn."+b.word("ubfe sbfe"), x, b.shiftAmount(i32), b.shiftAmount(i32)))
	case 1:
		b.keep(b.named(i32, "amdgcn.mul."+b.word("i24 u24")+".i32", x, y))
	case 2:
		b.keep(b.named(i32, "amdgcn.mulhi."+b.word("i24 u24"), x, y))
	case 3:
		b.keep(b.named(i32, "amdgcn.alignbyte", x, y, b.below(i32, 4)))
	default:
		count := b.named(i32, "amdgcn.mbcnt.lo", oneOf(b, x, constant(i32, -1)), oneOf(b, y, constant(i32, 0)))
		b.keep(b.named(i32, "amdgcn.mbcnt.hi", b.pick(i32), count)).uniform = false
	}
}

func (b *body) ballot(condition *value) *value {
	t := integer(b.waveSize)
	return acrossLanes(b.named(t, "amdgcn.ballot."+t.mangled(), condition))
}

func acrossLanes(v *value) *value {
	v.uniform = true
	return v
}

func (b *body) crossLaneStatement() bool {
	if b.together < knownLanes {
		return false
	}
	t := oneOf(b, i32, b.typeWhere(func(t typ) bool { return t.isPlain() && t.totalBits() <= 128 && t.totalBits()%16 == 0 }))
	switch b.IntN(7) {
	case 0:
		b.keep(b.ballot(b.condition()))
	case 1:
		votes := b.ballot(b.condition())
		b.keep(b.compare(b.word("eq ne"), votes, oneOf(b, constant(votes.typ, 0), b.ballot(constant(i1, 1)))))
	case 2:
		votes := b.op(b.word("xor add and"), b.ballot(b.condition()), b.anyConstant(integer(b.waveSize)))
		b.keep(b.named(i1, "amdgcn.inverse.ballot."+votes.typ.mangled(), votes)).uniform = false
	case 3:
		zeros := b.intrinsic("ctlz", b.ballot(constant(i1, 1)), constant(i1, 1))
		last := b.op("sub", constant(i32, b.waveSize-1), b.resize("zext", zeros, 32))
		b.keep(acrossLanes(b.intrinsic("amdgcn.readlane", b.variable(t), last)))
	case 4:
		lane := constant(i32, b.IntN(b.waveSize))
		first := b.intrinsic("amdgcn.readfirstlane", b.variable(t))
		b.keep(b.intrinsic("amdgcn.writelane", first, lane, b.pick(t))).uniform = false
	default:
		b.keep(acrossLanes(b.intrinsic("amdgcn.readfirstlane", b.variable(t))))
	}
	return true
}

func (b *body) reductionStatement() bool {
	if b.together < knownLanes {
		return false
	}
	name, x := b.word("add sub and or xor min max umin umax"), b.pick(oneOf(b, i32, i32, i64))
	if b.chance(20) {
		// Sums of small whole numbers are exact in any order.
		name, x = b.word("fadd fsub fmin fmax"), b.cast("sitofp", b.narrow(i32, 12, true), single)
	}
	total := acrossLanes(b.intrinsic("amdgcn.wave.reduce."+name, x, constant(i32, b.IntN(3))))
	if total.typ.isFloat() {
		total = b.cast("fptosi", total, i32)
	}
	b.keep(total)
	return true
}

func (b *body) permuteStatement() bool {
	x := b.variable(i32)
	switch n := b.IntN(6); {
	case n == 0:
		selectors := b.op("and", b.operand(i32), constant(i32, 0x0f0f0f0f))
		b.keep(b.named(i32, "amdgcn.perm", x, b.pick(i32), selectors))
	case b.together < knownLanes:
		return false
	case n == 1:
		self := b.named(i32, "amdgcn.mbcnt.lo", constant(i32, -1), constant(i32, 0))
		self = b.named(i32, "amdgcn.mbcnt.hi", constant(i32, -1), self)
		source := b.op("xor", self, oneOf(b, constant(i32, b.IntN(32)), b.below(i32, 32)))
		b.keep(b.named(i32, "amdgcn.ds.bpermute", b.opConstant("shl", source, 2), x)).uniform = false
	default:
		b.keep(b.dpp(oneOf(b, x, x, b.variable(i64)))).uniform = false
	}
	return true
}

// dpp moves a value within its row, and often feeds an instruction that could do the move itself.
func (b *body) dpp(x *value) *value {
	const rowShiftLeft, rowShiftRight, rowRotate, rowMirror = 0x100, 0x110, 0x120, 0x140
	control := oneOf(b, b.IntN(256), oneOf(b, rowShiftLeft, rowShiftRight, rowRotate)+b.between(1, 15), rowMirror+b.IntN(2))
	enabled := func() *value { return constant(i32, oneOf(b, 15, 15, b.IntN(16))) }
	old := oneOf(b, constant(x.typ, 0), constant(x.typ, -1), x, b.pick(x.typ))
	moved := b.intrinsic("amdgcn.update.dpp", old, x, constant(i32, control), enabled(), enabled(), constant(i1, b.IntN(2)))
	if moved.uniform = false; b.chance(40) {
		return moved
	}
	return b.commuted(b.word("add sub and or xor"), moved, oneOf(b, x, b.pick(x.typ)))
}

// resource describes size bytes. The flags make a raw buffer on every generation.
func (b *body) resource(base *value, size int) *value {
	const flags = 0x31027000
	return b.named(pointer(resourceSpace), "amdgcn.make.buffer.rsrc.p8."+base.typ.mangled(),
		base, constant(i16, 0), constant(i64, size), constant(i32, flags))
}

// bufferStatement reads the input through a uniform resource, or works on the work-item's own memory
// through a divergent one. Some lanes may be masked by an offset that is out of range.
func (b *body) bufferStatement() {
	t := oneOf(b, i8, i16, i32, i32, i32, i32.times(2), i32.times(3), i32.times(4), i16.times(2))
	own, base := b.chance(60), b.cast("addrspacecast", b.input, pointer(globalSpace))
	if own {
		base = b.ownPointer(globalSpace)
	}
	if b.chance(25) {
		b.throughFatPointer(b.cast("addrspacecast", b.resource(base, window), pointer(fatSpace)), own)
		return
	}
	align, room := min(t.size(), 4), (window-t.size())/min(t.size(), 4)
	offset, scalarOffset := constant(i32, align*b.IntN(room/2+1)), constant(i32, align*oneOf(b, 0, 0, b.IntN(room/4+1)))
	if b.chance(70) {
		offset = b.op("add", b.opConstant("mul", b.index(floorPower(room/4+1)), align), offset)
	}
	if b.chance(30) {
		offset = b.choose(b.condition(), offset, constant(i32, -1<<31))
	}
	location := []*value{b.resource(base, window), offset, scalarOffset, constant(i32, 0)}
	withData := func() []*value { return append([]*value{b.pick(t)}, location...) }
	switch {
	case own && t == i32 && b.chance(50):
		b.keep(b.intrinsic("amdgcn.raw.ptr.buffer.atomic."+b.word("add sub and or xor "+minMax), withData()...)).uniform = false
	case own && b.chance(50):
		b.named(void, "amdgcn.raw.ptr.buffer.store."+t.mangled(), withData()...)
	default:
		v := b.named(t, "amdgcn.raw.ptr.buffer.load."+t.mangled(), location...)
		v.uniform = v.uniform && !own
		b.keep(b.resize(b.extension(), v, oneOf(b, t.bits, 32)))
	}
}

func (b *body) throughFatPointer(p *value, writable bool) {
	t := b.memoryType()
	if b.chance(40) {
		p = b.choose(b.condition(), p, b.cast("addrspacecast", b.resource(b.ownPointer(globalSpace), window), p.typ))
	}
	if writable && b.chance(50) {
		b.store(b.storable(b.pick(t)), b.within(p, window, t))
	} else {
		b.keep(b.loadWritten(t, b.within(p, window, t)))
	}
}
