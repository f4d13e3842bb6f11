package translate

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// assemblyCall gathers the operands of an INLINEASM.
type assemblyCall struct {
	operands, clobbers []mir.Operand
	fixed              []transfer
	flags              int64
}

// The flags of INLINEASM, as in LLVM's MIR.
const (
	asmSideEffect = 1
	asmMemory     = 8 | 16
)

func (p *Pass) inlineAssembly(in *ir.Inst, asm *ir.InlineAsm, args []ir.Value) []mir.Reg {
	results := p.leafTypes(in.Type)
	var call assemblyCall
	if asm.SideEffect {
		call.flags = asmSideEffect
	}
	outputs := 0
	for constraint := range strings.SplitSeq(asm.Constraints, ",") {
		switch constraint = strings.Replace(constraint, "${", "{", 1); {
		case constraint == "" || constraint == "!i":
		case constraint[0] == '~':
			p.clobber(&call, constraint[1:])
		case constraint[0] == '=' && outputs < len(results) && outputs == len(call.operands):
			call.operands = append(call.operands, p.assemblyOutput(constraint[1:], results[outputs]))
			outputs++
		case constraint[0] != '=' && len(args) > 0:
			call.operands = append(call.operands, p.assemblyInput(&call, constraint, args[0]))
			args = args[1:]
		default:
			p.badConstraint(constraint)
		}
	}
	if outputs != len(results) || len(args) != 0 {
		diag.Fail(p.Pos, "the constraints %q do not match the operands of the inline assembly", asm.Constraints)
	}
	p.send(call.fixed)
	instr := p.Emit(isa.INLINEASM, mir.Indexed(mir.KindText, p.F.Intern(asm.Text), 0), mir.Imm(call.flags))
	p.F.AddOps(instr, append(call.operands, call.clobbers...)...)

	regs := make([]mir.Reg, len(results))
	for i, t := range results {
		regs[i] = p.Value(isa.COPY, p.carrier(t, p.F.BankOf(call.operands[i].Reg)), call.operands[i].Reg)
	}
	for i, t := range results {
		if p.F.TypeOf(regs[i]).Bits() > t.Bits() {
			regs[i] = p.resize(isa.G_ANYEXT, t.Bits(), p.cast(mir.Scalar(32*t.Dwords()), regs[i]))
		}
		regs[i] = p.cast(t, regs[i])
	}
	return regs
}

func (p *Pass) badConstraint(constraint string) {
	p.unsupported("the inline assembly constraint " + strconv.Quote(constraint) + " with this operand")
}

// carrier returns the type in which a value is in registers. A boolean in SGPRs is a lane mask.
func (p *Pass) carrier(t mir.Type, bank mir.Bank) mir.Type {
	if t == mir.S1 && bank.IsScalar() {
		return t
	}
	if t.Dwords() > 32 {
		p.unsupported("an inline assembly operand of over 32 dwords")
	}
	return mir.Dwords(t.Dwords())
}

// constrained returns a register for a value that satisfies a constraint: a physical one if it is named.
func (p *Pass) constrained(constraint string, t mir.Type) mir.Reg {
	if r := p.namedRegister(constraint); r != 0 {
		if t == mir.S1 && p.F.BankOf(r).IsScalar() {
			return r
		}
		if r.Dwords() != t.Dwords() && r.Dwords() != 1 {
			p.badConstraint(constraint)
		}
		return r.Part(0, t.Dwords())
	}
	var bank mir.Bank
	if len(constraint) == len("{v}") {
		constraint = strings.Trim(constraint, "{}")
	}
	switch classes, _, _ := strings.Cut(constraint, "{"); {
	case strings.Contains(classes, "*"):
		p.badConstraint(constraint)
	case classes == "a" && p.t.Has(target.AGPRs):
		bank = mir.AGPR
	case classes == "^VA" || strings.ContainsAny(classes, "vX"):
		bank = mir.VGPR
	case strings.ContainsAny(classes, "sr"):
		bank = mir.SGPR
	default:
		p.badConstraint(constraint)
	}
	info := mir.RegInfo{Type: p.carrier(t, bank), Bank: bank, Dwords: uint8(t.Dwords())}
	if info.Type == mir.S1 {
		info.Bank, info.Dwords = mir.LaneMask, uint8(p.t.MaskDwords())
	}
	return p.F.NewReg(info)
}

func (p *Pass) assemblyOutput(constraint string, t mir.Type) mir.Operand {
	rest, early := strings.CutPrefix(constraint, "&")
	o := mir.Def(p.constrained(rest, t))
	if early {
		o.Flags |= mir.FlagEarlyClobber
	}
	return o
}

