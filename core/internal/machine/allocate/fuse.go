package allocate

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// fuse widens the previous move to do the work of another as well, if there is an instruction for that.
func (m *mover) fuse(mv move) bool {
	first := m.lastMove
	if m.last == nil || !m.followsLast() || mv.dst.file() != first.dst.file() || mv.src.file() != first.src.file() || mv.src == first.dst {
		return false
	}
	var wide *mir.Instr
	switch {
	case mv.dst.file() == live.VectorSlots || mv.src.file() == live.VectorSlots:
		wide = m.widerAccess(first, mv)
	case m.lastWidth > 1:
	case mv.dst == first.dst+1:
		wide = m.pair(first, mv)
	case mv.dst == first.dst-1:
		wide = m.pair(mv, first)
	}
	if wide == nil {
		return false
	}
	m.last.Op, m.last.Ops, m.last.Mem = wide.Op, wide.Ops, wide.Mem
	m.lastWidth++
	wide.Remove()
	return true
}

// followsLast reports whether only copies that are about to be removed lie between the previous move and the next.
func (m *mover) followsLast() bool {
	in := m.last.Next
	for range 4 {
		if in == m.b.Next {
			return m.last.Block == m.b.Block
		}
		if in == nil || len(in.Ops) == 0 || !in.Dst().IsVirtual() || !in.Has(isa.Move) && in.Op.IsMachine() {
			return false
		}
		in = in.Next
	}
	return false
}

// pair returns a 64-bit move, or nil.
func (m *mover) pair(low, high move) *mir.Instr {
	t, from, to := m.f.Target, low.src.file(), low.dst.file()
	dst := mir.Def(mir.Physical(low.dst.unit(), 2))
	src := mir.Imm(int64(high.bits)<<32 | int64(uint32(low.bits)))
	switch {
	case low.dst&1 != 0 || from > live.VGPRs && from != live.Constants || low.dst == place(mir.UnitM0):
		return nil
	case from == live.Constants:
		if !isa.IsInline(t, isa.I64, src.Imm) && (src.Imm < 0 || src.Imm >= 1<<31) {
			return nil
		}
	case low.src&1 != 0 || high.src != low.src+1:
		return nil
	default:
		src = mir.Use(mir.Physical(low.src.unit(), 2))
	}
	switch {
	case to == live.SGPRs && from != live.VGPRs:
		return m.b.Machine(isa.S_MOV_B64, dst, src)
	case to == live.VGPRs && t.Has(target.MovB64):
		return m.b.Machine(isa.V_MOV_B64_e32, dst, src)
	case to == live.VGPRs && t.Has(target.PackedFP32) && from != live.Constants:
		return m.b.Machine(isa.V_PK_MOV_B32, dst, src, src).Set(isa.Src1Mods, isa.ModOpSel|isa.ModOpSelHi)
	}
	return nil
}

// widerAccess returns a spill or a reload of one more dword than the previous one, or nil.
func (m *mover) widerAccess(first, next move) *mir.Instr {
	t, width := m.f.Target, m.lastWidth
	data, slot, nextData, nextSlot := first.src, first.dst, next.src, next.dst
	operand := mir.Use
	if first.src.file() == live.VectorSlots {
		data, slot, nextData, nextSlot, operand = slot, data, nextSlot, nextData, mir.Def
	}
	if !t.Has(target.FlatScratch) || width == 4 || nextData != data+place(width) || nextSlot.slot() != slot.slot()+width ||
		t.Has(target.AlignedVGPRs) && data&1 != 0 {
		return nil
	}
	return m.b.StackAccess(operand(mir.Physical(data.unit(), width+1)), m.address(slot))
}
