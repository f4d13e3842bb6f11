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

// needs lists the families that only some processors can run, and how to tell them in a module.
var needs = [...]struct {
	families irgen.Family
	on       target.Set
	sign     *regexp.Regexp
}{
	{irgen.Flat, target.FromGFX7, regexp.MustCompile(`(?m)addrspacecast.* to ptr(\)|,|$)`)},
	{irgen.Permutes | irgen.WholeWave, target.FromGFX8, regexp.MustCompile(`amdgcn\.(perm|update\.dpp|ds\.bpermute)`)},
	{irgen.Permlanes, target.FromGFX10, regexp.MustCompile(`amdgcn\.(permlane|mov\.dpp8)`)},
	{irgen.DotProducts, target.GFX906 | target.CDNA | target.FromRDNA2, regexp.MustCompile(`amdgcn\..dot`)},
	{irgen.Transfers, target.GFX9 | target.GFX10, regexp.MustCompile(`amdgcn\.load\.to\.lds`)},
	{irgen.MFMA, target.CDNA, regexp.MustCompile(`amdgcn\.mfma|"=\{?a`)},
	{irgen.WMMA3, target.GFX11, regexp.MustCompile(`amdgcn\.wmma.*\.v4i32\(`)},
	{irgen.WMMA4, target.GFX12, regexp.MustCompile(`amdgcn\.wmma.*\.(v2)?i32\(`)},
}

// Generate returns the program of a seed, made of what the target can do.
func (t Target) Generate(seed uint64, without irgen.Family) irgen.Program {
	for _, need := range needs {
		if target.Find(t.CPU)&need.on == 0 {
			without |= need.families
		}
	}
	return irgen.Generate(seed, irgen.Options{WaveSize: t.WaveSize, Without: without})
}

// TargetOf spreads seeds over some targets, and gives a few of them flags that change the code.
func TargetOf(seed uint64, targets []Target) Target {
	variants := [...]string{
		2: "-O0", 4: "-misched=gcn-max-ilp", 6: "-misched=gcn-iterative-minreg", 8: "-mattr=+cumode,-xnack", 10: "-O1",
		11: "-mattr=+enable-flat-scratch", 13: "-mattr=-sramecc,+tgsplit,-flat-for-global",
		15: "-mattr=-unaligned-access-mode,+precise-memory", 16: "",
	}
	t := targets[seed%uint64(len(targets))]
	if flag := variants[seed/uint64(len(targets))%uint64(len(variants))]; flag != "" {
		t.Flags = []string{flag}
	}
	return t
}

// waveSized matches the intrinsics whose types follow the wave size, as they are in waves of 32 lanes.
var waveSized = regexp.MustCompile(`ballot\.i32|amdgcn\.icmp\.i32|iu8\.v8i32`)

// CanRun reports whether the target has the instructions and the wave size that a program needs.
func (t Target) CanRun(p irgen.Program) bool {
	for _, need := range needs {
		if target.Find(t.CPU)&need.on == 0 && need.sign.MatchString(p.Source) {
			return false
		}
	}
	if t.WaveSize == 32 {
		return !strings.Contains(p.Source, "iu8.v4i32")
	}
	return !waveSized.MatchString(p.Source)
}
