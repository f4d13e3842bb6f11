package emu

import (
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
)

// smallKernel wraps code in a gfx942 kernel that takes a buffer, in s[0:1], and a count.
func smallKernel(code, fields string) string {
	return `.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"
k:
	s_load_dwordx2 s[0:1], s[0:1], 0
	s_waitcnt lgkmcnt(0)
` + code + `
	s_endpgm
.amdhsa_kernel k
	.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.amdhsa_next_free_vgpr 6
	.amdhsa_accum_offset 4
	.amdhsa_next_free_sgpr 4
	.amdhsa_group_segment_fixed_size 8
	.amdhsa_private_segment_fixed_size 8
	.amdhsa_enable_private_segment 1
` + fields + `
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
  - .args:
      - .name: out
        .offset: 0
        .size: 8
        .value_kind: global_buffer
      - .name: n
        .offset: 8
        .size: 4
        .value_kind: by_value
    .max_flat_workgroup_size: 128
    .symbol: k.kd
.end_amdgpu_metadata
`
}

const (
	smallArgs   = `"args":[{"type":"u32","buffer":[0,0]},{"type":"u32","value":1}]}`
	smallLaunch = `{"block":[1],` + smallArgs
)

func TestDescriptorBounds(t *testing.T) {
	for _, c := range []struct{ within, beyond, fields, want string }{
		{"v_mov_b32 v3, 0", "v_mov_b32 v4, 0", "", "v4 is beyond the 4 VGPRs"},
		{"v_accvgpr_write_b32 a1, 0", "v_accvgpr_write_b32 a2, 0", "", "a2 is beyond the 2 AGPRs"},
		{"s_mov_b32 s3, 0", "s_mov_b32 s4, 0", "", "s4 is beyond the 4 SGPRs"},
		{"s_nop 0", "s_mov_b64 vcc, 0", ".amdhsa_reserve_vcc 0", "vcc is beyond"},
		{"ds_write_b32 v0, v0 offset:4", "ds_write_b32 v0, v0 offset:5", "", "out of bounds of the workgroup's 8 bytes"},
		{"scratch_store_byte v0, v0, off offset:7", "scratch_store_byte v0, v0, off offset:8", "", "out of bounds of the 8 bytes"},
		{"s_load_dword s2, s[0:1], 4", "s_load_dword s2, s[0:1], 8", "", "out of bounds of argument 0 (out)"},
		{"s_trap 3", "s_trap 2", "", "the kernel traps"},
		{"s_branch .L1\n.L1:", ".L1: s_branch .L1", "", "limit"},
	} {
		l := parseLaunch(t, smallLaunch)
		mustRun(t, smallKernel(c.within, c.fields), l, Options{})
		_, fault := run(t, smallKernel(c.beyond, c.fields), l, Options{Steps: 1000})
		requireFault(t, fault, c.want)
	}
}

// stored returns what some code leaves in v1.
func stored(t *testing.T, code, fields string, options Options) uint64 {
	code += "\ns_waitcnt 0\nglobal_store_dword v0, v1, s[0:1]"
	return littleEndian(mustRun(t, smallKernel(code, fields), parseLaunch(t, smallLaunch), options)[0].Data[:4])
}

func TestStateStartsAsGarbage(t *testing.T) {
	for _, code := range []string{"", "v_mov_b32 v1, s3", "ds_read_b32 v1, v0", "scratch_load_dword v1, v0, off"} {
		if stored(t, code, "", Options{}) == 0 {
			t.Errorf("%q reads zero", code)
		}
	}
}

func TestFloatModesFollowTheDescriptor(t *testing.T) {
	const code = "v_mul_f32_e64 v1, 0.5, 3"
	for fields, want := range map[string]uint64{
		"":                               0,
		".amdhsa_float_denorm_mode_32 3": 2,
		".amdhsa_float_denorm_mode_32 3\n.amdhsa_float_round_mode_32 3": 1,
	} {
		if got := stored(t, code, fields, Options{}); got != want {
			t.Errorf("with %q the product is %d, want %d", fields, got, want)
		}
	}
}

func TestInexactErrsByOneUnit(t *testing.T) {
	for code, want := range map[string][2]uint64{
		"v_rcp_f32 v1, 0x40400000": {0x3eaaaaab, 0x3eaaaaaa},
		"v_rcp_f32 v1, 0x3fffffff": {0x3f000001, 0x3f000001},
		"v_sqrt_f32 v1, 2.0":       {0x3fb504f3, 0x3fb504f4},
		"v_rsq_f32 v1, 4.0":        {0x3f000000, 0x3f000000},
	} {
		if got := [2]uint64{stored(t, code, "", Options{}), stored(t, code, "", Options{Inexact: true})}; got != want {
			t.Errorf("%s gives %#x, want %#x", code, got, want)
		}
	}
}

