package verify

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (v *Verifier) machine(in *mir.Instr) {
	f, d := v.f, in.Op.Desc()
	if !in.Op.On(f.Target) {
		v.report(in, "%s does not have the instruction", f.Target.Name)
	}
	if len(in.Ops) < len(d.Operands) || in.NumDefs() != int(d.NumDefs) {
		v.report(in, "the opcode takes %d operands, of which %d are results", len(d.Operands), d.NumDefs)
		return
	}
	for _, implied := range [...]struct {
		member isa.Implicit
		reg    mir.Reg
	}{{isa.SCC, mir.SCC}, {isa.VCC, mir.VCC}, {isa.M0, mir.M0}} {
		if d.ImplicitDefs&implied.member != 0 && !in.Writes(implied.reg) || d.ImplicitUses&implied.member != 0 && !in.Reads(implied.reg) {
			v.report(in, "an implicit operand is missing")
		}
	}
	if d.ImplicitDefs&isa.EXEC != 0 && !in.Writes(mir.EXEC) {
		v.report(in, "the write of EXEC is missing")
	}
	if f.Has&mir.Selected == 0 {
		return
	}
	for i := range d.Operands {
		v.machineOperand(in, i)
	}
	if !isa.Legal(f.Target, in.Op, f.Sources(in)) {
		v.report(in, "the sources are of the wrong kinds, or need too many literals or reads of the constant bus")
	}
}

var bankFiles = [...]isa.Files{
	mir.NoBank: isa.Registers, mir.SGPR: isa.SGPR | isa.LaneMask, mir.LaneMask: isa.SGPR | isa.LaneMask,
	mir.VGPR: isa.VGPR, mir.AGPR: isa.AGPR,
}

func (v *Verifier) machineOperand(in *mir.Instr, i int) {
	f, o, slot := v.f, in.Ops[i], in.Op.Desc().Operands[i]
	files := in.Op.SourceFiles(f.Target, i)
	switch {
	case o.Kind == mir.KindBlock && files&isa.Block == 0, o.IsImm() && files&(isa.Field|isa.Inline|isa.Literal) == 0:
		v.report(in, "operand %d must be a register", i)
	case o.Kind >= mir.KindSub && o.Kind <= mir.KindClobbers, o.Kind == mir.KindReg && o.Reg == 0 && slot.Role.IsSource() && o.Flags&mir.FlagUndef == 0:
		v.report(in, "operand %d must be a register or a constant", i)
	case o.Reg == 0 || o.Reg.IsPhysical() && o.Reg.Unit() == mir.UnitNull:
	case files&bankFiles[f.BankOf(o.Reg)] == 0:
		v.report(in, "operand %d is in the wrong register file", i)
	case slot.Width(f.Target) != 0 && slot.Width(f.Target) != f.Dwords(o):
		v.report(in, "operand %d must be %d registers wide", i, slot.Width(f.Target))
	case o.Reg.IsVirtual():
	case int(o.Reg.Unit())%alignment(f.Target, o.Reg) != 0:
		v.report(in, "operand %d is not aligned", i)
	case slot.TiedTo() >= 0 && f.Has&mir.Allocated != 0 && o.Reg.Unit() != in.Reg(slot.TiedTo()).Unit():
		v.report(in, "operand %d must be in the register of the result", i)
	case slot.Flags&isa.EarlyClobber != 0:
		v.earlyClobber(in, o.Reg)
	}
}

func alignment(t *target.Target, r mir.Reg) int {
	switch scalar := r.Unit().Bank() == mir.SGPR; {
	case r.Dwords() == 1 || !scalar && !t.Has(target.AlignedVGPRs):
		return 1
	case scalar && r.Dwords() > 2:
		return 4
	}
	return 2
}

func (v *Verifier) earlyClobber(in *mir.Instr, result mir.Reg) {
	for i, slot := range in.Op.Desc().Operands {
		accumulates := in.Has(isa.Matrix) && in.Reg(i) == result
		if in.Ops[i].IsUse() && in.Reg(i).Overlaps(result) && slot.TiedTo() < 0 && !accumulates {
			v.report(in, "the result may not overlap operand %d", i)
		}
	}
}

func (v *Verifier) copy(in *mir.Instr) {
	if len(in.Ops) < 2 || in.Dst() == 0 || in.Reg(1) == 0 || in.Dst() == mir.SCC || in.Reg(1) == mir.SCC {
		return
	}
	f, dst, src := v.f, in.Ops[0], in.Ops[1]
	if f.Has&mir.Selected == 0 {
		if a, b := v.typeAt(in, 0), v.typeAt(in, 1); a != 0 && b != 0 && a.Dwords() != b.Dwords() && src.Sub.IsWhole() {
			v.report(in, "the copy changes the size of its value")
		}
		return
	}
	if f.Dwords(dst) != f.Dwords(src) {
		v.report(in, "the copy changes the size of its value")
	}
	if f.BankOf(dst.Reg).IsScalar() && f.BankOf(src.Reg).IsVector() {
		v.report(in, "a vector register is copied to a scalar one")
	}
}

func (v *Verifier) sequence(in *mir.Instr) {
	f := v.f
	for i := 1; i+1 < len(in.Ops); i += 2 {
		switch source, place := in.Ops[i], in.Ops[i+1].Sub; {
		case source.Reg == 0 || in.Dst() == 0:
		case f.Dwords(source) != place.Dwords() || place.Offset()+place.Dwords() > f.Dwords(in.Ops[0]):
			v.report(in, "operand %d does not fit its place", i)
		case f.BankOf(in.Dst()).IsScalar() && f.BankOf(source.Reg).IsVector():
			v.report(in, "a vector register is put in a scalar tuple")
		}
	}
}
