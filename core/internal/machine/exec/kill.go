package exec

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// exitName names the blocks in which a wave ends early.
const exitName = "dead"

// kill lowers SI_KILL and SI_DEMOTE, which are the same where no helpers run.
func (p *pixels) kill(in *mir.Instr, diverged bool) {
	p.dropRepeats(in)
	b, lives := p.f.Before(in), in.Ops[0]
	if bits, ok := constant(p.f, lives); ok {
		lives = mir.Imm(bits)
	}
	switch {
	case lives == mir.Imm(-1):
	case diverged || p.helping:
		p.killTracked(&b, in, lives)
	default:
		p.narrow(&b, lives)
		if p.tracked {
			p.live = newMask(&b, isa.S_MOV_B32, mir.Use(p.f.Exec()))
			p.running = p.live
		}
		if p.owesExport || !endsAfter(in) {
			p.exitIf(isa.S_CBRANCH_EXECZ, in)
		}
	}
	p.remove(in)
}

// killAfterCall kills in the caller too the lanes that a callee has switched off, or a join would revive them.
func killAfterCall(f *mir.Func, call *mir.Instr) {
	exec, b := f.Exec(), f.Before(call)
	before := newMask(&b, isa.S_MOV_B32, mir.Use(exec))
	b.Next = call.Next.PastArrivals()
	lives := newMask(&b, isa.S_MOV_B32, mir.Use(exec))
	maskOp(&b, isa.S_MOV_B32, mir.Def(exec), before)
	b.Emit(isa.SI_KILL, lives, mir.ImplicitDef(exec), mir.DeadSCC())
}

// dropRepeats removes the kills that soon follow one and have the same condition.
func (p *pixels) dropRepeats(in *mir.Instr) {
	own, isConstant := constant(p.f, in.Ops[0])
	for next, left := in.Next, 16; next != nil && left > 0; next, left = next.Next, left-1 {
		if next.Op != in.Op {
			continue
		}
		if other, ok := constant(p.f, next.Ops[0]); next.Ops[0] == in.Ops[0] || isConstant && own == 0 || ok && isConstant && own == other {
			p.remove(next)
		}
	}
}

// endsAfter reports whether the program has nothing left to do after an instruction.
func endsAfter(in *mir.Instr) bool {
	next := in.Next
	if next.Is(isa.S_BRANCH) {
		next = in.Block.Succs[0].First
	}
	return next.Is(isa.S_ENDPGM)
}

// narrow switches off the lanes that are not in a mask.
func (p *pixels) narrow(b *mir.Builder, lives mir.Operand) {
	exec := p.f.Exec()
	switch {
	case lives.IsImm():
		maskOp(b, isa.S_MOV_B32, mir.Def(exec), lives)
	case p.uses[lives.Reg] > 1 || !p.compareIntoExec(b, p.f.DefOf(lives.Reg)):
		p.keep(maskOp(b, isa.S_AND_B32, mir.Def(exec), mir.Use(exec), lives))
	}
}

// compareIntoExec repeats a vector compare as the v_cmpx that writes EXEC, and reports whether there is one.
func (p *pixels) compareIntoExec(b *mir.Builder, compare *mir.Instr) bool {
	f := p.f
	if compare == nil || compare.Block != b.Block || !compare.Has(isa.Compare) || compare.Op.Form() != isa.FormE64 {
		return false
	}
	x, y := *compare.Operand(isa.Src0), *compare.Operand(isa.Src1)
	op, short, long := compare.Op, isa.FormE32, isa.FormE64
	if f.Target.Has(target.NoSDstCmpx) {
		short, long = isa.FormE32NoSDst, isa.FormE64NoSDst
	}
	isPlain := compare.Field(isa.Src0Mods)|compare.Field(isa.Src1Mods)|compare.Field(isa.Clamp) == 0
	if isPlain && f.BankOf(y.Reg) != mir.VGPR && f.BankOf(x.Reg) == mir.VGPR && op.Commuted() != 0 {
		op, x, y = op.Commuted(), y, x
	}
	op = isa.Lookup(strings.Replace(op.String(), "V_CMP_", "V_CMPX_", 1))
	// The short forms reach only half of the VGPRs where those are taken as halves.
	isShort := isPlain && f.BankOf(y.Reg) == mir.VGPR && !(op.Has(isa.HalfRegisters) && f.Target.Has(target.True16))
	var cmpx *mir.Instr
	switch {
	case !op.In(long).On(f.Target):
		return false
	case isShort:
		cmpx = b.Machine(op.In(short), x, y)
	case long == isa.FormE64:
		cmpx = b.Machine(op, mir.Def(f.NewLike(compare.Dst())), x, y)
	default:
		cmpx = b.Machine(op.In(long), x, y)
	}
	for _, role := range [...]isa.Role{isa.Src0Mods, isa.Src1Mods, isa.Clamp} {
		if field := compare.Field(role); field != 0 {
			cmpx.Set(role, field)
		}
	}
	p.keep(cmpx)
	return true
}

