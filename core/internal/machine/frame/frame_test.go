package frame_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/crosscheck"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/irgen"
)

// caller calls @f in some lanes, with values of both kinds and a stack object live across the call.
const caller = `define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %own = alloca i32, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %base = mul i32 %group, 64
  %id = add i32 %base, %lane
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %x = load i32, ptr addrspace(1) %at
  store volatile i32 %id, ptr addrspace(5) %own
  %bit = and i32 %x, 4
  %skip = icmp eq i32 %bit, 0
  br i1 %skip, label %end, label %call
call:
  %y = call i32 @f(i32 %x)
  br label %end
end:
  %z = phi i32 [%x, %0], [%y, %call]
  %kept = load volatile i32, ptr addrspace(5) %own
  %a = xor i32 %z, %kept
  %b = add i32 %a, %base
  store i32 %b, ptr addrspace(1) %at
  ret void
}
`

func eachCase(t *testing.T, targets string, run func(name, callees string, p irgen.Program, target crosscheck.Target)) {
	var inputs []string
	for i := range 128 {
		inputs = append(inputs, fmt.Sprint(i*i*2741+i))
	}
	l, fault := launch.Parse(`{"kernel":"k","grid":[2,1,1],"block":[64,1,1],"args":[{"type":"u32","buffer":[` + strings.Join(inputs, ",") + `]}]}`)
	list, err := crosscheck.ParseTargets(targets)
	paths, _ := filepath.Glob("testdata/*.ll")
	if fault != nil || err != nil || len(paths) == 0 {
		t.Fatal(fault, err, paths)
	}
	for _, path := range paths {
		callees, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, target := range list {
			run(path, string(callees), irgen.Program{Source: string(callees) + caller, Launch: l}, target)
		}
	}
}

func TestFrames(t *testing.T) {
	eachCase(t, "gfx700,gfx803,gfx900,gfx908,gfx942,gfx1010,gfx1030:64,gfx1100,gfx1201:64", func(name, _ string, p irgen.Program, target crosscheck.Target) {
		for _, flags := range [][]string{nil, {"-O0"}, {"-mattr=+enable-flat-scratch"}} {
			target.Flags = flags
			if failure := (crosscheck.Checker{Target: target, Compile: crosscheck.Compile}).Check(p); failure != nil {
				t.Errorf("%s on %v: %v", name, target, failure)
			}
		}
	})
}

var (
	localLabel = regexp.MustCompile(`\.L(BB|func_end|func_begin|tmp)`)
	// The linked text has one header, one metadata block and one set of module-wide symbols.
	moduleWide = regexp.MustCompile(`(?ms)^\s*\.amdgpu_metadata.*\.end_amdgpu_metadata|^\s*\.(amdgcn_target|amdhsa_code_object_version|set amdgpu\.max)[^\n]*`)
)

// The kernel comes from one compiler and its callees from the other.
func TestCallsToAndFromLLC(t *testing.T) {
	// The kernel's compiler cannot know the callees' registers, so a clobber reserves them.
	kernel := "declare hidden i32 @f(i32)\n" + strings.Replace(caller, "  ret void", `call void asm sideeffect "", "~{v63},~{s99}"()`+"\nret void", 1)
	eachCase(t, "gfx900,gfx1100", func(name, callees string, p irgen.Program, target crosscheck.Target) {
		if strings.Contains(callees, "amdgpu_gfx") {
			return // llc refuses that convention under HSA
		}
		target.Flags = []string{"-mtriple=amdgcn-amd-amdhsa"}
		for i, compilers := range [][2]crosscheck.Compiler{{crosscheck.Compile, crosscheck.CompileWithLLC}, {crosscheck.CompileWithLLC, crosscheck.Compile}} {
			if i == 0 && strings.Contains(name, "large_frame") {
				continue // llc 22 adds the frame offset between a compare and the select that reads its SCC
			}
			link := func(_ string, target crosscheck.Target) (string, error) {
				first, err := compilers[0](kernel, target)
				if err != nil {
					return "", err
				}
				second, err := compilers[1](callees, target)
				return first + "\n.text\n" + localLabel.ReplaceAllString(moduleWide.ReplaceAllString(second, ""), ".Lcallee$1"), err
			}
			if failure := (crosscheck.Checker{Target: target, Compile: link}).Check(p); failure != nil {
				t.Errorf("%s on %v, kernel by %s: %v", name, target, [...]string{"gfxc", "llc"}[i], failure)
			}
		}
	})
}

var savedRegisters = regexp.MustCompile(`v_writelane_b32 v\d+, (s\d+)|buffer_store_dword ([va]\d+)|v_accvgpr_write_b32 a\d+, (v\d+)|v_accvgpr_read_b32 v\d+, (a\d+)`)

func TestPreservedRegistersAreThoseOfLLC(t *testing.T) {
	clobbered := map[string]bool{}
	var clobbers []string
	for _, file := range []struct {
		prefix     string
		first, end int
	}{{"s", 4, 32}, {"s", 34, 102}, {"v", 0, 100}, {"a", 0, 40}} {
		for i := file.first; i < file.end; i++ {
			name := fmt.Sprint(file.prefix, i)
			clobbered[name], clobbers = true, append(clobbers, "~{"+name+"}")
		}
	}
	for _, convention := range []string{"ccc", "amdgpu_gfx"} {
		for _, cpu := range []string{"gfx908", "gfx90a"} {
			source := fmt.Sprintf("define %s void @f() \"amdgpu-flat-work-group-size\"=\"1,64\" {\ncall void asm sideeffect \"\", %q()\nret void\n}",
				convention, strings.Join(clobbers, ","))
			var saved [2][]string
			for i, compile := range [...]crosscheck.Compiler{crosscheck.Compile, crosscheck.CompileWithLLC} {
				assembly, err := compile(source, crosscheck.Target{CPU: cpu, WaveSize: 64, Flags: []string{"-mtriple=amdgcn"}})
				if err != nil {
					t.Fatal(err)
				}
				prologue, _, _ := strings.Cut(assembly, "ASMSTART")
				for _, match := range savedRegisters.FindAllStringSubmatch(prologue, -1) {
					if name := strings.Join(match[1:], ""); clobbered[name] {
						saved[i] = append(saved[i], name)
					}
				}
				slices.Sort(saved[i])
			}
			if len(saved[0]) == 0 || !slices.Equal(saved[0], saved[1]) {
				t.Errorf("%s on %s saves\n%v, and llc\n%v", convention, cpu, saved[0], saved[1])
			}
		}
	}
}
