package structure

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// nestBranches visits each block after all that it dominates. Back edges play no part. The dominator tree
// is that of the graph before this step, and a new block counts as the branch that it was made for.
func (p *Pass) nestBranches() {
	p.limitNesting()
	for _, b := range p.f.Blocks {
		if len(b.Preds) > manyEdges {
			p.sortIncoming(b)
		}
	}
	for _, b := range slices.Backward(p.f.Blocks) {
		if header := p.headerAfter(b); header != nil {
			if p.node(header).masked && len(b.Succs) == 2 {
				p.maskLoop(b, header)
			}
		} else if p.uniform.Diverges(b) {
			p.nestDivergent(b)
			continue
		}
		p.nestUniform(b)
	}
}

// maxNesting bounds how deeply divergent branches nest. Each level keeps a mask alive through all below it.
const maxNesting = 2000

func (p *Pass) limitNesting() {
	for _, b := range p.f.Blocks[1:] {
		parent := p.f.Block(p.flow.Dom.Parent(b.ID))
		if p.node(b).depth = p.node(parent).depth; p.uniform.Diverges(parent) && p.owns(parent, b) && p.headerAfter(parent) == nil {
			p.node(b).depth++
		}
		if p.node(b).depth > maxNesting {
			diag.Fail(parent.Last.Pos, "divergent branches nest past the limit of %d levels", maxNesting)
		}
	}
}

// headerAfter returns the header of the loop whose latch a block is, or nil.
func (p *Pass) headerAfter(b *mir.Block) *mir.Block {
	for _, s := range b.Succs {
		if p.isBackEdge(b, s) {
			return s
		}
	}
	return nil
}

func (p *Pass) isBackEdge(from, to *mir.Block) bool {
	return p.node(to).home == to && p.flow.Dominates(to, p.node(from).home)
}

func (p *Pass) isChild(parent, b *mir.Block) bool { return p.flow.Dom.Parent(b.ID) == parent.ID }

// owns reports whether a successor can be entered only by the edge from the branch.
func (p *Pass) owns(branch, s *mir.Block) bool {
	entries := len(p.flow.Preds(s.ID))
	if p.flow.Cycles.IsHeader(s.ID) {
		entries--
	}
	return entries == 1 && p.isChild(branch, s)
}

// exitsOf appends the edges that leave what a block dominates. It steps over regions that are done.
func (p *Pass) exitsOf(sources []source, top *mir.Block) []source {
	inside := func(b *mir.Block) bool { return p.flow.Dominates(top, p.node(b).home) }
	p.stamp++
	for work := []*mir.Block{top}; len(work) > 0; work = work[1:] {
		b := work[0]
		if exit := p.node(b).exit; exit != nil {
			b = exit
		}
		for _, s := range b.Succs {
			if n := p.node(s); n.stamp != p.stamp && inside(s) && !p.isBackEdge(b, s) {
				n.stamp = p.stamp
				work = append(work, s)
			}
		}
		sources = p.gather(sources, b, func(to *mir.Block) bool { return !inside(to) && !p.isBackEdge(b, to) })
	}
	return sources
}

// nestUniform passes on the targets at which lanes are still apart. If one of them is the block's own
// child, this is the dominator that has to bring those lanes together.
func (p *Pass) nestUniform(b *mir.Block) {
	var open []*mir.Block
	for _, child := range p.flow.Dom.Children(b.ID) {
		for _, to := range p.node(p.f.Block(child)).open {
			if !slices.Contains(open, to) {
				open = append(open, to)
			}
		}
	}
	if !slices.ContainsFunc(open, func(to *mir.Block) bool { return p.isChild(b, to) }) {
		p.node(b).open = open
		return
	}
	pos := b.Last.Pos
	var sources []source
	for _, s := range b.Succs {
		if p.owns(b, s) {
			sources = p.exitsOf(sources, s)
		}
	}
	sources = p.gather(sources, b, func(s *mir.Block) bool { return !p.owns(b, s) && !p.isBackEdge(b, s) })
	p.finishRegion(b, p.join(b, sources, b, pos), pos)
}

func (p *Pass) nestDivergent(b *mir.Block) {
	pos := b.Last.Pos
	p.suspend(b)
	routes := p.node(b).routes
	if !p.owns(b, routes[0].to) {
		routes[0], routes[1] = routes[1], routes[0]
	}
	switch {
	case p.owns(b, routes[1].to):
		p.finishRegion(b, p.ifElse(b, routes[0], routes[1].to, pos), pos)
	case p.owns(b, routes[0].to):
		p.finishRegion(b, p.guard(b, b, pos), pos)
	default:
		p.node(b).open = []*mir.Block{routes[0].to, routes[1].to}
	}
}

