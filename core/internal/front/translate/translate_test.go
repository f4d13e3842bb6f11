package translate_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

var processors = []string{"gfx700", "gfx942", "gfx1100"}

// run gives each of some lanes of the kernel k a row of a buffer, and returns the buffer afterwards.
func run(t *testing.T, source, cpu string, lanes int, buffer []int32, more string) []int32 {
	t.Helper()
	elements, _ := json.Marshal(buffer)
	launch := fmt.Sprintf(`{"kernel":"k","grid":[1,1,1],"block":[%d,1,1],"args":[{"type":"i32","buffer":%s}%s]}`, lanes, elements, more)
	result := core.Run(source, launch, core.RunOptions{Options: core.Options{CPU: cpu, Flags: []string{"-verify-machineinstrs"}}})
	var output struct{ Args []struct{ Buffer []int32 } }
	if err := json.Unmarshal([]byte(result.Output), &output); err != nil {
		t.Fatal(cpu, result.Diagnostics, result.LaunchDiagnostics, source)
	}
	return output.Args[0].Buffer
}

// rowKernel wraps code that may use %row, and its first two vectors of four, %a and %b.
func rowKernel(body string) string {
	return `define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr <8 x i32>, ptr addrspace(1) %out, i32 %id
  %half = getelementptr <4 x i32>, ptr addrspace(1) %row, i32 1
  %a = load <4 x i32>, ptr addrspace(1) %row
  %b = load <4 x i32>, ptr addrspace(1) %half
  ` + body + "\n  ret void\n}\n"
}

func expect(t *testing.T, source string, before, after []int32) {
	t.Helper()
	for _, cpu := range processors {
		if got := run(t, source, cpu, len(before)/8, before, ""); !slices.Equal(got[:len(after)], after) {
			t.Errorf("%s gives\n%v, not\n%v for\n%s", cpu, got, after, source)
		}
	}
}

func TestPermutations(t *testing.T) {
	const both = "(<4 x i32> %a, <4 x i32> %b"
	for call, want := range map[string][]int32{
		"<4 x i32> @llvm.vector.reverse(<4 x i32> %a)":                    {3, 2, 1, 0},
		"<8 x i32> @llvm.vector.interleave2" + both + ")":                 {0, 4, 1, 5, 2, 6, 3, 7},
		"<4 x i32> @llvm.vector.splice" + both + ", i32 1)":               {1, 2, 3, 4},
		"<4 x i32> @llvm.vector.splice" + both + ", i32 -1)":              {3, 4, 5, 6},
		"<4 x i32> @llvm.vector.splice.left" + both + ", i32 3)":          {3, 4, 5, 6},
		"<4 x i32> @llvm.vector.splice.right" + both + ", i32 3)":         {1, 2, 3, 4},
		"<4 x i32> @llvm.vector.splice.right" + both + ", i32 0)":         {4, 5, 6, 7},
		"{<2 x i32>, <2 x i32>} @llvm.vector.deinterleave2(<4 x i32> %b)": {4, 6, 5, 7},
	} {
		typ, _, _ := strings.Cut(call, " @")
		expect(t, rowKernel("%r = call "+call+"\nstore "+typ+" %r, ptr addrspace(1) %row"), []int32{0, 1, 2, 3, 4, 5, 6, 7}, want)
	}
}

func TestActiveLaneMask(t *testing.T) {
	source := rowKernel(`%base = extractelement <4 x i32> %a, i32 0
  %count = extractelement <4 x i32> %a, i32 1
  %mask = call <8 x i1> @llvm.get.active.lane.mask(i32 %base, i32 %count)
  %r = zext <8 x i1> %mask to <8 x i32>
  store <8 x i32> %r, ptr addrspace(1) %row`)
	expect(t, source, []int32{5, 8, 0, 0, 0, 0, 0, 0}, []int32{1, 1, 1, 0, 0, 0, 0, 0})
	expect(t, source, []int32{-3, -1, 0, 0, 0, 0, 0, 0}, []int32{1, 1, 0, 0, 0, 0, 0, 0})
	expect(t, source, []int32{9, 2, 0, 0, 0, 0, 0, 0}, []int32{0, 0, 0, 0, 0, 0, 0, 0})
}

