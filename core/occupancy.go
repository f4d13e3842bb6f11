package core

import (
	"fmt"
	"sort"

	"github.com/gfxc/gfxc/core/internal/target"
)

// Resources is what a launch of a kernel takes from the hardware.
type Resources struct {
	VGPRs, AGPRs, SGPRs int
	// PaddingVGPRs are claimed beyond the VGPRs and AGPRs.
	PaddingVGPRs int
	// LDSBytes is for each workgroup, static and dynamic together.
	LDSBytes      int
	WorkgroupSize int
}

// Resources returns what the launch behind a kernel's Occupancy takes.
func (f Function) Resources() Resources {
	return Resources{
		VGPRs: f.VGPRs, AGPRs: f.AGPRs, SGPRs: f.SGPRs, PaddingVGPRs: f.PaddingVGPRs,
		LDSBytes: f.LDSBytes, WorkgroupSize: f.WorkgroupSize,
	}
}

// OccupancyReport says how many waves a SIMD holds, and why no more.
type OccupancyReport struct {
	// Waves is 0 if one workgroup does not fit.
	Waves    int     `json:"waves"`
	MaxWaves int     `json:"maxWaves"`
	Limits   []Limit `json:"limits"`
}

// Limit is the occupancy that one resource alone would allow.
type Limit struct {
	// Resource is "VGPRs", "SGPRs", "LDS" or "Workgroup size".
	Resource string `json:"resource"`
	Waves    int    `json:"waves"`
	// Fewer is how many registers or bytes must go for it to allow more waves, or 0 if that would not help.
	Fewer int `json:"fewer"`
}

// Occupancy works out what limits a kernel's waves. A waveSize of 0 is the processor's default.
func Occupancy(cpu string, waveSize int, use Resources) (OccupancyReport, error) {
	attributes := ""
	if waveSize != 0 {
		attributes = waveAttribute(waveSize)
	}
	t, err := target.New("amdgcn-amd-amdhsa", cpu, attributes)
	if err != nil {
		return OccupancyReport{}, err
	}
	if use.WorkgroupSize < 1 || use.WorkgroupSize > target.MaxWorkgroupSize || min(use.VGPRs, use.AGPRs, use.SGPRs, use.PaddingVGPRs, use.LDSBytes) < 0 {
		return OccupancyReport{}, fmt.Errorf("a workgroup has 1 to %d lanes, and no count is negative", target.MaxWorkgroupSize)
	}
	wavesForLDS := func(bytes int) int {
		if bytes > t.MaxLDS() {
			return 0
		}
		return t.WavesForLDS(bytes, use.WorkgroupSize)
	}
	wavesForVGPRs := func(vgprs int) int {
		if waves := t.WavesForVGPRs(vgprs); waves >= t.MinWaves(use.WorkgroupSize) {
			return waves
		}
		return 0
	}
	report := OccupancyReport{Waves: t.MaxWaves(), MaxWaves: t.MaxWaves(), Limits: []Limit{
		limitOf("VGPRs", max(t.TotalVGPRs(use.VGPRs, use.AGPRs), 1)+use.PaddingVGPRs, wavesForVGPRs),
		limitOf("SGPRs", use.SGPRs, t.WavesForSGPRs),
		limitOf("LDS", use.LDSBytes, wavesForLDS),
		{Resource: "Workgroup size", Waves: wavesForLDS(0)},
	}}
	for _, limit := range report.Limits {
		report.Waves = min(report.Waves, limit.Waves)
	}
	return report, nil
}

// limitOf bisects for the largest amount that allows more waves; wavesFor never rises with the amount.
func limitOf(resource string, amount int, wavesFor func(int) int) Limit {
	limit := Limit{Resource: resource, Waves: wavesFor(amount)}
	if better := sort.Search(amount, func(n int) bool { return wavesFor(n) <= limit.Waves }); better > 0 {
		limit.Fewer = amount - (better - 1)
	}
	return limit
}
