package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// header reads the fields other than the body, in the order in which llc numbers registers.
func (r *Reader) header(doc *Document) {
	doc.field("registers").entries(func(entry string, pos diag.Pos) {
		if _, err := strconv.ParseUint(lookup(entry, "id"), 10, 32); err != nil {
			diag.Fail(pos, "a virtual register needs a number as its 'id:'")
		}
		r.setClass(r.virtual(lookup(entry, "id"), pos), lookup(entry, "class"), pos)
	})
	doc.field("liveins").entries(func(entry string, pos diag.Pos) {
		live := liveIn{physical: lookup(entry, "reg")}
		if name, ok := strings.CutPrefix(lookup(entry, "virtual-reg"), "%"); ok {
			live.virtual = r.virtual(name, pos)
		}
		r.pasted.liveIns = append(r.pasted.liveIns, live)
	})
	doc.field("fixedStack").entries(func(entry string, pos diag.Pos) {
		if lookup(entry, "type") == outgoingType && r.pasted.ours {
			r.frameEntry(mir.OutgoingArgument, entry, pos)
		} else {
			r.frameEntry(mir.IncomingArgument, entry, pos)
		}
	})
	doc.field("stack").entries(func(entry string, pos diag.Pos) { r.frameEntry(mir.LocalObject, entry, pos) })
	for _, stage := range stageFields {
		if scalar(doc.field(stage.key).value()) == "true" {
			r.pasted.claimed |= stage.property
		}
	}
	for _, field := range doc.fields {
		switch field.key {
		case "name", "body", "registers", "liveins", "fixedStack", "stack", "legalized", "regBankSelected", "selected":
		case "isSSA", "noPhis", "noVRegs": // passes may change these, and llc works them out
		default:
			r.pasted.fields = append(r.pasted.fields, field)
		}
	}
}

func (r *Reader) frameEntry(kind mir.FrameKind, entry string, pos diag.Pos) {
	key := frameKey{lookupInt(entry, "id"), kind == mir.LocalObject}
	if _, taken := r.frame[key]; taken {
		diag.Fail(pos, "the stack object %d is defined twice", key.id)
	}
	align := uint32(max(lookupInt(entry, "alignment"), 1))
	if align&(align-1) != 0 || align == 0 {
		diag.Fail(pos, "the alignment of a stack object must be a power of two")
	}
	r.frame[key] = len(r.f.Frame)
	r.f.NewFrameObject(mir.FrameObject{
		Kind: kind, Size: uint32(lookupInt(entry, "size")), Align: align, Offset: uint32(lookupInt(entry, "offset")),
	})
	r.pasted.frame = append(r.pasted.frame, frameEntry{key.id, entry})
	if lookup(entry, "type") == "variable-sized" {
		r.f.Usage.DynamicStack = true
	}
}

// note returns the words of one of the comments that the Printer writes.
func (d *Document) note(key string) ([]string, bool) {
	for _, note := range d.notes {
		if rest, ok := strings.CutPrefix(note, key+":"); ok {
			return strings.Fields(rest), true
		}
	}
	return nil, false
}

// ownABI reads the ABI of a function that gfxc printed.
func (r *Reader) ownABI(doc *Document) {
	words, _ := doc.note("abi")
	for _, s := range settings(r.f) {
		value := ""
		for _, word := range words {
			if rest, ok := strings.CutPrefix(word, s.key+"="); ok {
				value = rest
			}
		}
		s.set(value)
	}
	words, _ = doc.note("callees")
	for _, word := range words {
		r.f.Usage.Callees = append(r.f.Usage.Callees, unquote(word))
	}
	words, _ = doc.note("arguments")
	r.f.ABI.ArgOffsets = nil
	for _, word := range words {
		offset, _ := strconv.ParseUint(word, 10, 32)
		r.f.ABI.ArgOffsets = append(r.f.ABI.ArgOffsets, uint32(offset))
	}
}

// returnClasses takes back the classes that the Printer lent.
func (r *Reader) returnClasses(doc *Document) {
	words, _ := doc.note("classless")
	for _, word := range words {
		name, bank, _ := strings.Cut(word, ":")
		if info := &r.f.Regs[r.regs[strings.TrimPrefix(name, "%")]]; info.Type != 0 {
			info.Bank, info.Dwords, info.Class = mir.Bank(max(slices.Index(bankNames[:], bank), 0)), 0, 0
		}
	}
}

