package asm

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

// opcode is what the instruction table says of a mnemonic.
type opcode struct {
	name string
	// size is in bytes, and leaves out a literal.
	size         int
	takesLiteral bool
	problem      string
}

func (p *parser) opcodeOf(mnemonic string) opcode {
	op, known := p.opcodes[mnemonic]
	if !known {
		op = p.resolve(mnemonic)
		p.opcodes[mnemonic] = op
	}
	return op
}

func (p *parser) resolve(mnemonic string) opcode {
	t := p.target()
	if p.mnemonics == nil {
		p.mnemonics = isa.Mnemonics(t)
	}
	stem := mnemonic
	for _, suffix := range [...]string{"_dpp", "_sdwa", "_e32", "_e64"} {
		stem = strings.TrimSuffix(stem, suffix)
	}
	single, isDual := strings.CutPrefix(stem, "v_dual_")
	if isDual {
		stem = "v_" + single
	}
	if strings.HasSuffix(stem, "16") && t.Is(target.GFX9) {
		stem = strings.Replace(stem, "_legacy", "", 1) // gfx8's encoding, which clears the high half
	}
	forms := p.mnemonics[stem]
	if len(forms) == 0 {
		return opcode{size: 4, problem: "the emulator knows no instruction " + stem + " on " + t.Name}
	}
	op := opcode{name: baseName(forms[0]), size: 8}
	switch encoding := forms[0].Desc().Encoding; encoding {
	case isa.MIMG:
		op.problem = "image sampling, image access and ray tracing are not emulated"
	case isa.VINTRP, isa.VINTERP, isa.LDSDIR:
		op.problem = "interpolation is not emulated"
	case isa.SOPK, isa.SOPP:
		if op.name != "s_setreg_imm32_b32" {
			op.size = 4
		}
	case isa.SMEM:
		if t.SMEMOffsetUnit() == 4 {
			op.size = 4
		}
	default:
		op.takesLiteral = encoding.IsSALU() || encoding.IsVALU()
		short := encoding == isa.VOP1 || encoding == isa.VOP2
		if encoding.IsSALU() || strings.HasSuffix(mnemonic, "_e32") || short && mnemonic == stem {
			op.size = 4
		}
	}
	return op
}

// baseName returns an opcode's name without the parts that choose an encoding or a generation's twin.
func baseName(op isa.Op) string {
	name := op.Base().String()
	if at := strings.IndexAny(name, "abcdefghijklmnopqrstuvwxyz"); at > 0 {
		name = name[:at-1]
	}
	if strings.HasPrefix(name, "EXP") {
		return "exp"
	}
	for _, suffix := range [...]string{"_IMM", "_OFFSET", "_TFE", "_LDS", "_OP_SEL"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return strings.ToLower(name)
}
