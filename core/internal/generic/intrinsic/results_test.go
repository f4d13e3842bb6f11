package intrinsic_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

// A call is written "result name: argument, ...", with types as 4f32 for <4 x float>. An argument is
// loaded for each lane, or for the whole wave if it ends in !, or is the constant after =.
var spellTypes = strings.NewReplacer("bf16", "bfloat", "f16", "half", "f32", "float", "f64", "double", "=!", " !", "=", " ", "!", "",
	"p1", "ptr addrspace(1)", "p2", "ptr addrspace(2)", "p3", "ptr addrspace(3)", "&", ", ")

var vectorType = regexp.MustCompile(`^(\d+)(\w+)`)

func spellType(short string) string {
	return spellTypes.Replace(vectorType.ReplaceAllString(short, "<$1 x $2>"))
}

func kernelOf(name, call string) string {
	head, list, _ := strings.Cut(call, ":")
	result, intrinsic, _ := strings.Cut(head, " ")
	var s strings.Builder
	fmt.Fprintf(&s, "define amdgpu_kernel void @%s(ptr addrspace(1) noalias %%out, ptr addrspace(1) noalias %%in) {\n", name)
	s.WriteString("  %lane = call i32 @llvm.amdgcn.workitem.id.x()\n")
	var args []string
	for i, arg := range strings.Fields(strings.ReplaceAll(list, ",", "")) {
		if strings.Contains(arg, "=") {
			args = append(args, spellType(arg))
			continue
		}
		lane := "%lane"
		if strings.HasSuffix(arg, "!") {
			lane = "1"
		}
		fmt.Fprintf(&s, "  %%p%d = getelementptr [12 x [4 x i32]], ptr addrspace(1) %%in, i32 %s, i32 %[1]d\n", i, lane)
		fmt.Fprintf(&s, "  %%a%d = load %s, ptr addrspace(1) %%p%[1]d, align 16\n", i, spellType(arg))
		args = append(args, fmt.Sprintf("%s %%a%d", spellType(arg), i))
	}
	if intrinsic = "amdgcn." + intrinsic; strings.Contains(intrinsic, "..") {
		_, intrinsic, _ = strings.Cut(intrinsic, "..")
	}
	text := fmt.Sprintf("call %s @llvm.%s(%s)", spellType(result), intrinsic, strings.Join(args, ", "))
	if result != "void" {
		text = "%r = " + text + "\n  %at = getelementptr [32 x i32], ptr addrspace(1) %out, i32 %lane\n  store " +
			spellType(result) + " %r, ptr addrspace(1) %at, align 16"
	} else {
		// Without arithmetic after it, llc drops a change of mode.
		text += "\n  %x = load float, ptr addrspace(1) %out\n  %y = fadd float %x, 1.0\n  store float %y, ptr addrspace(1) %out"
	}
	return s.String() + "  " + text + "\n  ret void\n}\n"
}

// compileBoth returns gfxc's and llc's assembly of a kernel for each call.
func compileBoth(t *testing.T, cpu string, wave int, calls []string) (ours, theirs string) {
	t.Helper()
	var source strings.Builder
	for i, call := range calls {
		source.WriteString(kernelOf(fmt.Sprint("k", i), call))
	}
	flags := []string{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + cpu, fmt.Sprintf("-mattr=+wavefrontsize%d", wave)}
	result := core.Compile(source.String(), core.Options{Flags: append(flags, "-verify-machineinstrs")})
	if result.Assembly == "" {
		t.Fatalf("%s: %v", cpu, result.Diagnostics)
	}
	assembler := exec.Command("llvm-mc-22", "-triple=amdgcn-amd-amdhsa", flags[1], flags[2], "-filetype=null")
	assembler.Stdin = strings.NewReader(result.Assembly)
	if errors, err := assembler.CombinedOutput(); err != nil {
		t.Errorf("%s: llvm-mc-22: %v\n%.2000s", cpu, err, errors)
	}
	var errors strings.Builder
	peer := exec.Command("llc-22", append(flags, "-mattr=-real-true16", "-o", "-")...)
	peer.Stdin, peer.Stderr = strings.NewReader(source.String()), &errors
	reference, err := peer.Output()
	if err != nil {
		t.Fatalf("%s: llc-22: %v\n%.600s", cpu, err, errors.String())
	}
	return result.Assembly, string(reference)
}

