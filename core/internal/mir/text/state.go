package text

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// propertyNames is in the order of the bits of mir.Properties.
var propertyNames = [...]string{"ssa", "legalized", "structured", "divergence-lowered", "banks-selected",
	"banks-legal", "selected", "exec-lowered", "spilled", "allocated", "frame-lowered"}

// stageFields are the properties that LLVM's format has a field for, with those that they imply in llc's pipeline.
var stageFields = [...]struct {
	key               string
	property, implied mir.Properties
}{
	{"legalized", mir.Legalized, mir.Structured},
	{"regBankSelected", mir.BanksSelected, mir.Legalized | mir.Structured | mir.DivergenceLowered},
	{"selected", mir.Selected, beforeSelected},
}

const beforeSelected = mir.Legalized | mir.Structured | mir.DivergenceLowered | mir.BanksSelected | mir.BanksLegal

// denormalField is a flag of LLVM's format that is true unless a mode flushes in some place.
type denormalField struct {
	key   string
	mode  *ir.Denormals
	flush ir.Denormals
}

func denormalFields(a *mir.ABI) [4]denormalField {
	return [...]denormalField{
		{"fp32-input-denormals", &a.Denormals32, ir.FlushInputs}, {"fp32-output-denormals", &a.Denormals32, ir.FlushOutputs},
		{"fp64-fp16-input-denormals", &a.Denormals64, ir.FlushInputs}, {"fp64-fp16-output-denormals", &a.Denormals64, ir.FlushOutputs},
	}
}

// setting is a number, a flag or some registers of a function's ABI, usage or spare registers.
type setting struct {
	key   string
	value any
}

func settings(f *mir.Func) []setting {
	a, u, spare := &f.ABI, &f.Usage, &f.Spare
	return []setting{
		{"cc", &a.CallConv}, {"inputs", &a.Inputs},
		{"input-sgprs", &a.InputSGPRs}, {"input-vgprs", &a.InputVGPRs}, {"user-sgprs", &a.UserSGPRs},
		{"scratch-buffer", &a.ScratchBuffer}, {"kernarg-ptr", &a.KernargPtr}, {"flat-scratch-init", &a.FlatScratchInit},
		{"explicit-size", &a.ExplicitSize}, {"implicit-offset", &a.ImplicitOffset},
		{"kernarg-size", &a.KernargSize}, {"kernarg-align", &a.KernargAlign}, {"preload", &a.PreloadDwords},
		{"lds", &a.LDSSize}, {"gds", &a.GDSSize},
		{"size-x", &a.WorkgroupSize[0]}, {"size-y", &a.WorkgroupSize[1]}, {"size-z", &a.WorkgroupSize[2]},
		{"min-size", &a.MinWorkgroupSize}, {"max-size", &a.MaxWorkgroupSize}, {"min-waves", &a.MinWaves}, {"max-waves", &a.MaxWaves},
		{"max-sgprs", &a.MaxSGPRs}, {"max-vgprs", &a.MaxVGPRs},
		{"denormals-f32", &a.Denormals32}, {"denormals-f64", &a.Denormals64}, {"ieee", &a.IEEE}, {"dx10-clamp", &a.DX10Clamp},
		{"ps-input-addr", &a.PSInputAddr}, {"ps-input-enable", &a.PSInputEnable},
		{"dynamic-stack", &u.DynamicStack}, {"frame-size", &u.FrameSize},
		{"sgprs", &u.SGPRs}, {"vgprs", &u.VGPRs}, {"agprs", &u.AGPRs}, {"vcc", &u.VCC},
		{"flat-scratch", &u.FlatScratch}, {"sgpr-spills", &u.SGPRSpills}, {"vgpr-spills", &u.VGPRSpills},
		{"indirect-calls", &u.IndirectCalls}, {"high-bits", &a.ConstantHighBits},
		{"spare-mask", &spare.Mask}, {"spare-scalar", &spare.Scalar}, {"spare-base", &spare.Base},
		{"spare-resource", &spare.Resource}, {"spare-vectors", &spare.Vectors},
		{"spare-lanes", &spare.Lanes}, {"lanes-used", &spare.LanesUsed},
	}
}

// String returns the setting's value, or "" for zero.
func (s setting) String() string {
	n := 0
	switch v := s.value.(type) {
	case *mir.Reg:
		if *v != 0 {
			return string(appendPhysical(nil, *v))
		}
	case *[]mir.Reg:
		var names []byte
		for _, r := range *v {
			names = appendPhysical(names, r)
		}
		return string(names)
	case *bool:
		if *v {
			n = 1
		}
	case *int:
		n = *v
	case *uint32:
		n = int(*v)
	case *ir.CallConv:
		n = int(*v)
	case *ir.Inputs:
		n = int(*v)
	case *ir.Denormals:
		n = int(*v)
	}
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func (s setting) set(text string) {
	n, _ := strconv.ParseUint(text, 10, 32)
	switch v := s.value.(type) {
	case *mir.Reg:
		*v = physicalNamed(strings.TrimPrefix(text, "$"))
	case *[]mir.Reg:
		for name := range strings.SplitSeq(text, "$") {
			if r := physicalNamed(name); r != 0 {
				*v = append(*v, r)
			}
		}
	case *bool:
		*v = n != 0
	case *int:
		*v = int(n)
	case *uint32:
		*v = uint32(n)
	case *ir.CallConv:
		*v = ir.CallConv(n)
	case *ir.Inputs:
		*v = ir.Inputs(n)
	case *ir.Denormals:
		*v = ir.Denormals(n)
	}
}

// kernelInputs are the SGPRs that a kernel can be launched with, in their order, by LLVM's names.
var kernelInputs = [...]struct {
	key    string
	input  ir.Inputs
	dwords int
	user   bool
}{
	{"privateSegmentBuffer", 0, 4, true},
	{"dispatchPtr", ir.DispatchPtr, 2, true},
	{"queuePtr", ir.QueuePtr, 2, true},
	{"kernargSegmentPtr", 0, 2, true},
	{"dispatchID", ir.DispatchID, 2, true},
	{"flatScratchInit", 0, 2, true},
	{"LDSKernelId", ir.LDSKernelID, 1, true},
	{"workGroupIDX", ir.WorkgroupIDX, 1, false},
	{"workGroupIDY", ir.WorkgroupIDY, 1, false},
	{"workGroupIDZ", ir.WorkgroupIDZ, 1, false},
}

var workItemInputs = [...]string{"workItemIDX", "workItemIDY", "workItemIDZ"}

// namedInput returns the field of the ABI for one of kernelInputs that is no ir.Inputs, or nil.
func namedInput(a *mir.ABI, key string) *mir.Reg {
	switch key {
	case "privateSegmentBuffer":
		return &a.ScratchBuffer
	case "kernargSegmentPtr":
		return &a.KernargPtr
	case "flatScratchInit":
		return &a.FlatScratchInit
	}
	return nil
}
