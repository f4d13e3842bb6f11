package verify

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// OperandCount fails unless a constant expression, an extractvalue or an insertvalue can have n operands.
func OperandCount(in *ir.Inst, n int) {
	least, open := 2, false
	switch {
	case in.Op == ir.FNeg || in.Op.IsCast():
		least = 1
	case in.Op == ir.Select || in.Op == ir.InsertElement || in.Op == ir.ShuffleVector:
		least = 3
	case in.Op == ir.GetElementPtr:
		least, open = 1, true
	case in.Op == ir.ExtractValue:
		open = true
	case in.Op == ir.InsertValue:
		least, open = 3, true
	}
	if n < least || n > least && !open {
		diag.Fail(in.Pos, "%s needs %d operands, not %d", in.Op, least, n)
	}
}

// MemberType returns the type that the indices of an extractvalue or an insertvalue select, or fails.
func MemberType(m *ir.Module, in *ir.Inst, t ir.Type, indices []ir.Value) ir.Type {
	for _, index := range indices {
		i, ok := m.IntValue(index)
		if !ok || !m.IsAggregate(t) || i >= m.Type(t).Len {
			diag.Fail(in.Pos, "%s has no member %d for %s to select", m.TypeString(t), i, in.Op)
		}
		t, _ = m.Member(t, i)
	}
	return t
}

// checker checks the types of one instruction or constant expression.
type checker struct {
	m    *ir.Module
	f    *ir.Function
	in   *ir.Inst
	args []ir.Value
}

// Types fails unless the types of an instruction's operands and result fit its opcode.
func Types(f *ir.Function, in *ir.Inst, args []ir.Value) {
	c := checker{f.Module, f, in, args}
	switch op := in.Op; {
	case op.IsTerminator():
		c.terminator()
	case op == ir.FNeg || op >= ir.FAdd && op <= ir.FRem:
		c.arithmetic(ir.FloatKind, "floats")
	case op.IsBinary():
		c.arithmetic(ir.IntKind, "integers")
	case op.IsCast():
		c.cast()
	case op <= ir.Phi:
		c.choice()
	case op <= ir.InsertValue:
		c.element()
	case op == ir.GetElementPtr:
		c.address()
	case op == ir.Call:
		c.call()
	default:
		c.memory()
	}
}

func (c *checker) arg(i int) ir.Type { return c.f.TypeOf(c.args[i]) }

func (c *checker) scalarKind(t ir.Type) ir.TypeKind { return c.m.Kind(c.m.Scalar(t)) }

// lanes returns the length of a vector type, and 0 for other types.
func (c *checker) lanes(t ir.Type) uint64 {
	if info := c.m.Type(t); info.Kind == ir.VectorKind {
		return info.Len
	}
	return 0
}

// need fails with "OP needs WHAT, not TYPE" unless ok.
func (c *checker) need(ok bool, what string, t ir.Type) {
	if !ok {
		c.fail(what, t)
	}
}

func (c *checker) fail(what string, t ir.Type) {
	diag.Fail(c.in.Pos, "%s needs %s, not %s", c.in.Op, what, c.m.TypeString(t))
}

func (c *checker) needType(i int, t ir.Type) {
	if c.arg(i) != t {
		c.fail("an operand of type "+c.m.TypeString(t), c.arg(i))
	}
}

func (c *checker) arithmetic(kind ir.TypeKind, what string) {
	c.need(c.scalarKind(c.in.Type) == kind, what, c.in.Type)
	for i := range c.args {
		c.needType(i, c.in.Type)
	}
}

func (c *checker) terminator() {
	switch c.in.Op {
	case ir.Ret:
		t := ir.Void
		if len(c.args) > 0 {
			t = c.arg(0)
		}
		if t != c.f.Result {
			diag.Fail(c.in.Pos, "this returns %s from a function of type %s", c.m.TypeString(t), c.m.TypeString(c.f.Result))
		}
	case ir.CondBr:
		c.needType(0, ir.I1)
	case ir.Switch:
		c.switchCases()
	}
}

func (c *checker) switchCases() {
	c.need(c.m.Kind(c.arg(0)) == ir.IntKind, "an integer", c.arg(0))
	cases := make([]ir.Value, 0, len(c.args)/2)
	for i := 2; i < len(c.args); i += 2 {
		if c.m.Const(c.args[i]).Kind != ir.ConstInt {
			diag.Fail(c.in.Pos, "the cases of a switch must be numbers")
		}
		cases = append(cases, c.args[i])
	}
	sorting.Ascending(cases)
	for i := 1; i < len(cases); i++ {
		if cases[i] == cases[i-1] {
			value, _ := c.m.SignedValue(cases[i])
			diag.Fail(c.in.Pos, "this switch has the case %d twice", value)
		}
	}
}

