package interp

import (
	"math/bits"
	"strings"
)

func (d *decoder) targetIntrinsic(name string, o *operation) action {
	short := strings.TrimPrefix(name, "amdgcn.")
	if read := launchValue(short); read != nil {
		return func(w *item, cells []cell) { cells[o.result.start] = number(read(w)) }
	}
	if op := bitOps[short]; op != nil {
		return o.elementwise(func(a, b, c cell) cell {
			return number(uint64(op(uint32(a.lo), uint32(b.lo), uint32(c.lo))))
		})
	}
	if kind, operation, ok := strings.Cut(short, ".buffer."); ok && kind != "make" {
		return d.bufferAccess(kind, operation, o)
	}
	switch short {
	case "load.to.lds":
		return o.loadToLDS
	case "sdot4", "udot4", "sdot8", "udot8":
		return o.dotProduct(32/uint(short[4]-'0'), short[0] == 's')
	case "cvt.pk.i16", "cvt.pk.u16":
		return func(_ *item, cells []cell) {
			for i, arg := range o.args {
				n := pieces(uint32(cells[arg.start].lo), 32, short == "cvt.pk.i16")[0]
				cells[o.result.start+i] = cell{word{lo: clamped(n, 16, short == "cvt.pk.i16")}, cells[arg.start].state}
			}
		}
	case "make.buffer.rsrc":
		return o.elementwise(makeResource)
	case "mbcnt.lo", "mbcnt.hi":
		return func(w *item, cells []cell) {
			below := uint64(1)<<w.lane - 1
			if short == "mbcnt.hi" {
				below >>= 32
			}
			mask, start := cells[o.args[0].start], cells[o.args[1].start]
			count := start.add(word{lo: uint64(bits.OnesCount64(mask.lo & below))}).truncate(32)
			cells[o.result.start] = cell{count, max(mask.state, start.state)}
		}
	case "is.shared", "is.private":
		aperture := map[string]uint64{"is.shared": ldsAperture, "is.private": privateAperture}[short]
		return o.elementwise(func(a, _, _ cell) cell { return boolean(a.lo>>32 == aperture) })
	}
	return o.elementwise(d.namedOp(name, o.arg(0).typ, o))
}

// launchValue returns the reader of an intrinsic that describes the launch, or nil.
func launchValue(name string) func(w *item) uint64 {
	axis := name[len(name)-1] - 'x'
	switch name {
	case "workitem.id.x", "workitem.id.y", "workitem.id.z":
		return func(w *item) uint64 { return uint64(w.id[axis]) }
	case "workgroup.id.x", "workgroup.id.y", "workgroup.id.z":
		return func(w *item) uint64 { return uint64(w.group[axis]) }
	case "dispatch.ptr":
		return func(w *item) uint64 { return w.dispatchPacket }
	case "implicitarg.ptr":
		return func(w *item) uint64 { return w.hiddenArgs }
	case "wavefrontsize":
		return func(w *item) uint64 { return uint64(w.WaveSize) }
	}
	return nil
}

func signed24(x uint32) int64   { return int64(int32(x<<8) >> 8) }
func unsigned24(x uint32) int64 { return int64(x & 0xffffff) }

// bitOps are the intrinsics that stand for one instruction on 32-bit integers.
var bitOps = map[string]func(a, b, c uint32) uint32{
	"mul.i24":   func(a, b, _ uint32) uint32 { return uint32(signed24(a) * signed24(b)) },
	"mul.u24":   func(a, b, _ uint32) uint32 { return uint32(unsigned24(a) * unsigned24(b)) },
	"mulhi.i24": func(a, b, _ uint32) uint32 { return uint32(signed24(a) * signed24(b) >> 32) },
	"mulhi.u24": func(a, b, _ uint32) uint32 { return uint32(unsigned24(a) * unsigned24(b) >> 32) },
	"alignbyte": func(a, b, c uint32) uint32 { return uint32((uint64(a)<<32 | uint64(b)) >> (c % 4 * 8)) },
	"ubfe":      func(a, offset, width uint32) uint32 { return a >> (offset % 32) & (1<<(width%32) - 1) },
	"sbfe": func(a, offset, width uint32) uint32 {
		return uint32(int32(a) >> (offset % 32) << (32 - width%32) >> (32 - width%32))
	},
	"sffbh": func(a, _, _ uint32) uint32 {
		if a == 0 || ^a == 0 {
			return 1<<32 - 1
		}
		return uint32(max(bits.LeadingZeros32(a), bits.LeadingZeros32(^a)))
	},
	"lerp": func(a, b, c uint32) (result uint32) {
		for at := 0; at < 32; at += 8 {
			result |= (a>>at&255 + b>>at&255 + c>>at&1) / 2 << at
		}
		return result
	},
	"sad.u8":    func(a, b, c uint32) uint32 { return distance(a, b, 8) + c },
	"sad.hi.u8": func(a, b, c uint32) uint32 { return distance(a, b, 8)<<16 + c },
	"sad.u16":   func(a, b, c uint32) uint32 { return distance(a, b, 16) + c },
	"perm":      permuteBytes,
}

// pieces cuts a dword into numbers of a width, the lowest first.
func pieces(x uint32, width uint, signed bool) (numbers []int64) {
	for at := uint(0); at < 32; at += width {
		piece := word{lo: uint64(x >> at)}.truncate(width)
		numbers = append(numbers, int64(either(signed, piece.extend(width), piece).lo))
	}
	return numbers
}

// clamped returns the bits of the integer of a width that is nearest to n.
func clamped(n int64, width uint, signed bool) uint64 {
	result, _ := toInteger(float64(n), width, signed)
	return result.lo
}

func distance(a, b uint32, width uint) (sum uint32) {
	others := pieces(b, width, false)
	for i, x := range pieces(a, width, false) {
		sum += uint32(max(x-others[i], others[i]-x))
	}
	return sum
}

func (o *operation) dotProduct(width uint, signed bool) action {
	return func(w *item, cells []cell) {
		o.elementwise(func(a, b, c cell) cell {
			sum, others := pieces(uint32(c.lo), 32, signed)[0], pieces(uint32(b.lo), width, signed)
			for i, x := range pieces(uint32(a.lo), width, signed) {
				sum += x * others[i]
			}
			if clamps := cells[o.args[3].start].lo != 0; clamps {
				return number(clamped(sum, 32, signed))
			}
			return number(uint64(uint32(sum)))
		})(w, cells)
	}
}

func permuteBytes(high, low, selectors uint32) (result uint32) {
	source := uint64(high)<<32 | uint64(low)
	for at := 0; at < 32; at += 8 {
		b := byte(0xff)
		switch selector := byte(selectors >> at); {
		case selector < 8:
			b = byte(source >> (8 * selector))
		case selector < 12:
			b = -byte(source >> (16*(selector-8) + 15) & 1)
		case selector == 12:
			b = 0
		}
		result |= uint32(b) << at
	}
	return result
}
