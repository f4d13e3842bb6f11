package translate

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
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

// chain translates llvm.amdgcn.cs.chain: a jump to another function with a new EXEC, which never returns.
func (p *Pass) chain(in *ir.Inst, args []ir.Value) {
	const address, mask, scalars, vectors, flags = 0, 1, 2, 3, 4
	if len(args) <= flags || len(p.regs(args[mask])) != 1 || p.F.TypeOf(p.reg(args[mask])) != mir.Scalar(p.t.WaveSize) {
		p.unsupported("llvm.amdgcn.cs.chain with a mask that is not as wide as the wave")
	}
	if def := p.F.DefOf(p.reg(args[flags])); !def.Is(isa.G_CONSTANT) || def.Ops[1].Imm != 0 {
		p.unsupported("llvm.amdgcn.cs.chain with flags")
	}
	if p.fn.CallConv != ir.AMDGPUCS && !p.F.ABI.IsChain() {
		p.unsupported("llvm.amdgcn.cs.chain outside an amdgpu_cs or amdgpu_cs_chain function")
	}
	if !p.isOnlyWayOut(in) {
		p.unsupported("llvm.amdgcn.cs.chain that is not the only way out of its function")
	}
	c := p.chainConvention()
	var transfers []transfer
	for i := scalars; i <= vectors; i++ {
		p.disassemble(p.fn.TypeOf(args[i]), p.regs(args[i]), ir.ParamAttrs{}, func(_ ir.Type, dword mir.Reg) {
			to, _ := c.next(i == scalars)
			if to == 0 {
				p.unsupported("llvm.amdgcn.cs.chain with more arguments than there are registers")
			}
			transfers = append(transfers, transfer{dword, to})
		})
	}
	exec := p.reg(args[mask])
	jump := p.emitCall(ir.AMDGPUCSChain, p.reg(args[address]), p.module.FunctionOf(args[address]), transfers)
	p.handOver(jump, mir.Use(exec))
}
