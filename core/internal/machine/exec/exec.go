// Package exec lowers divergent control flow to instructions on EXEC. It takes selected code in SSA form
// with SI_IF, SI_ELSE, SI_LOOP, SI_IF_BREAK and SI_END_CF, and leaves the graph as it is:
//
//	SI_IF      saved = s_and_saveexec cond; s_cbranch_execz join
//	SI_ELSE    then = s_or_saveexec saved, at the top of the block; exec ^= then; s_cbranch_execz join
//	SI_LOOP    exec &= ~done; s_cbranch_execnz header
//	SI_END_CF  exec |= mask
//
// The saved mask holds all lanes that reached the branch, so that no instruction has to single out
// those that skip the region.
package exec

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Pass is si-lower-control-flow.
type Pass struct{}

// Run lowers a function.
func (p *Pass) Run(f *mir.Func) {
	for _, block := range f.Blocks {
		for in := block.First; in != nil; in = in.Next {
			if in.Op >= isa.SI_IF && in.Op <= isa.SI_END_CF {
				lower(f, in)
				in.Remove()
			}
		}
	}
	f.Has |= mir.ExecLowered
}

func lower(f *mir.Func, in *mir.Instr) {
	b, exec := f.Before(in), f.Exec()
	switch in.Op {
	case isa.SI_IF:
		maskOp(&b, isa.S_AND_SAVEEXEC_B32, in.Ops[0], in.Ops[1])
		b.Machine(isa.S_CBRANCH_EXECZ, in.Ops[2])
	case isa.SI_ELSE:
		top := f.Before(in.Block.FirstNonPhi())
		top.Pos = in.Pos
		maskOp(&top, isa.S_OR_SAVEEXEC_B32, in.Ops[0], original(f, in.Ops[1], in.Block))
		maskOp(&b, isa.S_XOR_B32, mir.Def(exec), mir.Use(exec), mir.Use(in.Dst()))
		b.Machine(isa.S_CBRANCH_EXECZ, in.Ops[2])
	case isa.SI_LOOP:
		maskOp(&b, isa.S_ANDN2_B32, mir.Def(exec), mir.Use(exec), in.Ops[0])
		b.Machine(isa.S_CBRANCH_EXECNZ, in.Ops[1])
	case isa.SI_IF_BREAK:
		leaving := in.Ops[1]
		if !withinExec(f, leaving, in.Block, 4) {
			masked := f.NewVirtual(mir.LaneMask, f.Target.MaskDwords())
			maskOp(&b, isa.S_AND_B32, mir.Def(masked), mir.Use(exec), leaving)
			leaving = mir.Use(masked)
		}
		maskOp(&b, isa.S_OR_B32, in.Ops[0], leaving, in.Ops[2])
	case isa.SI_END_CF:
		maskOp(&b, isa.S_OR_B32, mir.Def(exec), mir.Use(exec), in.Ops[0])
	}
}

func maskOp(b *mir.Builder, op32 isa.Op, operands ...mir.Operand) {
	in := b.Machine(b.F.MaskOp(op32), operands...)
	for i := range in.Ops {
		if in.Ops[i].Reg == mir.SCC {
			in.Ops[i].Flags |= mir.FlagDead
		}
	}
}

// original looks through the copies that a block makes of a mask.
func original(f *mir.Func, o mir.Operand, block *mir.Block) mir.Operand {
	for def := f.DefOf(o.Reg); def.Is(isa.COPY) && def.Block == block; def = f.DefOf(o.Reg) {
		o = def.Ops[1]
	}
	return o
}

// withinExec reports whether a mask is known to be clear in the lanes that are inactive in a block.
func withinExec(f *mir.Func, o mir.Operand, block *mir.Block, depth int) bool {
	if o.Reg == f.Exec() || o == mir.Imm(0) {
		return true
	}
	def := f.DefOf(o.Reg)
	if def == nil || def.Block != block || depth == 0 {
		return false
	}
	within := func(i int) bool { return withinExec(f, def.Ops[i], block, depth-1) }
	switch def.Op {
	case isa.COPY, f.MaskOp(isa.S_ANDN2_B32):
		return within(1)
	case f.MaskOp(isa.S_AND_B32):
		return within(1) || within(2)
	case f.MaskOp(isa.S_OR_B32), f.MaskOp(isa.S_XOR_B32):
		return within(1) && within(2)
	}
	return def.Has(isa.Compare) && def.Op.Desc().Encoding.IsVALU()
}
