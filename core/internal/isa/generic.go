package isa

// Op is an opcode of the machine IR: generic, pseudo or a machine instruction.
type Op uint16

const (
	_ Op = iota

	// Pseudo-instructions that any stage may hold.
	OPAQUE // an opcode of pasted MIR that the table lacks; Instr.Aux indexes its name in Func.Strings
	PHI
	COPY
	IMPLICIT_DEF
	REG_SEQUENCE
	INSERT_SUBREG
	INLINEASM
	ATOMIC_FENCE // ordering, scope
	MEMORY_WAIT  // a set of Accesses that must be complete; it becomes whichever waits that takes
	WAVE_BARRIER
	SCHED_BARRIER
	SCHED_GROUP_BARRIER
	IGLP_OPT
	S_MOV_B64_IMM_PSEUDO
	V_MOV_B64_PSEUDO
	SI_PC_ADD_REL_OFFSET
	SI_INDIRECT_SRC // dword = tuple, index
	SI_INDIRECT_DST // tuple = tuple, index, dword
	SI_CALL
	SI_TCRETURN
	SI_RETURN
	SI_RETURN_TO_EPILOG
	SI_INIT_STACK // temporary pair, wave offset, flat scratch base or 0, table address or 0, buffer resource or 0

	// Divergent control flow.
	SI_IF
	SI_ELSE
	SI_LOOP
	SI_IF_BREAK
	SI_END_CF

	// Work on other lanes than the active ones.
	SI_KILL            // the lanes that live on
	SI_DEMOTE          // the lanes that do not become helpers
	SI_LIVE_MASK       // result, and 1 for the lanes that were live at the start or 0 for those that still are
	SI_WQM_VOTE        // result, condition
	SI_WHOLE_QUAD      // result, a value that helper lanes must compute too
	SI_STRICT_WQM      // result, a value to compute in all lanes of the active quads
	SI_STRICT_WWM      // result, a value to compute in all lanes
	SI_SET_INACTIVE    // result, the value of the active lanes, that of the others
	SI_WAVE_REDUCE     // result, value, generic opcode, 1 to forbid DPP
	SI_INIT_WHOLE_WAVE // the lanes that were on before all were switched on
	SI_INIT_EXEC       // mask; or an input, and the first bit of the count of lanes in it
	SI_HOLD_INPUT      // a whole-wave VGPR, and the number of the VGPR whose lanes it gets as the function starts

	// Values and their parts.
	G_PHI
	G_IMPLICIT_DEF
	G_CONSTANT
	G_FCONSTANT
	G_FRAME_INDEX
	G_GLOBAL_VALUE
	G_FREEZE
	G_ASSERT_ZEXT
	G_ASSERT_SEXT
	G_MERGE_VALUES
	G_UNMERGE_VALUES
	G_BUILD_VECTOR
	G_BUILD_VECTOR_TRUNC
	G_CONCAT_VECTORS
	G_BITCAST
	G_EXTRACT_VECTOR_ELT
	G_INSERT_VECTOR_ELT
	G_ANYEXT
	G_ZEXT
	G_SEXT
	G_TRUNC
	G_SEXT_INREG
	G_PTRTOINT
	G_INTTOPTR
	G_PTR_ADD
	G_PTRMASK
	G_ADDRSPACE_CAST
	G_SELECT

	// Integer arithmetic.
	G_ADD
	G_MUL
	G_AND
	G_OR
	G_XOR
	G_SMIN
	G_SMAX
	G_UMIN
	G_UMAX
	G_UMULH
	G_SMULH
	G_UADDSAT
	G_SADDSAT
	G_SUB
	G_USUBSAT
	G_SSUBSAT
	G_USHLSAT
	G_SSHLSAT
	G_SDIV
	G_UDIV
	G_SREM
	G_UREM
	G_SHL
	G_LSHR
	G_ASHR
	G_FSHL
	G_FSHR
	G_ABS
	G_ICMP
	G_SCMP
	G_UCMP
	G_UADDO
	G_UADDE
	G_USUBO
	G_USUBE
	G_SADDO
	G_SSUBO
	G_UMULO
	G_SMULO
	G_CTPOP
	G_CTLZ
	G_CTTZ
	G_CTLZ_ZERO_UNDEF
	G_CTTZ_ZERO_UNDEF
	G_BSWAP
	G_BITREVERSE
	G_UBFX
	G_SBFX

	// Floating point.
	G_FADD
	G_FMUL
	G_FMINNUM
	G_FMAXNUM
	G_FMINNUM_IEEE
	G_FMAXNUM_IEEE
	G_FMINIMUM
	G_FMAXIMUM
	G_FMINIMUMNUM
	G_FMAXIMUMNUM
	G_FSUB
	G_FDIV
	G_FREM
	G_FMA
	G_FMAD
	G_FNEG
	G_FABS
	G_FCOPYSIGN
	G_FCANONICALIZE
	G_FCMP
	G_IS_FPCLASS
	G_FSQRT
	G_FFLOOR
	G_FCEIL
	G_INTRINSIC_TRUNC
	G_INTRINSIC_ROUND
	G_INTRINSIC_ROUNDEVEN
	G_FLDEXP
	G_FFREXP
	G_FEXP
	G_FEXP2
	G_FEXP10
	G_FLOG
	G_FLOG2
	G_FLOG10
	G_FPOW
	G_FPOWI
	G_FSIN
	G_FCOS
	G_FPEXT
	G_FPTRUNC
	G_FPTOSI
	G_FPTOUI
	G_FPTOSI_SAT
	G_FPTOUI_SAT
	G_SITOFP
	G_UITOFP

	// Memory.
	G_LOAD
	G_ZEXTLOAD
	G_SEXTLOAD
	G_STORE
	G_FENCE
	G_DYN_STACKALLOC
	G_ATOMIC_CMPXCHG
	G_ATOMICRMW_XCHG
	G_ATOMICRMW_ADD
	G_ATOMICRMW_SUB
	G_ATOMICRMW_AND
	G_ATOMICRMW_OR
	G_ATOMICRMW_XOR
	G_ATOMICRMW_MAX
	G_ATOMICRMW_MIN
	G_ATOMICRMW_UMAX
	G_ATOMICRMW_UMIN
	G_ATOMICRMW_FADD
	G_ATOMICRMW_FMAX
	G_ATOMICRMW_FMIN
	G_ATOMICRMW_UINC_WRAP
	G_ATOMICRMW_UDEC_WRAP
	G_ATOMICRMW_USUB_COND
	G_ATOMICRMW_USUB_SAT

	// Branches and intrinsics.
	G_BR
	G_BRCOND
	G_INTRINSIC
	G_INTRINSIC_W_SIDE_EFFECTS
	G_INTRINSIC_CONVERGENT
	G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS

	// Operations that only this architecture has.
	G_AMDGPU_FFBH_U32     // leading zeros, or -1 for zero
	G_AMDGPU_FFBL_B32     // trailing zeros, or -1 for zero
	G_AMDGPU_MAD_U64_U32  // s64, carry = s32 * s32 + s64
	G_AMDGPU_MAD_I64_I32  // the same, signed
	G_AMDGPU_READANYLANE  // a uniform value from a VGPR to an SGPR
	G_AMDGPU_COPY_SCC_VCC // a uniform lane mask to a scalar boolean
	G_AMDGPU_COPY_VCC_SCC // a scalar boolean to a lane mask

	firstMachineOp
)

