package emu

import (
	"math/bits"
	"strings"

	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/emu/fp"
)

// scaledConversion is one of CDNA 4's conversions to and from floats of 8 bits or fewer. The small
// values stand for themselves times a power of two, which is the exponent of the last source.
type scaledConversion struct {
	from, to *fp.Format
	count    int
	// interleaved is set if elements come from the first two sources in turn.
	interleaved bool
	// random is the source of stochastic rounding, if any.
	random *operand
	scale  operand
	// firstSource and firstResult index the items that op_sel picks within a register.
	firstSource, firstResult int
}

// scaledInstruction decodes a name such as pk_fp8_f32, sr_pk32_bf6_f16 or f32_fp8.
func (d *decoder) scaledInstruction(name string) {
	c := &scaledConversion{count: 1}
	d.scaled, d.run = c, (*wave).runScaled
	name, stochastic := strings.CutPrefix(name, "sr_")
	words := strings.Split(name, "_")
	if len(words) == 3 {
		if c.count = 32; words[0] == "pk" {
			c.count = 2
		}
		words = words[1:]
	}
	to, _ := alu.ParseType(words[0], d.m.target)
	from, _ := alu.ParseType(words[len(words)-1], d.m.target)
	if c.to, c.from = to.Float, from.Float; c.to == nil || c.from == nil {
		d.notEmulated()
	}
	c.interleaved = len(d.rest) == 4 && !stochastic
	sourceBits, resultBits := uint(c.count)*from.Bits, uint(c.count)*to.Bits
	d.dst.operand = d.vectorRegisters(dwordsOf(resultBits), writesVector)
	if c.interleaved {
		from.Bits = sourceBits / 2
		d.src[0], d.src[1] = d.source(from, readsScalar|readsVector), d.source(from, readsScalar|readsVector)
	} else {
		from.Bits = sourceBits
		d.src[0] = d.source(from, readsScalar|readsVector)
	}
	if from.Bits > 64 && (!d.src[0].isVector() || c.interleaved && !d.src[1].isVector()) {
		d.fail("a source this wide must be in vector registers")
	}
	if stochastic {
		c.random = new(d.source(word, readsScalar|readsVector))
	}
	c.scale = d.source(alu.Type{Bits: 32, Float: fp.F32}, readsScalar|readsVector)
	selects, length := d.bitList("op_sel", 0)
	if sourceBits < 32 {
		c.firstSource = int(selects%(32/sourceBits)) * c.count
	}
	switch {
	case resultBits == 8:
		c.firstResult = int(selects>>2&3) * c.count
	case resultBits == 16 && length > 0:
		c.firstResult = int(selects>>(length-1)) * c.count
	}
}

func (w *wave) runScaled(in *inst) {
	c := in.scaled
	for rest := w.exec(); rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros64(rest)
		scale := blockScale(w.raw(&c.scale, lane) >> 23 & 255)
		var random uint64
		if c.random != nil {
			random = w.raw(c.random, lane)
		}
		var codes [32]uint64
		for i := range c.count {
			codes[i] = c.convert(w.scaledSource(in, lane, i), scale, random, w.mode>>alu.ModeF16Clamp&1 != 0)
			random = alu.NextRandom(random)
		}
		for i, code := range codes[:c.count] {
			w.setItem(&in.dst.operand, lane, c.firstResult+i, c.to.Bits(), code)
		}
	}
}

func (w *wave) scaledSource(in *inst, lane, index int) float64 {
	c, source := in.scaled, &in.src[0]
	if index += c.firstSource; c.interleaved {
		source, index = &in.src[index%2], index/2
	}
	if source.count > 2 {
		return c.from.Decode(w.item(source, lane, index, c.from.Bits()))
	}
	return c.from.Decode(source.modify(w.raw(source, lane)) >> (uint(index) * c.from.Bits()))
}

func (c *scaledConversion) convert(x, scale float64, random uint64, saturates bool) uint64 {
	if c.to.Bits() > c.from.Bits() {
		return c.to.Encode(x*scale, fp.Nearest)
	}
	rounding := fp.Nearest
	if x /= scale; c.random != nil {
		x, rounding = alu.AddRandom(x, random, c.to), fp.TowardZero
	}
	if largest := c.to.Decode(c.to.Largest()); saturates {
		x = max(-largest, min(x, largest))
	}
	return c.to.Encode(x, rounding)
}
