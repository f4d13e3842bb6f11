package intrinsic

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// laneMoves move a value of any type between lanes, a dword at a time.
var laneMoves = []direct{
	{"readfirstlane", isa.V_READFIRSTLANE_B32, "0"},
	{"readlane", isa.V_READLANE_B32, "01"},
	{"writelane", isa.V_WRITELANE_B32, "01o"},
	{"mov.dpp", isa.V_MOV_B32_dpp, "0CRKu"},
	{"update.dpp", isa.V_MOV_B32_dpp, "o0CRKu"},
	{"mov.dpp8", isa.V_MOV_B32_dpp8, "08"},
	{"permlane16", isa.V_PERMLANE16_B32_e64, "o012wq"},
	{"permlanex16", isa.V_PERMLANEX16_B32_e64, "o012wq"},
	{"permlane16.var", isa.V_PERMLANE16_VAR_B32_e64, "o01wq"},
	{"permlanex16.var", isa.V_PERMLANEX16_VAR_B32_e64, "o01wq"},
	{"permlane64", isa.V_PERMLANE64_B32, "0"},
}

var laneRows = []direct{
	{"permlane16.swap", isa.V_PERMLANE16_SWAP_B32_e64, "o0fu"},
	{"permlane32.swap", isa.V_PERMLANE32_SWAP_B32_e64, "o0fu"},
	{"ds.swizzle", isa.DS_SWIZZLE_B32, "vO"},
	{"ds.permute", isa.DS_PERMUTE_B32, "vd"},
	{"ds.bpermute", isa.DS_BPERMUTE_B32, "vd"},
	{"ds.bpermute.fi.b32", isa.DS_BPERMUTE_FI_B32, "vd"},
}

var laneExpansions = []expansion{
	{"ballot", (*call).ballot, 0},
	{"icmp", (*call).comparison, 0},
	{"fcmp", (*call).comparison, 0},
	{"inverse.ballot", (*call).inverseBallot, 0},
	{"mbcnt.lo", (*call).countLanesBelow, 0},
	{"mbcnt.hi", (*call).countLanesBelow, 0},
	{"wave.shuffle", (*call).shuffle, isa.DS_BPERMUTE_B32},
}

func (c *call) crossLane() bool {
	for i := range laneMoves {
		if laneMoves[i].name == c.name {
			c.moveDwords(&laneMoves[i])
			return true
		}
	}
	return c.fromRows(laneRows) || c.fromExpansions(laneExpansions)
}

func (c *call) moveDwords(row *direct) {
	c.require(row.op)
	c.check(len(c.args) == len(row.args) && len(c.results) == 1)
	t := c.resultType()
	var storage [3][4]mir.Reg
	source, old, moved := storage[0][:0], storage[1][:0], storage[2][:0]
	for i, letter := range row.args {
		if letter == '0' {
			source = c.dwords(source, c.argAs(i, t))
		} else if letter == 'o' {
			old = c.dwords(old, c.argAs(i, t))
		}
	}
	for k := range source {
		moved = append(moved, c.moveDword(row, source[k], func(i int) mir.Reg {
			switch row.args[i] {
			case '0':
				return source[k]
			case 'o':
				return old[k]
			}
			return c.argAs(i, mir.S32)
		}))
	}
	c.finish(c.fromDwords(t, moved))
}

func (c *call) moveDword(row *direct, x mir.Reg, register func(int) mir.Reg) mir.Reg {
	// What an earlier block read may have come out of a loop, and then differs between lanes.
	isRead := func(op isa.Op) bool { return op == isa.V_READFIRSTLANE_B32 || op == isa.V_READLANE_B32 }
	if def := c.F.DefOf(x); isRead(row.op) && def != nil && (def.Op == isa.G_CONSTANT || isRead(def.Op) && def.Block == c.Block) {
		return x
	}
	// A wave of 32 lanes has no other half, and there v_permlane64 does not even write its result.
	if row.op == isa.V_PERMLANE64_B32 && c.F.Target.WaveSize == 32 {
		return x
	}
	// v_writelane ignores EXEC, and a lane that is off may keep another value in the same register.
	if row.op == isa.V_WRITELANE_B32 && (!c.F.ABI.IsEntry() || c.Block != c.F.Blocks[0]) {
		lane := c.With(isa.G_AND, register(1), int64(c.F.Target.WaveSize-1))
		return c.Select(c.Compare(mir.EQ, c.laneIndex(), lane), x, register(2))
	}
	in := c.build(row.op, row.args, register)
	if row.name == "mov.dpp" {
		*in.Operand(isa.Old) = mir.Use(x)
	}
	if row.op == isa.V_READLANE_B32 || row.op == isa.V_WRITELANE_B32 {
		c.fitLane(in)
	}
	c.F.Regs[in.Dst()].Type = mir.S32
	return c.value(in)
}

