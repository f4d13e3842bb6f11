package exec

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// A reducer is an operation of SI_WAVE_REDUCE on one dword.
type reducer struct {
	generic, scalar, vector isa.Op
	identity                int32
}

const quietNaN = 0x7fc00000

var reducers = [...]reducer{
	{isa.G_AND, isa.S_AND_B32, isa.V_AND_B32_e32, -1},
	{isa.G_OR, isa.S_OR_B32, isa.V_OR_B32_e32, 0},
	{isa.G_XOR, isa.S_XOR_B32, isa.V_XOR_B32_e32, 0},
	{isa.G_ADD, isa.S_ADD_U32, isa.V_ADD_U32_e32, 0},
	{isa.G_SMIN, isa.S_MIN_I32, isa.V_MIN_I32_e32, math.MaxInt32},
	{isa.G_SMAX, isa.S_MAX_I32, isa.V_MAX_I32_e32, math.MinInt32},
	{isa.G_UMIN, isa.S_MIN_U32, isa.V_MIN_U32_e32, -1},
	{isa.G_UMAX, isa.S_MAX_U32, isa.V_MAX_U32_e32, 0},
	{isa.G_FADD, 0, isa.V_ADD_F32_e32, math.MinInt32},
	{isa.G_FMINNUM, 0, isa.V_MIN_F32_e32, quietNaN},
	{isa.G_FMAXNUM, 0, isa.V_MAX_F32_e32, quietNaN},
}

// reduction is one SI_WAVE_REDUCE while it is lowered.
type reduction struct {
	mir.Builder
	reducer
	source mir.Operand
	dwords int
}

func reduce(f *mir.Func, in *mir.Instr, holding int) {
	if in.Block == nil {
		return
	}
	r := reduction{Builder: f.Before(in), source: in.Ops[1], dwords: f.Dwords(in.Ops[0])}
	for _, row := range reducers {
		if row.generic == isa.Op(in.Ops[2].Imm) {
			r.reducer = row
		}
	}
	if r.generic == isa.G_ADD && !f.Target.Has(target.AddNoCarry) {
		r.vector = isa.V_ADD_CO_U32_e32
	}
	if f.BankOf(r.source.Reg) == mir.AGPR {
		r.source = mir.Use(r.Copy(f.NewVirtual(mir.VGPR, r.dwords), r.source).Dst())
	}
	var result mir.Operand
	switch {
	case !f.BankOf(r.source.Reg).IsVector():
		result = r.ofUniform()
	case in.Ops[3].Imm == 0 && f.Target.Has(target.DPP):
		result = r.byDPP(holding)
	default:
		result = r.byLoop(in)
	}
	r.Copy(in.Dst(), result)
	in.Remove()
}

// dword returns one dword of a register operand.
func dword(o mir.Operand, i int) mir.Operand {
	if o.Reg.IsPhysical() {
		return mir.Use(o.Reg.Part(i, 1))
	}
	return mir.Operand{Tag: mir.Tag{Flags: o.Flags & mir.FlagUndef}, Reg: o.Reg, Sub: o.Sub.Then(mir.SubDwords(i, 1))}
}

// carries reports whether the two dwords of the operation depend on each other.
func (r *reduction) carries() bool {
	return r.dwords == 2 && (r.generic == isa.G_ADD || r.generic == isa.G_UMIN || r.generic == isa.G_UMAX)
}

func (r *reduction) compute(bank mir.Bank, op isa.Op, sources ...mir.Operand) mir.Operand {
	dst := r.F.NewVirtual(bank, op.Desc().Operands[0].Width(r.F.Target))
	r.Machine(op, append([]mir.Operand{mir.Def(dst)}, sources...)...)
	return mir.Use(dst)
}

func (r *reduction) salu(op isa.Op, sources ...mir.Operand) mir.Operand {
	return r.compute(mir.SGPR, op, sources...)
}

// eachDword joins the scalars that a function gives for each dword.
func (r *reduction) eachDword(part func(i int) mir.Operand) mir.Operand {
	low := part(0)
	if r.dwords == 1 {
		return low
	}
	return mir.Use(r.Emit(isa.REG_SEQUENCE, mir.Def(r.F.NewVirtual(mir.SGPR, 2)), low, mir.SubIndex(0, 1), part(1), mir.SubIndex(1, 1)).Dst())
}

func (r *reduction) byWaveSize(op32, op64 isa.Op) isa.Op {
	if r.F.Target.WaveSize == 32 {
		return op32
	}
	return op64
}

