package interp

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

func isCrossLane(f *ir.Function) bool {
	switch f.Intrinsic {
	case "amdgcn.ballot", "amdgcn.inverse.ballot", "amdgcn.readfirstlane", "amdgcn.readlane", "amdgcn.writelane",
		"amdgcn.update.dpp", "amdgcn.ds.bpermute":
		return true
	}
	return strings.HasPrefix(f.Intrinsic, "amdgcn.wave.reduce.")
}

func (w *item) value(s slot) []cell { return s.of(w.top().cells) }

// crossLane decodes an intrinsic that reads the active lanes, which come in ascending order.
func (d *decoder) crossLane(name string, o *operation) func(lanes []*item) {
	switch name {
	case "amdgcn.ballot":
		return o.ballot
	case "amdgcn.inverse.ballot":
		return func(lanes []*item) {
			mask := uniformValue(lanes, o.args[0])
			for _, w := range lanes {
				w.value(o.result)[0] = number(mask >> w.lane & 1)
			}
		}
	case "amdgcn.readfirstlane":
		return func(lanes []*item) { o.broadcast(lanes, lanes[0].value(o.args[0])...) }
	case "amdgcn.readlane":
		return o.readLane
	case "amdgcn.writelane":
		return o.writeLane
	case "amdgcn.update.dpp":
		return o.updateDPP
	case "amdgcn.ds.bpermute":
		return o.backwardPermute
	}
	return d.waveReduction(strings.TrimPrefix(name, "amdgcn.wave.reduce."), o)
}

func (o *operation) broadcast(lanes []*item, value ...cell) {
	for _, w := range lanes {
		copy(w.value(o.result), value)
	}
}

func requireUniform(lanes []*item, s slot) {
	for _, w := range lanes {
		if !slices.Equal(w.value(s), lanes[0].value(s)) {
			reject("an operand that must be uniform is not")
		}
	}
}

func uniformValue(lanes []*item, s slot) uint64 {
	requireUniform(lanes, s)
	return lanes[0].value(s)[0].known("a uniform operand")
}

func (o *operation) ballot(lanes []*item) {
	var mask uint64
	for _, w := range lanes {
		mask |= w.value(o.args[0])[0].known("a ballot") << w.lane
	}
	o.broadcast(lanes, number(mask))
}

func (o *operation) readLane(lanes []*item) {
	value, active := inLane(lanes, int(uniformValue(lanes, o.args[1])), o.args[0])
	if !active {
		reject("a readlane names an inactive lane")
	}
	o.broadcast(lanes, value...)
}

func (o *operation) writeLane(lanes []*item) {
	requireUniform(lanes, o.args[0])
	lane := uniformValue(lanes, o.args[1])
	if lane >= uint64(lanes[0].WaveSize) {
		reject("a writelane names a lane beyond the wave")
	}
	for _, w := range lanes {
		source := o.args[2]
		if uint64(w.lane) == lane {
			source = o.args[0]
		}
		copy(w.value(o.result), w.value(source))
	}
}

// waveReduction folds the lanes in order. The subtractions start from zero.
func (d *decoder) waveReduction(name string, o *operation) func(lanes []*item) {
	op := d.reducingOp(name, o)
	return func(lanes []*item) {
		total := lanes[0].value(o.args[0])[0]
		if strings.HasSuffix(name, "sub") {
			total = op.apply(cell{}, total, cell{})
		}
		for _, w := range lanes[1:] {
			total = op.apply(total, w.value(o.args[0])[0], cell{})
		}
		o.broadcast(lanes, total)
	}
}

// inLane returns a value as a lane has it, and whether that lane is active.
func inLane(lanes []*item, lane int, s slot) ([]cell, bool) {
	i := slices.IndexFunc(lanes, func(w *item) bool { return w.lane == lane })
	if i < 0 {
		return nil, false
	}
	return lanes[i].value(s), true
}

// backwardPermute reads zero from an inactive lane. Not every processor lets it leave a half of 32 lanes.
func (o *operation) backwardPermute(lanes []*item) {
	for _, w := range lanes {
		source := int(w.value(o.args[0])[0].known("a lane's address") / 4)
		if source/32 != w.lane/32 {
			reject("a permute leaves its half of the wave")
		}
		value, _ := inLane(lanes, source, o.args[1])
		clear(w.value(o.result))
		copy(w.value(o.result), value)
	}
}

const rowSize = 16

// rowSource returns the place in its row that a lane reads under a DPP control. It may be outside the row.
func rowSource(control, place int) int {
	switch n := control % rowSize; {
	case control < 0x100:
		return place&^3 | control>>(place%4*2)&3
	case control > 0x100 && control < 0x110:
		return place + n
	case control > 0x110 && control < 0x120:
		return place - n
	case control > 0x120 && control < 0x130:
		return (place + rowSize - n) % rowSize
	case control == 0x140:
		return place ^ 15
	case control == 0x141:
		return place ^ 7
	}
	reject("the DPP control %#x is not supported", control)
	return 0
}

func (o *operation) updateDPP(lanes []*item) {
	control, rows, banks := uniformValue(lanes, o.args[2]), uniformValue(lanes, o.args[3]), uniformValue(lanes, o.args[4])
	zeroes := uniformValue(lanes, o.args[5]) != 0
	for _, w := range lanes {
		result, place := w.value(o.result), w.lane%rowSize
		copy(result, w.value(o.args[0]))
		if rows>>(w.lane/rowSize)&1 == 0 || banks>>(place/4)&1 == 0 {
			continue
		}
		source := rowSource(int(control), place)
		if value, active := inLane(lanes, w.lane-place+source, o.args[1]); active && source >= 0 && source < rowSize {
			copy(result, value)
		} else if zeroes {
			clear(result)
		}
	}
}
