package irgen

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

type kind uint8

const (
	voidKind kind = iota
	intKind
	floatKind
	bfloatKind
	pointerKind
	aggregateKind
)

const (
	flatSpace     = 0
	globalSpace   = 1
	ldsSpace      = 3
	constantSpace = 4
	privateSpace  = 5
	fatSpace      = 7
	resourceSpace = 8
)

// typ is a type. bits is an element's width, and lanes is 0 for a scalar.
type typ struct {
	kind               kind
	bits, lanes, space int
	shape              *shape
}

// shape is a struct or an array.
type shape struct {
	text    string
	members []typ
}

var (
	void   typ
	i1     = integer(1)
	i8     = integer(8)
	i16    = integer(16)
	i32    = integer(32)
	i64    = integer(64)
	half   = typ{kind: floatKind, bits: 16}
	bfloat = typ{kind: bfloatKind, bits: 16}
	single = typ{kind: floatKind, bits: 32}
	double = typ{kind: floatKind, bits: 64}
)

func integer(bits int) typ { return typ{kind: intKind, bits: bits} }

// pointer returns a pointer type. Its bits are those of an index.
func pointer(space int) typ {
	if space == ldsSpace || space == privateSpace || space == fatSpace {
		return typ{kind: pointerKind, bits: 32, space: space}
	}
	return typ{kind: pointerKind, bits: 64, space: space}
}

func structOf(members ...typ) typ {
	var names []string
	for _, member := range members {
		names = append(names, member.String())
	}
	return typ{kind: aggregateKind, shape: &shape{"{ " + strings.Join(names, ", ") + " }", members}}
}

func arrayOf(n int, element typ) typ {
	s := &shape{text: fmt.Sprintf("[%d x %v]", n, element)}
	for range n {
		s.members = append(s.members, element)
	}
	return typ{kind: aggregateKind, shape: s}
}

func (t typ) times(lanes int) typ {
	t.lanes = lanes
	return t
}

func (t typ) scalar() typ { return t.times(0) }

// ints returns the integer type that has t's lanes and another width.
func (t typ) ints(bits int) typ { return integer(bits).times(t.lanes) }

func (t typ) count() int     { return max(t.lanes, 1) }
func (t typ) totalBits() int { return t.bits * t.count() }
func (t typ) size() int      { return (t.totalBits() + 7) / 8 }
func (t typ) isInt() bool    { return t.kind == intKind }
func (t typ) isFloat() bool  { return t.kind == floatKind || t.kind == bfloatKind }
func (t typ) isNumber() bool { return t.isInt() || t.isFloat() }
func (t typ) isVector() bool { return t.lanes > 0 }

// isWholeBytes reports whether any bytes in memory are a value of the type.
func (t typ) isWholeBytes() bool { return t.isNumber() && t.totalBits()%8 == 0 }

// isPlain reports whether the elements have one of the machine's widths.
func (t typ) isPlain() bool {
	return t.isNumber() && t.bits >= 8 && t.bits <= 64 && t.bits == ceilPower(t.bits)
}

func ceilPower(n int) int  { return 1 << bits.Len(uint(n-1)) }
func floorPower(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

func (t typ) String() string {
	switch {
	case t.isVector():
		return "<" + strconv.Itoa(t.lanes) + " x " + t.scalar().String() + ">"
	case t.isInt():
		return "i" + strconv.Itoa(t.bits)
	case t == pointer(flatSpace):
		return "ptr"
	case t.kind == pointerKind:
		return "ptr addrspace(" + strconv.Itoa(t.space) + ")"
	case t.kind == aggregateKind:
		return t.shape.text
	case t == bfloat:
		return "bfloat"
	}
	return [...]string{0: "void", 1: "half", 2: "float", 4: "double"}[t.bits/16]
}

// mangled spells the type as the names of intrinsics do.
func (t typ) mangled() string {
	switch {
	case t.isVector():
		return "v" + strconv.Itoa(t.lanes) + t.scalar().mangled()
	case t.kind == pointerKind:
		return "p" + strconv.Itoa(t.space)
	}
	return [...]string{intKind: "i", floatKind: "f", bfloatKind: "bf"}[t.kind] + strconv.Itoa(t.bits)
}

func (g *generator) choosePalette() {
	scalars := []typ{i32, oneOf(g, i8, i16, i16, i64, i64), oneOf(g, i1, i8, i16, i32, i64)}
	if g.has(OddIntegers) {
		scalars = append(scalars, integer(oneOf(g, 2, 4, 7, 12, 17, 24, 31, 33, 48, 63, g.between(2, 63))))
	}
	if g.has(WideIntegers) {
		scalars = append(scalars, integer(oneOf(g, 128, 128, 128, 96, 65, g.between(65, 127))))
	}
	for i, t := range []typ{half, bfloat, single, double} {
		if g.has(Half << i) {
			scalars = append(scalars, t)
		}
	}
	g.palette = scalars
	if g.has(Vectors) {
		for range g.between(1, 4) {
			t := oneOf(g, scalars...)
			lanes := min(oneOf(g, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5, 7, 8, 1, 6, 16, 32), 8*maxLoad/ceilPower(t.bits))
			g.palette = append(g.palette, t.times(lanes))
		}
	}
	if g.has(matrices) {
		g.palette = append(g.palette, g.accumulator())
	}
	if g.has(Aggregates) {
		member := func() typ { return g.typeWhere(func(t typ) bool { return t.isNumber() && t.totalBits() <= 128 }) }
		array := arrayOf(g.between(1, 3), member())
		g.palette = append(g.palette, oneOf(g, array, structOf(member(), member()), structOf(member(), array, member())))
	}
}

// typeWhere picks a type of the palette that passes a test, or else i32.
func (g *generator) typeWhere(test func(typ) bool) typ {
	chosen, n := i32, 0
	for _, t := range g.palette {
		if test(t) {
			if n++; g.IntN(n) == 0 {
				chosen = t
			}
		}
	}
	return chosen
}

func (g *generator) numberType() typ { return g.typeWhere(typ.isNumber) }
func (g *generator) floatType() typ  { return g.typeWhere(typ.isFloat) }
func (g *generator) intType() typ {
	return g.typeWhere(func(t typ) bool { return t.isInt() && t.bits > 1 })
}

// anyType picks a type for a phi, a select or a parameter.
func (g *generator) anyType() typ {
	switch {
	case g.chance(12):
		return i1
	case g.chance(12):
		return pointer(g.writableSpace())
	}
	return oneOf(g, g.palette...)
}
