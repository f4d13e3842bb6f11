package prepare_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

func counting(n int) []uint32 {
	values := make([]uint32, n)
	for i := range values {
		values[i] = uint32(i)
	}
	return values
}

// launch runs the kernel k, whose first argument is a buffer and whose others are numbers, and returns the buffer.
func launch(t *testing.T, source, cpu, shape, typ string, buffer []uint32, numbers ...int) []uint32 {
	t.Helper()
	elements, _ := json.Marshal(buffer)
	args := fmt.Sprintf(`{"type":%q,"buffer":%s}`, typ, elements)
	for _, n := range numbers {
		args += fmt.Sprintf(`,{"type":"i32","value":%d}`, n)
	}
	cpu, flags, _ := strings.Cut(cpu, " ")
	options := core.RunOptions{Options: core.Options{CPU: cpu, Flags: strings.Fields(flags)}}
	result := core.Run(source, `{"kernel":"k",`+shape+`,"args":[`+args+`]}`, options)
	var output struct{ Args []struct{ Buffer []uint32 } }
	if err := json.Unmarshal([]byte(result.Output), &output); err != nil {
		t.Fatal(cpu, flags, result.Diagnostics, result.LaunchDiagnostics)
	}
	return output.Args[0].Buffer
}

func TestKernelsAgreeWithLLC(t *testing.T) {
	const shape = `"grid":[1,1,1],"block":[16,1,1]`
	paths, _ := filepath.Glob("testdata/*.ll")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, _ := os.ReadFile(path)
			assembly, err := exec.Command("llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", path, "-o", "-").CombinedOutput()
			if err != nil {
				t.Fatalf("llc-22, from Debian's llvm-22, is needed: %v\n%.500s", err, assembly)
			}
			want := launch(t, string(assembly), "gfx942", shape, "u32", counting(128))
			if slices.Equal(want, counting(128)) {
				t.Fatal("the kernel writes nothing")
			}
			for _, cpu := range []string{"gfx803", "gfx900", "gfx900 -O0", "gfx942", "gfx1100", "gfx1201"} {
				if got := launch(t, string(source), cpu, shape, "u32", counting(128)); !slices.Equal(got, want) {
					t.Errorf("%s gives\n%v, not\n%v", cpu, got, want)
				}
			}
		})
	}
}

func TestBlockCopies(t *testing.T) {
	const kernel = `define amdgpu_kernel void @k(ptr addrspace(1) %%p, i32 %%to, i32 %%from, i32 %%n) {
  %%a = getelementptr i8, ptr addrspace(1) %%p, i32 %%to
  %%b = getelementptr i8, ptr addrspace(1) %%p, i32 %%from
  %%fill = trunc i32 %%from to i8
  call void @llvm.%s(ptr addrspace(1) align %d %%a, %s, i32 %s, i1 false)
  ret void
}`
	check := func(operation, cpu string, align, to, from, n int, size string) {
		operand := fmt.Sprintf("ptr addrspace(1) align %d %%b", align)
		before := make([]uint32, 720)
		for i := range before {
			before[i] = uint32(i*7+i/256) & 255
		}
		want := slices.Clone(before)
		copy(want[to:], before[from:from+n])
		if operation == "memset" {
			operand = "i8 %fill"
			copy(want[to:], slices.Repeat([]uint32{uint32(from) & 255}, n))
		}
		source := fmt.Sprintf(kernel, operation, align, operand, size)
		if got := launch(t, source, cpu, `"grid":[1,1,1],"block":[1,1,1]`, "u8", before, to, from, n); !slices.Equal(got, want) {
			t.Errorf("%s: %s of %d bytes (%s) from %d to %d is wrong", cpu, operation, n, size, from, to)
		}
	}
	for _, cpu := range []string{"gfx600", "gfx1100"} {
		for _, align := range []int{1, 2, 4} {
			for _, n := range []int{0, 1, 15, 46, 256, 257, 343} {
				for _, size := range []string{fmt.Sprint(n), "%n"} {
					check("memcpy", cpu, align, align, 352+align, n, size)
					check("memset", cpu, align, align, 0xA5, n, size)
					check("memmove", cpu, align, align, 4*align, n, size)
					check("memmove", cpu, align, 4*align, align, n, size)
				}
			}
		}
	}
}

