package exec

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// pixels lowers a function whose lanes can be killed, or that needs helper lanes to fill its quads.
//
// Helpers run from the start to the first place that every path passes after the last instruction that
// needs them. Up to there, each store or export is wrapped in a mask of its own.
//
// Two masks follow the wave: live has the lanes whose effects count, and running has those and the
// helpers. A join would revive the lanes that died in its region, so it ends with EXEC &= running.
type pixels struct {
	*Pass
	masks
	// initial is the lanes that were live at the start.
	initial mir.Operand
	// diverged and bypassed tell, by place in the layout, whether a block may run with lanes that wait
	// elsewhere, and whether a path may pass it by or come back to it.
	diverged, bypassed []int32
	lastQuads          *mir.Instr
	// helpers is set if the function has any, and helping while they still run.
	helpers, helping bool
	// tracked is set if the masks are needed, and revives if a join has to apply them.
	tracked, revives bool
	// owesExport is set in a pixel shader that has no export of its own.
	owesExport bool
	// atEnd holds the masks at the end of each block by ID, and phis those that join them.
	atEnd []masks
	phis  [][2]*mir.Instr
	exits [2]*mir.Block
}

type masks struct{ live, running mir.Operand }

func needsQuads(f *mir.Func, in *mir.Instr) bool {
	if in.Op.Desc().Encoding == isa.LDSDIR {
		return in.Dst().IsVirtual() // or else a stretch of its own has the lanes
	}
	return in.Op == isa.SI_WHOLE_QUAD || in.Has(isa.NeedsQuads) && f.ABI.CallConv == ir.AMDGPUPS
}

// needsExact reports whether helpers must not run an instruction. Their own stack and LDS are no concern.
func needsExact(in *mir.Instr) bool {
	encoding := in.Op.Desc().Encoding
	isPrivate := encoding == isa.SCRATCH || in.Operand(isa.SRsrc) != nil && in.Operand(isa.SRsrc).Reg == mir.ScratchResource
	return encoding == isa.Export || encoding.IsVMEM() && in.Has(isa.MayStore) && !isPrivate
}

func (p *pixels) run(pass *Pass) {
	f := pass.f
	*p = pixels{Pass: pass, diverged: p.diverged, bypassed: p.bypassed, atEnd: p.atEnd, phis: p.phis[:0]}
	p.owesExport = f.ABI.CallConv == ir.AMDGPUPS
	p.survey()
	for i, block := range f.Blocks {
		if p.revives && p.diverged[i] > 0 || f.Kills && !f.ABI.IsEntry() {
			leaveLoopIfEmpty(f, block)
		}
	}
	for i, block := range f.Blocks {
		p.start(block)
		p.lowerBlock(block, i)
	}
	for _, phis := range p.phis {
		for _, pred := range phis[0].Block.Preds {
			f.AddOps(phis[0], p.atEnd[pred.ID].live, mir.Label(pred))
			f.AddOps(phis[1], p.atEnd[pred.ID].running, mir.Label(pred))
		}
	}
}

// findRegions fills diverged and bypassed.
func (p *pixels) findRegions(f *mir.Func) {
	place := make([]int, f.NumBlocks())
	for i, block := range f.Blocks {
		place[block.ID] = i
	}
	p.diverged, p.bypassed = slab.Zeroed(p.diverged, len(f.Blocks)+1), slab.Zeroed(p.bypassed, len(f.Blocks)+1)
	// Each range adds one at its start and takes it away past its end.
	mark := func(counts []int32, from, to int) {
		if to <= from {
			from, to = to-1, from+1
		}
		counts[from+1]++
		counts[to]--
	}
	for i, block := range f.Blocks {
		for _, s := range block.Succs {
			mark(p.bypassed, i, place[s.ID])
		}
		switch branch := block.Terminator(); {
		case branch.Is(isa.SI_IF):
			mark(p.diverged, i, place[branch.Ops[2].Imm])
		case branch.Is(isa.SI_ELSE):
			mark(p.diverged, i-1, place[branch.Ops[2].Imm])
			mark(p.bypassed, i, i)
		case branch.Is(isa.SI_LOOP):
			mark(p.diverged, i, place[branch.Ops[1].Imm])
		}
	}
	for i := range f.Blocks {
		p.diverged[i+1] += p.diverged[i]
		p.bypassed[i+1] += p.bypassed[i]
	}
}

func (p *pixels) survey() {
	for i, block := range p.f.Blocks {
		for in := block.First; in != nil; in = in.Next {
			p.note(in, p.diverged[i] > 0)
		}
	}
	p.helpers = p.lastQuads != nil
	p.helping, p.tracked = p.helpers, p.tracked || p.helpers || p.revives
}

