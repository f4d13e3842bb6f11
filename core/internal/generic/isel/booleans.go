package isel

import (
	"github.com/gfxc/gfxc/core/internal/generic/rules"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// searchDepth bounds the look into trees of boolean logic.
const searchDepth = 4

// defOfMask returns the generic instruction that computes a boolean, or nil.
func (p *Pass) defOfMask(r mir.Reg) *mir.Instr { return p.defOf(p.mask(r).Reg) }

// isFull reports whether a lane mask is all ones or all zeros.
func (p *Pass) isFull(r mir.Reg, depth int) bool {
	def := p.defOfMask(r)
	switch {
	case def == nil:
		return p.mask(r).IsImm()
	case def.Op == isa.G_AND || def.Op == isa.G_OR || def.Op == isa.G_XOR:
		return depth > 0 && p.isFull(def.Reg(1), depth-1) && p.isFull(def.Reg(2), depth-1)
	}
	return (def.IsCompare() || def.Op == isa.G_TRUNC) && p.isScalar(def.Dst())
}

// isWithinExec reports whether a lane mask has no bit for a lane that is inactive in the current block.
func (p *Pass) isWithinExec(r mir.Reg, depth int) bool {
	def := p.defOfMask(r)
	switch {
	case def == nil || def.Block != p.Block || depth == 0 || p.F.Kills:
		return false
	case def.Op == isa.G_AND:
		return p.isWithinExec(def.Reg(1), depth-1) || p.isWithinExec(def.Reg(2), depth-1)
	case def.Op == isa.G_OR || def.Op == isa.G_XOR:
		return p.isWithinExec(def.Reg(1), depth-1) && p.isWithinExec(def.Reg(2), depth-1)
	}
	return (def.IsCompare() || def.Op == isa.G_IS_FPCLASS) && !p.isScalar(def.Dst())
}

// dropMaskByExec removes an and with EXEC that changes nothing.
func (p *Pass) dropMaskByExec(in *mir.Instr) bool {
	if in.Op != p.F.MaskOp(isa.S_AND_B32) || in.Reg(2) != p.F.Exec() || !p.isWithinExec(in.Reg(1), searchDepth) {
		return false
	}
	p.move(in.Dst(), p.mask(in.Reg(1)))
	in.Remove()
	return true
}

// setSCC puts a uniform boolean in SCC. Only moves may come between this and the reader.
func (p *Pass) setSCC(r mir.Reg) {
	def := p.defOfMask(r)
	near := def != nil && (def.Block == p.Block || p.uses[def.Dst()] == 1)
	switch {
	case near && p.isScalar(def.Dst()) && (def.IsCompare() || def.Op == isa.G_TRUNC):
		p.scalarTest(def)
	case near && p.uses[def.Dst()] == 1 && (def.Op == isa.G_AND || def.Op == isa.G_OR || def.Op == isa.G_XOR) &&
		(p.isFull(r, searchDepth) || p.isWithinExec(r, searchDepth)):
		p.logic(def, p.newMask()).KeepSCC()
	default:
		p.saluOf(p.F.MaskOp(isa.S_AND_B32), p.newMask(), p.mask(r), mir.Use(p.F.Exec())).KeepSCC()
	}
}

// scalarTest computes a comparison, or the low bit of a number, in SCC.
func (p *Pass) scalarTest(in *mir.Instr) {
	if in.Op == isa.G_TRUNC {
		p.saluOf(isa.S_BITCMP1_B32, 0, p.operand(p.lowBits(in.Reg(1), 1)), mir.Imm(0)).KeepSCC()
		return
	}
	x, y := in.Reg(2), in.Reg(3)
	if and := p.absorbable(x, isa.G_AND); and != nil && in.Predicate() == mir.NE && p.isConstant(y, 0) && p.typeOf(x) == mir.S32 && p.isScalar(x) {
		p.salu(isa.S_AND_B32, p.temporary(mir.SGPR, 1), and.Reg(1), and.Reg(2)).KeepSCC()
		return
	}
	op, _ := rules.Compare(in.Predicate(), p.typeOf(x).Bits())
	p.salu(op, 0, x, y).KeepSCC()
}

// fromSCC makes a full lane mask of SCC.
func (p *Pass) fromSCC(dst mir.Reg) {
	p.emit(p.F.MaskOp(isa.S_CSELECT_B32), mir.Def(dst), mir.Imm(-1), mir.Imm(0))
}

func (p *Pass) compare(in *mir.Instr) {
	switch predicate, x, y := in.Predicate(), in.Reg(2), in.Reg(3); {
	case predicate == mir.TrueF || predicate == mir.FalseF:
		p.move(in.Dst(), mir.Imm(-int64(predicate&1)))
	case p.isScalar(in.Dst()):
		p.scalarTest(in)
		p.fromSCC(in.Dst())
	default:
		bits := p.typeOf(x).Bits()
		if !predicate.IsFloat() && bits == 32 && p.t.Has(target.Insts16Bit) && p.compareAsHalves(predicate, x, y) {
			bits = 16
		}
		_, op := rules.Compare(predicate, bits)
		p.valu(op, in.Dst(), x, y)
	}
}

// compareAsHalves reports whether a 16-bit comparison gives the same result and saves an extension.
func (p *Pass) compareAsHalves(predicate mir.Predicate, x, y mir.Reg) bool {
	if (p.lowBits(x, 16) == x || p.uses[x] > 1) && (p.lowBits(y, 16) == y || p.uses[y] > 1) {
		return false
	}
	unsigned := max(p.known.Unsigned(x), p.known.Unsigned(y)) <= 16
	return unsigned && !predicate.IsSigned() || max(p.known.Signed(x), p.known.Signed(y)) <= 16
}

// boolean selects any other instruction whose result is one.
func (p *Pass) boolean(in *mir.Instr) {
	dst := in.Dst()
	switch {
	case in.Op == isa.G_AND || in.Op == isa.G_OR || in.Op == isa.G_XOR:
		p.logic(in, dst)
	case in.Op == isa.G_IS_FPCLASS:
		op := isa.V_CMP_CLASS_F32_e64
		if t := p.typeOf(in.Reg(1)); t == mir.S16 {
			op = isa.V_CMP_CLASS_F16_e64
		} else if t == mir.S64 {
			op = isa.V_CMP_CLASS_F64_e64
		}
		p.valuOf(op, dst, 0, p.sourceFor(op, isa.Src0, in.Reg(1)), source{Operand: in.Ops[2]})
	case in.Op == isa.G_AMDGPU_COPY_SCC_VCC && p.isFull(in.Reg(1), searchDepth):
		p.move(dst, p.mask(in.Reg(1)))
	case in.Op == isa.G_AMDGPU_COPY_SCC_VCC:
		p.setSCC(in.Reg(1))
		p.fromSCC(dst)
	case in.Op != isa.G_TRUNC:
		p.cannotSelect(in)
	case p.isScalar(dst):
		p.scalarTest(in)
		p.fromSCC(dst)
	default:
		bit := p.half(in.Reg(1), 0)
		if p.known.Unsigned(in.Reg(1)) > 1 {
			r := p.temporary(mir.VGPR, 1)
			p.plain(isa.V_AND_B32_e64, r, mir.Imm(1), bit)
			bit = mir.Use(r)
		}
		p.plain(isa.V_CMP_NE_U32_e64, dst, mir.Imm(0), bit)
	}
}

// complemented returns the operand of a value that is a complement, or 0.
func (p *Pass) complemented(r mir.Reg) mir.Reg {
	if def := p.def(r, isa.G_XOR); def != nil && p.isConstant(def.Reg(2), -1) {
		return def.Reg(1)
	}
	return 0
}

// logic selects and, or and xor on the scalar unit, for lane masks and for numbers.
func (p *Pass) logic(in *mir.Instr, dst mir.Reg) *mir.Instr {
	x, y := in.Reg(1), in.Reg(2)
	mask := p.typeOf(x) == mir.S1
	emit := func(op isa.Op, regs ...mir.Reg) *mir.Instr {
		if mask && p.t.WaveSize == 64 || p.typeOf(x).Bits() == 64 {
			op = mir.Scalar64(op)
		}
		return p.salu(op, dst, regs...)
	}
	negated := func(r mir.Reg) mir.Reg {
		if inner := p.complemented(r); inner != 0 && (mask || p.isScalar(inner)) {
			return inner
		}
		return 0
	}
	forms := [...]struct {
		generic                  isa.Op
		plain, second, outermost isa.Op
	}{
		{isa.G_AND, isa.S_AND_B32, isa.S_ANDN2_B32, isa.S_NAND_B32},
		{isa.G_OR, isa.S_OR_B32, isa.S_ORN2_B32, isa.S_NOR_B32},
		{isa.G_XOR, isa.S_XOR_B32, isa.S_XNOR_B32, isa.S_XNOR_B32},
	}
	if in.Op == isa.G_XOR && p.isConstant(y, -1) {
		for _, form := range forms {
			if inner := p.absorbable(x, form.generic); inner != nil && (mask || p.isScalar(x)) {
				return emit(form.outermost, inner.Reg(1), inner.Reg(2))
			}
		}
		return emit(isa.S_NOT_B32, x)
	}
	form := forms[in.Op-isa.G_AND]
	if negated(x) != 0 {
		x, y = y, x
	}
	if inner := negated(y); inner != 0 {
		return emit(form.second, x, inner)
	}
	return emit(form.plain, x, y)
}

func (p *Pass) choose(in *mir.Instr) {
	dst, condition, x, y := in.Dst(), in.Reg(1), in.Reg(2), in.Reg(3)
	dwords := p.typeOf(dst).Dwords()
	switch {
	case p.typeOf(dst) == mir.S1 || p.typeOf(condition) != mir.S1:
		p.cannotSelect(in)
	case p.isScalar(dst) && dwords <= 2:
		op := isa.S_CSELECT_B32
		if dwords == 2 {
			op = isa.S_CSELECT_B64
		}
		sources := []source{{Operand: p.operand(x)}, {Operand: p.operand(y)}}
		p.fitSources(op, sources)
		p.setSCC(condition)
		p.emit(op, mir.Def(dst), sources[0].Operand, sources[1].Operand)
	case dwords == 1:
		sources := [3]source{{Operand: p.operand(y)}, {Operand: p.operand(x)}, {Operand: p.maskRegister(condition)}}
		for k, r := range [...]mir.Reg{y, x} {
			if plain, mods := p.withoutSigns(r, 0, true); p.typeOf(dst) == mir.S32 {
				sources[k] = source{p.operand(plain), mods}
			}
		}
		p.valuOf(isa.V_CNDMASK_B32_e64, dst, 0, sources[:]...)
	default:
		p.sequence(dst, dwords, func(i int) mir.Operand {
			return p.chooseDword(p.F.BankOf(dst), condition, p.half(x, i), p.half(y, i))
		})
	}
}

func (p *Pass) chooseDword(bank mir.Bank, condition mir.Reg, x, y mir.Operand) mir.Operand {
	if x == y {
		return x
	}
	r := p.temporary(bank, 1)
	p.chooseInto(r, condition, x, y)
	return mir.Use(r)
}

func (p *Pass) chooseInto(dst, condition mir.Reg, x, y mir.Operand) {
	if p.isScalar(dst) {
		p.setSCC(condition)
		p.saluOf(isa.S_CSELECT_B32, dst, x, y)
	} else {
		p.plain(isa.V_CNDMASK_B32_e64, dst, y, x, p.maskRegister(condition))
	}
}