// functionInfo reads the ABI of a function that llc printed. What the text leaves out stays as it is.
func (r *Reader) functionInfo(info string) {
	a := &r.f.ABI
	if r.f.IR != nil {
		a.CallConv = r.f.IR.CallConv
	} else if lookup(info, "isEntryFunction") == "true" {
		a.CallConv = ir.AMDGPUKernel
	}
	for _, s := range [...]setting{
		{"explicitKernArgSize", &a.ExplicitSize}, {"ldsSize", &a.LDSSize}, {"gdsSize", &a.GDSSize},
		{"psInputAddr", &a.PSInputAddr}, {"psInputEnable", &a.PSInputEnable},
		{"numKernargPreloadSGPRs", &a.PreloadDwords}, {"highBitsOf32BitAddress", &a.ConstantHighBits},
	} {
		if value := lookup(info, s.key); value != "" {
			s.set(value)
		}
	}
	a.KernargSize = max(a.KernargSize, a.ExplicitSize)
	a.KernargAlign = max(a.KernargAlign, uint32(lookupInt(info, "maxKernArgAlign")))
	if mode, ok := after(info, "mode"); ok {
		a.IEEE, a.DX10Clamp = lookup(mode, "ieee") != "false", lookup(mode, "dx10-clamp") != "false"
		for _, field := range denormalFields(a) {
			if *field.mode &^= field.flush; lookup(mode, field.key) == "false" {
				*field.mode |= field.flush
			}
		}
	}
	if r.pasted.argumentInfo, _ = after(info, "argumentInfo"); r.pasted.argumentInfo != "" && a.IsKernel() {
		r.kernelArguments()
	}
	for _, live := range r.f.Blocks[0].LiveIns {
		r.arrives(live)
	}
}

// arrives counts a register among those that hold a value on entry.
func (r *Reader) arrives(reg mir.Reg) {
	a := &r.f.ABI
	switch end := int(reg.Unit()) + reg.Dwords(); {
	case reg.Unit() < mir.UnitVCC:
		a.InputSGPRs = max(a.InputSGPRs, end)
	case reg.Unit().Bank() == mir.VGPR:
		a.InputVGPRs = max(a.InputVGPRs, end-int(mir.FirstVGPR))
	}
}

// Input returns the register that llc's argumentInfo gives for a key such as workItemIDY, or 0, and the
// bits of it that hold the input, or 0 for all.
func Input(f *mir.Func, key string) (reg mir.Reg, mask uint32) {
	entry, _ := after(pastedOf(f).argumentInfo, key)
	entry, _, _ = strings.Cut(entry, "}")
	return physicalNamed(strings.TrimPrefix(lookup(entry, "reg"), "$")), uint32(lookupInt(entry, "mask"))
}

func (r *Reader) kernelArguments() {
	a := &r.f.ABI
	register := func(key string) mir.Reg {
		reg, _ := Input(r.f, key)
		return reg
	}
	a.UserSGPRs, a.InputSGPRs, a.InputVGPRs = a.PreloadDwords, 0, 0
	for _, input := range kernelInputs {
		if !input.user && r.f.Target.Has(target.ArchitectedSGPRs) {
			break // the ids are in no argument's register, so only the IR tells which are used
		}
		reg := register(input.key)
		if named := namedInput(a, input.key); named != nil {
			*named = reg
		}
		if a.Inputs &^= input.input; reg == 0 {
			continue
		}
		a.Inputs |= input.input
		r.arrives(reg)
		if input.user {
			a.UserSGPRs += input.dwords
		}
	}
	a.InputSGPRs = max(a.InputSGPRs, a.UserSGPRs)
	for axis, key := range workItemInputs {
		if a.Inputs &^= ir.WorkItemIDX << axis; register(key) != 0 {
			a.Inputs |= ir.WorkItemIDX << axis
			r.arrives(register(key))
		}
	}
}

// properties works out how far the function has come.
func (r *Reader) properties(doc *Document) mir.Properties {
	var has mir.Properties
	if words, ok := doc.note("has"); ok {
		for bit, name := range propertyNames {
			if slices.Contains(words, name) {
				has |= 1 << bit
			}
		}
		return has
	}
	for _, stage := range stageFields {
		if r.pasted.claimed&stage.property != 0 {
			has |= stage.property | stage.implied
		}
	}
	if !r.redefines {
		has |= mir.SSA
	}
	// llc's other selector leaves "selected" false.
	if !r.generic && !slices.ContainsFunc(r.f.Regs, func(info mir.RegInfo) bool { return info.Type != 0 && info.Dwords == 0 }) {
		has |= mir.Selected | beforeSelected
	}
	if has&mir.Selected != 0 && len(r.f.Regs) == 1 && !r.structured {
		has |= mir.ExecLowered | mir.Spilled | mir.Allocated
		if !r.namesFrame {
			has |= mir.FrameLowered
		}
	}
	return has
}
