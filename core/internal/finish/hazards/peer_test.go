package hazards

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/finish/finishtest"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir/text"
)

// instructions returns the lines of testdata/instructions.txt that a target has, spelled as llc reads
// them. In that file $a4x8 stands for the eight AGPRs from a4.
func instructions(t *testing.T, machine string) (lines []string) {
	content, err := os.ReadFile("testdata/instructions.txt")
	if err != nil {
		t.Fatal(err)
	}
	source := string(content)
	for _, file := range []string{"a", "v"} {
		for _, first := range []int{0, 4, 40} {
			for _, count := range []int{4, 8, 16} {
				var names []string
				for i := range count {
					names = append(names, fmt.Sprintf("%sgpr%d", file, first+i))
				}
				source = strings.ReplaceAll(source, fmt.Sprintf("$%s%dx%d", file, first, count), "$"+strings.Join(names, "_"))
			}
		}
	}
	for line := range strings.Lines(source) {
		f := finishtest.Read(t, machine, line)
		if in := f.Blocks[0].First; in.Op == isa.OPAQUE {
			t.Fatalf("cannot read %s", line)
		} else if in.Op.On(f.Target) {
			lines = append(lines, text.InstrString(f, in)+"\n")
		}
	}
	return lines
}

// peer returns what llc's hazard passes make of each body.
func peer(t *testing.T, machine string, bodies []string) []string {
	var source strings.Builder
	source.WriteString("--- |\n")
	for i := range bodies {
		fmt.Fprintf(&source, "  define amdgpu_kernel void @f%d() { ret void }\n", i)
	}
	source.WriteString("...\n")
	for i, body := range bodies {
		source.WriteString(finishtest.Document("f"+strconv.Itoa(i), body))
	}
	cpu, attributes, _ := strings.Cut(machine, " ")
	command := exec.Command("llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+cpu, "-mattr="+attributes,
		"-run-pass=post-RA-hazard-rec,amdgpu-wait-sgpr-hazards", "-x", "mir", "-o", "-")
	command.Stdin = strings.NewReader(source.String())
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("this test needs llc-22 (Debian's llvm-22): %v\n%.600s", err, output)
	}
	results := strings.Split(string(output), "\nbody:")[1:]
	for i := range results {
		results[i], _, _ = strings.Cut(results[i], "\n...")
	}
	return results
}

func ours(t *testing.T, machine, body string) string {
	f := finishtest.Read(t, machine, body)
	f.Options.Unoptimized = true
	new(Pass).Run(f)
	return text.String(f)
}

const separator = "S_SLEEP 0\nS_NOP 7\nS_NOP 7\nS_NOP 7\n"

// idleStates returns the wait states that were added to each pair of a body.
func idleStates(body string) (states []int) {
	for _, pair := range strings.Split(body, "S_SLEEP 0")[1:] {
		n := -24
		for _, rest := range strings.Split(pair, "S_NOP ")[1:] {
			count, _ := strconv.Atoi(strings.Fields(rest)[0])
			n += count + 1
		}
		states = append(states, n)
	}
	return states
}

// TestWaitStatesCoverLLVMs runs every pair of instructions. No pair may get fewer wait states than llc
// gives it, and few may get more.
func TestWaitStatesCoverLLVMs(t *testing.T) {
	for _, machine := range []string{"gfx600", "gfx700", "gfx801", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950"} {
		var pairs []string
		lines := instructions(t, machine)
		for _, first := range lines {
			for _, second := range lines {
				pairs = append(pairs, first+second)
			}
		}
		body := separator + strings.Join(pairs, separator)
		got, want, more := idleStates(ours(t, machine, body)), idleStates(peer(t, machine, []string{body})[0]), 0
		for i, pair := range pairs {
			// llc takes the op_sel_hi bit of any packed instruction for a choice of destination.
			if got[i] < want[i] && strings.Count(pair, "V_DOT2") < 2 {
				t.Errorf("%s: %d wait states and not %d in\n%s", machine, got[i], want[i], pair)
			} else if got[i] > want[i] {
				more++
				t.Logf("%s: %d wait states where %d do in\n%s", machine, got[i], want[i], pair)
			}
		}
		if more*20 > len(pairs) {
			t.Errorf("%s: %d of %d pairs wait longer than with llc", machine, more, len(pairs))
		}
	}
}

// TestErrataCoverLLVMs runs random sequences. One that llc finds an erratum in must not pass unchanged.
func TestErrataCoverLLVMs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, cpu := range []string{"gfx1010", "gfx1100", "gfx1200"} {
		machine := cpu + " +wavefrontsize64"
		lines, bodies := instructions(t, machine), make([]string, 400)
		for i := range bodies {
			for range 5 {
				bodies[i] += lines[random.IntN(len(lines))]
			}
		}
		// On gfx11 llc waits after a write, and gfxc only before it is read.
		for i := range bodies {
			bodies[i] += "S_CMP_EQ_U64 $sgpr0_sgpr1, $vcc, implicit-def $scc\n"
		}
		count := func(body string) int { return strings.Count(body, "\n    ") - strings.Count(body, "liveins:") }
		for i, theirs := range peer(t, machine, bodies) {
			if mine := ours(t, machine, bodies[i]); count(theirs) > 6 && count(mine) <= 6 {
				t.Errorf("%s: nothing was added where llc gives%s", cpu, theirs)
			}
		}
	}
}
