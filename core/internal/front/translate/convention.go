package translate

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// convention hands out the registers and the stack in which arguments or results travel, a dword at a time.
type convention struct {
	sgpr, sgprEnd int
	vgpr, vgprEnd int
	// reservesInputs keeps s4 to s15 for the ABI's inputs.
	reservesInputs bool
	// isStrict keeps a scalar from going on in the VGPRs when the SGPRs are full.
	isStrict bool
	stack    int
}

func (p *Pass) argumentConvention(cc ir.CallConv) convention {
	switch {
	case cc.IsShader():
		return convention{sgprEnd: 44, vgprEnd: 136}
	case cc == ir.AMDGPUGfxWholeWave && p.t.Has(target.AGPRs):
		p.unsupported("the calling convention amdgpu_gfx_whole_wave")
	case cc.IsGfx():
		return convention{sgpr: 4, sgprEnd: 30, vgprEnd: 32}
	case cc.IsChain():
		return p.chainConvention()
	case p.t.Has(target.FlatScratch):
		return convention{sgprEnd: 30, vgprEnd: workItemVGPR, reservesInputs: true}
	}
	return convention{sgpr: 4, sgprEnd: 30, vgprEnd: workItemVGPR, reservesInputs: true}
}

func resultConvention(cc ir.CallConv) convention {
	if cc.IsShader() || cc.IsGfx() {
		return convention{sgprEnd: 44, vgprEnd: 136}
	}
	return convention{vgprEnd: 32}
}

// next returns the register for the next dword or, if that is 0, its offset on the stack.
func (c *convention) next(scalar bool) (mir.Reg, int) {
	if c.reservesInputs && c.sgpr == 4 {
		c.sgpr = 16
	}
	switch {
	case scalar && c.sgpr < c.sgprEnd:
		c.sgpr++
		return mir.SGPRs(c.sgpr-1, 1), 0
	case c.vgpr < c.vgprEnd && !(scalar && c.isStrict):
		c.vgpr++
		return mir.VGPRs(c.vgpr-1, 1), 0
	}
	return 0, c.reserve(4, 4)
}

func (c *convention) reserve(size, align uint64) (offset int) {
	offset = int(ir.AlignUp(uint64(c.stack), max(align, 4)))
	c.stack = offset + int(ir.AlignUp(size, 4))
	return offset
}

// packs reports whether a vector's elements share or fill dwords. Otherwise each travels by itself.
func (p *Pass) packs(t mir.Type) bool {
	return !t.IsVector() || t.Elem().Bits()%32 == 0 || t.Elem() == mir.S16 && p.t.Has(target.Insts16Bit)
}

// travelsAsFloat reports whether an f16 is passed as f32, as it is where there are no f16 instructions.
func (p *Pass) travelsAsFloat(leaf ir.Type) bool {
	return p.module.Scalar(leaf) == ir.Half && !p.t.Has(target.Insts16Bit)
}

func (p *Pass) dwordsOf(t ir.Type) (count int) {
	p.eachLeaf(t, 0, func(leaf ir.Type, _ uint64) {
		if t := p.typeOf(leaf); p.packs(t) {
			count += t.Dwords()
		} else {
			count += t.Lanes() * t.Elem().Dwords()
		}
	})
	return count
}

// toDwords appends the dwords in which a value travels.
func (p *Pass) toDwords(dwords []mir.Reg, leaf ir.Type, x mir.Reg, attrs ir.ParamAttrs) []mir.Reg {
	t := p.F.TypeOf(x)
	if !p.packs(t) {
		for _, element := range p.elements(x) {
			dwords = p.toDwords(dwords, leaf, element, attrs)
		}
		return dwords
	}
	extend := isa.G_ANYEXT
	switch {
	case p.travelsAsFloat(leaf):
		return append(dwords, p.Value(isa.G_FPEXT, mir.S32, x))
	case t.Bits()%32 == 0:
		return append(dwords, p.split(p.cast(mir.Dwords(t.Dwords()), x), mir.S32)...)
	case attrs.Has(ir.SignExt):
		extend = isa.G_SEXT
	case attrs.Has(ir.ZeroExt) || t == mir.S1:
		extend = isa.G_ZEXT
	}
	return append(dwords, p.split(p.resize(extend, 32*t.Dwords(), p.cast(mir.Scalar(t.Bits()), x)), mir.S32)...)
}

