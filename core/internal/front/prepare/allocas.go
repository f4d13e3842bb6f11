package prepare

import (
	"cmp"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/sorting"
	"github.com/gfxc/gfxc/core/internal/target"
)

const (
	// largestPromoted is the bytes of the largest alloca that becomes values.
	largestPromoted = 1024
	// An array that is indexed by a variable becomes one vector, if it has at most so many elements and dwords.
	mostVectorElements, mostVectorDwords = 32, 32
)

// object is an alloca that may be promoted.
type object struct {
	alloca   ir.Value
	size     uint64
	escapes  bool
	accesses []access
	// strides is the "or" of the steps of all variable indices, and so zero if there is none.
	strides uint64
	parts   []part
}

// access is the bytes that a scalar or a vector is loaded from or stored to.
type access struct {
	offset, size uint64
	typ          ir.Type
}

// part is a run of an object that no access crosses the ends of. It is held in variables of grain bytes
// each or, if the object is indexed, in one vector with elements of that size.
type part struct {
	offset, size, grain uint64
	typ                 ir.Type
	variables           []ir.Value
}

// address says that a pointer is at a known offset from an object, plus perhaps variable indices.
type address struct {
	object *object
	offset uint64
	// index is the sum of the variable indices in grains. During the analysis it only says that there are some.
	index ir.Value
}

func (a address) plus(bytes uint64) address { return address{a.object, a.offset + bytes, a.index} }

// promotion is scalar replacement: it cuts allocas into variables that are only loaded and stored whole.
type promotion struct {
	*preparer
	objects   []*object
	addresses []address
	variables []ir.Value
}

// promoteAllocas turns the allocas of the open function that do not escape into SSA values. It reports
// whether there were any.
func (p *preparer) promoteAllocas() (changed bool) {
	// An alloca whose address was held in another can go in the next round.
	const mostRounds = 4
	for range mostRounds {
		s := promotion{preparer: p, addresses: make([]address, len(p.f.Insts))}
		promoted := s.analyze()
		if promoted == 0 {
			break
		}
		changed = true
		s.split()
		p.buildSSA(s.variables)
		if promoted == len(s.objects) {
			break
		}
	}
	return changed
}

func (s *promotion) addressOf(v ir.Value) address {
	if !v.IsLocal() || int(v) >= len(s.addresses) {
		return address{}
	}
	return s.addresses[v]
}

// analyze returns how many objects are to be promoted.
func (s *promotion) analyze() (promoted int) {
	f := s.f
	for _, v := range f.Blocks[0].Insts {
		if in := f.Inst(v); in.Op == ir.Alloca && isStatic(f, in) {
			count, _ := s.m.IntValue(f.Args(in)[0])
			if size := s.m.SizeOf(in.Elem); count <= largestPromoted && size <= largestPromoted && count*size <= largestPromoted {
				s.addresses[v].object = &object{alloca: v, size: count * size}
				s.objects = append(s.objects, s.addresses[v].object)
			}
		}
	}
	if len(s.objects) == 0 {
		return 0
	}
	f.FillGraph(&s.flow)
	for _, b := range s.flow.RPO {
		for _, v := range f.Blocks[b].Insts {
			s.follow(v, f.Inst(v))
		}
	}
	eachInst(f, ir.Phi, func(in *ir.Inst) { s.escape(f.Args(in)) })
	budget := s.vectorBudget()
	for _, o := range s.objects {
		if o.escapes = o.escapes || !s.partition(o, &budget); !o.escapes {
			promoted++
		}
	}
	return promoted
}

// vectorBudget returns the bytes of indexed arrays that a lane keeps in registers: a quarter of those it can have.
func (s *promotion) vectorBudget() uint64 {
	if !s.f.IsEntry() {
		return 4 * mostVectorDwords
	}
	if s.t.Has(target.Wave32) {
		return 256
	}
	return 128
}

func (s *promotion) escape(values []ir.Value) {
	for _, v := range values {
		if o := s.addressOf(v).object; o != nil {
			o.escapes = true
		}
	}
}

func (s *promotion) follow(v ir.Value, in *ir.Inst) {
	args := s.f.Args(in)
	switch {
	case in.Op == ir.Load && in.IsSimple():
		s.record(s.addressOf(args[0]), in.Type)
	case in.Op == ir.Store && in.IsSimple():
		s.record(s.addressOf(args[1]), s.f.TypeOf(args[0]))
		s.escape(args[:1])
	case in.Op == ir.AddrSpaceCast && (in.Type == ir.Ptr || in.Type == ir.Ptr+ir.PrivateSpace):
		s.addresses[v] = s.addressOf(args[0])
	case in.Op == ir.GetElementPtr && s.m.Kind(in.Type) == ir.PointerKind:
		if at := s.addressOf(args[0]); at.object != nil {
			at.offset += s.m.WalkIndices(in.Elem, args[1:], func(index ir.Value, stride uint64) {
				at.index = index
				at.object.strides |= stride
			})
			s.addresses[v] = at
		}
	default:
		s.escape(args)
	}
}

func (s *promotion) record(at address, t ir.Type) {
	o, size := at.object, s.m.StoreSize(t)
	switch {
	case o == nil || o.escapes || size == 0:
	case size > o.size || at.index == ir.None && at.offset > o.size-size:
		o.escapes = true
	case s.m.IsAggregate(t):
		for i := range s.m.Type(t).Len {
			member, offset := s.m.Member(t, i)
			s.record(at.plus(offset), member)
		}
	default:
		o.accesses = append(o.accesses, access{at.offset, size, t})
	}
}

// partition chooses the parts of an object. It reports false if the object is better left in memory.
func (s *promotion) partition(o *object, budget *uint64) bool {
	if len(o.accesses) == 0 {
		return true
	}
	if o.strides != 0 {
		whole := s.grained(0, o.size, o.accesses, o.strides|o.size)
		if o.size > min(*budget, 4*mostVectorDwords) || o.size/whole.grain > mostVectorElements {
			return false
		}
		*budget -= o.size
		o.parts = append(o.parts, whole)
		return true
	}
	sorting.Stable(o.accesses, func(a, b access) int { return cmp.Compare(a.offset, b.offset) })
	for rest := o.accesses; len(rest) > 0; {
		first := rest[0]
		n, end, alike := 1, first.offset+first.size, true
		for ; n < len(rest) && rest[n].offset < end; n++ {
			end = max(end, rest[n].offset+rest[n].size)
			alike = alike && rest[n].offset == first.offset && rest[n].size == first.size && s.m.Bits(rest[n].typ) == s.m.Bits(first.typ)
		}
		if alike {
			o.parts = append(o.parts, part{offset: first.offset, size: first.size, grain: first.size, typ: first.typ})
		} else {
			o.parts = append(o.parts, s.grained(first.offset, end-first.offset, rest[:n], 0))
		}
		rest = rest[n:]
	}
	return true
}

// grained returns a part whose grain is the largest that divides every access, and the given steps.
func (s *promotion) grained(offset, size uint64, accesses []access, steps uint64) part {
	const largestGrain = 8
	steps |= largestGrain
	for _, a := range accesses {
		steps |= (a.offset - offset) | a.size
	}
	grain := steps & -steps
	t := s.m.IntType(8 * uint32(grain))
	for _, a := range accesses {
		if s.m.Kind(a.typ) != ir.VectorKind && s.m.Bits(a.typ) == s.m.Bits(t) {
			t = a.typ
			break
		}
	}
	return part{offset: offset, size: size, grain: grain, typ: t}
}
