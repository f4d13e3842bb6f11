package emu

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/emu/fp"
	"github.com/gfxc/gfxc/core/internal/target"
)

type atomicKind uint8

const (
	arithmetic atomicKind = iota // the instruction's ALU operation
	swap
	compareSwap
	increment
	decrement
	subtractIfEnough
	subtractToZero
	maskOr
)

// atomic is the read-modify-write that a memory instruction does.
type atomic struct {
	kind atomicKind
	// operands is how many values each lane sends.
	operands int
	element  alu.Type
}

// atomics maps the stems of atomic opcodes to their kind, or to a vector opcode's stem. Where the
// opcode names no type, letter starts it.
var atomics = [...]struct {
	stem       string
	kind       atomicKind
	arithmetic string
	letter     string
}{
	{"add", arithmetic, "add", "u"}, {"pk_add", arithmetic, "add", "f"},
	{"sub", arithmetic, "sub", "u"}, {"rsub", arithmetic, "subrev", "u"},
	{"and", arithmetic, "and", "b"}, {"or", arithmetic, "or", "b"}, {"xor", arithmetic, "xor", "b"},
	{"min", arithmetic, "min", "u"}, {"max", arithmetic, "max", "u"},
	{"smin", arithmetic, "min", "i"}, {"smax", arithmetic, "max", "i"},
	{"umin", arithmetic, "min", "u"}, {"umax", arithmetic, "max", "u"},
	{"fmin", arithmetic, "min", "f"}, {"fmax", arithmetic, "max", "f"},
	{"swap", swap, "", "b"}, {"wrxchg", swap, "", "b"},
	{"cmpswap", compareSwap, "", "b"}, {"fcmpswap", compareSwap, "", "f"},
	{"cmpst", compareSwap, "", "b"}, {"cmpstore", compareSwap, "", "b"},
	{"inc", increment, "", "u"}, {"dec", decrement, "", "u"},
	{"cond_sub", subtractIfEnough, "", "u"}, {"csub", subtractToZero, "", "u"}, {"sub_clamp", subtractToZero, "", "u"},
	{"mskor", maskOr, "", "b"},
}

// atomicOperation reads the end of an atomic's opcode, such as "smin_x2", "add_f32" or "pk_add_bf16".
func (d *decoder) atomicOperation(name string) {
	stem, width, typeName := name, "32", ""
	if at := strings.LastIndexByte(name, '_'); at >= 0 {
		if _, typed := alu.ParseType(name[at+1:], d.m.target); typed {
			stem, typeName = name[:at], name[at+1:]
		} else if name[at+1:] == "x2" {
			stem, width = name[:at], "64"
		}
	}
	for _, row := range atomics {
		if row.stem != stem {
			continue
		}
		if typeName == "" {
			typeName = row.letter + width
		}
		op := &atomic{kind: row.kind, operands: 1}
		op.element, _ = alu.ParseType(typeName, d.m.target)
		if row.kind == compareSwap || row.kind == maskOr {
			op.operands = 2
		}
		if row.kind == arithmetic {
			d.lookup(row.arithmetic+"_"+typeName, false)
		}
		d.access.atomic, d.access.move, d.access.size = op, (*wave).modify, 4*dwordsOf(op.element.Bits)
		return
	}
	d.notEmulated()
}

// modify does one lane's atomic, and returns the old value to it if the instruction has a result.
func (w *wave) modify(in *inst, lane, _ int) {
	a := in.access
	width := uint(8 * a.size)
	x, y := w.item(&a.data[0], lane, 0, width), uint64(0)
	switch {
	case a.atomic.operands == 1:
	case in.is(lds):
		y = w.item(&a.data[1], lane, 0, width)
	default:
		y = w.item(&a.data[0], lane, 1, width)
	}
	data := w.locate(a, lane, 0, 0, a.size)
	old := littleEndian(data)
	putLittleEndian(data, w.updated(in, old, x, y))
	if in.dst.count != 0 {
		w.setItem(&in.dst.operand, lane, 0, width, old)
	}
}

func (w *wave) updated(in *inst, old, x, y uint64) uint64 {
	op := in.access.atomic
	switch op.kind {
	case arithmetic:
		return w.atomicArithmetic(in, old, x)
	case compareSwap:
		if format := op.element.Float; format == nil && old != y || format != nil && format.Decode(old) != format.Decode(y) {
			return old
		}
	case increment:
		if old >= x {
			return 0
		}
		return old + 1
	case decrement:
		if old != 0 && old <= x {
			return old - 1
		}
	case subtractIfEnough:
		if old >= x {
			return old - x
		}
		return old
	case subtractToZero:
		return old - min(old, x)
	case maskOr:
		return old&^x | y
	}
	return x
}

// atomicArithmetic rounds floats to nearest. LDS follows the wave's denormal modes; other memory
// keeps denormals, but for the f32 addition of some chips.
func (w *wave) atomicArithmetic(in *inst, old, x uint64) uint64 {
	const denormals = 15 << alu.ModeDenormal32
	env := alu.Env{Mode: denormals}
	if in.is(lds) {
		env.Mode &= w.mode
	} else if in.op.Dst.Float == fp.F32 && strings.Contains(in.Opcode, "add") && !w.target.Has(target.AtomicFAddDenormals) {
		env.Mode = 0
	}
	// The second lane of the ALU takes the high halves of a packed pair.
	w.sources[0][0], w.sources[1][0], w.sources[0][1], w.sources[1][1] = old, x, old>>16, x>>16
	result := &w.results[0]
	if in.op.Dst.Bits == 16 {
		in.op.Apply(env, result, &w.sources, 3, 0)
		return result[0] | result[1]<<16
	}
	in.op.Apply(env, result, &w.sources, 1, 0)
	return result[0]
}
