package allocate_test

import (
	"math/rand/v2"
	"slices"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// generator writes selected functions that only make sense to a register allocator. A variable is a
// slot of vars, whose register changes with each assignment.
type generator struct {
	*rand.Rand
	f     *mir.Func
	b     mir.Builder
	vars  []mir.Reg
	calls bool
}

func generate(f *mir.Func, seed uint64) {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 1)), f: f}
	f.Has |= mir.Selected | mir.BanksLegal
	if g.IntN(3) > 0 {
		f.ABI.CallConv, f.ABI.ScratchBuffer = ir.AMDGPUKernel, mir.ScratchResource
	}
	f.ABI.InputSGPRs, f.ABI.InputVGPRs = 12, 4
	f.ABI.MaxSGPRs, f.ABI.MaxVGPRs = g.IntN(3)*30, g.IntN(4)*16
	g.calls, g.b = g.IntN(3) == 0, f.AtEnd(f.AppendBlock())
	for i := range 4 {
		g.vars = append(g.vars, g.copy(mir.SGPR, mir.SGPRs(4+2*i, 2)), g.copy(mir.VGPR, mir.VGPRs(i, 1)))
	}
	banks := []mir.Bank{mir.SGPR, mir.VGPR, mir.VGPR}
	if f.Target.Has(target.AGPRs) && g.IntN(2) == 0 {
		banks = append(banks, mir.AGPR)
	}
	for range g.IntN(40) {
		r := f.NewVirtual(banks[g.IntN(len(banks))], []int{1, 1, 1, 2, 2, 3, 4, 8}[g.IntN(8)])
		g.asm(mir.Def(r))
		g.vars = append(g.vars, r)
	}
	g.region(3)
	for _, r := range g.vars {
		if g.IntN(4) > 0 {
			g.asm(mir.Use(r))
		}
	}
	g.b.Return()
}

func (g *generator) copy(bank mir.Bank, from mir.Reg) mir.Reg {
	return g.b.Copy(g.f.NewVirtual(bank, from.Dwords()), mir.Use(from)).Dst()
}

func (g *generator) asm(operands ...mir.Operand) {
	g.b.Emit(isa.INLINEASM, append([]mir.Operand{mir.Indexed(mir.KindText, 0, 0), mir.Imm(0)}, operands...)...)
}

// part returns some dwords of any variable, or of a scalar one.
func (g *generator) part(scalar bool, most int) mir.Operand {
	r := g.vars[g.IntN(len(g.vars))]
	for scalar && g.f.BankOf(r) != mir.SGPR {
		r = g.vars[g.IntN(len(g.vars))]
	}
	width := int(g.f.Regs[r].Dwords)
	if width <= most && g.IntN(2) == 0 {
		return mir.Use(r)
	}
	n := 1 + g.IntN(min(width, most))
	return mir.UsePart(r, g.IntN(width-n+1), n)
}

func (g *generator) statement() {
	i := g.IntN(len(g.vars))
	old, dst := g.vars[i], g.f.NewLike(g.vars[i])
	scalar, width := g.f.BankOf(dst) == mir.SGPR, int(g.f.Regs[dst].Dwords)
	switch def := mir.Def(dst); g.IntN(9) {
	case 0, 1:
		operands := []mir.Operand{def}
		for at := 0; at < width; {
			part := g.part(scalar, width-at)
			if n := g.f.Dwords(part); g.IntN(8) > 0 {
				operands = append(operands, part, mir.SubIndex(at, n))
			}
			at += g.f.Dwords(part)
		}
		g.b.Emit(isa.REG_SEQUENCE, operands...)
	case 2:
		g.asm(def, mir.Operand{Reg: old, Imm: 3}, g.part(false, 4))
	case 3:
		def.Flags |= mir.FlagEarlyClobber
		g.asm(def, g.part(false, 4), g.part(false, 4))
	case 4:
		g.b.Emit(isa.COPY, def, mir.Imm(int64(g.IntN(3)*g.IntN(100))))
	case 5:
		if j := g.IntN(len(g.vars)); g.f.Regs[g.vars[j]].Bank == g.f.Regs[old].Bank && int(g.f.Regs[g.vars[j]].Dwords) == width {
			dst, g.vars[j] = g.vars[j], old
		} else {
			g.b.Emit(isa.IMPLICIT_DEF, def)
		}
	case 6:
		if g.calls && !scalar && width <= 4 {
			g.call(dst, width)
			break
		}
		fallthrough
	default:
		g.asm(def, g.part(false, 8), g.part(false, 2))
	}
	g.vars[i] = dst
}

func (g *generator) call(dst mir.Reg, width int) {
	operands := []mir.Operand{mir.Def(mir.ReturnAddress), g.mask(2), mir.Imm(0), mir.Indexed(mir.KindClobbers, 0, 0)}
	for i := range g.IntN(6) {
		register := mir.VGPRs(i, 1)
		if i%3 == 2 {
			register = mir.SGPRs(4+i, 1)
		}
		g.b.Copy(register, g.part(i%3 == 2, 1))
		operands = append(operands, mir.ImplicitUse(register))
	}
	g.b.Emit(isa.SI_CALL, append(operands, mir.ImplicitDef(mir.VGPRs(0, width)))...)
	g.b.Copy(dst, mir.Use(mir.VGPRs(0, width)))
}

