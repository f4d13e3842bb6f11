package ir

import "strings"

// CallConv is a calling convention, numbered as in LLVM.
type CallConv uint16

const (
	CCC                   CallConv = 0
	FastCC                CallConv = 8
	ColdCC                CallConv = 9
	SPIRFunc              CallConv = 75
	SPIRKernel            CallConv = 76
	AMDGPUVS              CallConv = 87
	AMDGPUGS              CallConv = 88
	AMDGPUPS              CallConv = 89
	AMDGPUCS              CallConv = 90
	AMDGPUKernel          CallConv = 91
	AMDGPUHS              CallConv = 93
	AMDGPULS              CallConv = 95
	AMDGPUES              CallConv = 96
	AMDGPUGfx             CallConv = 100
	AMDGPUCSChain         CallConv = 104
	AMDGPUCSChainPreserve CallConv = 105
	AMDGPUGfxWholeWave    CallConv = 124
)

// IsGfx reports whether a convention is that of the functions that shaders call.
func (cc CallConv) IsGfx() bool { return cc == AMDGPUGfx || cc == AMDGPUGfxWholeWave }

// IsChain reports whether the convention is that of a function that llvm.amdgcn.cs.chain jumps to.
func (c CallConv) IsChain() bool { return c == AMDGPUCSChain || c == AMDGPUCSChainPreserve }

// IsShader reports whether the convention is that of a graphics pipeline's stage.
func (c CallConv) IsShader() bool {
	switch c {
	case AMDGPUVS, AMDGPUGS, AMDGPUPS, AMDGPUCS, AMDGPUHS, AMDGPULS, AMDGPUES:
		return true
	}
	return false
}

// AttrFlags holds the keyword attributes of a function or a call that bear on code generation.
type AttrFlags uint32

const (
	AlwaysInline AttrFlags = 1 << iota
	NoInline
	OptNone
	Convergent
	StrictFP
	// NoReads and NoWrites summarize memory(...) and the keywords that it replaced.
	NoReads
	NoWrites
)

// StringAttr is an attribute of the form "key"="value".
type StringAttr struct{ Key, Value string }

// Attrs are the attributes of a function or a call. denormal_fpenv(...) is held as the strings
// "denormal-fp-math" and "denormal-fp-math-f32".
type Attrs struct {
	Flags AttrFlags
	// Strings may be shared with other functions. A later entry overrides an earlier one.
	Strings []StringAttr
}

// Has reports whether any of some keyword attributes is set.
func (a *Attrs) Has(flags AttrFlags) bool { return a.Flags&flags != 0 }

// Lookup returns the value of a string attribute, and whether it is there.
func (a *Attrs) Lookup(key string) (string, bool) {
	for i := len(a.Strings) - 1; i >= 0; i-- {
		if a.Strings[i].Key == key {
			return a.Strings[i].Value, true
		}
	}
	return "", false
}

// Get returns the value of a string attribute, or "".
func (a *Attrs) Get(key string) string {
	value, _ := a.Lookup(key)
	return value
}

// Denormals says where arithmetic takes a denormal as zero. IEEE arithmetic does so nowhere.
type Denormals uint8

const (
	FlushInputs Denormals = 1 << iota
	FlushOutputs
	// DynamicDenormals leaves inputs or outputs to the mode that the caller has set.
	DynamicDenormals

	FlushBoth = FlushInputs | FlushOutputs
)

// Kept returns the field of the MODE register, whose bits keep what those of a Denormals flush.
func (d Denormals) Kept() int { return int(FlushBoth &^ d) }

// Denormals returns the mode of a type of float.
func (a *Attrs) Denormals(t Type) (d Denormals) {
	mode, ok := a.Lookup("denormal-fp-math-f32")
	if !ok || t != Float {
		mode = a.Get("denormal-fp-math")
	}
	output, input, differ := strings.Cut(mode, ",")
	if !differ {
		input = output
	}
	for i, word := range [...]string{input, output} {
		switch word {
		case "preserve-sign", "positive-zero":
			d |= FlushInputs << i
		case "dynamic":
			d |= DynamicDenormals
		}
	}
	return d
}

// ParamFlags holds the keyword attributes of a parameter, an argument or a result that bear on code generation.
type ParamFlags uint32

const (
	InReg ParamFlags = 1 << iota
	ByVal
	ByRef
	SRet
	SignExt
	ZeroExt
	NoAlias
	ImmArg
	ReadNone
	ReadOnly
	WriteOnly
	// HiddenArgument is "amdgpu-hidden-argument".
	HiddenArgument
)

// ParamAttrs are the attributes of a parameter, an argument or a result.
type ParamAttrs struct {
	Flags ParamFlags
	// Type is the argument of byval, byref, sret or elementtype.
	Type Type
	// Align is in bytes, and 0 if not given.
	Align uint64
	// RangeLow and RangeHigh are the scalar constants of range(...), or None. The range excludes RangeHigh.
	RangeLow, RangeHigh Value
}

// Has reports whether any of some keyword attributes is set.
func (a ParamAttrs) Has(flags ParamFlags) bool { return a.Flags&flags != 0 }

// CallSiteID names a CallSite. Zero is a call in the C convention with no attributes.
type CallSiteID uint32

// CallSite holds what a call says besides its operands. The callee's own attributes apply too.
// Operand bundles are not kept.
type CallSite struct {
	CallConv CallConv
	// Attrs is never nil, and may be shared.
	Attrs  *Attrs
	Result ParamAttrs
	// Args may be shorter than the list of arguments. See Arg.
	Args []ParamAttrs
}

// Arg returns the attributes of argument i.
func (s *CallSite) Arg(i int) ParamAttrs {
	if i < len(s.Args) {
		return s.Args[i]
	}
	return ParamAttrs{}
}

// CallSite returns a call's convention and attributes. Calls may share one.
func (m *Module) CallSite(id CallSiteID) *CallSite { return &m.callSites[id] }

// AddCallSite records a call's convention and attributes.
func (m *Module) AddCallSite(site CallSite) CallSiteID {
	if site.Attrs == nil {
		site.Attrs = m.callSites[0].Attrs
	}
	m.callSites = append(m.callSites, site)
	return CallSiteID(len(m.callSites) - 1)
}
