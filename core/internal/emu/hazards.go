package emu

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/target"
)

// rule is a dependency that GCN and CDNA do not interlock: an instruction of class first that touches
// a register, then one of class second that touches it, need so many wait states between them. Any
// instruction is one wait state, and s_nop N is N+1.
type rule struct {
	on         target.Set
	first      class
	firstRole  role
	second     class
	secondRole role
	// exempt classes of second instruction are not bound.
	exempt class
	states int
}

const (
	gcn       = target.BeforeGFX10
	gfx8And9  = target.GFX8 | target.GFX9
	anyAccess = readsVector | readsAddend | writesVector
)

var rules = [...]rule{
	{gcn, setsMode, hardwareRegister, getsMode, hardwareRegister, 0, 2},
	{gfx8And9, setsMode, hardwareRegister, setsMode, hardwareRegister, 0, 2},
	{target.GFX6 | target.GFX7, setsMode, hardwareRegister, setsMode, hardwareRegister, 0, 1},
	{gcn, valu, writesScalar, laneAccess, selectsLane, 0, 4},
	{gcn, valu, writesScalar, divFMA, readsMask, 0, 4},
	{target.GFX6, valu, writesScalar, smem, readsScalar, 0, 4},
	{gfx8And9, valu, writesScalar, vmem, readsScalar, 0, 5},
	{gcn &^ target.GFX6, vmem, readsWideData, valu, writesVector, 0, 1},
	{gfx8And9, salu, writesScalar, message, readsImplied, 0, 1},
	{target.GFX9, salu, writesScalar, relative | addressesM0, readsBase, valu, 1},
	{gfx8And9, valu, writesVector, dpp, readsVector, 0, 2},
	{gfx8And9, valu, writesScalar, dpp, readsImplied, 0, 5},

	{target.FromCDNA3, vmem, readsWideData, valu, writesVector, 0, 2},
	{target.FromCDNA3, valu, writesScalar, valu, readsScalar, 0, 2},
	{target.FromCDNA3, valu, writesScalar, laneAccess, readsImplied, 0, 4},
	{target.FromCDNA3, valu, writesVector, laneAccess, readsVector, 0, 1},
	{target.FromCDNA3, trans, writesVector, valu, readsVector, trans, 1},
	{target.FromCDNA3, partialResult, writesVector, valu, readsVector, 0, 1},
	{target.GFX950, cmpx, writesScalar, permlane, readsImplied, 0, 4},
	{target.GFX950, valu, writesVector, permlane, readsVector, 0, 2},

	{target.CDNA, cmpx, writesScalar, mfma, readsImplied, 0, 4},
	{target.GFX908, cmpx, writesScalar, accWrite, readsImplied, 0, 4},
	{target.GFX908, accWrite, writesVector, mfma, readsAddend, 0, 1},
	{target.GFX908, accWrite, writesVector, mfma | accRead, readsVector, 0, 3},
	{target.GFX908, valu, writesVector, mfma | accWrite, readsVector, 0, 2},
	{target.GFX908, accRead, writesVector, vmem | lds, readsVector, 0, 2},
	{target.FromCDNA2, dot, writesVector, valu | vmem | lds, readsVector, 0, 3},
}

// longestHazard is the most wait states that any pair of instructions needs.
const longestHazard = 20

// timing is what the checks of hazards need to know of an instruction.
type timing struct {
	// rules are those that the instruction can be the second of.
	rules []*rule
	// The scalar registers that it reads by name, reads as a lane mask, reads in any way, and writes.
	named, masks, read, written scalarSet
}

// hazards is a wave's memory of what it ran lately.
type hazards struct {
	// history is a ring of instructions, each with the wait states that had passed once it had issued.
	history [32]struct {
		in    *inst
		after int
	}
	issued, states int
	// lastMatrix is the value of states after the last matrix or dot instruction.
	lastMatrix int
	// vccSpoiler is the instruction that left the hardware's VCCZ bit out of step with VCC.
	vccSpoiler *inst
	// clause holds the memory instructions that came last, newest first, up to a nil.
	clause [clauseReach]*inst
	races
}

