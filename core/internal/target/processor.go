package target

import (
	"math/bits"
	"slices"
	"strings"
)

// Set is a set of processors. Tables use it to say where a feature or an instruction exists.
type Set uint64

// The processors, in the order of the table below.
const (
	GFX600 Set = 1 << iota
	GFX601
	GFX602
	GFX700
	GFX701
	GFX702
	GFX703
	GFX704
	GFX705
	GFX801
	GFX802
	GFX803
	GFX805
	GFX810
	GFX900
	GFX902
	GFX904
	GFX906
	GFX909
	GFX90C
	GFX9Generic
	GFX908
	GFX90A
	GFX942
	GFX94Generic
	GFX950
	GFX1010
	GFX1011
	GFX1012
	GFX1013
	GFX101Generic
	GFX1030
	GFX1031
	GFX1032
	GFX1033
	GFX1034
	GFX1035
	GFX1036
	GFX103Generic
	GFX1100
	GFX1101
	GFX1102
	GFX1103
	GFX11Generic
	GFX1150
	GFX1151
	GFX1152
	GFX1153
	GFX1200
	GFX1201
	GFX12Generic
)

// Families and ranges of processors.
const (
	All   = GFX12Generic<<1 - 1
	GFX6  = GFX700 - GFX600
	GFX7  = GFX801 - GFX700
	GFX8  = GFX900 - GFX801
	GFX9  = GFX1010 - GFX900
	GFX10 = RDNA1 | RDNA2
	GFX11 = RDNA3 | RDNA35
	GFX12 = GFX1200 | GFX1201 | GFX12Generic

	CDNA      = GFX908 | FromCDNA2
	FromCDNA2 = GFX90A | FromCDNA3
	FromCDNA3 = GFX942 | GFX94Generic | GFX950
	RDNA1     = GFX1030 - GFX1010
	RDNA2     = GFX1100 - GFX1030
	RDNA3     = GFX1150 - GFX1100
	RDNA35    = GFX1200 - GFX1150

	BeforeGFX9  = GFX900 - 1
	BeforeGFX10 = GFX1010 - 1
	BeforeGFX11 = GFX1100 - 1
	BeforeGFX12 = GFX1200 - 1
	FromGFX7    = All &^ GFX6
	FromGFX8    = FromGFX7 &^ GFX7
	FromGFX9    = All &^ BeforeGFX9
	FromGFX10   = All &^ BeforeGFX10
	FromRDNA2   = FromGFX10 &^ RDNA1
	FromGFX11   = All &^ BeforeGFX11
)

// Processor is one row of the table of processors.
type Processor struct {
	Name     string
	Family   string
	Products string
	aliases  string
	// Major, Minor and Stepping are the ISA version, for printing. Decisions go by features.
	Major, Minor, Stepping uint8
}

