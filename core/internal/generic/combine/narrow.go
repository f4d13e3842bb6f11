package combine

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// narrow finds the 32-bit operations that the target has beyond the IR's.
func (p *Late) narrow(in *mir.Instr) mir.Reg {
	switch in.Op {
	case isa.G_TRUNC:
		if r := p.lowOfWide(in.Reg(1)); r != 0 || p.Type(in.Reg(1)) != mir.S64 {
			return r
		}
		return p.low(in.Reg(1))
	case isa.G_AND:
		return p.maskedField(in.Reg(1), in.Reg(2))
	case isa.G_LSHR, isa.G_ASHR:
		return p.shiftedField(in)
	case isa.G_SEXT_INREG:
		return p.signedField(in.Reg(1), int(in.Ops[2].Imm))
	case isa.G_ZEXT, isa.G_SEXT:
		if source := p.Def(in.Reg(1), isa.G_TRUNC); source != nil && p.Type(in.Reg(1)) == mir.S16 && p.Type(source.Reg(1)) == mir.S32 {
			if in.Op == isa.G_ZEXT {
				return p.With(isa.G_AND, source.Reg(1), 0xffff)
			}
			return p.OpOf(isa.G_SEXT_INREG, mir.S32, source.Ops[1], mir.Imm(16))
		}
	case isa.G_OR:
		if r := p.funnel(in.Reg(1), in.Reg(2)); r != 0 {
			return r
		}
		return p.funnel(in.Reg(2), in.Reg(1))
	case isa.G_SELECT:
		return p.selection(in)
	case isa.G_MUL:
		return p.byShifts(in.Reg(1), in.Reg(2))
	case isa.G_ZEXTLOAD, isa.G_SEXTLOAD:
		return p.widenLoad(in)
	}
	return 0
}

// shiftOf returns the operand and the amount of a shift by a constant, or 0.
func (p *Late) shiftOf(r mir.Reg, op isa.Op) (mir.Reg, int) {
	if def := p.Def(r, op); def != nil {
		if n, ok := p.ConstOf(def.Reg(2)); ok && n > 0 && n < 32 {
			return def.Reg(1), int(n)
		}
	}
	return 0, 0
}

func (p *Late) rightShiftOf(r mir.Reg) (mir.Reg, int) {
	if x, n := p.shiftOf(r, isa.G_LSHR); x != 0 {
		return x, n
	}
	return p.shiftOf(r, isa.G_ASHR)
}

func (p *Late) field(op isa.Op, x mir.Reg, offset, width int) mir.Reg {
	switch {
	case offset+width == 32 && op == isa.G_UBFX:
		return p.Shift(isa.G_LSHR, x, offset)
	case offset+width == 32:
		return p.Shift(isa.G_ASHR, x, offset)
	case offset == 0 && op == isa.G_UBFX:
		return p.With(isa.G_AND, x, 1<<width-1)
	case offset == 0:
		return p.OpOf(isa.G_SEXT_INREG, mir.S32, mir.Use(x), mir.Imm(int64(width)))
	}
	return p.Op(op, mir.S32, x, p.Int(offset), p.Int(width))
}

func (p *Late) maskedField(shifted, mask mir.Reg) mir.Reg {
	m, ok := p.UnsignedOf(mask)
	if !ok {
		return 0
	}
	if signed := p.Def(shifted, isa.G_SEXT_INREG); signed != nil && bits.Len64(m) <= int(signed.Ops[2].Imm) {
		return p.Same(isa.G_AND, signed.Reg(1), mask)
	}
	x, n := p.rightShiftOf(shifted)
	if x == 0 || m&(m+1) != 0 || n+bits.Len64(m) > 32 {
		return 0
	}
	return p.field(isa.G_UBFX, x, n, bits.Len64(m))
}

func (p *Late) shiftedField(in *mir.Instr) mir.Reg {
	op := isa.G_UBFX
	if in.Op == isa.G_ASHR {
		op = isa.G_SBFX
	}
	n, ok := p.ConstOf(in.Reg(2))
	def := p.F.DefOf(in.Reg(1))
	if !ok || n <= 0 || n > 31 || def == nil {
		return 0
	}
	switch def.Op {
	case isa.G_SHL:
		if x, left := p.shiftOf(in.Reg(1), isa.G_SHL); x != 0 && left <= int(n) {
			return p.field(op, x, int(n)-left, 32-int(n))
		}
	case isa.G_AND:
		if m, ok := p.UnsignedOf(def.Reg(2)); ok && op == isa.G_UBFX && m>>n&(m>>n+1) == 0 && m>>n != 0 {
			return p.field(op, def.Reg(1), int(n), bits.Len64(m>>n))
		}
	case isa.G_SEXT_INREG:
		if width := def.Ops[2].Imm; op == isa.G_SBFX && n < width {
			return p.field(op, def.Reg(1), int(n), int(width-n))
		}
	}
	return 0
}

