// Package codesize gives the bytes that an allocated instruction assembles to. The figure is exact
// except for inline assembly, for which it is an upper bound.
package codesize

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

const longestInstruction = 20

// Of returns the size of an instruction. The halves of a VOPD pair add up to the size of the pair.
func Of(f *mir.Func, in *mir.Instr) int {
	d := in.Op.Desc()
	switch d.Encoding {
	case isa.Pseudo:
		return ofPseudo(f, in)
	case isa.SOPP:
		return 4
	case isa.SMEM:
		if !f.Target.Has(target.GFX8Insts) && in.Op.Form() != isa.FormImmCI {
			return 4
		}
		return 8
	case isa.LDSDIR:
		return 4
	case isa.VINTRP:
		if d.Index(isa.High) < 0 {
			return 4
		}
		return 8
	case isa.SOP1, isa.SOP2, isa.SOPK, isa.SOPC, isa.VOP1, isa.VOP2, isa.VOPC:
		if form := in.Op.Form(); form == isa.FormDPP || form == isa.FormDPP8 || form == isa.FormSDWA {
			return 8
		}
		if IsSecondOfPair(in) && HasLiteral(f, in.Prev) {
			return 4
		}
		return 4 + literalSize(f, in)
	case isa.VOP3, isa.VOP3P:
		switch {
		case in.Op.Form() == isa.FormE64DPP:
			return 12
		case d.Index(isa.ScaleA) >= 0:
			return 16
		case (in.Op == isa.V_READLANE_B32 || in.Op == isa.V_WRITELANE_B32) && !f.Target.Has(target.GFX8Insts):
			return 4
		}
		return 8 + literalSize(f, in)
	}
	if d.Encoding.IsVMEM() && f.Target.Has(target.GFX12Insts) || HasAddressList(f.Target, d) {
		return 12
	}
	return 8
}

// HasAddressList reports whether an image instruction names the parts of its address one by one.
func HasAddressList(t *target.Target, d *isa.Desc) bool {
	return d.Encoding == isa.MIMG && (t.Has(target.GFX12Insts) || d.Event == isa.RayEvent && t.Has(target.GFX11Insts))
}

// IsSecondOfPair reports whether an instruction, which may be nil, is the second half of a VOPD pair.
func IsSecondOfPair(in *mir.Instr) bool {
	return in != nil && in.Flags&mir.Bundled != 0 && in.Op.Has(isa.DualY) && in.Prev != nil && in.Prev.Op.Has(isa.DualX)
}

func literalSize(f *mir.Func, in *mir.Instr) int {
	if HasLiteral(f, in) {
		return 4
	}
	return 0
}

// HasLiteral reports whether a dword with a constant follows an ALU instruction.
func HasLiteral(f *mir.Func, in *mir.Instr) bool {
	for i, o := range in.Op.Desc().Operands {
		if o.Files&isa.Literal == 0 || in.Ops[i].Kind == mir.KindReg {
			continue
		}
		if in.Ops[i].Kind != mir.KindImm || o.Files&isa.Inline == 0 || !isa.IsInline(f.Target, o.Type, in.Ops[i].Imm) {
			return true
		}
	}
	return false
}

func ofPseudo(f *mir.Func, in *mir.Instr) int {
	switch in.Op {
	case isa.SI_CALL, isa.SI_TCRETURN, isa.SI_RETURN:
		return 4
	case isa.INLINEASM:
		return ofAssembly(f.NameOf(in.Ops[0]))
	}
	return 0
}

func ofAssembly(text string) int {
	size := 0
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, ";")
		line = strings.TrimSpace(line)
		if count, ok := strings.CutPrefix(line, ".space "); ok {
			bytes, _ := strconv.ParseUint(strings.TrimSpace(count), 0, 30)
			size += int(bytes)
		} else if line != "" {
			size += longestInstruction
		}
	}
	return size
}
