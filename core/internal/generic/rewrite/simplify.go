package rewrite

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/analysis/knownbits"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// simplify returns a simpler equal of an instruction's one result, or 0. It may also put the instruction
// in its usual form, or replace one with several results itself. What it makes of legal instructions is legal.
func (b *Builder) simplify(in *mir.Instr) mir.Reg {
	switch {
	case in.Op == isa.COPY:
		return b.simplifyCopy(in)
	case !in.Op.IsGeneric() || len(in.Ops) < 2 || !in.Ops[0].IsDef():
		return 0
	}
	switch in.Op {
	case isa.G_PHI:
		return b.simplifyPhi(in)
	case isa.G_SELECT:
		return b.simplifySelect(in)
	case isa.G_ICMP:
		return b.simplifyCompare(in)
	case isa.G_FCMP:
		if _, ok := b.ConstOf(in.Reg(2)); ok {
			swapCompare(in)
		}
		if p := in.Predicate(); (p == mir.FalseF || p == mir.TrueF) && b.Type(in.Dst()) == mir.S1 {
			return b.truth(p == mir.TrueF)
		}
		return 0
	case isa.G_UNMERGE_VALUES:
		b.simplifySplit(in)
		return 0
	case isa.G_UADDO, isa.G_USUBO, isa.G_UADDE, isa.G_USUBE:
		b.simplifyCarry(in)
		return 0
	case isa.G_MERGE_VALUES, isa.G_BUILD_VECTOR, isa.G_CONCAT_VECTORS:
		return b.simplifyJoin(in)
	}
	if !in.Ops[1].IsUse() {
		return 0
	}
	if r := b.foldConstants(in); r != 0 {
		return r
	}
	if len(in.Ops) == 3 && in.Ops[2].IsUse() {
		return b.simplifyBinary(in)
	}
	return b.simplifyUnary(in)
}

func (b *Builder) truth(holds bool) mir.Reg {
	if holds {
		return b.Const(mir.S1, 1)
	}
	return b.Const(mir.S1, 0)
}

func (b *Builder) simplifyCopy(in *mir.Instr) mir.Reg {
	dst, src := in.Dst(), in.Reg(1)
	if len(in.Ops) != 2 || !dst.IsVirtual() || !src.IsVirtual() {
		return 0
	}
	if to, from := b.F.Regs[dst], b.F.Regs[src]; to.Type != from.Type || to.Bank != from.Bank || to.Dwords != from.Dwords {
		return 0
	}
	return src
}

func (b *Builder) simplifyPhi(in *mir.Instr) mir.Reg {
	var only mir.Reg
	for i := 1; i < len(in.Ops); i += 2 {
		if r := in.Reg(i); r != in.Dst() && r != only {
			if only != 0 {
				return 0
			}
			only = r
		}
	}
	return only
}

func (b *Builder) foldConstants(in *mir.Instr) mir.Reg {
	x, ok := b.ConstOf(in.Reg(1))
	t := b.Type(in.Dst())
	if !ok || len(in.Ops) > 3 || t.IsVector() || t.Bits() > 64 || b.Type(in.Reg(1)).Bits() > 64 {
		return 0
	}
	if in.Op == isa.G_SEXT_INREG {
		return b.Const(t, mir.SignExtend(x, int(in.Ops[2].Imm)))
	}
	var y int64
	if len(in.Ops) == 3 && in.Ops[2].IsUse() {
		if y, ok = b.ConstOf(in.Reg(2)); !ok {
			if in.Has(isa.Commutable) {
				in.Ops[1], in.Ops[2] = in.Ops[2], in.Ops[1]
			}
			return 0
		}
	}
	if v, ok := evaluate(in.Op, b.Type(in.Reg(1)).Bits(), x, y); ok {
		return b.Const(t, v)
	}
	return 0
}