// castRules gives the kinds that each cast converts between, and the sign of the change in width.
var castRules = [...]struct {
	from, to ir.TypeKind
	growth   int
}{
	ir.Trunc:         {ir.IntKind, ir.IntKind, -1},
	ir.ZExt:          {ir.IntKind, ir.IntKind, 1},
	ir.SExt:          {ir.IntKind, ir.IntKind, 1},
	ir.FPTrunc:       {ir.FloatKind, ir.FloatKind, -1},
	ir.FPExt:         {ir.FloatKind, ir.FloatKind, 1},
	ir.FPToUI:        {ir.FloatKind, ir.IntKind, 0},
	ir.FPToSI:        {ir.FloatKind, ir.IntKind, 0},
	ir.UIToFP:        {ir.IntKind, ir.FloatKind, 0},
	ir.SIToFP:        {ir.IntKind, ir.FloatKind, 0},
	ir.PtrToInt:      {ir.PointerKind, ir.IntKind, 0},
	ir.PtrToAddr:     {ir.PointerKind, ir.IntKind, 0},
	ir.IntToPtr:      {ir.IntKind, ir.PointerKind, 0},
	ir.AddrSpaceCast: {ir.PointerKind, ir.PointerKind, 0},
}

func (c *checker) cast() {
	from, to := c.arg(0), c.in.Type
	fromKind, toKind := c.scalarKind(from), c.scalarKind(to)
	growth := int(c.m.Bits(to)) - int(c.m.Bits(from))
	var ok bool
	switch rule := castRules[c.in.Op]; {
	case c.in.Op != ir.BitCast:
		ok = fromKind == rule.from && toKind == rule.to && c.lanes(from) == c.lanes(to) &&
			(rule.growth == 0 || growth*rule.growth > 0) && (c.in.Op != ir.AddrSpaceCast || from != to)
	case fromKind == ir.PointerKind || toKind == ir.PointerKind:
		ok = c.m.Scalar(from) == c.m.Scalar(to) && growth == 0
	default:
		ok = c.m.Bits(to) > 0 && growth == 0
	}
	if !ok {
		diag.Fail(c.in.Pos, "%s cannot convert %s to %s", c.in.Op, c.m.TypeString(from), c.m.TypeString(to))
	}
}

func (c *checker) choice() {
	switch c.in.Op {
	case ir.ICmp:
		kind := c.scalarKind(c.arg(0))
		c.need(kind == ir.IntKind || kind == ir.PointerKind, "integers or pointers", c.arg(0))
		c.needType(1, c.arg(0))
	case ir.FCmp:
		c.need(c.scalarKind(c.arg(0)) == ir.FloatKind, "floats", c.arg(0))
		c.needType(1, c.arg(0))
	case ir.Select:
		condition := c.arg(0)
		perLane := c.m.Scalar(condition) == ir.I1 && c.lanes(condition) == c.lanes(c.in.Type)
		c.need(condition == ir.I1 || perLane, "a condition of one i1, or of one for each element", condition)
		c.needType(1, c.in.Type)
		c.needType(2, c.in.Type)
	case ir.Phi:
		for i := 0; i < len(c.args); i += 2 {
			c.needType(i, c.in.Type)
		}
	}
}

func (c *checker) element() {
	t := c.arg(0)
	switch c.in.Op {
	case ir.ExtractValue:
		return
	case ir.InsertValue:
		c.needType(1, MemberType(c.m, c.in, t, c.args[2:]))
		return
	}
	c.need(c.lanes(t) > 0, "a vector", t)
	last := c.arg(len(c.args) - 1)
	if c.in.Op == ir.ShuffleVector {
		c.needType(1, t)
		c.need(c.lanes(last) > 0 && c.m.Scalar(last) == ir.I32, "a mask that is a vector of i32", last)
		c.shuffleMask(2 * c.lanes(t))
		return
	}
	c.need(c.m.Kind(last) == ir.IntKind, "an integer index", last)
	if c.in.Op == ir.InsertElement {
		c.needType(1, c.m.Scalar(t))
	}
}

func (c *checker) shuffleMask(choices uint64) {
	if !c.args[2].IsConst() || c.m.Const(c.args[2]).Kind == ir.ConstExpr {
		diag.Fail(c.in.Pos, "the mask of a shufflevector must be a constant")
	}
	for _, v := range c.m.ConstArgs(c.m.Const(c.args[2])) {
		if index, ok := c.m.IntValue(v); !c.m.IsUndef(v) && (!ok || index >= choices) {
			diag.Fail(c.in.Pos, "each element of this mask must be poison or a number below %d", choices)
		}
	}
}

