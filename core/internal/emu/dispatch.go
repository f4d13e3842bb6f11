package emu

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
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
