package legalize_test

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

var (
	cpus    = flag.String("cpus", "gfx600,gfx803,gfx900,gfx942,gfx950,gfx1100,gfx1201", "the processors to test")
	samples = flag.Int("samples", 64, "inputs for each case, a multiple of 64")
	every   = flag.Bool("every", false, "run each case on every processor, and not on one that its name picks")
)

// A slot holds one operand or result.
const slotDwords = 8

// trial is a computation that each lane does on operands of its own.
type trial struct {
	name string
	// body defines %r from %a, %b and %c, which have the types of in. %lane is the work-item's number.
	body, globals, attributes string
	in                        []string
	out                       string
	// draw returns the bits of some operands, and the bits of the result. It returns nil to be asked again.
	draw func(*rand.Rand) (operands []*big.Int, want *big.Int)
	// accepts is asked about a result that is not the one wanted.
	accepts func(got, want *big.Int) bool
}

func (c *trial) source(uniform bool) string {
	var s strings.Builder
	fmt.Fprintf(&s, `%s
define amdgpu_kernel void @k(ptr addrspace(1) noalias %%out, ptr addrspace(1) noalias %%in) %s {
entry:
  %%lane = call i32 @llvm.amdgcn.workitem.id.x()
  %%group = call i32 @llvm.amdgcn.workgroup.id.x()
`, c.globals, c.attributes)
	if uniform {
		s.WriteString("  %id = add i32 %group, 0\n")
	} else {
		s.WriteString("  %first = shl i32 %group, 6\n  %id = add i32 %first, %lane\n")
	}
	for i, t := range c.in {
		fmt.Fprintf(&s, "  %%p%c = getelementptr [%d x [%d x i32]], ptr addrspace(1) %%in, i32 %%id, i32 %d\n", 'a'+i, len(c.in), slotDwords, i)
		fmt.Fprintf(&s, "  %%%c = load %s, ptr addrspace(1) %%p%[1]c, align 16\n", 'a'+i, t)
	}
	fmt.Fprintf(&s, `  %s
  %%pr = getelementptr [%d x i32], ptr addrspace(1) %%out, i32 %%id
  store %s %%r, ptr addrspace(1) %%pr, align 16
  ret void
}
`, c.body, slotDwords, c.out)
	return s.String()
}

type launchArgs struct {
	Args []struct{ Buffer []uint32 }
}

func launchFile(groups, lanes int, operands [][]*big.Int) string {
	var in []uint32
	for _, row := range operands {
		for _, v := range row {
			for _, dword := range slices.Backward(slices.Collect(slices.Chunk(v.FillBytes(make([]byte, 4*slotDwords)), 4))) {
				in = append(in, binary.BigEndian.Uint32(dword))
			}
		}
	}
	inText, _ := json.Marshal(in)
	outText, _ := json.Marshal(make([]uint32, slotDwords*groups*lanes))
	return fmt.Sprintf(`{"kernel":"k","grid":[%d,1,1],"block":[%d,1,1],"args":[{"type":"u32","buffer":%s},{"type":"u32","buffer":%s}]}`,
		groups, lanes, outText, inText)
}

// run checks a trial with divergent operands, and with uniform ones on a few inputs.
func (c trial) run(t *testing.T, only ...string) {
	t.Run(strings.ReplaceAll(c.name, " ", ""), func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, uint64(len(c.name))))
		var operands [][]*big.Int
		var wants []*big.Int
		for len(wants) < *samples {
			if row, want := c.draw(random); want != nil {
				operands, wants = append(operands, row), append(wants, want)
			}
		}
		few := *samples / 8
		divergent, uniform := launchFile(*samples/64, 64, operands), launchFile(few, 1, operands[:few])
		processors := slices.DeleteFunc(strings.Split(*cpus, ","), func(cpu string) bool { return len(only) > 0 && !slices.Contains(only, cpu) })
		turn := int(crc32.ChecksumIEEE([]byte(c.name)) >> 8)
		for i, cpu := range processors {
			if *every || i == turn%len(processors) {
				c.check(t, cpu, c.source(false), divergent, operands, wants)
			}
			if *every || i == turn/8%(2*len(processors)) {
				c.check(t, cpu, c.source(true), uniform, operands, wants[:few])
			}
		}
	})
}

