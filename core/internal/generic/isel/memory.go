package isel

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// family is a kind of vector memory instruction, and indexes a row of opcodes.
type family uint8

const (
	flat family = iota
	global
	scratch
	buffer
	local
)

type opcodes [local + 1]isa.Op

// loads and stores are by size: a byte, a short, one to four dwords, and last the loads that extend a sign.
var loads = [...]opcodes{
	{isa.FLAT_LOAD_UBYTE, isa.GLOBAL_LOAD_UBYTE, isa.SCRATCH_LOAD_UBYTE, isa.BUFFER_LOAD_UBYTE_OFFSET, isa.DS_READ_U8},
	{isa.FLAT_LOAD_USHORT, isa.GLOBAL_LOAD_USHORT, isa.SCRATCH_LOAD_USHORT, isa.BUFFER_LOAD_USHORT_OFFSET, isa.DS_READ_U16},
	{isa.FLAT_LOAD_DWORD, isa.GLOBAL_LOAD_DWORD, isa.SCRATCH_LOAD_DWORD, isa.BUFFER_LOAD_DWORD_OFFSET, isa.DS_READ_B32},
	{isa.FLAT_LOAD_DWORDX2, isa.GLOBAL_LOAD_DWORDX2, isa.SCRATCH_LOAD_DWORDX2, isa.BUFFER_LOAD_DWORDX2_OFFSET, isa.DS_READ_B64},
	{isa.FLAT_LOAD_DWORDX3, isa.GLOBAL_LOAD_DWORDX3, isa.SCRATCH_LOAD_DWORDX3, isa.BUFFER_LOAD_DWORDX3_OFFSET, isa.DS_READ_B96},
	{isa.FLAT_LOAD_DWORDX4, isa.GLOBAL_LOAD_DWORDX4, isa.SCRATCH_LOAD_DWORDX4, isa.BUFFER_LOAD_DWORDX4_OFFSET, isa.DS_READ_B128},
	{isa.FLAT_LOAD_SBYTE, isa.GLOBAL_LOAD_SBYTE, isa.SCRATCH_LOAD_SBYTE, isa.BUFFER_LOAD_SBYTE_OFFSET, isa.DS_READ_I8},
	{isa.FLAT_LOAD_SSHORT, isa.GLOBAL_LOAD_SSHORT, isa.SCRATCH_LOAD_SSHORT, isa.BUFFER_LOAD_SSHORT_OFFSET, isa.DS_READ_I16},
}

var stores = [...]opcodes{
	{isa.FLAT_STORE_BYTE, isa.GLOBAL_STORE_BYTE, isa.SCRATCH_STORE_BYTE, isa.BUFFER_STORE_BYTE_OFFSET, isa.DS_WRITE_B8},
	{isa.FLAT_STORE_SHORT, isa.GLOBAL_STORE_SHORT, isa.SCRATCH_STORE_SHORT, isa.BUFFER_STORE_SHORT_OFFSET, isa.DS_WRITE_B16},
	{isa.FLAT_STORE_DWORD, isa.GLOBAL_STORE_DWORD, isa.SCRATCH_STORE_DWORD, isa.BUFFER_STORE_DWORD_OFFSET, isa.DS_WRITE_B32},
	{isa.FLAT_STORE_DWORDX2, isa.GLOBAL_STORE_DWORDX2, isa.SCRATCH_STORE_DWORDX2, isa.BUFFER_STORE_DWORDX2_OFFSET, isa.DS_WRITE_B64},
	{isa.FLAT_STORE_DWORDX3, isa.GLOBAL_STORE_DWORDX3, isa.SCRATCH_STORE_DWORDX3, isa.BUFFER_STORE_DWORDX3_OFFSET, isa.DS_WRITE_B96},
	{isa.FLAT_STORE_DWORDX4, isa.GLOBAL_STORE_DWORDX4, isa.SCRATCH_STORE_DWORDX4, isa.BUFFER_STORE_DWORDX4_OFFSET, isa.DS_WRITE_B128},
}

