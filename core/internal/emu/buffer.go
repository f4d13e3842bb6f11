package emu

import (
	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/target"
)

// resource is the four words that describe a buffer.
type resource struct {
	base, stride, records uint64
	// element and indices are the bytes and the records that a swizzled buffer interleaves, or 0.
	element, indices uint64
	addsLane         bool
	// flags is the last word.
	flags uint32
}

// addressMask holds the bits of a resource's base. A sum with it wraps there too.
const addressMask = 1<<48 - 1

// Fields of a resource's last word.
const (
	flagsFormat      = 12
	flagsElementSize = 19
	flagsIndexStride = 21
	flagsAddLane     = 23
	flagsRangeCheck  = 28
)

// The range checks that RDNA's resources choose among.
const (
	checksRecord = iota
	checksIndex
	checksEmpty
	checksOffset
)

func (w *wave) readResource(o *operand) resource {
	high, flags := uint64(w.s[o.reg+1]), w.s[o.reg+3]
	r := resource{
		base: w.pair(o.reg) & addressMask, stride: high >> 16 & 0x3fff, records: uint64(w.s[o.reg+2]),
		indices: 8 << (flags >> flagsIndexStride & 3), addsLane: flags>>flagsAddLane&1 != 0, flags: flags,
	}
	switch {
	case w.target.Has(target.GFX11Insts):
		r.element = [...]uint64{0, 4, 0, 16}[high>>30]
	case high>>31 == 0:
	case w.target.Has(target.GFX9Insts):
		r.element = 4
	default:
		r.element = 2 << (flags >> flagsElementSize & 3)
	}
	return r
}

func (w *wave) bufferBytes(a *access, immediate int64, size, lane int) []byte {
	r, registers := &w.progress.buffer, w.progress.addresses[lane]
	base, scalarOffset := r.base, w.raw(&a.base, 0)
	var index uint64
	switch {
	case a.wide: // no stride, swizzle or range applies
		return w.vectorBytes(a, (base+registers+scalarOffset+uint64(immediate))&addressMask, size, lane)
	case a.indexed:
		index, registers = uint64(uint32(registers)), registers>>32
	}
	offset := uint64(uint32(registers) + uint32(immediate))
	if !w.inRange(a, index, offset+uint64(size), scalarOffset) {
		return nil
	}
	if r.addsLane {
		index += uint64(lane)
	}
	within := index*r.stride + offset
	if r.element != 0 {
		within = (index/r.indices*r.stride+offset/r.element*r.element)*r.indices + index%r.indices*r.element + offset%r.element
	}
	if base-scratchAddress >= apertureSize {
		return w.vectorBytes(a, base+scalarOffset+within, size, lane)
	}
	if int32(registers) < 0 && !w.target.Has(target.GFX9Insts) {
		w.fail("lane %d has a negative scratch address in its register, which %s takes as out of bounds", lane, w.target.Name)
	}
	return w.swizzledBytes(base+scalarOffset+within, size, lane)
}

// inRange applies a resource's range check to an access that ends at an offset.
func (w *wave) inRange(a *access, index, end, scalarOffset uint64) bool {
	r := &w.progress.buffer
	if !w.target.Has(target.GFX10Insts) {
		switch {
		case r.addsLane && !a.indexed:
			return true
		case r.stride == 0 || !a.indexed:
			return end <= r.records
		case w.target.Is(target.GFX8) && r.element == 0:
			return index*r.stride+end <= r.records // gfx8 counts bytes even in structured buffers
		}
		return index < r.records
	}
	switch check := r.flags >> flagsRangeCheck & 3; {
	case check == checksIndex:
		return index < r.records
	case check == checksEmpty:
		return r.records != 0
	case check == checksRecord, r.element != 0 && r.stride != 0:
		return index < r.records && end <= r.stride
	}
	return end+scalarOffset <= r.records
}

// setScratchResource writes the resource that the runtime gives a kernel for its scratch.
func (w *wave) setScratchResource(first asm.Reg) {
	w.setPair(first, scratchAddress|1<<63)
	w.s[first+2] = 1<<32 - 1
	w.s[first+3] = 1<<flagsAddLane | uint32(w.lanes/32+1)<<flagsIndexStride
	switch {
	case w.target.Has(target.GFX11Insts):
		w.setPair(first, scratchAddress|1<<62)
		fallthrough
	case w.target.Has(target.GFX10Insts):
		w.s[first+3] |= checksEmpty << flagsRangeCheck
	case !w.target.Has(target.GFX9Insts):
		w.s[first+3] |= 1 << flagsElementSize
	}
}
