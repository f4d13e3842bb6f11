package graph

import (
	"math/rand"
	"testing"
)

func randomGraph(rng *rand.Rand) *Graph {
	g, n := new(Graph), 2+rng.Intn(10)
	g.Reset(n, 0)
	for from := range n {
		for range rng.Intn(3) {
			g.AddEdge(int32(from), int32(1+rng.Intn(n-1)))
		}
	}
	g.Finish()
	return g
}

// reaches reports whether a path of at least one edge leads from a to b without passing avoid.
func reaches(g *Graph, a, b, avoid int32) bool {
	seen := map[int32]bool{avoid: true}
	for work := []int32{a}; len(work) > 0; work = work[1:] {
		for _, s := range g.Succs(work[0]) {
			if !seen[s] {
				seen[s] = true
				work = append(work, s)
			}
		}
	}
	return seen[b] && b != avoid
}

func TestDominatorsMatchTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewSource(1))
	var dom Dominators
	for range 2000 {
		g := randomGraph(rng)
		dom.Compute(g)
		for _, a := range g.RPO {
			for _, b := range g.RPO[1:] {
				if want := a == 0 || !reaches(g, 0, b, a); dom.Dominates(a, b) != want {
					t.Fatalf("%v: Dominates(%d, %d) should be %v", g.succs.pairs, a, b, want)
				}
			}
		}
	}
}

func TestCyclesHoldTheNodesThatReachThemselves(t *testing.T) {
	rng := rand.New(rand.NewSource(2))
	var cycles Cycles
	var dom Dominators
	for range 2000 {
		g := randomGraph(rng)
		cycles.Compute(g)
		dom.Compute(g)
		for _, n := range g.RPO {
			if (cycles.Of(n) != None) != reaches(g, n, n, None) {
				t.Fatalf("%v: node %d is in cycle %d", g.succs.pairs, n, cycles.Of(n))
			}
		}
		order, reducible := cycles.Order(nil), true
		for id, cycle := range cycles.All {
			single := true
			for _, n := range g.RPO {
				single = single && (!cycles.Contains(int32(id), n) || dom.Dominates(cycle.Header, n))
			}
			if single == cycle.Irreducible {
				t.Fatalf("%v: cycle %+v", g.succs.pairs, cycle)
			}
			reducible = reducible && single
		}
		for id := range cycles.All {
			runs := 0
			for i, n := range order {
				if cycles.Contains(int32(id), n) && !cycles.Contains(int32(id), order[i-1]) {
					runs++
				}
			}
			if len(order) != len(g.RPO) || reducible && runs != 1 {
				t.Fatalf("%v: the order %v splits cycle %d", g.succs.pairs, order, id)
			}
		}
	}
}
