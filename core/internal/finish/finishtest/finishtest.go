// Package finishtest helps to test the finishing passes on small functions written as MIR.
package finishtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emit"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/mir/text"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Document returns the MIR of a function with a body, which may leave out its first label.
func Document(name, body string) string {
	if !strings.HasPrefix(body, "bb.") {
		body = "bb.0:\n" + body
	}
	body = strings.ReplaceAll("\n"+strings.TrimSpace(body), "\n", "\n    ")
	return "---\nname: " + name + "\nbody: |" + strings.ReplaceAll(body, "\n    bb.", "\n  bb.") + "\n...\n"
}

// Read returns a kernel with a body, for a target such as "gfx900" or "gfx1100 +wavefrontsize64".
func Read(t *testing.T, machine, body string) *mir.Func {
	t.Helper()
	cpu, attributes, _ := strings.Cut(machine, " ")
	chosen, err := target.New("", cpu, attributes)
	if err != nil {
		t.Fatal(err)
	}
	f := new(mir.Func)
	f.Reset("f", chosen, mir.Options{Explain: true})
	if failure := diag.Catch(func() {
		file := text.Split(Document("f", body))
		new(text.Reader).Read(file, &file.Functions[0], f)
	}); failure != nil {
		t.Fatalf("%v in\n%s", failure, body)
	}
	f.ABI.CallConv = ir.AMDGPUKernel
	return f
}

// Assembly returns a function's instructions and labels, one to a line.
func Assembly(f *mir.Func) string {
	code := emit.Print(f, 0)
	lines := strings.Split(emit.Module(nil, f.Target, f.Options, []*emit.Code{code}), "\n")
	var out strings.Builder
	for _, line := range lines[code.BodyLine-1:][:len(code.Origins)] {
		if !strings.HasPrefix(line, ";") {
			out.WriteString(strings.TrimSpace(line) + "\n")
		}
	}
	return out.String()
}

// Cases runs a pass on each case of testdata/*.cases. A case is a line "== what it shows", a line with
// the target, a body in MIR, a line "--", and the assembly that must result.
func Cases(t *testing.T, run func(*mir.Func)) {
	paths, _ := filepath.Glob("testdata/*.cases")
	if len(paths) == 0 {
		t.Fatal("no cases in testdata")
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range strings.Split("\n"+string(content), "\n== ")[1:] {
			parts := strings.SplitN(c, "\n", 3)
			t.Run(parts[0], func(t *testing.T) {
				body, want, _ := strings.Cut(parts[2], "\n--\n")
				f := Read(t, parts[1], body)
				run(f)
				if got := Assembly(f); strings.TrimSpace(got) != strings.TrimSpace(want) {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			})
		}
	}
}
