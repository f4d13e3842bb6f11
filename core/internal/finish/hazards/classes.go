package hazards

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// class is the set of kinds that an instruction is of, as the rules tell them apart.
type class uint64

const (
	known class = 1 << iota
	salu
	smem
	// valu leaves out MFMA.
	valu
	vmem
	lds
	export
	mfma
	dgemm
	dot
	trans
	notTrans
	dpp
	laneAccess
	permlane
	divFmas
	fmaF64
	shift64
	interp
	accRead
	accWrite
	setreg
	getreg
	denormMode
	floatAtomic
	wideStore
	// needsM0 instructions read M0 too early to see what the instruction before has written.
	needsM0
	// leaves is a call or a return, after which anything may run.
	leaves
	// call stands for the callee's last instruction, which may have written any VGPR.
	call

	// These depend on the operands.
	saluWritesM0
	valuWritesSGPR
	valuWritesEXEC
	valuWritesPart

	memory   = vmem | lds | export
	assembly = salu | valu | notTrans | vmem | smem | dpp | laneAccess
)

// lifetime returns the most wait states that any rule asks for after an instruction.
func lifetime(c class) int {
	switch {
	case c&mfma != 0:
		return longestMatrixWait
	case c&(valuWritesSGPR|valuWritesEXEC) != 0:
		return 5
	case c&(salu|dot|accWrite|floatAtomic) != 0:
		return 4
	}
	return 2
}

func (p *Pass) classOf(in *mir.Instr) class {
	c := p.classes[in.Op]
	if c == 0 {
		c = known | unitClass(in.Op.Desc()) | opcodeClass(in.Op)
		p.classes[in.Op] = c
	}
	if c&lds != 0 && in.Field(isa.GDS) != 0 {
		return c | needsM0
	}
	if c&(salu|valu) == 0 {
		return c
	}
	for _, o := range in.Ops {
		switch {
		case !o.IsDef() || o.Reg.Unit() >= mir.UnitSCC:
		case c&salu != 0 && o.Reg == mir.M0:
			c |= saluWritesM0
		case c&valu != 0 && o.Reg.Overlaps(mir.EXEC):
			c |= valuWritesEXEC | valuWritesSGPR
		case c&valu != 0:
			c |= valuWritesSGPR
		}
	}
	if c&valu != 0 && p.firsts&valuWritesPart != 0 && writesPart(in) {
		c |= valuWritesPart
	}
	return c
}

func unitClass(d *isa.Desc) (c class) {
	switch e := d.Encoding; {
	case d.Has(isa.MFMA) && d.Has(isa.Double):
		return mfma | dgemm
	case d.Has(isa.MFMA):
		return mfma
	case d.Has(isa.Trans):
		return valu | trans
	case d.Has(isa.Dot):
		return valu | notTrans | dot
	case e == isa.VINTRP:
		return valu | notTrans | interp | needsM0
	case e.IsVALU():
		return valu | notTrans
	case e.IsSALU():
		return salu
	case e == isa.SMEM:
		return smem
	case e == isa.Export:
		return export
	case e == isa.DS:
		c = lds
	case e.IsVMEM():
		c = vmem
		if data := d.Index(isa.VData); data >= 0 && d.Operands[data].Dwords > 2 {
			c |= wideStore
		}
	}
	if d.Has(isa.LoadsToLDS | isa.AlwaysGDS) {
		c |= needsM0
	}
	return c
}

func opcodeClass(op isa.Op) (c class) {
	if form := op.Form(); form == isa.FormDPP || form == isa.FormDPP8 || form == isa.FormE64DPP {
		c = dpp
	}
	switch op.Base() {
	case isa.V_READLANE_B32, isa.V_WRITELANE_B32, isa.V_READFIRSTLANE_B32:
		return laneAccess
	case isa.V_PERMLANE16_SWAP_B32_e64, isa.V_PERMLANE32_SWAP_B32_e64:
		return permlane
	case isa.V_DIV_FMAS_F32_e64, isa.V_DIV_FMAS_F64_e64:
		return divFmas
	case isa.V_FMA_F64_e64, isa.V_FMAC_F64_e64:
		return c | fmaF64
	case isa.V_LSHLREV_B64_e64, isa.V_LSHRREV_B64_e64, isa.V_ASHRREV_I64_e64:
		return shift64
	case isa.V_ACCVGPR_READ_B32_e64:
		return accRead
	case isa.V_ACCVGPR_WRITE_B32_e64:
		return accWrite
	case isa.S_SETREG_B32, isa.S_SETREG_IMM32_B32:
		return setreg
	case isa.S_GETREG_B32:
		return getreg
	case isa.S_DENORM_MODE:
		return denormMode
	case isa.S_SENDMSG, isa.S_SENDMSGHALT, isa.S_TTRACEDATA, isa.S_MOVRELS_B32, isa.S_MOVRELS_B64, isa.S_MOVRELD_B32,
		isa.S_MOVRELD_B64, isa.DS_READ_ADDTID_B32, isa.DS_WRITE_ADDTID_B32, isa.DS_APPEND, isa.DS_CONSUME:
		return needsM0
	case isa.SI_CALL:
		return leaves | call
	case isa.SI_TCRETURN, isa.SI_RETURN, isa.SI_RETURN_TO_EPILOG, isa.S_SETPC_B64_return:
		return leaves
	case isa.INLINEASM:
		return assembly
	}
	if name := op.String(); strings.Contains(name, "ATOMIC_F") || strings.Contains(name, "ATOMIC_") && strings.Contains(name, "_F64") {
		return floatAtomic
	}
	return c
}

// writesPart reports whether a result is placed in only a part of its register, other than the lowest.
func writesPart(in *mir.Instr) bool {
	d := in.Op.Desc()
	switch {
	case in.Op == isa.INLINEASM:
		return true
	case d.Index(isa.DstSel) >= 0:
		return in.Field(isa.DstSel) != isa.SelDword
	case d.Has(isa.Mix):
		return in.Op == isa.V_FMA_MIXHI_F16
	case d.Encoding != isa.VOP3 || d.Index(isa.OpSel) < 0:
		return false
	}
	return in.Field(isa.Src0Mods)&isa.ModDstOpSel != 0 || d.Index(isa.VDstIn) >= 0 && in.Field(isa.Src2Mods)&isa.ModOpSel != 0
}
