package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/interp"
	"github.com/gfxc/gfxc/core/internal/ir"
	irtext "github.com/gfxc/gfxc/core/internal/ir/text"
)

type explainedKernel struct {
	name, source, launch string
	core.Result
	lines []string
}

// explainKernels compiles the optimized kernels of the corpus, with answers.
func explainKernels(t *testing.T, cpu string) (kernels []explainedKernel) {
	t.Helper()
	launches, _ := filepath.Glob("testdata/kernels/*.launch.json")
	for _, path := range launches {
		name := strings.TrimSuffix(path, ".launch.json")
		source, _ := os.ReadFile(name + ".ll")
		launch, _ := os.ReadFile(path)
		k := explainedKernel{name: filepath.Base(name) + " on " + cpu, source: string(source), launch: string(launch)}
		if k.Result = core.Compile(k.source, core.Options{CPU: cpu, Explain: true}); k.Explanation == nil {
			t.Errorf("%s: %v", k.name, k.Diagnostics)
			continue
		}
		k.lines = strings.Split(k.Assembly, "\n")
		kernels = append(kernels, k)
	}
	if len(kernels) < 40 {
		t.Errorf("only %d kernels compiled", len(kernels))
	}
	return kernels
}

var (
	instructionText = regexp.MustCompile(`^\t[a-z]`)
	needsReason     = regexp.MustCompile(`^\ts_(wait|nop|delay_alu)`)
)

func TestEverythingIsExplained(t *testing.T) {
	for _, cpu := range []string{"gfx900", "gfx942", "gfx1100", "gfx1201"} {
		all, located := 0, 0
		for _, k := range explainKernels(t, cpu) {
			if k.Assembly != core.Compile(k.source, core.Options{CPU: cpu}).Assembly {
				t.Errorf("%s: asking for answers changed the code", k.name)
			}
			bytes := 0
			for _, in := range k.Explanation.Instructions {
				text := k.lines[in.Line-1]
				if !instructionText.MatchString(text) || needsReason.MatchString(text) && len(in.Reasons) == 0 {
					t.Errorf("%s: line %d, %q, is no instruction or has no reason", k.name, in.Line, text)
				}
				if all++; in.IRLine > 0 {
					located++
				}
				bytes += in.Bytes
			}
			for _, f := range k.Functions {
				bytes -= f.CodeBytes
			}
			if bytes != 0 {
				t.Errorf("%s: the instructions' sizes are %d bytes from the functions'", k.name, bytes)
			}
			checkChains(t, k)
		}
		t.Logf("%s: %d of %d instructions have a line of IR", cpu, located, all)
		if located*100 < all*95 {
			t.Errorf("%s: only %d of %d instructions have a line of IR", cpu, located, all)
		}
	}
}

// checkChains requires that each divergent value leads back, through divergent values, to a root with a reason.
func checkChains(t *testing.T, k explainedKernel) {
	values := k.Explanation.Values
	for _, v := range values {
		for steps := 0; v.Divergent && v.From != 0; steps++ {
			if v = values[v.From-1]; !v.Divergent || steps > len(values) {
				t.Errorf("%s: a chain reaches %s, which is uniform or on a cycle", k.name, v.Name)
				break
			}
		}
		if v.Divergent && v.Why == "" {
			t.Errorf("%s: %s has no reason", k.name, v.Name)
		}
	}
}

// TestWaitsAreNeededAsExplained deletes, from each kernel, the first waits that are said to guard a read.
func TestWaitsAreNeededAsExplained(t *testing.T) {
	const perKernel = 3
	tried, faulted := 0, 0
	for _, k := range explainKernels(t, "gfx900") {
		left := perKernel
		for _, in := range k.Explanation.Instructions {
			if left == 0 || len(in.Reasons) != 1 || !strings.Contains(in.Reasons[0].Text, "next instruction reads the result of") {
				continue
			}
			left--
			tried++
			named := in.Reasons[0].Lines
			without := slices.Clone(k.lines)
			without[in.Line-1] = ""
			faults := core.Run(strings.Join(without, "\n"), k.launch, core.RunOptions{}).Diagnostics
			if len(faults) == 0 {
				continue // the launch does not take the path that needs it
			}
			faulted++
			quotesOne := slices.ContainsFunc(named[:len(named)-1], func(line int) bool {
				return strings.Contains(faults[0].Message, strings.TrimSpace(k.lines[line-1]))
			})
			if faults[0].Line != named[len(named)-1] || !quotesOne {
				t.Errorf("%s: the wait at line %d names lines %v, but without it: %+v", k.name, in.Line, named, faults[0])
			}
		}
	}
	t.Logf("%d of %d deleted waits gave a fault", faulted, tried)
	if faulted < 80 || faulted*10 < tried*9 {
		t.Errorf("only %d of %d deleted waits gave a fault", faulted, tried)
	}
}