func (p *Pass) assemblyInput(call *assemblyCall, constraint string, v ir.Value) mir.Operand {
	if strings.ContainsAny(constraint, "inIJABCX") && !strings.ContainsAny(constraint, "{V") && v.IsConst() {
		if o, ok := p.assemblyConstant(p.module.Const(v)); ok {
			return o
		}
	}
	x := p.reg(v)
	t := p.F.TypeOf(x)
	var o mir.Operand
	if output, err := strconv.Atoi(constraint); err != nil {
		o.Reg = p.constrained(constraint, t)
	} else if output < 0 || output >= len(call.operands) || !call.operands[output].IsDef() {
		p.badConstraint(constraint)
	} else if o.Reg = call.operands[output].Reg; o.Reg.IsVirtual() {
		if p.F.TypeOf(o.Reg).Dwords() != t.Dwords() {
			p.badConstraint(constraint)
		}
		o = mir.TiedUse(p.F.NewLike(o.Reg), 2+output)
	}
	carrier := p.carrier(t, p.F.BankOf(o.Reg))
	if carrier.Bits() > t.Bits() {
		x = p.resize(isa.G_ANYEXT, carrier.Bits(), p.cast(mir.Scalar(t.Bits()), x))
	}
	if x = p.cast(carrier, x); o.Reg.IsVirtual() {
		p.Copy(o.Reg, mir.Use(x))
	} else {
		call.fixed = append(call.fixed, transfer{x, o.Reg})
	}
	return o
}

func (p *Pass) assemblyConstant(c *ir.Const) (mir.Operand, bool) {
	bits := int(p.module.Bits(c.Type))
	switch {
	case c.Kind == ir.ConstGlobal || c.Kind == ir.ConstFunction:
		return p.symbol(p.module.SymbolOf(c).Name), true
	case bits > 64:
	case c.Kind <= ir.ConstZero && bits > 1:
		return mir.Imm(mir.SignExtend(int64(c.Bits), bits)), true
	case c.Kind <= ir.ConstZero:
		return mir.Imm(int64(c.Bits)), true
	case c.Kind == ir.ConstAggregate && bits == 32 && p.module.Type(c.Type).Len == 2:
		return mir.Imm(int64(int32(p.module.Element(c, 0).Bits | p.module.Element(c, 1).Bits<<16))), true
	}
	return mir.Operand{}, false
}

// clobber passes over names that are no register of the target, as front ends add those of the host.
func (p *Pass) clobber(call *assemblyCall, constraint string) {
	if constraint == "{memory}" {
		call.flags |= asmMemory
	} else if r := p.namedRegister(constraint); r != 0 {
		o := mir.ImplicitDef(r)
		o.Flags |= mir.FlagEarlyClobber | mir.FlagDead
		call.clobbers = append(call.clobbers, o)
	}
}

var specialRegisters = [...]struct {
	name string
	reg  mir.Reg
}{
	{"vcc", mir.VCC}, {"vcc_lo", mir.VCCLo}, {"vcc_hi", mir.VCCLo + 1}, {"m0", mir.M0}, {"scc", mir.SCC},
	{"exec", mir.EXEC}, {"exec_lo", mir.EXECLo}, {"exec_hi", mir.EXECHi}, {"flat_scratch", mir.FlatScratch},
	{"flat_scratch_lo", mir.FlatScratchLo}, {"flat_scratch_hi", mir.FlatScratchLo + 1},
}

// namedRegister reads "{v7}", "{s[4:5]}" or "{vcc}". It returns 0 for anything else.
func (p *Pass) namedRegister(constraint string) mir.Reg {
	name, braced := strings.CutPrefix(strings.ToLower(strings.TrimSuffix(constraint, "}")), "{")
	if !braced || name == "" {
		return 0
	}
	for _, special := range specialRegisters {
		if special.name == name {
			return special.reg
		}
	}
	from, to, isRange := strings.Cut(strings.Trim(strings.TrimPrefix(name[1:], "gpr"), "[]"), ":")
	if !isRange {
		to = from
	}
	first, err1 := strconv.ParseUint(from, 10, 8)
	last, err2 := strconv.ParseUint(to, 10, 8)
	if err1 != nil || err2 != nil || last < first || last-first >= 32 {
		return 0
	}
	switch dwords := int(last-first) + 1; {
	case name[0] == 'v':
		return mir.VGPRs(int(first), dwords)
	case name[0] == 'a' && p.t.Has(target.AGPRs):
		return mir.Physical(mir.FirstAGPR+mir.Unit(first), dwords)
	case name[0] == 's' && mir.Unit(last) < mir.UnitVCC:
		return mir.SGPRs(int(first), dwords)
	}
	return 0
}
