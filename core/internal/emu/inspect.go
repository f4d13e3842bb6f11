package emu

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
)

// Snapshot is a copy of one wave's state.
type Snapshot struct {
	// Next is the position of the instruction that runs next, or 0 once the wave has ended.
	Next      diag.Pos
	WaveSize  int
	Exec, VCC uint64
	SCC       bool
	M0, Mode  uint32
	// The registers are those that the descriptor declares. Vector ones are indexed by register, then lane.
	SGPRs        []uint32
	VGPRs, AGPRs [][]uint32
	Pending      []Pending
	LDS          []byte
}

// Pending is a memory instruction that no wait has yet proved finished.
type Pending struct {
	Pos diag.Pos
	// Counter is what a wait must name, and Registers what the instruction will write, if anything.
	Counter, Registers string
}

// Inspect returns the state of a wave, or nil if its workgroup is not the resident one.
func (m *Machine) Inspect(index int64) *Snapshot {
	waves := m.group.waves
	if index < 0 || index/int64(len(waves)) != m.group.index {
		return nil
	}
	w, k := waves[index%int64(len(waves))], m.kernel
	s := &Snapshot{
		WaveSize: m.lanes, Exec: w.exec(), VCC: w.mask(asm.VCC), SCC: w.s[asm.SCC] != 0, M0: w.s[asm.M0], Mode: w.mode,
		SGPRs: slices.Clone(w.s[:min(k.sgprs, int(asm.VCC))]), VGPRs: m.copyRegisters(w.v[:k.vgprs]),
		AGPRs: m.copyRegisters(w.v[len(w.v)-k.agprs:]), LDS: slices.Clone(m.group.lds),
	}
	if w.ended {
		return s
	}
	s.Next = m.program.Insts[w.pc].Pos
	for c, queue := range w.queues {
		for _, f := range queue {
			p := Pending{Pos: f.in.Pos, Counter: m.counterName(counter(c))}
			if dst := &f.in.dst; f.holds&writes != 0 && dst.count != 0 {
				p.Registers = dst.reg.Name(int(dst.count))
			}
			s.Pending = append(s.Pending, p)
		}
	}
	return s
}

func (m *Machine) copyRegisters(registers []vgpr) [][]uint32 {
	copies := make([][]uint32, len(registers))
	for i := range registers {
		copies[i] = slices.Clone(registers[i][:m.lanes])
	}
	return copies
}
