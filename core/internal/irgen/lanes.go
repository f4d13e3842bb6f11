package irgen

import "math"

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
	switch b.IntN(9) {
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
	case 5:
		const firstPredicate, lastPredicate = 32, 41
		mask, t := integer(b.waveSize), oneOf(b, i32, i64, i16)
		predicate := constant(i32, b.between(firstPredicate, lastPredicate))
		b.keep(acrossLanes(b.named(mask, "amdgcn.icmp."+mask.mangled()+"."+t.mangled(), b.variable(t), b.operand(t), predicate)))
	case 6:
		const quads = 0x8000
		pattern := constant(i32, oneOf(b, quads|b.IntN(256), b.IntN(quads), 31|b.IntN(32)<<10))
		b.keep(b.named(i32, "amdgcn.ds.swizzle", b.variable(i32), pattern)).uniform = false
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
		b.keep(b.dpp(oneOf(b, x, x, b.variable(i64), b.variable(b.typeWhere(func(t typ) bool { return t == single || t == double }))))).uniform = false
	}
	return true
}

func (b *body) dppControl() *value {
	const rowShiftLeft, rowShiftRight, rowRotate, rowMirror, rowShare = 0x100, 0x110, 0x120, 0x140, 0x150
	if b.has(Permlanes) && b.chance(30) {
		return constant(i32, rowShare+b.IntN(32))
	}
	return constant(i32, oneOf(b, b.IntN(256), oneOf(b, rowShiftLeft, rowShiftRight, rowRotate)+b.between(1, 15), rowMirror+b.IntN(2)))
}

func (b *body) updateDPP(old, x *value) *value {
	enabled := func() *value { return constant(i32, oneOf(b, 15, 15, b.IntN(16))) }
	moved := b.intrinsic("amdgcn.update.dpp", old, x, b.dppControl(), enabled(), enabled(), constant(i1, b.IntN(2)))
	moved.uniform = false
	return moved
}

// dpp moves a value within its row, and often feeds an instruction that could do the move itself.
func (b *body) dpp(x *value) *value {
	t := x.typ
	moved, y := b.updateDPP(oneOf(b, b.identity(t), b.identity(t), x, b.pick(t)), x), oneOf(b, x, b.pick(t))
	switch n := b.IntN(10); {
	case n < 3:
		return moved
	case t.isFloat() && n < 8:
		return b.commuted(b.word("fadd fsub fmul"), b.modified(moved), b.modified(y))
	case t.isFloat():
		return b.intrinsic(b.extremum(), moved, y)
	case n < 5:
		return b.intrinsic(b.word(minMax), moved, y)
	}
	return b.commuted(b.word("add sub and or xor mul"), moved, y)
}

// identity returns a constant that leaves the other operand of some operation as it is.
func (b *body) identity(t typ) *value {
	if t.isFloat() {
		return floatConstant(t, oneOf(b, 0, math.Copysign(0, -1), 1, math.Inf(1), math.Inf(-1)))
	}
	return oneOf(b, constant(t, 0), constant(t, 0), constant(t, -1), constant(t, 1), mask(t, t.bits-1), bigConstant(t, power(t.bits-1)))
}

func (b *body) permlaneStatement() bool {
	if b.together < knownLanes {
		return false
	}
	x := b.variable(oneOf(b, i32, i32, i64))
	if b.chance(30) {
		b.keep(b.intrinsic("amdgcn.mov.dpp8", x, constant(i32, b.IntN(1<<24)))).uniform = false
	} else {
		b.keep(b.permlane(b.pick(x.typ), x, acrossLanes(b.intrinsic("amdgcn.readfirstlane", b.pick(i32)))))
	}
	return true
}

func (b *body) permlane(old, x, selectors *value) *value {
	v := b.intrinsic("amdgcn."+b.word("permlane16 permlanex16"), old, x, selectors, b.anyConstant(i32), constant(i1, 0), constant(i1, b.IntN(2)))
	v.uniform = false
	return v
}

// wholeWaveStatement makes a scan in which inactive lanes take part. Its steps stay out of the pool.
func (b *body) wholeWaveStatement() bool {
	if b.together < knownLanes {
		return false
	}
	t := oneOf(b, i32, i32, i32, i64)
	input := func() *value { return b.intrinsic("amdgcn.set.inactive", b.pick(t), b.identity(t)) }
	x := input()
	for range b.between(1, 4) {
		var y *value
		switch n := b.IntN(6); {
		case n == 0:
			y = input()
		case n == 1 && b.has(Permlanes):
			y = b.permlane(x, x, b.anyConstant(i32))
		default:
			y = b.updateDPP(b.identity(t), x)
		}
		x = b.emit(t, "%s %o, %v", b.word("add add sub xor"), x, y)
	}
	b.keep(b.intrinsic("amdgcn.strict.wwm", x)).uniform = false
	return true
}