func (d *decoder) prepareHazards() {
	var roles role
	for _, u := range d.uses {
		roles |= u.role
	}
	for i := range rules {
		if r := &rules[i]; d.m.target.Is(r.on) && d.is(r.second) && !d.is(r.exempt) && roles&r.secondRole != 0 {
			d.rules = append(d.rules, r)
		}
	}
	d.summarizeScalars()
	if d.has(target.MadIntraForwardBug) && strings.HasPrefix(d.Opcode, "v_mad_") && d.dst.count == 2 {
		for _, factor := range d.src[:2] {
			if (use{factor.reg, factor.count, 0}).overlaps(use{d.dst.reg, 2, 0}) {
				d.fail("hazard: on %s the result must not overlap a factor", d.m.target.Name)
			}
		}
	}
}

func (w *wave) checkHazards(in *inst) {
	if w.target.XNACK.Possible() {
		w.checkClause(in)
	}
	if w.target.Has(target.InterlockedALU) {
		w.checkRaces(in)
		return
	}
	for _, r := range in.rules {
		w.checkRule(in, r)
	}
	if w.lastMatrix != 0 && w.states-w.lastMatrix < longestHazard || in.is(mfma) {
		w.checkMatrixHazards(in)
	}
	w.checkVCCZ(in)
	if w.states++; in.is(idle) && in.wait == nil {
		w.states += in.immediate
	}
	if in.is(mfma | dot) {
		w.lastMatrix = w.states
	}
	entry := &w.history[w.issued%len(w.history)]
	entry.in, entry.after = in, w.states
	w.issued++
}

// earlier returns the instruction so many before the present one, and the wait states since. It
// returns nil once there are at least limit of them.
func (h *hazards) earlier(back, limit int) (*inst, int) {
	if back > h.issued {
		return nil, 0
	}
	entry := &h.history[(h.issued-back)%len(h.history)]
	if passed := h.states - entry.after; passed < limit {
		return entry.in, passed
	}
	return nil, 0
}

func (w *wave) checkRule(second *inst, r *rule) {
	for back := 1; ; back++ {
		first, passed := w.earlier(back, r.states)
		if first == nil {
			return
		}
		if !first.is(r.first) || first.is(mfma) {
			continue
		}
		if u := shared(first, r.firstRole, second, r.secondRole); u != nil {
			w.failHazard(first, u, r.states, passed)
		}
	}
}

// shared returns a use by the second instruction of registers that the first uses, each in given roles.
func shared(first *inst, firstRole role, second *inst, secondRole role) *use {
	for i := range second.uses {
		if u := &second.uses[i]; u.role&secondRole != 0 && first.find(firstRole, *u) != nil {
			return u
		}
	}
	return nil
}

func (w *wave) failHazard(first *inst, u *use, needed, passed int) {
	what := "the hardware register"
	if u.role != hardwareRegister {
		what = u.String()
	}
	w.fail("hazard on %s: it needs %d wait states after `%s` and has %d", what, needed, first.Text, passed)
}

// checkMatrixHazards applies the rules whose distance depends on how long the first instruction runs.
func (w *wave) checkMatrixHazards(second *inst) {
	if !second.is(valu|vmem|lds|export) || !w.target.Is(target.CDNA) {
		return
	}
	for back := 1; ; back++ {
		first, passed := w.earlier(back, longestHazard)
		if first == nil {
			return
		}
		for i := range second.uses {
			u := &second.uses[i]
			if u.role&anyAccess == 0 {
				continue
			}
			if needed := w.matrixDistance(first, second, u); passed < needed {
				w.failHazard(first, u, needed, passed)
			}
		}
	}
}

func (w *wave) matrixDistance(first, second *inst, u *use) int {
	result := first.find(writesVector, *u)
	acc := w.target.Is(target.GFX908)
	switch {
	case !first.is(valu):
		return 0
	case !first.is(mfma):
		if result == nil || acc {
			return 0
		}
		if first.is(dot) && second.is(valu) && first.Opcode != second.Opcode {
			return 3
		}
		if second.is(mfma) && u.role != writesVector {
			return 2
		}
		return 0
	case second.is(mfma) && u.role == writesVector:
		return 0
	case result == nil:
		return w.overwriteDistance(first, second, u)
	case second.is(mfma) && u.role&readsAddend != 0:
		return w.addendDistance(first.matrix, second.matrix, result.reg == u.reg && result.count == u.count)
	case acc && second.is(mfma):
		return 4
	case acc && u.role == writesVector:
		return first.matrix.passes - 1
	case acc:
		return first.matrix.passes + 2
	}
	return w.resultDistance(first.matrix, !second.is(valu) && u.role != writesVector)
}