func (c *trial) check(t *testing.T, cpu, source, launch string, operands [][]*big.Int, wants []*big.Int) {
	t.Helper()
	options := core.Options{CPU: cpu, Flags: []string{"-verify-machineinstrs"}}
	compiled := core.Compile(source, options)
	if compiled.Assembly == "" {
		t.Fatalf("%s: %v\n%s", cpu, compiled.Diagnostics, source)
	}
	ran := core.Run(compiled.Assembly, launch, core.RunOptions{Options: options, Inexact: true, Steps: 1 << 32})
	var result launchArgs
	if err := json.Unmarshal([]byte(ran.Output), &result); err != nil {
		t.Fatalf("%s: %v %v %v\n%s", cpu, err, ran.Diagnostics, ran.LaunchDiagnostics, source)
	}
	for i, want := range wants {
		got := new(big.Int)
		for j, dword := range result.Args[0].Buffer[i*slotDwords:][:slotDwords] {
			got.Or(got, shifted(big.NewInt(int64(dword)), 32*j))
		}
		if got.Cmp(want) != 0 && (c.accepts == nil || !c.accepts(got, want)) {
			t.Fatalf("%s: %#x gives %#x, want %#x\n%s", cpu, operands[i], got, want, source)
		}
	}
}

// shape is an element type and a number of lanes, 0 for a scalar.
type shape struct {
	lanes, bits int
	float       bool
}

func (s shape) String() string {
	name := fmt.Sprint("i", s.bits)
	if s.float {
		name = [...]string{"half", "float", "double"}[s.bits/32]
	}
	if s.lanes > 0 {
		return fmt.Sprintf("<%d x %s>", s.lanes, name)
	}
	return name
}

func (s shape) size() int { return s.bits * cmp.Or(s.lanes, 1) }

func (s shape) ints(bits int) shape { return shape{s.lanes, bits, false} }

// elementwise makes a trial of an operation, given how to draw one element. In the body, $T is the first
// operand's type, $R the result's, and $B a boolean for each element.
func elementwise(name, body string, out shape, in []shape, element func(*rand.Rand) ([]*big.Int, *big.Int)) trial {
	c := trial{name: name + "/" + in[0].String(), out: out.String()}
	c.body = strings.NewReplacer("$T", in[0].String(), "$R", out.String(), "$B", out.ints(1).String()).Replace(body)
	for _, s := range in {
		c.in = append(c.in, s.String())
	}
	c.draw = func(random *rand.Rand) ([]*big.Int, *big.Int) {
		operands, want := make([]*big.Int, len(in)), new(big.Int)
		for i := range operands {
			operands[i] = new(big.Int)
		}
		for lane := 0; lane < cmp.Or(out.lanes, 1); {
			row, result := element(random)
			if result == nil {
				continue
			}
			for i, s := range in {
				operands[i].Or(operands[i], shifted(row[i], lane*s.bits))
			}
			want.Or(want, shifted(field(result, 0, out.bits), lane*out.bits))
			lane++
		}
		return operands, want
	}
	return c
}

func power(n int) *big.Int { return shifted(big.NewInt(1), n) }

func shifted(v *big.Int, n int) *big.Int { return new(big.Int).Lsh(v, uint(n)) }

func plus(v *big.Int, n int64) *big.Int { return new(big.Int).Add(v, big.NewInt(n)) }

// field returns n bits of a number in two's complement.
func field(v *big.Int, from, n int) *big.Int {
	r := new(big.Int).Rsh(v, uint(from))
	return r.And(r, plus(power(n), -1))
}

func signed(v *big.Int, bits int) *big.Int {
	return new(big.Int).Sub(v, shifted(big.NewInt(int64(v.Bit(bits-1))), bits))
}

func truth(b bool) *big.Int {
	if b {
		return big.NewInt(1)
	}
	return new(big.Int)
}

func randomBits(random *rand.Rand, bits int) *big.Int {
	v := new(big.Int)
	for range bits/64 + 1 {
		v.Or(shifted(v, 64), new(big.Int).SetUint64(random.Uint64()))
	}
	return field(v, 0, bits)
}

// edgeInteger favours the ends of the range, powers of two and their neighbours, and short numbers.
func edgeInteger(random *rand.Rand, bits int) *big.Int {
	var v *big.Int
	switch random.IntN(6) {
	case 0:
		v = plus(power(bits-random.IntN(2)), random.Int64N(5)-2)
	case 1:
		v = plus(power(random.IntN(bits)), random.Int64N(3)-1)
	case 2, 3:
		v = randomBits(random, 1+random.IntN(bits))
	default:
		v = randomBits(random, bits)
	}
	if random.IntN(4) == 0 {
		v.Neg(v)
	}
	return field(v, 0, bits)
}
