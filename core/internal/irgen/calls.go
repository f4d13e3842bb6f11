package irgen

import (
	"fmt"
	"slices"
	"strings"
)

// callee is a signature and the one or two functions that have it. The first parameters are the input
// and the work-item's global slice, and the last is an i32.
type callee struct {
	names      []string
	convention string
	result     typ
	// resultAttribute and attributes end in a space if they are not empty.
	resultAttribute string
	params          []typ
	attributes      []string
}

const fixedParams = 2

func (g *generator) extensionAttribute(t typ) string {
	if !t.isInt() || t.isVector() || t.bits >= 32 {
		return ""
	}
	return oneOf(g, "", "signext ", "zeroext ")
}

func (g *generator) defineCallee() {
	c := &callee{convention: g.maybe(30, "fastcc "), params: []typ{pointer(globalSpace), pointer(globalSpace)}}
	if g.graphicsCalls {
		c.convention = "amdgpu_gfx "
	}
	c.attributes = []string{g.maybe(25, "inreg "), ""}
	for range oneOf(g, 0, 1, 2, 3, 5, 8, 34) {
		t, attribute := g.anyType(), ""
		if len(c.params) > 10 && t.kind != pointerKind {
			t = g.typeWhere(func(t typ) bool { return t.isNumber() && t.totalBits() <= 64 })
		}
		if attribute = g.extensionAttribute(t); t == pointer(privateSpace) && g.chance(40) {
			attribute = fmt.Sprintf("byval([%d x i8]) align %d ", window, maxAlign)
		}
		c.params, c.attributes = append(c.params, t), append(c.attributes, attribute)
	}
	c.params, c.attributes = append(c.params, i32), append(c.attributes, "")
	c.result = oneOf(g, void, i1, g.numberType(), oneOf(g, g.palette...), structOf(g.numberType(), g.numberType()))
	if g.chance(6) {
		c.result = arrayOf(9, i32.times(4)) // too large for registers
	}
	if len(g.callees) > 0 && g.chance(40) {
		c.result = g.callees[0].result
	}
	c.resultAttribute = g.extensionAttribute(c.result)
	for range oneOf(g, 1, 1, 2) {
		c.names = append(c.names, fmt.Sprintf("@f%d.%d", len(g.callees), len(c.names)))
		g.defineFunction(c, c.names[len(c.names)-1])
	}
	g.callees = append(g.callees, c)
}

func (g *generator) defineFunction(c *callee, name string) {
	b := g.newBody(g.between(1, 7))
	b.trips = 3
	params := make([]*value, len(c.params))
	for i, t := range c.params {
		params[i] = &value{text: b.newName("%a"), typ: t}
	}
	b.input, b.memories[globalSpace], b.pool = params[0], params[1:2], params[fixedParams:len(params):len(params)]
	b.input.uniform = c.attributes[0] != ""
	if b.graphicsCalls {
		b.lane = b.opConstant("and", params[len(params)-1], 63)
	} else {
		b.lane = b.laneIndex()
		b.keep(b.groupIndex())
	}
	b.findLDS()
	b.makePrivate()
	if b.has(DynamicStack) && b.chance(70) {
		b.recurse(c, name, params)
	}
	b.leave = func(from int) { b.leaveFunction(c, from) }
	b.fill()
	inlining := oneOf(b, " noinline", " noinline", " noinline", "", " alwaysinline")
	b.print(fmt.Sprintf("define %s%s%s%v %s(%s)%s%s", b.maybe(70, "internal "), c.convention, c.resultAttribute,
		c.result, name, c.list(params), inlining, b.attributes))
}

// recurse calls the function itself while a count, its last parameter, is not zero.
func (b *body) recurse(c *callee, name string, params []*value) {
	args, last := slices.Clone(params), len(params)-1
	deeper, back := b.newBlock("recurse"), b.newBlock("returned")
	depth := b.opConstant("and", params[last], 3)
	head := b.branch(b.compare("ugt", depth, constant(i32, 1)), deeper, back)
	b.start(deeper)
	args[last] = b.opConstant("sub", depth, 1)
	if v := b.emit(c.result, "call %s%s%v %s(%s)", c.convention, c.resultAttribute, c.result, name, c.list(args)); v.typ != void {
		b.keep(v).uniform = false
	}
	b.join(back, []edge{head, b.jump(back)})
}

func (c *callee) list(args []*value) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg.typ.String() + " " + c.attributes[i] + arg.text
	}
	return strings.Join(words, ", ")
}

// leaveFunction adds the hash to the work-item's global slice. It may end in a tail call.
func (b *body) leaveFunction(c *callee, from int) {
	var result *value
	if c.result != void {
		result = b.pick(c.result)
		use(result)
	}
	b.settle(from)
	at := address{b.offset(b.memories[globalSpace][0], 4*b.IntN(sliceSize/4)), 4}
	b.store(b.emit(i32, "add %o, %v", b.load(i32, at), b.hash), at)
	// A tail call must not be given the caller's private memory.
	if len(b.callees) > 0 && b.callees[0].result == c.result && !b.has(Private|DynamicStack) && b.chance(70) {
		result = b.call(b.callees[0], "tail ")
	}
	if c.result == void {
		b.terminate("ret void")
	} else {
		b.terminate("ret %o", result)
	}
}

func (b *body) call(c *callee, marker string) *value {
	args := []*value{b.cast("addrspacecast", b.input, pointer(globalSpace)), b.memories[globalSpace][0]}
	for _, t := range c.params[fixedParams:] {
		args = append(args, b.pick(t))
		use(args[len(args)-1])
	}
	target := spelled(pointer(flatSpace), oneOf(b, c.names...))
	if len(c.names) > 1 && b.chance(70) {
		target = b.choose(b.condition(), spelled(target.typ, c.names[0]), spelled(target.typ, c.names[1]))
	}
	v := b.emit(c.result, "%scall %s%s%v %v(%s)", marker, c.convention, c.resultAttribute, c.result, target, c.list(args))
	v.uniform = false
	return v
}

func (b *body) callStatement() bool {
	if len(b.callees) == 0 || b.trips > 4 {
		return false
	}
	if v := b.call(oneOf(b, b.callees...), ""); v.typ != void {
		b.keep(v)
	}
	return true
}