var highStores = [...]opcodes{
	{isa.FLAT_STORE_BYTE_D16_HI, isa.GLOBAL_STORE_BYTE_D16_HI, isa.SCRATCH_STORE_BYTE_D16_HI, isa.BUFFER_STORE_BYTE_D16_HI_OFFSET, isa.DS_WRITE_B8_D16_HI},
	{isa.FLAT_STORE_SHORT_D16_HI, isa.GLOBAL_STORE_SHORT_D16_HI, isa.SCRATCH_STORE_SHORT_D16_HI, isa.BUFFER_STORE_SHORT_D16_HI_OFFSET, isa.DS_WRITE_B16_D16_HI},
}

var scalarLoads = [...]isa.Op{
	0: isa.S_LOAD_U8_IMM, 1: isa.S_LOAD_U16_IMM, 2: isa.S_LOAD_DWORD_IMM, 3: isa.S_LOAD_DWORDX2_IMM,
	4: isa.S_LOAD_DWORDX3_IMM, 5: isa.S_LOAD_DWORDX4_IMM, 6: isa.S_LOAD_I8_IMM, 7: isa.S_LOAD_I16_IMM,
	9: isa.S_LOAD_DWORDX8_IMM, 17: isa.S_LOAD_DWORDX16_IMM,
}

