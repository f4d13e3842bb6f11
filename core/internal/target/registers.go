package target

// MaxWorkgroupSize is the most lanes that a workgroup can have.
const MaxWorkgroupSize = 1024

// AddressableVGPRs is how many VGPRs an instruction can name, and how many AGPRs where they exist.
const AddressableVGPRs = 256

// MaskDwords returns how many SGPRs hold a lane mask.
func (t *Target) MaskDwords() int { return t.WaveSize / 32 }

// ConstantBusLimit returns how many SGPRs and literals most vector instructions can read.
func (t *Target) ConstantBusLimit() int {
	if t.Has(TwoConstantBusReads) {
		return 2
	}
	return 1
}

// AddressableSGPRs returns how many numbered SGPRs an instruction can name.
func (t *Target) AddressableSGPRs() int {
	switch {
	case t.Has(SGPRInitBug):
		return 96
	case t.Is(FromGFX10):
		return 106
	case t.Is(FromGFX8):
		return 102
	}
	return 104
}

// ExtraSGPRs returns how many SGPRs a wave is charged, beyond the numbered ones, for VCC,
// XNACK_MASK and FLAT_SCRATCH.
func (t *Target) ExtraSGPRs(usesVCC, usesFlatScratch bool) int {
	switch {
	case t.Is(FromGFX10):
	case t.Is(FromGFX8) && (usesFlatScratch || t.Has(ArchitectedFlatScratch)):
		return 6
	case usesFlatScratch || t.XNACK.Possible():
		return 4
	}
	if usesVCC {
		return 2
	}
	return 0
}

// VGPRFile returns how many vector registers the waves of one SIMD share.
func (t *Target) VGPRFile() int {
	switch {
	case t.Has(GFX90AInsts):
		return 512
	case t.Has(LargeVGPRFile):
		return 1536 / t.MaskDwords()
	case t.Is(FromGFX10):
		return 1024 / t.MaskDwords()
	}
	return 256
}

// VGPRGranule returns the unit in which vector registers are given to a wave.
func (t *Target) VGPRGranule() int {
	switch {
	case t.Has(LargeVGPRFile):
		return 24 / t.MaskDwords()
	case t.Is(FromRDNA2):
		return 16 / t.MaskDwords()
	}
	return t.VGPREncodingGranule()
}

// VGPREncodingGranule returns the unit in which a descriptor counts vector registers.
func (t *Target) VGPREncodingGranule() int {
	if t.Has(GFX90AInsts) || t.WaveSize == 32 {
		return 8
	}
	return 4
}

// TotalVGPRs returns what a wave is charged for its VGPRs and AGPRs together.
func (t *Target) TotalVGPRs(vgprs, agprs int) int {
	if t.Has(GFX90AInsts) && agprs > 0 {
		return roundUp(vgprs, 4) + agprs
	}
	return max(vgprs, agprs)
}

// MaxWaves returns the most waves that a SIMD can hold.
func (t *Target) MaxWaves() int {
	switch {
	case t.Has(GFX90AInsts):
		return 8
	case t.Is(FromRDNA2):
		return 16
	case t.Is(RDNA1):
		return 20
	}
	return 10
}

// WavesForVGPRs returns the occupancy that a count from TotalVGPRs allows.
func (t *Target) WavesForVGPRs(vgprs int) int {
	return max(1, min(t.MaxWaves(), t.VGPRFile()/roundUp(max(vgprs, 1), t.VGPRGranule())))
}

// VGPRsForWaves returns the most vector registers, as TotalVGPRs counts, that allow an occupancy.
// It exceeds AddressableVGPRs only where AGPRs share the file.
func (t *Target) VGPRsForWaves(waves int) int {
	n := t.VGPRFile() / max(waves, 1)
	n -= n % t.VGPRGranule()
	if t.Has(GFX90AInsts) {
		return n
	}
	return min(n, AddressableVGPRs)
}

// The most SGPRs, extra ones included, at 10 waves, 9 waves and so on.
var (
	sgprStepsGFX6 = [...]int{48, 56, 64, 72, 80}
	sgprStepsGFX8 = [...]int{80, 88, 100}
)

func (t *Target) sgprSteps() []int {
	switch {
	case t.Is(FromGFX10):
		return nil
	case t.Is(FromGFX8):
		return sgprStepsGFX8[:]
	}
	return sgprStepsGFX6[:]
}

// WavesForSGPRs returns the occupancy that a count of SGPRs, extra ones included, allows.
func (t *Target) WavesForSGPRs(sgprs int) int {
	if t.Is(FromGFX10) {
		return t.MaxWaves()
	}
	waves := 10
	for _, step := range t.sgprSteps() {
		if sgprs > step {
			waves--
		}
	}
	return min(waves, t.MaxWaves())
}

// SGPRsForWaves returns how many numbered SGPRs allow an occupancy, whichever extra ones are used.
func (t *Target) SGPRsForWaves(waves int) int {
	extra := t.ExtraSGPRs(true, t.Has(Flat))
	if t.Has(SGPRInitBug) {
		return t.AddressableSGPRs() - extra
	}
	if steps, i := t.sgprSteps(), max(10-waves, 0); i < len(steps) {
		return steps[i] - extra
	}
	if t.Is(GFX6 | GFX7) {
		return t.AddressableSGPRs() - extra
	}
	return t.AddressableSGPRs()
}

// simds returns how many SIMDs share a workgroup.
func (t *Target) simds() int {
	if t.Has(WorkgroupProcessors) && t.CUMode {
		return 2
	}
	return 4
}

// MinWaves returns the occupancy without which a workgroup of some size cannot be launched.
func (t *Target) MinWaves(workgroupSize int) int {
	return divideUp(divideUp(max(workgroupSize, 1), t.WaveSize), t.simds())
}

// WavesForLDS returns the occupancy that workgroups of some size allow, each with some bytes of LDS.
func (t *Target) WavesForLDS(bytes, workgroupSize int) int {
	pool, barriers := t.MaxLDS(), 16
	if !t.CUMode {
		pool, barriers = 2*pool, 32
	}
	waves := divideUp(max(workgroupSize, 1), t.WaveSize)
	groups := t.MaxWaves() * t.simds() / waves
	if waves > 1 {
		groups = min(groups, barriers)
	}
	if bytes > 0 {
		groups = min(groups, pool/roundUp(bytes, t.LDSGranule()))
	}
	return max(1, min(t.MaxWaves(), divideUp(groups*waves, t.simds())))
}

// WavesForSizes is WavesForLDS for a kernel that permits a range of workgroup sizes. Like llc, it
// takes the better of the range's two ends.
func (t *Target) WavesForSizes(ldsBytes, least, most int) int {
	return max(t.WavesForLDS(ldsBytes, least), t.WavesForLDS(ldsBytes, most))
}

// Occupancy returns the waves per SIMD of a kernel that permits workgroups of least to most lanes,
// and a large one of those sizes at which just so many waves fit.
func (t *Target) Occupancy(vgprs, sgprs, ldsBytes, least, most int) (waves, size int) {
	forRegisters := min(t.WavesForVGPRs(vgprs), t.WavesForSGPRs(sgprs))
	waves, size = min(forRegisters, t.WavesForSizes(ldsBytes, least, most)), most
	for size > least && min(forRegisters, t.WavesForLDS(ldsBytes, size)) != waves {
		size = max(size/2, least)
	}
	return waves, size
}

func divideUp(n, unit int) int { return (n + unit - 1) / unit }
func roundUp(n, unit int) int  { return divideUp(n, unit) * unit }
