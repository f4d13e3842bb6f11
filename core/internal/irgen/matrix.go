package irgen

import "strings"

// products are the MFMAs that all of CDNA has, by the elements of their result.
var products = map[int][]string{
	4:  {"i32.4x4x4i8", "f32.4x4x1f32", "f32.16x16x4f32", "f32.4x4x4f16", "f32.16x16x16f16"},
	16: {"i32.16x16x4i8", "f32.16x16x1f32", "f32.32x32x2f32", "f32.16x16x4f16", "f32.32x32x8f16"},
}

// accumulator returns a type for the result of the target's matrix products.
func (g *generator) accumulator() typ {
	if g.has(MFMA) {
		return i32.times(oneOf(g, 4, 4, 16))
	}
	return i32.times(16 * 16 / g.waveSize)
}

func (b *body) matrixStatement() bool {
	if b.together != wholeWorkgroup {
		return false
	}
	sum := b.pick(b.accumulator())
	if !b.has(MFMA) {
		for range b.between(1, 3) {
			sum = b.share(b.waveProduct(sum))
		}
		b.keep(sum)
		return true
	}
	t, names := sum.typ, products[sum.typ.lanes]
	if b.chance(50) {
		for range b.between(1, 3) {
			sum = b.share(b.coreProduct(names[0], b.pick(i32), b.pick(i32), sum))
		}
		b.keep(sum)
		return true
	}
	// Floats hold small whole numbers, so that no sum rounds. The sign of a zero is not fixed.
	small := func(t typ) *value { return b.cast("sitofp", b.narrow(t.ints(32), 5, true), t) }
	sum = oneOf(b, floatConstant(single.times(t.lanes), oneOf(b, 0.0, 1, 3)), small(single.times(t.lanes)))
	for range b.between(1, 3) {
		name, factor := oneOf(b, names[1:]...), single
		if strings.HasSuffix(name, "f16") {
			factor = half.times(4)
		}
		sum = b.coreProduct(name, small(factor), small(factor), sum)
		b.statements(b.IntN(2))
	}
	b.keep(b.cast("fptosi", sum, t))
	return true
}

func (b *body) coreProduct(name string, x, y, sum *value) *value {
	zero := constant(i32, 0)
	v := b.named(sum.typ, "amdgcn.mfma."+name, x, y, sum, zero, zero, zero)
	v.uniform = false
	return v
}

func (b *body) waveProduct(sum *value) *value {
	factor := func() *value {
		switch {
		case b.has(WMMA4) && b.waveSize == 32:
			return b.pick(i32.times(2))
		case b.has(WMMA4):
			return b.pick(i32)
		}
		// RDNA 3 needs the same factors in every group of 16 lanes.
		row := b.opConstant("and", b.opConstant("add", b.lane, b.IntN(16)), 15)
		return b.load(i32.times(4), address{b.step("inbounds ", i32.times(4), b.input, row), maxAlign})
	}
	x, y := factor(), factor()
	name := "amdgcn.wmma.i32.16x16x16.iu8." + sum.typ.mangled() + "." + x.typ.mangled()
	v := b.named(sum.typ, name, constant(i1, b.IntN(2)), x, constant(i1, b.IntN(2)), y, sum, constant(i1, 0))
	v.uniform = false
	return v
}
