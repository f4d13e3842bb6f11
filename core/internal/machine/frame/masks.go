package frame

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// What is done here to the instructions on EXEC has to wait until allocation has put in its moves.

// fuseElse makes one instruction of the two that start an else arm, if nothing came between them.
func fuseElse(f *mir.Func, in *mir.Instr) {
	if in.Op != isa.S_OR_SAVEEXEC_B32 && in.Op != isa.S_OR_SAVEEXEC_B64 {
		return
	}
	flip := in.Next
	if flip.Is(f.MaskOp(isa.S_XOR_B32)) && flip.Dst() == f.Exec() && flip.Reg(1) == f.Exec() && flip.Reg(2) == in.Dst() {
		in.Op = f.MaskOp(isa.S_ANDN2_SAVEEXEC_B32)
		in.Ops[0].Flags &^= mir.FlagDead
		flip.Remove()
	}
}

// dropInnerRestore removes the end of a region if the end of an if around it comes next, since that
// gives back all lanes. The masks of an else and of a loop do not, and are marked as disjoint from EXEC.
func dropInnerRestore(in *mir.Instr) {
	if !in.RestoresLanes() || len(in.Block.Succs) != 1 || in.Next != nil && in.Next.Op != isa.S_BRANCH {
		return
	}
	next := in.Block.Succs[0]
	if outer := next.First; outer.RestoresLanes() && outer.Flags&mir.Disjoint == 0 {
		in.Remove()
	}
}

// setInitialExec expands SI_INIT_EXEC, ahead of everything that depends on the lanes.
func (p *Pass) setInitialExec(b *mir.Builder) {
	f, in := p.f, p.initExec
	exec, count := mir.Def(f.Exec()), f.Spare.Scalar
	if mask := in.Ops[0]; mask.IsImm() {
		for i := range f.Target.MaskDwords() {
			b.Machine(isa.S_MOV_B32, mir.Def(f.Exec().Part(i, 1)), mir.Imm(int64(int32(mask.Imm>>(32*i)))))
		}
		return
	}
	const countBits = 7 << 16
	fill, choose := isa.S_BFM_B64, isa.S_CSELECT_B64
	if f.Target.WaveSize == 32 {
		fill, choose = isa.S_BFM_B32, isa.S_CSELECT_B32
	}
	b.Machine(isa.S_BFE_U32, mir.Def(count), in.Ops[0], mir.Imm(countBits|in.Ops[1].Imm&63))
	b.Machine(fill, exec, mir.Use(count), mir.Imm(0))
	// s_bfm takes its width modulo the size of the wave.
	b.Machine(isa.S_CMP_EQ_U32, mir.Use(count), mir.Imm(int64(f.Target.WaveSize)))
	b.Machine(choose, exec, mir.Imm(-1), mir.Use(f.Exec()))
}

// holdInputs expands SI_HOLD_INPUT, before any move can lose the lanes of an argument that are off.
func (p *Pass) holdInputs(b *mir.Builder) {
	if len(p.heldInputs) == 0 {
		return
	}
	b.Machine(p.f.MaskOp(isa.S_OR_SAVEEXEC_B32), mir.Def(p.f.VCC()), mir.Imm(-1))
	for _, in := range p.heldInputs {
		b.Machine(isa.V_MOV_B32_e32, in.Ops[0], mir.Use(mir.VGPRs(int(in.Ops[1].Imm), 1)))
	}
	b.Machine(p.f.MaskOp(isa.S_MOV_B32), mir.Def(p.f.Exec()), mir.Use(p.f.VCC()))
}

// setChainMasks gives EXEC to the function that each llvm.amdgcn.cs.chain jumps to, after the epilogue.
func (p *Pass) setChainMasks() {
	f := p.f
	for _, exit := range p.exits {
		if exit.Op == isa.SI_TCRETURN && f.ABI.StartsStack() {
			p.insert(f.Before(exit), func(b *mir.Builder) { b.Machine(f.MaskOp(isa.S_MOV_B32), mir.Def(f.Exec()), exit.Ops[2]) })
			exit.Ops[2] = mir.Imm(0)
		}
	}
}
