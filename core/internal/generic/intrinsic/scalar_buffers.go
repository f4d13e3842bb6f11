package intrinsic

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// scalarBufferLoads lists the loads, narrowest first.
var scalarBufferLoads = [...]isa.Op{
	isa.S_BUFFER_LOAD_U8_IMM, isa.S_BUFFER_LOAD_U16_IMM, isa.S_BUFFER_LOAD_DWORD_IMM, isa.S_BUFFER_LOAD_DWORDX2_IMM,
	isa.S_BUFFER_LOAD_DWORDX3_IMM, isa.S_BUFFER_LOAD_DWORDX4_IMM, isa.S_BUFFER_LOAD_DWORDX8_IMM, isa.S_BUFFER_LOAD_DWORDX16_IMM,
}

// scalarBufferLoad becomes vector loads later, if its offset turns out to be divergent.
func (c *call) scalarBufferLoad() {
	t, i := c.resultType(), 0
	c.check(t.Bits() <= 512)
	for int(scalarBufferLoads[i].Desc().Bytes)*8 < t.Bits() || i > 1 && !scalarBufferLoads[i].On(c.F.Target) {
		i++
	}
	op, offset := scalarBufferLoads[i], c.argAs(1, mir.S32)
	operands := []mir.Operand{c.def(mir.Dwords(int(op.Desc().Operands[0].Dwords))), mir.Use(c.argAs(0, mir.Dwords(4)))}
	base, constant := c.constantPart(offset)
	fits := constant >= 0 && c.F.Target.SMEMOffsets().Contains(constant)
	switch {
	case fits && base == 0:
	case fits && constant != 0 && c.has(target.ScalarOffsetAndImm) && c.cannotWrap(offset, base):
		op, operands = op.In(isa.FormSGPRImm), append(operands, mir.Use(base))
	default:
		op, operands = op.In(isa.FormSGPR), append(operands, mir.Use(offset))
	}
	in := c.machine(op, operands...).Set(isa.CPol, c.cachePolicy(c.imm(2)))
	if op.Index(isa.Offset) >= 0 {
		in.Set(isa.Offset, constant/c.F.Target.SMEMOffsetUnit())
	}
	m := mir.Mem{Size: uint32(op.Desc().Bytes), Align: 4, Flags: mir.MemInvariant | mir.MemDereferenceable, Space: target.BufferResourceSpace}
	c.finish(c.fromDwords(t, c.dwords(nil, c.value(c.describeAccess(in, m)))[:t.Dwords()]))
}

// cannotWrap reports whether a sum of a base and a constant is the same in more than 32 bits, as the scalar unit adds.
func (c *call) cannotWrap(sum, base mir.Reg) bool {
	def := c.F.DefOf(sum)
	return def.Op == isa.G_OR || def.Flags&mir.NoUnsignedWrap != 0 || c.Known.NonNegative(base)
}
