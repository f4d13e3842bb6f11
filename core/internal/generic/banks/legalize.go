package banks

import (
	"github.com/gfxc/gfxc/core/internal/analysis/uniform"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Legalize is amdgpu-regbanklegalize. Afterwards the bank of an instruction's result names its unit, and
// the scalar unit has only scalar sources. The vector unit may have sources of any bank, and a boolean of
// either bank can stand for the other: selection sees to both.
type Legalize struct {
	f          *mir.Func
	values     []value // by register
	waterfalls []*mir.Instr
}

type value struct {
	// scalar is the copy in SGPRs of a uniform value that is in VGPRs.
	scalar mir.Reg
	pull   uint8
	// scalable is set on the first result of an instruction that the scalar unit can run.
	uniform, scalable, hasUniformUser bool
}

// Run legalizes the banks of a function.
func (p *Legalize) Run(f *mir.Func) {
	p.f, p.waterfalls = f, p.waterfalls[:0]
	p.values = slab.Zeroed(p.values, len(f.Regs))
	for r := range f.Regs {
		p.values[r].uniform = f.Regs[r].Bank == mir.SGPR
	}
	p.place()
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			p.fit(in)
		}
	}
	for _, in := range p.waterfalls {
		p.waterfall(in)
	}
	if len(p.waterfalls) > 0 {
		f.SortBlocks()
	}
}

func (p *Legalize) fit(in *mir.Instr) {
	f := p.f
	if in.Op == isa.G_AMDGPU_READANYLANE {
		return
	}
	if f.Explaining() {
		p.explain(in)
	}
	if in.Op.Desc().Encoding == isa.SMEM && in.NumDefs() > 0 && f.BankOf(in.Dst()) != mir.SGPR {
		p.loadThroughBuffer(in)
		return
	}
	if in.IsPhi() && f.TypeOf(in.Dst()) == mir.S1 && f.BankOf(in.Dst()) == mir.SGPR && p.isPartial(in) {
		p.spreadToAllLanes(in)
	}
	scalarUnit := len(in.Ops) > 0 && in.Ops[0].IsDef() && f.BankOf(in.Dst()) == mir.SGPR && (in.Op.IsGeneric() || in.Op == isa.COPY)
	for i := range in.Ops {
		o := &in.Ops[i]
		if !o.Reg.IsVirtual() || o.IsDef() || !f.Regs[o.Reg].Bank.IsVector() || !scalarUnit && !p.mustBeScalar(in, i) {
			continue
		}
		switch {
		case p.isUniform(o.Reg):
			o.Reg = p.scalarCopy(o.Reg)
		case in.Op != isa.SI_CALL && !in.Op.Desc().Encoding.IsVMEM():
			// The program promises that such an operand is uniform.
			b := f.Before(firstDeparture(in))
			if in.IsPhi() {
				b = f.BeforeTerminator(f.BlockOf(in.Ops[i+1]))
			}
			o.Reg = readLane(&b, o.Reg)
		case len(p.waterfalls) == 0 || p.waterfalls[len(p.waterfalls)-1] != in:
			p.waterfalls = append(p.waterfalls, in)
		}
	}
	if in.Op == isa.G_LOAD {
		p.splitLoad(in)
	}
}

// spreadToAllLanes is for a uniform boolean that comes out of a region. As a lane mask it has bits only
// for the lanes that ran there, and a scalar reader after the join would take the others' into account.
func (p *Legalize) spreadToAllLanes(phi *mir.Instr) {
	f := p.f
	for i := 1; i < len(phi.Ops); i += 2 {
		if r := phi.Reg(i); !uniform.IsUndefined(f, r) && !f.DefOf(r).Is(isa.G_CONSTANT) {
			b := f.BeforeTerminator(f.BlockOf(phi.Ops[i+1]))
			phi.Ops[i].Reg = b.Value(isa.G_AMDGPU_COPY_SCC_VCC, mir.S1, r)
			f.Regs[phi.Reg(i)].Bank = mir.SGPR
		}
	}
}

