package isa

import (
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/target"
)

func TestLinksBetweenOpcodes(t *testing.T) {
	for op := firstMachineOp; op < NumOps; op++ {
		if Lookup(op.String()) != op || op.Base().In(op.Form()) == 0 && !op.Returns() || !strings.HasSuffix(op.Doc(), ".") {
			t.Errorf("%v cannot be found by its name or its form, or has no sentence", op)
		}
		if twin := op.Commuted(); twin != 0 && twin.Commuted() != op {
			t.Errorf("%v commutes to %v, and that to %v", op, twin, twin.Commuted())
		}
		if inverse := op.Inverse(); inverse != 0 && (inverse == op || inverse.Inverse() != op) {
			t.Errorf("the inverse of %v is %v, and of that %v", op, inverse, inverse.Inverse())
		}
	}
}

func TestMovesAndSpellings(t *testing.T) {
	old, _ := target.New("", "gfx803", "")
	recent, _ := target.New("", "gfx1200", "")
	for _, c := range [][2]Op{
		{V_SUB_F32_e64.In(FormE32).Commuted(), V_SUBREV_F32_e32},
		{V_CMP_LT_F32_e64.Inverse(), V_CMP_NLT_F32_e64},
		{GLOBAL_ATOMIC_ADD.Returning(true).In(FormSAddr), GLOBAL_ATOMIC_ADD_SADDR_RTN},
		{DS_ADD_U32_gfx9.Returning(true), DS_ADD_RTN_U32_gfx9},
		{DS_ADD_RTN_U64.Returning(false), DS_ADD_U64},
		{DS_WRXCHG_RTN_B32.Returning(false), 0},
		{DS_READ_B32.For(recent), DS_READ_B32_gfx9},
		{V_FMA_F16_gfx9_e64.For(old), V_FMA_F16_e64},
		{Lookup("V_ADD_F16_fake16_e64"), V_ADD_F16_e64},
		{Lookup("G_ADD"), G_ADD},
	} {
		if c[0] != c[1] {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
	for _, c := range [][2]string{
		{V_ADD_CO_U32_e64.Mnemonic(old), "v_add_u32_e64"},
		{V_ADD_CO_U32_e64.Mnemonic(recent), "v_add_co_u32"},
		{V_ADD_F64_e64.NameOn(recent), "V_ADD_F64_pseudo_e64"},
		{BUFFER_ATOMIC_ADD_OFFEN_RTN.NameOn(recent), "BUFFER_ATOMIC_ADD_VBUFFER_OFFEN_RTN"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestConstants(t *testing.T) {
	machine, _ := target.New("", "gfx900", "")
	for _, c := range []struct {
		typ             Type
		value           int64
		inline, literal bool
	}{
		{F32, 0x3f800000, true, true}, {F16, 0x3c00, true, true}, {I16, 0x3c00, false, true}, {I16, 0xffff, true, true},
		{V2F16, 0x3c003c00, false, true}, {I64, 0xffffffff, false, false}, {I64, -17, false, false},
		{F64, 0x4059 << 48, false, true}, {F64, 1 << 32, false, false}, {F64, 0x3f800000, false, false},
	} {
		if _, literal := LiteralFor(c.typ, c.value); IsInline(machine, c.typ, c.value) != c.inline || literal != c.literal {
			t.Errorf("%+v does not hold", c)
		}
	}
}
