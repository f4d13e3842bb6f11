package emu

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/fp"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
)

func llc(t *testing.T, target, source string, flags ...string) string {
	t.Helper()
	options := optionsFor(target)
	command := exec.Command("llc-22", append(flags, "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+options.CPU, "-mattr="+options.Attributes)...)
	var messages strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(source), &messages
	output, err := command.Output()
	if err != nil {
		t.Fatalf("llc-22, which these tests need: %v\n%s", err, &messages)
	}
	return string(output)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func parseLaunch(t *testing.T, text string) *launch.Launch {
	t.Helper()
	l, failure := launch.Parse(text)
	if failure != nil {
		t.Fatal(failure)
	}
	return l
}

func run(t *testing.T, assembly string, l *launch.Launch, options Options) (*Machine, *diag.Message) {
	t.Helper()
	program, failure := asm.Parse(assembly, asm.Options{})
	if failure != nil {
		t.Fatal(failure)
	}
	m, problems := New(program, l, options)
	if m == nil {
		return nil, &problems[0].Message
	}
	return m, m.Run()
}

func mustRun(t *testing.T, assembly string, l *launch.Launch, options Options) []launch.Arg {
	t.Helper()
	m, fault := run(t, assembly, l, options)
	if fault != nil {
		t.Fatal(fault)
	}
	return m.Args()
}

var generations = strings.Fields("gfx600 gfx700 gfx803 gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1030:64" +
	" gfx1100 gfx1100:64 gfx1150 gfx1200 gfx1201:64")

// llcIsWrong lists where llc 22 miscompiles a kernel, or cannot compile it.
func llcIsWrong(name, source, target string) bool {
	switch {
	case name == "irreducible": // its fix-irreducible pass drops the values of an edge
		return true
	case target == "gfx600": // no flat addresses, and ceil(-0.0) loses its sign
		return strings.Contains(source, "addrspacecast") || name == "float_round" || name == "f16_packed"
	case target == "gfx700" && name == "f16_packed": // f16 is not rounded at each step
		return true
	}
	// Callees look for the apertures at a null address.
	return (target == "gfx700" || target == "gfx803") && (name == "prefix_scan.O0" || name == "struct_calls.O0")
}

// Each kernel runs on a few generations, chosen in rotation, with approximations exact and erring.
func TestKernelsFromLLC(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/kernels/*.ll")
	if len(files) == 0 {
		t.Fatal("no kernels")
	}
	for i, file := range files {
		name, source := strings.TrimSuffix(filepath.Base(file), ".ll"), readFile(t, file)
		stem := filepath.Join(filepath.Dir(file), strings.Split(name, ".")[0])
		for turn := range 3 {
			target := generations[(i+6*turn)%len(generations)]
			if llcIsWrong(name, source, target) {
				continue
			}
			t.Run(name+"/"+target, func(t *testing.T) {
				t.Parallel()
				assembly, l := llc(t, target, source), parseLaunch(t, readFile(t, stem+".launch.json"))
				for _, inexact := range []bool{false, true} {
					requireExpected(t, mustRun(t, assembly, l, Options{Inexact: inexact}), readFile(t, stem+".expect.json"))
				}
				_, fault := run(t, strings.ReplaceAll(assembly, "\ts_wait", ";"), l, Options{})
				requireFault(t, fault, "wait")
			})
		}
	}
}

func requireExpected(t *testing.T, got []launch.Arg, expectation string) {
	t.Helper()
	var expected struct {
		Tolerance float64
		Args      json.RawMessage
	}
	if err := json.Unmarshal([]byte(expectation), &expected); err != nil {
		t.Fatal(err)
	}
	for i, want := range parseLaunch(t, `{"block":[1],"args":`+string(expected.Args)+"}").Args {
		size := want.Type.Size()
		for at := 0; at < len(want.Data); at += size {
			a, b := littleEndian(got[i].Data[at:at+size]), littleEndian(want.Data[at:at+size])
			x, y := fp.F32.Decode(a), fp.F32.Decode(b)
			if a != b && !(want.Type == "f32" && math.Abs(x-y) < expected.Tolerance*max(1, math.Abs(y))) {
				t.Fatalf("argument %d[%d] is %#x, want %#x", i, at/size, a, b)
			}
		}
	}
}

func words(count int, value func(i int) uint32) launch.Arg {
	arg := launch.Arg{Kind: launch.Buffer, Type: "u32"}
	for i := range count {
		arg.Data = binary.LittleEndian.AppendUint32(arg.Data, value(i))
	}
	return arg
}

func oneGroup(items int, args ...launch.Arg) *launch.Launch {
	return &launch.Launch{Grid: [3]int{1, 1, 1}, Block: [3]int{items, 1, 1}, Args: args}
}

// llc turns a divergent atomic into a DPP scan across the wave, which must hand each lane the sum of those before it.
func TestDPPScanFromLLC(t *testing.T) {
	const source = `define amdgpu_kernel void @k(ptr addrspace(1) %sum, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %rest = urem i32 %id, 3
  %skip = icmp eq i32 %rest, 1
  br i1 %skip, label %done, label %add
add:
  %square = mul i32 %id, %id
  %old = atomicrmw add ptr addrspace(1) %sum, i32 %square syncscope("agent") monotonic
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %old, ptr addrspace(1) %slot
  br label %done
done:
  ret void
}`
	for _, target := range generations[2:] {
		assembly := llc(t, target, source, "-amdgpu-atomic-optimizer-strategy=DPP")
		if !strings.Contains(assembly, "row_shr:8") {
			t.Fatalf("%s: llc made no scan", target)
		}
		zero := func(int) uint32 { return 0 }
		got := mustRun(t, assembly, oneGroup(61, words(1, zero), words(61, zero)), Options{})
		var sum uint64
		for id := range 61 {
			if id%3 == 1 {
				continue
			}
			if old := littleEndian(got[1].Data[4*id:][:4]); old != sum {
				t.Fatalf("%s: lane %d gets %d, want %d", target, id, old, sum)
			}
			sum += uint64(id * id)
		}
		if total := littleEndian(got[0].Data); total != sum {
			t.Errorf("%s: the sum is %d, want %d", target, total, sum)
		}
	}
}

// The scaling steps of a division matter only at the ends of the range, which the kernels barely reach.
func TestDivisionFromLLC(t *testing.T) {
	const source = `define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %id = add i32 %first, %lane
  %p = getelementptr TYPE, ptr addrspace(1) %a, i32 %id
  %q = getelementptr TYPE, ptr addrspace(1) %b, i32 %id
  %x = load TYPE, ptr addrspace(1) %p
  %y = load TYPE, ptr addrspace(1) %q
  %quotient = fdiv TYPE %x, %y
  %magnitude = call TYPE @llvm.fabs(TYPE %y)
  %root = call TYPE @llvm.sqrt(TYPE %magnitude)
  store TYPE %quotient, ptr addrspace(1) %p
  store TYPE %root, ptr addrspace(1) %q
  ret void
}`
	const count = 1 << 15
	for name, format := range map[string]*fp.Format{"float": fp.F32, "double": fp.F64} {
		size := int(format.Bits() / 8)
		l := oneGroup(64, randomFloats(format, count, 1), randomFloats(format, count, 2))
		l.Grid[0] = count / 64
		for _, target := range []string{"gfx700", "gfx1100"} {
			got := mustRun(t, llc(t, target, strings.ReplaceAll(source, "TYPE", name)), l, Options{Inexact: true})
			for at := 0; at < count*size; at += size {
				x, y := format.Decode(littleEndian(l.Args[0].Data[at:][:size])), format.Decode(littleEndian(l.Args[1].Data[at:][:size]))
				for i, want := range []float64{x / y, math.Sqrt(math.Abs(y))} {
					if code := littleEndian(got[i].Data[at:][:size]); code != format.Encode(want, fp.Nearest) && want == want {
						t.Fatalf("%s on %s: result %d of %x and %x is %x, want %x", name, target, i, x, y, format.Decode(code), want)
					}
				}
			}
		}
	}
}

// randomFloats returns values of which many have an exponent near an end of the range, or near its middle.
func randomFloats(format *fp.Format, count int, noise garbage) launch.Arg {
	arg := launch.Arg{Kind: launch.Buffer, Type: launch.Type(fmt.Sprint("f", format.Bits())), Data: make([]byte, count*int(format.Bits()/8))}
	top := uint32(2 * format.Bias)
	for at, size := 0, arg.Type.Size(); at < len(arg.Data); at += size {
		near := noise.next() % 4
		exponent := []uint32{near, top - near, top/2 + near - 2, noise.next() % top, noise.next() % 64}[noise.next()%5]
		code := uint64(noise.next())<<32 | uint64(noise.next())
		putLittleEndian(arg.Data[at:][:size], code&(format.Sign()|(1<<format.Fraction-1))|uint64(exponent)<<format.Fraction)
	}
	return arg
}

func TestPixelShaderFromLLC(t *testing.T) {
	const source = `define amdgpu_ps void @main(float inreg %least, float %x) {
  %alive = fcmp oge float %x, %least
  call void @llvm.amdgcn.kill(i1 %alive)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}`
	xs := make([]uint32, 32)
	for lane := range xs {
		xs[lane] = math.Float32bits(float32(lane))
	}
	for _, cpu := range []string{"gfx600", "gfx900", "gfx1030", "gfx1200"} {
		command := exec.Command("llc-22", "-mtriple=amdgcn", "-mcpu="+cpu)
		command.Stdin = strings.NewReader(source)
		assembly, err := command.Output()
		program, failure := asm.Parse(string(assembly), asm.Options{CPU: cpu})
		if err != nil || failure != nil {
			t.Fatal(err, failure)
		}
		for least, want := range map[float32]uint64{4: 0xf0, 8: 0} {
			m, _ := NewShader(program, &Shader{Function: "main", Exec: 0xff, SGPRs: []uint32{math.Float32bits(least)}, VGPRs: [][]uint32{xs}}, Options{})
			if fault := m.Run(); fault != nil {
				t.Fatal(fault)
			}
			sent := m.Exports()
			if len(sent) != 1 || sent[0].Lanes != want || !sent[0].Done || !sent[0].ValidMask || want != 0 && sent[0].Channels[0][5] != xs[5] {
				t.Errorf("%s, at least %v: the exports are %+v", cpu, least, sent)
			}
		}
	}
}

func TestDisassemblyFromLLC(t *testing.T) {
	for _, c := range [][2]string{{"sgemm", "gfx1100"}, {"private_array", "gfx900"}, {"reduce_atomics", "gfx942"}} {
		stem, object := "../../testdata/kernels/"+c[0], filepath.Join(t.TempDir(), "kernel.o")
		llc(t, c[1], readFile(t, stem+".ll"), "-filetype=obj", "-o", object)
		for _, flags := range []string{"-d", "-d --symbolize-operands -j .text -j .rodata"} {
			text, err := exec.Command("llvm-objdump-22", append(strings.Fields(flags), object)...).Output()
			program, failure := asm.Parse(string(text), asm.Options{CPU: c[1]})
			if err != nil || failure != nil {
				t.Fatal(err, failure)
			}
			m, problems := New(program, parseLaunch(t, readFile(t, stem+".launch.json")), Options{})
			if m == nil {
				t.Fatal(problems)
			}
			if fault := m.Run(); fault != nil {
				t.Fatalf("%v, %s: %v", c, flags, fault)
			}
			requireExpected(t, m.Args(), readFile(t, stem+".expect.json"))
		}
	}
}
