package allocate

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// files says which registers of each file are free to hold values.
type files struct {
	f *mir.Func
	// managed may hold values: an operand may be fixed to one. Of those, usable are within the budget and
	// not set aside, and of those, cheap need not be saved. homes are the usable ones and VCC.
	managed, usable, cheap, homes mir.UnitSet
	// end is one past the last register of each budget.
	end [live.RegisterFiles]mir.Unit

	// named are the physical registers that instructions name, and clobbered those that calls and
	// inline assembly only change.
	named, clobbered mir.UnitSet
	// widest is the most registers that one instruction needs.
	widest                          [live.RegisterFiles]int
	calls, needsStack, stackIsSetUp bool
	vectorFileIsShared              bool
	spillArea                       mir.Operand
}

// survey finds what a function's instructions ask for.
func (s *files) survey(f *mir.Func) {
	*s = files{f: f, needsStack: !f.ABI.IsEntry() || f.Usage.DynamicStack || f.Target.Has(target.ArchitectedFlatScratch)}
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			s.visit(in)
		}
	}
}

func (s *files) visit(in *mir.Instr) {
	var widths [live.RegisterFiles]int
	for _, o := range in.Ops {
		switch {
		case o.Kind == mir.KindFrame:
			s.needsStack = true
		case in.Op == isa.INLINEASM && o.IsImplicit() && o.IsDef() && o.Reg.IsPhysical():
			s.clobbered.Add(o.Reg)
		case o.Reg.IsPhysical():
			if s.named.Add(o.Reg); o.IsUse() && o.Reg.Unit().Bank() == mir.VGPR {
				widths[live.VGPRs] += o.Reg.Dwords()
			}
		case o.Reg != 0 && in.Op != isa.PHI && in.Op != isa.REG_SEQUENCE:
			widths[live.FileOf(s.f.BankOf(o.Reg))] += s.f.Dwords(o)
		}
	}
	for file, n := range widths {
		s.widest[file] = max(s.widest[file], n)
	}
	if in.Op == isa.SI_CALL {
		clobbers := s.f.CallClobbers(in)
		s.clobbered.Union(&clobbers)
		s.calls, s.needsStack = true, true
	}
	if in.Op == isa.SI_TCRETURN || in.Op.Desc().Encoding == isa.SCRATCH || namesStackResource(in) {
		s.needsStack = true
	}
}

// divide sets the budgets, and sets aside the registers of the ABI and the scalar temporaries.
func (s *files) divide() {
	f, t := s.f, s.f.Target
	s.vectorFileIsShared = false
	f.Spare = mir.Spare{Resource: f.Spare.Resource, WholeWave: f.Spare.WholeWave}
	s.managed = mir.UnitSet{}
	s.managed.Add(mir.SGPRs(0, t.AddressableSGPRs()))
	s.managed.Add(f.VCC())
	for u := mir.FirstVGPR; u < mir.NumUnits; u += 128 {
		s.managed.Add(mir.Physical(u, 128))
	}
	s.managed.Remove(f.Spare.WholeWave)
	s.reserveForStack()
	s.usable = s.managed
	s.usable.Remove(mir.VCC)
	s.limit(live.SGPRs, s.scalarBudget())
	s.limit(live.VGPRs, min(s.vectorBudget(), target.AddressableVGPRs))
	s.limit(live.AGPRs, min(s.vectorBudget(), target.AddressableVGPRs))

	// A prologue uses the scalar temporary before it has saved anything.
	preserved := s.managed
	callerSaved := f.CallerSaved(f.ABI.CallConv)
	if preserved.Subtract(&callerSaved); f.ABI.IsEntry() {
		preserved = mir.UnitSet{}
	}
	f.Spare.Mask = s.setAside(live.SGPRs, t.MaskDwords(), &mir.UnitSet{})
	f.Spare.Scalar = s.setAside(live.SGPRs, 1, &preserved)
	for _, object := range f.Frame {
		if object.Align > mir.StackAlign && !f.ABI.StartsStack() && f.Spare.Base == 0 {
			f.Spare.Base = s.setAside(live.SGPRs, 1, &s.clobbered)
		}
	}
}

func (s *files) scalarBudget() int {
	f, t := s.f, s.f.Target
	n := t.SGPRsForWaves(f.ABI.MinWaves)
	if f.ABI.MaxSGPRs != 0 {
		n = min(n, f.ABI.MaxSGPRs-t.ExtraSGPRs(true, s.needsStack))
	}
	// Temporaries, the stack's resource and gaps from alignment come on top of the operands.
	least := max(s.widest[live.SGPRs]+12, f.ABI.InputSGPRs+4)
	if s.calls || !f.ABI.IsEntry() {
		least = max(least, 56)
	}
	if s.needsStack && s.widest[live.SGPRs] > 28 {
		// The stack's registers cut the file, and a tuple this wide fits only above them.
		least = max(least, max(int(mir.FramePointer.Unit()), f.ABI.InputSGPRs+8)+s.widest[live.SGPRs]+12)
	}
	return min(max(n, least), t.SGPRsForWaves(1))
}

// vectorBudget counts VGPRs and AGPRs together where they share a file.
func (s *files) vectorBudget() int {
	n := s.f.Target.VGPRsForWaves(s.f.ABI.MinWaves)
	if s.f.ABI.MaxVGPRs != 0 {
		n = min(n, s.f.ABI.MaxVGPRs)
	}
	return max(n-s.f.Spare.WholeWave.Dwords(), s.leastVectors(live.VGPRs), s.leastVectors(live.AGPRs))
}

