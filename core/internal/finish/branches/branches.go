// Package branches tidies the control flow of a function whose blocks are in their final order, and
// makes every branch reach its target.
//
// Run sends branches past blocks that only jump, drops what is then unreachable, lets control fall
// through where it can, and stops skipping regions that cost less than the branch around them.
package branches

import (
	"github.com/gfxc/gfxc/core/internal/analysis/forward"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// longestUnskipped is the most instructions that are run with no lane active to save a branch.
const longestUnskipped = 10

// Pass tidies branches.
type Pass struct {
	f *mir.Func
	// By block ID.
	forward []*mir.Block
	reached []bool
	work    []*mir.Block
}

// Run tidies those of one function.
func (p *Pass) Run(f *mir.Func) {
	p.f = f
	if len(f.Blocks) == 1 && len(f.Blocks[0].Succs) == 0 {
		return
	}
	if !f.Options.Unoptimized {
		p.addJumps()
		p.thread()
		p.dropUnreachable()
	}
	for i := len(f.Blocks) - 2; i >= 0; i-- {
		p.fallThrough(i)
	}
	relink(f)
}

// addJumps makes each fall-through a jump, so that blocks can be dropped freely.
func (p *Pass) addJumps() {
	for i, b := range p.f.Blocks[:len(p.f.Blocks)-1] {
		if forward.FallsThrough(b) {
			end := p.f.At(b, nil)
			end.Machine(isa.S_BRANCH, mir.Label(p.f.Blocks[i+1]))
		}
		dropDeadRestores(b)
	}
	dropDeadRestores(p.f.Blocks[len(p.f.Blocks)-1])
}

// dropDeadRestores removes changes of EXEC that only the end of the program follows.
func dropDeadRestores(b *mir.Block) {
	for b.Last.Is(isa.S_ENDPGM) && b.Last.Prev.RestoresLanes() {
		b.Last.Prev.Remove()
	}
}

// thread sends each branch to where it ends up. Going up the layout resolves chains of forward jumps.
func (p *Pass) thread() {
	f := p.f
	p.forward = slab.Zeroed(p.forward, f.NumBlocks())
	for i := len(f.Blocks) - 1; i >= 0; i-- {
		b := f.Blocks[i]
		if b.Last.Is(isa.S_BRANCH) && b.Last.Prev.RestoresLanes() && endsProgram(p.destination(b.Last)) {
			b.Last.Prev.Remove()
		}
		if b.First.Is(isa.S_BRANCH) {
			p.forward[b.ID] = p.destination(b.First)
		}
	}
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if in.Has(isa.Branch) {
				in.Ops[0] = mir.Label(p.destination(in))
			}
		}
	}
}

func endsProgram(b *mir.Block) bool { return b.First.Is(isa.S_ENDPGM) }

func (p *Pass) destination(branch *mir.Instr) *mir.Block {
	if to := p.forward[branch.Ops[0].Imm]; to != nil {
		return to
	}
	return p.f.BlockOf(branch.Ops[0])
}

func (p *Pass) dropUnreachable() {
	f := p.f
	p.reached = slab.Zeroed(p.reached, f.NumBlocks())
	p.reached[f.Blocks[0].ID] = true
	for p.work = append(p.work, f.Blocks[0]); len(p.work) > 0; {
		b := p.work[len(p.work)-1]
		p.work = p.work[:len(p.work)-1]
		for in := b.First; in != nil; in = in.Next {
			if in.Has(isa.Branch) && !p.reached[in.Ops[0].Imm] {
				p.reached[in.Ops[0].Imm] = true
				p.work = append(p.work, f.BlockOf(in.Ops[0]))
			}
		}
	}
	kept := f.Blocks[:0]
	for _, b := range f.Blocks {
		if p.reached[b.ID] {
			kept = append(kept, b)
		} else {
			b.Succs, b.Preds = b.Succs[:0], b.Preds[:0]
		}
	}
	f.Blocks = kept
}

// fallThrough removes the branches of the block at a place in the layout that lead to the next block.
func (p *Pass) fallThrough(place int) {
	b, next := p.f.Blocks[place], mir.Label(p.f.Blocks[place+1])
	if jump := b.Last; jump.Is(isa.S_BRANCH) {
		test := jump.Prev
		switch {
		case jump.Ops[0] == next:
			jump.Remove()
		case test != nil && test.Has(isa.Branch) && test.Ops[0] == next:
			test.Op, test.Ops[0] = test.Op.Inverse(), jump.Ops[0]
			jump.Remove()
		default:
			if test != nil && test.Has(isa.Branch) && test.Ops[0] == jump.Ops[0] {
				test.Remove()
			}
			return
		}
	}
	if last := b.Last; last != nil && last.Has(isa.Branch) {
		if last.Ops[0] == next || last.Op == isa.S_CBRANCH_EXECZ && p.isCheapToRun(place+1, last.Ops[0]) {
			last.Remove()
		}
	}
}

// isCheapToRun reports whether the blocks from a place up to a label are short, straight, and harmless
// with no lane active.
func (p *Pass) isCheapToRun(place int, end mir.Operand) bool {
	if p.f.Options.Unoptimized {
		return false
	}
	cost := 0
	for _, b := range p.f.Blocks[place:min(place+longestUnskipped, len(p.f.Blocks))] {
		if mir.Label(b) == end {
			return true
		}
		if len(b.Succs) == 0 {
			return false
		}
		for in := b.First; in != nil; in = in.Next {
			cost += in.Op.Desc().Passes(p.f.Target)
			if cost > longestUnskipped || !isHarmless(in) {
				return false
			}
		}
	}
	return false
}

// isHarmless leaves out memory, whose waits a branch would save, and reads of single lanes, which
// would give values that no lane computed.
func isHarmless(in *mir.Instr) bool {
	d := in.Op.Desc()
	if d.Encoding.IsSALU() && d.ImplicitDefs&isa.EXEC != 0 {
		return true
	}
	return (d.Encoding.IsSALU() || d.Encoding.IsVALU()) && !d.Has(isa.SideEffects|isa.Branch|isa.Convergent)
}

// relink makes the edges those of the branches and the layout.
func relink(f *mir.Func) {
	for _, b := range f.Blocks {
		b.Preds = b.Preds[:0]
	}
	for i, b := range f.Blocks {
		falls := forward.FallsThrough(b) && i+1 < len(f.Blocks)
		b.Succs = b.Succs[:0]
		for in := b.First; in != nil; in = in.Next {
			if in.Has(isa.Branch) {
				f.AddEdge(b, f.BlockOf(in.Ops[0]))
			}
		}
		if falls {
			f.AddEdge(b, f.Blocks[i+1])
		}
	}
}