// IsGeneric reports whether the opcode is one of the G_* family, which selection removes.
func (op Op) IsGeneric() bool { return op >= G_PHI && op < firstMachineOp }

// IsMachine reports whether the opcode comes from the instruction table.
func (op Op) IsMachine() bool { return op >= firstMachineOp }

type genericTraits uint8

const (
	genericEffects genericTraits = 1 << iota
	genericLoads
	genericStores
	genericTerminator
	genericConvergent
	genericCommutes
)

var genericOps = [firstMachineOp]struct {
	name   string
	traits genericTraits
}{
	OPAQUE:                                {"OPAQUE", genericEffects},
	PHI:                                   {"PHI", 0},
	COPY:                                  {"COPY", 0},
	IMPLICIT_DEF:                          {"IMPLICIT_DEF", 0},
	REG_SEQUENCE:                          {"REG_SEQUENCE", 0},
	INSERT_SUBREG:                         {"INSERT_SUBREG", 0},
	INLINEASM:                             {"INLINEASM", genericEffects},
	ATOMIC_FENCE:                          {"ATOMIC_FENCE", genericEffects},
	MEMORY_WAIT:                           {"MEMORY_WAIT", genericEffects},
	WAVE_BARRIER:                          {"WAVE_BARRIER", genericEffects | genericConvergent},
	SCHED_BARRIER:                         {"SCHED_BARRIER", genericEffects | genericConvergent},
	SCHED_GROUP_BARRIER:                   {"SCHED_GROUP_BARRIER", genericEffects | genericConvergent},
	IGLP_OPT:                              {"IGLP_OPT", genericEffects | genericConvergent},
	S_MOV_B64_IMM_PSEUDO:                  {"S_MOV_B64_IMM_PSEUDO", 0},
	V_MOV_B64_PSEUDO:                      {"V_MOV_B64_PSEUDO", 0},
	SI_PC_ADD_REL_OFFSET:                  {"SI_PC_ADD_REL_OFFSET", 0},
	SI_INDIRECT_SRC:                       {"SI_INDIRECT_SRC", 0},
	SI_INDIRECT_DST:                       {"SI_INDIRECT_DST", 0},
	SI_CALL:                               {"SI_CALL", genericEffects | genericLoads | genericStores | genericConvergent},
	SI_TCRETURN:                           {"SI_TCRETURN", genericEffects | genericLoads | genericStores | genericTerminator},
	SI_RETURN:                             {"SI_RETURN", genericEffects | genericTerminator},
	SI_INIT_STACK:                         {"SI_INIT_STACK", genericEffects},
	SI_RETURN_TO_EPILOG:                   {"SI_RETURN_TO_EPILOG", genericEffects | genericTerminator},
	SI_IF:                                 {"SI_IF", genericEffects | genericTerminator | genericConvergent},
	SI_ELSE:                               {"SI_ELSE", genericEffects | genericTerminator | genericConvergent},
	SI_LOOP:                               {"SI_LOOP", genericEffects | genericTerminator | genericConvergent},
	SI_IF_BREAK:                           {"SI_IF_BREAK", genericConvergent},
	SI_END_CF:                             {"SI_END_CF", genericEffects | genericConvergent},
	SI_KILL:                               {"SI_KILL", genericEffects | genericConvergent},
	SI_DEMOTE:                             {"SI_DEMOTE", genericEffects | genericConvergent},
	SI_LIVE_MASK:                          {"SI_LIVE_MASK", genericEffects | genericConvergent},
	SI_WQM_VOTE:                           {"SI_WQM_VOTE", genericConvergent},
	SI_WHOLE_QUAD:                         {"SI_WHOLE_QUAD", genericConvergent},
	SI_STRICT_WQM:                         {"SI_STRICT_WQM", genericConvergent},
	SI_STRICT_WWM:                         {"SI_STRICT_WWM", genericConvergent},
	SI_SET_INACTIVE:                       {"SI_SET_INACTIVE", genericConvergent},
	SI_WAVE_REDUCE:                        {"SI_WAVE_REDUCE", genericConvergent},
	SI_INIT_WHOLE_WAVE:                    {"SI_INIT_WHOLE_WAVE", genericEffects | genericConvergent},
	SI_INIT_EXEC:                          {"SI_INIT_EXEC", genericEffects | genericConvergent},
	SI_HOLD_INPUT:                         {"SI_HOLD_INPUT", genericEffects | genericConvergent},
	G_PHI:                                 {"G_PHI", 0},
	G_IMPLICIT_DEF:                        {"G_IMPLICIT_DEF", 0},
	G_CONSTANT:                            {"G_CONSTANT", 0},
	G_FCONSTANT:                           {"G_FCONSTANT", 0},
	G_FRAME_INDEX:                         {"G_FRAME_INDEX", 0},
	G_GLOBAL_VALUE:                        {"G_GLOBAL_VALUE", 0},
	G_FREEZE:                              {"G_FREEZE", 0},
	G_ASSERT_ZEXT:                         {"G_ASSERT_ZEXT", 0},
	G_ASSERT_SEXT:                         {"G_ASSERT_SEXT", 0},
	G_MERGE_VALUES:                        {"G_MERGE_VALUES", 0},
	G_UNMERGE_VALUES:                      {"G_UNMERGE_VALUES", 0},
	G_BUILD_VECTOR:                        {"G_BUILD_VECTOR", 0},
	G_BUILD_VECTOR_TRUNC:                  {"G_BUILD_VECTOR_TRUNC", 0},
	G_CONCAT_VECTORS:                      {"G_CONCAT_VECTORS", 0},
	G_BITCAST:                             {"G_BITCAST", 0},
	G_EXTRACT_VECTOR_ELT:                  {"G_EXTRACT_VECTOR_ELT", 0},
	G_INSERT_VECTOR_ELT:                   {"G_INSERT_VECTOR_ELT", 0},
	G_ANYEXT:                              {"G_ANYEXT", 0},
	G_ZEXT:                                {"G_ZEXT", 0},
	G_SEXT:                                {"G_SEXT", 0},
	G_TRUNC:                               {"G_TRUNC", 0},
	G_SEXT_INREG:                          {"G_SEXT_INREG", 0},
	G_PTRTOINT:                            {"G_PTRTOINT", 0},
	G_INTTOPTR:                            {"G_INTTOPTR", 0},
	G_PTR_ADD:                             {"G_PTR_ADD", 0},
	G_PTRMASK:                             {"G_PTRMASK", 0},
	G_ADDRSPACE_CAST:                      {"G_ADDRSPACE_CAST", 0},
	G_SELECT:                              {"G_SELECT", 0},
	G_ADD:                                 {"G_ADD", genericCommutes},
	G_MUL:                                 {"G_MUL", genericCommutes},
	G_AND:                                 {"G_AND", genericCommutes},
	G_OR:                                  {"G_OR", genericCommutes},
	G_XOR:                                 {"G_XOR", genericCommutes},
	G_SMIN:                                {"G_SMIN", genericCommutes},
	G_SMAX:                                {"G_SMAX", genericCommutes},
	G_UMIN:                                {"G_UMIN", genericCommutes},
	G_UMAX:                                {"G_UMAX", genericCommutes},
	G_UMULH:                               {"G_UMULH", genericCommutes},
	G_SMULH:                               {"G_SMULH", genericCommutes},
	G_UADDSAT:                             {"G_UADDSAT", genericCommutes},
	G_SADDSAT:                             {"G_SADDSAT", genericCommutes},
	G_SUB:                                 {"G_SUB", 0},
	G_USUBSAT:                             {"G_USUBSAT", 0},
	G_SSUBSAT:                             {"G_SSUBSAT", 0},
	G_USHLSAT:                             {"G_USHLSAT", 0},
	G_SSHLSAT:                             {"G_SSHLSAT", 0},
	G_SDIV:                                {"G_SDIV", 0},
	G_UDIV:                                {"G_UDIV", 0},
	G_SREM:                                {"G_SREM", 0},
	G_UREM:                                {"G_UREM", 0},
	G_SHL:                                 {"G_SHL", 0},
	G_LSHR:                                {"G_LSHR", 0},
	G_ASHR:                                {"G_ASHR", 0},
	G_FSHL:                                {"G_FSHL", 0},
	G_FSHR:                                {"G_FSHR", 0},
	G_ABS:                                 {"G_ABS", 0},
	G_ICMP:                                {"G_ICMP", 0},
	G_SCMP:                                {"G_SCMP", 0},
	G_UCMP:                                {"G_UCMP", 0},
	G_UADDO:                               {"G_UADDO", 0},
	G_UADDE:                               {"G_UADDE", 0},
	G_USUBO:                               {"G_USUBO", 0},
	G_USUBE:                               {"G_USUBE", 0},
	G_SADDO:                               {"G_SADDO", 0},
	G_SSUBO:                               {"G_SSUBO", 0},
	G_UMULO:                               {"G_UMULO", 0},
	G_SMULO:                               {"G_SMULO", 0},
	G_CTPOP:                               {"G_CTPOP", 0},
	G_CTLZ:                                {"G_CTLZ", 0},
	G_CTTZ:                                {"G_CTTZ", 0},
	G_CTLZ_ZERO_UNDEF:                     {"G_CTLZ_ZERO_UNDEF", 0},
	G_CTTZ_ZERO_UNDEF:                     {"G_CTTZ_ZERO_UNDEF", 0},
	G_BSWAP:                               {"G_BSWAP", 0},
	G_BITREVERSE:                          {"G_BITREVERSE", 0},
	G_UBFX:                                {"G_UBFX", 0},
	G_SBFX:                                {"G_SBFX", 0},
	G_FADD:                                {"G_FADD", genericCommutes},
	G_FMUL:                                {"G_FMUL", genericCommutes},
	G_FMINNUM:                             {"G_FMINNUM", genericCommutes},
	G_FMAXNUM:                             {"G_FMAXNUM", genericCommutes},
	G_FMINNUM_IEEE:                        {"G_FMINNUM_IEEE", genericCommutes},
	G_FMAXNUM_IEEE:                        {"G_FMAXNUM_IEEE", genericCommutes},
	G_FMINIMUM:                            {"G_FMINIMUM", genericCommutes},
	G_FMAXIMUM:                            {"G_FMAXIMUM", genericCommutes},
	G_FMINIMUMNUM:                         {"G_FMINIMUMNUM", genericCommutes},
	G_FMAXIMUMNUM:                         {"G_FMAXIMUMNUM", genericCommutes},
	G_FSUB:                                {"G_FSUB", 0},
	G_FDIV:                                {"G_FDIV", 0},
	G_FREM:                                {"G_FREM", 0},
	G_FMA:                                 {"G_FMA", 0},
	G_FMAD:                                {"G_FMAD", 0},
	G_FNEG:                                {"G_FNEG", 0},
	G_FABS:                                {"G_FABS", 0},
	G_FCOPYSIGN:                           {"G_FCOPYSIGN", 0},
	G_FCANONICALIZE:                       {"G_FCANONICALIZE", 0},
	G_FCMP:                                {"G_FCMP", 0},
	G_IS_FPCLASS:                          {"G_IS_FPCLASS", 0},
	G_FSQRT:                               {"G_FSQRT", 0},
	G_FFLOOR:                              {"G_FFLOOR", 0},
	G_FCEIL:                               {"G_FCEIL", 0},
	G_INTRINSIC_TRUNC:                     {"G_INTRINSIC_TRUNC", 0},
	G_INTRINSIC_ROUND:                     {"G_INTRINSIC_ROUND", 0},
	G_INTRINSIC_ROUNDEVEN:                 {"G_INTRINSIC_ROUNDEVEN", 0},
	G_FLDEXP:                              {"G_FLDEXP", 0},
	G_FFREXP:                              {"G_FFREXP", 0},
	G_FEXP:                                {"G_FEXP", 0},
	G_FEXP2:                               {"G_FEXP2", 0},
	G_FEXP10:                              {"G_FEXP10", 0},
	G_FLOG:                                {"G_FLOG", 0},
	G_FLOG2:                               {"G_FLOG2", 0},
	G_FLOG10:                              {"G_FLOG10", 0},
	G_FPOW:                                {"G_FPOW", 0},
	G_FPOWI:                               {"G_FPOWI", 0},
	G_FSIN:                                {"G_FSIN", 0},
	G_FCOS:                                {"G_FCOS", 0},
	G_FPEXT:                               {"G_FPEXT", 0},
	G_FPTRUNC:                             {"G_FPTRUNC", 0},
	G_FPTOSI:                              {"G_FPTOSI", 0},
	G_FPTOUI:                              {"G_FPTOUI", 0},
	G_FPTOSI_SAT:                          {"G_FPTOSI_SAT", 0},
	G_FPTOUI_SAT:                          {"G_FPTOUI_SAT", 0},
	G_SITOFP:                              {"G_SITOFP", 0},
	G_UITOFP:                              {"G_UITOFP", 0},
	G_LOAD:                                {"G_LOAD", genericLoads},
	G_ZEXTLOAD:                            {"G_ZEXTLOAD", genericLoads},
	G_SEXTLOAD:                            {"G_SEXTLOAD", genericLoads},
	G_STORE:                               {"G_STORE", genericStores},
	G_FENCE:                               {"G_FENCE", genericEffects},
	G_DYN_STACKALLOC:                      {"G_DYN_STACKALLOC", genericEffects},
	G_ATOMIC_CMPXCHG:                      {"G_ATOMIC_CMPXCHG", genericLoads | genericStores},
	G_ATOMICRMW_XCHG:                      {"G_ATOMICRMW_XCHG", genericLoads | genericStores},
	G_ATOMICRMW_ADD:                       {"G_ATOMICRMW_ADD", genericLoads | genericStores},
	G_ATOMICRMW_SUB:                       {"G_ATOMICRMW_SUB", genericLoads | genericStores},
	G_ATOMICRMW_AND:                       {"G_ATOMICRMW_AND", genericLoads | genericStores},
	G_ATOMICRMW_OR:                        {"G_ATOMICRMW_OR", genericLoads | genericStores},
	G_ATOMICRMW_XOR:                       {"G_ATOMICRMW_XOR", genericLoads | genericStores},
	G_ATOMICRMW_MAX:                       {"G_ATOMICRMW_MAX", genericLoads | genericStores},
	G_ATOMICRMW_MIN:                       {"G_ATOMICRMW_MIN", genericLoads | genericStores},
	G_ATOMICRMW_UMAX:                      {"G_ATOMICRMW_UMAX", genericLoads | genericStores},
	G_ATOMICRMW_UMIN:                      {"G_ATOMICRMW_UMIN", genericLoads | genericStores},
	G_ATOMICRMW_FADD:                      {"G_ATOMICRMW_FADD", genericLoads | genericStores},
	G_ATOMICRMW_FMAX:                      {"G_ATOMICRMW_FMAX", genericLoads | genericStores},
	G_ATOMICRMW_FMIN:                      {"G_ATOMICRMW_FMIN", genericLoads | genericStores},
	G_ATOMICRMW_UINC_WRAP:                 {"G_ATOMICRMW_UINC_WRAP", genericLoads | genericStores},
	G_ATOMICRMW_UDEC_WRAP:                 {"G_ATOMICRMW_UDEC_WRAP", genericLoads | genericStores},
	G_ATOMICRMW_USUB_COND:                 {"G_ATOMICRMW_USUB_COND", genericLoads | genericStores},
	G_ATOMICRMW_USUB_SAT:                  {"G_ATOMICRMW_USUB_SAT", genericLoads | genericStores},
	G_BR:                                  {"G_BR", genericEffects | genericTerminator},
	G_BRCOND:                              {"G_BRCOND", genericEffects | genericTerminator},
	G_INTRINSIC:                           {"G_INTRINSIC", 0},
	G_INTRINSIC_W_SIDE_EFFECTS:            {"G_INTRINSIC_W_SIDE_EFFECTS", genericEffects},
	G_INTRINSIC_CONVERGENT:                {"G_INTRINSIC_CONVERGENT", genericConvergent},
	G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS: {"G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS", genericEffects | genericConvergent},
	G_AMDGPU_FFBH_U32:                     {"G_AMDGPU_FFBH_U32", 0},
	G_AMDGPU_FFBL_B32:                     {"G_AMDGPU_FFBL_B32", 0},
	G_AMDGPU_MAD_U64_U32:                  {"G_AMDGPU_MAD_U64_U32", 0},
	G_AMDGPU_MAD_I64_I32:                  {"G_AMDGPU_MAD_I64_I32", 0},
	G_AMDGPU_READANYLANE:                  {"G_AMDGPU_READANYLANE", 0},
	G_AMDGPU_COPY_SCC_VCC:                 {"G_AMDGPU_COPY_SCC_VCC", genericConvergent},
	G_AMDGPU_COPY_VCC_SCC:                 {"G_AMDGPU_COPY_VCC_SCC", 0},
}
