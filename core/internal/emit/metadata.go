package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// hsaMetadata writes what the HSA runtime reads about each kernel. Keys are in alphabetical order.
func (w *moduleWriter) hsaMetadata(codes []*Code) {
	w.line("\t.amdgpu_metadata\n---")
	top := mapping{text: &w.text}
	if slices.ContainsFunc(codes, func(c *Code) bool { return c.Kernel }) {
		top.open("amdhsa.kernels")
	} else {
		top.word("amdhsa.kernels", "[]")
	}
	for _, c := range codes {
		if c.Kernel {
			w.kernelMetadata(c)
		}
	}
	if formats := w.m.Named("llvm.printf.fmts"); len(formats) > 0 {
		top.open("amdhsa.printf")
		for _, format := range formats {
			if parts := w.m.Tuple(format); len(parts) > 0 && w.m.NodeText(parts[0]) != "" {
				w.line("  - ", yamlString(w.m.NodeText(parts[0])))
			}
		}
	}
	if id := w.t.ID(); strings.Contains(id, ":") {
		top.word("amdhsa.target", "'"+id+"'")
	} else {
		top.word("amdhsa.target", id)
	}
	top.ints("amdhsa.version", 1, 1+bit(w.version >= 5))
	w.line("...\n\n\t.end_amdgpu_metadata")
}

func (w *moduleWriter) kernelMetadata(c *Code) {
	t, abi := c.target, &c.abi
	k := mapping{text: &w.text, indent: "    ", item: true}
	if t.Has(target.AGPRs) {
		k.int(".agpr_count", c.AGPRs)
	}
	w.arguments(&k, c)
	k.int(".group_segment_fixed_size", c.LDSBytes)
	k.int(".kernarg_segment_align", int(max(abi.KernargAlign, 4)))
	k.int(".kernarg_segment_size", int(abi.KernargSize))
	if versions := w.m.Named("opencl.ocl.version"); len(versions) > 0 && len(w.m.Tuple(versions[0])) >= 2 {
		k.word(".language", "OpenCL C")
		k.ints(".language_version", w.tupleInts(versions[0])[:2]...)
	}
	k.int(".max_flat_workgroup_size", abi.MaxWorkgroupSize)
	k.string(".name", c.Name)
	k.int(".private_segment_fixed_size", c.ScratchBytes)
	if abi.WorkgroupSize[0] != 0 {
		k.ints(".reqd_workgroup_size", abi.WorkgroupSize[:]...)
	}
	k.int(".sgpr_count", c.SGPRs)
	k.int(".sgpr_spill_count", c.usage.SGPRSpills)
	k.string(".symbol", plainName(c.Name, c.symbol().Linkage == ir.Private)+".kd")
	if w.version >= 5 {
		if c.ir != nil && c.ir.Attrs.Get("uniform-work-group-size") == "true" {
			k.int(".uniform_work_group_size", 1)
		}
		k.word(".uses_dynamic_stack", strconv.FormatBool(c.total.dynamicStack()))
	}
	k.int(".vgpr_count", t.TotalVGPRs(c.VGPRs, c.AGPRs))
	k.int(".vgpr_spill_count", c.usage.VGPRSpills)
	k.int(".wavefront_size", t.WaveSize)
	if w.version >= 5 && t.Has(target.WorkgroupProcessors) {
		k.int(".workgroup_processor_mode", bit(!t.CUMode))
	}
	if hint := w.tupleInts(w.m.Attached(c.symbol().Attachments, ir.MDWorkGroupSizeHint)); len(hint) == 3 {
		k.ints(".workgroup_size_hint", hint...)
	}
}

func (w *moduleWriter) tupleInts(md ir.MD) []int {
	values := make([]int, len(w.m.Tuple(md)))
	for i := range values {
		value, _ := w.m.TupleInt(md, i)
		values[i] = int(uint32(value))
	}
	return values
}

func (w *moduleWriter) arguments(k *mapping, c *Code) {
	start, wasItem := len(w.buf), k.item
	k.open(".args")
	empty := len(w.buf)
	if c.ir != nil {
		for i := range min(len(c.ir.Params), len(c.abi.ArgOffsets)) {
			if !c.ir.Params[i].Attrs.Has(ir.HiddenArgument) {
				w.argument(c.ir, i, int(c.abi.ArgOffsets[i]))
			}
		}
	}
	w.hiddenArguments(c)
	if len(w.buf) == empty {
		w.buf, k.item = w.buf[:start], wasItem
		k.word(".args", "[]")
	}
}

var spaceNames = [...]string{"generic", "global", "region", "local", "constant", "private"}

