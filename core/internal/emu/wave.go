package emu

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
)

// vgpr is one vector register, across the lanes.
type vgpr [64]uint32

// wave is the state of one wavefront.
type wave struct {
	*Machine
	// index counts waves over the whole launch, and slot within the workgroup.
	index int64
	slot  int
	// pc and next index the program's instructions.
	pc, next int
	current  *inst
	ended    bool
	// awaited is the opening of the barrier that the wave has signalled for; held is set while it waits for it.
	awaited int
	held    bool
	clock   int64

	s    [asm.ScalarEnd]uint32
	v    []vgpr
	mode uint32
	// scratch holds each lane's private memory, as far as it has been touched.
	scratch [64][]byte

	counters
	hazards
}

// modeIndexing is the bit of MODE that s_set_gpr_idx_on sets.
const modeIndexing = 1 << 27

func (w *wave) ready() bool {
	w.held = w.held && w.group.opened < w.awaited
	return !w.ended && !w.held
}

func (w *wave) env() alu.Env { return alu.Env{Mode: w.mode, Inexact: w.options.Inexact} }

func (w *wave) exec() uint64 { return w.mask(asm.Exec) }

// mask returns the lane mask that starts at a scalar register.
func (w *wave) mask(r asm.Reg) uint64 { return w.pair(r) & w.allLanes }

func (w *wave) pair(r asm.Reg) uint64 { return uint64(w.s[r]) | uint64(w.s[r+1])<<32 }

func (w *wave) setPair(r asm.Reg, x uint64) { w.s[r], w.s[r+1] = uint32(x), uint32(x>>32) }

func (w *wave) setMask(r asm.Reg, x uint64) {
	if w.s[r] = uint32(x); w.lanes == 64 {
		w.s[r+1] = uint32(x >> 32)
	}
}

// vector returns the register that is i after the first of an operand.
func (w *wave) vector(o *operand, i int) *vgpr { return &w.v[int(o.reg-asm.V0)+i] }

// raw returns an operand's bits in one lane, before its modifiers.
func (w *wave) raw(o *operand, lane int) uint64 {
	switch {
	case o.count == 0:
		return o.constant
	case !o.reg.IsVector() && o.count == 1:
		return uint64(w.s[o.reg])
	case !o.reg.IsVector():
		return w.pair(o.reg)
	case o.count == 1:
		return uint64(w.vector(o, 0)[lane])
	}
	return uint64(w.vector(o, 0)[lane]) | uint64(w.vector(o, 1)[lane])<<32
}

// scalar returns the value of an operand that is not a vector register.
func (w *wave) scalar(o *operand) uint64 { return o.modify(w.raw(o, 0)) }

func (w *wave) setScalar(o *operand, x uint64) {
	switch o.count {
	case 1:
		w.s[o.reg] = uint32(x)
	case 2:
		w.setPair(o.reg, x)
	}
}

// fetchRaw reads an operand in every lane, without its modifiers.
func (w *wave) fetchRaw(o *operand, into *alu.Lanes) {
	lanes := into[:w.lanes]
	switch {
	case !o.isVector():
		x := w.raw(o, 0)
		for i := range lanes {
			lanes[i] = x
		}
	case o.count == 1:
		low := w.vector(o, 0)
		for i := range lanes {
			lanes[i] = uint64(low[i])
		}
	default:
		low, high := w.vector(o, 0), w.vector(o, 1)
		for i := range lanes {
			lanes[i] = uint64(low[i]) | uint64(high[i])<<32
		}
	}
}

func (w *wave) applyModifiers(o *operand, values *alu.Lanes) {
	if o.field.Bits|o.shift != 0 || o.clear|o.flip != 0 {
		for i, x := range values[:w.lanes] {
			values[i] = o.modify(x)
		}
	}
}

