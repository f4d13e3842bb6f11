package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

const (
	benchDir  = "dist/bench"
	native    = benchDir + "/gfxc"
	llc       = "llc-22"
	kernelDir = "core/testdata/kernels"
)

// benchFlags choose the target of every timing.
var benchFlags = []string{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100"}

// bench prints the figures of docs/performance.md. Further files are timed and measured too, each with the flags before it.
func bench(args []string) error {
	if err := checkRequirements([]string{"bench"}); err != nil {
		return err
	}
	if err := buildAll(); err != nil {
		return err
	}
	if err := run(command(nil, "go", "build", "-o", native, "./core/cmd/gfxc")); err != nil {
		return err
	}
	kernels, _ := filepath.Glob(kernelDir + "/*.ll")
	// Variants such as saxpy.O0.ll define the same kernels again.
	kernels = slices.DeleteFunc(kernels, func(name string) bool { return strings.Count(filepath.Base(name), ".") > 1 })
	linked := benchDir + "/linked.ll"
	if err := run(command(nil, "llvm-link-22", append([]string{"-S", "-o", linked}, kernels...)...)); err != nil {
		return err
	}

	steps := []func() error{
		benchSizes,
		func() error { return benchSpeed(kernels) },
		func() error { return benchModule(linked, benchFlags) },
		func() error { return benchWasm(linked) },
		benchGrowth,
		func() error { return benchQuality(kernels) },
	}
	var flags []string
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			flags = append(flags, arg)
			continue
		}
		own := flags
		steps, flags = append(steps, func() error { return benchModule(arg, own) }), nil
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func figure(name, format string, args ...any) {
	fmt.Printf("%-52s %s\n", name, fmt.Sprintf(format, args...))
}

func geometricMean(ratios []float64) float64 {
	var sum float64
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}
