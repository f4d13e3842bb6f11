package live

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Alignment returns what the first register of a tuple must be a multiple of.
func Alignment(t *target.Target, file File, dwords int) uint8 {
	switch {
	case file == SGPRs && dwords > 2:
		return 4
	case dwords > 1 && (file == SGPRs || t.Has(target.AlignedVGPRs)):
		return 2
	}
	return 1
}

// TiedTo returns the result that a source must share its registers with, or -1.
func TiedTo(in *mir.Instr, source int) int {
	if table := in.Op.Desc().Operands; source < len(table) {
		return table[source].TiedTo()
	}
	return int(in.Ops[source].Imm) - 1
}

// IsEarly reports whether a result may be written before all sources are read.
func IsEarly(in *mir.Instr, result int) bool {
	if table := in.Op.Desc().Operands; result < len(table) && table[result].Flags&isa.EarlyClobber != 0 {
		return true
	}
	o := in.Ops[result]
	return o.Flags&mir.FlagEarlyClobber != 0 || in.Op == isa.INLINEASM && o.IsImplicit()
}

// constrain adds to the operands of an instruction what the table and the encodings ask of them.
func constrain(f *mir.Func, in *mir.Instr, ops []Operand) {
	d := in.Op.Desc()
	for i := range ops {
		o := &ops[i]
		index := int(o.Index)
		switch {
		case !o.Is(Written):
			if result := TiedTo(in, index); result >= 0 {
				tie(ops, find(ops, result), i)
			}
		case IsEarly(in, index):
			o.Demand |= Early
		}
		if index < len(d.Operands) && d.Operands[index].Files&isa.LaneMask != 0 && shortensWithVCC(f.Target, in) {
			o.Demand |= PrefersVCC
		}
	}
	if in.Op == isa.SI_TCRETURN && !f.ABI.StartsStack() && len(ops) > 0 && !ops[0].Is(Fixed) {
		ops[0].Demand, ops[0].Unit = Fixed, tailCallAddress(f, in).Unit()
	}
	if len(ops) == 0 || ops[0].Demand&(Written|Tied) != Written || !d.Has(isa.Matrix) && !accumulatesInPlace(in.Op) {
		return
	}
	if addend := find(ops, d.Index(isa.Src2)); addend >= 0 && ops[addend].File == ops[0].File && ops[addend].Width == ops[0].Width {
		ops[0].Partner, ops[addend].Partner = int16(addend), 0
		if ops[0].Demand |= Prefers; d.Has(isa.Matrix) {
			ops[0].Demand |= Accumulates
		}
	}
}

func find(ops []Operand, index int) int {
	for i := range ops {
		if int(ops[i].Index) == index {
			return i
		}
	}
	return -1
}

func tie(ops []Operand, result, source int) {
	if result < 0 {
		return
	}
	def, use := &ops[result], &ops[source]
	if def.Is(Fixed) {
		use.Demand, use.Unit = Fixed, def.Unit
		return
	}
	def.Partner, use.Partner = int16(source), int16(result)
	def.Demand, use.Demand = def.Demand|Tied, use.Demand|Tied
}

// shortensWithVCC reports whether an instruction has, or can have, an encoding that implies VCC.
func shortensWithVCC(t *target.Target, in *mir.Instr) bool {
	if !in.Op.In(isa.FormE32).On(t) {
		return false
	}
	// A carry that nothing reads is better left to the null register.
	return !t.Has(target.NullRegister) || in.Op != isa.V_ADD_CO_U32_e64
}

func accumulatesInPlace(op isa.Op) bool {
	return op.MultiplyAdd() != nil || op == isa.V_DOT2_F32_F16 || op == isa.V_DOT4_I32_I8
}

// tailCallAddress returns a pair of registers that the epilogue leaves alone and no argument is in.
func tailCallAddress(f *mir.Func, in *mir.Instr) mir.Reg {
	free := f.CallerSaved(f.ABI.CallConv)
	for first := 4; ; first += 2 {
		if pair := mir.SGPRs(first, 2); free.Has(pair.Unit()) && pair != mir.ReturnAddress && !in.Reads(pair) {
			return pair
		}
	}
}
