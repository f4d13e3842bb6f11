// Package structure turns the divergent branches of generic MIR into nested regions that an EXEC mask
// can follow: SI_IF, SI_ELSE and SI_LOOP. Uniform branches stay as they are, and no code is duplicated.
//
// There is one transformation, the funnel: some edges are led into a new block, where a boolean phi for
// each of their targets remembers which lanes were going there. It is used three times over.
//
//  1. An irreducible cycle gets one header, which dispatches to the old entries.
//  2. A loop that lanes leave at different times gets one latch, which is also its only exit.
//  3. Going up the dominator tree, the arms of each divergent branch are funnelled into a join. If
//     they had several targets, the first of those is run under a mask and funnelled into a further
//     join, and so on until one is left. Targets beyond the branch's reach are left to its dominators.
//
// The third step keeps the dominator tree's nesting, so only phis need repair.
package structure

import (
	"github.com/gfxc/gfxc/core/internal/analysis/uniform"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// Pass is the structurizer.
type Pass struct {
	f       *mir.Func
	flow    *mir.Flow
	uniform *uniform.Info
	nodes   []node // by block
	sweeper rewrite.Sweeper
	undefs  map[mir.Type]mir.Reg
	truths  [2]mir.Reg
	stamp   int32
}

// node is what the pass knows of a block.
type node struct {
	// routes, if there are any, stand in for the branch that the block does not have yet.
	routes []route
	// home is the block itself or, for a join, the branch that it was made for.
	home *mir.Block
	// exit is the last join that was made for the block's branch.
	exit *mir.Block
	// open lists the targets that lanes which parted under the block reach before they meet again.
	open []*mir.Block
	rank int32
	// depth counts the divergent branches whose arms hold the block.
	depth int32
	// stamp and slot are scratch marks.
	stamp, slot int32
	// masked is set on the header of a loop that needs SI_LOOP.
	masked bool
}

func (p *Pass) node(b *mir.Block) *node {
	p.nodes = slab.Grown(p.nodes, p.f.NumBlocks())
	return &p.nodes[b.ID]
}

// Run structurizes a function that has one returning block.
func (p *Pass) Run(f *mir.Func) {
	if f.Has&mir.Structured != 0 || !hasBranches(f) {
		return
	}
	p.f, p.nodes, p.truths, p.stamp = f, p.nodes[:0], [2]mir.Reg{}, 0
	p.uniform = mir.Shared[uniform.Info](f)
	if p.undefs == nil {
		p.undefs = map[mir.Type]mir.Reg{}
	}
	clear(p.undefs)
	for p.reduceCycles() {
	}
	p.giveLoopsOneEntryAndLatch()
	p.uniform.Compute(f)
	for p.giveDivergentLoopsOneExit() {
		p.uniform.Compute(f)
	}
	p.requireOneReturn()
	p.nestBranches()
	rewrite.Straighten(f)
	p.sweeper.Run(f)
	f.Gather()
}

func hasBranches(f *mir.Func) bool {
	for _, b := range f.Blocks {
		if len(b.Succs) > 1 {
			return true
		}
	}
	return false
}

func (p *Pass) requireOneReturn() {
	returns := 0
	var divergent *mir.Block
	for _, b := range p.f.Blocks {
		if len(b.Succs) == 0 {
			returns++
		} else if p.uniform.Diverges(b) {
			divergent = b
		}
	}
	if returns > 1 && divergent != nil {
		diag.Fail(divergent.Last.Pos, "a function with a divergent G_BRCOND must have only one block that returns")
	}
}

// analyse lays the blocks out and brings the flow graph up to date.
func (p *Pass) analyse() {
	p.f.SortBlocks()
	p.flow = p.f.Flow()
	for rank, b := range p.f.Blocks {
		n := p.node(b)
		n.home, n.rank = b, int32(rank)
	}
}

func (p *Pass) atEntry() mir.Builder { return p.f.Before(p.f.Blocks[0].First) }

func (p *Pass) undef(t mir.Type) mir.Reg {
	if p.undefs[t] == 0 {
		b := p.atEntry()
		p.undefs[t] = b.Value(isa.G_IMPLICIT_DEF, t)
	}
	return p.undefs[t]
}

func (p *Pass) truth(holds bool) mir.Reg {
	i := 0
	if holds {
		i = 1
	}
	if p.truths[i] == 0 {
		b := p.atEntry()
		p.truths[i] = b.Constant(mir.S1, int64(i))
	}
	return p.truths[i]
}

// not returns the complement of a condition, for use at the end of a block and after it.
func (p *Pass) not(in *mir.Block, condition mir.Reg) mir.Reg {
	b, def := p.f.BeforeTerminator(in), p.f.DefOf(condition)
	switch {
	case def.IsCompare():
		b = p.f.After(def)
		return b.ValueOf(def.Op, mir.S1, mir.Pred(def.Predicate().Inverse()), def.Ops[2], def.Ops[3])
	case def.Is(isa.G_XOR) && p.f.DefOf(def.Reg(2)).Is(isa.G_CONSTANT) && p.f.DefOf(def.Reg(2)).Ops[1].Imm != 0:
		return def.Reg(1)
	}
	return b.Value(isa.G_XOR, mir.S1, condition, p.truth(true))
}
