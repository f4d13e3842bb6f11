package crosscheck

import (
	"fmt"
	"testing"

	"github.com/gfxc/gfxc/core/internal/irgen"
)

func TestRandomPrograms(t *testing.T) {
	const batches, batchSize = 4, 190
	targets := must(ParseTargets(Generations))
	for batch := range uint64(batches) {
		t.Run(fmt.Sprint(batch), func(t *testing.T) {
			t.Parallel()
			for seed := batch * batchSize; seed < (batch+1)*batchSize; seed++ {
				target := TargetOf(seed, targets)
				if failure := (Checker{Target: target, Compile: Compile}).Check(target.Generate(seed, 0)); failure != nil {
					t.Errorf("%v: %v\nshrink it with: go run ./core/cmd/crosscheck -n 1 -seed %d", target, failure, seed)
				}
			}
		})
	}
}

// Each regression is a shrunk program that once failed. The interpreter gives its result.
func TestRegressions(t *testing.T) {
	forEachProgram(t, "regressions", func(t *testing.T, number int, _ string, p irgen.Program) {
		targets := must(ParseTargets(Generations))
		for _, target := range spread(number, 4) {
			target.Flags = []string{"-O0"}
			targets = append(targets, target)
		}
		checkOn(t, p, targets)
	})
}
