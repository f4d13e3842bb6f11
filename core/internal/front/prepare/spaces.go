package prepare

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// anySpace is the optimistic start of a pointer: nothing yet says where it points.
const anySpace = 0xFF

// inference finds where the flat pointers of a function point, by a fixed point over getelementptrs, phis
// and selects. It then changes the types of those instructions in place.
type inference struct {
	*preparer
	// spaces is indexed by value. It is FlatSpace for all that are not flat pointers of known origin.
	spaces []uint8
	// companions holds the cast that follows a value: to flat for one whose type has changed, and from
	// flat for a parameter or a load.
	companions []ir.Value
}

func derivesPointer(in *ir.Inst) bool {
	return in.Type == ir.Ptr && (in.Op == ir.GetElementPtr || in.Op == ir.Phi || in.Op == ir.Select)
}

func worthKnowing(space uint32) uint8 {
	if space == ir.RegionSpace || space > ir.PrivateSpace {
		return ir.FlatSpace
	}
	return uint8(space)
}

func (p *preparer) inferAddressSpaces() {
	n := inference{preparer: p, spaces: make([]uint8, len(p.f.Insts))}
	var derived []ir.Value
	known := false
	for v := range ir.Value(len(p.f.Insts)) {
		if in := p.f.Inst(v); derivesPointer(in) {
			n.spaces[v], derived = anySpace, append(derived, v)
		} else if in.Type == ir.Ptr {
			n.spaces[v] = n.origin(v, in)
			known = known || n.spaces[v] != ir.FlatSpace
		}
	}
	if !known && !slices.ContainsFunc(p.f.Operands, n.isCastConstant) {
		return
	}
	n.solve(derived)
	n.companions = make([]ir.Value, len(n.spaces))
	n.retype(derived)
	n.placeCompanions()
	p.removeDeadCode()
}

func (n *inference) isCastConstant(v ir.Value) bool {
	return v.IsConst() && n.m.Const(v).Kind == ir.ConstExpr && n.m.Const(v).Type == ir.Ptr
}

// origin returns the space of a flat pointer that is not computed from others. The host can only make
// pointers to global memory, so that is where a kernel's arguments and the pointers in constant memory point.
func (n *inference) origin(v ir.Value, in *ir.Inst) uint8 {
	switch in.Op {
	case ir.AddrSpaceCast:
		return worthKnowing(n.spaceOf(n.f.Args(in)[0]))
	case ir.Param:
		if n.f.IsKernel() && !n.f.Params[v-1].Attrs.Has(ir.ByRef) {
			return ir.GlobalSpace
		}
	case ir.Load:
		if n.spaceOf(n.f.Args(in)[0]) == ir.ConstantSpace {
			return ir.GlobalSpace
		}
	}
	return ir.FlatSpace
}

func (n *inference) space(v ir.Value) uint8 {
	if v.IsLocal() {
		return n.spaces[v]
	}
	switch c := n.m.Const(v); {
	case c.Type != ir.Ptr:
	case c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison:
		return anySpace
	case c.Kind == ir.ConstZero:
		return ir.GlobalSpace
	case c.Kind == ir.ConstExpr && c.Op == ir.AddrSpaceCast:
		return worthKnowing(n.spaceOf(n.m.ConstArgs(c)[0]))
	case c.Kind == ir.ConstExpr && c.Op == ir.GetElementPtr:
		return n.offsetSpace(n.m.ConstArgs(c)[0])
	}
	return ir.FlatSpace
}

// offsetSpace is space for the base of a getelementptr. An offset from null may be any address.
func (n *inference) offsetSpace(base ir.Value) uint8 {
	if base.IsConst() && n.m.Const(base).Kind != ir.ConstExpr {
		return ir.FlatSpace
	}
	return n.space(base)
}

// eachSource calls visit with the place of each pointer that an instruction derives its own from.
func (n *inference) eachSource(in *ir.Inst, visit func(*ir.Value)) {
	args := n.f.Args(in)
	switch in.Op {
	case ir.GetElementPtr:
		visit(&args[0])
	case ir.Select:
		visit(&args[1])
		visit(&args[2])
	default:
		for i := 0; i < len(args); i += 2 {
			visit(&args[i])
		}
	}
}

func (n *inference) solve(derived []ir.Value) {
	var users graph.Lists
	var work []ir.Value
	lower := func(v ir.Value, space uint8) {
		if old := n.spaces[v]; space != anySpace && old != space && old != ir.FlatSpace {
			if old != anySpace {
				space = ir.FlatSpace
			}
			n.spaces[v], work = space, append(work, v)
		}
	}
	propagate := func() {
		for len(work) > 0 {
			v := work[len(work)-1]
			work = work[:len(work)-1]
			for _, user := range users.Of(int32(v)) {
				lower(ir.Value(user), n.spaces[v])
			}
		}
	}
	users.Reset(len(n.spaces))
	for _, v := range derived {
		in := n.f.Inst(v)
		n.eachSource(in, func(source *ir.Value) {
			if source.IsLocal() {
				users.Add(int32(*source), int32(v))
			}
			if in.Op == ir.GetElementPtr {
				lower(v, n.offsetSpace(*source))
			} else {
				lower(v, n.space(*source))
			}
		})
	}
	users.Finish()
	propagate()
	for _, v := range derived {
		if n.spaces[v] == anySpace {
			lower(v, ir.FlatSpace)
		}
	}
	propagate()
}

