package isel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Pass) sizeIndex(in *mir.Instr, limit int) int {
	size := int(in.Mem.Size)
	index := 1 + size/4
	if size <= 2 {
		index = size - 1 + 6*toIndex(in.Op == isa.G_SEXTLOAD)
	}
	if size == 0 || size > 2 && size%4 != 0 || size > limit {
		p.cannotSelect(in)
	}
	return index
}

func (p *Pass) load(in *mir.Instr) {
	if p.isScalar(in.Dst()) {
		p.scalarLoad(in, scalarLoads[p.sizeIndex(in, 64)])
		return
	}
	if op := p.pairedLocal(in, isa.DS_READ2_B32, isa.DS_READ2_B64); op != 0 {
		p.access(in, op, p.localPair(in), mir.Def(in.Dst()))
		return
	}
	a := p.addressOf(in)
	p.access(in, loads[p.sizeIndex(in, 16)][a.family], a, mir.Def(in.Dst()))
}

func (p *Pass) store(in *mir.Instr) {
	value, index := in.Reg(0), p.sizeIndex(in, 16)
	if op := p.pairedLocal(in, isa.DS_WRITE2_B32, isa.DS_WRITE2_B64); op != 0 {
		dwords := int(in.Mem.Size) / 8
		low, high := p.part(value, 0, dwords), p.part(value, dwords, dwords)
		p.access(in, op, p.localPair(in), mir.Operand{}, p.inRegister(mir.VGPR, dwords, low), p.inRegister(mir.VGPR, dwords, high))
		return
	}
	a := p.addressOf(in)
	op := stores[index][a.family]
	if index < len(highStores) {
		value = p.lowBits(value, 8*int(in.Mem.Size))
		if whole, high := p.halfOf(value); high && highStores[index][a.family].On(p.t) {
			value, op = whole, highStores[index][a.family]
		}
	}
	dwords := (int(in.Mem.Size) + 3) / 4
	data := p.part(value, 0, dwords)
	if p.F.BankOf(data.Reg) != mir.AGPR || !p.t.Has(target.GFX90AInsts) {
		data = p.inRegister(mir.VGPR, dwords, data)
	}
	p.access(in, op, a, mir.Operand{}, data)
}

// pairedLocal returns the instruction with two addresses if an LDS access is too loosely aligned for one.
func (p *Pass) pairedLocal(in *mir.Instr, dwords, pairs isa.Op) isa.Op {
	m := in.Mem
	switch {
	case m.Space != target.LocalSpace && m.Space != target.RegionSpace:
	case m.Size == 8 && m.Align == 4:
		return dwords
	case m.Size == 16 && (m.Align == 8 || m.Align > 8 && !p.t.Has(target.DS128)):
		return pairs
	}
	return 0
}

func (p *Pass) atomic(in *mir.Instr) {
	t, a := p.typeOf(in.Dst()), p.addressOf(in)
	op := atomics[in.Op-isa.G_ATOMIC_CMPXCHG][t.Dwords()-1][a.family]
	if t == mir.V2S16 && in.Op == isa.G_ATOMICRMW_FADD {
		op = packedAdds[toIndex(in.Flags&mir.BFloat != 0)][a.family]
	}
	var data []mir.Operand
	switch {
	case in.Op != isa.G_ATOMIC_CMPXCHG:
		data = append(data, p.vgpr(in.Reg(2)))
	case a.family != local:
		both := p.temporary(mir.VGPR, 2*t.Dwords())
		p.sequence(both, 2*t.Dwords(), func(i int) mir.Operand { return p.half(in.Reg(3-i/t.Dwords()), i%t.Dwords()) })
		data = append(data, mir.Use(both))
	case op.On(p.t):
		data = append(data, p.vgpr(in.Reg(2)), p.vgpr(in.Reg(3)))
	default:
		op = [...]isa.Op{isa.DS_CMPSTORE_B32, isa.DS_CMPSTORE_B64}[t.Dwords()-1]
		data = append(data, p.vgpr(in.Reg(3)), p.vgpr(in.Reg(2)))
	}
	if !p.needed[in.Dst()] && op.On(p.t) && !op.Returns() {
		p.access(in, op, a, mir.Operand{}, data...)
		return
	}
	dst := in.Dst()
	if a.family == buffer && in.Op == isa.G_ATOMIC_CMPXCHG { // the result lands in the data's registers
		dst = p.temporary(mir.VGPR, 2*t.Dwords())
	}
	if p.access(in, op.Returning(true), a, mir.Def(dst), data...); dst != in.Dst() {
		p.move(in.Dst(), mir.UsePart(dst, 0, t.Dwords()))
	}
}

