package emit

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// stage is a hardware stage, with the dword address of its first resource register.
type stage struct {
	name, register string
	rsrc1          int
	// wave32 is the stage's bit in VGT_SHADER_STAGES_EN, if it has one.
	wave32 int
}

var stages = [...]stage{
	{"cs", "", 0x2e12, 0}, {"es", "ES", 0x2cca, 0}, {"gs", "GS", 0x2c8a, 1 << 22}, {"hs", "HS", 0x2d0a, 1 << 21},
	{"ls", "LS", 0x2d4a, 0}, {"ps", "PS", 0x2c0a, 0}, {"vs", "VS", 0x2c4a, 1 << 23},
}

// The dword addresses of other registers.
const (
	dispatchInitiator  = 0x2e00
	computeTmpringSize = 0x2e18
	psInputEnable      = 0xa1b3
	psInputAddress     = 0xa1b4
	psInControl        = 0xa1b6
	spiTmpringSize     = 0xa1ba
	shaderStagesEnable = 0xa2d5
)

func (c *Code) stage() *stage {
	conventions := [...]ir.CallConv{ir.AMDGPUCS, ir.AMDGPUES, ir.AMDGPUGS, ir.AMDGPUHS, ir.AMDGPULS, ir.AMDGPUPS, ir.AMDGPUVS}
	return &stages[max(slices.Index(conventions[:], c.abi.CallConv), 0)]
}

func (c *Code) isCompute() bool { return c.stage().register == "" }

func blocks(n, granule int) int { return (max(n, 1)+granule-1)/granule - 1 }

func (c *Code) vgprBlocks() int { return blocks(c.allocatedVGPRs(), c.target.VGPREncodingGranule()) }

func (c *Code) sgprBlocks() int {
	if c.target.Has(target.GFX10Insts) {
		return 0
	}
	return blocks(c.SGPRs, 8)
}

// accumOffset is where AGPRs start in a unified register file.
func (c *Code) accumOffset() int { return 4 * (blocks(c.VGPRs, 4) + 1) }

func (c *Code) floatMode() int {
	return c.abi.Denormals32.Kept()<<4 | c.abi.Denormals64.Kept()<<6
}

func (c *Code) has(input ir.Inputs) int { return bit(c.abi.Inputs&input != 0) }

// lastWorkItemID is 0, 1 or 2: the last dimension whose work-item id the hardware must supply.
func (c *Code) lastWorkItemID() int { return max(c.has(ir.WorkItemIDY), 2*c.has(ir.WorkItemIDZ)) }

// rsrc1 returns the stage's first resource register: register counts and float modes.
func (c *Code) rsrc1() int {
	t := c.target
	value := c.vgprBlocks() | c.sgprBlocks()<<6 | c.floatMode()<<12
	if t.Has(target.IEEEMode) {
		value |= bit(c.abi.DX10Clamp)<<21 | bit(c.abi.IEEE)<<23
	}
	if !t.Has(target.GFX10Insts) {
		return value
	}
	const orderedPS, orderedVS, orderedGS, orderedHS, orderedCS, forwardProgress = 1 << 25, 1 << 27, 1 << 25, 1 << 24, 1 << 30, 1 << 31
	wgp := bit(!t.CUMode)
	switch c.stage().name {
	case "cs":
		value |= wgp<<29 | orderedCS | forwardProgress
	case "ps":
		value |= orderedPS
	case "vs":
		value |= orderedVS
	case "gs":
		value |= wgp<<27 | orderedGS
	case "hs":
		value |= wgp<<26 | orderedHS
	}
	return value
}

// rsrc2 returns the stage's second resource register: what the launch sets up.
func (c *Code) rsrc2() int {
	value := bit(c.total.usesScratch())
	lds := c.ldsBlocks()
	switch c.stage().name {
	case "cs":
		ids := c.has(ir.WorkgroupIDX)<<7 | c.has(ir.WorkgroupIDY)<<8 | c.has(ir.WorkgroupIDZ)<<9
		value |= c.abi.UserSGPRs&31<<1 | ids | c.lastWorkItemID()<<11 | lds<<15
	case "ps":
		if c.target.Has(target.GFX11Insts) {
			lds = (lds + 1) / 2
		}
		value |= lds << 8
	}
	return value
}

func (c *Code) ldsBlocks() int {
	return (c.LDSBytes + c.target.LDSGranule() - 1) / c.target.LDSGranule()
}

func (c *Code) scratchBlocks() int {
	granule := c.target.ScratchGranule()
	return (c.ScratchBytes*c.target.WaveSize + granule - 1) / granule
}
