package legalize

import (
	"github.com/gfxc/gfxc/core/internal/analysis/knownbits"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// field is a run of bits in an s32. A field with no source is undefined.
type field struct {
	source      mir.Reg
	from, width int
}

// split is the latest G_UNMERGE_VALUES of a tuple. It saves making a long one again for each part.
type split struct {
	block *mir.Block
	parts []mir.Reg
}

// part returns, as a value of a type, the bits of x that start at an offset.
func (p *Pass) part(x mir.Reg, offset int, t mir.Type) mir.Reg {
	n := t.Bits()
	for p.Type(x) != t {
		inner, at := p.inside(x, offset, n)
		if inner == 0 {
			break
		}
		x, offset = inner, at
	}
	switch size := p.Type(x).Bits(); {
	case size == n && (!isRegister(t) || p.isReal(x)):
		return p.Cast(t, x)
	case n > 32 && n%32 == 0 && size%n == 0 && offset%n == 0 && p.isOpaque(x):
		return p.Cast(t, p.splitPart(x, mir.Dwords(n/32), offset/n))
	}
	return p.assemble(x, offset, t)
}

// assemble is part by way of dwords.
func (p *Pass) assemble(x mir.Reg, offset int, t mir.Type) mir.Reg {
	return p.fromDwords(t, p.dwordsAt(x, offset, t.Bits(), anyext))
}

// dwords returns all of a value as s32s, the lowest first. A last one that is not full is extended.
func (p *Pass) dwords(x mir.Reg, extend isa.Op) []mir.Reg {
	return p.dwordsAt(x, 0, p.Type(x).Bits(), extend)
}

func (p *Pass) dwordsAt(x mir.Reg, offset, n int, extend isa.Op) []mir.Reg {
	dwords := p.list((n + 31) / 32)
	for i := range dwords {
		dwords[i] = p.bits(x, offset+32*i, min(32, n-32*i), extend)
	}
	return dwords
}

// fromDwords is the inverse of dwords.
func (p *Pass) fromDwords(t mir.Type, dwords []mir.Reg) mir.Reg {
	switch {
	case t.Bits()%32 == 0 && t.IsScalar():
		return p.Join(t, dwords...)
	case t.Bits() == 64:
		return p.Cast(t, p.Join(mir.S64, dwords...))
	case t.Bits()%32 == 0:
		return p.Cast(t, p.vector(dwords))
	case !t.IsVector():
		return p.Op(isa.G_TRUNC, t, p.Join(wholeDwords(t), dwords...))
	}
	all, elements := p.vector(dwords), p.list(t.Lanes())
	for i := range elements {
		elements[i] = p.part(all, i*t.Elem().Bits(), t.Elem())
	}
	return p.Join(t, elements...)
}

// bits returns an s32 that holds n bits of x from an offset, extended by anyext, zext or sext.
func (p *Pass) bits(x mir.Reg, offset, n int, extend isa.Op) mir.Reg {
	base := len(p.fields)
	p.collect(base, x, offset, n)
	r := p.pack(p.fields[base:], extend)
	p.fields = p.fields[:base]
	return r
}

// inside returns the source of x's definition that holds all of a run of x's bits, and their offset in
// it. It returns 0 if there is none.
func (p *Pass) inside(x mir.Reg, offset, n int) (mir.Reg, int) {
	def := p.F.DefOf(x)
	if def == nil {
		return 0, 0
	}
	switch t := p.Type(x); {
	case def.IsCast(), def.Op == isa.G_TRUNC && t != mir.S32:
		return def.Reg(1), offset
	case def.IsExtension() && offset+n <= p.Type(def.Reg(1)).Bits():
		return def.Reg(1), offset
	case def.IsJoin():
		if size := p.Type(def.Reg(1)).Bits(); offset%size+n <= size {
			return def.Reg(1 + offset/size), offset % size
		}
	case def.Op == isa.G_LSHR || def.Op == isa.G_ASHR:
		if k, ok := p.ConstOf(def.Reg(2)); ok && k >= 0 && k <= int64(t.Bits()-offset-n) {
			return def.Reg(1), offset + int(k)
		}
	}
	return 0, 0
}

// origin follows inside as far as it leads.
func (p *Pass) origin(x mir.Reg, offset, n int) (mir.Reg, int) {
	for {
		inner, at := p.inside(x, offset, n)
		if inner == 0 {
			return x, offset
		}
		x, offset = inner, at
	}
}

// collect appends the fields that make up a run of at most 32 bits. Those from base on are the caller's.
func (p *Pass) collect(base int, x mir.Reg, offset, n int) {
	x, offset = p.origin(x, offset, n)
	def, unit := p.F.DefOf(x), 32
	if def.IsJoin() {
		unit = p.Type(def.Reg(1)).Bits()
	}
	if offset%unit+n > unit {
		for n > 0 {
			width := min(n, unit-offset%unit)
			p.collect(base, x, offset, width)
			offset, n = offset+width, n-width
		}
		return
	}
	next := field{p.dword(x, offset/32), offset % 32, n}
	if p.IsUndef(next.source) {
		next.source = 0
	}
	if len(p.fields) > base {
		if last := &p.fields[len(p.fields)-1]; last.source == next.source && last.from+last.width == next.from {
			last.width += n
			return
		}
	}
	p.fields = append(p.fields, next)
}

// dword returns one dword of a value that is no join, cast or truncation to an artifact.
func (p *Pass) dword(x mir.Reg, i int) mir.Reg {
	t, def := p.Type(x), p.F.DefOf(x)
	switch {
	case t == mir.S32:
		return x
	case def.Is(isa.G_IMPLICIT_DEF):
		return p.Undef(mir.S32)
	case def.Is(isa.G_CONSTANT):
		return p.Const(mir.S32, def.Ops[1].Imm>>(32*i))
	case def.IsExtension():
		return p.extendedDword(def.Reg(1), i, def.Op)
	case t.Bits() < 32:
		return p.Op(anyext, mir.S32, x)
	}
	return p.splitPart(x, mir.S32, i)
}

// extendedDword returns one dword of a scalar that is extended without end.
func (p *Pass) extendedDword(x mir.Reg, i int, extend isa.Op) mir.Reg {
	switch left := p.Type(x).Bits() - 32*i; {
	case left > 0:
		return p.bits(x, 32*i, min(32, left), extend)
	case extend == zext:
		return p.Int(0)
	case extend == sext:
		return p.Shift(isa.G_ASHR, p.extendedDword(x, p.Type(x).Dwords()-1, sext), 31)
	}
	return p.Undef(mir.S32)
}

func (p *Pass) splitPart(x mir.Reg, t mir.Type, i int) mir.Reg {
	p.splits = slab.Grown(p.splits, int(x)+1)
	s := p.splits[x]
	if s.block != p.Block || p.Type(s.parts[0]) != t {
		s = split{p.Block, p.Split(p.list(p.Type(x).Bits() / t.Bits())[:0], t, x)}
		p.splits[x] = s
	}
	return s.parts[i]
}

// pack puts fields side by side in an s32.
func (p *Pass) pack(fields []field, extend isa.Op) mir.Reg {
	if len(fields) == 1 {
		return p.extract(fields[0], extend)
	}
	if r := p.packTwo(fields, extend); r != 0 {
		return r
	}
	packed, at := p.Int(0), 0
	for i, f := range fields {
		if f.source != 0 {
			fill := zext
			if i == len(fields)-1 {
				fill = extend
			}
			packed = p.Flagged(mir.Disjoint, isa.G_OR, p.place(f, at, fill), packed)
		}
		at += f.width
	}
	return packed
}

// packTwo handles the pairs of fields that one instruction can join, and returns 0 for any others.
func (p *Pass) packTwo(fields []field, extend isa.Op) mir.Reg {
	low, high := fields[0], fields[1]
	if len(fields) != 2 || extend != anyext && low.width+high.width < 32 {
		return 0
	}
	switch {
	case high.source == 0:
		return p.extract(low, anyext)
	case p.isFixed(low) || p.isFixed(high):
	case low.width == 16 && high.width == 16:
		return p.Cast(mir.S32, p.Join(mir.V2S16, p.truncate(mir.S16, p.extract(low, anyext)), p.truncate(mir.S16, p.extract(high, anyext))))
	case low.from+low.width == 32 && high.from == 0:
		return p.Same(isa.G_FSHR, high.source, low.source, p.Int(low.from))
	}
	return 0
}

// isFixed reports whether a field is constant or undefined.
func (p *Pass) isFixed(f field) bool { return f.source == 0 || p.Def(f.source, isa.G_CONSTANT) != nil }

// place returns a field at a position, with zeros below it.
func (p *Pass) place(f field, at int, extend isa.Op) mir.Reg {
	if at+f.width == 32 {
		extend = anyext
	}
	if f.from == at && at > 0 && extend != sext {
		return p.With(isa.G_AND, f.source, int64(knownbits.Mask(f.width)<<at))
	}
	return p.Shift(isa.G_SHL, p.extract(f, extend), at)
}

// extract moves a field to the bottom of an s32.
func (p *Pass) extract(f field, extend isa.Op) mir.Reg {
	x, end := f.source, f.from+f.width
	if x == 0 {
		if extend == anyext {
			return p.Undef(mir.S32)
		}
		return p.Int(0)
	}
	if narrow := p.Def(x, anyext); narrow != nil && f.from == 0 && p.Type(narrow.Reg(1)).Bits() == f.width {
		return p.Op(extend, mir.S32, narrow.Reg(1))
	}
	switch {
	case extend == anyext, extend == zext && p.Known.Unsigned(x) <= end:
		return p.Shift(isa.G_LSHR, x, f.from)
	case extend == sext && p.Known.Signed(x) <= end:
		return p.Shift(isa.G_ASHR, x, f.from)
	case extend == zext && (f.from == 0 || p.isFixed(f)):
		return p.With(isa.G_AND, p.Shift(isa.G_LSHR, x, f.from), int64(knownbits.Mask(f.width)))
	case f.from == 0 || p.isFixed(f):
		return p.OpOf(isa.G_SEXT_INREG, mir.S32, mir.Use(p.Shift(isa.G_LSHR, x, f.from)), mir.Imm(int64(f.width)))
	case extend == zext:
		return p.Same(isa.G_UBFX, x, p.Int(f.from), p.Int(f.width))
	}
	return p.Same(isa.G_SBFX, x, p.Int(f.from), p.Int(f.width))
}
