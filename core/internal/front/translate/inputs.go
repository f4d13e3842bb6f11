package translate

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// input is a value that the ABI hands to a function besides its arguments. The first ones are in the
// order of the bits of ir.Inputs.
type input uint8

const (
	workItemX input = iota
	workItemY
	workItemZ
	workgroupX
	workgroupY
	workgroupZ
	dispatchPtr
	queuePtr
	implicitArgPtr
	dispatchID
	ldsKernelID
	kernargPtr
	packedWorkItems
	numInputs
)

func (i input) in(set ir.Inputs) bool { return set>>i&1 != 0 }

func (i input) typ() mir.Type {
	switch i {
	case dispatchPtr, queuePtr, implicitArgPtr, kernargPtr:
		return pointerTo(target.ConstantSpace)
	case dispatchID:
		return mir.S64
	}
	return mir.S32
}

// calleeSGPR is where a called function receives each scalar input.
var calleeSGPR = [...]int{dispatchPtr: 4, queuePtr: 6, implicitArgPtr: 8, dispatchID: 10,
	workgroupX: 12, workgroupY: 13, workgroupZ: 14, ldsKernelID: 15}

const (
	workItemVGPR = 31
	workItemIDs  = ir.WorkItemIDX | ir.WorkItemIDY | ir.WorkItemIDZ
	workItemBits = 10
)

// input returns an ABI input. One that the function was not given is undefined.
func (p *Pass) input(i input) mir.Reg {
	if p.inputs[i] == 0 {
		return p.Value(isa.G_IMPLICIT_DEF, i.typ())
	}
	return p.inputs[i]
}

// receive returns what a physical register holds on entry. All such copies come first in the entry block.
func (p *Pass) receive(t mir.Type, from mir.Reg) mir.Reg {
	entry := p.F.Blocks[0]
	entry.LiveIns = append(entry.LiveIns, from)
	top := mir.Builder{F: p.F, Block: entry, Next: entry.First.PastArrivals(), Pos: p.Pos}
	return top.Value(isa.COPY, t, from)
}

// nextSGPRs hands out the next registers that the hardware sets up.
func (p *Pass) nextSGPRs(dwords int) mir.Reg {
	p.F.ABI.InputSGPRs += dwords
	return mir.SGPRs(p.F.ABI.InputSGPRs-dwords, dwords)
}

func (p *Pass) receiveNext(i input) {
	p.inputs[i] = p.receive(i.typ(), p.nextSGPRs(i.typ().Dwords()))
}

// receiveUserSGPRs lays out a kernel's user SGPRs, in the order that the descriptor fixes.
func (p *Pass) receiveUserSGPRs() {
	abi := &p.F.ABI
	managed := p.t.OS == target.HSA || p.t.OS == target.Mesa
	if managed && !p.t.Has(target.FlatScratch) {
		abi.ScratchBuffer = p.nextSGPRs(4)
	}
	for _, i := range [...]input{dispatchPtr, queuePtr} {
		if i.in(abi.Inputs) {
			p.receiveNext(i)
		}
	}
	if abi.KernargSize > 0 {
		abi.KernargPtr = p.nextSGPRs(2)
		p.inputs[kernargPtr] = p.receive(kernargPtr.typ(), abi.KernargPtr)
		p.inputs[implicitArgPtr] = p.past(p.inputs[kernargPtr], int(abi.ImplicitOffset))
	}
	if dispatchID.in(abi.Inputs) {
		p.receiveNext(dispatchID)
	}
	flatStack := managed && p.t.Has(target.Flat) && abi.Inputs&ir.FlatScratch != 0 && p.fn.UsesStack
	if (flatStack || p.t.Has(target.FlatScratch)) && !p.t.Has(target.ArchitectedFlatScratch) {
		abi.FlatScratchInit = p.nextSGPRs(2)
	}
}

// receiveSystemRegisters follows a kernel's user SGPRs with its workgroup and work-item ids.
func (p *Pass) receiveSystemRegisters() {
	abi := &p.F.ABI
	abi.Inputs |= ir.WorkItemIDX | ir.WorkgroupIDX
	var ids []input
	for i := workgroupX; i <= workgroupZ; i++ {
		if i.in(abi.Inputs) && !p.t.Has(target.ArchitectedSGPRs) {
			ids = append(ids, i)
		}
	}
	if p.t.Has(target.UserSGPRInit16Bug) && p.t.WaveSize == 32 {
		abi.InputSGPRs = max(abi.InputSGPRs, 16-len(ids))
	}
	abi.UserSGPRs = abi.InputSGPRs
	for _, i := range ids {
		p.receiveNext(i)
	}

	if workItemZ.in(abi.Inputs) {
		abi.Inputs |= ir.WorkItemIDY
	}
	abi.InputVGPRs = 1
	if p.t.Has(target.PackedWorkItemIDs) && workItemY.in(abi.Inputs) {
		p.unpackWorkItems(p.receive(mir.S32, mir.VGPRs(0, 1)))
		return
	}
	for i := workItemX; i <= workItemZ && i.in(abi.Inputs); i++ {
		p.inputs[i] = p.boundWorkItem(i, p.receive(mir.S32, mir.VGPRs(int(i), 1)))
		abi.InputVGPRs = int(i) + 1
	}
}

