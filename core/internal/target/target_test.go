package target

import (
	"strings"
	"testing"
)

func TestNew(t *testing.T) {
	for _, c := range []struct {
		triple, cpu, attrs, id string
		wave                   int
	}{
		{"", "", "", "amdgcn-amd-amdhsa--gfx900", 64},
		{"amdgcn", "", "", "amdgcn----gfx600", 64},
		{"amdgcn--amdpal", "fiji", "", "amdgcn-unknown-amdpal--gfx803", 64},
		{"amdgpu9.0a-amd-amdhsa", "", "-xnack,+sramecc", "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-", 64},
		{"amdgpu10.3-amd-amdhsa", "", "", "amdgcn-amd-amdhsa--gfx10-3-generic", 32},
		{"", "gfx942:xnack+", "", "amdgcn-amd-amdhsa--gfx942:xnack+", 64},
		{"", "gfx1100", "+wavefrontsize64,+xnack", "amdgcn-amd-amdhsa--gfx1100", 64},
	} {
		got, err := New(c.triple, c.cpu, c.attrs)
		if err != nil || got.ID() != c.id || got.WaveSize != c.wave {
			t.Errorf("%v: got %+v, %v", c, got, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range [][4]string{
		{"", "gfx1l00", "", "gfx1100"},
		{"", "gfx940", "", "gfx942"},
		{"", "MI300X", "", "gfx942"},
		{"", "tahity", "", "tahiti"},
		{"", "gfx1250", "", "not supported"},
		{"", "gfx900", "+wavefrontsize32", "only waves of 64"},
		{"x86_64-linux", "", "", "not for an AMD GPU"},
	} {
		if _, err := New(c[0], c[1], c[2]); err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestBudgetsInvertOccupancy(t *testing.T) {
	if All != 1<<len(processors)-1 {
		t.Fatal("the constants and the table of processors differ")
	}
	for _, p := range Processors() {
		target, _ := New("", p.Name, "")
		for waves := 1; waves <= target.MaxWaves(); waves++ {
			vgprs, sgprs := target.VGPRsForWaves(waves), target.SGPRsForWaves(waves)
			if target.WavesForVGPRs(vgprs) < waves {
				t.Errorf("%s: %d VGPRs do not allow %d waves", p.Name, vgprs, waves)
			}
			if !target.Has(SGPRInitBug) && target.WavesForSGPRs(sgprs+target.ExtraSGPRs(true, false)) < waves {
				t.Errorf("%s: %d SGPRs do not allow %d waves", p.Name, sgprs, waves)
			}
		}
	}
}
