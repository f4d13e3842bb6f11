package irgen

import (
	"fmt"
	"slices"
	"strings"
)

type phi struct {
	*value
	incoming []string
}

// label is a block that edges lead to. Its phis take values of the pool from each.
type label struct {
	*block
	hash    *phi
	carried []*phi
	// base is the pool that all the edges share.
	base []*value
}

// edge is a path whose block branches to a label that is not yet made. A switch may do so many times.
type edge struct {
	path
	count int
}

// loop is a loop that statements are being made in.
type loop struct {
	// header is set if a continue may go straight there.
	header            *label
	counter           *phi
	next              *value
	latch, exit       *block
	continues, breaks []edge
	// sealed is set if the loop may hold barriers or matrix products, so that no work-item may leave it early.
	sealed bool
}

func (b *body) newPhi(in *block, t typ, uniform bool) *phi {
	p := &phi{value: &value{text: b.newName("%p"), typ: t, uniform: uniform}}
	in.phis = append(in.phis, p)
	return p
}

func (p *phi) add(v *value, from *block, count int) {
	use(v)
	for range count {
		p.incoming = append(p.incoming, "[ "+v.text+", %"+from.name+" ]")
	}
}

func (b *body) newLabel(in *block, base []*value, phis int) *label {
	l := &label{block: in, base: base, hash: b.newPhi(in, i32, false)}
	for range phis {
		l.carried = append(l.carried, b.newPhi(in, b.anyType(), b.chance(max(b.uniformShare, 40))))
	}
	return l
}

// link gives a label's phis their values for an edge from the current block.
func (b *body) link(to *label, count int) {
	for _, p := range to.carried {
		b.uniformOnly = p.uniform
		if p.uniform && p.typ.isInt() && b.chance(30) {
			p.add(b.anyConstant(p.typ), b.block, count)
		} else {
			p.add(b.pick(p.typ), b.block, count)
		}
	}
	b.settle(len(to.base))
	to.hash.add(b.hash, b.block, count)
}

func (b *body) enter(l *label) {
	b.start(l.block)
	b.pool, b.hash = l.base[:len(l.base):len(l.base)], l.hash.value
	for _, p := range l.carried {
		b.keep(p.value)
	}
}

// join starts a block that some edges lead to.
func (b *body) join(in *block, edges []edge) {
	if len(edges) == 1 && b.chance(60) {
		b.follow(edges[0].path, in)
		return
	}
	base := edges[0].pool
	for _, e := range edges {
		shared := 0
		for shared < min(len(base), len(e.pool)) && base[shared] == e.pool[shared] {
			shared++
		}
		base = base[:shared]
	}
	l := b.newLabel(in, base, b.IntN(4))
	for _, e := range edges {
		b.path = e.path
		b.link(l, e.count)
	}
	b.enter(l)
	if b.chance(30) {
		b.exploit(b.pool[len(base):])
	}
}

// exploit does scalar work on one of some values that only control flow can have made divergent.
func (b *body) exploit(values []*value) {
	values = slices.DeleteFunc(slices.Clone(values), func(v *value) bool { return !v.uniform || !v.typ.isInt() || v.typ.isVector() })
	if len(values) == 0 {
		return
	}
	b.uniformOnly = true
	x := b.resize(b.extension(), oneOf(b, values...), 32)
	switch b.IntN(3) {
	case 0:
		b.keep(b.load(i32, address{b.step("inbounds ", i32, b.input, b.opConstant("and", x, 63)), 4}))
	case 1:
		b.keep(b.compare("eq", b.opConstant("and", x, 1), constant(i32, 0)))
	default:
		b.keep(b.op("xor", b.op("add", b.opConstant("mul", x, 77), b.pick(i32)), x))
	}
}

// follow starts a block whose only predecessor is the end of a path.
func (b *body) follow(from path, next *block) {
	b.path = from
	b.start(next)
}

func (b *body) jump(to *block) edge {
	b.terminate("br label %%%s", to.name)
	return edge{b.fork(), 1}
}

// branch ends the block. It may negate the condition and exchange the targets.
func (b *body) branch(condition *value, yes, no *block) edge {
	if b.chance(15) {
		condition, yes, no = b.not(condition), no, yes
	}
	b.terminate("br %o, label %%%s, label %%%s", condition, yes.name, no.name)
	return edge{b.fork(), 1}
}

// apart emits up to n statements where at most some convergence holds.
func (b *body) apart(most convergence, n int) {
	outer := b.together
	b.together = min(outer, most)
	b.statements(n)
	b.together = outer
}

