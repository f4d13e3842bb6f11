package emu

import (
	"fmt"
	"slices"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/target"
)

// The address map. Region n of global memory lies around n*asm.SegmentSpacing.
const (
	maxRegions = 1500
	// Wave k of a workgroup has its scratch at scratchAddress + (k+1)*waveScratchSpacing. The sum
	// carries into the high word, as real ones may.
	scratchAddress     = 0x6fff_fc00_0000
	waveScratchSpacing = 1 << 26
	maxLaneScratch     = waveScratchSpacing / 64
	// Flat addresses in these two windows are in LDS and in scratch.
	sharedAperture  = 1 << 48
	privateAperture = 2 << 48
	apertureSize    = 1 << 32
)

// region is an allocation in global memory.
type region struct {
	name     string
	base     uint64
	data     []byte
	writable bool
	// cached is the data as it was before the first vector store. The scalar cache does not see
	// those, so scalar loads read this.
	cached []byte
	// reach is the end of the highest access so far.
	reach int
}

type memory struct {
	regions      []region
	scratchInUse int
	noise        garbage
	// ldsReach is the end of the highest access to LDS so far.
	ldsReach int
}

func (m *memory) loadSegments(p *asm.Program) {
	m.regions = []region{
		{}, {}, // nothing can be read at null or in the code
		{name: "the module's constants", base: asm.ConstantAddress, data: padded(p.Constants, 4)},
		{name: "the module's variables", base: asm.VariableAddress, data: padded(p.Variables, 4), writable: true},
	}
}

// padded returns a copy of data whose length is a multiple of unit.
func padded(data []byte, unit int) []byte {
	return append(slices.Clone(data), make([]byte, -len(data)&(unit-1))...)
}

// allocate maps data and returns its address. A multiple of 4 GB falls in the middle of it, so that
// address arithmetic which drops a carry goes wrong.
func (m *memory) allocate(name string, data []byte, writable bool) uint64 {
	base := uint64(len(m.regions))*asm.SegmentSpacing - uint64(len(data)/2&^255)
	m.regions = append(m.regions, region{name: name, base: base, data: data, writable: writable})
	return base
}

// reachOf returns the reach of the region that was allocated for some data, which must not be empty.
func (m *memory) reachOf(data []byte) int {
	i := slices.IndexFunc(m.regions, func(r region) bool { return len(r.data) > 0 && &r.data[0] == &data[0] })
	return m.regions[i].reach
}

func (m *memory) refreshScalarCache() {
	for i := range m.regions {
		m.regions[i].cached = nil
	}
}

// region returns the allocation that holds size bytes at an address, and their offset in it. The
// last spare bytes may lie past its end.
func (w *wave) region(address uint64, size, spare, lane int) (*region, int) {
	index := (address + asm.SegmentSpacing/2) / asm.SegmentSpacing
	if index >= uint64(len(w.regions)) || w.regions[index].name == "" {
		w.fail("%s %d bytes at address %#x, out of bounds of every buffer", accessor(lane), size, address)
	}
	r := &w.regions[index]
	offset := int64(address - r.base)
	if offset < 0 || offset+int64(size-spare) > int64(len(r.data)) {
		w.fail("%s %d bytes at offset %d, out of bounds of %s (%d bytes)", accessor(lane), size, offset, r.name, len(r.data))
	}
	r.reach = max(r.reach, int(offset)+size)
	return r, int(offset)
}

// wholeWave stands for the lane of a scalar access.
const wholeWave = -1

func accessor(lane int) string {
	if lane == wholeWave {
		return "it accesses"
	}
	return fmt.Sprintf("lane %d accesses", lane)
}

func (w *wave) globalBytes(address uint64, size, lane int, write bool) []byte {
	r, offset := w.region(address, size, 0, lane)
	if write && r.cached == nil {
		if !r.writable {
			w.fail("it writes to %s, which are read-only", r.name)
		}
		r.cached = slices.Clone(r.data)
	}
	return r.data[offset : offset+size]
}

// scalarBytes copies memory as the scalar cache has it. The last word of a buffer may be read whole.
func (w *wave) scalarBytes(into []byte, address uint64, fresh bool) {
	r, offset := w.region(address, len(into), (len(into)-1)&3, wholeWave)
	data := r.data
	if r.cached != nil && !fresh {
		data = r.cached
	}
	w.noise.fill(into[copy(into, data[offset:]):])
}

func (w *wave) ldsBytes(address uint32, size, lane int, write bool) []byte {
	data := w.group.lds
	if uint64(address)+uint64(size) > uint64(len(data)) {
		w.fail("%s %d bytes at LDS address %#x, out of bounds of the workgroup's %d bytes", accessor(lane), size, address, len(data))
	}
	if w.group.transfers > 0 && !write {
		w.checkTransfers(address, uint32(size))
	}
	w.ldsReach = max(w.ldsReach, int(address)+size)
	return data[address : int(address)+size]
}

func (w *wave) scratchBytes(offset int64, size, lane int) []byte {
	if offset < 0 || offset+int64(size) > int64(w.kernel.scratch) {
		w.fail("%s %d bytes at scratch offset %d, out of bounds of the %d bytes that the descriptor declares",
			accessor(lane), size, offset, w.kernel.scratch)
	}
	end, have := int(offset)+size, len(w.scratch[lane])
	if end > have {
		if w.scratchInUse += end - have; w.scratchInUse > MaxMemory {
			w.fail("the workgroup's scratch is past the limit of %d MB", MaxMemory>>20)
		}
		w.spend(int64(end-have) / 16)
		w.scratch[lane] = append(w.scratch[lane], make([]byte, end-have)...)
		w.noise.fill(w.scratch[lane][have:])
	}
	return w.scratch[lane][offset:end]
}

// scratchOffset returns where the wave's scratch lies in that of the launch.
func (w *wave) scratchOffset() uint32 { return uint32(w.slot+1) * waveScratchSpacing }

// oldScratchStart is where gfx7 and gfx8 are told that the launch's scratch starts.
const oldScratchStart = 0x4000

// checkFlatScratch faults unless FLAT_SCRATCH leads to the wave's scratch.
func (w *wave) checkFlatScratch() {
	ready := w.pair(asm.FlatScratch) == scratchAddress+uint64(w.scratchOffset())
	if !w.target.Has(target.ScratchInsts) {
		ready = w.s[asm.FlatScratch+1] == (oldScratchStart+w.scratchOffset())>>8
	}
	if !ready {
		w.fail("it reaches scratch, but flat_scratch has not been set up")
	}
}

// swizzledBytes finds an address that a buffer instruction formed within scratch, where the words of
// the lanes are interleaved.
func (w *wave) swizzledBytes(address uint64, size, lane int) []byte {
	at := int64(address - scratchAddress - uint64(w.scratchOffset()))
	row := int64(4 * w.lanes)
	if at >= 0 && int(at%row/4) != lane {
		w.fail("lane %d accesses the scratch of lane %d", lane, at%row/4)
	}
	if at < 0 {
		at -= row
	}
	return w.scratchBytes(at/row*4+at&3, size, lane)
}

func littleEndian(data []byte) (x uint64) {
	for i, b := range data {
		x |= uint64(b) << (8 * i)
	}
	return x
}

func putLittleEndian(data []byte, x uint64) {
	for i := range data {
		data[i] = byte(x >> (8 * i))
	}
}
