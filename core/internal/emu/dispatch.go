package emu

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/target"
)

// maxWorkgroup is the most work-items that the hardware puts in a workgroup.
const maxWorkgroup = 1024

// dispatch is what the runtime prepares for a launch.
type dispatch struct {
	grid, block [3]int
	groups      int64
	// lds is the bytes of it in all, and dynamicLDS those that the launch adds.
	lds, dynamicLDS int
	arguments       []byte
	// The addresses of the arguments, the dispatch packet and the queue.
	kernarg, packet, queue uint64
}

// Problem is a message about the program, or about the launch.
type Problem struct {
	diag.Message
	// InLaunch is set if the position is in the launch's text.
	InLaunch bool
}

// New prepares a launch, which it does not change. It returns a nil machine if a problem is an error.
func New(program *asm.Program, l *launch.Launch, options Options) (m *Machine, problems []Problem) {
	inLaunch := false
	failure := diag.Catch(func() {
		if program.ForeignABI != 0 {
			diag.Fail(program.ForeignABI, "only kernels for the HSA runtime can be launched; compile with -mtriple=amdgcn-amd-amdhsa")
		}
		inLaunch = true
		descriptor, function := findKernel(program, l.Kernel, l.KernelPos)
		inLaunch = false
		if descriptor != nil {
			m = newMachine(program, described(program, descriptor), options)
		} else {
			k, note := inferred(program, function)
			m = newMachine(program, k, options)
			problems = append(problems, Problem{Message: diag.Message{Severity: diag.Note, Pos: k.Pos, Text: note}})
		}
		inLaunch = true
		m.prepare(l)
		inLaunch = false
		m.startGroup(0)
	})
	if failure != nil {
		return nil, append(problems, Problem{*failure, inLaunch})
	}
	return m, problems
}

// Waves returns how many waves the launch has.
func (m *Machine) Waves() int64 { return m.dispatch.groups * int64(len(m.group.waves)) }

func (m *Machine) prepare(l *launch.Launch) {
	d := &m.dispatch
	d.grid, d.block = l.Grid, l.Block
	for range (m.checkBlock(l) + m.lanes - 1) / m.lanes {
		m.group.waves = append(m.group.waves, m.newWave())
	}
	groups := float64(l.Grid[0]) * float64(l.Grid[1]) * float64(l.Grid[2])
	if groups*float64(m.startUpSteps()) > float64(m.options.Steps) {
		diag.Fail(l.BlockPos, "%.0f workgroups of this size are past the limit of %d steps", groups, m.options.Steps)
	}
	d.groups = int64(groups)
	if d.lds = m.kernel.lds + l.LDS; m.kernel.Metadata == nil && m.kernel.lds == m.target.MaxLDS() {
		d.lds = m.kernel.lds // with no descriptor, it has all there is
	}
	d.queue = m.allocate("the queue", queueBytes(), false)
	m.layOutArguments(l)
	if d.lds > m.target.MaxLDS() {
		diag.Fail(l.ArgsPos, "the launch needs %d bytes of LDS, past %s's limit of %d", d.lds, m.target.Name, m.target.MaxLDS())
	}
	d.kernarg = m.allocate("the kernel's arguments", d.arguments, false)
	d.packet = m.allocate("the dispatch packet", m.packetBytes(), false)
	m.group.lds = make([]byte, d.lds)
}

// checkBlock returns the number of work-items in a workgroup.
func (m *Machine) checkBlock(l *launch.Launch) int {
	most, metadata := maxWorkgroup, m.kernel.Metadata
	if metadata != nil && metadata.MaxWorkgroup != 0 {
		most = min(most, metadata.MaxWorkgroup)
	}
	if items := float64(l.Block[0]) * float64(l.Block[1]) * float64(l.Block[2]); items > float64(most) {
		diag.Fail(l.BlockPos, "the block has %.0f work-items, past %s's limit of %d", items, m.kernel.Name, most)
	}
	if metadata != nil && len(metadata.RequiredWorkgroup) == 3 && !slices.Equal(metadata.RequiredWorkgroup, l.Block[:]) {
		size := metadata.RequiredWorkgroup
		diag.Fail(l.BlockPos, "%s was compiled for a block of [%d,%d,%d]", m.kernel.Name, size[0], size[1], size[2])
	}
	return l.Block[0] * l.Block[1] * l.Block[2]
}

// startUpSteps returns what starting a workgroup counts toward the limit on steps.
func (m *Machine) startUpSteps() int64 {
	return int64(len(m.group.waves)*(64+4*(m.kernel.vgprs+m.kernel.agprs)) + len(m.group.lds)/16)
}

func queueBytes() []byte {
	queue := make([]byte, 256)
	putLittleEndian(queue[0x40:0x44], sharedAperture>>32)
	putLittleEndian(queue[0x44:0x48], privateAperture>>32)
	return queue
}

// packetBytes returns HSA's kernel dispatch packet.
func (m *Machine) packetBytes() []byte {
	d, packet := &m.dispatch, make([]byte, 64)
	const kernelDispatch = 2
	packet[0], packet[2] = kernelDispatch, byte(d.dimensions())
	for i := range 3 {
		putLittleEndian(packet[4+2*i:][:2], uint64(d.block[i]))
		putLittleEndian(packet[12+4*i:][:4], uint64(d.block[i]*d.grid[i]))
	}
	putLittleEndian(packet[24:28], uint64(m.kernel.scratch))
	putLittleEndian(packet[28:32], uint64(d.lds))
	putLittleEndian(packet[40:48], d.kernarg)
	return packet
}

