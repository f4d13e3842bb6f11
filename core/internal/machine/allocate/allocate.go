// Package allocate gives physical registers to a selected function in SSA form whose control flow is
// lowered. It leaves no virtual register, phi, COPY, REG_SEQUENCE or move pseudo.
//
// It works on the one-dword values of package live, in four steps.
//
// Coalescing sorts values into columns, which are to share a register, and links the columns of a
// tuple into rows. A copy whose two sides end in one column is gone.
//
// Planning gives each row a home for its whole life, by first fit, the widest rows first. Registers that
// calls clobber or that operands are fixed to are taken beforehand.
//
// Spilling runs only for a file whose plan does not fit the budget. It is Belady's rule on next-use
// distances, after Braun and Hack. A slot is a value of a further file, and a spill or a reload is a
// copy, so that the first two steps then run again unchanged.
//
// Assigning walks the blocks in order and tracks what each register holds. Where the plan holds, it only
// writes the homes into the instructions. Where it does not, values are moved out of the way; since
// each is one dword, that succeeds whenever there are enough registers. So the plan decides how good the
// code is, and the walk alone whether it is right. Each edge ends in one parallel copy, under the mask
// of the lanes that take it.
package allocate

import (
	"github.com/gfxc/gfxc/core/internal/analysis/alloccheck"
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass is the register allocator.
type Pass struct {
	code         *live.Code
	files        files
	sets         coalescer
	plan         planner
	spiller      spiller
	assigner     assigner
	seen         []bool
	accumulators accumulators
}

// Run allocates a function.
func (p *Pass) Run(f *mir.Func) {
	p.code = mir.Shared[live.Code](f)
	p.normalize(f)
	p.files.survey(f)
	for !p.findHomes(f) {
		p.files.needsStack = true
	}
	if f.Explaining() {
		recordPressure(p.code)
	}
	p.assign(f)
	for _, in := range p.code.Gone {
		in.Remove()
	}
	for i, b := range f.Blocks {
		b.LiveIns = nil
		if i+1 < len(f.Blocks) && b.Last.Is(isa.S_BRANCH) && b.Last.Ops[0] == mir.Label(f.Blocks[i+1]) {
			b.Last.Remove()
		}
	}
	f.Has = f.Has&^mir.SSA | mir.Spilled | mir.Allocated
	f.Gather()
}

func (p *Pass) assign(f *mir.Func) {
	var checker *alloccheck.Checker
	if f.Options.Verify {
		checker = alloccheck.Record(f, &p.files.managed)
	}
	p.assigner.run(p.code, &p.plan, &p.files, &p.spiller.reasons)
	if checker != nil {
		if err := checker.Check(); err != nil {
			panic("wrong allocation in " + f.Name + ": " + err.Error())
		}
	}
}

// findHomes coalesces, plans and spills. It gives up if the function turns out to need a stack after all.
func (p *Pass) findHomes(f *mir.Func) bool {
	p.files.divide()
	p.code.Build(f, &p.files.managed)
	// Whole-wave code can have no copies put into it.
	if p.files.widest[live.AGPRs] > 0 && f.Spare.WholeWave == 0 && !f.Options.Unoptimized {
		p.code.Prune()
		p.accumulators.run(p.code)
	}
	p.spiller.reset()
	var spills [live.RegisterFiles]int
	for {
		p.code.Prune()
		p.code.Analyze(true)
		if p.sets.run(p.code) {
			p.code.Analyze(false)
		}
		p.sets.protectClauses(&p.files)
		if spills[live.VGPRs]+spills[live.AGPRs] > 0 && f.Target.Has(target.FlatScratch) {
			p.sets.groupSpills()
		}
		file, crowded := p.planRegisters(&spills)
		if !crowded {
			return p.planVectorSlots()
		}
		spills[file]++
		p.files.prepareToSpill(file)
		p.spiller.run(p.code, &p.files, file)
	}
}

// planRegisters plans each file, and stops at one that should be spilled.
func (p *Pass) planRegisters(spills *[live.RegisterFiles]int) (live.File, bool) {
	p.plan.prepare(p.code, &p.sets, &p.files)
	p.files.shareVectorFile(p.code)
	for _, file := range [...]live.File{live.SGPRs, live.AGPRs, live.VGPRs} {
		tooMany := int(p.code.Pressure[file]) > p.files.count(file)
		if tooMany && spills[file] < 2 || !p.plan.planFile(file) && spills[file] == 0 {
			return file, true
		}
		if file == live.SGPRs {
			p.planScalarSlots()
		}
	}
	return 0, false
}

func (p *Pass) planScalarSlots() {
	p.files.setAsideLanes(p.plan.planSlots(live.ScalarSlots), p.code.Pressure[live.SGPRs])
	for i := range p.plan.rows {
		if r := &p.plan.rows[i]; r.file == live.ScalarSlots {
			r.base = scalarSlot(int(r.base))
		}
	}
}

// planVectorSlots puts the slots in AGPRs where those are free, and the rest on the stack.
func (p *Pass) planVectorSlots() bool {
	p.plan.parkInAGPRs()
	slots := p.plan.planSlots(live.VectorSlots)
	if slots == 0 || !p.files.needsStack {
		return slots == 0
	}
	for i := range p.plan.rows {
		if r := &p.plan.rows[i]; r.file == live.VectorSlots {
			r.base = vectorSlot(int(r.base))
		}
	}
	p.files.spillArea = p.code.F.NewFrameObject(mir.FrameObject{Size: 4 * uint32(slots), Align: 4})
	return true
}
