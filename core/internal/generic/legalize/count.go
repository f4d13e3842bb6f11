package legalize

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

func (p *Pass) countOnes(in *mir.Instr) mir.Reg {
	t, x := p.Type(in.Dst()), in.Reg(1)
	if t == mir.S32 && p.Type(x) == mir.S32 {
		return 0
	}
	count := p.Int(0)
	for _, dword := range p.dwords(x, zext) {
		count = p.Same(isa.G_ADD, p.Same(isa.G_CTPOP, dword), count)
	}
	return p.Resize(zext, t, count)
}

// countZeros takes the least of the counts of all dwords. The hardware counts -1 in a dword of zeros, and
// that stays the greatest value when the dword's position is added by an or.
func (p *Pass) countZeros(in *mir.Instr) mir.Reg {
	x, op := in.Reg(1), isa.G_AMDGPU_FFBL_B32
	t := p.Type(x)
	leading := in.Op == isa.G_CTLZ || in.Op == isa.G_CTLZ_ZERO_UNDEF
	if leading {
		op = isa.G_AMDGPU_FFBH_U32
		x = p.Shift(isa.G_SHL, p.Resize(anyext, wholeDwords(t), x), wholeDwords(t).Bits()-t.Bits())
	}
	dwords := p.dwords(x, anyext)
	if leading {
		slices.Reverse(dwords)
	}
	var count mir.Reg
	for i, dword := range dwords {
		found := p.With(isa.G_OR, p.Same(op, dword), int64(32*i))
		if i > 0 {
			found = p.Same(isa.G_UMIN, found, count)
		}
		count = found
	}
	if in.Op == isa.G_CTLZ || in.Op == isa.G_CTTZ {
		count = p.With(isa.G_UMIN, count, int64(t.Bits()))
	}
	return p.Resize(zext, p.Type(in.Dst()), count)
}

// reverse lowers G_BSWAP and G_BITREVERSE.
func (p *Pass) reverse(in *mir.Instr) mir.Reg {
	t := p.Type(in.Dst())
	if t == mir.S32 {
		return 0
	}
	if t == mir.V2S16 {
		exchanged := p.Same(in.Op, p.Cast(mir.S32, in.Reg(1)))
		return p.Cast(t, p.Same(isa.G_FSHR, exchanged, exchanged, p.Int(16)))
	}
	dwords := p.dwords(in.Reg(1), anyext)
	slices.Reverse(dwords)
	for i, dword := range dwords {
		dwords[i] = p.Same(in.Op, dword)
	}
	return p.part(p.Join(wholeDwords(t), dwords...), wholeDwords(t).Bits()-t.Bits(), t)
}