func TestLibraryFunctions(t *testing.T) {
	// The results are those of the last work-item of a grid of 2 by 3 workgroups of 4 by 2.
	tests := []struct {
		call string
		want uint32
	}{
		{"i32 @_Z12get_work_dimv()", 2},
		{"i64 @_Z13get_global_idj(i32 1)", 5},
		{"i64 @_Z13get_global_idj(i32 %zero)", 7},
		{"i64 @_Z12get_local_idj(i32 0)", 3},
		{"i64 @_Z12get_group_idj(i32 1)", 2},
		{"i64 @_Z14get_local_sizej(i32 1)", 2},
		{"i64 @_Z14get_local_sizej(i32 7)", 1},
		{"i64 @_Z15get_global_sizej(i32 0)", 8},
		{"i64 @__ockl_get_num_groups(i32 1)", 3},
		{"i64 @_Z19get_local_linear_idv()", 7},
		{"i32 @__ockl_lane_u32()", 7},
		{"i32 @_Z3minii(i32 -4, i32 %zero)", 1<<32 - 4},
		{"i32 @_Z3minjj(i32 -4, i32 %zero)", 0},
		{"i32 @_Z5clampiii(i32 -4, i32 1, i32 9)", 1},
		{"i32 @_Z5mad24iii(i32 -4, i32 3, i32 20)", 8},
		{"i32 @_Z6mul_hijj(i32 -1, i32 16)", 15},
		{"i32 @_Z6rotatejj(i32 -2147483647, i32 2)", 6},
		{"i32 @__ockl_popcount_u32(i32 255)", 8},
		{"float @__ocml_sqrt_f32(float 81.0)", 9},
		{"float @_Z3madfff(float 2.0, float 3.0, float 4.0)", 10},
		{"float @_Z5rsqrtf(float 0.0625)", 4},
		{"float @_Z11native_exp2f(float 5.0)", 32},
		{"float @_Z5clampfff(float 7.0, float 1.0, float 6.0)", 6},
		{"double @__ocml_fmax_f64(double 2.0, double 11.0)", 11},
		{"double @_Z5ldexpdi(double 3.0, i32 2)", 12},
	}
	source := `define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %zero) {
  %arrived = call i32 @_Z10atomic_incPU3AS1Vj(ptr addrspace(1) %out)
  call void @_Z7barrierj(i32 1)
  %id = call i64 @_Z20get_global_linear_idv()
  %last = icmp eq i64 %id, 47
  br i1 %last, label %write, label %exit
write:
`
	want := []uint32{48}
	for i, test := range tests {
		typ, _, _ := strings.Cut(test.call, " ")
		cast := map[string]string{"i32": "bitcast", "i64": "trunc", "float": "fptoui", "double": "fptoui"}[typ]
		source += fmt.Sprintf("%%r%d = call %s\n%%v%[1]d = %[3]s %[4]s %%r%[1]d to i32\n", i, test.call, cast, typ)
		source += fmt.Sprintf("%%p%d = getelementptr i32, ptr addrspace(1) %%out, i32 %d\nstore i32 %%v%[1]d, ptr addrspace(1) %%p%[1]d\n", i, i+1)
		want = append(want, test.want)
	}
	source += "br label %exit\nexit:\nret void\n}"
	for _, cpu := range []string{"gfx900", "gfx1100"} {
		if got := launch(t, source, cpu, `"grid":[2,3,1],"block":[4,2,1]`, "u32", make([]uint32, len(want)), 0); !slices.Equal(got, want) {
			t.Errorf("%s gives\n%v, not\n%v", cpu, got, want)
		}
	}
}

func TestAnnotatedControlFlow(t *testing.T) {
	const shape, collatz = `"grid":[1,1,1],"block":[64,1,1]`, `define amdgpu_kernel void @k(ptr addrspace(1) %p) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %id
  br label %loop
loop:
  %x = phi i32 [%id, %entry], [%next, %join]
  %steps = phi i32 [0, %entry], [%more, %join]
  %done = icmp ule i32 %x, 1
  br i1 %done, label %end, label %step
step:
  %isOdd = trunc i32 %x to i1
  br i1 %isOdd, label %odd, label %even
odd:
  %tripled = mul i32 %x, 3
  %up = add i32 %tripled, 1
  store volatile i32 %up, ptr addrspace(1) %own
  br label %join
even:
  %down = lshr i32 %x, 1
  %seen = load volatile i32, ptr addrspace(1) %own
  br label %join
join:
  %next = phi i32 [%up, %odd], [%down, %even]
  %more = add i32 %steps, 1
  br label %loop
end:
  store i32 %steps, ptr addrspace(1) %own
  ret void
}`
	want := counting(64)
	for i, x := range want {
		for want[i] = 0; x > 1; want[i]++ {
			x = map[uint32]uint32{0: x / 2, 1: 3*x + 1}[x&1]
		}
	}
	for _, cpu := range []string{"gfx900", "gfx1100"} {
		llc := exec.Command("llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+cpu, "-stop-after=si-annotate-control-flow")
		llc.Stdin = strings.NewReader(collatz)
		output, err := llc.Output()
		dump, _, _ := strings.Cut(strings.TrimPrefix(string(output), "--- |"), "\n...")
		if err != nil || !strings.Contains(dump, "amdgcn.else") || !strings.Contains(dump, "amdgcn.if.break") {
			t.Fatalf("llc-22, from Debian's llvm-22, gave no annotated IR: %v\n%s", err, dump)
		}
		if got := launch(t, dump, cpu, shape, "u32", counting(64)); !slices.Equal(got, want) {
			t.Errorf("%s gives\n%v, not\n%v", cpu, got, want)
		}
	}
}

func TestAnnotationMasksStayPrivate(t *testing.T) {
	for _, body := range []string{
		"call void @llvm.amdgcn.end.cf.i64(i64 %x)\nret i64 0",
		"%mask = call i64 @llvm.amdgcn.if.break.i64(i1 %c, i64 0)\nret i64 %mask",
	} {
		out := core.Compile("define i64 @f(i64 %x, i1 %c) {\n"+body+"\n}", core.Options{})
		if out.Assembly != "" || !strings.Contains(fmt.Sprint(out.Diagnostics), "can only pass from one of those to another") {
			t.Errorf("%s: %v", body, out.Diagnostics)
		}
	}
}
