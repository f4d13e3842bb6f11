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
//
// It also lowers what else changes EXEC: kills and whole-quad mode (pixels.go), code that runs in all
// lanes (wholewave.go, needs.go, stretch.go), and wave reductions (reduce.go). Kills and reductions may add blocks.
package exec

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Pass is si-lower-control-flow.
type Pass struct {
	f *mir.Func
	// uses counts the reads of each register of the input, in a function that needs more than branches lowered.
	uses []int32
	// reductions remain to be lowered after the branches.
	reductions []*mir.Instr
	pixels     pixels
}

// Run lowers a function.
func (p *Pass) Run(f *mir.Func) {
	p.f, p.reductions = f, p.reductions[:0]
	tracksPixels, widens, wholeWave := false, false, mir.Operand{}
	for _, block := range f.Blocks {
		for in := block.First; in != nil; in = in.Next {
			switch {
			case in.Op == isa.SI_WAVE_REDUCE:
				p.reductions = append(p.reductions, in)
			case in.Op >= isa.SI_STRICT_WQM && in.Op <= isa.SI_SET_INACTIVE:
				widens = true
			case in.Op == isa.SI_INIT_WHOLE_WAVE:
				wholeWave = startWholeWave(f, in, wholeWave)
			case in.Op == isa.SI_RETURN && f.ABI.CallConv == ir.AMDGPUGfxWholeWave && wholeWave.Reg != 0:
				b := f.Before(in)
				maskOp(&b, isa.S_MOV_B32, mir.Def(f.Exec()), wholeWave)
			case in.Op == isa.SI_CALL && f.Kills:
				killAfterCall(f, in)
			case in.Op == isa.SI_INIT_EXEC:
				readInput(f, in)
			case in.Op >= isa.SI_KILL && in.Op <= isa.SI_WHOLE_QUAD || needsQuads(f, in):
				tracksPixels, widens = true, widens || in.Op.Desc().Encoding == isa.LDSDIR
			}
		}
	}
	if tracksPixels || widens {
		p.pixels.findRegions(f)
	}
	blocks, holding := f.NumBlocks(), 0
	if widens {
		holding = p.widen()
	}
	if tracksPixels {
		p.uses = f.CountUses(p.uses)
		p.pixels.run(p)
	} else {
		lowerBranches(f)
	}
	// Going backwards, no instruction is moved to a new block twice.
	for _, in := range slices.Backward(p.reductions) {
		reduce(f, in, holding)
	}
	if f.NumBlocks() > blocks {
		placeNewBlocks(f, blocks)
	}
	f.Has |= mir.ExecLowered
}

func isBranchPseudo(in *mir.Instr) bool { return in.Op >= isa.SI_IF && in.Op <= isa.SI_END_CF }

func lowerBranches(f *mir.Func) {
	for _, block := range f.Blocks {
		for in := block.First; in != nil; in = in.Next {
			if isBranchPseudo(in) {
				lower(f, in)
				in.Remove()
			}
		}
	}
}

// placeNewBlocks lays out the blocks that came of splitting, each after the one that jumps to it.
func placeNewBlocks(f *mir.Func, firstNew int) {
	var layout, exits []*mir.Block
	placed := make([]bool, f.NumBlocks())
	for _, b := range f.Blocks {
		for b != nil {
			layout = append(layout, b)
			succs := b.Succs
			b = nil
			for _, s := range succs {
				if int(s.ID) < firstNew || placed[s.ID] {
					continue
				}
				if placed[s.ID] = true; s.Name == exitName {
					exits = append(exits, s)
				} else {
					b = s
				}
			}
		}
	}
	at := len(layout)
	if !layout[at-1].CanBeFollowed() {
		at--
	}
	f.Blocks = slices.Insert(layout, at, exits...)
}

// remove takes out an instruction of the input, and then those that only it depended on.
func (p *Pass) remove(in *mir.Instr) {
	for dead := []*mir.Instr{in}; len(dead) > 0; {
		in, dead = dead[len(dead)-1], dead[:len(dead)-1]
		in.Remove()
		for _, o := range in.Ops {
			if o.IsDef() || !o.Reg.IsVirtual() || int(o.Reg) >= len(p.uses) {
				continue
			}
			p.uses[o.Reg]--
			def := p.f.DefOf(o.Reg)
			if def != nil && def.Block != nil && def.IsRemovable() && p.isUnused(def) && !slices.Contains(dead, def) {
				dead = append(dead, def)
			}
		}
	}
}

