package emit

import (
	"slices"
	"strconv"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/sorting"
	"github.com/gfxc/gfxc/core/internal/target"
)

// stage is a hardware stage, with the dword address of its first resource register.
type stage struct {
	name, register string
	rsrc1          int
	// wave32 is the stage's bit in VGT_SHADER_STAGES_EN, if it has one.
	wave32 int
}

// stages is in alphabetical order, as PAL's metadata lists them.
var stages = [...]stage{
	{"cs", "", 0x2e12, 0}, {"es", "ES", 0x2cca, 0}, {"gs", "GS", 0x2c8a, 1 << 22}, {"hs", "HS", 0x2d0a, 1 << 21},
	{"ls", "LS", 0x2d4a, 0}, {"ps", "PS", 0x2c0a, 0}, {"vs", "VS", 0x2c4a, 1 << 23},
}

// The dword addresses of other registers.
const (
	dispatchInitiator  = 0x2e00
	computeTmpringSize = 0x2e18
	psInputEnable      = 0xa1b3
	psInputAddress     = 0xa1b4
	psInControl        = 0xa1b6
	spiTmpringSize     = 0xa1ba
	shaderStagesEnable = 0xa2d5
)

func (c *Code) stage() *stage {
	conventions := [...]ir.CallConv{ir.AMDGPUCS, ir.AMDGPUES, ir.AMDGPUGS, ir.AMDGPUHS, ir.AMDGPULS, ir.AMDGPUPS, ir.AMDGPUVS}
	return &stages[max(slices.Index(conventions[:], c.abi.CallConv), 0)]
}

func (c *Code) isCompute() bool { return c.stage().register == "" }

// rsrc1 returns the stage's first resource register: register counts and float modes.
func (c *Code) rsrc1() int {
	t := c.target
	value := c.vgprBlocks() | c.sgprBlocks()<<6 | c.floatMode()<<12
	if t.Has(target.IEEEMode) {
		value |= bit(c.abi.DX10Clamp)<<21 | bit(c.abi.IEEE)<<23
	}
	if !t.Has(target.GFX10Insts) {
		return value
	}
	const orderedPS, orderedVS, orderedGS, orderedHS, orderedCS, forwardProgress = 1 << 25, 1 << 27, 1 << 25, 1 << 24, 1 << 30, 1 << 31
	wgp := bit(!t.CUMode)
	switch c.stage().name {
	case "cs":
		value |= wgp<<29 | orderedCS | forwardProgress
	case "ps":
		value |= orderedPS
	case "vs":
		value |= orderedVS
	case "gs":
		value |= wgp<<27 | orderedGS
	case "hs":
		value |= wgp<<26 | orderedHS
	}
	return value
}

// rsrc2 returns the stage's second resource register: what the launch sets up.
func (c *Code) rsrc2() int {
	value := bit(c.total.usesScratch())
	lds := (c.LDSBytes + c.target.LDSGranule() - 1) / c.target.LDSGranule()
	switch c.stage().name {
	case "cs":
		ids := c.has(ir.WorkgroupIDX)<<7 | c.has(ir.WorkgroupIDY)<<8 | c.has(ir.WorkgroupIDZ)<<9
		value |= c.abi.UserSGPRs&31<<1 | ids | c.lastWorkItemID()<<11 | lds<<15
	case "ps":
		if c.target.Has(target.GFX11Insts) {
			lds = (lds + 1) / 2
		}
		value |= lds << 8
	}
	return value
}

func (c *Code) scratchBlocks() int {
	granule := c.target.ScratchGranule()
	return (c.ScratchBytes*c.target.WaveSize + granule - 1) / granule
}

