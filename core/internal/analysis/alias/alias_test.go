package alias

import (
	"testing"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/ir/text"
	"github.com/gfxc/gfxc/core/internal/mir"
)

const module = `
@table = addrspace(3) global [4 x i32] undef
@dynamic.a = external addrspace(3) global [0 x i32]
@dynamic.b = external addrspace(3) global [0 x float]
define void @f() { ret void }
!tags = !{!10, !11, !12, !13, !14, !15}
!lists = !{!23, !24, !25}
!0 = !{!"C"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"other language"}
!6 = !{!"number", !5, i64 0}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!6, !6, i64 0}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = distinct !{!22, !20}
!23 = !{!21}
!24 = !{!22}
!25 = !{!21, !22}
`

func TestRules(t *testing.T) {
	var messages diag.List
	m := text.Parse(module, &messages)
	if m == nil {
		t.Fatal(messages)
	}
	f := &mir.Func{IR: m.Functions[0], Frame: []mir.FrameObject{{Size: 4}, {Size: 4},
		{Kind: mir.OutgoingArgument, Size: 8}, {Kind: mir.OutgoingArgument, Size: 4, Offset: 4}}}
	space := func(n uint8) mir.Mem { return mir.Mem{Space: n} }
	at := func(base uint32, offset int64, size uint32) mir.Mem {
		return mir.Mem{Base: base, Offset: offset, Size: size}
	}
	object := func(kind mir.ObjectKind, n uint32) mir.Mem { return mir.Mem{ObjectKind: kind, Object: n} }
	typed := func(n int) mir.Mem { return mir.Mem{TBAA: uint32(m.Named("tags")[n])} }
	lists := m.Named("lists")
	const char, integer, float, first, second, foreign = 0, 1, 2, 3, 4, 5
	for _, c := range []struct {
		name      string
		a, b      mir.Mem
		now, ever bool
	}{
		{"global and private", space(ir.GlobalSpace), space(ir.PrivateSpace), false, false},
		{"global and constant", space(ir.GlobalSpace), space(ir.ConstantSpace), true, true},
		{"flat and LDS", space(ir.FlatSpace), space(ir.LocalSpace), true, true},
		{"flat and GDS", space(ir.FlatSpace), space(ir.RegionSpace), false, false},
		{"adjacent", at(1, 0, 4), at(1, 4, 4), false, true},
		{"overlapping", at(1, -2, 4), at(1, 1, 4), true, true},
		{"unknown size", at(1, 0, 0), at(1, 4, 4), true, true},
		{"other base", at(1, 0, 4), at(2, 4, 4), true, true},
		{"two arguments", object(mir.ArgumentObject, 0), object(mir.ArgumentObject, 1), true, true},
		{"noalias argument", object(mir.NoAliasObject, 0), object(mir.ArgumentObject, 1), false, false},
		{"noalias and unknown", object(mir.NoAliasObject, 0), object(mir.UnknownObject, 0), true, true},
		{"argument and variable", object(mir.ArgumentObject, 0), object(mir.GlobalObject, 0), true, true},
		{"two variables", object(mir.GlobalObject, 0), object(mir.GlobalObject, 1), false, false},
		{"dynamic LDS", object(mir.GlobalObject, 1), object(mir.GlobalObject, 2), true, true},
		{"two allocas", object(mir.StackObject, 0), object(mir.StackObject, 1), false, false},
		{"arguments of two calls", object(mir.StackObject, 2), object(mir.StackObject, 3), true, true},
		{"int and float", typed(integer), typed(float), false, false},
		{"int and char", typed(integer), typed(char), true, true},
		{"field and char", typed(second), typed(char), true, true},
		{"field and int", typed(second), typed(integer), true, true},
		{"two fields", typed(first), typed(second), false, false},
		{"two languages", typed(integer), typed(foreign), true, true},
		{"excluded scope", mir.Mem{AliasScopes: uint32(lists[0])}, mir.Mem{NoAlias: uint32(lists[2])}, false, true},
		{"partly excluded", mir.Mem{AliasScopes: uint32(lists[2])}, mir.Mem{NoAlias: uint32(lists[1])}, true, true},
	} {
		for _, pair := range [][2]*mir.Mem{{&c.a, &c.b}, {&c.b, &c.a}} {
			if now, ever := MayAlias(f, pair[0], pair[1]), MayEverAlias(f, pair[0], pair[1]); now != c.now || ever != c.ever {
				t.Errorf("%s: MayAlias %v, MayEverAlias %v", c.name, now, ever)
			}
		}
	}
}

func TestFlagDropsOnlyAddressSpaces(t *testing.T) {
	f := &mir.Func{Options: mir.Options{NoAddressSpaceAlias: true}}
	store := &mir.Mem{Space: ir.GlobalSpace, Flags: mir.MemStore, ObjectKind: mir.NoAliasObject}
	for _, c := range []struct {
		load     mir.Mem
		conflict bool
	}{
		{mir.Mem{Space: ir.PrivateSpace}, true},
		{mir.Mem{Space: ir.ConstantSpace}, true},
		{mir.Mem{Space: ir.GlobalSpace, Flags: mir.MemInvariant}, false},
		{mir.Mem{Space: ir.GlobalSpace, ObjectKind: mir.ArgumentObject, Object: 1}, false},
	} {
		if Conflict(f, store, &c.load) != c.conflict {
			t.Errorf("%+v: want %v", c.load, c.conflict)
		}
	}
}
