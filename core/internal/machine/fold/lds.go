package fold

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/alias"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// ldsPairs gives, for an access, the instructions that make two: with offsets in elements, and in strides of 64.
var ldsPairs = [...]struct{ single, pair, strided isa.Op }{
	{isa.DS_READ_B32, isa.DS_READ2_B32, isa.DS_READ2ST64_B32},
	{isa.DS_READ_B64, isa.DS_READ2_B64, isa.DS_READ2ST64_B64},
	{isa.DS_WRITE_B32, isa.DS_WRITE2_B32, isa.DS_WRITE2ST64_B32},
	{isa.DS_WRITE_B64, isa.DS_WRITE2_B64, isa.DS_WRITE2ST64_B64},
}

const (
	maxUnpaired   = 16
	maxPairOffset = 255
	pairStride    = 64
)

// pairLDS joins an access to an earlier one from the same address register. Two loads happen at the
// first and two stores at the second, so no access in between may conflict with the one that moves.
func (p *Pass) pairLDS(in *mir.Instr) {
	d, mem, pairable := in.Op.Desc(), in.Mem, p.isPairable(in)
	for i := len(p.unpaired) - 1; i >= 0 && pairable; i-- {
		if p.joinLDS(p.unpaired[i], in) {
			p.unpaired, pairable = slices.Delete(p.unpaired, i, i+1), false
		}
	}
	if in.Mem != nil {
		mem = in.Mem // a pair of stores covers more than the second did
	}
	switch {
	case d.Has(isa.SideEffects|isa.LoadsToLDS) || mem == nil || !mem.IsSimple():
		p.unpaired = p.unpaired[:0]
	case d.Encoding == isa.DS || d.Encoding == isa.FLAT:
		p.unpaired = slices.DeleteFunc(p.unpaired, func(earlier *mir.Instr) bool {
			if earlier.Has(isa.MayLoad) {
				return d.Has(isa.MayStore)
			}
			return alias.MayAlias(p.f, earlier.Mem, mem)
		})
	}
	if pairable {
		if len(p.unpaired) == maxUnpaired {
			p.unpaired = slices.Delete(p.unpaired, 0, 1)
		}
		p.unpaired = append(p.unpaired, in)
	}
}

func pairsOf(op isa.Op) (pair, strided isa.Op) {
	for _, row := range ldsPairs {
		if row.single.Base() == op.Base() {
			return row.pair.In(op.Form()), row.strided.In(op.Form())
		}
	}
	return 0, 0
}

func (p *Pass) isPairable(in *mir.Instr) bool {
	d := in.Op.Desc()
	if d.Encoding != isa.DS || in.Mem == nil || !in.Mem.IsSimple() || in.Mem.Align < uint32(d.Bytes) || in.Field(isa.GDS) != 0 {
		return false
	}
	pair, _ := pairsOf(in.Op)
	// The first two operands are the address and the data, in some order.
	return pair != 0 && in.Field(isa.Offset)%int64(d.Bytes) == 0 && !slices.ContainsFunc(in.Ops[:2], func(o mir.Operand) bool {
		return !o.Reg.IsVirtual() || p.regs[o.Reg].opaque || p.f.BankOf(o.Reg) != mir.VGPR || className(p.f, o.Reg) != "" && className(p.f, o.Reg)[0] != 'v'
	})
}

func (p *Pass) joinLDS(first, second *mir.Instr) bool {
	address := p.part(*first.Operand(isa.VAddr), mir.Sub{})
	if first.Op != second.Op || address != p.part(*second.Operand(isa.VAddr), mir.Sub{}) || first.Field(isa.Offset) == second.Field(isa.Offset) {
		return false
	}
	low, high := first, second
	if low.Field(isa.Offset) > high.Field(isa.Offset) {
		low, high = high, low
	}
	unit := int64(first.Op.Desc().Bytes)
	from, to := low.Field(isa.Offset), high.Field(isa.Offset)
	op, strided := pairsOf(first.Op)
	place := second
	if first.Has(isa.MayLoad) {
		place = first
	}
	switch base := from - from%((maxPairOffset+1)*unit); {
	case to <= maxPairOffset*unit:
	case (from|to)%(pairStride*unit) == 0 && to <= maxPairOffset*pairStride*unit:
		op, unit = strided, pairStride*unit
	case to-base <= maxPairOffset*unit && p.t.Has(target.AddNoCarry):
		address, from, to = p.rebase(address, base, place), from-base, to-base
	default:
		return false
	}
	mem := alias.Merge(p.f, low.Mem, high.Mem)
	if first.Has(isa.MayLoad) {
		p.joinLoads(low, high, place, op, address).Set(isa.Offset, from/unit).Set(isa.Offset1, to/unit).Mem = mem
		return true
	}
	lowData, highData := p.part(*low.Operand(isa.VData), mir.Sub{}), p.part(*high.Operand(isa.VData), mir.Sub{})
	p.hold(lowData)
	p.hold(highData)
	p.setUse(second.Operand(isa.VAddr), address)
	p.drop(*second.Operand(isa.VData))
	p.f.Reform(second, op)
	*second.Operand(isa.VData), *second.Operand(isa.VData1) = lowData, highData
	second.Set(isa.Offset, from/unit).Set(isa.Offset1, to/unit).Mem = mem
	p.erase(first)
	return true
}

// joinLoads makes one load before a place, and turns the two into copies of its halves.
func (p *Pass) joinLoads(low, high, place *mir.Instr, op isa.Op, address mir.Operand) *mir.Instr {
	dwords := p.f.Dwords(low.Ops[0])
	both := p.newReg(mir.VGPR, 2*dwords)
	p.hold(address)
	pair := p.f.NewInstr(place.Op, place.Pos, place.Ops...)
	place.Block.Insert(pair, place)
	pair.Ops[0], *pair.Operand(isa.VAddr) = mir.Def(both), address
	p.f.Reform(pair, op)
	for i, load := range [...]*mir.Instr{low, high} {
		p.become(load, isa.COPY, mir.UsePart(both, i*dwords, dwords))
		load.Mem = nil
	}
	return pair
}

// rebase returns an address plus a constant, which is ready before a place. Neighbouring pairs share it.
func (p *Pass) rebase(address mir.Operand, offset int64, place *mir.Instr) mir.Operand {
	if sum := p.rebased; sum == nil || sum.Ops[1] != mir.Imm(offset) || sum.Ops[2] != address || !isShortlyBefore(sum, place) {
		p.hold(address)
		before := p.f.Before(place)
		p.rebased = before.Machine(isa.V_ADD_U32_e32, mir.Def(p.newReg(mir.VGPR, 1)), mir.Imm(offset), address)
	}
	return mir.Use(p.rebased.Dst())
}

func isShortlyBefore(a, b *mir.Instr) bool {
	const reach = 256
	for range reach {
		if b = b.Prev; b == a || b == nil {
			break
		}
	}
	return b == a
}
