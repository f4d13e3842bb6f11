package intrinsic

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

func (c *call) crossLane() bool {
	if c.name != "ballot" {
		return false
	}
	c.finish(c.ballot(c.argAs(0, mir.S1)))
	return true
}

func (c *call) ballot(condition mir.Reg) mir.Reg {
	mask := c.Instruction(c.F.MaskOp(isa.S_AND_B32), mir.Scalar(c.F.Target.WaveSize), condition, c.F.Exec())
	return c.Resize(isa.G_ZEXT, c.resultType(), mask)
}
