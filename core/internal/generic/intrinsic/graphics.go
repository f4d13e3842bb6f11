package intrinsic

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// graphics lowers exports, interpolation, messages, and the LDS operations of geometry and ray tracing.
func (c *call) graphics() bool {
	switch c.name {
	case "exp", "exp.compr", "exp.row":
		c.export()
	case "s.sendmsg":
		c.message(isa.S_SENDMSG)
	case "s.sendmsghalt":
		c.message(isa.S_SENDMSGHALT)
	case "s.sendmsg.rtn":
		c.check(c.resultType() == mir.S32 || c.resultType() == mir.S64)
		op := [...]isa.Op{1: isa.S_SENDMSG_RTN_B32, 2: isa.S_SENDMSG_RTN_B64}[c.resultType().Dwords()]
		c.finish(c.value(c.machine(op, c.def(c.resultType()), mir.Imm(c.imm(0)&0xff))))
	case "ds.add.gs.reg.rtn":
		c.streamoutCounter(isa.DS_ADD_GS_REG_RTN)
	case "ds.sub.gs.reg.rtn":
		c.streamoutCounter(isa.DS_SUB_GS_REG_RTN)
	case "ds.bvh.stack.rtn", "ds.bvh.stack.push4.pop1.rtn":
		c.rayStack(isa.DS_BVH_STACK_RTN_B32)
	case "ds.bvh.stack.push8.pop1.rtn":
		c.rayStack(isa.DS_BVH_STACK_PUSH8_POP1_RTN_B32)
	case "ds.bvh.stack.push8.pop2.rtn":
		c.rayStack(isa.DS_BVH_STACK_PUSH8_POP2_RTN_B64)
	default:
		return c.interpolation() || c.quadInterpolation()
	}
	return true
}

func (c *call) export() {
	enabled, compressed, sources := c.imm(1)&15, c.name == "exp.compr", 4
	if compressed {
		c.requireOneOf(target.BeforeGFX11)
		sources = 2
	}
	var values [4]mir.Operand
	for i := range values {
		values[i] = mir.Use(c.Undef(mir.S32))
		if i < sources && (compressed && enabled>>(2*i)&3 != 0 || !compressed && enabled>>i&1 != 0) {
			values[i] = c.dword(2 + i)
		}
	}
	ops, last := [...]isa.Op{isa.EXP, isa.EXP_DONE}, 3+sources
	if c.name == "exp.row" {
		ops = [...]isa.Op{isa.EXP_ROW, isa.EXP_ROW_DONE}
		c.setM0(c.argAs(last, mir.S32))
	}
	in := c.machine(ops[c.flag(2+sources)], values[:]...).Set(isa.ExportTarget, c.imm(0)).Set(isa.Enable, enabled)
	if c.name != "exp.row" {
		in.Set(isa.ValidMask, c.flag(last))
	}
	if compressed {
		in.Set(isa.Compressed, 1)
	}
	c.Visit(in)
}

func (c *call) message(op isa.Op) {
	kind := mir.Imm(c.imm(0) & 0xffff)
	c.setM0(c.argAs(1, mir.S32))
	c.Visit(c.machine(op, kind))
}

func (c *call) streamoutCounter(op isa.Op) {
	c.check(c.resultType().IsScalar())
	in := c.machine(op, c.def(mir.S64), c.dword(0)).Set(isa.Offset, c.imm(1))
	c.finish(c.Resize(isa.G_ANYEXT, c.resultType(), c.value(in)))
}

func (c *call) rayStack(op isa.Op) {
	d := op.Desc()
	popped, pushed := mir.Dwords(int(d.Operands[0].Dwords)), mir.Dwords(int(d.Operands[d.Index(isa.VData1)].Dwords))
	in := c.machine(op, c.def(popped), c.def(mir.S32), c.dword(0), c.dword(1), mir.Use(c.argAs(2, pushed)))
	node := c.value(in.Set(isa.Offset, c.imm(3)))
	c.finish(node, c.Resolve(in.Reg(1)))
}

