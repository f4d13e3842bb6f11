// Package banks decides which registers hold each value of structured generic MIR, in two passes.
//
// Select goes by uniformity alone: a uniform value is sgpr, a divergent boolean vcc, and the rest vgpr.
// Legalize then faces the hardware. It moves to the vector unit what the scalar unit cannot do, brings
// uniform values back with readfirstlane where that pays or is needed, and wraps an instruction in a
// waterfall loop if an operand that must be scalar is divergent.
package banks

import (
	"github.com/gfxc/gfxc/core/internal/analysis/uniform"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Select is amdgpu-regbankselect.
type Select struct {
	f       *mir.Func
	uniform *uniform.Info
}

// Run gives every generic register a bank.
func (p *Select) Run(f *mir.Func) {
	p.f, p.uniform = f, mir.Shared[uniform.Info](f)
	p.uniform.Compute(f)
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			generic := f.IsGeneric(in)
			for i := range in.Ops {
				switch o := &in.Ops[i]; {
				case !o.Reg.IsVirtual():
				case f.Regs[o.Reg].Dwords == 0:
					if o.IsDef() && f.Regs[o.Reg].Bank == mir.NoBank {
						f.Regs[o.Reg].Bank = p.bankFor(o.Reg)
					}
				case !generic || f.Pasted == nil:
				case o.IsDef():
					p.separateResult(in, o)
				case f.DefOf(o.Reg) != nil && !f.DefOf(o.Reg).Op.IsGeneric():
					p.separateSource(in, i)
				}
			}
		}
	}
	if f.Explaining() {
		p.explain()
	}
}

func (p *Select) bankFor(r mir.Reg) mir.Bank {
	info := &p.f.Regs[r]
	switch {
	case !p.uniform.Divergent(r):
		return mir.SGPR
	case info.Type == mir.S1:
		return mir.LaneMask
	}
	return mir.VGPR
}

// A register cannot have both a bank and a class. In LLVM's MIR, where a generic instruction shares one
// with a machine instruction that has fixed its class, a copy parts the two.

func (p *Select) separateResult(in *mir.Instr, o *mir.Operand) {
	f, classed := p.f, o.Reg
	o.Reg = f.NewReg(mir.RegInfo{Def: in, Type: f.TypeOf(classed), Bank: p.bankFor(classed)})
	for _, b := range f.Blocks {
		for user := b.First; user != nil; user = user.Next {
			for i := range user.Ops {
				if user.Op.IsGeneric() && user.Ops[i].Reg == classed {
					user.Ops[i].Reg = o.Reg
				}
			}
		}
	}
	b := after(f, in)
	b.Copy(classed, mir.Use(o.Reg))
}

func (p *Select) separateSource(in *mir.Instr, i int) {
	f, classed := p.f, in.Reg(i)
	b := f.Before(in)
	if in.IsPhi() {
		b = after(f, f.DefOf(classed))
	}
	in.Ops[i].Reg = f.NewReg(mir.RegInfo{Type: f.TypeOf(classed), Bank: p.bankFor(classed)})
	b.Copy(in.Reg(i), mir.Use(classed))
}

// after returns a builder for the first place where an instruction's results can be used.
func after(f *mir.Func, in *mir.Instr) mir.Builder {
	b := f.After(in)
	if in.IsPhi() {
		b.Next = in.Block.Body()
	}
	if in.IsArrival() {
		b.Next = in.PastArrivals()
	}
	return b
}
