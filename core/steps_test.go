package core_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

func TestPassesStartWithTheIRAndItsPreparation(t *testing.T) {
	const head = "define float @f(float %x, i1 %c) {\nentry:\n"
	const tail = "  br i1 %c, label %on, label %on\non:\n  %z = phi float [ %y, %entry ], [ %y, %entry ]\n  ret float %z\n}\n"
	const source = head + `  %slot = alloca float, addrspace(5)
  store float %x, ptr addrspace(5) %slot
  %kept = load float, ptr addrspace(5) %slot
  %y = fmul float %kept, -2.5
` + tail
	passes := core.Compile(source, core.Options{Passes: true}).Passes
	if passes[0].Name != "input" || passes[1].Name != "prepare" || passes[2].Name != "irtranslator" {
		t.Fatalf("the passes start with %v", passes[:3])
	}
	if got := passes[0].Changes[0].Text; !strings.Contains(got, "  store float %x, ptr addrspace(5) %slot\n") {
		t.Errorf("the input is\n%s", got)
	}
	want := head + "  %y = fmul float %x, -2.5e+00\n" + tail
	if got := passes[1].Changes[0].Text; got != want {
		t.Errorf("the prepared function is\n%s\nwant\n%s", got, want)
	}
	if again := core.Compile(want, core.Options{Passes: true}).Passes; len(again[1].Changes) != 0 {
		t.Errorf("preparing it again changed %v", again[1].Changes)
	}
}

func TestKeepingPassesLeavesTheCodeAlone(t *testing.T) {
	kernels, _ := filepath.Glob("testdata/kernels/*.ll")
	for _, kernel := range kernels {
		source, _ := os.ReadFile(kernel)
		plain := core.Compile(string(source), core.Options{})
		if kept := core.Compile(string(source), core.Options{Passes: true}); kept.Assembly != plain.Assembly {
			t.Errorf("%s: the code differs: %v", kernel, kept.Diagnostics)
		}
	}
}
