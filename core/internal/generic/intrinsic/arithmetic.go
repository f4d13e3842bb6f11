package intrinsic

import (
	"math"
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

var arithmeticRows = []direct{
	{"rcp", isa.V_RCP_F32_e64, "0"},
	{"rcp", isa.V_RCP_F64_e64, "0"},
	{"rcp", isa.V_RCP_F16_e64, "0"},
	{"rsq", isa.V_RSQ_F32_e64, "0"},
	{"rsq", isa.V_RSQ_F64_e64, "0"},
	{"rsq", isa.V_RSQ_F16_e64, "0"},
	{"sqrt", isa.V_SQRT_F32_e64, "0"},
	{"sqrt", isa.V_SQRT_F64_e64, "0"},
	{"sqrt", isa.V_SQRT_F16_e64, "0"},
	{"fract", isa.V_FRACT_F32_e64, "0"},
	{"fract", isa.V_FRACT_F64_e64, "0"},
	{"fract", isa.V_FRACT_F16_e64, "0"},
	{"exp2", isa.V_EXP_F32_e64, "0"},
	{"exp2", isa.V_EXP_F16_e64, "0"},
	{"log", isa.V_LOG_F32_e64, "0"},
	{"log", isa.V_LOG_F16_e64, "0"},
	{"sin", isa.V_SIN_F32_e64, "0"},
	{"sin", isa.V_SIN_F16_e64, "0"},
	{"cos", isa.V_COS_F32_e64, "0"},
	{"cos", isa.V_COS_F16_e64, "0"},
	{"frexp.mant", isa.V_FREXP_MANT_F32_e64, "0"},
	{"frexp.mant", isa.V_FREXP_MANT_F64_e64, "0"},
	{"frexp.mant", isa.V_FREXP_MANT_F16_e64, "0"},
	{"div.fixup", isa.V_DIV_FIXUP_F32_e64, "012"},
	{"div.fixup", isa.V_DIV_FIXUP_F64_e64, "012"},
	{"div.fixup", isa.V_DIV_FIXUP_F16_e64, "012"},
	{"class", isa.V_CMP_CLASS_F32_e64, "01"},
	{"class", isa.V_CMP_CLASS_F64_e64, "01"},
	{"class", isa.V_CMP_CLASS_F16_e64, "01"},
	{"fmed3", isa.V_MED3_F32_e64, "012"},
	{"fmed3", isa.V_MED3_F16_e64, "012"},
	{"fmad.ftz", isa.V_MAD_F32_e64, "012"},
	{"fmad.ftz", isa.V_MAD_F16_e64, "012"},
	{"rsq.clamp", isa.V_RSQ_CLAMP_F32_e64, "0"},
	{"rsq.clamp", isa.V_RSQ_CLAMP_F64_e64, "0"},
	{"frexp.exp", isa.V_FREXP_EXP_I32_F32_e64, "0"},
	{"frexp.exp", isa.V_FREXP_EXP_I32_F64_e64, "0"},
	{"frexp.exp", isa.V_FREXP_EXP_I16_F16_e64, "0"},
	{"rcp.legacy", isa.V_RCP_LEGACY_F32_e64, "0"},
	{"rsq.legacy", isa.V_RSQ_LEGACY_F32_e64, "0"},
	{"log.clamp", isa.V_LOG_CLAMP_F32_e64, "0"},
	{"fmul.legacy", isa.V_MUL_LEGACY_F32_e64, "01"},
	{"fma.legacy", isa.V_FMA_LEGACY_F32_e64, "012"},
	{"trig.preop", isa.V_TRIG_PREOP_F64_e64, "01"},
	{"cubeid", isa.V_CUBEID_F32_e64, "012"},
	{"cubesc", isa.V_CUBESC_F32_e64, "012"},
	{"cubetc", isa.V_CUBETC_F32_e64, "012"},
	{"cubema", isa.V_CUBEMA_F32_e64, "012"},

	{"mul.i24", isa.V_MUL_I32_I24_e64, "01"},
	{"mul.u24", isa.V_MUL_U32_U24_e64, "01"},
	{"mulhi.i24", isa.V_MUL_HI_I32_I24_e64, "01"},
	{"mulhi.u24", isa.V_MUL_HI_U32_U24_e64, "01"},
	{"ubfe", isa.V_BFE_U32_e64, "012"},
	{"sbfe", isa.V_BFE_I32_e64, "012"},
	{"sffbh", isa.V_FFBH_I32_e64, "0"},
	{"alignbyte", isa.V_ALIGNBYTE_B32_e64, "012"},
	{"perm", isa.V_PERM_B32_e64, "012"},
	{"lerp", isa.V_LERP_U8_e64, "012"},
	{"sad.u8", isa.V_SAD_U8_e64, "012"},
	{"sad.hi.u8", isa.V_SAD_HI_U8_e64, "012"},
	{"sad.u16", isa.V_SAD_U16_e64, "012"},
	{"msad.u8", isa.V_MSAD_U8_e64, "012"},
	{"qsad.pk.u16.u8", isa.V_QSAD_PK_U16_U8_e64, "012"},
	{"mqsad.pk.u16.u8", isa.V_MQSAD_PK_U16_U8_e64, "012"},
	{"mqsad.u32.u8", isa.V_MQSAD_U32_U8_e64, "012"},
	{"bitop3", isa.V_BITOP3_B32_e64, "012t"},
	{"bitop3", isa.V_BITOP3_B16_e64, "012t"},
	{"prng.b32", isa.V_PRNG_B32_e64, "0"},
	{"ashr.pk.i8.i32", isa.V_ASHR_PK_I8_I32_e64, "012"},
	{"ashr.pk.u8.i32", isa.V_ASHR_PK_U8_I32_e64, "012"},

	{"fdot2", isa.V_DOT2_F32_F16, "012c"},
	{"fdot2.f32.bf16", isa.V_DOT2_F32_BF16, "012c"},
	{"fdot2c.f32.bf16", isa.V_DOT2C_F32_BF16_e64, "012c"},
	{"fdot2.f16.f16", isa.V_DOT2_F16_F16_e64, "012"},
	{"fdot2.bf16.bf16", isa.V_DOT2_BF16_BF16_e64, "012"},
	{"sdot2", isa.V_DOT2_I32_I16, "012c"},
	{"udot2", isa.V_DOT2_U32_U16, "012c"},
	{"sdot4", isa.V_DOT4_I32_I8, "012c"},
	{"udot4", isa.V_DOT4_U32_U8, "012c"},
	{"sdot8", isa.V_DOT8_I32_I4, "012c"},
	{"udot8", isa.V_DOT8_U32_U4, "012c"},
	{"sudot4", isa.V_DOT4_I32_IU8, "n0N12c"},
	{"sudot8", isa.V_DOT8_I32_IU4, "n0N12c"},
	{"dot4.f32.fp8.fp8", isa.V_DOT4_F32_FP8_FP8, "012"},
	{"dot4.f32.fp8.bf8", isa.V_DOT4_F32_FP8_BF8, "012"},
	{"dot4.f32.bf8.fp8", isa.V_DOT4_F32_BF8_FP8, "012"},
	{"dot4.f32.bf8.bf8", isa.V_DOT4_F32_BF8_BF8, "012"},
}

var arithmeticExpansions = []expansion{
	{"div.scale", (*call).divisionScale, 0},
	{"div.fmas", (*call).divisionStep, 0},
	{"fdiv.fast", (*call).fastDivision, 0},
	{"clmul", (*call).carrylessProduct, 0},
}

func (c *call) arithmetic() bool {
	return c.substitute() || c.fromRows(arithmeticRows) || c.fromExpansions(arithmeticExpansions)
}

// substitute handles the calls that are better as generic operations, which can be folded and can run
// on the scalar unit, and those whose own instruction the target lacks.
func (c *call) substitute() bool {
	switch c.name {
	case "class":
		classes, ok := c.ConstOf(c.arg(1))
		if ok {
			c.finish(c.OpOf(isa.G_IS_FPCLASS, mir.S1, mir.Use(c.float(0)), mir.Imm(classes&0x3ff)))
		}
		return ok
	case "ubfe", "sbfe":
		return c.constantField()
	case "mul.i24", "mul.u24":
		return c.resultType() == mir.S64 && c.wideProduct()
	case "sdot4", "sdot8":
		return c.has(target.GFX11Insts) && c.signedDot()
	case "rsq.clamp":
		return !isa.V_RSQ_CLAMP_F32_e64.On(c.F.Target) && c.clampedRoot()
	case "fmed3":
		return c.resultType() == mir.S16 && !c.has(target.Med3F16) && c.halfMedian()
	}
	return false
}

// byPrecision picks the float or the double form of an instruction, by the call's result.
func (c *call) byPrecision(float, double isa.Op) (isa.Op, mir.Type) {
	if c.resultType() == mir.S64 {
		return double, mir.S64
	}
	return float, mir.S32
}

func (c *call) constantField() bool {
	from, fixedFrom := c.ConstOf(c.arg(1))
	width, fixedWidth := c.ConstOf(c.arg(2))
	if !fixedFrom || !fixedWidth {
		return false
	}
	extract, down := isa.G_UBFX, isa.G_LSHR
	if c.name == "sbfe" {
		extract, down = isa.G_SBFX, isa.G_ASHR
	}
	// The hardware reads five bits of each.
	switch x, from, width := c.argAs(0, mir.S32), int(from&31), int(width&31); {
	case width == 0:
		c.finish(c.Int(0))
	case from+width >= 32:
		c.finish(c.Shift(down, x, from))
	default:
		c.finish(c.Same(extract, x, c.Int(from), c.Int(width)))
	}
	return true
}

func (c *call) wideProduct() bool {
	low, high := isa.V_MUL_U32_U24_e64, isa.V_MUL_HI_U32_U24_e64
	if strings.HasSuffix(c.name, "i24") {
		low, high = isa.V_MUL_I32_I24_e64, isa.V_MUL_HI_I32_I24_e64
	}
	x, y := c.argAs(0, mir.S32), c.argAs(1, mir.S32)
	c.finish(c.Join(mir.S64, c.compute(low, mir.S32, x, y), c.compute(high, mir.S32, x, y)))
	return true
}

// signedDot uses the instruction whose sources each say whether they are signed.
func (c *call) signedDot() bool {
	op := isa.V_DOT4_I32_IU8
	if c.name == "sdot8" {
		op = isa.V_DOT8_I32_IU4
	}
	c.check(c.fits(op, "012c"))
	in := c.build(op, "012c", c.arg)
	setField(in, 'n', 1)
	setField(in, 'N', 1)
	c.finishWith(in)
	return true
}

func (c *call) clampedRoot() bool {
	op, t := c.byPrecision(isa.V_RSQ_F32_e64, isa.V_RSQ_F64_e64)
	largest := c.Const(t, int64(math.Float32bits(math.MaxFloat32)))
	if t == mir.S64 {
		largest = c.Const(t, int64(math.Float64bits(math.MaxFloat64)))
	}
	root := c.Same(isa.G_FMINNUM, c.compute(op, t, c.argAs(0, t)), largest)
	c.finish(c.Same(isa.G_FMAXNUM, root, c.Same(isa.G_FNEG, largest)))
	return true
}

func (c *call) halfMedian() bool {
	var floats [3]mir.Reg
	for i := range floats {
		floats[i] = c.Op(isa.G_FPEXT, mir.S32, c.argAs(i, mir.S16))
	}
	c.finish(c.Op(isa.G_FPTRUNC, mir.S16, c.compute(isa.V_MED3_F32_e64, mir.S32, floats[:]...)))
	return true
}

func (c *call) divisionScale() {
	op, t := c.byPrecision(isa.V_DIV_SCALE_F32_e64, isa.V_DIV_SCALE_F64_e64)
	numerator, denominator := c.argAs(0, t), c.argAs(1, t)
	chosen := denominator
	if c.flag(2) != 0 {
		chosen = numerator
	}
	c.check(len(c.results) == 2)
	c.finishWith(c.machine(op, c.def(t), c.def(mir.S1), mir.Use(chosen), mir.Use(denominator), mir.Use(numerator)))
}

func (c *call) divisionStep() {
	op, t := c.byPrecision(isa.V_DIV_FMAS_F32_e64, isa.V_DIV_FMAS_F64_e64)
	x, y, z := mir.Use(c.argAs(0, t)), mir.Use(c.argAs(1, t)), mir.Use(c.argAs(2, t))
	c.finish(c.value(c.machine(op, c.def(t), x, y, z, mir.ImplicitUse(c.argAs(3, mir.S1)))))
}

func (c *call) fastDivision() {
	c.finish(c.Flagged(mir.LowAccuracy, isa.G_FDIV, c.argAs(0, mir.S32), c.argAs(1, mir.S32)))
}

// carrylessProduct is long multiplication with xor in the place of addition.
func (c *call) carrylessProduct() {
	t := c.resultType()
	element, bits := t.Elem(), t.Elem().Bits()
	c.check(element.IsScalar())
	if bits > 128 {
		c.fail("takes integers within the limit of 128 bits")
	}
	results := c.Split(nil, element, c.argAs(0, t))
	for i, y := range c.Split(nil, element, c.argAs(1, t)) {
		product := c.Const(element, 0)
		for bit := range bits {
			chosen := c.Shift(isa.G_ASHR, c.Shift(isa.G_SHL, y, bits-1-bit), bits-1)
			product = c.Same(isa.G_XOR, product, c.Same(isa.G_AND, c.Shift(isa.G_SHL, results[i], bit), chosen))
		}
		results[i] = product
	}
	c.finish(c.Join(t, results...))
}
