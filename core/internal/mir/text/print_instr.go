package text

import (
	"math"
	"slices"
	"strconv"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// genericCall is what llc calls SI_CALL before selection.
const genericCall = "G_SI_CALL"

func opcodeName(f *mir.Func, in *mir.Instr, read instrText) string {
	switch in.Op {
	case isa.OPAQUE:
		return f.Strings[in.Aux]
	case isa.SI_CALL:
		if f.Has&mir.Selected == 0 {
			return genericCall
		}
	case read.op:
		return read.name
	}
	return in.Op.NameOn(f.Target)
}

func isFence(in *mir.Instr) bool { return in.Op == isa.G_FENCE || in.Op == isa.ATOMIC_FENCE }

func (p *Printer) instr(in *mir.Instr) {
	read := at(p.pasted.instrs, int(in.ID))
	defs := in.NumDefs()
	for i, o := range in.Ops[:defs] {
		if i > 0 {
			p.text(", ")
		}
		p.register(o, true, showsType(p.f, in, i))
	}
	if defs > 0 {
		p.text(" = ")
	}
	for _, known := range flagNames {
		if in.Flags&known.flag != 0 {
			p.text(known.name, " ")
		}
	}
	for _, known := range ownFlagNames {
		if in.Flags&known.flag != 0 {
			p.text(known.name, " ")
		}
	}
	p.text(read.flags, opcodeName(p.f, in, read))
	start := len(p.out)
	switch {
	case in.Op == isa.INLINEASM:
		p.inlineAsm(in)
	case isFence(in) && in.Mem != nil:
		p.fence(in.Mem)
	default:
		p.uses(in, defs)
	}
	if read.trailer != "" {
		p.text(", ", read.trailer)
	}
	if len(p.out) > start {
		p.out = slices.Delete(p.out, start, start+1) // the comma before the first operand
	}
	if in.Mem != nil && !isFence(in) {
		p.mem(in.Mem)
	}
}

func (p *Printer) uses(in *mir.Instr, defs int) {
	explicit := defs
	for ; explicit < len(in.Ops) && !in.Ops[explicit].IsImplicit(); explicit++ {
		p.text(", ")
		p.operand(in, explicit)
	}
	p.implicit = appendImplicit(p.implicit[:0], in.Op, in.Ops[explicit:])
	for _, o := range p.implicit {
		p.text(", ")
		p.register(o, false, true)
	}
}

// showsType follows llc, which prints each type of a generic opcode's signature once.
func showsType(f *mir.Func, in *mir.Instr, i int) bool {
	if signature := mir.Signature(in.Op); i < len(signature) {
		return !slices.Contains([]byte(signature[:i]), signature[i])
	}
	if in.Op != isa.OPAQUE || !f.IsGeneric(in) || in.Ops[i].IsDef() {
		return true
	}
	for _, earlier := range in.Ops[in.NumDefs():i] {
		if earlier.Reg.IsVirtual() && in.Reg(i).IsVirtual() && f.TypeOf(earlier.Reg) == f.TypeOf(in.Reg(i)) {
			return false
		}
	}
	return true
}

func (p *Printer) operand(in *mir.Instr, i int) {
	switch o := in.Ops[i]; o.Kind {
	case mir.KindReg, mir.KindText:
		p.register(o, false, showsType(p.f, in, i))
	case mir.KindImm:
		p.immediate(in, o.Imm)
	case mir.KindBlock:
		p.text("%bb.")
		p.number(int(o.Imm))
	case mir.KindFrame:
		p.frameObject(o.Index())
		p.offset(int64(o.Offset()))
	case mir.KindSymbol:
		if o.Reloc() != mir.RelocNone {
			p.text("target-flags(", relocNames[o.Reloc()], ") ")
		}
		p.out = appendSymbol(p.out, p.f.NameOf(o))
		p.offset(int64(o.Offset()))
	case mir.KindSub:
		p.out = appendSub(append(p.out, "%subreg."...), o.Sub)
	case mir.KindPredicate:
		if predicate := mir.Predicate(o.Imm); predicate.IsFloat() {
			p.text("floatpred(", predicate.String(), ")")
		} else {
			p.text("intpred(", predicate.String(), ")")
		}
	case mir.KindIntrinsic:
		p.text("intrinsic(@llvm.", p.f.NameOf(o), ")")
	case mir.KindClobbers:
		p.clobbers(o)
	}
}

func (p *Printer) clobbers(o mir.Operand) {
	switch {
	case o.Index() != 0:
		p.text(p.f.NameOf(o))
	case p.f.Target.Has(target.GFX90AInsts):
		p.text("csr_amdgpu_gfx90ainsts")
	default:
		p.text("csr_amdgpu")
	}
}

func (p *Printer) frameObject(index int) {
	if p.f.Frame[index].Kind == mir.LocalObject {
		p.text("%stack.")
	} else {
		p.text("%fixed-stack.")
	}
	p.number(p.frameIDs[index])
}

func (p *Printer) offset(n int64) {
	if n > 0 {
		p.out = appendInt(append(p.out, " + "...), n)
	} else if n < 0 {
		p.out = appendInt(append(p.out, " - "...), -n)
	}
}

var operandFlagNames = [...]struct {
	name string
	flag mir.OperandFlags
}{
	{"dead", mir.FlagDead}, {"killed", mir.FlagKilled}, {"undef", mir.FlagUndef}, {"early-clobber", mir.FlagEarlyClobber},
}

// register prints a register, or text that may stand for one. A result is one that comes before the "=".
func (p *Printer) register(o mir.Operand, result, withType bool) {
	switch {
	case o.IsImplicit() && o.IsDef():
		p.text("implicit-def ")
	case o.IsImplicit():
		p.text("implicit ")
	case o.IsDef() && !result:
		p.text("def ")
	}
	for _, known := range operandFlagNames {
		if o.Flags&known.flag != 0 {
			p.text(known.name, " ")
		}
	}
	switch {
	case o.Kind == mir.KindText:
		p.text(p.f.NameOf(o))
		return
	case o.Reg == 0:
		p.text("$noreg")
	case o.Reg.IsPhysical():
		p.out = appendPhysical(p.out, o.Reg)
	default:
		p.virtual(o.Reg)
		if !o.Sub.IsWhole() {
			p.out = appendSub(append(p.out, '.'), o.Sub)
		}
		if result || o.IsDef() || !p.defined[o.Reg] {
			info := p.f.Regs[o.Reg]
			if bank := at(p.lent, int(o.Reg)); bank != mir.NoBank {
				info.Bank, info.Dwords = bank, uint8(info.Type.Dwords())
			}
			p.out = appendClass(append(p.out, ':'), p.f, info)
			withType = withType || !p.defined[o.Reg]
		}
	}
	if o.Imm != 0 {
		p.text("(tied-def ")
		p.number(int(o.Imm - 1))
		p.text(")")
	} else if o.Reg.IsVirtual() && p.f.TypeOf(o.Reg) != 0 && (withType || result) {
		p.text("(", p.f.TypeOf(o.Reg).String(), ")")
	}
}

func (p *Printer) virtual(r mir.Reg) {
	if name := at(p.pasted.regNames, int(r)); name != "" {
		p.text("%", name)
		return
	}
	p.text("%")
	p.number(int(r) - 1)
}

func (p *Printer) immediate(in *mir.Instr, v int64) {
	if in.Op != isa.G_CONSTANT && in.Op != isa.G_FCONSTANT || !in.Dst().IsVirtual() {
		p.out = appendInt(p.out, v)
		return
	}
	switch bits := p.f.TypeOf(in.Dst()).Bits(); {
	case in.Op == isa.G_CONSTANT && bits == 1:
		p.text("i1 ", strconv.FormatBool(v != 0))
	case in.Op == isa.G_CONSTANT:
		p.out = appendInt(append(appendInt(append(p.out, 'i'), bits), ' '), v)
	case bits == 16:
		p.text("half 0xH")
		p.hex(uint64(uint16(v)), 4, true)
	case bits == 32:
		p.text("float ")
		p.float(widenFloat(uint32(v)))
	default:
		p.text("double ")
		p.float(uint64(v))
	}
}

// widenFloat returns the double that spells a float. Unlike a conversion, it leaves a NaN signalling.
func widenFloat(bits uint32) uint64 {
	if f := math.Float32frombits(bits); f == f {
		return math.Float64bits(float64(f))
	}
	return uint64(bits>>31)<<63 | 0x7ff<<52 | uint64(bits&0x7fffff)<<29
}

// float prints a double in decimal if six places are exact, as LLVM does.
func (p *Printer) float(bits uint64) {
	value := math.Float64frombits(bits)
	decimal := strconv.FormatFloat(value, 'e', 6, 64)
	if back, _ := strconv.ParseFloat(decimal, 64); back == value && !math.IsInf(value, 0) {
		p.text(decimal)
		return
	}
	p.text("0x")
	p.hex(bits, 16, true)
}

func (p *Printer) fence(m *mir.Mem) {
	scopes := p.pasted.scopes
	if scopes == nil {
		if p.f.IR == nil {
			p.scopes, p.module = scopeNumbering(""), nil
		} else if p.module != p.f.IR.Module {
			p.scopes, p.module = scopeNumbering(p.f.IR.Module.Source), p.f.IR.Module
		}
		scopes = p.scopes
	}
	p.text(", ")
	p.number(int(m.Ordering))
	p.text(", ")
	p.number(slices.Index(scopes, scopeName(m)))
}

// In MIR a flag word comes before each operand of inline assembly. These are the words for one operand.
const (
	asmUse          = 9
	asmDef          = 10
	asmEarlyClobber = 11
	asmClobber      = 12
	asmImmediate    = 13
	// A tied use has this bit, and from bit 16 the number of its output.
	asmTied = 1 << 31
)

func (p *Printer) inlineAsm(in *mir.Instr) {
	p.out = appendQuoted(append(p.out, ", &"...), p.f.NameOf(in.Ops[0]))
	p.out = appendInt(append(p.out, ", "...), in.Ops[1].Imm)
	for i := 2; i < len(in.Ops); i++ {
		word, o := int64(asmUse), in.Ops[i]
		switch {
		case o.Kind != mir.KindReg:
			word = asmImmediate
		case o.Imm != 0:
			// With the flag words, the output is twice as far along.
			output := o.Imm - 3
			word, o.Imm = asmTied|output<<16|asmUse, 2*output+4
		case o.IsDef() && o.IsImplicit():
			word = asmClobber
		case o.Flags&mir.FlagEarlyClobber != 0:
			word = asmEarlyClobber
		case o.IsDef():
			word = asmDef
		case o.IsImplicit():
			word = 0
		}
		if word != 0 {
			p.out = appendInt(append(p.out, ", "...), word)
		}
		if p.text(", "); o.Kind == mir.KindReg {
			p.register(o, false, true)
		} else {
			p.operand(in, i)
		}
	}
}

func (p *Printer) mem(m *mir.Mem) {
	if m.Text != 0 {
		p.text(" :: ", p.f.Strings[m.Text])
		return
	}
	if m.Flags&(mir.MemLoad|mir.MemStore) == 0 {
		return
	}
	p.text(" :: (")
	for _, known := range memFlagNames {
		if m.Flags&known.flag != 0 {
			p.text(known.name, " ")
		}
	}
	if scope := scopeName(m); scope != "" && m.Ordering != mir.NotAtomic {
		p.text(`syncscope("`, scope, `") `)
	}
	for _, ordering := range [...]mir.Ordering{m.Ordering, m.Failure} {
		if ordering != mir.NotAtomic {
			p.text(orderingNames[ordering], " ")
		}
	}
	if m.Size == 0 {
		p.text("unknown-size")
	} else {
		p.out = append(appendInt(append(p.out, "(s"...), 8*m.Size), ')')
	}
	if m.Align != m.Size || m.Size == 0 {
		p.out = appendInt(append(p.out, ", align "...), max(m.Align, 1))
	}
	if m.Space != 0 {
		p.out = appendInt(append(p.out, ", addrspace "...), m.Space)
	}
	p.text(")")
}
