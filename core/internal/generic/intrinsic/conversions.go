package intrinsic

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

var conversionRows = []direct{
	{"cvt.pkrtz", isa.V_CVT_PKRTZ_F16_F32_e64, "01"},
	{"cvt.pknorm.i16", isa.V_CVT_PKNORM_I16_F32_e64, "01"},
	{"cvt.pknorm.u16", isa.V_CVT_PKNORM_U16_F32_e64, "01"},
	{"cvt.pk.i16", isa.V_CVT_PK_I16_I32_e64, "01"},
	{"cvt.pk.u16", isa.V_CVT_PK_U16_U32_e64, "01"},
	{"cvt.pk.u8.f32", isa.V_CVT_PK_U8_F32_e64, "012"},
	{"cvt.off.f32.i4", isa.V_CVT_OFF_F32_I4_e64, "0"},
	{"cvt.sr.f16.f32", isa.V_CVT_SR_F16_F32_e64, "o01W"},
	{"cvt.sr.bf16.f32", isa.V_CVT_SR_BF16_F32_e64, "o01W"},
	{"cvt.f32.fp8", isa.V_CVT_F32_FP8_sdwa, "0S"},
	{"cvt.f32.fp8", isa.V_CVT_F32_FP8_OP_SEL_e64, "0s"},
	{"cvt.pk.f32.fp8", isa.V_CVT_PK_F32_FP8_sdwa, "0T"},
	{"cvt.pk.f32.fp8", isa.V_CVT_PK_F32_FP8_OP_SEL_e64, "0w"},
	{"cvt.pk.fp8.f32", isa.V_CVT_PK_FP8_F32_e64, "01oW"},
	{"cvt.sr.fp8.f32", isa.V_CVT_SR_FP8_F32_e64, "01oB"},
	{"cvt.sr.fp8.f32", isa.V_CVT_SR_FP8_F32_gfx12_e64, "01os"},
	{"cvt.f32.bf8", isa.V_CVT_F32_BF8_sdwa, "0S"},
	{"cvt.f32.bf8", isa.V_CVT_F32_BF8_OP_SEL_e64, "0s"},
	{"cvt.pk.f32.bf8", isa.V_CVT_PK_F32_BF8_sdwa, "0T"},
	{"cvt.pk.f32.bf8", isa.V_CVT_PK_F32_BF8_OP_SEL_e64, "0w"},
	{"cvt.pk.bf8.f32", isa.V_CVT_PK_BF8_F32_e64, "01oW"},
	{"cvt.sr.bf8.f32", isa.V_CVT_SR_BF8_F32_e64, "01oB"},
	{"cvt.sr.bf8.f32", isa.V_CVT_SR_BF8_F32_gfx12_e64, "01os"},
}

// scaledConversions gives the arguments of the cvt.scalef32 family, by the start of the rest of the name.
// The name is that of the instruction.
var scaledConversions = [...]struct{ prefix, args string }{
	{"f32.", "01b"},
	{"f16.", "o01bW"},
	{"pk.f32.fp4", "01b"}, {"pk.f16.fp4", "01b"}, {"pk.bf16.fp4", "01b"},
	{"pk.f32.", "01w"}, {"pk.f16.", "01w"}, {"pk.bf16.", "01w"},
	{"pk.fp4.f32", "o012B"}, {"pk.fp4.", "o01B"},
	{"pk.fp8.f32", "o012W"}, {"pk.bf8.f32", "o012W"}, {"pk.", "o01W"},
	{"pk32.", "01"}, {"2xpk16.", "012"},
	{"sr.pk32.", "012"}, {"sr.", "o012B"},
}

func (c *call) conversion() bool {
	if rest, ok := strings.CutPrefix(c.name, "cvt.scalef32."); ok {
		for _, shape := range scaledConversions {
			if strings.HasPrefix(rest, shape.prefix) {
				return c.fromSpellings(shape.args, "_e64")
			}
		}
	}
	row := c.choose(conversionRows)
	if row == nil {
		return false
	}
	// A constant in a 16-bit source has no high half to select, so the half is chosen here.
	if row.args == "0w" {
		half := c.Op(isa.G_TRUNC, mir.S16, c.Shift(isa.G_LSHR, c.argAs(0, mir.S32), 16*int(c.flag(1))))
		c.finish(c.compute(row.op, mir.V2S32, half))
		return true
	}
	c.finishWith(c.build(row.op, row.args, c.arg))
	return true
}
