package core

import (
	"fmt"
	"testing"
)

func TestOccupancy(t *testing.T) {
	for _, c := range []struct {
		cpu   string
		use   Resources
		waves int
		limit Limit
	}{
		// 256 registers in granules of 4: 84 give three waves, and 64 four.
		{"gfx900", Resources{VGPRs: 70, WorkgroupSize: 256}, 3, Limit{"VGPRs", 3, 6}},
		{"gfx900", Resources{SGPRs: 90, WorkgroupSize: 256}, 8, Limit{"SGPRs", 8, 2}},
		// Two workgroups of four waves fit in 64 KB; three fit at 21,504 bytes, a multiple of 512.
		{"gfx900", Resources{LDSBytes: 32768, WorkgroupSize: 256}, 2, Limit{"LDS", 2, 32768 - 21504}},
		{"gfx900", Resources{LDSBytes: 65540, WorkgroupSize: 256}, 0, Limit{"LDS", 0, 4}},
		{"gfx900", Resources{VGPRs: 65, WorkgroupSize: 1024}, 0, Limit{"VGPRs", 0, 1}},
		{"gfx900", Resources{WorkgroupSize: 1024}, 8, Limit{"Workgroup size", 8, 0}},
		{"gfx942", Resources{VGPRs: 64, AGPRs: 65, WorkgroupSize: 256}, 3, Limit{"VGPRs", 3, 1}},
		{"gfx1100", Resources{VGPRs: 96, WorkgroupSize: 256}, 16, Limit{"VGPRs", 16, 0}},
	} {
		report, err := Occupancy(c.cpu, 0, c.use)
		found := false
		for _, limit := range report.Limits {
			found = found || limit == c.limit
		}
		if err != nil || report.Waves != c.waves || !found {
			t.Errorf("%s %+v: got %+v, %v", c.cpu, c.use, report, err)
		}
	}
	if _, err := Occupancy("gfx900", 0, Resources{}); err == nil {
		t.Error("an empty workgroup was accepted")
	}
}

func TestCompiledOccupancyIsThatOfItsLaunch(t *testing.T) {
	for _, c := range []struct {
		attributes       string
		lds, waves, size int
	}{
		{``, 4096, 8, 1024},
		{``, 0, 10, 512},
		{`"amdgpu-flat-work-group-size"="1024,1024"`, 0, 8, 1024},
		{`"amdgpu-flat-work-group-size"="1,128"`, 0, 10, 64},
		{`"amdgpu-flat-work-group-size"="1,256"`, 32768, 2, 256},
		{`!reqd_work_group_size !{i32 8, i32 8, i32 1}`, 16384, 1, 64},
		{`"amdgpu-waves-per-eu"="5,6"`, 0, 6, 1024},
		{`"amdgpu-waves-per-eu"="1,2"`, 0, 10, 512},
		{`"amdgpu-waves-per-eu"="1,2" "amdgpu-flat-work-group-size"="1,256"`, 0, 2, 256},
	} {
		body := ""
		if c.lds > 0 {
			body = "store volatile i8 0, ptr addrspace(3) @tile"
		}
		result := Compile(fmt.Sprintf(`@tile = addrspace(3) global [%d x i8] poison
			define amdgpu_kernel void @k() %s { %s
			ret void }`, c.lds, c.attributes, body), Options{CPU: "gfx900"})
		f := result.Functions[0]
		report, err := Occupancy(result.CPU, result.WaveSize, f.Resources())
		if err != nil || f.Occupancy != c.waves || report.Waves != c.waves || f.WorkgroupSize != c.size {
			t.Errorf("%+v: got %d waves at %d lanes, explained as %+v, %v", c, f.Occupancy, f.WorkgroupSize, report, err)
		}
	}
}
