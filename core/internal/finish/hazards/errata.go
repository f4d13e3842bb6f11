package hazards

import (
	"github.com/gfxc/gfxc/core/internal/analysis/forward"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// registers is a set of scalar registers or of VGPRs, by their number within the file.
type registers [4]uint64

var everyRegister = registers{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

func (s *registers) add(r mir.Reg) {
	for i := range r.Dwords() {
		n := uint8(int(r.Unit()) + i)
		s[n>>6] |= 1 << (n & 63)
	}
}

func (s *registers) join(other *registers) {
	s[0], s[1], s[2], s[3] = s[0]|other[0], s[1]|other[1], s[2]|other[2], s[3]|other[3]
}

func (s *registers) meets(other *registers) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

func (s *registers) any() bool { return s[0]|s[1]|s[2]|s[3] != 0 }

// The sets of registers that errata keep.
const (
	readByMemory = iota
	readByScalarLoad
	// usedByVALU is the SGPRs read as lane masks on gfx11, and the pairs read in any way on gfx12.
	usedByVALU
	writtenBySALU
	writtenByVALU
	lastTrans
	earlierTrans
	lastMatrix
	// The results of the last three vector instructions, and of those around the last write of EXEC.
	result1
	result2
	result3
	beforeMaskChange
	afterMaskChange
	numSets
)

// The conditions that errata keep.
const (
	execReadOutsideVALU = 1 << iota
	cmpxIsLast
	memoryReadsVGPRs
	ldsAccessed
	vmemAccessed
	branchAfterLDS
	branchAfterVMEM
	vccWrittenByVALU
)

// The countdowns that errata keep, in vector instructions.
const (
	lastTransLife = iota
	earlierTransLife
	maskChangeLife
	numCountdowns
)

// exposure is which errata an instruction could run into. More of anything is worse.
type exposure struct {
	sets       [numSets]registers
	countdowns [numCountdowns]uint8
	conditions uint8
}

// access is the registers of one instruction.
type access struct {
	in                                                   *mir.Instr
	d                                                    *isa.Desc
	scalarReads, scalarWrites, vectorReads, vectorWrites registers
	isVALU, isMemory, leaves                             bool
}

// errata is the dataflow problem of RDNA's lasting hazards.
type errata struct {
	f *mir.Func
	exposure
	access
	entries []exposure // by block ID
	solver  forward.Solver
	final   bool
}

func (e *errata) run(f *mir.Func) {
	e.f, e.entries = f, slab.Zeroed(e.entries, f.NumBlocks())
	if !f.ABI.IsEntry() {
		e.entries[f.Blocks[0].ID] = afterUnknownCode()
	}
	e.solver.Run(f, e)
}

// afterUnknownCode is the exposure on entry to a function and after a call. The other side has
// seen its own writes out, but it may have read anything.
func afterUnknownCode() (x exposure) {
	x.sets[usedByVALU], x.sets[readByMemory] = everyRegister, everyRegister
	x.conditions = execReadOutsideVALU | memoryReadsVGPRs | ldsAccessed | vmemAccessed
	return x
}

// Enter implements forward.Problem.
func (e *errata) Enter(b *mir.Block) { e.exposure = e.entries[b.ID] }

// FallThrough implements forward.Problem.
func (e *errata) FallThrough(*mir.Block, bool) {}

// Join implements forward.Problem.
func (e *errata) Join(to *mir.Block) bool {
	entry := &e.entries[to.ID]
	before := *entry
	for i := range entry.sets {
		entry.sets[i].join(&e.sets[i])
	}
	for i, n := range e.countdowns {
		entry.countdowns[i] = max(entry.countdowns[i], n)
	}
	entry.conditions |= e.conditions
	return *entry != before
}

// Step implements forward.Problem. A VOPD pair is taken as one instruction.
func (e *errata) Step(in *mir.Instr, final bool) {
	if in.Flags&mir.Bundled != 0 && in.Has(isa.DualY) {
		return
	}
	e.final = final
	if in.Has(isa.Hint) && in.Op.Desc().Encoding.IsSALU() {
		e.observeWait(in)
		return
	}
	e.describe(in)
	t := e.f.Target
	if t.Has(target.CmpxPermlaneHazard) {
		e.cmpxThenPermlane()
	}
	if t.Has(target.RDNA1Hazards) {
		e.memoryThenScalarWrite()
		e.scalarLoadThenVectorWrite()
		e.execReadThenVectorWrite()
		e.accessesAroundBranch()
	} else {
		e.memoryThenParameterLoad()
		e.matrixThenMatrix()
	}
	if t.Has(target.PartialForwardingHazard) {
		e.awaitVectorResults()
	}
	if t.Has(target.TransUseHazard) {
		e.transThenUse()
	}
	if t.WaveSize == 64 && t.Has(target.PartialForwardingHazard) {
		e.partialForwarding()
	}
	if t.Has(target.SGPRReadHazard) || t.WaveSize == 64 && t.Has(target.MaskWriteHazard) {
		e.scalarReadThenWrite()
	}
	if in.Op == isa.SI_CALL {
		e.exposure = afterUnknownCode()
	}
}

func (e *errata) describe(in *mir.Instr) {
	d := in.Op.Desc()
	e.access = access{in: in, d: d, isVALU: d.Encoding.IsVALU(), isMemory: d.Encoding.IsVMEM() || d.Encoding == isa.DS}
	e.leaves = in.Op == isa.SI_CALL || in.Returns()
	for ; in != nil; in = partner(in) {
		for _, o := range in.Ops {
			switch {
			case isVector(o.Reg) && o.IsDef():
				e.vectorWrites.add(o.Reg)
			case isVector(o.Reg):
				e.vectorReads.add(o.Reg)
			case isScalar(o.Reg) && o.IsDef():
				e.scalarWrites.add(o.Reg)
			case isScalar(o.Reg):
				e.scalarReads.add(o.Reg)
			}
		}
	}
}

func (e *errata) observeWait(in *mir.Instr) {
	value := in.Field(isa.Imm)
	switch in.Op {
	case isa.S_WAITCNT_DEPCTR:
		e.waited(^value)
	case isa.S_WAITCNT_VSCNT:
		if value == 0 {
			e.conditions &^= ldsAccessed | vmemAccessed | branchAfterLDS | branchAfterVMEM
		}
	case isa.S_WAITCNT:
		if value == 0 {
			e.waited(isa.DepVMEMRead)
		}
		if isa.DecodeWaitcnt(e.f.Target, value).LGKM == 0 {
			e.sets[readByScalarLoad] = registers{}
		}
	}
}

// waited drops what a wait for zero on some dependency counters ends.
func (e *errata) waited(fields int64) {
	if fields&isa.DepVMEMRead == isa.DepVMEMRead {
		e.sets[readByMemory] = registers{}
		e.conditions &^= memoryReadsVGPRs
	}
	if fields&isa.DepSALUWrite != 0 {
		e.sets[writtenBySALU] = registers{}
		e.conditions &^= execReadOutsideVALU
	}
	if fields&isa.DepSGPRWrite == isa.DepSGPRWrite {
		e.sets[writtenByVALU] = registers{}
	}
	if fields&isa.DepVCCWrite != 0 {
		e.conditions &^= vccWrittenByVALU
	}
	if fields&isa.DepVectorALU == isa.DepVectorALU {
		e.vectorResultsDone()
	}
}

func (e *errata) vectorResultsDone() {
	clear(e.sets[lastTrans : earlierTrans+1])
	clear(e.sets[result1:])
	e.countdowns = [numCountdowns]uint8{}
}

// insert puts a remedy before the instruction at hand.
func (e *errata) insert(why string, op isa.Op, operands ...mir.Operand) {
	if !e.final {
		return
	}
	b := e.f.Before(forward.Head(e.in))
	remedy := b.Machine(op, operands...)
	if e.f.Explaining() {
		e.f.Explain(mir.Reason{Kind: mir.WhyHazard, Instr: remedy, Pos: e.in.Pos, Text: why, Others: []*mir.Instr{e.in}})
	}
}

// waitFor makes some dependency counters reach zero before the instruction at hand.
func (e *errata) waitFor(fields int64, why string) {
	if previous := forward.Head(e.in).Prev; e.final && previous.Is(isa.S_WAITCNT_DEPCTR) {
		previous.Ops[0].Imm &^= fields
	} else {
		e.insert(why, isa.S_WAITCNT_DEPCTR, mir.Imm(isa.DepNoWait&^fields))
	}
	e.waited(fields)
}
