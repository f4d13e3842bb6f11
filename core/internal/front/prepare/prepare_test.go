package prepare

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/ir/text"
	"github.com/gfxc/gfxc/core/internal/ir/verify"
	"github.com/gfxc/gfxc/core/internal/target"
)

func parse(t *testing.T, source string) *ir.Module {
	t.Helper()
	var messages diag.List
	m := text.Parse(source, &messages)
	if m == nil {
		t.Fatal(messages)
	}
	return m
}

func run(t *testing.T, source, cpu string) (*ir.Module, diag.List) {
	t.Helper()
	tgt, err := target.New("", cpu, "")
	if err != nil {
		t.Fatal(err)
	}
	var messages diag.List
	m := parse(t, source)
	Module(m, tgt, Options{Optimize: true}, &messages)
	return m, messages
}

// prepared returns a module that has been prepared without error and still verifies.
func prepared(t *testing.T, source, cpu string) *ir.Module {
	t.Helper()
	m, messages := run(t, source, cpu)
	if messages.Failed() || !verify.Module(m, &messages) {
		t.Fatal(messages)
	}
	return m
}

func count(f *ir.Function, op ir.Op) (n int) {
	eachInst(f, op, func(*ir.Inst) { n++ })
	return n
}

func fixture(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAllocasBecomeValues(t *testing.T) {
	for name, left := range map[string]int{"allocas": 0, "indexed": 0, "inline": 0, "escape": 2} {
		m := prepared(t, fixture(t, "testdata/"+name+".ll"), "gfx1100")
		if got := count(m.Function("k"), ir.Alloca); got != left {
			t.Errorf("%s has %d allocas left, not %d", name, got, left)
		}
	}
}

func TestInlinedFunctionsAreDropped(t *testing.T) {
	var defined []string
	for _, f := range prepared(t, fixture(t, "testdata/inline.ll"), "gfx900").Functions {
		if !f.IsDeclaration() {
			defined = append(defined, f.Name)
		}
	}
	if want := []string{"k", "factorial"}; !slices.Equal(defined, want) {
		t.Errorf("the functions left are %v", defined)
	}
}

func TestAddressSpacesAreInferred(t *testing.T) {
	f := prepared(t, fixture(t, "testdata/spaces.ll"), "gfx900").Function("k")
	var spaces []uint32
	eachInst(f, ir.Store, func(in *ir.Inst) { spaces = append(spaces, f.Module.AddrSpace(f.TypeOf(f.Args(in)[1]))) })
	if want := []uint32{3, 3, 1, 0, 1}; !slices.Equal(spaces, want) {
		t.Errorf("the stores go to the spaces %v, not %v", spaces, want)
	}
}

func TestAccessesUnderOneConditionShareABranch(t *testing.T) {
	f := prepared(t, fixture(t, "testdata/masked_whole.ll"), "gfx942").Function("k")
	if branches, loads := count(f, ir.CondBr), count(f, ir.Load); branches != 2 || loads != 2 {
		t.Errorf("there are %d branches and %d loads", branches, loads)
	}
}

func TestLDSLayout(t *testing.T) {
	m := prepared(t, `
@shared = addrspace(3) global [3 x i32] poison
@apart = addrspace(3) global [64 x i32] poison
@own = addrspace(3) global i8 poison
@dynamic = external addrspace(3) global [0 x double]
define void @touch() { store i32 0, ptr addrspace(3) @shared  ret void }
define void @touch_apart() { store i32 0, ptr addrspace(3) @apart  ret void }
define amdgpu_kernel void @first() {
  call void @touch()
  store i8 0, ptr addrspace(3) @own
  store i8 0, ptr addrspace(3) @dynamic
  ret void
}
define amdgpu_kernel void @second() { call void @touch_apart()  ret void }
define amdgpu_kernel void @third() { store i8 0, ptr addrspace(3) @own  ret void }`, "gfx900")
	first, second, third := m.Function("first"), m.Function("second"), m.Function("third")
	shared, apart, own, dynamic := m.Globals[0], m.Globals[1], m.Globals[2], m.Globals[3]
	addresses := []uint32{first.LDSAddress(shared), first.LDSAddress(own), first.LDSAddress(dynamic), second.LDSAddress(apart), third.LDSAddress(own)}
	if !slices.Equal(addresses, []uint32{0, 12, 16, 0, 0}) {
		t.Errorf("the addresses are %v", addresses)
	}
	if sizes := []uint64{first.LDSSize, second.LDSSize, third.LDSSize}; !slices.Equal(sizes, []uint64{16, 256, 1}) || !first.UsesDynamicLDS {
		t.Errorf("the sizes are %v", sizes)
	}
}

func TestNeedsFollowCalls(t *testing.T) {
	m := prepared(t, `
declare void @outside() "amdgpu-no-dispatch-ptr"
define i32 @leaf() { %y = call i32 @llvm.amdgcn.workitem.id.y()  ret i32 %y }
define void @loop() { call void @loop()  call i32 @leaf()  ret void }
define amdgpu_kernel void @known() { call void @loop()  call i32 @llvm.amdgcn.workgroup.id.z()  ret void }
define amdgpu_kernel void @unknown() "amdgpu-no-heap-ptr" { call void @outside()  ret void }`, "gfx900")
	if f := m.Function("known"); f.Inputs != ir.WorkItemIDY|ir.WorkgroupIDZ {
		t.Errorf("known needs %+v", f.Needs)
	}
	if f := m.Function("unknown"); f.Inputs != ir.AllInputs&^(ir.DispatchPtr|ir.Heap) {
		t.Errorf("unknown needs %+v", f.Needs)
	}
}

func TestRefusals(t *testing.T) {
	kernel := func(body string) string { return "define amdgpu_kernel void @k(ptr %p) {\n" + body + "\nret void }\n" }
	doubling := "define void @f0() alwaysinline { fence acquire  ret void }\n"
	for i := range 40 {
		doubling += fmt.Sprintf("define void @f%d() alwaysinline { call void @f%d()  call void @f%[2]d()  ret void }\n", i+1, i)
	}
	for source, want := range map[string]string{
		"@v = addrspace(3) global i32 1\n" + kernel("store i32 0, ptr addrspace(3) @v"):               "cannot have an initializer",
		"@v = addrspace(3) global [70000 x i8] poison\n" + kernel("store i32 0, ptr addrspace(3) @v"): "past the limit of 65536",
		kernel("atomicrmw add ptr %p, i32 1 monotonic, align 2"):                                      "needs 'align 4'",
		kernel("call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1000000000000, i1 false)"):            "past the limit",
		kernel("call void @llvm.memcpy.p0.p0.i64(ptr %p, i8 0)"):                                      "cannot have the type",
		doubling: "more than the limit",
	} {
		if _, messages := run(t, source, "gfx900"); !messages.Failed() || !strings.Contains(messages[0].Text, want) {
			t.Errorf("%.200s\ngives %v", source, messages)
		}
	}
}

// FuzzPrepare checks that a module that verifies still does after it has been prepared.
func FuzzPrepare(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.ll")
	for _, path := range paths {
		f.Add(fixture(f, path))
	}
	tgt, _ := target.New("", "gfx900", "")
	f.Fuzz(func(t *testing.T, source string) {
		var messages diag.List
		m := text.Parse(source, &messages)
		if m == nil {
			return
		}
		Module(m, tgt, Options{Optimize: true}, &messages)
		if !messages.Failed() && !verify.Module(m, &messages) && !strings.Contains(messages[len(messages)-1].Text, "limit") {
			t.Fatal(messages)
		}
	})
}
