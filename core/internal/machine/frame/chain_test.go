package frame_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu"
)

// Four functions in a chain. The first gives all lanes two values. The second, in the even lanes,
// changes the first of them and must leave the other alone. The third triples the first in the even lanes
// and adds 5 in the others, and the last exports both.
const chain = `define amdgpu_cs void @main(i32 inreg %u, i32 %x) {
  %other = add i32 %x, 100
  %a = insertelement <2 x i32> poison, i32 %x, i32 0
  %both = insertelement <2 x i32> %a, i32 %other, i32 1
  call void (ptr, MASK, i32, <2 x i32>, i32, ...) @llvm.amdgcn.cs.chain.p0.MASK.i32.v2i32(ptr @second, MASK 85, i32 inreg %u, <2 x i32> %both, i32 0)
  unreachable
}
define amdgpu_gfx i32 @read(ptr addrspace(5) %p) noinline {
  call void asm sideeffect "s_mov_b32 s49, 0\0Av_mov_b32 v9, 0", "~{s49},~{v9}"()
  %v = load i32, ptr addrspace(5) %p
  ret i32 %v
}
define amdgpu_cs_chain_preserve void @second(i32 inreg %u, i32 %x) {
  %own = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %own
  %y = call amdgpu_gfx i32 @read(ptr addrspace(5) %own)
  %sum = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %y, i32 2)
  %z = add i32 %y, %sum
  call void (ptr, MASK, i32, i32, i32, ...) @llvm.amdgcn.cs.chain.p0.MASK.i32.i32(ptr @third, MASK 85, i32 inreg %u, i32 %z, i32 0)
  unreachable
}
define amdgpu_cs_chain void @third(i32 inreg %u, i32 %x, i32 %other) {
  %own = alloca i32, addrspace(5)
  %was = call i1 @llvm.amdgcn.init.whole.wave()
  store volatile i32 %x, ptr addrspace(5) %own
  %again = load volatile i32, ptr addrspace(5) %own
  %tripled = mul i32 %again, 3
  %raised = add i32 %again, %u
  %y = select i1 %was, i32 %tripled, i32 %raised
  %a = insertelement <2 x i32> poison, i32 %other, i32 0
  %swapped = insertelement <2 x i32> %a, i32 %y, i32 1
  call void (ptr, MASK, i32, <2 x i32>, i32, ...) @llvm.amdgcn.cs.chain.p0.MASK.i32.v2i32(ptr @last, MASK 255, i32 inreg %u, <2 x i32> %swapped, i32 0)
  unreachable
}
define amdgpu_cs_chain void @last(i32 inreg %u, i32 %other, i32 %y) {
  call void @llvm.amdgcn.exp.i32(i32 0, i32 3, i32 %other, i32 %y, i32 poison, i32 poison, i1 true, i1 true)
  ret void
}`

func TestChainFunctions(t *testing.T) {
	for _, c := range []core.Options{{CPU: "gfx1030", WaveSize: 32}, {CPU: "gfx1100", WaveSize: 32}, {CPU: "gfx1201", WaveSize: 64}} {
		c.Flags = []string{"-mtriple=amdgcn", "-verify-machineinstrs"}
		out := core.Compile(strings.ReplaceAll(chain, "MASK", fmt.Sprint("i", c.WaveSize)), c)
		if out.Assembly == "" {
			t.Fatal(c, out.Diagnostics)
		}
		symbols := fmt.Sprintf(".set SCRATCH_RSRC_DWORD0, %d\n.set SCRATCH_RSRC_DWORD1, %d\n", uint32(emu.ScratchResource()), emu.ScratchResource()>>32)
		program, fault := asm.Parse(symbols+out.Assembly, asm.Options{CPU: c.CPU, Attributes: fmt.Sprint("+wavefrontsize", c.WaveSize)})
		var m *emu.Machine
		if fault == nil {
			m, fault = emu.NewShader(program, &emu.Shader{Exec: 255, SGPRs: []uint32{5, 0}, VGPRs: [][]uint32{{0, 1, 2, 3, 4, 5, 6, 7}}}, emu.Options{})
		}
		if fault == nil {
			fault = m.Run()
		}
		if fault != nil || len(m.Exports()) != 1 {
			t.Fatalf("%s: no export: %v\n%s", c.CPU, fault, out.Assembly)
		}
		export := m.Exports()[0]
		for lane := range uint32(8) {
			want := [...]uint32{3 * (lane + 0 + 2 + 4 + 6), lane + 5}[lane&1]
			if export.Lanes != 255 || export.Channels[0][lane] != lane+100 || export.Channels[1][lane] != want {
				t.Fatalf("%s, lane %d: want %d, but got %v\n%s", c.CPU, lane, want, export, out.Assembly)
			}
		}
	}
}