// withChecks returns a kernel's IR with a division by zero for any lane in which one of some values differs from
// the first active lane's, and how many values it checks: those that are integers and not phis or parameters.
func withChecks(k explainedKernel, wanted func(core.Value) bool) (source string, count int) {
	module := irtext.Parse(k.source, new(diag.List))
	index := diag.NewLines(k.source)
	types := map[int]string{}
	for _, f := range module.Functions {
		for _, in := range f.Insts {
			if module.Kind(in.Type) == ir.IntKind && in.Op != ir.Phi && in.Op != ir.Param {
				types[index.Line(in.Pos)] = module.TypeString(in.Type)
			}
		}
	}
	lines := strings.Split(k.source, "\n")
	for _, v := range k.Explanation.Values {
		if kind := types[v.IRLine]; kind != "" && wanted(v) {
			count++
			lines[v.IRLine-1] += strings.NewReplacer("TYPE", kind, "VALUE", v.Name, "N", fmt.Sprint(count)).Replace(`
  %first.N = call TYPE @llvm.amdgcn.readfirstlane.TYPE(TYPE VALUE)
  %same.N = icmp eq TYPE VALUE, %first.N
  %divisor.N = zext i1 %same.N to i32
  %check.N = udiv i32 1, %divisor.N`)
		}
	}
	return strings.Join(lines, "\n"), count
}

// TestUniformValuesAreEqualInAllLanes runs in the IR interpreter, which knows nothing of the analysis.
func TestUniformValuesAreEqualInAllLanes(t *testing.T) {
	interpret := func(k explainedKernel, source string) error {
		var messages diag.List
		module := irtext.Parse(source, &messages)
		parsed, failure := launch.Parse(k.launch)
		if messages.Failed() || failure != nil {
			t.Fatalf("%s: %v %v", k.name, messages, failure)
		}
		_, err := interp.Run(module, parsed, interp.Options{WaveSize: k.WaveSize})
		return err
	}
	checked := 0
	kernels := explainKernels(t, "gfx900")
	for _, k := range kernels {
		source, count := withChecks(k, func(v core.Value) bool { return !v.Divergent })
		if checked += count; count > 0 {
			if err := interpret(k, source); err != nil {
				t.Errorf("%s: %v", k.name, err)
			}
		}
	}
	t.Logf("checked %d uniform values", checked)
	if checked < 200 {
		t.Errorf("only %d values were checked", checked)
	}
	if source, _ := withChecks(kernels[0], func(v core.Value) bool { return v.Divergent }); interpret(kernels[0], source) == nil {
		t.Error("the checks did not notice divergent values")
	}
}

func TestSourceLinesAndPasses(t *testing.T) {
	source, _ := os.ReadFile("testdata/pasted/embedded-source.ll")
	result := core.Compile(string(source), core.Options{CPU: "gfx900", Explain: true, Passes: true})
	if result.Explanation == nil {
		t.Fatal(result.Diagnostics)
	}
	lines, stores := strings.Split(result.Assembly, "\n"), 0
	for _, in := range result.Explanation.Instructions {
		if strings.Contains(lines[in.Line-1], "global_store") {
			stores++
			file := result.Explanation.Sources[in.Source-1]
			if text := strings.Split(file.Text, "\n")[in.SourceLine-1]; file.Name != "src/scale.cl" || !strings.Contains(text, "v[i] *=") {
				t.Errorf("the store is put at %s: %q", file.Name, text)
			}
		}
	}
	changed := map[string]bool{}
	for _, pass := range result.Passes {
		changed[pass.Name] = len(pass.Changes) > 0
	}
	if unchanged, listed := changed["gcn-create-vopd"]; stores == 0 || !changed["si-insert-waitcnts"] || unchanged || !listed {
		t.Errorf("%d stores; changed: %v", stores, changed)
	}
}

func TestDecode(t *testing.T) {
	if text, diagnostics := core.Decode("\xff\xfe;\x00\xe9\x00"); text != ";é" || diagnostics != nil {
		t.Errorf("got %q, %v", text, diagnostics)
	}
	if text, diagnostics := core.Decode("BC\xc0\xde\x35\x14\x00\x00"); text != "" || !strings.Contains(fmt.Sprint(diagnostics), "llvm-dis") {
		t.Errorf("got %q, %v", text, diagnostics)
	}
}
