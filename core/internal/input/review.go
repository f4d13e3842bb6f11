package input

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// quotedAfter returns the string that follows the first occurrence of a prefix, which ends in a quote.
func quotedAfter(s, prefix string) (value string, pos diag.Pos) {
	for offset, line := range lines(s) {
		line = trimBlanks(line)
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			value, _, _ = strings.Cut(rest, `"`)
			return value, diag.At(offset + strings.IndexByte(s[offset:], '"'))
		}
		if strings.HasPrefix(line, "define ") {
			break
		}
	}
	return "", 0
}

// ForeignTriple returns the error for IR that was made for another architecture, and otherwise nil. If a
// flag overrides the triple, only IR that also names another architecture's processor is refused.
func (t *Text) ForeignTriple(overridden bool) *diag.Message {
	triple, pos := quotedAfter(t.Source, `target triple = "`)
	if triple == "" || target.IsAMDGPU(triple) || strings.HasPrefix("amdgcn", triple) || strings.HasPrefix(triple, "unknown-") {
		return nil
	}
	if overridden && (!strings.Contains(t.Source, `"target-cpu"="`) || strings.Contains(t.Source, `"target-cpu"="gfx`)) {
		return nil
	}
	advice := "for a GPU give clang -target amdgcn-amd-amdhsa -mcpu=gfx942, or for HIP --offload-arch=gfx942 --cuda-device-only"
	switch {
	case strings.HasPrefix(triple, "nvptx"):
		advice = "compile its CUDA source as HIP: " + hipCommand
	case strings.HasPrefix(triple, "r600"):
		advice = "gfxc starts at GCN, so give clang -target amdgcn-amd-amdhsa -mcpu=gfx600 or later"
	}
	return diag.Errorf(pos, "this IR is for %q, not for an AMD GPU that gfxc knows; %s", triple, advice)
}

// Review adds notes on what a module has baked in that bears on its code for a target.
func Review(m *ir.Module, t *target.Target, messages *diag.List) {
	reviewHeader(m, messages)
	var unoptimized diag.Names
	noted, empty := false, len(m.Globals) == 0
	for _, f := range m.Functions {
		if f.IsDeclaration() {
			continue
		}
		if empty = false; f.Attrs.Has(ir.OptNone) {
			unoptimized.Add(f.Pos, "@"+f.Name)
		}
		noted = noted || reviewTarget(f, t, messages)
	}
	if empty {
		messages.Add(diag.Warning, 0, "the input defines no function, so there is nothing to compile")
	}
	unoptimized.Report(messages, diag.Note, "the IR of %s is unoptimized (optnone): every variable lives in scratch memory"+
		" and no call is inlined, so the code is long and slow; give clang -O2")
}

func reviewHeader(m *ir.Module, messages *diag.List) {
	if strings.HasSuffix(m.Triple, "-amdgiz") || strings.HasSuffix(m.Triple, "-amdgizcl") || strings.HasSuffix(m.Triple, "-opencl") ||
		strings.HasSuffix(m.Triple, "-hcc") {
		messages.Add(diag.Note, m.TriplePos, "the triple %q is from an older LLVM; its last part has no effect", m.Triple)
	}
	if m.DataLayout != "" && !strings.Contains(m.DataLayout, "-p9:192:") {
		messages.Add(diag.Note, m.DataLayoutPos, "this data layout is from an older LLVM, or not AMDGPU's; using the current one,"+
			" with 64-bit flat and global pointers and the stack in addrspace(5)")
	}
}

// reviewTarget reports whether it added a note.
func reviewTarget(f *ir.Function, t *target.Target, messages *diag.List) bool {
	cpu, features := f.Attrs.Get("target-cpu"), f.Attrs.Get("target-features")
	if cpu == "" {
		cpu = target.TripleProcessor(f.Module.Triple)
	}
	if cpu != "" && !sameProcessor(cpu, t.Name) {
		messages.Add(diag.Note, f.Pos, "this IR was built for %s and is compiled for %s without its target-features;"+
			" the wave size and other facts of %[1]s may be folded into it, so rebuild it for %[2]s to be sure", cpu, t.Name)
		return true
	}
	other := "+wavefrontsize64"
	if t.WaveSize == 64 {
		other = "+wavefrontsize32"
	}
	if strings.Contains(features, other) {
		messages.Add(diag.Note, f.Pos, "this IR was built for wave%s and is compiled for wave%d; the wave size may be folded into it,"+
			" in warpSize and in the width of ballots", other[len(other)-2:], t.WaveSize)
		return true
	}
	return false
}