func (c *checker) address() {
	c.need(c.scalarKind(c.arg(0)) == ir.PointerKind, "a pointer", c.arg(0))
	c.need(c.m.Scalar(c.in.Type) == c.m.Scalar(c.arg(0)), "a result like its pointer", c.in.Type)
	t := c.in.Elem
	c.need(c.m.Type(t).Sized || len(c.args) == 1, "a type that has a size", t)
	for i := 1; i < len(c.args); i++ {
		index := c.arg(i)
		c.need(c.scalarKind(index) == ir.IntKind, "integer indices", index)
		c.need(c.lanes(index) == 0 || c.lanes(index) == c.lanes(c.in.Type), "vectors of one length", index)
		switch info := c.m.Type(t); {
		case i == 1:
		case info.Kind == ir.StructKind:
			field, ok := c.m.SplatValue(c.args[i])
			if !ok || field >= info.Len {
				diag.Fail(c.in.Pos, "an index into %s must be a constant below %d", c.m.TypeString(t), info.Len)
			}
			t = info.Fields[field]
		default:
			c.need(info.Kind == ir.ArrayKind || info.Kind == ir.VectorKind, "an array, a vector or a struct to index", t)
			t = info.Elem
		}
	}
}

func (c *checker) call() {
	signature := c.m.Type(c.in.Elem)
	given, wanted := len(c.args)-1, len(signature.Fields)
	if given < wanted || given > wanted && !signature.Variadic {
		diag.Fail(c.in.Pos, "this call has %d arguments, but its type %s has %d", given, c.m.TypeString(c.in.Elem), wanted)
	}
	for i, t := range signature.Fields {
		c.needType(i+1, t)
	}
	c.need(c.in.Type == ir.Void || c.in.Type == ir.Token || c.m.Type(c.in.Type).Sized, "a result that has a size", c.in.Type)
	for i, attrs := range c.m.CallSite(c.in.Site).Args {
		c.need(!attrs.Has(ir.ByVal) || c.m.Kind(c.arg(i+1)) == ir.PointerKind, "a pointer for byval", c.arg(i+1))
	}
}

func (c *checker) memory() {
	in := c.in
	pointer, accessed := 0, in.Type
	switch in.Op {
	case ir.Alloca:
		c.need(c.m.Kind(c.arg(0)) == ir.IntKind, "an integer count", c.arg(0))
		c.need(c.m.Type(in.Elem).Sized, "a type that has a size", in.Elem)
		return
	case ir.Fence:
		c.forbid(in.Ordering < ir.Acquire, "unordered or monotonic")
		return
	case ir.Load:
		c.forbid(in.Ordering == ir.Release || in.Ordering == ir.AcqRel, "release or acq_rel")
	case ir.Store:
		pointer, accessed = 1, c.arg(0)
		c.forbid(in.Ordering == ir.Acquire || in.Ordering == ir.AcqRel, "acquire or acq_rel")
	case ir.AtomicRMW:
		c.forbid(in.Ordering == ir.Unordered, "unordered")
		if in.RMW.IsFloat() {
			c.need(c.scalarKind(accessed) == ir.FloatKind, "floats for this operation", accessed)
		} else {
			c.need(in.RMW == ir.RMWXchg || c.m.Kind(accessed) == ir.IntKind, "an integer for this operation", accessed)
		}
	case ir.CmpXchg:
		accessed = c.arg(1)
		c.forbid(in.Ordering == ir.Unordered || in.FailureOrdering == ir.Unordered, "unordered")
		c.need(c.m.Kind(accessed) == ir.IntKind || c.m.Kind(accessed) == ir.PointerKind, "an integer or a pointer", accessed)
		c.needType(2, accessed)
	}
	c.need(c.m.Kind(c.arg(pointer)) == ir.PointerKind, "a pointer", c.arg(pointer))
	c.need(c.m.Type(accessed).Sized, "a type that has a size", accessed)
	if width := c.m.Bits(accessed); in.Ordering != ir.NotAtomic {
		c.need(width >= 8 && bits.OnesCount32(width) == 1, "1, 2, 4, 8 or 16 bytes to be atomic", accessed)
	}
}

func (c *checker) forbid(has bool, orderings string) {
	if has {
		diag.Fail(c.in.Pos, "the ordering of a %s cannot be %s", c.in.Op, orderings)
	}
}
