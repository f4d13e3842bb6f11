package emu

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/target"
)

// progress is what the memory instruction being run has done so far.
type progress struct {
	// reachedLDS and reachedMemory say where the lanes of a flat instruction went.
	reachedLDS, reachedMemory bool
	ldsStart, ldsEnd          uint32
	// addresses holds the vector part of each lane's address, which a load may overwrite.
	addresses alu.Lanes
	buffer    resource
	gathered  [16]byte
}

func (w *wave) beginAccess(a *access) {
	p := &w.progress
	p.reachedLDS, p.reachedMemory, p.ldsStart, p.ldsEnd = false, false, 1<<32-1, 0
	w.fetchRaw(&a.address, &p.addresses)
	if a.addressing == byBuffer {
		p.buffer = w.readResource(&a.resource)
	}
}

func (w *wave) runAccess(in *inst) {
	a := in.access
	w.beginAccess(a)
	for part := range a.parts {
		for rest := w.exec(); rest != 0; rest &= rest - 1 {
			a.move(w, in, bits.TrailingZeros64(rest), part)
		}
	}
	w.count(in)
}

// count puts a memory instruction on its counters. A flat one holds its registers only on the
// counter of the memory that it reached; from RDNA on, it takes its turn on the other one too.
func (w *wave) count(in *inst) {
	p := &w.progress
	f := flight{in: in, holds: writes, ldsStart: p.ldsStart, ldsEnd: p.ldsEnd}
	inLDS := in.is(lds) || in.is(flat) && p.reachedLDS
	inMemory := in.is(vmem) && (!inLDS || p.reachedMemory)
	inTurn := in.is(flat) && w.target.Has(target.StoreCounter)
	if inLDS {
		w.issue(ldsCount, f, ldsLatency)
	} else if inTurn {
		w.issue(ldsCount, flight{in: in}, 0)
	}
	c := loadCount
	if w.target.Has(target.StoreCounter) && in.dst.count == 0 && !in.access.toLDS {
		c = storeCount
	}
	if inMemory {
		w.issue(c, f, vectorLatency)
	} else if inTurn {
		w.issue(c, flight{in: in}, 0)
	}
	if in.is(vmem) && in.access.writes && w.target.Is(target.GFX6) {
		w.issue(exportCount, flight{in: in, holds: readsData}, exportLatency)
	}
}

// runCacheControl counts gfx12's invalidations as loads and its write-backs as stores.
func (w *wave) runCacheControl(in *inst) {
	if w.target.Has(target.SplitCounters) {
		c := loadCount
		if strings.Contains(in.Opcode, "_wb") {
			c = storeCount
		}
		w.issue(c, flight{in: in}, 0)
	}
}

// locate returns size bytes that lie skip bytes into one part of a lane's access. It returns nil for
// bytes outside a buffer resource's range, which read as zero and are not written.
func (w *wave) locate(a *access, lane, part, skip, size int) []byte {
	address, offset := w.progress.addresses[lane], a.offsets[part]+int64(skip)
	switch a.addressing {
	case byGlobal:
		return w.vectorBytes(a, w.raw(&a.base, 0)+address+uint64(offset), size, lane)
	case byFlat:
		return w.flatBytes(a, address, offset, size, lane)
	case byBuffer:
		return w.bufferBytes(a, offset, size, lane)
	case byScratch:
		w.checkFlatScratch()
		if offset += int64(address) + int64(w.raw(&a.base, 0)); w.target.Has(target.SignedScratchOffsets) {
			offset = int64(int32(offset))
		}
		return w.scratchBytes(offset, size, lane)
	}
	if a.byLane {
		address = uint64(w.s[asm.M0]&0xffff) + uint64(4*lane)
	}
	if int32(address) < 0 && offset != 0 && !w.target.Has(target.UsableDSOffset) {
		w.fail("lane %d adds an offset to a negative LDS address, which %s cannot do", lane, w.target.Name)
	}
	at := uint32(address) + uint32(offset)
	if w.target.Has(target.LDSNeedsM0) && !a.byLane && at >= w.s[asm.M0] {
		w.fail("lane %d accesses LDS address %#x, out of the bound of %#x that m0 sets", lane, at, w.s[asm.M0])
	}
	return w.sharedBytes(a, at, size, lane)
}

