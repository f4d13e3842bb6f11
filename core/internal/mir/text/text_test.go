package text

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// reprint reads a text and prints it back. It calls visit with each function.
func reprint(cpu, source string, visit func(*mir.Func)) (printed string, failure *diag.Message) {
	t, _ := target.New("", cpu, "")
	failure = diag.Catch(func() {
		file := Split(source)
		out := AppendModule(nil, file.Module())
		var reader Reader
		var printer Printer
		var f mir.Func
		for i := range file.Functions {
			f.Reset(file.Functions[i].Name, t, mir.Options{})
			reader.Read(file, &file.Functions[i], &f)
			if visit != nil {
				visit(&f)
			}
			out = printer.AppendFunc(out, &f)
		}
		printed = string(out)
	})
	return printed, failure
}

func llc(t *testing.T, input string, args ...string) string {
	t.Helper()
	command := exec.Command("llc-22", append(args, "-o", "-")...)
	command.Stdin = strings.NewReader(input)
	var log strings.Builder
	command.Stderr = &log
	out, err := command.Output()
	if err != nil {
		t.Fatalf("llc-22 (from Debian's llvm-22) failed: %v\n%.1000s", err, log.String())
	}
	return string(out)
}

func function(lines ...string) string {
	return "name: f\nbody: |\n  bb.0:\n    " + strings.Join(lines, "\n    ") + "\n"
}

// llc must make the same assembly from our print of its MIR as from the MIR itself.
func TestLLCFinishesWhatIsPrintedBack(t *testing.T) {
	generic := []string{"-global-isel"}
	for _, c := range []struct {
		kernel, cpu, pass string
		flags             []string
	}{
		{"calls", "gfx900", "si-fold-operands", nil},
		{"private_array", "gfx942", "si-fold-operands", nil},
		{"dot.g", "gfx900", "si-fold-operands", nil},
		{"cmpxchg_loop", "gfx900", "regbankselect", generic},
		{"transpose", "gfx900", "instruction-select", generic},
	} {
		source, err := os.ReadFile("../../../testdata/kernels/" + c.kernel + ".ll")
		if err != nil {
			t.Fatal(err)
		}
		flags := append([]string{"-mcpu=" + c.cpu}, c.flags...)
		theirs := llc(t, string(source), append(flags, "-stop-before="+c.pass)...)
		ours, failure := reprint(c.cpu, theirs, nil)
		if failure != nil {
			t.Fatalf("%s: %v", c.kernel, failure)
		}
		flags = append(flags, "-x", "mir", "-start-before="+c.pass)
		if llc(t, ours, flags...) != llc(t, theirs, flags...) {
			t.Errorf("%s before %s: the assembly differs", c.kernel, c.pass)
		}
		if again, _ := reprint(c.cpu, ours, nil); again != ours {
			t.Errorf("%s before %s: a second print differs from the first", c.kernel, c.pass)
		}
	}
}

var spellings = []struct{ in, want string }{
	{"%7:_(i32) = G_CONSTANT i32 4294967295", "%0:_(s32) = G_CONSTANT i32 -1"},
	{"%7:_(<2 x f16>) = G_IMPLICIT_DEF", "%0:_(<2 x s16>) = G_IMPLICIT_DEF"},
	{"%0:_(s1) = G_CONSTANT i1 true", ""},
	{"%0:_(s128) = G_CONSTANT i128 18446744073709551616", ""},
	{"%0:_(f32) = G_FCONSTANT float f0x3FB8AA3B", "%0:_(s32) = G_FCONSTANT float 0x3FF7154760000000"},
	{"%0:_(s32) = G_FCONSTANT float 0.1", "%0:_(s32) = G_FCONSTANT float 0x3FB99999A0000000"},
	{"%0:_(s32) = G_FCONSTANT float -inf", "%0:_(s32) = G_FCONSTANT float 0xFFF0000000000000"},
	{"%0:_(s32) = G_FCONSTANT float 0x7FF0000020000000", ""},
	{"%0:_(s16) = G_FCONSTANT half 1.5", "%0:_(s16) = G_FCONSTANT half 0xH3E00"},
	{"%0:_(s16) = G_FCONSTANT half 6.0e-8", "%0:_(s16) = G_FCONSTANT half 0xH0001"},
	{"%0:_(s64) = G_FCONSTANT double 2.500000e-01", ""},
	{"%sum:vgpr_32 = nofpexcept V_ADD_F32_e32 killed $vgpr0, undef $vgpr1, implicit $mode, implicit $exec", ""},
	{"$sgpr0 = S_ADD_U32 $sgpr1, 1", "$sgpr0 = S_ADD_U32 $sgpr1, 1, implicit-def $scc"},
	{"$vgpr0 = V_NOT_YET_INVENTED $vgpr1_lo16, shufflemask(0, 1), implicit $exec", ""},
	{`$sgpr0 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @"a b" + 8`, ""},
	{`INLINEASM &"v_mov_b32 $0, 1\0A", 1, 10, def $vgpr0`, ""},
	{"G_FENCE 5, 3, debug-location !4", ""},
	{"S_NOP 0 /* a comment */ ; another", "S_NOP 0"},
	{"S_NOP 0 {\n      S_NOP 1\n    }", ""},
}

func TestSpellings(t *testing.T) {
	for _, c := range spellings {
		if c.want == "" {
			c.want = c.in
		}
		for _, source := range []string{function(c.in), strings.ReplaceAll(function(c.in), "\n", "\r\n")} {
			if got, failure := reprint("gfx900", source, nil); !strings.Contains(got, "\n    "+c.want+"\n") {
				t.Errorf("%s\ngave %v\n%s", c.in, failure, got)
			}
		}
	}
}

