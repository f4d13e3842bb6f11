package translate

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// place is what is known of where a pointer points: so many bytes past a base, within an object.
type place struct {
	kind   mir.ObjectKind
	object uint32
	base   ir.Value
	offset int64
}

func (p *Pass) placeOf(v ir.Value) place {
	if !v.IsConst() {
		return p.values[v].place
	}
	c := p.module.Const(v)
	if c.Kind == ir.ConstExpr {
		return p.derive(v, c.Op, c.Elem, p.module.ConstArgs(c))
	}
	global := p.module.GlobalOf(v)
	if global == nil {
		return place{base: v}
	}
	if p.globals == nil {
		p.globals = make(map[*ir.Global]uint32, len(p.module.Globals))
		for i, g := range p.module.Globals {
			p.globals[g] = uint32(i)
		}
	}
	if global.AddrSpace == ir.LocalSpace && (global.Init == ir.None || p.module.SizeOf(global.Type) == 0) {
		return place{base: v} // all dynamic LDS variables have one address
	}
	return place{mir.GlobalObject, p.globals[global], v, 0}
}

func (p *Pass) trackPointer(v ir.Value, in *ir.Inst, args []ir.Value) {
	if p.module.Kind(in.Type) == ir.PointerKind {
		p.values[v].place = p.derive(v, in.Op, in.Elem, args)
	}
}

func (p *Pass) derive(v ir.Value, op ir.Op, elem ir.Type, args []ir.Value) place {
	switch op {
	case ir.BitCast:
		return p.placeOf(args[0])
	case ir.GetElementPtr, ir.AddrSpaceCast:
		from, constant := p.placeOf(args[0]), op == ir.GetElementPtr
		if constant {
			from.offset += int64(p.module.WalkIndices(elem, args[1:], func(ir.Value, uint64) { constant = false }))
		}
		if !constant || from.base == ir.None {
			from.base, from.offset = v, 0
		}
		return from
	case ir.Phi, ir.Select:
		if root := p.commonRoot(v); root != ir.None {
			from := p.placeOf(root)
			return place{from.kind, from.object, v, 0}
		}
	}
	return place{base: v}
}

// commonRoot returns the one pointer from which all the paths to a phi or a select start, or None.
func (p *Pass) commonRoot(v ir.Value) ir.Value {
	var buffer [24]ir.Value
	root, seen := ir.None, append(buffer[:0], v)
	for i := 0; i < len(seen); i++ {
		var sources []ir.Value
		if v := seen[i]; v.IsLocal() {
			switch in := p.fn.Inst(v); in.Op {
			case ir.GetElementPtr, ir.BitCast:
				sources = p.fn.Args(in)[:1]
			case ir.Select:
				sources = p.fn.Args(in)[1:]
			case ir.Phi:
				sources = p.fn.Args(in)
			}
		}
		if sources == nil && root != ir.None {
			return ir.None
		} else if sources == nil {
			root = seen[i]
		}
		for _, source := range sources {
			if source.IsBlock() || slices.Contains(seen, source) {
				continue
			}
			if len(seen) == len(buffer) {
				return ir.None
			}
			seen = append(seen, source)
		}
	}
	return root
}
