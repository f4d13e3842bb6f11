package translate

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

func (p *Pass) call(v ir.Value, in *ir.Inst, args []ir.Value) {
	callee := p.module.FunctionOf(args[0])
	switch asm := p.module.AsmOf(args[0]); {
	case asm != nil:
		p.define(v, p.inlineAssembly(in, asm, args[1:])...)
	case callee != nil && callee.Intrinsic == "amdgcn.cs.chain":
		p.chain(in, args[1:])
	case callee != nil && callee.Intrinsic != "":
		p.intrinsic(v, in, callee, args[1:])
	default:
		p.define(v, p.callFunction(v, in, callee, args)...)
	}
	// The range of a generic intrinsic follows from its opcode, and saying it again would hide that from patterns.
	if attrs := &p.module.CallSite(in.Site).Result; attrs.RangeHigh != ir.None && p.handedOver != p.Block &&
		(callee == nil || callee.Intrinsic == "" || strings.HasPrefix(callee.Intrinsic, "amdgcn.")) {
		p.define(v, p.within(p.reg(v), attrs.RangeLow, attrs.RangeHigh))
	}
}

// argumentAttributes joins what the call and the callee say of an argument.
func argumentAttributes(site *ir.CallSite, callee *ir.Function, i int) ir.ParamAttrs {
	attrs := site.Arg(i)
	if callee != nil && i < len(callee.Params) {
		declared := callee.Params[i].Attrs
		attrs.Flags |= declared.Flags
		if attrs.Type == ir.NoType {
			attrs.Type, attrs.Align = declared.Type, max(attrs.Align, declared.Align)
		}
	}
	return attrs
}

func (p *Pass) callFunction(v ir.Value, in *ir.Inst, callee *ir.Function, args []ir.Value) []mir.Reg {
	site := p.module.CallSite(in.Site)
	switch {
	case site.CallConv.IsShader() || site.CallConv == ir.AMDGPUKernel || callee != nil && callee.IsEntry():
		p.unsupported("a call to a kernel or a shader")
	case site.CallConv.IsChain() || callee != nil && callee.CallConv.IsChain():
		p.unsupported("a call to a chain function other than by llvm.amdgcn.cs.chain")
	}
	c := p.argumentConvention(site.CallConv)
	var transfers []transfer
	pass := func(dword mir.Reg, scalar bool) {
		to, offset := c.next(scalar)
		if to != 0 {
			transfers = append(transfers, transfer{dword, to})
			return
		}
		address, m := p.stackSlot(mir.FrameObject{Kind: mir.OutgoingArgument, Size: 4, Align: 4, Offset: uint32(offset)}, mir.MemStore)
		p.storeTo(dword, address, 0, m)
	}
	var resultAddress mir.Reg
	var resultMem *mir.Mem
	if p.returnsInMemory(site.CallConv, in.Type) {
		object := mir.FrameObject{Size: uint32(p.module.SizeOf(in.Type)), Align: uint32(p.module.AlignOf(in.Type))}
		resultAddress, resultMem = p.stackSlot(object, mir.MemLoad)
		pass(p.cast(mir.S32, resultAddress), false)
	}
	for i, arg := range args[1:] {
		if i == 0 && site.CallConv == ir.AMDGPUGfxWholeWave {
			continue
		}
		attrs := argumentAttributes(site, callee, i)
		if attrs.Has(ir.ByVal) {
			p.copyToStack(p.byValue(mir.OutgoingArgument, &c, attrs), p.reg(arg), uint32(max(1, attrs.Align)))
			continue
		}
		p.disassemble(p.fn.TypeOf(arg), p.regs(arg), attrs, func(_ ir.Type, dword mir.Reg) { pass(dword, attrs.Has(ir.InReg)) })
	}
	if c.reservesInputs {
		wanted := ir.AllInputs
		if callee != nil {
			wanted = callee.Inputs
		}
		transfers = p.passInputs(transfers, wanted)
	}
	call := p.emitCall(site.CallConv, p.reg(args[0]), callee, transfers)
	if callee != nil && c.stack == 0 && resultAddress == 0 && p.isLastAct(v, in) {
		p.handOver(call, mir.Imm(0))
		return nil
	}
	if resultAddress != 0 {
		var regs []mir.Reg
		p.eachLeaf(in.Type, 0, func(leaf ir.Type, offset uint64) {
			regs = append(regs, p.loadFrom(p.typeOf(leaf), resultAddress, int(offset), resultMem))
		})
		return regs
	}
	dwords := make([]mir.Reg, p.dwordsOf(in.Type))
	for i := range dwords {
		p.F.AddOps(call, mir.ImplicitDef(mir.VGPRs(i, 1)))
		dwords[i] = p.Value(isa.COPY, mir.S32, mir.VGPRs(i, 1))
	}
	return p.assemble(in.Type, site.Result, func() mir.Reg {
		first := dwords[0]
		dwords = dwords[1:]
		return first
	})
}