func (n *inference) isRetyped(v ir.Value) bool {
	return v.IsLocal() && n.spaces[v] != ir.FlatSpace && n.f.Inst(v).Type != ir.Ptr
}

func (n *inference) companion(v ir.Value, t ir.Type) ir.Value {
	if n.companions[v] == ir.None {
		n.pos, n.dbg = n.f.Inst(v).Pos, n.f.Inst(v).Dbg
		n.companions[v] = n.create(ir.Inst{Op: ir.AddrSpaceCast, Type: t}, v)
	}
	return n.companions[v]
}

// narrow returns a flat pointer as a pointer into the space that it is known to point into.
func (n *inference) narrow(v ir.Value, space uint8) ir.Value {
	t := ir.Ptr + ir.Type(space)
	switch {
	case n.isRetyped(v):
		return v
	case v.IsLocal() && n.f.Inst(v).Op == ir.AddrSpaceCast:
		return n.f.Args(n.f.Inst(v))[0]
	case v.IsLocal():
		return n.companion(v, t)
	}
	c := *n.m.Const(v)
	switch args := n.m.ConstArgs(&c); {
	case c.Kind == ir.ConstZero:
		return n.m.Zero(t)
	case c.Kind != ir.ConstExpr:
		return n.m.Undef(t)
	case c.Op == ir.AddrSpaceCast:
		return args[0]
	default:
		c.Type = t
		return n.m.AddConst(c, append([]ir.Value{n.narrow(args[0], space)}, args[1:]...)...)
	}
}

func (n *inference) retype(derived []ir.Value) {
	for _, v := range derived {
		n.f.Inst(v).Type += ir.Type(n.spaces[v])
	}
	var args []ir.Value
	for _, block := range n.f.Blocks {
		for _, v := range block.Insts {
			in := *n.f.Inst(v)
			args = append(args[:0], n.f.Args(&in)...)
			for i, arg := range args {
				if space := n.wantedSpace(v, &in, args, i); space != ir.FlatSpace {
					arg = n.narrow(arg, space)
				} else if n.isRetyped(arg) {
					arg = n.companion(arg, ir.Ptr)
				}
				n.f.Args(&in)[i] = arg
			}
		}
	}
}

// wantedSpace returns the space that an instruction is to take operand i in, or FlatSpace to leave it.
func (n *inference) wantedSpace(v ir.Value, in *ir.Inst, args []ir.Value, i int) uint8 {
	if args[i].IsBlock() {
		return ir.FlatSpace
	}
	space := n.space(args[i])
	writes := in.Op != ir.Load
	switch {
	case space == ir.FlatSpace:
		return ir.FlatSpace
	case n.isRetyped(v):
		return n.spaces[v]
	case space == anySpace:
		return ir.FlatSpace
	case in.Op == ir.ICmp && n.space(args[1-i]) == space && in.Pred <= ir.IntULE:
		return space
	case in.Op >= ir.Load && in.Op <= ir.CmpXchg && i == pointerOperand(in.Op):
	case in.Op == ir.Call && n.roleOf(n.f.Callee(in)) == blockCopy:
		writes = i == 1
	default:
		return ir.FlatSpace
	}
	if writes && space == ir.ConstantSpace {
		return ir.FlatSpace
	}
	return space
}

func (n *inference) placeCompanions() {
	var pending []ir.Value
	for i := range n.f.Params {
		if cast := n.companions[ir.ParamValue(i)]; cast != ir.None {
			pending = append(pending, cast)
		}
	}
	n.rewrite(func(v ir.Value, in ir.Inst, args []ir.Value) {
		if in.Op != ir.Phi {
			for _, cast := range pending {
				n.place(cast)
			}
			pending = pending[:0]
		}
		if cast := n.companions[v]; cast != ir.None {
			pending = append(pending, cast)
		}
		// A cast back to where the pointer came from.
		if in.Op == ir.AddrSpaceCast && args[0].IsLocal() && n.f.Inst(args[0]).Op == ir.AddrSpaceCast && n.spaceOf(args[0]) == ir.FlatSpace {
			if source := n.f.Args(n.f.Inst(args[0]))[0]; n.f.TypeOf(source) == in.Type {
				n.replace(v, source)
			}
		}
	})
}
