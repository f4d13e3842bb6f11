package live

import "github.com/gfxc/gfxc/core/internal/slab"

// Prune drops the phis and the parts of copies that no instruction depends on.
func (c *Code) Prune() {
	l := &c.liveness
	l.needed = slab.Zeroed(l.needed, len(c.Values))
	l.stack = slab.Room(l.stack, len(c.Values))
	l.phiOf = slab.Zeroed(l.phiOf, len(c.Values))
	for i := range c.Blocks {
		b := &c.Blocks[i]
		for j := range b.Phis {
			l.phiOf[b.Phis[j].Dst] = &b.Phis[j]
		}
		for j := range b.Steps {
			if s := &b.Steps[j]; s.Kind != Copy {
				for _, use := range s.Uses {
					l.need(use.Value)
				}
			}
		}
	}
	for len(l.stack) > 0 {
		v := l.stack[len(l.stack)-1]
		l.stack = l.stack[:len(l.stack)-1]
		l.need(c.Values[v].Source)
		if phi := l.phiOf[v]; phi != nil {
			for _, source := range phi.Sources {
				l.need(source)
			}
		}
	}
	for i := range c.Blocks {
		c.Blocks[i].keepOnly(l.needed)
	}
}

func (l *liveness) need(v Value) {
	if !l.needed[v] {
		l.needed[v], l.stack = true, append(l.stack, v)
	}
}

func (b *Block) keepOnly(needed []bool) {
	phis := b.Phis[:0]
	for _, phi := range b.Phis {
		if needed[phi.Dst] {
			phis = append(phis, phi)
		}
	}
	b.Phis = phis
	for i := range b.Steps {
		if s := &b.Steps[i]; s.Kind == Copy {
			n := 0
			for j, def := range s.Defs {
				if needed[def.Value] {
					s.Defs[n], s.Uses[n] = def, s.Uses[j]
					n++
				}
			}
			s.Defs, s.Uses = s.Defs[:n], s.Uses[:n]
		}
	}
}

// Rename replaces each value by the one that a table gives, and drops the copies that defined the
// replaced ones. Steps keep their places, and so their points.
func (c *Code) Rename(names []Value) {
	l := &c.liveness
	l.needed = slab.Zeroed(l.needed, len(c.Values))
	for v := range c.Values {
		l.needed[v] = names[v] == Value(v)
		c.Values[v].Source = names[c.Values[v].Source]
	}
	for i := range c.Blocks {
		b := &c.Blocks[i]
		b.keepOnly(l.needed)
		for _, phi := range b.Phis {
			for j, v := range phi.Sources {
				phi.Sources[j] = names[v]
			}
		}
		for j := range b.Steps {
			uses := b.Steps[j].Uses
			for k := range uses {
				uses[k].Value = names[uses[k].Value]
			}
		}
	}
}
