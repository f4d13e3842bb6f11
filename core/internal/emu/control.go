package emu

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
)

// hints are the scalar instructions that only bear on speed, and withoutEffect those whose effect
// lies outside what is emulated.
const (
	hints         = " nop delay_alu clause inst_prefetch wait_event "
	withoutEffect = " setprio sleep sleep_var wakeup icache_inv gl1_inv dcache_wb dcache_wb_vol incperflevel decperflevel" +
		" ttracedata ttracedata_imm prefetch_data buffer_prefetch_data "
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