// atomics are by generic opcode, at 32 and at 64 bits, in the form that returns nothing where there is one.
var atomics = [...][2]opcodes{
	{{isa.FLAT_ATOMIC_CMPSWAP, isa.GLOBAL_ATOMIC_CMPSWAP, 0, isa.BUFFER_ATOMIC_CMPSWAP_OFFSET, isa.DS_CMPST_B32},
		{isa.FLAT_ATOMIC_CMPSWAP_X2, isa.GLOBAL_ATOMIC_CMPSWAP_X2, 0, isa.BUFFER_ATOMIC_CMPSWAP_X2_OFFSET, isa.DS_CMPST_B64}},
	{{isa.FLAT_ATOMIC_SWAP, isa.GLOBAL_ATOMIC_SWAP, 0, isa.BUFFER_ATOMIC_SWAP_OFFSET, isa.DS_WRXCHG_RTN_B32},
		{isa.FLAT_ATOMIC_SWAP_X2, isa.GLOBAL_ATOMIC_SWAP_X2, 0, isa.BUFFER_ATOMIC_SWAP_X2_OFFSET, isa.DS_WRXCHG_RTN_B64}},
	{{isa.FLAT_ATOMIC_ADD, isa.GLOBAL_ATOMIC_ADD, 0, isa.BUFFER_ATOMIC_ADD_OFFSET, isa.DS_ADD_U32},
		{isa.FLAT_ATOMIC_ADD_X2, isa.GLOBAL_ATOMIC_ADD_X2, 0, isa.BUFFER_ATOMIC_ADD_X2_OFFSET, isa.DS_ADD_U64}},
	{{isa.FLAT_ATOMIC_SUB, isa.GLOBAL_ATOMIC_SUB, 0, isa.BUFFER_ATOMIC_SUB_OFFSET, isa.DS_SUB_U32},
		{isa.FLAT_ATOMIC_SUB_X2, isa.GLOBAL_ATOMIC_SUB_X2, 0, isa.BUFFER_ATOMIC_SUB_X2_OFFSET, isa.DS_SUB_U64}},
	{{isa.FLAT_ATOMIC_AND, isa.GLOBAL_ATOMIC_AND, 0, isa.BUFFER_ATOMIC_AND_OFFSET, isa.DS_AND_B32},
		{isa.FLAT_ATOMIC_AND_X2, isa.GLOBAL_ATOMIC_AND_X2, 0, isa.BUFFER_ATOMIC_AND_X2_OFFSET, isa.DS_AND_B64}},
	{{isa.FLAT_ATOMIC_OR, isa.GLOBAL_ATOMIC_OR, 0, isa.BUFFER_ATOMIC_OR_OFFSET, isa.DS_OR_B32},
		{isa.FLAT_ATOMIC_OR_X2, isa.GLOBAL_ATOMIC_OR_X2, 0, isa.BUFFER_ATOMIC_OR_X2_OFFSET, isa.DS_OR_B64}},
	{{isa.FLAT_ATOMIC_XOR, isa.GLOBAL_ATOMIC_XOR, 0, isa.BUFFER_ATOMIC_XOR_OFFSET, isa.DS_XOR_B32},
		{isa.FLAT_ATOMIC_XOR_X2, isa.GLOBAL_ATOMIC_XOR_X2, 0, isa.BUFFER_ATOMIC_XOR_X2_OFFSET, isa.DS_XOR_B64}},
	{{isa.FLAT_ATOMIC_SMAX, isa.GLOBAL_ATOMIC_SMAX, 0, isa.BUFFER_ATOMIC_SMAX_OFFSET, isa.DS_MAX_I32},
		{isa.FLAT_ATOMIC_SMAX_X2, isa.GLOBAL_ATOMIC_SMAX_X2, 0, isa.BUFFER_ATOMIC_SMAX_X2_OFFSET, isa.DS_MAX_I64}},
	{{isa.FLAT_ATOMIC_SMIN, isa.GLOBAL_ATOMIC_SMIN, 0, isa.BUFFER_ATOMIC_SMIN_OFFSET, isa.DS_MIN_I32},
		{isa.FLAT_ATOMIC_SMIN_X2, isa.GLOBAL_ATOMIC_SMIN_X2, 0, isa.BUFFER_ATOMIC_SMIN_X2_OFFSET, isa.DS_MIN_I64}},
	{{isa.FLAT_ATOMIC_UMAX, isa.GLOBAL_ATOMIC_UMAX, 0, isa.BUFFER_ATOMIC_UMAX_OFFSET, isa.DS_MAX_U32},
		{isa.FLAT_ATOMIC_UMAX_X2, isa.GLOBAL_ATOMIC_UMAX_X2, 0, isa.BUFFER_ATOMIC_UMAX_X2_OFFSET, isa.DS_MAX_U64}},
	{{isa.FLAT_ATOMIC_UMIN, isa.GLOBAL_ATOMIC_UMIN, 0, isa.BUFFER_ATOMIC_UMIN_OFFSET, isa.DS_MIN_U32},
		{isa.FLAT_ATOMIC_UMIN_X2, isa.GLOBAL_ATOMIC_UMIN_X2, 0, isa.BUFFER_ATOMIC_UMIN_X2_OFFSET, isa.DS_MIN_U64}},
	{{isa.FLAT_ATOMIC_ADD_F32, isa.GLOBAL_ATOMIC_ADD_F32, 0, isa.BUFFER_ATOMIC_ADD_F32_OFFSET, isa.DS_ADD_F32},
		{isa.FLAT_ATOMIC_ADD_F64, isa.GLOBAL_ATOMIC_ADD_F64, 0, isa.BUFFER_ATOMIC_ADD_F64_OFFSET, isa.DS_ADD_F64}},
	{{isa.FLAT_ATOMIC_FMAX, isa.GLOBAL_ATOMIC_FMAX, 0, isa.BUFFER_ATOMIC_FMAX_OFFSET, isa.DS_MAX_F32},
		{isa.FLAT_ATOMIC_MAX_F64, isa.GLOBAL_ATOMIC_MAX_F64, 0, isa.BUFFER_ATOMIC_MAX_F64_OFFSET, isa.DS_MAX_F64}},
	{{isa.FLAT_ATOMIC_FMIN, isa.GLOBAL_ATOMIC_FMIN, 0, isa.BUFFER_ATOMIC_FMIN_OFFSET, isa.DS_MIN_F32},
		{isa.FLAT_ATOMIC_MIN_F64, isa.GLOBAL_ATOMIC_MIN_F64, 0, isa.BUFFER_ATOMIC_MIN_F64_OFFSET, isa.DS_MIN_F64}},
	{{isa.FLAT_ATOMIC_INC, isa.GLOBAL_ATOMIC_INC, 0, isa.BUFFER_ATOMIC_INC_OFFSET, isa.DS_INC_U32},
		{isa.FLAT_ATOMIC_INC_X2, isa.GLOBAL_ATOMIC_INC_X2, 0, isa.BUFFER_ATOMIC_INC_X2_OFFSET, isa.DS_INC_U64}},
	{{isa.FLAT_ATOMIC_DEC, isa.GLOBAL_ATOMIC_DEC, 0, isa.BUFFER_ATOMIC_DEC_OFFSET, isa.DS_DEC_U32},
		{isa.FLAT_ATOMIC_DEC_X2, isa.GLOBAL_ATOMIC_DEC_X2, 0, isa.BUFFER_ATOMIC_DEC_X2_OFFSET, isa.DS_DEC_U64}},
	{{isa.FLAT_ATOMIC_COND_SUB_U32, isa.GLOBAL_ATOMIC_COND_SUB_U32, 0, isa.BUFFER_ATOMIC_COND_SUB_U32_OFFSET, isa.DS_COND_SUB_U32}},
	{{isa.FLAT_ATOMIC_CSUB_U32, isa.GLOBAL_ATOMIC_CSUB, 0, isa.BUFFER_ATOMIC_CSUB_OFFSET, isa.DS_SUB_CLAMP_U32}},
}

