package rewrite

import (
	"github.com/gfxc/gfxc/core/internal/analysis/knownbits"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// simplifyUnary cancels conversions and sign operations against the ones that made their operand.
func (b *Builder) simplifyUnary(in *mir.Instr) mir.Reg {
	t, x := b.Type(in.Dst()), in.Reg(1)
	def := b.F.DefOf(x)
	if def == nil {
		return 0
	}
	switch in.Op {
	case isa.G_SEXT_INREG:
		if t.IsScalar() && b.Known.Signed(x) <= int(in.Ops[2].Imm) {
			return x
		}
	case isa.G_FNEG:
		if def.Op == isa.G_FNEG {
			return def.Reg(1)
		}
	case isa.G_FABS:
		if def.Op == isa.G_FNEG || def.Op == isa.G_FABS {
			return b.Same(isa.G_FABS, def.Reg(1))
		}
	case isa.G_BITCAST, isa.G_PTRTOINT, isa.G_INTTOPTR:
		return b.simplifyCast(in, def)
	case isa.G_TRUNC, isa.G_ANYEXT, isa.G_ZEXT, isa.G_SEXT:
		if t.IsScalar() {
			return b.simplifyResize(in, def)
		}
	}
	return 0
}

func (b *Builder) simplifyCast(in, def *mir.Instr) mir.Reg {
	t, x := b.Type(in.Dst()), in.Reg(1)
	switch {
	case b.Type(x) == t:
		return x
	case b.Type(x).Bits() != t.Bits():
	case def.Op == isa.G_IMPLICIT_DEF:
		return b.Undef(t)
	case def.Op == isa.G_BITCAST && in.Op == isa.G_BITCAST:
		return b.Cast(t, def.Reg(1))
	case (def.Op == isa.G_PTRTOINT || def.Op == isa.G_INTTOPTR) && b.Type(def.Reg(1)) == t:
		return def.Reg(1)
	}
	return 0
}

func (b *Builder) simplifyResize(in, def *mir.Instr) mir.Reg {
	t := b.Type(in.Dst())
	switch {
	case def.Op == isa.G_IMPLICIT_DEF && (in.Op == isa.G_TRUNC || in.Op == isa.G_ANYEXT):
		return b.Undef(t)
	case def.Op == isa.G_IMPLICIT_DEF:
		return b.Const(t, 0)
	case def.Op == isa.G_MERGE_VALUES && in.Op == isa.G_TRUNC && b.Type(def.Reg(1)) == t:
		return def.Reg(1)
	case def.Op != isa.G_TRUNC && !def.IsExtension():
		return 0
	}
	source, middle := def.Reg(1), b.Type(in.Reg(1)).Bits()
	if from := b.Type(source); from != t && (from == mir.S1 || from == mir.S16 || t == mir.S1 || t == mir.S16) &&
		from != mir.S32 && t != mir.S32 && middle == 32 {
		return 0 // narrow types convert only to and from s32
	}
	switch {
	case in.Op == isa.G_TRUNC, in.Op == def.Op, in.Op == isa.G_ANYEXT && def.Op != isa.G_TRUNC,
		in.Op == isa.G_SEXT && def.Op == isa.G_ZEXT:
		return b.Resize(def.Op, t, source)
	case def.Op != isa.G_TRUNC:
	case in.Op == isa.G_ANYEXT, in.Op == isa.G_ZEXT && b.Known.Unsigned(source) <= middle,
		in.Op == isa.G_SEXT && b.Known.Signed(source) <= middle:
		return b.Resize(in.Op, t, source)
	}
	return 0
}

// withoutCasts returns the register whose bits x has.
func (b *Builder) withoutCasts(x mir.Reg) mir.Reg {
	for {
		def := b.F.DefOf(x)
		if !def.IsCast() || b.Type(def.Reg(1)).Bits() != b.Type(x).Bits() {
			return x
		}
		x = def.Reg(1)
	}
}

func (b *Builder) simplifySplit(in *mir.Instr) {
	n, part := len(in.Ops)-1, b.Type(in.Dst())
	def := b.F.DefOf(b.withoutCasts(in.Reg(n)))
	if def == nil {
		return
	}
	var piece func(i int) mir.Reg
	switch {
	case def.Op == isa.G_IMPLICIT_DEF:
		piece = func(int) mir.Reg { return b.Undef(part) }
	case def.Op == isa.G_CONSTANT && !part.IsVector():
		piece = func(i int) mir.Reg { return b.Const(part, def.Ops[1].Imm>>(i*part.Bits())) }
	case def.IsJoin() && len(def.Ops) == n+1:
		piece = func(i int) mir.Reg { return b.Cast(part, def.Reg(1+i)) }
	case def.IsExtension() && n == 2 && part == mir.S32 && b.Type(def.Reg(1)) == part:
		piece = func(i int) mir.Reg { return b.extendedHalf(def, i) }
	default:
		return
	}
	for i := range n {
		b.Forward(in.Reg(i), piece(i))
	}
	b.Replace(in)
}

func (b *Builder) extendedHalf(extension *mir.Instr, half int) mir.Reg {
	switch {
	case half == 0:
		return extension.Reg(1)
	case extension.Op == isa.G_SEXT:
		return b.Shift(isa.G_ASHR, extension.Reg(1), 31)
	case extension.Op == isa.G_ZEXT:
		return b.Int(0)
	}
	return b.Undef(mir.S32)
}

func (b *Builder) simplifyJoin(in *mir.Instr) mir.Reg {
	t, parts := b.Type(in.Dst()), in.Ops[1:]
	split, width := b.Def(parts[0].Reg, isa.G_UNMERGE_VALUES), b.Type(parts[0].Reg).Bits()
	whole := split != nil && len(split.Ops) == len(in.Ops)
	undefined, constant := true, !t.IsVector() && t.Bits() <= 64
	var value uint64
	for i, o := range parts {
		whole = whole && split.Reg(i) == o.Reg
		undefined = undefined && b.IsUndef(o.Reg)
		v, ok := b.ConstOf(o.Reg)
		constant = constant && ok
		value |= uint64(v) & knownbits.Mask(width) << (i * width)
	}
	switch {
	case whole:
		return b.Cast(t, split.Reg(len(parts)))
	case undefined:
		return b.Undef(t)
	case constant:
		return b.Const(t, int64(value))
	}
	return 0
}
