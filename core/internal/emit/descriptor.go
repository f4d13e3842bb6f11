package emit

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// descriptor writes the directives from which the assembler builds an HSA kernel descriptor.
func (w *moduleWriter) descriptor(c *Code, name string) {
	w.enter(rodataSection)
	w.line("\t.p2align\t6, 0x0\n\t.amdhsa_kernel ", name)
	w.directive("group_segment_fixed_size", c.LDSBytes, true)
	w.directive("private_segment_fixed_size", c.ScratchBytes, true)
	w.directive("kernarg_size", int(c.abi.KernargSize), true)
	w.launchDirectives(c)
	w.registerDirectives(c)
	w.modeDirectives(c)
	w.line("\t.end_amdhsa_kernel")
}

func (w *moduleWriter) directive(name string, value int, exists bool) {
	if exists {
		w.str("\t\t.amdhsa_", name)
		w.number(" ", value)
	}
}

func (w *moduleWriter) launchDirectives(c *Code) {
	t, abi := c.target, &c.abi
	architected := t.Has(target.ArchitectedFlatScratch)
	w.directive("user_sgpr_count", abi.UserSGPRs, true)
	w.directive("user_sgpr_private_segment_buffer", bit(abi.ScratchBuffer != 0), !architected)
	w.directive("user_sgpr_dispatch_ptr", c.has(ir.DispatchPtr), true)
	w.directive("user_sgpr_queue_ptr", c.has(ir.QueuePtr), true)
	w.directive("user_sgpr_kernarg_segment_ptr", bit(abi.KernargPtr != 0), true)
	w.directive("user_sgpr_dispatch_id", c.has(ir.DispatchID), true)
	w.directive("user_sgpr_flat_scratch_init", bit(abi.FlatScratchInit != 0), !architected)
	w.directive("user_sgpr_kernarg_preload_length", abi.PreloadDwords, t.Has(target.KernargPreload))
	w.directive("user_sgpr_kernarg_preload_offset", 0, t.Has(target.KernargPreload))
	w.directive("user_sgpr_private_segment_size", 0, true)
	w.directive("wavefront_size32", bit(t.WaveSize == 32), t.Has(target.Wave32))
	w.directive("uses_dynamic_stack", bit(c.total.dynamicStack()), w.version >= 5)
	w.directive("enable_private_segment", bit(c.total.usesScratch()), architected)
	w.directive("system_sgpr_private_segment_wavefront_offset", bit(c.total.usesScratch()), !architected)
	w.directive("system_sgpr_workgroup_id_x", c.has(ir.WorkgroupIDX), true)
	w.directive("system_sgpr_workgroup_id_y", c.has(ir.WorkgroupIDY), true)
	w.directive("system_sgpr_workgroup_id_z", c.has(ir.WorkgroupIDZ), true)
	w.directive("system_sgpr_workgroup_info", 0, true)
	w.directive("system_vgpr_workitem_id", c.lastWorkItemID(), true)
}

func (w *moduleWriter) registerDirectives(c *Code) {
	t := c.target
	w.directive("next_free_vgpr", c.allocatedVGPRs(), true)
	w.directive("next_free_sgpr", max(c.SGPRs, 1)-c.extraSGPRs(), true)
	w.directive("accum_offset", c.accumOffset(), t.Has(target.GFX90AInsts))
	w.directive("reserve_vcc", bit(c.total.vcc), true)
	w.directive("reserve_flat_scratch", bit(c.total.flatScratch), t.Has(target.Flat) && !t.Has(target.ArchitectedFlatScratch))
}

func (w *moduleWriter) modeDirectives(c *Code) {
	t, abi := c.target, &c.abi
	rdna := t.Has(target.GFX10Insts)
	w.directive("float_round_mode_32", 0, true)
	w.directive("float_round_mode_16_64", 0, true)
	w.directive("float_denorm_mode_32", abi.Denormals32.Kept(), true)
	w.directive("float_denorm_mode_16_64", abi.Denormals64.Kept(), true)
	w.directive("dx10_clamp", bit(abi.DX10Clamp), t.Has(target.IEEEMode))
	w.directive("ieee_mode", bit(abi.IEEE), t.Has(target.IEEEMode))
	w.directive("fp16_overflow", 0, t.Has(target.GFX9Insts))
	w.directive("tg_split", bit(t.TgSplit), t.Has(target.GFX90AInsts))
	w.directive("workgroup_processor_mode", bit(!t.CUMode), rdna)
	w.directive("memory_ordered", 1, rdna)
	w.directive("forward_progress", 1, rdna)
	w.directive("shared_vgpr_count", 0, rdna && !t.Has(target.GFX12Insts))
	const cacheLine, mostLines = 128, 63
	w.directive("inst_pref_size", min((c.CodeBytes+cacheLine-1)/cacheLine, mostLines), t.Has(target.GFX11Insts))
	w.directive("round_robin_scheduling", 0, t.Has(target.GFX12Insts))
	for _, name := range [...]string{"exception_fp_ieee_invalid_op", "exception_fp_denorm_src", "exception_fp_ieee_div_zero",
		"exception_fp_ieee_overflow", "exception_fp_ieee_underflow", "exception_fp_ieee_inexact", "exception_int_div_zero"} {
		w.directive(name, 0, true)
	}
}
