package crosscheck

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/core/internal/irgen"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Generations has a processor of each generation, in each of its wave sizes.
const Generations = "gfx600,gfx700,gfx803,gfx900,gfx906,gfx908,gfx90a,gfx942,gfx950," +
	"gfx1010,gfx1010:64,gfx1030,gfx1030:64,gfx1100,gfx1100:64,gfx1150,gfx1151:64,gfx1200,gfx1201:64"

// Target is a processor, a wave size and further flags for the compiler.
type Target struct {
	CPU      string
	WaveSize int
	Flags    []string
}

// ParseTargets reads a list such as "gfx900,gfx1100:64". The word "all" stands for every processor.
func ParseTargets(list string) ([]Target, error) {
	var targets []Target
	for name := range strings.SplitSeq(list, ",") {
		cpu, wave, _ := strings.Cut(name, ":")
		before := len(targets)
		for _, p := range target.Processors() {
			for i, size := range p.WaveSizes() {
				if name == "all" || p.Name == cpu && (wave == strconv.Itoa(size) || wave == "" && i == 0) {
					targets = append(targets, Target{CPU: p.Name, WaveSize: size})
				}
			}
		}
		if len(targets) == before {
			return nil, fmt.Errorf("%q is not a processor, or one with its wave size as in gfx1100:64", name)
		}
	}
	return targets, nil
}

func (t Target) String() string {
	return strings.Join(append([]string{fmt.Sprintf("%s:%d", t.CPU, t.WaveSize)}, t.Flags...), " ")
}

func (t Target) options() core.Options {
	return core.Options{CPU: t.CPU, WaveSize: t.WaveSize, Flags: slices.Clone(t.Flags)}
}

func (t Target) has(feature target.Feature) bool { return target.Find(t.CPU).Has(feature) }

// Generate returns the program of a seed, made of what the target can do.
func (t Target) Generate(seed uint64, without irgen.Family) irgen.Program {
	if !t.has(target.Flat) {
		without |= irgen.Flat
	}
	if !t.has(target.DPP) {
		without |= irgen.Permutes
	}
	return irgen.Generate(seed, irgen.Options{WaveSize: t.WaveSize, Without: without})
}

// TargetOf spreads seeds over some targets, and gives a few of them flags that change the code.
func TargetOf(seed uint64, targets []Target) Target {
	variants := [...]string{
		2: "-O0", 4: "-misched=gcn-max-ilp", 6: "-misched=gcn-iterative-minreg", 8: "-mattr=+cumode,-xnack", 10: "-O1",
		11: "-mattr=+enable-flat-scratch", 12: "",
	}
	t := targets[seed%uint64(len(targets))]
	if flag := variants[seed/uint64(len(targets))%uint64(len(variants))]; flag != "" {
		t.Flags = []string{flag}
	}
	return t
}

var (
	flatPointer = regexp.MustCompile(`(?m)addrspacecast.* to ptr(\)|,|$)`)
	permute     = regexp.MustCompile(`amdgcn\.(perm|update\.dpp|ds\.bpermute)`)
)

// CanRun reports whether the target has the instructions and the wave size that a program needs.
func (t Target) CanRun(p irgen.Program) bool {
	return (t.has(target.Flat) || !flatPointer.MatchString(p.Source)) &&
		(t.has(target.DPP) || !permute.MatchString(p.Source)) &&
		(t.WaveSize == 32 || !strings.Contains(p.Source, "ballot.i32"))
}