var packedAdds = [...]opcodes{
	{isa.FLAT_ATOMIC_PK_ADD_F16, isa.GLOBAL_ATOMIC_PK_ADD_F16, 0, isa.BUFFER_ATOMIC_PK_ADD_F16_OFFSET, isa.DS_PK_ADD_F16},
	{isa.FLAT_ATOMIC_PK_ADD_BF16, isa.GLOBAL_ATOMIC_PK_ADD_BF16, 0, isa.BUFFER_ATOMIC_PK_ADD_BF16_OFFSET, isa.DS_PK_ADD_BF16},
}

func (p *Pass) sizeIndex(in *mir.Instr, limit int) int {
	size := int(in.Mem.Size)
	index := 1 + size/4
	if size <= 2 {
		index = size - 1 + 6*toIndex(in.Op == isa.G_SEXTLOAD)
	}
	if size == 0 || size > 2 && size%4 != 0 || size > limit {
		p.cannotSelect(in)
	}
	return index
}

func (p *Pass) load(in *mir.Instr) {
	if p.isScalar(in.Dst()) {
		p.scalarLoad(in, scalarLoads[p.sizeIndex(in, 64)])
		return
	}
	if op := p.pairedLocal(in, isa.DS_READ2_B32, isa.DS_READ2_B64); op != 0 {
		p.access(in, op, p.localPair(in), mir.Def(in.Dst()))
		return
	}
	a := p.addressOf(in)
	p.access(in, loads[p.sizeIndex(in, 16)][a.family], a, mir.Def(in.Dst()))
}

func (p *Pass) store(in *mir.Instr) {
	value, index := in.Reg(0), p.sizeIndex(in, 16)
	if op := p.pairedLocal(in, isa.DS_WRITE2_B32, isa.DS_WRITE2_B64); op != 0 {
		dwords := int(in.Mem.Size) / 8
		low, high := p.part(value, 0, dwords), p.part(value, dwords, dwords)
		p.access(in, op, p.localPair(in), mir.Operand{}, p.inRegister(mir.VGPR, dwords, low), p.inRegister(mir.VGPR, dwords, high))
		return
	}
	a := p.addressOf(in)
	op := stores[index][a.family]
	if index < len(highStores) {
		value = p.lowBits(value, 8*int(in.Mem.Size))
		if whole, high := p.halfOf(value); high && highStores[index][a.family].On(p.t) {
			value, op = whole, highStores[index][a.family]
		}
	}
	dwords := (int(in.Mem.Size) + 3) / 4
	data := p.part(value, 0, dwords)
	if p.F.BankOf(data.Reg) != mir.AGPR || !p.t.Has(target.GFX90AInsts) {
		data = p.inRegister(mir.VGPR, dwords, data)
	}
	p.access(in, op, a, mir.Operand{}, data)
}

