package launch

import (
	"math"
	"strconv"
)

// String returns the launch as a file that Parse reads back, with one argument on each line.
func (l *Launch) String() string {
	out := appendString([]byte("{\n  \"kernel\": "), l.Kernel)
	out = appendDimensions(append(out, ",\n  \"grid\": "...), l.Grid)
	out = appendDimensions(append(out, ",\n  \"block\": "...), l.Block)
	if l.LDS > 0 {
		out = strconv.AppendInt(append(out, ",\n  \"lds\": "...), int64(l.LDS), 10)
	}
	out = appendArgs(append(out, ",\n  \"args\": ["...), l.Args, "\n    ")
	return string(append(out, "\n  ]\n}\n"...))
}

// Result returns what a finished run prints: the arguments as it left them, and its two counts.
func Result(args []Arg, executed, cycles int64) string {
	out := appendArgs([]byte(`{"args": [`), args, "")
	out = strconv.AppendInt(append(out, `], "executed": `...), executed, 10)
	out = strconv.AppendInt(append(out, `, "cycles": `...), cycles, 10)
	return string(append(out, "}\n"...))
}

func appendDimensions(out []byte, sizes [3]int) []byte {
	for i, size := range sizes {
		out = strconv.AppendInt(append(out, "[,,"[i]), int64(size), 10)
	}
	return append(out, ']')
}

func appendArgs(out []byte, args []Arg, indent string) []byte {
	for i := range args {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(appendArg(append(out, indent...), &args[i]), '}')
	}
	return out
}

func appendArg(out []byte, arg *Arg) []byte {
	if arg.Kind == LDS {
		return strconv.AppendInt(append(out, `{"lds": `...), int64(arg.LDSBytes), 10)
	}
	out = appendString(append(out, `{"type": `...), string(arg.Type))
	out = append(out, [...]string{Scalar: `, "value": `, Array: `, "value": [`, Buffer: `, "buffer": [`}[arg.Kind]...)
	size := arg.Type.Size()
	for at := 0; at < len(arg.Data); at += size {
		if at > 0 {
			out = append(out, ',')
		}
		out = appendElement(out, arg.Type, arg.Data[at:at+size])
	}
	if arg.Kind == Scalar {
		return out
	}
	return append(out, ']')
}

func appendElement(out []byte, t Type, data []byte) []byte {
	var code uint64
	for i, b := range data {
		code |= uint64(b) << (8 * i)
	}
	if format := t.format(); format != nil {
		return appendFloat(out, format.Decode(code))
	}
	quote := ""
	if len(data) == 8 {
		quote = `"` // JavaScript's numbers hold only 53 bits
	}
	out = append(out, quote...)
	if unused := 64 - 8*len(data); t[0] == 'i' {
		out = strconv.AppendInt(out, int64(code<<unused)>>unused, 10)
	} else {
		out = strconv.AppendUint(out, code, 10)
	}
	return append(out, quote...)
}

func appendFloat(out []byte, x float64) []byte {
	switch {
	case x != x:
		return append(out, `"nan"`...)
	case math.IsInf(x, 1):
		return append(out, `"inf"`...)
	case math.IsInf(x, -1):
		return append(out, `"-inf"`...)
	case x == math.Trunc(x) && math.Abs(x) < 1e15:
		return strconv.AppendFloat(out, x, 'f', 1, 64) // the point keeps the sign of -0.0
	}
	return strconv.AppendFloat(out, x, 'g', -1, 64)
}
