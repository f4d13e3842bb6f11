package banks

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// waterfall runs an instruction once for each value that its divergent scalar operands have. Each trip
// takes the values of the first lane that is left, and serves all the lanes that agree with it.
func (p *Legalize) waterfall(in *mir.Instr) {
	f := p.f
	first, end := in.FirstDeparture(), in.Next
	if in.Op == isa.SI_CALL {
		end = end.PastArrivals()
	}
	before := in.Block
	exit := f.SplitBefore(end)
	body := f.SplitBefore(first)
	header, latch := f.NewBlock(), f.NewBlock()
	none, earlier, done, saved := f.NewMask(), f.NewMask(), f.NewMask(), f.NewMask()

	b := mir.Builder{F: f, Block: before, Pos: in.Pos}
	b.Emit(isa.G_CONSTANT, mir.Def(none), mir.Imm(0))
	b.Jump(header)

	b.Block = header
	b.Emit(isa.G_PHI, mir.Def(earlier), mir.Use(none), mir.Label(before), mir.Use(done), mir.Label(latch))
	agrees := p.readFirstValues(&b, in)
	b.Control(isa.SI_IF, mir.Def(saved), mir.Use(agrees), mir.Label(latch))
	b.Jump(body)
	f.AddEdge(header, latch)

	for member := body.First; member != nil; member = member.Next {
		for i, o := range member.Ops {
			if !o.IsDef() || !o.Reg.IsVirtual() {
				continue
			}
			inner, undefined := f.NewLike(o.Reg), f.NewLike(o.Reg)
			member.Ops[i].Reg, f.Regs[inner].Def = inner, member
			top := f.Before(before.Last)
			top.Emit(isa.G_IMPLICIT_DEF, mir.Def(undefined))
			b.Block = latch
			b.Emit(isa.G_PHI, mir.Def(o.Reg), mir.Use(undefined), mir.Label(header), mir.Use(inner), mir.Label(body))
		}
	}
	b.Block = body
	b.Jump(latch)

	b.Block = latch
	b.Control(isa.SI_END_CF, mir.Use(saved))
	b.Emit(isa.SI_IF_BREAK, mir.Def(done), mir.Use(agrees), mir.Use(earlier), mir.ImplicitDef(mir.SCC))
	b.Control(isa.SI_LOOP, mir.Use(done), mir.Label(header))
	f.AddEdge(latch, header)
	b.Jump(exit)

	b.Block, b.Next = exit, exit.First
	b.Control(isa.SI_END_CF, mir.Use(done))
}

// readFirstValues gives an instruction the first active lane's operands, and returns the lanes that have the same.
func (p *Legalize) readFirstValues(b *mir.Builder, in *mir.Instr) (agrees mir.Reg) {
	f := p.f
	inBank := func(bank mir.Bank, r mir.Reg) mir.Reg {
		f.Regs[r].Bank = bank
		return r
	}
	parts := func(r mir.Reg) []mir.Reg {
		if f.TypeOf(r).Dwords() <= 2 {
			return []mir.Reg{r}
		}
		pairs := b.Parts(nil, mir.S64, r)
		for _, pair := range pairs {
			inBank(f.BankOf(r), pair)
		}
		return pairs
	}
	for i, o := range in.Ops {
		if !p.mustBeScalar(in, i) || !f.BankOf(o.Reg).IsVector() {
			continue
		}
		in.Ops[i].Reg = readLane(b, o.Reg)
		chosen := parts(in.Reg(i))
		for k, own := range parts(o.Reg) {
			same := inBank(mir.LaneMask, b.ValueOf(isa.G_ICMP, mir.S1, mir.Pred(mir.EQ), mir.Use(chosen[k]), mir.Use(own)))
			if agrees != 0 {
				same = inBank(mir.LaneMask, b.Value(isa.G_AND, mir.S1, agrees, same))
			}
			agrees = same
		}
	}
	return agrees
}