// attribute makes an instruction that reads the attribute whose channel and number are two arguments.
// The last argument is the value for M0.
func (c *call) attribute(op isa.Op, channel int, sources ...mir.Operand) *mir.Instr {
	if number := c.imm(channel + 1); number < 0 || number > 32 {
		c.fail("takes an attribute from 0 to 32")
	}
	component, number := c.imm(channel)&3, c.imm(channel+1)
	c.setM0(c.argAs(len(c.args)-1, mir.S32))
	in := c.machine(op, append([]mir.Operand{c.def(mir.S32)}, sources...)...).Set(isa.AttrChan, component).Set(isa.Attr, number)
	if op.Index(isa.High) >= 0 {
		in.Set(isa.High, c.flag(channel+2))
	}
	return in
}

// interpolation lowers what reads a primitive's parameters from LDS.
func (c *call) interpolation() bool {
	const parameterP0 = 2
	var in *mir.Instr
	switch fewBanks := c.has(target.LDSBanks16); {
	case c.name == "interp.mov":
		in = c.attribute(isa.V_INTERP_MOV_F32, 1, mir.Imm(c.imm(0)))
	case c.name == "interp.p1" && fewBanks:
		in = c.attribute(isa.V_INTERP_P1_F32_16bank, 1, c.dword(0))
	case c.name == "interp.p1":
		in = c.attribute(isa.V_INTERP_P1_F32, 1, c.dword(0))
	case c.name == "interp.p2":
		in = c.attribute(isa.V_INTERP_P2_F32, 2, c.dword(0), c.dword(1))
	case c.name == "interp.p1.f16" && fewBanks:
		p0 := c.value(c.attribute(isa.V_INTERP_MOV_F32, 1, mir.Imm(parameterP0)))
		in = c.attribute(isa.V_INTERP_P1LV_F16, 1, c.dword(0), mir.Use(p0))
	case c.name == "interp.p1.f16":
		in = c.attribute(isa.V_INTERP_P1LL_F16, 1, c.dword(0))
	case c.name == "interp.p2.f16":
		in = c.attribute(isa.V_INTERP_P2_F16, 2, c.dword(1), c.dword(0))
	case c.name == "lds.param.load":
		in = c.attribute(c.either(isa.LDS_PARAM_LOAD, isa.DS_PARAM_LOAD), 0)
	case c.name == "lds.direct.load":
		op := c.either(isa.LDS_DIRECT_LOAD, isa.DS_DIRECT_LOAD)
		c.setM0(c.argAs(0, mir.S32))
		in = c.machine(op, c.def(mir.S32))
	default:
		return false
	}
	c.check(c.resultType().Bits() <= 32)
	c.finish(c.fromDwords(c.resultType(), []mir.Reg{c.value(in)}))
	return true
}

// either returns the one of two opcodes that the target has.
func (c *call) either(first, second isa.Op) isa.Op {
	c.requireOneOf(first.Targets() | second.Targets())
	if first.On(c.F.Target) {
		return first
	}
	return second
}

// quadInterpolations work on parameters that are already in a quad's registers. The f16 ones have a
// flag that selects the high half of some sources.
var quadInterpolations = [...]struct {
	name   string
	op     isa.Op
	halves []isa.Role
}{
	{"interp.inreg.p10", isa.V_INTERP_P10_F32_inreg, nil},
	{"interp.inreg.p2", isa.V_INTERP_P2_F32_inreg, nil},
	{"interp.inreg.p10.f16", isa.V_INTERP_P10_F16_F32_inreg, []isa.Role{isa.Src0Mods, isa.Src2Mods}},
	{"interp.inreg.p2.f16", isa.V_INTERP_P2_F16_F32_inreg, []isa.Role{isa.Src0Mods}},
	{"interp.p10.rtz.f16", isa.V_INTERP_P10_RTZ_F16_F32_inreg, []isa.Role{isa.Src0Mods, isa.Src2Mods}},
	{"interp.p2.rtz.f16", isa.V_INTERP_P2_RTZ_F16_F32_inreg, []isa.Role{isa.Src0Mods}},
}

func (c *call) quadInterpolation() bool {
	for _, row := range quadInterpolations {
		if row.name != c.name {
			continue
		}
		c.check(c.resultType().Bits() <= 32)
		in := c.machine(row.op, c.def(mir.S32), c.dword(0), c.dword(1), c.dword(2))
		for _, mods := range row.halves {
			in.Set(mods, isa.ModOpSel*c.flag(3))
		}
		c.finish(c.fromDwords(c.resultType(), []mir.Reg{c.value(in)}))
		return true
	}
	return false
}
