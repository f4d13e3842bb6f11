package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core"
)

var (
	qualityTargets = []string{"gfx900", "gfx942", "gfx1100"}
	qualityNames   = [...]string{"Instructions", "Executed instructions", "Estimated cycles", "1/occupancy"}

	instructionLine = regexp.MustCompile(`(?m)^\t[a-z]\w*`)
	idleInstruction = regexp.MustCompile(`s_(?:wait|nop|delay_alu|clause|code_end)`)
	occupancyLine   = regexp.MustCompile(`(?m)^; Occupancy: (\d+)$`)
)

// qualityOf measures the figures of qualityNames. The last is 0 where llc leaves it to the assembler, as after calls.
func qualityOf(assembly, launch string) (figures [len(qualityNames)]float64, err error) {
	result := core.Run(assembly, launch, core.RunOptions{})
	if result.Output == "" {
		return figures, fmt.Errorf("the launch failed: %v %v", result.Diagnostics, result.LaunchDiagnostics)
	}
	working := slices.DeleteFunc(instructionLine.FindAllString(assembly, -1), idleInstruction.MatchString)
	figures[0], figures[1], figures[2] = float64(len(working)), float64(result.Executed), float64(result.Cycles)
	if match := occupancyLine.FindStringSubmatch(assembly); match != nil {
		waves, _ := strconv.Atoi(match[1])
		figures[3] = 1 / float64(waves)
	}
	return figures, nil
}

// qualityRatios returns gfxc's figures over llc's for one kernel, or 0 for one that llc does not give.
func qualityRatios(kernel, cpu string) (ratios [len(qualityNames)]float64, err error) {
	launch, err := os.ReadFile(strings.TrimSuffix(kernel, ".ll") + ".launch.json")
	if err != nil {
		return ratios, err
	}
	var figures [2][len(qualityNames)]float64
	for i, program := range [...]string{native, llc} {
		assembly, err := exec.Command(program, "-mcpu="+cpu, kernel, "-o", "-").Output()
		if err == nil {
			figures[i], err = qualityOf(string(assembly), string(launch))
		}
		if err != nil && program == llc {
			figure("  left out: "+filepath.Base(kernel)+" on "+cpu, "llc's code does not run to its end")
			return ratios, nil
		}
		if err != nil {
			return ratios, fmt.Errorf("%s on %s, by %s: %w", kernel, cpu, program, err)
		}
	}
	for i, theirs := range figures[1] {
		if theirs > 0 {
			ratios[i] = figures[0][i] / theirs
		}
	}
	return ratios, nil
}

func benchQuality(kernels []string) error {
	const mostNamed, behind = 8, 1.1
	var all [len(qualityNames)][]float64
	cycles := map[string]float64{}
	for _, kernel := range kernels {
		earlier := len(all[2])
		for _, cpu := range qualityTargets {
			ratios, err := qualityRatios(kernel, cpu)
			if err != nil {
				return err
			}
			for i, ratio := range ratios {
				if ratio > 0 {
					all[i] = append(all[i], ratio)
				}
			}
		}
		cycles[kernel] = geometricMean(all[2][earlier:])
	}
	for i, name := range qualityNames {
		figure(name+" over llc's", "%.3f", geometricMean(all[i]))
	}
	worst := slices.SortedFunc(slices.Values(kernels), func(a, b string) int { return cmp.Compare(cycles[b], cycles[a]) })
	for _, kernel := range worst[:min(mostNamed, len(worst))] {
		if cycles[kernel] > behind {
			figure("  behind in cycles: "+filepath.Base(kernel), "%.2f", cycles[kernel])
		}
	}
	return nil
}
