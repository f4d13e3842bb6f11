package mir

import "github.com/gfxc/gfxc/core/internal/isa"

// Signature describes the operands of a generic opcode, a character each. Registers with the same digit
// have the same type, and '-' is no register. It is empty where the number of operands varies.
func Signature(op isa.Op) string {
	switch op {
	case isa.G_IMPLICIT_DEF:
		return "0"
	case isa.G_CONSTANT, isa.G_FCONSTANT, isa.G_FRAME_INDEX, isa.G_GLOBAL_VALUE, isa.G_BRCOND:
		return "0-"
	case isa.G_BR:
		return "-"
	case isa.G_ASSERT_ZEXT, isa.G_ASSERT_SEXT, isa.G_SEXT_INREG:
		return "00-"
	case isa.G_FREEZE, isa.G_ABS, isa.G_BSWAP, isa.G_BITREVERSE, isa.G_FNEG, isa.G_FABS, isa.G_FCANONICALIZE,
		isa.G_FSQRT, isa.G_FFLOOR, isa.G_FCEIL, isa.G_INTRINSIC_TRUNC, isa.G_INTRINSIC_ROUND,
		isa.G_INTRINSIC_ROUNDEVEN, isa.G_FEXP, isa.G_FEXP2, isa.G_FEXP10, isa.G_FLOG, isa.G_FLOG2,
		isa.G_FLOG10, isa.G_FSIN, isa.G_FCOS, isa.G_AMDGPU_READANYLANE:
		return "00"
	case isa.G_BITCAST, isa.G_ANYEXT, isa.G_ZEXT, isa.G_SEXT, isa.G_TRUNC, isa.G_PTRTOINT, isa.G_INTTOPTR,
		isa.G_ADDRSPACE_CAST, isa.G_CTPOP, isa.G_CTLZ, isa.G_CTTZ, isa.G_CTLZ_ZERO_UNDEF,
		isa.G_CTTZ_ZERO_UNDEF, isa.G_FPEXT, isa.G_FPTRUNC, isa.G_FPTOSI, isa.G_FPTOUI, isa.G_FPTOSI_SAT,
		isa.G_FPTOUI_SAT, isa.G_SITOFP, isa.G_UITOFP, isa.G_LOAD, isa.G_ZEXTLOAD, isa.G_SEXTLOAD, isa.G_STORE,
		isa.G_AMDGPU_FFBH_U32, isa.G_AMDGPU_FFBL_B32, isa.G_AMDGPU_COPY_SCC_VCC, isa.G_AMDGPU_COPY_VCC_SCC:
		return "01"
	case isa.G_ADD, isa.G_MUL, isa.G_AND, isa.G_OR, isa.G_XOR, isa.G_SMIN, isa.G_SMAX, isa.G_UMIN, isa.G_UMAX,
		isa.G_UMULH, isa.G_SMULH, isa.G_UADDSAT, isa.G_SADDSAT, isa.G_SUB, isa.G_USUBSAT, isa.G_SSUBSAT,
		isa.G_SDIV, isa.G_UDIV, isa.G_SREM, isa.G_UREM, isa.G_FADD, isa.G_FMUL, isa.G_FMINNUM, isa.G_FMAXNUM,
		isa.G_FMINNUM_IEEE, isa.G_FMAXNUM_IEEE, isa.G_FMINIMUM, isa.G_FMAXIMUM, isa.G_FMINIMUMNUM,
		isa.G_FMAXIMUMNUM, isa.G_FSUB, isa.G_FDIV, isa.G_FREM, isa.G_FPOW:
		return "000"
	case isa.G_PTR_ADD, isa.G_PTRMASK, isa.G_USHLSAT, isa.G_SSHLSAT, isa.G_SHL, isa.G_LSHR, isa.G_ASHR,
		isa.G_FCOPYSIGN, isa.G_FLDEXP, isa.G_FPOWI:
		return "001"
	case isa.G_FMA, isa.G_FMAD:
		return "0000"
	case isa.G_FSHL, isa.G_FSHR:
		return "0001"
	case isa.G_UBFX, isa.G_SBFX:
		return "0011"
	case isa.G_EXTRACT_VECTOR_ELT:
		return "012"
	case isa.G_INSERT_VECTOR_ELT:
		return "0012"
	case isa.G_SELECT, isa.G_UADDO, isa.G_USUBO, isa.G_SADDO, isa.G_SSUBO, isa.G_UMULO, isa.G_SMULO,
		isa.G_ATOMIC_CMPXCHG:
		return "0100"
	case isa.G_UADDE, isa.G_USUBE:
		return "01001"
	case isa.G_ICMP, isa.G_FCMP:
		return "0-11"
	case isa.G_SCMP, isa.G_UCMP:
		return "011"
	case isa.G_IS_FPCLASS, isa.G_DYN_STACKALLOC:
		return "01-"
	case isa.G_FFREXP:
		return "010"
	case isa.G_AMDGPU_MAD_U64_U32, isa.G_AMDGPU_MAD_I64_I32:
		return "01220"
	}
	if op >= isa.G_ATOMICRMW_XCHG && op <= isa.G_ATOMICRMW_USUB_SAT {
		return "010"
	}
	return ""
}
