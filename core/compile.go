package core

import (
	"strconv"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/explain"
	"github.com/gfxc/gfxc/core/internal/input"
	"github.com/gfxc/gfxc/core/internal/pipeline"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Compile turns LLVM IR or MIR into assembly. Bad input is reported in the result's diagnostics.
func Compile(source string, options Options) Result {
	var messages diag.List
	flags := options.flags(&messages)
	out := pipeline.Compile(source, flags, messages)
	result := Result{
		Assembly: out.Text, Log: out.Log, Diagnostics: locateAll(out.Input, out.Messages),
		InputCPU: out.InputCPU, CPU: flags.CPU, WaveSize: options.WaveSize,
	}
	if out.Target != nil {
		result.CPU, result.WaveSize = out.Target.Name, out.Target.WaveSize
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
		result.Explanation = explain.Module(out.Explained, out.Input.Line)
	}
	result.Passes = passesOf(out)
	return result
}

// flags returns the options as the pipeline takes them. It adds what is wrong with them to messages.
func (o Options) flags(messages *diag.List) *pipeline.Flags {
	words := []string{"-mcpu=" + o.CPU}
	if o.WaveSize != 0 {
		words = append(words, "-mattr="+waveAttribute(o.WaveSize))
	}
	flags := pipeline.ParseFlags(append(words, o.Flags...), messages)
	flags.Explain, flags.KeepSteps = flags.Explain || o.Explain, o.Passes
	return flags
}

func waveAttribute(waveSize int) string { return "+wavefrontsize" + strconv.Itoa(waveSize) }

// locate gives a message its place in the text as it was pasted, or none if text is nil.
func locate(text *input.Text, m diag.Message) Diagnostic {
	d := Diagnostic{Severity: m.Severity.String(), Message: m.Text}
	if text != nil {
		d.Line, d.Column = text.Locate(m.Pos)
	}
	return d
}

func locateAll(text *input.Text, messages diag.List) (diagnostics []Diagnostic) {
	for _, m := range messages {
		diagnostics = append(diagnostics, locate(text, m))
	}
	return diagnostics
}

// Targets lists the processors, oldest family first.
func Targets() []Target {
	var targets []Target
	for _, p := range target.Processors() {
		targets = append(targets, Target{p.Name, p.Family, p.Products, p.Aliases(), p.WaveSizes()})
	}
	return targets
}
