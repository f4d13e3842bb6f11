package emit

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/diag"
	irtext "github.com/gfxc/gfxc/core/internal/ir/text"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// printModule gives each function of some IR a body that only returns, and lets prepare say what it uses.
func printModule(t *testing.T, machine *target.Target, version int, source string, prepare func(*mir.Func)) (string, []*Code) {
	t.Helper()
	var messages diag.List
	m := irtext.Parse(source, &messages)
	if messages.Failed() {
		t.Fatal(messages)
	}
	options := mir.Options{CodeObjectVersion: version, Explain: true}
	var codes []*Code
	for _, function := range m.Functions {
		if function.IsDeclaration() {
			continue
		}
		f := new(mir.Func)
		f.Reset(function.Name, machine, options)
		f.IR, f.ABI.CallConv = function, function.CallConv
		for i := range function.Params {
			f.ABI.ArgOffsets = append(f.ABI.ArgOffsets, uint32(8*i))
		}
		f.ABI.ExplicitSize = uint32(8 * len(function.Params))
		f.ABI.ImplicitOffset, f.ABI.KernargSize = f.ABI.ExplicitSize, f.ABI.ExplicitSize+256
		b := f.AtEnd(f.AppendBlock())
		b.Return()
		prepare(f)
		codes = append(codes, Print(f, len(codes)))
	}
	return Module(m, machine, options, codes), codes
}

const awkwardNames = `
@"a b\22c" = protected addrspace(1) global ptr @"x\0A.error \22broken\22"
@v0 = private addrspace(4) constant [3 x i8] c"\22\0A\5C"
@alias = alias void (), ptr @s1
define void @s1() { ret void }
define void @"x\0A.error \22broken\22"() { ret void }
define amdgpu_ps void @"12"() { ret void }
define amdgpu_kernel void @"no; it's"(ptr addrspace(1) %n, i32 %true, i32 %"1e3", i32 %"a: #b", i32 %inf, i32 %"0x10", i32 %"é") { ret void }
`

func TestModulesAssemble(t *testing.T) {
	for _, triple := range []string{"amdgcn-amd-amdhsa", "amdgcn-amd-amdpal", "amdgcn-mesa-mesa3d", "amdgcn"} {
		for i, cpu := range []string{"gfx600", "gfx802", "gfx90a:xnack+", "gfx1100", "gfx1200"} {
			machine, _ := target.New(triple, cpu, "")
			source, codes := printModule(t, machine, 4+i%3, awkwardNames, func(*mir.Func) {})
			if _, errors := assemble(t, machine, source, "-filetype=obj"); errors != "" {
				t.Errorf("%s %s: %s", triple, cpu, errors)
			}
			lines := strings.Split(source, "\n")
			if got := lines[codes[0].LineOf(0)-1]; got != "\ts_setpc_b64 s[30:31]" {
				t.Errorf("%s %s: the line of the return is %q", triple, cpu, got)
			}
		}
	}
}

