package emu

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
)

// The hardware registers that are emulated, by their numbers.
const (
	hwMode        = 1
	hwMemoryBases = 15
	hwScratchLow  = 20
	hwScratchHigh = 21
	hwCycles      = 29
	hwCyclesHigh  = 30
)

// stateInstruction decodes what reads or sets the state of the wave and the chip.
func (d *decoder) stateInstruction(name string) bool {
	switch name {
	case "getreg_b32":
		d.class, d.run = salu|getsMode, (*wave).runGetRegister
		d.dst.operand = d.scalarRegisters(1, writesScalar)
		d.hardwareField()
	case "setreg_b32", "setreg_imm32_b32":
		d.class, d.run = salu|setsMode, (*wave).runSetRegister
		d.hardwareField()
		d.src[0] = d.scalarSource(word, readsScalar)
	case "round_mode":
		d.run, d.immediate = (*wave).runSetRegister, packField(hwMode, alu.ModeRound32, 4)
		d.src[0].constant = uint64(d.number())
	case "denorm_mode":
		d.run, d.immediate = (*wave).runSetRegister, packField(hwMode, alu.ModeDenormal32, 4)
		d.src[0].constant = uint64(d.number())
	case "set_gpr_idx_on":
		d.run, d.src[0] = (*wave).runIndexOn, d.scalarSource(word, readsScalar)
		d.immediate = d.indexMode()
	case "set_gpr_idx_off":
		d.run = (*wave).runIndexOff
	case "sendmsg":
		d.class, d.rest = control|message, nil
		d.touch(asm.M0, 1, readsImplied)
	case "memtime", "memrealtime", "sendmsg_rtn_b64":
		d.clockInstruction(name)
	case "trap":
		d.run, d.immediate = (*wave).runTrap, int(d.number())
	case "sethalt", "code_end":
		d.fail("the wave stops here for good")
	default:
		return false
	}
	return true
}

func packField(id, offset, size int) int { return id | offset<<6 | (size-1)<<11 }

// hardwareField reads hwreg(...), or the number that encodes it.
func (d *decoder) hardwareField() {
	switch items := d.List("hwreg"); len(items) {
	case 0:
		d.immediate = int(d.number() & 0xffff)
	case 1:
		d.immediate = packField(d.hardwareID(items[0]), 0, 32)
	case 3:
		d.immediate = packField(d.hardwareID(items[0]), int(d.Number(items[1])&31), int((d.Number(items[2])-1)&31+1))
	default:
		d.fail("hwreg takes a register, or a register, an offset and a size")
	}
	d.touch(asm.ScalarEnd+asm.Reg(d.immediate&63), 1, hardwareRegister)
}

func (d *decoder) hardwareID(name string) int {
	switch strings.TrimPrefix(strings.TrimPrefix(name, "HW_REG_"), "WAVE_") {
	case "MODE":
		return hwMode
	case "SH_MEM_BASES":
		return hwMemoryBases
	case "FLAT_SCR_LO":
		return hwScratchLow
	case "FLAT_SCR_HI":
		return hwScratchHigh
	case "SHADER_CYCLES", "SHADER_CYCLES_LO":
		return hwCycles
	case "SHADER_CYCLES_HI":
		return hwCyclesHigh
	case name:
		return int(d.Number(name) & 63)
	}
	d.fail("the hardware register %s is not emulated", name)
	return 0
}

// hardwareRegister returns the register that an instruction names, and the field's place in it.
func (w *wave) hardwareRegister(in *inst) (register *uint32, offset int, mask uint32) {
	offset = in.immediate >> 6 & 31
	mask = (1<<(in.immediate>>11+1) - 1) << offset
	switch id := in.immediate & 63; id {
	case hwMode:
		register = &w.mode
	case hwScratchLow, hwScratchHigh:
		register = &w.s[int(asm.FlatScratch)+id-hwScratchLow]
	case hwMemoryBases:
		register = new(uint32(sharedAperture>>48<<16 | privateAperture>>48))
	case hwCycles:
		register = new(uint32(w.clock))
	case hwCyclesHigh:
		register = new(uint32(w.clock >> 32))
	default:
		w.fail("hardware register %d is not emulated", id)
	}
	return register, offset, mask
}

func (w *wave) runGetRegister(in *inst) {
	register, offset, mask := w.hardwareRegister(in)
	w.setScalar(&in.dst.operand, uint64(*register&mask>>offset))
}

func (w *wave) runSetRegister(in *inst) {
	register, offset, mask := w.hardwareRegister(in)
	*register = *register&^mask | uint32(w.scalar(&in.src[0]))<<offset&mask
}

func (d *decoder) clockInstruction(name string) {
	if text, _ := d.Modifier("sendmsg"); name == "sendmsg_rtn_b64" && text != "MSG_RTN_GET_REALTIME" {
		d.notEmulated()
	}
	d.class, d.run = smem, (*wave).runClock
	d.dst.operand = d.scalarRegisters(2, writesScalar)
}

func (w *wave) runClock(in *inst) {
	w.setScalar(&in.dst.operand, uint64(w.clock))
	w.issue(w.scalarCounter(), flight{in: in, stream: unordered, holds: writes}, scalarLatency)
}

// debugTrap is the trap that does nothing when no debugger is attached.
const debugTrap = 3

func (w *wave) runTrap(in *inst) {
	if in.immediate != debugTrap {
		w.fail("the kernel traps")
	}
}
