package emu

import (
	"math/bits"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/target"
)

// crossbarInstruction decodes the LDS instructions that move data between lanes and touch no memory.
func (d *decoder) crossbarInstruction(name string) {
	d.dst = destination{operand: d.vectorRegisters(1, writesVector), width: 32}
	d.shuffle = &shuffle{enabled: 1<<64 - 1, zeroes: true, readsInactive: name == "bpermute_fi_b32"}
	if name == "swizzle_b32" {
		d.run = (*wave).runSwizzle
		pattern := d.swizzlePattern()
		for lane := range d.shuffle.from {
			d.shuffle.from[lane] = int8(lane&32 | swizzleSource(pattern, lane&31)&31)
		}
	} else {
		if d.run = (*wave).runGather; name == "permute_b32" {
			d.run = (*wave).runScatter
		}
		d.immediate, d.src[1] = int(d.Int("offset", 0)), d.vectorRegisters(1, readsVector)
	}
	d.src[0] = d.vectorRegisters(1, readsVector)
}

func (w *wave) runSwizzle(in *inst) {
	w.runShuffle(in)
	w.issue(ldsCount, flight{in: in, holds: writes}, ldsLatency)
}

// addressedLane returns the lane that another names in a permute. RDNA 1 to 3 keep it within 32.
func (w *wave) addressedLane(in *inst, lane int) int {
	named := int((uint32(w.raw(&in.src[1], lane)) + uint32(in.immediate)) / 4)
	if w.target.Has(target.Wave32) && !w.target.Has(target.GFX12Insts) {
		return lane&32 | named&31
	}
	return named & (w.lanes - 1)
}

func (w *wave) runGather(in *inst) {
	for lane := range w.lanes {
		in.shuffle.from[lane] = int8(w.addressedLane(in, lane))
	}
	w.runSwizzle(in)
}

func (w *wave) runScatter(in *inst) {
	for lane := range in.shuffle.from {
		in.shuffle.from[lane] = outside
	}
	for rest := w.exec(); rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros64(rest)
		in.shuffle.from[w.addressedLane(in, lane)] = int8(lane)
	}
	w.runSwizzle(in)
}

// The modes of ds_swizzle_b32, which are ranges of its offset. Below them lie the masks and, or and xor.
const (
	swizzleQuads  = 0x8000
	swizzleRotate = 0xc000
	swizzleFFT    = 0xe000
)

func swizzleSource(pattern, lane int) int {
	mask := pattern & 31
	switch {
	case pattern >= swizzleFFT:
		return int(bits.Reverse8(uint8(lane))>>3)>>bits.OnesCount(uint(mask)) | lane&mask
	case pattern >= swizzleRotate:
		distance := pattern >> 5 & 31
		if pattern>>10&1 != 0 {
			distance = -distance
		}
		return lane&mask | (lane+distance)&^mask
	case pattern >= swizzleQuads:
		return lane&^3 | pattern>>(lane&3*2)&3
	}
	return (lane&mask | pattern>>5&31) ^ pattern>>10&31
}

// swizzlePattern returns the offset, which may be spelled as in swizzle(SWAP,16).
func (d *decoder) swizzlePattern() (pattern int) {
	text, _ := d.Modifier("offset")
	inner, symbolic := strings.CutPrefix(text, "swizzle(")
	if !symbolic {
		return int(d.Int("offset", 0) & 0xffff)
	}
	items := append(asm.SplitList(strings.TrimSuffix(inner, ")")), "", "", "", "")
	arg := func(i int) int { return int(d.Number(items[i]) & 63) }
	switch items[0] {
	case "QUAD_PERM":
		return swizzleQuads | arg(1) | arg(2)<<2 | arg(3)<<4 | arg(4)<<6
	case "BROADCAST":
		return -arg(1)&31 | arg(2)<<5
	case "SWAP":
		return 31 | arg(1)&31<<10
	case "REVERSE":
		return 31 | (arg(1)-1)&31<<10
	case "FFT":
		return swizzleFFT | arg(1)
	case "ROTATE":
		return swizzleRotate | arg(1)<<10 | arg(2)<<5
	case "BITMASK_PERM":
		for _, letter := range strings.Trim(items[1], `"`) {
			pattern = pattern<<1 | [...]int{0, 0, 1 << 5, 1, 1<<10 | 1}[1+strings.IndexRune("01pi", letter)]
		}
		return pattern & 0x7fff
	}
	d.fail("unknown swizzle %s", items[0])
	return 0
}
