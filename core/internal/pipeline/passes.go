// Package pipeline runs the compiler: it reads flags and text, chooses the target, takes each function
// through the table of passes and joins the output. It is the only package that imports passes.
package pipeline

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/finish/branches"
	"github.com/gfxc/gfxc/core/internal/finish/hazards"
	"github.com/gfxc/gfxc/core/internal/finish/memmodel"
	"github.com/gfxc/gfxc/core/internal/finish/pseudos"
	"github.com/gfxc/gfxc/core/internal/finish/shrink"
	"github.com/gfxc/gfxc/core/internal/finish/vopd"
	"github.com/gfxc/gfxc/core/internal/finish/waits"
	"github.com/gfxc/gfxc/core/internal/front/translate"
	"github.com/gfxc/gfxc/core/internal/generic/banks"
	"github.com/gfxc/gfxc/core/internal/generic/combine"
	"github.com/gfxc/gfxc/core/internal/generic/divergence"
	"github.com/gfxc/gfxc/core/internal/generic/isel"
	"github.com/gfxc/gfxc/core/internal/generic/legalize"
	"github.com/gfxc/gfxc/core/internal/generic/structure"
	"github.com/gfxc/gfxc/core/internal/machine/allocate"
	"github.com/gfxc/gfxc/core/internal/machine/exec"
	"github.com/gfxc/gfxc/core/internal/machine/fold"
	"github.com/gfxc/gfxc/core/internal/machine/frame"
	"github.com/gfxc/gfxc/core/internal/machine/schedule"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// runner is a pass with its storage. Each worker has its own.
type runner interface{ Run(*mir.Func) }

func start[T any, P interface {
	*T
	runner
}]() runner {
	return P(new(T))
}

type relaxer struct{}

func (*relaxer) Run(f *mir.Func) { branches.Relax(f) }

// Pass is a row of the pipeline.
type Pass struct {
	// Name is LLVM's where LLVM has the like. Flags also take the other names, which spaces part.
	Name, otherNames string
	start            func() runner
	// A function must have what a pass needs, and nothing that it is too late for.
	needs, gives, tooLate mir.Properties
	Summary               string
}

const (
	selectedSSA = mir.Selected | mir.SSA
	finishing   = mir.Allocated | mir.FrameLowered
)

var passes = [...]Pass{
	{"irtranslator", "", start[translate.Pass], 0, 0, 0,
		"Turns IR into generic machine instructions, and applies the calling convention."},
	{"amdgpu-prelegalizer-combiner", "", start[combine.Early], mir.SSA, 0, mir.Legalized,
		"Folds constants, removes repeated work and gathers the constant parts of addresses."},
	{"legalizer", "", start[legalize.Pass], mir.SSA, mir.Legalized, mir.BanksSelected,
		"Replaces the types and operations that the chip lacks by ones that it has."},
	{"amdgpu-postlegalizer-combiner", "", start[combine.Late], mir.SSA | mir.Legalized, 0, mir.BanksSelected,
		"Narrows operations by their known bits, merges loads and stores, and moves work out of loops."},
	{"structurizecfg", "", start[structure.Pass], mir.SSA, mir.Structured, mir.BanksSelected,
		"Turns divergent branches into nested regions that run under an EXEC mask."},
	{"amdgpu-global-isel-divergence-lowering", "", start[divergence.Pass], mir.SSA, mir.DivergenceLowered, mir.BanksSelected,
		"Keeps each lane's own value where lanes join again or leave a loop at different times."},
	{"amdgpu-regbankselect", "regbankselect", start[banks.Select], mir.SSA, mir.BanksSelected, mir.Selected,
		"Puts uniform values in SGPRs, divergent booleans in lane masks and the rest in VGPRs."},
	{"amdgpu-regbanklegalize", "", start[banks.Legalize], mir.SSA | mir.BanksSelected, mir.BanksLegal, mir.Selected,
		"Moves to the vector unit what the scalar unit cannot do, with readfirstlane and waterfall loops."},
	{"instruction-select", "amdgpu-isel finalize-isel", start[isel.Pass], mir.SSA | mir.BanksLegal, mir.Selected, mir.Selected,
		"Chooses machine instructions, with their modifiers and addressing modes."},
	{"si-fold-operands", "", start[fold.Pass], mir.Selected, 0, 0,
		"Moves constants, copies and modifiers into the instructions that use them."},
	{"dead-mi-elimination", "", start[fold.DeadCode], mir.Selected, 0, 0,
		"Removes the instructions whose results nothing reads."},
	{"si-lower-control-flow", "", start[exec.Pass], selectedSSA, mir.ExecLowered, mir.ExecLowered,
		"Writes the instructions that save, narrow and restore EXEC."},
	{"machine-scheduler", "", start[schedule.Pass], selectedSSA | mir.ExecLowered, 0, mir.Allocated,
		"Reorders each block to hide latency without costing occupancy."},
	{"register-allocation", "greedy virtregrewriter", start[allocate.Pass], selectedSSA | mir.ExecLowered, mir.Spilled | mir.Allocated, mir.Allocated,
		"Gives each value its registers, and spills where there are too few."},
	{"prologepilog", "", start[frame.Pass], mir.Allocated, mir.FrameLowered, mir.FrameLowered,
		"Lays out the stack frame, and saves the registers that the caller expects back."},
	{"postrapseudos", "", start[pseudos.Pass], finishing, 0, 0,
		"Expands the pseudo-instructions that are left."},
	{"branch-folder", "si-pre-emit-peephole", start[branches.Pass], finishing, 0, 0,
		"Removes empty blocks and needless branches."},
	{"si-shrink-instructions", "", start[shrink.Pass], finishing, 0, 0,
		"Uses the shorter encoding of an instruction where its operands allow."},
	{"si-memory-legalizer", "", start[memmodel.Pass], finishing, 0, 0,
		"Adds the cache controls and waits that atomics, fences and volatile accesses need."},
	{"gcn-create-vopd", "", start[vopd.Pass], finishing, 0, 0,
		"Pairs vector instructions that can issue together."},
	{"si-insert-waitcnts", "", start[waits.Pass], finishing, 0, 0,
		"Waits for each memory result just before it is needed."},
	{"post-RA-hazard-rec", "", start[hazards.Pass], finishing, 0, 0,
		"Keeps apart the instructions that the hardware does not, and adds delay hints and clauses."},
	{"branch-relaxation", "", start[relaxer], finishing, 0, 0,
		"Rewrites the branches whose target is out of reach."},
}

// findPass returns the row of a pass.
func findPass(name string) int {
	var known []string
	for i := range passes {
		if passes[i].Name == name || slices.Contains(strings.Fields(passes[i].otherNames), name) {
			return i
		}
		known = append(known, passes[i].Name)
	}
	diag.Fail(0, "gfxc has no pass named %q; its passes are %s", name, strings.Join(known, ", "))
	return 0
}
