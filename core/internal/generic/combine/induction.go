package combine

import (
	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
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
	if counter.IncomingIndex(in.Block) == 0 {
		return 0
	}
	stride, constant := stepOf(p.Builder, counter, in.Block)
	if !constant {
		return 0
	}
	return p.Compare(in.Predicate(), p.With(isa.G_ADD, counter.Dst(), stride), p.With(isa.G_ADD, in.Reg(3), stride))
}

// stepOf returns the constant that a loop adds to a phi.
func stepOf(b *rewrite.Builder, counter *mir.Instr, latch *mir.Block) (int64, bool) {
	sum := b.Def(b.Resolve(counter.Incoming(latch).Reg), isa.G_ADD)
	if sum == nil || b.Resolve(sum.Reg(1)) != counter.Dst() {
		return 0, false
	}
	return b.ConstOf(b.Resolve(sum.Reg(2)))
}

// twinCounter returns an earlier phi that counts as this one does, or 0. Unrolling leaves such a pair.
func (p *Early) twinCounter(phi *mir.Instr) mir.Reg {
	const mostTried = 16
	if len(phi.Ops) != 5 || !phi.Prev.IsPhi() || !p.Type(phi.Dst()).IsScalar() {
		return 0
	}
	for i := range 2 {
		latch, before := phi.Block.Preds[i], phi.Block.Preds[1-i]
		step, counts := stepOf(p.Builder, phi, latch)
		for twin, left := phi.Prev, mostTried; counts && twin != nil && left > 0; twin, left = twin.Prev, left-1 {
			if own, ok := stepOf(p.Builder, twin, latch); ok && own == step && twin.Incoming(before).Reg == phi.Incoming(before).Reg {
				return twin.Dst()
			}
		}
	}
	return 0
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
