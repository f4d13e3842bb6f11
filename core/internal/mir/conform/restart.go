package conform

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Restart takes back what llc's legalizer and bank selection have decided about conformed generic MIR,
// since gfxc's selector relies on the decisions of its own.
//
// llc structurizes before it translates, so its branches become plain ones again, and the function is left
// with no property but SSA. That is not possible once lane masks are merged by instructions on EXEC.
// Such a function keeps its structure and is only legalized again.
func Restart(f *mir.Func) {
	keepsStructure := usesExec(f)
	for r := 1; r < len(f.Regs); r++ {
		info := &f.Regs[r]
		if info.Type == 0 && info.Dwords != 0 && !keepsStructure {
			info.Type = mir.Dwords(int(info.Dwords))
		}
		if info.Dwords == 0 || !keepsStructure {
			info.Bank, info.Dwords, info.Class = mir.NoBank, 0, 0
		}
	}
	f.Has = mir.SSA
	each(f, narrowBooleans)
	if keepsStructure {
		f.Has |= mir.Structured | mir.DivergenceLowered
		return
	}
	each(f, plainBranch)
	each(f, dropMasks)
}

func each(f *mir.Func, visit func(*mir.Func, *mir.Instr)) {
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			visit(f, in)
		}
	}
}

func usesExec(f *mir.Func) (uses bool) {
	each(f, func(_ *mir.Func, in *mir.Instr) {
		uses = uses || in.Op == isa.PHI || in.Op.IsMachine() && (in.Reads(mir.EXEC) || in.Writes(mir.EXEC))
	})
	return uses
}

// narrowBooleans undoes the widening of uniform booleans to 32 bits.
func narrowBooleans(f *mir.Func, in *mir.Instr) {
	var places []int
	switch in.Op {
	case isa.G_ICMP, isa.G_FCMP, isa.G_BRCOND:
		places = []int{0}
	case isa.G_SELECT, isa.G_UADDO, isa.G_USUBO, isa.G_AMDGPU_MAD_U64_U32, isa.G_AMDGPU_MAD_I64_I32:
		places = []int{1}
	case isa.G_UADDE, isa.G_USUBE:
		places = []int{1, 4}
	}
	for _, i := range places {
		wide := in.Reg(i)
		if !wide.IsVirtual() || f.TypeOf(wide) != mir.S32 {
			continue
		}
		if before, after := f.Before(in), f.After(in); in.Ops[i].IsDef() {
			in.Ops[i].Reg = f.NewReg(mir.RegInfo{Type: mir.S1, Def: in})
			after.Emit(isa.G_ZEXT, mir.Def(wide), mir.Use(in.Reg(i)))
		} else {
			in.Ops[i].Reg = before.Value(isa.G_TRUNC, mir.S1, wide)
		}
	}
}

// maker returns the instruction that made a mask.
func maker(f *mir.Func, user *mir.Instr, mask mir.Reg) *mir.Instr {
	def := f.DefOf(mask)
	for steps := 0; (def.Is(isa.COPY) || def.Is(isa.G_PHI) && len(def.Ops) == 3) && steps < len(f.Regs); steps++ {
		def = f.DefOf(def.Reg(1))
	}
	if def == nil || def.IsPhi() {
		diag.Fail(user.Pos, "the mask of this branch does not come straight from the start of its region")
	}
	return def
}

// enteredElse returns whether a lane comes to an else from the branch, and not through the then arm.
func enteredElse(f *mir.Func, in *mir.Instr, saved mir.Reg) mir.Reg {
	fork, top := maker(f, in, saved).Block, f.At(in.Block, in.Block.First)
	if !slices.Contains(in.Block.Preds, fork) {
		diag.Fail(in.Pos, "the branch of this else must lead straight to its block")
	}
	phi := top.Emit(isa.G_PHI, mir.Def(f.NewValue(mir.S1)))
	for _, pred := range in.Block.Preds {
		var fromFork int64
		if pred == fork {
			fromFork = 1
		}
		b := f.BeforeTerminator(pred)
		f.AddOps(phi, mir.Use(b.Constant(mir.S1, fromFork)), mir.Label(pred))
	}
	return phi.Dst()
}

// leaves returns whether a lane leaves a loop on this trip.
func leaves(f *mir.Func, in *mir.Instr, done mir.Reg) mir.Reg {
	def := maker(f, in, done)
	if def.Op != isa.SI_IF_BREAK {
		diag.Fail(in.Pos, "the mask of a loop must come from llvm.amdgcn.if.break")
	}
	return def.Reg(1)
}

// plainBranch gives a divergent branch back its condition.
func plainBranch(f *mir.Func, in *mir.Instr) {
	b := f.Before(in)
	switch name, n := f.IntrinsicName(in), len(in.Ops); {
	case name == "if" && n == 4:
		b.Copy(in.Dst(), in.Ops[3])
	case name == "else" && n == 4:
		b.Copy(in.Dst(), mir.Use(enteredElse(f, in, in.Reg(3))))
	case name == "loop" && n == 3:
		b.Copy(in.Dst(), mir.Use(leaves(f, in, in.Reg(2))))
	case in.Op == isa.SI_IF:
		branchOn(f, in, in.Reg(1), in.Ops[2])
	case in.Op == isa.SI_ELSE:
		branchOn(f, in, enteredElse(f, in, in.Reg(1)), in.Ops[2])
	case in.Op == isa.SI_LOOP:
		branchOn(f, in, leaves(f, in, in.Reg(0)), in.Ops[1])
	}
}

// branchOn sends the lanes that meet a condition where the branch after in leads, and the rest to a block.
func branchOn(f *mir.Func, in *mir.Instr, condition mir.Reg, otherwise mir.Operand) {
	jump := in.Next
	if !jump.Is(isa.G_BR) || f.TypeOf(condition) != mir.S1 {
		diag.Fail(in.Pos, "%s needs a condition of type s1, and a G_BR after it", in.Op)
	}
	b := f.Before(jump)
	b.Emit(isa.G_BRCOND, mir.Use(condition), jump.Ops[0])
	jump.Ops[0] = otherwise
}

// dropMasks removes what plainBranch has made needless.
func dropMasks(f *mir.Func, in *mir.Instr) {
	name := f.IntrinsicName(in)
	if in.Op == isa.COPY {
		in.Ops = in.Ops[:2]
	}
	if name != "if" && name != "else" && name != "loop" && !in.IsControl() {
		return
	}
	b := f.Before(in)
	for _, o := range in.Ops {
		if o.IsDef() && o.Reg.IsVirtual() && f.DefOf(o.Reg) == in {
			b.Emit(isa.G_IMPLICIT_DEF, mir.Def(o.Reg))
		}
	}
	in.Remove()
}