// overwriteDistance is for writing the accumulator that a matrix instruction may still be reading.
func (w *wave) overwriteDistance(first, second *inst, u *use) int {
	switch x := first.matrix; {
	case !second.is(valu) || u.role&writesVector == 0 || first.find(readsAddend, *u) == nil, x.isDouble():
		return 0
	case w.target.Is(target.GFX908):
		return x.passes - 3
	case w.target.Is(target.FromCDNA3) && !x.isNarrow():
		return 0
	}
	return first.matrix.passes - 1
}

// addendDistance is for accumulating onto a result. The very same registers are forwarded.
func (w *wave) addendDistance(first, second *matrix, same bool) int {
	switch {
	case same && first.isDouble() && first.rows == 4 && second.isDouble():
		return 4
	case same && first.passes == 2 && w.target.Is(target.FromCDNA3):
		return 2
	case same, first.isDouble() && !second.isDouble():
		return 0
	case w.target.Is(target.GFX908):
		return 2
	case first.isDouble() && first.rows == 16, first.isNarrow() && w.target.Is(target.FromCDNA3):
		return first.passes + 1
	}
	return first.passes
}

// resultDistance is for any other use of a result, which must have reached the registers.
func (w *wave) resultDistance(x *matrix, byMemory bool) int {
	switch {
	case x.isDouble() && byMemory:
		return min(x.rows*9/4, 18)
	case x.isDouble() && x.rows == 4, w.target.Is(target.FromCDNA3) && !x.isNarrow() && !x.isDouble():
		return x.passes + 2
	case w.target.Is(target.GFX950) && x.isNarrow() && x.passes > 2:
		return x.passes + 4
	}
	return x.passes + 3
}

// checkVCCZ follows the bit that s_cbranch_vccz really tests. Before RDNA it is updated only by a
// write of all of VCC, and on gfx6 and gfx7 a scalar load in flight can spoil it.
func (w *wave) checkVCCZ(in *inst) {
	loadsSpoil := w.target.Has(target.ReadVCCZBug)
	switch {
	case in.is(smem) && loadsSpoil:
		w.vccSpoiler = in
	case in.written.has(asm.VCC) != in.written.has(asm.VCC+1):
		w.vccSpoiler = in
	case in.written.has(asm.VCC):
		w.vccSpoiler = nil
		for _, f := range w.queues[ldsCount] {
			if loadsSpoil && f.in.is(smem) {
				w.vccSpoiler = f.in
			}
		}
	case in.is(branch) && in.read.has(asm.VCC) && w.vccSpoiler != nil:
		w.fail("hazard: VCCZ may be stale after `%s`; wait for scalar loads, then write all of vcc", w.vccSpoiler.Text)
	}
}

// clauseReach is how many instructions of a clause are checked together, which is as many as llc
// keeps apart.
const clauseReach = 5

// checkClause covers a run of memory instructions of one kind. After a page fault with XNACK on, the
// hardware runs them all again, so none may have overwritten what one of them reads.
func (w *wave) checkClause(in *inst) {
	kind := in.class & (smem | vmem)
	if w.target.Has(target.InterlockedALU) {
		kind &= smem
	}
	if kind == 0 {
		w.clause[0] = nil
		return
	}
	copy(w.clause[1:], w.clause[:])
	w.clause[0] = in
	length, followsLoad := 1, false
	for ; length < clauseReach && w.clause[length] != nil && w.clause[length].is(kind); length++ {
		followsLoad = followsLoad || w.clause[length].dst.count != 0
	}
	if !followsLoad {
		return
	}
	for _, writer := range w.clause[:length] {
		for _, reader := range w.clause[:length] {
			if u := shared(writer, writes, reader, reads); u != nil {
				w.fail("hazard on %s: XNACK may replay this clause, which overwrites what it reads; break it with s_nop", u)
			}
		}
	}
}
