package pipeline

import (
	"strings"
	"testing"
)

const (
	bare      = "define void @f() {\n  ret void\n}\n"
	forRDNA64 = "define void @f() #0 {\n  ret void\n}\nattributes #0 = { \"target-cpu\"=\"gfx1100\" \"target-features\"=\"+wavefrontsize64\" }\n"
)

func TestTargetChoice(t *testing.T) {
	for _, c := range []struct {
		source, flags, id string
		wave              int
	}{
		{bare, "", "amdgcn-amd-amdhsa--gfx900", 64},
		{bare, "-march=amdgcn", "amdgcn----gfx600", 64},
		{bare, "--mcpu fiji -mtriple amdgcn-amd-amdpal", "amdgcn-amd-amdpal--gfx803", 64},
		{"target triple = \"amdgcn\"\n" + bare, "", "amdgcn----gfx900", 64},
		{"target triple = \"amdgpu9.0a-amd-amdhsa\"\n" + bare, "", "amdgcn-amd-amdhsa--gfx90a", 64},
		{forRDNA64, "", "amdgcn-amd-amdhsa--gfx1100", 64},
		{forRDNA64, "-mcpu=gfx1100", "amdgcn-amd-amdhsa--gfx1100", 64},
		{forRDNA64, "-mcpu=gfx1030", "amdgcn-amd-amdhsa--gfx1030", 32},
		{forRDNA64, "-mattr=+wavefrontsize32", "amdgcn-amd-amdhsa--gfx1100", 32},
	} {
		out := Compile(c.source, ParseFlags(strings.Fields(c.flags), nil), nil)
		if out.Messages.Failed() {
			t.Fatalf("%q: %v", c.flags, out.Messages)
		}
		if id := strings.ReplaceAll(out.Target.ID(), "unknown", ""); id != c.id || out.Target.WaveSize != c.wave {
			t.Errorf("%q on %q: got %s in wave%d, want %s in wave%d", c.flags, c.source, id, out.Target.WaveSize, c.id, c.wave)
		}
	}
}

func TestFlagMessages(t *testing.T) {
	for flags, want := range map[string]string{
		"-mcpu=gfx9000":         "error: unknown processor \"gfx9000\"; did you mean gfx900?",
		"-mcpu":                 "error: the flag -mcpu needs a value",
		"-stop-after=legaliser": "its passes are irtranslator, ",
		"-run-pass=legalizer":   "take MIR, but this is IR",
		"-start-after=legalizer -stop-before=legalizer": "comes before the pass to start at",
		"-misched=fastest":        "no scheduling strategy",
		"-enable-amdgpu-aa=maybe": "takes 0 or 1",
		"-frobnicate":             "warning: the flag -frobnicate is not known",
	} {
		if got := compileText(bare, flags); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", flags, got, want)
		}
	}
	if got := compileText(bare, "-global-isel -global-isel-abort 1 -O3"); got != compileText(bare, "") {
		t.Errorf("llc's internal flags changed the output:\n%s", got)
	}
}

func TestEveryPassIsDumpedInOrder(t *testing.T) {
	rest := compileText(bare, "-print-after-all")
	for _, pass := range passes {
		var found bool
		if _, rest, found = strings.Cut(rest, "IR Dump After "+pass.Name+" "); !found {
			t.Fatalf("no dump after %s", pass.Name)
		}
	}
}