// fixedPoint returns the exact result, rounded down and then clamped or wrapped.
func fixedPoint(name string, a, b int32, scale uint) int32 {
	x, y, least, most := big.NewInt(int64(a)), big.NewInt(int64(b)), int64(math.MinInt32), int64(math.MaxInt32)
	if name[0] == 'u' {
		x, y, least, most = big.NewInt(int64(uint32(a))), big.NewInt(int64(uint32(b))), 0, math.MaxUint32
	}
	if name[1:4] == "mul" {
		x.Rsh(x.Mul(x, y), scale)
	} else {
		x.Div(x.Mul(x.Lsh(x, scale), big.NewInt(int64(y.Sign()))), y.Abs(y))
	}
	switch saturates := strings.HasSuffix(name, ".sat"); {
	case saturates && x.Cmp(big.NewInt(least)) < 0:
		return int32(least)
	case saturates && x.Cmp(big.NewInt(most)) > 0:
		return int32(most)
	}
	return int32(x.And(x, big.NewInt(math.MaxUint32)).Int64())
}

func TestFixedPoint(t *testing.T) {
	divisors := [][]int32{{1, -1, 3, -7}, {math.MinInt32, math.MaxInt32, 256, -70000}}
	for _, name := range strings.Fields("smul.fix umul.fix sdiv.fix udiv.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat") {
		for _, scale := range []uint{0, 8, 31} {
			var before, after []int32
			for _, a := range []int32{0, 1, -1, 21, -1000, math.MinInt32, math.MaxInt32} {
				for _, row := range divisors {
					before = append(append(before, a, a, a, a), row...)
					for _, b := range row {
						after = append(after, fixedPoint(name, a, b, scale))
					}
					after = append(after, row...)
				}
			}
			call := fmt.Sprintf("%%r = call <4 x i32> @llvm.%s(<4 x i32> %%a, <4 x i32> %%b, i32 %d)", name, scale)
			expect(t, rowKernel(call+"\nstore <4 x i32> %r, ptr addrspace(1) %row"), before, after)
		}
	}
}

func floats(values ...float64) (bits []int32) {
	for _, v := range values {
		bits = append(bits, int32(math.Float32bits(float32(v))))
	}
	return bits
}

func TestFloatsWithTwoResults(t *testing.T) {
	kernel := func(name string) string {
		return rowKernel(`%x = bitcast <4 x i32> %a to <4 x float>
  %r = call {<4 x float>, <4 x float>} @llvm.` + name + `(<4 x float> %x)
  store {<4 x float>, <4 x float>} %r, ptr addrspace(1) %row`)
	}
	minusZero, infinity := math.Copysign(0, -1), math.Inf(1)
	expect(t, kernel("modf"), floats(2.75, -3, -0.5, infinity, 0, 0, 0, 0), floats(0.75, minusZero, -0.5, 0, 2, -3, minusZero, infinity))
	expect(t, kernel("sincos"), floats(0, 0, 0, 0, 7, 7, 7, 7), floats(0, 0, 0, 0, 1, 1, 1, 1))
}

func TestConstrainedCompare(t *testing.T) {
	for predicate, want := range map[string][]int32{"olt": {1, 0, 0, 0}, "uge": {0, 1, 1, 1}, "one": {1, 0, 1, 0}} {
		expect(t, rowKernel(`%x = bitcast <4 x i32> %a to <4 x float>
  %c = call <4 x i1> @llvm.experimental.constrained.fcmps(<4 x float> %x, <4 x float> splat (float 2.0), metadata !"`+predicate+`", metadata !"fpexcept.strict")
  %r = zext <4 x i1> %c to <4 x i32>
  store <4 x i32> %r, ptr addrspace(1) %row`), floats(1, 2, 3, math.NaN(), 0, 0, 0, 0), want)
	}
}

func TestByValueThroughFlatPointer(t *testing.T) {
	source := `define i32 @bump(ptr byval([2 x i32]) %p, i32 %i) noinline {
  %at = getelementptr i32, ptr %p, i32 %i
  %old = atomicrmw add ptr %at, i32 10 monotonic
  %new = load i32, ptr %at
  ret i32 %new
}
` + rowKernel(`%flat = addrspacecast ptr addrspace(1) %half to ptr
  %r = call i32 @bump(ptr byval([2 x i32]) %flat, i32 1)
  store i32 %r, ptr addrspace(1) %row`)
	expect(t, source, []int32{0, 1, 2, 3, 4, 5, 6, 7}, []int32{15, 1, 2, 3, 4, 5, 6, 7})
}

