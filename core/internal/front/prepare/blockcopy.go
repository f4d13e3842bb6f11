package prepare

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

const (
	// longestRun is the most bytes that are copied without a loop. All are loaded before any is stored.
	longestRun = 256
	// accessesPerTurn is how far a loop over a known size is unrolled.
	accessesPerTurn = 4
)

// transfer is one memcpy, memmove or memset.
type transfer struct {
	*preparer
	call ir.Inst
	// from is None for a memset, whose fill is the byte repeated in an i32.
	to, from, fill     ir.Value
	toAlign, fromAlign uint64
	// width is the bytes of the widest access.
	width uint64
	flags ir.Flags
}

func (p *preparer) expandBlockCopy(v ir.Value, in ir.Inst, args []ir.Value) {
	callee := p.f.Callee(&in)
	if p.roleOf(callee) != blockCopy {
		return
	}
	c := p.newTransfer(&in, callee, args[1:])
	p.remove(v)
	size := args[3]
	if known, ok := p.m.IntValue(size); ok && known > ir.MaxBlockCopy {
		diag.Fail(in.Pos, "this %s of %d bytes is past the limit of %d", callee.Intrinsic, known, uint64(ir.MaxBlockCopy))
	} else if ok && known <= min(longestRun, 32*c.width) {
		c.run(p.i32(0), known, 0)
		return
	}
	size = p.resize(size, c.counterType(size), ir.ZExt)
	if callee.Intrinsic != "memmove" || !mayOverlap(p.spaceOf(c.to), p.spaceOf(c.from)) {
		c.forwards(size)
		return
	}
	p.ifElse(c.startsBelow(), func() ir.Value { return c.forwards(size) }, func() ir.Value { return c.backwards(size) })
}

func (p *preparer) newTransfer(call *ir.Inst, callee *ir.Function, args []ir.Value) *transfer {
	m, isSet := p.m, strings.HasPrefix(callee.Intrinsic, "memset")
	isPointer := func(v ir.Value) bool { return m.Kind(p.f.TypeOf(v)) == ir.PointerKind }
	requireSignature(len(args) == 4 && call.Type == ir.Void && isPointer(args[0]) && m.Kind(p.f.TypeOf(args[2])) == ir.IntKind &&
		(isSet && p.f.TypeOf(args[1]) == ir.I8 || !isSet && isPointer(args[1])), call, callee)
	site := m.CallSite(call.Site)
	c := &transfer{preparer: p, call: *call, to: args[0], toAlign: max(site.Arg(0).Align, p.knownAlign(args[0]))}
	if args[3] != ir.False {
		c.flags = ir.Volatile
	}
	c.width = p.widestAccess(p.spaceOf(c.to), c.toAlign)
	if isSet {
		c.fill = p.repeatByte(args[1])
	} else {
		c.from, c.fromAlign = args[1], max(site.Arg(1).Align, p.knownAlign(args[1]))
		c.width = min(c.width, p.widestAccess(p.spaceOf(c.from), c.fromAlign))
	}
	if m.Attached(call.Attachments, ir.MDTBAA) != 0 {
		c.call.Attachments = m.Attach(call.Attachments, ir.MDTBAA, 0)
	}
	return c
}

func (p *preparer) knownAlign(pointer ir.Value) uint64 {
	if g := p.m.GlobalOf(pointer); g != nil {
		return p.m.GlobalAlign(g)
	}
	if pointer.IsLocal() && p.f.Inst(pointer).Op == ir.Alloca {
		return p.f.Inst(pointer).Align()
	}
	return 1
}

func (p *preparer) repeatByte(b ir.Value) ir.Value {
	const ones = 0x01010101
	if n, ok := p.m.IntValue(b); ok {
		return p.i32(n * ones)
	}
	return p.withConstant(ir.Mul, p.op(ir.ZExt, ir.I32, b), ones)
}

// widestAccess avoids accesses that the legalizer would have to take apart into bytes and put together again.
func (p *preparer) widestAccess(space uint32, align uint64) uint64 {
	unaligned := p.t.Has(target.UnalignedAccessMode)
	switch space {
	case ir.LocalSpace, ir.RegionSpace:
		unaligned = unaligned && p.t.Has(target.UnalignedDS)
	case ir.PrivateSpace, ir.FlatSpace:
		unaligned = unaligned && p.t.Has(target.UnalignedScratch)
	default:
		unaligned = unaligned && p.t.Has(target.UnalignedBuffer)
	}
	if unaligned || align >= 4 {
		return 16
	}
	return align
}

func (c *transfer) counterType(size ir.Value) ir.Type {
	known, isKnown := c.m.IntValue(size)
	if isKnown && known < 1<<31 || c.indexType(c.to) == ir.I32 || c.from != ir.None && c.indexType(c.from) == ir.I32 {
		return ir.I32
	}
	return ir.I64
}

func isGlobalLike(space uint32) bool {
	return space == ir.GlobalSpace || space == ir.ConstantSpace || space >= ir.Constant32Space
}

func mayOverlap(a, b uint32) bool {
	if a == ir.FlatSpace || b == ir.FlatSpace {
		return a != ir.RegionSpace && b != ir.RegionSpace
	}
	return a == b || isGlobalLike(a) && isGlobalLike(b)
}