// isLastAct reports whether a tail call is followed only by the one return of a function like its callee,
// so that all lanes make it together.
func (p *Pass) isLastAct(v ir.Value, in *ir.Inst) bool {
	site, insts, end := p.module.CallSite(in.Site), p.fn.Blocks[in.Block].Insts, p.fn.Terminator(in.Block)
	switch {
	case in.Flags&ir.MustTail == 0 && (in.Flags&ir.Tail == 0 || p.F.Options.Unoptimized),
		insts[len(insts)-2] != v || end.Op != ir.Ret || len(p.fn.Args(end)) > 0 && p.fn.Args(end)[0] != v,
		p.F.ABI.StartsStack() || p.fn.CallConv.IsGfx() || site.CallConv.IsGfx() || p.resultAddress != 0,
		p.fn.ResultAttrs.Flags&^site.Result.Flags&(ir.SignExt|ir.ZeroExt) != 0,
		len(p.exits) > 0:
		return false
	}
	for id := range ir.BlockID(len(p.fn.Blocks)) {
		if id != in.Block && leaves(p.fn.Terminator(id)) {
			return false
		}
	}
	return true
}

// handOver turns a call into a jump, after which the function does nothing more. A chain passes its new EXEC as last.
func (p *Pass) handOver(call *mir.Instr, last mir.Operand) {
	call.Op, p.handedOver = isa.SI_TCRETURN, p.Block
	p.F.SetOps(call, slices.Concat(call.Ops[1:3], []mir.Operand{last}, call.Ops[3:])...)
}

func (p *Pass) emitCall(cc ir.CallConv, address mir.Reg, callee *ir.Function, transfers []transfer) *mir.Instr {
	name, usage := mir.Imm(0), &p.F.Usage
	if callee == nil {
		usage.IndirectCalls = true
	} else {
		name, p.F.Kills = p.symbol(callee.Name), p.F.Kills || callee.Kills
		if p.called = slab.Grown(p.called, name.Index()+1); !p.called[name.Index()] {
			p.called[name.Index()], usage.Callees = true, append(usage.Callees, callee.Name)
		}
	}
	if p.F.TypeOf(address).Bits() != 64 {
		p.unsupported("a call through a 32-bit pointer")
	}
	preserved := "csr_amdgpu"
	if cc.IsGfx() {
		preserved = "csr_amdgpu_si_gfx"
	}
	reads := p.send(transfers)
	call := p.Emit(isa.SI_CALL, mir.Def(mir.ReturnAddress), mir.Use(address), name, mir.Indexed(mir.KindClobbers, p.F.Intern(preserved), 0))
	p.F.AddOps(call, reads...)
	return call
}

func (p *Pass) copyToStack(object mir.FrameObject, from mir.Reg, align uint32) {
	const longest = 1 << 14
	if object.Size > longest {
		p.unsupported("a byval argument over the limit of 16 KiB")
	}
	to, written := p.stackSlot(object, mir.MemStore)
	read := &mir.Mem{Align: align, Flags: mir.MemLoad, Space: uint8(p.F.TypeOf(from).Space())}
	for offset := 0; offset < int(object.Size); {
		t := mir.Vector(min(4, (int(object.Size)-offset)/4), mir.S32)
		if int(object.Size)-offset < 4 {
			t = mir.S8
		}
		p.storeTo(p.loadFrom(t, from, offset, read), to, offset, written)
		offset += byteSize(t)
	}
}
