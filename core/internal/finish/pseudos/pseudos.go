// Package pseudos replaces the pseudo-instructions that outlive allocation by the instructions that
// they stand for, so that the passes after it see every register read and write. Calls and returns
// stay as they are.
package pseudos

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass expands pseudo-instructions.
type Pass struct{}

// workgroupBarrier is the number of the barrier that all waves of a workgroup share.
const workgroupBarrier = -1

// Run expands those of one function.
func (*Pass) Run(f *mir.Func) {
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			switch in.Op {
			case isa.IMPLICIT_DEF:
				in.Remove()
			case isa.SI_PC_ADD_REL_OFFSET:
				expandAddress(f, in)
			case isa.SI_INDIRECT_SRC, isa.SI_INDIRECT_DST:
				expandIndexed(f, in)
			case isa.S_BARRIER:
				expandBarrier(f, in)
			case isa.S_BARRIER_SIGNAL_ISFIRST_IMM, isa.S_BARRIER_SIGNAL_ISFIRST_M0:
				// A workgroup of one wave has no barrier, and SCC then stays as it was.
				before := f.Before(in)
				before.Machine(isa.S_CMP_EQ_U32, mir.Imm(0), mir.Imm(0))
			case isa.V_INTERP_P1LL_F16, isa.V_INTERP_P1LV_F16, isa.V_INTERP_P2_F16:
				roundTowardZero(f, in)
			}
		}
	}
}

// expandAddress leaves the distance from s_getpc_b64 to each relocation for the printer to add.
func expandAddress(f *mir.Func, in *mir.Instr) {
	b := f.Before(in)
	low, high := in.Dst().Part(0, 1), in.Dst().Part(1, 1)
	b.Machine(isa.S_GETPC_B64, mir.Def(in.Dst()))
	if f.Target.Has(target.GFX12Insts) {
		// There the 48-bit address comes zero-extended.
		b.Machine(isa.S_SEXT_I32_I16, mir.Def(high), mir.Use(high))
	}
	b.Machine(isa.S_ADD_U32, mir.Def(low), mir.Use(low), in.Ops[1])
	b.Machine(isa.S_ADDC_U32, mir.Def(high), mir.Use(high), in.Ops[2])
	in.Remove()
}

// expandIndexed moves a dword out of a tuple or into one. The instruction names the tuple's first register,
// to which the hardware adds the index, and has the whole tuple as an implicit operand.
func expandIndexed(f *mir.Func, in *mir.Instr) {
	const indexesSource, indexesResult = 1, 8
	b, tuple, index := f.Before(in), in.Reg(1), mir.Use(in.Reg(2))
	scalar, vector, mode := isa.S_MOVRELS_B32, isa.V_MOVRELS_B32_e32, int64(indexesSource)
	operands := []mir.Operand{mir.Def(in.Dst()), mir.Use(tuple.Part(0, 1)), mir.ImplicitUse(tuple)}
	if in.Op == isa.SI_INDIRECT_DST {
		scalar, vector, mode = isa.S_MOVRELD_B32, isa.V_MOVRELD_B32_e32, indexesResult
		operands = []mir.Operand{mir.Use(tuple.Part(0, 1)), mir.Use(in.Reg(3)), mir.ImplicitDef(tuple), mir.ImplicitUse(tuple)}
	}
	switch {
	case f.BankOf(tuple).IsScalar():
		b.Machine(isa.S_MOV_B32, mir.Def(mir.M0), index)
		b.Machine(scalar, operands...)
	case f.Target.Has(target.Movrel):
		b.Machine(isa.S_MOV_B32, mir.Def(mir.M0), index)
		b.Machine(vector, operands...)
	default:
		operands[0].Flags |= mir.FlagDef
		b.Machine(isa.S_SET_GPR_IDX_ON, index, mir.Imm(mode))
		b.Machine(isa.V_MOV_B32_e32, append(operands, mir.ImplicitUse(mir.M0))...)
		b.Machine(isa.S_SET_GPR_IDX_OFF)
	}
	in.Remove()
}

func expandBarrier(f *mir.Func, in *mir.Instr) {
	switch {
	case f.ABI.MaxWorkgroupSize <= f.Target.WaveSize && f.ABI.IsKernel() && !f.Options.Unoptimized:
		in.Op = isa.WAVE_BARRIER
	case f.Target.Has(target.SplitBarriers):
		b := f.Before(in)
		b.Machine(isa.S_BARRIER_SIGNAL_IMM, mir.Imm(workgroupBarrier))
		b.Machine(isa.S_BARRIER_WAIT, mir.Imm(workgroupBarrier))
		in.Remove()
	}
}

// roundTowardZero gives an f16 interpolation the rounding that it is defined with. Neighbours share one change of mode.
func roundTowardZero(f *mir.Func, in *mir.Instr) {
	const halfRounding, nearest, towardZero = 1 | 2<<6 | 1<<11, 0, 3 // hwreg(HW_REG_MODE, 2, 2)
	set := func(b mir.Builder, mode int64) {
		b.Machine(isa.S_SETREG_IMM32_B32, mir.Imm(mode), mir.Imm(halfRounding))
	}
	if reset := in.Prev; reset.Is(isa.S_SETREG_IMM32_B32) && reset.Prev != nil && reset.Prev.Op.Index(isa.High) >= 0 {
		reset.Remove()
	} else {
		set(f.Before(in), towardZero)
	}
	set(f.After(in), nearest)
}
