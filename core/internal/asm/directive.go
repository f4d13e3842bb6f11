package asm

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/target"
)

// ignoredDirectives tell linkers and debuggers things that do not bear on a run.
const ignoredDirectives = " .globl .global .weak .local .hidden .protected .internal .type .size .ident .file .loc" +
	" .addrsig .addrsig_sym .amdhsa_code_object_version .amd_amdgpu_isa .hsa_code_object_version" +
	" .hsa_code_object_isa .amdgpu_hsa_kernel .amdgpu_lds .no_dead_strip .cg_profile .uleb128 .sleb128 .weakref "

func (p *parser) directive(pos diag.Pos, name string, s *scanner) {
	if field, ok := strings.CutPrefix(name, ".amdhsa_"); ok && p.kernel != nil {
		p.descriptorField(field, s)
		return
	}
	switch name {
	case ".amdgcn_target":
		p.targetDirective(s)
	case ".amdhsa_kernel":
		p.kernel = &Kernel{Name: s.name(), Pos: pos, Fields: map[string]int64{}}
	case ".end_amdhsa_kernel":
		if p.kernel == nil {
			diag.Fail(pos, "there is no .amdhsa_kernel for this to end")
		}
		if p.disassembly {
			p.restoreDescriptor(p.kernel.Fields)
		}
		p.Kernels, p.kernel = append(p.Kernels, *p.kernel), nil
	case ".amdgpu_metadata":
		p.metadata = append(p.metadata, parseMetadata(p.block(pos, name))...)
	case ".amdgpu_pal_metadata", ".amd_kernel_code_t", ".amd_amdgpu_hsa_metadata":
		p.ForeignABI = pos
		p.block(pos, name)
	case ".amd_amdgpu_pal_metadata":
		p.ForeignABI = pos
	case ".set", ".equ":
		symbol := s.name()
		s.expect(",")
		p.set(symbol, s)
	case ".text", ".data", ".bss", ".rodata":
		p.section = sectionNamed(name)
	case ".section":
		p.switchSection(pos, s)
	case ".comm", ".lcomm":
		p.common(pos, s)
	default:
		known := p.dataDirective(pos, name, s) || strings.HasPrefix(name, ".cfi_")
		if !known && !strings.Contains(ignoredDirectives, " "+name+" ") {
			diag.Fail(pos, "the emulator does not read the directive %s", name)
		}
	}
}

// targetDirective takes the processor and its settings from the text.
func (p *parser) targetDirective(s *scanner) {
	pos, id := s.pos(), s.quoted()
	at := strings.LastIndex(id, "-gfx")
	if at < 0 {
		diag.Fail(pos, "%q names no processor", id)
	}
	if p.Target == nil {
		p.setTarget(pos, id[at+1:])
	}
}

func (p *parser) descriptorField(field string, s *scanner) {
	if field == "inst_pref_size" {
		return // it depends on the size of the code, which is not encoded here
	}
	pos, fields := s.pos(), p.kernel.Fields
	p.evaluate(s, 0, func(e *evaluator, value int64) {
		if e.undefined != "" {
			diag.Fail(pos, "%s is not defined", e.undefined)
		}
		if value < 0 || value > 1<<31-1 {
			diag.Fail(pos, ".amdhsa_%s is %d, which is past its limit", field, value)
		}
		fields[field] = value
	})
}

// restoreDescriptor makes up for what llvm-objdump loses. It cannot tell numbered SGPRs from reserved
// ones, and leaves out the padding that makes some chips' workgroup ids end at s15.
func (p *parser) restoreDescriptor(fields map[string]int64) {
	fields["next_free_sgpr"], fields["reserve_vcc"], fields["reserve_flat_scratch"] = int64(VCC), 1, 1
	if p.target().Has(target.UserSGPRInit16Bug) && fields["wavefront_size32"] != 0 && fields["user_sgpr_count"] == 0 {
		fields["user_sgpr_count"] = 16
		for _, name := range [...]string{"id_x", "id_y", "id_z", "info"} {
			fields["user_sgpr_count"] -= fields["system_sgpr_workgroup_"+name] & 1
		}
	}
}

// block returns the lines up to the directive that ends the named one.
func (p *parser) block(pos diag.Pos, name string) string {
	start, end := p.next, ".end_"+name[1:]
	for p.next < len(p.text) {
		s := p.nextLine()
		if lineStart := s.at; s.rest() == end {
			return p.text[start:lineStart]
		}
	}
	diag.Fail(pos, "the text is cut short: there is no %s", end)
	return ""
}