func (w *wave) requireAligned(address uint64, alignment, lane int) {
	if address&uint64(alignment-1) != 0 {
		w.fail("lane %d accesses address %#x, which must be a multiple of %d", lane, address, alignment)
	}
}

func (w *wave) sharedBytes(a *access, address uint32, size, lane int) []byte {
	if a.atomic != nil || !w.target.Has(target.UnalignedDS) {
		alignment := 1 << bits.Len(uint(size-1))
		if a.addressing == byFlat && a.atomic == nil {
			alignment = min(alignment, 4)
		}
		w.requireAligned(uint64(address), alignment, lane)
	}
	return w.ldsBytes(address, size, lane, a.writes)
}

func (w *wave) vectorBytes(a *access, address uint64, size, lane int) []byte {
	if a.atomic != nil {
		w.requireAligned(address, size, lane)
	}
	return w.globalBytes(address, size, lane, a.writes)
}

// flatBytes picks the memory by the address in the registers, before the offset is added.
func (w *wave) flatBytes(a *access, address uint64, offset int64, size, lane int) []byte {
	window := address &^ (apertureSize - 1)
	if w.target.Has(target.SignedScratchOffsets) {
		window = (address + uint64(offset)) &^ (apertureSize - 1)
	}
	address += uint64(offset)
	if window == sharedAperture {
		w.progress.reachedLDS = true
		return w.sharedBytes(a, uint32(address), size, lane)
	}
	w.progress.reachedMemory = true
	if window == privateAperture {
		w.checkFlatScratch()
		return w.scratchBytes(int64(uint32(address)), size, lane)
	}
	return w.vectorBytes(a, address, size, lane)
}

// piece returns how many bytes are located at a time: buffers check and swizzle each word.
func (a *access) piece() int {
	if a.addressing == byBuffer {
		return min(a.size, 4)
	}
	return a.size
}

// read returns one part of a lane's access, with zeros for what is out of range. The bytes are good
// until the next call.
func (w *wave) read(a *access, lane, part int) []byte {
	if a.addressing != byBuffer {
		return w.locate(a, lane, part, 0, a.size)
	}
	data := w.progress.gathered[:a.size]
	clear(data)
	for at, piece := 0, a.piece(); at < a.size; at += piece {
		copy(data[at:], w.locate(a, lane, part, at, piece))
	}
	return data
}

func (w *wave) load(in *inst, lane, part int) {
	a, dst := in.access, &in.dst
	if a.format != nil {
		w.loadTyped(in, lane)
		return
	}
	data := w.read(a, lane, part)
	if a.size < 4 {
		x := dst.field.Extend(a.element().Extend(littleEndian(data)))
		register := &w.vector(&dst.operand, 0)[lane]
		*register = *register&dst.keep | uint32(x)<<dst.shift
		return
	}
	for i := range a.size / 4 {
		w.vector(&dst.operand, part*a.size/4+i)[lane] = binary.LittleEndian.Uint32(data[4*i:])
	}
}

// loadWithStatus clears a last register, to say that the memory was resident.
func (w *wave) loadWithStatus(in *inst, lane, part int) {
	w.load(in, lane, part)
	w.vector(&in.dst.operand, int(in.dst.count)-1)[lane] = 0
}

func (w *wave) save(in *inst, lane, part int) {
	a := in.access
	if a.format != nil {
		w.saveTyped(in, lane)
		return
	}
	var data [16]byte
	source := &a.data[part]
	for i := range a.dwords() {
		binary.LittleEndian.PutUint32(data[4*i:], w.vector(source, i)[lane]>>source.shift)
	}
	for at, piece := 0, a.piece(); at < a.size; at += piece {
		copy(w.locate(a, lane, part, at, piece), data[at:])
	}
}

