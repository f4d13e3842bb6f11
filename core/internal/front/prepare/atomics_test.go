package prepare

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// atomicMatrix returns one function for each combination of operation, type, memory, scope and promises.
func atomicMatrix() string {
	var b strings.Builder
	operations := []string{
		"xchg i32", "add i32", "add i64", "add i16", "and i8", "sub i32", "or i64", "umin i32", "nand i32", "uinc_wrap i32",
		"usub_cond i32", "usub_sat i32", "usub_sat i64", "fadd float", "fadd double", "fadd half", "fadd <2 x half>",
		"fadd <2 x bfloat>", "fsub float", "fmin float", "fmax double", "fmax <2 x half>", "fmaximum float",
	}
	promises := []string{
		"", ", !amdgpu.no.remote.memory !0", ", !amdgpu.no.fine.grained.memory !0",
		", !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0",
	}
	for _, operation := range operations {
		_, typ, _ := strings.Cut(operation, " ")
		for _, space := range []int{0, 1, 3} {
			for _, scope := range []string{"", `syncscope("agent")`} {
				for _, promise := range promises {
					for _, result := range []string{"%r", "%v"} {
						name := fmt.Sprint(operation, " in ", space, " ", strings.ReplaceAll(scope, `"`, ""), promise, " gives ", result)
						fmt.Fprintf(&b, "define %s @%q(ptr addrspace(%d) %%p, %[1]s %%v) {\n", typ, name, space)
						fmt.Fprintf(&b, "%%r = atomicrmw %s ptr addrspace(%d) %%p, %s %%v %s monotonic%s, !noalias.addrspace !1\nret %[3]s %[6]s\n}\n",
							strings.Fields(operation)[0], space, typ, scope, promise, result)
					}
				}
			}
		}
	}
	return b.String() + "!0 = !{}\n!1 = !{i32 5, i32 6}\n"
}

func TestAtomicsExpandWhereLLVMExpandsThem(t *testing.T) {
	source := atomicMatrix()
	for _, cpu := range []string{"gfx700", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"} {
		opt := exec.Command("opt-22", "-S", "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+cpu, "-passes=require<libcall-lowering-info>,atomic-expand")
		opt.Stdin = strings.NewReader(source)
		expanded, err := opt.CombinedOutput()
		if err != nil {
			t.Fatalf("opt-22, from Debian's llvm-22, is needed: %v\n%.300s", err, expanded)
		}
		theirs, ours, differences := parse(t, string(expanded)), prepared(t, source, cpu), 0
		for i, f := range ours.Functions {
			if f.IsDeclaration() {
				continue
			}
			// LLVM splits a flat fadd by address space where only global memory has the instruction.
			// It also keeps a flat or LDS usub_sat on targets that have only the global instruction.
			if count(theirs.Functions[i], ir.AtomicRMW) > 1 || strings.HasPrefix(f.Name, "usub_sat i32") && !strings.Contains(f.Name, "in 1") && cpu != "gfx1201" {
				continue
			}
			if got, want := count(f, ir.CmpXchg), count(theirs.Functions[i], ir.CmpXchg); got != want {
				if differences++; differences < 12 {
					t.Errorf("%s: %s: %d loops, but LLVM makes %d", cpu, f.Name, got, want)
				}
			}
		}
	}
}
