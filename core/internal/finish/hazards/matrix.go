package hazards

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

const longestMatrixWait = 20

// The matrix unit has no interlocks: a result is there some states after the last pass.
var matrixRules = [...]rule{
	{on: target.CDNA, first: valu | call, second: mfma, waits: 2, applies: readsVectorResult,
		why: "An MFMA reads a register that the vector ALU has just written."},
	{on: target.CDNA, first: valuWritesEXEC, second: mfma, waits: 4,
		why: "An MFMA needs EXEC, which the vector ALU has just written."},
	{on: target.CDNA, first: mfma, second: mfma, waits: longestMatrixWait, applies: multipliesResult, count: factorWaits,
		why: "An MFMA multiplies by the result of another."},
	{on: target.CDNA, first: mfma, second: mfma, waits: longestMatrixWait, applies: accumulatesResult, count: accumulatorWaits,
		why: "An MFMA adds to the result of another in a way that is not forwarded."},
	{on: target.CDNA, first: mfma, second: valu | memory, waits: longestMatrixWait, applies: touchesVectorResult, count: resultWaits,
		outlastsCall: true, why: "The registers still await the result of an MFMA."},
	{on: target.CDNA, first: mfma, second: valu | memory, waits: longestMatrixWait, applies: overwritesAccumulator, count: overwriteWaits,
		why: "An MFMA is still reading the accumulator that this overwrites."},

	{on: target.GFX908, first: valu | call, second: accWrite, waits: 2, applies: readsVectorResult,
		why: "v_accvgpr_write reads a VGPR that has just been written."},
	{on: target.GFX908, first: valuWritesEXEC, second: accWrite, waits: 4,
		why: "v_accvgpr_write needs EXEC, which the vector ALU has just written."},
	{on: target.GFX908, first: accWrite, second: mfma | accRead, waits: 3, applies: readsVectorResult,
		why: "An AGPR is read just after v_accvgpr_write."},
	{on: target.GFX908, first: accWrite, second: accWrite, waits: 3, applies: overwritesVectorResult,
		why: "An AGPR is written again just after v_accvgpr_write."},
	{on: target.GFX908, first: accRead, second: memory, waits: 2, applies: readsVectorResult,
		why: "A memory instruction reads a VGPR just after v_accvgpr_read."},

	{on: target.FromCDNA2, first: dot, second: valu | mfma | memory, waits: 3, applies: needsDotResult, outlastsCall: true,
		why: "A dot product is forwarded only to the sum of another of its kind."},
	{on: target.GFX90A, first: dgemm, second: fmaF64, waits: 2,
		why: "v_fma_f64 shares its unit with the MFMA before it."},
	{on: target.GFX90A, first: valu, second: memory, waits: 2, applies: readsAcrossDGEMM,
		why: "A memory instruction reads a fresh VGPR with an f64 MFMA in between."},
}

// accumulator returns the role of the matrix that an MFMA adds to.
func accumulator(in *mir.Instr) isa.Role {
	if in.Op.Index(isa.VDstIn) >= 0 {
		return isa.VDstIn
	}
	return isa.Src2
}

func multipliesResult(first, second *mir.Instr) bool {
	sum := second.Op.Index(accumulator(second))
	for i, o := range second.Ops {
		if i != sum && !o.IsDef() && o.Reg.Overlaps(first.Dst()) {
			return true
		}
	}
	return false
}

func accumulatesResult(first, second *mir.Instr) bool {
	return writesOperand(first, second, accumulator(second))
}

func overwritesAccumulator(first, second *mir.Instr) bool {
	return writesOperand(second, first, accumulator(first))
}

func needsDotResult(first, second *mir.Instr) bool {
	if first.Op != second.Op {
		return touchesVectorResult(first, second)
	}
	return writesOperand(first, second, isa.Src0) || writesOperand(first, second, isa.Src1)
}

func readsAcrossDGEMM(first, second *mir.Instr) bool {
	between := first.Next
	return (between == nil || between.Has(isa.MFMA) && between.Has(isa.Double)) && readsVectorResult(first, second)
}

// completion returns the wait states after which the vector ALU can see an MFMA's result.
func completion(t *target.Target, in *mir.Instr) int {
	passes := in.Op.Desc().Passes(t)
	switch {
	case in.Has(isa.Double):
		return passes + 2 + min(passes/8, 1)
	case !t.Has(target.GFX90AInsts), t.Has(target.GFX940Insts) && !in.Has(isa.XDL):
		return passes + 2
	case t.Has(target.GFX950Insts) && passes > 2:
		return passes + 4
	}
	return passes + 3
}

func factorWaits(t *target.Target, first, _ *mir.Instr) int {
	if !t.Has(target.GFX90AInsts) {
		return 4
	}
	return completion(t, first)
}

func accumulatorWaits(t *target.Target, first, second *mir.Instr) int {
	passes := first.Op.Desc().Passes(t)
	same := second.Operand(accumulator(second)).Reg == first.Dst() && second.Op.Desc().Passes(t) == passes
	switch {
	case same && first.Has(isa.Double) && passes == 4:
		return 4
	case same && passes == 2 && t.Has(target.GFX940Insts):
		return 2
	case same:
		return 0
	case !t.Has(target.GFX90AInsts):
		return 2
	case first.Has(isa.Double):
		return passes + min(passes/8, 1)
	case t.Has(target.GFX950Insts) && first.Has(isa.XDL):
		return passes + 2
	case t.Has(target.GFX940Insts) && first.Has(isa.XDL), second.Has(isa.Double) && !t.Has(target.GFX940Insts):
		return passes + 1
	}
	return passes
}

// resultWaits takes a nil second for any instruction.
func resultWaits(t *target.Target, first, second *mir.Instr) int {
	waits := completion(t, first)
	inMemory := second == nil || !second.Op.Desc().Encoding.IsVALU()
	switch {
	case first.Has(isa.Double) && inMemory && waits > 6:
		return max(waits, 18)
	case first.Has(isa.Double) && inMemory:
		return 9
	case second.Is(isa.V_ACCVGPR_WRITE_B32_e64) && !t.Has(target.GFX90AInsts):
		return waits - 3
	}
	return waits
}

func overwriteWaits(t *target.Target, first, _ *mir.Instr) int {
	passes := first.Op.Desc().Passes(t)
	switch {
	case first.Has(isa.Double), t.Has(target.GFX940Insts) && !first.Has(isa.XDL):
		return 0
	case !t.Has(target.GFX90AInsts):
		return passes - 3
	}
	return passes - 1
}
