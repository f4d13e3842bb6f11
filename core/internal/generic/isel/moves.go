package isel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// move inserts what puts an operand in a register.
func (p *Pass) move(dst mir.Reg, o mir.Operand) *mir.Instr {
	dwords, bank := p.F.Dwords(mir.Use(dst)), p.F.BankOf(dst)
	if dst.IsVirtual() && p.typeOf(dst) == mir.S1 {
		dwords = p.t.MaskDwords()
	}
	var in *mir.Instr
	switch {
	case o == undefined:
		in = p.Emit(isa.IMPLICIT_DEF, mir.Def(dst))
	case dwords > 2 && bank.IsVector() && p.isConstantTuple(o):
		return p.sequence(dst, dwords, func(i int) mir.Operand { return p.half(o.Reg, o.Sub.Offset()+i) })
	case o.Kind == mir.KindReg:
		in = p.Copy(dst, o)
	case dwords > 2 || dwords == 2 && bank == mir.AGPR:
		return p.sequence(dst, dwords, func(i int) mir.Operand { return mir.Imm(int64(int32(o.Imm >> min(63, 32*i)))) })
	case bank == mir.AGPR && isa.IsInline(p.t, isa.I32, o.Imm) && o.IsImm():
		in = p.Machine(isa.V_ACCVGPR_WRITE_B32_e64, mir.Def(dst), o)
	case bank == mir.AGPR:
		in = p.Copy(dst, p.fresh(mir.VGPR, 1, o))
	case dwords == 1 && bank.IsScalar():
		in = p.Machine(isa.S_MOV_B32, mir.Def(dst), o)
	case dwords == 1:
		in = p.Machine(isa.V_MOV_B32_e32, mir.Def(dst), o)
	case bank.IsScalar() && isa.IsInline(p.t, isa.I64, o.Imm):
		in = p.Machine(isa.S_MOV_B64, mir.Def(dst), o)
	case bank.IsScalar():
		in = p.Emit(isa.S_MOV_B64_IMM_PSEUDO, mir.Def(dst), o)
	default:
		in = p.Emit(isa.V_MOV_B64_PSEUDO, mir.Def(dst), o)
	}
	p.finish(in)
	return in
}

// isConstantTuple reports whether an operand is in a scalar tuple of constants, which need not be made to be copied.
func (p *Pass) isConstantTuple(o mir.Operand) bool {
	if !p.isOld(o.Reg) || !p.isScalar(o.Reg) {
		return false
	}
	for i := range p.F.Dwords(o) {
		if !p.half(o.Reg, o.Sub.Offset()+i).IsImm() {
			return false
		}
	}
	return true
}

// fresh returns a new register of a bank that holds an operand.
func (p *Pass) fresh(bank mir.Bank, dwords int, o mir.Operand) mir.Operand {
	r := p.temporary(bank, dwords)
	p.move(r, o)
	return mir.Use(r)
}

func (p *Pass) isIn(bank mir.Bank, o mir.Operand) bool {
	has := p.F.BankOf(o.Reg)
	return has == bank || has.IsScalar() && bank.IsScalar()
}

// sequence builds a tuple from its dwords. Neighbours that come from one register stay together.
func (p *Pass) sequence(dst mir.Reg, dwords int, dword func(i int) mir.Operand) *mir.Instr {
	if dwords > 32 {
		p.F.Unsupported(p.Pos, "a register tuple of over 32 dwords")
	}
	var buffer [1 + 2*32]mir.Operand
	operands, bank := append(buffer[:0], mir.Def(dst)), p.F.BankOf(dst)
	for i := range dwords {
		o := dword(i)
		if o == undefined {
			continue
		}
		if !p.isIn(bank, o) {
			o = p.fresh(bank, 1, o)
		}
		if n := len(operands); n > 1 && !o.Sub.IsWhole() && operands[n-2].Reg == o.Reg && !operands[n-2].Sub.IsWhole() {
			source, place := &operands[n-2], &operands[n-1]
			if source.Sub.Offset()+source.Sub.Dwords() == o.Sub.Offset() && place.Sub.Offset()+place.Sub.Dwords() == i {
				source.Sub.Halves += 2
				place.Sub.Halves += 2
				if source.Sub.Dwords() == p.F.Dwords(mir.Use(o.Reg)) {
					source.Sub = mir.Sub{}
				}
				continue
			}
		}
		operands = append(operands, o, mir.SubIndex(i, 1))
	}
	op := isa.REG_SEQUENCE
	switch {
	case len(operands) == 1:
		op = isa.IMPLICIT_DEF
	case len(operands) == 3 && operands[2].Sub.Dwords() == dwords:
		op, operands = isa.COPY, operands[:2]
	}
	in := p.Emit(op, operands...)
	p.finish(in)
	return in
}

