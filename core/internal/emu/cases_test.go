package emu

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
)

// A file of testdata holds short programs. Each starts with "; case CPU[:WAVESIZE]...: title", and
// runs as one wave with every lane active, the lane's number in v0, and s[0:1] pointing at 1,024
// bytes that count up from 0. Comments say what must happen:
//
//	; s4 = 0x12 0x34       afterwards s4 and s5 hold these
//	; v1 = 7               v1 holds this in every lane
//	; v1[16] = 15 16       v1 holds these in lanes 16 and 17
//	; fault: TEXT          the program faults with a message that contains TEXT
//	INSTRUCTION ; or: TEXT the program runs, and without this line it faults so
type testCase struct {
	title   string
	targets []string
	lines   []string
}

func readCases(t testing.TB) (cases []testCase) {
	files, _ := filepath.Glob("testdata/*.s")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split(string(text), "; case ")[1:] {
			lines := strings.Split(block, "\n")
			targets, title, _ := strings.Cut(lines[0], ": ")
			cases = append(cases, testCase{title, strings.Fields(targets), lines[1:]})
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases in testdata")
	}
	return cases
}

func optionsFor(target string) asm.Options {
	cpu, wave, _ := strings.Cut(target, ":")
	if wave == "" {
		return asm.Options{CPU: cpu}
	}
	return asm.Options{CPU: cpu, Attributes: "+wavefrontsize" + wave}
}

func countingShader() *Shader {
	lanes := make([]uint32, 64)
	for i := range lanes {
		lanes[i] = uint32(i)
	}
	shader := &Shader{Exec: 1<<64 - 1, VGPRs: [][]uint32{lanes, 16: nil}, Buffers: [][]byte{make([]byte, 1024)}}
	for i := range shader.Buffers[0] {
		shader.Buffers[0][i] = byte(i)
	}
	shader.SGPRs = []uint32{uint32(shader.BufferAddress(0)), uint32(shader.BufferAddress(0) >> 32)}
	return shader
}

func runSnippet(t *testing.T, target, text string, options Options) (*Machine, *diag.Message) {
	t.Helper()
	program, failure := asm.Parse(text, optionsFor(target))
	if failure != nil {
		t.Fatal(failure)
	}
	m, failure := NewShader(program, countingShader(), options)
	if failure != nil {
		t.Fatal(failure)
	}
	return m, m.Run()
}

func requireFault(t *testing.T, fault *diag.Message, want string) {
	t.Helper()
	if fault == nil || !strings.Contains(fault.Text, want) {
		t.Errorf("the fault is %v, want one with %q", fault, want)
	}
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		for _, target := range c.targets {
			t.Run(c.title+"/"+target, func(t *testing.T) { c.check(t, target) })
		}
	}
}

func (c testCase) check(t *testing.T, target string) {
	text := strings.Join(c.lines, "\n")
	m, fault := runSnippet(t, target, text, Options{})
	if _, want, faults := strings.Cut(text, "; fault: "); faults {
		requireFault(t, fault, strings.Split(want, "\n")[0])
		return
	}
	if fault != nil {
		t.Fatal(fault)
	}
	checks := 0
	for i, line := range c.lines {
		if _, want, found := strings.Cut(line, "; or: "); found {
			_, fault := runSnippet(t, target, strings.Join(c.lines[:i], "\n")+"\n"+strings.Join(c.lines[i+1:], "\n"), Options{})
			requireFault(t, fault, want)
			checks++
		} else if register, values, found := strings.Cut(line, " = "); found {
			checkRegisters(t, m.Inspect(0), register[strings.LastIndexByte(register, ' ')+1:], strings.Fields(values))
			checks++
		}
	}
	if checks == 0 {
		t.Error("the case checks nothing")
	}
}

func checkRegisters(t *testing.T, state *Snapshot, register string, values []string) {
	var number, lane int
	parts, _ := fmt.Sscanf(register[1:], "%d[%d]", &number, &lane)
	files := map[byte][][]uint32{'v': state.VGPRs, 'a': state.AGPRs}
	for i, text := range values {
		want, err := strconv.ParseInt(text, 0, 64)
		if err != nil {
			t.Fatal(err)
		}
		var got []uint32
		switch {
		case register[0] == 's':
			got = state.SGPRs[number+i:][:1]
		case parts == 2:
			got = files[register[0]][number][lane+i:][:1]
		default:
			got = files[register[0]][number+i]
		}
		for _, value := range got {
			if value != uint32(want) {
				t.Errorf("value %d of %s is %#x, want %s", i, register, value, text)
				break
			}
		}
	}
}

// The cases would prove little if they were not real assembly.
func TestCasesAssemble(t *testing.T) {
	byTarget := map[string]string{}
	for i, c := range readCases(t) {
		for _, target := range c.targets {
			byTarget[target] += strings.ReplaceAll(strings.Join(c.lines, "\n"), ".L", fmt.Sprint(".L", i)) + "\n"
		}
	}
	for target, text := range byTarget {
		options := optionsFor(target)
		command := exec.Command("llvm-mc-22", "-triple=amdgcn", "-mcpu="+options.CPU, "-mattr="+options.Attributes, "-o", os.DevNull)
		command.Stdin = strings.NewReader(text)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("llvm-mc-22 for %s: %v\n%s", target, err, output)
		}
	}
}
