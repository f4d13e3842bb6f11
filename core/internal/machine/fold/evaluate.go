package fold

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// operation is what an instruction computes from its sources, whichever unit and encoding it has.
type operation uint8

const (
	none operation = iota
	not
	reverse
	and
	or
	xor
	nand
	nor
	xnor
	andNot
	orNot
	shiftLeft
	shiftRight
	shiftRightSigned
	add
	subtract
	multiply
	// The rest have three sources.
	extract
	extractSigned
	shiftOr
	shiftAdd
	andOr
)

// operationOf also reports whether the instruction has its first two sources the other way round.
func operationOf(op isa.Op) (computes operation, reversed bool) {
	switch op.Base() {
	case isa.S_NOT_B32, isa.S_NOT_B64, isa.V_NOT_B32_e64:
		return not, false
	case isa.S_BREV_B32, isa.S_BREV_B64, isa.V_BFREV_B32_e64:
		return reverse, false
	case isa.S_AND_B32, isa.S_AND_B64, isa.V_AND_B32_e64:
		return and, false
	case isa.S_OR_B32, isa.S_OR_B64, isa.V_OR_B32_e64:
		return or, false
	case isa.S_XOR_B32, isa.S_XOR_B64, isa.V_XOR_B32_e64:
		return xor, false
	case isa.S_NAND_B32, isa.S_NAND_B64:
		return nand, false
	case isa.S_NOR_B32, isa.S_NOR_B64:
		return nor, false
	case isa.S_XNOR_B32, isa.S_XNOR_B64, isa.V_XNOR_B32_e64:
		return xnor, false
	case isa.S_ANDN2_B32, isa.S_ANDN2_B64:
		return andNot, false
	case isa.S_ORN2_B32, isa.S_ORN2_B64:
		return orNot, false
	case isa.S_LSHL_B32, isa.S_LSHL_B64, isa.V_LSHL_B32_e64, isa.V_LSHL_B64_e64:
		return shiftLeft, false
	case isa.V_LSHLREV_B32_e64, isa.V_LSHLREV_B64_e64:
		return shiftLeft, true
	case isa.S_LSHR_B32, isa.S_LSHR_B64, isa.V_LSHR_B32_e64, isa.V_LSHR_B64_e64:
		return shiftRight, false
	case isa.V_LSHRREV_B32_e64, isa.V_LSHRREV_B64_e64:
		return shiftRight, true
	case isa.S_ASHR_I32, isa.S_ASHR_I64, isa.V_ASHR_I32_e64, isa.V_ASHR_I64_e64:
		return shiftRightSigned, false
	case isa.V_ASHRREV_I32_e64, isa.V_ASHRREV_I64_e64:
		return shiftRightSigned, true
	case isa.S_ADD_I32, isa.S_ADD_U32, isa.S_ADD_U64, isa.V_ADD_U32_e64, isa.V_ADD_CO_U32_e64:
		return add, false
	case isa.S_SUB_I32, isa.S_SUB_U32, isa.S_SUB_U64, isa.V_SUB_U32_e64, isa.V_SUB_CO_U32_e64:
		return subtract, false
	case isa.V_SUBREV_U32_e64, isa.V_SUBREV_CO_U32_e64:
		return subtract, true
	case isa.S_MUL_I32, isa.S_MUL_U64, isa.V_MUL_LO_U32_e64:
		return multiply, false
	case isa.V_BFE_U32_e64:
		return extract, false
	case isa.V_BFE_I32_e64:
		return extractSigned, false
	case isa.V_LSHL_OR_B32_e64:
		return shiftOr, false
	case isa.V_LSHL_ADD_U32_e64:
		return shiftAdd, false
	case isa.V_AND_OR_B32_e64:
		return andOr, false
	}
	return none, false
}

// apply computes on values that are sign-extended from a width. The bits of the result above it mean nothing.
func (o operation) apply(a, b, c int64, width int) int64 {
	amount := b & int64(width-1)
	switch o {
	case not:
		return ^a
	case reverse:
		return int64(bits.Reverse64(uint64(a)) >> (64 - width))
	case and:
		return a & b
	case or:
		return a | b
	case xor:
		return a ^ b
	case nand:
		return ^(a & b)
	case nor:
		return ^(a | b)
	case xnor:
		return ^(a ^ b)
	case andNot:
		return a &^ b
	case orNot:
		return a | ^b
	case shiftLeft:
		return a << amount
	case shiftRight:
		return int64(uint64(a) << (64 - width) >> (64 - width) >> amount)
	case shiftRightSigned:
		return a >> amount
	case add:
		return a + b
	case subtract:
		return a - b
	case multiply:
		return a * b
	case extract:
		return int64(uint32(a)>>amount) & (1<<(c&31) - 1)
	case extractSigned:
		return mir.SignExtend(a>>amount&(1<<(c&31)-1), max(int(c&31), 1))
	case shiftOr:
		return a<<amount | c
	case shiftAdd:
		return a<<amount + c
	}
	return a&b | c
}

// term is a source and, if it is known, its value.
type term struct {
	mir.Operand
	value int64
	known bool
}

