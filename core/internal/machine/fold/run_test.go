package fold_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/crosscheck"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/irgen"
)

// kernel gives each lane random bits in %x, %y and %wide, and floats near 1 in %f and %g. The body
// writes its results to the lane's own bytes from %out.
func kernel(body, attributes string, bytesPerLane int) irgen.Program {
	source := fmt.Sprintf(`target triple = "amdgcn-amd-amdhsa"
@lds = addrspace(3) global [8192 x i32] undef, align 16
define amdgpu_kernel void @k(ptr addrspace(1) %%in, ptr addrspace(1) %%results) %s {
  %%lane = call i32 @llvm.amdgcn.workitem.id.x()
  %%at = getelementptr i64, ptr addrspace(1) %%in, i32 %%lane
  %%out = getelementptr [%d x i8], ptr addrspace(1) %%results, i32 %%lane
  %%wide = load i64, ptr addrspace(1) %%at
  %%x = trunc i64 %%wide to i32
  %%high = lshr i64 %%wide, 32
  %%y = trunc i64 %%high to i32
  %%fx = sitofp i32 %%x to float
  %%fy = sitofp i32 %%y to float
  %%f = fmul float %%fx, 0x3E10000000000000
  %%g = fmul float %%fy, 0x3E10000000000000
%s
  ret void
}
`, attributes, bytesPerLane, body)
	const lanes = 64
	input := make([]byte, 8*lanes)
	rand.NewChaCha8([32]byte{}).Read(input)
	return irgen.Program{Source: source, Launch: &launch.Launch{Kernel: "k", Grid: [3]int{1, 1, 1}, Block: [3]int{lanes, 1, 1},
		Args: []launch.Arg{{Kind: launch.Buffer, Type: "u32", Data: input}, {Kind: launch.Buffer, Type: "u32", Data: make([]byte, bytesPerLane*lanes)}}}}
}

// check runs a program on some targets, and requires that the assembly has a text.
func check(t *testing.T, p irgen.Program, targets, want string) {
	t.Helper()
	list, err := crosscheck.ParseTargets(targets)
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range list {
		if failure := (crosscheck.Checker{Target: target, Compile: crosscheck.Compile}).Check(p); failure != nil {
			t.Errorf("%v: %v", target, failure)
		} else if assembly, _ := crosscheck.Compile(p.Source, target); !strings.Contains(assembly, want) {
			t.Errorf("%v: no %q in\n%s", target, want, assembly)
		}
	}
}

// Constants on either side of the line between inline and literal must keep their value in every type.
func TestConstantsKeepTheirValue(t *testing.T) {
	halves := []string{"0xH0000", "0xH8000", "0xH3C00", "0xHC400", "0xH3118", "0xH4248", "0xH0001", "0xH0040"}
	shorts := []string{"0", "1", "64", "65", "-1", "-16", "-17", "15360", "16256"}
	doubles := func(values ...float64) (list []string) {
		for _, v := range values {
			list = append(list, fmt.Sprintf("0x%016X", math.Float64bits(v)))
		}
		return list
	}
	pairs := func(element string, values []string) (list []string) {
		for i, v := range values {
			for _, other := range []string{v, values[0], values[(i+1)%len(values)]} {
				list = append(list, fmt.Sprintf("<%s %s, %[1]s %[3]s>", element, v, other))
			}
		}
		return list
	}
	floats := doubles(0, 0.5, -4, 3, float64(float32(0.15915494)), float64(math.Float32frombits(7)))
	integer, float := "add sub mul xor", "fadd fsub fmul"
	const floatPair = "%p = insertelement <2 x float> poison, float %f, i32 0\n%q = insertelement <2 x float> %p, float %g, i32 1\n"
	for _, c := range []struct {
		typ, value, ops string
		constants       []string
	}{
		{"i16", "%v = trunc i32 %x to i16", integer, shorts},
		{"<2 x i16>", "%v = bitcast i32 %x to <2 x i16>", integer, pairs("i16", shorts)},
		{"i32", "%v = add i32 %x, %y", integer, []string{"64", "65", "-16", "-17", "1065353216", "1042479491"}},
		{"i64", "%v = xor i64 %wide, 5", integer, []string{"64", "-16", "-17", "2147483647", "2147483648", "4294967295", "1065353216", "4607182418800017408"}},
		{"half", "%v = fptrunc float %f to half", float, halves},
		{"<2 x half>", floatPair + "%v = fptrunc <2 x float> %q to <2 x half>", float, pairs("half", halves)},
		{"float", "%v = fadd float %f, %g", float, floats},
		{"<2 x float>", floatPair + "%v = fadd <2 x float> %q, %q", float, pairs("float", floats)},
		{"double", "%v = fpext float %f to double", float, doubles(0, -2, 3, 0.1, 0.15915494309189532, math.Float64frombits(1), math.Float64frombits(1000))},
	} {
		body, n := c.value+"\n", 0
		for _, constant := range c.constants {
			for op := range strings.FieldsSeq(c.ops) {
				body += fmt.Sprintf("%%r%d = %s %s %s, %%v\n%%o%[1]d = getelementptr i64, ptr addrspace(1) %%out, i32 %[1]d\n"+
					"store %[3]s %%r%[1]d, ptr addrspace(1) %%o%[1]d\n", n, op, c.typ, constant)
				n++
			}
		}
		t.Run(c.typ, func(t *testing.T) {
			check(t, kernel(body, "", 8*n), "gfx700,gfx803,gfx900,gfx942,gfx1030,gfx1100,gfx1200", "")
		})
	}
}