func (g *generator) mask(dwords int) mir.Operand {
	r := g.f.NewVirtual(mir.SGPR, dwords)
	g.asm(mir.Def(r), g.part(false, 1))
	return mir.Use(r)
}

func (g *generator) region(depth int) {
	for range 1 + g.IntN(8) {
		switch kind := g.IntN(14); {
		case depth == 0 || kind > 4:
			g.statement()
		case kind < 3:
			g.branch(depth-1, kind)
		default:
			g.loop(depth-1, kind == 3)
		}
	}
}

func (g *generator) start(b *mir.Block) {
	g.f.Blocks, g.b = append(g.f.Blocks, b), g.f.AtEnd(b)
}

// join starts a block that the current one and another lead to.
func (g *generator) join(b, other *mir.Block, others []mir.Reg) {
	from := g.b.Block
	g.b.Jump(b)
	g.start(b)
	for i, r := range g.vars {
		if r != others[i] {
			g.vars[i] = g.f.NewLike(r)
			g.b.Emit(isa.PHI, mir.Def(g.vars[i]), mir.Use(others[i]), mir.Label(other), mir.Use(r), mir.Label(from))
		}
	}
}

// arm ends the current block with a way past a new region, and returns the variables at the branch.
func (g *generator) arm(skip *mir.Block) (*mir.Block, []mir.Reg) {
	from, arm := g.b.Block, g.f.NewBlock()
	g.b.Jump(arm)
	g.f.AddEdge(from, skip)
	g.start(arm)
	return from, slices.Clone(g.vars)
}

// branch writes a uniform if, a divergent one, or a divergent one with an else.
func (g *generator) branch(depth, kind int) {
	join, saved := g.f.NewBlock(), g.f.NewVirtual(mir.LaneMask, 0)
	if kind == 0 {
		g.b.Machine(isa.S_CMP_LG_U32, g.part(true, 1), mir.Imm(0))
		g.b.Machine(isa.S_CBRANCH_SCC1, mir.Label(join))
	} else {
		g.b.Emit(isa.SI_IF, mir.Def(saved), g.mask(g.f.Target.MaskDwords()), mir.Label(join))
	}
	from, before := g.arm(join)
	g.region(depth)
	// The else arm reads the vectors from before the branch, so its lanes need nothing from the phis.
	skipping := slices.Clone(before)
	for i, r := range before {
		if kind == 2 && g.f.BankOf(r) != mir.SGPR && g.IntN(4) > 0 {
			skipping[i] = g.f.NewLike(r)
			b := g.f.BeforeTerminator(from)
			b.Emit(isa.IMPLICIT_DEF, mir.Def(skipping[i]))
		}
	}
	g.join(join, from, skipping)
	if kind == 2 {
		join = g.f.NewBlock()
		saved = g.b.Emit(isa.SI_ELSE, mir.Def(g.f.NewLike(saved)), mir.Use(saved), mir.Label(join)).Dst()
		flow, then := g.arm(join)
		for i, r := range before {
			if g.f.BankOf(r) != mir.SGPR {
				g.vars[i] = r
			}
		}
		g.region(depth)
		g.join(join, flow, then)
	}
	if kind != 0 {
		g.b.Emit(isa.SI_END_CF, mir.Use(saved))
	}
}

func (g *generator) loop(depth int, divergent bool) {
	entry, header, exit := g.b.Block, g.f.NewBlock(), g.f.NewBlock()
	g.b.Jump(header)
	g.start(header)
	phis := make([]*mir.Instr, len(g.vars))
	for i, r := range g.vars {
		if g.IntN(3) == 0 {
			g.vars[i] = g.f.NewLike(r)
			phis[i] = g.b.Emit(isa.PHI, mir.Def(g.vars[i]), mir.Use(r), mir.Label(entry))
		}
	}
	g.region(depth)
	done := g.mask(g.f.Target.MaskDwords())
	for i, phi := range phis {
		if phi != nil {
			g.f.AddOps(phi, mir.Use(g.vars[i]), mir.Label(g.b.Block))
			if g.IntN(4) == 0 {
				g.vars[i] = phi.Dst()
			}
		}
	}
	if divergent {
		g.b.Emit(isa.SI_LOOP, done, mir.Label(header))
	} else {
		g.b.Machine(isa.S_CMP_LG_U32, g.part(true, 1), mir.Imm(0))
		g.b.Machine(isa.S_CBRANCH_SCC1, mir.Label(header))
	}
	g.f.AddEdge(g.b.Block, header)
	g.b.Jump(exit)
	if g.start(exit); divergent {
		g.b.Emit(isa.SI_END_CF, done)
	}
}
