package emu

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/target"
)

// races is the state of RDNA's hazards. These do not pass with time: one instruction arms each,
// and only certain others disarm it.
type races struct {
	// Scalar registers that vector and scalar memory instructions may not have read yet.
	vectorReads, scalarReads scalarSet
	execReader, lastCmpx     *inst
	// lastAccess is the last LDS or vector memory instruction, and branched is set by a branch since.
	lastAccess *inst
	branched   bool
	lastWMMA   *inst
	// inPipeline holds the last vector ALU instructions, newest first, whose results may be on their way.
	inPipeline [8]pipelined
	// cached are the registers that the vector ALU may hold a copy of. A write to one goes into stale
	// under the field of s_waitcnt_depctr that waits for it.
	cached                         scalarSet
	staleSALU, staleVALU, staleVCC scalarSet
}

type pipelined struct {
	in *inst
	// thenExec is set if the scalar unit wrote EXEC before the next vector instruction.
	thenExec bool
}

func (w *wave) checkRaces(in *inst) {
	if in.wait != nil {
		w.disarm(in.wait)
		return
	}
	if w.target.Is(target.RDNA1) {
		w.checkScalarOverwrite(in)
		w.checkAccessAcrossBranch(in)
	}
	if w.target.Is(target.GFX11) {
		w.checkForwarding(in)
	}
	if w.target.Is(target.GFX12) || w.target.Is(target.GFX11) && w.lanes == 64 {
		w.checkStaleScalars(in)
	}
	if in.is(valu) {
		w.checkAdjacent(in)
	}
}

func (r *races) disarm(wait *wait) {
	if wait.drains&memoryReads != 0 || wait.values[loadCount] == 0 || wait.values[ldsCount] == 0 {
		r.vectorReads = scalarSet{}
	}
	if wait.values[ldsCount] == 0 {
		r.scalarReads = scalarSet{}
	}
	if wait.values[storeCount] == 0 {
		r.lastAccess = nil
	}
	if wait.drains&vgprWrites != 0 {
		clear(r.inPipeline[:])
	}
	if wait.drains&saluWrites != 0 {
		r.execReader, r.staleSALU = nil, scalarSet{}
	}
	if wait.drains&sgprWrites != 0 {
		r.staleVALU = scalarSet{}
	}
	if wait.drains&vccWrites != 0 {
		r.staleVCC = scalarSet{}
	}
}

func (w *wave) failIfAny(set scalarSet, format string) {
	if !set.empty() {
		w.fail(format, set.first().Name(1))
	}
}

// checkScalarOverwrite covers RDNA 1's units overwriting scalar registers that another has yet to read.
func (w *wave) checkScalarOverwrite(in *inst) {
	switch {
	case in.is(call): // llc does not follow these hazards into or out of a function
		w.vectorReads, w.scalarReads, w.execReader = scalarSet{}, scalarSet{}, nil
	case in.is(valu):
		w.failIfAny(in.written.and(w.scalarReads),
			"hazard: a scalar load may not have read %s yet; it needs a scalar ALU instruction or a wait between")
		if w.execReader != nil && !in.written.and(execSet).empty() {
			w.fail("hazard: `%s` may not have read exec yet; it needs a wait on depctr_sa_sdst", w.execReader.Text)
		}
		if w.vectorReads = (scalarSet{}); !in.written.empty() {
			w.execReader = nil
		}
		return
	case in.is(vmem | lds):
		w.vectorReads = w.vectorReads.or(in.read)
	case in.is(salu | smem):
		w.failIfAny(setOf(in.dst.reg, in.dst.reg+asm.Reg(in.dst.count)).and(w.vectorReads),
			"hazard: a memory instruction may not have read %s yet; it needs a wait on depctr_vm_vsrc")
		if w.scalarReads = w.scalarReads.or(in.read); in.is(salu) {
			w.scalarReads = scalarSet{}
		}
	}
	if !in.read.and(execSet).empty() {
		w.execReader = in
	}
}

// checkAccessAcrossBranch covers RDNA 1 reordering LDS and vector memory when a branch parts them.
func (w *wave) checkAccessAcrossBranch(in *inst) {
	switch {
	case in.is(call | flat):
		w.lastAccess = nil
	case in.is(branch):
		w.branched = true
	case in.is(vmem | lds):
		if last := w.lastAccess; last != nil && w.branched && last.is(lds) != in.is(lds) {
			w.fail("hazard: it follows `%s` and a branch, and needs s_waitcnt_vscnt null, 0 between", last.Text)
		}
		w.lastAccess, w.branched = in, false
	}
}

