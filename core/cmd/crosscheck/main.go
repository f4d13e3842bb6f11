// Command crosscheck looks for miscompiles. It runs random programs, or the modules that it is given,
// through the compiler and the emulator, and compares their results with the IR interpreter's.
// docs/correctness.md describes it.
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gfxc/gfxc/core/internal/crosscheck"
	"github.com/gfxc/gfxc/core/internal/irgen"
)

var (
	count    = flag.Uint64("n", 20000, "how many programs to check")
	first    = flag.Uint64("seed", 0, "the first program's seed")
	targets  = flag.String("targets", crosscheck.Generations, "processors as CPU or CPU:WAVESIZE, with commas between them, or all")
	flags    = flag.String("flags", "", "flags for every compile, in place of the mix that seeds choose")
	without  = flag.String("without", "", "families of features to leave out, with commas between them")
	folder   = flag.String("o", filepath.Join(os.TempDir(), "crosscheck"), "the folder for failing programs")
	shrinks  = flag.Int("shrink", 1, "how many failures of each kind to shrink and save")
	workers  = flag.Int("j", runtime.NumCPU(), "how many programs to check at once")
	useLLC   = flag.Bool("llc", false, "compile with llc-22, to test the interpreter and the emulator")
	optimize = flag.Bool("opt", false, "pass each program through opt-22 -O2 first")
	assemble = flag.Bool("assemble", false, "also require that llvm-mc-22 accepts the assembly")
)

// patience bounds one compile. A goroutine cannot be stopped, so a longer one ends the command.
const patience = 30 * time.Second

// mostReports bounds the failures of one kind that are printed.
const mostReports = 30

type job struct {
	name    string
	target  crosscheck.Target
	program irgen.Program
}

type tally struct {
	sync.Mutex
	checked, failed int
	kinds           map[string]int
	leftOut         atomic.Int64
}

func main() {
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: crosscheck [flags] [NAME.ll...]\n\nEach NAME.ll needs NAME.launch.json, and runs on every target.")
		flag.PrintDefaults()
	}
	flag.Parse()
	debug.SetGCPercent(400)
	jobs, t := make(chan job), &tally{kinds: map[string]int{}}
	var group sync.WaitGroup
	for range max(*workers, 1) {
		group.Go(func() {
			for j := range jobs {
				t.check(j)
			}
		})
	}
	sendJobs(jobs)
	group.Wait()
	for _, kind := range slices.Sorted(maps.Keys(t.kinds)) {
		fmt.Printf("%6d  %s\n", t.kinds[kind], kind)
	}
	if n := t.leftOut.Load(); n > 0 {
		fmt.Printf("%6d  left out: opt fails on them, or the interpreter does not take what it makes\n", n)
	}
	fmt.Printf("%d of %d agree\n", t.checked-t.failed, t.checked)
	if t.failed > 0 {
		os.Exit(1)
	}
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "crosscheck:", err)
		os.Exit(2)
	}
}

func sendJobs(jobs chan<- job) {
	defer close(jobs)
	list, err := crosscheck.ParseTargets(*targets)
	exitOn(err)
	leftOut, err := irgen.ParseFamilies(*without)
	exitOn(err)
	for _, path := range flag.Args() {
		p, err := crosscheck.ReadProgram(path)
		exitOn(err)
		for _, target := range list {
			if target.CanRun(p) {
				jobs <- job{filepath.Base(crosscheck.Sibling(path, "")), target, p}
			}
		}
	}
	for seed := *first; flag.NArg() == 0 && seed-*first < *count; seed++ {
		target := crosscheck.TargetOf(seed, list)
		jobs <- job{fmt.Sprint("seed", seed), target, target.Generate(seed, leftOut)}
	}
}

func (j job) checker() crosscheck.Checker {
	compile := crosscheck.Compile
	if *useLLC {
		compile = crosscheck.CompileWithLLC
	}
	return crosscheck.Checker{Target: j.target, Assemble: *assemble, Compile: func(source string, t crosscheck.Target) (string, error) {
		defer time.AfterFunc(patience, func() {
			j.program.Source = source
			exitOn(fmt.Errorf("the compile of %s does not end", j.save("the compile does not end")))
		}).Stop()
		return compile(source, t)
	}}
}

func (t *tally) check(j job) {
	if *flags != "" || *useLLC {
		j.target.Flags = strings.Fields(*flags)
	}
	if *optimize {
		var err error
		if j.program, err = crosscheck.Optimize(j.program, j.target); err != nil {
			t.leftOut.Add(1)
			return
		}
	}
	checker := j.checker()
	failure := checker.Check(j.program)
	switch nth := t.record(failure); {
	case failure == nil:
	case nth <= *shrinks:
		j.program = checker.Shrink(j.program, failure)
		fmt.Printf("%s on %v: %v\n", j.save(failure.Error()), j.target, checker.Check(j.program))
	case nth <= mostReports:
		fmt.Printf("%s on %v: %.200v\n", j.name, j.target, failure)
	}
}

// record counts an outcome, and returns how many failures of its kind there have been.
func (t *tally) record(failure *crosscheck.Failure) int {
	t.Lock()
	defer t.Unlock()
	if t.checked++; failure == nil {
		return 0
	}
	t.failed++
	t.kinds[failure.Kind()]++
	return t.kinds[failure.Kind()]
}

func (j job) save(problem string) string {
	path := filepath.Join(*folder, fmt.Sprintf("%s_%s_%d.ll", j.name, j.target.CPU, j.target.WaveSize))
	problem, _, _ = strings.Cut(problem, "\n")
	j.program.Source = fmt.Sprintf("; %v: %s\n%s", j.target, problem, j.program.Source)
	exitOn(crosscheck.WriteProgram(path, j.program))
	return path
}