func sectionNamed(name string) section {
	switch {
	case strings.HasPrefix(name, ".text"):
		return code
	case strings.HasPrefix(name, ".rodata"):
		return constants
	case strings.HasPrefix(name, ".data"), strings.HasPrefix(name, ".bss"):
		return variables
	}
	return unloaded
}

func (p *parser) switchSection(pos diag.Pos, s *scanner) {
	name, flags, _ := strings.Cut(s.rest(), ",")
	name = strings.Trim(name, `" `)
	flags, _, _ = strings.Cut(flags, ",")
	if name == ".AMDGPU.config" {
		p.ForeignABI = pos
	}
	switch p.section = sectionNamed(name); {
	case p.section != unloaded || !strings.Contains(flags, "a"):
	case strings.Contains(flags, "x"):
		p.section = code
	case strings.Contains(flags, "w"):
		p.section = variables
	default:
		p.section = constants
	}
}

func (p *parser) common(pos diag.Pos, s *scanner) {
	name, previous := s.name(), p.section
	s.expect(",")
	size, alignment := p.constant(s), int64(16)
	if s.accept(",") {
		alignment = p.constant(s)
	}
	p.section = variables
	p.align(pos, alignment)
	p.label(pos, name)
	p.reserve(pos, size)
	p.section = previous
}

// dataDirective reads a directive that takes room in a section, and reports whether name is one.
func (p *parser) dataDirective(pos diag.Pos, name string, s *scanner) bool {
	switch name {
	case ".byte":
		p.integers(s, 1)
	case ".short", ".2byte", ".hword":
		p.integers(s, 2)
	case ".long", ".4byte", ".int":
		p.integers(s, 4)
	case ".quad", ".8byte":
		p.integers(s, 8)
	case ".ascii", ".asciz", ".string":
		for more := true; more; more = s.accept(",") {
			text := s.quoted()
			if name != ".ascii" {
				text += "\x00"
			}
			copy(p.reserve(pos, int64(len(text))), text)
		}
	case ".zero", ".space", ".skip":
		p.fill(pos, s, p.constant(s), 1)
	case ".fill":
		count, size := p.constant(s), int64(1)
		if s.accept(",") {
			size = p.constant(s)
		}
		p.fill(pos, s, count, size)
	case ".p2align", ".p2alignl":
		p.align(pos, 1<<(p.constant(s)&63))
	case ".align", ".balign":
		p.align(pos, p.constant(s))
	default:
		return false
	}
	return true
}

// reserve advances the current section, and returns the new bytes if it is one of data.
func (p *parser) reserve(pos diag.Pos, size int64) []byte {
	if p.section == unloaded {
		return nil
	}
	if size < 0 || size > MaxData-p.here()%SegmentSpacing {
		diag.Fail(pos, "the module's data is past the limit of %d MB", MaxData>>20)
	}
	data := p.data()
	if data == nil {
		p.address += uint64(size)
		return nil
	}
	*data = append(*data, make([]byte, size)...)
	return (*data)[len(*data)-int(size):]
}

func (p *parser) align(pos diag.Pos, alignment int64) {
	p.reserve(pos, -p.here()&(max(alignment, 1)-1))
}

func (p *parser) fill(pos diag.Pos, s *scanner, count, size int64) {
	if size < 1 || size > 8 {
		diag.Fail(pos, "the size of a filled item must be from 1 to 8 bytes")
	}
	room := p.reserve(pos, min(count, MaxData+1)*size)
	if s.accept(",") {
		value := p.constant(s)
		for i := range room {
			room[i] = byte(value >> (int64(i) % size * 8))
		}
	}
}

func (p *parser) integers(s *scanner, size int) {
	if p.section == unloaded {
		return
	}
	if p.section == code {
		diag.Fail(s.pos(), "the emulator reads instructions as text, not as encoded words")
	}
	for more := true; more; more = s.accept(",") {
		data, place := p.data(), p.here()
		at := len(*data)
		p.reserve(s.pos(), int64(size))
		// The address of an undefined symbol is null, as a weak one's is.
		p.evaluate(s, place, func(_ *evaluator, value int64) {
			for i := range size {
				(*data)[at+i] = byte(value >> (8 * i))
			}
		})
	}
}