func (p *Legalize) isUniform(r mir.Reg) bool { return int(r) < len(p.values) && p.values[r].uniform }

func readLane(b *mir.Builder, r mir.Reg) mir.Reg {
	scalar := b.Value(isa.G_AMDGPU_READANYLANE, b.F.TypeOf(r), r)
	b.F.Regs[scalar].Bank = mir.SGPR
	return scalar
}

func (p *Legalize) scalarCopy(r mir.Reg) mir.Reg {
	if p.values[r].scalar == 0 {
		b := after(p.f, p.f.DefOf(r))
		p.values[r].scalar = readLane(&b, r)
	}
	return p.values[r].scalar
}

func firstDeparture(in *mir.Instr) *mir.Instr {
	for isDeparture(in.Prev) {
		in = in.Prev
	}
	return in
}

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
	var dwords []mir.Operand
	for _, width := range widths {
		piece, offset := f.NewReg(mir.RegInfo{Type: mir.Dwords(width), Bank: bank}), 4*len(dwords)
		emit(&b, piece, offset).Mem = f.MemPart(in.Mem, offset, 4*width)
		split := b.Emit(isa.G_UNMERGE_VALUES)
		for range width {
			r := f.NewReg(mir.RegInfo{Type: mir.S32, Bank: bank})
			f.AddOps(split, mir.Def(r))
			dwords = append(dwords, mir.Use(r))
		}
		if f.AddOps(split, mir.Use(piece)); width == 1 {
			split.Op = isa.COPY
		}
	}
	whole := dwords[0].Reg
	if len(dwords) > 1 {
		whole = b.ValueOf(isa.G_MERGE_VALUES, mir.Scalar(32*len(dwords)), dwords...)
		f.Regs[whole].Bank = bank
	}
	op := isa.G_BITCAST
	if f.TypeOf(whole) == f.TypeOf(in.Dst()) {
		op = isa.COPY
	}
	b.Emit(op, in.Ops[0], mir.Use(whole))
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
		address, more := mir.Imm(0), b.Constant(mir.S32, rest)
		if f.Regs[more].Bank = mir.SGPR; offset != nil {
			address = *offset
		}
		load := b.Machine(ops[f.TypeOf(dst).Dwords()-1], mir.Def(dst), address, resource, mir.Use(more))
		loads = append(loads, load.Set(isa.Offset, held).Set(isa.CPol, in.Field(isa.CPol)))
		return load
	})
	for _, load := range loads {
		p.fit(load)
	}
}

// explain records why a uniform value is in VGPRs.
func (p *Legalize) explain(in *mir.Instr) {
	if in.NumDefs() == 0 || !in.Dst().IsVirtual() || !p.isUniform(in.Dst()) || !p.f.BankOf(in.Dst()).IsVector() {
		return
	}
	reason := mir.Reason{Kind: mir.WhyVGPR, Pos: in.Pos, Text: "It is uniform, but the scalar unit has no instruction for it."}
	if in.Has(isa.MayLoad) {
		reason.Text = "It is uniform, but scalar loads read only aligned dwords of global memory that the kernel has not written."
		if m := in.Mem; m != nil && m.ClobberedBy != 0 && m.Flags&mir.MemInvariant == 0 {
			p.f.Explain(mir.Reason{Kind: mir.WhyVectorLoad, Pos: in.Pos, Places: []diag.Pos{m.ClobberedBy},
				Text: "The address is uniform, but a store may have changed this memory, and the scalar cache would not see that."})
		}
	} else if p.values[in.Dst()].scalable {
		reason.Text = "It is uniform, but an operand is in a VGPR and too little scalar work follows to pay for reading it out."
		for _, o := range in.Ops {
			if o.IsUse() && p.f.BankOf(o.Reg) != mir.SGPR && p.f.DefOf(o.Reg) != nil {
				reason.Places = []diag.Pos{p.f.DefOf(o.Reg).Pos}
			}
		}
	}
	p.f.Explain(reason)
}