func (p *pixels) note(in *mir.Instr, diverged bool) {
	switch {
	case in.Op == isa.SI_KILL || in.Op == isa.SI_DEMOTE:
		p.f.Kills, p.revives = true, p.revives || diverged
	case in.Op == isa.SI_LIVE_MASK:
		p.tracked = true
	case in.Op.Desc().Encoding == isa.Export:
		p.owesExport = false
	case needsQuads(p.f, in):
		p.lastQuads = in
	}
}

// start finds the masks at the top of a block.
func (p *pixels) start(block *mir.Block) {
	f := p.f
	b := f.At(block, block.First)
	switch {
	case !p.tracked:
	case len(block.Preds) == 0:
		p.initial = newMask(&b, isa.S_MOV_B32, mir.Use(f.Exec()))
		if p.masks = (masks{p.initial, p.initial}); p.helping {
			maskOp(&b, isa.S_WQM_B32, mir.Def(f.Exec()), mir.Use(f.Exec())).Flags |= mir.FrameSetup
			p.running = p.snapshot(&b)
		}
	case !f.Kills:
	case len(block.Preds) == 1:
		p.masks = p.atEnd[block.Preds[0].ID]
	default:
		p.masks = masks{mir.Use(f.NewLike(p.initial.Reg)), mir.Use(f.NewLike(p.initial.Reg))}
		p.phis = append(p.phis, [...]*mir.Instr{b.Emit(isa.PHI, mir.Def(p.live.Reg)), b.Emit(isa.PHI, mir.Def(p.running.Reg))})
	}
}

// snapshot returns EXEC as the running lanes, if any join will need those.
func (p *pixels) snapshot(b *mir.Builder) mir.Operand {
	if !p.revives {
		return undefined(p.initial.Reg)
	}
	return newMask(b, isa.S_MOV_B32, mir.Use(p.f.Exec()))
}

func (p *pixels) lowerBlock(block *mir.Block, place int) {
	f, exec := p.f, mir.Use(p.f.Exec())
	body := block.Body()
	if branch := block.Terminator(); branch.Is(isa.SI_ELSE) {
		// It is lowered first, since a kill may split the block.
		lower(f, branch)
		if body == branch {
			body = branch.Prev.Prev
		}
		branch.Remove()
	}
	joins := body != block.FirstNonPhi()
	for in := block.FirstNonPhi(); in != nil; in = in.Next {
		if in == body && joins && p.revives {
			b := f.Before(in)
			maskOp(&b, isa.S_AND_B32, mir.Def(exec.Reg), exec, p.running)
		}
		if body == in {
			body = nil
		}
		leaves := in.Returns()
		if p.helping && body == nil && (leaves || p.lastQuads == nil && p.bypassed[place] == 0 && (needsExact(in) || in.Op == isa.SI_KILL || in.Op == isa.SI_DEMOTE)) {
			b := f.Before(in)
			maskOp(&b, isa.S_AND_B32, mir.Def(exec.Reg), exec, p.live)
			p.helping, p.running = leaves, p.live
		}
		if in == p.lastQuads {
			p.lastQuads = nil
		}
		block = in.Block
		in = p.lowerInstr(in, p.diverged[place] > 0)
		if in.Block != nil {
			block = in.Block
		}
	}
	p.atEnd = slab.Grown(p.atEnd, f.NumBlocks())
	p.atEnd[block.ID] = p.masks
}

// lowerInstr returns the instruction that the walk goes on after.
func (p *pixels) lowerInstr(in *mir.Instr, diverged bool) *mir.Instr {
	f, b := p.f, p.f.Before(in)
	switch {
	case isBranchPseudo(in):
		lower(f, in)
		in.Remove()
	case in.Op == isa.SI_KILL || in.Op == isa.SI_DEMOTE:
		p.kill(in, diverged)
	case in.Op == isa.SI_WHOLE_QUAD:
		passOn(f, in)
	case in.Op == isa.SI_LIVE_MASK:
		in.Op, in.Ops[1] = isa.COPY, [...]mir.Operand{p.live, p.initial}[in.Ops[1].Imm]
	case in.Op == isa.SI_WQM_VOTE:
		maskOp(&b, isa.S_WQM_B32, in.Ops[0], newMask(&b, isa.S_AND_B32, mir.Use(f.Exec()), in.Ops[1]))
		in.Remove()
	case p.helping && needsExact(in):
		return p.wrap(in)
	}
	return in
}

// wrap runs an instruction without the helpers.
func (p *pixels) wrap(in *mir.Instr) *mir.Instr {
	before, after := p.f.Before(in), p.f.After(in)
	saved := newMask(&before, isa.S_AND_SAVEEXEC_B32, p.live)
	in.Flags |= mir.Exact
	return maskOp(&after, isa.S_MOV_B32, mir.Def(p.f.Exec()), saved)
}
