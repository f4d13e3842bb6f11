// Package explain gathers what passes recorded about a function into answers about lines: of the assembly, of the
// input, and of the source that debug info names. It decides nothing itself.
//
// A function's storage is reused once it is printed, so a Function copies what it needs at two points: Translated,
// while registers still stand for IR values, and Finished. Module then joins the functions, once the assembly has
// its line numbers.
package explain

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emit"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// Explanation holds the answers for a module. Lines count from 1, and 0 is none.
type Explanation struct {
	Instructions []Instruction `json:"instructions"`
	Values       []Value       `json:"values"`
	// Sources are the files that debug info names.
	Sources []Source `json:"sources"`
}

// Instruction is one line of the assembly.
type Instruction struct {
	Line int `json:"line"`
	// IRLine is the line of the input that it was made from.
	IRLine int `json:"irLine"`
	// Source is a position in Explanation.Sources, counted from 1, and SourceLine a line of that file.
	Source     int `json:"source"`
	SourceLine int `json:"sourceLine"`
	Bytes      int `json:"bytes"`
	// LiveVGPRs, which includes AGPRs, and LiveSGPRs count the registers that hold a value just after it.
	LiveVGPRs int      `json:"liveVgprs"`
	LiveSGPRs int      `json:"liveSgprs"`
	Reasons   []Reason `json:"reasons"`
}

// Reason is why an instruction is there, or has the form that it has.
type Reason struct {
	// Kind is "wait", "hazard", "vgpr", "clobber" or "spill".
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Lines are instructions: for a wait, the operations that it waits for and then the one that needs them;
	// for a hazard, the two that are kept apart.
	Lines []int `json:"lines"`
	// IRLines are lines of the input: the store that may clobber a load, or for a spill the point of highest
	// pressure and then the values that are live there.
	IRLines []int `json:"irLines"`
	// Value is the divergent value that a VGPR holds, as a position in Explanation.Values counted from 1.
	Value int `json:"value,omitempty"`
}

// Value is a named value of the IR.
type Value struct {
	// Name includes the "%".
	Name      string `json:"name"`
	Function  string `json:"function"`
	IRLine    int    `json:"irLine"`
	Divergent bool   `json:"divergent"`
	// Why says how a value became divergent, in words that follow its name.
	Why string `json:"why"`
	// From is the value that made it so, as a position in Explanation.Values counted from 1. It is 0 at the root.
	From int `json:"from"`
}

// Source is a file of the program that the IR was made from.
type Source struct {
	Name string `json:"name"`
	// Text is empty unless the debug info embeds it.
	Text string `json:"text,omitempty"`
}

// Function collects the answers for one function. Its zero value is ready.
type Function struct {
	code   *emit.Code
	module *ir.Module
	values []value
	// locations has the debug location of each IR instruction that has one.
	locations map[diag.Pos]ir.MD
	instrs    []instruction
}

// Module joins functions, in the order of the assembly. lineOf gives the line of the input that a position is on.
func Module(functions []*Function, lineOf func(diag.Pos) int) *Explanation {
	e := &Explanation{}
	var files debugFiles
	for _, f := range functions {
		divergentAt := f.addValues(e, lineOf)
		if f.code == nil {
			continue
		}
		for _, in := range f.instrs {
			out := f.describe(in, lineOf, divergentAt)
			out.Source, out.SourceLine = files.locate(f.module, f.locations[in.pos])
			e.Instructions = append(e.Instructions, out)
		}
	}
	e.Sources = files.sources
	return e
}