func (b *body) arm(from edge, in, to *block) edge {
	b.follow(from.path, in)
	b.apart(knownLanes, b.IntN(4))
	return b.jump(to)
}

func (b *body) ifStatement() {
	then, end := b.newBlock("then"), b.newBlock("endif")
	if b.chance(50) {
		head := b.branch(b.condition(), then, end)
		b.join(end, []edge{head, b.arm(head, then, end)})
		return
	}
	otherwise := b.newBlock("else")
	head := b.branch(b.condition(), then, otherwise)
	b.join(end, []edge{b.arm(head, then, end), b.arm(head, otherwise, end)})
}

// guardedStatement makes a phi that is undefined on one edge, and uses it only where it came by the other.
func (b *body) guardedStatement() {
	condition, t := b.condition(), oneOf(b, i1, b.numberType(), b.numberType())
	then, end := b.newBlock("define"), b.newBlock("defined")
	head := b.branch(condition, then, end)
	b.follow(head.path, then)
	b.apart(knownLanes, b.IntN(3))
	partial := b.newPhi(end, t, false)
	partial.add(spelled(t, b.word("undef poison")), head.block, 1)
	partial.add(b.variable(t), b.block, 1)
	b.join(end, []edge{head, b.jump(end)})
	b.statements(b.IntN(3))
	if b.chance(40) {
		b.keep(b.choose(condition, partial.value, b.pick(t)))
		return
	}
	then, end = b.newBlock("use"), b.newBlock("used")
	head = b.branch(condition, then, end)
	b.follow(head.path, then)
	b.keep(partial.value)
	b.apart(knownLanes, b.IntN(3))
	b.join(end, []edge{head, b.jump(end)})
}

// dispatch ends the block with a switch whose default is the first target, and counts the edges to each.
func (b *body) dispatch(targets []*block) []edge {
	t := b.typeWhere(func(t typ) bool { return t.isInt() && t.bits > 3 && !t.isVector() })
	bias := oneOf(b, 0, 0, -3, 60)
	selector := b.opConstant("add", b.below(t, 8), bias)
	edges := make([]edge, len(targets))
	for i := range edges {
		edges[i].path = b.fork()
	}
	edges[0].count = 1
	var cases strings.Builder
	for i, n := range b.Perm(8)[:b.between(len(targets)-1, 7)] {
		target := i + 1
		if target >= len(targets) {
			target = b.IntN(len(targets))
		}
		edges[target].count++
		fmt.Fprintf(&cases, " %o, label %%%s", constant(t, n+bias), targets[target].name)
	}
	b.terminate("switch %o, label %%%s [%s ]", selector, targets[0].name, cases.String())
	return edges
}

func (b *body) switchStatement() {
	var targets []*block
	for range b.between(2, 4) {
		targets = append(targets, b.newBlock("case"))
	}
	end := b.newBlock("endswitch")
	if b.chance(40) {
		targets[b.IntN(len(targets))] = end
	}
	var ends, fallen []edge
	for i, e := range b.dispatch(targets) {
		if targets[i] == end {
			ends = append(ends, e)
			continue
		}
		b.join(targets[i], append(fallen, e))
		b.apart(unknownLanes, b.IntN(3))
		if fallen = nil; i+1 < len(targets) && targets[i+1] != end && b.chance(25) {
			fallen = []edge{b.jump(targets[i+1])}
		} else {
			ends = append(ends, b.jump(end))
		}
	}
	b.join(end, ends)
}

// returnStatement leaves the function early.
func (b *body) returnStatement() bool {
	if b.kernel != nil && b.has(collective) {
		return false
	}
	out, rest := b.newBlock("return"), b.newBlock("rest")
	head := b.branch(b.seldom(), out, rest)
	b.follow(head.path, out)
	if b.chance(15) {
		// The condition is never true, though no compiler can tell.
		never, stay := b.newBlock("never"), b.newBlock("leave")
		check := b.branch(b.compare("eq", b.load(i32, address{b.offset(b.input, len(inputTypes)*regionSize), 4}), constant(i32, 1)), never, stay)
		b.start(never)
		b.terminate("unreachable")
		b.follow(check.path, stay)
	}
	b.apart(unknownLanes, b.IntN(2))
	b.leave(len(head.pool))
	b.follow(head.path, rest)
	return true
}

// seldom returns a condition that is more often false, so that what follows an exit still runs.
func (b *body) seldom() *value {
	if b.chance(35) {
		return b.condition()
	}
	return b.compare("eq", b.below(i32, 4), constant(i32, b.IntN(4)))
}
