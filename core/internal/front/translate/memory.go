package translate

import (
	"math/bits"
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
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
			from.offset += p.walkIndices(elem, args[1:], func(ir.Value, int64) { constant = false })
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

// walkIndices returns the constant part of a getelementptr, and visits each other index with its stride.
func (p *Pass) walkIndices(t ir.Type, indices []ir.Value, visit func(index ir.Value, stride int64)) (offset int64) {
	for i, index := range indices {
		if i > 0 && p.module.Kind(t) == ir.StructKind {
			field := *p.module.Const(index)
			if p.module.Kind(field.Type) == ir.VectorKind {
				field = p.module.Element(&field, 0)
			}
			member, at := p.module.Member(t, field.Bits)
			t, offset = member, offset+int64(at)
			continue
		}
		if i > 0 {
			t = p.module.Type(t).Elem
		}
		if n, ok := p.module.SignedValue(index); ok {
			offset += n * int64(p.module.SizeOf(t))
		} else {
			visit(index, int64(p.module.SizeOf(t)))
		}
	}
	return offset
}

func (p *Pass) elementAddress(in *ir.Inst, args []ir.Value) mir.Reg {
	t := p.typeOf(in.Type)
	width := t.Elem().Bits()
	if width > 64 {
		p.unsupported("getelementptr on a buffer pointer")
	}
	var flags, scaling mir.Flags
	if in.Flags&ir.NUW != 0 {
		flags, scaling = mir.NoUnsignedWrap, mir.NoUnsignedWrap
	}
	if in.Flags&ir.NUSW != 0 {
		scaling |= mir.NoSignedWrap
	}
	address := p.broadcast(t.Lanes(), p.reg(args[0]))
	offset := p.walkIndices(in.Elem, args[1:], func(index ir.Value, stride int64) {
		step := p.resize(isa.G_SEXT, width, p.broadcast(t.Lanes(), p.reg(index)))
		switch {
		case stride == 1:
		case bits.OnesCount64(uint64(stride)) == 1 && !t.IsVector():
			amount := p.Constant(mir.S32, int64(bits.TrailingZeros64(uint64(stride))))
			step = p.flag(p.same(isa.G_SHL, step, amount), scaling)
		default:
			step = p.flag(p.with(isa.G_MUL, step, stride), scaling)
		}
		address = p.flag(p.same(isa.G_PTR_ADD, address, step), flags)
	})
	if offset == 0 {
		return address
	}
	// The constant goes last, so the address before it is in bounds only if it is the only step.
	if in.Flags&ir.InBounds != 0 && len(args) == 2 {
		flags |= mir.InBounds
	}
	return p.flag(p.same(isa.G_PTR_ADD, address, p.splat(withElem(t, width), offset)), flags)
}

// past returns the address of a member of the object at an address.
func (p *Pass) past(address mir.Reg, offset int) mir.Reg {
	if offset == 0 {
		return address
	}
	step := p.Constant(mir.Scalar(p.F.TypeOf(address).Bits()), int64(offset))
	return p.flag(p.same(isa.G_PTR_ADD, address, step), mir.NoUnsignedWrap|mir.InBounds)
}

func (p *Pass) alloca(v ir.Value, in *ir.Inst, count ir.Value) {
	t, size := p.typeOf(in.Type), p.module.SizeOf(in.Elem)
	if t.Space() != target.PrivateSpace {
		p.unsupported("an alloca outside address space 5")
	}
	n, fixed := p.module.IntValue(count)
	if !fixed || in.Block != 0 {
		bytes := p.with(isa.G_MUL, p.resize(isa.G_ZEXT, 32, p.reg(count)), int64(size))
		// The lanes share one stack pointer, so each gets as much as the greediest asks for.
		largest := mir.Indexed(mir.KindIntrinsic, p.F.Intern("amdgcn.wave.reduce.umax"), 0)
		bytes = p.ValueOf(isa.G_INTRINSIC_CONVERGENT, mir.S32, largest, mir.Use(bytes), mir.Imm(0))
		p.F.Usage.DynamicStack = true
		p.define(v, p.ValueOf(isa.G_DYN_STACKALLOC, t, mir.Use(bytes), mir.Imm(int64(in.Align()))))
		return
	}
	if high, total := bits.Mul64(n, size); high != 0 || total > uint64(p.t.MaxScratch()) {
		diag.Fail(p.Pos, "this alloca is over the limit of %d bytes of scratch on %s", p.t.MaxScratch(), p.t.Name)
	}
	object := p.F.NewFrameObject(mir.FrameObject{Size: uint32(n * size), Align: uint32(max(4, in.Align()))})
	p.define(v, p.ValueOf(isa.G_FRAME_INDEX, t, object))
	p.values[v].place = place{mir.StackObject, uint32(object.Index()), v, 0}
}

var orderings = [...]mir.Ordering{mir.NotAtomic, mir.Unordered, mir.Monotonic, mir.Acquire, mir.Release, mir.AcqRel, mir.SeqCst}

var scopes = [...]mir.Scope{
	ir.SystemScope: mir.ScopeSystem, ir.AgentScope: mir.ScopeAgent, ir.ClusterScope: mir.ScopeAgent,
	ir.WorkgroupScope: mir.ScopeWorkgroup, ir.WavefrontScope: mir.ScopeWavefront,
	ir.SingleThreadScope: mir.ScopeSingleThread,
}

func synchronization(in *ir.Inst) mir.Mem {
	m := mir.Mem{Ordering: orderings[in.Ordering], Failure: orderings[in.FailureOrdering], Scope: scopes[in.Scope.Level()]}
	if in.Scope&ir.OneAddressSpace != 0 {
		m.Flags = mir.MemOneSpace
	}
	return m
}

// access describes an instruction's access through a pointer, without its size.
func (p *Pass) access(in *ir.Inst, pointer ir.Value, flags mir.MemFlags) mir.Mem {
	m, at := synchronization(in), p.placeOf(pointer)
	m.Flags |= flags
	m.Align, m.Space = uint32(min(in.Align(), 1<<30)), uint8(p.space(p.module.AddrSpace(p.fn.TypeOf(pointer))))
	m.ObjectKind, m.Object, m.Base, m.Offset = at.kind, at.object, uint32(at.base), at.offset
	if at.base == ir.None {
		m.Base = uint32(pointer)
	}
	if in.Flags&ir.Volatile != 0 {
		m.Flags |= mir.MemVolatile
	}
	if at.kind == mir.GlobalObject && p.module.Globals[at.object].Constant && flags == mir.MemLoad {
		m.Flags |= mir.MemInvariant
	}
	if in.Attachments == 0 {
		return m
	}
	attached := func(kind ir.MDKind) uint32 { return uint32(p.module.Attached(in.Attachments, kind)) }
	m.TBAA, m.AliasScopes, m.NoAlias = attached(ir.MDTBAA), attached(ir.MDAliasScope), attached(ir.MDNoAlias)
	for _, mark := range [...]struct {
		kind ir.MDKind
		flag mir.MemFlags
	}{{ir.MDInvariantLoad, mir.MemInvariant}, {ir.MDNonTemporal, mir.MemNonTemporal}, {ir.MDNoClobber, mir.MemNoClobber}} {
		if attached(mark.kind) != 0 {
			m.Flags |= mark.flag
		}
	}
	return m
}

func byteSize(t mir.Type) int { return (t.Bits() + 7) / 8 }

func (p *Pass) loadFrom(t mir.Type, address mir.Reg, offset int, m *mir.Mem) mir.Reg {
	r := p.Value(isa.G_LOAD, t, p.past(address, offset))
	p.F.DefOf(r).Mem = p.F.MemPart(m, offset, byteSize(t))
	return r
}

func (p *Pass) storeTo(x, address mir.Reg, offset int, m *mir.Mem) {
	p.Emit(isa.G_STORE, mir.Use(x), mir.Use(p.past(address, offset))).Mem = p.F.MemPart(m, offset, byteSize(p.F.TypeOf(x)))
}

// loadInvariant reads what the runtime has put in constant memory. Align is that of the base.
func (p *Pass) loadInvariant(t mir.Type, base mir.Reg, offset int, align uint32) mir.Reg {
	const flags = mir.MemLoad | mir.MemInvariant | mir.MemDereferenceable
	return p.loadFrom(t, base, offset, &mir.Mem{Align: align, Flags: flags, Space: target.ConstantSpace})
}

func (p *Pass) address(pointer ir.Value) mir.Reg {
	r := p.reg(pointer)
	if p.F.TypeOf(r).Bits() > 64 {
		p.unsupported("a plain access through a buffer pointer")
	}
	if p.F.TypeOf(r).Space() == target.Constant32Space {
		return p.changeSpace(pointerTo(target.ConstantSpace), r)
	}
	return r
}

func (p *Pass) load(v ir.Value, in *ir.Inst, pointer ir.Value) {
	address, m := p.address(pointer), p.access(in, pointer, mir.MemLoad)
	m.Space = uint8(p.F.TypeOf(address).Space())
	first := len(p.leaves)
	p.eachLeaf(in.Type, 0, func(leaf ir.Type, offset uint64) {
		p.leaves = append(p.leaves, p.loadFrom(p.typeOf(leaf), address, int(offset), &m))
	})
	p.values[v].first, p.values[v].count = int32(first), int32(len(p.leaves)-first)
	if ranges := p.module.Tuple(p.module.Attached(in.Attachments, ir.MDRange)); len(ranges) == 2 {
		p.leaves[first] = p.within(p.leaves[first], p.module.NodeValue(ranges[0]), p.module.NodeValue(ranges[1]))
	}
}

// within tells later passes of the high bits that a range leaves clear.
func (p *Pass) within(x mir.Reg, from, to ir.Value) mir.Reg {
	low, _ := p.module.IntValue(from)
	high, known := p.module.IntValue(to)
	if t := p.F.TypeOf(x); !known || high <= low || !t.IsScalar() || t.Bits() > 64 {
		return x
	}
	return p.atMost(x, high-1)
}

func (p *Pass) atMost(x mir.Reg, most uint64) mir.Reg {
	t := p.F.TypeOf(x)
	switch {
	case most == 0:
		return p.Constant(t, 0)
	case bits.Len64(most) >= t.Bits():
		return x
	}
	return p.ValueOf(isa.G_ASSERT_ZEXT, t, mir.Use(x), mir.Imm(int64(bits.Len64(most))))
}

func (p *Pass) store(in *ir.Inst, value, pointer ir.Value) {
	address, m, regs := p.address(pointer), p.access(in, pointer, mir.MemStore), p.regs(value)
	p.eachLeaf(p.fn.TypeOf(value), 0, func(_ ir.Type, offset uint64) {
		p.storeTo(regs[0], address, int(offset), &m)
		regs = regs[1:]
	})
}

var atomicOpcodes = [...]isa.Op{
	ir.RMWXchg: isa.G_ATOMICRMW_XCHG, ir.RMWAdd: isa.G_ATOMICRMW_ADD, ir.RMWSub: isa.G_ATOMICRMW_SUB,
	ir.RMWAnd: isa.G_ATOMICRMW_AND, ir.RMWOr: isa.G_ATOMICRMW_OR, ir.RMWXor: isa.G_ATOMICRMW_XOR,
	ir.RMWMax: isa.G_ATOMICRMW_MAX, ir.RMWMin: isa.G_ATOMICRMW_MIN,
	ir.RMWUMax: isa.G_ATOMICRMW_UMAX, ir.RMWUMin: isa.G_ATOMICRMW_UMIN,
	ir.RMWUIncWrap: isa.G_ATOMICRMW_UINC_WRAP, ir.RMWUDecWrap: isa.G_ATOMICRMW_UDEC_WRAP,
	ir.RMWUSubCond: isa.G_ATOMICRMW_USUB_COND, ir.RMWUSubSat: isa.G_ATOMICRMW_USUB_SAT,
	ir.RMWFAdd: isa.G_ATOMICRMW_FADD, ir.RMWFMax: isa.G_ATOMICRMW_FMAX, ir.RMWFMin: isa.G_ATOMICRMW_FMIN,
	ir.RMWFMinimumNum: 0,
}

func (p *Pass) atomic(v ir.Value, in *ir.Inst, args []ir.Value) {
	address, x := p.address(args[0]), p.reg(args[1])
	t, m := p.F.TypeOf(x), p.access(in, args[0], mir.MemLoad|mir.MemStore)
	m.Size = uint32(byteSize(t))
	if in.Op == ir.CmpXchg {
		old := p.Value(isa.G_ATOMIC_CMPXCHG, t, address, x, p.reg(args[2]))
		p.F.DefOf(old).Mem = p.F.NewMem(m)
		p.define(v, old, p.compare(mir.EQ, old, x))
		return
	}
	if atomicOpcodes[in.RMW] == 0 {
		p.unsupported("this atomicrmw operation")
	}
	old := p.Value(atomicOpcodes[in.RMW], t, address, x)
	p.F.DefOf(old).Mem = p.F.NewMem(m)
	if p.module.Scalar(in.Type) == ir.BFloat {
		p.flag(old, mir.BFloat)
	}
	p.define(v, old)
}

func (p *Pass) fence(in *ir.Inst) {
	m := synchronization(in)
	m.Flags |= p.fencedSpaces(p.module.Attached(in.Attachments, ir.MDMMRA))
	p.Emit(isa.G_FENCE, mir.Imm(int64(m.Ordering)), mir.Imm(int64(m.Scope))).Mem = p.F.NewMem(m)
}

// fencedSpaces reads the annotations that limit a fence to some memory: one pair of strings, or a list of them.
func (p *Pass) fencedSpaces(annotations ir.MD) mir.MemFlags {
	const neither = mir.MemNoLDS | mir.MemNoGlobal
	excluded := neither
	for _, md := range append([]ir.MD{annotations}, p.module.Tuple(annotations)...) {
		pair := p.module.Tuple(md)
		if len(pair) != 2 || p.module.NodeText(pair[0]) != "amdgpu-synchronize-as" && p.module.NodeText(pair[0]) != "amdgpu-as" {
			continue
		}
		switch p.module.NodeText(pair[1]) {
		case "local":
			excluded &^= mir.MemNoLDS
		case "global":
			excluded &^= mir.MemNoGlobal
		}
	}
	if excluded == neither {
		return 0
	}
	return excluded
}
