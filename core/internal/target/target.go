// Package target describes what is compiled for. New takes llc's triple, processor and attributes
// and gives a Target, which answers questions about features, register files, offsets and occupancy.
//
// A feature is a row that names the set of processors that have it. Passes ask for features, or
// whether an instruction exists, and never for a generation.
package target

import (
	"fmt"
	"strconv"
	"strings"
)

// OS is the runtime whose ABI the output follows.
type OS uint8

const (
	NoOS OS = iota
	HSA
	PAL
	Mesa
)

// Setting is the state of xnack or sramecc. Code built for Any must run both ways.
type Setting uint8

const (
	Unsupported Setting = iota
	Any
	Off
	On
)

// Possible reports whether the code may run with the setting on.
func (s Setting) Possible() bool { return s == Any || s == On }

// Target is a processor with its options. It is not changed after New.
type Target struct {
	*Processor
	// Set holds the processor alone.
	Set Set
	// Triple has all four parts, some perhaps empty, as in "amdgcn-amd-amdhsa-".
	Triple   string
	OS       OS
	WaveSize int
	XNACK    Setting
	SRAMECC  Setting
	// CUMode is set if a workgroup stays on one compute unit, as it always does before RDNA.
	CUMode bool
	// TgSplit is set if the waves of a workgroup may run on different compute units.
	TgSplit bool
	// PreciseMemory asks for a wait after every memory instruction.
	PreciseMemory bool
	// MaxPrivateElement is the widest scratch access, in bytes.
	MaxPrivateElement int

	features [4]uint64
}

// Has reports whether the target has a feature.
func (t *Target) Has(f Feature) bool { return t.features[f>>6]>>(f&63)&1 != 0 }

// Is reports whether the processor is in a set. It is for tables; passes use Has.
func (t *Target) Is(s Set) bool { return t.Set&s != 0 }

func (t *Target) set(f Feature, on bool) {
	t.features[f>>6] &^= 1 << (f & 63)
	if on {
		t.features[f>>6] |= 1 << (f & 63)
	}
}

// New returns a target. An empty triple is amdgcn-amd-amdhsa. An empty cpu is the triple's, else
// gfx600 without an OS and gfx900 with one; a cpu may carry settings, as in "gfx90a:xnack-". Attrs
// is a list such as "+wavefrontsize64,-xnack", in which names that mean nothing to gfxc are ignored.
func New(triple, cpu, attrs string) (*Target, error) {
	t := &Target{MaxPrivateElement: 4}
	if err := t.setTriple(triple); err != nil {
		return nil, err
	}
	cpu, settings, _ := strings.Cut(cpu, ":")
	if cpu == "" {
		cpu = TripleProcessor(triple)
	}
	if err := t.setProcessor(cpu); err != nil {
		return nil, err
	}
	for setting := range strings.SplitSeq(settings, ":") {
		t.setAttribute(strings.TrimRight(setting, "+-"), !strings.HasSuffix(setting, "-"))
	}
	for attr := range strings.SplitSeq(attrs, ",") {
		attr = strings.TrimSpace(attr)
		t.setAttribute(strings.TrimLeft(attr, "+-"), !strings.HasPrefix(attr, "-"))
	}
	if t.WaveSize == 32 && !t.Has(Wave32) {
		return nil, fmt.Errorf("%s has only waves of 64 lanes; wave32 needs gfx1010 or later", t.Name)
	}
	t.set(FlatScratch, t.Has(ArchitectedFlatScratch) || t.Has(FlatScratch) && t.Has(ScratchInsts))
	t.set(FlatForGlobal, !t.Has(Addr64) || t.Has(FlatForGlobal) && t.Has(Flat))
	if t.Has(FlatScratch) {
		t.MaxPrivateElement = 16
	}
	return t, nil
}

// IsAMDGPU reports whether a triple names the architecture that gfxc compiles for.
func IsAMDGPU(triple string) bool {
	return strings.HasPrefix(triple, "amdgcn") || strings.HasPrefix(triple, "amdgpu")
}

// TripleProcessor returns the processor that a triple of LLVM 23 names, or "": amdgpu9.0a is gfx90a,
// and amdgpu10.3 is gfx10-3-generic.
func TripleProcessor(triple string) string {
	arch, _, _ := strings.Cut(triple, "-")
	version, ok := strings.CutPrefix(arch, "amdgpu")
	if !ok || version == "" {
		return ""
	}
	major, minor, _ := strings.Cut(version, ".")
	if len(minor) == 2 {
		return "gfx" + major + minor
	}
	if generic := "gfx" + strings.ReplaceAll(version, ".", "-") + "-generic"; Find(generic) != 0 {
		return generic
	}
	for i := range processors {
		p := &processors[i]
		if strconv.Itoa(int(p.Major)) == major && (minor == "" || strconv.Itoa(int(p.Minor)) == minor) {
			return p.Name
		}
	}
	return "gfx" + major + minor
}

