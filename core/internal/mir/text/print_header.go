package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// key starts a field, with its value in llc's column.
func (p *Printer) key(indent, key string) {
	p.text(indent, key, ":", strings.Repeat(" ", max(16-len(key), 1)))
}

func (p *Printer) flagField(indent, key string, value bool) {
	p.key(indent, key)
	p.text(strconv.FormatBool(value), "\n")
}

func (p *Printer) intField(key string, value int) {
	p.key("  ", key)
	p.number(value)
	p.text("\n")
}

func (p *Printer) header() {
	f, read := p.f, p.pasted
	p.key("", "name")
	p.out = append(appendScalar(p.out, f.Name), '\n')
	for _, stage := range stageFields {
		p.flagField("", stage.key, (read.claimed|f.Has&^read.had)&stage.property != 0)
	}
	// After allocation gfxc does not list the registers that are live into blocks.
	tracked := f.Has&^read.had&mir.Allocated == 0 && !(read.ours && awaitsVCC(f))
	if f.Pasted == nil {
		p.flagField("", "tracksRegLiveness", tracked)
	}
	if read.ours || f.Has != read.had {
		p.notes()
	}
	if !read.ours {
		p.registers()
	}
	p.liveIns()
	p.frame("fixedStack", false)
	p.frame("stack", true)
	for _, field := range read.fields {
		if tracked || field.key != "tracksRegLiveness" {
			p.text(strings.TrimRight(field.text, " \r\n"), "\n")
		}
	}
	if f.Pasted == nil {
		p.functionInfo()
	}
}

// awaitsVCC reports whether an instruction reads a VCC that only selection will set.
func awaitsVCC(f *mir.Func) bool {
	for _, b := range f.Blocks {
		for in := b.First; in != nil && f.Has&mir.Selected == 0; in = in.Next {
			if in.Reads(mir.VCC) {
				return true
			}
		}
	}
	return false
}

func (p *Printer) notes() {
	p.text(notePrefix, "has:")
	for bit, name := range propertyNames {
		if p.f.Has>>bit&1 != 0 {
			p.text(" ", name)
		}
	}
	p.text("\n")
	if !p.pasted.ours {
		return
	}
	p.text(notePrefix, "abi:")
	for _, s := range settings(p.f) {
		if value := s.String(); value != "" {
			p.text(" ", s.key, "=", value)
		}
	}
	p.text("\n")
	if len(p.f.Usage.Callees) > 0 {
		p.text(notePrefix, "callees:")
		for _, name := range p.f.Usage.Callees {
			p.text(" ", strings.ReplaceAll(string(appendQuoted(nil, name)), " ", `\20`))
		}
		p.text("\n")
	}
	p.lendClasses()
	if len(p.f.ABI.ArgOffsets) > 0 {
		p.text(notePrefix, "arguments:")
		for _, offset := range p.f.ABI.ArgOffsets {
			p.out = appendInt(append(p.out, ' '), offset)
		}
		p.text("\n")
	}
}

// lendClasses gives a class, in the text alone, to each generic register that a target instruction
// names. gfxc needs none there, but llc does.
func (p *Printer) lendClasses() {
	f := p.f
	p.lent = slab.Zeroed(p.lent, len(f.Regs))
	start := len(p.out)
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if !in.Op.IsMachine() && !in.IsControl() && in.Op != isa.INLINEASM {
				continue
			}
			for i, o := range in.Ops {
				if !o.Reg.IsVirtual() || f.Regs[o.Reg].Dwords != 0 || f.TypeOf(o.Reg) == 0 || p.lent[o.Reg] != mir.NoBank {
					continue
				}
				if p.lent[o.Reg] = bankFor(f, in, i); len(p.out) == start {
					p.text(notePrefix, "classless:")
				}
				p.text(" ")
				p.virtual(o.Reg)
				p.text(":", bankNames[f.BankOf(o.Reg)])
			}
		}
	}
	if len(p.out) > start {
		p.text("\n")
	}
}

// bankFor returns a bank that suits an operand.
func bankFor(f *mir.Func, in *mir.Instr, i int) mir.Bank {
	files := at(in.Op.Desc().Operands, i).Files
	switch bank := f.BankOf(in.Reg(i)); {
	case f.TypeOf(in.Reg(i)) == mir.S1 || files&isa.LaneMask != 0 || in.IsControl():
		return mir.LaneMask
	case files&isa.Registers == isa.SGPR:
		return mir.SGPR
	case bank == mir.NoBank || files&isa.Registers == isa.VGPR:
		return mir.VGPR
	default:
		return bank
	}
}

