package target

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

// TestOccupancyMatchesLLVMs compiles kernels that claim registers and LDS, and compares llc's figure.
func TestOccupancyMatchesLLVMs(t *testing.T) {
	type kernel struct{ vgprs, sgprs, lds, least, most int }
	var kernels []kernel
	for _, vgprs := range []int{24, 25, 41, 65, 73, 85, 97, 121, 129, 169, 217, 256} {
		kernels = append(kernels, kernel{vgprs, 10, 0, 64, 64})
	}
	for _, sgprs := range []int{44, 49, 65, 75, 81, 89} {
		kernels = append(kernels, kernel{2, sgprs, 0, 64, 64})
	}
	for _, size := range []int{32, 64, 192, 256, 1024} {
		for _, lds := range []int{0, 2560, 10240, 30720} {
			kernels = append(kernels, kernel{2, 10, lds, size, size}, kernel{2, 10, lds, 1, size})
		}
	}
	var source strings.Builder
	for i, k := range kernels {
		fmt.Fprintf(&source, `define amdgpu_kernel void @k%d() "amdgpu-flat-work-group-size"="%d,%d" "amdgpu-lds-size"="%d" {
			call void asm sideeffect "", "~{v%d},~{s%d}"()
			ret void }`+"\n", i, k.least, k.most, k.lds, k.vgprs-1, k.sgprs-1)
	}
	for _, name := range []string{"gfx600", "gfx700", "gfx900", "gfx90a", "gfx950", "gfx1010", "gfx1030 +cumode", "gfx1100",
		"gfx1102 +wavefrontsize64", "gfx1200 +wavefrontsize64"} {
		cpu, attributes, _ := strings.Cut(name, " ")
		command := exec.Command("llc-22", "-mtriple=amdgcn", "-mcpu="+cpu, "-mattr="+attributes)
		command.Stdin = strings.NewReader(source.String())
		output, err := command.Output()
		if err != nil {
			t.Fatalf("this test needs llc-22 (Debian's llvm-22): %v", err)
		}
		machine, _ := New("amdgcn", cpu, attributes)
		for i, summary := range strings.Split(string(output), "; Kernel info:")[1:] {
			figure := func(name string) (n int) {
				_, rest, _ := strings.Cut(summary, "; "+name+": ")
				fmt.Sscan(rest, &n)
				return n
			}
			got, _ := machine.Occupancy(figure("NumVGPRsForWavesPerEU"), figure("TotalNumSgprs"), kernels[i].lds, kernels[i].least, kernels[i].most)
			if want := figure("Occupancy"); got != want {
				t.Errorf("%s, %+v: %d waves, and llc says %d", name, kernels[i], got, want)
			}
		}
	}
}
