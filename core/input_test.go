package core_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

func fileText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func pastedText(t testing.TB, name string) string { return fileText(t, "testdata/pasted/"+name) }

func says(diagnostics []core.Diagnostic, severity, words string) bool {
	return slices.ContainsFunc(diagnostics, func(d core.Diagnostic) bool {
		return d.Severity == severity && d.Line > 0 && strings.Contains(d.Message, words)
	})
}

// bufferAfter runs a launch and returns one of its buffers.
func bufferAfter(t *testing.T, source, launch string, argument int) []float64 {
	t.Helper()
	result := core.Run(source, launch, core.RunOptions{})
	var output struct{ Args []struct{ Buffer []float64 } }
	if err := json.Unmarshal([]byte(result.Output), &output); err != nil {
		t.Fatal(result.Diagnostics, result.LaunchDiagnostics)
	}
	return output.Args[argument].Buffer
}

func TestPastedFilesGetTheirMessages(t *testing.T) {
	for _, test := range []struct{ file, cpu, severity, words string }{
		{"hip-O0.ll", "", "note", "unoptimized"},
		{"hip-nogpulib.ll", "", "note", "supplies its own __ocml_sqrt_f32"},
		{"hip-bundle-host.ll", "", "note", "host module of this bundle was left out"},
		{"hip-bundle-two-targets.ll", "gfx942", "note", "compiling the one for gfx942"},
		{"built-for-gfx942.ll", "gfx1100", "note", "built for gfx942"},
		{"dynamic-lds.ll", "", "note", "dynamic LDS"},
		{"x86.ll", "", "error", `"x86_64-unknown-linux-gnu"`},
		{"objdump-gfx1100.txt", "", "error", "this is assembly"},
	} {
		result := core.Compile(pastedText(t, test.file), core.Options{CPU: test.cpu})
		if !says(result.Diagnostics, test.severity, test.words) || (result.Assembly == "") != (test.severity == "error") {
			t.Errorf("%s gives %v", test.file, result.Diagnostics)
		}
	}
}

func TestPastedKernelsRun(t *testing.T) {
	for _, name := range []string{"opencl-nogpulib.ll", "hip-nogpulib.ll", "hip-O0.ll", "hip-bundle-host.ll", "hip-bundle-two-targets.ll"} {
		y := bufferAfter(t, pastedText(t, name), pastedText(t, "axpy.launch.json"), 2)
		for i := range 70 {
			if y[i] != float64(3*i) {
				t.Fatalf("%s: y[%d] is %v", name, i, y[i])
			}
		}
	}
	for i, value := range bufferAfter(t, pastedText(t, "dynamic-lds.ll"), pastedText(t, "reverse.launch.json"), 0) {
		if value != float64(95-i) {
			t.Fatalf("data[%d] is %v", i, value)
		}
	}
}

func TestEquivalentTextsGiveTheSameCode(t *testing.T) {
	hip := pastedText(t, "hip-nogpulib.ll")
	for i, test := range []struct{ source, clean, cpu string }{
		{pastedText(t, "llvm23.ll"), pastedText(t, "llvm22.ll"), "gfx90a"},
		{pastedText(t, "hip-bundle-host.ll"), hip, ""},
		{"\ufeffIt fails on:\r\n```llvm\r\n" + strings.NewReplacer("\n", "\r\n", " ", "\u00a0").Replace(hip) + "```", hip, ""},
	} {
		got, want := core.Compile(test.source, core.Options{}), core.Compile(test.clean, core.Options{CPU: test.cpu})
		if got.Assembly == "" || got.Assembly != want.Assembly {
			t.Errorf("text %d gives other code, and %v", i, got.Diagnostics)
		}
	}
}

func TestUndefinedCalleesMakeLowerBounds(t *testing.T) {
	result := core.Compile("define amdgpu_kernel void @k() #0 {\n  call void @elsewhere(), !dbg !9\n  ret void\n}", core.Options{})
	if !says(result.Diagnostics, "note", "does not define @elsewhere") || len(result.Functions) != 1 || !result.Functions[0].LowerBound {
		t.Error(result.Diagnostics, result.Functions)
	}
}

func TestErrorsPointIntoThePastedText(t *testing.T) {
	result := core.Compile("```\n 9 | define void @f() {\n10 |\u00a0\u00a0\x1b[1mret\x1b[0m oops\n11 | }\n```", core.Options{})
	want := []core.Diagnostic{{Severity: "error", Message: "expected a type, found 'oops'", Line: 3, Column: 19}}
	if !reflect.DeepEqual(result.Diagnostics, want) {
		t.Error(result.Diagnostics)
	}
}

func TestEmptyInputGetsAWarning(t *testing.T) {
	if result := core.Compile("", core.Options{}); len(result.Diagnostics) != 1 || result.Diagnostics[0].Severity != "warning" {
		t.Error(result.Diagnostics)
	}
}

func TestOversizedInputIsRefused(t *testing.T) {
	result := core.Compile(strings.Repeat("\n", 40<<20+1), core.Options{})
	if len(result.Diagnostics) != 1 || !strings.Contains(result.Diagnostics[0].Message, "limit") {
		t.Error(result.Diagnostics)
	}
}

// TestGettingIR runs the page's clang commands on its files, each a block whose first line names it.
func TestGettingIR(t *testing.T) {
	const launch = `{"kernel":"saxpy","grid":[2,1,1],"block":[2,1,1],"args":[{"type":"f32","value":2},
		{"type":"f32","buffer":[1,2,3,4]},{"type":"f32","buffer":[10,20,30,40]}]}`
	dir, commands := t.TempDir(), 0
	for block := range strings.SplitSeq(fileText(t, "../docs/getting-ir.md"), "```") {
		language, text, _ := strings.Cut(block, "\n")
		if name, ok := strings.CutPrefix(text, "// "); ok {
			name, _, _ = strings.Cut(name, "\n")
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if language != "sh" {
			continue
		}
		clang := exec.Command("clang-22", strings.Fields(text)[1:]...)
		clang.Dir = dir
		if output, err := clang.CombinedOutput(); err != nil {
			t.Fatalf("clang-22, from Debian's package, is needed to run %s%v\n%s", text, err, output)
		}
		if y := bufferAfter(t, fileText(t, filepath.Join(dir, "saxpy.ll")), launch, 2); !slices.Equal(y, []float64{12, 24, 36, 48}) {
			t.Errorf("%sgives %v", text, y)
		}
		commands++
	}
	if commands != 2 {
		t.Errorf("the page has %d commands", commands)
	}
}
