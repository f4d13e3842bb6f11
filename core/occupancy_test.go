package core

import "testing"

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
