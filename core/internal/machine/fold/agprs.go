package fold

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// accumulatorOf returns the AGPRs that a VGPR operand was copied from.
func (p *Pass) accumulatorOf(o mir.Operand) (mir.Operand, bool) {
	for range maxSteps {
		var through *mir.Instr
		if o, through = p.step(o); through == nil {
			break
		}
		if p.f.BankOf(o.Reg) == mir.AGPR {
			return o, true
		}
	}
	return o, false
}

// keepAccumulators moves to AGPRs each phi that takes a value from them. A front end may carry an accumulator
// round a loop element by element, which would otherwise be read out and written back on every trip.
// The copies that this adds then fold away.
func (p *Pass) keepAccumulators() {
	if !p.t.Has(target.AGPRs) || p.f.Pasted != nil {
		return
	}
	// An inner loop's phi may take its value from a block that comes later.
	for range 2 {
		for _, id := range p.flow.RPO {
			b := p.f.Block(id)
			var body *mir.Instr
			for phi := b.First; phi.IsPhi(); phi = phi.Next {
				if !p.takesAccumulator(phi) {
					continue
				}
				if body == nil {
					body = b.Body()
				}
				body = p.moveToAGPRs(phi, body)
			}
		}
	}
}

func (p *Pass) takesAccumulator(phi *mir.Instr) bool {
	for i := 1; i < len(phi.Ops) && p.f.BankOf(phi.Dst()) == mir.VGPR; i += 2 {
		if _, ok := p.accumulatorOf(phi.Ops[i]); ok {
			return true
		}
	}
	return false
}

// moveToAGPRs copies the phi's result back before an instruction, and returns that copy.
func (p *Pass) moveToAGPRs(phi, body *mir.Instr) *mir.Instr {
	f, dwords := p.f, p.f.Dwords(phi.Ops[0])
	for i := 1; i < len(phi.Ops); i += 2 {
		end := f.BeforeTerminator(f.BlockOf(phi.Ops[i+1]))
		phi.Ops[i] = mir.Use(end.Copy(p.newReg(mir.AGPR, dwords), phi.Ops[i]).Dst())
	}
	joined, top := p.newReg(mir.AGPR, dwords), f.At(phi.Block, body)
	back := top.Copy(phi.Dst(), mir.Use(joined))
	phi.Ops[0].Reg, f.Regs[joined].Def = joined, phi
	return back
}

// gatherAccumulator turns the copy to AGPRs of a tuple whose parts all came from them into a tuple of those.
func (p *Pass) gatherAccumulator(in *mir.Instr) {
	tuple := p.def(in.Reg(1))
	if !tuple.Is(isa.REG_SEQUENCE) || !in.Ops[1].Sub.IsWhole() || p.def(in.Dst()) != in {
		return
	}
	p.ops = append(p.ops[:0], in.Ops[0])
	for i := 1; i+1 < len(tuple.Ops); i += 2 {
		part, ok := p.accumulatorOf(tuple.Ops[i])
		if !ok {
			return
		}
		p.ops = append(p.ops, part, tuple.Ops[i+1])
	}
	for _, o := range p.ops {
		p.hold(o)
	}
	p.drop(in.Ops[1])
	in.Op = isa.REG_SEQUENCE
	p.f.SetOps(in, p.ops...)
}
