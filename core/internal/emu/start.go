package emu

import (
	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (m *Machine) startGroup(index int64) {
	g := &m.group
	*g = workgroup{index: index, waves: g.waves, lds: g.lds, left: turn, live: len(g.waves)}
	m.steps += m.startUpSteps()
	m.noise.fill(g.lds)
	for slot, w := range g.waves {
		w.reset(index*int64(len(g.waves))+int64(slot), slot)
		w.setUpSystemRegisters(w.setUpUserRegisters())
		w.setUpLanes()
	}
}

// setUpUserRegisters fills the SGPRs that the runtime provides, and returns the first one after them.
func (w *wave) setUpUserRegisters() (next asm.Reg) {
	k, d := w.kernel, &w.dispatch
	if k.Field("user_sgpr_private_segment_buffer", 0) != 0 {
		w.setScratchResource(0)
		next = 4
	}
	scratchStart := uint64(scratchAddress)
	if !w.target.Has(target.ScratchInsts) {
		scratchStart = oldScratchStart | uint64(k.scratch)<<32
	}
	for _, field := range [...]struct {
		name   string
		value  uint64
		dwords asm.Reg
	}{
		{"user_sgpr_dispatch_ptr", d.packet, 2}, {"user_sgpr_queue_ptr", d.queue, 2},
		{"user_sgpr_kernarg_segment_ptr", d.kernarg, 2}, {"user_sgpr_dispatch_id", 0, 2},
		{"user_sgpr_flat_scratch_init", scratchStart, 2}, {"user_sgpr_private_segment_size", uint64(k.scratch), 1},
	} {
		if k.Field(field.name, 0) != 0 {
			w.setScalar(&operand{reg: next, count: uint8(field.dwords)}, field.value)
			next += field.dwords
		}
	}
	first := 4 * k.Field("user_sgpr_kernarg_preload_offset", 0)
	for i := range min(k.Field("user_sgpr_kernarg_preload_length", 0), 32) {
		if at := first + 4*i; at < len(d.arguments) {
			w.s[next] = uint32(littleEndian(d.arguments[at : at+4]))
		}
		next++
	}
	count := k.Field("user_sgpr_count", int(next))
	if count < int(next) || count > 32 {
		diag.Fail(k.Pos, "the descriptor counts %d user SGPRs but enables %d, and the limit is 32", count, next)
	}
	return asm.Reg(count)
}

// setUpSystemRegisters fills the SGPRs that the hardware provides.
func (w *wave) setUpSystemRegisters(next asm.Reg) {
	k, grid, index := w.kernel, w.dispatch.grid, w.group.index
	var ids [3]uint32
	for axis, size := range grid {
		ids[axis], index = uint32(index%int64(size)), index/int64(size)
	}
	info := uint32(len(w.group.waves)) | uint32(w.slot)<<6
	if w.slot == 0 {
		info |= 1 << 31
	}
	for _, field := range [...]struct {
		name      string
		value     uint32
		otherwise int
	}{
		{"system_sgpr_workgroup_id_x", ids[0], 1}, {"system_sgpr_workgroup_id_y", ids[1], 0},
		{"system_sgpr_workgroup_id_z", ids[2], 0}, {"system_sgpr_workgroup_info", info, 0},
		{"system_sgpr_private_segment_wavefront_offset", w.scratchOffset(), 0},
	} {
		if k.Field(field.name, field.otherwise) != 0 {
			w.s[next] = field.value
			next++
		}
	}
	if w.target.Has(target.ArchitectedSGPRs) {
		if k.Field("system_sgpr_workgroup_id_z", 0) == 0 {
			ids[2] = 0
		}
		w.s[asm.TTMP+9], w.s[asm.TTMP+7], w.s[asm.TTMP+8] = ids[0], ids[1]|ids[2]<<16, uint32(w.slot)<<25
	}
	if w.target.Has(target.ArchitectedFlatScratch) {
		w.setPair(asm.FlatScratch, scratchAddress+uint64(w.scratchOffset()))
	}
}

// setUpLanes sets EXEC and the work-item ids.
func (w *wave) setUpLanes() {
	block := w.dispatch.block
	first := w.slot * w.lanes
	count := min(w.lanes, block[0]*block[1]*block[2]-first)
	w.setPair(asm.Exec, 1<<count-1)
	axes := min(w.kernel.Field("system_vgpr_workitem_id", 0)+1, 3)
	for lane := range count {
		item := first + lane
		ids := [3]int{item % block[0], item / block[0] % block[1], item / (block[0] * block[1])}
		for axis, id := range ids[:axes] {
			switch {
			case axis > 0 && w.target.Has(target.PackedWorkItemIDs):
				w.v[0][lane] |= uint32(id) << (10 * axis)
			case axis < w.kernel.vgprs:
				w.v[axis][lane] = uint32(id)
			}
		}
	}
}
