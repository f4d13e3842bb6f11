// Package emu runs AMDGPU programs, and refuses what hardware would get wrong silently.
//
// A parsed program and a launch come in; the launch's buffers as the kernel left them, a count of
// instructions and an estimate of cycles come out, or a fault that names an instruction.
//
// Workgroups run one after another, and the waves of one take turns. An instruction is decoded when
// it is first reached, into a function that runs it and a list of the registers that it touches.
// Memory instructions take effect at once, so timing never changes a result. It is checked apart
// from the semantics, on those lists alone: counters.go knows which results a wait has made safe,
// and hazards.go and races.go which instructions must keep their distance.
//
// The rules and the arithmetic are written from AMD's manuals, share nothing with the compiler's,
// and are proved on llc's code, so that a misreading cannot cancel itself out.
package emu

import (
	"fmt"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/target"
)

const (
	// DefaultSteps is the limit on a launch's work; see stepsOf for what an instruction counts as.
	DefaultSteps = 20_000_000
	// MaxMemory limits the bytes of a launch's buffers, and those of the scratch in use at one time.
	MaxMemory = 256 << 20
	// turn is how many instructions a wave runs before the next one of its workgroup has a go.
	turn = 256
)

// Options adjust a run.
type Options struct {
	// Inexact makes v_rcp, v_rsq, v_sqrt and the other approximations err by their documented bound.
	Inexact bool
	// Steps replaces DefaultSteps if it is not 0.
	Steps int64
}

// Machine is a launch in progress.
type Machine struct {
	program *asm.Program
	target  *target.Target
	options Options
	kernel  *kernel
	decoded []*inst
	// lanes is the wave size, and allLanes its mask.
	lanes    int
	allLanes uint64

	memory
	args     []launch.Arg
	dispatch dispatch
	group    workgroup
	exports  []Export

	// Executed counts instructions other than waits, no-ops and hints. Cycles sums the ended waves' clocks.
	Executed, Cycles int64
	steps            int64
	done             bool
	fault            *diag.Message

	// Room for the operands of the instruction being run.
	sources  [3]alu.Lanes
	results  [2]alu.Lanes
	spare    alu.Lanes
	progress progress
}

// workgroup is the one that is resident.
type workgroup struct {
	index int64
	waves []*wave
	lds   []byte
	// current is the wave whose turn it is, with left instructions to go.
	current, left int
	live          int
	// arrived counts the waves that have signalled the barrier, and opened how often it has let them through.
	arrived, opened int
	// transfers counts loads into LDS that are in flight.
	transfers int
}

func newMachine(program *asm.Program, k *kernel, options Options) *Machine {
	if options.Steps == 0 {
		options.Steps = DefaultSteps
	}
	m := &Machine{
		program: program, target: program.Target, options: options, kernel: k,
		decoded: make([]*inst, len(program.Insts)), lanes: k.waveSize, allLanes: 1<<k.waveSize - 1,
	}
	m.loadSegments(program)
	return m
}

// Run runs the launch to its end, and returns the fault that stopped it, if any.
func (m *Machine) Run() *diag.Message {
	m.RunUntil(nil)
	return m.fault
}

// RunUntil runs until the launch ends or faults, or until stop returns true. That is asked before each
// instruction, with the index in the launch of the wave that is to run it.
func (m *Machine) RunUntil(stop func(wave int64, next *asm.Inst) bool) {
	if m.fault != nil {
		return
	}
	m.fault = diag.Catch(func() {
		for w := m.nextWave(); w != nil; w = m.nextWave() {
			if stop != nil && stop(w.index, &m.program.Insts[w.pc]) {
				return
			}
			m.group.left--
			w.step()
		}
	})
}

// Done reports whether every wave has ended.
func (m *Machine) Done() bool { return m.done }

// Fault returns the fault that stopped the launch, or nil.
func (m *Machine) Fault() *diag.Message { return m.fault }

// Args returns the launch's arguments, with the buffers as they now are.
func (m *Machine) Args() []launch.Arg { return m.args }

// nextWave returns the wave to run, or nil once all have ended.
func (m *Machine) nextWave() *wave {
	g := &m.group
	if w := g.waves[g.current]; g.left > 0 && w.ready() {
		return w
	}
	if g.live == 0 {
		if g.index+1 == m.dispatch.groups {
			m.done = true
			return nil
		}
		m.startGroup(g.index + 1)
		return g.waves[0]
	}
	for range g.waves {
		g.current, g.left = (g.current+1)%len(g.waves), turn
		if w := g.waves[g.current]; w.ready() {
			return w
		}
	}
	for _, w := range g.waves {
		if !w.ended {
			w.fail("every wave of the workgroup is held at a barrier that cannot open")
		}
	}
	return nil
}

// step runs the wave's next instruction.
func (w *wave) step() {
	in := w.decoded[w.pc]
	if in == nil {
		in = w.decode(&w.program.Insts[w.pc])
		w.decoded[w.pc] = in
	}
	w.current = in
	if in.is(relative) || w.mode&modeIndexing != 0 && in.is(valu) {
		in = w.indexed(in)
	}
	w.spend(in.steps)
	w.checkInFlight(in)
	w.checkHazards(in)
	w.clock += in.cycles
	w.next = w.pc + 1
	in.run(w, in)
	if !in.is(idle) {
		w.Executed++
	}
	if w.next >= len(w.program.Insts) || w.next == w.pc+1 && w.kernel.endsAt[w.next] && !in.is(call) {
		w.runOff()
	}
	if !w.ended {
		w.pc = w.next
	}
}

// runOff handles a wave that reaches the end of a function. A shader without s_endpgm returns so.
func (w *wave) runOff() {
	switch {
	case w.ended:
	case w.kernel.isShader:
		w.end(nil)
	default:
		w.fail("the wave runs past the end of its function")
	}
}

func (w *wave) spend(steps int64) {
	if w.steps += steps; w.steps > w.options.Steps {
		w.fail("the launch has reached the limit of %d steps; a loop may never end", w.options.Steps)
	}
}

// fail stops the launch with a fault at the instruction being run.
func (w *wave) fail(format string, args ...any) {
	in := w.current
	diag.Fail(in.Pos, "%s: %s (wave %d)", in.Text, fmt.Sprintf(format, args...), w.index)
}
