package fold

import (
	"math"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// dppFields say which lane each lane reads, and which lanes are written.
var dppFields = [...]isa.Role{isa.DPPCtrl, isa.RowMask, isa.BankMask, isa.BoundCtrl}

// foldDPP lets an instruction read another lane itself, in the place of a V_MOV_B32_dpp that it alone reads.
func (p *Pass) foldDPP(in *mir.Instr) bool {
	for role := isa.Src0; role <= isa.Src1 && in.Op.Index(role) >= 0; role++ {
		if def := p.def(in.Operand(role).Reg); def.Is(isa.V_MOV_B32_dpp) && p.feeder(*in.Operand(role)) != nil && p.mergeDPP(in, def, role) {
			return true
		}
	}
	return false
}

func (p *Pass) mergeDPP(in, move *mir.Instr, role isa.Role) bool {
	op, otherRole := in.Op, isa.Src1
	if role == isa.Src1 {
		op, otherRole = op.Commuted(), isa.Src0
	}
	op = op.In(isa.FormDPP)
	other := in.Operand(otherRole)
	if !op.On(p.t) || op.Index(isa.Old) < 0 || in.Op.Index(isa.Src2) >= 0 || !p.mayLoseCarry(in) || !hasDefaultFields(in) ||
		op.Has(isa.HalfRegisters) || p.f.Dwords(in.Ops[0]) != 1 || move.Field(isa.FetchInactive) != 0 ||
		other != nil && (!other.Reg.IsVirtual() || p.f.BankOf(other.Reg) != mir.VGPR) {
		return false
	}
	// A lane that the move skips keeps its old value. Either that never shows, or it is a zero that
	// bound_ctrl can supply, or it is the identity and the result in that lane is the other source.
	old, oldIsKnown := p.constantOf(*move.Operand(isa.Old))
	readsZeros := move.Field(isa.RowMask)&move.Field(isa.BankMask) == 0xf && (move.Field(isa.BoundCtrl) != 0 || oldIsKnown && old == 0)
	var kept mir.Operand
	if identity, ok := identityOf(op); readsZeros {
		kept = mir.Use(p.newReg(mir.VGPR, 1))
		before := p.f.Before(in)
		before.Emit(isa.IMPLICIT_DEF, mir.Def(kept.Reg))
	} else if ok && oldIsKnown && old == identity && (other.Sub.IsWhole() || p.f.Pasted == nil) {
		kept = p.part(*other, mir.Sub{})
		p.hold(kept)
	} else {
		return false
	}
	p.setUse(in.Operand(role), p.part(*move.Operand(isa.Src0), mir.Sub{}))
	if role == isa.Src1 {
		exchange(in, isa.Src0, isa.Src1)
	}
	p.f.Reform(in, op)
	*in.Operand(isa.Old) = kept
	for _, field := range dppFields {
		in.Set(field, move.Field(field))
	}
	if readsZeros {
		in.Set(isa.BoundCtrl, 1)
	}
	p.erase(move)
	return true
}

// identityOf returns the Src0 with which an instruction gives its Src1.
func identityOf(op isa.Op) (int64, bool) {
	switch op.Base() {
	case isa.V_ADD_U32_e64, isa.V_SUBREV_U32_e64, isa.V_ADD_CO_U32_e64, isa.V_SUBREV_CO_U32_e64,
		isa.V_OR_B32_e64, isa.V_XOR_B32_e64, isa.V_MAX_U32_e64:
		return 0, true
	case isa.V_AND_B32_e64, isa.V_MIN_U32_e64:
		return -1, true
	case isa.V_MIN_I32_e64:
		return math.MaxInt32, true
	case isa.V_MAX_I32_e64:
		return math.MinInt32, true
	}
	return 0, false
}