// loadToLDS puts each lane's data in a slot of its own, of 4 or 16 bytes, counted from M0.
func (w *wave) loadToLDS(in *inst, lane, _ int) {
	a, p := in.access, &w.progress
	data, slot := w.read(a, lane, 0), 16
	if a.size <= 4 {
		slot = 4
		data = binary.LittleEndian.AppendUint32(p.gathered[:0], uint32(a.element().Extend(littleEndian(data))))
	}
	at, size := w.s[asm.M0]&(1<<18-1)+uint32(a.offsets[0])+uint32(slot*lane), max(a.size, 4)
	copy(w.ldsBytes(at, size, lane, true), data)
	p.ldsStart, p.ldsEnd = min(p.ldsStart, at), max(p.ldsEnd, at+uint32(size))
}

// runTransposingLoad treats the data of each group of lanes as a matrix with a column for each lane.
// In waves of 64, global memory is read by the lower lanes alone, and the upper get half of each column.
func (w *wave) runTransposingLoad(in *inst) {
	a := in.access
	if exec := w.exec(); exec != w.allLanes && exec != 0 {
		w.fail("a transposing load needs every lane active")
	}
	w.beginAccess(a)
	var rows [64][16]byte
	width := a.transposed
	loaded, received := a.size*8/width, int(in.dst.count)*32/width
	readers := w.lanes * received / loaded
	for lane := 0; lane < readers && w.exec() != 0; lane++ {
		copy(rows[lane][:], w.read(a, lane, 0))
	}
	for lane := 0; lane < w.lanes && w.exec() != 0; lane++ {
		column := lane % readers
		for i := range received {
			index := (lane/readers*received+i)*a.group + column%a.group
			row, at := &rows[column&^(a.group-1)+index/loaded], index%loaded*width
			w.setItem(&in.dst.operand, lane, i, uint(width), littleEndian(row[at/8:][:(width+7)/8])>>(at%8))
		}
	}
	w.count(in)
}

// runCountLanes runs ds_append and ds_consume, which add or subtract the number of active lanes.
func (w *wave) runCountLanes(in *inst) {
	w.beginAccess(in.access)
	exec := w.exec()
	counter := w.ldsBytes(w.s[asm.M0]&0xffff+uint32(in.access.offsets[0]), 4, wholeWave, true)
	before := littleEndian(counter)
	putLittleEndian(counter, before+uint64(in.immediate*bits.OnesCount64(exec)))
	for ; exec != 0; exec &= exec - 1 {
		w.vector(&in.dst.operand, 0)[bits.TrailingZeros64(exec)] = uint32(before)
	}
	w.count(in)
}

func (w *wave) runScalarLoad(in *inst) {
	a, fresh := in.access, in.immediate != 0
	var data [64]byte
	offset := w.raw(&a.base, 0) + uint64(a.offsets[0])
	aligned := ^uint64(min(a.size, 4) - 1) // the hardware ignores the low bits
	if a.addressing == byBuffer {
		buffer := w.readResource(&a.resource)
		for at, piece := 0, a.piece(); at < a.size; at += piece {
			if start := uint64(uint32(offset))&aligned + uint64(at); start < buffer.records*max(buffer.stride, 1) {
				w.scalarBytes(data[at:at+piece], buffer.base&aligned+start, fresh)
			}
		}
	} else {
		w.scalarBytes(data[:a.size], (w.raw(&a.address, 0)+offset)&aligned, fresh)
	}
	if a.size < 4 {
		putLittleEndian(data[:4], a.element().Extend(littleEndian(data[:4])))
	}
	for i := range int(in.dst.count) {
		w.s[int(in.dst.reg)+i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	w.issue(w.scalarCounter(), flight{in: in, stream: unordered, holds: writes}, scalarLatency)
}
