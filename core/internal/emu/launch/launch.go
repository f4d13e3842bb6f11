// Package launch reads and writes launch files: JSON that names a kernel, its grid and its
// arguments. Arguments come out as the little-endian bytes that the kernel sees. The reader is
// hand-written because it locates its errors and costs a fraction of encoding/json in wasm.
package launch

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/fp"
)

// Launch is one dispatch of a kernel.
type Launch struct {
	// Kernel may be empty if the module has only one.
	Kernel string
	// Grid counts workgroups, and Block the work-items of one.
	Grid, Block [3]int
	// LDS is the size in bytes of dynamic LDS.
	LDS  int
	Args []Arg
	// KernelPos, BlockPos and ArgsPos locate those members for messages.
	KernelPos, BlockPos, ArgsPos diag.Pos
}

// Kind says how an argument is passed.
type Kind uint8

const (
	Scalar Kind = iota // by value, written as one number
	Array              // by value, written as an array
	Buffer             // a pointer to global memory that holds Data
	LDS                // a pointer to LDSBytes of LDS
)

// Arg is one argument of a kernel.
type Arg struct {
	Kind     Kind
	Type     Type
	Data     []byte
	LDSBytes int
	Pos      diag.Pos
}

// Type is the name of an element type, such as "i32" or "f16".
type Type string

const typeNames = "i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64"

// Valid reports whether launch files have the type.
func (t Type) Valid() bool { return slices.Contains(strings.Fields(typeNames), string(t)) }

// Size returns the size of an element in bytes.
func (t Type) Size() int {
	width, _ := strconv.Atoi(strings.TrimLeft(string(t), "iubf"))
	return width / 8
}

// format returns nil for an integer type.
func (t Type) format() *fp.Format {
	switch t {
	case "f16":
		return fp.F16
	case "bf16":
		return fp.BF16
	case "f32":
		return fp.F32
	case "f64":
		return fp.F64
	}
	return nil
}

// Parse reads a launch file.
func Parse(text string) (l *Launch, failure *diag.Message) {
	l = &Launch{Grid: [3]int{1, 1, 1}}
	r := &reader{text: text}
	failure = diag.Catch(func() {
		start := r.pos()
		l.KernelPos, l.ArgsPos = start, start
		r.object(func(key string, pos diag.Pos) { r.member(l, key, pos) })
		if r.peek(); r.at < len(text) {
			r.unexpected("the end of the text")
		}
		if l.BlockPos == 0 {
			diag.Fail(start, `the launch has no "block": give the size of a workgroup, such as [64,1,1]`)
		}
	})
	if failure != nil {
		return nil, failure
	}
	return l, nil
}

func (r *reader) member(l *Launch, key string, pos diag.Pos) {
	switch key {
	case "kernel":
		l.KernelPos = r.pos()
		l.Kernel = r.string()
	case "grid":
		l.Grid = r.dimensions(key)
	case "block":
		l.BlockPos = r.pos()
		l.Block = r.dimensions(key)
	case "lds":
		l.LDS = r.count(key, 0)
	case "args":
		l.ArgsPos = r.pos()
		r.array(func() { l.Args = append(l.Args, r.argument(len(l.Args))) })
	default:
		diag.Fail(pos, `a launch has no %q; its keys are "kernel", "grid", "block", "lds" and "args"`, key)
	}
}

func (r *reader) count(key string, least int) int {
	pos, text := r.pos(), r.scalar()
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || int(n) < least {
		diag.Fail(pos, "%q needs a whole number from %d up to the limit of %d, not %s", key, least, math.MaxInt32, text)
	}
	return int(n)
}

func (r *reader) dimensions(key string) [3]int {
	sizes, given := [3]int{1, 1, 1}, 0
	r.array(func() {
		if given == len(sizes) {
			diag.Fail(r.pos(), "%q has more than three dimensions", key)
		}
		sizes[given] = r.count(key, 1)
		given++
	})
	return sizes
}

func (r *reader) argument(index int) Arg {
	arg := Arg{Pos: r.pos()}
	var contents, dataAt int
	r.object(func(key string, pos diag.Pos) {
		switch key {
		case "type":
			pos = r.pos()
			if arg.Type = Type(r.string()); !arg.Type.Valid() {
				diag.Fail(pos, "argument %d has the unknown type %q; the types are %s", index, arg.Type, typeNames)
			}
			return
		case "lds":
			arg.Kind, arg.LDSBytes = LDS, r.count(key, 0)
		case "buffer", "value":
			if r.peek() == '[' {
				arg.Kind = Array
			}
			if key == "buffer" {
				arg.Kind = Buffer
			}
			dataAt = r.at
			r.elements(arg.Kind, func() { r.scalar() }) // the type may yet follow
		default:
			diag.Fail(pos, `argument %d has the unknown key %q; the keys are "type", "value", "buffer" and "lds"`, index, key)
		}
		contents++
	})
	switch {
	case contents != 1:
		diag.Fail(arg.Pos, `argument %d needs exactly one of "value", "buffer" and "lds"`, index)
	case arg.Kind == LDS:
		return arg
	case arg.Type == "":
		diag.Fail(arg.Pos, `argument %d has no "type"; the types are %s`, index, typeNames)
	}
	data, size := reader{r.text, dataAt}, arg.Type.Size()
	data.elements(arg.Kind, func() {
		pos, text := data.pos(), data.scalar()
		code, ok := encode(arg.Type, size, text)
		if !ok {
			diag.Fail(pos, "argument %d: %s is not a value of type %s", index, text, arg.Type)
		}
		arg.appendCode(code, size)
	})
	return arg
}

func (r *reader) elements(kind Kind, element func()) {
	if kind == Scalar {
		element()
		return
	}
	r.array(element)
}

func encode(t Type, size int, text string) (code uint64, ok bool) {
	if format := t.format(); format != nil {
		x, err := strconv.ParseFloat(text, 64)
		if x != x {
			x = fp.NaN()
		}
		return format.Encode(x, fp.Nearest), err == nil
	}
	if t[0] == 'i' {
		n, err := strconv.ParseInt(text, 10, 8*size)
		return uint64(n), err == nil
	}
	code, err := strconv.ParseUint(text, 10, 8*size)
	return code, err == nil
}

// Append adds an element to the argument's data. The type must be able to hold the value.
func (a *Arg) Append(value float64) {
	code := uint64(int64(value))
	if format := a.Type.format(); format != nil {
		code = format.Encode(value, fp.Nearest)
	}
	a.appendCode(code, a.Type.Size())
}

func (a *Arg) appendCode(code uint64, size int) {
	for i := range size {
		a.Data = append(a.Data, byte(code>>(8*i)))
	}
}
