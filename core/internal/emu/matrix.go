package emu

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/emu/fp"
	"github.com/gfxc/gfxc/core/internal/target"
)

// matrix is a decoded D = A*B + C on blocks of square results. A has a row, and B a column, in each
// of several groups of lanes; a group holds a share of the depth.
//
// The manuals do not say in what order the hardware adds products. Here they are added by increasing
// k, rounding each time for f32 and f64 sources and once for narrower ones.
type matrix struct {
	rows, depth, blocks int
	// types are those of A, B and C.
	types  [3]alu.Type
	layout matrixLayout
	// groups is how many groups of lanes share the depth.
	groups int
	passes int

	// sparse is set if A holds two of every four elements; the third source says which, from item firstIndex on.
	sparse     bool
	firstIndex int
	// broadcast, block and pattern are cbsz, abid and blgp.
	broadcast, block, pattern int
	// negated has a bit for A, B and C. negatedHigh is for odd elements of A and B, and takes the absolute value of C.
	negated, negatedHigh uint
	highHalf             bool // gfx11 keeps 16-bit results in one half of each register
	clamp                bool
	truncated            bool // xf32 keeps ten bits of an f32's fraction
	// scales hold a power of two for each group's share of A and B.
	scales *[2]operand
}

type matrixLayout uint8

const (
	cdna matrixLayout = iota
	rdna3
	rdna4
)

func (x *matrix) results() int { return x.blocks * x.rows * x.rows }

func (x *matrix) isDouble() bool { return x.types[0].Float == fp.F64 }

// isNarrow reports whether the instruction runs on the unit for sources narrower than f32.
func (x *matrix) isNarrow() bool { return x.types[0].Bits < 32 || x.truncated }

// matrixInstruction decodes a name such as f32_32x32x8f16, f32_16x16x32_bf8_fp8 or i32_16x16x16_iu8.
func (d *decoder) matrixInstruction(family, name string) {
	x := &matrix{blocks: 1, sparse: family[0] == 's', clamp: d.Has("clamp")}
	d.matrix, d.run = x, (*wave).runMatrix
	name, isScaled := strings.CutPrefix(name, "scale_")
	d.matrixShape(name)
	if strings.Contains(family, "wmma") {
		d.waveMatrix(name)
	} else {
		d.coreMatrix(name)
	}
	stored := x.depth
	if x.sparse {
		stored /= 2
	}
	results := dwordsOf(uint(x.results()/d.m.lanes) * x.resultSpacing())
	d.dst.operand = d.vectorRegisters(results, writesVector)
	d.src[0] = d.vectorRegisters(dwordsOf(uint(stored/x.groups)*x.types[0].Bits), readsVector)
	d.src[1] = d.vectorRegisters(dwordsOf(uint(x.depth/x.groups)*x.types[1].Bits), readsVector)
	switch {
	case x.sparse:
		d.src[2] = d.vectorRegisters(1, readsVector)
		d.touch(d.dst.reg, results, readsAddend)
	case len(d.rest) > 0 && d.rest[0].Kind == asm.Register:
		d.src[2] = d.vectorRegisters(results, readsAddend)
	default:
		d.src[2] = d.source(x.types[2], readsAddend)
	}
	if isScaled {
		low, _ := d.bitList("op_sel", 0)
		high, _ := d.bitList("op_sel_hi", 0)
		x.scales = new([2]operand)
		for i := range x.scales {
			x.scales[i] = d.source(word, readsScalar|readsVector)
			x.scales[i].selectField((low>>i&1+high>>i&1*2)*8, 8)
		}
	}
}

func (d *decoder) matrixShape(name string) {
	x := d.matrix
	result, rest, _ := strings.Cut(name, "_")
	rows, rest, _ := strings.Cut(rest, "x")
	_, rest, _ = strings.Cut(rest, "x")
	sources := strings.TrimLeft(rest, "0123456789")
	x.rows, _ = strconv.Atoi(rows)
	x.depth, _ = strconv.Atoi(rest[:len(rest)-len(sources)])
	x.types[2], _ = alu.ParseType(result, d.m.target)
	for word := range strings.SplitSeq(sources, "_") {
		if t, ok := alu.ParseType(word, d.m.target); ok {
			if x.types[1] = t; x.types[0].Bits == 0 {
				x.types[0] = t
			}
		}
	}
	if strings.Contains(sources, "f8f6f4") {
		for i, modifier := range [...]string{"cbsz", "blgp"} {
			format := [...]*fp.Format{fp.FP8, fp.BF8, fp.FP6, fp.BF6, fp.FP4}[uint64(d.Int(modifier, 0))%5]
			x.types[i] = alu.Type{Bits: format.Bits(), Float: format}
		}
	}
	x.truncated = strings.Contains(sources, "xf32")
	if x.rows == 0 || x.depth == 0 || x.types[0].Bits == 0 || x.types[2].Bits == 0 {
		d.notEmulated()
	}
}

