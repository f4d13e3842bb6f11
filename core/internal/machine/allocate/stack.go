package allocate

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// reserveForStack keeps the registers that address the stack from holding values.
func (s *files) reserveForStack() {
	f := s.f
	if !f.ABI.StartsStack() {
		s.managed.Remove(mir.ReturnAddress)
	}
	if !f.ABI.StartsStack() || s.calls || f.Usage.DynamicStack {
		if f.ABI.StartsStack() && f.ABI.InputSGPRs >= int(mir.StackPointer.Unit()) {
			f.Unsupported(f.Pos, "a call or a dynamic alloca in a shader with 32 or more scalar inputs")
		}
		s.managed.Remove(mir.StackPointer)
		s.managed.Remove(mir.FramePointer)
	}
	if !s.needsStack || f.Target.Has(target.ArchitectedFlatScratch) {
		return
	}
	if !f.Target.Has(target.FlatScratch) {
		s.chooseResource()
		s.managed.Remove(f.Spare.Resource)
	}
	if f.ABI.IsEntry() && !s.stackIsSetUp {
		s.stackIsSetUp = true
		s.insertStackSetUp()
	} else if f.ABI.IsChain() && f.Spare.Resource != 0 && f.Spare.Resource != mir.ChainResource {
		// The flag keeps every spill after the copy.
		b := f.At(f.Blocks[0], f.Blocks[0].First)
		move := b.Copy(f.Spare.Resource, mir.Use(mir.ChainResource))
		move.Flags |= mir.FrameSetup
		s.visit(move)
	}
}

func namesStackResource(in *mir.Instr) bool {
	resource := in.Operand(isa.SRsrc)
	return resource != nil && resource.Reg == mir.ScratchResource
}

// chooseResource leaves the stack's buffer resource in s[0:3] if it arrives there. If the function has
// to build it, s[0:3] hold other inputs, so it goes elsewhere and is copied for each call.
func (s *files) chooseResource() {
	f := s.f
	if f.Spare.Resource = mir.ScratchResource; !f.ABI.StartsStack() || f.ABI.ScratchBuffer == mir.ScratchResource {
		return
	}
	free := s.managed
	free.Subtract(&s.named)
	free.Subtract(&s.clobbered)
	untouched := free
	free.Remove(mir.ChainResource)
	first := place(max(f.ABI.InputSGPRs, 8)+4) &^ 3
	for ; !within(live.SGPRs, first, 4, &free); first += 4 {
		if first > place(mir.UnitVCC) {
			diag.Fail(f.Pos, "%s has no four SGPRs left to address its stack", f.Name)
		}
	}
	if f.Spare.Resource = mir.Physical(first.unit(), 4); f.ABI.IsChain() && within(live.SGPRs, place(mir.ChainResource.Unit()), 4, &untouched) {
		f.Spare.Resource = mir.ChainResource
	}
	for _, block := range f.Blocks {
		for in := block.First; in != nil; in = in.Next {
			if namesStackResource(in) {
				in.Operand(isa.SRsrc).Reg = f.Spare.Resource
			} else if in.Op == isa.SI_CALL {
				s.passResource(in, mir.ScratchResource)
			} else if in.Op == isa.SI_TCRETURN {
				s.passResource(in, mir.ChainResource)
			}
		}
	}
}

func (s *files) passResource(call *mir.Instr, to mir.Reg) {
	b := s.f.Before(call)
	b.Copy(to, mir.Use(s.f.Spare.Resource))
	if !call.Reads(to) {
		s.f.AddOps(call, mir.ImplicitUse(to))
	}
	s.named.Add(to)
}

// insertStackSetUp starts an entry point with the instruction that frame lowering expands to set up its stack.
func (s *files) insertStackSetUp() {
	f, abi := s.f, &s.f.ABI
	waveOffset, table := mir.SGPRs(abi.InputSGPRs, 1), mir.SGPRs(0, 1)
	// Hull and geometry shaders are merged with the stage before them, and start with eight system SGPRs.
	if f.Target.Has(target.GFX9Insts) && (abi.CallConv == ir.AMDGPUHS || abi.CallConv == ir.AMDGPUGS) {
		waveOffset, table = mir.SGPRs(5, 1), mir.SGPRs(8, 1)
	}
	temporary := mir.Def(f.NewVirtual(mir.SGPR, 2))
	temporary.Flags |= mir.FlagEarlyClobber
	operands := [...]mir.Operand{temporary, mir.Use(waveOffset), mir.Imm(0), mir.Imm(0), mir.Imm(0)}
	if abi.FlatScratchInit != 0 {
		operands[2] = mir.Use(abi.FlatScratchInit)
	}
	if f.Target.OS == target.PAL {
		operands[3] = mir.Use(table)
	}
	if abi.ScratchBuffer != 0 {
		operands[4] = mir.Use(abi.ScratchBuffer)
	}
	b := f.At(f.Blocks[0], f.Blocks[0].First)
	b.Pos = f.Pos
	s.visit(b.Emit(isa.SI_INIT_STACK, operands[:]...))
}
