package frame

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func frameOperand(in *mir.Instr) int {
	for i, o := range in.Ops {
		if o.Kind == mir.KindFrame {
			return i
		}
	}
	return -1
}

// replaceFrameOperands goes through each block backwards, to know where SCC must be kept.
func (p *Pass) replaceFrameOperands() {
	for _, b := range p.f.Blocks {
		keepSCC := false
		for in := b.Last; in != nil; {
			prev, next := in.Prev, in.Next
			keepSCC = in.Reads(mir.SCC) || keepSCC && !in.Writes(mir.SCC)
			if i := frameOperand(in); i >= 0 {
				p.replace(in, i, keepSCC)
				for made := b.Following(prev); made != next; made = made.Next {
					p.note(made)
				}
			}
			in = prev
		}
	}
}

func (p *Pass) replace(in *mir.Instr, i int, keepSCC bool) {
	base := p.base
	switch p.f.Frame[in.Ops[i].Index()].Kind {
	case mir.IncomingArgument:
		base = p.incomingBase()
	case mir.OutgoingArgument:
		base = mir.StackPointer
	}
	switch encoding := in.Op.Desc().Encoding; {
	case encoding == isa.SCRATCH || encoding == isa.MUBUF && i == in.Op.Index(isa.VAddr):
		p.foldAddress(in, i, base, keepSCC)
	case in.Op == isa.S_MOV_B32 || in.Op == isa.V_MOV_B32_e32:
		p.materialize(in, base, keepSCC)
	default:
		p.f.Unsupported(in.Pos, "a frame object as an operand of "+in.Op.String())
	}
}

func (p *Pass) offsetOf(o mir.Operand) int64 {
	return int64(p.f.Frame[o.Index()].Offset) + int64(o.Offset())
}

// materialize turns a move of a frame object's address into code that computes the pointer.
func (p *Pass) materialize(in *mir.Instr, base mir.Reg, keepSCC bool) {
	b, dst, offset := p.f.Before(in), in.Dst(), p.offsetOf(in.Ops[1])
	shift := int64(bits.TrailingZeros64(uint64(p.scale)))
	switch {
	case base == 0:
		in.Ops[1] = mir.Imm(offset)
		return
	case shift == 0 && offset == 0:
		in.Ops[1] = mir.Use(base)
		return
	case in.Op == isa.S_MOV_B32:
		p.scalarAddress(&b, dst, base, shift, offset, keepSCC)
	case shift == 0 && (p.f.Target.Has(target.VOP3Literal) || isa.IsInline(p.f.Target, isa.I32, offset)):
		b.Machine(isa.V_ADD_U32_e64, mir.Def(dst), mir.Imm(offset), mir.Use(base))
	case shift != 0 && (offset == 0 || p.f.Target.Has(target.AddNoCarry)):
		b.Machine(isa.V_LSHRREV_B32_e64, mir.Def(dst), mir.Imm(shift), mir.Use(base))
		if offset != 0 {
			b.Machine(isa.V_ADD_U32_e32, mir.Def(dst), mir.Imm(offset), mir.Use(dst))
		}
	default:
		p.scalarAddress(&b, p.f.Spare.Scalar, base, shift, offset, keepSCC)
		in.Ops[1] = mir.Use(p.f.Spare.Scalar)
		return
	}
	in.Remove()
}

// scalarAddress computes (base >> shift) + offset. A live SCC rides in the result's lowest bit meanwhile.
func (p *Pass) scalarAddress(b *mir.Builder, dst, base mir.Reg, shift, offset int64, keepSCC bool) {
	def, use := mir.Def(dst), mir.Use(dst)
	switch {
	case base == 0:
		b.Machine(isa.S_MOV_B32, def, mir.Imm(offset))
	case keepSCC:
		b.Machine(isa.S_CSELECT_B32, def, mir.Imm(1<<shift), mir.Imm(0))
		b.Machine(isa.S_ADD_I32, def, use, mir.Use(base))
		p.scalarAddress(b, dst, dst, shift, offset&^1, false)
		b.Machine(isa.S_BITCMP1_B32, use, mir.Imm(0))
		b.Machine([...]isa.Op{isa.S_BITSET0_B32, isa.S_BITSET1_B32}[offset&1], def, mir.Imm(0), use)
	default:
		if shift != 0 {
			b.Machine(isa.S_LSHR_B32, def, mir.Use(base), mir.Imm(shift))
			base = dst
		}
		if offset != 0 || base != dst {
			b.Machine(isa.S_ADD_I32, def, mir.Use(base), mir.Imm(offset))
		}
	}
}

// foldAddress makes a stack access take a frame object's address as a scalar base and an offset.
func (p *Pass) foldAddress(in *mir.Instr, i int, base mir.Reg, keepSCC bool) {
	t, b := p.f.Target, p.f.Before(in)
	isBuffer := in.Op.Desc().Encoding == isa.MUBUF
	offsets := t.ScratchOffsets()
	if isBuffer {
		offsets = t.BufferOffsets()
	}
	offset, rest := offsets.Split(p.offsetOf(in.Ops[i]) + in.Field(isa.Offset))
	indexed := in.Op.Form() == isa.FormSVS
	if indexed && i != in.Op.Index(isa.SAddr) {
		p.f.Unsupported(in.Pos, "a frame object as the vector address of "+in.Op.String())
	}
	if rest != 0 || base == 0 && !isBuffer && !indexed && !t.Has(target.ScratchSTMode) {
		p.scalarAddress(&b, p.f.Spare.Scalar, base, 0, rest*p.scale, keepSCC)
		base = p.f.Spare.Scalar
	}
	switch {
	case isBuffer:
		p.f.Reform(in, in.Op.In(isa.FormOffset))
		if base != 0 {
			*in.Operand(isa.SOffset) = mir.Use(base)
		}
	case base == 0 && indexed:
		p.f.Reform(in, in.Op.In(isa.FormPlain))
	case base == 0:
		p.f.Reform(in, in.Op.In(isa.FormST))
	default:
		if !indexed {
			p.f.Reform(in, in.Op.In(isa.FormSAddr))
		}
		*in.Operand(isa.SAddr) = mir.Use(base)
	}
	in.Set(isa.Offset, offset)
}