func TestPeepholes(t *testing.T) {
	const asBits = " | %r = bitcast float %z to i32"
	const slot = "%p = getelementptr i32, ptr addrspace(3) @lds, i32 %lane | "
	const barrier = `fence syncscope("workgroup") seq_cst | call void @llvm.amdgcn.s.barrier() | fence syncscope("workgroup") seq_cst | `
	ldsPair := func(first, second int) string {
		return slot + fmt.Sprintf("%%a = getelementptr i32, ptr addrspace(3) %%p, i32 %d | %%b = getelementptr i32, ptr addrspace(3) %%p, i32 %d | ", first, second) +
			"store i32 %x, ptr addrspace(3) %a | store i32 %y, ptr addrspace(3) %b | " + barrier +
			"%u = load i32, ptr addrspace(3) %b | %v = load i32, ptr addrspace(3) %a | %r = sub i32 %u, %v"
	}
	for _, c := range []struct{ want, targets, attributes, body string }{
		{"src1_sel:BYTE_2", "gfx803,gfx900,gfx1030", "", "%s = lshr i32 %x, 16 | %b = and i32 %s, 255 | %r = sub i32 %lane, %b | store i32 %y, ptr addrspace(1) %at"},
		{"sext(", "gfx803,gfx942", "", "%h = ashr i32 %x, 16 | %z = sitofp i32 %h to float" + asBits},
		{"dst_sel:WORD_1", "gfx803,gfx942", "", "%s = xor i32 %x, %y | %r = shl i32 %s, 16"},
		{"v_xor_b32_dpp", "gfx803,gfx942,gfx1100", "", "%m = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 273, i32 15, i32 15, i1 false) | %r = xor i32 %y, %m"},
		{"v_min_u32_dpp", "gfx900,gfx1030", "", "%m = call i32 @llvm.amdgcn.update.dpp.i32(i32 -1, i32 %x, i32 274, i32 13, i32 7, i1 false) | " +
			"%r = call i32 @llvm.umin.i32(i32 %m, i32 %y)"},
		{"v_mov_b32_dpp", "gfx900", "", "%m = call i32 @llvm.amdgcn.update.dpp.i32(i32 3, i32 %x, i32 273, i32 15, i32 15, i1 false) | %r = xor i32 %y, %m"},
		{"clamp", "gfx700,gfx900,gfx1200", "", "%s = fadd float %f, %g | %l = call float @llvm.maxnum.f32(float %s, float 0.0) | " +
			"%z = call float @llvm.minnum.f32(float %l, float 1.0)" + asBits},
		{"div:2", "gfx942,gfx1100", `"amdgpu-ieee"="false" "denormal-fp-math-f32"="preserve-sign"`, "%s = fadd float %f, %g | %z = fmul nsz float %s, 0.5" + asBits},
		{"offset0:3 offset1:200", "gfx700,gfx900,gfx1200", "", ldsPair(200, 3)},
		{"offset0:1 offset1:100", "gfx803,gfx1100", "", ldsPair(64, 6400)},
		{"offset0:1 offset1:70", "gfx900,gfx1100", "", ldsPair(1025, 1094)},
	} {
		body := strings.ReplaceAll(c.body, " | ", "\n") + "\nstore i32 %r, ptr addrspace(1) %out"
		t.Run(c.want, func(t *testing.T) { check(t, kernel(body, c.attributes, 4), c.targets, c.want) })
	}
}

// The interpreter has no matrix instructions, so llc's code is the reference.
func TestAccumulatorStaysInAGPRs(t *testing.T) {
	body := "br label %first\nfirst:\nbr label %loop\nloop:\n%i = phi i32 [ 0, %first ], [ %next, %loop ]\n"
	var gather, scatter string
	for k, vector := 0, "poison"; k < 4; k, vector = k+1, fmt.Sprintf("%%v%d", k) {
		body += fmt.Sprintf("%%a%d = phi float [ 0.0, %%first ], [ %%e%[1]d, %%loop ]\n", k)
		gather += fmt.Sprintf("%%v%d = insertelement <4 x float> %s, float %%a%[1]d, i32 %[3]d\n", k, vector, 3-k)
		scatter += fmt.Sprintf("%%e%d = extractelement <4 x float> %%m, i32 %d\n", k, 3-k)
	}
	body += gather + "%m = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %f, float %g, <4 x float> %v3, i32 0, i32 0, i32 0)\n" + scatter +
		"%next = add i32 %i, 1\n%done = icmp eq i32 %next, 5\nbr i1 %done, label %exit, label %loop\nexit:\nstore <4 x float> %m, ptr addrspace(1) %out"
	program, gfx908 := kernel(body, "", 16), crosscheck.Target{CPU: "gfx908", WaveSize: 64}
	want, failure := crosscheck.Checker{Target: gfx908, Compile: crosscheck.CompileWithLLC}.Run(program)
	if failure != nil {
		t.Fatal(failure)
	}
	got, failure := crosscheck.Checker{Target: gfx908, Compile: crosscheck.Compile}.Run(program)
	if failure != nil {
		t.Fatal(failure)
	}
	if err := crosscheck.Compare(got, want); err != nil {
		t.Error(err)
	}
	assembly, _ := crosscheck.Compile(program.Source, gfx908)
	_, loop, _ := strings.Cut(assembly, "%loop")
	if loop, _, _ = strings.Cut(loop, "s_cbranch"); !strings.Contains(loop, "v_mfma") || strings.Contains(loop, "v_accvgpr") {
		t.Errorf("the loop moves its accumulator:\n%s", assembly)
	}
}