// checkAdjacent covers the pairs that any vector instruction between them makes safe.
func (w *wave) checkAdjacent(in *inst) {
	if in.is(permlane) && w.lastCmpx != nil && !w.target.Is(target.RDNA2) {
		w.fail("hazard: it needs a vector instruction other than v_nop after `%s`", w.lastCmpx.Text)
	}
	if in.is(wmma) && w.lastWMMA != nil {
		if u := shared(w.lastWMMA, writesVector, in, readsVector); u != nil {
			w.fail("hazard on %s: it needs a v_nop after `%s`", u, w.lastWMMA.Text)
		}
	}
	if w.lastWMMA = nil; in.is(wmma) {
		w.lastWMMA = in
	}
	if in.is(cmpx) {
		w.lastCmpx = in
	} else if !in.is(vectorNop) {
		w.lastCmpx = nil
	}
}

// checkForwarding covers results that RDNA 3 fails to forward within the vector ALU.
func (w *wave) checkForwarding(in *inst) {
	switch {
	case in.is(vmem | lds | export | call):
		clear(w.inPipeline[:])
	case in.is(salu) && !in.written.and(execSet).empty():
		w.inPipeline[0].thenExec = true
	case in.is(valu):
		if w.target.Is(target.RDNA3) {
			w.checkTransUse(in)
		}
		if w.lanes == 64 {
			w.checkPartialForwarding(in)
		}
		copy(w.inPipeline[1:], w.inPipeline[:])
		w.inPipeline[0] = pipelined{in: in}
	}
}

// checkTransUse requires six vector instructions, or two transcendental ones, before the use of a
// transcendental result.
func (w *wave) checkTransUse(in *inst) {
	seen := 0
	for _, earlier := range w.inPipeline[:6] {
		if earlier.in == nil || seen == 2 {
			return
		}
		if earlier.in.is(trans) {
			if u := shared(earlier.in, writesVector, in, readsVector|readsAddend); u != nil {
				w.fail("hazard on %s: it is used too soon after `%s`, and needs a wait on depctr_va_vdst", u, earlier.in.Text)
			}
			seen++
		}
	}
}

// checkPartialForwarding refuses two sources written just before and just after a scalar write of EXEC.
func (w *wave) checkPartialForwarding(in *inst) {
	const source = readsVector | readsAddend
	for newer, after := range w.inPipeline[:5] {
		if after.in == nil {
			return
		}
		second, crossed := shared(after.in, writesVector, in, source), false
		for gap, before := range w.inPipeline[newer+1 : newer+4] {
			if second == nil || before.in == nil {
				break
			}
			crossed = crossed || before.thenExec
			first := shared(before.in, writesVector, in, source)
			if crossed && first != nil && !first.overlaps(*second) && w.newestWriter(*first) == newer+1+gap && w.newestWriter(*second) == newer {
				w.fail("hazard: %s and %s were written on either side of a change of exec, and need a wait on depctr_va_vdst",
					first, second)
			}
		}
	}
}

// newestWriter returns a place in the pipeline, or -1. In a short loop one instruction is there twice.
func (r *races) newestWriter(u use) int {
	for i, p := range r.inPipeline {
		if p.in != nil && p.in.find(writesVector, u) != nil {
			return i
		}
	}
	return -1
}

// checkStaleScalars covers reading a scalar register that the vector ALU read before it was rewritten:
// on gfx11 a lane mask of 64 bits, and on gfx12 any aligned pair.
func (w *wave) checkStaleScalars(in *inst) {
	anyPair := w.target.Is(target.GFX12)
	if in.is(smem|vmem) && anyPair || in.is(call) {
		w.staleSALU, w.staleVALU, w.staleVCC = scalarSet{}, scalarSet{}, scalarSet{}
	}
	if in.is(call) && !anyPair {
		w.cached = scalarSet{}
	}
	if !in.is(salu | valu) {
		return
	}
	const message = "hazard: %s was rewritten after the vector ALU read it, and needs a wait on depctr_"
	read := in.named.or(in.masks).and(general)
	w.failIfAny(read.and(w.staleSALU), message+"sa_sdst")
	if in.is(valu) {
		w.failIfAny(read.and(w.staleVALU), message+"va_sdst")
		w.failIfAny(read.and(w.staleVCC), message+"va_vcc")
	} else if !in.named.and(setOf(0, asm.M0)).empty() {
		w.staleVALU, w.staleVCC = scalarSet{}, scalarSet{} // the scalar unit waits for them itself
	}
	if anyPair && in.is(valu) {
		w.cached = w.cached.or(read.pairs())
	}
	rewritten := in.written.and(w.cached)
	switch {
	case in.is(salu):
		w.staleSALU = w.staleSALU.or(rewritten)
	case anyPair:
		w.staleVALU, w.staleVCC = w.staleVALU.or(rewritten.without(vccSet)), w.staleVCC.or(rewritten.and(vccSet))
	case !in.named.or(in.masks).without(execSet).empty() || in.hasLiteral():
		w.cached = in.masks.and(general) // gfx11 holds only the last scalar operand
	}
	if !anyPair {
		w.cached = w.cached.without(in.written.pairs())
	}
}

func (in *inst) hasLiteral() bool {
	return slices.ContainsFunc(in.Operands, asm.Operand.IsLiteral)
}
