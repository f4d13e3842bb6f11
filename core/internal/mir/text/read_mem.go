package text

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// memoryOperands reads what follows "::". Several operands become one access of unknown place.
func (r *Reader) memoryOperands() *mir.Mem {
	start := r.next
	m := r.memoryOperand()
	for r.accept(",") {
		other := r.memoryOperand()
		const ofAll = mir.MemInvariant | mir.MemDereferenceable | mir.MemNoClobber | mir.MemNonTemporal
		flags := (m.Flags|other.Flags)&^ofAll | m.Flags&other.Flags
		if m.Space != other.Space {
			m.Space = target.FlatSpace
		}
		m = mir.Mem{
			Flags: flags, Space: m.Space, Align: min(m.Align, other.Align),
			Ordering: max(m.Ordering, other.Ordering), Scope: min(m.Scope, other.Scope),
		}
	}
	whole := scanner{r.source, start, r.next}
	m.Text = uint32(r.f.Intern(whole.balanced("")))
	return r.f.NewMem(m)
}

func (r *Reader) memoryOperand() (m mir.Mem) {
	r.expect("(")
	r.accessKind(&m)
	switch {
	case r.acceptWord("unknown-size"):
	case r.accept("("):
		m.Size = uint32(r.lowLevelType().Bits()+7) / 8
		r.expect(")")
	default:
		m.Size = uint32(r.integer())
	}
	m.Align = max(m.Size&-m.Size, 1)
	if r.acceptWord("from") || r.acceptWord("into") || r.acceptWord("on") {
		r.place(&m)
	}
	for r.accept(",") {
		switch {
		case r.acceptWord("align"):
			align := uint32(r.integer())
			m.Align = max(align&-align, 1)
		case r.acceptWord("addrspace"):
			m.Space = uint8(r.integer())
		default:
			r.balanced(",)")
		}
	}
	r.expect(")")
	return m
}

// accessKind reads the words before the size.
func (r *Reader) accessKind(m *mir.Mem) {
	for c := r.peek(); c != '(' && !isDigit(c) && r.peekWord() != "unknown-size"; c = r.peek() {
		pos, word := r.next, r.name()
		ordering := mir.Ordering(max(slices.Index(orderingNames[:], word), 0))
		switch {
		case word == "syncscope":
			setScope(m, unquote(r.parenthesized()))
		case ordering != mir.NotAtomic && m.Ordering == mir.NotAtomic:
			m.Ordering = ordering
		case ordering != mir.NotAtomic:
			m.Failure = ordering
		case !setMemFlag(m, word) && c != '"':
			r.next = pos
			r.fail("expected 'load', 'store' or the size of the access")
		}
	}
}

func setMemFlag(m *mir.Mem, word string) bool {
	for _, known := range memFlagNames {
		if known.name == word {
			m.Flags |= known.flag
			return true
		}
	}
	return false
}

// place reads the address of an access. Names serve as the bases and the objects of alias analysis.
func (r *Reader) place(m *mir.Mem) {
	start := r.next
	switch rest := r.rest(); {
	case strings.HasPrefix(rest, "%stack.") || strings.HasPrefix(rest, "%fixed-stack."):
		m.ObjectKind, m.Object, m.Space = mir.StackObject, uint32(r.frameObject()), target.PrivateSpace
	case r.accept("%ir."):
		r.argumentObject(m, unquote(r.name()))
	case r.accept("@"):
		r.globalObject(m, symbolNamed(r.name()))
	default:
		r.balanced(",)")
		return
	}
	m.Base = uint32(r.f.Intern(strings.TrimSpace(r.source[start:r.next])))
	m.Offset = r.offset()
}

func (r *Reader) argumentObject(m *mir.Mem, name string) {
	if r.f.IR == nil {
		return
	}
	for i, param := range r.f.IR.Params {
		if param.Name == name {
			m.ObjectKind, m.Object = mir.ArgumentObject, uint32(i)
			if param.Attrs.Has(ir.NoAlias) {
				m.ObjectKind = mir.NoAliasObject
			}
		}
	}
}

func (r *Reader) globalObject(m *mir.Mem, name string) {
	if r.f.IR == nil {
		return
	}
	if i := slices.IndexFunc(r.f.IR.Module.Globals, func(g *ir.Global) bool { return g.Name == name }); i >= 0 {
		m.ObjectKind, m.Object = mir.GlobalObject, uint32(i)
	}
}
