// Package combine simplifies generic MIR, once before legalization and once after it. Both passes get
// constant folding and value numbering from package rewrite.
//
// Early works on what the IR said: it gathers the constants of an address into one final offset, and
// fuses multiplies into additions where flags allow. Late works on what the target will do: it turns
// small branches into selects, narrows 64-bit operations by known bits, finds bit fields, moves
// invariant work out of loops and other work down to its readers, marks the loads that no store
// clobbers, merges neighbouring accesses and gives a wave's atomics on one address to one lane.
package combine

import (
	"github.com/gfxc/gfxc/core/internal/analysis/uniform"
	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Early is amdgpu-prelegalizer-combiner.
type Early struct {
	*rewrite.Builder
	// strides holds recent sums, each in a slot that its base and step choose.
	strides [31]stride
	// cells holds recent addresses, likewise by base and index.
	cells [31]cell
}

// Run combines a function.
func (p *Early) Run(f *mir.Func) {
	p.Builder = mir.Shared[rewrite.Builder](f)
	rewrite.Straighten(f)
	clear(p.strides[:])
	clear(p.cells[:])
	p.Builder.Run(f, p.rule)
	if foldBranches(f) {
		rewrite.Straighten(f)
	}
}

func (p *Early) rule(in *mir.Instr) {
	var r mir.Reg
	switch in.Op {
	case isa.G_PTR_ADD:
		if r = p.nextRow(in); r == 0 {
			r = p.address(in)
		}
	case isa.G_ADD:
		r = p.nextStride(in)
	case isa.G_PHI:
		r = p.twinCounter(in)
	case isa.G_INTTOPTR:
		r = p.integerAddress(in)
	case isa.G_FADD, isa.G_FSUB, isa.G_FMUL:
		if r = p.negation(in); r == 0 && in.Op != isa.G_FMUL {
			r = p.contract(in)
		}
	}
	if r != 0 {
		p.Replace(in, r)
	}
}

// Late is amdgpu-postlegalizer-combiner.
type Late struct {
	*rewrite.Builder
	memory  merger
	hoister hoister
	sinker  sinker

	uniform          *uniform.Info
	divergentIndices map[*mir.Instr]bool
}

// Run combines a legal function, and keeps it legal.
func (p *Late) Run(f *mir.Func) {
	p.Builder, p.uniform = mir.Shared[rewrite.Builder](f), mir.Shared[uniform.Info](f)
	if foldBranches(f) {
		rewrite.Straighten(f)
	}
	if !f.Options.Unoptimized && f.Has&mir.Structured == 0 {
		flattenBranches(f)
		p.combineAtomics(f)
	}
	p.findDivergentIndices(f)
	p.Walk(f, p.rule)
	markUnclobbered(f)
	p.Finish()
	if f.Has&mir.Structured == 0 {
		bypassEmptyArms(f)
	}
	if !f.Options.Unoptimized {
		if p.memory.run(f); p.memory.narrow {
			p.Builder.Run(f, p.rule)
		}
		p.hoister.run(f)
		p.sinker.run(f)
	}
}

func (p *Late) rule(in *mir.Instr) {
	if !in.Op.IsGeneric() || in.NumDefs() != 1 {
		return
	}
	var r mir.Reg
	switch t := p.Type(in.Dst()); {
	case isIndexed(in):
		r = p.selectElements(in)
	case in.Op == isa.G_PTR_ADD:
		r = p.pointerSum(in)
	case t == mir.S64:
		r = p.wide(in)
	case t == mir.S32:
		r = p.narrow(in)
	case t == mir.S1:
		if r = p.comparison(in); r == 0 {
			r = p.exitTest(in)
		}
	}
	if r != 0 {
		p.Replace(in, r)
	}
}