var everywhere = []string{
	"f32 rcp: f32", "f64 rsq: f64", "f32 fract: f32", "f32 exp2: f32", "i32 frexp.exp: f64", "f32 rsq.clamp: f32",
	"i1 class: f32, i32", "i1 class: f64, i32=264", "f32 fmed3: f32, f32!, f32", "f32 cubeid: f32, f32, f32",
	"{f32&i1} div.scale: f32, f32, i1=1", "f32 div.fmas: f32, f32, f32, i1=1", "f64 div.fixup: f64, f64, f64",
	"i32 ubfe: i32, i32, i32", "i32 sbfe: i32, i32=28, i32=8", "i32 ubfe: i32, i32=35, i32=8", "i64 mul.i24: i32, i32",
	"i32 mulhi.u24: i32, i32", "i32 sffbh: i32", "i32 sad.u8: i32, i32, i32", "i64 mqsad.pk.u16.u8: i64, i32, i64",
	"2f16 cvt.pkrtz: f32, f32", "2i16 cvt.pk.i16: i32, i32", "i32 cvt.pk.u8.f32: f32, i32, i32",
	"i64 readfirstlane: i64", "3i32 readlane: 3i32, i32=5", "i32 readfirstlane: i32!",
	"i64 writelane: i64!, i32=9, i64", "i32 writelane: i32!, i32!, i32", "i32 ds.swizzle: i32, i32=1055",
	"i32 mbcnt.lo: i32, i32=3", "i32 mbcnt.hi: i32, i32=3", "$M icmp: i16, i16, i32=40", "$M fcmp: f32, f32, i32=4",
	"$M ballot: i1=1", "i1 inverse.ballot: $M!", "i1 inverse.ballot: $M=5", "i32 s.quadmask: i32!", "i64 s.wqm: i64!",
	"i32 .get.rounding:",
}

var fromGFX8 = []string{
	"f16 readfirstlane: f16", "f16 rcp: f16", "i16 frexp.exp: f16", "f16 div.fixup: f16, f16, f16", "i32 perm: i32, i32, i32",
	"f16 .fptrunc.round: f32, metadata=!\"round.towardzero\"",
	"i32 ds.bpermute: i32, i32", "i32 mov.dpp: i32, i32=27, i32=15, i32=15, i1=1",
	"i64 update.dpp: i64, i64, i32=273, i32=5, i32=7, i1=0", "f32 update.dpp: f32=0.0, f32, i32=258, i32=15, i32=15, i1=1",
}

var dots = []string{"f32 fdot2: 2f16, 2f16, f32, i1=0", "i32 sdot4: i32, i32, i32, i1=1", "i32 udot8: i32, i32, i32, i1=0"}

var eightBitFloats = []string{
	"f32 cvt.f32.fp8: i32, i32=1", "f32 cvt.f32.bf8: i32, i32=3", "2f32 cvt.pk.f32.fp8: i32, i1=1", "2f32 cvt.pk.f32.bf8: i32, i1=0",
	"i32 cvt.pk.fp8.f32: f32, f32, i32, i1=1", "i32 cvt.sr.bf8.f32: f32, i32, i32, i32=1", "i32 cvt.sr.fp8.f32: f32, i32, i32, i32=2",
}

var matrices = []string{
	"32f32 mfma.f32.32x32x1f32: f32, f32, 32f32, i32=1, i32=1, i32=2", "4f32 mfma.f32.16x16x16f16: 4f16, 4f16, 4f32, i32=0, i32=0, i32=0",
	"16f32 mfma.f32.32x32x8f16: 4f16, 4f16!, 16f32=zeroinitializer, i32=0, i32=0, i32=0",
	"4i32 mfma.i32.4x4x4i8: i32=3, i32, 4i32!, i32=0, i32=0, i32=1",
}

var fromRDNA = []string{
	"i32 mov.dpp8: i32, i32=342391", "i64 permlanex16: i64, i64, i32=305419896, i32!, i1=0, i1=1", "i32 permlane16: i32, i32, i32!, i32!, i1=1, i1=0",
}

