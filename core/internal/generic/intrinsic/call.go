package intrinsic

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// call is a call of an intrinsic while it is lowered.
type call struct {
	*rewrite.Builder
	memo *memo
	in   *mir.Instr
	// name has no "llvm.amdgcn." or "llvm." before it, and no types after it.
	name          string
	results, args []mir.Operand
}

func (c *call) fullName() string { return "llvm." + c.F.NameOf(c.in.Ops[len(c.results)]) }

func (c *call) has(feature target.Feature) bool { return c.F.Target.Has(feature) }

// fail abandons the compile with a sentence whose subject is the intrinsic.
func (c *call) fail(predicate string) { diag.Fail(c.in.Pos, "%s %s", c.fullName(), predicate) }

// check fails unless a condition on the call's types holds.
func (c *call) check(ok bool) {
	if !ok {
		c.fail("is called with the wrong types")
	}
}

// requireOneOf fails, naming the processors that would do, unless the target is among them.
func (c *call) requireOneOf(processors target.Set) {
	if c.F.Target.Is(processors) {
		return
	}
	c.check(processors != 0)
	c.fail("is not supported on " + c.F.Target.Name + "; it needs " + describe(processors))
}

// describe names a set of processors, and gives a long run of them by its ends.
func describe(processors target.Set) string {
	var runs, run []string
	flush := func() {
		if len(run) > 3 {
			run = []string{run[0] + " to " + run[len(run)-1]}
		}
		runs, run = append(runs, run...), nil
	}
	for i, p := range target.Processors() {
		if processors>>i&1 == 0 && !p.IsGeneric() {
			flush()
		} else if !p.IsGeneric() {
			run = append(run, p.Name)
		}
	}
	flush()
	last := len(runs) - 1
	if last == 0 {
		return runs[0]
	}
	return strings.Join(runs[:last], ", ") + " or " + runs[last]
}

// require fails unless the target has an instruction, or a twin of it.
func (c *call) require(op isa.Op) { c.requireOneOf(op.Targets() | op.For(c.F.Target).Targets()) }

func (c *call) operand(i int) mir.Operand {
	c.check(i < len(c.args))
	return c.args[i]
}

// arg returns an argument of any type. One that came as an immediate is an s32.
func (c *call) arg(i int) mir.Reg {
	o := c.operand(i)
	if o.IsImm() {
		return c.Const(mir.S32, o.Imm)
	}
	c.check(o.IsUse())
	return o.Reg
}

// argAs returns the bits of an argument as a type, whose size it must have.
func (c *call) argAs(i int, t mir.Type) mir.Reg {
	x := c.arg(i)
	c.check(c.Type(x).Bits() == t.Bits())
	return c.Cast(t, x)
}

// pointer returns an argument that points into an address space.
func (c *call) pointer(i, space int) mir.Reg {
	x := c.arg(i)
	c.check(c.Type(x).IsPointer() && c.Type(x).Space() == space)
	return x
}

// imm returns an argument that must be a constant, sign-extended.
func (c *call) imm(i int) int64 {
	if o := c.operand(i); o.IsImm() {
		return o.Imm
	}
	v, ok := c.ConstOf(c.arg(i))
	if !ok {
		diag.Fail(c.in.Pos, "argument %d of %s must be a constant", i+1, c.fullName())
	}
	return v
}

// flag returns a constant boolean argument as 0 or 1.
func (c *call) flag(i int) int64 { return c.imm(i) & 1 }

// resultType returns the type of the first result.
func (c *call) resultType() mir.Type {
	c.check(len(c.results) > 0)
	return c.Type(c.results[0].Reg)
}

// machine inserts an instruction that the target must have. The caller sets its fields and then visits it.
func (c *call) machine(op isa.Op, operands ...mir.Operand) *mir.Instr {
	c.require(op)
	in := c.Machine(op, operands...)
	in.Flags = c.Flags
	return in
}

// def returns the operand for a new result.
func (c *call) def(t mir.Type) mir.Operand { return mir.Def(c.F.NewValue(t)) }

// value visits a finished instruction, and returns what stands for its first result.
func (c *call) value(in *mir.Instr) mir.Reg {
	c.Visit(in)
	return c.Resolve(in.Dst())
}

// compute returns the result of an instruction whose fields keep their defaults.
func (c *call) compute(op isa.Op, t mir.Type, sources ...mir.Reg) mir.Reg {
	c.require(op)
	return c.Instruction(op, t, sources...)
}

// setM0 must come directly before the instruction that reads M0.
func (c *call) setM0(x mir.Reg) { c.Copy(mir.M0, mir.Use(x)) }

// finish replaces the call. Each value must have the size of its result. A family need not call it for
// an intrinsic that has no result.
func (c *call) finish(values ...mir.Reg) {
	c.check(len(values) == len(c.results))
	for i, x := range values {
		t := c.Type(c.results[i].Reg)
		c.check(c.Type(x).Bits() == t.Bits())
		c.Forward(c.results[i].Reg, c.Cast(t, x))
	}
	c.Replace(c.in)
}

// dwords returns a value of any type as s32s. The last may have undefined high bits.
func (c *call) dwords(dst []mir.Reg, x mir.Reg) []mir.Reg {
	if t := c.Type(x); t.Bits()%32 != 0 {
		c.check(t.Bits() <= mir.MaxBits-31)
		x = c.Op(isa.G_ANYEXT, mir.Scalar(32*t.Dwords()), c.Cast(mir.Scalar(t.Bits()), x))
	}
	return c.Split(dst, mir.S32, x)
}

// fromDwords is the inverse of dwords.
func (c *call) fromDwords(t mir.Type, dwords []mir.Reg) mir.Reg {
	if t.Bits()%32 == 0 {
		return c.Join(t, dwords...)
	}
	return c.Cast(t, c.Op(isa.G_TRUNC, mir.Scalar(t.Bits()), c.Join(mir.Scalar(32*len(dwords)), dwords...)))
}

func (c *call) tuple(dwords []mir.Reg) mir.Reg { return c.Join(mir.Dwords(len(dwords)), dwords...) }

func (c *call) zeros(dwords int) mir.Reg {
	list := make([]mir.Reg, dwords)
	for i := range list {
		list[i] = c.Int(0)
	}
	return c.tuple(list)
}

// resized returns a copy of some dwords, cut short or padded with undefined ones.
func (c *call) resized(dwords []mir.Reg, n int) []mir.Reg {
	list := make([]mir.Reg, n)
	for i := copy(list, dwords); i < n; i++ {
		list[i] = c.Undef(mir.S32)
	}
	return list
}

// integer returns an argument that must be a scalar.
func (c *call) integer(i int) mir.Reg {
	x := c.arg(i)
	c.check(c.Type(x).IsScalar())
	return x
}

// text returns an argument that is a metadata string.
func (c *call) text(i int) string {
	c.check(c.operand(i).Kind == mir.KindText)
	return c.F.NameOf(c.args[i])
}

// float returns an argument that has the size of a half, a float or a double.
func (c *call) float(i int) mir.Reg {
	x := c.arg(i)
	c.check(c.Type(x) == mir.S16 || c.Type(x) == mir.S32 || c.Type(x) == mir.S64)
	return x
}

func (c *call) dword(i int) mir.Operand { return mir.Use(c.argAs(i, mir.S32)) }
