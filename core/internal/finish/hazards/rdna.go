package hazards

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Each method here is one erratum: it first mends the instruction at hand, then notes what that exposes.

var (
	execRegisters = registers{1: 3 << (mir.UnitEXEC - 64)}
	vccRegisters  = registers{1: 3 << (mir.UnitVCC - 64)}
)

func (e *errata) cmpxThenPermlane() {
	if e.conditions&cmpxIsLast != 0 {
		switch e.in.Op.Base() {
		case isa.V_PERMLANE16_B32_e64, isa.V_PERMLANEX16_B32_e64, isa.V_PERMLANE64_B32,
			isa.V_PERMLANE16_VAR_B32_e64, isa.V_PERMLANEX16_VAR_B32_e64:
			source := e.in.Operand(isa.Src0).Reg
			e.insert("v_permlane would see EXEC as it was before v_cmpx, unless a vector instruction other than v_nop comes between.",
				isa.V_MOV_B32_e32, mir.Def(source), mir.Use(source))
		}
	}
	if e.isVALU && e.in.Op.Base() != isa.V_NOP_e64 {
		e.conditions &^= cmpxIsLast
		if e.d.Has(isa.Compare) && e.scalarWrites.meets(&execRegisters) {
			e.conditions |= cmpxIsLast
		}
	}
}

func (e *errata) memoryThenScalarWrite() {
	read := &e.sets[readByMemory]
	switch {
	case e.isVALU:
		*read = registers{}
	case e.isMemory:
		read.join(&e.scalarReads)
		read.join(&execRegisters)
	case read.meets(&e.scalarWrites):
		e.waitFor(isa.DepVMEMRead, "A memory instruction may not yet have read the scalar register that this overwrites.")
	}
}

func (e *errata) scalarLoadThenVectorWrite() {
	read := &e.sets[readByScalarLoad]
	switch {
	case e.d.Encoding == isa.SMEM:
		read.join(&e.scalarReads)
	case e.isVALU && read.meets(&e.scalarWrites):
		e.insert("A scalar load may not yet have read the SGPR that the vector ALU overwrites. Any scalar instruction makes sure of it.",
			isa.S_MOV_B32, mir.Def(mir.Null), mir.Imm(0))
		*read = registers{}
	case e.d.Encoding.IsSALU() && e.d.Encoding != isa.SOPP:
		*read = registers{}
	}
}

func (e *errata) execReadThenVectorWrite() {
	switch {
	case !e.isVALU:
		if e.d.ImplicitUses&isa.EXEC != 0 || e.scalarReads.meets(&execRegisters) || e.leaves {
			e.conditions |= execReadOutsideVALU
		}
	case e.scalarWrites.meets(&execRegisters):
		if e.conditions&execReadOutsideVALU != 0 {
			e.waitFor(isa.DepSALUWrite, "An earlier instruction may not yet have read EXEC, which the vector ALU overwrites.")
		}
	case e.scalarWrites.any():
		e.conditions &^= execReadOutsideVALU
	}
}

func (e *errata) accessesAroundBranch() {
	const all = ldsAccessed | vmemAccessed | branchAfterLDS | branchAfterVMEM
	var own, threat uint8 = vmemAccessed, branchAfterLDS
	switch {
	case e.d.Has(isa.Branch):
		e.conditions |= e.conditions & (ldsAccessed | vmemAccessed) << 2
		return
	case e.d.Encoding == isa.DS:
		own, threat = ldsAccessed, branchAfterVMEM
	case e.leaves:
		threat = branchAfterLDS | branchAfterVMEM
	case !e.isMemory || e.d.Encoding == isa.FLAT:
		return
	}
	if e.conditions&threat != 0 {
		e.insert("LDS and vector memory accesses on the two sides of a branch can pass each other.",
			isa.S_WAITCNT_VSCNT, mir.Use(mir.Null), mir.Imm(0))
		e.conditions &^= all
	}
	e.conditions |= own
}

