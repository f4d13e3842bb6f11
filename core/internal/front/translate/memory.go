package translate

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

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
	m.Align, m.Space = uint32(min(in.Align(), 1<<30)), uint8(spaceOf(p.module.AddrSpace(p.fn.TypeOf(pointer))))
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

// atomicOpcodes has the operations that prepare can leave as they are.
var atomicOpcodes = [...]isa.Op{
	ir.RMWXchg: isa.G_ATOMICRMW_XCHG, ir.RMWAdd: isa.G_ATOMICRMW_ADD, ir.RMWSub: isa.G_ATOMICRMW_SUB,
	ir.RMWAnd: isa.G_ATOMICRMW_AND, ir.RMWOr: isa.G_ATOMICRMW_OR, ir.RMWXor: isa.G_ATOMICRMW_XOR,
	ir.RMWMax: isa.G_ATOMICRMW_MAX, ir.RMWMin: isa.G_ATOMICRMW_MIN,
	ir.RMWUMax: isa.G_ATOMICRMW_UMAX, ir.RMWUMin: isa.G_ATOMICRMW_UMIN,
	ir.RMWUIncWrap: isa.G_ATOMICRMW_UINC_WRAP, ir.RMWUDecWrap: isa.G_ATOMICRMW_UDEC_WRAP,
	ir.RMWUSubCond: isa.G_ATOMICRMW_USUB_COND, ir.RMWUSubSat: isa.G_ATOMICRMW_USUB_SAT,
	ir.RMWFAdd: isa.G_ATOMICRMW_FADD, ir.RMWFMax: isa.G_ATOMICRMW_FMAX, ir.RMWFMin: isa.G_ATOMICRMW_FMIN,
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
