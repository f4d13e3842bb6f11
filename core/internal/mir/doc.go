// Package mir is the machine IR: one representation from generic opcodes to emission, with LLVM's
// opcode names and operand order. Instructions and operands live in arenas that the next function
// reuses; facts about registers, instructions and blocks go in slices indexed by their numbers.
//
// # Operands
//
// An instruction's operands are its explicit definitions, its explicit uses and then its implicit
// operands. Reads of EXEC, MODE and FLAT_SCR that the instruction table lists are not stored. Every
// other implicit operand is: SCC, VCC, M0, writes of EXEC, and the registers of calls and returns.
//
// # Stages
//
// Func.Has tells how far a function has come.
//
// Generic: virtual registers have a Type and are in SSA form. Every block ends in a branch or a
// return, with no falling through. Machine instructions may stand among generic ones, with typed
// registers and no physical ones besides M0; that is how target operations and intrinsics appear.
//
// Legalized: arithmetic is on s1, s16, s32, s64, <2 x s16>, <2 x s32> and pointers, and only where the
// target has an instruction or a fixed short sequence for it. An s16 lies in the low half of a
// register whose high half is undefined. Any other type is a whole number of dwords, and is only
// merged, split, cast, copied, loaded, stored, joined by a phi or given to a machine instruction.
//
// Structured: G_BRCOND is uniform. Lanes part ways only at these three:
//
//	%saved = SI_IF %cond, %join      lanes in %cond go on to the other successor; %join post-dominates it
//	%saved2 = SI_ELSE %saved, %join  ends the join block of the SI_IF that gave %saved, and swaps the lanes
//	SI_LOOP %done, %header           ends a loop's only latch and only exit; %done comes from SI_IF_BREAK
//
// Each region has a join block of its own. Unless it ends in SI_ELSE, that block and the exit block of
// an SI_LOOP begin, after their phis, with SI_END_CF. Successors and phis follow the wave's edges, and
// each lane follows a path of the same graph. A phi of VGPRs gives each lane the value of the edge
// that the lane took; a phi of SGPRs gives the value of the edge that the wave took.
//
// Selected: no generic opcodes; virtual registers have a Bank and a width in dwords, and uses may
// name a part of them. SCC and M0 are live only within a block. A lane mask may hold anything in the
// bits of lanes that were inactive where it was defined. Arguments and results pass through physical
// registers, by COPYs at the top of the entry block, just before a call or return, and just after a call.
// A frame object appears as an operand of S_MOV_B32 or V_MOV_B32_e32, or as the address of a scratch access.
//
// Allocated: no virtual registers and no phis. Blocks are in their final order, and a block that
// does not end in an unconditional branch or a return falls through to the next.
package mir
