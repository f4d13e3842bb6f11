package uniform

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Intrinsics reach this analysis only in pasted MIR, as the legalizer lowers them. These lists hold
// prefixes of their names.
const (
	divergentIntrinsics = `workitem.id. mbcnt. interp. lds.param lds.direct ps.live live.mask ds.swizzle
		ds.permute ds.bpermute ds.ordered ds.read.tr ds.add.gs ds.sub.gs ds.bvh mov.dpp update.dpp permlane16
		permlanex16 permlane32 writelane set.inactive inverse.ballot mfma. smfmac. wmma. swmmac.
		init.whole.wave global.load.tr dead`
	uniformIntrinsics = `readfirstlane readlane icmp fcmp ballot if.break s.getpc s.getreg s.memtime
		s.memrealtime wave.reduce.`
)

func named(f *mir.Func, in *mir.Instr, prefixes string) bool {
	name := f.IntrinsicName(in)
	for prefix := range strings.FieldsSeq(prefixes) {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// isSource reports whether an instruction is divergent even if all its operands are uniform.
func isSource(f *mir.Func, in *mir.Instr) bool {
	switch {
	case in.Op == isa.COPY:
		// A copy that reads EXEC keeps each lane's last value of a loop.
		return len(in.Ops) > 2 || in.Reg(1).IsPhysical() && (f.BankOf(in.Reg(1)).IsVector() || isMask(f, in.Dst()))
	case in.Op == isa.G_LOAD || in.Op == isa.G_ZEXTLOAD || in.Op == isa.G_SEXTLOAD:
		space := f.TypeOf(in.Reg(1)).Space()
		return space == target.PrivateSpace || space == target.FlatSpace
	case in.Op == isa.SI_IF || in.Op == isa.SI_ELSE || in.Op == isa.SI_LOOP:
		return true
	case in.IsIntrinsic():
		return named(f, in, divergentIntrinsics) || in.Mem != nil && in.Mem.Flags&mir.MemStore != 0
	case in.Op == isa.OPAQUE:
		return strings.Contains(f.Strings[in.Aux], "ATOMIC")
	case in.Op.IsGeneric():
		return in.Has(isa.MayStore)
	case in.Op.IsMachine():
		return isMachineSource(f, in)
	}
	return in.Op == isa.INLINEASM || in.Op == isa.SI_INIT_WHOLE_WAVE || in.Op == isa.SI_LIVE_MASK || in.Op == isa.SI_WQM_VOTE || in.Op == isa.SI_SET_INACTIVE
}

func isMachineSource(f *mir.Func, in *mir.Instr) bool {
	d := in.Op.Desc()
	switch {
	case d.Encoding.IsSALU():
		return d.NumDefs > 0 && isMask(f, in.Dst()) && in.Reads(mir.EXEC)
	case d.Has(isa.Convergent | isa.Atomic | isa.Matrix | isa.NeedsQuads):
		return true
	}
	switch d.Encoding {
	case isa.VINTRP, isa.VINTERP, isa.LDSDIR, isa.SCRATCH, isa.FLAT:
		return true
	}
	return in.Op == isa.V_MBCNT_LO_U32_B32_e64 || in.Op == isa.V_MBCNT_HI_U32_B32_e64
}

// isMask reports whether a register is a boolean that is held to a class of lane masks.
func isMask(f *mir.Func, r mir.Reg) bool {
	return r.IsVirtual() && f.Regs[r].Type == mir.S1 && f.Regs[r].Dwords != 0
}

// isAlwaysUniform reports whether a result is uniform even if the instruction's operands are not.
// A lane mask that is read as a number is.
func isAlwaysUniform(f *mir.Func, in *mir.Instr, result mir.Reg) bool {
	switch info := &f.Regs[result]; {
	case info.Type == mir.S1:
		return in.Op == isa.G_AMDGPU_COPY_SCC_VCC
	case info.Dwords != 0 && info.Bank.IsScalar():
		return true
	case in.IsIntrinsic():
		return named(f, in, uniformIntrinsics)
	case in.Op.IsMachine():
		d := in.Op.Desc()
		return d.Encoding != isa.SMEM && d.NumDefs == 1 && d.Operands[0].Files&(isa.VGPR|isa.AGPR) == 0
	}
	return in.Op == isa.G_AMDGPU_READANYLANE
}
