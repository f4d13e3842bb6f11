package core_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/gfxc/gfxc/core"
)

var damageTargets = []string{"gfx803", "gfx900", "gfx942", "gfx1100", "gfx1201"}

func kernelTexts(t testing.TB) map[string]string {
	texts := map[string]string{}
	paths, _ := filepath.Glob("testdata/kernels/*.ll")
	for _, path := range paths {
		texts[filepath.Base(path)] = fileText(t, path)
	}
	if len(texts) == 0 {
		t.Fatal("there are no kernels")
	}
	return texts
}

// outcomeFault returns what is wrong with a result that is neither code nor a located error about the input.
func outcomeFault(source string, result core.Result) error {
	failed := false
	for _, d := range result.Diagnostics {
		if d.Severity != "error" {
			continue
		}
		failed = true
		if d.Line < 1 || d.Line > strings.Count(source, "\n")+strings.Count(source, "\r")+1 || strings.Contains(d.Message, "internal fault") {
			return fmt.Errorf("%d:%d: %s", d.Line, d.Column, d.Message)
		}
	}
	if failed == (result.Assembly != "") {
		return fmt.Errorf("there are %d bytes of code, and the messages %v", len(result.Assembly), result.Diagnostics)
	}
	return nil
}

// TestDamagedKernels cuts each kernel short within every line, and deletes every line. It samples the lines of
// large kernels, and tries every prefix of the smallest.
func TestDamagedKernels(t *testing.T) {
	const budget = 1 << 19 // of bytes to read for each kernel and kind of damage
	for name, source := range kernelTexts(t) {
		random := rand.New(rand.NewPCG(1, uint64(len(source))))
		check := func(damage string, at int, text string) {
			cpu := damageTargets[random.IntN(len(damageTargets))]
			if err := outcomeFault(text, core.Compile(text, core.Options{CPU: cpu})); err != nil {
				t.Errorf("%s %s offset %d, for %s: %v", name, damage, at, cpu, err)
			}
		}
		start, lines := 0, strings.Count(source, "\n")
		for line := range strings.Lines(source) {
			if random.IntN(lines) < budget/len(source) {
				cut := start + random.IntN(len(line))
				check("cut at", cut, source[:cut])
				check("without the line at", start, source[:start]+source[start+len(line):])
			}
			start += len(line)
		}
		for cut := 0; name == "saxpy.ll" && cut < len(source); cut++ {
			check("cut at", cut, source[:cut])
		}
	}
}

func TestOutputIsTheSameUnderConcurrentCalls(t *testing.T) {
	for name, source := range kernelTexts(t) {
		options := core.Options{CPU: damageTargets[len(source)%len(damageTargets)]}
		want := core.Compile(source, options)
		var calls sync.WaitGroup
		for range 4 {
			calls.Go(func() {
				if got := core.Compile(source, options); !reflect.DeepEqual(got, want) {
					t.Errorf("%s gives another result", name)
				}
			})
		}
		calls.Wait()
	}
}

func FuzzCompile(f *testing.F) {
	for _, pattern := range []string{"testdata/*/*.ll", "internal/front/prepare/testdata/*.ll"} {
		paths, _ := filepath.Glob(pattern)
		for i, path := range paths {
			if source := fileText(f, path); len(source) < 4000 {
				f.Add(source, uint8(i))
			}
		}
	}
	f.Fuzz(func(t *testing.T, source string, choice uint8) {
		result := core.Compile(source, core.Options{CPU: damageTargets[int(choice)%len(damageTargets)]})
		if err := outcomeFault(source, result); err != nil {
			t.Fatal(err)
		}
	})
}
