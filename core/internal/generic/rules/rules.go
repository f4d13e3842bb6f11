// Package rules is the table of generic operations that are one machine instruction, on the scalar
// unit, the vector unit or both. Bank selection asks it what the scalar unit can do, and instruction
// selection what to emit.
package rules

import (
	"sort"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Rule gives the instructions for an opcode at a type. A target may lack either, and 0 is none.
type Rule struct {
	op isa.Op
	// A conversion has two types. Pointers count as scalars of their size.
	result, source mir.Type
	Scalar, Vector isa.Op
	Flags          Flags
}

// Flags say how the vector instruction differs from the generic one.
type Flags uint8

const (
	// Reversed instructions take the shift amount first.
	Reversed Flags = 1 << iota
	// Clamped instructions saturate by their clamp bit.
	Clamped
	// Repeated instructions have three sources, and take the second twice.
	Repeated
)

const (
	s16   = mir.S16
	s32   = mir.S32
	s64   = mir.S64
	v2s16 = mir.V2S16
	v2s32 = mir.V2S32
)

// table is sorted by opcode.
var table = [...]Rule{
	{isa.G_ADD, s32, s32, isa.S_ADD_I32, isa.V_ADD_U32_e64, 0},
	{isa.G_ADD, v2s16, v2s16, 0, isa.V_PK_ADD_U16, 0},
	{isa.G_MUL, s32, s32, isa.S_MUL_I32, isa.V_MUL_LO_U32_e64, 0},
	{isa.G_MUL, v2s16, v2s16, 0, isa.V_PK_MUL_LO_U16, 0},
	{isa.G_AND, s32, s32, isa.S_AND_B32, isa.V_AND_B32_e64, 0},
	{isa.G_OR, s32, s32, isa.S_OR_B32, isa.V_OR_B32_e64, 0},
	{isa.G_XOR, s32, s32, isa.S_XOR_B32, isa.V_XOR_B32_e64, 0},
	{isa.G_SMIN, s32, s32, isa.S_MIN_I32, isa.V_MIN_I32_e64, 0},
	{isa.G_SMIN, v2s16, v2s16, 0, isa.V_PK_MIN_I16, 0},
	{isa.G_SMAX, s32, s32, isa.S_MAX_I32, isa.V_MAX_I32_e64, 0},
	{isa.G_SMAX, v2s16, v2s16, 0, isa.V_PK_MAX_I16, 0},
	{isa.G_UMIN, s32, s32, isa.S_MIN_U32, isa.V_MIN_U32_e64, 0},
	{isa.G_UMIN, v2s16, v2s16, 0, isa.V_PK_MIN_U16, 0},
	{isa.G_UMAX, s32, s32, isa.S_MAX_U32, isa.V_MAX_U32_e64, 0},
	{isa.G_UMAX, v2s16, v2s16, 0, isa.V_PK_MAX_U16, 0},
	{isa.G_UMULH, s32, s32, isa.S_MUL_HI_U32, isa.V_MUL_HI_U32_e64, 0},
	{isa.G_SMULH, s32, s32, isa.S_MUL_HI_I32, isa.V_MUL_HI_I32_e64, 0},
	{isa.G_UADDSAT, s32, s32, 0, isa.V_ADD_U32_e64, Clamped},
	{isa.G_UADDSAT, v2s16, v2s16, 0, isa.V_PK_ADD_U16, Clamped},
	{isa.G_SADDSAT, s32, s32, 0, isa.V_ADD_I32_e64, Clamped},
	{isa.G_SADDSAT, v2s16, v2s16, 0, isa.V_PK_ADD_I16, Clamped},
	{isa.G_SUB, s32, s32, isa.S_SUB_I32, isa.V_SUB_U32_e64, 0},
	{isa.G_SUB, v2s16, v2s16, 0, isa.V_PK_SUB_U16, 0},
	{isa.G_USUBSAT, s32, s32, 0, isa.V_SUB_U32_e64, Clamped},
	{isa.G_USUBSAT, v2s16, v2s16, 0, isa.V_PK_SUB_U16, Clamped},
	{isa.G_SSUBSAT, s32, s32, 0, isa.V_SUB_I32_e64, Clamped},
	{isa.G_SSUBSAT, v2s16, v2s16, 0, isa.V_PK_SUB_I16, Clamped},
	{isa.G_SHL, s32, s32, isa.S_LSHL_B32, isa.V_LSHLREV_B32_e64, Reversed},
	{isa.G_SHL, s64, s64, isa.S_LSHL_B64, isa.V_LSHLREV_B64_e64, Reversed},
	{isa.G_SHL, s64, s64, isa.S_LSHL_B64, isa.V_LSHL_B64_e64, 0},
	{isa.G_SHL, v2s16, v2s16, 0, isa.V_PK_LSHLREV_B16, Reversed},
	{isa.G_LSHR, s32, s32, isa.S_LSHR_B32, isa.V_LSHRREV_B32_e64, Reversed},
	{isa.G_LSHR, s64, s64, isa.S_LSHR_B64, isa.V_LSHRREV_B64_e64, Reversed},
	{isa.G_LSHR, s64, s64, isa.S_LSHR_B64, isa.V_LSHR_B64_e64, 0},
	{isa.G_LSHR, v2s16, v2s16, 0, isa.V_PK_LSHRREV_B16, Reversed},
	{isa.G_ASHR, s32, s32, isa.S_ASHR_I32, isa.V_ASHRREV_I32_e64, Reversed},
	{isa.G_ASHR, s64, s64, isa.S_ASHR_I64, isa.V_ASHRREV_I64_e64, Reversed},
	{isa.G_ASHR, s64, s64, isa.S_ASHR_I64, isa.V_ASHR_I64_e64, 0},
	{isa.G_ASHR, v2s16, v2s16, 0, isa.V_PK_ASHRREV_I16, Reversed},
	{isa.G_FSHR, s32, s32, 0, isa.V_ALIGNBIT_B32_e64, 0},
	{isa.G_BITREVERSE, s32, s32, isa.S_BREV_B32, isa.V_BFREV_B32_e64, 0},

	{isa.G_FADD, s16, s16, isa.S_ADD_F16, isa.V_ADD_F16_e64, 0},
	{isa.G_FADD, s32, s32, isa.S_ADD_F32, isa.V_ADD_F32_e64, 0},
	{isa.G_FADD, s64, s64, 0, isa.V_ADD_F64_e64, 0},
	{isa.G_FADD, v2s16, v2s16, 0, isa.V_PK_ADD_F16, 0},
	{isa.G_FADD, v2s32, v2s32, 0, isa.V_PK_ADD_F32, 0},
	{isa.G_FMUL, s16, s16, isa.S_MUL_F16, isa.V_MUL_F16_e64, 0},
	{isa.G_FMUL, s32, s32, isa.S_MUL_F32, isa.V_MUL_F32_e64, 0},
	{isa.G_FMUL, s64, s64, 0, isa.V_MUL_F64_e64, 0},
	{isa.G_FMUL, v2s16, v2s16, 0, isa.V_PK_MUL_F16, 0},
	{isa.G_FMUL, v2s32, v2s32, 0, isa.V_PK_MUL_F32, 0},
	{isa.G_FMINNUM_IEEE, s16, s16, isa.S_MIN_F16, isa.V_MIN_F16_e64, 0},
	{isa.G_FMINNUM_IEEE, s32, s32, isa.S_MIN_F32, isa.V_MIN_F32_e64, 0},
	{isa.G_FMINNUM_IEEE, s64, s64, 0, isa.V_MIN_F64_e64, 0},
	{isa.G_FMINNUM_IEEE, v2s16, v2s16, 0, isa.V_PK_MIN_F16, 0},
	{isa.G_FMAXNUM_IEEE, s16, s16, isa.S_MAX_F16, isa.V_MAX_F16_e64, 0},
	{isa.G_FMAXNUM_IEEE, s32, s32, isa.S_MAX_F32, isa.V_MAX_F32_e64, 0},
	{isa.G_FMAXNUM_IEEE, s64, s64, 0, isa.V_MAX_F64_e64, 0},
	{isa.G_FMAXNUM_IEEE, v2s16, v2s16, 0, isa.V_PK_MAX_F16, 0},
	{isa.G_FMINIMUM, s16, s16, isa.S_MINIMUM_F16, isa.V_MINIMUM_F16_e64, 0},
	{isa.G_FMINIMUM, s32, s32, isa.S_MINIMUM_F32, isa.V_MINIMUM_F32_e64, 0},
	{isa.G_FMINIMUM, s32, s32, 0, isa.V_MINIMUM3_F32_e64, Repeated},
	{isa.G_FMINIMUM, s64, s64, 0, isa.V_MINIMUM_F64_e64, 0},
	{isa.G_FMINIMUM, v2s16, v2s16, 0, isa.V_PK_MINIMUM_F16, 0},
	{isa.G_FMINIMUM, v2s16, v2s16, 0, isa.V_PK_MINIMUM3_F16, Repeated},
	{isa.G_FMAXIMUM, s16, s16, isa.S_MAXIMUM_F16, isa.V_MAXIMUM_F16_e64, 0},
	{isa.G_FMAXIMUM, s32, s32, isa.S_MAXIMUM_F32, isa.V_MAXIMUM_F32_e64, 0},
	{isa.G_FMAXIMUM, s32, s32, 0, isa.V_MAXIMUM3_F32_e64, Repeated},
	{isa.G_FMAXIMUM, s64, s64, 0, isa.V_MAXIMUM_F64_e64, 0},
	{isa.G_FMAXIMUM, v2s16, v2s16, 0, isa.V_PK_MAXIMUM_F16, 0},
	{isa.G_FMAXIMUM, v2s16, v2s16, 0, isa.V_PK_MAXIMUM3_F16, Repeated},
	{isa.G_FSUB, s16, s16, isa.S_SUB_F16, isa.V_SUB_F16_e64, 0},
	{isa.G_FSUB, s32, s32, isa.S_SUB_F32, isa.V_SUB_F32_e64, 0},
	{isa.G_FMA, s16, s16, isa.S_FMAC_F16, isa.V_FMA_F16_gfx9_e64, 0},
	{isa.G_FMA, s16, s16, 0, isa.V_FMA_F16_e64, 0},
	{isa.G_FMA, s32, s32, isa.S_FMAC_F32, isa.V_FMA_F32_e64, 0},
	{isa.G_FMA, s64, s64, 0, isa.V_FMA_F64_e64, 0},
	{isa.G_FMA, v2s16, v2s16, 0, isa.V_PK_FMA_F16, 0},
	{isa.G_FMA, v2s32, v2s32, 0, isa.V_PK_FMA_F32, 0},
	{isa.G_FMAD, s16, s16, 0, isa.V_MAD_F16_gfx9_e64, 0},
	{isa.G_FMAD, s16, s16, 0, isa.V_MAD_F16_e64, 0},
	{isa.G_FMAD, s32, s32, 0, isa.V_MAD_F32_e64, 0},
	{isa.G_FFLOOR, s16, s16, isa.S_FLOOR_F16, isa.V_FLOOR_F16_e64, 0},
	{isa.G_FFLOOR, s32, s32, isa.S_FLOOR_F32, isa.V_FLOOR_F32_e64, 0},
	{isa.G_FFLOOR, s64, s64, 0, isa.V_FLOOR_F64_e64, 0},
	{isa.G_FCEIL, s16, s16, isa.S_CEIL_F16, isa.V_CEIL_F16_e64, 0},
	{isa.G_FCEIL, s32, s32, isa.S_CEIL_F32, isa.V_CEIL_F32_e64, 0},
	{isa.G_FCEIL, s64, s64, 0, isa.V_CEIL_F64_e64, 0},
	{isa.G_INTRINSIC_TRUNC, s16, s16, isa.S_TRUNC_F16, isa.V_TRUNC_F16_e64, 0},
	{isa.G_INTRINSIC_TRUNC, s32, s32, isa.S_TRUNC_F32, isa.V_TRUNC_F32_e64, 0},
	{isa.G_INTRINSIC_TRUNC, s64, s64, 0, isa.V_TRUNC_F64_e64, 0},
	{isa.G_INTRINSIC_ROUNDEVEN, s16, s16, isa.S_RNDNE_F16, isa.V_RNDNE_F16_e64, 0},
	{isa.G_INTRINSIC_ROUNDEVEN, s32, s32, isa.S_RNDNE_F32, isa.V_RNDNE_F32_e64, 0},
	{isa.G_INTRINSIC_ROUNDEVEN, s64, s64, 0, isa.V_RNDNE_F64_e64, 0},
	{isa.G_FLDEXP, s16, s16, 0, isa.V_LDEXP_F16_e64, 0},
	{isa.G_FLDEXP, s32, s32, 0, isa.V_LDEXP_F32_e64, 0},
	{isa.G_FLDEXP, s64, s64, 0, isa.V_LDEXP_F64_e64, 0},
	{isa.G_FPEXT, s32, s16, isa.S_CVT_F32_F16, isa.V_CVT_F32_F16_e64, 0},
	{isa.G_FPEXT, s64, s32, 0, isa.V_CVT_F64_F32_e64, 0},
	{isa.G_FPTRUNC, s16, s32, isa.S_CVT_F16_F32, isa.V_CVT_F16_F32_e64, 0},
	{isa.G_FPTRUNC, s32, s64, 0, isa.V_CVT_F32_F64_e64, 0},
	{isa.G_FPTOSI, s32, s32, isa.S_CVT_I32_F32, isa.V_CVT_I32_F32_e64, 0},
	{isa.G_FPTOSI, s32, s64, 0, isa.V_CVT_I32_F64_e64, 0},
	{isa.G_FPTOUI, s32, s32, isa.S_CVT_U32_F32, isa.V_CVT_U32_F32_e64, 0},
	{isa.G_FPTOUI, s32, s64, 0, isa.V_CVT_U32_F64_e64, 0},
	{isa.G_SITOFP, s32, s32, isa.S_CVT_F32_I32, isa.V_CVT_F32_I32_e64, 0},
	{isa.G_SITOFP, s64, s32, 0, isa.V_CVT_F64_I32_e64, 0},
	{isa.G_UITOFP, s32, s32, isa.S_CVT_F32_U32, isa.V_CVT_F32_U32_e64, 0},
	{isa.G_UITOFP, s64, s32, 0, isa.V_CVT_F64_U32_e64, 0},

	{isa.G_AMDGPU_FFBH_U32, s32, s32, isa.S_FLBIT_I32_B32, isa.V_FFBH_U32_e64, 0},
	{isa.G_AMDGPU_FFBL_B32, s32, s32, isa.S_FF1_I32_B32, isa.V_FFBL_B32_e64, 0},
}

func plain(t mir.Type) mir.Type {
	if t.IsPointer() {
		return mir.Scalar(t.Bits())
	}
	return t
}

// Find returns the rule for an instruction, or nil. Of several, it is the first whose vector instruction the target has.
func Find(f *mir.Func, in *mir.Instr) *Rule {
	op := in.Op
	switch op {
	case isa.G_PTR_ADD:
		op = isa.G_ADD
	case isa.G_FMINNUM, isa.G_FMINIMUMNUM:
		op = isa.G_FMINNUM_IEEE
	case isa.G_FMAXNUM, isa.G_FMAXIMUMNUM, isa.G_FCANONICALIZE:
		op = isa.G_FMAXNUM_IEEE
	}
	var found *Rule
	for i := sort.Search(len(table), func(i int) bool { return table[i].op >= op }); i < len(table) && table[i].op == op; i++ {
		if r := &table[i]; r.result == plain(f.TypeOf(in.Dst())) && r.source == plain(f.TypeOf(in.Reg(1))) {
			if found = r; r.Vector.On(f.Target) {
				break
			}
		}
	}
	return found
}

// The compare instructions, by predicate. Those for floats start at mir.OEQ, and the others at mir.EQ.
var (
	scalar32 = [...]isa.Op{isa.S_CMP_EQ_U32, isa.S_CMP_LG_U32, isa.S_CMP_GT_U32, isa.S_CMP_GE_U32, isa.S_CMP_LT_U32,
		isa.S_CMP_LE_U32, isa.S_CMP_GT_I32, isa.S_CMP_GE_I32, isa.S_CMP_LT_I32, isa.S_CMP_LE_I32}
	scalar64 = [len(scalar32)]isa.Op{isa.S_CMP_EQ_U64, isa.S_CMP_LG_U64}
	vector16 = [...]isa.Op{
		isa.V_CMP_EQ_U16_e64, isa.V_CMP_NE_U16_e64, isa.V_CMP_GT_U16_e64, isa.V_CMP_GE_U16_e64, isa.V_CMP_LT_U16_e64,
		isa.V_CMP_LE_U16_e64, isa.V_CMP_GT_I16_e64, isa.V_CMP_GE_I16_e64, isa.V_CMP_LT_I16_e64, isa.V_CMP_LE_I16_e64,
	}
	vector32 = [...]isa.Op{
		isa.V_CMP_EQ_U32_e64, isa.V_CMP_NE_U32_e64, isa.V_CMP_GT_U32_e64, isa.V_CMP_GE_U32_e64, isa.V_CMP_LT_U32_e64,
		isa.V_CMP_LE_U32_e64, isa.V_CMP_GT_I32_e64, isa.V_CMP_GE_I32_e64, isa.V_CMP_LT_I32_e64, isa.V_CMP_LE_I32_e64,
	}
	vector64 = [...]isa.Op{
		isa.V_CMP_EQ_U64_e64, isa.V_CMP_NE_U64_e64, isa.V_CMP_GT_U64_e64, isa.V_CMP_GE_U64_e64, isa.V_CMP_LT_U64_e64,
		isa.V_CMP_LE_U64_e64, isa.V_CMP_GT_I64_e64, isa.V_CMP_GE_I64_e64, isa.V_CMP_LT_I64_e64, isa.V_CMP_LE_I64_e64,
	}
	scalarF16 = [...]isa.Op{
		isa.S_CMP_EQ_F16, isa.S_CMP_GT_F16, isa.S_CMP_GE_F16, isa.S_CMP_LT_F16, isa.S_CMP_LE_F16,
		isa.S_CMP_LG_F16, isa.S_CMP_O_F16, isa.S_CMP_U_F16, isa.S_CMP_NLG_F16, isa.S_CMP_NLE_F16,
		isa.S_CMP_NLT_F16, isa.S_CMP_NGE_F16, isa.S_CMP_NGT_F16, isa.S_CMP_NEQ_F16,
	}
	scalarF32 = [...]isa.Op{
		isa.S_CMP_EQ_F32, isa.S_CMP_GT_F32, isa.S_CMP_GE_F32, isa.S_CMP_LT_F32, isa.S_CMP_LE_F32,
		isa.S_CMP_LG_F32, isa.S_CMP_O_F32, isa.S_CMP_U_F32, isa.S_CMP_NLG_F32, isa.S_CMP_NLE_F32,
		isa.S_CMP_NLT_F32, isa.S_CMP_NGE_F32, isa.S_CMP_NGT_F32, isa.S_CMP_NEQ_F32,
	}
	vectorF16 = [...]isa.Op{
		isa.V_CMP_EQ_F16_e64, isa.V_CMP_GT_F16_e64, isa.V_CMP_GE_F16_e64, isa.V_CMP_LT_F16_e64, isa.V_CMP_LE_F16_e64,
		isa.V_CMP_LG_F16_e64, isa.V_CMP_O_F16_e64, isa.V_CMP_U_F16_e64, isa.V_CMP_NLG_F16_e64, isa.V_CMP_NLE_F16_e64,
		isa.V_CMP_NLT_F16_e64, isa.V_CMP_NGE_F16_e64, isa.V_CMP_NGT_F16_e64, isa.V_CMP_NEQ_F16_e64,
	}
	vectorF32 = [...]isa.Op{
		isa.V_CMP_EQ_F32_e64, isa.V_CMP_GT_F32_e64, isa.V_CMP_GE_F32_e64, isa.V_CMP_LT_F32_e64, isa.V_CMP_LE_F32_e64,
		isa.V_CMP_LG_F32_e64, isa.V_CMP_O_F32_e64, isa.V_CMP_U_F32_e64, isa.V_CMP_NLG_F32_e64, isa.V_CMP_NLE_F32_e64,
		isa.V_CMP_NLT_F32_e64, isa.V_CMP_NGE_F32_e64, isa.V_CMP_NGT_F32_e64, isa.V_CMP_NEQ_F32_e64,
	}
	vectorF64 = [...]isa.Op{
		isa.V_CMP_EQ_F64_e64, isa.V_CMP_GT_F64_e64, isa.V_CMP_GE_F64_e64, isa.V_CMP_LT_F64_e64, isa.V_CMP_LE_F64_e64,
		isa.V_CMP_LG_F64_e64, isa.V_CMP_O_F64_e64, isa.V_CMP_U_F64_e64, isa.V_CMP_NLG_F64_e64, isa.V_CMP_NLE_F64_e64,
		isa.V_CMP_NLT_F64_e64, isa.V_CMP_NGE_F64_e64, isa.V_CMP_NGT_F64_e64, isa.V_CMP_NEQ_F64_e64,
	}
)

// Compare returns the instructions that test a predicate on operands of so many bits. The predicate is
// neither always true nor always false.
func Compare(p mir.Predicate, bits int) (scalar, vector isa.Op) {
	if p.IsFloat() {
		switch p -= mir.OEQ; bits {
		case 16:
			return scalarF16[p], vectorF16[p]
		case 32:
			return scalarF32[p], vectorF32[p]
		}
		return 0, vectorF64[p]
	}
	switch p -= mir.EQ; bits {
	case 16:
		return 0, vector16[p]
	case 32:
		return scalar32[p], vector32[p]
	}
	return scalar64[p], vector64[p]
}

// IsMove reports whether a generic instruction only renames, regroups or reinterprets whole registers.
func IsMove(f *mir.Func, in *mir.Instr) bool {
	switch in.Op {
	case isa.COPY, isa.G_BITCAST, isa.G_PTRTOINT, isa.G_INTTOPTR, isa.G_FREEZE, isa.G_ASSERT_ZEXT, isa.G_ASSERT_SEXT,
		isa.G_CONCAT_VECTORS:
		return true
	case isa.G_TRUNC, isa.G_ANYEXT:
		return f.TypeOf(in.Dst()) != mir.S1 && f.TypeOf(in.Reg(1)) != mir.S1
	case isa.G_ZEXT:
		return f.TypeOf(in.Reg(1)) == mir.S32
	case isa.G_UNMERGE_VALUES:
		return f.TypeOf(in.Dst()).Bits()%32 == 0
	case isa.G_MERGE_VALUES, isa.G_BUILD_VECTOR:
		return f.TypeOf(in.Reg(1)).Bits()%32 == 0
	}
	return false
}

// HasScalarForm reports whether the scalar unit can do a legal generic instruction other than a memory access.
func HasScalarForm(f *mir.Func, in *mir.Instr) bool {
	t := f.Target
	switch in.Op {
	case isa.G_ICMP, isa.G_FCMP:
		op, _ := Compare(in.Predicate(), f.TypeOf(in.Reg(2)).Bits())
		return op.On(t)
	case isa.G_IS_FPCLASS, isa.G_BSWAP:
		return false
	case isa.G_FSHR:
		return true
	case isa.G_AMDGPU_MAD_U64_U32, isa.G_AMDGPU_MAD_I64_I32:
		return isa.S_MUL_HI_U32.On(t)
	}
	rule := Find(f, in)
	return rule == nil || rule.Scalar.On(t)
}