// startsBelow emits the test of whether the destination is at a lower address than the source.
func (c *transfer) startsBelow() ir.Value {
	pointers := [...]ir.Value{c.to, c.from}
	if c.spaceOf(c.to) != c.spaceOf(c.from) {
		for i, pointer := range pointers {
			if c.spaceOf(pointer) != ir.FlatSpace {
				pointers[i] = c.op(ir.AddrSpaceCast, ir.Ptr, pointer)
			}
		}
	}
	return c.compare(ir.IntULT, pointers[0], pointers[1])
}

// run transfers a known number of bytes from an offset, which is a multiple of step.
func (c *transfer) run(start ir.Value, bytes, step uint64) {
	var values []ir.Value
	from := ir.None
	if c.from != ir.None {
		from = c.advance(c.from, c.resize(start, c.indexType(c.from), ir.ZExt), withinObject)
	}
	for done := uint64(0); done < bytes; {
		t := c.pieceType(bytes - done)
		if from == ir.None {
			values = append(values, c.filled(t))
		} else {
			values = append(values, c.mark(c.load(t, c.offset(from, done), c.fromAlign|step|done)))
		}
		done += c.m.StoreSize(t)
	}
	to, done := c.advance(c.to, c.resize(start, c.indexType(c.to), ir.ZExt), withinObject), uint64(0)
	for _, v := range values {
		c.mark(c.store(v, c.offset(to, done), c.toAlign|step|done))
		done += c.m.StoreSize(c.f.TypeOf(v))
	}
}

func (c *transfer) mark(access ir.Value) ir.Value {
	in := c.f.Inst(access)
	in.Flags, in.Attachments = c.flags, c.call.Attachments
	return access
}

func (c *transfer) pieceType(left uint64) ir.Type {
	switch bytes := min(left, c.width); {
	case bytes >= 8:
		return c.m.VectorType(ir.I32, int(bytes/4))
	case bytes >= 4:
		return ir.I32
	case bytes >= 2:
		return ir.I16
	}
	return ir.I8
}

func (c *transfer) filled(t ir.Type) ir.Value {
	if c.m.Kind(t) == ir.VectorKind {
		return c.splat(t, c.fill)
	}
	return c.resize(c.fill, t, ir.ZExt)
}

// split returns how many bytes the main loop takes on each turn, and how many in all.
func (c *transfer) split(size ir.Value) (step uint64, bulk ir.Value) {
	if known, ok := c.m.IntValue(size); ok {
		step = c.width * accessesPerTurn
		return step, c.m.Int(c.f.TypeOf(size), known&-step)
	}
	if c.width == 1 {
		return 1, size
	}
	return c.width, c.withConstant(ir.And, size, -c.width)
}

func (c *transfer) forwards(size ir.Value) ir.Value {
	step, bulk := c.split(size)
	c.sweep(c.m.Zero(c.f.TypeOf(size)), bulk, step, ir.Add)
	c.remainder(bulk, size, step, ir.Add)
	return ir.None
}

func (c *transfer) backwards(size ir.Value) ir.Value {
	step, bulk := c.split(size)
	c.remainder(bulk, size, step, ir.Sub)
	c.sweep(c.m.Zero(c.f.TypeOf(size)), bulk, step, ir.Sub)
	return ir.None
}

func (c *transfer) remainder(bulk, size ir.Value, step uint64, direction ir.Op) {
	if known, ok := c.m.IntValue(size); ok {
		if known%step != 0 {
			c.run(bulk, known%step, step)
		}
	} else if bulk != size {
		c.sweep(bulk, size, 1, direction)
	}
}

// sweep emits a loop over the offsets from low up to high: upwards for Add, and downwards for Sub.
func (c *transfer) sweep(low, high ir.Value, step uint64, direction ir.Op) {
	first, last := low, high
	if direction == ir.Sub {
		first, last = high, low
	}
	turn := func(at ir.Value) (next, done ir.Value) {
		next = c.withConstant(direction, at, step)
		if direction == ir.Sub {
			at = next
		}
		c.run(at, step, step)
		return next, c.compare(ir.IntEQ, next, last)
	}
	if _, known := c.m.IntValue(high); known {
		c.loop("copy", first, turn)
		return
	}
	c.when(c.compare(ir.IntNE, low, high), func() { c.loop("copy", first, turn) })
}

// fillWithPattern emits llvm.experimental.memset.pattern, which stores one value a number of times.
func (p *preparer) fillWithPattern(call *ir.Inst, callee *ir.Function, args []ir.Value) {
	requireSignature(len(args) == 4 && call.Type == ir.Void && p.m.Kind(p.f.TypeOf(args[0])) == ir.PointerKind &&
		p.m.SizeOf(p.f.TypeOf(args[1])) > 0 && p.m.Kind(p.f.TypeOf(args[2])) == ir.IntKind, call, callee)
	to, pattern, index := args[0], args[1], p.indexType(args[0])
	stride, align := p.m.SizeOf(p.f.TypeOf(pattern)), max(p.m.CallSite(call.Site).Arg(0).Align, 1)
	end := p.withConstant(ir.Mul, p.resize(args[2], index, ir.ZExt), stride)
	p.when(p.compare(ir.IntNE, end, p.m.Zero(index)), func() {
		p.loop("fill", p.m.Zero(index), func(at ir.Value) (next, done ir.Value) {
			if stored := p.store(pattern, p.advance(to, at, withinObject), align|stride); args[3] != ir.False {
				p.f.Inst(stored).Flags = ir.Volatile
			}
			next = p.withConstant(ir.Add, at, stride)
			return next, p.compare(ir.IntEQ, next, end)
		})
	})
}
