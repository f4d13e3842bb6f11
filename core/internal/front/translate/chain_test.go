package translate_test

import (
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu"
)

const waysOut = `define amdgpu_cs void @start(i32 inreg %way, i32 %lane) {
  switch i32 %way, label %never [ i32 0, label %short  i32 1, label %long  i32 2, label %stop ]
short:
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr @one, i32 15, i32 inreg 10, i32 %lane, i32 0)
  unreachable
long:
  %pair = insertelement <2 x i32> splat (i32 3), i32 %lane, i32 0
  call void (ptr, i32, <2 x i32>, <2 x i32>, i32, ...) @llvm.amdgcn.cs.chain(ptr @two, i32 3, <2 x i32> inreg <i32 20, i32 30>, <2 x i32> %pair, i32 0)
  unreachable
stop:
  %late = icmp ugt i32 %lane, 1
  br i1 %late, label %work, label %early
early:
  ret void
work:
  call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %lane, i32 poison, i32 poison, i32 poison, i1 true, i1 false)
  ret void
never:
  unreachable
}

define amdgpu_cs_chain void @one(i32 inreg %a, i32 %x) {
  %r = add i32 %a, %x
  call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %r, i32 poison, i32 poison, i32 poison, i1 true, i1 false)
  ret void
}

define amdgpu_cs_chain void @two(i32 inreg %a, i32 inreg %b, i32 %x, i32 %y) {
  %product = mul i32 %x, %y
  %sum = add i32 %a, %b
  %r = add i32 %sum, %product
  call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %r, i32 poison, i32 poison, i32 poison, i1 true, i1 false)
  ret void
}`

func TestChainWithSeveralWaysOut(t *testing.T) {
	// A choice that comes from a VGPR is uniform in fact, but not as far as the compiler can tell.
	hidden := strings.Replace(waysOut, "switch i32 %way,", "%v = call i32 asm \"v_mov_b32 $0, $1\", \"=v,s\"(i32 %way)\nswitch i32 %v,", 1)
	for level, source := range map[string]string{"-O0": waysOut, "-O1": hidden, "-O2": waysOut} {
		out := core.Compile(source, core.Options{CPU: "gfx1100", Flags: []string{level, "-mtriple=amdgcn", "-verify-machineinstrs"}})
		program, fault := asm.Parse(out.Assembly, asm.Options{CPU: "gfx1100"})
		if out.Assembly == "" || fault != nil {
			t.Fatal(out.Diagnostics, fault)
		}
		for way, want := range []map[int]uint32{{0: 10, 1: 11, 2: 12, 3: 13}, {0: 50, 1: 53}, {2: 2, 3: 3}} {
			m, fault := emu.NewShader(program, &emu.Shader{Exec: 15, SGPRs: []uint32{uint32(way)}, VGPRs: [][]uint32{{0, 1, 2, 3}}}, emu.Options{})
			if fault == nil {
				fault = m.Run()
			}
			if fault != nil || len(m.Exports()) != 1 {
				t.Fatalf("%s, way %d: not one export: %v\n%s", level, way, fault, out.Assembly)
			}
			for lane := range 4 {
				export := m.Exports()[0]
				if value, active := want[lane]; active != (export.Lanes>>lane&1 != 0) || active && export.Channels[0][lane] != value {
					t.Errorf("%s, way %d, lane %d: got %v", level, way, lane, export)
				}
			}
		}
	}
}
