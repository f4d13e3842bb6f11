package intrinsic

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

var systemRows = []direct{
	{"s.sleep", isa.S_SLEEP, "m"},
	{"s.sleep.var", isa.S_SLEEP_VAR, "0"},
	{"s.nop", isa.S_NOP, "m"},
	{"s.sethalt", isa.S_SETHALT, "m"},
	{"s.setprio", isa.S_SETPRIO, "m"},
	{"s.incperflevel", isa.S_INCPERFLEVEL, "m"},
	{"s.decperflevel", isa.S_DECPERFLEVEL, "m"},
	{"s.ttracedata", isa.S_TTRACEDATA, "M"},
	{"s.ttracedata.imm", isa.S_TTRACEDATA_IMM, "m"},
	{"s.waitcnt", isa.S_WAITCNT, "m"},
	{"s.wait.loadcnt", isa.S_WAIT_LOADCNT, "m"},
	{"s.wait.storecnt", isa.S_WAIT_STORECNT, "m"},
	{"s.wait.samplecnt", isa.S_WAIT_SAMPLECNT, "m"},
	{"s.wait.bvhcnt", isa.S_WAIT_BVHCNT, "m"},
	{"s.wait.expcnt", isa.S_WAIT_EXPCNT, "m"},
	{"s.wait.dscnt", isa.S_WAIT_DSCNT, "m"},
	{"s.wait.kmcnt", isa.S_WAIT_KMCNT, "m"},
	{"s.barrier.signal", isa.S_BARRIER_SIGNAL_IMM, "m"},
	{"s.barrier.wait", isa.S_BARRIER_WAIT, "m"},
	{"s.dcache.inv", isa.S_DCACHE_INV, ""},
	{"s.dcache.inv.vol", isa.S_DCACHE_INV_VOL, ""},
	{"s.dcache.wb", isa.S_DCACHE_WB, ""},
	{"s.dcache.wb.vol", isa.S_DCACHE_WB_VOL, ""},
	{"s.memtime", isa.S_MEMTIME, ""},
	{"s.memrealtime", isa.S_MEMREALTIME, ""},
	{"s.get.waveid.in.workgroup", isa.S_GET_WAVEID_IN_WORKGROUP, ""},
	{"s.getreg", isa.S_GETREG_B32, "m"},
	{"s.bitreplicate", isa.S_BITREPLICATE_B64_B32, "0"},
	{"s.quadmask", isa.S_QUADMASK_B32, "0"},
	{"s.quadmask", isa.S_QUADMASK_B64, "0"},
	{"s.wqm", isa.S_WQM_B32, "0"},
	{"s.wqm", isa.S_WQM_B64, "0"},
}

var systemExpansions = []expansion{
	{"s.barrier", (*call).barrier, 0},
	{"s.barrier.signal.isfirst", (*call).signalFirst, isa.S_BARRIER_SIGNAL_ISFIRST_IMM},
	{"s.get.barrier.state", (*call).barrierState, isa.S_GET_BARRIER_STATE_IMM},
	{"wave.barrier", func(c *call) { c.Emit(isa.WAVE_BARRIER) }, 0},
	{"sched.barrier", func(c *call) { c.Emit(isa.SCHED_BARRIER, mir.Imm(c.imm(0))) }, 0},
	{"sched.group.barrier", (*call).groupBarrier, 0},
	{"iglp.opt", func(c *call) { c.Emit(isa.IGLP_OPT, mir.Imm(c.imm(0))) }, 0},
	{"s.wait.event.export.ready", (*call).awaitExports, isa.S_WAIT_EVENT},
	{"s.getpc", (*call).programCounter, 0},
	{"trap", (*call).trap, 0},
	{"ubsantrap", (*call).trap, 0},
	{"debugtrap", (*call).debugTrap, 0},
	{"endpgm", (*call).endProgram, 0},
	{"unreachable", func(*call) {}, 0},
	{"dead", (*call).undefinedResults, 0},
	{"wavefrontsize", func(c *call) { c.finish(c.Int(c.F.Target.WaveSize)) }, 0},
	{"groupstaticsize", func(c *call) { c.finish(c.Int(c.F.ABI.LDSSize)) }, 0},
	{"reloc.constant", (*call).relocatedConstant, 0},
}

