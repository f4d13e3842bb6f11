package emit

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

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
