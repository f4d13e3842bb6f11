package core_test

import (
	"encoding/json"
	"fmt"

	"github.com/gfxc/gfxc/core"
)

const triple = `define amdgpu_kernel void @triple(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %x = load i32, ptr addrspace(1) %p
  %y = mul i32 %x, 3
  store i32 %y, ptr addrspace(1) %p
  ret void
}`

func ExampleCompile() {
	result := core.Compile(triple, core.Options{CPU: "gfx1100"})
	for _, f := range result.Functions {
		fmt.Printf("%s on %s, wave%d: occupancy %d\n", f.Name, result.CPU, result.WaveSize, f.Occupancy)
	}
	// Output: triple on gfx1100, wave32: occupancy 16
}

func ExampleCompile_diagnostics() {
	result := core.Compile("define i32 @f() {\n  ret i32 %x\n}", core.Options{})
	for _, d := range result.Diagnostics {
		fmt.Printf("%s at %d:%d\n", d.Severity, d.Line, d.Column)
	}
	// Output: error at 2:11
}

func ExampleCompile_explanation() {
	result := core.Compile(triple, core.Options{Explain: true})
	for _, v := range result.Explanation.Values[:3] {
		fmt.Printf("%s: %t %q\n", v.Name, v.Divergent, v.Why)
	}
	// Output:
	// %data: false ""
	// %lane: true "comes from llvm.amdgcn.workitem.id.x, which gives each lane its own result"
	// %p: true "is computed from %lane"
}

func ExampleRun() {
	const launch = `{"kernel": "triple", "grid": [1, 1, 1], "block": [3, 1, 1], "args": [{"type": "i32", "buffer": [1, 2, 3]}]}`
	result := core.Run(triple, launch, core.RunOptions{})
	var after struct{ Args []struct{ Buffer []int } }
	err := json.Unmarshal([]byte(result.Output), &after)
	fmt.Println(after.Args, err)
	// Output: [{[3 6 9]}] <nil>
}

func ExampleOccupancy() {
	report, _ := core.Occupancy("gfx900", 64, core.Resources{VGPRs: 70, WorkgroupSize: 256})
	fmt.Printf("%d of %d waves; %+v\n", report.Waves, report.MaxWaves, report.Limits[0])
	// Output: 3 of 10 waves; {Resource:VGPRs Waves:3 Fewer:6}
}

func ExampleTargets() {
	for _, target := range core.Targets() {
		if target.Name == "gfx942" {
			fmt.Println(target.Family, target.WaveSizes)
		}
	}
	// Output: CDNA 3 [64]
}
