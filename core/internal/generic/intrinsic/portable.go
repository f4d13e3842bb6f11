package intrinsic

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// portableExpansions are the intrinsics of every target that have no generic opcode, and are a few of those.
var portableExpansions = []expansion{
	{"sincos", (*call).sineAndCosine, 0},
	{"modf", (*call).fractionAndWhole, 0},
	{"clmul", (*call).carrylessProduct, 0},
	{"smul.fix", (*call).fixedPoint, 0}, {"smul.fix.sat", (*call).fixedPoint, 0},
	{"umul.fix", (*call).fixedPoint, 0}, {"umul.fix.sat", (*call).fixedPoint, 0},
	{"vector.reverse", (*call).reverse, 0},
	{"vector.interleave2", (*call).interleave, 0},
	{"vector.deinterleave2", (*call).deinterleave, 0},
}

func (c *call) portable() bool { return c.fromExpansions(portableExpansions) }

// elements returns those of an argument that has a type.
func (c *call) elements(i int, t mir.Type) []mir.Reg { return c.Split(nil, t.Elem(), c.argAs(i, t)) }

// floats returns the argument of a function of halves, floats or doubles.
func (c *call) floats() mir.Reg {
	if c.in.Flags&mir.BFloat != 0 {
		c.fail("is not supported on bfloat; extend the value to float")
	}
	t := c.resultType()
	c.check(t.Elem() == mir.S16 || t.Elem() == mir.S32 || t.Elem() == mir.S64)
	return c.argAs(0, t)
}

func (c *call) sineAndCosine() {
	x := c.floats()
	c.finish(c.Same(isa.G_FSIN, x), c.Same(isa.G_FCOS, x))
}

// fractionAndWhole gives a whole number, an infinity too, a zero of its own sign.
func (c *call) fractionAndWhole() {
	x := c.floats()
	t, whole := c.Type(x), c.Same(isa.G_INTRINSIC_TRUNC, x)
	fractions, wholes := c.Split(nil, t.Elem(), x), c.Split(nil, t.Elem(), whole)
	for i, x := range fractions {
		rest := c.Select(c.Compare(mir.OEQ, x, wholes[i]), c.Const(t.Elem(), 0), c.Same(isa.G_FSUB, x, wholes[i]))
		fractions[i] = c.Same(isa.G_FCOPYSIGN, rest, x)
	}
	c.finish(c.Join(t, fractions...), whole)
}

// pairwise applies an operation on integers to the elements of the first two arguments.
func (c *call) pairwise(operation func(x, y mir.Reg) mir.Reg) {
	t := c.resultType()
	c.check(t.Elem().IsScalar() && t.Elem().Bits() <= 128)
	results := c.elements(0, t)
	for i, y := range c.elements(1, t) {
		results[i] = operation(results[i], y)
	}
	c.finish(c.Join(t, results...))
}

func (c *call) carrylessProduct() {
	c.pairwise(func(x, y mir.Reg) mir.Reg {
		t := c.Type(x)
		product := c.Const(t, 0)
		for bit := range t.Bits() {
			chosen := c.Shift(isa.G_ASHR, c.Shift(isa.G_SHL, y, t.Bits()-1-bit), t.Bits()-1)
			product = c.Same(isa.G_XOR, product, c.Same(isa.G_AND, c.Shift(isa.G_SHL, x, bit), chosen))
		}
		return product
	})
}

// fixedPoint multiplies at twice the width, and rounds down.
func (c *call) fixedPoint() {
	extend, down, below := isa.G_ZEXT, isa.G_LSHR, isa.G_UMIN
	if c.name[0] == 's' {
		extend, down, below = isa.G_SEXT, isa.G_ASHR, isa.G_SMIN
	}
	c.pairwise(func(x, y mir.Reg) mir.Reg {
		t, scale := c.Type(x), c.imm(2)
		c.check(scale >= 0 && scale <= int64(t.Bits()))
		wide := mir.Scalar(2 * t.Bits())
		product := c.Shift(down, c.Same(isa.G_MUL, c.Op(extend, wide, x), c.Op(extend, wide, y)), int(scale))
		if strings.HasSuffix(c.name, ".sat") {
			most := c.Op(isa.G_ZEXT, wide, c.Const(t, -1))
			if extend == isa.G_SEXT {
				most = c.Shift(isa.G_LSHR, most, 1)
				product = c.Same(isa.G_SMAX, product, c.Not(most))
			}
			product = c.Same(below, product, most)
		}
		return c.Op(isa.G_TRUNC, t, product)
	})
}

func (c *call) reverse() {
	elements := c.elements(0, c.resultType())
	slices.Reverse(elements)
	c.finish(c.Join(c.resultType(), elements...))
}

func (c *call) interleave() {
	t := c.Type(c.arg(0))
	c.check(c.resultType().Lanes() == 2*t.Lanes())
	var both []mir.Reg
	odd := c.elements(1, t)
	for i, even := range c.elements(0, t) {
		both = append(both, even, odd[i])
	}
	c.finish(c.Join(mir.Vector(len(both), t.Elem()), both...))
}

func (c *call) deinterleave() {
	t, whole := c.resultType(), c.Type(c.arg(0))
	c.check(whole.Lanes() == 2*t.Lanes() && whole.Elem() == t.Elem())
	var halves [2][]mir.Reg
	for i, element := range c.elements(0, whole) {
		halves[i%2] = append(halves[i%2], element)
	}
	c.finish(c.Join(t, halves[0]...), c.Join(t, halves[1]...))
}
