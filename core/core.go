// Package core is gfxc's Go API: it compiles LLVM IR or MIR to AMDGPU assembly, and runs kernels in
// an emulator. It does no I/O, keeps no state between calls and is safe for concurrent use.
package core

// Options says what to compile for. The zero value takes the target from the input.
type Options struct {
	// CPU is a processor such as "gfx1100". A -mcpu among Flags overrides it.
	CPU string
	// WaveSize is 32 or 64, or 0 for the processor's default.
	WaveSize int
	// Flags are llc's flags, one word each, such as "-O0" or "-stop-after=legalizer".
	Flags []string
	// Explain asks for Result.Explanation, as -explain does, and Passes for Result.Passes. Neither changes the code.
	Explain, Passes bool
}

// Result is the outcome of a compile.
type Result struct {
	// Assembly is the output: ISA, or MIR if a flag stops the pipeline early. It is empty after an error.
	Assembly string `json:"assembly"`
	// Log is what llc would write to standard error besides diagnostics, such as -print-after-all's dumps.
	Log string `json:"log,omitempty"`
	// Diagnostics are the errors, warnings and notes.
	Diagnostics []Diagnostic `json:"diagnostics"`
	// CPU and WaveSize are the target that was compiled for.
	CPU      string `json:"cpu"`
	WaveSize int    `json:"waveSize"`
	// InputCPU is the processor that the input itself names, if any.
	InputCPU string `json:"inputCpu,omitempty"`
	// Functions describes each function of Assembly, in order.
	Functions []Function `json:"functions"`
	// Explanation and Passes are there if they were asked for.
	Explanation *Explanation `json:"explanation,omitempty"`
	Passes      []Pass       `json:"passes,omitempty"`
}

// Function holds the figures of one compiled function.
type Function struct {
	Name   string `json:"name"`
	Kernel bool   `json:"kernel"`
	// FirstLine and LastLine are the function's lines in the assembly, counted from 1.
	FirstLine int `json:"firstLine"`
	LastLine  int `json:"lastLine"`
	VGPRs     int `json:"vgprs"`
	AGPRs     int `json:"agprs"`
	SGPRs     int `json:"sgprs"`
	// ScratchBytes is per lane, and LDSBytes per workgroup.
	ScratchBytes int `json:"scratchBytes"`
	LDSBytes     int `json:"ldsBytes"`
	CodeBytes    int `json:"codeBytes"`
	// Occupancy is in waves per SIMD. It is 0 for a function that is only called.
	Occupancy int `json:"occupancy"`
	// WorkgroupSize is a size that the kernel permits and at which Occupancy holds.
	WorkgroupSize int `json:"workgroupSize"`
	// PaddingVGPRs are claimed but not used, to keep Occupancy within "amdgpu-waves-per-eu".
	PaddingVGPRs int `json:"paddingVgprs,omitempty"`
	// LowerBound is set if the function reaches a callee that the module does not define.
	LowerBound bool `json:"lowerBound,omitempty"`
}

// Diagnostic is a message about the input.
type Diagnostic struct {
	// Severity is "error", "warning" or "note".
	Severity string `json:"severity"`
	Message  string `json:"message"`
	// Line and Column count from 1, in characters. Both are 0 for a message about no particular place.
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Target describes a processor.
type Target struct {
	Name string `json:"name"`
	// Family is the architecture, such as "CDNA 3".
	Family string `json:"family"`
	// Products names cards that have the processor, such as "MI300".
	Products string `json:"products"`
	// Aliases are older names that select the same processor.
	Aliases []string `json:"aliases"`
	// WaveSizes lists the wave sizes that the processor has, the default first.
	WaveSizes []int `json:"waveSizes"`
}