var computed = []struct {
	cpu   string
	wave  int
	calls [][]string
}{
	{"gfx700", 64, [][]string{everywhere, {"f32 rcp.legacy: f32", "f32 fmad.ftz: f32, f32, f32"}}},
	{"gfx803", 64, [][]string{everywhere, fromGFX8, {"i32 .clmul: i32, i32"}}},
	{"gfx908", 64, [][]string{fromGFX8, dots, matrices}},
	{"gfx942", 64, [][]string{everywhere, eightBitFloats, matrices, {
		"4f64 mfma.f64.16x16x4f64: f64, f64, 4f64, i32=0, i32=0, i32=0", "4i32 mfma.i32.16x16x32.i8: i64, i64, 4i32, i32=0, i32=0, i32=0",
		"4f32 mfma.f32.16x16x16bf16.1k: 4i16, 4i16, 4f32, i32=0, i32=0, i32=0", "4f32 smfmac.f32.16x16x32.f16: 4f16, 8f16, 4f32, i32, i32=0, i32=1",
	}}},
	{"gfx950", 64, [][]string{{
		"i32 bitop3: i32, i32, i32, i32=150", "{i32&i32} permlane32.swap: i32, i32, i1=0, i1=0", "f32 cvt.scalef32.f32.fp8: i32, f32, i32=2",
		"2f16 cvt.scalef32.f16.fp8: 2f16, i32, f32, i32=1, i1=1", "2f16 cvt.scalef32.pk.f16.fp4: i32, f32, i32=3",
		"i32 cvt.scalef32.pk.fp4.f16: i32, 2f16, f32, i32=1", "i32 cvt.scalef32.pk.fp4.f32: i32, f32, f32, f32, i32=2",
		"2i16 cvt.scalef32.pk.bf8.f32: 2i16, f32, f32, f32, i1=1", "2f32 cvt.scalef32.pk.f32.bf8: i32, f32, i1=1",
		"i32 cvt.scalef32.sr.fp8.f32: i32, f32, i32, f32, i32=3", "6i32 cvt.scalef32.pk32.fp6.f16: 32f16, f32",
		"4f32 mfma.f32.16x16x32.bf16: 8bf16, 8bf16, 4f32, i32=0, i32=0, i32=0",
		"4f32 mfma.scale.f32.16x16x128.f8f6f4: 6i32, 4i32, 4f32, i32=2, i32=4, i32=1, i32, i32=2, i32",
		"16f32 mfma.scale.f32.32x32x64.f8f6f4: 8i32, 8i32, 16f32, i32=0, i32=1, i32=0, i32=0, i32=0, i32=0",
	}}},
	{"gfx1100", 32, [][]string{everywhere, fromGFX8, fromRDNA, dots, {
		"i64 permlane64: i64=99", "i32 sudot4: i1=1, i32, i1=0, i32, i32, i1=0", "f16 fmed3: f16, f16, f16", "f16 fdot2.f16.f16: 2f16, 2f16, f16", "8f32 wmma.f32.16x16x16.f16: 16f16!, 16f16!, 8f32",
		"16f16 wmma.f16.16x16x16.f16.tied: 16f16!, 16f16!, 16f16, i1=1", "8i32 wmma.i32.16x16x16.iu8: i1=1, 4i32!, i1=0, 4i32!, 8i32, i1=1",
	}}},
	{"gfx1201", 64, [][]string{eightBitFloats, fromRDNA, {
		"i32 permlane64: i32", "i32 permlanex16.var: i32, i32, i32, i1=0, i1=0", "f32 dot4.f32.fp8.bf8: i32, i32, f32",
		"4f16 wmma.f16.16x16x16.f16: 4f16, 4f16, 4f16, i1=0", "4f32 wmma.f32.16x16x16.fp8.bf8: i32, i32, 4f32",
		"4f32 swmmac.f32.16x16x32.f16: 4f16, 8f16, 4f32, i16", "4i32 swmmac.i32.16x16x32.iu8: i1=0, i32, i1=1, 2i32, 4i32, i8, i1=0",
	}}},
}

func TestResultsAgreeWithLLC(t *testing.T) {
	// These bits are numbers of moderate size at every width.
	random, in := rand.New(rand.NewPCG(1, 1)), make([]uint16, 2*48*66)
	for i := range in {
		in[i] = uint16(0x3f00+random.IntN(0x200)) | uint16(random.IntN(2))<<15
	}
	inText, _ := json.Marshal(in)
	outText, _ := json.Marshal(make([]uint32, 32*64))
	for _, group := range computed {
		calls := slices.Concat(group.calls...)
		for i, call := range calls {
			calls[i] = strings.ReplaceAll(call, "$M", fmt.Sprint("i", group.wave))
		}
		ours, theirs := compileBoth(t, group.cpu, group.wave, calls)
		for i, call := range calls {
			launch := fmt.Sprintf(`{"kernel":"k%d","grid":[1,1,1],"block":[%d,1,1],"args":[{"type":"u32","buffer":%s},{"type":"u16","buffer":%s}]}`,
				i, group.wave, outText, inText)
			run := func(assembly string) string {
				result := core.Run(assembly, launch, core.RunOptions{})
				if result.Output == "" {
					t.Errorf("%s: %s: %v %v", group.cpu, call, result.Diagnostics, result.LaunchDiagnostics)
				}
				memory, _, _ := strings.Cut(result.Output, `"executed"`)
				return memory
			}
			if got, want := run(ours), run(theirs); got != want {
				t.Errorf("%s: %s\n got %.120s\nwant %.120s", group.cpu, call, got, want)
			}
		}
	}
}

