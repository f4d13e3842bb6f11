package intrinsic

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// stateExpansions read and write the state of the wave: its registers, its clocks and its float mode.
var stateExpansions = []expansion{
	{"s.setreg", func(c *call) { c.setField(c.imm(0)&0xffff, c.argAs(1, mir.S32)) }, 0},
	{"read_register", (*call).readRegister, 0},
	{"read_volatile_register", (*call).readRegister, 0},
	{"write_register", (*call).writeRegister, 0},
	{"readcyclecounter", (*call).cycleCounter, 0},
	{"readsteadycounter", (*call).steadyCounter, 0},
	{"wave.id", (*call).waveID, isa.S_BARRIER_WAIT},
	{"pops.exiting.wave.id", (*call).exitingWave, 0},
	{"get.rounding", (*call).getRounding, 0},
	{"set.rounding", (*call).setRounding, 0},
	{"get.fpmode", (*call).getMode, 0},
	{"get.fpenv", (*call).getEnvironment, 0},
	{"set.fpenv", (*call).setEnvironment, 0},
	{"fptrunc.round", (*call).truncateInMode, 0},
}

func (c *call) state() bool { return c.fromExpansions(stateExpansions) }

// Fields of hardware registers, as s_getreg and s_setreg name them: the register, the first bit from
// bit 6, and one less than the width from bit 11.
const (
	roundingField   = 1 | (4-1)<<11
	modeField       = 1 | (23-1)<<11
	wholeModeField  = 1 | (24-1)<<11
	exceptionsField = 3 | (5-1)<<11
	shortCycleField = 29 | (20-1)<<11
	cycleLowField   = 29 | (32-1)<<11
	cycleHighField  = 30 | (32-1)<<11
)

func (c *call) getField(field int64) mir.Reg {
	return c.value(c.machine(isa.S_GETREG_B32, c.def(mir.S32), mir.Imm(field)))
}

func (c *call) setField(field int64, x mir.Reg) {
	switch v, isFixed := c.ConstOf(x); {
	case isFixed && field == roundingField && c.has(target.DenormModeInst):
		c.machine(isa.S_ROUND_MODE, mir.Imm(v&15))
	case isFixed:
		c.machine(isa.S_SETREG_IMM32_B32, mir.Imm(v), mir.Imm(field))
	default:
		c.machine(isa.S_SETREG_B32, mir.Use(x), mir.Imm(field))
	}
}

func (c *call) namedRegister() mir.Reg {
	name := c.text(0)
	i := slices.Index([]string{"m0", "exec", "exec_lo", "exec_hi", "flat_scratch", "flat_scratch_lo", "flat_scratch_hi"}, name)
	if i < 0 {
		c.fail("can name only m0, exec, flat_scratch and the halves of those two, not " + name)
	}
	r := [...]mir.Reg{mir.M0, mir.EXEC, mir.EXECLo, mir.EXECHi, mir.FlatScratch, mir.FlatScratchLo, mir.FlatScratchLo + 1}[i]
	if r.Overlaps(mir.FlatScratch) && (!c.has(target.Flat) || c.has(target.GFX10Insts)) {
		c.fail("names " + name + ", which is no register on " + c.F.Target.Name)
	}
	return r
}

func moveOf(r mir.Reg) isa.Op {
	if r.Dwords() == 2 {
		return isa.S_MOV_B64
	}
	return isa.S_MOV_B32
}

func (c *call) readRegister() {
	r := c.namedRegister()
	source := mir.Use(r)
	if r == mir.M0 && !c.followsWrite(r) {
		source.Flags = mir.FlagUndef // M0 keeps no value from one block to the next
	}
	c.finish(c.value(c.machine(moveOf(r), c.def(mir.Dwords(r.Dwords())), source)))
}

func (c *call) followsWrite(r mir.Reg) bool {
	in := c.in.Prev
	for in != nil && !in.Writes(r) {
		in = in.Prev
	}
	return in != nil
}

const withExitingWave = target.GFX9 | target.GFX10

func (c *call) exitingWave() {
	c.requireOneOf(withExitingWave)
	c.finish(c.compute(isa.S_MOV_B32, mir.S32, mir.Physical(mir.UnitExitingWave, 1)))
}

func (c *call) writeRegister() {
	r := c.namedRegister()
	c.machine(moveOf(r), mir.Def(r), mir.Use(c.argAs(1, mir.Dwords(r.Dwords()))))
}

func (c *call) cycleCounter() {
	switch {
	case c.has(target.ShaderCyclesHiLo):
		// If the low half wrapped between the reads, the moment at which it was zero lies between them too.
		before, low, high := c.getField(cycleHighField), c.getField(cycleLowField), c.getField(cycleHighField)
		c.finish(c.Join(mir.S64, c.Select(c.Compare(mir.EQ, before, high), low, c.Int(0)), high))
	case c.has(target.ShaderCycles):
		c.finish(c.Op(isa.G_ZEXT, mir.S64, c.getField(shortCycleField)))
	default:
		c.finish(c.compute(isa.S_MEMTIME, mir.S64))
	}
}

