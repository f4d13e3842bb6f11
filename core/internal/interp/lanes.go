package interp

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

func isCrossLane(f *ir.Function) bool {
	name, _ := strings.CutPrefix(f.Intrinsic, "amdgcn.")
	switch name {
	case "ballot", "icmp", "inverse.ballot", "readfirstlane", "readlane", "writelane", "strict.wwm":
		return true
	}
	return laneMoves[name] != nil || isMatrix(name) || strings.HasPrefix(name, "wave.reduce.")
}

func (w *item) value(s slot) []cell { return s.of(w.top().cells) }

// crossLane decodes an intrinsic that reads the active lanes, which come in ascending order.
func (d *decoder) crossLane(name string, o *operation) func(lanes []*item) {
	switch name {
	case "ballot":
		return o.ballot(func(w *item) cell { return w.value(o.args[0])[0] })
	case "icmp":
		width := widthOf(d.module, o.args[0].typ)
		return o.ballot(func(w *item) cell {
			a, b, pred := w.value(o.args[0])[0], w.value(o.args[1])[0], ir.Pred(w.value(o.args[2])[0].lo)
			return cell{integerCompare(pred, 0, a.word, b.word, width).word, max(a.state, b.state)}
		})
	case "inverse.ballot":
		return func(lanes []*item) {
			mask := uniformValue(lanes, o.args[0])
			for _, w := range lanes {
				w.value(o.result)[0] = number(mask >> w.lane & 1)
			}
		}
	case "readfirstlane":
		return func(lanes []*item) { o.broadcast(lanes, lanes[0].value(o.args[0])...) }
	case "readlane":
		return o.readLane
	case "writelane":
		return o.writeLane
	case "strict.wwm":
		return d.wholeWave(o)
	}
	if move := laneMoves[name]; move != nil {
		return func(lanes []*item) {
			for _, w := range lanes {
				move(o, w, lanes)
			}
		}
	}
	if isMatrix(name) {
		return d.matrixProduct(name, o)
	}
	return d.waveReduction(strings.TrimPrefix(name, "wave.reduce."), o)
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

func (o *operation) ballot(vote func(w *item) cell) func(lanes []*item) {
	return func(lanes []*item) {
		var mask uint64
		for _, w := range lanes {
			mask |= vote(w).known("a ballot") << w.lane
		}
		o.broadcast(lanes, number(mask))
	}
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

// wholeWave decodes strict.wwm. What its operand is computed from, back to constants and calls of
// set.inactive, runs again in stand-ins for all the lanes of a wave.
func (d *decoder) wholeWave(o *operation) func(lanes []*item) {
	var inputs []*operation
	var steps []step
	seen := map[ir.Value]bool{}
	var visit func(v ir.Value)
	visit = func(v ir.Value) {
		if v.IsConst() || seen[v] {
			return
		}
		seen[v] = true
		in := d.source.Inst(v)
		source, name := d.operation(*in, d.source.Args(in), d.operand(v)), d.source.IntrinsicOf(in)
		switch {
		case name == "amdgcn.set.inactive" && source.values[2].IsConst():
			inputs = append(inputs, source)
			return
		case name == "" && !in.Op.IsBinary() && !in.Op.IsCast():
			reject("whole-wave code reads a value that inactive lanes do not have")
		}
		for _, arg := range source.values {
			visit(arg)
		}
		steps = append(steps, d.decodeStep(source))
	}
	visit(o.values[0])
	var all []*item
	return func(lanes []*item) {
		for len(all) < d.WaveSize {
			all = append(all, &item{machine: d.machine, lane: len(all), frames: []frame{{cells: slices.Clone(d.template)}}})
		}
		for _, input := range inputs {
			input.broadcast(all, all[0].value(input.args[2])...)
			for _, w := range lanes {
				copy(all[w.lane].value(input.result), w.value(input.args[1]))
			}
		}
		for _, s := range steps {
			if s.acrossLanes != nil {
				s.acrossLanes(all)
				continue
			}
			for _, w := range all {
				s.run(w, w.top().cells)
			}
		}
		for _, w := range lanes {
			copy(w.value(o.result), all[w.lane].value(o.args[0]))
		}
	}
}
