package pipeline

import (
	"fmt"
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emit"
	"github.com/gfxc/gfxc/core/internal/front/translate"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/mir/conform"
	mirtext "github.com/gfxc/gfxc/core/internal/mir/text"
	"github.com/gfxc/gfxc/core/internal/mir/verify"
)

// worker compiles one function after another in the same storage.
type worker struct {
	*compilation
	job     *job
	step    string
	f       mir.Func
	runners [len(passes)]runner

	reader   mirtext.Reader
	printer  mirtext.Printer
	verifier verify.Verifier
	emitter  emit.Printer
	// lastSnapshot is the function's text after the pass before, if steps are kept.
	lastSnapshot string
}

func newWorker(c *compilation) *worker {
	w := &worker{compilation: c}
	w.f.Callee = w.callee
	return w
}

// callee waits for a function whose turn is earlier, so that the output does not depend on timing.
func (w *worker) callee(name string) *mir.Usage {
	j := w.byName[name]
	if j == nil || j.turn >= w.job.turn || j.ir == nil || j.ir.Linkage.IsInterposable() {
		return nil
	}
	j.done.Wait()
	return j.usage
}

func (w *worker) do(j *job) {
	defer j.done.Done()
	w.job = j
	failure := guard(w.compile, func() (diag.Pos, string) { return w.f.Pos, w.step + " on " + j.name })
	if j.messages = w.f.Notes; failure != nil {
		j.messages = append(j.messages, *failure)
		*w = worker{compilation: w.compilation} // a pass that was cut short may have left its storage in any state
		w.f.Callee = w.callee
	}
}

func (w *worker) compile() {
	f, j, options := &w.f, w.job, w.flags.Options
	options.Unoptimized = options.Unoptimized || j.ir != nil && j.ir.Attrs.Has(ir.OptNone)
	f.Reset(j.name, j.target, options)
	f.IR = j.ir
	switch {
	case j.document != nil:
		w.resume()
	case w.flags.end == 0:
		return
	default:
		w.runRows(0, w.flags.end)
	}
	if w.step = "printing"; w.flags.printsMIR() {
		j.text = w.printer.AppendFunc(nil, f)
		return
	}
	j.code = w.emitter.Print(f, j.number)
	if j.explained != nil {
		j.explained.Finished(f, j.code)
	}
	if !f.ABI.IsEntry() {
		usage := f.Usage
		j.usage = &usage
	}
}

func (w *worker) runRows(first, end int) {
	for row := first; row < end; row++ {
		if w.f.Has&passes[row].tooLate == 0 {
			w.run(row)
		}
	}
}

func (w *worker) run(row int) {
	f, pass := &w.f, &passes[row]
	if f.Has&pass.needs != pass.needs || f.Has&pass.tooLate != 0 {
		diag.Fail(f.Pos, "%s is not at the stage that the pass %s works on", f.Name, pass.Name)
	}
	if w.runners[row] == nil {
		w.runners[row] = pass.start()
	}
	w.step = pass.Name
	w.runners[row].Run(f)
	f.Has |= pass.gives
	if row == 0 && f.Explaining() {
		w.job.explained.Translated(f)
	}
	w.takeSnapshot(pass)
	if w.flags.PrintAfterAll {
		w.job.log = fmt.Appendf(w.job.log, "# *** IR Dump After %s on %s ***\n", pass.Name, f.Name)
		w.job.log = append(w.printer.AppendBody(w.job.log, f), '\n')
	}
	if f.Options.Verify {
		if fault := w.verifier.Run(f); fault != nil {
			diag.Fail(fault.Pos, "internal fault in %s on %s: %s", pass.Name, f.Name, fault.Text)
		}
	}
}

// resume takes up a function that was given as MIR.
func (w *worker) resume() {
	f, flags := &w.f, w.flags
	w.step = "reading MIR"
	if f.IR != nil {
		translate.Describe(f)
	}
	w.reader.Read(w.file, w.job.document, f)
	w.takeSnapshot(&asRead)
	if f.Options.Verify {
		w.verifier.Baseline(f)
	}
	if !flags.runsPasses {
		conform.Run(f)
		w.runRows(w.restart(max(flags.first, 1)), flags.end)
		return
	}
	if slices.Contains(flags.only, 0) {
		diag.Fail(f.Pos, "the pass %s takes IR, but this is MIR; use -stop-after", passes[0].Name)
	}
	for _, row := range flags.only {
		w.run(row)
	}
}

// restart returns the row at which to go on. Generic MIR from llc goes back to the first pass that it
// still needs if it is to be selected.
func (w *worker) restart(first int) int {
	if w.f.Has&mir.Selected != 0 || w.file.IsOwn() || w.flags.end <= findPass("instruction-select") {
		return first
	}
	if conform.Restart(&w.f); w.f.Has&mir.Structured == 0 {
		return 1
	}
	// Code must not move in a function whose masks are already merged.
	options := w.f.Options
	w.f.Options.Unoptimized = true
	w.runRows(findPass("legalizer"), findPass("structurizecfg"))
	w.f.Options = options
	return findPass("amdgpu-regbankselect")
}
