package prepare

import (
	"math"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// floatIntrinsics lists the library's functions that are one intrinsic.
var floatIntrinsics = [...]struct {
	name, intrinsic string
	operands        int
	// double is set if the intrinsic exists for double too.
	double bool
}{
	{"sqrt", "sqrt", 1, true}, {"fabs", "fabs", 1, true}, {"floor", "floor", 1, true}, {"ceil", "ceil", 1, true},
	{"trunc", "trunc", 1, true}, {"rint", "rint", 1, true}, {"nearbyint", "nearbyint", 1, true}, {"round", "round", 1, true},
	{"fmin", "minnum", 2, true}, {"fmax", "maxnum", 2, true}, {"min", "minnum", 2, true}, {"max", "maxnum", 2, true},
	{"copysign", "copysign", 2, true}, {"fma", "fma", 3, true}, {"mad", "fmuladd", 3, true}, {"fmuladd", "fmuladd", 3, true},
	{"exp", "exp", 1, false}, {"exp2", "exp2", 1, false}, {"exp10", "exp10", 1, false},
	{"log", "log", 1, false}, {"log2", "log2", 1, false}, {"log10", "log10", 1, false},
	{"sin", "sin", 1, false}, {"cos", "cos", 1, false}, {"powr", "pow", 2, false},
}

// allLike reports whether there are n parameters, each of a type or of its element's.
func allLike(m *ir.Module, t ir.Type, params []ir.Type, n int) bool {
	for _, param := range params {
		if param != t && param != m.Scalar(t) {
			return false
		}
	}
	return len(params) == n
}

// widened returns the arguments with scalars repeated to the shape of the result.
func (c *libraryCall) widened() []ir.Value {
	for i, arg := range c.args {
		if t := c.m.WithScalar(c.in.Type, c.m.Scalar(c.f.TypeOf(arg))); t != c.f.TypeOf(arg) {
			c.args[i] = c.splat(t, arg)
		}
	}
	return c.args
}

// floating gives a new instruction the fast-math flags and the precision of the call.
func (c *libraryCall) floating(v ir.Value) ir.Value {
	in := c.f.Inst(v)
	in.Flags, in.Attachments = c.in.Flags&ir.FastMath, c.in.Attachments
	if c.approximate {
		in.Flags |= ir.ApproxFunc
	}
	return v
}

func (c *libraryCall) floatIntrinsic(name string, args ...ir.Value) ir.Value {
	return c.floating(c.intrinsic(name, c.in.Type, args...))
}

func (c *libraryCall) reciprocal(v ir.Value) ir.Value {
	scalar, bits := c.m.Scalar(c.in.Type), math.Float64bits(1)
	switch scalar {
	case ir.Half:
		bits = 0x3C00
	case ir.Float:
		bits = uint64(math.Float32bits(1))
	}
	one := c.m.FloatBits(scalar, bits)
	if scalar != c.in.Type {
		one = c.m.Splat(c.in.Type, one)
	}
	return c.floating(c.binary(ir.FDiv, one, v))
}

func floatFunction(m *ir.Module, name string, t ir.Type, params []ir.Type) func(*libraryCall) ir.Value {
	scalar := m.Scalar(t)
	if scalar != ir.Half && scalar != ir.Float && scalar != ir.Double {
		return nil
	}
	for _, row := range floatIntrinsics {
		if row.name == name && allLike(m, t, params, row.operands) && (row.double || scalar != ir.Double) {
			return func(c *libraryCall) ir.Value { return c.floatIntrinsic(row.intrinsic, c.widened()...) }
		}
	}
	switch {
	case name == "rsqrt" && allLike(m, t, params, 1):
		return func(c *libraryCall) ir.Value { return c.reciprocal(c.floatIntrinsic("sqrt", c.widened()...)) }
	case name == "recip" && allLike(m, t, params, 1):
		return func(c *libraryCall) ir.Value { return c.reciprocal(c.widened()[0]) }
	case name == "divide" && allLike(m, t, params, 2):
		return func(c *libraryCall) ir.Value { return c.floating(c.op(ir.FDiv, t, c.widened()...)) }
	case name == "clamp" && allLike(m, t, params, 3):
		return func(c *libraryCall) ir.Value {
			args := c.widened()
			return c.floatIntrinsic("minnum", c.floatIntrinsic("maxnum", args[0], args[1]), args[2])
		}
	case name == "ldexp" && len(params) == 2 && params[0] == t && allLike(m, m.WithScalar(t, ir.I32), params[1:], 1):
		return func(c *libraryCall) ir.Value { return c.floatIntrinsic("ldexp", c.widened()...) }
	}
	return nil
}

// signedness returns the first letter of the name of an integer intrinsic.
func (c *libraryCall) signedness() string {
	if c.signed {
		return "s"
	}
	return "u"
}

var integerFunctions = [...]struct {
	name     string
	operands int
	emit     func(c *libraryCall, t ir.Type, args []ir.Value) ir.Value
}{
	{"min", 2, bySignedness("min")},
	{"max", 2, bySignedness("max")},
	{"add_sat", 2, bySignedness("add.sat")},
	{"sub_sat", 2, bySignedness("sub.sat")},
	{"clamp", 3, func(c *libraryCall, t ir.Type, args []ir.Value) ir.Value {
		return c.intrinsic(c.signedness()+"min", t, c.intrinsic(c.signedness()+"max", t, args[0], args[1]), args[2])
	}},
	{"abs", 1, func(c *libraryCall, t ir.Type, args []ir.Value) ir.Value {
		if !c.signed {
			return args[0]
		}
		return c.intrinsic("abs", t, args[0], ir.False)
	}},
	{"popcount", 1, func(c *libraryCall, t ir.Type, args []ir.Value) ir.Value { return c.intrinsic("ctpop", t, args[0]) }},
	{"clz", 1, func(c *libraryCall, t ir.Type, args []ir.Value) ir.Value {
		return c.intrinsic("ctlz", t, args[0], ir.False)
	}},
	{"ctz", 1, func(c *libraryCall, t ir.Type, args []ir.Value) ir.Value {
		return c.intrinsic("cttz", t, args[0], ir.False)
	}},
	{"rotate", 2, func(c *libraryCall, t ir.Type, args []ir.Value) ir.Value {
		return c.intrinsic("fshl", t, args[0], args[0], args[1])
	}},
	{"mul24", 2, (*libraryCall).multiply24},
	{"mad24", 3, func(c *libraryCall, t ir.Type, args []ir.Value) ir.Value {
		return c.binary(ir.Add, c.multiply24(t, args), args[2])
	}},
	{"mul_hi", 2, (*libraryCall).multiplyHigh},
}

func bySignedness(name string) func(*libraryCall, ir.Type, []ir.Value) ir.Value {
	return func(c *libraryCall, t ir.Type, args []ir.Value) ir.Value {
		return c.intrinsic(c.signedness()+name, t, args...)
	}
}

func (c *libraryCall) multiply24(_ ir.Type, args []ir.Value) ir.Value {
	low := func(v ir.Value) ir.Value {
		if c.signed {
			return c.withConstant(ir.AShr, c.withConstant(ir.Shl, v, 8), 8)
		}
		return c.withConstant(ir.And, v, 1<<24-1)
	}
	return c.binary(ir.Mul, low(args[0]), low(args[1]))
}

func (c *libraryCall) multiplyHigh(t ir.Type, args []ir.Value) ir.Value {
	width, extend := c.m.Bits(c.m.Scalar(t)), ir.ZExt
	if c.signed {
		extend = ir.SExt
	}
	wide := c.m.WithScalar(t, c.m.IntType(2*width))
	product := c.binary(ir.Mul, c.op(extend, wide, args[0]), c.op(extend, wide, args[1]))
	return c.op(ir.Trunc, t, c.withConstant(ir.LShr, product, uint64(width)))
}

func integerFunction(m *ir.Module, name string, t ir.Type, params []ir.Type) func(*libraryCall) ir.Value {
	for _, row := range integerFunctions {
		if row.name == name && m.Scalar(t) >= ir.I8 && m.Scalar(t) <= ir.I64 && allLike(m, t, params, row.operands) {
			return func(c *libraryCall) ir.Value { return row.emit(c, t, c.widened()) }
		}
	}
	return nil
}

var atomicFunctions = [...]struct {
	name             string
	operands         int
	signed, unsigned ir.RMWOp
}{
	{"add", 1, ir.RMWAdd, ir.RMWAdd}, {"sub", 1, ir.RMWSub, ir.RMWSub}, {"xchg", 1, ir.RMWXchg, ir.RMWXchg},
	{"inc", 0, ir.RMWAdd, ir.RMWAdd}, {"dec", 0, ir.RMWSub, ir.RMWSub},
	{"min", 1, ir.RMWMin, ir.RMWUMin}, {"max", 1, ir.RMWMax, ir.RMWUMax},
	{"and", 1, ir.RMWAnd, ir.RMWAnd}, {"or", 1, ir.RMWOr, ir.RMWOr}, {"xor", 1, ir.RMWXor, ir.RMWXor},
	{"cmpxchg", 2, 0, 0},
}

// atomicFunction finds the atomics of OpenCL 1, which are relaxed and work within a device.
func atomicFunction(m *ir.Module, name string, t ir.Type, params []ir.Type) func(*libraryCall) ir.Value {
	prefix, name, _ := strings.Cut(name, "_")
	if prefix != "atomic" && prefix != "atom" || len(params) == 0 || m.Kind(params[0]) != ir.PointerKind {
		return nil
	}
	for _, row := range atomicFunctions {
		if row.name == name && (t == ir.I32 || t == ir.I64 || t == ir.Float && name == "xchg") && allLike(m, t, params[1:], row.operands) {
			return func(c *libraryCall) ir.Value {
				if c.signed {
					return c.relaxedAtomic(row.signed)
				}
				return c.relaxedAtomic(row.unsigned)
			}
		}
	}
	return nil
}

func (c *libraryCall) relaxedAtomic(operation ir.RMWOp) ir.Value {
	t := c.in.Type
	in := ir.Inst{Op: ir.AtomicRMW, RMW: operation, Type: t, Ordering: ir.Monotonic, Scope: ir.AgentScope}
	in.AlignLog2, in.Attachments = log2(c.m.SizeOf(t)), c.promise(0, ir.MDNoFineGrainedMemory)
	switch len(c.args) {
	case 1:
		return c.emit(in, c.args[0], c.m.Int(t, 1))
	case 2:
		return c.emit(in, c.args...)
	}
	in.Op, in.FailureOrdering, in.Type = ir.CmpXchg, ir.Monotonic, c.m.StructType([]ir.Type{t, ir.I1}, false)
	return c.member(c.emit(in, c.args...), 0)
}
