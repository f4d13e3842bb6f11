package interp

import (
	"fmt"
	"math"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

func isMatrix(name string) bool {
	return strings.HasPrefix(name, "mfma.") || name == "wmma.i32.16x16x16.iu8"
}

// matrixProduct decodes D = A*B + C on whole numbers, for which the order of the sum does not matter.
// A lane holds a part of one of A's rows and the same part of one of B's columns, and several elements
// of that column of C and D.
func (d *decoder) matrixProduct(name string, o *operation) func(lanes []*item) {
	var rows int
	fmt.Sscanf(strings.Split(name, ".")[2], "%d", &rows)
	a, b, c, modifiers := o.args[0], o.args[1], o.args[2], o.args[3:]
	signs := func(*item) (bool, bool) { return true, true }
	place := func(lane, i int) (int, []int) { return corePlace(rows, o.result.count, lane, i) }
	if strings.HasPrefix(name, "wmma") {
		a, b, c, modifiers = o.args[1], o.args[3], o.args[4], o.args[5:]
		signs = func(w *item) (bool, bool) { return o.control(w, 0) != 0, o.control(w, 2) != 0 }
		place = func(lane, i int) (int, []int) { return wavePlace(d.WaveSize, a.count, lane, i) }
	}
	return func(lanes []*item) {
		if len(lanes) != d.WaveSize {
			reject("a matrix product needs every lane")
		}
		for _, arg := range modifiers {
			if uniformValue(lanes, arg) != 0 {
				reject("the modifiers of a matrix product are not supported")
			}
		}
		var left, right [][]int64
		for _, w := range lanes {
			aSigned, bSigned := signs(w)
			left, right = append(left, d.wholeNumbers(w, a, 8, aSigned)), append(right, d.wholeNumbers(w, b, 8, bSigned))
		}
		for _, w := range lanes {
			for i, sum := range d.wholeNumbers(w, c, 32, true) {
				row, groups := place(w.lane, i)
				for _, first := range groups {
					for k, x := range left[first+row] {
						sum += x * right[first+w.lane%rows][k]
					}
				}
				w.value(o.result)[i] = d.fromWhole(c.typ, sum)
			}
		}
	}
}

// corePlace returns the row of a lane's element i of an MFMA's result, and the first lanes of the
// groups that hold the factors of its block.
func corePlace(rows, count, lane, i int) (row int, groups []int) {
	const lanes, run = 64, 4
	if rows == run {
		return i, []int{lane &^ (run - 1)}
	}
	perBlock := rows * rows / lanes
	for first := i / perBlock * rows; first < lanes; first += count / perBlock * rows {
		groups = append(groups, first)
	}
	return i%perBlock/run*(run*lanes/rows) + lane/rows*run + i%run, groups
}

// wavePlace is corePlace for a WMMA. On RDNA 3 a lane has a whole row of A, in four dwords, and every
// group of 16 lanes must have the same.
func wavePlace(lanes, dwords, lane, i int) (row int, groups []int) {
	const rows = 16
	if dwords == 4 {
		return i*lanes/rows + lane/rows, []int{0}
	}
	return lane/rows%2*8 + lane/32*4 + i, []int{0, 16, 32, 48}[:lanes/rows]
}

// wholeNumbers returns a lane's floats, or the pieces of its dwords.
func (d *decoder) wholeNumbers(w *item, s slot, piece uint, signed bool) (numbers []int64) {
	for _, c := range w.value(s) {
		c.known("a matrix product")
		if d.module.Kind(d.module.Scalar(s.typ)) != ir.FloatKind {
			numbers = append(numbers, pieces(uint32(c.lo), piece, signed)...)
			continue
		}
		x := formatOf(d.module, s.typ).value(c)
		if x != math.Trunc(x) || math.Abs(x) > 1<<20 {
			reject("a matrix product of floats is not exact")
		}
		numbers = append(numbers, int64(x))
	}
	return numbers
}

func (d *decoder) fromWhole(t ir.Type, n int64) cell {
	if d.module.Kind(d.module.Scalar(t)) == ir.FloatKind {
		return formatOf(d.module, t).round(float64(n))
	}
	return number(uint64(uint32(n)))
}
