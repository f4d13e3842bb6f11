package allocate

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
)

// clauseFile returns the file that a step loads into if it can be part of a clause, and else Constants.
func clauseFile(s *live.Step) live.File {
	if s.Kind != live.Plain || len(s.Defs) == 0 {
		return live.Constants
	}
	switch encoding := s.In.Op.Desc().Encoding; {
	case encoding == isa.SMEM:
		return live.SGPRs
	case encoding.IsVMEM():
		return live.VGPRs
	}
	return live.Constants
}

// protectClauses keeps the addresses of adjacent loads in their registers until the last of them. With
// XNACK, a page fault replays them all, so one that overwrote an address would need a no-op before it.
// It does so only while that costs no wave.
func (c *coalescer) protectClauses(files *files) {
	t := c.code.F.Target
	if !t.XNACK.Possible() {
		return
	}
	var limits [live.RegisterFiles]int32
	limits[live.SGPRs] = int32(files.count(live.SGPRs) - 16)
	limits[live.VGPRs] = int32(min(t.VGPRsForWaves(t.WavesForVGPRs(int(c.code.Pressure[live.VGPRs]))), files.count(live.VGPRs)) - 4)
	for i := range c.code.Blocks {
		b := &c.code.Blocks[i]
		first, last, file := 0, 0, live.Constants
		for j := range b.Steps {
			s := &b.Steps[j]
			if s.Kind == live.Copy && len(s.Defs) == 0 {
				continue
			}
			if next := clauseFile(s); next != file {
				if file != live.Constants && first < last {
					c.protect(b, first, last, file, limits[file]-b.Pressure[file])
				}
				first, file = j, next
			}
			last = j
		}
	}
}

func (c *coalescer) protect(b *live.Block, first, last int, file live.File, spare int32) {
	for i := first; i <= last; i++ {
		for _, use := range b.Steps[i].Uses {
			if !use.Last || c.code.Values[use.Value].File != file || spare <= 0 {
				continue
			}
			spare--
			c.claim(use.Value, live.Segment{From: b.ReadPoint(i) + 1, To: b.ReadPoint(last) + 2, Value: -use.Value})
		}
	}
}