// finishRegion runs, each under a mask, the targets of a join that belong to the branch, until one is left.
func (p *Pass) finishRegion(branch, join *mir.Block, pos diag.Pos) {
	for routes := p.node(join).routes; len(routes) > 1; routes = p.node(join).routes {
		own := slices.IndexFunc(routes, func(r route) bool { return p.isChild(branch, r.to) })
		if own < 0 {
			break
		}
		routes[0], routes[own] = routes[own], routes[0]
		join = p.guard(branch, join, pos)
	}
	p.node(branch).exit = join
	b := mir.Builder{F: p.f, Block: join, Pos: pos}
	switch routes := p.node(join).routes; len(routes) {
	case 0:
		p.node(join).routes = nil
		b.Return() // every arm loops for ever
	case 1:
		p.dispatch(join, pos)
		if p.isChild(branch, routes[0].to) {
			p.node(branch).open = p.node(routes[0].to).open
		}
	default:
		for _, r := range routes {
			p.node(branch).open = append(p.node(branch).open, r.to)
		}
	}
}

// join funnels sources into a block that belongs to a branch.
func (p *Pass) join(branch *mir.Block, sources []source, head *mir.Block, pos diag.Pos) *mir.Block {
	join := p.funnel(sources, head, pos)
	p.node(join).home = branch
	p.connect(sources, join, pos)
	return join
}

// mask funnels the exits of an arm, and the other routes of the block before it, into a join. It ends
// that block with SI_IF or SI_ELSE and returns the join and the saved mask.
func (p *Pass) mask(op isa.Op, operand mir.Reg, branch, head *mir.Block, skip source, arm *mir.Block, pos diag.Pos) (*mir.Block, mir.Reg) {
	join := p.join(branch, p.exitsOf([]source{skip}, arm), head, pos)
	rewrite.DropBranches(skip.from)
	saved := p.f.NewMask()
	b := mir.Builder{F: p.f, Block: skip.from, Pos: pos}
	b.Control(op, mir.Def(saved), mir.Use(operand), mir.Label(join))
	b.Jump(arm)
	if i := slices.Index(skip.from.Succs, arm); i > 0 {
		skip.from.Succs[0], skip.from.Succs[i] = arm, skip.from.Succs[0] // the layout follows first successors
	}
	return join, saved
}

func (p *Pass) restore(join *mir.Block, saved mir.Reg, pos diag.Pos) {
	b := mir.Builder{F: p.f, Block: join, Next: join.FirstNonPhi(), Pos: pos}
	b.Control(isa.SI_END_CF, mir.Use(saved))
}

// guard runs the target of a block's first route under a mask.
func (p *Pass) guard(branch, from *mir.Block, pos diag.Pos) *mir.Block {
	routes := p.node(from).routes
	join, saved := p.mask(isa.SI_IF, routes[0].when, branch, branch, source{from, routes[1:]}, routes[0].to, pos)
	p.restore(join, saved, pos)
	p.reuseCondition(join, from, routes[0].when)
	return join
}

func (p *Pass) ifElse(branch *mir.Block, first route, second *mir.Block, pos diag.Pos) *mir.Block {
	middle, saved := p.mask(isa.SI_IF, first.when, branch, nil, source{from: branch}, first.to, pos)
	p.f.Redirect(branch, second, middle)
	p.f.AddEdge(middle, second)
	second.RenamePred(branch, middle)
	join, saved := p.mask(isa.SI_ELSE, saved, branch, branch, source{middle, p.node(middle).routes}, second, pos)
	p.restore(join, saved, pos)
	p.reuseCondition(join, middle, p.not(branch, first.when))
	return join
}

// reuseCondition spares a phi where the lanes of a route are just those that ran the arm, or the others.
func (p *Pass) reuseCondition(join, skip *mir.Block, ran mir.Reg) {
	routes := p.node(join).routes
	for i, r := range routes {
		phi := p.f.DefOf(r.when)
		if !phi.IsPhi() || phi.Block != join {
			continue
		}
		skipped := phi.Incoming(skip).Reg
		other := p.truth(skipped == p.truth(false))
		alike := skipped == p.truth(other == p.truth(false))
		for j := 1; j < len(phi.Ops); j += 2 {
			alike = alike && (phi.Reg(j) == other || p.f.BlockOf(phi.Ops[j+1]) == skip)
		}
		if alike && other == p.truth(true) {
			routes[i].when = ran
		} else if alike {
			routes[i].when = p.not(join, ran)
		}
	}
}
