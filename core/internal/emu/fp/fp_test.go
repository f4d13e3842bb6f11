package fp

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var modes = map[Rounding]big.RoundingMode{
	Nearest: big.ToNearestEven, Up: big.ToPositiveInf, Down: big.ToNegativeInf, TowardZero: big.ToZero,
}

func TestEveryCodeSurvives(t *testing.T) {
	for _, f := range []*Format{F16, BF16, FP8, BF8, FP8UZ, BF8UZ, FP6, BF6, FP4} {
		for code := range uint64(1) << f.Bits() {
			for rounding := range modes {
				if got := f.Encode(f.Decode(code), rounding); got != code {
					t.Fatalf("%+v: %#x comes back as %#x", *f, code, got)
				}
			}
		}
	}
}

func TestLargestValues(t *testing.T) {
	for f, want := range map[*Format]float64{
		F32: math.MaxFloat32, F16: 65504, FP8: 448, BF8: 57344, FP8UZ: 240, BF8UZ: 57344, FP6: 7.5, BF6: 28, FP4: 6,
	} {
		if got := f.Decode(f.Largest()); got != want {
			t.Errorf("%+v: the largest value is %v, want %v", *f, got, want)
		}
		if got := f.Decode(f.Encode(4*want, TowardZero)); got != want {
			t.Errorf("%+v: overflow toward zero gives %v", *f, got)
		}
	}
}

func TestEncodeAgreesWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	general := *F32 // a copy does not take the short cut through Go's own conversion
	for range 200_000 {
		// Few significant bits make ties common.
		x := math.Ldexp(float64(random.Int64N(1<<27)-1<<26), random.IntN(300)-185)
		if got, want := general.Encode(x, Nearest), math.Float32bits(float32(x)); uint32(got) != want {
			t.Fatalf("%x gives %#x, want %#x", x, got, want)
		}
	}
}

func TestArithmeticRoundsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	exact := func(x float64) *big.Float { return new(big.Float).SetPrec(600).SetFloat64(x) }
	for _, f := range []*Format{F32, F64} {
		value := func() float64 {
			x := math.Ldexp(1+float64(random.IntN(4))*Power(-int(f.Fraction))+float64(random.IntN(2))*random.Float64(), random.IntN(60)-30)
			return f.Decode(f.Encode(x*float64(1-2*random.IntN(2)), Nearest))
		}
		for rounding, mode := range modes {
			c := Context{f, rounding}
			for range 5000 {
				a, b, z := value(), value(), value()
				product := exact(a).Mul(exact(a), exact(b))
				for name, pair := range map[string]struct {
					got  float64
					want *big.Float
				}{
					"add": {c.Add(a, b), exact(a).Add(exact(a), exact(b))},
					"mul": {c.Mul(a, b), exact(a).Set(product)},
					"fma": {c.FMA(a, b, z), exact(a).Add(product, exact(z))},
				} {
					want, _ := pair.want.SetMode(mode).SetPrec(f.Fraction + 1).Float64()
					if got := f.Decode(c.Encode(pair.got)); got != want {
						t.Fatalf("%s(%x, %x, %x) in %d bits, %v: %x, want %x", name, a, b, z, f.Bits(), mode, got, want)
					}
				}
			}
		}
	}
}

func TestScaledFMARoundsADenormalOnce(t *testing.T) {
	// Half of the smallest denormal, and a little more that rounding to 53 bits would lose.
	got := Context{Format: F64}.ScaledFMA(0x1p-510, 0x1p-510, 0x1p-947, -128)
	if got != math.SmallestNonzeroFloat64 {
		t.Errorf("got %x", got)
	}
}
