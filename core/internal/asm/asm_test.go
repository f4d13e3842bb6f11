package asm

import (
	"encoding/binary"
	"math"
	"reflect"
	"strings"
	"testing"
)

func parse(t *testing.T, text, cpu string) *Program {
	t.Helper()
	p, failure := Parse(text, Options{CPU: cpu})
	if failure != nil {
		t.Fatal(failure)
	}
	return p
}

func TestOperands(t *testing.T) {
	in := parse(t, "v_fma_f16 v1.h, -|v[2]|, neg(0.5), -(2+1) op_sel:[0, 1] clamp ; a comment\r\n", "gfx1100").Insts[0]
	want := []Operand{
		{Kind: Register, Reg: V0 + 1, Count: 1, High: true},
		{Kind: Register, Reg: V0 + 2, Count: 1, Neg: true, Abs: true},
		{Kind: Real, Value: int64(math.Float64bits(0.5)), Neg: true},
		{Kind: Integer, Value: -3},
	}
	if !reflect.DeepEqual(in.Operands, want) || !reflect.DeepEqual(in.List("op_sel"), []string{"0", "1"}) || !in.Has("clamp") {
		t.Errorf("got %+v", in)
	}
}

func TestOpcodesAreTheSameOnEveryGeneration(t *testing.T) {
	for cpu, mnemonic := range map[string]string{"gfx600": "v_add_i32_e32", "gfx803": "v_add_u32_sdwa", "gfx1200": "v_add_co_u32"} {
		if got := parse(t, mnemonic, cpu).Insts[0].Opcode; got != "v_add_co_u32" {
			t.Errorf("%s on %s is %s", mnemonic, cpu, got)
		}
	}
}

const linked = `
	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-"
"k x":
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, table@rel32@lo+4
	s_addc_u32 s5, s5, table@rel32@hi+12
	s_add_u32 s6, s6, v0@gotpcrel32@lo+4
	s_add_u32 s6, s6, missing@rel32@lo+4
	.section .rodata,"a",@progbits
	.byte 1
	.p2align 3
table:	.quad v0+2
	.asciz "a;\001"
	.amdhsa_kernel "k x"
		.amdhsa_next_free_vgpr max(totalnumvgprs(k.agprs, k.vgprs), 1)
		.amdhsa_next_free_sgpr 10+extrasgprs(1, 0, 0)
	.end_amdhsa_kernel
	.comm v0,8,4
	.set k.vgprs, max(5, later)
	.set k.agprs, 1|2*2
	later = 3
	.amdgpu_metadata
amdhsa.kernels:
  - .args:
      - .name:           'it''s'
        .offset:         8
        .size:           4
        .value_kind:     by_value
    .reqd_workgroup_size:
      - 4
      - 2
      - 1
    .symbol:         'k x.kd'
amdhsa.version:
  - 1
	.end_amdgpu_metadata
`

func TestLinking(t *testing.T) {
	p := parse(t, linked, "")
	pc := p.Insts[1].Address
	if got := pc + uint64(p.Insts[1].Operands[2].Value|p.Insts[2].Operands[2].Value<<32); got != ConstantAddress+8 {
		t.Errorf("the relocation leads to %#x", got)
	}
	if got := binary.LittleEndian.Uint64(p.Constants[8:]); got != VariableAddress+2 || string(p.Constants[16:20]) != "a;\x01\x00" {
		t.Errorf("the constants are %q", p.Constants)
	}
	entry := uint32(p.Insts[3].Address) + uint32(p.Insts[3].Operands[2].Value)
	if got := binary.LittleEndian.Uint64(p.Constants[entry:]); got != VariableAddress {
		t.Errorf("the table of addresses holds %#x", got)
	}
	if problem := p.Insts[4].Problem; problem == nil || problem.Text != "missing is not defined in this module" {
		t.Errorf("the problem is %v", problem)
	}
	k := p.Kernels[0]
	if k.Field("next_free_vgpr", 0) != 13 || k.Field("next_free_sgpr", 0) != 12 {
		t.Errorf("the descriptor is %v", k.Fields)
	}
	want := &Metadata{name: "k x", Args: []Arg{{Name: "it's", Kind: "by_value", Offset: 8, Size: 4}}, RequiredWorkgroup: []int{4, 2, 1}}
	if !reflect.DeepEqual(k.Metadata, want) {
		t.Errorf("the metadata is %+v", k.Metadata)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"v_mov_b32 v256, 0":  "no register v256",
		"v_mov_b32 v[0, 0":   "expected ']'",
		"a:\na:":             "defined twice",
		".macro m":           "does not read the directive .macro",
		".amdhsa_kernel k":   "cut short",
		".data\n.zero 1<<40": "limit",
		".data\ns_endpgm":    "outside a code section",
		"s_mov_b32 s0, " + strings.Repeat("(", 1000): "limit",
		"a = b\nb = a\ns_mov_b32 s0, a":              "refers to itself",
	} {
		if _, failure := Parse(text, Options{CPU: "gfx900"}); failure == nil || !strings.Contains(failure.Text, want) || failure.Pos == 0 {
			t.Errorf("%.40q: got %+v, want %q", text, failure, want)
		}
	}
}

func TestGFX12HasTheInstructionsOfRegisterHalves(t *testing.T) {
	p, failure := Parse("v_mov_b16_e32 v1.l, v0.h\nv_swap_b16 v0.l, v1.l\ns_store_dword s0, s[2:3], 0", Options{CPU: "gfx1200"})
	if failure != nil || p.Insts[0].Problem != nil || p.Insts[1].Problem != nil || !p.Insts[0].Operands[1].High {
		t.Fatalf("got %+v, %v", p, failure)
	}
	if problem := p.Insts[2].Problem; problem == nil || !strings.Contains(problem.Text, "s_store_dword on gfx1200") {
		t.Errorf("an unknown instruction gives %v", problem)
	}
}
