package prepare_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const allocaLanes, allocaBytes = 8, 32

// allocaProgram writes random accesses to one alloca, and does them on a copy of it for each lane.
type allocaProgram struct {
	*rand.Rand
	strings.Builder
	memory [allocaLanes][allocaBytes]byte
	// grain divides all offsets and sizes, and indexed allows offsets that differ between lanes.
	grain   int
	indexed bool
}

var accessTypes = []struct {
	name string
	size int
}{
	{"i8", 1}, {"i16", 2}, {"half", 2}, {"i24", 3}, {"<3 x i8>", 3}, {"i32", 4}, {"float", 4}, {"ptr addrspace(3)", 4},
	{"<2 x i16>", 4}, {"{ i16, [2 x i8] }", 4}, {"i64", 8}, {"ptr", 8}, {"[2 x float]", 8}, {"<3 x i32>", 12}, {"<2 x double>", 16},
}

// address returns a pointer's offset in each lane.
func (p *allocaProgram) address(name string, size int) (offsets [allocaLanes]int) {
	stride := 0
	if p.indexed && p.IntN(2) == 0 {
		stride = p.grain
	}
	base := p.IntN((allocaBytes-size-stride)/p.grain+1) * p.grain
	fmt.Fprintf(p, "%s.base = getelementptr i8, ptr addrspace(5) %%a, i32 %d\n", name, base)
	fmt.Fprintf(p, "%s = getelementptr [%d x i8], ptr addrspace(5) %[1]s.base, i32 %%odd\n", name, stride)
	for lane := range offsets {
		offsets[lane] = base + lane%2*stride
	}
	return offsets
}

// move copies one value within the alloca, in the lanes below a bound.
func (p *allocaProgram) move(n int) {
	access := accessTypes[p.IntN(len(accessTypes))]
	if access.size%p.grain != 0 {
		return
	}
	bound := 1 + p.IntN(allocaLanes)
	from := p.address(fmt.Sprintf("%%from%d", n), access.size)
	fmt.Fprintf(p, "%%v%d = load %s, ptr addrspace(5) %%from%[1]d, align 1\n", n, access.name)
	fmt.Fprintf(p, "%%c%d = icmp ult i32 %%id, %d\nbr i1 %%c%[1]d, label %%t%[1]d, label %%j%[1]d\nt%[1]d:\n", n, bound)
	to := p.address(fmt.Sprintf("%%to%d", n), access.size)
	fmt.Fprintf(p, "store %[2]s %%v%[1]d, ptr addrspace(5) %%to%[1]d, align 1\nbr label %%j%[1]d\nj%[1]d:\n", n, access.name)
	for lane := range bound {
		copy(p.memory[lane][to[lane]:], p.memory[lane][from[lane]:from[lane]+access.size])
	}
}

func TestRandomAllocaAccesses(t *testing.T) {
	for seed := range uint64(120) {
		p := allocaProgram{Rand: rand.New(rand.NewPCG(seed, 0)), grain: 1 << (seed % 4), indexed: seed%3 == 0}
		p.WriteString(`define amdgpu_kernel void @k(ptr addrspace(1) %out) {
%a = alloca [32 x i8], align 4, addrspace(5)
%id = call i32 @llvm.amdgcn.workitem.id.x()
%odd = and i32 %id, 1
%own = getelementptr [32 x i8], ptr addrspace(1) %out, i32 %id
call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) %a, ptr addrspace(1) align 4 %own, i32 32, i1 false)
`)
		var before, want []uint32
		for lane := range p.memory {
			for i := 0; i < allocaBytes; i += 4 {
				before = append(before, p.Uint32())
				binary.LittleEndian.PutUint32(p.memory[lane][i:], before[len(before)-1])
			}
		}
		for n := range 8 {
			p.move(n)
		}
		p.WriteString("call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) align 4 %own, ptr addrspace(5) %a, i32 32, i1 false)\nret void\n}")
		for lane := range p.memory {
			for i := 0; i < allocaBytes; i += 4 {
				want = append(want, binary.LittleEndian.Uint32(p.memory[lane][i:]))
			}
		}
		cpu := []string{"gfx700", "gfx900", "gfx942", "gfx1100", "gfx1201"}[seed%5]
		if got := launch(t, p.String(), cpu, `"grid":[1,1,1],"block":[8,1,1]`, "u32", before); !slices.Equal(got, want) {
			t.Fatalf("seed %d on %s gives\n%x, not\n%x, for\n%s", seed, cpu, got, want, p.String())
		}
	}
}