// coreMatrix completes an instruction of CDNA's matrix cores.
func (d *decoder) coreMatrix(name string) {
	x := d.matrix
	d.class |= mfma
	if len(d.rest) == 0 || d.m.lanes != 64 {
		d.fail("too few operands")
	}
	x.blocks = max(int(d.rest[0].Count)*64*32/int(x.types[2].Bits)/(x.rows*x.rows), 1)
	if x.groups = 64 / (x.rows * x.blocks); x.groups == 0 || x.depth%x.groups != 0 {
		d.fail("the result has the wrong number of registers")
	}
	size, id := int(d.Int("cbsz", 0)&7), int(d.Int("abid", 0)&15)
	x.passes = x.rows / 2
	switch {
	case x.isDouble():
		x.negated, _ = d.bitList("neg", uint(d.Int("blgp", 0)))
		x.negatedHigh = x.negated & 3
		if x.passes = max(x.passes, 4); d.has(target.GFX950Insts) && x.rows == 16 {
			x.passes = 16
		}
		return
	case strings.Contains(name, "f8f6f4"):
		if max(x.types[0].Bits, x.types[1].Bits) < 8 {
			x.passes /= 2
		}
		return
	case x.sparse && size&3 == 0:
		stored := x.depth / 2 / x.groups
		x.firstIndex = id * stored % 16
	case !x.sparse:
		x.broadcast, x.block, x.pattern = min(size, 4), id, int(d.Int("blgp", 0)&7)
	}
	if d.has(target.GFX940Insts) && x.blocks == 1 && x.isNarrow() {
		x.passes /= 2
	}
}

// waveMatrix completes one of RDNA's instructions. For "iu" types neg_lo means signed.
func (d *decoder) waveMatrix(name string) {
	x := d.matrix
	d.class |= wmma
	x.layout, x.groups, x.passes = rdna3, 1, 8
	if d.has(target.GFX12Insts) {
		x.layout, x.passes = rdna4, 4
		x.groups = min(d.m.lanes/16, x.depth*int(x.types[1].Bits)/32)
		x.firstIndex = int(d.Int("index_key", 0)) * (x.depth / 2 / x.groups) & 15
	}
	selects, _ := d.bitList("op_sel", 0)
	x.highHalf = selects&4 != 0
	x.negated, _ = d.bitList("neg_lo", 0)
	x.negatedHigh, _ = d.bitList("neg_hi", 0)
	if strings.Contains(name, "_iu") {
		x.types[0].Signed, x.types[1].Signed = x.negated&1 != 0, x.negated&2 != 0
		x.negated, x.negatedHigh = 0, 0
	}
}

func (x *matrix) resultSpacing() uint {
	if x.layout == rdna3 {
		return 32
	}
	return x.types[2].Bits
}

// sourcePlace returns the lane and the item that hold element k of one of A's rows or B's columns,
// out of depth that are stored.
func (x *matrix) sourcePlace(block, line, k, depth int, width uint) (lane, item int) {
	if x.layout == rdna4 {
		return x.rdna4Place(line, k, depth, width)
	}
	run := depth / x.groups // the consecutive elements that stay together in one lane
	if x.layout == cdna && width >= 8 {
		run = min(run, 128/int(width))
	}
	return line + x.rows*(block+x.blocks*(k/run%x.groups)), k%run + k/(run*x.groups)*run
}

// rdna4Place deals runs of 64 bits to the two halves of 32 lanes in turn. In a wave of 64, the upper
// lanes take the second half of each lane's items.
func (x *matrix) rdna4Place(line, k, depth int, width uint) (lane, item int) {
	run := 64 / int(width)
	if x.sparse && depth == x.depth {
		run *= 2 // B has two elements for each that is stored of A
	}
	run = min(run, depth/2)
	lane, item = line+16*(k/run%2), k%run+k/(2*run)*run
	share := depth / x.groups
	return lane + item/share*32, item % share
}