func TestDataMatchesLLVMs(t *testing.T) {
	const source = `
@a = addrspace(1) global { i8, i64, [2 x i16], <3 x float>, i1, i128, half } { i8 -1, i64 -2, [2 x i16] [i16 3, i16 4],
  <3 x float> <float 1.0, float 0.0, float -2.5>, i1 true, i128 -18446744073709551617, half 1.0 }
@b = addrspace(1) global <10 x i3> <i3 1, i3 2, i3 3, i3 4, i3 5, i3 6, i3 7, i3 0, i3 1, i3 2>
@c = addrspace(1) global [2 x i24] [i24 -1, i24 5]
@d = addrspace(1) global ptr addrspace(1) getelementptr ([2 x i24], ptr addrspace(1) @c, i64 1, i64 1)
@e = addrspace(1) global ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
@f = addrspace(1) global [5 x i8] c"a\00\FF\22\5C"
`
	machine, _ := target.New("", "gfx900", "")
	run := func(input, program string, args ...string) string {
		command := exec.Command(program, args...)
		command.Stdin = strings.NewReader(input)
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("this test needs %s (Debian's llvm-22): %v\n%s", program, err, output)
		}
		return string(output)
	}
	object := filepath.Join(t.TempDir(), "data.o")
	contents := func(assembly string) string {
		assemble(t, machine, assembly, "-filetype=obj", "-o", object)
		return run("", "llvm-objdump-22", "-s", "-r", "-j", ".data", object)
	}
	ours, _ := printModule(t, machine, 6, source, nil)
	if got, want := contents(ours), contents(run(source, "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900")); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTotalsFollowCalls(t *testing.T) {
	const source = `
define amdgpu_kernel void @chain() { ret void }
define amdgpu_kernel void @cycle() { ret void }
define amdgpu_kernel void @unknown() { ret void }
define void @a() { ret void }
define void @b() { ret void }
define void @c() { ret void }
define void @d() { ret void }
`
	usage := map[string]mir.Usage{
		"chain":   {VGPRs: 1, FrameSize: 4, Callees: []string{"b", "a"}},
		"cycle":   {VGPRs: 1, Callees: []string{"d"}},
		"unknown": {VGPRs: 1, Callees: []string{"elsewhere"}},
		"a":       {VGPRs: 10, FrameSize: 16, Callees: []string{"b"}},
		"b":       {VGPRs: 40, FrameSize: 32},
		"c":       {VGPRs: 100, FrameSize: 8, Callees: []string{"d"}},
		"d":       {VGPRs: 2, FrameSize: 8, Callees: []string{"c"}},
	}
	machine, _ := target.New("", "gfx900", "")
	_, codes := printModule(t, machine, 6, source, func(f *mir.Func) { f.Usage = usage[f.Name] })
	for i, want := range [][5]int{{40, 52, 6, 0, 0}, {100, 16, 2, 1, 0}, {100, 0, 2, 1, 1}} {
		c := codes[i]
		if got := [5]int{c.VGPRs, c.ScratchBytes, c.Occupancy, bit(c.total.dynamicStack()), bit(c.LowerBound)}; got != want {
			t.Errorf("%s: VGPRs, scratch, occupancy, dynamic stack and lower bound are %v, want %v", c.Name, got, want)
		}
	}
}

func TestPALMetadataKeepsTheFrontEnds(t *testing.T) {
	const shaders = "define amdgpu_cs void @c() { ret void }\n!amdgpu.pal.metadata.msgpack = !{!0}\n"
	const pipeline = `\B0amdpal.pipelines\91\83\A4.api\A6Vulkan\A5.hash\93\CD\01\00\FF\91\C3\AA.registers\81\CD\2E\13\04`
	machine, _ := target.New("amdgcn-amd-amdpal", "gfx1100", "")
	for blob, lines := range map[string][]string{
		`\81` + pipeline: {".api:            Vulkan", "- 0x100", "- -1", "- true", "(COMPUTE_PGM_RSRC2)': 0x4", "COMPUTE_PGM_RSRC1"},
		`\82` + pipeline + `\AEamdpal.version\92\03\00`: {".api:            Vulkan", "0x2e13:          0x4", ".wgp_mode:       true"},
		``: {"COMPUTE_PGM_RSRC1"},
	} {
		source, _ := printModule(t, machine, 0, shaders+`!0 = !{!"`+blob+`"}`, func(*mir.Func) {})
		if _, errors := assemble(t, machine, source, "-filetype=obj"); errors != "" {
			t.Error(errors)
		}
		for _, line := range lines {
			if !strings.Contains(source, line) {
				t.Errorf("no %q in\n%s", line, source)
			}
		}
	}
	failure := diag.Catch(func() { printModule(t, machine, 0, shaders+`!0 = !{!"\82`+pipeline+`"}`, func(*mir.Func) {}) })
	if failure == nil || !strings.Contains(failure.Text, "cut short") {
		t.Errorf("metadata that is cut short gives %v", failure)
	}
}