func (p *Late) signedField(x mir.Reg, width int) mir.Reg {
	if source, n := p.rightShiftOf(x); source != 0 && n+width <= 32 {
		return p.field(isa.G_SBFX, source, n, width)
	}
	if def := p.Def(x, isa.G_UBFX); def != nil {
		offset, _ := p.ConstOf(def.Reg(2))
		if has, _ := p.ConstOf(def.Reg(3)); int(has) >= width {
			return p.field(isa.G_SBFX, def.Reg(1), int(offset), width)
		}
	}
	if def := p.Def(x, isa.G_AND); def != nil {
		if m, ok := p.ConstOf(def.Reg(2)); ok && ^m&(1<<width-1) == 0 {
			return p.field(isa.G_SBFX, def.Reg(1), 0, width)
		}
	}
	return 0
}

// funnel finds a rotation, or the bits that lie across two registers.
func (p *Late) funnel(left, right mir.Reg) mir.Reg {
	high, up := p.shiftOf(left, isa.G_SHL)
	low, down := p.shiftOf(right, isa.G_LSHR)
	if high == 0 || low == 0 || up+down != 32 {
		return 0
	}
	return p.Same(isa.G_FSHR, high, low, p.Int(down))
}

// selection finds the selects that are another operation.
func (p *Late) selection(in *mir.Instr) mir.Reg {
	compare, x, y := p.Def(in.Reg(1), isa.G_ICMP), in.Reg(2), in.Reg(3)
	switch {
	case p.IsConst(x, 1) && p.IsConst(y, 0):
		return p.Op(isa.G_ZEXT, mir.S32, in.Reg(1))
	case p.IsConst(x, -1) && p.IsConst(y, 0):
		return p.Op(isa.G_SEXT, mir.S32, in.Reg(1))
	case compare == nil:
		return 0
	case compare.Predicate() <= mir.NE:
		return p.bitSearch(compare, x, y)
	}
	return p.extremum(compare, x, y)
}

// extremum finds a minimum or a maximum that is written as a select.
func (p *Late) extremum(compare *mir.Instr, x, y mir.Reg) mir.Reg {
	predicate := compare.Predicate()
	if compare.Reg(2) == y && compare.Reg(3) == x {
		predicate = predicate.Swapped()
	} else if compare.Reg(2) != x || compare.Reg(3) != y {
		return 0
	}
	return p.Same([...]isa.Op{isa.G_UMAX, isa.G_UMIN, isa.G_SMAX, isa.G_SMIN}[(predicate-mir.UGT)/2], x, y)
}

// bitSearch drops a select that gives -1 for a search in zero, as the instruction does itself.
func (p *Late) bitSearch(compare *mir.Instr, ifZero, otherwise mir.Reg) mir.Reg {
	if compare.Predicate() == mir.NE {
		ifZero, otherwise = otherwise, ifZero
	}
	search := p.F.DefOf(otherwise)
	if (search.Is(isa.G_AMDGPU_FFBH_U32) || search.Is(isa.G_AMDGPU_FFBL_B32)) && search.Reg(1) == compare.Reg(2) &&
		p.IsConst(compare.Reg(3), 0) && p.IsConst(ifZero, -1) {
		return otherwise
	}
	return 0
}

// byShifts multiplies by one more than a power of two with a single shift-and-add, which runs at full rate.
func (p *Late) byShifts(x, factor mir.Reg) mir.Reg {
	v, ok := p.UnsignedOf(factor)
	if !ok || bits.OnesCount64(v-1) != 1 || v > 17 || !p.F.Target.Has(target.GFX9Insts) || p.Known.Signed(x) <= 24 {
		return 0
	}
	return p.Same(isa.G_ADD, p.Shift(isa.G_SHL, x, bits.TrailingZeros64(v-1)), x)
}

// widenLoad reads a byte or a short of constant memory as part of its dword, as the scalar unit can.
func (p *Late) widenLoad(in *mir.Instr) mir.Reg {
	m, address := in.Mem, in.Reg(1)
	if m.Space != target.ConstantSpace || !m.IsSimple() || p.F.Target.Has(target.ScalarSubwordLoads) {
		return 0
	}
	// Pointers that arrive whole in SGPRs are the ABI's, and aligned.
	base, offset := p.F.BaseAndOffset(address)
	if arrival := p.Def(base, isa.COPY); !arrival.IsArrival() || p.F.BankOf(arrival.Reg(1)) != mir.SGPR {
		if offset = 0; m.Align < 4 {
			return 0
		}
	}
	skipped := int(offset & 3)
	if skipped+int(m.Size) > 4 {
		return 0
	}
	dword := p.Value(isa.G_LOAD, mir.S32, p.Same(isa.G_PTR_ADD, address, p.Const(mir.S64, -int64(skipped))))
	wider := p.F.MemPart(m, -skipped, 4)
	wider.Align, wider.TBAA = max(wider.Align, 4), 0
	p.F.DefOf(dword).Mem = wider
	op := isa.G_UBFX
	if in.Op == isa.G_SEXTLOAD {
		op = isa.G_SBFX
	}
	return p.field(op, dword, 8*skipped, 8*int(m.Size))
}
