package core

import (
	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/input"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/pipeline"
	"github.com/gfxc/gfxc/core/internal/target"
)

// RunOptions says how to compile a source that is not yet assembly, and how to run it.
type RunOptions struct {
	Options
	// Inexact makes approximate instructions, such as v_rcp and v_sqrt, err by their documented bound.
	Inexact bool
	// Steps limits the work of the launch; a scalar instruction is one step, and a vector one 16 or
	// more. 0 stands for 20 million, which is about a second.
	Steps int64
}

// RunResult is the outcome of a launch.
type RunResult struct {
	// Output is the JSON that `gfxc run` prints: the arguments afterwards, and the two counts. It is
	// empty after an error.
	Output string `json:"output"`
	// Executed counts the waves' instructions, without waits, no-ops and hints.
	Executed int64 `json:"executed"`
	// Cycles is an estimate for comparing two versions of a kernel, and not a prediction of time.
	Cycles int64 `json:"cycles"`
	// Diagnostics are about the source. A fault in code compiled from IR has no location, and quotes
	// its instruction.
	Diagnostics []Diagnostic `json:"diagnostics"`
	// LaunchDiagnostics are about the launch.
	LaunchDiagnostics []Diagnostic `json:"launchDiagnostics"`
}

// Run runs a launch in the emulator. The source is IR, or assembly from gfxc, llc or llvm-objdump, and
// launchJSON is a launch file. Bad input and faults are reported in the result's diagnostics.
func Run(source, launchJSON string, options RunOptions) (result RunResult) {
	job := runJob{result: &result, options: options}
	defer job.recoverFault()
	if !job.loadProgram(source) || !job.loadLaunch(launchJSON) {
		return result
	}
	m := job.start()
	if m == nil {
		return result
	}
	if fault := m.Run(); fault != nil {
		job.report(*fault)
		return result
	}
	result.Output, result.Executed, result.Cycles = launch.Result(m.Args(), m.Executed, m.Cycles), m.Executed, m.Cycles
	return result
}

// runJob reads the inputs of a run, and collects the messages about them.
type runJob struct {
	result  *RunResult
	options RunOptions
	program *asm.Program
	// module is the IR that the program was compiled from, if it was.
	module *ir.Module
	launch *launch.Launch
	// text is nil if the assembly was compiled from the source, whose lines are not its own.
	text, launchText *input.Text
}

func (j *runJob) recoverFault() {
	if r := recover(); r != nil {
		j.report(*diag.Errorf(0, "internal fault in the emulator: %v", r))
	}
}

func (j *runJob) report(m diag.Message) {
	j.result.Diagnostics = append(j.result.Diagnostics, locate(j.text, m))
}

func (j *runJob) reportLaunch(m diag.Message) {
	j.result.LaunchDiagnostics = append(j.result.LaunchDiagnostics, locate(j.launchText, m))
}

// loadProgram reads assembly, and compiles any other source first.
func (j *runJob) loadProgram(source string) bool {
	var aboutFlags, aboutText diag.List
	flags := j.options.flags(&aboutFlags)
	options := asm.Options{CPU: flags.CPU, Attributes: flags.Attributes}
	if text := input.Read(source, options.CPU, &aboutText); text.Kind == input.Assembly {
		j.text, source = text, text.Source
		if j.result.Diagnostics = locateAll(text, append(aboutFlags, aboutText...)); aboutFlags.Failed() {
			return false
		}
	} else {
		out := pipeline.Compile(source, flags, aboutFlags)
		if j.result.Diagnostics = locateAll(out.Input, out.Messages); out.Text == "" {
			return false
		}
		j.module, source = out.Module, out.Text
		options = asm.Options{CPU: out.Target.Name, Attributes: waveAttribute(out.Target.WaveSize)}
	}
	var failure *diag.Message
	if j.program, failure = asm.Parse(source, options); failure != nil {
		j.report(*failure)
		return false
	}
	if chosen := target.Find(options.CPU); chosen != 0 && !j.program.Target.Is(chosen) {
		j.report(diag.Message{Severity: diag.Note, Text: "the assembly names its processor, so it runs as " + j.program.Target.Name})
	}
	return true
}

func (j *runJob) loadLaunch(text string) bool {
	var messages diag.List
	if j.launchText = input.Read(text, "", &messages); messages.Failed() {
		j.reportLaunch(*diag.Errorf(0, "the launch is past the limit of %d MB", input.MaxBytes>>20))
		return false
	}
	var failure *diag.Message
	if j.launch, failure = launch.Parse(j.launchText.Source); failure != nil {
		j.reportLaunch(*failure)
	}
	return failure == nil
}

// start returns a machine at the start of the launch, or nil after an error.
func (j *runJob) start() *emu.Machine {
	m, problems := emu.New(j.program, j.launch, emu.Options{Inexact: j.options.Inexact, Steps: j.options.Steps})
	for _, problem := range problems {
		if problem.InLaunch {
			j.reportLaunch(problem.Message)
		} else {
			j.report(problem.Message)
		}
	}
	return m
}