// pair joins two dwords.
func (p *Pass) pair(dst mir.Reg, low, high mir.Operand) {
	halves := [2]mir.Operand{low, high}
	p.sequence(dst, 2, func(i int) mir.Operand { return halves[i] })
}

// regroup selects a move whose result some instruction needs as one register.
func (p *Pass) regroup(in *mir.Instr) {
	for _, o := range in.Ops[:in.NumDefs()] {
		if dwords := p.F.Dwords(o); !p.isNeeded(o.Reg) {
			continue
		} else if whole := p.operand(o.Reg); whole.Reg != o.Reg {
			p.move(o.Reg, whole)
		} else if dwords > 1 {
			p.sequence(o.Reg, dwords, func(i int) mir.Operand { return p.half(o.Reg, i) })
		} else {
			p.cannotSelect(in)
		}
	}
}

func (p *Pass) phi(in *mir.Instr) {
	in.Op = isa.PHI
	bank, dwords := p.F.BankOf(in.Dst()), p.F.Dwords(in.Ops[0])
	if p.typeOf(in.Dst()) == mir.S1 {
		bank, dwords = mir.LaneMask, p.t.MaskDwords()
	}
	var partners [2]mir.Reg
	if len(in.Ops) == 5 {
		partners = [2]mir.Reg{in.Reg(3), in.Reg(1)}
	}
	for i := 1; i < len(in.Ops); i += 2 {
		p.Builder = p.F.BeforeTerminator(p.F.BlockOf(in.Ops[i+1]))
		p.Pos = in.Pos
		o := p.operand(in.Reg(i))
		if !p.isIn(bank, o) || !o.Sub.IsWhole() {
			o = p.incoming(sharedKey{value: o, partner: partners[i/2%2], block: p.Block.ID, bank: bank, dwords: uint8(dwords)})
		}
		in.Ops[i] = o
	}
	p.finish(in)
}

// incoming returns a value in a register for a phi. A loop that may be skipped has two phis for a sum, at
// its top and after it, and they can share a register only if they share the first value.
func (p *Pass) incoming(key sharedKey) mir.Operand {
	if key.partner == 0 || len(p.Block.Succs) == 1 {
		return p.fresh(key.bank, int(key.dwords), key.value)
	}
	if p.shared[key] == nil {
		p.shared[key] = p.F.DefOf(p.fresh(key.bank, int(key.dwords), key.value).Reg)
	}
	return mir.Use(p.shared[key].Dst())
}

func (p *Pass) readAnyLane(dst mir.Reg, o mir.Operand) {
	dwords := p.F.Dwords(mir.Use(dst))
	read := func(dst mir.Reg, o mir.Operand) {
		if !p.F.BankOf(o.Reg).IsVector() {
			p.move(dst, o)
			return
		}
		p.emit(isa.V_READFIRSTLANE_B32, mir.Def(dst), p.inRegister(mir.VGPR, 1, o))
	}
	if dwords == 1 {
		read(dst, o)
		return
	}
	p.sequence(dst, dwords, func(i int) mir.Operand {
		r := p.temporary(mir.SGPR, 1)
		read(r, p.dwordOf(o, i))
		return mir.Use(r)
	})
}

func (p *Pass) copy(in *mir.Instr) {
	dst, o := in.Dst(), p.operand(in.Reg(1))
	if dst.IsPhysical() && dst != mir.M0 && (o.Reg == 0 || p.isOld(o.Reg) && p.typeOf(o.Reg) == mir.S1) {
		p.Next = in.FirstDeparture()
		in.Ops[1] = p.fresh(p.F.BankOf(dst), dst.Dwords(), o)
		return
	}
	if moved := p.move(dst, o); moved.Op == isa.COPY {
		p.F.AddOps(moved, in.Ops[2:]...) // a copy that keeps each lane's last value says so by reading EXEC
	}
	in.Remove()
}
