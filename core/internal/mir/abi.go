package mir

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// ABI is what a function's caller, or the hardware that launches it, has agreed with it.
type ABI struct {
	CallConv ir.CallConv
	// Inputs are the ABI inputs that the function is given.
	Inputs ir.Inputs
	// InputSGPRs and InputVGPRs count the registers that arrive with a value, from s0 and v0. Of a
	// kernel's or a shader's, the first UserSGPRs are user SGPRs. The scratch wave offset, where one is
	// needed, arrives in the SGPR after all of them.
	InputSGPRs, InputVGPRs, UserSGPRs int
	// The user SGPRs that a kernel has besides those of Inputs, or 0.
	// For a Mesa shader ScratchBuffer is only a pointer, from which the resource is made.
	ScratchBuffer, KernargPtr, FlatScratchInit Reg

	// ArgOffsets gives the place of each explicit argument in a kernel's argument segment.
	ArgOffsets []uint32
	// ExplicitSize covers the explicit arguments, and KernargSize the implicit ones too, which start at
	// ImplicitOffset.
	ExplicitSize, ImplicitOffset, KernargSize, KernargAlign uint32
	// PreloadDwords counts the dwords of the segment that arrive in the last user SGPRs.
	PreloadDwords int

	// LDSSize and GDSSize are the static bytes of a kernel or a shader.
	LDSSize, GDSSize int
	// WorkgroupSize is the required size in each dimension, or zeros.
	WorkgroupSize [3]int
	// MinWorkgroupSize and MaxWorkgroupSize bound the lanes of a workgroup.
	MinWorkgroupSize, MaxWorkgroupSize int
	// MinWaves and MaxWaves bound the occupancy to aim for. MinWaves sets the budget of registers.
	MinWaves, MaxWaves int
	// MaxSGPRs and MaxVGPRs are tighter budgets that the function asks for, or 0.
	MaxSGPRs, MaxVGPRs int

	// Denormals64 holds for f16 too.
	Denormals32, Denormals64 ir.Denormals
	IEEE, DX10Clamp          bool

	// ConstantHighBits is the high dword of every 32-bit constant address.
	ConstantHighBits uint32

	// PSInputAddr and PSInputEnable are a pixel shader's allocated and used inputs.
	PSInputAddr, PSInputEnable uint32
}

// DefaultABI returns the ABI of a plain function with no attributes.
func DefaultABI(t *target.Target) ABI {
	return ABI{
		MinWorkgroupSize: 1,
		MaxWorkgroupSize: target.MaxWorkgroupSize,
		MinWaves:         t.MinWaves(target.MaxWorkgroupSize),
		MaxWaves:         t.MaxWaves(),
		IEEE:             true,
		DX10Clamp:        true,
	}
}

// WorkgroupSizes returns the fewest and the most lanes that a launch may give a workgroup.
func (a *ABI) WorkgroupSizes() (least, most int) {
	if required := a.WorkgroupSize[0] * a.WorkgroupSize[1] * a.WorkgroupSize[2]; required > 0 && required <= a.MaxWorkgroupSize {
		return required, required
	}
	return a.MinWorkgroupSize, a.MaxWorkgroupSize
}

// WavesForLaunch returns the occupancy that the function's LDS and workgroup sizes allow.
func (a *ABI) WavesForLaunch(t *target.Target) int {
	least, most := a.WorkgroupSizes()
	return t.WavesForSizes(a.LDSSize, least, most)
}

// Denormals returns the mode of a float, or of a vector's elements.
func (a *ABI) Denormals(t Type) ir.Denormals {
	if t.Elem() == S32 {
		return a.Denormals32
	}
	return a.Denormals64
}

// IsKernel reports whether the function is a compute kernel.
func (a *ABI) IsKernel() bool { return a.CallConv == ir.AMDGPUKernel || a.CallConv == ir.SPIRKernel }

// IsEntry reports whether the hardware starts the function.
func (a *ABI) IsEntry() bool { return a.IsKernel() || a.CallConv.IsShader() }

// IsChain reports whether llvm.amdgcn.cs.chain starts the function.
func (a *ABI) IsChain() bool { return a.CallConv.IsChain() }

// StartsStack reports whether the function has no caller, and so finds the stack empty.
func (a *ABI) StartsStack() bool { return a.IsEntry() || a.IsChain() }

// FrameKind says where a frame object lies.
type FrameKind uint8

const (
	// LocalObject is placed by frame lowering.
	LocalObject FrameKind = iota
	// IncomingArgument lies Offset bytes past the stack pointer that the function was called with.
	IncomingArgument
	// OutgoingArgument lies Offset bytes past the stack pointer that the function calls with.
	OutgoingArgument
)

// FrameObject is a part of each lane's stack.
type FrameObject struct {
	Kind                FrameKind
	Size, Align, Offset uint32
}

// NewFrameObject adds an object to the frame and returns the operand for its address.
func (f *Func) NewFrameObject(object FrameObject) Operand {
	f.Frame = append(f.Frame, object)
	return Indexed(KindFrame, len(f.Frame)-1, 0)
}

// Usage is what a function's own code needs, without its callees unless a field says so.
type Usage struct {
	// Callees are the functions that it calls by name. Translation sets these three.
	Callees       []string
	IndirectCalls bool
	DynamicStack  bool

	// SGPRs, VGPRs and AGPRs are one past the highest numbered register of each file. Frame lowering
	// sets these and the rest.
	SGPRs, VGPRs, AGPRs    int
	VCC, FlatScratch       bool
	FrameSize              int
	SGPRSpills, VGPRSpills int
	// Clobbers are the registers that a call to the function may change, through its callees too.
	Clobbers UnitSet
}
