package emit

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/target"
)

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

// palMetadata adds what the compiler has decided to the front end's description of one pipeline.
// Where a stage has several functions, the last stands for it.
func (w *moduleWriter) palMetadata(codes []*Code) {
	root := &node{}
	if given := w.m.Named("amdgpu.pal.metadata.msgpack"); len(given) > 0 {
		if parts := w.m.Tuple(given[0]); len(parts) > 0 && w.m.NodeText(parts[0]) != "" {
			root = (&unpacker{rest: w.m.NodeText(parts[0])}).value()
		}
	}
	var major, minor uint64
	if version := root.find("amdpal.version"); len(version) == 2 {
		major, minor = version[0].value, version[1].value
	}
	pipelines := root.at("amdpal.pipelines")
	if pipelines.kind != listNode || len(pipelines.members) == 0 {
		pipelines.become(&node{kind: listNode, members: []*node{{}}})
	}
	pipeline := pipelines.members[0]
	registers := pipeline.at(".registers")
	seen := map[*stage]bool{}
	for _, c := range slices.Backward(codes) {
		if !c.abi.IsEntry() {
			c.describeFunction(pipeline.at(".shader_functions").entry(stringValue(c.Name)))
			if major >= 3 && !seen[c.stage()] {
				c.describeModes(pipeline, pipeline.at(".hardware_stages").at(".cs"))
			}
			continue
		}
		if seen[c.stage()] {
			continue
		}
		seen[c.stage()] = true
		stage := pipeline.at(".hardware_stages").at("." + c.stage().name)
		c.describeStage(stage, major < 3 || major == 3 && minor < 6)
		if major < 3 {
			c.addRegisters(registers)
		} else {
			c.describeModes(pipeline, stage)
		}
	}
	w.line("\t.amdgpu_pal_metadata\n---")
	w.members(root, "", false)
	w.line("...\n\t.end_amdgpu_pal_metadata")
}

func (c *Code) describeFunction(f *node) {
	f.setNumber(".backend_stack_size", c.usage.FrameSize)
	f.setNumber(".lds_size", c.LDSBytes)
	f.setNumber(".sgpr_count", max(c.SGPRs, 1))
	f.setNumber(".stack_frame_size_in_bytes", c.usage.FrameSize)
	f.setNumber(".vgpr_count", c.allocatedVGPRs())
}

func (c *Code) describeStage(stage *node, hasEntryPoint bool) {
	if hasEntryPoint {
		stage.at(".entry_point").become(stringValue("_amdgpu_" + c.stage().name + "_main"))
	}
	stage.at(".entry_point_symbol").become(stringValue(c.Name))
	stage.setNumber(".scratch_memory_size", (c.ScratchBytes+15)&^15)
	stage.setNumber(".sgpr_count", max(c.SGPRs, 1))
	stage.setNumber(".vgpr_count", c.allocatedVGPRs())
}

// addRegisters sets bits in the registers that PAL takes before version 3.
func (c *Code) addRegisters(registers *node) {
	for _, r := range c.palRegisters() {
		key := natural(uint64(r.address))
		key.text = "'" + key.text + " (" + r.name + ")'"
		register := registers.entry(key)
		register.become(natural(register.value | uint64(r.value)))
	}
}

// pixelInputs names the bits of SPI_PS_INPUT_ENA and SPI_PS_INPUT_ADDR.
const pixelInputs = "persp_sample persp_center persp_centroid persp_pull_model linear_sample linear_center linear_centroid" +
	" line_stipple_tex pos_x_float pos_y_float pos_z_float pos_w_float front_face ancillary sample_coverage pos_fixed_pt"

// describeModes writes the fields that stand for those registers from version 3 on.
func (c *Code) describeModes(pipeline, stage *node) {
	t, rdna := c.target, c.target.Has(target.GFX10Insts)
	stage.setFlag(".debug_mode", false)
	stage.setFlag(".forward_progress", rdna)
	stage.setFlag(".mem_ordered", rdna)
	stage.setFlag(".scratch_en", c.total.usesScratch())
	stage.setFlag(".wgp_mode", !t.CUMode)
	if t.Has(target.IEEEMode) {
		stage.setFlag(".ieee_mode", c.abi.IEEE)
	}
	stage.setNumber(".lds_size", max(int(stage.at(".lds_size").value), c.ldsBlocks()*t.LDSGranule()))
	switch c.stage().name {
	case "cs":
		stage.setNumber(".excp_en", 0)
		stage.setFlag(".trap_present", false)
	case "ps":
		graphics := pipeline.at(".graphics_registers")
		graphics.setNumber(".ps_extra_lds_size", c.ldsBlocks()*t.LDSGranule())
		for i, name := range strings.Fields(pixelInputs) {
			graphics.at(".spi_ps_input_ena").setFlag("."+name+"_ena", c.abi.PSInputEnable>>i&1 != 0)
			graphics.at(".spi_ps_input_addr").setFlag("."+name+"_ena", c.abi.PSInputAddr>>i&1 != 0)
		}
	}
}
