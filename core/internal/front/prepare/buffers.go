package prepare

import "github.com/gfxc/gfxc/core/internal/ir"

// bufferAccess is a load, a store or an atomic through a fat pointer.
type bufferAccess struct {
	*preparer
	in *ir.Inst
	at fatParts
}

// volatileAccess is the bit of a buffer intrinsic's last operand that makes it bypass the caches.
const volatileAccess = 1 << 31

var bufferAtomics = [...]string{
	ir.RMWXchg: "swap", ir.RMWAdd: "add", ir.RMWSub: "sub", ir.RMWAnd: "and", ir.RMWOr: "or", ir.RMWXor: "xor",
	ir.RMWMax: "smax", ir.RMWMin: "smin", ir.RMWUMax: "umax", ir.RMWUMin: "umin", ir.RMWUIncWrap: "inc", ir.RMWUDecWrap: "dec",
	ir.RMWUSubCond: "cond.sub.u32", ir.RMWUSubSat: "sub.clamp.u32", ir.RMWFAdd: "fadd", ir.RMWFMax: "fmax", ir.RMWFMin: "fmin",
}

// expand puts fences around the intrinsics, which have no ordering of their own.
func (b bufferAccess) expand(args []ir.Value) (result ir.Value) {
	in := b.in
	if in.Ordering >= ir.Release {
		b.fence(ir.Release, in.Scope)
	}
	switch in.Op {
	case ir.Load:
		result = b.read(in.Type, 0)
	case ir.Store:
		b.write(args[0], 0)
		result = b.m.Poison(ir.Void)
	case ir.AtomicRMW:
		t := in.Type
		if !in.RMW.IsFloat() {
			t = b.m.IntType(b.m.Bits(t))
		}
		result = b.reinterpret(b.call("atomic."+bufferAtomics[in.RMW], t, 0, b.reinterpret(args[1], t)), in.Type)
	default:
		result = b.compareAndSwap(args[1], args[2])
	}
	if in.Ordering >= ir.Acquire && in.Ordering != ir.Release || in.FailureOrdering >= ir.Acquire {
		b.fence(ir.Acquire, in.Scope)
	}
	return result
}

func (b bufferAccess) compareAndSwap(expected, desired ir.Value) ir.Value {
	t := b.f.TypeOf(expected)
	word := b.m.IntType(b.m.Bits(t))
	guess := b.reinterpret(expected, word)
	old := b.call("atomic.cmpswap", word, 0, b.reinterpret(desired, word), guess)
	return b.exchangeResult(b.in.Type, b.reinterpret(old, t), b.compare(ir.IntEQ, old, guess))
}

func (b bufferAccess) call(name string, result ir.Type, offset uint64, data ...ir.Value) ir.Value {
	at, policy := b.at.offset, uint64(0)
	if offset != 0 {
		at = b.emit(ir.Inst{Op: ir.Add, Type: ir.I32, Flags: ir.NUW}, at, b.i32(offset))
	}
	if b.in.Op <= ir.Store && !b.in.IsSimple() {
		policy = volatileAccess
	}
	v := b.intrinsic("amdgcn.raw.ptr.buffer."+name, result, append(data, b.at.resource, at, b.i32(0), b.i32(policy))...)
	b.f.Inst(v).Attachments = b.in.Attachments
	return v
}

// units returns the vector type that a value at an offset is moved as, and the most elements of one access.
func (b bufferAccess) units(t ir.Type, offset uint64) (units ir.Type, most uint64) {
	size := b.m.StoreSize(t)
	width := b.widestAccess(ir.BufferFatSpace, 1<<log2(b.in.Align()|offset))
	grain := uint64(1) << log2(size|width|4)
	units = b.m.VectorType(b.m.IntType(8*uint32(grain)), int(size/grain))
	if grain == 4 {
		return units, 4
	}
	return units, 1
}

func (b bufferAccess) pieceType(unit ir.Type, n uint64) ir.Type {
	if n == 1 {
		return unit
	}
	return b.m.VectorType(unit, int(n))
}

func (b bufferAccess) read(t ir.Type, offset uint64) ir.Value {
	if b.m.IsAggregate(t) {
		return b.buildAggregate(t, func(member ir.Type, at uint64) ir.Value { return b.read(member, offset+at) })
	}
	units, most := b.units(t, offset)
	unit, count := b.m.Scalar(units), b.m.Type(units).Len
	if count <= most {
		return b.reinterpret(b.call("load", b.pieceType(unit, count), offset), t)
	}
	v := b.m.Poison(units)
	for done := uint64(0); done < count; done += most {
		n := min(most, count-done)
		piece := b.call("load", b.pieceType(unit, n), offset+done*b.m.SizeOf(unit))
		for i := range n {
			element := piece
			if n > 1 {
				element = b.op(ir.ExtractElement, unit, piece, b.i32(i))
			}
			v = b.op(ir.InsertElement, units, v, element, b.i32(done+i))
		}
	}
	return b.reinterpret(v, t)
}

func (b bufferAccess) write(v ir.Value, offset uint64) {
	t := b.f.TypeOf(v)
	if b.m.IsAggregate(t) {
		b.eachMember(v, func(member ir.Value, at uint64) { b.write(member, offset+at) })
		return
	}
	units, most := b.units(t, offset)
	unit, count := b.m.Scalar(units), b.m.Type(units).Len
	if count <= most {
		b.call("store", ir.Void, offset, b.reinterpret(v, b.pieceType(unit, count)))
		return
	}
	v = b.reinterpret(v, units)
	for done := uint64(0); done < count; done += most {
		n := min(most, count-done)
		piece := b.m.Poison(b.pieceType(unit, n))
		for i := range n {
			if element := b.op(ir.ExtractElement, unit, v, b.i32(done+i)); n == 1 {
				piece = element
			} else {
				piece = b.op(ir.InsertElement, b.f.TypeOf(piece), piece, element, b.i32(i))
			}
		}
		b.call("store", ir.Void, offset+done*b.m.SizeOf(unit), piece)
	}
}