var processors = [...]Processor{
	{"gfx600", "GCN 1", "Radeon HD 7970", "tahiti generic", 6, 0, 0},
	{"gfx601", "GCN 1", "Radeon HD 7870, HD 7770", "pitcairn verde", 6, 0, 1},
	{"gfx602", "GCN 1", "Radeon R7 240", "hainan oland", 6, 0, 2},
	{"gfx700", "GCN 2", "A10-7850K", "kaveri generic-hsa", 7, 0, 0},
	{"gfx701", "GCN 2", "FirePro W9100", "hawaii", 7, 0, 1},
	{"gfx702", "GCN 2", "Radeon R9 290, R9 390", "", 7, 0, 2},
	{"gfx703", "GCN 2", "Athlon 5350", "kabini mullins", 7, 0, 3},
	{"gfx704", "GCN 2", "Radeon R7 260, HD 7790", "bonaire", 7, 0, 4},
	{"gfx705", "GCN 2", "", "", 7, 0, 5},
	{"gfx801", "GCN 3", "FX-8800P", "carrizo", 8, 0, 1},
	{"gfx802", "GCN 3", "Radeon R9 285, R9 380", "tonga iceland", 8, 0, 2},
	{"gfx803", "GCN 3", "Radeon R9 Fury, RX 480, RX 580", "fiji polaris10 polaris11", 8, 0, 3},
	{"gfx805", "GCN 3", "FirePro S7150, W7100", "tongapro", 8, 0, 5},
	{"gfx810", "GCN 3", "A9-9410", "stoney", 8, 1, 0},
	{"gfx900", "GCN 5", "Radeon RX Vega, MI25", "", 9, 0, 0},
	{"gfx902", "GCN 5", "Ryzen 5 2400G", "", 9, 0, 2},
	{"gfx904", "GCN 5", "Radeon Pro Vega 20", "", 9, 0, 4},
	{"gfx906", "GCN 5", "Radeon VII, MI50, MI60", "", 9, 0, 6},
	{"gfx909", "GCN 5", "Athlon 3000G", "", 9, 0, 9},
	{"gfx90c", "GCN 5", "Ryzen 7 4700G, 5700G", "", 9, 0, 12},
	{"gfx9-generic", "GCN 5", "any GCN 5", "", 9, 0, 0},
	{"gfx908", "CDNA 1", "MI100", "", 9, 0, 8},
	{"gfx90a", "CDNA 2", "MI210, MI250", "", 9, 0, 10},
	{"gfx942", "CDNA 3", "MI300, MI325", "", 9, 4, 2},
	{"gfx9-4-generic", "CDNA 3", "any CDNA 3 or 4", "", 9, 4, 0},
	{"gfx950", "CDNA 4", "MI350, MI355", "", 9, 5, 0},
	{"gfx1010", "RDNA 1", "Radeon RX 5700, RX 5600", "", 10, 1, 0},
	{"gfx1011", "RDNA 1", "Radeon Pro V520", "", 10, 1, 1},
	{"gfx1012", "RDNA 1", "Radeon RX 5500", "", 10, 1, 2},
	{"gfx1013", "RDNA 1", "BC-250", "", 10, 1, 3},
	{"gfx10-1-generic", "RDNA 1", "any RDNA 1", "", 10, 1, 0},
	{"gfx1030", "RDNA 2", "Radeon RX 6800, RX 6900", "", 10, 3, 0},
	{"gfx1031", "RDNA 2", "Radeon RX 6700", "", 10, 3, 1},
	{"gfx1032", "RDNA 2", "Radeon RX 6600", "", 10, 3, 2},
	{"gfx1033", "RDNA 2", "Steam Deck", "", 10, 3, 3},
	{"gfx1034", "RDNA 2", "Radeon RX 6500", "", 10, 3, 4},
	{"gfx1035", "RDNA 2", "Radeon 680M", "", 10, 3, 5},
	{"gfx1036", "RDNA 2", "Ryzen 7000 graphics", "", 10, 3, 6},
	{"gfx10-3-generic", "RDNA 2", "any RDNA 2", "", 10, 3, 0},
	{"gfx1100", "RDNA 3", "Radeon RX 7900", "", 11, 0, 0},
	{"gfx1101", "RDNA 3", "Radeon RX 7800, RX 7700", "", 11, 0, 1},
	{"gfx1102", "RDNA 3", "Radeon RX 7600", "", 11, 0, 2},
	{"gfx1103", "RDNA 3", "Radeon 780M", "", 11, 0, 3},
	{"gfx11-generic", "RDNA 3", "any RDNA 3 or 3.5", "", 11, 0, 3},
	{"gfx1150", "RDNA 3.5", "Radeon 890M", "", 11, 5, 0},
	{"gfx1151", "RDNA 3.5", "Ryzen AI Max, Radeon 8060S", "", 11, 5, 1},
	{"gfx1152", "RDNA 3.5", "Radeon 860M", "", 11, 5, 2},
	{"gfx1153", "RDNA 3.5", "", "", 11, 5, 3},
	{"gfx1200", "RDNA 4", "Radeon RX 9060", "", 12, 0, 0},
	{"gfx1201", "RDNA 4", "Radeon RX 9070", "", 12, 0, 1},
	{"gfx12-generic", "RDNA 4", "any RDNA 4", "", 12, 0, 0},
}

// Processors returns every processor, oldest family first. The one at index i is the Set 1<<i.
func Processors() []Processor { return processors[:] }

// First returns the oldest processor of a set that is not empty.
func (s Set) First() *Processor { return &processors[bits.TrailingZeros64(uint64(s))] }

// Has reports whether some processor of the set has a feature by default.
func (s Set) Has(f Feature) bool { return featureTable[f]&s != 0 }

// Aliases returns the older names that select the processor.
func (p *Processor) Aliases() []string {
	return slices.DeleteFunc(strings.Fields(p.aliases), func(name string) bool {
		return strings.HasPrefix(name, "generic")
	})
}

// IsGeneric reports whether the processor stands for a whole family.
func (p *Processor) IsGeneric() bool { return strings.HasSuffix(p.Name, "-generic") }

// WaveSizes returns the wave sizes that the processor has, the default first.
func (p *Processor) WaveSizes() []int {
	if Find(p.Name).Has(Wave32) {
		return []int{32, 64}
	}
	return []int{64}
}

// Find returns the processor with a name or alias, or the empty set.
func Find(name string) Set {
	for i := range processors {
		if processors[i].Name == name {
			return 1 << i
		}
		for alias := range strings.FieldsSeq(processors[i].aliases) {
			if alias == name {
				return 1 << i
			}
		}
	}
	return 0
}
