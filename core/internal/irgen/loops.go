package irgen

import "slices"

func (b *body) loopStatement() {
	const maxTrips = 4
	t := oneOf(b, i32, i32, i32, i64, i16)
	l := &loop{latch: b.newBlock("latch"), exit: b.newBlock("exit")}
	l.sealed = b.together == wholeWorkgroup && b.has(collective) && b.chance(60)
	limit := constant(t, b.between(1, maxTrips-1))
	if !l.sealed && b.chance(75) {
		b.uniformOnly = b.chance(25)
		limit = b.below(t, maxTrips)
	}
	more, add, step := b.word("ult slt ne ne"), oneOf(b, "add", "add nuw nsw"), 1
	if more == "ne" && b.chance(50) {
		add, step = "add", oneOf(b, -1, 3, 64)
		limit = b.opConstant("mul", limit, step)
	}
	header := b.newLabel(b.newBlock("loop"), b.fork().pool, b.between(1, 4))
	l.counter = b.newPhi(header.block, t, true)
	l.counter.add(constant(t, 0), b.block, 1)
	b.link(header, 1)
	b.jump(header.block)
	b.enter(header)
	b.keep(l.counter.value)
	l.next = b.opConstant(add, l.counter.value, step)

	testFirst := b.chance(35)
	if testFirst {
		inside := b.newBlock("body")
		l.breaks = append(l.breaks, b.branch(b.compare(more, l.counter.value, limit), inside, l.exit))
		b.start(inside)
		if !b.has(convergent) {
			l.header = header
		}
	}
	b.loopBody(l, header, maxTrips)
	b.repeat(l, header)
	if testFirst {
		b.jump(header.block)
	} else {
		l.breaks = append(l.breaks, b.branch(b.compare(more, l.counter.value, limit), header.block, l.exit))
	}
	b.join(l.exit, l.breaks)
	// What the loop computed outlives it, whatever trip each lane left at.
	for _, v := range b.pool[len(header.base):] {
		v.used = v.used && b.chance(70)
	}
	if b.chance(50) {
		b.exploit(b.pool[len(header.base):])
	}
}

func (b *body) loopBody(l *loop, header *label, trips int) {
	b.loops, b.trips = append(b.loops, l), b.trips*trips
	if l.sealed {
		b.statements(b.between(2, 5))
	} else {
		b.apart(knownLanes, b.between(1, 5))
	}
	b.loops, b.trips = b.loops[:len(b.loops)-1], b.trips/trips
	if len(l.continues) > 0 {
		b.join(l.latch, append(l.continues, b.jump(l.latch)))
	}
	for _, p := range header.carried {
		if b.uniformOnly = p.uniform; p.typ.isInt() && b.chance(50) {
			b.keep(b.commuted(b.word("add sub xor mul"), p.value, b.operand(p.typ)))
		}
	}
}

// repeat fills in the phis for a back edge from the current block.
func (b *body) repeat(l *loop, header *label) {
	b.link(header, 1)
	l.counter.add(l.next, b.block, 1)
}

// escapeStatement breaks out of an enclosing loop or continues it.
func (b *body) escapeStatement() bool {
	open := b.loops
	for slices.ContainsFunc(open, func(l *loop) bool { return l.sealed }) {
		open = open[1:]
	}
	if len(open) == 0 {
		return false
	}
	l := oneOf(b, open[len(open)-1], oneOf(b, open...))
	target, edges := l.exit, &l.breaks
	if b.chance(35) {
		target, edges = l.latch, &l.continues
	}
	rest := b.newBlock("stay")
	if b.chance(50) {
		*edges = append(*edges, b.branch(b.seldom(), target, rest))
		b.start(rest)
		return true
	}
	out := b.newBlock("escape")
	head := b.branch(b.seldom(), out, rest)
	b.start(out)
	b.apart(unknownLanes, b.IntN(3))
	if l.header != nil && target == l.latch {
		b.repeat(l, l.header)
		b.jump(l.header.block)
	} else {
		e := b.jump(target)
		*edges = append(*edges, e)
	}
	b.follow(head.path, rest)
	return true
}

// gotoStatement makes an arbitrary graph, most often an irreducible one. An edge leads backward only
// while a count of the blocks run is low.
func (b *body) gotoStatement() {
	const fuel, trips = 5, 3
	base := b.fork().pool
	nodes := make([]*label, b.between(2, 5))
	counts := make([]*phi, len(nodes))
	for i := range nodes {
		nodes[i] = b.newLabel(b.newBlock("node"), base, b.IntN(3))
		counts[i] = b.newPhi(nodes[i].block, i32, true)
	}
	end, count := b.newBlock("out"), constant(i32, 0)
	var ends []edge
	// lead fills in the phis of node i, or of the end, and returns its block.
	lead := func(i int) *block {
		if i == len(nodes) {
			ends = append(ends, edge{b.fork(), 1})
			return end
		}
		here := b.fork()
		b.link(nodes[i], 1)
		counts[i].add(count, b.block, 1)
		b.path = here
		return nodes[i].block
	}
	b.branch(b.condition(), lead(b.between(1, len(nodes)-1)), lead(0))
	b.trips *= trips
	for i, node := range nodes {
		b.enter(node)
		count = b.keep(b.opConstant("add", counts[i].value, 1))
		b.apart(unknownLanes, b.IntN(3))
		b.uniformOnly = b.chance(b.uniformShare)
		condition, other := b.condition(), b.IntN(len(nodes)+1)
		if other <= i {
			condition = b.op("and", b.compare("ult", count, constant(i32, fuel)), b.op("or", condition, b.condition()))
		}
		if b.settle(len(base)); other == i+1 {
			b.jump(lead(other))
		} else {
			b.branch(condition, lead(other), lead(i+1))
		}
	}
	b.trips /= trips
	b.join(end, ends)
}
