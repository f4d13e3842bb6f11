package emit

import (
	"slices"
	"strconv"

	"github.com/gfxc/gfxc/core/internal/sorting"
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
