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
			case isa.S_BARRIER:
				expandBarrier(f, in)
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