// memoryThenParameterLoad leaves the like race with the vector ALU to the load's own field, which is 0.
func (e *errata) memoryThenParameterLoad() {
	switch {
	case e.isMemory:
		e.conditions |= memoryReadsVGPRs
	case e.isVALU || e.d.Encoding == isa.Export:
		e.conditions &^= memoryReadsVGPRs
	case e.d.Encoding == isa.LDSDIR && e.conditions&memoryReadsVGPRs != 0:
		e.waitFor(isa.DepVMEMRead, "A memory instruction may not yet have read the VGPR that this load overwrites.")
	}
}

func (e *errata) matrixThenMatrix() {
	if !e.isVALU {
		return
	}
	last := &e.sets[lastMatrix]
	if !e.d.Has(isa.WMMA) {
		*last = registers{}
		return
	}
	var factors registers
	for i, o := range e.d.Operands {
		if o.Role.IsSource() && o.TiedTo() < 0 {
			factors.add(e.in.Reg(i))
		}
	}
	if last.meets(&factors) {
		e.insert("A WMMA multiplies by the result of the one just before it.", isa.V_NOP_e32)
	}
	*last = e.vectorWrites
}

// waitsForVALU reports whether the instruction at hand only starts when all vector results are written.
func (e *errata) waitsForVALU() bool { return e.isMemory || e.d.Encoding == isa.Export }

// tick counts a vector instruction, and empties the sets whose time is up.
func (e *errata) tick(countdown int, sets ...int) {
	if e.countdowns[countdown] == 0 {
		return
	}
	if e.countdowns[countdown]--; e.countdowns[countdown] == 0 {
		for _, set := range sets {
			e.sets[set] = registers{}
		}
	}
}

// awaitVectorResults mends the next two errata. They share a remedy, so it must come before either
// notes the instruction's own results.
func (e *errata) awaitVectorResults() {
	last, earlier := &e.sets[lastTrans], &e.sets[earlierTrans]
	if e.isVALU && (last.meets(&e.vectorReads) || earlier.meets(&e.vectorReads)) || e.leaves && (last.any() || earlier.any()) {
		e.waitFor(isa.DepVectorALU, "The result of a transcendental can be read too early on RDNA 3.")
	}
	before, after := &e.sets[beforeMaskChange], &e.sets[afterMaskChange]
	if e.isVALU && before.meets(&e.vectorReads) && after.meets(&e.vectorReads) || e.leaves && before.any() {
		e.waitFor(isa.DepVectorALU, "Results from both sides of a change of EXEC are not forwarded together in wave64.")
	}
}

// transThenUse: a transcendental's result is safe after six vector instructions or two more transcendentals.
func (e *errata) transThenUse() {
	const life = 6
	last, earlier := &e.sets[lastTrans], &e.sets[earlierTrans]
	switch {
	case e.waitsForVALU():
		e.vectorResultsDone()
	case e.isVALU:
		e.tick(lastTransLife, lastTrans)
		e.tick(earlierTransLife, earlierTrans)
		if e.d.Has(isa.Trans) {
			*earlier, e.countdowns[earlierTransLife] = *last, e.countdowns[lastTransLife]
			*last, e.countdowns[lastTransLife] = e.vectorWrites, life
		}
	}
}

// partialForwarding: in wave64, an instruction must not read two fresh VGPRs of which one was written
// just before a scalar write of EXEC and one just after.
func (e *errata) partialForwarding() {
	const life, afterWindow = 8, 3
	before, after := &e.sets[beforeMaskChange], &e.sets[afterMaskChange]
	switch {
	case e.waitsForVALU():
		e.vectorResultsDone()
	case e.isVALU:
		if e.countdowns[maskChangeLife] > life-afterWindow {
			after.join(&e.vectorWrites)
		}
		for i, written := range e.vectorWrites {
			before[i] &^= written
		}
		e.tick(maskChangeLife, beforeMaskChange, afterMaskChange)
		e.sets[result3], e.sets[result2], e.sets[result1] = e.sets[result2], e.sets[result1], e.vectorWrites
	case e.scalarWrites.meets(&execRegisters):
		for set := result1; set <= result3; set++ {
			before.join(&e.sets[set])
		}
		e.countdowns[maskChangeLife] = life
	}
}