// receiveArchitectedIDs reads the workgroup ids from trap temporaries, where every function finds them.
func (p *Pass) receiveArchitectedIDs() {
	if !p.t.Has(target.ArchitectedSGPRs) {
		return
	}
	read := func(ttmp mir.Unit) mir.Reg {
		r := p.F.NewValue(mir.S32)
		p.Machine(isa.S_MOV_B32, mir.Def(r), mir.Use(mir.Physical(mir.FirstTTMP+ttmp, 1)))
		return r
	}
	p.inputs[workgroupX] = read(9)
	both := read(7)
	p.inputs[workgroupY], p.inputs[workgroupZ] = p.with(isa.G_AND, both, 0xffff), p.with(isa.G_LSHR, both, 16)
}

func (p *Pass) boundWorkItem(i input, id mir.Reg) mir.Reg {
	size := p.F.ABI.WorkgroupSize[i]
	if size == 0 {
		size = p.F.ABI.MaxWorkgroupSize
	}
	return p.atMost(id, uint64(size-1))
}

func (p *Pass) unpackWorkItems(packed mir.Reg) {
	p.inputs[packedWorkItems] = packed
	for i := workItemX; i <= workItemZ; i++ {
		field := p.with(isa.G_AND, p.with(isa.G_LSHR, packed, workItemBits*int64(i)), 1<<workItemBits-1)
		p.inputs[i] = p.boundWorkItem(i, field)
	}
}

// scalarInputs returns those of a callee's inputs that are passed in SGPRs.
func (p *Pass) scalarInputs(wanted ir.Inputs) (inputs []input) {
	for i := workgroupX; i <= ldsKernelID; i++ {
		if i.in(wanted) && (i > workgroupZ || !p.t.Has(target.ArchitectedSGPRs)) {
			inputs = append(inputs, i)
		}
	}
	return inputs
}

func (p *Pass) receiveCalleeInputs() {
	for _, i := range p.scalarInputs(p.F.ABI.Inputs) {
		p.inputs[i] = p.receive(i.typ(), mir.SGPRs(calleeSGPR[i], i.typ().Dwords()))
	}
	if p.F.ABI.Inputs&workItemIDs != 0 {
		p.unpackWorkItems(p.receive(mir.S32, mir.VGPRs(workItemVGPR, 1)))
	}
}

// passInputs appends the inputs that a callee wants to its arguments.
func (p *Pass) passInputs(transfers []transfer, wanted ir.Inputs) []transfer {
	for _, i := range p.scalarInputs(wanted) {
		if p.inputs[i] != 0 {
			transfers = append(transfers, transfer{p.inputs[i], mir.SGPRs(calleeSGPR[i], i.typ().Dwords())})
		}
	}
	if wanted&workItemIDs == 0 || p.inputs[workItemX] == 0 {
		return transfers
	}
	packed := p.inputs[packedWorkItems]
	if packed == 0 {
		packed = p.inputs[workItemX]
		for i := workItemY; i <= workItemZ; i++ {
			if i.in(wanted) && p.inputs[i] != 0 {
				packed = p.same(isa.G_OR, packed, p.with(isa.G_SHL, p.inputs[i], workItemBits*int64(i)))
			}
		}
	}
	return append(transfers, transfer{packed, mir.VGPRs(workItemVGPR, 1)})
}

func inputNamed(name string) (input, bool) {
	for i, known := range [...]string{"workitem.id.x", "workitem.id.y", "workitem.id.z", "workgroup.id.x", "workgroup.id.y",
		"workgroup.id.z", "dispatch.ptr", "queue.ptr", "implicitarg.ptr", "dispatch.id", "lds.kernel.id", "kernarg.segment.ptr"} {
		if name == known {
			return input(i), true
		}
	}
	return 0, false
}

// queue returns the address of the HSA queue, which the trap handlers of the oldest chips must be given.
func (p *Pass) queue() mir.Reg {
	const inArguments = 200
	if p.F.Options.CodeObjectVersion < 5 {
		return p.input(queuePtr)
	}
	return p.loadInvariant(pointerTo(target.ConstantSpace), p.input(implicitArgPtr), inArguments, 8)
}
