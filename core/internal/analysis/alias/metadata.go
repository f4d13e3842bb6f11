package alias

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// scopesExclude applies !alias.scope and !noalias.
func scopesExclude(m *ir.Module, a, b *mir.Mem) bool {
	return covers(m, ir.MD(a.NoAlias), ir.MD(b.AliasScopes)) || covers(m, ir.MD(b.NoAlias), ir.MD(a.AliasScopes))
}

// covers reports whether, in some domain, an access has scopes and the list of exclusions names them all.
func covers(m *ir.Module, exclusions, scopes ir.MD) bool {
	excluded, members := m.Tuple(exclusions), m.Tuple(scopes)
	for _, scope := range members {
		domain := domainOf(m, scope)
		escapes := func(other ir.MD) bool { return domainOf(m, other) == domain && !slices.Contains(excluded, other) }
		if domain != 0 && !escapes(scope) && !slices.ContainsFunc(members, escapes) {
			return true
		}
	}
	return false
}

func domainOf(m *ir.Module, scope ir.MD) ir.MD {
	if members := m.Tuple(scope); len(members) > 1 {
		return members[1]
	}
	return 0
}

// maxTypeDepth ends a walk through types that malformed metadata has made cyclic.
const maxTypeDepth = 64

// tag is a TBAA access: a scalar type at an offset within a base type.
type tag struct {
	base, access ir.MD
	offset       uint64
}

// tagOf reads a tag in the struct-path or the older scalar format. It declines the format with sizes.
func tagOf(m *ir.Module, md ir.MD) (tag, bool) {
	members := m.Tuple(md)
	if len(members) > 0 && m.NodeKind(members[0]) == ir.StringNode {
		return tag{md, md, 0}, true
	}
	offset, ok := m.TupleInt(md, 2)
	if !ok {
		return tag{}, false
	}
	base := m.Tuple(members[0])
	return tag{members[0], members[1], offset}, len(base) > 0 && m.NodeKind(base[0]) == ir.StringNode
}

// typesMayAlias applies !tbaa: two accesses overlap only if one's object can lie within the other's.
func typesMayAlias(m *ir.Module, a, b ir.MD) bool {
	if a == b || a == 0 || b == 0 {
		return true
	}
	x, xKnown := tagOf(m, a)
	y, yKnown := tagOf(m, b)
	if !xKnown || !yKnown {
		return true
	}
	if root := rootOf(m, x.access); root == 0 || root != rootOf(m, y.access) {
		return true // the types come from different languages
	}
	return leadsTo(m, x, y) || leadsTo(m, y, x)
}

func rootOf(m *ir.Module, t ir.MD) ir.MD {
	for range maxTypeDepth {
		members := m.Tuple(t)
		if len(members) < 2 {
			return t
		}
		t = members[1]
	}
	return 0
}

// leadsTo follows outer's path, through fields and then through the parents of its scalar type, and
// reports whether it meets inner's base type at inner's offset.
func leadsTo(m *ir.Module, outer, inner tag) bool {
	t, offset := outer.base, outer.offset
	for range maxTypeDepth {
		if t == inner.base {
			return offset == inner.offset || t == outer.access || t == inner.access
		}
		if t, offset = fieldAt(m, t, offset); t == 0 {
			return false
		}
	}
	return true
}

// fieldAt returns the type of the field that holds an offset, and the offset within it. A scalar's only
// field is its parent.
func fieldAt(m *ir.Module, t ir.MD, offset uint64) (field ir.MD, within uint64) {
	members := m.Tuple(t)
	for i := 1; i < len(members); i += 2 {
		start, _ := m.TupleInt(t, i+1)
		if start > offset && field != 0 {
			break
		}
		field, within = members[i], offset-min(start, offset)
	}
	return field, within
}