func (x *matrix) resultPlace(block, row, column, lanes int) (lane, item int) {
	switch x.layout {
	case rdna3:
		groups := lanes / 16
		lane, item = column+16*(row%groups), row/groups
		if x.types[2].Bits == 16 {
			if item *= 2; x.highHalf {
				item++
			}
		}
		return lane, item
	case rdna4:
		share := 16 * 16 / lanes
		return column + 16*(row/8) + 32*(row%8/share), row % share
	}
	height := 4 // consecutive rows that stay in one lane
	if x.isDouble() {
		height = 1
	}
	blocksAcross := max(64*height/(x.rows*x.rows), 1)
	rowsAcross := 64 / blocksAcross / x.rows
	if x.isDouble() && x.rows == 4 {
		return column + 4*block + 16*row, 0
	}
	runs := x.rows / (height * rowsAcross)
	item = row%height + height*(row/(height*rowsAcross)+runs*(block/blocksAcross))
	return column + x.rows*(row/height%rowsAcross+rowsAcross*(block%blocksAcross)), item
}

// redirect applies the broadcasts of A, which is source 0, and the patterns of B.
func (x *matrix) redirect(source, lane int) int {
	if source == 0 {
		size := 64 >> x.broadcast
		return (lane%size + size*x.block) & 63
	}
	switch x.pattern {
	case 0:
		return lane
	case 1, 2:
		return lane%32 + 32*(x.pattern-1)
	case 3:
		return (lane + 16) % 64
	}
	return lane%16 + 16*(x.pattern-4)
}

// gather returns one block of A or B, a row of A or a column of B after another.
func (w *wave) gather(in *inst, source, block int) []float64 {
	x := in.matrix
	t, stored := x.types[source], x.depth
	if x.sparse && source == 0 {
		stored /= 2
	}
	values := make([]float64, x.rows*x.depth)
	for line := range x.rows {
		for k := range stored {
			lane, item := x.sourcePlace(block, line, k, stored, t.Bits)
			code := w.item(&in.src[source], x.redirect(source, lane), item, t.Bits)
			if x.truncated {
				code &^= 1<<13 - 1
			}
			value := valueOf(t, code)
			if [...]uint{x.negated, x.negatedHigh}[item%2]>>source&1 != 0 {
				value = -value
			}
			if x.scales != nil {
				scale := &x.scales[source]
				value *= blockScale(scale.modify(w.raw(scale, line+x.rows*(k/32))))
			}
			at := k
			if stored < x.depth {
				at = k/2*4 + int(w.item(&in.src[2], lane, (x.firstIndex+item)&15, 2))
			}
			values[line*x.depth+at] += value
		}
	}
	return values
}

func valueOf(t alu.Type, code uint64) float64 {
	if t.Float != nil {
		return t.Float.Decode(code)
	}
	return float64(int64(t.Extend(code)))
}

// blockScale decodes an exponent of eight bits.
func blockScale(code uint64) float64 {
	if code == 255 {
		return fp.NaN()
	}
	return fp.Power(int(code) - 127)
}

// runMatrix ignores EXEC, as the hardware does.
func (w *wave) runMatrix(in *inst) {
	x := in.matrix
	addend, width := &in.src[2], x.types[2].Bits
	if x.sparse {
		addend = &in.dst.operand
	}
	type element struct {
		lane, item int
		code       uint64
	}
	results := make([]element, 0, x.results())
	for block := range x.blocks {
		a, b := w.gather(in, 0, block), w.gather(in, 1, block)
		for row := range x.rows {
			for column := range x.rows {
				lane, item := x.resultPlace(block, row, column, w.lanes)
				code := x.accumulate(w.item(addend, lane, item, width), a[row*x.depth:][:x.depth], b[column*x.depth:][:x.depth])
				results = append(results, element{lane, item, code})
			}
		}
	}
	for _, r := range results {
		w.setItem(&in.dst.operand, r.lane, r.item, width, r.code)
	}
}

func (x *matrix) accumulate(addend uint64, a, b []float64) uint64 {
	t := x.types[2]
	if t.Float != nil {
		addend = addend&^(uint64(x.negatedHigh>>2&1)*t.Float.Sign()) ^ uint64(x.negated>>2&1)*t.Float.Sign()
	}
	sum, context := valueOf(t, addend), fp.Context{Format: t.Float}
	if x.isNarrow() {
		for k := range a {
			sum += float64(a[k] * b[k])
		}
	} else {
		for k := range a {
			sum = t.Float.Decode(context.Encode(context.FMA(a[k], b[k], sum)))
		}
	}
	switch {
	case t.Float == nil && x.clamp:
		return t.Saturate(int64(sum))
	case t.Float == nil:
		return uint64(int64(sum))
	case sum != sum:
		sum = fp.NaN()
	}
	return context.Encode(sum)
}
