// Package irgen makes random kernels whose results the IR fixes, for finding miscompiles. Only tests
// link it.
//
// A seed comes in, and a module as text goes out with its launch. Programs are well defined by
// construction: divisors, shift amounts, indices and conversions are guarded, a NaN is replaced before
// its bits are seen, and no float is a signalling NaN. They are free of races because a work-item
// writes only its own slice of each memory, and reads another's only between barriers. Every value
// reaches the output, by a store or through a running hash, so that none is dead.
//
// Each program draws on a random subset of the families and on a few types. A small vocabulary makes
// its parts meet more often than a large one does.
package irgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/emu/launch"
)

// Family is a set of features of the IR.
type Family uint64

const (
	OddIntegers Family = 1 << iota
	WideIntegers
	Half
	BFloat
	Float
	Double
	Vectors
	Aggregates
	Division
	Remainder
	Branches
	Loops
	Gotos
	LDS
	Private
	Flat
	Atomics
	Barriers
	Calls
	Pressure
	CrossLane
	WaveReductions
	TargetIntrinsics
	// Permutes are those of lanes and of bytes that came with gfx8.
	Permutes
	Buffers
	DynamicStack
	Globals
	Assembly
	Hints
	WholeWave
	// Permlanes are the moves between lanes that came with RDNA.
	Permlanes
	DotProducts
	// Transfers are loads that go straight to LDS.
	Transfers
	// These are the matrix products of CDNA, RDNA 3 and RDNA 4.
	MFMA
	WMMA3
	WMMA4

	floats   = Half | BFloat | Float | Double
	matrices = MFMA | WMMA3 | WMMA4
	// convergent families have operations that can tell which lanes are together, and collective ones
	// those that need all of them.
	convergent = CrossLane | WaveReductions | Permutes | WholeWave | Permlanes | matrices
	collective = Barriers | matrices
)

// families gives the name of each family, in order, and the percentage of programs that have it.
var families = [...]struct {
	name  string
	share int
}{
	{"odd", 30}, {"wide", 15}, {"half", 35}, {"bfloat", 12}, {"float", 40}, {"double", 25}, {"vectors", 50},
	{"aggregates", 20}, {"division", 35}, {"frem", 8}, {"branches", 75}, {"loops", 60}, {"gotos", 30},
	{"lds", 40}, {"private", 40}, {"flat", 35}, {"atomics", 30}, {"barriers", 20}, {"calls", 25},
	{"pressure", 25}, {"crosslane", 25}, {"reductions", 15}, {"amdgcn", 25},
	{"permutes", 15}, {"buffers", 15}, {"stack", 8}, {"globals", 15}, {"asm", 15}, {"hints", 15},
	{"wwm", 15}, {"permlanes", 15}, {"dots", 12}, {"transfers", 15}, {"mfma", 30}, {"wmma3", 20}, {"wmma4", 20},
}

// ParseFamilies reads names with commas between them.
func ParseFamilies(list string) (Family, error) {
	var names []string
	for _, family := range families {
		names = append(names, family.name)
	}
	var set Family
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		i := slices.Index(names, name)
		if i < 0 {
			return 0, fmt.Errorf("there is no family %q; there are %s", name, strings.Join(names, ", "))
		}
		set |= 1 << i
	}
	return set, nil
}

// Options restrict what is generated.
type Options struct {
	// WaveSize is that of the target, which the types of lane masks follow.
	WaveSize int
	// Without leaves families out.
	Without Family
}

// Program is a module and a launch of its kernel.
type Program struct {
	Source string
	Launch *launch.Launch
}

type generator struct {
	*rand.Rand
	waveSize int
	families Family
	palette  []typ
	kinds    []statementKind
	// uniformShare is the percentage of statements that take only uniform operands.
	uniformShare int
	launch       *launch.Launch

	globals, definitions strings.Builder
	declarations         []string
	// attributes are those that all the functions share.
	attributes string
	callees    []*callee
	// oldABI is set for version 4 of the code object, whose hidden arguments do not give the launch's sizes.
	oldABI bool
	// graphicsCalls is set if callees have the convention amdgpu_gfx, which tells them nothing of the launch.
	graphicsCalls bool
	ldsArrays     []ldsArray
}

// Generate returns the program of a seed.
func Generate(seed uint64, options Options) Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), waveSize: options.WaveSize}
	if options.WaveSize == 32 {
		options.Without |= MFMA
	}
	for i, family := range families {
		if g.chance(family.share) {
			g.families |= 1 << i &^ options.Without
		}
	}
	g.chooseKinds()
	g.uniformShare = oneOf(g, 10, 30, 30, 50, 80)
	g.choosePalette()
	g.chooseLaunch()
	g.declareGlobals()
	if !g.has(Float|BFloat) && g.chance(40) {
		// No f32 denormal can arise, so flushing them changes the choice of instructions and nothing else.
		g.attributes = ` "denormal-fp-math-f32"="preserve-sign,preserve-sign"`
	}
	// Without signalling NaNs, neither mode changes a result.
	g.attributes += g.maybe(8, ` "amdgpu-ieee"="false"`) + g.maybe(8, ` "amdgpu-dx10-clamp"="false"`)
	if g.oldABI = g.chance(8); g.oldABI {
		g.globals.WriteString("!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 400}\n")
	}
	if g.has(Calls) {
		g.graphicsCalls = !g.has(LDS|Flat|Transfers) && g.chance(50)
		for range g.between(1, 2) {
			g.defineCallee()
		}
	}
	g.defineKernel()
	source := "target triple = \"amdgcn-amd-amdhsa\"\n\n" + g.globals.String() + g.definitions.String() +
		"\n" + strings.Join(g.declarations, "")
	return Program{source, g.launch}
}

func (g *generator) has(f Family) bool       { return g.families&f != 0 }
func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }
func (g *generator) between(least, most int) int {
	return least + g.IntN(most-least+1)
}

// random is what a generator and a function's body have in common.
type random interface{ IntN(n int) int }

func oneOf[T any](r random, choices ...T) T { return choices[r.IntN(len(choices))] }

// word picks one of the words of a list.
func (g *generator) word(list string) string { return oneOf(g, strings.Fields(list)...) }

// maybe returns the text in some percentage of cases, and otherwise nothing.
func (g *generator) maybe(percent int, text string) string {
	if g.chance(percent) {
		return text
	}
	return ""
}
