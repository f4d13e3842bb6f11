package intrinsic_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

const bufferBytes = 8192

// runOnBuffer runs one lane of a kernel body on a buffer whose byte i holds i modulo 251, and returns its bytes.
// The body has the resource as %r and as %v, and a zero that is not known to be uniform as %zero.
func runOnBuffer(t *testing.T, cpu, body string) (before, after []int) {
	flags := 0x27000
	if cpu >= "gfx1" && cpu < "gfx2" {
		flags = 0x31016000
	}
	source := fmt.Sprintf(`@lds = addrspace(3) global [64 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %%p) {
  %%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %%p, i16 0, i64 %d, i32 %d)
  %%bits = ptrtoint ptr addrspace(8) %%r to i128
  %%v = bitcast i128 %%bits to <4 x i32>
  %%zero = call i32 @llvm.amdgcn.workitem.id.x()
  %s
  ret void
}`, bufferBytes, flags, body)
	before = make([]int, bufferBytes)
	for i := range before {
		before[i] = i % 251
	}
	contents, _ := json.Marshal(before)
	launch := `{"kernel": "k", "grid": [1, 1, 1], "block": [1, 1, 1], "args": [{"type": "u8", "buffer": ` + string(contents) + `}]}`
	result := core.Run(source, launch, core.RunOptions{Options: core.Options{CPU: cpu, Flags: []string{"-verify-machineinstrs"}}})
	var output struct{ Args []struct{ Buffer []int } }
	if err := json.Unmarshal([]byte(result.Output), &output); err != nil {
		t.Fatalf("%s: %v %v in\n%s", cpu, result.Diagnostics, result.LaunchDiagnostics, body)
	}
	return before, output.Args[0].Buffer
}

func TestBufferCopiesMoveExactlyTheirBytes(t *testing.T) {
	const from, to = 4088, 40
	for _, cpu := range []string{"gfx600", "gfx803", "gfx942", "gfx1200"} {
		for typ, size := range map[string]int{"i8": 1, "half": 2, "<3 x i8>": 3, "<3 x i16>": 6, "<3 x float>": 12, "<7 x i32>": 28} {
			body := fmt.Sprintf(`%%at = add i32 %%zero, %d
  %%x = call %s @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %%r, i32 %%at, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store(%[2]s %%x, ptr addrspace(8) %%r, i32 8, i32 %d, i32 0)`, from, typ, to-8)
			want, got := runOnBuffer(t, cpu, body)
			if copy(want[to:], want[from:from+size]); !slices.Equal(got, want) {
				t.Errorf("%s, %s: got %v, want %v", cpu, typ, got[to-2:][:size+4], want[to-2:][:size+4])
			}
		}
	}
}

func TestBufferOperations(t *testing.T) {
	const keep = "\ncall void @llvm.amdgcn.raw.ptr.buffer.store(i32 %x, ptr addrspace(8) %r, i32 0, i32 0, i32 0)"
	for _, c := range []struct {
		cpus, body string
		want       []int // the first eight bytes
	}{
		{"gfx700 gfx1100", `%x = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap(i32 9, i32 117835012, ptr addrspace(8) %r, i32 4, i32 0, i32 0)`,
			[]int{4, 5, 6, 7, 9, 0, 0, 0}},
		{"gfx600 gfx1200", `%x = call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %v, i32 2000, i32 0)`, []int{243, 244, 245, 246, 4, 5, 6, 7}},
		{"gfx600 gfx1200", "%at = add i32 %zero, 2000\n%x = call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %v, i32 %at, i32 0)",
			[]int{243, 244, 245, 246, 4, 5, 6, 7}},
		{"gfx803", `%x = call i32 @llvm.amdgcn.buffer.load(<4 x i32> %v, i32 0, i32 16, i1 0, i1 0)`, []int{16, 17, 18, 19, 4, 5, 6, 7}},
		{"gfx900 gfx1030", `call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %r, ptr addrspace(3) @lds, i32 4, i32 16, i32 0, i32 8, i32 0)
			%x = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @lds, i32 8)`, []int{24, 25, 26, 27, 4, 5, 6, 7}},
	} {
		for cpu := range strings.FieldsSeq(c.cpus) {
			if _, got := runOnBuffer(t, cpu, c.body+keep); !slices.Equal(got[:8], c.want) {
				t.Errorf("%s: got %v, want %v from\n%s", cpu, got[:8], c.want, c.body)
			}
		}
	}
}