func (c *call) system() bool { return c.fromExpansions(systemExpansions) || c.fromRows(systemRows) }

// barrier needs no instruction in a workgroup of one wave.
func (c *call) barrier() {
	switch {
	case c.F.ABI.MaxWorkgroupSize <= c.F.Target.WaveSize && !c.F.Options.Unoptimized:
		c.Emit(isa.WAVE_BARRIER)
	case c.has(target.SplitBarriers):
		c.machine(isa.S_BARRIER_SIGNAL_IMM, mir.Imm(-1))
		c.machine(isa.S_BARRIER_WAIT, mir.Imm(-1))
	default:
		c.machine(isa.S_BARRIER)
	}
}

// signalFirst takes its result from SCC.
func (c *call) signalFirst() {
	c.machine(isa.S_BARRIER_SIGNAL_ISFIRST_IMM, mir.Imm(c.imm(0))).KeepSCC()
	c.finish(c.Op(isa.G_TRUNC, mir.S1, c.value(c.machine(isa.S_CSELECT_B32, c.def(mir.S32), mir.Imm(1), mir.Imm(0)))))
}

func (c *call) barrierState() {
	if id, ok := c.ConstOf(c.arg(0)); ok {
		c.finish(c.value(c.machine(isa.S_GET_BARRIER_STATE_IMM, c.def(mir.S32), mir.Imm(id))))
		return
	}
	c.setM0(c.argAs(0, mir.S32))
	c.finish(c.compute(isa.S_GET_BARRIER_STATE_M0, mir.S32))
}

func (c *call) groupBarrier() {
	c.Emit(isa.SCHED_GROUP_BARRIER, mir.Imm(c.imm(0)), mir.Imm(c.imm(1)), mir.Imm(c.imm(2)))
}

// awaitExports knows that gfx11 has a bit for not waiting, and gfx12 another for waiting.
func (c *call) awaitExports() {
	var events int64
	if c.has(target.GFX12Insts) {
		events = 2
	}
	c.machine(isa.S_WAIT_EVENT, mir.Imm(events))
}

// programCounter extends the sign of the 48-bit address where the hardware does not.
func (c *call) programCounter() {
	address := c.compute(isa.S_GETPC_B64, mir.S64)
	if c.has(target.GFX12Insts) {
		address = c.OpOf(isa.G_SEXT_INREG, mir.S64, mir.Use(address), mir.Imm(48))
	}
	c.finish(address)
}

// The codes that the HSA trap handler knows.
const (
	abortTrap = 2
	debugTrap = 3
)

// trap ends the wave where there is no handler. The translator adds the address of the queue as a last
// argument where the handler cannot find that for itself.
func (c *call) trap() {
	switch last := len(c.args) - 1; {
	case c.F.Target.OS != target.HSA:
		c.endProgram()
	case last >= 0 && c.args[last].IsUse() && c.Type(c.arg(last)).IsPointer():
		c.Copy(mir.SGPRs(0, 2), c.args[last])
		c.machine(isa.S_TRAP, mir.Imm(abortTrap), mir.ImplicitUse(mir.SGPRs(0, 2)))
	default:
		c.machine(isa.S_TRAP, mir.Imm(abortTrap))
	}
}

func (c *call) debugTrap() {
	if c.F.Target.OS == target.HSA {
		c.machine(isa.S_TRAP, mir.Imm(debugTrap))
		return
	}
	c.F.Notes.Add(diag.Warning, c.in.Pos, "llvm.debugtrap does nothing here: only HSA has a trap handler")
}

func (c *call) endProgram() { c.machine(isa.S_ENDPGM_early) }

func (c *call) undefinedResults() {
	values := make([]mir.Reg, len(c.results))
	for i, result := range c.results {
		values[i] = c.Undef(c.Type(result.Reg))
	}
	c.finish(values...)
}

func (c *call) relocatedConstant() {
	symbol := mir.Indexed(mir.KindSymbol, c.F.Intern(c.text(0)), 0).WithReloc(mir.RelocAbs32Lo)
	c.finish(c.value(c.machine(isa.S_MOV_B32, c.def(mir.S32), symbol)))
}
