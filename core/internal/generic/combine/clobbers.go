package combine

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/alias"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// maxWriters bounds the distinct writers that each load is checked against. More count as one that may write anything.
const maxWriters = 32

// markUnclobbered marks the global loads of a kernel that no store can have reached since the launch.
// Only those may go through the scalar cache, which does not see vector stores. A store is taken to
// precede every load after it in the layout, and every load of the loops that it is in.
func markUnclobbered(f *mir.Func) {
	if !f.ABI.IsEntry() {
		return
	}
	cycles := &f.Flow().Cycles
	var writers []*mir.Instr
	for i, b := range f.Blocks {
		// The entry is in no cycle. An irreducible one may start elsewhere than at its header.
		if depth := cycles.Depth(b.ID); depth == 1 && cycles.IsHeader(b.ID) || depth > 0 && cycles.Depth(f.Blocks[i-1].ID) == 0 {
			writers = addLoopWriters(f, writers, f.Blocks[i:], cycles.Of(b.ID))
		}
		for in := b.First; in != nil; in = in.Next {
			writers = addWriter(writers, in)
			if m := in.Mem; in.Op.IsGeneric() && in.Has(isa.MayLoad) && m.Space == target.GlobalSpace && m.IsSimple() && m.Flags&mir.MemNoClobber == 0 {
				markLoad(f, in, writers)
			}
		}
	}
}

func addLoopWriters(f *mir.Func, writers []*mir.Instr, rest []*mir.Block, loop int32) []*mir.Instr {
	cycles := &f.Flow().Cycles
	for cycles.All[loop].Parent != graph.None {
		loop = cycles.All[loop].Parent
	}
	for _, b := range rest {
		if !cycles.All[loop].Irreducible && !cycles.Contains(loop, b.ID) {
			break // a reducible loop is contiguous
		}
		for in := b.First; in != nil; in = in.Next {
			writers = addWriter(writers, in)
		}
	}
	return writers
}

// writtenBy returns what an instruction may write to global memory, or make visible there: nil for anything.
func writtenBy(in *mir.Instr) (m *mir.Mem, writes bool) {
	switch m := in.Mem; {
	case m != nil && m.Ordering.Acquires() && (m.Scope <= mir.ScopeAgent || m.Scope == mir.ScopeWorkgroup && !followsBarrier(in)):
		return nil, true
	case in.Op == isa.INLINEASM:
		return nil, in.Ops[1].Imm != 0
	case !in.Has(isa.MayStore):
		return nil, false
	case m == nil:
		return nil, in.Op.Desc().Encoding != isa.DS && in.Op.Desc().Encoding != isa.Export
	default:
		return m, m.Space != target.LocalSpace && m.Space != target.PrivateSpace && m.Space != target.RegionSpace
	}
}

// followsBarrier reports whether an instruction is the fence that ends a barrier. What other waves stored
// before that is earlier in the layout too, whereas a lock or a flag may publish any store.
func followsBarrier(in *mir.Instr) bool {
	return in.Op == isa.G_FENCE && (in.Prev.Is(isa.S_BARRIER) || in.Prev.Is(isa.S_BARRIER_WAIT) || in.Prev.Is(isa.WAVE_BARRIER))
}

func addWriter(writers []*mir.Instr, in *mir.Instr) []*mir.Instr {
	m, writes := writtenBy(in)
	if !writes || len(writers) > maxWriters || slices.ContainsFunc(writers, func(known *mir.Instr) bool {
		k, _ := writtenBy(known)
		return k == nil || m != nil && k.Space == m.Space && k.ObjectKind == m.ObjectKind && k.Object == m.Object && k.TBAA == m.TBAA
	}) {
		return writers
	}
	return append(writers, in)
}

func markLoad(f *mir.Func, load *mir.Instr, writers []*mir.Instr) {
	for i, writer := range writers {
		if m, _ := writtenBy(writer); m != nil && i < maxWriters && !alias.MayEverAlias(f, load.Mem, m) {
			continue
		}
		if f.Explaining() {
			load.Mem = f.NewMem(*load.Mem)
			load.Mem.ClobberedBy = writer.Pos
		}
		return
	}
	load.Mem = f.NewMem(*load.Mem)
	load.Mem.Flags |= mir.MemNoClobber
}
