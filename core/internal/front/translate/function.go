package translate

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Pass) receiveArguments() {
	if p.fn.IsKernel() {
		p.receiveKernelArguments()
	} else {
		p.receiveRegisterArguments()
	}
	p.receiveArchitectedIDs()
	for i := range p.fn.Params {
		param, v := &p.fn.Params[i], ir.ParamValue(i)
		at := place{mir.ArgumentObject, uint32(i), v, 0}
		if param.Attrs.Has(ir.NoAlias) {
			at.kind = mir.NoAliasObject
		}
		p.values[v].place = at
		if param.Attrs.RangeHigh != ir.None {
			p.define(v, p.within(p.reg(v), param.Attrs.RangeLow, param.Attrs.RangeHigh))
		}
	}
}

func (p *Pass) receiveRegisterArguments() {
	abi := &p.F.ABI
	c := p.argumentConvention(abi.CallConv)
	if abi.IsChain() && p.dwordsOf(p.fn.Result) > 0 {
		p.unsupported("a chain function with a result")
	}
	if c.reservesInputs {
		p.receiveCalleeInputs()
	}
	if p.implicitBuffer = 0; abi.IsEntry() && p.t.OS == target.Mesa {
		abi.ScratchBuffer, c.sgpr = mir.SGPRs(0, 2), 2
		p.implicitBuffer = p.receive(pointerTo(target.ConstantSpace), abi.ScratchBuffer)
	}
	if p.returnsInMemory(abi.CallConv, p.fn.Result) {
		p.resultAddress = p.cast(pointerTo(target.PrivateSpace), p.receiveDword(&c, false))
	}
	skipped := p.choosePixelInputs(&c)
	isWholeWave := abi.CallConv == ir.AMDGPUGfxWholeWave
	if isWholeWave && (len(p.fn.Params) == 0 || p.fn.Params[0].Type != ir.I1 || p.resultAddress != 0) {
		diag.Fail(p.Pos, "an amdgpu_gfx_whole_wave function takes an i1 first, and its result must fit in registers")
	}
	for i := range p.fn.Params {
		param := &p.fn.Params[i]
		if i == 0 && isWholeWave {
			p.define(ir.ParamValue(i), p.ValueOf(isa.SI_INIT_WHOLE_WAVE, mir.S1))
			continue
		}
		if param.Attrs.Has(ir.ByVal) {
			address, _ := p.stackSlot(p.byValue(mir.IncomingArgument, &c, param.Attrs), 0)
			p.define(ir.ParamValue(i), p.changeSpace(p.typeOf(param.Type), address))
			continue
		}
		p.define(ir.ParamValue(i), p.assemble(param.Type, param.Attrs, func() mir.Reg {
			if skipped[i] {
				return p.Value(isa.G_IMPLICIT_DEF, mir.S32)
			}
			return p.receiveDword(&c, param.Attrs.Has(ir.InReg))
		})...)
	}
	abi.InputSGPRs, abi.InputVGPRs = c.sgpr, c.vgpr
	if abi.IsEntry() {
		abi.UserSGPRs = c.sgpr
	}
}

func (p *Pass) receiveDword(c *convention, scalar bool) mir.Reg {
	r, offset := c.next(scalar)
	if r != 0 {
		return p.receive(mir.S32, r)
	}
	if p.F.ABI.StartsStack() {
		p.unsupported("a shader with more arguments than there are input registers")
	}
	object := mir.FrameObject{Kind: mir.IncomingArgument, Size: 4, Align: 4, Offset: uint32(offset)}
	address, m := p.stackSlot(object, mir.MemLoad|mir.MemInvariant)
	return p.loadFrom(mir.S32, address, 0, m)
}

// choosePixelInputs returns the parameters that get no register. A pixel shader's first sixteen VGPR
// parameters are the inputs of SPI_PS_INPUT_ADDR, and the hardware leaves out those that are not asked for.
func (p *Pass) choosePixelInputs(c *convention) (skipped []bool) {
	const perspective, interpolated, positionW, count = 0xf, 0x7f, 1 << 11, 16
	abi := &p.F.ABI
	skipped = make([]bool, len(p.fn.Params))
	if abi.CallConv != ir.AMDGPUPS {
		return skipped
	}
	used := make([]bool, len(p.fn.Params))
	for _, v := range p.fn.Operands {
		if v.IsLocal() && int(v) <= len(used) {
			used[v-1] = true
		}
	}
	abi.PSInputAddr = uint32(p.numberAttribute("InitialPSInputAddr", 0))
	bit := uint32(1)
	for i := range p.fn.Params {
		if p.fn.Params[i].Attrs.Has(ir.InReg) || bit == 1<<count {
			continue
		}
		if used[i] {
			abi.PSInputEnable |= bit
			abi.PSInputAddr |= bit
		}
		skipped[i], bit = abi.PSInputAddr&bit == 0, bit<<1
	}
	// The chip hangs unless some interpolation is on, and a perspective one if W is.
	lacking := func(inputs uint32) bool {
		return inputs&interpolated == 0 || inputs&perspective == 0 && inputs&positionW != 0
	}
	if lacking(abi.PSInputAddr) {
		abi.PSInputAddr |= 1
		c.vgpr = 2
	}
	if lacking(abi.PSInputEnable) {
		abi.PSInputEnable |= abi.PSInputAddr & -abi.PSInputAddr
	}
	return skipped
}
