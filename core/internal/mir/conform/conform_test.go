package conform_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/core/internal/crosscheck"
)

func compile(source, cpu string, flags ...string) (string, error) {
	result := core.Compile(source, core.Options{CPU: cpu, Flags: append(flags, "-verify-machineinstrs")})
	for _, d := range result.Diagnostics {
		if d.Severity == "error" {
			return "", errors.New(d.Message)
		}
	}
	return result.Assembly, nil
}

func llc(input string, args ...string) (string, error) {
	command := exec.Command("llc-22", append(args, "-o", "-")...)
	command.Stdin = strings.NewReader(input)
	var log strings.Builder
	command.Stderr = &log
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("llc-22 (from Debian's llvm-22) failed: %v\n%.1000s", err, log.String())
	}
	return string(out), nil
}

// runs requires that a kernel, compiled in some way, does what the interpreter does.
func runs(t *testing.T, kernel, cpu string, compiler func(source string) (string, error)) {
	t.Helper()
	program, err := crosscheck.ReadProgram("../../../testdata/kernels/" + kernel + ".ll")
	if err != nil {
		t.Fatal(err)
	}
	targets, _ := crosscheck.ParseTargets(cpu)
	checker := crosscheck.Checker{Target: targets[0], Compile: func(source string, _ crosscheck.Target) (string, error) { return compiler(source) }}
	if failure := checker.Check(program); failure != nil {
		t.Errorf("%s on %s: %v", kernel, cpu, failure)
	}
}

func TestResumesItsOwnMIR(t *testing.T) {
	for kernel, cpu := range map[string]string{"calls": "gfx900", "cmpxchg_loop": "gfx1100", "private_array": "gfx942", "div_sqrt_f32": "gfx1200"} {
		for pass := range strings.FieldsSeq("irtranslator legalizer structurizecfg amdgpu-regbankselect instruction-select " +
			"machine-scheduler register-allocation prologepilog post-RA-hazard-rec") {
			t.Run(kernel+"/"+pass, func(t *testing.T) {
				runs(t, kernel, cpu, func(source string) (string, error) {
					printed, err := compile(source, cpu, "-stop-after="+pass)
					if err == nil && (pass == "irtranslator" || pass == "amdgpu-regbankselect" || pass == "instruction-select") {
						_, err = llc(printed, "-mcpu="+cpu, "-x", "mir", "-run-pass=none")
					}
					if err != nil {
						return "", err
					}
					return compile(printed, cpu, "-start-after="+pass)
				})
			})
		}
	}
}

func TestFinishesLLCsMIR(t *testing.T) {
	for _, c := range []struct{ kernel, cpu, theirs, ours string }{
		{"calls", "gfx900", "-stop-before=si-fold-operands", "-start-before=si-fold-operands"},
		{"byte_struct", "gfx942", "-stop-before=si-fold-operands", "-start-before=si-fold-operands"},
		{"dot", "gfx900", "-global-isel -stop-after=instruction-select", "-start-after=instruction-select"},
		{"struct_copy", "gfx900", "-global-isel -stop-after=irtranslator", "-start-after=irtranslator"},
		{"generic_pointer", "gfx803", "-global-isel -stop-after=irtranslator", "-start-after=irtranslator"},
		{"launch_ids", "gfx1200", "-global-isel -stop-after=irtranslator", "-start-after=irtranslator"},
		{"cmpxchg_loop", "gfx942", "-global-isel -stop-after=legalizer", "-start-after=legalizer"},
		{"divrem64", "gfx900", "-global-isel -stop-after=regbankselect", "-start-after=regbankselect"},
		{"loop_live_out", "gfx1200", "-global-isel -new-reg-bank-select -stop-before=amdgpu-regbankselect", "-start-before=amdgpu-regbankselect"},
	} {
		runs(t, c.kernel, c.cpu, func(source string) (string, error) {
			printed, err := llc(source, strings.Fields(c.theirs+" -mcpu="+c.cpu)...)
			if err != nil {
				return "", err
			}
			return compile(printed, c.cpu, c.ours)
		})
	}
}

func TestNamesWhatItCannotCompile(t *testing.T) {
	for line, want := range map[string]string{
		"%0:vgpr_32 = V_NOT_YET_INVENTED 0":            "cannot compile V_NOT_YET_INVENTED",
		"%0:vgpr_32 = V_NOT_B32_e32 0, 0":              "takes 2 explicit operands",
		"%0:vgpr_32 = V_LSHL_B32_e64 1, 2":             "not supported on gfx900",
		"%0:vgpr_32 = V_NOT_B32_e32 $xnack_mask_lo":    "the operand '$xnack_mask_lo'",
		"%0:vgpr_32 = V_NOT_B32_e32 %1:vgpr_32":        "has no definition",
		"%0:vgpr_32 = V_NOT_B32_e32 %subreg.sub0":      "a register or a constant",
		"undef %0.sub0:vreg_64 = V_NOT_B32_e32 $vgpr0": "needs SSA form",
	} {
		_, err := compile("name: f\nbody: |\n  bb.0:\n    "+line+"\n    S_ENDPGM 0\n", "gfx900", "-start-before=si-fold-operands")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

// llc's legalizer has opcodes of its own for buffers and images. They must give the instructions that the IR does.
func TestFinishesLLCsResourceAccesses(t *testing.T) {
	source, err := os.ReadFile("testdata/resources.ll")
	if err != nil {
		t.Fatal(err)
	}
	registers := regexp.MustCompile(`\b([sv])(\d+|\[\d+:\d+\])`)
	accesses := func(assembly string, err error) []string {
		if err != nil {
			t.Fatal(err)
		}
		lines := regexp.MustCompile(`(?m)^\t(s_|t)?(buffer|image)_.*`).FindAllString(registers.ReplaceAllString(assembly, "$1"), -1)
		slices.Sort(lines)
		return lines
	}
	for _, cpu := range []string{"gfx900", "gfx1010", "gfx1200"} {
		printed, err := llc(string(source), "-mcpu="+cpu, "-global-isel", "-stop-after=legalizer")
		if err != nil {
			t.Fatal(err)
		}
		got, want := accesses(compile(printed, cpu, "-start-after=legalizer")), accesses(compile(string(source), cpu))
		if !slices.Equal(got, want) || len(want) < 14 {
			t.Errorf("%s: got\n%s\nwant\n%s", cpu, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}
