package prepare

import (
	"sort"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// split makes the variables of each part, and rewrites the accesses to use them.
func (s *promotion) split() {
	for _, o := range s.objects {
		s.pos, s.dbg = s.f.Inst(o.alloca).Pos, 0
		for i := range o.parts {
			s.makeVariables(o, &o.parts[i])
		}
	}
	// The index of a getelementptr may be needed in a block that is rewritten before its own, so each
	// gets its value number now and its computation later.
	for v := range s.addresses {
		if at := &s.addresses[v]; at.object != nil && !at.object.escapes && at.index != ir.None {
			at.index = s.placeholder(ir.I32)
		}
	}
	s.rewrite(s.splitInst)
}

func (s *promotion) makeVariables(o *object, pt *part) {
	t, n := pt.typ, pt.size/pt.grain
	if o.strides != 0 {
		t, n = s.m.VectorType(t, int(n)), 1
	}
	for range n {
		pt.variables = append(pt.variables, s.newAlloca(t, 1))
	}
	s.variables = append(s.variables, pt.variables...)
}

func (s *promotion) promotedAddress(pointer ir.Value) (address, bool) {
	at := s.addressOf(pointer)
	return at, at.object != nil && !at.object.escapes
}

func (s *promotion) splitInst(v ir.Value, in ir.Inst, args []ir.Value) {
	switch in.Op {
	case ir.Load:
		if at, ok := s.promotedAddress(args[0]); ok {
			s.replace(v, s.read(at, in.Type))
		}
	case ir.Store:
		if at, ok := s.promotedAddress(args[1]); ok {
			s.write(at, args[0])
			s.remove(v)
		}
	case ir.GetElementPtr, ir.AddrSpaceCast:
		if at, ok := s.promotedAddress(v); ok && at.index != ir.None && len(at.object.parts) > 0 {
			s.replace(at.index, s.sumIndices(&in, args, at.object.parts[0].grain))
		}
	}
}

func (s *promotion) sumIndices(in *ir.Inst, args []ir.Value, grain uint64) ir.Value {
	sum := s.addressOf(args[0]).index
	s.m.WalkIndices(in.Elem, args[1:], func(index ir.Value, stride uint64) {
		term := s.resize(index, ir.I32, ir.SExt)
		if stride != grain {
			term = s.withConstant(ir.Mul, term, stride/grain)
		}
		if sum != ir.None {
			term = s.binary(ir.Add, sum, term)
		}
		sum = term
	})
	return sum
}

// partAt returns the part that holds an address, and the address's constant offset in grains.
func (s *promotion) partAt(at address) (*part, uint64) {
	parts := at.object.parts
	if at.object.strides == 0 {
		parts = parts[sort.Search(len(parts), func(i int) bool { return parts[i].offset > at.offset })-1:]
	}
	return &parts[0], (at.offset - parts[0].offset) / parts[0].grain
}

func (s *promotion) elementIndex(at address, n uint64) ir.Value {
	switch {
	case at.index == ir.None:
		return s.i32(n)
	case n == 0:
		return at.index
	}
	return s.withConstant(ir.Add, at.index, n)
}

func (s *promotion) loadVariable(variable ir.Value) ir.Value {
	return s.load(s.f.Inst(variable).Elem, variable, 1)
}

func (s *promotion) readGrain(at address, pt *part, n uint64) ir.Value {
	if at.object.strides == 0 {
		return s.loadVariable(pt.variables[n])
	}
	return s.op(ir.ExtractElement, pt.typ, s.loadVariable(pt.variables[0]), s.elementIndex(at, n))
}

func (s *promotion) writeGrain(at address, pt *part, n uint64, v ir.Value) {
	if at.object.strides == 0 {
		s.store(v, pt.variables[n], 1)
		return
	}
	old := s.loadVariable(pt.variables[0])
	s.store(s.op(ir.InsertElement, s.f.TypeOf(old), old, v, s.elementIndex(at, n)), pt.variables[0], 1)
}

func (s *promotion) read(at address, t ir.Type) ir.Value {
	size := s.m.StoreSize(t)
	if size == 0 {
		return s.m.Undef(t)
	}
	if s.m.IsAggregate(t) {
		return s.buildAggregate(t, func(member ir.Type, offset uint64) ir.Value { return s.read(at.plus(offset), member) })
	}
	pt, first := s.partAt(at)
	if size == pt.grain {
		return s.reinterpret(s.readGrain(at, pt, first), t)
	}
	grains := s.m.VectorType(pt.typ, int(size/pt.grain))
	v := s.m.Undef(grains)
	for i := range size / pt.grain {
		v = s.op(ir.InsertElement, grains, v, s.readGrain(at, pt, first+i), s.i32(i))
	}
	return s.reinterpret(v, t)
}

func (s *promotion) write(at address, v ir.Value) {
	t := s.f.TypeOf(v)
	size := s.m.StoreSize(t)
	if size == 0 {
		return
	}
	if s.m.IsAggregate(t) {
		s.eachMember(v, func(member ir.Value, offset uint64) { s.write(at.plus(offset), member) })
		return
	}
	pt, first := s.partAt(at)
	if size == pt.grain {
		s.writeGrain(at, pt, first, s.reinterpret(v, pt.typ))
		return
	}
	grains := s.reinterpret(v, s.m.VectorType(pt.typ, int(size/pt.grain)))
	for i := range size / pt.grain {
		s.writeGrain(at, pt, first+i, s.op(ir.ExtractElement, pt.typ, grains, s.i32(i)))
	}
}
