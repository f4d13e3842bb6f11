package intrinsic

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// spelled returns the rows of an intrinsic whose name is that of its instruction, given the endings that
// the opcode may have. They are kept, since such calls come in long runs.
func (c *call) spelled(args string, endings ...string) []direct {
	memo := c.memo
	if memo.name == c.name {
		return memo.rows
	}
	memo.name, memo.rows = c.name, memo.rows[:0]
	stem := "V_" + strings.ToUpper(strings.ReplaceAll(c.name, ".", "_"))
	cut := strings.LastIndexByte(stem, '_')
	for _, ending := range endings {
		// Some opcodes have no underscore before the type of their inputs.
		for _, name := range [...]string{stem, stem[:cut] + stem[cut+1:]} {
			if op := isa.Lookup(name + ending); op != 0 {
				memo.rows = append(memo.rows, direct{c.name, op, args})
			}
		}
	}
	return memo.rows
}

func (c *call) fromSpellings(args string, endings ...string) bool {
	return c.fromRows(c.spelled(args, endings...))
}

var waveEndings = []string{"_twoaddr_w32", "_twoaddr_w64", "_w32_twoaddr", "_w64_twoaddr"}

func (c *call) matrix() bool {
	family, rest, _ := strings.Cut(c.name, ".")
	switch integers := strings.HasPrefix(rest, "i32"); {
	case family == "mfma" && strings.HasSuffix(rest, "f8f6f4"):
		return c.scaledProduct()
	case family == "mfma":
		row := c.choose(c.spelled("012zag", "_e64"))
		if row != nil {
			c.accumulate(row.op, row.args, c.arg)
		}
		return row != nil
	case family == "smfmac":
		return c.fromSpellings("01o2za", "_e64")
	case family == "swmmac" && integers:
		return c.fromSpellings("n0N1oic", waveEndings...)
	case family == "swmmac":
		return c.fromSpellings("01oi", waveEndings...)
	case family != "wmma":
		return false
	case integers:
		return c.fromSpellings("n0N12c", waveEndings...)
	case strings.HasPrefix(rest, "f32"):
		return c.fromSpellings("012", waveEndings...)
	case c.has(target.GFX12Insts) && c.flag(3) != 0:
		c.fail("packs its results on " + c.F.Target.Name + ", so its last argument must be false")
	}
	return c.fromSpellings("012h", waveEndings...)
}

// manyAccumulators is the dwords of accumulators in one loop from which they are better off in AGPRs.
const manyAccumulators = 128

// prefersAGPRs decides where a function's matrix instructions accumulate. VGPRs save moves, but only
// 256 of them can be named, so a function that may have more and has use for them takes AGPRs.
func prefersAGPRs(f *mir.Func) bool {
	t := f.Target
	if !t.Has(target.GFX90AInsts) {
		return t.Has(target.AGPRs)
	}
	if f.ABI.MinWaves > 1 {
		return false
	}
	for _, b := range f.Blocks {
		carried := 0
		for phi := b.First; phi.IsPhi(); phi = phi.Next {
			carried += f.TypeOf(phi.Dst()).Dwords()
		}
		if carried >= manyAccumulators {
			return true
		}
	}
	return false
}

// accumulate lowers an MFMA. A long result may not overlap its sources unless it is the accumulator
// itself, which is what a chain of them wants.
func (c *call) accumulate(op isa.Op, args string, register func(int) mir.Reg) {
	plain, tied := isa.FormVGPR, isa.FormMacVGPR
	if c.memo.inAGPRs {
		plain, tied = isa.FormE64, isa.FormMac
	}
	fromZero := !c.has(target.MFMAInlineLiteralBug) && c.isZero(c.arg(2))
	if op = op.In(plain); !fromZero && op.In(tied) != 0 {
		op = op.In(tied)
	}
	in := c.build(op, args, register)
	if fromZero {
		*in.Operand(isa.Src2) = mir.Imm(0)
	}
	c.finishWith(in)
}

func (c *call) isZero(x mir.Reg) bool {
	vector := c.Def(x, isa.G_BUILD_VECTOR)
	if vector == nil {
		return c.IsConst(x, 0)
	}
	for _, element := range vector.Ops[1:] {
		if !c.IsConst(element.Reg, 0) {
			return false
		}
	}
	return true
}

// formatBits gives the size of an element for each value of cbsz and blgp: fp8, bf8, fp6, bf6 and fp4.
var formatBits = [...]int{8, 8, 6, 6, 4}

// scaledProduct has an opcode for each pair of element sizes. A matrix may come with dwords to spare.
func (c *call) scaledProduct() bool {
	shape, ok := strings.CutPrefix(strings.TrimSuffix(c.name, ".f8f6f4"), "mfma.scale.f32.")
	if !ok {
		return false
	}
	c.check(len(c.args) == 9)
	name, args := "V_MFMA_SCALE_F32_", "012zgxAyE"
	if c.IsConst(c.arg(6), 0) && c.IsConst(c.arg(8), 0) {
		name, args = "V_MFMA_F32_", "012zg----"
	}
	name += strings.ToUpper(shape) + "_F8F6F4"
	var matrices [2]mir.Reg
	for i := range matrices {
		format, dwords := c.imm(3+i), c.dwords(nil, c.arg(i))
		c.check(uint64(format) < uint64(len(formatBits)) && len(dwords) >= formatBits[format])
		n := formatBits[format] // 32 elements for each lane
		matrices[i], name = c.Join(mir.Dwords(n), dwords[:n]...), name+"_f"+strconv.Itoa(n)
	}
	op := isa.Lookup(name + "_e64")
	if op == 0 {
		return false
	}
	c.require(op)
	t := mir.Dwords(int(op.Desc().Operands[0].Dwords))
	c.check(c.resultType() == t)
	c.accumulate(op, args, func(i int) mir.Reg {
		switch i {
		case 0, 1:
			return matrices[i]
		case 2:
			return c.argAs(i, t)
		}
		return c.argAs(i, mir.S32)
	})
	return true
}
