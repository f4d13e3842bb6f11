package translate

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// chainConvention passes inreg arguments from s0 and the others from v8, and has no stack to fall back on.
func (p *Pass) chainConvention() convention {
	c := convention{sgprEnd: int(mir.ChainResource.Unit()), vgpr: 8, vgprEnd: target.AddressableVGPRs - 8, isStrict: true}
	if p.t.Has(target.FlatScratch) {
		c.sgprEnd = p.t.AddressableSGPRs() - 16
	}
	return c
}

// chainJump is a call of llvm.amdgcn.cs.chain: a jump to another function with a new EXEC, which never returns.
type chainJump struct {
	block         *mir.Block
	pos           diag.Pos
	callee        *ir.Function
	address, exec mir.Reg
	// scalars and vectors are the dwords of the arguments.
	scalars, vectors []mir.Reg
}

// chain notes a jump, which takes the place of its block's terminator.
func (p *Pass) chain(in *ir.Inst, args []ir.Value) {
	const address, mask, scalars, vectors, flags = 0, 1, 2, 3, 4
	p.require(in, args, "-pIaaI")
	insts, cc := p.fn.Blocks[in.Block].Insts, p.fn.CallConv
	switch bits, known := p.module.IntValue(args[flags]); {
	case p.F.TypeOf(p.reg(args[mask])) != mir.Scalar(p.t.WaveSize):
		p.unsupported("llvm.amdgcn.cs.chain with a mask that is not as wide as the wave")
	case p.F.TypeOf(p.reg(args[address])).Bits() != 64:
		p.wrongSignature(in)
	case bits != 0 || !known:
		p.unsupported("llvm.amdgcn.cs.chain with flags")
	case !cc.IsChain() && !cc.IsShader() || cc == ir.AMDGPUPS || p.fn.Result != ir.Void:
		p.unsupported("llvm.amdgcn.cs.chain from this kind of function")
	case p.fn.Inst(insts[len(insts)-2]) != in || !leaves(p.fn.Terminator(in.Block)):
		diag.Fail(p.Pos, "llvm.amdgcn.cs.chain does not return, so 'unreachable' must follow it")
	}
	dwordsOf := func(v ir.Value) (dwords []mir.Reg) {
		p.disassemble(p.fn.TypeOf(v), p.regs(v), ir.ParamAttrs{}, func(_ ir.Type, dword mir.Reg) { dwords = append(dwords, dword) })
		return dwords
	}
	p.handedOver = p.Block
	p.jumps = append(p.jumps, chainJump{
		p.Block, p.Pos, p.module.FunctionOf(args[address]), p.cast(mir.S64, p.reg(args[address])), p.reg(args[mask]),
		dwordsOf(args[scalars]), dwordsOf(args[vectors]),
	})
}

// unifyJumps is unifyReturns for a function that chains. Its jumps are in uniform control flow, so the lanes that
// return are the whole wave, which ends there. All other ways out lead to one jump.
func (p *Pass) unifyJumps() {
	callee, scalars, vectors := p.jumps[0].callee, 0, len(p.jumps[0].vectors)
	for _, j := range p.jumps {
		if len(j.vectors) != vectors && p.fn.CallConv == ir.AMDGPUCSChainPreserve {
			p.F.Unsupported(j.pos, "an amdgpu_cs_chain_preserve function whose jumps pass different numbers of VGPRs")
		}
		if j.callee != callee {
			callee = nil
		}
		scalars, vectors = max(scalars, len(j.scalars)), max(vectors, len(j.vectors))
	}
	var returns, exits []exit
	for _, e := range p.exits {
		if e.returns {
			returns = append(returns, e)
		} else {
			exits = append(exits, e)
		}
	}
	if _, reached := p.merge(returns, nil); reached {
		p.Emit(isa.G_INTRINSIC_W_SIDE_EFFECTS, mir.Indexed(mir.KindIntrinsic, p.F.Intern("amdgcn.endpgm"), 0))
		exits = append(exits, exit{block: p.Block, pos: p.Pos})
	}
	for _, j := range p.jumps {
		values := slices.Concat([]mir.Reg{j.address, j.exec}, j.scalars, make([]mir.Reg, scalars-len(j.scalars)), j.vectors)
		exits = append(exits, exit{block: j.block, pos: j.pos, values: values})
	}
	values, reached := p.merge(exits, append([]mir.Type{mir.S64, mir.Scalar(p.t.WaveSize)}, slab.Filled(nil, scalars+vectors, mir.S32)...))
	if !reached {
		return
	}
	c := p.chainConvention()
	var transfers []transfer
	for i, dword := range values[2:] {
		to, _ := c.next(i < scalars)
		if to == 0 {
			p.unsupported("llvm.amdgcn.cs.chain with more arguments than there are registers")
		}
		transfers = append(transfers, transfer{dword, to})
	}
	p.handOver(p.emitCall(ir.AMDGPUCSChain, p.cast(pointerTo(target.FlatSpace), values[0]), callee, transfers), mir.Use(values[1]))
}
