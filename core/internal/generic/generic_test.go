package generic_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/crosscheck"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/irgen"
)

// A file of testdata is named after a package, and each of its paragraphs is a function that shows one
// rule. A parameter that is inreg is uniform, and a pointer leads to 64 bytes of the lane's own. Every
// function must compute what the interpreter does, on all these processors. A comment such as
// "; gfx900 has PATTERN" or "; gfx900 lacks PATTERN" also says what its code looks like on one.
const processors = "gfx700,gfx803,gfx900,gfx942,gfx1100,gfx1200"

var (
	header      = regexp.MustCompile(`(?m)^define (.+) @(\w+)\((.*)\) .*\{$`)
	expectation = regexp.MustCompile(`(?m)^; (gfx\w+) (has|lacks) (.+)$`)
)

// kernelFor inlines a function into a kernel that loads its arguments and stores its result.
func kernelFor(function, result, name, parameters string) string {
	var body strings.Builder
	var arguments []string
	for i, parameter := range strings.Split(parameters, ", ") {
		typ, _, _ := strings.Cut(parameter, " %")
		typ, uniform := strings.CutSuffix(typ, " inreg")
		lane := "%lane"
		if uniform {
			lane = "1"
		}
		if strings.HasPrefix(typ, "ptr") {
			fmt.Fprintf(&body, "  %%a%d = getelementptr [16 x i32], ptr addrspace(1) %%memory, i32 %s\n", i, lane)
		} else {
			fmt.Fprintf(&body, "  %%p%d = getelementptr [4 x <4 x i32>], ptr addrspace(1) %%in, i32 %s, i32 %[1]d\n", i, lane)
			fmt.Fprintf(&body, "  %%a%d = load %s, ptr addrspace(1) %%p%[1]d, align 16\n", i, typ)
		}
		arguments = append(arguments, fmt.Sprintf("%s %%a%d", typ, i))
	}
	return `target triple = "amdgcn-amd-amdhsa"
` + strings.Replace(strings.Replace(function, "define ", "define internal ", 1), "{\n", "alwaysinline {\n", 1) + `
define amdgpu_kernel void @main(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %memory) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
` + body.String() + fmt.Sprintf(`  %%r = call %s @%s(%s)
  %%own = getelementptr <4 x i32>, ptr addrspace(1) %%out, i32 %%lane
  store %[1]s %%r, ptr addrspace(1) %%own, align 16
  ret void
}
`, result, name, strings.Join(arguments, ", "))
}

// someLaunch has bits that are no NaN at any width.
func someLaunch(t *testing.T) *launch.Launch {
	const lanes = 24
	random, halves := rand.New(rand.NewPCG(1, 1)), make([]uint16, 32*lanes)
	for i := range halves {
		halves[i] = uint16(random.Uint32()) &^ 0x4000
	}
	buffer, _ := json.Marshal(map[string]any{"type": "u16", "buffer": halves})
	l, failure := launch.Parse(fmt.Sprintf(`{"kernel": "main", "block": [%d], "args": [%s, %[2]s, %[2]s]}`, lanes, buffer))
	if failure != nil {
		t.Fatal(failure)
	}
	return l
}

func TestRules(t *testing.T) {
	targets, _ := crosscheck.ParseTargets(processors)
	paths, _ := filepath.Glob("testdata/*.ll")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for function := range strings.SplitSeq(string(text), "\n\n") {
			parts := header.FindStringSubmatch(function)
			t.Run(filepath.Base(path)+"/"+parts[2], func(t *testing.T) {
				program := irgen.Program{Source: kernelFor(function, parts[1], parts[2], parts[3]), Launch: someLaunch(t)}
				for _, target := range targets {
					if failure := (crosscheck.Checker{Target: target, Compile: crosscheck.Compile}).Check(program); failure != nil {
						t.Errorf("%v: %v", target, failure)
					}
				}
				for _, want := range expectation.FindAllStringSubmatch(function, -1) {
					on, _ := crosscheck.ParseTargets(want[1])
					assembly, _ := crosscheck.Compile(program.Source, on[0])
					code, _, _ := strings.Cut(assembly, ".section")
					if regexp.MustCompile(want[3]).MatchString(code) != (want[2] == "has") {
						t.Errorf("%s:\n%s", want[0], code)
					}
				}
			})
		}
	}
}
