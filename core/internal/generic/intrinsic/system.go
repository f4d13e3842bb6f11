package intrinsic

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (c *call) system() bool {
	switch c.name {
	case "s.barrier":
		c.barrier()
	case "trap":
		c.machine(isa.S_TRAP, mir.Imm(2))
	default:
		return false
	}
	return true
}

// barrier needs no instruction in a workgroup of one wave.
func (c *call) barrier() {
	switch {
	case c.F.ABI.MaxWorkgroupSize <= c.F.Target.WaveSize && !c.F.Options.Unoptimized:
		c.Emit(isa.WAVE_BARRIER)
	case c.has(target.SplitBarriers):
		c.machine(isa.S_BARRIER_SIGNAL_IMM, mir.Imm(-1))
		c.machine(isa.S_BARRIER_WAIT, mir.Imm(-1))
	default:
		c.machine(isa.S_BARRIER)
	}
}
