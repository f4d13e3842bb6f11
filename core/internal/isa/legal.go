package isa

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/target"
)

// SourceKind says what a source operand is.
type SourceKind uint8

const (
	// NoSource is an operand that is absent or not yet chosen. It is always legal.
	NoSource SourceKind = iota
	VGPRSource
	AGPRSource
	// SGPRSource is any scalar register other than VCC and M0. Sources with equal values are the same register.
	SGPRSource
	VCCSource
	M0Source
	// ImmSource has a constant's bits as its value. Those above the operand's width are ignored.
	ImmSource
	// SymbolSource is a literal that is not yet known. Sources with equal values are the same literal.
	SymbolSource
)

// Source is as much of an operand as decides whether it is legal.
type Source struct {
	Kind  SourceKind
	Value int64
}

// InlineFloat is one of the floats that need no literal.
type InlineFloat struct {
	Text string
	F16  uint16
	F32  uint32
	F64  uint64
}

// InlineFloats lists them. The last, 1/(2 pi), needs target.Inv2PiInline.
var InlineFloats = [...]InlineFloat{
	{"0.5", 0x3800, 0x3f000000, 0x3fe0 << 48},
	{"-0.5", 0xb800, 0xbf000000, 0xbfe0 << 48},
	{"1.0", 0x3c00, 0x3f800000, 0x3ff0 << 48},
	{"-1.0", 0xbc00, 0xbf800000, 0xbff0 << 48},
	{"2.0", 0x4000, 0x40000000, 0x4000 << 48},
	{"-2.0", 0xc000, 0xc0000000, 0xc000 << 48},
	{"4.0", 0x4400, 0x40800000, 0x4010 << 48},
	{"-4.0", 0xc400, 0xc0800000, 0xc010 << 48},
	{"0.15915494", 0x3118, 0x3e22f983, 0x3fc45f306dc9c882},
}

// Extend returns the bits of a constant that a type holds, sign-extended. A pair of dwords takes a
// constant of 32 bits.
func (typ Type) Extend(value int64) int64 {
	switch {
	case typ.Is16Bit():
		return int64(int16(value))
	case typ == I64 || typ == F64:
		return value
	}
	return int64(int32(value))
}

// FindInlineFloat returns the inline float that has a constant's bits in an operand of a type, or nil.
// In a packed operand it is the low element, and the high one is zero.
func FindInlineFloat(t *target.Target, typ Type, value int64) *InlineFloat {
	floats := InlineFloats[:]
	if !t.Has(target.Inv2PiInline) {
		floats = floats[:len(floats)-1]
	}
	for i := range floats {
		f, same := &floats[i], false
		switch typ {
		case F16:
			same = uint16(value) == f.F16 && t.Has(target.Insts16Bit)
		case V2F16:
			same = uint32(value) == uint32(f.F16)
		case I32, F32, V2I32, V2F32:
			same = uint32(value) == f.F32
		case I64, F64:
			same = uint64(value) == f.F64
		}
		if same {
			return f
		}
	}
	return nil
}

// IsInline reports whether an operand of a type can hold a constant without a literal.
func IsInline(t *target.Target, typ Type, value int64) bool {
	if typ == F16 && !t.Has(target.Insts16Bit) {
		return false
	}
	small := typ.Extend(value)
	return small >= -16 && small <= 64 || FindInlineFloat(t, typ, value) != nil
}

// LiteralFor returns the dword that gives a constant in an operand of a type, if there is one.
// A double takes it as its high half. Whether a 64-bit integer is sign-extended depends on the
// instruction, so only those that are the same both ways qualify.
func LiteralFor(typ Type, value int64) (dword uint32, ok bool) {
	switch {
	case typ.Is16Bit():
		return uint32(uint16(value)), true
	case typ == F64:
		// Assembly would take a high half of up to 64 for an inline integer.
		return uint32(value >> 32), uint32(value) == 0 && uint32(value>>32) > 64
	case typ == I64:
		return uint32(value), value >= 0 && value <= math.MaxInt32
	}
	return uint32(value), typ != V2F32 && typ != V2I32
}

// SourceFiles returns what one of an opcode's operands may be on a target, taken alone.
func (op Op) SourceFiles(t *target.Target, index int) Files {
	d := op.Desc()
	files := d.Operands[index].FilesOn(t)
	switch form := op.Form(); {
	case form == FormSDWA && !t.Has(target.SDWAScalar):
		files &^= SGPR | Inline
	case d.Has(MFMA) && t.Has(target.MFMAInlineLiteralBug):
		files &^= Inline
	case d.Operands[index].Role == SOffset && t.Has(target.RestrictedSOffset):
		files &^= Inline
	case op == V_ACCVGPR_WRITE_B32_e64 && index == 1 && t.Has(target.GFX90AInsts):
		files |= SGPR
	case (d.Encoding == VOP3 || d.Encoding == VOP3P) && !t.Has(target.VOP3Literal):
		files &^= Literal
	}
	return files
}

// busReads counts the distinct scalar registers and literals that an instruction reads.
type busReads struct {
	seen [5]Source
	n    int
}

func (b *busReads) add(s Source) {
	for _, earlier := range b.seen[:b.n] {
		if earlier == s {
			return
		}
	}
	b.seen[b.n] = s
	b.n++
}

// Legal reports whether an opcode can take sources as its Src0, Src1 and Src2 on a target: each
// suits its operand, there is at most one literal, and the constant bus can carry them all.
func Legal(t *target.Target, op Op, sources [3]Source) bool {
	d := op.Desc()
	var bus busReads
	var literal Source
	for k, s := range sources {
		index := d.Index(Src0 + Role(k))
		if s.Kind == NoSource || index < 0 {
			continue
		}
		read, ok := readOf(t, d.Operands[index], op.SourceFiles(t, index), s)
		if read.Kind >= ImmSource {
			ok = ok && (literal.Kind == NoSource || literal == read)
			literal = read
			// Operands of different widths each fetch it.
			read.Value += int64(d.Operands[index].Dwords) << 32
		}
		if !ok {
			return false
		}
		// The lane that v_writelane selects with M0 does not cross the bus.
		if read.Kind != NoSource && (op != V_WRITELANE_B32 || read.Kind != M0Source || k != 1) {
			bus.add(read)
		}
	}
	if !d.Encoding.IsVALU() {
		return true
	}
	// An implicit read takes a slot of its own before gfx10, even if a source names the register too.
	if d.ImplicitUses&(VCC|M0) != 0 && d.Encoding != VINTRP {
		bus.n++
	}
	return bus.n <= 1 || bus.n <= t.ConstantBusLimit() && !d.Has(OneConstantRead)
}

// readOf returns what a source takes from the constant bus, if anything, and whether its operand allows it.
func readOf(t *target.Target, o Operand, files Files, s Source) (read Source, ok bool) {
	switch s.Kind {
	case VGPRSource:
		return Source{}, files&VGPR != 0
	case AGPRSource:
		return Source{}, files&AGPR != 0
	case ImmSource:
		if files&Inline != 0 && IsInline(t, o.Type, s.Value) {
			return Source{}, true
		}
		dword, fits := LiteralFor(o.Type, s.Value)
		return Source{ImmSource, int64(dword)}, fits && files&Literal != 0
	case SymbolSource:
		return s, files&Literal != 0 && o.Dwords == 1
	case VCCSource, M0Source:
		s.Value = int64(o.Width(t))
	}
	return s, files&(SGPR|LaneMask) != 0
}