func (s *files) leastVectors(file live.File) int {
	if file == live.VGPRs {
		return max(s.widest[file], s.f.ABI.InputVGPRs) + 6
	}
	return s.widest[file]
}

func (s *files) limit(file live.File, registers int) {
	first, end := file.Units()
	s.end[file] = first + mir.Unit(registers)
	for u := s.end[file]; u < end; u++ {
		s.usable.Remove(mir.Physical(u, 1))
	}
	s.update()
}

func (s *files) update() {
	s.cheap, s.homes = s.usable, s.usable
	s.homes.Add(s.f.VCC())
	if !s.f.ABI.IsEntry() {
		for i, word := range s.f.CallerSaved(s.f.ABI.CallConv) {
			s.cheap[i] &= word
		}
	}
}

// count returns how many registers of a file are usable.
func (s *files) count(file live.File) int { return live.CountIn(&s.usable, file) }

// setAside takes from the end of a budget an aligned run that no instruction names and that is outside a
// set. If the budget has none it takes the first beyond.
func (s *files) setAside(file live.File, width int, avoid *mir.UnitSet) mir.Reg {
	first, end := file.Units()
	within, beyond := s.usable, s.managed
	for _, free := range [...]*mir.UnitSet{&within, &beyond} {
		free.Subtract(&s.named)
		free.Subtract(avoid)
	}
	for _, r := range s.f.Spare.Lanes {
		beyond.Remove(r)
	}
	for _, r := range s.f.Spare.Vectors {
		beyond.Remove(r)
	}
	base := lastRun(file, first, s.end[file], width, &within)
	for u := s.end[file]; base == nowhere && u < end && file != live.SGPRs; u++ {
		base = lastRun(file, u, u+1, width, &beyond)
	}
	if base == nowhere {
		diag.Fail(s.f.Pos, "inline assembly and calls leave %s no register for spilling", s.f.Name)
	}
	r := mir.Physical(base.unit(), width)
	s.usable.Remove(r)
	s.update()
	return r
}

func lastRun(file live.File, first, end mir.Unit, width int, free *mir.UnitSet) place {
	for base := (place(end) - place(width)) &^ place(width-1); base >= place(first); base -= place(width) {
		if within(file, base, width, free) {
			return base
		}
	}
	return nowhere
}

// shareVectorFile divides the budget between VGPRs and AGPRs, once their pressure is known.
func (s *files) shareVectorFile(code *live.Code) {
	t, vgprs, agprs := s.f.Target, int(code.Pressure[live.VGPRs]), int(code.Pressure[live.AGPRs])
	if s.vectorFileIsShared || agprs == 0 {
		return
	}
	s.vectorFileIsShared = true
	if t.Has(target.GFX90AInsts) {
		total := s.vectorBudget()
		slack := max(total-vgprs-agprs, 0)
		agprs = min(agprs+slack/2, max(total/2, total-vgprs-slack/2), target.AddressableVGPRs)
		agprs = max((agprs+3)&^3, s.leastVectors(live.AGPRs))
		s.limit(live.AGPRs, agprs)
		s.limit(live.VGPRs, min(max((total-agprs)&^3, s.leastVectors(live.VGPRs)), target.AddressableVGPRs))
		s.setAsideTemporaries(1)
	} else {
		s.setAsideTemporaries(2)
	}
}

func (s *files) prepareToSpill(file live.File) {
	if file.IsVector() {
		s.setAsideTemporaries(2)
	}
}

func (s *files) setAsideTemporaries(n int) {
	for spare := &s.f.Spare; len(spare.Vectors) < n; {
		spare.Vectors = append(spare.Vectors, s.setAside(live.VGPRs, 1, &mir.UnitSet{}))
	}
}

// setAsideLanes finds VGPRs for some scalar slots, and for the SGPRs that a prologue may have to save.
func (s *files) setAsideLanes(slots int, pressure int32) {
	f, lanes := s.f, slots
	if !f.ABI.IsEntry() {
		lanes += 8
		if s.calls || int(pressure) > live.CountIn(&s.cheap, live.SGPRs)/4 || s.namesPreservedSGPR() {
			lanes += f.Target.AddressableSGPRs() - live.CountIn(&s.cheap, live.SGPRs)
		} else {
			// The few values are sure to fit in registers that need no saving.
			s.usable[0], s.usable[1] = s.cheap[0], s.cheap[1]
			s.update()
		}
	}
	f.Spare.LanesUsed = slots
	for len(f.Spare.Lanes)*f.Target.WaveSize < lanes {
		f.Spare.Lanes = append(f.Spare.Lanes, s.setAside(live.VGPRs, 1, &s.clobbered))
	}
}

func (s *files) namesPreservedSGPR() bool {
	preserved, callerSaved := s.named, s.f.CallerSaved(s.f.ABI.CallConv)
	preserved.Subtract(&callerSaved)
	return preserved[0]&s.managed[0]|preserved[1]&s.managed[1] != 0
}

// leftoverAGPRs returns the AGPRs that the budget has room for beside the VGPRs, and that need no saving.
func (s *files) leftoverAGPRs() *mir.UnitSet {
	if s.f.Target.Has(target.GFX90AInsts) && !s.vectorFileIsShared {
		left := s.vectorBudget() - (int(s.end[live.VGPRs]-mir.FirstVGPR)+3)&^3
		s.limit(live.AGPRs, min(max(left, 0), target.AddressableVGPRs))
	}
	return &s.cheap
}
