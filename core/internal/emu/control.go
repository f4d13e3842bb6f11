package emu

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/target"
)

// hints are the scalar instructions that only bear on speed, and withoutEffect those whose effect
// lies outside what is emulated.
const (
	hints         = " nop delay_alu clause inst_prefetch set_inst_prefetch_distance wait_event "
	withoutEffect = " setprio sleep sleep_var wakeup icache_inv gl1_inv dcache_wb dcache_wb_vol incperflevel decperflevel" +
		" ttracedata ttracedata_imm version prefetch_data prefetch_inst prefetch_data_pc_rel prefetch_inst_pc_rel" +
		" buffer_prefetch_data "
)

func listed(list, name string) bool { return strings.Contains(list, " "+name+" ") }

// controlInstruction decodes the scalar instructions that are not arithmetic, and reports whether name is one.
func (d *decoder) controlInstruction(name string) bool {
	d.class, d.run = control, (*wave).runNothing
	switch {
	case name == "nop":
		d.class, d.immediate = control|idle, int(d.number()&15)
	case listed(hints, name):
		d.class, d.rest = control|idle, nil
	case listed(withoutEffect, name):
		d.rest = nil
	case name == "branch", strings.HasPrefix(name, "cbranch_"):
		d.branchInstruction(strings.TrimPrefix(name, "cbranch_"))
	case strings.HasPrefix(name, "endpgm"):
		d.run, d.rest = (*wave).end, nil
	case strings.HasPrefix(name, "barrier"):
		d.barrierInstruction(name)
	case strings.HasPrefix(name, "dcache_inv"):
		d.run = (*wave).runInvalidate
	default:
		return d.stateInstruction(name) || d.callInstruction(name)
	}
	return true
}

func (w *wave) runNothing(*inst) {}

func (w *wave) runInvalidate(*inst) { w.refreshScalarCache() }

func (d *decoder) branchInstruction(condition string) {
	d.class, d.run = control|branch, (*wave).runBranchIfSet
	if strings.HasSuffix(condition, "0") || strings.HasSuffix(condition, "cz") {
		d.run = (*wave).runBranchIfClear
	}
	switch condition {
	case "branch":
		d.src[0].constant = 1
	case "scc0", "scc1":
		d.src[0] = operand{reg: asm.SCC, count: 1}
	case "vccz", "vccnz":
		d.src[0] = operand{reg: asm.VCC, count: uint8(d.maskDwords())}
		d.touch(asm.VCC, d.maskDwords(), readsImplied)
	case "execz", "execnz":
		d.src[0] = operand{reg: asm.Exec, count: uint8(d.maskDwords())}
		d.touch(asm.Exec, d.maskDwords(), readsImplied)
	default:
		d.notEmulated()
	}
	d.branchTarget()
}

// branchTarget takes a label, or the distance in words that a disassembler prints.
func (d *decoder) branchTarget() {
	o := d.take()
	address := uint64(o.Value)
	if o.Kind != asm.Address {
		address = d.Address + 4 + 4*uint64(int16(o.Value))
	}
	index, found := d.m.program.At(address)
	if !found && o.Kind != asm.Address {
		d.fail("there is no instruction at the target")
	}
	d.immediate = index
}

func (w *wave) runBranchIfSet(in *inst) {
	if w.scalar(&in.src[0]) != 0 {
		w.jump(in.immediate)
	}
}

func (w *wave) runBranchIfClear(in *inst) {
	if w.scalar(&in.src[0]) == 0 {
		w.jump(in.immediate)
	}
}

func (w *wave) jump(index int) {
	w.next = index
	w.clock += takenBranchCycles
}

func (d *decoder) callInstruction(name string) bool {
	d.class = salu | call
	switch name {
	case "getpc_b64":
		d.class, d.run = salu, (*wave).runGetPC
		d.dst.operand = d.scalarRegisters(2, writesScalar)
	case "call_b64":
		d.run = (*wave).runDirectCall
		d.dst.operand = d.scalarRegisters(2, writesScalar)
		d.branchTarget()
	case "swappc_b64":
		d.dst.operand = d.scalarRegisters(2, writesScalar)
		fallthrough
	case "setpc_b64":
		d.run = (*wave).runCall
		d.src[0] = d.scalarSource(doubleWord, readsScalar)
	default:
		return false
	}
	return true
}

func (w *wave) runGetPC(in *inst) { w.setScalar(&in.dst.operand, in.Address+uint64(in.Size)) }

func (w *wave) runDirectCall(in *inst) {
	w.runGetPC(in)
	w.jump(in.immediate)
}

func (w *wave) runCall(in *inst) {
	address := w.scalar(&in.src[0])
	index, found := w.program.At(address)
	if !found {
		w.fail("there is no instruction at address %#x", address)
	}
	w.runGetPC(in)
	w.jump(index)
}

func (d *decoder) barrierInstruction(name string) {
	if name != "barrier" && (len(d.rest) != 1 || int16(d.number()) != -1) {
		d.fail("only the workgroup's own barrier is emulated")
	}
	switch name {
	case "barrier":
		d.run = (*wave).runBarrier
	case "barrier_signal":
		d.run = (*wave).runSignal
	case "barrier_signal_isfirst":
		d.run = (*wave).runSignalIsFirst
	case "barrier_wait":
		d.run = (*wave).runBarrierWait
	default:
		d.notEmulated()
	}
}

func (w *wave) runBarrier(in *inst) {
	w.runSignal(in)
	w.runBarrierWait(in)
}

func (w *wave) runSignal(*inst) {
	w.awaited = w.group.opened + 1
	w.group.arrived++
	w.group.openBarrier()
}

func (w *wave) runSignalIsFirst(in *inst) {
	if w.s[asm.SCC] = 0; w.group.arrived == 0 {
		w.s[asm.SCC] = 1
	}
	w.runSignal(in)
}

func (w *wave) runBarrierWait(*inst) { w.held = true }

// openBarrier lets the waves through once all that have not ended are there.
func (g *workgroup) openBarrier() {
	if g.arrived > 0 && g.arrived >= g.live {
		g.arrived = 0
		g.opened++
	}
}

// The hardware registers that are emulated, by their numbers.
const (
	hwMode        = 1
	hwMemoryBases = 15
	hwScratchLow  = 20
	hwScratchHigh = 21
	hwCycles      = 29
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
	case "set_gpr_idx_idx":
		d.run, d.src[0] = (*wave).runIndex, d.scalarSource(word, readsScalar)
	case "set_gpr_idx_mode":
		d.run, d.immediate = (*wave).runIndexMode, d.indexMode()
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

// scalarCounter returns the counter of scalar memory, which is that of LDS until they are split.
func (m *Machine) scalarCounter() counter {
	if m.target.Has(target.SplitCounters) {
		return scalarCount
	}
	return ldsCount
}
