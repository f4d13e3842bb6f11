package fold

import (
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/mir/text"
	"github.com/gfxc/gfxc/core/internal/mir/verify"
	"github.com/gfxc/gfxc/core/internal/target"
)

const inputs = "%v:vgpr_32 = COPY $vgpr0 | %w:vgpr_32 = COPY $vgpr1 | %s:sreg_32 = COPY $sgpr0 | %t:sreg_32 = COPY $sgpr1 | "

// folded returns the instructions, without classes and implicit operands, that are left of a body whose result is %r.
func folded(t *testing.T, cpu, body string) string {
	processor, _ := target.New("", cpu, "")
	lines := strings.ReplaceAll(inputs+body+" | S_ENDPGM 0, implicit %r", " | ", "\n    ")
	file := text.Split("name: f\nstack:\n  - { id: 0, size: 4 }\nbody: |\n  bb.0:\n    " + lines + "\n")
	f := new(mir.Func)
	f.Reset("f", processor, mir.Options{})
	new(text.Reader).Read(file, &file.Functions[0], f)
	var verifier verify.Verifier
	verifier.Baseline(f)
	new(Pass).Run(f)
	new(DeadCode).Run(f)
	if fault := verifier.Run(f); fault != nil {
		t.Error(fault)
	}
	var left []string
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			line, _, _ := strings.Cut(text.InstrString(f, in), ", implicit")
			line, _, _ = strings.Cut(line, " ::")
			if _, computed, ok := strings.Cut(line, " = "); ok {
				line = computed
			}
			if !strings.HasPrefix(line, "COPY $") && !in.IsTerminator() {
				left = append(left, line)
			}
		}
	}
	return strings.Join(left, " | ")
}

