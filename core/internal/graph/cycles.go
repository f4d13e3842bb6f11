package graph

import "github.com/gfxc/gfxc/core/internal/slab"

// Cycle is a loop, or an irreducible region that has further entries besides its header.
type Cycle struct {
	Header      int32
	Parent      int32 // the enclosing cycle, or None
	Depth       int32 // 1 for an outermost cycle
	Irreducible bool
}

// Cycles is the nesting forest of a graph's cycles, after Havlak: the header of a cycle is the member
// that a depth-first search meets first.
type Cycles struct {
	// All lists the cycles, each before the one that encloses it.
	All []Cycle

	g     *Graph
	of    []int32
	top   []int32   // union-find over cycles: the outermost one found so far
	sides [][]int32 // for each cycle, the sources of the edges that enter it past its header
	work  []int32

	waiting []int32
}

// Compute finds the cycles. It refers to g from then on.
func (c *Cycles) Compute(g *Graph) {
	c.g, c.All, c.top, c.sides = g, c.All[:0], c.top[:0], c.sides[:0]
	c.of = slab.Filled(c.of, g.Len(), None)
	for i := len(g.preorder) - 1; i >= 0; i-- {
		header := g.preorder[i]
		for _, p := range g.Preds(header) {
			if g.descends(p, header) {
				c.work = append(c.work, p)
			}
		}
		if len(c.work) > 0 {
			c.collect(header)
		}
	}
	for i := len(c.All) - 1; i >= 0; i-- {
		c.All[i].Depth = 1
		if parent := c.All[i].Parent; parent != None {
			c.All[i].Depth += c.All[parent].Depth
		}
	}
}

// collect walks backwards from the sources of a header's back edges, which are on the work list.
func (c *Cycles) collect(header int32) {
	id := int32(len(c.All))
	c.All = append(c.All, Cycle{Header: header, Parent: None})
	c.top, c.sides = append(c.top, id), append(c.sides, nil)
	c.of[header] = id
	follow := func(preds []int32) {
		for _, p := range preds {
			if c.g.descends(p, header) {
				c.work = append(c.work, p)
			} else if c.g.Reachable(p) {
				c.All[id].Irreducible = true
				c.sides[id] = append(c.sides[id], p)
			}
		}
	}
	for len(c.work) > 0 {
		n := c.work[len(c.work)-1]
		c.work = c.work[:len(c.work)-1]
		if c.of[n] == None {
			c.of[n] = id
			follow(c.g.Preds(n))
		} else if inner := c.outermost(c.of[n]); inner != id {
			c.All[inner].Parent, c.top[inner] = id, id
			follow(c.g.Preds(c.All[inner].Header))
			follow(c.sides[inner])
		}
	}
}

func (c *Cycles) outermost(cycle int32) int32 {
	for c.top[cycle] != cycle {
		c.top[cycle] = c.top[c.top[cycle]]
		cycle = c.top[cycle]
	}
	return cycle
}

// Of returns the innermost cycle that holds a node, or None.
func (c *Cycles) Of(n int32) int32 { return c.of[n] }

// Depth returns how many cycles hold a node.
func (c *Cycles) Depth(n int32) int32 {
	if c.of[n] == None {
		return 0
	}
	return c.All[c.of[n]].Depth
}

// IsHeader reports whether a node heads a cycle.
func (c *Cycles) IsHeader(n int32) bool { return c.of[n] != None && c.All[c.of[n]].Header == n }

// Contains reports whether a cycle holds a node, directly or in a nested cycle. None holds every node.
func (c *Cycles) Contains(cycle, n int32) bool {
	if cycle == None {
		return true
	}
	inner := c.of[n]
	for inner != None && inner < cycle {
		inner = c.All[inner].Parent
	}
	return inner == cycle
}

// Order appends the reachable nodes to dst so that each follows the sources of its forward edges and
// the members of a reducible cycle are adjacent. A first successor comes next where that is allowed.
func (c *Cycles) Order(dst []int32) []int32 {
	g := c.g
	c.waiting = slab.Zeroed(c.waiting, g.Len())
	for _, n := range g.RPO {
		for _, s := range g.Succs(n) {
			if g.rank[s] > g.rank[n] {
				c.waiting[s]++
			}
		}
	}
	// The ready nodes are a stack, kept sorted by the depth at which each is entered.
	ready := append(c.work, g.Entry)
	for len(ready) > 0 {
		n := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		dst = append(dst, n)
		succs := g.Succs(n)
		for i := len(succs) - 1; i >= 0; i-- {
			s := succs[i]
			if g.rank[s] <= g.rank[n] {
				continue
			}
			if c.waiting[s]--; c.waiting[s] > 0 {
				continue
			}
			at := len(ready)
			ready = append(ready, s)
			for ; at > 0 && c.entryDepth(ready[at-1]) > c.entryDepth(s); at-- {
				ready[at], ready[at-1] = ready[at-1], s
			}
		}
	}
	c.work = ready
	return dst
}

func (c *Cycles) entryDepth(n int32) int32 {
	if c.IsHeader(n) {
		return c.Depth(n) - 1
	}
	return c.Depth(n)
}
