package emu

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Shader starts one wave at a function, with registers that the caller chooses. It serves graphics
// shaders, whose set-up is a driver's business. The wave has the target's size, all of LDS and
// scratch, denormals, and IEEE mode off.
type Shader struct {
	// Function may be empty for the start of the text.
	Function string
	// Exec is the lanes that are active at the start.
	Exec uint64
	// SGPRs are the values of s0 and on, and VGPRs those of v0 and on, by lane. The rest are garbage.
	SGPRs []uint32
	VGPRs [][]uint32
	// Buffers are mapped at the addresses that BufferAddress gives, and are written in place.
	Buffers [][]byte
}

// BufferAddress returns the address of one of the shader's buffers.
func (s *Shader) BufferAddress(index int) uint64 {
	return asm.VariableAddress + uint64(index+1)*asm.SegmentSpacing
}

// Export is what one export instruction sent.
type Export struct {
	// Target is as the assembly spells it: mrt0, null, pos0.
	Target string
	// Lanes is EXEC. Under ValidMask, it says which pixels are alive.
	Lanes uint64
	// Channels holds a value for each lane, or nil for a channel that is off.
	Channels                    [4][]uint32
	Done, ValidMask, Compressed bool
}

// NewShader prepares a shader. It ends at s_endpgm, or at the end of its function if it returns values.
func NewShader(program *asm.Program, s *Shader, options Options) (*Machine, *diag.Message) {
	f := &asm.Function{End: len(program.Insts)}
	if s.Function != "" {
		f = program.Function(s.Function)
	}
	if f == nil || f.First == f.End {
		return nil, diag.Errorf(0, "the module has no code for the function %q", s.Function)
	}
	k := undescribed(program, f)
	k.isShader, k.vgprs = true, max(len(s.VGPRs), 1)
	k.mode &^= 1 << alu.ModeIEEE
	k.countRegisters(program)
	m := newMachine(program, k, options)
	for i, data := range s.Buffers {
		m.regions = append(m.regions, region{name: "a buffer", base: s.BufferAddress(i), data: data, writable: true})
	}
	w := m.newWave()
	m.dispatch.groups = 1
	m.group = workgroup{waves: []*wave{w}, lds: make([]byte, k.lds), live: 1}
	m.noise.fill(m.group.lds)
	w.reset(0, 0)
	w.setPair(asm.Exec, s.Exec&m.allLanes)
	w.setPair(asm.FlatScratch, scratchAddress+uint64(w.scratchOffset()))
	copy(w.s[:asm.VCC], s.SGPRs)
	for i, values := range s.VGPRs {
		copy(w.v[i][:], values)
	}
	return m, nil
}

// Exports returns what has been exported, in order.
func (m *Machine) Exports() []Export { return m.exports }

func (d *decoder) exportInstruction() {
	d.class, d.run = export, (*wave).runExport
	d.access = &access{}
	for _, channel := range [...]*operand{&d.src[0], &d.src[1], &d.access.data[0], &d.access.data[1]} {
		if o := d.take(); o.Kind != asm.Off {
			*channel = d.registers(o, 1, readsVector|readsData)
		}
	}
	d.touch(asm.Exec, d.maskDwords(), readsData) // it is read when the export is granted
}

func (w *wave) runExport(in *inst) {
	name, _ := in.Modifier("target")
	sent := Export{Target: name, Lanes: w.exec(), Done: in.Has("done"), Compressed: in.Has("compr")}
	sent.ValidMask = in.Has("vm") || w.target.Has(target.GFX11Insts) // from gfx11 on, EXEC always is one
	for i, channel := range [...]*operand{&in.src[0], &in.src[1], &in.access.data[0], &in.access.data[1]} {
		if channel.isVector() {
			sent.Channels[i] = slices.Clone(w.vector(channel, 0)[:w.lanes])
		}
	}
	w.spend(256)
	w.exports = append(w.exports, sent)
	f := flight{in: in, holds: readsData}
	switch {
	case strings.HasPrefix(name, "pos"):
		f.stream = positions
	case strings.HasPrefix(name, "param"):
		f.stream = parameters
	}
	w.issue(exportCount, f, exportLatency)
}

// ScratchResource returns what a driver gives a shader's SCRATCH_RSRC_DWORD0 and SCRATCH_RSRC_DWORD1
// before gfx11, for a wave offset of 0.
func ScratchResource() uint64 { return 1<<63 | (scratchAddress + waveScratchSpacing) }