func (t term) is(value int64) bool { return t.known && t.value == value }

func (t term) equals(other term) bool {
	return t.known && other.is(t.value) || t.Reg.IsVirtual() && t.Reg == other.Reg && t.Sub == other.Sub
}

func constant(value int64) term { return term{mir.Imm(value), value, true} }

// identity returns what an operation on two terms comes to without computing.
func (o operation) identity(a, b term, width int) (term, bool) {
	if a.known && (o == and || o == or || o == xor || o == xnor || o == add || o == multiply) {
		a, b = b, a
	}
	switch o {
	case and:
		return either(b.is(-1) || a.equals(b), a, b.is(0), 0)
	case or:
		return either(b.is(0) || a.equals(b), a, b.is(-1), -1)
	case xor, subtract:
		return either(b.is(0), a, a.equals(b), 0)
	case xnor:
		return either(b.is(-1), a, a.equals(b), -1)
	case nand:
		return constant(-1), a.is(0) || b.is(0)
	case nor:
		return constant(0), a.is(-1) || b.is(-1)
	case andNot:
		return either(b.is(0), a, b.is(-1) || a.is(0) || a.equals(b), 0)
	case orNot:
		return either(b.is(-1), a, b.is(0) || a.is(-1) || a.equals(b), -1)
	case shiftLeft, shiftRight, shiftRightSigned:
		return a, b.known && b.value&int64(width-1) == 0 || a.is(0) || a.is(-1) && o == shiftRightSigned
	case add:
		return a, b.is(0)
	case multiply:
		return either(b.is(1), a, b.is(0), 0)
	}
	return a, false
}

func either(keeps bool, kept term, absorbs bool, result int64) (term, bool) {
	if absorbs {
		return constant(result), true
	}
	return kept, keeps
}

// simplify turns an instruction whose result is a constant or one of its sources into a move.
func (p *Pass) simplify(in *mir.Instr) bool {
	computes, reversed := operationOf(in.Op)
	base := in.Op.Base()
	chooses := base == isa.V_CNDMASK_B32_e64 || base == isa.S_CSELECT_B32 || base == isa.S_CSELECT_B64
	if computes == none && !chooses && base != isa.V_READFIRSTLANE_B32 && base != isa.V_READLANE_B32 || !p.onlyComputes(in) {
		return false
	}
	width := 32 * int(in.Op.Desc().Operands[0].Dwords)
	a, b, c := p.term(in, isa.Src0), p.term(in, isa.Src1), p.term(in, isa.Src2)
	if reversed {
		a, b = b, a
	}
	var result term
	var ok bool
	switch {
	case chooses:
		result, ok = choice(a, b, c)
	case computes == none:
		result, ok = p.uniformTerm(a, in)
	case a.known && (b.known || computes <= reverse) && (c.known || computes < extract):
		result, ok = constant(mir.SignExtend(computes.apply(a.value, b.value, c.value, width), width)), true
	default:
		result, ok = computes.identity(a, b, width)
	}
	switch {
	case !ok || !result.known && !result.Reg.IsVirtual():
		return false
	case result.known:
		return p.becomeConstant(in, result.value)
	}
	p.become(in, isa.COPY, p.part(result.Operand, mir.Sub{}))
	return true
}

// onlyComputes reports whether an instruction is a plain function of virtual registers and constants, of
// whose results only the first is read.
func (p *Pass) onlyComputes(in *mir.Instr) bool {
	if form := in.Op.Form(); form > isa.FormE64 || !in.Dst().IsVirtual() || !hasDefaultFields(in) {
		return false
	}
	for _, o := range in.Ops[1:] {
		switch {
		case o.Reg == mir.SCC:
			if o.IsDef() && p.readLater[in.ID]&isa.SCC != 0 {
				return false
			}
		case o.Reg.IsPhysical() && o.Flags&mir.FlagDead == 0, o.Kind == mir.KindText:
			return false
		case o.Reg.IsVirtual() && (o.IsImplicit() || o.IsDef() && p.regs[o.Reg].uses > 0):
			return false
		}
	}
	return true
}

func (p *Pass) term(in *mir.Instr, role isa.Role) term {
	i := in.Op.Index(role)
	if i < 0 {
		return term{}
	}
	value, known := p.constantOf(in.Ops[i])
	if in.Op.Desc().Operands[i].Width(p.t) == 1 {
		value = int64(int32(value))
	}
	return term{in.Ops[i], value, known}
}

// choice simplifies V_CNDMASK, and S_CSELECT, whose condition is never known.
func choice(ifClear, ifSet, mask term) (term, bool) {
	if mask.is(-1) {
		return ifSet, true
	}
	return ifClear, mask.is(0) || ifClear.equals(ifSet)
}

// uniformTerm returns what every lane of a source holds.
func (p *Pass) uniformTerm(source term, in *mir.Instr) (term, bool) {
	if source.known {
		return source, true
	}
	scalar, ok := p.scalarOf(source.Operand, in.Block)
	return term{Operand: scalar}, ok
}
