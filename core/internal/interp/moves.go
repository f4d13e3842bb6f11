package interp

// laneMoves are the intrinsics that give each lane the value of another. Each sets one lane's result.
var laneMoves = map[string]func(o *operation, w *item, lanes []*item){
	"update.dpp":  (*operation).updateDPP,
	"ds.bpermute": (*operation).backwardPermute,
	"ds.swizzle":  (*operation).swizzle,
	"mov.dpp8": func(o *operation, w *item, lanes []*item) {
		o.take(w, lanes, w.lane&^7|o.control(w, 1)>>(w.lane%8*3)&7, 0, true)
	},
	"permlane16":  func(o *operation, w *item, lanes []*item) { o.permuteRow(w, lanes, w.lane) },
	"permlanex16": func(o *operation, w *item, lanes []*item) { o.permuteRow(w, lanes, w.lane^rowSize) },
}

const (
	rowSize = 16
	noLane  = -1
)

func (o *operation) control(w *item, arg int) int {
	return int(w.value(o.args[arg])[0].known("the choice of a lane"))
}

// take gives a lane an argument as another lane has it. If that is not active, the result becomes zero
// or stays as it is.
func (o *operation) take(w *item, lanes []*item, from, arg int, zeroes bool) {
	if value, active := inLane(lanes, from, o.args[arg]); active {
		copy(w.value(o.result), value)
	} else if zeroes {
		clear(w.value(o.result))
	}
}

// backwardPermute stays in a half of 32 lanes, since not every processor lets it leave one.
func (o *operation) backwardPermute(w *item, lanes []*item) {
	source := o.control(w, 0) / 4
	if source/32 != w.lane/32 {
		reject("a permute leaves its half of the wave")
	}
	o.take(w, lanes, source, 1, true)
}

func (o *operation) swizzle(w *item, lanes []*item) {
	const quads, others = 0x8000, 0x8100
	pattern := o.control(w, 1)
	source := (w.lane&(32|pattern&31) | pattern>>5&31) ^ pattern>>10&31
	if pattern >= others {
		reject("the swizzle %#x is not supported", pattern)
	} else if pattern >= quads {
		source = dppSource(pattern-quads, w.lane)
	}
	o.take(w, lanes, source, 0, true)
}

// permuteRow reads from the row that holds some lane.
func (o *operation) permuteRow(w *item, lanes []*item, row int) {
	if o.control(w, 4) != 0 {
		reject("a permlane reads inactive lanes")
	}
	selectors := uniformValue(lanes, o.args[2]) | uniformValue(lanes, o.args[3])<<32
	copy(w.value(o.result), w.value(o.args[0]))
	o.take(w, lanes, row&^(rowSize-1)|int(selectors>>(w.lane%rowSize*4)&15), 1, o.control(w, 5) != 0)
}

func (o *operation) updateDPP(w *item, lanes []*item) {
	copy(w.value(o.result), w.value(o.args[0]))
	if o.control(w, 3)>>(w.lane/rowSize)&1 != 0 && o.control(w, 4)>>(w.lane%rowSize/4)&1 != 0 {
		o.take(w, lanes, dppSource(o.control(w, 2), w.lane), 1, o.control(w, 5) != 0)
	}
}

// dppSource returns the lane that another reads under a DPP control.
func dppSource(control, lane int) int {
	place, n := lane%rowSize, control%rowSize
	switch {
	case control < 0x100:
		return lane&^3 | control>>(lane%4*2)&3
	case control > 0x100 && control < 0x110:
		place += n
	case control > 0x110 && control < 0x120:
		place -= n
	case control > 0x120 && control < 0x130:
		place = (place + rowSize - n) % rowSize
	case control == 0x140:
		place ^= 15
	case control == 0x141:
		place ^= 7
	case control >= 0x150 && control < 0x160:
		place = n
	case control >= 0x160 && control < 0x170:
		place ^= n
	default:
		reject("the DPP control %#x is not supported", control)
	}
	if place < 0 || place >= rowSize {
		return noLane
	}
	return lane&^(rowSize-1) + place
}