// fitLane makes a constant lane an inline one. Where v_writelane cannot read two SGPRs, any other is in M0.
func (c *call) fitLane(in *mir.Instr) {
	lane := in.Operand(isa.Src1)
	if k, ok := c.ConstOf(lane.Reg); ok {
		*lane = mir.Use(c.Int(int(k) & (c.F.Target.WaveSize - 1)))
	} else if in.Op == isa.V_WRITELANE_B32 && !c.has(target.TwoConstantBusReads) {
		before := c.F.Before(in)
		before.Copy(mir.M0, *lane)
		*lane = mir.Use(mir.M0)
	}
}

func (c *call) finishWithMask(condition mir.Reg) {
	c.check(c.resultType() == mir.S32 || c.resultType() == mir.S64)
	mask := c.Instruction(c.F.MaskOp(isa.S_AND_B32), mir.Scalar(c.F.Target.WaveSize), condition, c.F.Exec())
	c.finish(c.Resize(isa.G_ZEXT, c.resultType(), mask))
}

func (c *call) ballot() { c.finishWithMask(c.argAs(0, mir.S1)) }

func (c *call) comparison() {
	x, predicate := c.integer(0), c.imm(2)
	first, last := mir.EQ, mir.SLE
	if c.name == "fcmp" {
		x, first, last = c.float(0), mir.FalseF, mir.TrueF
	}
	if predicate < int64(first) || predicate > int64(last) {
		c.finish(c.Undef(c.resultType()))
		return
	}
	c.finishWithMask(c.Compare(mir.Predicate(predicate), x, c.argAs(1, c.Type(x))))
}

func (c *call) inverseBallot() {
	mask := c.Resize(isa.G_ZEXT, mir.Scalar(c.F.Target.WaveSize), c.integer(0))
	c.finish(c.value(c.machine(c.F.MaskOp(isa.S_AND_B32), mir.Def(c.F.NewLaneMask()), mir.Use(c.F.Exec()), mir.Use(mask))))
}

// countLanesBelow says how small its result is, since that is often an index.
func (c *call) countLanesBelow() {
	op, most, base := isa.V_MBCNT_LO_U32_B32_e64, min(32, c.F.Target.WaveSize-1), c.argAs(1, mir.S32)
	if c.name == "mbcnt.hi" {
		if c.F.Target.WaveSize == 32 {
			c.finish(base)
			return
		}
		op, most = isa.V_MBCNT_HI_U32_B32_e64, 31
	}
	count := c.compute(op, mir.S32, c.argAs(0, mir.S32), base)
	if width := bits.Len64(c.Known.Of(base).Max(32) + uint64(most)); width < 32 {
		count = c.OpOf(isa.G_ASSERT_ZEXT, mir.S32, mir.Use(count), mir.Imm(int64(width)))
	}
	c.finish(count)
}

func (c *call) shuffle() {
	if c.has(target.GFX10Insts) && !c.has(target.GFX12Insts) && c.F.Target.WaveSize == 64 {
		c.fail("is not supported in a wave of 64 lanes on " + c.F.Target.Name + ", where ds_bpermute reaches only 32")
	}
	t, address := c.resultType(), c.Shift(isa.G_SHL, c.argAs(1, mir.S32), 2)
	dwords := c.dwords(nil, c.argAs(0, t))
	for i, dword := range dwords {
		dwords[i] = c.compute(isa.DS_BPERMUTE_B32, mir.S32, address, dword)
	}
	c.finish(c.fromDwords(t, dwords))
}

// laneIndex returns each lane's number within the wave.
func (c *call) laneIndex() mir.Reg {
	index := c.Instruction(isa.V_MBCNT_LO_U32_B32_e64, mir.S32, c.Int(-1), c.Int(0))
	if c.F.Target.WaveSize == 64 {
		index = c.Instruction(isa.V_MBCNT_HI_U32_B32_e64, mir.S32, c.Int(-1), index)
	}
	return index
}