// scalarReadThenWrite: once the vector ALU has read an SGPR, a later write of it is not forwarded. On
// gfx11 that holds for lane masks in wave64, and on gfx12 for any read of either SGPR of a pair.
func (e *errata) scalarReadThenWrite() {
	isSALU := e.d.Encoding.IsSALU() || e.d.Encoding == isa.SMEM
	everyRead := e.f.Target.Has(target.SGPRReadHazard)
	reads := &e.scalarReads
	if e.leaves {
		reads = &everyRegister
	} else if !e.isVALU && !isSALU {
		return
	}
	var fields int64
	if reads.meets(&e.sets[writtenBySALU]) {
		fields = isa.DepSALUWrite
	}
	if !isSALU || !everyRead {
		if reads.meets(&e.sets[writtenByVALU]) {
			fields |= isa.DepSGPRWrite
		}
		if e.conditions&vccWrittenByVALU != 0 && reads.meets(&vccRegisters) {
			fields |= isa.DepVCCWrite
		}
	}
	if fields != 0 {
		e.waitFor(fields, "This reads an SGPR that was written after the vector ALU had read it, and such a write is not forwarded.")
	}
	if e.isVALU {
		e.noteVectorReads(everyRead)
	}
	e.noteScalarWrites()
}

func (e *errata) noteVectorReads(everyRead bool) {
	const even = 0x5555555555555555
	used := &e.sets[usedByVALU]
	if everyRead {
		for i, word := range e.scalarReads[:2] {
			used[i] |= (word | word>>1) & even * 3
		}
		return
	}
	if e.d.ImplicitUses&isa.VCC != 0 {
		used.join(&vccRegisters)
	} else if i := e.d.Index(isa.Src2); i >= 0 && e.d.Operands[i].Files == isa.LaneMask && isScalar(e.in.Reg(i)) {
		used.add(e.in.Reg(i))
	} else if namesSGPR(e.in) && (!used.meets(&e.scalarReads) || *used == everyRegister) {
		// A read of any other SGPR pushes the masks out.
		*used = registers{}
	}
}

// namesSGPR reports whether an instruction's encoding has an SGPR as a source. An implicit read, such as
// that of M0 by v_movreld, is not known to displace a mask.
func namesSGPR(in *mir.Instr) bool {
	return slices.ContainsFunc(in.Ops, func(o mir.Operand) bool {
		return o.IsUse() && o.Flags&mir.FlagImplicit == 0 && isScalar(o.Reg) && o.Reg.Unit() <= mir.UnitVCC+1
	})
}

func (e *errata) noteScalarWrites() {
	const special = 0xf << (mir.UnitM0 - 64)
	exposed := registers{e.scalarWrites[0] & e.sets[usedByVALU][0], e.scalarWrites[1] & e.sets[usedByVALU][1] &^ special}
	switch {
	case e.d.Encoding.IsSALU():
		e.sets[writtenBySALU].join(&exposed)
	case e.isVALU:
		if exposed.meets(&vccRegisters) {
			e.conditions |= vccWrittenByVALU
			exposed[1] &^= vccRegisters[1]
		}
		e.sets[writtenByVALU].join(&exposed)
	}
}

// raiseExportPriority keeps RDNA 3.5 from deadlocking on exports: a shader that exports runs at a raised
// priority, and drops it for a moment after each run of exports.
func raiseExportPriority(f *mir.Func) {
	const raised = 2
	exports := false
	for _, block := range f.Blocks {
		for in := block.First; in != nil; in = in.Next {
			if in.Op.Desc().Encoding != isa.Export || in.Next != nil && in.Next.Op.Desc().Encoding == isa.Export {
				continue
			}
			exports = true
			b, ends := f.After(in), in.Next.Is(isa.S_ENDPGM)
			b.Machine(isa.S_SETPRIO, mir.Imm(0))
			if !ends {
				b.Machine(isa.S_WAITCNT_EXPCNT, mir.Use(mir.Null), mir.Imm(0))
			}
			b.Machine(isa.S_NOP, mir.Imm(1))
			if !ends {
				b.Machine(isa.S_SETPRIO, mir.Imm(raised))
			}
		}
	}
	if exports && f.ABI.IsEntry() {
		b := f.At(f.Blocks[0], f.Blocks[0].First)
		b.Machine(isa.S_SETPRIO, mir.Imm(raised))
	}
}