// configuration writes the pairs of register and value that Mesa reads, as does a loader without an OS.
func (w *moduleWriter) configuration(c *Code) {
	const spilledSGPRs, spilledVGPRs = 1, 2
	w.enter("\t.section\t.AMDGPU.config,\"\",@progbits")
	set := func(register, value int) {
		w.number("\t.long\t", 4*register)
		w.number("\t.long\t", value)
	}
	if s := c.stage(); c.isCompute() {
		set(s.rsrc1, c.rsrc1())
		set(s.rsrc1+1, c.rsrc2())
		set(computeTmpringSize, c.scratchBlocks()<<12)
	} else {
		set(s.rsrc1, c.vgprBlocks()|c.sgprBlocks()<<6)
		set(spiTmpringSize, c.scratchBlocks()<<12)
		if s.name == "ps" {
			set(s.rsrc1+1, c.rsrc2()&^1)
			set(psInputEnable, int(c.abi.PSInputEnable))
			set(psInputAddress, int(c.abi.PSInputAddr))
		}
	}
	set(spilledSGPRs, c.usage.SGPRSpills)
	set(spilledVGPRs, c.usage.VGPRSpills)
}

// kernelCode writes the header that precedes a kernel under Mesa. Fields that are zero are left out.
func (w *moduleWriter) kernelCode(c *Code) {
	t, abi := c.target, &c.abi
	w.line("\t.amd_kernel_code_t")
	for _, f := range [...]struct {
		name  string
		value int
	}{
		{"granulated_workitem_vgpr_count", c.vgprBlocks()},
		{"granulated_wavefront_sgpr_count", c.sgprBlocks()},
		{"float_mode", c.floatMode()},
		{"enable_dx10_clamp", bit(abi.DX10Clamp && t.Has(target.IEEEMode))},
		{"enable_ieee_mode", bit(abi.IEEE && t.Has(target.IEEEMode))},
		{"enable_sgpr_private_segment_wave_byte_offset", bit(c.total.usesScratch())},
		{"user_sgpr_count", abi.UserSGPRs},
		{"enable_sgpr_workgroup_id_x", c.has(ir.WorkgroupIDX)},
		{"enable_sgpr_workgroup_id_y", c.has(ir.WorkgroupIDY)},
		{"enable_sgpr_workgroup_id_z", c.has(ir.WorkgroupIDZ)},
		{"enable_vgpr_workitem_id", c.lastWorkItemID()},
		{"enable_sgpr_private_segment_buffer", bit(abi.ScratchBuffer != 0)},
		{"enable_sgpr_dispatch_ptr", c.has(ir.DispatchPtr)},
		{"enable_sgpr_queue_ptr", c.has(ir.QueuePtr)},
		{"enable_sgpr_kernarg_segment_ptr", bit(abi.KernargPtr != 0)},
		{"enable_sgpr_dispatch_id", c.has(ir.DispatchID)},
		{"enable_sgpr_flat_scratch_init", bit(abi.FlatScratchInit != 0)},
		{"private_element_size", log2(uint64(t.MaxPrivateElement)) - 1},
		{"is_ptr64", 1},
		{"is_dynamic_callstack", bit(c.total.dynamicStack())},
		{"is_xnack_enabled", bit(t.XNACK.Possible())},
		{"workitem_private_segment_byte_size", c.ScratchBytes},
		{"workgroup_group_segment_byte_size", c.LDSBytes},
		{"kernarg_segment_byte_size", int(abi.KernargSize)},
		{"wavefront_sgpr_count", c.SGPRs},
		{"workitem_vgpr_count", c.VGPRs},
		{"kernarg_segment_alignment", log2(uint64(max(abi.KernargAlign, 16)))},
	} {
		if f.value != 0 {
			w.str("\t\t", f.name)
			w.number(" = ", f.value)
		}
	}
	w.line("\t.end_amd_kernel_code_t")
}

type palRegister struct {
	address int
	name    string
	value   int
}

