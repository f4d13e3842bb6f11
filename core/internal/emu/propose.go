package emu

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
)

const (
	// proposedItems is the size of a workgroup of which nothing is known: one wave of 64 lanes, or two of 32.
	proposedItems = 64
	// A trial run may take trialSteps. Its buffers have trialElements each, or less if all would have over trialTotal.
	trialSteps    = DefaultSteps / 10
	trialElements = 1 << 15
	trialTotal    = 1 << 19
)

// proposal is what a kernel's signature says about its launch.
type proposal struct {
	kernel     string
	block      [3]int
	parameters []asm.Arg
	// element is the type of the buffers that have none.
	element launch.Type
	// sizesLDS is set if the kernel asks how much dynamic LDS it has.
	sizesLDS bool
}

// Propose returns a small launch for a kernel, or for the module's first if name is empty. It is a
// starting point to edit: the metadata gives the arguments' sizes but not what they mean. Buffers count
// up from 0, and a trial run shows how long they must be. Integers are 64, or
// smaller if the trial faults with that, as it does where they are strides or several dimensions.
func Propose(program *asm.Program, name string) (*launch.Launch, *diag.Message) {
	var p proposal
	if failure := diag.Catch(func() { p = readSignature(program, name) }); failure != nil {
		return nil, failure
	}
	usual := min(p.items(), proposedItems)
	for _, integer := range [...]int{usual, 16, 4, 1} {
		if l := p.fitted(program, integer); l != nil {
			return l, nil
		}
	}
	return p.launch(usual, p.items()), nil
}

func readSignature(program *asm.Program, name string) proposal {
	if name == "" && len(program.Kernels) > 0 {
		name = program.Kernels[0].Name
	}
	descriptor, function := findKernel(program, name, 0)
	p := proposal{block: [3]int{proposedItems, 1, 1}}
	if descriptor == nil {
		p.kernel, p.element, p.parameters = function.Name, guessElement(program, function), []asm.Arg{{Kind: "global_buffer"}}
		return p
	}
	p.kernel, p.element = descriptor.Name, guessElement(program, program.Function(descriptor.Name))
	metadata := descriptor.Metadata
	if metadata == nil {
		return p
	}
	if len(metadata.RequiredWorkgroup) == 3 {
		p.block = [3]int(metadata.RequiredWorkgroup)
	} else if metadata.MaxWorkgroup != 0 && metadata.MaxWorkgroup < maxWorkgroup {
		p.block[0] = metadata.MaxWorkgroup // Triton gives the size that it needs as the most
	}
	for _, parameter := range metadata.Args {
		if !parameter.Hidden() {
			p.parameters = append(p.parameters, parameter)
		}
		p.sizesLDS = p.sizesLDS || parameter.Kind == "hidden_dynamic_lds_size"
	}
	return p
}

func (p *proposal) items() int { return max(1, min(p.block[0]*p.block[1]*p.block[2], maxWorkgroup)) }

// launch returns a launch whose integers have one value, and whose buffers have one length.
func (p *proposal) launch(integer, elements int) *launch.Launch {
	l := &launch.Launch{Kernel: p.kernel, Grid: [3]int{1, 1, 1}, Block: p.block}
	if p.sizesLDS {
		l.LDS = 16 * p.items()
	}
	for i := range p.parameters {
		l.Args = append(l.Args, p.argument(&p.parameters[i], integer, elements))
	}
	return l
}

// fitted runs a launch with room to spare, and cuts it to the memory that it used. It returns nil after a fault.
func (p *proposal) fitted(program *asm.Program, integer int) *launch.Launch {
	l := p.launch(integer, max(p.items(), min(trialElements, trialTotal/max(len(p.parameters), 1))))
	m, _ := New(program, l, Options{Steps: trialSteps})
	if m == nil {
		return nil
	}
	given := len(m.group.lds)
	m.group.lds = make([]byte, program.Target.MaxLDS())
	if m.Run() != nil {
		return nil
	}
	l.LDS += max(0, m.ldsReach-given)
	for i := range l.Args {
		if arg := &l.Args[i]; arg.Kind == launch.Buffer {
			row := p.items() * arg.Type.Size()
			rows := max(1, (m.reachOf(m.args[i].Data)+row-1)/row)
			arg.Data = arg.Data[:min(rows*row, len(arg.Data))]
		}
	}
	return l
}

// openCLTypes pairs the starts of the type names that OpenCL's metadata has with launch types.
var openCLTypes = [...][2]string{
	{"char", "i8"}, {"uchar", "u8"}, {"short", "i16"}, {"ushort", "u16"}, {"int", "i32"}, {"uint", "u32"},
	{"long", "i64"}, {"ulong", "u64"}, {"half", "f16"}, {"float", "f32"}, {"double", "f64"},
}

func (p *proposal) argument(parameter *asm.Arg, integer, elements int) launch.Arg {
	var named launch.Type
	for _, pair := range openCLTypes {
		if strings.HasPrefix(parameter.TypeName, pair[0]) {
			named = launch.Type(pair[1])
		}
	}
	arg := launch.Arg{Type: named}
	switch size := parameter.Size; {
	case parameter.Kind == "dynamic_shared_pointer":
		return launch.Arg{Kind: launch.LDS, LDSBytes: 16 * p.items()}
	case parameter.Kind == "global_buffer":
		if arg.Kind = launch.Buffer; named == "" {
			arg.Type = p.element
		}
		for i := range elements {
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
	value := float64(integer)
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
