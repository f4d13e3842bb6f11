package intrinsic

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// execMask lowers the intrinsics that change EXEC or look past it, to pseudo-instructions that last
// until control flow is lowered.
func (c *call) execMask() bool {
	switch c.name {
	case "kill":
		c.kill(isa.SI_KILL)
	case "wqm.demote":
		c.kill(isa.SI_DEMOTE)
	case "ps.live":
		c.finish(c.ValueOf(isa.SI_LIVE_MASK, mir.S1, mir.Imm(1)))
	case "live.mask":
		c.finish(c.ValueOf(isa.SI_LIVE_MASK, mir.S1, mir.Imm(0)))
	case "wqm.vote":
		c.finish(c.ValueOf(isa.SI_WQM_VOTE, mir.S1, mir.Use(c.argAs(0, mir.S1))))
	case "softwqm":
		// Helper lanes compute everything up to the last instruction that needs them.
		c.finish(c.arg(0))
	case "wqm":
		c.markValue(isa.SI_WHOLE_QUAD, 1)
	case "strict.wqm":
		c.markValue(isa.SI_STRICT_WQM, 1)
	case "wwm", "strict.wwm":
		c.markValue(isa.SI_STRICT_WWM, 1)
	case "set.inactive", "set.inactive.chain.arg":
		c.markValue(isa.SI_SET_INACTIVE, 2)
	case "init.whole.wave":
		if c.Block != c.F.Blocks[0] || !c.F.ABI.StartsStack() || c.F.ABI.CallConv == ir.AMDGPUCSChainPreserve {
			c.fail("must be in the first block of a shader or an amdgpu_cs_chain function")
		}
		c.finish(c.ValueOf(isa.SI_INIT_WHOLE_WAVE, mir.S1))
	case "init.exec":
		c.Emit(isa.SI_INIT_EXEC, mir.Imm(c.imm(0)))
	case "init.exec.from.input":
		c.Emit(isa.SI_INIT_EXEC, mir.Use(c.argAs(0, mir.S32)), mir.Imm(c.imm(1)))
	default:
		operation, ok := strings.CutPrefix(c.name, "wave.reduce.")
		return ok && c.waveReduce(operation)
	}
	return true
}

func (c *call) kill(op isa.Op) {
	lives := c.argAs(0, mir.S1)
	if c.IsConst(lives, -1) {
		return
	}
	c.Emit(op, mir.Use(lives), mir.ImplicitDef(c.F.Exec()), mir.DeadSCC())
	c.F.Kills = true
}

// markValue passes some arguments of the result's type through a pseudo-instruction, as whole dwords.
func (c *call) markValue(op isa.Op, arguments int) {
	t := c.resultType()
	whole := mir.Dwords(t.Dwords())
	var sources []mir.Operand
	for i := range arguments {
		sources = append(sources, mir.Use(c.Join(whole, c.dwords(nil, c.argAs(i, t))...)))
	}
	c.finish(c.fromDwords(t, c.dwords(nil, c.ValueOf(op, whole, sources...))))
}

var reductions = [...]struct {
	name    string
	op      isa.Op
	isFloat bool
}{
	{"and", isa.G_AND, false}, {"or", isa.G_OR, false}, {"xor", isa.G_XOR, false},
	{"add", isa.G_ADD, false}, {"sub", isa.G_SUB, false},
	{"min", isa.G_SMIN, false}, {"max", isa.G_SMAX, false}, {"umin", isa.G_UMIN, false}, {"umax", isa.G_UMAX, false},
	{"fadd", isa.G_FADD, true}, {"fsub", isa.G_FSUB, true}, {"fmin", isa.G_FMINNUM, true}, {"fmax", isa.G_FMAXNUM, true},
}

func (c *call) waveReduce(operation string) bool {
	for _, r := range reductions {
		if r.name != operation {
			continue
		}
		bits := c.resultType().Bits()
		if !c.resultType().IsScalar() || bits > 64 || r.isFloat && bits != 32 {
			c.fail("takes integers of up to 64 bits and 32-bit floats")
		}
		t, extend := mir.Dwords((bits+31)/32), isa.G_ZEXT
		if r.op == isa.G_SMIN || r.op == isa.G_SMAX {
			extend = isa.G_SEXT
		}
		c.finish(c.Resize(extend, c.resultType(), c.reduce(r.op, c.Resize(extend, t, c.argAs(0, c.resultType())))))
		return true
	}
	return false
}

// reduce leaves to SI_WAVE_REDUCE only the operations that both ALUs do directly.
func (c *call) reduce(op isa.Op, x mir.Reg) mir.Reg {
	const iterative = 1
	t := c.Type(x)
	switch {
	case op == isa.G_SUB:
		return c.Same(op, c.Const(t, 0), c.reduce(isa.G_ADD, x))
	case op == isa.G_FSUB:
		return c.Same(op, c.Const(t, 0), c.reduce(isa.G_FADD, x))
	case t == mir.S64 && (op == isa.G_SMIN || op == isa.G_SMAX):
		return c.With(isa.G_XOR, c.reduce(op-isa.G_SMIN+isa.G_UMIN, c.With(isa.G_XOR, x, -1<<63)), -1<<63)
	case (op == isa.G_FMINNUM || op == isa.G_FMAXNUM) && c.F.ABI.IEEE:
		x = c.Same(isa.G_FCANONICALIZE, x)
	}
	return c.WaveReduce(op, x, c.imm(1) == iterative)
}
