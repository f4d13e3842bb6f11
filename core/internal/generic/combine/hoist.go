package combine

import (
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// hoister moves the work that a loop does not change to the block before it.
type hoister struct {
	f     *mir.Func
	flow  *mir.Flow
	homes []*mir.Block // by instruction: where it could be, if that is outside its loop
	spent []int        // by loop: the registers that hoisting has made live through it
	uses  []int32
}

// hoistBudget bounds the dwords that are kept live through one loop, lest a saved instruction cost a spill.
const hoistBudget = 32

func (h *hoister) run(f *mir.Func) {
	h.f, h.flow = f, f.Flow()
	cycles := &h.flow.Cycles
	if len(cycles.All) == 0 {
		return
	}
	h.homes, h.spent = slab.Zeroed(h.homes, f.NumInstrs()), slab.Zeroed(h.spent, len(cycles.All))
	h.uses = f.CountUses(h.uses)
	for _, b := range f.Blocks {
		loop := cycles.Of(b.ID)
		for in := b.First; in != nil && loop != graph.None; {
			next := in.Next
			if f.CanMove(in) {
				h.consider(in, loop)
			}
			in = next
		}
	}
}

func (h *hoister) homeOf(in *mir.Instr) *mir.Block {
	if home := h.homes[in.ID]; home != nil {
		return home
	}
	return in.Block
}

func (h *hoister) consider(in *mir.Instr, loop int32) {
	cycles := &h.flow.Cycles
	for outer := loop; outer != graph.None && h.isInvariant(in, outer); outer = cycles.All[outer].Parent {
		before := h.flow.Dom.Parent(cycles.All[outer].Header)
		if cycles.Of(before) != cycles.All[outer].Parent {
			break
		}
		h.homes[in.ID] = h.f.Block(before)
	}
	if h.homes[in.ID] == nil || h.isFree(in) {
		return
	}
	growth := h.f.TypeOf(in.Dst()).Dwords()
	for _, o := range in.Ops {
		if o.IsUse() && o.Reg.IsVirtual() && h.uses[o.Reg] == 1 {
			growth -= h.f.TypeOf(o.Reg).Dwords()
		}
	}
	if h.spent[loop]+growth > hoistBudget {
		h.homes[in.ID] = nil
		return
	}
	h.spent[loop] += max(growth, 0)
	h.move(in)
}

func (h *hoister) isInvariant(in *mir.Instr, loop int32) bool {
	for _, o := range in.Ops {
		if def := h.f.DefOf(o.Reg); def != nil && !o.IsDef() && h.flow.Cycles.Contains(loop, h.homeOf(def).ID) {
			return false
		}
	}
	return in.Op != isa.G_ASSERT_ZEXT && in.Op != isa.G_ASSERT_SEXT
}

// isFree reports whether selection will absorb an instruction. It then moves only along with a reader.
func (h *hoister) isFree(in *mir.Instr) bool {
	return costOf(h.f, in) == 0 || in.Op == isa.G_PTR_ADD && h.f.DefOf(in.Reg(2)).Is(isa.G_CONSTANT)
}

func (h *hoister) move(in *mir.Instr) {
	home := h.homes[in.ID]
	h.homes[in.ID] = nil
	for _, o := range in.Ops {
		if def := h.f.DefOf(o.Reg); def != nil && h.homes[def.ID] != nil {
			h.move(def)
		}
	}
	in.MoveTo(home, home.Terminator())
}
