package emit

import (
	"bytes"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

type moduleWriter struct {
	text
	m       *ir.Module
	t       *target.Target
	version int
	section string
	// lines counts the line breaks in buf[:counted].
	lines, counted int
}

// Module returns the assembly of a module from its printed functions, and sets their figures.
// The module is nil for MIR that came without IR.
func Module(m *ir.Module, t *target.Target, options mir.Options, codes []*Code) string {
	if m == nil {
		m = ir.NewModule("")
	}
	w := &moduleWriter{m: m, t: t, version: options.CodeObjectVersion}
	if w.version == 0 {
		w.version = 6
	}
	size := 1024
	for _, c := range codes {
		size += len(c.body) + 1024 + 40*len(c.Name) + 6144*bit(c.Kernel)
	}
	w.buf = make([]byte, 0, size)
	most := w.addUp(codes)
	w.header()
	for _, c := range codes {
		w.function(c)
	}
	w.codeEnd(most)
	w.data()
	w.enter("\t.section\t\".note.GNU-stack\",\"\",@progbits")
	if t.OS == target.HSA {
		w.hsaMetadata(codes)
	} else {
		w.line("\t.amd_amdgpu_isa \"", t.ID(), "\"")
	}
	if t.OS == target.PAL {
		w.palMetadata(codes)
	}
	return unsafe.String(&w.buf[0], len(w.buf))
}

// nextLine returns the number of the line about to be written.
func (w *moduleWriter) nextLine() int {
	w.lines += bytes.Count(w.buf[w.counted:], []byte{'\n'})
	w.counted = len(w.buf)
	return w.lines + 1
}

// enter switches to a section, given as its directive.
func (w *moduleWriter) enter(section string) {
	if w.section != section {
		w.section = section
		w.line(section)
	}
}

const (
	textSection   = "\t.text"
	rodataSection = "\t.section\t.rodata,\"a\",@progbits"
)

func (w *moduleWriter) header() {
	if w.t.OS == target.HSA || w.t.OS == target.PAL {
		w.line("\t.amdgcn_target \"", w.t.ID(), "\"")
	}
	if w.t.OS == target.HSA {
		w.number("\t.amdhsa_code_object_version ", w.version)
	}
	if len(w.m.Asm) > 0 {
		w.enter(textSection)
		w.line(strings.Join(w.m.Asm, "\n"))
		w.section = ""
	}
}

// symbolName returns a symbol as assembly names it. A leading \01 asks for the name just as it is.
func symbolName(name string, private bool) string { return quoted(plainName(name, private)) }

func plainName(name string, private bool) string {
	name, verbatim := strings.CutPrefix(name, "\x01")
	if private && !verbatim {
		return ".L" + name
	}
	return name
}

func nameOf(s *ir.Symbol) string { return symbolName(s.Name, s.Linkage == ir.Private) }

func eachSymbol(m *ir.Module, visit func(*ir.Symbol)) {
	for _, g := range m.Globals {
		visit(&g.Symbol)
	}
	for _, f := range m.Functions {
		visit(&f.Symbol)
	}
	for _, a := range m.Aliases {
		visit(&a.Symbol)
	}
}

func (w *text) visibility(s *ir.Symbol, name string) {
	switch s.Visibility {
	case ir.Hidden:
		w.line("\t.hidden\t", name)
	case ir.Protected:
		w.line("\t.protected\t", name)
	}
}

func (w *text) linkage(s *ir.Symbol, name string) {
	switch s.Linkage {
	case ir.Private, ir.Internal:
	case ir.External, ir.Appending:
		w.line("\t.globl\t", name)
	default:
		w.line("\t.weak\t", name)
	}
}

func log2(n uint64) int { return bits.Len64(max(n, 1)) - 1 }

// sectionOf returns the directive of the section that a symbol or its comdat asks for, or else the usual one.
func sectionOf(s *ir.Symbol, usual, prefix, flags string) string {
	if s.Section == "" && s.Comdat == "" {
		return usual
	}
	name := s.Section
	if name == "" {
		name = prefix + "." + plainName(s.Name, false)
	}
	kind := "@progbits"
	if name == ".bss" || strings.HasPrefix(name, ".bss.") {
		kind = "@nobits"
	}
	if s.Comdat != "" {
		return "\t.section\t" + quoted(name) + ",\"" + flags + "G\"," + kind + "," + quoted(s.Comdat) + ",comdat"
	}
	return "\t.section\t" + quoted(name) + ",\"" + flags + "\"," + kind
}

func (w *moduleWriter) function(c *Code) {
	s := c.symbol()
	name, section := nameOf(s), sectionOf(s, textSection, ".text", "ax")
	c.FirstLine = w.nextLine()
	if w.t.OS == target.NoOS || w.t.OS == target.Mesa {
		w.configuration(c)
	}
	w.enter(section)
	w.visibility(s, name)
	w.linkage(s, name)
	w.put("\t.p2align\t")
	w.dec(int64(max(log2(s.Align), 2+6*bit(c.abi.IsEntry()))))
	w.comment("-- Begin function ", c.Name)
	w.line("\t.type\t", name, ",@function")
	// That directive only sets the symbol's type, and takes no name in quotes.
	if w.t.OS == target.Mesa && c.Kernel && name[0] != '"' {
		w.line("\t.amdgpu_hsa_kernel ", name)
	}
	w.str(name, ":")
	w.comment("@", c.Name)
	if w.t.OS == target.Mesa && c.Kernel {
		w.kernelCode(c)
	}
	c.BodyLine = w.nextLine()
	w.buf = append(w.buf, c.body...)
	if w.t.OS == target.HSA && c.Kernel {
		w.descriptor(c, name)
		w.enter(section)
	}
	w.always(".Lfunc_end", int64(c.number))
	w.str(":\n\t.size\t", name)
	w.always(", .Lfunc_end", int64(c.number))
	w.line("-", name)
	w.comment("-- End function")
	w.resourceSymbols(c, s)
	w.summary(c)
	c.LastLine = w.nextLine() - 1
}

func (w *moduleWriter) resourceSymbols(c *Code, s *ir.Symbol) {
	stem, closing := strings.CutSuffix(symbolName(s.Name+".", s.Linkage.IsLocal()), `"`)
	set := func(suffix string, value int) {
		w.str("\t.set ", stem, suffix)
		w.flag(`"`, closing)
		w.number(", ", value)
	}
	total := &c.total
	set("num_vgpr", total.vgprs)
	set("num_agpr", total.agprs)
	set("numbered_sgpr", total.sgprs)
	set("private_seg_size", total.scratch)
	set("uses_vcc", bit(total.vcc))
	set("uses_flat_scratch", bit(total.flatScratch))
	set("has_dyn_sized_stack", bit(total.dynamic || total.callsUnknown))
	set("has_recursion", bit(total.recursive))
	set("has_indirect_call", bit(total.callsUnknown))
}

// summary writes the comments that close a function.
func (w *moduleWriter) summary(c *Code) {
	t := c.target
	w.enter("\t.section\t.AMDGPU.csdata,\"\",@progbits")
	w.line([...]string{"; Function info:", "; Kernel info:"}[bit(c.abi.IsEntry())])
	w.number("; codeLenInByte = ", c.CodeBytes)
	w.number("; TotalNumSgprs: ", c.SGPRs)
	w.number("; NumVgprs: ", c.VGPRs)
	if t.Has(target.AGPRs) {
		w.number("; NumAgprs: ", c.AGPRs)
		w.number("; TotalNumVgprs: ", t.TotalVGPRs(c.VGPRs, c.AGPRs))
	}
	w.number("; ScratchSize: ", c.ScratchBytes)
	if !c.abi.IsEntry() {
		return
	}
	w.number("; FloatMode: ", c.floatMode())
	w.number("; IeeeMode: ", bit(c.abi.IEEE))
	w.always("; LDSByteSize: ", int64(c.LDSBytes))
	w.line(" bytes/workgroup (compile time only)")
	w.number("; SGPRBlocks: ", c.sgprBlocks())
	w.number("; VGPRBlocks: ", c.vgprBlocks())
	w.number("; NumSGPRsForWavesPerEU: ", max(c.SGPRs, 1))
	w.number("; NumVGPRsForWavesPerEU: ", c.allocatedVGPRs())
	if t.Has(target.GFX90AInsts) {
		w.number("; AccumOffset: ", c.accumOffset())
	}
	w.number("; Occupancy: ", c.Occupancy)
	w.number("; COMPUTE_PGM_RSRC2:SCRATCH_EN: ", bit(c.total.usesScratch()))
	w.number("; COMPUTE_PGM_RSRC2:USER_SGPR: ", c.abi.UserSGPRs)
	w.number("; COMPUTE_PGM_RSRC2:TGID_X_EN: ", c.has(ir.WorkgroupIDX))
	w.number("; COMPUTE_PGM_RSRC2:TGID_Y_EN: ", c.has(ir.WorkgroupIDY))
	w.number("; COMPUTE_PGM_RSRC2:TGID_Z_EN: ", c.has(ir.WorkgroupIDZ))
	w.number("; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: ", c.lastWorkItemID())
}

// codeEnd pads the code, since instructions are fetched some cache lines ahead.
func (w *moduleWriter) codeEnd(most totals) {
	const noOp, codeEnd = "3212836864", "3214868480"
	if w.t.OS == target.HSA || w.t.OS == target.PAL {
		pad := func(align, words, word string) {
			w.enter(textSection)
			w.line("\t.p2alignl ", align, ", ", word, "\n\t.fill ", words, ", 4, ", word)
		}
		switch {
		case w.t.Has(target.GFX11Insts):
			pad("7", "96", codeEnd)
		case w.t.Has(target.GFX10Insts):
			pad("6", "48", codeEnd)
		case w.t.Has(target.GFX90AInsts):
			pad("6", "256", noOp)
		}
	}
	w.enter("\t.section\t.AMDGPU.gpr_maximums,\"\",@progbits")
	w.number("\t.set amdgpu.max_num_vgpr, ", most.vgprs)
	w.number("\t.set amdgpu.max_num_agpr, ", most.agprs)
	w.number("\t.set amdgpu.max_num_sgpr, ", most.sgprs)
}
