package pipeline

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/ir"
	irtext "github.com/gfxc/gfxc/core/internal/ir/text"
)

// Step is a pass that ran, and the functions that it changed.
type Step struct {
	Name, Summary string
	Changes       []Change
}

// Change is the text of a function's blocks after a pass.
type Change struct{ Function, Text string }

// These steps come before the table's, so that the first pass has something to be compared with.
var (
	asRead     = Pass{Name: "input", Summary: "The code as it was read."}
	asPrepared = Pass{Name: "prepare", Summary: "Inlines, keeps variables in registers, finds the address spaces " +
		"of pointers, and expands the copies and atomics that the chip lacks."}
)

// snapshot is a function after a pass. Its text is empty if that is as before.
type snapshot struct {
	pass *Pass
	text string
}

// printDefinitions returns the module's functions as text, if steps are kept.
func (c *compilation) printDefinitions() map[*ir.Function]string {
	if !c.flags.KeepSteps {
		return nil
	}
	texts := map[*ir.Function]string{}
	for _, f := range c.Module.Functions {
		if !f.IsDeclaration() {
			texts[f] = irtext.Print(f)
		}
	}
	return texts
}

// takeIRSnapshots starts each function's steps with its IR before and after preparation.
func (c *compilation) takeIRSnapshots(before map[*ir.Function]string) {
	if before == nil || c.Messages.Failed() {
		return
	}
	for _, j := range c.jobs {
		after := irtext.Print(j.ir)
		if after == before[j.ir] {
			after = ""
		}
		j.snapshots = []snapshot{{&asRead, before[j.ir]}, {&asPrepared, after}}
	}
}

func (w *worker) takeSnapshot(pass *Pass) {
	if !w.flags.KeepSteps {
		return
	}
	text := string(w.printer.AppendBody(nil, &w.f))
	kept := snapshot{pass: pass}
	if pass == &asRead || pass == &passes[0] || text != w.lastSnapshot {
		kept.text = text
	}
	w.job.snapshots, w.lastSnapshot = append(w.job.snapshots, kept), text
}

// joinSteps lines up the functions' snapshots. A function may lack some, since pasted MIR can be past a pass.
func (c *compilation) joinSteps() {
	for _, j := range c.jobs {
		next := 0
		for _, s := range j.snapshots {
			if ahead := slices.IndexFunc(c.Steps[next:], func(step Step) bool { return step.Name == s.pass.Name }); ahead >= 0 {
				next += ahead
			} else {
				c.Steps = slices.Insert(c.Steps, next, Step{Name: s.pass.Name, Summary: s.pass.Summary})
			}
			if s.text != "" {
				c.Steps[next].Changes = append(c.Steps[next].Changes, Change{j.name, s.text})
			}
			next++
		}
	}
}