const getRealTime = 131

// steadyCounter is zero where there is no such clock, as the language reference says.
func (c *call) steadyCounter() {
	switch {
	case c.has(target.MemRealTime):
		c.finish(c.compute(isa.S_MEMREALTIME, mir.S64))
	case isa.S_SENDMSG_RTN_B64.On(c.F.Target):
		c.finish(c.value(c.machine(isa.S_SENDMSG_RTN_B64, c.def(mir.S64), mir.Imm(getRealTime))))
	default:
		c.finish(c.Const(mir.S64, 0))
	}
}

// waveID reads bits 25 to 29 of ttmp8.
func (c *call) waveID() {
	ttmp8 := mir.Use(mir.Physical(mir.FirstTTMP+8, 1))
	c.finish(c.value(c.machine(isa.S_BFE_U32, c.def(mir.S32), ttmp8, mir.Imm(5<<16|25))))
}

// roundingNames are the hardware's rounding modes, in the order of their numbers. MODE has two bits for
// floats, and above them two for halves and doubles.
var roundingNames = []string{"round.tonearest", "round.upward", "round.downward", "round.towardzero"}

// roundingIndex numbers the 16 values of the rounding field. The first four, where both modes are the
// same, are FLT_ROUNDS. LLVM's numbers for the others are 4 more than their indices.
func roundingIndex(field int) int {
	single, other := field&3, field>>2
	switch {
	case single == other:
		return (single + 1) & 3
	case other > single:
		other--
	}
	return 4 + 3*single + other
}

// lookUp returns one of the 16 nibbles of a table.
func (c *call) lookUp(table uint64, index mir.Reg) mir.Reg {
	shifted := c.Same(isa.G_LSHR, c.Const(mir.S64, int64(table)), c.Shift(isa.G_SHL, index, 2))
	return c.With(isa.G_AND, c.Op(isa.G_TRUNC, mir.S32, shifted), 15)
}

func (c *call) getRounding() {
	var table uint64
	for field := range 16 {
		table |= uint64(roundingIndex(field)) << (4 * field)
	}
	index := c.lookUp(table, c.getField(roundingField))
	c.finish(c.Select(c.Compare(mir.ULT, index, c.Int(4)), index, c.With(isa.G_ADD, index, 4)))
}

func (c *call) setRounding() {
	var table uint64
	for field := range 16 {
		table |= uint64(field) << (4 * roundingIndex(field))
	}
	mode := c.argAs(0, mir.S32)
	c.setField(roundingField, c.lookUp(table, c.Same(isa.G_UMIN, mode, c.With(isa.G_SUB, mode, 4))))
}

// getMode keeps the bits for rounding, denormals, clamping, IEEE mode, exceptions and f16 overflow.
func (c *call) getMode() {
	mask := int64(0x7f3ff)
	if c.has(target.GFX9Insts) {
		mask |= 1 << 23
	}
	c.check(c.resultType().IsScalar())
	c.finish(c.Resize(isa.G_ZEXT, c.resultType(), c.With(isa.G_AND, c.getField(wholeModeField), mask)))
}

func (c *call) getEnvironment() {
	c.finish(c.Join(mir.S64, c.getField(modeField), c.getField(exceptionsField)))
}

func (c *call) setEnvironment() {
	mode, exceptions := c.Halves(c.argAs(0, mir.S64))
	c.setField(modeField, mode)
	c.setField(exceptionsField, exceptions)
}

// truncateInMode converts between two writes of MODE. Rounding twice in one direction is as good as once.
func (c *call) truncateInMode() {
	t, x, mode := c.resultType(), c.arg(0), slices.Index(roundingNames, c.text(1))
	from := c.Type(x).Elem()
	c.check(c.Type(x).Lanes() == t.Lanes() && from > t.Elem() && (from == mir.S32 || from == mir.S64) && (t.Elem() == mir.S16 || t.Elem() == mir.S32))
	switch {
	case mode < 0:
		c.fail("has no rounding mode " + c.text(1) + " on this architecture")
	case mode == 0:
		c.finish(c.Op(isa.G_FPTRUNC, t, x))
		return
	}
	elements := c.Split(nil, from, x)
	convert := func(op isa.Op, to mir.Type) {
		for i, element := range elements {
			elements[i] = c.machine(op, c.def(to), mir.Use(element), mir.ImplicitUse(mir.Mode)).Dst()
		}
	}
	c.setField(roundingField, c.Int(mode<<2|mode))
	if from == mir.S64 {
		convert(isa.V_CVT_F32_F64_e64, mir.S32)
	}
	if t.Elem() == mir.S16 {
		convert(isa.V_CVT_F16_F32_e64, mir.S16)
	}
	c.setField(roundingField, c.Int(0))
	c.finish(c.Join(t, elements...))
}
