package fold

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// maxSCCAge bounds how far a value of SCC is kept, since the scheduler cannot reorder what lies between
// its write and its last read.
const maxSCCAge = 6

// reuseSCC removes a scalar compare whose answer SCC already holds. A test of a boolean that was made
// from an earlier compare first becomes that compare, which usually leaves the boolean dead.
func (p *Pass) reuseSCC(in *mir.Instr) {
	tested, against, equal, isTest := p.equalityTest(in)
	origin, inverted := p.booleanOrigin(tested, against, equal)
	if isTest && origin != nil && (origin != p.scc || inverted || p.sccAge > maxSCCAge) {
		if !p.repeatCompare(in, origin, inverted, tested) {
			return
		}
		isTest = false
	}
	if p.scc == nil || p.sccAge > maxSCCAge {
		return
	}
	known := p.scc.Op == in.Op && slices.Equal(p.scc.Ops[:2], in.Ops[:2]) && p.isFixed(in.Ops[0]) && p.isFixed(in.Ops[1])
	if isTest {
		known = known || origin == p.scc || !equal && against == 0 && setsSCCIfNonzero(p.scc.Op) && p.def(tested.Reg) == p.scc && tested.Sub.IsWhole()
	}
	if known {
		for i, o := range p.scc.Ops {
			if o.Reg == mir.SCC {
				p.scc.Ops[i].Flags &^= mir.FlagDead | mir.FlagKilled
			}
		}
		for reader := p.scc.Next; reader != in; reader = reader.Next {
			if last := len(reader.Ops) - 1; last >= 0 && reader.Reg(last) == mir.SCC {
				reader.Ops[last].Flags &^= mir.FlagKilled
			}
		}
		p.erase(in)
	}
}

// equalityTest takes apart a compare of a register with a constant.
func (p *Pass) equalityTest(in *mir.Instr) (tested mir.Operand, against int64, equal, ok bool) {
	switch in.Op {
	case isa.S_CMP_EQ_U32, isa.S_CMP_EQ_I32, isa.S_CMP_EQ_U64:
		equal = true
	case isa.S_CMP_LG_U32, isa.S_CMP_LG_I32, isa.S_CMP_LG_U64:
	default:
		return tested, 0, false, false
	}
	tested, other := in.Ops[0], in.Ops[1]
	if tested.IsImm() {
		tested, other = other, tested
	}
	return tested, other.Imm, equal, other.IsImm() && tested.Reg.IsVirtual()
}

// booleanOrigin returns the instruction whose SCC, or its inverse, is the outcome of a test, or nil.
func (p *Pass) booleanOrigin(tested mir.Operand, against int64, equal bool) (origin *mir.Instr, inverted bool) {
	def := p.def(tested.Reg)
	if !def.Is(isa.S_CSELECT_B32) && !def.Is(isa.S_CSELECT_B64) || !tested.Sub.IsWhole() || !def.Ops[1].IsImm() || !def.Ops[2].IsImm() {
		return nil, false
	}
	ifSet, ifClear := (def.Ops[1].Imm == against) == equal, (def.Ops[2].Imm == against) == equal
	if ifSet == ifClear {
		return nil, false
	}
	return p.regs[tested.Reg].chosenBy, ifClear
}

// repeatCompare makes a test of a boolean the compare that the boolean came from.
func (p *Pass) repeatCompare(in, origin *mir.Instr, inverted bool, boolean mir.Operand) bool {
	op := origin.Op
	if inverted {
		op = op.Inverse()
	}
	if op.Desc().Encoding != isa.SOPC || !op.Has(isa.Compare) || !op.On(p.t) || !p.isFixed(origin.Ops[0]) || !p.isFixed(origin.Ops[1]) ||
		origin.Block != in.Block && p.regs[boolean.Reg].uses > 1 {
		return false
	}
	in.Op = op
	p.setUse(&in.Ops[0], origin.Ops[0])
	p.setUse(&in.Ops[1], origin.Ops[1])
	return true
}

func setsSCCIfNonzero(op isa.Op) bool {
	if computes, _ := operationOf(op); computes == not || computes >= and && computes <= shiftRightSigned {
		return true
	}
	switch op {
	case isa.S_BFE_U32, isa.S_BFE_I32, isa.S_BFE_U64, isa.S_BFE_I64, isa.S_BCNT1_I32_B32, isa.S_BCNT1_I32_B64, isa.S_ABS_I32:
		return true
	}
	return false
}
