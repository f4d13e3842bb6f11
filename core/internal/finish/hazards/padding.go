package hazards

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Some chips check more VGPRs against the allocation than an instruction uses.

// padAfterShiftAmount allocates the register after a 64-bit shift's amount, which gfx90a takes for a
// pair when it checks that it is in range.
func (p *Pass) padAfterShiftAmount(in *mir.Instr) {
	usage := &p.f.Usage
	next := int(in.Operand(isa.Src0).Reg.Unit()) - int(mir.FirstVGPR) + 1
	switch {
	case next == target.AddressableVGPRs:
		usage.AGPRs = max(usage.AGPRs, 1)
	case next > 0 && next%p.t.VGPRGranule() == 0:
		usage.VGPRs = max(usage.VGPRs, next+1)
	}
}

// padAfterImageData allocates a register for each packed component, since some chips size the data of
// a gather or a store as if it were not packed.
func (p *Pass) padAfterImageData(in *mir.Instr) {
	const components = 4
	data, bug := in.Operand(isa.VData), target.ImageStoreD16Bug
	if data == nil {
		data, bug = in.Operand(isa.Dst), target.ImageGather4D16Bug
	}
	if data != nil && p.t.Has(bug) {
		end := int(data.Reg.Unit()-mir.FirstVGPR) + components
		p.f.Usage.VGPRs = max(p.f.Usage.VGPRs, min(end, target.AddressableVGPRs))
	}
}
