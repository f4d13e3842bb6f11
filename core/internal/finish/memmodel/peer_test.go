package memmodel_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

// accesses returns every kind of ordered access, each as one instruction of IR.
func accesses() (list []string) {
	for _, scope := range []string{"", "agent", "workgroup", "wavefront", "one-as", "workgroup-one-as"} {
		scope = `syncscope("` + scope + `")`
		for _, ordering := range []string{"acquire", "release", "seq_cst"} {
			list = append(list, "fence "+scope+" "+ordering)
		}
		for _, pointer := range []string{"ptr %flat", "ptr addrspace(1) %global", "ptr addrspace(3) %lds"} {
			list = append(list,
				fmt.Sprintf("%%r = load atomic i32, %s %s monotonic, align 4", pointer, scope),
				fmt.Sprintf("%%r = load atomic i32, %s %s seq_cst, align 4", pointer, scope),
				fmt.Sprintf("store atomic i32 %%x, %s %s release, align 4", pointer, scope),
				fmt.Sprintf("%%r = atomicrmw xchg %s, i32 %%x %s acq_rel", pointer, scope))
		}
	}
	return append(list,
		"%r = load volatile i32, ptr addrspace(1) %global", "store volatile i32 %x, ptr addrspace(1) %global",
		"%r = load i32, ptr addrspace(1) %global, !nontemporal !0", "store i32 %x, ptr addrspace(1) %global, !nontemporal !0")
}

// cacheWords keeps the cache controls and the cache bits of a function, with a mark for the access.
func cacheWords(body string) (words []string) {
	body, _, _ = strings.Cut(body, "End function")
	for word := range strings.FieldsSeq(body) {
		switch {
		case strings.Contains(word, "_inv") || strings.Contains(word, "_wb"),
			slices.Contains([]string{"glc", "slc", "dlc", "sc0", "sc1", "nt"}, word),
			strings.HasPrefix(word, "th:") || strings.HasPrefix(word, "scope:"):
			words = append(words, word)
		case strings.HasPrefix(word, "flat_") || strings.HasPrefix(word, "global_") || strings.HasPrefix(word, "ds_"):
			words = append(words, "access")
		}
	}
	return words
}

func TestCacheControlsMatchLLVMs(t *testing.T) {
	var source strings.Builder
	list := accesses()
	for i, access := range list {
		result := "0"
		if strings.HasPrefix(access, "%r") {
			result = "%r"
		}
		fmt.Fprintf(&source, "define i32 @f%d(ptr %%flat, ptr addrspace(1) %%global, ptr addrspace(3) %%lds, i32 %%x) {\n%s\nret i32 %s\n}\n", i, access, result)
	}
	source.WriteString("!0 = !{i32 1}\n")
	for _, machine := range []string{"gfx700", "gfx90a", "gfx90a +tgsplit", "gfx942", "gfx942 +tgsplit", "gfx1030", "gfx1100 +cumode", "gfx1200"} {
		cpu, attributes, _ := strings.Cut(machine, " ")
		flags := []string{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + cpu, "-mattr=" + attributes}
		command := exec.Command("llc-22", flags...)
		command.Stdin = strings.NewReader(source.String())
		reference, err := command.Output()
		if err != nil {
			t.Fatalf("this test needs llc-22 (Debian's llvm-22): %v", err)
		}
		result := core.Compile(source.String(), core.Options{Flags: flags})
		if result.Assembly == "" {
			t.Fatal(machine, result.Diagnostics)
		}
		ours, theirs := strings.Split(result.Assembly, "Begin function")[1:], strings.Split(string(reference), "Begin function")[1:]
		for i, access := range list {
			if got, want := cacheWords(ours[i]), cacheWords(theirs[i]); !slices.Equal(got, want) {
				t.Errorf("%s: %s gives %v, and llc %v", machine, access, got, want)
			}
		}
	}
}
