package schedule

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// The cycles from the issue of a load to its data, when it hits in a cache.
const (
	scalarLatency = 50
	ldsLatency    = 64
	vectorLatency = 300
)

// kinds is a set of sorts of instruction, with the bits of llvm.amdgcn.sched.barrier's mask.
type kinds uint16

const (
	anyALU kinds = 1 << iota
	vectorALU
	scalarALU
	matrix
	vectorMemory
	vectorRead
	vectorWrite
	ldsAccess
	ldsRead
	ldsWrite
	transcendental
)

func kindsOf(d *isa.Desc) kinds {
	switch {
	case d.Has(isa.Matrix):
		return anyALU | matrix
	case d.Has(isa.Trans):
		return anyALU | vectorALU | transcendental
	case d.Encoding.IsVALU():
		return anyALU | vectorALU
	case d.Encoding.IsSALU():
		return anyALU | scalarALU
	case d.Encoding == isa.DS && d.Has(isa.MayStore):
		return ldsAccess | ldsWrite
	case d.Encoding == isa.DS:
		return ldsAccess | ldsRead
	case d.Encoding.IsVMEM() && d.Has(isa.MayStore):
		return vectorMemory | vectorWrite
	case d.Encoding.IsVMEM():
		return vectorMemory | vectorRead
	}
	return 0
}

// timing is a target's model: a wave issues in order, and stalls until its operands are there.
type timing struct {
	t *target.Target
	// scalarIssue and vectorIssue are the cycles of an instruction at full rate.
	scalarIssue, vectorIssue int32
}

func timingOf(t *target.Target) timing {
	if t.Has(target.Wave32) {
		return timing{t, 1, int32(t.MaskDwords())}
	}
	return timing{t, 4, 4}
}

func (m *timing) issue(in *mir.Instr) int32 {
	switch d := in.Op.Desc(); {
	case d.Encoding == isa.Pseudo:
		return 0
	case d.Has(isa.Matrix):
		return 4 * int32(d.Passes(m.t))
	case d.Encoding.IsVALU():
		return m.vectorIssue * int32(min(max(d.Passes(m.t), 1), 4))
	case d.Encoding <= isa.SMEM:
		return m.scalarIssue
	}
	return m.vectorIssue
}

// loadLatency returns the cycles until an instruction's result comes back from memory, or 0.
func loadLatency(d *isa.Desc) int32 {
	switch d.Event {
	case isa.VectorLoadEvent, isa.SampleEvent, isa.RayEvent, isa.FlatLoadEvent:
		return vectorLatency
	case isa.LDSEvent, isa.ParameterEvent:
		return ldsLatency
	case isa.ScalarLoadEvent, isa.MessageEvent:
		return scalarLatency
	}
	return 0
}

// gap returns the cycles that should pass between an ALU instruction and one that reads its result.
// Older chips need no-ops there, and newer ones stall.
func (m *timing) gap(def, use *mir.Instr, scalar bool) int32 {
	d, u := def.Op.Desc(), use.Op.Desc()
	if !d.Encoding.IsVALU() {
		return 0
	}
	var slots int32
	switch form := use.Op.Form(); {
	case m.t.Has(target.InterlockedALU):
		slots = 1 // enough for neighbours to be independent, as dual issue needs
	case d.Has(isa.Matrix) && u.Has(isa.Matrix):
	case d.Has(isa.Matrix):
		slots = 3
	case scalar && u.Encoding.IsVMEM():
		slots = 5
	case scalar && (use.Op == isa.V_READLANE_B32 || use.Op == isa.V_WRITELANE_B32 || use.Op == isa.COPY):
		slots = 4
	case form == isa.FormDPP || u.Has(isa.Matrix):
		slots = 2
	case !m.t.Has(target.GFX940Insts) || !u.Encoding.IsVALU():
	case scalar:
		slots = 2
	case d.Has(isa.Trans) && !u.Has(isa.Trans), def.Op.Form() == isa.FormSDWA, d.Encoding == isa.VOP3P,
		use.Op == isa.V_READFIRSTLANE_B32 || use.Op == isa.V_READLANE_B32:
		slots = 1
	}
	return slots * m.scalarIssue
}
