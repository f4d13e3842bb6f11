package verify

import (
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/mir/text"
	"github.com/gfxc/gfxc/core/internal/target"
)

func read(t *testing.T, body string) *mir.Func {
	t.Helper()
	gfx900, _ := target.New("", "gfx900", "")
	file := text.Split("name: f\nbody: |\n  bb.0:\n    " + strings.ReplaceAll(body, " | ", "\n    ") + "\n")
	f := new(mir.Func)
	f.Reset("f", gfx900, mir.Options{})
	new(text.Reader).Read(file, &file.Functions[0], f)
	f.Has |= mir.SSA
	return f
}

func TestFaults(t *testing.T) {
	const regs = "%0:sgpr_32 = COPY $sgpr0 | %1:sgpr_32 = COPY $sgpr1 | %2:vgpr_32 = COPY $vgpr0 | "
	for _, c := range []struct{ body, want string }{
		{regs + "%3:vgpr_32 = V_AND_B32_e64 %0, %2 | S_ENDPGM 0", ""},
		{regs + "%3:vgpr_32 = V_AND_B32_e64 %0, %0", ""},
		{regs + "%3:vgpr_32 = V_AND_B32_e64 %0, %1", "constant bus"},
		{regs + "%3:vgpr_32 = V_AND_B32_e64 1000, %2", "literals"},
		{regs + "%3:vgpr_32 = V_AND_B32_e32 %2, %0", "operand 2 is in the wrong register file"},
		{regs + "%3:vreg_64 = V_AND_B32_e64 %0, %2", "must be 1 registers wide"},
		{regs + "%3:vgpr_32 = V_LSHL_B32_e64 %0, %2", "gfx900 does not have"},
		{regs + "%3:sgpr_32 = COPY %2", "copied to a scalar"},
		{regs + "%0:sgpr_32 = COPY %1", "defined twice"},
		{regs + "%3:sgpr_32 = S_CSELECT_B32 %0, %1", "SCC is read"},
		{regs + "%3:sgpr_64 = REG_SEQUENCE %0, %subreg.sub0, %1, %subreg.sub2", "does not fit"},
		{"%1:sgpr_32 = COPY %0 | %0:sgpr_32 = COPY $sgpr0", "does not dominate"},
		{"$sgpr1_sgpr2 = S_MOV_B64 0", "not aligned"},
		{"successors: %bb.1 | S_ENDPGM 0 | bb.1: | S_ENDPGM 0", "no branch leads"},
		{regs + "S_BRANCH %bb.1 | bb.1: | %3:sgpr_32 = PHI %0, %bb.1", "no value for bb.0"},
		{"%0:_(s32) = COPY $vgpr0 | %1:_(s64) = G_ADD %0, %0", "must have the type s64"},
		{"%0:_(s32) = COPY $vgpr0 | %1:_(s16) = G_ZEXT %0", "do not suit"},
		{"%0:_(s32) = COPY $vgpr0 | %1:_(s128) = G_MERGE_VALUES %0, %0", "do not suit"},
	} {
		got := ""
		if fault := new(Verifier).Run(read(t, c.body)); fault != nil {
			got = fault.Text
		}
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s\ngot %q, want %q", c.body, got, c.want)
		}
	}
}

func TestBaselineExcusesOnlyTheInput(t *testing.T) {
	f := read(t, "%0:vgpr_32 = V_LSHL_B32_e64 1, 2 | %1:vgpr_32 = V_AND_B32_e64 %0, %0 | S_ENDPGM 0")
	var v Verifier
	v.Baseline(f)
	if fault := v.Run(f); fault != nil {
		t.Errorf("a fault of the input is reported: %v", fault)
	}
	f.Blocks[0].First.Next.Op = isa.V_LSHL_B32_e64
	if v.Run(f) == nil {
		t.Error("the same fault at another instruction is not reported")
	}
}
