package ir

import "github.com/gfxc/gfxc/core/internal/graph"

// FillGraph makes g the function's control-flow graph, with one edge for each operand that names a block.
func (f *Function) FillGraph(g *graph.Graph) {
	g.Reset(len(f.Blocks), 0)
	for b := range f.Blocks {
		for _, v := range f.Args(f.Terminator(BlockID(b))) {
			if v.IsBlock() {
				g.AddEdge(int32(b), int32(v.Block()))
			}
		}
	}
	g.Finish()
}