// foldKnown replaces an instruction whose every bit is known.
func (b *Builder) foldKnown(in *mir.Instr) {
	if !in.Op.IsGeneric() || len(in.Ops) < 2 || !in.Ops[0].IsDef() || in.Ops[1].IsDef() {
		return
	}
	k, t := b.Known.Of(in.Dst()), b.Type(in.Dst())
	if k.Zero|k.One != 0 && k.Zero|k.One == knownbits.Mask(t.Bits()) && in.IsMovable() {
		b.Replace(in, b.Const(t, int64(k.One)))
	}
}

func (b *Builder) simplifyBinary(in *mir.Instr) mir.Reg {
	t, x, y := b.Type(in.Dst()), in.Reg(1), in.Reg(2)
	if t.IsVector() || t.Bits() > 64 {
		return 0
	}
	if x == y {
		switch in.Op {
		case isa.G_AND, isa.G_OR, isa.G_SMIN, isa.G_SMAX, isa.G_UMIN, isa.G_UMAX:
			return x
		case isa.G_SUB, isa.G_XOR:
			return b.Const(t, 0)
		}
	}
	kx, ky, width := b.Known.Of(x), b.Known.Of(y), t.Bits()
	switch {
	case in.Op == isa.G_AND && kx.Max(width)&^ky.One == 0, in.Op == isa.G_OR && ky.Max(width)&^kx.One == 0,
		in.Op == isa.G_UMIN && kx.Max(width) <= ky.One, in.Op == isa.G_UREM && kx.Max(width) < ky.One:
		return x
	case in.Op == isa.G_AND && ky.Max(width)&^kx.One == 0, in.Op == isa.G_OR && kx.Max(width)&^ky.One == 0:
		return y
	}
	if v, ok := b.ConstOf(y); ok {
		return b.simplifyWithConstant(in, x, v)
	}
	return 0
}

func (b *Builder) simplifyWithConstant(in *mir.Instr, x mir.Reg, v int64) mir.Reg {
	t := b.Type(in.Dst())
	unsigned := uint64(v) & knownbits.Mask(t.Bits())
	switch in.Op {
	case isa.G_ADD, isa.G_PTR_ADD, isa.G_SUB, isa.G_XOR, isa.G_SHL, isa.G_LSHR, isa.G_ASHR, isa.G_UMAX:
		if v == 0 {
			return x
		}
	}
	switch in.Op {
	case isa.G_SUB:
		return b.With(isa.G_ADD, x, -v)
	case isa.G_MUL:
		if bits.OnesCount64(unsigned) == 1 {
			return b.Flagged(in.Flags&mir.NoUnsignedWrap, isa.G_SHL, x, b.Int(bits.TrailingZeros64(unsigned)))
		}
	case isa.G_UDIV:
		if bits.OnesCount64(unsigned) == 1 {
			return b.Shift(isa.G_LSHR, x, bits.TrailingZeros64(unsigned))
		}
	case isa.G_UREM:
		if bits.OnesCount64(unsigned) == 1 {
			return b.With(isa.G_AND, x, v-1)
		}
	case isa.G_XOR:
		if def := b.F.DefOf(x); t == mir.S1 && def.IsCompare() && b.OneUse(x) {
			return b.Compare(def.Predicate().Inverse(), def.Reg(2), def.Reg(3))
		}
	case isa.G_ASHR:
		if b.Known.Signed(x) == 1 {
			return x
		}
		if b.Known.NonNegative(x) {
			return b.Same(isa.G_LSHR, x, in.Reg(2))
		}
	}
	return b.gatherConstants(in, x, v)
}

// gatherConstants makes one operation with a constant out of two.
func (b *Builder) gatherConstants(in *mir.Instr, x mir.Reg, v int64) mir.Reg {
	inner := b.Def(x, in.Op)
	if inner == nil || len(inner.Ops) != 3 {
		return 0
	}
	u, ok := b.ConstOf(inner.Reg(2))
	if !ok {
		return 0
	}
	base, width := inner.Reg(1), int64(b.Type(x).Bits())
	switch in.Op {
	case isa.G_ADD, isa.G_PTR_ADD:
		flags := in.Flags & inner.Flags & (mir.NoUnsignedWrap | mir.InBounds)
		return b.Flagged(flags, in.Op, base, b.Const(b.Type(in.Reg(2)), u+v))
	case isa.G_AND, isa.G_OR, isa.G_XOR, isa.G_MUL:
		both, _ := evaluate(in.Op, int(width), u, v)
		return b.With(in.Op, base, both)
	case isa.G_SHL, isa.G_LSHR, isa.G_ASHR:
		if min(u, v) > 0 && max(u, v) < width && (u+v < width || in.Op == isa.G_ASHR) {
			return b.Shift(in.Op, base, int(min(u+v, width-1)))
		}
	}
	return 0
}

