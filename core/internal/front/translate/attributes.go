package translate

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Pass) numberAttribute(name string, otherwise int) int {
	first, _ := p.pairAttribute(name, otherwise, 0)
	return first
}

// pairAttribute reads "a" or "a,b". What is missing or no number keeps its default.
func (p *Pass) pairAttribute(name string, first, second int) (int, int) {
	text, ok := p.fn.Attrs.Lookup(name)
	if !ok {
		return first, second
	}
	a, b, _ := strings.Cut(text, ",")
	if n, err := strconv.ParseUint(strings.TrimSpace(a), 0, 32); err == nil {
		first = int(n)
	}
	if n, err := strconv.ParseUint(strings.TrimSpace(b), 0, 32); err == nil {
		second = int(n)
	}
	return first, second
}

func (p *Pass) switchAttribute(name string, otherwise bool) bool {
	if text, ok := p.fn.Attrs.Lookup(name); ok {
		return text == "true"
	}
	return otherwise
}

// Describe fills in what f.IR says of the ABI, for a function whose body is given as MIR.
func Describe(f *mir.Func) {
	p := Pass{t: f.Target, module: f.IR.Module, fn: f.IR}
	p.Builder = mir.Builder{F: f, Pos: f.IR.Pos}
	if p.readAttributes(); f.ABI.IsKernel() {
		p.layOutArguments()
	}
}

// readAttributes fills in the parts of the ABI that do not depend on the arguments.
func (p *Pass) readAttributes() {
	abi := &p.F.ABI
	abi.CallConv, abi.Inputs = p.fn.CallConv, p.fn.Inputs
	abi.LDSSize, abi.GDSSize = int(p.fn.LDSSize), int(p.fn.GDSSize)
	abi.Denormals32, abi.Denormals64 = p.fn.Attrs.Denormals(ir.Float), p.fn.Attrs.Denormals(ir.Double)
	if p.fn.IsEntry() { // it sets the mode, and keeps what it is not told to flush
		abi.Denormals32, abi.Denormals64 = abi.Denormals32&ir.FlushBoth, abi.Denormals64&ir.FlushBoth
	}
	abi.IEEE = p.switchAttribute("amdgpu-ieee", !abi.CallConv.IsShader())
	abi.DX10Clamp = p.switchAttribute("amdgpu-dx10-clamp", true)
	abi.ConstantHighBits = uint32(p.numberAttribute("amdgpu-32bit-address-high-bits", 0))
	abi.MaxSGPRs, abi.MaxVGPRs = p.numberAttribute("amdgpu-num-sgpr", 0), p.numberAttribute("amdgpu-num-vgpr", 0)

	if abi.CallConv.IsShader() && abi.CallConv != ir.AMDGPUCS {
		abi.MaxWorkgroupSize = p.t.WaveSize
	}
	if least, most := p.pairAttribute("amdgpu-flat-work-group-size", 0, 0); least >= 1 && least <= most && most <= target.MaxWorkgroupSize {
		abi.MinWorkgroupSize, abi.MaxWorkgroupSize = least, most
	}
	required := p.module.Attached(p.fn.Attachments, ir.MDReqdWorkGroupSize)
	for i := range abi.WorkgroupSize {
		size, _ := p.module.TupleInt(required, i)
		abi.WorkgroupSize[i] = int(min(size, target.MaxWorkgroupSize))
	}

	// As in llc, a request for fewer waves than the largest workgroup needs is ignored.
	abi.MinWaves = p.t.MinWaves(abi.MaxWorkgroupSize)
	if least, most := p.pairAttribute("amdgpu-waves-per-eu", abi.MinWaves, abi.MaxWaves); least >= abi.MinWaves && least <= most && least <= abi.MaxWaves {
		abi.MinWaves, abi.MaxWaves = least, min(abi.MaxWaves, most)
	}
}