func TestErrorsAreLocated(t *testing.T) {
	for _, c := range []struct {
		source, message string
		line, column    int
	}{
		{function("S_BRANCH %bb.4"), "%bb.4 is not defined", 4, 14},
		{function("%0:vgpr_33 = IMPLICIT_DEF"), "not a register class", 4, 8},
		{function("%0 = IMPLICIT_DEF"), "neither a register class nor a type", 4, 5},
		{function("%0:_(q32) = G_IMPLICIT_DEF"), "expected a type", 4, 10},
		{function("%0:_(s32) = G_ADD %0"), "a register as operand 3", 4, 5},
		{function("%0:vgpr_32 = COPY %0.sub1"), "has no part sub1", 4, 5},
		{function("%0:_(s32) = G_LOAD %1:_(p1)"), "a memory operand", 4, 5},
		{function("$vgpr0 = V_MOV_B32_e32 %stack.2"), "%stack.2 is not defined", 4, 28},
		{function("$vgpr0 COPY $vgpr1"), "expected '='", 4, 12},
		{function("S_NOP 0", "bb.0:"), "defined twice", 5, 5},
		{"name: f\nbody: |\n  S_NOP 0\n", "has no blocks", 1, 1},
		{"name: f\nbody: |\nbb.0:\n", "must be indented", 3, 1},
		{function("S_NOP 0") + function("S_NOP 0"), "put '---' between functions", 5, 1},
	} {
		_, failure := reprint("gfx900", c.source, nil)
		if failure == nil {
			t.Errorf("no error for\n%s", c.source)
			continue
		}
		line, column, _ := diag.NewLines(c.source).Locate(failure.Pos)
		if !strings.Contains(failure.Text, c.message) || line != c.line || column != c.column {
			t.Errorf("got %d:%d: %s\nwant %d:%d: %s", line, column, failure.Text, c.line, c.column, c.message)
		}
	}
}

func TestFieldsReachTheFunction(t *testing.T) {
	const source = `name: k
stack:
  - { id: 3, size: 24, alignment: 8 }
machineFunctionInfo:
  isEntryFunction: true
  ldsSize: 512
  argumentInfo:
    kernargSegmentPtr: { reg: '$sgpr0_sgpr1' }
    workGroupIDX: { reg: '$sgpr2' }
  mode:
    fp32-output-denormals: false
body: |
  bb.0:
    %0:vgpr_32 = SCRATCH_LOAD_DWORD_SADDR %stack.3, 4, 0 :: (volatile load syncscope("agent") acquire (s32) from %stack.3 + 4, addrspace 5)
  bb.1:
    S_ENDPGM 0
`
	_, failure := reprint("gfx942", source, func(f *mir.Func) {
		abi, m := f.ABI, *f.Blocks[0].First.Mem
		if !abi.IsKernel() || abi.LDSSize != 512 || abi.KernargPtr != mir.SGPRs(0, 2) || abi.UserSGPRs != 2 || abi.InputSGPRs != 3 || abi.Denormals32.Kept() != 1 {
			t.Errorf("ABI %+v", abi)
		}
		if f.Frame[0] != (mir.FrameObject{Size: 24, Align: 8}) || f.Has&(mir.SSA|mir.Selected|mir.Allocated) != mir.SSA|mir.Selected {
			t.Errorf("frame %+v, properties %b", f.Frame, f.Has)
		}
		m.Text, m.Base = 0, 0
		if m != (mir.Mem{Size: 4, Align: 4, Flags: mir.MemLoad | mir.MemVolatile, Space: 5, Ordering: mir.Acquire,
			Scope: mir.ScopeAgent, ObjectKind: mir.StackObject, Offset: 4}) {
			t.Errorf("access %+v", m)
		}
		if len(f.Blocks[0].Succs) != 1 || len(f.Blocks[1].Succs) != 0 {
			t.Error("falling through gave no edge")
		}
	})
	if failure != nil {
		t.Fatal(failure)
	}
}

// FuzzRead checks that any text gives a located error or a function, and so does its print.
func FuzzRead(f *testing.F) {
	for _, c := range spellings {
		f.Add(function(c.in))
	}
	f.Add("--- |\n  declare void @g()\n...\n---\nregisters:\n  - { id: 1, class: sreg_64 }\nliveins:\n  - { reg: '$sgpr0', virtual-reg: '%1' }\n" +
		"stack:\n  - { id: 0, size: 4 }\n" + function("successors: %bb.1(1), %bb.0(3)", "liveins: $vgpr0",
		"%2:_(p5) = G_FRAME_INDEX %stack.0", "%3:_(s32) = G_LOAD %2 :: (load (s32) from %ir.p + 4, align 2, addrspace 5)",
		"%4:_(s1) = G_ICMP intpred(ne), %3, %3", "G_BRCOND %4, %bb.0", "bb.1.exit (align 4):", "%5:vreg_64 = PHI %1, %bb.0",
		"%6:vreg_64 = REG_SEQUENCE %5.sub1, %subreg.sub0, %5.sub0, %subreg.sub1", "SI_RETURN implicit %6"))
	f.Fuzz(func(t *testing.T, source string) {
		printed, failure := reprint("gfx1100", source, nil)
		if failure != nil {
			if failure.Pos == 0 || failure.Pos.Offset() > len(source) {
				t.Fatalf("the error %q has the position %d", failure.Text, failure.Pos)
			}
			return
		}
		reprint("gfx1100", printed, nil)
	})
}
