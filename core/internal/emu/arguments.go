package emu

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
)

func (m *Machine) layOutArguments(l *launch.Launch) {
	d := &m.dispatch
	parameters := naturalLayout(l.Args)
	if m.kernel.Metadata != nil {
		parameters = m.kernel.Metadata.Args
	}
	size, explicit := m.kernel.Field("kernarg_size", 0), 0
	for i := range parameters {
		if size = max(size, parameters[i].Offset+parameters[i].Size); !parameters[i].Hidden() {
			explicit++
		}
	}
	if explicit != len(l.Args) {
		m.failCount(l, parameters, explicit)
	}
	if size > MaxMemory || explicit > maxRegions {
		diag.Fail(l.ArgsPos, "the arguments are past the limit of %d in number or %d MB in size", maxRegions, MaxMemory>>20)
	}
	// llc's scalar loads may read on to the next multiple of 16 bytes.
	d.arguments = make([]byte, (size+15)&^15)
	m.noise.fill(d.arguments)
	used := 0
	for _, parameter := range parameters {
		if !parameter.Hidden() {
			arg := l.Args[len(m.args)]
			if used += len(arg.Data); used > MaxMemory {
				diag.Fail(arg.Pos, "with argument %d, the buffers are past the limit of %d MB", len(m.args), MaxMemory>>20)
			}
			arg.Data = slices.Clone(arg.Data)
			m.pass(&arg, &parameter, d.arguments[parameter.Offset:][:parameter.Size])
			m.args = append(m.args, arg)
		}
	}
	d.dynamicLDS = d.lds - m.kernel.lds
	for _, parameter := range parameters {
		if parameter.Hidden() {
			putLittleEndian(d.arguments[parameter.Offset:][:parameter.Size], d.hidden(parameter.Kind))
		}
	}
}

func (m *Machine) failCount(l *launch.Launch, parameters []asm.Arg, explicit int) {
	pos, detail := l.ArgsPos, ""
	if len(l.Args) > explicit {
		pos, detail = l.Args[explicit].Pos, fmt.Sprintf("argument %d is one too many", explicit)
	} else {
		detail = argumentName(len(l.Args), &parameters[len(l.Args)]) + " is missing"
	}
	diag.Fail(pos, "%s takes %d arguments and the launch has %d: %s", m.kernel.Name, explicit, len(l.Args), detail)
}

func argumentName(index int, parameter *asm.Arg) string {
	if parameter.Name == "" {
		return fmt.Sprintf("argument %d", index)
	}
	return fmt.Sprintf("argument %d (%s)", index, parameter.Name)
}

// pass puts the next argument in its slot.
func (m *Machine) pass(arg *launch.Arg, parameter *asm.Arg, slot []byte) {
	name := argumentName(len(m.args), parameter)
	switch byValue := arg.Kind == launch.Scalar || arg.Kind == launch.Array; {
	case parameter.Kind == "global_buffer" && arg.Kind == launch.Buffer:
		putLittleEndian(slot, m.allocate(name, arg.Data, true))
	case parameter.Kind == "dynamic_shared_pointer" && arg.Kind == launch.LDS:
		alignment := max(parameter.PointeeAlign, 16)
		start := (m.dispatch.lds + alignment - 1) / alignment * alignment
		putLittleEndian(slot, uint64(start))
		m.dispatch.lds = start + arg.LDSBytes
	case parameter.Kind == "dynamic_shared_pointer":
		diag.Fail(arg.Pos, `%s is a pointer to LDS: give it as {"lds": BYTES}`, name)
	case parameter.Kind == "global_buffer" && (!byValue || len(arg.Data) != len(slot) || littleEndian(arg.Data) != 0):
		diag.Fail(arg.Pos, `%s is a pointer: give it a "buffer", or a 64-bit "value" of 0 for null`, name)
	case !byValue:
		diag.Fail(arg.Pos, `%s is passed by value: give it a "value" of %d bytes`, name, len(slot))
	case len(arg.Data) != len(slot) && (len(arg.Data) != 3*arg.Type.Size() || len(slot) != 4*arg.Type.Size()):
		diag.Fail(arg.Pos, "%s has %d bytes, but the launch gives %d of type %s", name, len(slot), len(arg.Data), arg.Type)
	default:
		copy(slot, arg.Data)
	}
}

// hidden returns the value of an argument that the runtime supplies. Its services are null.
func (d *dispatch) hidden(kind string) uint64 {
	kind = strings.TrimPrefix(kind, "hidden_")
	for axis, suffix := range [...]string{"_x", "_y", "_z"} {
		switch kind {
		case "block_count" + suffix:
			return uint64(d.grid[axis])
		case "group_size" + suffix:
			return uint64(d.block[axis])
		}
	}
	switch kind {
	case "grid_dims":
		return uint64(d.dimensions())
	case "dynamic_lds_size":
		return uint64(d.dynamicLDS)
	case "private_base":
		return privateAperture >> 32
	case "shared_base":
		return sharedAperture >> 32
	case "queue_ptr":
		return d.queue
	}
	return 0
}

// naturalLayout places arguments where a compiler would, for a kernel without metadata. The hidden
// ones are those of code object version 5.
func naturalLayout(args []launch.Arg) (parameters []asm.Arg) {
	end := 0
	add := func(kind string, size, alignment int) {
		offset := (end + alignment - 1) / alignment * alignment
		parameters, end = append(parameters, asm.Arg{Kind: kind, Offset: offset, Size: size}), offset+size
	}
	for _, arg := range args {
		switch arg.Kind {
		case launch.Buffer:
			add("global_buffer", 8, 8)
		case launch.LDS:
			add("dynamic_shared_pointer", 4, 4)
		default:
			add("by_value", len(arg.Data), arg.Type.Size())
		}
	}
	end = (end + 7) &^ 7
	for i, kind := range [...]string{"block_count", "group_size", "remainder"} {
		size := max(4>>i, 2)
		for _, suffix := range [...]string{"_x", "_y", "_z"} {
			add("hidden_"+kind+suffix, size, size)
		}
	}
	add("hidden_none", 192-24, 1)
	add("hidden_private_base", 4, 4)
	add("hidden_shared_base", 4, 4)
	add("hidden_none", 256-200, 1)
	return parameters
}
