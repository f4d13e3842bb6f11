package structure

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// route is an edge together with the lanes that take it. The routes of a block exclude each other.
type route struct {
	to   *mir.Block
	when mir.Reg
}

// source is a block that enters a funnel, with the edges that it gives up. It may have none: the edge
// that skips a region leads to the region's join even if those lanes go nowhere from there.
type source struct {
	from   *mir.Block
	routes []route
}

// routesOf returns the edges of a block. Where they have a branch, the lanes are not yet known.
func (p *Pass) routesOf(b *mir.Block) []route {
	if routes := p.node(b).routes; routes != nil {
		return routes
	}
	routes := make([]route, len(b.Succs))
	for i, s := range b.Succs {
		routes[i].to = s
	}
	return routes
}

// suspend replaces a block's two-way branch by routes.
func (p *Pass) suspend(b *mir.Block) {
	condition, ifTrue, ifFalse := rewrite.Arms(p.f, b)
	p.node(b).routes = []route{{ifTrue, condition}, {ifFalse, p.not(b, condition)}}
	rewrite.DropBranches(b)
}

// gather adds a block to a funnel's sources if it has edges that are wanted.
func (p *Pass) gather(sources []source, b *mir.Block, wanted func(to *mir.Block) bool) []source {
	count := 0
	for _, s := range b.Succs {
		if wanted(s) {
			count++
		}
	}
	if count == 0 {
		return sources
	}
	if count > 1 && p.node(b).routes == nil {
		p.suspend(b)
	}
	routes := slices.DeleteFunc(slices.Clone(p.routesOf(b)), func(r route) bool { return !wanted(r.to) })
	return append(sources, source{b, routes})
}

// funnel leads the sources' edges into a new block, which has a route to each of their targets, in
// layout order, and no branch. A value whose definition dominates head passes without a phi; a nil
// head gives every value a phi. The caller ends a source that has no branch.
func (p *Pass) funnel(sources []source, head *mir.Block, pos diag.Pos) *mir.Block {
	join := p.f.NewBlock()
	join.Name = "Flow"
	var targets []*mir.Block
	p.stamp++
	for _, s := range sources {
		for _, r := range s.routes {
			if n := p.node(r.to); n.stamp != p.stamp {
				n.stamp = p.stamp
				targets = append(targets, r.to)
			}
		}
	}
	sorting.Func(targets, p.byRank)

	b := p.f.AtEnd(join)
	b.Pos = pos
	values := make([]mir.Reg, len(sources))
	routes := make([]route, len(targets))
	for i, to := range targets {
		p.lanesFor(values, sources, to)
		routes[i] = route{to, p.merge(&b, sources, values, p.f.Blocks[0])}
		for phi := to.First; phi.IsPhi(); phi = phi.Next {
			p.takeIncoming(values, sources, phi)
			b.Pos = phi.Pos
			p.f.AddOps(phi, mir.Use(p.merge(&b, sources, values, head)), mir.Label(join))
		}
	}
	for _, s := range sources {
		for _, r := range s.routes {
			p.f.Redirect(s.from, r.to, join)
		}
		p.f.AddEdge(s.from, join)
		p.node(s.from).routes = nil
	}
	for _, to := range targets {
		p.f.AddEdge(join, to)
	}
	p.node(join).routes = routes
	return join
}

// lanesFor gives, for each source, the lanes that go to a target, or 0 for a source without routes.
func (p *Pass) lanesFor(values []mir.Reg, sources []source, to *mir.Block) {
	for i, s := range sources {
		at := slices.IndexFunc(s.routes, func(r route) bool { return r.to == to })
		switch {
		case len(s.routes) == 0:
			values[i] = 0
		case at >= 0 && len(s.routes) > 1:
			values[i] = s.routes[at].when
		default:
			values[i] = p.truth(at >= 0)
		}
	}
}

const manyEdges = 16

