package legalize

import (
	"github.com/gfxc/gfxc/core/internal/analysis/knownbits"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// packedLanes returns how many elements of a vector operation one instruction can take.
func (p *Pass) packedLanes(in *mir.Instr, packed packing) int {
	t := p.Type(in.Dst())
	for _, o := range in.Ops[1:] {
		if o.IsUse() && p.Type(o.Reg) != t {
			return 1
		}
	}
	if t.Elem() == mir.S16 && packed&pairs16 != 0 && p.has(target.VOP3P) ||
		t.Elem() == mir.S32 && packed&pairs32 != 0 && p.has(target.PackedFP32) {
		return 2
	}
	return 1
}

// slice returns n elements of a vector. A scalar operand is the same for all elements.
func (p *Pass) slice(x mir.Reg, first, n int) mir.Reg {
	t := p.Type(x)
	if !t.IsVector() {
		return x
	}
	return p.part(x, first*t.Elem().Bits(), mir.Vector(n, t.Elem()))
}

func (p *Pass) elements(x mir.Reg) []mir.Reg {
	elements := p.list(p.Type(x).Lanes())
	for i := range elements {
		elements[i] = p.slice(x, i, 1)
	}
	return elements
}

// eachElement replaces a vector operation by one for each element, or for each pair of them.
func (p *Pass) eachElement(in *mir.Instr, lanes int) mir.Reg {
	total := p.Type(in.Dst()).Lanes()
	var results [2][]mir.Reg
	for d := range in.NumDefs() {
		results[d] = p.list(total)[:0]
	}
	for first := 0; first < total; first += lanes {
		piece := p.onSlice(in, first, min(lanes, total-first))
		for d := range in.NumDefs() {
			if r := p.Resolve(piece.Reg(d)); total%lanes == 0 {
				results[d] = append(results[d], r)
			} else {
				results[d] = append(results[d], p.elements(r)...)
			}
		}
	}
	for d := range in.NumDefs() {
		p.Forward(in.Reg(d), p.Join(p.Type(in.Reg(d)), results[d]...))
	}
	p.Replace(in)
	return 0
}

func (p *Pass) onSlice(in *mir.Instr, first, n int) *mir.Instr {
	var storage [5]mir.Operand
	operands := append(storage[:0], in.Ops...)
	for i, o := range operands {
		if o.IsDef() {
			operands[i] = mir.Def(p.F.NewValue(mir.Vector(n, p.Type(o.Reg).Elem())))
		} else if o.IsUse() {
			operands[i] = mir.Use(p.slice(o.Reg, first, n))
		}
	}
	piece := p.Emit(in.Op, operands...)
	piece.Flags = in.Flags
	p.Visit(piece)
	return piece
}

// worksByDword reports whether a bitwise operation or a select has elements that share dwords.
func (p *Pass) worksByDword(in *mir.Instr) bool {
	size := p.Type(in.Dst()).Elem().Bits()
	return size > 1 && size < 32 && (in.Op != isa.G_SELECT || p.Type(in.Reg(1)) == mir.S1)
}

// eachDword replaces a bitwise operation or a select by one for each dword.
func (p *Pass) eachDword(in *mir.Instr) mir.Reg {
	t := p.Type(in.Dst())
	dwords := p.list(t.Dwords())
	for i := range dwords {
		dwords[i] = p.retyped(in, mir.S32, func(x mir.Reg) mir.Reg {
			if p.Type(x) != t {
				return x
			}
			return p.extendedDword(x, i, anyext)
		})
	}
	return p.fromDwords(t, dwords)
}

// sharesDwords reports whether each dword of a vector holds a whole number of its elements, and several.
func sharesDwords(t mir.Type) bool { return t.Elem() == mir.S8 || t.Elem() == mir.S16 }

func (p *Pass) extractElement(in *mir.Instr) mir.Reg {
	elem, x := p.Type(in.Dst()), in.Reg(1)
	t, index := p.Type(x), p.Resize(zext, mir.S32, in.Reg(2))
	if i, ok := p.UnsignedOf(index); ok {
		if i >= uint64(t.Lanes()) {
			return p.Undef(elem)
		}
		return p.slice(x, int(i), 1)
	}
	if isIndexable(t) {
		return p.indexDwords(in, 0, index)
	}
	if !sharesDwords(t) {
		return p.Pick(p.elements(x), index)
	}
	dwords, position := p.dwords(x, anyext), p.With(isa.G_MUL, index, int64(elem.Bits()))
	if len(dwords) <= 2 {
		return p.truncate(elem, p.Same(isa.G_LSHR, p.Join(wholeDwords(t), dwords...), position))
	}
	dword := p.Pick(dwords, p.With(isa.G_UDIV, index, int64(32/elem.Bits())))
	return p.truncate(elem, p.Same(isa.G_LSHR, dword, p.With(isa.G_AND, position, 31)))
}

// isIndexable reports whether a vector is long enough for an index into the register file to beat selects.
func isIndexable(t mir.Type) bool { return t.Elem().Bits()%32 == 0 && t.Dwords() > 6 && isTuple(t) }

// indexDwords restates an access by a variable index as one for each dword of the element. It returns 0 if
// the instruction is that already. A value of 0 reads.
func (p *Pass) indexDwords(in *mir.Instr, value, index mir.Reg) mir.Reg {
	x := in.Reg(1)
	t := p.Type(x)
	tuple := p.materialize(p.Cast(mir.Vector(t.Dwords(), mir.S32), x))
	if tuple == x && in.Reg(len(in.Ops)-1) == index {
		return 0
	}
	dwords := p.list(t.Elem().Dwords())
	for i := range dwords {
		at := p.With(isa.G_ADD, p.With(isa.G_MUL, index, int64(len(dwords))), int64(i))
		if value == 0 {
			dwords[i] = p.Value(isa.G_EXTRACT_VECTOR_ELT, mir.S32, tuple, at)
		} else {
			tuple = p.Value(isa.G_INSERT_VECTOR_ELT, p.Type(tuple), tuple, p.dword(value, i), at)
		}
	}
	if value == 0 {
		return p.fromDwords(t.Elem(), dwords)
	}
	return p.Cast(t, tuple)
}

func (p *Pass) insertElement(in *mir.Instr) mir.Reg {
	t, x, value := p.Type(in.Dst()), in.Reg(1), in.Reg(2)
	index := p.Resize(zext, mir.S32, in.Reg(3))
	fixed, isFixed := p.UnsignedOf(index)
	if !isFixed && sharesDwords(t) {
		return p.insertUnderMask(x, value, index)
	}
	if !isFixed && isIndexable(t) {
		return p.indexDwords(in, value, index)
	}
	elements := p.elements(x)
	if !isFixed {
		p.Put(elements, value, index)
	} else if fixed < uint64(len(elements)) {
		elements[fixed] = value
	}
	return p.Join(t, elements...)
}

// insertUnderMask shifts an element and its mask into place: in all of a short vector, or else within a dword.
func (p *Pass) insertUnderMask(x, value, index mir.Reg) mir.Reg {
	size, dwords, span := p.Type(value).Bits(), p.dwords(x, anyext), mir.S32
	if len(dwords) == 2 {
		span = mir.S64
	}
	position := p.With(isa.G_AND, p.With(isa.G_MUL, index, int64(size)), int64(span.Bits()-1))
	mask := p.Same(isa.G_SHL, p.Const(span, int64(knownbits.Mask(size))), position)
	placed := p.Same(isa.G_SHL, p.Resize(anyext, span, value), position)
	which := p.With(isa.G_UDIV, index, int64(32/size))
	for i, old := range dwords {
		if len(dwords) <= 2 {
			dwords[i] = p.blend(p.bits(mask, 32*i, 32, anyext), p.bits(placed, 32*i, 32, anyext), old)
		} else {
			dwords[i] = p.blend(p.Select(p.is(mir.EQ, which, int64(i)), mask, p.Int(0)), placed, old)
		}
	}
	return p.fromDwords(p.Type(x), dwords)
}
