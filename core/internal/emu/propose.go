package emu

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
)

// proposedItems is the size of a proposed workgroup: one wave of 64 lanes, or two of 32.
const proposedItems = 64

// Propose returns a small launch for a kernel, or for the module's first if name is empty. It is a
// starting point to edit: the metadata gives the arguments' sizes but not what they mean. Buffers count
// up from 0 with an element for each work-item, and integers are the number of work-items.
func Propose(program *asm.Program, name string) (l *launch.Launch, failure *diag.Message) {
	failure = diag.Catch(func() {
		if name == "" && len(program.Kernels) > 0 {
			name = program.Kernels[0].Name
		}
		descriptor, function := findKernel(program, name, 0)
		l = &launch.Launch{Grid: [3]int{1, 1, 1}, Block: [3]int{proposedItems, 1, 1}}
		if descriptor == nil {
			l.Kernel = function.Name
			l.Args = []launch.Arg{proposeArg(&asm.Arg{Kind: "global_buffer"}, guessElement(program, function), proposedItems)}
			return
		}
		l.Kernel = descriptor.Name
		if descriptor.Metadata != nil {
			proposeFrom(l, descriptor.Metadata, guessElement(program, program.Function(descriptor.Name)))
		}
	})
	return l, failure
}

func proposeFrom(l *launch.Launch, metadata *asm.Metadata, element launch.Type) {
	if len(metadata.RequiredWorkgroup) == 3 {
		l.Block = [3]int(metadata.RequiredWorkgroup)
	} else if metadata.MaxWorkgroup != 0 {
		l.Block[0] = min(proposedItems, metadata.MaxWorkgroup)
	}
	items := max(1, min(l.Block[0]*l.Block[1]*l.Block[2], maxWorkgroup))
	for i := range metadata.Args {
		switch parameter := &metadata.Args[i]; {
		case parameter.Kind == "hidden_dynamic_lds_size":
			l.LDS = 16 * items
		case !parameter.Hidden():
			l.Args = append(l.Args, proposeArg(parameter, element, items))
		}
	}
}

// openCLTypes pairs the starts of the type names that OpenCL's metadata has with launch types.
var openCLTypes = [...][2]string{
	{"char", "i8"}, {"uchar", "u8"}, {"short", "i16"}, {"ushort", "u16"}, {"int", "i32"}, {"uint", "u32"},
	{"long", "i64"}, {"ulong", "u64"}, {"half", "f16"}, {"float", "f32"}, {"double", "f64"},
}

func proposeArg(parameter *asm.Arg, element launch.Type, items int) launch.Arg {
	var named launch.Type
	for _, pair := range openCLTypes {
		if strings.HasPrefix(parameter.TypeName, pair[0]) {
			named = launch.Type(pair[1])
		}
	}
	arg := launch.Arg{Type: named}
	switch size := parameter.Size; {
	case parameter.Kind == "dynamic_shared_pointer":
		return launch.Arg{Kind: launch.LDS, LDSBytes: 16 * items}
	case parameter.Kind == "global_buffer":
		if arg.Kind = launch.Buffer; named == "" {
			arg.Type = element
		}
		for i := range items {
			arg.Append(float64(i % 128))
		}
		return arg
	case named != "" && size%named.Size() == 0:
	case size == 8:
		arg.Type = "i64"
	case size%4 == 0:
		arg.Type = "i32"
	case size%2 == 0:
		arg.Type = "i16"
	default:
		arg.Type = "u8"
	}
	if parameter.Size != arg.Type.Size() {
		arg.Kind = launch.Array
	}
	value := float64(min(items, 127))
	if arg.Type[0] == 'f' {
		value = 2
	}
	for len(arg.Data) < min(parameter.Size, 1<<16) {
		arg.Append(value)
	}
	return arg
}

// guessElement takes a kernel's buffers to hold floats if it does float arithmetic but converts no integers.
func guessElement(program *asm.Program, f *asm.Function) launch.Type {
	element := launch.Type("i32")
	if f == nil {
		return element
	}
	for i := f.First; i < f.End; i++ {
		switch opcode := program.Insts[i].Opcode; {
		case strings.HasPrefix(opcode, "v_cvt_f32_u"), strings.HasPrefix(opcode, "v_cvt_f32_i"):
			return "i32"
		case strings.HasSuffix(opcode, "_f64"):
			element = "f64"
		case strings.HasSuffix(opcode, "_f32") && element != "f64":
			element = "f32"
		}
	}
	return element
}
