package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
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

var scriptTag = regexp.MustCompile(`<script[^>]* src="([^"]+)"`)

// benchSizes counts the scripts that the playground's page names, which are all that the first ISA waits for.
func benchSizes() error {
	wasm, err := compressedWasm()
	if err != nil {
		return err
	}
	plain, err := os.ReadFile(jsWasm)
	if err != nil {
		return err
	}
	figure("Wasm, gzipped as the site has it", "%.2f MB (%.2f MB by compress/gzip)", float64(len(wasm))/1e6, float64(gzippedSize(plain))/1e6)
	page, err := os.ReadFile(siteDir + "/index.html")
	if err != nil {
		return err
	}
	sizes := map[string]int{}
	for _, match := range scriptTag.FindAllStringSubmatch(string(page), -1) {
		script, err := os.ReadFile(filepath.Join(siteDir, match[1]))
		if err != nil {
			return err
		}
		sizes[match[1]] = gzippedSize(script)
	}
	total := 0
	for _, size := range sizes {
		total += size
	}
	figure("Page scripts before the first ISA, gzipped", "%d KB", total/1000)
	return nil
}

// gzippedSize ignores errors: the level is valid, and writes to a buffer do not fail.
func gzippedSize(data []byte) int {
	var buffer bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&buffer, gzip.BestCompression)
	writer.Write(data)
	writer.Close()
	return buffer.Len()
}

// growthSteps are repeated to make a long kernel. Each turns %x.{this} into %x.{next}.
var growthSteps = []struct{ name, step string }{
	{"arithmetic", `
  %product.{this} = mul i32 %x.{this}, %lane
  %high.{this} = lshr i32 %product.{this}, 11
  %x.{next} = sub i32 %high.{this}, %x.{this}`},
	{"memory", `
  %address.{this} = getelementptr [64 x i32], ptr addrspace(1) %mine, i32 {next}
  %old.{this} = load i32, ptr addrspace(1) %address.{this}
  %x.{next} = xor i32 %old.{this}, %x.{this}
  store i32 %x.{next}, ptr addrspace(1) %address.{this}`},
	{"divergent branches", `
  br label %test.{this}
test.{this}:
  %small.{this} = icmp slt i32 %x.{this}, {next}
  br i1 %small.{this}, label %count.{this}, label %join.{this}
count.{this}:
  %ticket.{this} = atomicrmw xchg ptr addrspace(1) %mine, i32 %x.{this} monotonic
  br label %join.{this}
join.{this}:
  %x.{next} = phi i32 [ %ticket.{this}, %count.{this} ], [ %x.{this}, %test.{this} ]`},
}

func longKernel(step string, count int) []byte {
	kernel := []byte(`define amdgpu_kernel void @long(ptr addrspace(1) %data, i32 %x.0) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %data, i32 %lane`)
	for i := range count {
		kernel = append(kernel, strings.NewReplacer("{this}", strconv.Itoa(i), "{next}", strconv.Itoa(i+1)).Replace(step)...)
	}
	return fmt.Appendf(kernel, "\n  store i32 %%x.%d, ptr addrspace(1) %%mine\n  ret void\n}\n", count)
}

func benchGrowth() error {
	timer, err := newTimer(native)
	if err != nil {
		return err
	}
	for _, shape := range growthSteps {
		var times [2]float64
		for i, count := range [...]int{2000, 20000} {
			file := benchDir + "/long.ll"
			if err := os.WriteFile(file, longKernel(shape.step, count), 0o644); err != nil {
				return err
			}
			took, err := timer.time(file, benchFlags)
			if err != nil {
				return err
			}
			times[i] = milliseconds(took)
		}
		figure("Time for ten times the input, "+shape.name, "%.1fx (%.0f ms, then %.0f ms)", times[1]/times[0], times[0], times[1])
	}
	return nil
}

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