// killTracked updates the masks where EXEC is not all of the live lanes.
func (p *pixels) killTracked(b *mir.Builder, in *mir.Instr, lives mir.Operand) {
	f, exec := p.f, mir.Use(p.f.Exec())
	dying := exec
	if lives != mir.Imm(0) {
		dying = newMask(b, isa.S_ANDN2_B32, exec, lives)
		p.keep(f.DefOf(dying.Reg))
	}
	live := f.NewLike(p.initial.Reg)
	b.Machine(f.MaskOp(isa.S_ANDN2_B32), mir.Def(live), p.live, dying)
	p.live = mir.Use(live)
	p.exitIf(isa.S_CBRANCH_SCC0, in)
	*b = f.Before(in)
	if !p.helping {
		p.running = p.live
		maskOp(b, isa.S_AND_B32, mir.Def(exec.Reg), exec, p.live)
		return
	}
	op, mask := isa.S_ANDN2_B32, dying
	if in.Op == isa.SI_DEMOTE {
		op, mask = isa.S_AND_B32, newMask(b, isa.S_WQM_B32, p.live)
	}
	if p.revives {
		p.running = newMask(b, op, p.running, mask)
	}
	maskOp(b, op, mir.Def(exec.Reg), exec, mask)
}

// exitIf ends the block before an instruction with a branch to where a dead wave ends.
func (p *pixels) exitIf(branch isa.Op, before *mir.Instr) {
	f, head := p.f, before.Block
	if !f.ABI.IsEntry() {
		return
	}
	exit := p.exit(branch == isa.S_CBRANCH_EXECZ, before)
	rest := f.SplitBefore(before)
	b := mir.Builder{F: f, Block: head, Pos: before.Pos}
	b.Machine(branch, mir.Label(exit))
	b.Jump(rest)
	f.AddEdge(head, exit)
}

// exit returns a block that ends the wave. A pixel shader has to export something first.
func (p *pixels) exit(execIsEmpty bool, at *mir.Instr) *mir.Block {
	const firstColour, null = 0, 9
	f, exit := p.f, &p.exits[0]
	if execIsEmpty {
		exit = &p.exits[1]
	}
	if *exit != nil {
		return *exit
	}
	*exit = f.NewBlock()
	(*exit).Name = exitName
	b := mir.Builder{F: f, Block: *exit, Pos: at.Pos}
	if !execIsEmpty {
		maskOp(&b, isa.S_MOV_B32, mir.Def(f.Exec()), mir.Imm(0))
	}
	if f.ABI.CallConv == ir.AMDGPUPS && isa.EXP_DONE.On(f.Target) {
		off := undefined(mir.VGPRs(0, 1))
		export := b.Machine(isa.EXP_DONE, off, off, off, off).Set(isa.ExportTarget, null).Set(isa.ValidMask, 1)
		if f.Target.Has(target.GFX11Insts) {
			export.Set(isa.ExportTarget, firstColour).Set(isa.ValidMask, 0)
		}
	}
	b.Machine(isa.S_ENDPGM, mir.Imm(0))
	return *exit
}

// leaveLoopIfEmpty makes a uniform branch out of a loop leave it when no lane is on. Its condition may
// come from the vector unit, which then computes nothing.
func leaveLoopIfEmpty(f *mir.Func, block *mir.Block) {
	branch, cycles := block.Terminator(), &f.Flow().Cycles
	if len(block.Succs) != 2 || !branch.Is(isa.S_CBRANCH_SCC0) && !branch.Is(isa.S_CBRANCH_SCC1) {
		return
	}
	stays := func(b *mir.Block) bool { return cycles.Contains(cycles.Of(block.ID), b.ID) }
	if stays(block.Succs[0]) == stays(block.Succs[1]) {
		return
	}
	b, staysIfTaken := f.Before(branch), stays(f.BlockOf(branch.Ops[0]))
	ifSet, ifClear := mir.Use(f.Exec()), mir.Imm(0)
	if staysIfTaken != (branch.Op == isa.S_CBRANCH_SCC1) {
		ifSet, ifClear = ifClear, ifSet
	}
	staying := f.NewVirtual(mir.LaneMask, f.Target.MaskDwords())
	b.Machine(f.MaskOp(isa.S_CSELECT_B32), mir.Def(staying), ifSet, ifClear)
	b.Machine(f.MaskOp(isa.S_AND_B32), mir.Def(f.NewLike(staying)), mir.Use(staying), mir.Use(staying))
	if branch.Op = isa.S_CBRANCH_SCC0; staysIfTaken {
		branch.Op = isa.S_CBRANCH_SCC1
	}
}
