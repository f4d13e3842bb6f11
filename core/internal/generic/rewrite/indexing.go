package rewrite

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Pick returns the value at a variable index, and spoils the list. Each bit of the index halves a long
// list, which takes fewer comparisons than one for each value.
func (b *Builder) Pick(values []mir.Reg, index mir.Reg) mir.Reg {
	if len(values) <= 4 {
		chosen := values[0]
		for i := 1; i < len(values); i++ {
			chosen = b.Select(b.Compare(mir.EQ, index, b.Int(i)), values[i], chosen)
		}
		return chosen
	}
	for bit := range bits.Len(uint(len(values) - 1)) {
		odd := b.Compare(mir.NE, b.With(isa.G_AND, index, 1<<bit), b.Int(0))
		for i := 0; i < len(values); i += 2 {
			values[i/2] = b.Select(odd, values[min(i+1, len(values)-1)], values[i])
		}
		values = values[:(len(values)+1)/2]
	}
	return values[0]
}

// Put changes a list so that it has a value at a variable index.
func (b *Builder) Put(values []mir.Reg, value, index mir.Reg) {
	for i, old := range values {
		values[i] = b.Select(b.Compare(mir.EQ, index, b.Int(i)), value, old)
	}
}
