package emit

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

func (p *Printer) pseudo(in *mir.Instr) {
	switch in.Op {
	case isa.SI_CALL:
		p.put("\ts_swappc_b64 ")
		p.register(in.Reg(0))
		p.put(", ")
		p.register(in.Reg(1))
	case isa.SI_TCRETURN:
		p.put("\ts_setpc_b64 ")
		p.register(in.Reg(0))
	case isa.SI_RETURN:
		p.put("\ts_setpc_b64 s[30:31]")
	case isa.SI_RETURN_TO_EPILOG:
		p.put("\t; return to shader part epilog")
	case isa.WAVE_BARRIER:
		p.put("\t; wave barrier")
	case isa.SCHED_BARRIER, isa.SCHED_GROUP_BARRIER, isa.IGLP_OPT:
		p.str("\t; ", strings.ToLower(in.Op.String()), " mask(")
		p.hex(uint64(uint32(in.Ops[0].Imm)))
		p.char(')')
	case isa.INLINEASM:
		p.inlineAssembly(in)
	case isa.OPAQUE:
		diag.Fail(in.Pos, "the instruction %s cannot be printed as assembly", p.f.Strings[in.Aux])
	default:
		diag.Fail(in.Pos, "%s is left after the passes that replace it, and has no assembly", in.Op)
	}
	p.char('\n')
}

func (p *Printer) inlineAssembly(in *mir.Instr) {
	p.put("\t;;#ASMSTART\n")
	rest := p.f.NameOf(in.Ops[0])
	if rest != "" {
		p.char('\t')
		for rest != "" {
			plain, reference, found := strings.Cut(rest, "$")
			p.put(plain)
			if rest = ""; found {
				rest = p.assemblyReference(in, reference)
			}
		}
		p.char('\n')
	}
	p.put("\t;;#ASMEND")
}

// assemblyReference prints what follows a $ in inline assembly, and returns the text after it.
func (p *Printer) assemblyReference(in *mir.Instr, reference string) string {
	if rest, ok := strings.CutPrefix(reference, "$"); ok {
		p.char('$')
		return rest
	}
	rest := strings.TrimLeft(reference, "0123456789")
	name := reference[:len(reference)-len(rest)]
	if braced, ok := strings.CutPrefix(reference, "{"); ok {
		name, rest, _ = strings.Cut(braced, "}")
	}
	switch name {
	case ":uid":
		p.dec(int64(p.code.number)<<24 + int64(in.ID))
		return rest
	case ":comment":
		p.char(';')
		return rest
	case ":private":
		p.put(".L")
		return rest
	}
	digits, modifier, _ := strings.Cut(name, ":")
	index, err := strconv.Atoi(digits)
	if err != nil || index < 0 || index+2 >= len(in.Ops) {
		diag.Fail(in.Pos, "the inline assembly refers to $%s, which is not one of its operands", name)
	}
	switch o := in.Ops[index+2]; {
	case o.Kind == mir.KindReg:
		p.register(o.Reg)
	case o.Kind == mir.KindSymbol:
		p.symbol(o)
	case modifier == "n":
		p.dec(-o.Imm)
	case modifier == "c" || o.Imm >= -16 && o.Imm <= 64:
		p.dec(o.Imm)
	case o.Imm == int64(int32(o.Imm)):
		p.hex(uint64(uint32(o.Imm)))
	default:
		p.hex(uint64(o.Imm))
	}
	return rest
}
