package emu

import (
	"math/bits"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
)

// shuffle says which lane each lane takes its source from.
type shuffle struct {
	from [64]int8 // outside for a lane that has no source
	// enabled is the lanes that the row and bank masks let write.
	enabled uint64
	// zeroes is set if a lane without a usable source reads 0, and clear if it is not written.
	zeroes bool
	// readsInactive is set if a lane that EXEC leaves out is still a usable source.
	readsInactive bool
}

const outside = -1

// shuffleLanes rearranges values, and returns the lanes of exec that go on to be written.
func (w *wave) shuffleLanes(s *shuffle, values *alu.Lanes, exec uint64) uint64 {
	w.spare = *values
	written := exec & s.enabled
	for lane, from := range s.from[:w.lanes] {
		switch {
		case from != outside && int(from) < w.lanes && (s.readsInactive || exec>>from&1 != 0):
			values[lane] = w.spare[from]
		case s.zeroes:
			values[lane] = 0
		default:
			written &^= 1 << lane
		}
	}
	return written
}

// dataParallel reads the modifiers of DPP, if there are any.
func (d *decoder) dataParallel() {
	for _, m := range d.Modifiers {
		if !strings.HasPrefix(m.Name, "row_") && !strings.HasPrefix(m.Name, "wave_") && m.Name != "quad_perm" && m.Name != "dpp8" ||
			m.Name == "row_mask" {
			continue
		}
		s := &shuffle{zeroes: d.Has("bound_ctrl") || m.Name == "dpp8", readsInactive: d.Int("fi", 0) != 0}
		var args []int
		if m.Text != "" {
			for _, item := range asm.SplitList(m.Text) {
				args = append(args, int(d.Number(item)&63))
			}
		}
		rows, banks := d.Int("row_mask", 15), d.Int("bank_mask", 15)
		for lane := range s.from {
			s.from[lane] = int8(d.dppSource(m.Name, args, lane))
			s.enabled |= uint64(rows>>(lane/16)&(banks>>(lane/4%4))&1) << lane
		}
		d.shuffle = s
		d.class |= dpp
	}
}

func (d *decoder) dppSource(control string, args []int, lane int) int {
	row, column := lane&^15, lane&15
	within := func(first, size, index int) int {
		if index < 0 || index >= size {
			return outside
		}
		return first + index
	}
	switch {
	case control == "quad_perm" && len(args) == 4, control == "dpp8" && len(args) == 8:
		return lane&^(len(args)-1) + args[lane%len(args)]%len(args)
	case control == "row_mirror":
		return lane ^ 15
	case control == "row_half_mirror":
		return lane ^ 7
	case len(args) != 1:
		control = ""
	}
	switch control {
	case "row_shl":
		return within(row, 16, column+args[0])
	case "row_shr":
		return within(row, 16, column-args[0])
	case "row_ror":
		return row + (column-args[0])&15
	case "row_share", "row_newbcast":
		return row + args[0]&15
	case "row_xmask":
		return lane ^ args[0]&15
	case "wave_shl":
		return within(0, 64, lane+1)
	case "wave_shr":
		return within(0, 64, lane-1)
	case "wave_rol":
		return (lane + 1) & 63
	case "wave_ror":
		return (lane - 1) & 63
	case "row_bcast": // the last lane of the row, or the pair of rows, before
		return within(0, 64, lane&^args[0]-1)
	}
	d.fail("unknown DPP control")
	return outside
}

// laneInstruction decodes the vector instructions that move data between lanes or registers, and
// reports whether name is one.
func (d *decoder) laneInstruction(name string) bool {
	switch name {
	case "readlane_b32", "readfirstlane_b32":
		d.class, d.run = valu|laneAccess, (*wave).runReadFirstLane
		d.dst.operand = d.scalarRegisters(1, writesScalar)
		d.src[0] = d.source(word, readsScalar|readsVector)
		if name == "readlane_b32" {
			d.run, d.src[1] = (*wave).runReadLane, d.scalarSource(word, readsScalar|selectsLane)
		}
	case "writelane_b32":
		d.class, d.run = valu|laneAccess, (*wave).runWriteLane
		d.dst.operand = d.vectorRegisters(1, writesVector)
		d.src[0] = d.scalarSource(word, readsScalar)
		d.src[1] = d.scalarSource(word, readsScalar|selectsLane)
	case "swap_b32", "swap_b16":
		d.swapInstruction(name, 0)
	case "permlane16_swap_b32":
		d.swapInstruction(name, 16)
	case "permlane32_swap_b32":
		d.swapInstruction(name, 32)
	case "permlane16_b32", "permlanex16_b32", "permlane16_var_b32", "permlanex16_var_b32", "permlane64_b32":
		d.permlaneInstruction(name)
	default:
		return false
	}
	return true
}