// pairedLocal returns the instruction with two addresses if an LDS access is too loosely aligned for one.
func (p *Pass) pairedLocal(in *mir.Instr, dwords, pairs isa.Op) isa.Op {
	m := in.Mem
	switch {
	case m.Space != target.LocalSpace && m.Space != target.RegionSpace:
	case m.Size == 8 && m.Align == 4:
		return dwords
	case m.Size == 16 && (m.Align == 8 || m.Align > 8 && !p.t.Has(target.DS128)):
		return pairs
	}
	return 0
}

func (p *Pass) atomic(in *mir.Instr) {
	t, a := p.typeOf(in.Dst()), p.addressOf(in)
	op := atomics[in.Op-isa.G_ATOMIC_CMPXCHG][t.Dwords()-1][a.family]
	if t == mir.V2S16 && in.Op == isa.G_ATOMICRMW_FADD {
		op = packedAdds[toIndex(in.Flags&mir.BFloat != 0)][a.family]
	}
	var data []mir.Operand
	switch {
	case in.Op != isa.G_ATOMIC_CMPXCHG:
		data = append(data, p.vgpr(in.Reg(2)))
	case a.family != local:
		both := p.temporary(mir.VGPR, 2*t.Dwords())
		p.sequence(both, 2*t.Dwords(), func(i int) mir.Operand { return p.half(in.Reg(3-i/t.Dwords()), i%t.Dwords()) })
		data = append(data, mir.Use(both))
	case op.On(p.t):
		data = append(data, p.vgpr(in.Reg(2)), p.vgpr(in.Reg(3)))
	default:
		op = [...]isa.Op{isa.DS_CMPSTORE_B32, isa.DS_CMPSTORE_B64}[t.Dwords()-1]
		data = append(data, p.vgpr(in.Reg(3)), p.vgpr(in.Reg(2)))
	}
	if !p.needed[in.Dst()] && op.On(p.t) && !op.Returns() {
		p.access(in, op, a, mir.Operand{}, data...)
		return
	}
	dst := in.Dst()
	if a.family == buffer && in.Op == isa.G_ATOMIC_CMPXCHG { // the result lands in the data's registers
		dst = p.temporary(mir.VGPR, 2*t.Dwords())
	}
	if p.access(in, op.Returning(true), a, mir.Def(dst), data...); dst != in.Dst() {
		p.move(in.Dst(), mir.UsePart(dst, 0, t.Dwords()))
	}
}

// access emits a vector memory instruction in the form that its address needs.
func (p *Pass) access(in *mir.Instr, op isa.Op, a address, result mir.Operand, data ...mir.Operand) {
	if a.family != local {
		op = op.In(a.form)
	}
	if op = op.For(p.t); !op.On(p.t) {
		p.F.Unsupported(in.Pos, "this memory operation ("+in.Op.String()+")")
	}
	var buffer [6]mir.Operand
	operands := buffer[:0]
	for _, slot := range op.Desc().Operands {
		switch slot.Role {
		case isa.Dst:
			operands = append(operands, result)
		case isa.VAddr:
			operands = append(operands, a.vector)
		case isa.SAddr, isa.SRsrc:
			operands = append(operands, a.scalar)
		case isa.SOffset:
			operands = append(operands, p.noOffset())
		case isa.VData, isa.VData1:
			operands, data = append(operands, data[0]), data[1:]
		}
	}
	gds := in.Mem.Space == target.RegionSpace
	if gds {
		p.move(mir.M0, mir.Imm(int64(p.F.ABI.GDSSize)))
	} else if op.Desc().ImplicitUses&isa.M0 != 0 {
		p.move(mir.M0, mir.Imm(-1))
	}
	selected := p.emit(op, operands...).Set(isa.Offset, a.offset)
	selected.Mem = in.Mem
	if op.Index(isa.Offset1) >= 0 {
		selected.Set(isa.Offset1, a.offset+1)
	}
	if op.Returns() && a.family != local {
		selected.Set(isa.CPol, isa.GLC)
	}
	if gds {
		if !p.t.Has(target.GDS) {
			p.F.Unsupported(in.Pos, "GDS (address space 2)")
		}
		if selected.Set(isa.GDS, 1); !selected.Reads(mir.M0) {
			p.F.AddOps(selected, mir.ImplicitUse(mir.M0))
		}
	}
}