// ofUniform reduces a value that all lanes share: a sum is a product, and the rest is the value itself.
func (r *reduction) ofUniform() mir.Operand {
	x := r.source
	if r.generic != isa.G_ADD && r.generic != isa.G_XOR && r.generic != isa.G_FADD {
		return x
	}
	count := r.salu(r.byWaveSize(isa.S_BCNT1_I32_B32, isa.S_BCNT1_I32_B64), mir.Use(r.F.Exec()))
	switch r.generic {
	case isa.G_XOR:
		count = r.salu(isa.S_AND_B32, count, mir.Imm(1))
	case isa.G_FADD:
		product := r.compute(mir.VGPR, isa.V_MUL_F32_e64, x, r.compute(mir.VGPR, isa.V_CVT_F32_U32_e64, count))
		return r.salu(isa.V_READFIRSTLANE_B32, product)
	}
	return r.eachDword(func(i int) mir.Operand {
		product := r.salu(isa.S_MUL_I32, dword(x, i), count)
		switch {
		case i == 0 || r.generic == isa.G_XOR:
			return product
		case r.F.Target.Has(target.ScalarMulHi):
			return r.salu(isa.S_ADD_I32, product, r.salu(isa.S_MUL_HI_U32, dword(x, 0), count))
		}
		high := r.compute(mir.VGPR, isa.V_MUL_HI_U32_e64, dword(x, 0), r.compute(mir.VGPR, isa.V_MOV_B32_e32, count))
		return r.salu(isa.S_ADD_I32, product, r.salu(isa.V_READFIRSTLANE_B32, high))
	})
}

// byLoop reads the active lanes one by one.
func (r *reduction) byLoop(in *mir.Instr) mir.Operand {
	f, head := r.F, in.Block
	bank := mir.SGPR
	if r.scalar == 0 {
		bank = mir.VGPR
	}
	lanes := r.Copy(f.NewVirtual(mir.SGPR, f.Target.MaskDwords()), mir.Use(f.Exec())).Dst()
	identity := r.eachDword(func(int) mir.Operand { return r.salu(isa.S_MOV_B32, mir.Imm(int64(r.identity))) })
	if bank == mir.VGPR {
		identity = r.compute(bank, isa.V_MOV_B32_e32, mir.Imm(int64(r.identity)))
	}
	rest, loop := f.SplitBefore(in), f.NewBlock()
	r.Next = nil
	r.Jump(loop)

	r.Block = loop
	left := r.Emit(isa.PHI, mir.Def(f.NewLike(lanes)), mir.Use(lanes), mir.Label(head))
	sofar := r.Emit(isa.PHI, mir.Def(f.NewVirtual(bank, r.dwords)), identity, mir.Label(head))
	lane := r.salu(r.byWaveSize(isa.S_FF1_I32_B32, isa.S_FF1_I32_B64), mir.Use(left.Dst()))
	x := r.eachDword(func(i int) mir.Operand { return r.salu(isa.V_READLANE_B32, dword(r.source, i), lane) })
	total := r.combineScalars(x, mir.Use(sofar.Dst()))
	bit := r.salu(r.byWaveSize(isa.S_LSHL_B32, isa.S_LSHL_B64), mir.Imm(1), lane)
	f.AddOps(left, r.salu(f.MaskOp(isa.S_ANDN2_B32), mir.Use(left.Dst()), bit), mir.Label(loop))
	f.AddOps(sofar, total, mir.Label(loop))
	r.Machine(isa.S_CBRANCH_SCC1, mir.Label(loop))
	f.AddEdge(loop, loop)
	r.Jump(rest)

	if r.Builder = f.Before(in); bank == mir.VGPR {
		return r.salu(isa.V_READFIRSTLANE_B32, total)
	}
	return total
}

func (r *reduction) combineScalars(x, y mir.Operand) mir.Operand {
	switch {
	case r.scalar == 0:
		return r.compute(mir.VGPR, r.vector, x, y)
	case !r.carries():
		return r.eachDword(func(i int) mir.Operand { return r.salu(r.scalar, dword(x, i), dword(y, i)) })
	case r.generic == isa.G_ADD:
		return r.eachDword(func(i int) mir.Operand {
			return r.salu([...]isa.Op{isa.S_ADD_U32, isa.S_ADDC_U32}[i], dword(x, i), dword(y, i))
		})
	}
	// The scalar unit orders 64-bit numbers by the borrow of their difference.
	r.salu(isa.S_SUB_U32, dword(x, 0), dword(y, 0))
	r.salu(isa.S_SUBB_U32, dword(x, 1), dword(y, 1))
	if r.generic == isa.G_UMAX {
		x, y = y, x
	}
	return r.salu(isa.S_CSELECT_B64, x, y)
}

