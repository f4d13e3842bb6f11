package isel

import (
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// undefined is the operand for a value that does not matter. Where a register is needed, it gets a new one.
var undefined = mir.Operand{Tag: mir.Tag{Kind: mir.KindImm, Flags: mir.FlagUndef}}

// operand returns where a whole value is found: a constant, a frame address, a register or a part of one.
func (p *Pass) operand(r mir.Reg) mir.Operand {
	if !p.isOld(r) {
		return mir.Use(r)
	}
	if p.typeOf(r) == mir.S1 {
		return p.mask(r)
	}
	return p.part(r, 0, p.F.Dwords(mir.Use(r)))
}

// mask returns a boolean as a lane mask or a constant one.
func (p *Pass) mask(r mir.Reg) mir.Operand {
	for def := p.defOf(r); def != nil; def = p.defOf(r) {
		switch {
		case def.Op == isa.G_CONSTANT:
			return mir.Imm(-(def.Ops[1].Imm & 1))
		case def.Op == isa.G_IMPLICIT_DEF:
			return undefined
		case def.Op == isa.G_FREEZE || def.Op == isa.COPY && p.isOld(def.Reg(1)) && p.typeOf(def.Reg(1)) == mir.S1:
			r = def.Reg(1)
		default:
			return mir.Use(r)
		}
	}
	return mir.Use(r)
}

func (p *Pass) half(r mir.Reg, i int) mir.Operand { return p.part(r, i, 1) }

// part is operand for some dwords of a value.
func (p *Pass) part(r mir.Reg, offset, dwords int) mir.Operand {
	for def := p.defOf(r); def != nil; def = p.defOf(r) {
		switch def.Op {
		case isa.G_IMPLICIT_DEF:
			return undefined
		case isa.G_FRAME_INDEX:
			return def.Ops[1]
		case isa.G_CONSTANT, isa.G_FCONSTANT:
			if dwords == 1 {
				return mir.Imm(int64(int32(def.Ops[1].Imm >> min(63, 32*offset))))
			}
			return mir.Imm(def.Ops[1].Imm >> min(63, 32*offset))
		}
		from, at, special := p.origin(def, r, offset, dwords)
		if special != (mir.Operand{}) {
			return special
		}
		if from == 0 {
			break
		}
		r, offset = from, at
	}
	if dwords == p.F.Dwords(mir.Use(r)) {
		return mir.Use(r)
	}
	return mir.UsePart(r, offset, dwords)
}

// origin follows some dwords of a move's result to one source, or to a constant. It gives neither if it cannot.
func (p *Pass) origin(def *mir.Instr, r mir.Reg, offset, dwords int) (from mir.Reg, at int, special mir.Operand) {
	if len(def.Ops) < 2 {
		return
	}
	source := def.Reg(len(def.Ops) - 1)
	switch def.Op {
	case isa.COPY:
		if len(def.Ops) == 2 && p.isOld(source) && p.F.Regs[r].Dwords == 0 && p.typeOf(source) != mir.S1 {
			from, at = source, offset
		}
	case isa.G_BITCAST, isa.G_PTRTOINT, isa.G_INTTOPTR, isa.G_FREEZE, isa.G_TRUNC, isa.G_ASSERT_ZEXT, isa.G_ASSERT_SEXT:
		from, at = def.Reg(1), offset
	case isa.G_ANYEXT, isa.G_ZEXT, isa.G_SEXT:
		switch t := p.typeOf(source); {
		case t == mir.S1 || t == mir.S16 && def.Op != isa.G_ANYEXT || dwords > 1:
		case offset == 0:
			from = source
		case def.Op == isa.G_ZEXT:
			special = mir.Imm(0)
		case def.Op == isa.G_ANYEXT:
			special = undefined
		}
	case isa.G_UNMERGE_VALUES:
		for i, o := range def.Ops {
			if t := p.typeOf(r); o.Reg == r && (i == 0 || t.Bits()%32 == 0) {
				from, at = source, i*t.Dwords()+offset
			}
		}
	case isa.G_MERGE_VALUES, isa.G_BUILD_VECTOR, isa.G_CONCAT_VECTORS:
		size := p.typeOf(source).Dwords()
		if p.typeOf(source).Bits()%32 != 0 {
			return p.packedOrigin(def)
		}
		if offset%size+dwords <= size {
			from, at = def.Reg(1+offset/size), offset%size
		}
	}
	// A vector copy of a scalar may be read through, but the scalar unit must not be led to a VGPR.
	if from != 0 && p.isScalar(r) && !p.isScalar(from) {
		from = 0
	}
	return from, at, special
}

func (p *Pass) packedOrigin(def *mir.Instr) (from mir.Reg, at int, special mir.Operand) {
	if len(def.Ops) != 3 {
		return
	}
	low, high := p.operand(def.Reg(1)), p.operand(def.Reg(2))
	if high == undefined {
		return def.Reg(1), 0, special
	}
	if low.IsImm() && high.IsImm() {
		special = mir.Imm(int64(int32(low.Imm&0xffff | high.Imm<<16)))
	}
	return 0, 0, special
}

// constant returns the value of a register that is a constant.
func (p *Pass) constant(r mir.Reg) (int64, bool) {
	o := p.operand(r)
	return o.Imm, o.IsImm()
}

func (p *Pass) isConstant(r mir.Reg, v int64) bool { return p.operand(r) == mir.Imm(v) }

// lowBits returns a value that agrees with r in its low bits, without the operations that only change others.
func (p *Pass) lowBits(r mir.Reg, bits int) mir.Reg {
	wanted := int64(1)<<bits - 1
	for def := p.defOf(r); def != nil; def = p.defOf(r) {
		same := false
		switch def.Op {
		case isa.G_AND:
			mask, ok := p.constant(def.Reg(2))
			same = ok && mask&wanted == wanted
		case isa.G_SEXT_INREG:
			same = int(def.Ops[2].Imm) >= bits
		case isa.G_ZEXT, isa.G_SEXT, isa.G_ANYEXT, isa.G_TRUNC:
			size := p.typeOf(def.Reg(1)).Bits()
			same = size >= max(bits, 16) && size <= 32 // a boolean is a lane mask, and has no low bit
		}
		if !same || p.isScalar(r) && !p.isScalar(def.Reg(1)) {
			break
		}
		r = def.Reg(1)
	}
	return r
}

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

// sharedKey names a register that several instructions of a block, or of a loop, can use.
type sharedKey struct {
	value mir.Operand
	// addend is added to the value, which is then an address.
	addend int64
	block  int32
	bank   mir.Bank
	dwords uint8
}

// inRegister returns an operand as a register of a bank. A copy is made outside the loops that do not
// change the value, and serves all its readers in a block.
func (p *Pass) inRegister(bank mir.Bank, dwords int, o mir.Operand) mir.Operand {
	switch {
	case p.isIn(bank, o):
		return o
	case o == undefined || dwords > 2 || bank == mir.AGPR || o.Reg.IsPhysical() || o.Reg != 0 && !p.isOld(o.Reg):
		return p.fresh(bank, dwords, o)
	}
	return p.share(sharedKey{value: o, bank: bank, dwords: uint8(dwords)}, func(dst mir.Reg) { p.move(dst, o) })
}

// share returns the register for a key. If there is none yet, build inserts the instructions that make it.
func (p *Pass) share(key sharedKey, build func(dst mir.Reg)) mir.Operand {
	home := p.outsideLoops(key.value.Reg)
	key.block = home.ID
	made, ok := p.shared[key]
	switch {
	case !ok:
		place := p.Builder
		if home != p.Block {
			p.Builder = p.F.BeforeTerminator(home)
			p.Pos = place.Pos
		}
		r := p.temporary(key.bank, int(key.dwords))
		build(r)
		made, p.Builder = p.F.DefOf(r), place
		p.shared[key] = made
	case home == p.visiting: // elsewhere, each new reader comes last
		p.raise(made)
	}
	return mir.Use(made.Dst())
}

// raise moves a shared instruction, with the new ones that feed it, up to the instruction at hand.
func (p *Pass) raise(in *mir.Instr) {
	p.raised = slab.Grown(p.raised, p.F.NumInstrs())
	if in.ID >= p.firstOfVisit || p.raised[in.ID] == p.Next {
		return
	}
	p.raised[in.ID] = p.Next
	for _, o := range in.Ops {
		if o.IsUse() && o.Reg.IsVirtual() && !p.isOld(o.Reg) && p.F.DefOf(o.Reg).Block == p.Block {
			p.raise(p.F.DefOf(o.Reg))
		}
	}
	in.MoveTo(p.Block, p.Next)
	in.Pos = p.Pos
}

// outsideLoops returns the block before the outermost loop round the current block in which a register,
// which may be 0, is not defined. That block has not been selected yet.
func (p *Pass) outsideLoops(r mir.Reg) *mir.Block {
	home, cycles := p.Block, &p.flow.Cycles
	for loop := cycles.Of(home.ID); loop != graph.None; loop = cycles.All[loop].Parent {
		before := p.flow.Dom.Parent(cycles.All[loop].Header)
		if r != 0 && (p.generic[r] == nil || cycles.Contains(loop, p.generic[r].Block.ID)) || cycles.Of(before) != cycles.All[loop].Parent {
			break
		}
		home = p.F.Block(before)
	}
	return home
}

func (p *Pass) vgpr(r mir.Reg) mir.Operand {
	return p.inRegister(mir.VGPR, p.F.Dwords(mir.Use(r)), p.operand(r))
}

func (p *Pass) sgpr(r mir.Reg) mir.Operand {
	return p.inRegister(mir.SGPR, p.F.Dwords(mir.Use(r)), p.operand(r))
}

// maskRegister returns a boolean in SGPRs.
func (p *Pass) maskRegister(r mir.Reg) mir.Operand {
	return p.inRegister(mir.LaneMask, p.t.MaskDwords(), p.mask(r))
}

func (p *Pass) phi(in *mir.Instr) {
	in.Op = isa.PHI
	bank, dwords := p.F.BankOf(in.Dst()), p.F.Dwords(in.Ops[0])
	if p.typeOf(in.Dst()) == mir.S1 {
		bank, dwords = mir.LaneMask, p.t.MaskDwords()
	}
	for i := 1; i < len(in.Ops); i += 2 {
		p.Builder = p.F.BeforeTerminator(p.F.BlockOf(in.Ops[i+1]))
		p.Pos = in.Pos
		o := p.operand(in.Reg(i))
		if !p.isIn(bank, o) || !o.Sub.IsWhole() {
			o = p.fresh(bank, dwords, o)
		}
		in.Ops[i] = o
	}
	p.finish(in)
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

// dwordOf returns one dword of an operand.
func (p *Pass) dwordOf(o mir.Operand, i int) mir.Operand {
	switch {
	case o == undefined:
		return o
	case o.IsImm():
		return mir.Imm(int64(int32(o.Imm >> min(63, 32*i))))
	case p.isOld(o.Reg):
		return p.part(o.Reg, o.Sub.Offset()+i, 1)
	}
	return mir.UsePart(o.Reg, o.Sub.Offset()+i, 1)
}