func TestFolds(t *testing.T) {
	const literal = "%k:vgpr_32 = V_MOV_B32_e32 1000 | "
	const copies = "%a:vgpr_32 = COPY %s | %b:vgpr_32 = COPY %t | "
	const loop = "S_BRANCH %bb.1 | bb.1: | %i:sreg_32 = PHI %s, %bb.0, %j, %bb.1 | %j:sreg_32 = S_MUL_I32 %i, %i | %a:vgpr_32 = COPY %j | "
	const latch = "S_CBRANCH_EXECNZ %bb.1 | S_BRANCH %bb.2 | bb.2:"
	const lds = " :: (load (s32), addrspace 3)"
	for _, c := range []struct{ name, cpu, body, want string }{
		{"inline", "gfx900", "%k:sreg_32 = S_MOV_B32 64 | %r:vgpr_32 = V_MUL_LO_U32_e64 %v, %k", "V_MUL_LO_U32_e64 %v, 64"},
		{"literal in the short form", "gfx900", literal + "%r:vgpr_32 = V_SUB_U32_e64 %v, %k, 0", "V_SUBREV_U32_e32 1000, %v"},
		{"literal in VOP3", "gfx1010", literal + "%r:vgpr_32 = V_MUL_LO_U32_e64 %v, %k", "V_MUL_LO_U32_e64 %v, 1000"},
		{"literal to an SGPR", "gfx900", literal + "%r:vgpr_32 = V_MUL_LO_U32_e64 %v, %k", "S_MOV_B32 1000 | V_MUL_LO_U32_e64 %v, %k"},
		{"literal beside an SGPR", "gfx900", literal + "%r:vgpr_32 = V_MUL_LO_U32_e64 %s, %k", "V_MOV_B32_e32 1000 | V_MUL_LO_U32_e64 %s, %k"},
		{"literal that stays anyway", "gfx900", literal + "%r:vgpr_32 = V_OR_B32_e64 %v, %k | DS_WRITE_B32_gfx9 %v, %k, 0, 0",
			"V_MOV_B32_e32 1000 | V_OR_B32_e64 %v, %k | DS_WRITE_B32_gfx9 %v, %k, 0, 0"},
		{"literal with no carry", "gfx803", literal + "%r:vgpr_32, %c:sreg_64 = V_ADD_CO_U32_e64 %v, %k, 0", "V_ADD_CO_U32_e32 1000, %v"},
		{"VCC is taken", "gfx803", literal + "$vcc = S_MOV_B64 1 | %r:vgpr_32, %c:sreg_64 = V_ADD_CO_U32_e64 %v, %k, 0 | S_NOP 0, implicit $vcc",
			"S_MOV_B32 1000 | S_MOV_B64 1 | V_ADD_CO_U32_e64 %v, %k, 0 | S_NOP 0"},
		{"literal addend", "gfx942", literal + "%r:vgpr_32 = V_FMA_F32_e64 0, %v, 0, %w, 0, %k, 0, 0", "V_FMAAK_F32 %v, %w, 1000"},
		{"literal factor", "gfx900", literal + "%r:vgpr_32 = V_MAD_F32_e64 0, %k, 0, %v, 0, %w, 0, 0", "V_MADMK_F32 %v, 1000, %w"},
		{"packed splat", "gfx900", "%k:sreg_32 = S_MOV_B32 1006648320 | %r:vgpr_32 = V_PK_ADD_F16 8, %v, 8, %k, 0, 0, 0, 0, 0",
			"V_PK_ADD_F16 8, %v, 0, 15360, 0, 0, 0, 0, 0"},
		{"double from halves", "gfx900", "%l:sreg_32 = S_MOV_B32 0 | %h:sreg_32 = S_MOV_B32 1072693248 | " +
			"%k:sreg_64 = REG_SEQUENCE %l, %subreg.sub0, %h, %subreg.sub1 | %r:vreg_64 = V_FLOOR_F64_e64 0, %k, 0, 0",
			"V_FLOOR_F64_e64 0, 4607182418800017408, 0, 0"},
		{"half of a constant", "gfx900", "%k:sreg_64 = S_MOV_B64_IMM_PSEUDO 21474836481 | %r:vgpr_32 = V_OR_B32_e64 %k.sub1, %v", "V_OR_B32_e64 5, %v"},
		{"one bus read", "gfx900", copies + "%r:vgpr_32 = V_OR_B32_e64 %a, %b", "COPY %t | V_OR_B32_e64 %s, %b"},
		{"two bus reads", "gfx1010", copies + "%r:vgpr_32 = V_OR_B32_e64 %a, %b", "V_OR_B32_e64 %s, %t"},
		{"halves of one copy", "gfx1010", "%p:sgpr_64 = COPY $sgpr2_sgpr3 | %a:vreg_64 = COPY %p | %r:vgpr_32 = V_OR_B32_e64 %a.sub0, %a.sub1",
			"V_OR_B32_e64 %p.sub0, %p.sub1"},
		{"SGPR within its loop", "gfx900", loop + "%r:vgpr_32 = V_OR_B32_e64 %a, %v | " + latch,
			"PHI %s, %bb.0, %j, %bb.1 | S_MUL_I32 %i, %i | V_OR_B32_e64 %j, %v"},
		{"SGPR after its loop", "gfx900", loop + latch + " | %r:vgpr_32 = V_OR_B32_e64 %a, %v",
			"PHI %s, %bb.0, %j, %bb.1 | S_MUL_I32 %i, %i | COPY %j | V_OR_B32_e64 %a, %v"},
		{"frame address", "gfx942", "%p:sreg_32 = S_MOV_B32 %stack.0 | %r:vgpr_32 = SCRATCH_LOAD_DWORD_SADDR %p, 0, 0", "SCRATCH_LOAD_DWORD_SADDR %stack.0, 0, 0"},

		{"shift wraps", "gfx900", literal + "%r:vgpr_32 = V_LSHRREV_B32_e32 33, %k", "V_MOV_B32_e32 500"},
		{"64 bits", "gfx900", "%r:sreg_64 = S_LSHL_B64 -1, 40", "S_MOV_B64_IMM_PSEUDO -1099511627776"},
		{"signed field", "gfx900", "%r:vgpr_32 = V_BFE_I32_e64 48, 4, 2", "V_MOV_B32_e32 -1"},
		{"identity", "gfx900", "%a:vgpr_32 = V_AND_B32_e64 -1, %v | %r:vgpr_32 = V_XOR_B32_e64 %a, %w", "V_XOR_B32_e64 %v, %w"},
		{"SCC is read", "gfx900", "%a:sreg_32 = S_AND_B32 %s, 0 | %r:sreg_32 = S_CSELECT_B32 %a, %t", "S_AND_B32 %s, 0 | S_CSELECT_B32 %a, %t"},
		{"carry is read", "gfx900", "%a:vgpr_32, %r:sreg_64 = V_ADD_CO_U32_e64 %v, 0, 0", "V_ADD_CO_U32_e64 %v, 0, 0"},
		{"clamp is no identity", "gfx900", "%r:vgpr_32 = V_SUB_U32_e64 1, 2, 1", "V_SUB_U32_e64 1, 2, 1"},

		{"boolean", "gfx900", "S_CMP_LT_U32 %s, %t | %b:sreg_32 = S_CSELECT_B32 1, 0 | S_CMP_LG_U32 %b, 0 | %r:sreg_32 = S_CSELECT_B32 %s, 7",
			"S_CMP_LT_U32 %s, %t | S_CSELECT_B32 %s, 7"},
		{"inverted boolean", "gfx900", "S_CMP_LT_U32 %s, %t | %b:sreg_32 = S_CSELECT_B32 1, 0 | %a:sreg_32 = S_ADD_I32 %s, %t | " +
			"S_CMP_EQ_U32 %b, 0 | %r:sreg_32 = S_CSELECT_B32 %a, 7", "S_ADD_I32 %s, %t | S_CMP_GE_U32 %s, %t | S_CSELECT_B32 %a, 7"},
		{"nonzero result", "gfx900", "%a:sreg_32 = S_AND_B32 %s, %t, implicit-def dead $scc | S_CMP_LG_U32 %a, 0 | %r:sreg_32 = S_CSELECT_B32 %s, 7",
			"S_AND_B32 %s, %t | S_CSELECT_B32 %s, 7"},
		{"overflow is not nonzero", "gfx900", "%a:sreg_32 = S_ADD_I32 %s, %t | S_CMP_LG_U32 %a, 0 | %r:sreg_32 = S_CSELECT_B32 %s, 7",
			"S_ADD_I32 %s, %t | S_CMP_LG_U32 %a, 0 | S_CSELECT_B32 %s, 7"},
		{"SDWA", "gfx900", "%a:vgpr_32 = V_BFE_I32_e64 %v, 8, 8 | %b:vgpr_32 = V_OR_B32_e64 %w, %a | %r:vgpr_32 = V_LSHLREV_B32_e64 16, %b",
			"V_OR_B32_sdwa 0, %w, 16, %v, 0, 5, 0, 6, 1"},
		{"DPP with an identity", "gfx900", "%k:vgpr_32 = V_MOV_B32_e32 -1 | %a:vgpr_32 = V_MOV_B32_dpp %k, %v, 273, 15, 14, 0 | %r:vgpr_32 = V_AND_B32_e64 %w, %a",
			"V_AND_B32_dpp %w, %v, %w, 273, 15, 14, 0"},
		{"DPP across EXEC", "gfx900", "%a:vgpr_32 = V_MOV_B32_dpp %v, %v, 273, 15, 15, 1 | $exec = S_MOV_B64 1 | %r:vgpr_32 = V_AND_B32_e64 %w, %a",
			"V_MOV_B32_dpp %v, %v, 273, 15, 15, 1 | S_MOV_B64 1 | V_AND_B32_e64 %w, %a"},
		{"clamp", "gfx900", "%a:vgpr_32 = V_ADD_F32_e64 0, %v, 0, %w, 0, 0 | %r:vgpr_32 = V_MED3_F32_e64 0, %a, 0, 0, 0, 1065353216, 0, 0",
			"V_ADD_F32_e64 0, %v, 0, %w, 1, 0"},
		{"no omod in IEEE mode", "gfx900", "%a:vgpr_32 = V_ADD_F32_e64 0, %v, 0, %w, 0, 0 | %r:vgpr_32 = nsz V_ADD_F32_e64 0, %a, 0, %a, 0, 0",
			"V_ADD_F32_e64 0, %v, 0, %w, 0, 0 | nsz V_ADD_F32_e64 0, %a, 0, %a, 0, 0"},
		{"store between loads", "gfx900", "%a:vgpr_32 = DS_READ_B32_gfx9 %v, 0, 0" + lds + " | DS_WRITE_B32_gfx9 %w, %a, 0, 0 :: (store (s32), addrspace 3) | " +
			"%r:vgpr_32 = DS_READ_B32_gfx9 %v, 4, 0" + lds, "DS_READ_B32_gfx9 %v, 0, 0 | DS_WRITE_B32_gfx9 %w, %a, 0, 0 | DS_READ_B32_gfx9 %v, 4, 0"},
		{"dead cycle", "gfx900", loop + latch + " | %r:vgpr_32 = V_NOT_B32_e32 %v", "V_NOT_B32_e32 %v"},
	} {
		if got := folded(t, c.cpu, c.body); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}
