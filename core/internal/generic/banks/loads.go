package banks

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// pieces cuts a load of some dwords into the widest that its unit has, and returns their widths.
func (p *Legalize) pieces(dwords int, scalar bool) (widths []int) {
	widest, triples := 4, p.f.Target.Has(target.Dwordx3)
	if scalar {
		widest, triples = 16, p.f.Target.Has(target.ScalarDwordx3)
	}
	for dwords > 0 {
		width := min(dwords, widest)
		for width&(width-1) != 0 && (width != 3 || !triples) {
			width &= width - 1
		}
		widths, dwords = append(widths, width), dwords-width
	}
	return widths
}

func (p *Legalize) splitLoad(in *mir.Instr) {
	f := p.f
	dwords, bank := f.TypeOf(in.Dst()).Dwords(), f.BankOf(in.Dst())
	if dwords <= 2 || dwords == 4 {
		return
	}
	widths := p.pieces(dwords, bank == mir.SGPR)
	if len(widths) == 1 {
		return
	}
	p.loadInPieces(in, widths, func(b *mir.Builder, dst mir.Reg, offset int) *mir.Instr {
		address := in.Reg(1)
		if offset != 0 {
			base, start := f.BaseAndOffset(address)
			step := b.Constant(mir.S64, start+int64(offset))
			address = b.Value(isa.G_PTR_ADD, f.TypeOf(address), base, step)
			f.Regs[step].Bank, f.Regs[address].Bank = mir.SGPR, f.BankOf(in.Reg(1))
		}
		return b.Emit(isa.G_LOAD, mir.Def(dst), mir.Use(address))
	})
}

// loadInPieces replaces a load by several, each of which emit makes, and joins their dwords.
func (p *Legalize) loadInPieces(in *mir.Instr, widths []int, emit func(b *mir.Builder, dst mir.Reg, offset int) *mir.Instr) {
	f, b := p.f, p.f.Before(in)
	bank := f.BankOf(in.Dst())
	var dwords []mir.Reg
	for _, width := range widths {
		piece, offset := f.NewReg(mir.RegInfo{Type: mir.Dwords(width), Bank: bank}), 4*len(dwords)
		emit(&b, piece, offset).Mem = f.MemPart(in.Mem, offset, 4*width)
		dwords = b.Parts(dwords, mir.S32, piece)
	}
	for _, r := range dwords {
		f.Regs[r].Bank = bank
	}
	whole := dwords[0]
	if len(dwords) > 1 {
		whole = b.Value(isa.G_MERGE_VALUES, mir.Scalar(32*len(dwords)), dwords...)
		f.Regs[whole].Bank = bank
	}
	b.Emit(mir.CastOp(f.TypeOf(in.Dst()), f.TypeOf(whole)), in.Ops[0], mir.Use(whole))
	in.Remove()
}

// loadThroughBuffer turns a scalar buffer load whose address is divergent into vector ones.
func (p *Legalize) loadThroughBuffer(in *mir.Instr) {
	f := p.f
	resource, offset := *in.Operand(isa.SRsrc), in.Operand(isa.SOffset)
	ops := [...]isa.Op{isa.BUFFER_LOAD_DWORD_OFFEN, isa.BUFFER_LOAD_DWORDX2_OFFEN, isa.BUFFER_LOAD_DWORDX3_OFFEN, isa.BUFFER_LOAD_DWORDX4_OFFEN}
	if in.Op.Desc().Bytes == 1 {
		ops[0] = isa.BUFFER_LOAD_UBYTE_OFFEN
	} else if in.Op.Desc().Bytes == 2 {
		ops[0] = isa.BUFFER_LOAD_USHORT_OFFEN
	}
	constant := in.Field(isa.Offset) * f.Target.SMEMOffsetUnit()
	var loads []*mir.Instr
	p.loadInPieces(in, p.pieces(f.TypeOf(in.Dst()).Dwords(), false), func(b *mir.Builder, dst mir.Reg, at int) *mir.Instr {
		held, rest := f.Target.BufferOffsets().Split(constant + int64(at))
		op, more := ops[f.TypeOf(dst).Dwords()-1], b.Constant(mir.S32, rest)
		f.Regs[more].Bank = mir.SGPR
		var load *mir.Instr
		if offset == nil {
			load = b.Machine(op.In(isa.FormOffset), mir.Def(dst), resource, mir.Use(more))
		} else {
			load = b.Machine(op, mir.Def(dst), *offset, resource, mir.Use(more))
		}
		loads = append(loads, load.Set(isa.Offset, held).Set(isa.CPol, in.Field(isa.CPol)))
		return load
	})
	for _, load := range loads {
		p.fit(load)
	}
}