func (b *Builder) simplifyCarry(in *mir.Instr) {
	t, x, y := b.Type(in.Dst()), in.Reg(2), in.Reg(3)
	switch {
	case t.IsVector():
	case in.Op == isa.G_UADDE && b.IsConst(in.Reg(4), 0):
		sum, carry := b.Pair(isa.G_UADDO, t, mir.S1, x, y)
		b.Replace(in, sum, carry)
	case in.Op == isa.G_USUBE && b.IsConst(in.Reg(4), 0):
		difference, borrow := b.Pair(isa.G_USUBO, t, mir.S1, x, y)
		b.Replace(in, difference, borrow)
	case len(in.Ops) == 4 && b.IsConst(y, 0):
		b.Replace(in, x, b.truth(false))
	case in.Op == isa.G_UADDO && b.IsConst(x, 0):
		b.Replace(in, y, b.truth(false))
	case in.Op == isa.G_UADDO && b.Known.NonNegative(x) && b.Known.NonNegative(y):
		b.Replace(in, b.Same(isa.G_ADD, x, y), b.truth(false))
	}
}

func (b *Builder) simplifySelect(in *mir.Instr) mir.Reg {
	t, condition, x, y := b.Type(in.Dst()), in.Reg(1), in.Reg(2), in.Reg(3)
	switch {
	case x == y, b.IsConst(condition, -1), b.IsUndef(y):
		return x
	case b.IsConst(condition, 0), b.IsUndef(x), b.IsUndef(condition):
		return y
	case t == mir.S1:
		if b.IsConst(x, -1) {
			return b.Same(isa.G_OR, condition, y)
		}
		if b.IsConst(y, -1) {
			return b.Same(isa.G_OR, b.Not(condition), x)
		}
		if b.IsConst(y, 0) {
			return b.Same(isa.G_AND, condition, x)
		}
		return b.Same(isa.G_OR, b.Same(isa.G_AND, condition, x), b.Same(isa.G_AND, b.Not(condition), y))
	}
	if not := b.Def(condition, isa.G_XOR); not != nil && b.IsConst(not.Reg(2), -1) {
		return b.Select(not.Reg(1), y, x)
	}
	return 0
}

func swapCompare(in *mir.Instr) {
	in.Ops[1], in.Ops[2], in.Ops[3] = mir.Pred(in.Predicate().Swapped()), in.Ops[3], in.Ops[2]
}

func (b *Builder) simplifyCompare(in *mir.Instr) mir.Reg {
	if _, ok := b.ConstOf(in.Reg(2)); ok {
		swapCompare(in)
	}
	p, x, y := in.Predicate(), in.Reg(2), in.Reg(3)
	t := b.Type(x)
	if t.IsVector() || t.Bits() > 64 {
		return 0
	}
	kx, ky := b.Known.Of(x), b.Known.Of(y)
	if x == y {
		kx = knownbits.Bits{Zero: knownbits.Mask(t.Bits())}
		ky = kx
	}
	if holds, settled := decide(p, t.Bits(), kx, ky); settled {
		return b.truth(holds)
	}
	if p != mir.EQ && p != mir.NE {
		return 0
	}
	// A boolean that was widened and compared with zero is the boolean again.
	if def := b.F.DefOf(x); (def.Is(isa.G_ZEXT) || def.Is(isa.G_SEXT)) && b.Type(def.Reg(1)) == mir.S1 && b.IsConst(y, 0) {
		if p == mir.EQ {
			return b.Not(def.Reg(1))
		}
		return def.Reg(1)
	}
	return 0
}
