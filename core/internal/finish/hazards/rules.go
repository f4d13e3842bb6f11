package hazards

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// rule asks for wait states between an instruction of one class and a later one of another.
type rule struct {
	on            target.Set
	first, second class
	// waits is how many are needed or, if count is set, a bound on what that gives.
	waits int
	// applies narrows the rule to some pairs, if it is set.
	applies func(first, second *mir.Instr) bool
	why     string
	count   func(t *target.Target, first, second *mir.Instr) int
	// outlastsCall is set if the pair can have a call or a return between them and still be too close.
	outlastsCall bool
}

// needed returns the wait states between two instructions. A nil second stands for any code outside the function.
func (r *rule) needed(t *target.Target, first, second *mir.Instr) int {
	if r.count != nil {
		return r.count(t, first, second)
	}
	return r.waits
}

const gcn = target.BeforeGFX10

var rules = [...]rule{
	{on: gcn, first: valuWritesSGPR, second: vmem, waits: 5, applies: readsScalarResult, outlastsCall: true,
		why: "A vector memory instruction reads an SGPR that the vector ALU has just written."},
	{on: target.GFX6, first: valuWritesSGPR, second: smem, waits: 4, applies: readsScalarResult,
		why: "A scalar load reads an SGPR that the vector ALU has just written."},
	{on: target.GFX6, first: salu, second: smem, waits: 4, applies: readsFreshResource,
		why: "A scalar buffer load reads a resource that the scalar ALU has just written."},
	{on: gcn, first: valuWritesSGPR, second: laneAccess, waits: 4, applies: selectsLane,
		why: "The lane is selected by an SGPR that the vector ALU has just written."},
	{on: gcn, first: valuWritesSGPR, second: divFmas, waits: 4, applies: writesVCC,
		why: "v_div_fmas reads VCC, which the vector ALU has just written."},
	{on: gcn, first: valu | memory | call, second: dpp, waits: 2, applies: readsVectorResult,
		why: "DPP reads other lanes of a VGPR that has just been written."},
	{on: gcn, first: valuWritesEXEC, second: dpp, waits: 5, outlastsCall: true,
		why: "DPP needs EXEC, which the vector ALU has just written."},
	{on: target.GFX6, first: interp, second: laneAccess, waits: 1, applies: readsVectorResult,
		why: "A lane is read from a VGPR that interpolation has just written."},
	{on: gcn &^ target.GFX6, first: wideStore, second: valu | mfma, waits: 1, applies: overwritesStoreData,
		why: "A store of more than 64 bits has not read all of the data that this overwrites."},
	{on: gcn, first: saluWritesM0, second: needsM0, waits: 1,
		why: "The instruction reads M0 too early to see the write before it."},
	{on: gcn, first: setreg, second: getreg | setreg, waits: 2, applies: sameHardwareRegister,
		why: "The hardware register has just been set."},
	{on: target.GFX10, first: floatAtomic, second: denormMode, waits: 3,
		why: "A float atomic has yet to read the denormal mode."},

	{on: target.FromCDNA3, first: wideStore, second: valu | mfma, waits: 2, applies: overwritesStoreData,
		why: "A store of more than 64 bits has not read all of the data that this overwrites."},
	{on: target.FromCDNA3, first: valuWritesSGPR, second: valu, waits: 2, applies: readsScalarResult,
		why: "The vector ALU reads an SGPR that it has just written."},
	{on: target.FromCDNA3, first: valuWritesEXEC, second: laneAccess, waits: 4,
		why: "A lane is accessed just after the vector ALU has written EXEC."},
	{on: target.FromCDNA3, first: valu, second: laneAccess, waits: 1, applies: readsLaneOfResult,
		why: "A lane is read from a VGPR that has just been written."},
	{on: target.FromCDNA3, first: trans, second: notTrans | mfma, waits: 1, applies: readsVectorResult,
		why: "The result of a transcendental is not forwarded to other instructions."},
	{on: target.FromCDNA3, first: valuWritesPart, second: valu | mfma, waits: 1, applies: touchesVectorResult,
		why: "A result that fills only part of its register is not forwarded."},
	{on: target.GFX950, first: valu | call, second: permlane, waits: 2, applies: readsVectorResult,
		why: "v_permlane reads other lanes of a VGPR that has just been written."},
	{on: target.GFX950, first: valuWritesEXEC, second: permlane, waits: 4,
		why: "v_permlane needs EXEC, which the vector ALU has just written."},
}

func isVector(r mir.Reg) bool { return r.Unit() >= mir.FirstVGPR }
func isScalar(r mir.Reg) bool { return r.IsPhysical() && r.Unit() < mir.UnitSCC && r != mir.Null }

// anyResult reports whether a test holds for some register that an instruction writes.
func anyResult(in *mir.Instr, test func(mir.Reg) bool) bool {
	for _, o := range in.Ops {
		if o.IsDef() && test(o.Reg) {
			return true
		}
	}
	return false
}

func writesOperand(first, second *mir.Instr, role isa.Role) bool {
	o := second.Operand(role)
	return o != nil && first.Writes(o.Reg)
}

func readsScalarResult(first, second *mir.Instr) bool {
	isMemory := second.Op.Desc().Encoding.IsVMEM()
	return anyResult(first, func(r mir.Reg) bool { return isScalar(r) && (second.Reads(r) || isMemory && r.Overlaps(mir.EXEC)) })
}

func readsVectorResult(first, second *mir.Instr) bool {
	return first.Op == isa.SI_CALL || anyResult(first, func(r mir.Reg) bool { return isVector(r) && second.Reads(r) })
}

func overwritesVectorResult(first, second *mir.Instr) bool {
	return anyResult(first, func(r mir.Reg) bool { return isVector(r) && second.Writes(r) })
}

func touchesVectorResult(first, second *mir.Instr) bool {
	return readsVectorResult(first, second) || overwritesVectorResult(first, second)
}

func readsFreshResource(first, second *mir.Instr) bool {
	return writesOperand(first, second, isa.SRsrc)
}
func selectsLane(first, second *mir.Instr) bool { return writesOperand(first, second, isa.Src1) }
func writesVCC(first, _ *mir.Instr) bool        { return first.Writes(mir.VCC) }

func readsLaneOfResult(first, second *mir.Instr) bool {
	return second.Op != isa.V_WRITELANE_B32 && readsVectorResult(first, second)
}

// overwritesStoreData leaves out buffer stores with an SGPR offset, which take long enough to issue.
func overwritesStoreData(first, second *mir.Instr) bool {
	offset := first.Operand(isa.SOffset)
	return (offset == nil || offset.Kind != mir.KindReg) && writesOperand(second, first, isa.VData)
}

func sameHardwareRegister(first, second *mir.Instr) bool {
	const numberMask = 63
	return (first.Field(isa.Imm)^second.Field(isa.Imm))&numberMask == 0
}
