package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const timedRuns = 5

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// compileTime is the least CPU time that a compiler takes on a file, less the least that it takes to start.
// The start is most of a small file's time and a machine's speed drifts, so the two are timed in turn.
// The result is never under a millisecond, below which the clock says little.
func compileTime(program, file string, flags []string) (time.Duration, error) {
	trivial := benchDir + "/trivial.ll"
	if err := os.WriteFile(trivial, []byte("define void @f() {\n  ret void\n}\n"), 0o644); err != nil {
		return 0, err
	}
	commands := [2][]string{append([]string{file, "-o", "-"}, flags...), append([]string{trivial, "-o", "-"}, benchFlags...)}
	least := [2]time.Duration{math.MaxInt64, math.MaxInt64}
	for range timedRuns {
		for i, args := range commands {
			cmd := exec.Command(program, args...)
			if err := run(cmd); err != nil {
				return 0, err
			}
			least[i] = min(least[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
	}
	return max(least[0]-least[1], time.Millisecond), nil
}

// timeBoth returns gfxc's and llc's times for each file.
func timeBoth(files, flags []string) (times [2][]time.Duration, err error) {
	for _, file := range files {
		for i, program := range [...]string{native, llc} {
			took, err := compileTime(program, file, flags)
			if err != nil {
				return times, err
			}
			times[i] = append(times[i], took)
		}
	}
	return times, nil
}

func benchSpeed(kernels []string) error {
	times, err := timeBoth(kernels, benchFlags)
	if err != nil {
		return err
	}
	var ratios []float64
	for i := range kernels {
		ratios = append(ratios, float64(times[1][i])/float64(times[0][i]))
	}
	figure(fmt.Sprintf("Native speed beside llc, %d kernels one by one", len(kernels)), "%.1fx", geometricMean(ratios))
	return nil
}

func benchModule(file string, flags []string) error {
	times, err := timeBoth([]string{file}, flags)
	if err != nil {
		return err
	}
	ours, theirs := milliseconds(times[0][0]), milliseconds(times[1][0])
	figure("Native speed beside llc, "+filepath.Base(file), "%.1fx (%.0f ms, llc %.0f ms)", theirs/ours, ours, theirs)

	var peaks [2]float64
	for i, program := range [...]string{native, llc} {
		if peaks[i], err = peakMegabytes(program, append([]string{file, "-o", "-"}, flags...)); err != nil {
			return err
		}
	}
	figure("Peak memory over llc's, "+filepath.Base(file), "%.2f (%.0f MB, llc %.0f MB)", peaks[0]/peaks[1], peaks[0], peaks[1])
	return nil
}

// peakMegabytes asks GNU time, because a direct child's peak starts from this process's own.
func peakMegabytes(program string, args []string) (float64, error) {
	report := benchDir + "/peak.txt"
	if err := run(exec.Command("time", append([]string{"-f", "%M", "-o", report, program}, args...)...)); err != nil {
		return 0, err
	}
	text, err := os.ReadFile(report)
	if err != nil {
		return 0, err
	}
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	return kilobytes / 1024, err
}

func benchWasm(file string) error {
	output, err := runScript("wasm/bench.ts", append([]string{file}, benchFlags...)...)
	if err != nil {
		return err
	}
	ours, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	if err != nil {
		return err
	}
	times, err := timeBoth([]string{file}, benchFlags)
	if err != nil {
		return err
	}
	theirs := milliseconds(times[1][0])
	figure("Warm wasm in Node beside native llc, "+filepath.Base(file), "%.1fx (%.0f ms, llc %.0f ms)", theirs/ours, ours, theirs)
	return nil
}
