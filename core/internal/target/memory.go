package target

// Address spaces, numbered as in LLVM IR.
const (
	FlatSpace           = 0
	GlobalSpace         = 1
	RegionSpace         = 2 // GDS
	LocalSpace          = 3 // LDS
	ConstantSpace       = 4
	PrivateSpace        = 5 // scratch
	Constant32Space     = 6
	BufferFatSpace      = 7
	BufferResourceSpace = 8
	BufferStridedSpace  = 9
)

// PointerBits returns the size of a pointer into an address space.
func PointerBits(space int) int {
	switch space {
	case RegionSpace, LocalSpace, PrivateSpace, Constant32Space:
		return 32
	case BufferFatSpace:
		return 160
	case BufferResourceSpace:
		return 128
	case BufferStridedSpace:
		return 192
	}
	return 64
}

// NullPointer returns what a flat null pointer becomes in an address space. Address 0 is in use in
// LDS, GDS and scratch.
func NullPointer(space int) int64 {
	if space == RegionSpace || space == LocalSpace || space == PrivateSpace {
		return -1
	}
	return 0
}

// Range is the byte offsets that an instruction can hold: the multiples of Step from Min to Max.
type Range struct{ Min, Max, Step int64 }

// Contains reports whether an offset is in the range.
func (r Range) Contains(offset int64) bool {
	return offset >= r.Min && offset <= r.Max && offset&(r.Step-1) == 0
}

// Split divides an offset into a part in the range and a rest to add to the address. Nearby offsets
// get the same rest, so that they can share the sum.
func (r Range) Split(offset int64) (held, rest int64) {
	held = offset % (r.Max + r.Step)
	if !r.Contains(held) {
		held = 0
	}
	return held, offset - held
}

func unsigned(bits uint) Range { return Range{0, 1<<bits - 1, 1} }
func signed(bits uint) Range   { return Range{-1 << (bits - 1), 1<<(bits-1) - 1, 1} }

// SMEMOffsets returns the offsets of a scalar load. Those of a scalar buffer load cannot be negative.
// On gfx7 the 32-bit offsets of the _IMM_ci forms are not counted.
func (t *Target) SMEMOffsets() Range {
	switch {
	case t.Is(GFX12):
		return signed(24)
	case t.Is(FromGFX9):
		return signed(21)
	case t.Is(GFX8):
		return unsigned(20)
	}
	return Range{0, 255 * 4, 4}
}

// SMEMOffsetUnit returns the bytes that 1 stands for in the offset operand of a scalar load.
func (t *Target) SMEMOffsetUnit() int64 { return t.SMEMOffsets().Step }

// GlobalOffsets returns the offsets of a global instruction.
func (t *Target) GlobalOffsets() Range {
	switch {
	case t.Is(GFX12):
		return signed(24)
	case t.Is(GFX10):
		return signed(12)
	case t.Is(FromGFX9):
		return signed(13)
	}
	return unsigned(0)
}

// FlatOffsets returns the offsets of a flat instruction.
func (t *Target) FlatOffsets() Range {
	r := t.GlobalOffsets()
	if t.Has(FlatSegmentOffsetBug) {
		return unsigned(0)
	}
	if !t.Is(GFX12) {
		r.Min = 0
	}
	return r
}

// ScratchOffsets returns the offsets of a scratch instruction that no erratum affects.
func (t *Target) ScratchOffsets() Range {
	r := t.GlobalOffsets()
	if t.Has(NegativeScratchOffsetBug) || t.Has(NegativeUnalignedScratchOffsetBug) {
		r.Min = 0
	}
	return r
}

// BufferOffsets returns the offsets of a buffer instruction.
func (t *Target) BufferOffsets() Range {
	if t.Is(GFX12) {
		return unsigned(23)
	}
	return unsigned(12)
}

// DSOffsets returns the offsets of an LDS instruction with one address.
func (t *Target) DSOffsets() Range { return unsigned(16) }

// MaxLDS returns the bytes of LDS that one workgroup can have.
func (t *Target) MaxLDS() int {
	switch {
	case t.Is(GFX6):
		return 32 << 10
	case t.Is(GFX950):
		return 160 << 10
	}
	return 64 << 10
}

// LDSGranule returns the unit, in bytes, in which LDS is given to a workgroup.
func (t *Target) LDSGranule() int {
	switch {
	case t.Is(GFX6):
		return 256
	case t.Is(GFX950):
		return 1280
	}
	return 512
}

// ScratchGranule returns the unit, in bytes, in which scratch is given to a wave.
func (t *Target) ScratchGranule() int {
	if t.Is(FromGFX11) {
		return 256
	}
	return 1024
}

// MaxScratch returns the bytes of scratch that one lane can have.
func (t *Target) MaxScratch() int {
	granules := 1<<13 - 1
	if t.Is(GFX12) {
		granules = 1<<18 - 1
	} else if t.Is(GFX11) {
		granules = 1<<15 - 1
	}
	return granules * t.ScratchGranule() / t.WaveSize
}
