// Package frame lays out the stack of an allocated function, in llc's ABI. It replaces frame operands
// by registers and offsets, adds prologues and epilogues, and fills in Func.Usage.
//
// The stack grows upwards, and s32 points past the caller's frame:
//
//	incoming arguments | saved registers | local objects and spills | outgoing arguments
//	^ s32 on entry, and s33                                         ^ s32 at calls
//
// A function that neither calls nor needs a dynamic or realigned frame addresses all of it from s32 and
// leaves s33 alone. An entry point's frame starts at 0. Where the stack is a swizzled buffer, s32 and
// s33 count the bytes of a whole wave, and a pointer those of one lane.
package frame

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass is prologepilog.
type Pass struct {
	f *mir.Func
	// named are the registers that instructions name, written those that they change, and clobbered
	// those that calls change.
	named, written, clobbered mir.UnitSet
	exits, heldInputs         []*mir.Instr
	calls, hasFrameOperands   bool
	usesFlat                  bool
	initStack, initExec       *mir.Instr
	// base is the register that local objects are addressed from, or 0 in an entry point.
	base mir.Reg
	// size is in bytes of one lane, and scale is what one of those adds to the stack pointer.
	size, align, scale int64
	saves              saves
	live               []bool
}

// Run lowers the frame of a function.
func (p *Pass) Run(f *mir.Func) {
	p.f, p.scale = f, int64(f.Target.WaveSize)
	if f.Target.Has(target.FlatScratch) {
		p.scale = 1
	}
	p.survey()
	p.packSpares()
	p.base = 0
	if !f.ABI.IsEntry() {
		p.chooseSaves()
	}
	p.layOut()
	if f.ABI.IsEntry() {
		p.startEntryPoint()
	} else {
		p.addPrologueAndEpilogues()
	}
	for _, in := range p.heldInputs {
		in.Remove()
	}
	p.setChainMasks()
	if p.initExec != nil {
		p.insert(f.Before(f.Blocks[0].First), p.setInitialExec)
		p.initExec.Remove()
	}
	if p.size > 0 || p.hasFrameOperands {
		p.replaceFrameOperands()
	}
	p.recordUsage()
	f.Has |= mir.FrameLowered
}

func (p *Pass) survey() {
	f := p.f
	p.named, p.written, p.clobbered = mir.UnitSet{}, mir.UnitSet{}, mir.UnitSet{}
	p.exits, p.calls, p.hasFrameOperands, p.initStack = p.exits[:0], false, false, nil
	p.usesFlat, p.initExec, p.heldInputs = false, nil, p.heldInputs[:0]
	p.live = slab.Zeroed(p.live, len(f.Frame))
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			fuseElse(f, in)
			dropInnerRestore(in)
			p.note(in)
			switch in.Op {
			case isa.SI_CALL:
				clobbers := f.CallClobbers(in)
				p.clobbered.Union(&clobbers)
				p.calls = true
			case isa.SI_RETURN, isa.SI_TCRETURN, isa.S_SETPC_B64_return:
				p.exits = append(p.exits, in)
			case isa.SI_INIT_STACK:
				p.initStack = in
			case isa.SI_INIT_EXEC:
				p.initExec = in
			case isa.SI_HOLD_INPUT:
				p.heldInputs = append(p.heldInputs, in)
			}
		}
	}
}

func (p *Pass) note(in *mir.Instr) {
	for _, o := range in.Ops {
		if o.Kind == mir.KindFrame {
			p.live[o.Index()], p.hasFrameOperands = true, true
		} else if o.Reg != 0 {
			if p.named.Add(o.Reg); o.IsDef() {
				p.written.Add(o.Reg)
			}
		}
	}
	p.usesFlat = p.usesFlat || in.Op.Desc().ImplicitUses&isa.FlatScratch != 0
}

func alignUp(n, align int64) int64 { return (n + align - 1) / align * align }

// layOut gives each local object that is used its offset, the smallest first so that most offsets are short.
func (p *Pass) layOut() {
	f := p.f
	p.size, p.align = p.argumentBytes(), 4
	for _, small := range [...]bool{true, false} {
		for i := range p.live {
			if object := &f.Frame[i]; p.live[i] && object.Kind == mir.LocalObject && (object.Size <= 1024) == small {
				align := int64(max(object.Align, 1))
				p.size = alignUp(p.size, align)
				object.Offset, p.size, p.align = uint32(p.size), p.size+int64(object.Size), max(p.align, align)
			}
		}
	}
	if p.size = alignUp(p.size, 4); p.movesStackPointer() {
		p.size = alignUp(p.size, mir.StackAlign)
	}
	if p.realigns() {
		p.size += p.align
	}
	if limit := int64(f.Target.MaxScratch()); p.size > limit {
		diag.Fail(f.Pos, "the stack frame of %s takes %d bytes, and %s allows %d", f.Name, p.size, f.Target.Name, limit)
	}
}

// argumentBytes returns where the objects end that lie at fixed offsets from the incoming stack pointer.
func (p *Pass) argumentBytes() int64 {
	end := int64(0)
	for _, object := range p.f.Frame {
		if object.Kind == mir.IncomingArgument {
			end = max(end, int64(object.Offset+object.Size))
		}
	}
	return alignUp(end, 4)
}

func (p *Pass) realigns() bool { return p.f.Spare.Base != 0 }

// movesStackPointer reports whether s32 has to point past the frame.
func (p *Pass) movesStackPointer() bool { return p.calls || p.f.Usage.DynamicStack || p.realigns() }

func (p *Pass) recordUsage() {
	f, u := p.f, &p.f.Usage
	u.SGPRs, u.VGPRs, u.AGPRs = p.top(mir.FirstSGPR, mir.UnitVCC), p.top(mir.FirstVGPR, mir.FirstAGPR), p.top(mir.FirstAGPR, mir.NumUnits)
	u.VCC = p.named.Has(mir.UnitVCC) || p.named.Has(mir.UnitVCC+1)
	u.FlatScratch = p.named.Has(mir.UnitFlatScratch) || p.named.Has(mir.UnitFlatScratch+1)
	u.FrameSize = int(p.size)
	if f.ABI.IsEntry() {
		return
	}
	u.Clobbers = p.written
	u.Clobbers.Union(&p.clobbered)
	u.Clobbers.Subtract(&p.saves.all)
	for _, exit := range p.exits {
		if exit.Op == isa.SI_TCRETURN {
			clobbers := f.CallClobbers(exit)
			u.Clobbers.Union(&clobbers)
		}
	}
	// Later passes may bring VCC into use.
	u.Clobbers.Add(mir.VCC)
	u.Clobbers.Add(mir.ReturnAddress)
}

// top returns one past the number of the highest register of a file that is named.
func (p *Pass) top(first, end mir.Unit) int {
	for end > first && !p.named.Has(end-1) {
		end--
	}
	return int(end - first)
}
