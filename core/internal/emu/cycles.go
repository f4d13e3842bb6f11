package emu

import (
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/emu/fp"
	"github.com/gfxc/gfxc/core/internal/target"
)

// The cycle model. A wave issues one instruction at a time, and a wait stalls it until the memory
// instructions that the wait proves finished have had their latency. There are no caches, and waves
// do not hide one another's stalls. It is a yardstick for comparing code, so it does not change.
const (
	scalarLatency = 50
	ldsLatency    = 64
	vectorLatency = 300
	exportLatency = 16

	takenBranchCycles = 16
	// slowFactor applies to transcendentals, 64-bit floats and full 32-bit multiplication.
	slowFactor = 4
)

// issueCycles returns how long an instruction keeps its wave from issuing the next.
func (m *Machine) issueCycles(in *inst) int64 {
	// GCN and CDNA visit a wave every fourth cycle. RDNA issues every cycle, 32 lanes at a time.
	scalar, vector := int64(4), int64(4)
	if m.target.Has(target.Wave32) {
		scalar, vector = 1, int64(m.lanes/32)
	}
	isDouble := in.op.Dst.Float == fp.F64 || in.op.Src[0].Float == fp.F64
	switch {
	case in.Opcode == "s_nop":
		return scalar * int64(in.immediate+1)
	case in.Opcode == "s_delay_alu":
		return 0
	case in.is(salu | control | smem):
		return scalar
	case in.matrix != nil:
		return 4 * int64(in.matrix.passes)
	case in.is(trans), in.is(slow) && !(isDouble && m.target.Has(target.FullRate64)):
		return vector * slowFactor
	}
	return vector
}

// stepsOf returns what an instruction counts toward the limit on steps. It follows the emulator's own
// work, so that the limit is reached in about the same time whatever the program.
func stepsOf(in *inst) int64 {
	switch {
	case in.is(salu | control):
		return 1
	case in.is(smem | laneAccess):
		return 2
	case in.matrix != nil:
		return int64(in.matrix.results() * (32 + in.matrix.depth) / 16)
	case in.scaled != nil:
		return 64 * int64(in.scaled.count)
	case in.high != nil, in.op.Has(alu.Dot):
		return 192
	case in.is(vmem | lds):
		return 96
	case in.op.Src[0].Float != nil, in.op.Dst.Float != nil, in.dual != nil:
		return 48
	}
	return 16
}
