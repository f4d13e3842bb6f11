package allocate

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// grid has a bit for each register of a file at each point. The words of all registers for the same 64
// points are adjacent, since a search tries many registers at one point.
type grid struct {
	words []uint64
	first mir.Unit
	units int
}

func (g *grid) reset(file live.File, points int32) {
	first, end := file.Units()
	g.first, g.units = first, int(end-first)
	g.words = slab.Zeroed(g.words, g.units*int(points/64+1))
}

func (g *grid) word(u mir.Unit, point int32) *uint64 {
	return &g.words[int(point>>6)*g.units+int(u-g.first)]
}

func (g *grid) has(u mir.Unit, point int32) bool { return *g.word(u, point)>>(point&63)&1 != 0 }
func (g *grid) set(u mir.Unit, point int32)      { *g.word(u, point) |= 1 << (point & 63) }
func (g *grid) clear(u mir.Unit, point int32)    { *g.word(u, point) &^= 1 << (point & 63) }

// span returns the bits of the points from one up to another that lie in the word of the first.
func span(from, to int32) uint64 {
	mask := ^uint64(0) << (from & 63)
	if to-from&^63 < 64 {
		mask &= 1<<(to&63) - 1
	}
	return mask
}

func (g *grid) fill(u mir.Unit, segments []live.Segment) {
	for _, s := range segments {
		for point := s.From; point < s.To; point = point&^63 + 64 {
			*g.word(u, point) |= span(point, s.To)
		}
	}
}

// overlap counts the points of some segments at which a register is taken, until it has found enough.
func (g *grid) overlap(u mir.Unit, segments []live.Segment, enough int) int {
	n := 0
	for _, s := range segments {
		for point := s.From; point < s.To; point = point&^63 + 64 {
			if n += bits.OnesCount64(*g.word(u, point) & span(point, s.To)); n >= enough {
				return n
			}
		}
	}
	return n
}

// freeRun returns the binary logarithm, from 0 to 7, of how long a register stays free from a point on.
func (g *grid) freeRun(u mir.Unit, point int32) int {
	ahead := *g.word(u, point) >> (point & 63)
	if next := point + 64; int(next>>6)*g.units < len(g.words) {
		ahead |= *g.word(u, next) << (63 - point&63) << 1
	}
	return bits.Len(uint(bits.TrailingZeros64(ahead)))
}