func (t *Target) setTriple(triple string) error {
	if triple == "" {
		triple = "amdgcn-amd-amdhsa"
	}
	if !IsAMDGPU(triple) {
		return fmt.Errorf("the triple %q is not for an AMD GPU; use one such as amdgcn-amd-amdhsa", triple)
	}
	parts := [4]string{"amdgcn"}
	copy(parts[1:], strings.SplitN(triple, "-", 4)[1:])
	if osNamed(parts[1]) != NoOS {
		parts[1], parts[2], parts[3] = "", parts[1], parts[2]
	}
	for i := 1; i < len(parts) && i <= strings.Count(triple, "-"); i++ {
		if parts[i] == "" {
			parts[i] = "unknown"
		}
	}
	t.OS = osNamed(parts[2])
	t.Triple = strings.Join(parts[:], "-")
	return nil
}

func osNamed(name string) OS {
	switch name {
	case "amdhsa":
		return HSA
	case "amdpal":
		return PAL
	case "mesa3d":
		return Mesa
	}
	return NoOS
}

func (t *Target) setProcessor(cpu string) error {
	switch {
	case cpu == "" && t.OS == NoOS:
		cpu = "gfx600"
	case cpu == "":
		cpu = "gfx900"
	case cpu == "generic" && t.OS == HSA:
		cpu = "generic-hsa"
	}
	if t.Set = Find(cpu); t.Set == 0 {
		if cpu == "gfx1250" || cpu == "gfx1251" {
			return fmt.Errorf("the processor %s is not supported; gfxc covers gfx600 to gfx1201", cpu)
		}
		return fmt.Errorf("unknown processor %q; did you mean %s?", cpu, nearest(cpu))
	}
	t.Processor = t.Set.First()
	for f := range numFeatures {
		t.set(f, t.Set.Has(f))
	}
	t.set(UnalignedAccessMode, t.OS == HSA)
	t.set(FlatForGlobal, t.OS == HSA)
	t.CUMode = !t.Has(WorkgroupProcessors)
	t.WaveSize = 64
	if t.Has(Wave32) {
		t.WaveSize = 32
	}
	if t.Has(XNACKSupport) {
		t.XNACK = Any
	}
	if t.Has(SRAMECCSupport) {
		t.SRAMECC = Any
	}
	return nil
}

// switchable lists the features that are a choice. The others describe the chip, and an attribute
// that names one, as clang writes for every function, changes nothing.
var switchable = [...]struct {
	attribute string
	feature   Feature
}{
	{"flat-for-global", FlatForGlobal}, {"enable-flat-scratch", FlatScratch}, {"unaligned-access-mode", UnalignedAccessMode},
	{"unaligned-buffer-access", UnalignedBuffer}, {"unaligned-ds-access", UnalignedDS},
	{"unaligned-scratch-access", UnalignedScratch}, {"fast-fmaf", FastFMA}, {"architected-sgprs", ArchitectedSGPRs},
	{"back-off-barrier", BackOffBarrier},
}

func (t *Target) setAttribute(name string, on bool) {
	switch name {
	case "wavefrontsize32", "wavefrontsize64":
		if on {
			t.WaveSize, _ = strconv.Atoi(name[len("wavefrontsize"):])
		} else if name == "wavefrontsize32" {
			t.WaveSize = 64
		}
	case "xnack":
		t.XNACK.choose(on)
	case "sramecc", "sram-ecc":
		t.SRAMECC.choose(on)
	case "cumode":
		t.CUMode = on || !t.Has(WorkgroupProcessors)
	case "tgsplit":
		t.TgSplit = on && t.Has(GFX90AInsts)
	case "precise-memory":
		t.PreciseMemory = on
	case "max-private-element-size-4", "max-private-element-size-8", "max-private-element-size-16":
		if on {
			t.MaxPrivateElement, _ = strconv.Atoi(name[len("max-private-element-size-"):])
		}
	}
	for _, s := range switchable {
		if s.attribute == name {
			t.set(s.feature, on)
		}
	}
}

func (s *Setting) choose(on bool) {
	switch {
	case *s == Unsupported:
	case on:
		*s = On
	default:
		*s = Off
	}
}

func (s Setting) suffix(name string) string {
	switch s {
	case On:
		return ":" + name + "+"
	case Off:
		return ":" + name + "-"
	}
	return ""
}

// ID returns the target as assembly and metadata name it, such as "amdgcn-amd-amdhsa--gfx90a:xnack-".
func (t *Target) ID() string {
	id := t.Triple + "-" + t.Name
	if t.OS == HSA {
		id += t.SRAMECC.suffix("sramecc") + t.XNACK.suffix("xnack")
	}
	return id
}