// sortIncoming puts a block's predecessors, and the values of its phis, in layout order. Regions are made
// from the last block up, so each funnel then finds its own at the end.
func (p *Pass) sortIncoming(b *mir.Block) {
	sorting.Func(b.Preds, p.byRank)
	for i, pred := range b.Preds {
		p.node(pred).slot = int32(i)
	}
	for phi := b.First; phi.IsPhi(); phi = phi.Next {
		old := slices.Clone(phi.Ops)
		for i := 1; i < len(old); i += 2 {
			copy(phi.Ops[1+2*p.node(p.f.BlockOf(old[i+1])).slot:], old[i:i+2])
		}
	}
}

func (p *Pass) byRank(a, b *mir.Block) int { return int(p.node(a).rank - p.node(b).rank) }

// takeIncoming removes from a phi the value of each source that is routed to it. Others get 0.
func (p *Pass) takeIncoming(values []mir.Reg, sources []source, phi *mir.Instr) {
	p.stamp++
	wanted := 0
	for i, s := range sources {
		values[i] = 0
		if slices.ContainsFunc(s.routes, func(r route) bool { return r.to == phi.Block }) {
			n := p.node(s.from)
			n.stamp, n.slot = p.stamp, int32(i)
			wanted++
		}
	}
	for i := len(phi.Ops) - 2; i > 0 && wanted > 0; i -= 2 {
		if n := p.node(p.f.BlockOf(phi.Ops[i+1])); n.stamp == p.stamp {
			values[n.slot], phi.Ops = phi.Reg(i), slices.Delete(phi.Ops, i, i+2)
			wanted--
		}
	}
}

// merge returns the value that each source's value becomes in the join. A 0 is undefined.
func (p *Pass) merge(b *mir.Builder, sources []source, values []mir.Reg, head *mir.Block) mir.Reg {
	var sole mir.Reg
	same, everywhere := true, true
	for _, v := range values {
		everywhere = everywhere && v != 0
		same = same && (v == 0 || sole == 0 || v == sole)
		sole = max(sole, v)
	}
	if same && (everywhere || head != nil && p.reaches(sole, head)) {
		return sole
	}
	t := p.f.TypeOf(sole)
	phi := b.Emit(isa.G_PHI, mir.Def(p.f.NewValue(t)))
	for i, v := range values {
		if v == 0 {
			v = p.undef(t)
		}
		p.f.AddOps(phi, mir.Use(v), mir.Label(sources[i].from))
	}
	return phi.Dst()
}

func (p *Pass) reaches(v mir.Reg, head *mir.Block) bool {
	home := p.node(p.f.DefOf(v).Block).home
	return home != nil && p.flow.Dominates(home, head)
}

// funnelBranches is funnel for sources that all go on as plain branches.
func (p *Pass) funnelBranches(sources []source, pos diag.Pos) *mir.Block {
	head := sources[0].from.ID
	for _, s := range sources {
		if p.node(s.from).home == nil {
			head = p.f.Blocks[0].ID
			break
		}
		head = p.flow.Dom.Common(head, s.from.ID)
	}
	join := p.funnel(sources, p.f.Block(head), pos)
	p.connect(sources, join, pos)
	return join
}

// connect ends the sources that have no branch with a jump to their join.
func (p *Pass) connect(sources []source, join *mir.Block, pos diag.Pos) {
	for _, s := range sources {
		if s.from.Terminator() == nil {
			b := p.f.AtEnd(s.from)
			b.Pos = pos
			b.Jump(join)
		}
	}
}

// dispatch gives a block with routes a chain of two-way branches that try them in order.
func (p *Pass) dispatch(from *mir.Block, pos diag.Pos) {
	routes := p.node(from).routes
	p.node(from).routes = nil
	for ; len(routes) > 2; routes = routes[1:] {
		next := p.f.NewBlock()
		for _, r := range routes[1:] {
			p.f.Redirect(from, r.to, next)
			p.f.AddEdge(next, r.to)
			r.to.RenamePred(from, next)
		}
		b := mir.Builder{F: p.f, Block: from, Pos: pos}
		b.Branch(routes[0].when, routes[0].to, next)
		from = next
	}
	b := mir.Builder{F: p.f, Block: from, Pos: pos}
	b.Branch(routes[0].when, routes[0].to, routes[len(routes)-1].to)
}