func (p *Pass) isUnused(in *mir.Instr) bool {
	return !slices.ContainsFunc(in.Ops, func(o mir.Operand) bool { return o.IsDef() && o.Reg.IsVirtual() && p.uses[o.Reg] > 0 })
}

// keep notes that a new instruction reads registers of the input.
func (p *Pass) keep(in *mir.Instr) {
	for _, o := range in.Ops {
		if !o.IsDef() && o.Reg.IsVirtual() && int(o.Reg) < len(p.uses) {
			p.uses[o.Reg]++
		}
	}
}

// startWholeWave switches on all lanes at the top of the function, unless that has been done and has
// given a mask. It turns SI_INIT_WHOLE_WAVE into a copy of the mask, and returns that.
func startWholeWave(f *mir.Func, in *mir.Instr, before mir.Operand) mir.Operand {
	if before.Reg == 0 {
		b := f.Before(f.Blocks[0].First)
		before = newMask(&b, isa.S_OR_SAVEEXEC_B32, mir.Imm(-1))
		f.DefOf(before.Reg).Flags |= mir.FrameSetup
	}
	in.Op = isa.COPY
	f.AddOps(in, before)
	return before
}

// readInput makes SI_INIT_EXEC name the register that its count arrives in.
func readInput(f *mir.Func, in *mir.Instr) {
	for def := f.DefOf(in.Reg(0)); def.Is(isa.COPY); def = f.DefOf(in.Reg(0)) {
		in.Ops[0] = def.Ops[1]
	}
	if r := in.Reg(0); r != 0 && (r.IsVirtual() || r.Unit() >= mir.UnitVCC) {
		diag.Fail(in.Pos, "the input of llvm.amdgcn.init.exec.from.input must be an inreg argument")
	}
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
		swap := isa.S_XOR_B32
		if f.Kills {
			swap = isa.S_ANDN2_B32 // a lane of the then arm may have died in this block
		}
		maskOp(&b, swap, mir.Def(exec), mir.Use(exec), mir.Use(in.Dst()))
		b.Machine(isa.S_CBRANCH_EXECZ, in.Ops[2])
	case isa.SI_LOOP:
		maskOp(&b, isa.S_ANDN2_B32, mir.Def(exec), mir.Use(exec), in.Ops[0])
		b.Machine(isa.S_CBRANCH_EXECNZ, in.Ops[1])
	case isa.SI_IF_BREAK:
		leaving := in.Ops[1]
		if !withinExec(f, leaving, in.Block, 4) {
			leaving = newMask(&b, isa.S_AND_B32, mir.Use(exec), leaving)
		}
		maskOp(&b, isa.S_OR_B32, in.Ops[0], leaving, in.Ops[2])
	case isa.SI_END_CF:
		restore := maskOp(&b, isa.S_OR_B32, mir.Def(exec), mir.Use(exec), in.Ops[0])
		if saved := f.DefOf(in.Reg(0)); !saved.Is(isa.SI_IF) && !saved.Is(f.MaskOp(isa.S_AND_SAVEEXEC_B32)) {
			restore.Flags |= mir.Disjoint
		}
	}
}

func maskOp(b *mir.Builder, op32 isa.Op, operands ...mir.Operand) *mir.Instr {
	return scalarOp(b, b.F.MaskOp(op32), operands...)
}

// newMask returns the result of an operation on lane masks.
func newMask(b *mir.Builder, op32 isa.Op, sources ...mir.Operand) mir.Operand {
	dst := b.F.NewVirtual(mir.LaneMask, b.F.Target.MaskDwords())
	maskOp(b, op32, append([]mir.Operand{mir.Def(dst)}, sources...)...)
	return mir.Use(dst)
}

// scalarOp inserts an instruction whose SCC nothing reads.
func scalarOp(b *mir.Builder, op isa.Op, operands ...mir.Operand) *mir.Instr {
	in := b.Machine(op, operands...)
	for i := range in.Ops {
		if in.Ops[i].Reg == mir.SCC {
			in.Ops[i].Flags |= mir.FlagDead
		}
	}
	return in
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
