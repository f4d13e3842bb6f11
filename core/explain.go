package core

import (
	"github.com/gfxc/gfxc/core/internal/explain"
	"github.com/gfxc/gfxc/core/internal/pipeline"
)

// The parts of an explanation. Each is what the deciding pass recorded; docs/explanations.md lists the fields.
type (
	// Explanation holds the answers about a module's instructions and values.
	Explanation = explain.Explanation
	// Instruction is a line of the assembly, with its origin, its size, its live registers and its reasons.
	Instruction = explain.Instruction
	// Reason is why an instruction is there, or has the form that it has.
	Reason = explain.Reason
	// Value is a named value of the IR, and how it became divergent if it is.
	Value = explain.Value
	// Source is a file that the debug info names.
	Source = explain.Source
)

// Pass is a step of the pipeline, and what it did.
type Pass struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Changes has an entry for each function that the pass changed.
	Changes []Change `json:"changes"`
}

// Change is a function after a pass: its IR before irtranslator, and from there on its blocks as MIR.
type Change struct {
	Function string `json:"function"`
	Text     string `json:"text"`
}

func passesOf(out *pipeline.Output) []Pass {
	var passes []Pass
	for _, step := range out.Steps {
		pass := Pass{Name: step.Name, Summary: step.Summary}
		for _, change := range step.Changes {
			pass.Changes = append(pass.Changes, Change(change))
		}
		passes = append(passes, pass)
	}
	return passes
}
