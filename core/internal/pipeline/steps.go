package pipeline

import "slices"

// Step is a pass that ran, and the functions that it changed.
type Step struct {
	Name, Summary string
	Changes       []Change
}

// Change is the text of a function's blocks after a pass.
type Change struct{ Function, Text string }

// asRead stands first among the steps of MIR input, so that the first pass has something to be compared with.
var asRead = Pass{Name: "input", Summary: "The MIR as it was read."}

// snapshot is a function after a pass. Its text is empty if that is as before.
type snapshot struct {
	pass *Pass
	text string
}

func (w *worker) takeSnapshot(pass *Pass) {
	if !w.flags.KeepSteps {
		return
	}
	text := string(w.printer.AppendBody(nil, &w.f))
	kept := snapshot{pass: pass}
	if len(w.job.snapshots) == 0 || text != w.lastSnapshot {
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