func TestCastBetweenUnrelatedSpacesMayGoUnused(t *testing.T) {
	expect(t, rowKernel(`%shared = inttoptr i32 %id to ptr addrspace(3)
  %poison = addrspacecast ptr addrspace(3) %shared to ptr addrspace(1)
  %never = icmp ugt i32 %id, 5
  %p = select i1 %never, ptr addrspace(1) %poison, ptr addrspace(1) %row
  store i32 9, ptr addrspace(1) %p`), make([]int32, 8), []int32{9})
}

func TestIsConstant(t *testing.T) {
	expect(t, rowKernel(`%yes = call i1 @llvm.is.constant(i32 4)
  %no = call i1 @llvm.is.constant(i32 %id)
  store i1 %yes, ptr addrspace(1) %row
  store i1 %no, ptr addrspace(1) %half`), []int32{7, 7, 7, 7, 7, 7, 7, 7}, []int32{1, 7, 7, 7, 0})
}

func TestHiddenParametersAreTheImplicitArguments(t *testing.T) {
	const source = `define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i32 inreg %n, i32 inreg "amdgpu-hidden-argument" %x,
    i32 inreg "amdgpu-hidden-argument" %y, i32 inreg "amdgpu-hidden-argument" %z, i16 inreg "amdgpu-hidden-argument" %width) {
  %lanes = zext i16 %width to i32
  %groups = mul i32 %x, %n
  %sum = add i32 %groups, %lanes
  store i32 %sum, ptr addrspace(1) %out
  ret void
}`
	for _, cpu := range processors {
		if got := run(t, source, cpu, 7, []int32{0}, `,{"type":"i32","value":100}`); got[0] != 107 {
			t.Errorf("%s gives %d", cpu, got[0])
		}
	}
}

func TestAssemblyConstraints(t *testing.T) {
	expect(t, rowKernel(`%r = call i32 asm "v_or_b32 $0, $1, $2", "=v,X,v{v9}"(i32 6, i32 %id)
  store i32 %r, ptr addrspace(1) %row`), make([]int32, 16), []int32{6, 0, 0, 0, 0, 0, 0, 0, 7})
}

func TestAliasIntoLDS(t *testing.T) {
	source := `@first = addrspace(3) global [32 x i32] poison
@table = addrspace(3) global [2 x i32] poison
@rest = alias i32, getelementptr (i32, ptr addrspace(3) @table, i32 1)
` + rowKernel(`store i32 42, ptr addrspace(3) @rest
  store volatile <4 x i32> %a, ptr addrspace(3) @first
  %from = getelementptr [2 x i32], ptr addrspace(3) @table, i32 0, i32 1
  %v = load i32, ptr addrspace(3) %from
  store i32 %v, ptr addrspace(1) %row`)
	expect(t, source, make([]int32, 8), []int32{42})
}

func TestIllTypedIntrinsics(t *testing.T) {
	for _, call := range []string{
		"i32 @llvm.vector.extract({} undef, i64 0)",
		"{} @llvm.vector.reduce.add({} undef)",
		"float @llvm.experimental.constrained.fptrunc(float 1.0)",
		"half @llvm.experimental.constrained.fpext(bfloat 1.0)",
		"i1 @llvm.amdgcn.is.shared(ptr addrspace(3) null)",
		"ptr @llvm.amdgcn.addrspacecast.nonnull(<2 x ptr addrspace(3)> undef)",
		"<3 x i32> @llvm.vector.reverse(<4 x i32> undef)",
		"i32 @llvm.smul.fix(i32 1, i32 2, i32 33)",
	} {
		result := core.Compile("define void @f() {\ncall "+call+"\nret void }", core.Options{})
		if d := result.Diagnostics; len(d) != 1 || d[0].Line != 2 || !strings.HasSuffix(d[0].Message, "is called with the wrong types") {
			t.Errorf("%s gives %v", call, d)
		}
	}
}