// fromDwords rebuilds a value from the dwords that next gives.
func (p *Pass) fromDwords(leaf ir.Type, t mir.Type, attrs ir.ParamAttrs, next func() mir.Reg) mir.Reg {
	if !p.packs(t) {
		elements := make([]mir.Reg, t.Lanes())
		for i := range elements {
			elements[i] = p.fromDwords(leaf, t.Elem(), ir.ParamAttrs{}, next)
		}
		return p.vector(elements)
	}
	dwords := make([]mir.Reg, t.Dwords())
	for i := range dwords {
		dwords[i] = next()
	}
	switch {
	case p.travelsAsFloat(leaf):
		return p.Value(isa.G_FPTRUNC, t, dwords[0])
	case t.Bits()%32 == 0 && len(dwords) > 2:
		return p.cast(t, p.vector(dwords))
	case t.Bits() < 32 && attrs.Has(ir.SignExt):
		dwords[0] = p.ValueOf(isa.G_ASSERT_SEXT, mir.S32, mir.Use(dwords[0]), mir.Imm(int64(t.Bits())))
	case t.Bits() < 32 && attrs.Has(ir.ZeroExt):
		dwords[0] = p.atMost(dwords[0], 1<<t.Bits()-1)
	}
	return p.cast(t, p.resize(isa.G_ANYEXT, t.Bits(), p.joinDwords(dwords)))
}

func (p *Pass) joinDwords(dwords []mir.Reg) mir.Reg {
	if len(dwords) == 1 {
		return dwords[0]
	}
	if 32*len(dwords) > mir.MaxBits {
		p.unsupported("an argument of this size")
	}
	return p.Value(isa.G_MERGE_VALUES, mir.Scalar(32*len(dwords)), dwords...)
}

// assemble rebuilds all the leaves of a value.
func (p *Pass) assemble(t ir.Type, attrs ir.ParamAttrs, next func() mir.Reg) (regs []mir.Reg) {
	p.eachLeaf(t, 0, func(leaf ir.Type, _ uint64) {
		regs = append(regs, p.fromDwords(leaf, p.typeOf(leaf), attrs, next))
	})
	return regs
}

// disassemble visits the dwords of all the leaves of a value.
func (p *Pass) disassemble(t ir.Type, regs []mir.Reg, attrs ir.ParamAttrs, visit func(leaf ir.Type, dword mir.Reg)) {
	p.eachLeaf(t, 0, func(leaf ir.Type, _ uint64) {
		for _, dword := range p.toDwords(nil, leaf, regs[0], attrs) {
			visit(leaf, dword)
		}
		regs = regs[1:]
	})
}

// returnsInMemory reports whether a result is too large for registers. Its address is then a first argument.
func (p *Pass) returnsInMemory(cc ir.CallConv, result ir.Type) bool {
	return !cc.IsShader() && p.dwordsOf(result) > resultConvention(cc).vgprEnd
}

func (p *Pass) byValue(kind mir.FrameKind, c *convention, attrs ir.ParamAttrs) mir.FrameObject {
	size, align := p.module.SizeOf(attrs.Type), attrs.Align
	if align == 0 {
		align = p.module.AlignOf(attrs.Type)
	}
	if size > uint64(p.t.MaxScratch()) {
		p.unsupported("a byval argument over the limit of scratch")
	}
	return mir.FrameObject{Kind: kind, Size: uint32(size), Align: uint32(max(align, 4)), Offset: uint32(c.reserve(size, align))}
}

// transfer is a value and the physical register that it must be in.
type transfer struct{ value, to mir.Reg }

// send copies values into their registers, which the instruction that follows must then read.
func (p *Pass) send(transfers []transfer) []mir.Operand {
	reads := make([]mir.Operand, len(transfers))
	for i, t := range transfers {
		p.Copy(t.to, mir.Use(t.value))
		reads[i] = mir.ImplicitUse(t.to)
	}
	return reads
}
