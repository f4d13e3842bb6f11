package combine

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// exitTest compares a loop counter after its step and not before, so that the two values are never live
// together and share a register. The bound takes the same step, outside the loop.
func (p *Late) exitTest(in *mir.Instr) mir.Reg {
	if in.Op != isa.G_ICMP || in.Predicate() > mir.NE {
		return 0
	}
	cycles := &p.F.Flow().Cycles
	counter, bound := p.Def(in.Reg(2), isa.G_PHI), p.F.DefOf(in.Reg(3))
	if counter == nil || bound == nil || !p.Type(in.Reg(2)).IsScalar() || !cycles.IsHeader(counter.Block.ID) ||
		cycles.Contains(cycles.Of(counter.Block.ID), bound.Block.ID) || cycles.Of(in.Block.ID) != cycles.Of(counter.Block.ID) {
		return 0
	}
	latch := counter.IncomingIndex(in.Block)
	if latch == 0 {
		return 0
	}
	step := p.Def(p.Resolve(counter.Reg(latch)), isa.G_ADD)
	if step == nil || p.Resolve(step.Reg(1)) != counter.Dst() {
		return 0
	}
	stride, constant := p.ConstOf(p.Resolve(step.Reg(2)))
	if !constant {
		return 0
	}
	return p.Compare(in.Predicate(), p.With(isa.G_ADD, counter.Dst(), stride), p.With(isa.G_ADD, in.Reg(3), stride))
}