func (w *moduleWriter) argument(f *ir.Function, i, offset int) {
	m, param := w.m, &f.Params[i]
	note := func(kind ir.MDKind) string {
		if list := m.Tuple(m.Attached(f.Attachments, kind)); i < len(list) {
			return m.NodeText(list[i])
		}
		return ""
	}
	typ := param.Type
	if param.Attrs.Has(ir.ByRef) {
		typ = param.Attrs.Type
	}
	kind := valueKind(m, typ, note(ir.MDKernelArgBaseType), note(ir.MDKernelArgTypeQual))
	a := mapping{text: &w.text, indent: "        ", item: true}
	if access := note(ir.MDKernelArgAccessQual); access == "read_only" || access == "write_only" || access == "read_write" {
		a.word(".access", access)
	}
	if m.Kind(typ) == ir.PointerKind {
		if param.Attrs.Has(ir.NoAlias) && param.Attrs.Has(ir.ReadOnly|ir.ReadNone) {
			a.word(".actual_access", "read_only")
		} else if param.Attrs.Has(ir.NoAlias) && param.Attrs.Has(ir.WriteOnly) {
			a.word(".actual_access", "write_only")
		}
		if space := int(m.AddrSpace(typ)); space < len(spaceNames) && (kind == "global_buffer" || kind == "dynamic_shared_pointer") {
			a.word(".address_space", spaceNames[space])
		}
	}
	qualifiers := note(ir.MDKernelArgTypeQual)
	a.mark(".is_const", strings.Contains(qualifiers, "const"))
	a.mark(".is_pipe", strings.Contains(qualifiers, "pipe"))
	a.mark(".is_restrict", strings.Contains(qualifiers, "restrict"))
	a.mark(".is_volatile", strings.Contains(qualifiers, "volatile"))
	if name := note(ir.MDKernelArgName); name != "" {
		a.string(".name", name)
	} else if strings.Trim(param.Name, "0123456789") != "" {
		a.string(".name", param.Name)
	}
	a.int(".offset", offset)
	if kind == "dynamic_shared_pointer" {
		a.int(".pointee_align", int(max(param.Attrs.Align, 1)))
	}
	a.int(".size", int(m.SizeOf(typ)))
	a.string(".type_name", note(ir.MDKernelArgType))
	a.word(".value_kind", kind)
}

func valueKind(m *ir.Module, typ ir.Type, baseType, qualifiers string) string {
	switch {
	case strings.Contains(qualifiers, "pipe"):
		return "pipe"
	case strings.HasPrefix(baseType, "image") && strings.HasSuffix(baseType, "_t"):
		return "image"
	case baseType == "sampler_t":
		return "sampler"
	case baseType == "queue_t":
		return "queue"
	case m.Kind(typ) != ir.PointerKind:
		return "by_value"
	case m.AddrSpace(typ) == ir.LocalSpace:
		return "dynamic_shared_pointer"
	}
	return "global_buffer"
}

// hiddenArgument is a field of the implicit arguments. One that names an input is listed only for a
// kernel that has that input.
type hiddenArgument struct {
	offset, size uint8
	name         string
	input        ir.Inputs
}

var hiddenArgumentsV4 = [...]hiddenArgument{
	{0, 8, "global_offset_x", 0}, {8, 8, "global_offset_y", 0}, {16, 8, "global_offset_z", 0},
	{24, 8, "printf_buffer", 0}, {24, 8, "hostcall_buffer", ir.HostcallBuffer},
	{32, 8, "default_queue", ir.DefaultQueue}, {40, 8, "completion_action", ir.CompletionAction},
	{48, 8, "multigrid_sync_arg", ir.MultigridSync},
}

var hiddenArgumentsV5 = [...]hiddenArgument{
	{0, 4, "block_count_x", 0}, {4, 4, "block_count_y", 0}, {8, 4, "block_count_z", 0},
	{12, 2, "group_size_x", 0}, {14, 2, "group_size_y", 0}, {16, 2, "group_size_z", 0},
	{18, 2, "remainder_x", 0}, {20, 2, "remainder_y", 0}, {22, 2, "remainder_z", 0},
	{40, 8, "global_offset_x", 0}, {48, 8, "global_offset_y", 0}, {56, 8, "global_offset_z", 0},
	{64, 2, "grid_dims", 0}, {72, 8, "printf_buffer", 0}, {80, 8, "hostcall_buffer", ir.HostcallBuffer},
	{88, 8, "multigrid_sync_arg", ir.MultigridSync}, {96, 8, "heap_v1", ir.Heap},
	{104, 8, "default_queue", ir.DefaultQueue}, {112, 8, "completion_action", ir.CompletionAction},
	{120, 4, "dynamic_lds_size", 0}, {192, 4, "private_base", 0}, {196, 4, "shared_base", 0},
	{200, 8, "queue_ptr", ir.QueuePtr},
}

func (w *moduleWriter) hiddenArguments(c *Code) {
	abi := &c.abi
	if abi.KernargSize <= max(abi.ImplicitOffset, abi.ExplicitSize) || abi.ImplicitOffset < abi.ExplicitSize {
		return
	}
	table := hiddenArgumentsV5[:]
	if w.version < 5 {
		table = hiddenArgumentsV4[:]
	}
	for _, h := range table {
		offset := int(abi.ImplicitOffset) + int(h.offset)
		if w.listsHidden(c, h) && offset+int(h.size) <= int(abi.KernargSize) {
			a := mapping{text: &w.text, indent: "        ", item: true}
			a.int(".offset", offset)
			a.int(".size", int(h.size))
			a.scalarKey(".value_kind")
			w.line("hidden_", h.name)
		}
	}
}

func (w *moduleWriter) listsHidden(c *Code, h hiddenArgument) bool {
	switch h.name {
	case "printf_buffer":
		return w.m.Named("llvm.printf.fmts") != nil
	case "hostcall_buffer":
		if w.version < 5 && w.m.Named("llvm.printf.fmts") != nil {
			return false
		}
	case "dynamic_lds_size":
		return c.ir != nil && c.ir.UsesDynamicLDS
	case "private_base", "shared_base":
		return !c.target.Has(target.ApertureRegs)
	}
	return h.input == 0 || c.abi.Inputs&h.input != 0 || c.ir != nil && c.ir.Inputs&h.input != 0
}