func (d *dispatch) dimensions() int {
	n := 3
	for n > 1 && d.grid[n-1]*d.block[n-1] == 1 {
		n--
	}
	return n
}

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
	add("hidden_none", 256-24, 1)
	return parameters
}

func (m *Machine) startGroup(index int64) {
	g := &m.group
	*g = workgroup{index: index, waves: g.waves, lds: g.lds, left: turn, live: len(g.waves)}
	m.steps += m.startUpSteps()
	m.noise.fill(g.lds)
	for slot, w := range g.waves {
		w.reset(index*int64(len(g.waves))+int64(slot), slot)
		w.setUpSystemRegisters(w.setUpUserRegisters())
		w.setUpLanes()
	}
}

// setUpUserRegisters fills the SGPRs that the runtime provides, and returns the first one after them.
func (w *wave) setUpUserRegisters() (next asm.Reg) {
	k, d := w.kernel, &w.dispatch
	if k.Field("user_sgpr_private_segment_buffer", 0) != 0 {
		w.setScratchResource(0)
		next = 4
	}
	scratchStart := uint64(scratchAddress)
	if !w.target.Has(target.ScratchInsts) {
		scratchStart = oldScratchStart | uint64(k.scratch)<<32
	}
	for _, field := range [...]struct {
		name   string
		value  uint64
		dwords asm.Reg
	}{
		{"user_sgpr_dispatch_ptr", d.packet, 2}, {"user_sgpr_queue_ptr", d.queue, 2},
		{"user_sgpr_kernarg_segment_ptr", d.kernarg, 2}, {"user_sgpr_dispatch_id", 0, 2},
		{"user_sgpr_flat_scratch_init", scratchStart, 2}, {"user_sgpr_private_segment_size", uint64(k.scratch), 1},
	} {
		if k.Field(field.name, 0) != 0 {
			w.setScalar(&operand{reg: next, count: uint8(field.dwords)}, field.value)
			next += field.dwords
		}
	}
	first := 4 * k.Field("user_sgpr_kernarg_preload_offset", 0)
	for i := range min(k.Field("user_sgpr_kernarg_preload_length", 0), 32) {
		if at := first + 4*i; at < len(d.arguments) {
			w.s[next] = uint32(littleEndian(d.arguments[at : at+4]))
		}
		next++
	}
	count := k.Field("user_sgpr_count", int(next))
	if count < int(next) || count > 32 {
		diag.Fail(k.Pos, "the descriptor counts %d user SGPRs but enables %d, and the limit is 32", count, next)
	}
	return asm.Reg(count)
}

// setUpSystemRegisters fills the SGPRs that the hardware provides.
func (w *wave) setUpSystemRegisters(next asm.Reg) {
	k, grid, index := w.kernel, w.dispatch.grid, w.group.index
	ids := [3]uint32{uint32(index % int64(grid[0])), uint32(index / int64(grid[0]) % int64(grid[1])), uint32(index / int64(grid[0]*grid[1]))}
	info := uint32(len(w.group.waves)) | uint32(w.slot)<<6
	if w.slot == 0 {
		info |= 1 << 31
	}
	for i, field := range [...]struct {
		name      string
		value     uint32
		otherwise int
	}{
		{"system_sgpr_workgroup_id_x", ids[0], 1}, {"system_sgpr_workgroup_id_y", ids[1], 0},
		{"system_sgpr_workgroup_id_z", ids[2], 0}, {"system_sgpr_workgroup_info", info, 0},
		{"system_sgpr_private_segment_wavefront_offset", w.scratchOffset(), 0},
	} {
		enabled := k.Field(field.name, field.otherwise) != 0
		if enabled {
			w.s[next] = field.value
			next++
		} else if i == 2 {
			ids[i] = 0
		}
	}
	if w.target.Has(target.ArchitectedSGPRs) {
		w.s[asm.TTMP+9], w.s[asm.TTMP+7], w.s[asm.TTMP+8] = ids[0], ids[1]|ids[2]<<16, uint32(w.slot)<<25
	}
	if w.target.Has(target.ArchitectedFlatScratch) {
		w.setPair(asm.FlatScratch, scratchAddress+uint64(w.scratchOffset()))
	}
}

// setUpLanes sets EXEC and the work-item ids.
func (w *wave) setUpLanes() {
	block := w.dispatch.block
	first := w.slot * w.lanes
	count := min(w.lanes, block[0]*block[1]*block[2]-first)
	w.setPair(asm.Exec, 1<<count-1)
	axes := min(w.kernel.Field("system_vgpr_workitem_id", 0)+1, 3)
	for lane := range count {
		item := first + lane
		ids := [3]int{item % block[0], item / block[0] % block[1], item / (block[0] * block[1])}
		for axis, id := range ids[:axes] {
			switch {
			case axis > 0 && w.target.Has(target.PackedWorkItemIDs):
				w.v[0][lane] |= uint32(id) << (10 * axis)
			case axis < w.kernel.vgprs:
				w.v[axis][lane] = uint32(id)
			}
		}
	}
}