func TestCycles(t *testing.T) {
	const load, add, wait = "global_load_dword v1, v0, s[0:1]\n", "v_add_u32 v2, 1, v0\n", "s_waitcnt vmcnt(0)\n"
	for code, want := range map[string]int64{
		load + wait + add: 4 + scalarLatency + 4 + vectorLatency + 4 + 4,
		load + add + wait: 4 + scalarLatency + 4 + vectorLatency + 4,
	} {
		m, fault := run(t, smallKernel(code, ""), parseLaunch(t, smallLaunch), Options{})
		if fault != nil || m.Cycles != want || m.Executed != 4 {
			t.Errorf("%q: %d cycles, want %d; %d executed; %v", code, m.Cycles, want, m.Executed, fault)
		}
	}
}

func TestLaunchErrorsNameTheArgument(t *testing.T) {
	const buffer, value = `{"type":"u32","buffer":[0]}`, `{"type":"u32","value":1}`
	withArgs := func(args ...string) string { return `{"block":[1],"args":[` + strings.Join(args, ",") + "]}" }
	for text, want := range map[string]string{
		withArgs(buffer):                                                      "argument 1 (n) is missing",
		withArgs(buffer, value, value):                                        "argument 2 is one too many",
		withArgs(value, value):                                                "argument 0 (out) is a pointer",
		withArgs(buffer, buffer):                                              "argument 1 (n) is passed by value",
		withArgs(buffer, `{"type":"f64","value":1}`):                          "argument 1 (n) has 4 bytes, but the launch gives 8",
		`{"kernel":"j","block":[1],` + smallArgs:                              `no kernel "j"; it has k`,
		`{"block":[129],` + smallArgs:                                         "limit of 128",
		`{"block":[1],"lds":65536,` + smallArgs:                               "limit of 65536",
		`{"block":[1],"grid":[2000000000,2000000000,2000000000],` + smallArgs: "limit",
	} {
		_, fault := run(t, smallKernel("", ""), parseLaunch(t, text), Options{})
		requireFault(t, fault, want)
	}
}

func TestLDSArgumentsFromLLC(t *testing.T) {
	const source = `@dynamic = external addrspace(3) global [0 x i32], align 4
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %shared, <3 x i16> %v) {
  %last = extractelement <3 x i16> %v, i32 2
  %wide = zext i16 %last to i32
  store volatile i32 %wide, ptr addrspace(3) %shared
  store volatile i32 7, ptr addrspace(3) @dynamic
  %x = load volatile i32, ptr addrspace(3) %shared
  store i32 %x, ptr addrspace(1) %out
  ret void
}`
	l := parseLaunch(t, `{"block":[1],"lds":4,"args":[{"type":"u32","buffer":[0]},{"lds":4},{"type":"u16","value":[1,2,3]}]}`)
	if got := mustRun(t, llc(t, "gfx1030", source), l, Options{})[0].Data; littleEndian(got) != 3 {
		t.Errorf("got %v", got)
	}
}

func TestPreloadedArgumentsFromLLC(t *testing.T) {
	const source = `define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i32 inreg %n) {
  store i32 %n, ptr addrspace(1) %out
  ret void
}`
	m, fault := run(t, llc(t, "gfx942", source), parseLaunch(t, smallLaunch), Options{})
	if fault != nil || littleEndian(m.Args()[0].Data) != 1 || m.Cycles >= scalarLatency {
		t.Errorf("got %v in %d cycles; %v", m.Args()[0].Data, m.Cycles, fault)
	}
}

// No text may panic the parser or the emulator, or keep them running.
func FuzzAssembly(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add(optionsFor(c.targets[0]).CPU, strings.Join(c.lines, "\n"))
	}
	for _, c := range matrixCases {
		f.Add(optionsFor(c.target).CPU, c.instruction)
	}
	f.Add("", smallKernel("global_store_dword v0, v0, s[0:1]", ""))
	l, _ := launch.Parse(smallLaunch)
	f.Fuzz(func(t *testing.T, cpu, text string) {
		program, failure := asm.Parse(text, asm.Options{CPU: cpu})
		if failure != nil {
			if failure.Pos.Offset() > len(text) {
				t.Fatalf("%q is at %d", failure.Text, failure.Pos)
			}
			return
		}
		options := Options{Steps: 20_000}
		if m, _ := NewShader(program, countingShader(), options); m != nil && m.Run() == nil && !m.Done() {
			t.Fatal("the shader stops without a fault")
		}
		if m, _ := New(program, l, options); m != nil && m.Run() == nil && !m.Done() {
			t.Fatal("the launch stops without a fault")
		}
		if proposed, failure := Propose(program, ""); failure == nil {
			New(program, proposed, options)
		}
	})
}
