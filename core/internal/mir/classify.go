package mir

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
)

// Has reports whether the instruction's opcode has any of some traits.
func (in *Instr) Has(traits isa.Traits) bool { return in.Op.Desc().Has(traits) }

// IsTerminator reports whether the instruction is one of those that end a block.
func (in *Instr) IsTerminator() bool { return in.Has(isa.Terminator) }

// EndsFlow reports whether control never passes from the instruction to the next.
func (in *Instr) EndsFlow() bool {
	switch in.Op {
	case isa.G_BR, isa.SI_RETURN, isa.SI_TCRETURN, isa.SI_RETURN_TO_EPILOG:
		return true
	}
	return in.Has(isa.NoFallthrough)
}

// IsRemovable reports whether an instruction in SSA form does nothing but define virtual registers.
func (in *Instr) IsRemovable() bool {
	if in.Has(isa.SideEffects|isa.MayStore|isa.Terminator|isa.Hint) || in.Mem != nil && !in.Mem.IsSimple() {
		return false
	}
	for _, o := range in.Ops {
		if o.IsDef() && o.Reg.IsPhysical() && o.Flags&FlagDead == 0 {
			return false
		}
	}
	return len(in.Ops) > 0 && in.Ops[0].IsDef()
}

// IsMovable reports whether an instruction's results depend on its virtual operands alone, so that it
// can run anywhere that they reach.
func (in *Instr) IsMovable() bool {
	const tied = isa.SideEffects | isa.MayLoad | isa.MayStore | isa.Terminator | isa.Hint | isa.Convergent
	if in.Has(tied) || in.IsPhi() || in.Op == isa.G_INTRINSIC || len(in.Ops) == 0 || !in.Ops[0].IsDef() {
		return false
	}
	for _, o := range in.Ops {
		if o.Reg.IsPhysical() && o.Flags&FlagDead == 0 {
			return false
		}
	}
	return true
}

// CanMove is IsMovable, except that in a strictfp function arithmetic also depends on the rounding mode.
func (f *Func) CanMove(in *Instr) bool {
	if f.IR != nil && f.IR.Attrs.Has(ir.StrictFP) && (in.IsFloatOperation() || in.Op.Desc().ImplicitUses&isa.Mode != 0) {
		return false
	}
	return in.IsMovable()
}

// IsFloatOperation reports whether the instruction is generic arithmetic on floats, or a conversion of them.
func (in *Instr) IsFloatOperation() bool { return in.Op >= isa.G_FADD && in.Op <= isa.G_UITOFP }

// HasOwnMask reports whether EXEC is narrowed just for this instruction, to keep helper lanes from
// running it. The flag Exact says so on a store, an atomic or an export.
func (in *Instr) HasOwnMask() bool {
	return in.Flags&Exact != 0 && (in.Has(isa.MayStore) || in.Op.Desc().Encoding == isa.Export)
}

// IsControl reports whether the instruction is SI_IF or one of its kin.
func (in *Instr) IsControl() bool { return in.Op >= isa.SI_IF && in.Op <= isa.SI_END_CF }

// IsIntrinsic reports whether the instruction is a call of an intrinsic.
func (in *Instr) IsIntrinsic() bool {
	return in.Op >= isa.G_INTRINSIC && in.Op <= isa.G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS
}

// IntrinsicName returns the name of the intrinsic that an instruction calls, without "amdgcn.", or "".
func (f *Func) IntrinsicName(in *Instr) string {
	if !in.IsIntrinsic() {
		return ""
	}
	return strings.TrimPrefix(f.NameOf(in.Ops[in.NumDefs()]), "amdgcn.")
}

// IsGeneric reports whether an instruction is generic, though its opcode may be one that only LLVM has.
func (f *Func) IsGeneric(in *Instr) bool {
	return in.Op.IsGeneric() || in.Op == isa.OPAQUE && strings.HasPrefix(f.Strings[in.Aux], "G_")
}

// IsCast reports whether the instruction, which may be nil, gives bits another type.
func (in *Instr) IsCast() bool {
	return in.Is(isa.G_BITCAST) || in.Is(isa.G_PTRTOINT) || in.Is(isa.G_INTTOPTR)
}

// IsExtension reports whether the instruction, which may be nil, widens an integer.
func (in *Instr) IsExtension() bool {
	return in.Is(isa.G_ANYEXT) || in.Is(isa.G_ZEXT) || in.Is(isa.G_SEXT)
}

// IsJoin reports whether the instruction, which may be nil, puts equal parts side by side.
func (in *Instr) IsJoin() bool {
	return in.Is(isa.G_MERGE_VALUES) || in.Is(isa.G_BUILD_VECTOR) || in.Is(isa.G_CONCAT_VECTORS)
}

// IsCompare reports whether the instruction, which may be nil, is G_ICMP or G_FCMP.
func (in *Instr) IsCompare() bool { return in.Is(isa.G_ICMP) || in.Is(isa.G_FCMP) }

// IsArrival reports whether the instruction, which may be nil, is one of the copies from physical registers
// that must directly follow the entry or a call.
func (in *Instr) IsArrival() bool { return in.Is(isa.COPY) && in.Reg(1).IsPhysical() }

// PastArrivals returns the first instruction from this one on that is not such a copy, or nil at a block's end.
func (in *Instr) PastArrivals() *Instr {
	for in.IsArrival() {
		in = in.Next
	}
	return in
}

// FirstDeparture returns the first of the copies to physical registers that lead up to the instruction,
// or the instruction itself. Nothing may come between those.
func (in *Instr) FirstDeparture() *Instr {
	for in.Prev.Is(isa.COPY) && in.Prev.Dst().IsPhysical() {
		in = in.Prev
	}
	return in
}
