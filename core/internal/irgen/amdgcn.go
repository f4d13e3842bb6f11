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
