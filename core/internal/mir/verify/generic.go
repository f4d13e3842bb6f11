package verify

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

func (v *Verifier) generic(in *mir.Instr) {
	for _, o := range in.Ops {
		if o.Reg != 0 && !o.IsImplicit() && (o.Reg.IsPhysical() || v.f.TypeOf(o.Reg) == 0) {
			v.report(in, "a generic instruction takes only registers with a type")
			return
		}
	}
	if !v.signature(in) {
		return
	}
	if in.Has(isa.MayLoad|isa.MayStore) && in.Mem == nil {
		v.report(in, "the access has no memory operand")
		return
	}
	if !v.typesFit(in) {
		v.report(in, "the types do not suit the opcode")
	}
	if v.f.Has&mir.BanksLegal != 0 {
		v.genericBanks(in)
	}
}

func (v *Verifier) signature(in *mir.Instr) bool {
	signature := mir.Signature(in.Op)
	if len(in.Ops) < len(signature) || len(in.Ops) > len(signature) && signature != "" && !in.Ops[len(signature)].IsImplicit() {
		v.report(in, "the opcode takes %d operands", len(signature))
		return false
	}
	var types [3]mir.Type
	for i := range signature {
		if signature[i] == '-' {
			continue
		}
		if in.Reg(i) == 0 {
			v.report(in, "operand %d must be a register", i)
			return false
		}
		t, earlier := v.f.TypeOf(in.Reg(i)), &types[signature[i]-'0']
		if *earlier != 0 && *earlier != t {
			v.report(in, "operand %d must have the type %s", i, *earlier)
		}
		*earlier = t
	}
	return true
}

func (v *Verifier) typeAt(in *mir.Instr, i int) mir.Type {
	if i < len(in.Ops) && in.Reg(i).IsVirtual() {
		return v.f.TypeOf(in.Reg(i))
	}
	return 0
}

// typesFit checks what a signature cannot say.
func (v *Verifier) typesFit(in *mir.Instr) bool {
	dst, src := v.typeAt(in, 0), v.typeAt(in, 1)
	switch in.Op {
	case isa.G_ANYEXT, isa.G_ZEXT, isa.G_SEXT, isa.G_FPEXT:
		return dst.Lanes() == src.Lanes() && dst.Bits() > src.Bits()
	case isa.G_TRUNC, isa.G_FPTRUNC:
		return dst.Lanes() == src.Lanes() && dst.Bits() < src.Bits()
	case isa.G_BITCAST:
		return dst.Bits() == src.Bits()
	case isa.G_PTRTOINT:
		return src.Elem().IsPointer() && dst.Elem().IsScalar()
	case isa.G_INTTOPTR, isa.G_PTR_ADD, isa.G_PTRMASK, isa.G_ADDRSPACE_CAST:
		return dst.Elem().IsPointer()
	case isa.G_ICMP, isa.G_FCMP:
		return dst.Lanes() == v.typeAt(in, 2).Lanes() && in.Predicate().IsFloat() == (in.Op == isa.G_FCMP)
	case isa.G_SELECT:
		return !src.IsVector() || src.Lanes() == dst.Lanes()
	case isa.G_EXTRACT_VECTOR_ELT:
		return dst == src.Elem()
	case isa.G_INSERT_VECTOR_ELT:
		return v.typeAt(in, 2) == dst.Elem()
	case isa.G_MERGE_VALUES, isa.G_BUILD_VECTOR, isa.G_CONCAT_VECTORS:
		return v.partsFill(in.Ops[1:], dst)
	case isa.G_BUILD_VECTOR_TRUNC:
		return dst.Lanes() == len(in.Ops)-1 && src.Bits() > dst.Elem().Bits()
	case isa.G_UNMERGE_VALUES:
		return v.partsFill(in.Ops[:in.NumDefs()], v.typeAt(in, in.NumDefs()))
	case isa.G_LOAD, isa.G_STORE, isa.G_ZEXTLOAD, isa.G_SEXTLOAD:
		return src.IsPointer() && int(in.Mem.Size) <= (dst.Bits()+7)/8
	}
	return true
}

// partsFill reports whether some registers have one type, and together the size of another.
func (v *Verifier) partsFill(parts []mir.Operand, whole mir.Type) bool {
	for _, o := range parts {
		if !o.Reg.IsVirtual() || v.f.TypeOf(o.Reg) != v.f.TypeOf(parts[0].Reg) {
			return false
		}
	}
	return len(parts) > 0 && len(parts)*v.f.TypeOf(parts[0].Reg).Bits() == whole.Bits()
}

// genericBanks checks that no value reaches an SGPR from a VGPR but through the opcode for that.
func (v *Verifier) genericBanks(in *mir.Instr) {
	if in.Op == isa.G_AMDGPU_READANYLANE || in.IsIntrinsic() ||
		in.NumDefs() == 0 || v.f.BankOf(in.Dst()) != mir.SGPR {
		return
	}
	for _, o := range in.Ops {
		if o.IsUse() && v.f.BankOf(o.Reg).IsVector() {
			v.report(in, "a scalar result is computed from a vector register")
		}
	}
}