// The DPP controls of a reduction. After the first four, each lane has the total of its row of 16.
const (
	swapNeighbours = 0xb1 // quad_perm:[1,0,3,2]
	swapPairs      = 0x4e // quad_perm:[2,3,0,1]
	mirrorHalfRow  = 0x141
	mirrorRow      = 0x140
	broadcast15    = 0x142
	broadcast31    = 0x143

	allRows, oddRows, upperRows = 0xf, 0xa, 0xc
)

// byDPP gives the inactive lanes the identity, and combines all lanes in a tree. It leaves alone the
// whole-wave VGPRs that may be holding values.
func (r *reduction) byDPP(holding int) mir.Operand {
	f := r.F
	broadcasts := f.Target.Has(target.DPPBroadcasts)
	registers := r.dwords
	if r.carries() || !broadcasts {
		registers *= 2
	}
	run := wholeWaveRun(f, holding, registers)
	total, other := run.Part(0, r.dwords), run.Part(registers-r.dwords, r.dwords)
	enter, saved := enterWholeWave(&r.Builder)
	for i := range r.dwords {
		setInactive(&r.Builder, total.Part(i, 1), input(f, enter, dword(r.source, i)), mir.Imm(int64(r.identity)), saved)
	}
	for _, control := range [...]int64{swapNeighbours, swapPairs, mirrorHalfRow, mirrorRow} {
		r.combineByDPP(total, other, control, allRows)
	}
	last := int64(0)
	if broadcasts {
		r.combineByDPP(total, other, broadcast15, oddRows)
		r.combineByDPP(total, other, broadcast31, upperRows)
		last = 63
	} else {
		r.joinRows(total, other)
	}
	result := r.readLane(total, last)
	maskOp(&r.Builder, isa.S_MOV_B32, mir.Def(f.Exec()), saved)
	return result
}

func (r *reduction) readLane(from mir.Reg, lane int64) mir.Operand {
	return r.eachDword(func(i int) mir.Operand { return r.salu(isa.V_READLANE_B32, mir.Use(from.Part(i, 1)), mir.Imm(lane)) })
}

func undefined(r mir.Reg) mir.Operand { return mir.Operand{Tag: mir.Tag{Flags: mir.FlagUndef}, Reg: r} }

func (r *reduction) combineByDPP(total, other mir.Reg, control, rows int64) {
	for i := range r.dwords {
		own, in := mir.Use(total.Part(i, 1)), (*mir.Instr)(nil)
		if r.carries() {
			in = r.Machine(isa.V_MOV_B32_dpp, mir.Def(other.Part(i, 1)), undefined(other.Part(i, 1)), own)
		} else {
			in = r.Machine(r.vector.In(isa.FormDPP), mir.Def(own.Reg), own, own, own)
		}
		in.Set(isa.DPPCtrl, control).Set(isa.RowMask, rows)
	}
	if r.carries() {
		r.combineVectors(total, mir.Use(other))
	}
}

// joinRows leaves the wave's total in lane 0, on a chip whose DPP stays within rows.
func (r *reduction) joinRows(total, other mir.Reg) {
	for i := range r.dwords {
		part := other.Part(i, 1)
		r.Machine(isa.V_PERMLANEX16_B32_e64, mir.Def(part), mir.Use(total.Part(i, 1)), mir.Imm(0), mir.Imm(0), undefined(part))
	}
	if r.combineVectors(total, mir.Use(other)); r.F.Target.WaveSize == 64 {
		r.combineVectors(total, r.readLane(total, 32))
	}
}

func (r *reduction) combineVectors(total mir.Reg, x mir.Operand) {
	f := r.F
	low, high := mir.Use(total.Part(0, 1)), mir.Use(total.Part(r.dwords-1, 1))
	flag := f.NewVirtual(mir.LaneMask, f.Target.MaskDwords())
	switch {
	case !r.carries():
		for i := range r.dwords {
			r.Machine(r.vector, mir.Def(total.Part(i, 1)), dword(x, i), mir.Use(total.Part(i, 1)))
		}
	case r.generic == isa.G_ADD:
		r.Machine(isa.V_ADD_CO_U32_e64, mir.Def(low.Reg), mir.Def(flag), dword(x, 0), low)
		r.Machine(isa.V_ADDC_U32_e64, mir.Def(high.Reg), mir.Def(f.NewLike(flag)), dword(x, 1), high, mir.Use(flag))
	default:
		keeps := isa.V_CMP_GT_U64_e64
		if r.generic == isa.G_UMAX {
			keeps = isa.V_CMP_LT_U64_e64
		}
		r.Machine(keeps, mir.Def(flag), x, mir.Use(total))
		r.Machine(isa.V_CNDMASK_B32_e64, mir.Def(low.Reg), dword(x, 0), low, mir.Use(flag))
		r.Machine(isa.V_CNDMASK_B32_e64, mir.Def(high.Reg), dword(x, 1), high, mir.Use(flag))
	}
}
