package interp

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/ir/text"
)

// run executes some instructions that define the i32 %r, in two work-items, and returns the second's.
func run(t *testing.T, body string) (uint32, error) {
	source := fmt.Sprintf(`@lds = addrspace(3) global [2 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %%out) {
  %%id = call i32 @llvm.amdgcn.workitem.id.x()
  %s
  store i32 %%r, ptr addrspace(1) %%out
  ret void
}`, strings.ReplaceAll(body, ";", "\n"))
	var messages diag.List
	module := text.Parse(source, &messages)
	if module == nil {
		t.Fatalf("%s: %v", body, messages)
	}
	l := &launch.Launch{Kernel: "k", Grid: [3]int{1, 1, 1}, Block: [3]int{2, 1, 1}}
	l.Args = []launch.Arg{{Kind: launch.Buffer, Type: "u32", Data: make([]byte, 4)}}
	args, err := Run(module, l, Options{WaveSize: 64, MaxSteps: 1000, FindRaces: true})
	if err != nil {
		return 0, err
	}
	return binary.LittleEndian.Uint32(args[0].Data), nil
}

func TestResults(t *testing.T) {
	for body, want := range map[string]uint32{
		"%p = shl i32 1, 40; %r = select i1 false, i32 %p, i32 7":                                    7,
		"%q = sdiv i7 -64, 3; %r = sext i7 %q to i32":                                                0xffffffeb,
		"%m = mul i128 -1, 18446744073709551617; %s = lshr i128 %m, 64; %r = trunc i128 %s to i32":   0xfffffffe,
		"%f = call i24 @llvm.fshl.i24(i24 1, i24 -1, i24 28); %r = zext i24 %f to i32":               31,
		"%b = bitcast <3 x i1> <i1 1, i1 0, i1 1> to i3; %r = zext i3 %b to i32":                     5,
		"%f = sitofp i32 16842753 to bfloat; %b = bitcast bfloat %f to i16; %r = zext i16 %b to i32": 0x4b81,
		"%r = call i32 @llvm.fptosi.sat.i32.f32(float 0x7FF0000000000000)":                           0x7fffffff,
		"%r = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 3, i32 0)":                               0xfffffffa,
	} {
		if got, err := run(t, body); err != nil || got != want {
			t.Errorf("%s: got %#x and %v, want %#x", body, got, err, want)
		}
	}
}

func TestUndefinedProgramsAreRejected(t *testing.T) {
	for body, want := range map[string]string{
		"%r = shl i32 1, 32":                                      "reaches global memory",
		"%r = add nsw i32 2147483647, %id":                        "reaches global memory",
		"%r = fptoui float -1.0 to i32":                           "reaches global memory",
		"%r = load i32, ptr addrspace(3) @lds":                    "reaches global memory",
		"%n = fdiv float 0.0, 0.0; %r = bitcast float %n to i32":  "reaches global memory",
		"%r = load i32, ptr addrspace(1) %out":                    "race",
		"%r = udiv i32 1, %id":                                    "division by zero",
		"%r = sdiv i32 -2147483648, -1":                           "overflows",
		"br i1 poison, label %a, label %a; a:; %r = add i32 0, 0": "reaches a branch",
		"%p = getelementptr i8, ptr addrspace(1) %out, i32 4; %r = load i32, ptr addrspace(1) %p":                                            "out of bounds",
		"%p = getelementptr i8, ptr addrspace(3) @lds, i32 2; %r = load i32, ptr addrspace(3) %p":                                            "less aligned",
		"br label %a; a:; br i1 true, label %a, label %b; b:; %r = add i32 0, 0":                                                             "does not end",
		"%c = trunc i32 %id to i1; br i1 %c, label %a, label %b; a:; call void @llvm.amdgcn.s.barrier(); br label %b; b:; %r = add i32 0, 0": "barrier",
	} {
		if _, err := run(t, body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}

func TestOverflowAgreesWithBigIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		width := 1 + random.UintN(maxWidth)
		operand := func() (word, *big.Int) {
			w := word{random.Uint64(), random.Uint64()}.sar(random.UintN(maxWidth)).truncate(width)
			magnitude, negative := w.magnitude(width)
			if negative {
				return w, new(big.Int).Neg(magnitude.big())
			}
			return w, magnitude.big()
		}
		a, signedA := operand()
		b, signedB := operand()
		exact := []func(z, x, y *big.Int) *big.Int{(*big.Int).Add, (*big.Int).Sub, (*big.Int).Mul}
		for i, op := range []checkedOp{checkedAdd, checkedSub, checkedMul} {
			result, unsignedWrap, signedWrap := op(a, b, width)
			unsigned, signed := exact[i](new(big.Int), a.big(), b.big()), exact[i](new(big.Int), signedA, signedB)
			signed.Add(signed, signBit(width).big())
			if result.big().Cmp(new(big.Int).And(unsigned, allOnes(width).big())) != 0 ||
				unsignedWrap != (unsigned.Sign() < 0 || unsigned.BitLen() > int(width)) ||
				signedWrap != (signed.Sign() < 0 || signed.BitLen() > int(width)) {
				t.Fatalf("operation %d on i%d %v, %v", i, width, signedA, signedB)
			}
		}
	}
}

func TestRoundingAgreesWithTheHost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100000 {
		x := math.Ldexp(float64(random.Int32()>>random.IntN(8)), random.IntN(320)-200)
		if got, want := single.round(x).lo, math.Float32bits(float32(x)); got != uint64(want) {
			t.Fatalf("%x rounds to %#x, want %#x", x, got, want)
		}
	}
	for bits := range half.infinity() + 1 {
		if got := half.round(half.value(number(bits))).lo; got != bits {
			t.Fatalf("half %#x comes back as %#x", bits, got)
		}
	}
	// The product is a tie in single precision, and the addend is too small for a double to hold beside it.
	if got := single.round(single.fma(1+0x1p-12, 1+0x1p-12, 0x1p-100)).lo; got != 0x3f801001 {
		t.Errorf("fma rounds twice: %#x", got)
	}
}
