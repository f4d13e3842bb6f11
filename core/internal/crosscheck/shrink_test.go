package crosscheck

import (
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/irgen"
)

// mistakingXor is a compiler with a fault.
func mistakingXor(source string, t Target) (string, error) {
	return Compile(strings.ReplaceAll(source, "= xor i32", "= or i32"), t)
}

func TestAFaultIsFoundAndShrunk(t *testing.T) {
	checker := Checker{Target: Target{CPU: "gfx900", WaveSize: 64}, Compile: mistakingXor}
	for seed := range uint64(100) {
		p := checker.Target.Generate(seed, 0)
		failure := checker.Check(p)
		if failure == nil || strings.Count(p.Source, "\n") < 150 {
			continue
		}
		small := checker.Shrink(p, failure)
		if again := checker.Check(small); again == nil || again.Stage != Comparing {
			t.Errorf("the shrunk program gives %v:\n%s", again, small.Source)
		}
		if strings.Count(small.Source, "\n") > 50 || !strings.Contains(small.Source, "= xor i32") {
			t.Errorf("seed %d shrinks only to:\n%s", seed, small.Source)
		}
		return
	}
	t.Error("no program shows the fault")
}

func TestARaceIsNotAnExpectedResult(t *testing.T) {
	p := irgen.Generate(0, irgen.Options{WaveSize: 64})
	p.Launch.Args, p.Launch.Block = p.Launch.Args[:1], [3]int{2, 1, 1}
	p.Source = `define amdgpu_kernel void @main(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %id, ptr addrspace(1) %out
  ret void
}`
	if _, err := Expected(p, 64); err == nil || !strings.Contains(err.Error(), "depends on the order") {
		t.Errorf("got %v", err)
	}
}