// registers lists the virtual registers, which keeps their numbers when the text is read again.
func (p *Printer) registers() {
	if len(p.f.Regs) > 1 {
		p.text("registers:\n")
	}
	for r := mir.Reg(1); int(r) < len(p.f.Regs); r++ {
		if at(p.pasted.regNames, int(r)) == "" {
			p.text("  - { id: ")
			p.number(int(r) - 1)
			p.out = append(appendClass(append(p.out, ", class: "...), p.f, p.f.Regs[r]), " }\n"...)
		}
	}
}

func (p *Printer) liveIns() {
	if len(p.pasted.liveIns) > 0 {
		p.text("liveins:\n")
	}
	for _, live := range p.pasted.liveIns {
		p.text("  - { reg: '", live.physical, "', virtual-reg: '")
		if live.virtual != 0 && p.f.Has&mir.Allocated == 0 {
			p.virtual(live.virtual)
		}
		p.text("' }\n")
	}
}

func (p *Printer) frame(key string, local bool) {
	if !slices.ContainsFunc(p.f.Frame, func(o mir.FrameObject) bool { return (o.Kind == mir.LocalObject) == local }) {
		return
	}
	p.text(key, ":\n")
	for i, object := range p.f.Frame {
		if (object.Kind == mir.LocalObject) != local {
			continue
		}
		if i < len(p.pasted.frame) {
			p.text("  - ", p.pasted.frame[i].text, "\n")
			continue
		}
		p.out = appendInt(append(p.out, "  - { id: "...), p.frameIDs[i])
		if object.Kind == mir.OutgoingArgument {
			p.text(", type: ", outgoingType)
		}
		p.out = appendInt(append(p.out, ", offset: "...), object.Offset)
		p.out = appendInt(append(p.out, ", size: "...), object.Size)
		p.out = append(appendInt(append(p.out, ", alignment: "...), max(object.Align, 1)), " }\n"...)
	}
}

// outgoingType marks the fixed objects that are a callee's arguments. llc has none of this type before allocation.
const outgoingType = "spill-slot"

func (p *Printer) registerField(indent, key string, r mir.Reg, suffix string) {
	p.key(indent, key)
	p.out = appendPhysical(append(p.out, "{ reg: '"...), r)
	p.text("'", suffix, " }\n")
}

func (p *Printer) functionInfo() {
	a := &p.f.ABI
	p.text("machineFunctionInfo:\n")
	p.intField("explicitKernArgSize", int(a.ExplicitSize))
	p.intField("maxKernArgAlign", int(max(a.KernargAlign, 1)))
	p.intField("ldsSize", a.LDSSize)
	p.intField("gdsSize", a.GDSSize)
	p.flagField("  ", "isEntryFunction", a.IsEntry())
	if !p.f.Target.Has(target.FlatScratch) {
		p.text("  scratchRSrcReg:  '$sgpr0_sgpr1_sgpr2_sgpr3'\n")
	}
	p.text("  frameOffsetReg:  '$sgpr33'\n  stackPtrOffsetReg: '$sgpr32'\n")
	if a.IsKernel() {
		p.kernelArguments()
	}
	if a.CallConv == ir.AMDGPUPS {
		p.intField("psInputAddr", int(a.PSInputAddr))
		p.intField("psInputEnable", int(a.PSInputEnable))
	}
	p.text("  mode:\n")
	p.flagField("    ", "ieee", a.IEEE)
	p.flagField("    ", "dx10-clamp", a.DX10Clamp)
	for _, field := range denormalFields(a) {
		p.flagField("    ", field.key, *field.mode&field.flush == 0)
	}
}

func (p *Printer) kernelArguments() {
	a := &p.f.ABI
	p.text("  argumentInfo:\n")
	next := 0
	for _, input := range kernelInputs {
		named := namedInput(a, input.key)
		if a.Inputs&input.input == 0 && (named == nil || *named == 0) {
			continue
		}
		if !input.user {
			if p.f.Target.Has(target.ArchitectedSGPRs) {
				break
			}
			next = max(next, a.UserSGPRs)
		}
		p.registerField("    ", input.key, mir.SGPRs(next, input.dwords), "")
		next += input.dwords
	}
	for axis, key := range workItemInputs {
		switch {
		case axis > 0 && a.Inputs&(ir.WorkItemIDX<<axis) == 0:
		case p.f.Target.Has(target.PackedWorkItemIDs):
			p.registerField("    ", key, mir.VGPRs(0, 1), ", mask: "+strconv.Itoa(1023<<(10*axis)))
		default:
			p.registerField("    ", key, mir.VGPRs(axis, 1), "")
		}
	}
}