// These have effects that the emulator does not show. Each must give llc's instruction, registers aside.
var listed = []struct{ cpu, call, mnemonic string }{
	{"gfx700", "i32 ds.ordered.swap: p2!, i32, i32=0, i32=0, i1=0, i32=5, i1=1, i1=0", "ds_ordered_count"},
	{"gfx1030", "i32 ds.ordered.add: p2!, i32, i32=0, i32=0, i1=0, i32=50331649, i1=1, i1=1", "ds_ordered_count"},
	{"gfx700", "void ds.gws.barrier: i32, i32=3", "(ds_gws|s_.etreg)"},
	{"gfx90a", "void ds.gws.init: i32, i32!", "ds_gws"},
	{"gfx900", "i32 ds.consume: p2!, i1=0", "ds_consume"},
	{"gfx900", "void s.setreg: i32=2049, i32!", "s_setreg"},
	{"gfx900", "void .set.rounding: i32=13", "s_setreg"},
	{"gfx1100", "void .set.rounding: i32=3", "s_round_mode"},
	{"gfx900", "void s.ttracedata: i32", "s_ttracedata"},
	{"gfx803", "void .trap:", "s_trap"},
	{"gfx1100", "i64 .readsteadycounter:", "s_sendmsg_rtn"},
	{"gfx1100", "i64 .readcyclecounter:", "s_getreg"},
	{"gfx1200", "i1 s.barrier.signal.isfirst: i32=-1", "s_(barrier|cmp_eq)"},
	{"gfx1200", "void s.wait.event.export.ready:", "s_wait_event"},
	{"gfx1200", "void s.prefetch.data: p1!, i32!", "s_prefetch"},
	{"gfx1200", "4f16 global.load.tr.b128: p1", "global_load_tr"},
	{"gfx950", "void global.load.lds: p1, p3!, i32=16, i32=32, i32=3", "global_load_lds"},
	{"gfx950", "3i32 ds.read.tr6.b96: p3", "ds_read_b96"},
}

func TestInstructionsAgreeWithLLC(t *testing.T) {
	register := regexp.MustCompile(`\b[vs](\d+|\[[\d:]+\])`)
	hex := regexp.MustCompile(`0x\w+`)
	for _, c := range listed {
		ours, theirs := compileBoth(t, c.cpu, 64, []string{c.call})
		find := func(assembly string) string {
			lines := regexp.MustCompile(`(?m)^\t`+c.mnemonic+`.*`).FindAllString(assembly, -1)
			return hex.ReplaceAllStringFunc(register.ReplaceAllString(strings.Join(lines, ";"), "R"), func(number string) string {
				v, _ := strconv.ParseInt(number, 0, 64)
				return fmt.Sprint(v)
			})
		}
		if got, want := find(ours), find(theirs); got != want || got == "" {
			t.Errorf("%s: %s\n got %s\nwant %s", c.cpu, c.call, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ cpu, call, message string }{
		{"gfx1100", matrices[1], "is not supported on gfx1100; it needs gfx908 to gfx950"},
		{"gfx900", "8f32 wmma.f32.16x16x16.f16: 16f16, 16f16, 8f32", "it needs gfx1100 to gfx1201"},
		{"gfx700", "f16 rcp: f16", "it needs gfx801 to gfx1201"},
		{"gfx900", "f32 rcp: f32, f32", "wrong types"},
		{"gfx900", "f64 cubeid: f64, f64, f64", "wrong types"},
		{"gfx900", "i32 ds.swizzle: i32, i32", "argument 2 of llvm.amdgcn.ds.swizzle must be a constant"},
		{"gfx900", "i32 mov.dpp: i32, i32=336, i32=15, i32=15, i1=0", "DPP control"},
		{"gfx900", "void no.such.thing:", "llvm.amdgcn.no.such.thing is not supported"},
	} {
		result := core.Compile(kernelOf("k", c.call), core.Options{CPU: c.cpu})
		if len(result.Diagnostics) != 1 || !strings.Contains(result.Diagnostics[0].Message, c.message) {
			t.Errorf("%s: %s: got %v, want %q", c.cpu, c.call, result.Diagnostics, c.message)
		}
	}
}
