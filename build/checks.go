package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// A check is one step of "build test". Its group is the word that selects it.
type check struct {
	group, name string
	run         func() error
}

var checks = []check{
	{"lint", "gofmt", checkFormat},
	{"lint", "go vet and staticcheck", lintGo},
	{"lint", "Biome and tsc", lintWeb},
	{"go", "Go tests", testGo},
	{"web", "Node and browser tests", testWeb},
}

// requirements are the programs that tests and benchmarks call besides Go and Node.
var requirements = []struct{ group, program, debianPackage string }{
	{"go", "llvm-mc-22", "llvm-22"},
	{"go", "FileCheck-22", "llvm-22-tools"},
	{"go", "clang-22", "clang-22"},
	{"web", "llvm-cxxfilt-22", "llvm-22"},
	{"web", "hugo", "hugo"},
	{"web", "jekyll", "jekyll"},
	{"web", chromium(), "chromium"},
	{"bench", llc, "llvm-22"},
	{"bench", "llvm-link-22", "llvm-22"},
	{"bench", "time", "time"},
	{"keystroke", chromium(), "chromium"},
}

func chromium() string {
	if path := os.Getenv("CHROMIUM"); path != "" {
		return path
	}
	return "chromium"
}

// test runs every check of the named groups, or of all, and goes on after a failure so that one run shows them all.
func test(groups []string) error {
	all := []string{"lint", "go", "web"}
	if len(groups) == 0 {
		groups = all
	}
	if slices.ContainsFunc(groups, func(group string) bool { return !slices.Contains(all, group) }) {
		return errors.New(usage)
	}
	if err := checkRequirements(groups); err != nil {
		return err
	}
	if err := installNodeModules(); err != nil {
		return err
	}
	var failures []error
	for _, check := range checks {
		if !slices.Contains(groups, check.group) {
			continue
		}
		log.Printf("== %s", check.name)
		start := time.Now()
		if err := check.run(); err != nil {
			failures = append(failures, fmt.Errorf("%s failed: %w", check.name, err))
		}
		log.Printf("== %s took %s", check.name, time.Since(start).Round(time.Second))
	}
	return errors.Join(failures...)
}

func checkRequirements(groups []string) error {
	var programs, packages []string
	for _, need := range requirements {
		if _, err := exec.LookPath(need.program); err != nil && slices.Contains(groups, need.group) {
			programs = append(programs, need.program)
			packages = append(packages, need.debianPackage)
		}
	}
	if len(programs) == 0 {
		return nil
	}
	slices.Sort(packages)
	return fmt.Errorf("these programs are needed on PATH: %s\nOn Debian: sudo apt-get install %s\n"+
		"CHROMIUM may name another Chromium or Chrome. \"go run ./build test lint\" needs none of them",
		strings.Join(programs, ", "), strings.Join(slices.Compact(packages), " "))
}

func checkFormat() error {
	unformatted, err := exec.Command("gofmt", "-l", "build", "core", "site", "wasm").CombinedOutput()
	if err != nil || len(unformatted) > 0 {
		return fmt.Errorf("not formatted:\n%s", unformatted)
	}
	return nil
}

func lintGo() error {
	// "go tool staticcheck" under GOOS=js would build staticcheck itself for wasm.
	path, err := exec.Command("go", "tool", "-n", "staticcheck").Output()
	if err != nil {
		return fmt.Errorf("go tool staticcheck: %w", err)
	}
	program := strings.TrimSpace(string(path))
	return errors.Join(
		run(command(nil, "go", "vet", "./...")),
		run(command(nil, program, "./...")),
		run(command(jsEnv, "go", "vet", "./core/...", "./wasm/...")),
		run(command(jsEnv, program, "./core/...", "./wasm/...")),
		run(command(wasiEnv, "go", "vet", "./core/cmd/...")),
	)
}

func lintWeb() error {
	return errors.Join(
		run(command(nil, "npx", "--no", "--", "biome", "ci", "--error-on-warnings")),
		run(command(nil, "npx", "--no", "--", "tsc", "--noEmit")),
		run(command(nil, "npx", "--no", "--", "tsc", "--noEmit", "--project", "site/service-worker")),
	)
}

func testGo() error {
	cmd := command(nil, "go", "test", "-timeout=20m", "./...")
	cmd.Stdout = os.Stdout
	return run(cmd)
}

func testWeb() error {
	if err := buildAll(); err != nil {
		return err
	}
	// Node 20 cannot import TypeScript, so the modules that have unit tests are bundled for it.
	if err := writeModules("dist/test", esbuild.BuildOptions{}, "site/test/units.ts"); err != nil {
		return err
	}
	files, err := filepath.Glob("*/test/*.test.js")
	if err != nil {
		return err
	}
	// Node would leave a core free, but much of a browser test is waiting.
	concurrency := fmt.Sprint("--test-concurrency=", min(runtime.NumCPU(), 4))
	cmd := command(nil, "node", append([]string{"--test", "--test-reporter=spec", concurrency}, files...)...)
	cmd.Stdout = os.Stdout
	return run(cmd)
}
