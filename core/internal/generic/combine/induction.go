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

// stride is a sum base + step * count that a block has computed.
type stride struct {
	block           *mir.Block
	base, step, sum mir.Reg
	count           int64
}

// nextStride computes base + step * count from the sum for the count before it, as unrolled code can.
func (p *Early) nextStride(in *mir.Instr) mir.Reg {
	if p.Type(in.Dst()) != mir.S32 {
		return 0
	}
	for i := 1; i <= 2; i++ {
		now := stride{in.Block, in.Reg(3 - i), in.Reg(i), in.Dst(), 1}
		if product := p.F.DefOf(now.step); product.Is(isa.G_MUL) || product.Is(isa.G_SHL) {
			if count := p.factorOf(product, isa.G_ANYEXT); count > 1 && p.OneUse(now.step) {
				now.step, now.count = product.Reg(1), count
			}
		}
		at := (uint32(now.base)*7 + uint32(now.step)) % uint32(len(p.strides))
		last := p.strides[at]
		if now.count > 1 && last == (stride{now.block, now.base, now.step, last.sum, now.count - 1}) {
			now.sum = p.Same(isa.G_ADD, p.Resolve(last.sum), now.step)
			p.strides[at] = now
			return now.sum
		}
		p.strides[at] = now
	}
	return 0
}
