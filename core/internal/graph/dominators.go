package graph

import "github.com/gfxc/gfxc/core/internal/slab"

// Dominators is the dominator tree of a graph, by the iteration of Cooper, Harvey and Kennedy.
type Dominators struct {
	g           *Graph
	idom        []int32
	children    Lists
	first, size []int32 // each subtree as a range of preorder numbers
}

// Compute builds the tree. It refers to g from then on.
func (d *Dominators) Compute(g *Graph) {
	d.g = g
	d.idom = slab.Filled(d.idom, g.Len(), None)
	d.idom[g.Entry] = g.Entry
	for changed := true; changed; {
		changed = false
		for _, n := range g.RPO[1:] {
			if parent := d.meet(g.Preds(n)); parent != d.idom[n] {
				d.idom[n], changed = parent, true
			}
		}
	}
	d.number()
}

// meet goes from the last predecessor to the first, so that the many early exits of a long chain climb
// the tree once between them.
func (d *Dominators) meet(preds []int32) int32 {
	common := None
	for i := len(preds) - 1; i >= 0; i-- {
		switch p := preds[i]; {
		case d.idom[p] == None:
		case common == None:
			common = p
		default:
			common = d.Common(common, p)
		}
	}
	return common
}

func (d *Dominators) number() {
	order := d.g.RPO
	d.first = slab.Filled(d.first, d.g.Len(), None)
	d.size = slab.Zeroed(d.size, d.g.Len())
	d.children.Reset(d.g.Len())
	for _, n := range order[1:] {
		d.children.Add(d.idom[n], n)
	}
	d.children.Finish()
	for i := len(order) - 1; i >= 0; i-- {
		d.size[order[i]]++
		if i > 0 {
			d.size[d.idom[order[i]]] += d.size[order[i]]
		}
	}
	d.first[order[0]] = 0
	for _, n := range order {
		next := d.first[n] + 1
		for _, child := range d.Children(n) {
			d.first[child] = next
			next += d.size[child]
		}
	}
}

// Parent returns the immediate dominator, or None for the entry and for unreachable nodes.
func (d *Dominators) Parent(n int32) int32 {
	if n == d.g.Entry {
		return None
	}
	return d.idom[n]
}

// Children returns the nodes that n immediately dominates, in reverse postorder.
func (d *Dominators) Children(n int32) []int32 { return d.children.Of(n) }

// Dominates reports whether every path to b passes a. A node dominates itself; an unreachable one is
// neither side of the relation.
func (d *Dominators) Dominates(a, b int32) bool {
	return uint32(d.first[b]-d.first[a]) < uint32(d.size[a])
}

// Common returns the nearest node that dominates two reachable nodes.
func (d *Dominators) Common(a, b int32) int32 {
	for a != b {
		if d.g.rank[a] > d.g.rank[b] {
			a = d.idom[a]
		} else {
			b = d.idom[b]
		}
	}
	return a
}
