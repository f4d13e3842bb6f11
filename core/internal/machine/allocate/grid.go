package allocate

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// grid has a bit for each register of a file at each point. It is stored in bands of registers, and only up
// to the highest that has been asked for. Within a band the words for the same 64 points are adjacent, since
// a search tries many registers at one point.
type grid struct {
	words []uint64
	first mir.Unit
	// bandWords is the size of one band.
	bandWords int
}

const bandUnits = 16

func (g *grid) reset(file live.File, points int32) {
	g.first, _ = file.Units()
	g.words, g.bandWords = g.words[:0], bandUnits*int(points/64+2)
}

// column returns the words of a register, which lie bandUnits apart.
func (g *grid) column(u mir.Unit) []uint64 {
	n := uint(u - g.first)
	band := int(n/bandUnits) * g.bandWords
	if band >= len(g.words) {
		g.widen(band + g.bandWords)
	}
	return g.words[band+int(n%bandUnits):]
}

//go:noinline
func (g *grid) widen(words int) { g.words = slab.Grown(g.words, words) }

func wordOf(point int32) int { return int(point>>6) * bandUnits }

func (g *grid) word(u mir.Unit, point int32) *uint64 { return &g.column(u)[wordOf(point)] }

func (g *grid) set(u mir.Unit, point int32)   { *g.word(u, point) |= 1 << (point & 63) }
func (g *grid) clear(u mir.Unit, point int32) { *g.word(u, point) &^= 1 << (point & 63) }

// nextFree returns the first register from one up to another that is free at a point, or that other.
func (g *grid) nextFree(u, end mir.Unit, point int32) mir.Unit {
	for u < end {
		band := g.column(u)[wordOf(point):][:bandUnits-(u-g.first)%bandUnits]
		for i, word := range band {
			if word>>(point&63)&1 == 0 {
				return min(u+mir.Unit(i), end)
			}
		}
		u += mir.Unit(len(band))
	}
	return end
}

// span returns the bits of the points from one up to another that lie in the word of the first.
func span(from, to int32) uint64 {
	mask := ^uint64(0) << (from & 63)
	if to-from&^63 < 64 {
		mask &= 1<<(to&63) - 1
	}
	return mask
}

func (g *grid) fill(u mir.Unit, segments []live.Segment) {
	words := g.column(u)
	for _, s := range segments {
		for point := s.From; point < s.To; point = point&^63 + 64 {
			words[wordOf(point)] |= span(point, s.To)
		}
	}
}

// overlap counts the points of some segments at which a register is taken, until it has found enough.
func (g *grid) overlap(u mir.Unit, segments []live.Segment, enough int) int {
	words, n := g.column(u), 0
	for _, s := range segments {
		for point := s.From; point < s.To; point = point&^63 + 64 {
			if n += bits.OnesCount64(words[wordOf(point)] & span(point, s.To)); n >= enough {
				return n
			}
		}
	}
	return n
}

// freeRun returns the binary logarithm, from 0 to 7, of how long a register stays free from a point on.
func (g *grid) freeRun(u mir.Unit, point int32) int {
	words := g.column(u)
	ahead := words[wordOf(point)]>>(point&63) | words[wordOf(point+64)]<<(63-point&63)<<1
	return bits.Len(uint(bits.TrailingZeros64(ahead)))
}