// store writes a result to a vector destination in the lanes of exec.
func (w *wave) store(d *destination, values *alu.Lanes, exec uint64) {
	low := w.vector(&d.operand, 0)
	if d.count == 1 && d.width == 32 && d.field.Bits == 0 && exec == w.allLanes {
		for i, x := range values[:w.lanes] {
			low[i] = uint32(x)
		}
		return
	}
	for ; exec != 0; exec &= exec - 1 {
		lane := bits.TrailingZeros64(exec) & 63
		x := values[lane]
		if d.count == 2 {
			low[lane], w.vector(&d.operand, 1)[lane] = uint32(x), uint32(x>>32)
		} else {
			low[lane] = low[lane]&d.keep | uint32(d.field.Extend(x&(1<<d.width-1)))<<d.shift
		}
	}
}

// item returns one of the equal-sized items that are packed, low bits first, in a tuple's lane.
func (w *wave) item(o *operand, lane, index int, width uint) uint64 {
	if !o.isVector() {
		return w.raw(o, lane) & (1<<width - 1)
	}
	at := index * int(width)
	x := uint64(w.vector(o, at/32)[lane])
	if at%32+int(width) > 32 {
		x |= uint64(w.vector(o, at/32+1)[lane]) << 32
	}
	return x >> (at % 32) & (1<<width - 1)
}

func (w *wave) setItem(o *operand, lane, index int, width uint, x uint64) {
	at := index * int(width)
	mask := (uint64(1)<<width - 1) << (at % 32)
	x = x << (at % 32) & mask
	for i := at / 32; mask != 0; i, mask, x = i+1, mask>>32, x>>32 {
		word := &w.vector(o, i)[lane]
		*word = *word&^uint32(mask) | uint32(x)
	}
}

// garbage is a stream of arbitrary words, the same on every run, for state that starts undefined.
type garbage uint32

func (g *garbage) next() uint32 {
	*g = *g*1664525 + 1013904223
	return uint32(*g ^ *g>>15)
}

func (g *garbage) fill(data []byte) {
	for i := range data {
		data[i] = byte(g.next() >> 8)
	}
}

// reset gives the wave the state that it has before the hardware sets up any register.
func (w *wave) reset(index int64, slot int) {
	*w = wave{
		Machine: w.Machine, index: index, slot: slot, pc: w.kernel.entry, mode: w.kernel.mode,
		v: w.v, scratch: w.scratch, counters: counters{queues: w.queues},
	}
	for i := range w.queues {
		w.queues[i] = w.queues[i][:0]
	}
	for lane := range w.scratch {
		w.scratchInUse -= len(w.scratch[lane])
		w.scratch[lane] = w.scratch[lane][:0]
	}
	for i := range asm.SharedBase {
		w.s[i] = w.noise.next()
	}
	w.s[asm.M0] = w.noise.next() & 3 // small, so that it is no usable bound for LDS
	w.s[asm.SCC] = w.noise.next() & 1
	w.setPair(asm.SharedBase, sharedAperture)
	w.setPair(asm.SharedLimit, sharedAperture+apertureSize-1)
	w.setPair(asm.PrivateBase, privateAperture)
	w.setPair(asm.PrivateEnd, privateAperture+apertureSize-1)
	w.scramble(w.v[:w.kernel.vgprs])
	if w.kernel.agprs > 0 {
		w.scramble(w.v[asm.A0-asm.V0:])
	}
}

func (w *wave) scramble(registers []vgpr) {
	noise := w.noise
	for i := range registers {
		for lane := range w.lanes {
			registers[i][lane] = noise.next()
		}
	}
	w.noise = noise
}

func (m *Machine) newWave() *wave {
	count := m.kernel.vgprs
	if m.kernel.agprs > 0 {
		count = int(asm.A0-asm.V0) + m.kernel.agprs
	}
	return &wave{Machine: m, v: make([]vgpr, count)}
}

func (w *wave) end(*inst) {
	w.ended = true
	w.Cycles += w.clock
	w.group.live--
	w.group.openBarrier()
	w.dropTransfers()
}