func (w *wave) runReadLane(in *inst) {
	w.setScalar(&in.dst.operand, w.raw(&in.src[0], int(w.scalar(&in.src[1]))&(w.lanes-1)))
}

func (w *wave) runReadFirstLane(in *inst) {
	w.setScalar(&in.dst.operand, w.raw(&in.src[0], bits.TrailingZeros64(w.exec())&63))
}

func (w *wave) runWriteLane(in *inst) {
	w.vector(&in.dst.operand, 0)[int(w.scalar(&in.src[1]))&(w.lanes-1)] = uint32(w.scalar(&in.src[0]))
}

// swapInstruction exchanges the second register's lanes with those of the first that are distance higher.
func (d *decoder) swapInstruction(name string, distance int) {
	d.run, d.immediate, d.dst.width = (*wave).runSwap, distance, 32
	d.dst.operand = d.vectorRegisters(1, readsVector|writesVector)
	d.src[0] = d.vectorRegisters(1, readsVector|writesVector)
	if name == "swap_b16" {
		d.dst.width = 16
	}
	if distance != 0 {
		d.class |= permlane
	}
}

func (w *wave) runSwap(in *inst) {
	first, second, width := &in.dst.operand, &in.src[0], in.dst.width
	exec := w.exec()
	for low := range w.lanes {
		if low&in.immediate != 0 {
			continue
		}
		high := low + in.immediate
		x, y := w.item(first, high, int(first.shift/16), width), w.item(second, low, int(second.shift/16), width)
		if exec>>high&1 != 0 {
			w.setItem(first, high, int(first.shift/16), width, y)
		}
		if exec>>low&1 != 0 {
			w.setItem(second, low, int(second.shift/16), width, x)
		}
	}
}

func (d *decoder) permlaneInstruction(name string) {
	d.class, d.run = valu|permlane, (*wave).runPermlane
	d.dst = destination{operand: d.vectorRegisters(1, writesVector), width: 32}
	d.src[0] = d.vectorRegisters(1, readsVector)
	selects, _ := d.bitList("op_sel", 0)
	d.shuffle = &shuffle{enabled: 1<<64 - 1, readsInactive: selects&1 != 0, zeroes: selects&2 != 0}
	if strings.HasPrefix(name, "permlanex") {
		d.immediate = 16
	}
	switch {
	case name == "permlane64_b32" && d.m.lanes == 32:
		d.run = (*wave).runNothing
	case name == "permlane64_b32":
		d.run, d.shuffle.readsInactive = (*wave).runShuffle, true
		for lane := range d.shuffle.from {
			d.shuffle.from[lane] = int8(lane ^ 32)
		}
	case strings.Contains(name, "_var"):
		d.src[1] = d.vectorRegisters(1, readsVector)
	default:
		d.src[1], d.src[2] = d.scalarSource(word, readsScalar), d.scalarSource(word, readsScalar)
	}
}

func (w *wave) runPermlane(in *inst) {
	for lane := range w.lanes {
		column := w.raw(&in.src[1], lane)
		if !in.src[1].isVector() {
			column = (column | w.scalar(&in.src[2])<<32) >> (lane & 15 * 4)
		}
		in.shuffle.from[lane] = int8(lane&^15 ^ in.immediate | int(column&15))
	}
	w.runShuffle(in)
}

func (w *wave) runShuffle(in *inst) {
	w.fetchRaw(&in.src[0], &w.results[0])
	w.store(&in.dst, &w.results[0], w.shuffleLanes(in.shuffle, &w.results[0], w.exec()))
}
