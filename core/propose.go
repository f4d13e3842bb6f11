package core

import (
	"cmp"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// ProposeLaunch returns a small launch file for a kernel, or for the first if kernel is empty. It
// follows the kernel's signature, has buffers as long as a trial run needs, and is meant to be edited.
// IR gives it the types of the arguments, which with assembly are a guess. It is empty after an error.
func ProposeLaunch(source, kernel string, options Options) (launchJSON string, diagnostics []Diagnostic) {
	var result RunResult
	defer func() { diagnostics = result.Diagnostics }()
	job := runJob{result: &result, options: RunOptions{Options: options}}
	defer job.recoverFault()
	if !job.loadProgram(source) {
		return "", nil
	}
	for _, k := range job.program.Kernels {
		if kernel = cmp.Or(kernel, k.Name); k.Name == kernel && job.module != nil && k.Metadata != nil {
			nameTypes(k.Metadata.Args, job.module.Function(kernel))
		}
	}
	proposed, failure := emu.Propose(job.program, kernel)
	if failure != nil {
		job.report(*failure)
		return "", nil
	}
	return proposed.String(), nil
}

// openCLNames spells the types that the size of an argument does not give away, as a kernel's metadata would.
var openCLNames = [ir.Ptr]string{ir.I32: "int", ir.I64: "long", ir.Half: "half", ir.Float: "float", ir.Double: "double"}

// nameTypes gives a type to the arguments that have none: a value's own, and for a pointer the first that is
// loaded or stored through it.
func nameTypes(args []asm.Arg, f *ir.Function) {
	if f == nil {
		return
	}
	name := func(param ir.Value, t ir.Type) {
		if t = f.Module.Scalar(t); int(param) <= min(len(args), len(f.Params)) && t < ir.Ptr && args[param-1].TypeName == "" {
			args[param-1].TypeName = openCLNames[t]
		}
	}
	for i, param := range f.Params {
		name(ir.ParamValue(i), param.Type)
	}
	for _, block := range f.Blocks {
		for _, v := range block.Insts {
			in := f.Inst(v)
			pointer, t := ir.None, in.Type
			switch operands := f.Args(in); in.Op {
			case ir.Load, ir.AtomicRMW:
				pointer = operands[0]
			case ir.Store:
				pointer, t = operands[1], f.TypeOf(operands[0])
			}
			if root := rootOf(f, pointer); root.IsLocal() {
				name(root, t)
			}
		}
	}
}

// rootOf looks through a few offsets and casts of a pointer.
func rootOf(f *ir.Function, pointer ir.Value) ir.Value {
	const mostSteps = 16
	for range mostSteps {
		if !pointer.IsLocal() || f.Inst(pointer).Op != ir.GetElementPtr && f.Inst(pointer).Op != ir.AddrSpaceCast {
			break
		}
		pointer = f.Args(f.Inst(pointer))[0]
	}
	return pointer
}
