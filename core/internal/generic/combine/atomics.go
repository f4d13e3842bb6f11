package combine

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Memory serves the atomics of a wave on one address one after another. So the wave combines its values
// first, and only its first lane goes to memory.

// reductionFor returns the operation that combines the values of an atomic, or 0.
func reductionFor(f *mir.Func, in *mir.Instr) isa.Op {
	if in.Op < isa.G_ATOMICRMW_ADD || in.Op > isa.G_ATOMICRMW_UMIN || in.Mem.Flags&mir.MemVolatile != 0 {
		return 0
	}
	op := [...]isa.Op{isa.G_ADD, isa.G_ADD, isa.G_AND, isa.G_OR, isa.G_XOR, isa.G_SMAX, isa.G_SMIN, isa.G_UMAX, isa.G_UMIN}[in.Op-isa.G_ATOMICRMW_ADD]
	if space := in.Mem.Space; space != target.GlobalSpace && space != target.LocalSpace ||
		f.TypeOf(in.Dst()) != mir.S32 && (op == isa.G_SMAX || op == isa.G_SMIN) {
		return 0
	}
	return op
}

// combineAtomics keeps to kernels: a function would have to save the lanes that a reduction borrows, and
// the first lane of a pixel shader may be a helper.
func (p *Late) combineAtomics(f *mir.Func) {
	if !f.ABI.IsKernel() {
		return
	}
	var atomics []*mir.Instr
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if reductionFor(f, in) != 0 {
				atomics = append(atomics, in)
			}
		}
	}
	if len(atomics) == 0 {
		return
	}
	p.uniform.Compute(f)
	uses := f.CountUses(nil)
	atomics = slices.DeleteFunc(atomics, func(in *mir.Instr) bool {
		// Each lane's result is easy to tell only if all add the same. LDS is about as fast as a reduction.
		pays := p.isCount(f, in) || uses[in.Dst()] == 0 && in.Mem.Space == target.GlobalSpace
		return !pays || p.uniform.DivergentIn(in.Block, in.Reg(1)) || p.isForOneLane(f, in.Block)
	})
	counts := make([]bool, len(atomics))
	for i, in := range atomics {
		counts[i] = p.isCount(f, in)
	}
	for i, in := range slices.Backward(atomics) {
		giveToFirstLane(f, in, counts[i], uses[in.Dst()] > 0)
	}
	if len(atomics) > 0 {
		f.SortBlocks()
	}
}

// isCount reports whether all lanes add or subtract the same.
func (p *Late) isCount(f *mir.Func, in *mir.Instr) bool {
	return reductionFor(f, in) == isa.G_ADD && !p.uniform.DivergentIn(in.Block, in.Reg(2))
}

// isForOneLane guesses that the program has picked a lane itself, as in "if (id == 0)".
func (p *Late) isForOneLane(f *mir.Func, b *mir.Block) bool {
	const reach = 4
	for range reach {
		if b == f.Blocks[0] {
			break
		}
		if len(b.Preds) == 1 && p.uniform.Diverges(b.Preds[0]) {
			condition, ifTrue, _ := rewrite.Arms(f, b.Preds[0])
			if test := f.DefOf(condition); test.Is(isa.G_ICMP) && test.Predicate() <= mir.NE && (test.Predicate() == mir.EQ) == (b == ifTrue) {
				return true
			}
		}
		b = f.Block(f.Flow().Dom.Parent(b.ID))
	}
	return false
}

func giveToFirstLane(f *mir.Func, in *mir.Instr, isCount, isRead bool) {
	b := mir.Builder{F: f, Block: in.Block, Pos: in.Pos}
	t, result, value := f.TypeOf(in.Dst()), in.Ops[0], in.Reg(2)
	instruction := func(op isa.Op, t mir.Type, sources ...mir.Operand) mir.Reg {
		return b.Machine(op, append([]mir.Operand{mir.Def(f.NewValue(t))}, sources...)...).Dst()
	}
	head, arm, rest := b.Block, f.NewBlock(), f.SplitBefore(in)

	active := instruction(f.MaskOp(isa.S_MOV_B32), mir.Scalar(f.Target.WaveSize), mir.Use(f.Exec()))
	zero := b.Constant(mir.S32, 0)
	below, lanes := zero, zero
	for i, half := range b.Parts(nil, mir.S32, active) {
		below = instruction([...]isa.Op{isa.V_MBCNT_LO_U32_B32_e64, isa.V_MBCNT_HI_U32_B32_e64}[i], mir.S32, mir.Use(half), mir.Use(below))
		lanes = b.Value(isa.G_ADD, mir.S32, b.Value(isa.G_CTPOP, mir.S32, half), lanes)
	}
	times := func(count mir.Reg) mir.Reg {
		if t == mir.S64 {
			count = b.Value(isa.G_ZEXT, t, count)
		}
		return b.Value(isa.G_MUL, t, count, value)
	}
	total, nothing := times(lanes), b.Value(isa.G_IMPLICIT_DEF, t)
	if !isCount {
		total = b.WaveReduce(reductionFor(f, in), value, false)
	}
	b.Branch(b.ValueOf(isa.G_ICMP, mir.S1, mir.Pred(mir.EQ), mir.Use(below), mir.Use(zero)), arm, rest)

	in.MoveTo(arm, nil)
	f.SetOps(in, mir.Def(f.NewValue(t)), in.Ops[1], mir.Use(total))
	b.Block = arm
	b.Jump(rest)
	if !isRead {
		return
	}

	b.Block, b.Next = rest, rest.First
	old := b.ValueOf(isa.G_PHI, t, mir.Use(nothing), mir.Label(head), mir.Use(in.Dst()), mir.Label(arm))
	dwords := b.Parts(nil, mir.S32, old)
	for i, dword := range dwords {
		dwords[i] = instruction(isa.V_READFIRSTLANE_B32, mir.S32, mir.Use(dword))
	}
	step := isa.G_ADD
	if in.Op == isa.G_ATOMICRMW_SUB {
		step = isa.G_SUB
	}
	b.Emit(step, result, mir.Use(joinDwords(&b, dwords)), mir.Use(times(below)))
}
