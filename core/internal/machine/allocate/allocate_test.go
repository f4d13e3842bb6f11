package allocate_test

import (
	"flag"
	"testing"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/machine/allocate"
	"github.com/gfxc/gfxc/core/internal/machine/exec"
	"github.com/gfxc/gfxc/core/internal/machine/frame"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/mir/text"
	"github.com/gfxc/gfxc/core/internal/target"
)

var (
	programs  = flag.Uint64("programs", 700, "how many random functions to allocate")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first")
)

func newTarget(t *testing.T, cpu string) *target.Target {
	chosen, err := target.New("", cpu, "")
	if err != nil {
		t.Fatal(err)
	}
	return chosen
}

func failure(run func()) (problem any) {
	defer func() { problem = recover() }()
	run()
	return nil
}

// The checker proves each allocation, since Verify is set.
func TestRandomFunctions(t *testing.T) {
	cpus := []string{"gfx700", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100"}
	var (
		f      mir.Func
		pass   allocate.Pass
		frames frame.Pass
	)
	spilled := 0
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		f.Reset("f", newTarget(t, cpus[seed%uint64(len(cpus))]), mir.Options{Verify: true, Explain: seed%5 == 0})
		generate(&f, seed)
		new(exec.Pass).Run(&f)
		if problem := failure(func() { pass.Run(&f); frames.Run(&f) }); problem != nil {
			t.Fatalf("seed %d on %s: %v\n%s", seed, f.Target.Name, problem, text.String(&f))
		}
		for _, b := range f.Blocks {
			for in := b.First; in != nil; in = in.Next {
				if !isFinal(in, f.Target) {
					t.Fatalf("seed %d on %s leaves %s", seed, f.Target.Name, text.InstrString(&f, in))
				}
			}
		}
		spilled += min(f.Usage.VGPRSpills, f.Usage.SGPRSpills, 1)
	}
	if *programs > 100 && spilled < int(*programs)/20 {
		t.Errorf("only %d functions spilled both kinds of register", spilled)
	}
}

func isFinal(in *mir.Instr, t *target.Target) bool {
	for _, o := range in.Ops {
		if o.Reg.IsVirtual() || o.Kind == mir.KindFrame {
			return false
		}
	}
	return in.Op.On(t) && in.Op.IsMachine() || in.Op == isa.INLINEASM || in.Op == isa.SI_CALL || in.Op == isa.SI_RETURN
}
