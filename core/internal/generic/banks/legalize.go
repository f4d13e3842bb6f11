package banks

import (
	"github.com/gfxc/gfxc/core/internal/analysis/uniform"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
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
			b := f.Before(in.FirstDeparture())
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
