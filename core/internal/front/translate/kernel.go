package translate

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

const (
	// segmentAlign is the alignment that every runtime gives the argument segment.
	segmentAlign = 16
	// legacyHeader is the grid's nine dimensions, which precede the arguments where there is no OS.
	legacyHeader = 36
	maxUserSGPRs = 16
)

func (p *Pass) argumentLayout(param *ir.Parameter) (size, align uint64) {
	if !param.Attrs.Has(ir.ByRef) {
		return p.module.SizeOf(param.Type), p.module.AlignOf(param.Type)
	}
	if align = param.Attrs.Align; align == 0 {
		align = p.module.AlignOf(param.Attrs.Type)
	}
	return p.module.SizeOf(param.Attrs.Type), align
}

func (p *Pass) layOutArguments() {
	abi := &p.F.ABI
	var start uint64
	if p.t.OS == target.NoOS {
		start = legacyHeader
	}
	implicit, implicitAlign := 256, uint64(4)
	switch {
	case p.t.OS == target.Mesa:
		implicit = 16
	case p.F.Options.CodeObjectVersion < 5:
		implicit = 56
	}
	if p.t.OS == target.HSA {
		implicitAlign = 8
	}
	abi.KernargAlign = 4
	place := func(params []ir.Parameter, end uint64) uint64 {
		for i := range params {
			size, align := p.argumentLayout(&params[i])
			end = ir.AlignUp(end, align)
			abi.ArgOffsets = append(abi.ArgOffsets, uint32(start+end))
			abi.KernargAlign = max(abi.KernargAlign, uint32(align))
			if end += size; end > 1<<30 {
				p.unsupported("an argument segment over the limit of 1 GiB")
			}
		}
		return end
	}
	// Hidden parameters come last, and stand for the first fields of the implicit arguments.
	explicit := len(p.fn.Params)
	for ; explicit > 0 && p.fn.Params[explicit-1].Attrs.Has(ir.HiddenArgument); explicit-- {
		abi.Inputs |= ir.ImplicitArgPtr
	}
	end := place(p.fn.Params[:explicit], 0)
	place(p.fn.Params[explicit:], ir.AlignUp(end, implicitAlign))
	abi.ExplicitSize, abi.ImplicitOffset = uint32(start+end), uint32(start+ir.AlignUp(end, implicitAlign))
	abi.KernargSize = uint32(ir.AlignUp(start+end, 4))
	if implicitArgPtr.in(abi.Inputs) {
		abi.KernargSize = abi.ImplicitOffset + uint32(p.numberAttribute("amdgpu-implicitarg-num-bytes", implicit))
		abi.KernargAlign = max(abi.KernargAlign, uint32(implicitAlign))
	}
}

// preloadArguments receives, in the user SGPRs that are left, the leading arguments that are marked inreg.
func (p *Pass) preloadArguments() (dwords []mir.Reg) {
	abi := &p.F.ABI
	for i := range p.fn.Params {
		param := &p.fn.Params[i]
		size, _ := p.argumentLayout(param)
		end := (int(abi.ArgOffsets[i]) + int(size) + 3) / 4
		if !p.t.Has(target.KernargPreload) || p.t.OS != target.HSA || !param.Attrs.Has(ir.InReg) ||
			param.Attrs.Has(ir.ByRef) || p.module.IsAggregate(param.Type) || abi.InputSGPRs+end-len(dwords) > maxUserSGPRs {
			break
		}
		for len(dwords) < end {
			dwords = append(dwords, p.receive(mir.S32, p.nextSGPRs(1)))
		}
	}
	abi.PreloadDwords = len(dwords)
	return dwords
}

func (p *Pass) receiveKernelArguments() {
	p.layOutArguments()
	p.receiveUserSGPRs()
	preloaded := p.preloadArguments()
	p.receiveSystemRegisters()
	for i := range p.fn.Params {
		param, offset := &p.fn.Params[i], int(p.F.ABI.ArgOffsets[i])
		if param.Attrs.Has(ir.ByRef) {
			p.define(ir.ParamValue(i), p.changeSpace(p.typeOf(param.Type), p.past(p.input(kernargPtr), offset)))
			continue
		}
		var regs []mir.Reg
		p.eachLeaf(param.Type, uint64(offset), func(leaf ir.Type, at uint64) {
			regs = append(regs, p.kernelArgument(p.typeOf(leaf), int(at), preloaded))
		})
		p.define(ir.ParamValue(i), regs...)
	}
}

// kernelArgument reads the whole dwords around an argument, since scalar loads know no smaller unit.
func (p *Pass) kernelArgument(t mir.Type, offset int, preloaded []mir.Reg) mir.Reg {
	first, end := offset/4, (offset+byteSize(t)+3)/4
	var bits mir.Reg
	switch {
	case end <= len(preloaded):
		bits = p.joinDwords(preloaded[first:end])
	case t.Bits() == 32*(end-first):
		return p.loadInvariant(t, p.inputs[kernargPtr], offset, segmentAlign)
	default:
		bits = p.loadInvariant(mir.Scalar(32*(end-first)), p.inputs[kernargPtr], 4*first, segmentAlign)
	}
	if offset%4 != 0 {
		bits = p.with(isa.G_LSHR, bits, int64(offset%4*8))
	}
	return p.cast(t, p.resize(isa.G_ANYEXT, t.Bits(), bits))
}
