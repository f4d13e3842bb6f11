// Package graph computes dominators, cycles and block orders of any flow graph whose nodes are small
// integers. Every walk is iterative, and every type keeps its storage from one graph to the next.
package graph

import "github.com/gfxc/gfxc/core/internal/slab"

// None stands where there is no node or no cycle.
const None int32 = -1

// Lists maps each small integer to a list of integers. Fill it with Reset, Add and Finish.
type Lists struct {
	pairs [][2]int32
	start []int32
	items []int32
}

// Reset starts a mapping with the keys 0 to n-1.
func (l *Lists) Reset(n int) {
	l.pairs = l.pairs[:0]
	l.start = slab.Zeroed(l.start, n+2)
}

// Add appends an item to the list of a key.
func (l *Lists) Add(key, item int32) {
	l.pairs = append(slab.Room(l.pairs, 1), [2]int32{key, item})
	l.start[key+2]++
}

// Finish makes the lists readable.
func (l *Lists) Finish() {
	for i := 2; i < len(l.start); i++ {
		l.start[i] += l.start[i-1]
	}
	l.items = slab.Zeroed(l.items, len(l.pairs))
	for _, p := range l.pairs {
		l.items[l.start[p[0]+1]] = p[1]
		l.start[p[0]+1]++
	}
}

// Of returns the items of a key in the order in which they were added.
func (l *Lists) Of(key int32) []int32 { return l.items[l.start[key]:l.start[key+1]] }

// Graph is a directed graph with an entry. Fill it with Reset, AddEdge and Finish.
type Graph struct {
	Entry int32
	// RPO lists the reachable nodes in reverse postorder; a node's first successor tends to follow it.
	RPO []int32

	succs, preds Lists
	rank         []int32 // index in RPO, or None
	preorder     []int32
	first, last  []int32 // the preorder numbers of each node's depth-first subtree
	stack        []frame
}

type frame struct{ node, left int32 }

// Reset starts a graph of n nodes.
func (g *Graph) Reset(n int, entry int32) {
	g.Entry = entry
	g.succs.Reset(n)
	g.preds.Reset(n)
	g.rank = slab.Filled(g.rank, n, None)
}

// AddEdge adds an edge.
func (g *Graph) AddEdge(from, to int32) {
	g.succs.Add(from, to)
	g.preds.Add(to, from)
}

// Finish makes the graph readable.
func (g *Graph) Finish() {
	g.succs.Finish()
	g.preds.Finish()
	g.first = slab.Filled(g.first, g.Len(), None)
	g.last = slab.Filled(g.last, g.Len(), None)
	g.RPO, g.preorder = slab.Room(g.RPO[:0], g.Len()), slab.Room(g.preorder[:0], g.Len())
	g.enter(g.Entry)
	for len(g.stack) > 0 {
		top := &g.stack[len(g.stack)-1]
		if top.left == 0 {
			g.last[top.node] = int32(len(g.preorder) - 1)
			g.RPO = append(g.RPO, top.node)
			g.stack = g.stack[:len(g.stack)-1]
			continue
		}
		top.left--
		if next := g.Succs(top.node)[top.left]; g.first[next] == None {
			g.enter(next)
		}
	}
	for i, j := 0, len(g.RPO)-1; i <= j; i, j = i+1, j-1 {
		g.RPO[i], g.RPO[j] = g.RPO[j], g.RPO[i]
		g.rank[g.RPO[i]], g.rank[g.RPO[j]] = int32(i), int32(j)
	}
}

func (g *Graph) enter(n int32) {
	g.first[n] = int32(len(g.preorder))
	g.preorder = append(g.preorder, n)
	g.stack = append(slab.Room(g.stack, 1), frame{n, int32(len(g.Succs(n)))})
}

// Len returns the number of nodes, reachable or not.
func (g *Graph) Len() int { return len(g.rank) }

// Succs returns the successors of a node.
func (g *Graph) Succs(n int32) []int32 { return g.succs.Of(n) }

// Preds returns the predecessors of a node, unreachable ones included.
func (g *Graph) Preds(n int32) []int32 { return g.preds.Of(n) }

// Rank returns the index of a node in RPO, or None if it is unreachable.
func (g *Graph) Rank(n int32) int32 { return g.rank[n] }

// Reachable reports whether a path leads from the entry to the node.
func (g *Graph) Reachable(n int32) bool { return g.rank[n] != None }

func (g *Graph) descends(n, ancestor int32) bool {
	return g.first[ancestor] <= g.first[n] && g.first[n] <= g.last[ancestor]
}
