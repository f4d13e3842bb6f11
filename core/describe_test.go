package core

import (
	"slices"
	"strings"
	"testing"
)

func TestDescribe(t *testing.T) {
	for _, c := range []struct {
		instruction, cpu string
		operand          int
		want             string
		spelling         Spelling
	}{
		{"global_load_b32 v2, v[2:3], off offset:4", "gfx1100", 2, "not used", Spelling{"GCN 5", "global_load_dword"}},
		{"\tglobal_load_dword v2, v1, s[0:1]", "gfx900", 2, "base address", Spelling{"RDNA 3", "global_load_b32"}},
		{"global_atomic_add v0, v1, v2, s[0:1] glc", "gfx900", 0, "The result", Spelling{"RDNA 3", "global_atomic_add_u32"}},
		{"v_add_f32_e32 v0, s0, v1", "gfx900", 1, "32-bit float. It may be a VGPR, an SGPR, an inline constant or a literal", Spelling{"GCN 1", "v_add_f32"}},
		{"v_dual_mul_f32 v0, v1, v2", "gfx1100", 2, "The second source", Spelling{"GCN 1", "v_mul_f32"}},
		{"s_and_not1_b32", "gfx1100", 0, "The result", Spelling{"GCN 5", "s_andn2_b32"}},
	} {
		got, err := Describe(c.instruction, c.cpu)
		if err != nil || got.Summary == "" || !strings.Contains(got.Operands[c.operand], c.want) || !slices.Contains(got.Spellings, c.spelling) {
			t.Errorf("%s: got %q, %v", c.instruction, got, err)
		}
	}
	if _, err := Describe("global_load_b32", "gfx900"); err == nil {
		t.Error("gfx900 has no such spelling")
	}
}
