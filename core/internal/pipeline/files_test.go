package pipeline

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/diag"
)

// Each file of testdata is compiled with the flags of each of its "; RUN: FLAGS | PREFIX" lines, and
// FileCheck matches the output, or the messages, against the lines with that prefix.
func TestFiles(t *testing.T) {
	checker, err := exec.LookPath("FileCheck-22")
	if err != nil {
		t.Fatal("this test needs FileCheck-22, from the package llvm-22-tools")
	}
	paths, _ := filepath.Glob("testdata/*.ll")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			runs := 0
			for line := range strings.Lines(string(source)) {
				run, ok := strings.CutPrefix(strings.TrimSpace(line), "; RUN: ")
				if !ok {
					continue
				}
				runs++
				flags, prefixes, _ := strings.Cut(run, " | ")
				output := compileText(string(source), flags)
				check := exec.Command(checker, "-check-prefixes="+prefixes, path)
				check.Stdin = strings.NewReader(output)
				if report, err := check.CombinedOutput(); err != nil {
					t.Errorf("%s\n%s", run, report)
				}
			}
			if runs == 0 {
				t.Error("no RUN line")
			}
		})
	}
}

// compileText returns a compile's messages and then its output.
func compileText(source, flags string) string {
	var messages diag.List
	parsed := ParseFlags(strings.Fields("-verify-machineinstrs "+flags), &messages)
	out := Compile(source, parsed, messages)
	var text strings.Builder
	for _, m := range out.Messages {
		text.WriteString(m.Severity.String() + ": " + m.Text + "\n")
	}
	return text.String() + out.Log + out.Text
}