func (c *Code) palRegisters() []palRegister {
	s := c.stage()
	list := []palRegister{{s.rsrc1, "SPI_SHADER_PGM_RSRC1_" + s.register, c.rsrc1()}, {s.rsrc1 + 1, "SPI_SHADER_PGM_RSRC2_" + s.register, c.rsrc2()}}
	wave32 := palRegister{shaderStagesEnable, "VGT_SHADER_STAGES_EN", s.wave32}
	switch s.name {
	case "cs":
		list[0].name, list[1].name = "COMPUTE_PGM_RSRC1", "COMPUTE_PGM_RSRC2"
		wave32 = palRegister{dispatchInitiator, "COMPUTE_DISPATCH_INITIATOR", 1 << 15}
	case "ps":
		list = append(list, palRegister{psInputEnable, "SPI_PS_INPUT_ENA", int(c.abi.PSInputEnable)},
			palRegister{psInputAddress, "SPI_PS_INPUT_ADDR", int(c.abi.PSInputAddr)})
		wave32 = palRegister{psInControl, "SPI_PS_IN_CONTROL", 1 << 15}
	}
	if c.target.WaveSize == 32 && wave32.value != 0 {
		list = append(list, wave32)
	}
	return list
}

func (m *mapping) hexadecimal(name string, value int) {
	m.scalarKey(name)
	if value == 0 {
		m.char('0')
	} else {
		m.hex(uint64(value))
	}
	m.char('\n')
}

// palMetadata describes one pipeline. Where a stage has several functions, the last stands for it.
func (w *moduleWriter) palMetadata(codes []*Code) {
	w.line("\t.amdgpu_pal_metadata\n---\namdpal.pipelines:")
	pipeline := mapping{text: &w.text, indent: "    ", item: true}
	var registers []palRegister
	for i := range stages {
		for _, c := range slices.Backward(codes) {
			if c.abi.IsEntry() && c.stage() == &stages[i] {
				if registers == nil {
					pipeline.open(".hardware_stages")
				}
				w.palStage(c)
				registers = append(registers, c.palRegisters()...)
				break
			}
		}
	}
	w.palRegisterList(&pipeline, registers)
	opened := false
	for _, c := range codes {
		if c.abi.IsEntry() {
			continue
		}
		if !opened {
			pipeline.open(".shader_functions")
			opened = true
		}
		w.line("      ", yamlString(c.Name), ":")
		f := mapping{text: &w.text, indent: "        "}
		f.hexadecimal(".backend_stack_size", c.usage.FrameSize)
		f.hexadecimal(".lds_size", c.LDSBytes)
		f.hexadecimal(".sgpr_count", max(c.SGPRs, 1))
		f.hexadecimal(".stack_frame_size_in_bytes", c.usage.FrameSize)
		f.hexadecimal(".vgpr_count", c.allocatedVGPRs())
	}
	w.line("...\n\t.end_amdgpu_pal_metadata")
}

func (w *moduleWriter) palStage(c *Code) {
	w.line("      .", c.stage().name, ":")
	s := mapping{text: &w.text, indent: "        "}
	s.word(".entry_point", "_amdgpu_"+c.stage().name+"_main")
	s.string(".entry_point_symbol", c.Name)
	s.hexadecimal(".scratch_memory_size", (c.ScratchBytes+15)&^15)
	s.hexadecimal(".sgpr_count", max(c.SGPRs, 1))
	s.hexadecimal(".vgpr_count", c.allocatedVGPRs())
}

func (w *moduleWriter) palRegisterList(pipeline *mapping, registers []palRegister) {
	if len(registers) == 0 {
		pipeline.word(".registers", "{}")
		return
	}
	pipeline.open(".registers")
	sorting.Func(registers, func(a, b palRegister) int { return a.address - b.address })
	list := mapping{text: &w.text, indent: "      "}
	for i, r := range registers {
		if i+1 < len(registers) && registers[i+1].address == r.address {
			registers[i+1].value |= r.value
		} else {
			list.hexadecimal("'0x"+strconv.FormatInt(int64(r.address), 16)+" ("+r.name+")'", r.value)
		}
	}
}
