package core

import (
	"strconv"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/pipeline"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Compile turns LLVM IR or MIR into assembly. Bad input is reported in the result's diagnostics.
func Compile(source string, options Options) Result {
	var messages diag.List
	flags := pipeline.ParseFlags(options.words(), &messages)
	flags.Explain, flags.KeepSteps = flags.Explain || options.Explain, options.Passes
	out := pipeline.Compile(source, flags, messages)
	result := Result{Assembly: out.Text, Log: out.Log, InputCPU: out.InputCPU, CPU: flags.CPU, WaveSize: options.WaveSize}
	if out.Target != nil {
		result.CPU, result.WaveSize = out.Target.Name, out.Target.WaveSize
	}
	for _, m := range out.Messages {
		d := Diagnostic{Severity: m.Severity.String(), Message: m.Text}
		if out.Input != nil {
			d.Line, d.Column = out.Input.Locate(m.Pos)
		}
		result.Diagnostics = append(result.Diagnostics, d)
	}
	if out.Text == "" {
		return result
	}
	for _, c := range out.Codes {
		result.Functions = append(result.Functions, Function{
			Name: c.Name, Kernel: c.Kernel, FirstLine: c.FirstLine, LastLine: c.LastLine,
			VGPRs: c.VGPRs, AGPRs: c.AGPRs, SGPRs: c.SGPRs, ScratchBytes: c.ScratchBytes, LDSBytes: c.LDSBytes,
			CodeBytes: c.CodeBytes, Occupancy: c.Occupancy, WorkgroupSize: c.WorkgroupSize,
			PaddingVGPRs: c.PaddingVGPRs, LowerBound: c.LowerBound,
		})
	}
	if flags.Explain {
		result.Explanation = explanationOf(out)
	}
	result.Passes = passesOf(out)
	return result
}

// words returns the options as flags, of which the later override the earlier.
func (o Options) words() []string {
	words := []string{"-mcpu=" + o.CPU}
	if o.WaveSize != 0 {
		words = append(words, "-mattr=+wavefrontsize"+strconv.Itoa(o.WaveSize))
	}
	return append(words, o.Flags...)
}

// Targets lists the processors, oldest family first.
func Targets() []Target {
	var targets []Target
	for _, p := range target.Processors() {
		targets = append(targets, Target{p.Name, p.Family, p.Products, p.Aliases(), p.WaveSizes()})
	}
	return targets
}
