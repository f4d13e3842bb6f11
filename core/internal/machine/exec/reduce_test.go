package exec_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

// inFunction runs a body in the lanes of a mask, inside a call. It takes %x and the uniform %u and gives
// %r, all i64. The caller keeps %x in the other lanes, where whole-wave code must not harm it.
const inFunction = `define i64 @body(i64 %%x, i64 inreg %%u) noinline {
  %s
  ret i64 %%r
}
define amdgpu_kernel void @k(ptr addrspace(1) %%p, i64 %%mask, i64 %%u) {
entry:
  %%id = call i32 @llvm.amdgcn.workitem.id.x()
  %%own = getelementptr i64, ptr addrspace(1) %%p, i32 %%id
  %%x = load i64, ptr addrspace(1) %%own
  %%wide = zext i32 %%id to i64
  %%shifted = lshr i64 %%mask, %%wide
  %%on = trunc i64 %%shifted to i1
  br i1 %%on, label %%call, label %%end
call:
  %%r = call i64 @body(i64 %%x, i64 inreg %%u)
  br label %%end
end:
  %%out = phi i64 [%%r, %%call], [%%x, %%entry]
  store i64 %%out, ptr addrspace(1) %%own
  ret void
}
@squares = addrspace(1) global [8 x i32] [i32 0, i32 1, i32 4, i32 9, i32 16, i32 25, i32 36, i32 49]
define i32 @clobber(i32 %%x) noinline {
  call void asm sideeffect "v_mov_b32 v2, 0\0Av_mov_b32 v3, 0\0Av_mov_b32 v6, 0\0Av_mov_b32 v9, 0", "~{v2},~{v3},~{v6},~{v9}"()
  %%r = add i32 %%x, 1
  ret i32 %%r
}`

func checkLanes(t *testing.T, c chip, body string, mask uint64, inputs []uint64, want func(lane int) uint64) {
	t.Helper()
	checkModule(t, c, fmt.Sprintf(inFunction, body), mask, inputs, want)
}

func checkModule(t *testing.T, c chip, module string, mask uint64, inputs []uint64, want func(lane int) uint64) {
	t.Helper()
	var buffer []string
	for _, x := range inputs {
		buffer = append(buffer, `"`+strconv.FormatUint(x, 10)+`"`)
	}
	launch := fmt.Sprintf(`{"kernel":"k","grid":[1,1,1],"block":[%d,1,1],"args":[{"type":"u64","buffer":[%s]},`+
		`{"type":"u64","value":"%d"},{"type":"u64","value":"%d"}]}`, c.wave, strings.Join(buffer, ","), mask, inputs[0])
	result := core.Run(module, launch, core.RunOptions{Options: c.options()})
	var output struct{ Args []struct{ Buffer []string } }
	if err := json.Unmarshal([]byte(result.Output), &output); err != nil {
		t.Fatalf("%v: %v %v\n%s", c, result.Diagnostics, result.LaunchDiagnostics, module)
	}
	for lane, expected := range inputs {
		if mask>>lane&1 != 0 {
			expected = want(lane)
		}
		if got := output.Args[0].Buffer[lane]; got != strconv.FormatUint(expected, 10) {
			t.Fatalf("%v, mask %x, lane %d: got %s, want %d\n%s", c, mask, lane, got, expected, module)
		}
	}
}

func combine(op string, bits int, a, b uint64) uint64 {
	x, y := math.Float32frombits(uint32(a)), math.Float32frombits(uint32(b))
	less := int64(a<<(64-bits)) < int64(b<<(64-bits))
	return map[string]uint64{
		"and": a & b, "or": a | b, "xor": a ^ b, "add": a + b, "sub": a - b, "umin": min(a, b), "umax": max(a, b),
		"min": map[bool]uint64{true: a, false: b}[less], "max": map[bool]uint64{true: b, false: a}[less],
		"fadd": uint64(math.Float32bits(x + y)), "fsub": uint64(math.Float32bits(x - y)),
		"fmin": uint64(math.Float32bits(min(x, y))), "fmax": uint64(math.Float32bits(max(x, y))),
	}[op] & (1<<bits - 1)
}

func TestWaveReductions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range append(chips, chip{"gfx942", 64}) {
		for _, op := range strings.Fields("and or xor add sub min max umin umax fadd fsub fmin fmax") {
			for _, bits := range []int{32, 64} {
				for _, form := range []string{"%x, i32 1", "%x, i32 2", "%u, i32 0"} {
					if op[0] != 'f' || bits == 32 {
						checkReduction(t, random, c, op, bits, form)
					}
				}
			}
		}
	}
}

func checkReduction(t *testing.T, random *rand.Rand, c chip, op string, bits int, form string) {
	t.Helper()
	source, strategy, _ := strings.Cut(form, ",")
	body := fmt.Sprintf("%%r = call i64 @llvm.amdgcn.wave.reduce.%s.i64(i64 %s)", op, form)
	if bits == 32 {
		typ, suffix := "i32", "i32"
		if op[0] == 'f' {
			typ, suffix = "float", "f32"
		}
		body = fmt.Sprintf("%%n = trunc i64 %s to i32\n%%v = bitcast i32 %%n to %s\n%%s = call %[2]s @llvm.amdgcn.wave.reduce.%s.%s(%[2]s %%v,%[5]s)\n"+
			"%%b = bitcast %[2]s %%s to i32\n%%r = zext i32 %%b to i64", source, typ, op, suffix, strategy)
	}
	// A sparse mask keeps and and or from saturating.
	mask := random.Uint64()
	for range random.IntN(4) {
		mask &= random.Uint64()
	}
	mask = mask>>(64-c.wave) | 1<<random.IntN(c.wave)
	inputs := make([]uint64, c.wave)
	total, first := uint64(0), op != "sub" && op != "fsub"
	for lane := range inputs {
		if inputs[lane] = random.Uint64() >> (64 - bits); op[0] == 'f' {
			inputs[lane] = uint64(math.Float32bits(float32(random.IntN(200)) - 99.5))
		}
		x := inputs[lane]
		if source == "%u" {
			x = inputs[0]
		}
		if mask>>lane&1 != 0 && first {
			total, first = x, false
		} else if mask>>lane&1 != 0 {
			total = combine(op, bits, total, x)
		}
	}
	checkLanes(t, c, body, mask, inputs, func(int) uint64 { return total })
}