// access emits a vector memory instruction in the form that its address needs.
func (p *Pass) access(in *mir.Instr, op isa.Op, a address, result mir.Operand, data ...mir.Operand) {
	if a.family != local {
		op = op.In(a.form)
	}
	if op = op.For(p.t); !op.On(p.t) {
		p.F.Unsupported(in.Pos, "this memory operation ("+in.Op.String()+")")
	}
	var buffer [6]mir.Operand
	operands := buffer[:0]
	for _, slot := range op.Desc().Operands {
		switch slot.Role {
		case isa.Dst:
			operands = append(operands, result)
		case isa.VAddr:
			operands = append(operands, a.vector)
		case isa.SAddr, isa.SRsrc:
			operands = append(operands, a.scalar)
		case isa.SOffset:
			operands = append(operands, p.noOffset())
		case isa.VData, isa.VData1:
			operands, data = append(operands, data[0]), data[1:]
		}
	}
	gds := in.Mem.Space == target.RegionSpace
	if gds {
		p.move(mir.M0, mir.Imm(int64(p.F.ABI.GDSSize)))
	} else if op.Desc().ImplicitUses&isa.M0 != 0 {
		p.move(mir.M0, mir.Imm(-1))
	}
	selected := p.emit(op, operands...).Set(isa.Offset, a.offset)
	selected.Mem = in.Mem
	if op.Index(isa.Offset1) >= 0 {
		selected.Set(isa.Offset1, a.offset+1)
	}
	if op.Returns() && a.family != local {
		selected.Set(isa.CPol, isa.GLC)
	}
	if gds {
		if !p.t.Has(target.GDS) {
			p.F.Unsupported(in.Pos, "GDS (address space 2)")
		}
		if selected.Set(isa.GDS, 1); !selected.Reads(mir.M0) {
			p.F.AddOps(selected, mir.ImplicitUse(mir.M0))
		}
	}
}

func (p *Pass) noOffset() mir.Operand {
	if p.t.Has(target.RestrictedSOffset) {
		return mir.Use(mir.Null)
	}
	return mir.Imm(0)
}

func (p *Pass) scalarLoad(in *mir.Instr, op isa.Op) {
	base, offset := p.splitOffset(in.Reg(1))
	offsets := p.t.SMEMOffsets()
	offsets.Min = 0 // a negative one is defined only where a register's offset outweighs it
	if in.Mem.Size >= 4 {
		offsets.Step, offsets.Max = 4, offsets.Max&^3 // the base and the offset each lose their low bits
	}
	if op == 0 {
		p.cannotSelect(in)
	}
	var load *mir.Instr
	sum := p.def(base, isa.G_PTR_ADD)
	switch {
	case sum != nil && p.isScalar(base) && p.isUnsigned32(sum.Reg(2)) && p.known.Of(sum.Reg(2)).TrailingZeros() >= 2 &&
		(offset == 0 || offset > 0 && offsets.Contains(offset) && p.t.Has(target.ScalarOffsetAndImm)):
		form := isa.FormSGPR
		if offset != 0 || !op.In(form).On(p.t) {
			form = isa.FormSGPRImm
		}
		load = p.emit(op.In(form), mir.Def(in.Dst()), p.sgpr(sum.Reg(1)), p.inRegister(mir.SGPR, 1, p.half(sum.Reg(2), 0)))
	case !offsets.Contains(offset) && offset > 0 && offset < 1<<31 && offset%4 == 0 && op.In(isa.FormSGPR).On(p.t):
		load = p.emit(op.In(isa.FormSGPR), mir.Def(in.Dst()), p.sgpr(base), p.inRegister(mir.SGPR, 1, mir.Imm(offset)))
	default:
		var rest int64
		offset, rest = offsets.Split(offset)
		load = p.emit(op, mir.Def(in.Dst()), p.displaced(mir.SGPR, base, rest))
	}
	if load.Mem = in.Mem; load.Operand(isa.Offset) != nil {
		load.Set(isa.Offset, offset/p.t.SMEMOffsetUnit())
	}
}
