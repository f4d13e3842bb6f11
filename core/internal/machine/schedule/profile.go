package schedule

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/slab"
)

// profile holds the change in pressure at each place of an order, in a binary tree that gives the highest
// sum of any run of changes from its start.
type profile struct {
	// spans has the root at 1, and the leaves in its second half.
	spans []span
}

type span struct{ sum, peak pressure }

func (a span) then(b span) span { return span{a.sum.plus(b.sum), a.peak.max(a.sum.plus(b.peak))} }

// reset makes room for n changes. The caller sets them and then calls build.
func (p *profile) reset(n int) { p.spans = slab.Zeroed(p.spans, 2<<bits.Len(uint(n-1))) }

func (p *profile) leaf(place int32) int { return len(p.spans)/2 + int(place) }

func (p *profile) at(place int32) pressure { return p.spans[p.leaf(place)].sum }

func (p *profile) set(place int32, change pressure) { p.spans[p.leaf(place)] = span{change, change} }

func (p *profile) build() {
	for i := len(p.spans)/2 - 1; i > 0; i-- {
		p.spans[i] = p.spans[2*i].then(p.spans[2*i+1])
	}
}

func (p *profile) update(place int32, change pressure) {
	p.set(place, change)
	for i := p.leaf(place) / 2; i > 0; i /= 2 {
		p.spans[i] = p.spans[2*i].then(p.spans[2*i+1])
	}
}

// rise returns by how much the pressure rises at most from one place up to, and without, another.
func (p *profile) rise(from, to int32) pressure {
	var left, right span
	for i, j := p.leaf(from), p.leaf(to); i < j; i, j = i/2, j/2 {
		if i&1 != 0 {
			left = left.then(p.spans[i])
			i++
		}
		if j&1 != 0 {
			j--
			right = p.spans[j].then(right)
		}
	}
	return left.then(right).peak
}