func (p *Pass) noOffset() mir.Operand {
	if p.t.Has(target.RestrictedSOffset) {
		return mir.Use(mir.Null)
	}
	return mir.Imm(0)
}

func (p *Pass) scalarLoad(in *mir.Instr, op isa.Op) {
	base, offset := p.splitOffset(in.Reg(1))
	offsets := p.t.SMEMOffsets()
	offsets.Min = 0 // a negative one is defined only where a register's offset outweighs it
	if in.Mem.Size >= 4 {
		offsets.Step, offsets.Max = 4, offsets.Max&^3 // the base and the offset each lose their low bits
	}
	if op == 0 {
		p.cannotSelect(in)
	}
	var load *mir.Instr
	sum := p.def(base, isa.G_PTR_ADD)
	switch {
	case sum != nil && p.isScalar(base) && p.isUnsigned32(sum.Reg(2)) && p.known.Of(sum.Reg(2)).TrailingZeros() >= 2 &&
		(offset == 0 || offset > 0 && offsets.Contains(offset) && p.t.Has(target.ScalarOffsetAndImm)):
		form := isa.FormSGPR
		if offset != 0 || !op.In(form).On(p.t) {
			form = isa.FormSGPRImm
		}
		load = p.emit(op.In(form), mir.Def(in.Dst()), p.sgpr(sum.Reg(1)), p.inRegister(mir.SGPR, 1, p.half(sum.Reg(2), 0)))
	case !offsets.Contains(offset) && offset > 0 && offset < 1<<31 && offset%4 == 0 && op.In(isa.FormSGPR).On(p.t):
		load = p.emit(op.In(isa.FormSGPR), mir.Def(in.Dst()), p.sgpr(base), p.inRegister(mir.SGPR, 1, mir.Imm(offset)))
	default:
		var rest int64
		offset, rest = offsets.Split(offset)
		load = p.emit(op, mir.Def(in.Dst()), p.displaced(mir.SGPR, base, rest))
	}
	if load.Mem = in.Mem; load.Operand(isa.Offset) != nil {
		load.Set(isa.Offset, offset/p.t.SMEMOffsetUnit())
	}
}

func (p *Pass) symbolAddress(in *mir.Instr) {
	dst, symbol := in.Dst(), in.Ops[1]
	switch symbol.Reloc() {
	case mir.RelocAbs32Lo:
		p.pair(dst, symbol, symbol.WithReloc(mir.RelocAbs32Hi))
		return
	case mir.RelocNone:
		symbol = symbol.WithReloc(mir.RelocRel32Lo)
	}
	p.finish(p.Emit(isa.SI_PC_ADD_REL_OFFSET, mir.Def(dst), symbol, symbol.WithReloc(symbol.Reloc()+1), mir.ImplicitDef(mir.SCC)))
}

// growStack takes bytes from the stack for the rest of the function. The size is uniform by now.
func (p *Pass) growStack(in *mir.Instr) {
	var shift int64
	if !p.t.Has(target.FlatScratch) {
		shift = int64(bits.TrailingZeros(uint(p.t.WaveSize)))
	}
	step := func(op isa.Op, x, y mir.Operand) mir.Operand {
		r := p.temporary(mir.SGPR, 1)
		p.saluOf(op, r, x, y)
		return mir.Use(r)
	}
	roundUp := func(x mir.Operand, unit int64) mir.Operand {
		return step(isa.S_AND_B32, step(isa.S_ADD_I32, x, mir.Imm(unit-1)), mir.Imm(-unit))
	}
	const stackAlign = 16
	start := roundUp(p.fresh(mir.SGPR, 1, mir.Use(mir.StackPointer)), max(in.Ops[2].Imm, stackAlign)<<shift)
	size := step(isa.S_LSHL_B32, roundUp(p.operand(in.Reg(1)), stackAlign), mir.Imm(shift))
	p.move(mir.StackPointer, step(isa.S_ADD_I32, start, size))
	p.move(in.Dst(), step(isa.S_LSHR_B32, start, mir.Imm(shift)))
}
