package intrinsic

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// bufferAccess is the address and the options of a raw or struct buffer intrinsic.
type bufferAccess struct {
	// index is 0 for a raw access, and base where the offset is constant.
	resource, index, base, scalarOffset mir.Reg
	constant, format, policy            int64
	swizzled                            bool
	mem                                 mir.Mem
}

// bufferKind says how an intrinsic gives its address.
type bufferKind uint8

const (
	// legacyBuffer is the intrinsics that LLVM had before the others: an index of zero is none.
	legacyBuffer bufferKind = iota
	rawBuffer
	structBuffer
)

// buffers lowers the names of the form [raw|struct] [.ptr] [.atomic] .buffer|.tbuffer .operation.
func (c *call) buffers() bool {
	name, kind := c.name, legacyBuffer
	if rest, ok := strings.CutPrefix(name, "raw."); ok {
		name, kind = rest, rawBuffer
	} else if rest, ok := strings.CutPrefix(name, "struct."); ok {
		name, kind = rest, structBuffer
	}
	switch name = strings.TrimPrefix(name, "ptr."); name {
	case "buffer.load":
		c.bufferLoad(c.bufferAccess(0, 1, kind, false))
	case "atomic.buffer.load", "atomic.buffer.load.ptr":
		access := c.bufferAccess(0, 1, kind, false)
		access.mem.Ordering = mir.Unordered
		c.bufferLoad(access)
	case "buffer.store":
		c.bufferStore(c.bufferAccess(1, 2, kind, false))
	case "buffer.load.format", "tbuffer.load":
		typed := name[0] == 't'
		c.formatLoad(c.bufferAccess(0, 1, kind, typed), typed)
	case "buffer.store.format", "tbuffer.store":
		typed := name[0] == 't'
		c.formatStore(c.bufferAccess(1, 2, kind, typed), typed)
	case "buffer.load.lds":
		c.bufferToLDS(kind)
	default:
		if operation, ok := strings.CutPrefix(name, "buffer.atomic."); ok {
			return c.bufferAtomic(operation, kind)
		}
		return c.otherBuffers()
	}
	return true
}

func (c *call) otherBuffers() bool {
	switch c.name {
	case "make.buffer.rsrc":
		c.makeResource()
	case "s.buffer.load", "s.buffer.load.u8", "s.buffer.load.i8", "s.buffer.load.u16", "s.buffer.load.i16":
		c.scalarBufferLoad()
	case "s.buffer.prefetch.data":
		in := c.machine(isa.S_BUFFER_PREFETCH_DATA, mir.Use(c.argAs(0, mir.Dwords(4))), mir.Use(c.argAs(2, mir.S32)), mir.Imm(0))
		c.Visit(in.Set(isa.Offset, c.imm(1)))
	case "buffer.wbinvl1":
		c.machine(isa.BUFFER_WBINVL1)
	case "buffer.wbinvl1.sc":
		c.machine(isa.BUFFER_WBINVL1_SC)
	case "buffer.wbinvl1.vol":
		c.machine(isa.BUFFER_WBINVL1_VOL)
	default:
		return false
	}
	return true
}

// bufferAccess reads a resource, and from another argument on an index, the two offsets, a format and the options.
func (c *call) bufferAccess(resource, next int, kind bufferKind, typed bool) bufferAccess {
	a := bufferAccess{resource: c.argAs(resource, mir.Dwords(4))}
	if kind == legacyBuffer {
		return c.legacyAccess(a, next, typed)
	}
	if kind == structBuffer {
		a.index = c.argAs(next, mir.S32)
		next++
	}
	a.base, a.constant = c.constantPart(c.argAs(next, mir.S32))
	a.scalarOffset = c.argAs(next+1, mir.S32)
	if typed {
		const formatMask = 0x7f
		a.format = c.imm(next+2) & formatMask
	}
	options := c.imm(len(c.args) - 1)
	a.policy, a.mem = c.cachePolicy(options), c.resourceMemory(options)
	if a.swizzled = options&(1<<3) != 0; c.has(target.ScopedCachePolicy) {
		a.swizzled = options&(1<<6) != 0
	}
	return a
}

// legacyAccess reads an index and an offset, and last the flags glc and slc, of which an atomic has
// only the second. A typed access has a scalar offset, a constant one and a format in two parts between.
func (c *call) legacyAccess(a bufferAccess, next int, typed bool) bufferAccess {
	if a.index = c.argAs(next, mir.S32); c.IsConst(a.index, 0) {
		a.index = 0
	}
	a.base, a.constant = c.constantPart(c.argAs(next+1, mir.S32))
	a.scalarOffset, a.mem = c.Int(0), c.resourceMemory(0)
	if typed {
		a.scalarOffset, a.format = c.argAs(next+2, mir.S32), c.imm(next+4)&15|c.imm(next+5)&7<<4
		a.constant += c.imm(next + 3)
	}
	last := len(c.args) - 1
	if a.policy = isa.SLC * c.flag(last); last > next+2 {
		a.policy |= isa.GLC * c.flag(last-1)
	}
	return a
}

// cachePolicy returns the cache bits among the options of a buffer or image intrinsic.
func (c *call) cachePolicy(options int64) int64 {
	if c.has(target.ScopedCachePolicy) {
		return options & (isa.HintMask | isa.ScopeMask)
	}
	return options & (isa.GLC | isa.SLC | isa.DLC | isa.SystemCached)
}

// resourceMemory describes an access through a resource. Of a pointer to one, only the object carries over.
func (c *call) resourceMemory(options int64) mir.Mem {
	const volatile = 1 << 31
	m := mir.Mem{Align: 1, Space: target.BufferResourceSpace}
	if from := c.in.Mem; from != nil && from.Space == target.BufferResourceSpace {
		m.ObjectKind, m.Object, m.AliasScopes, m.NoAlias = from.ObjectKind, from.Object, from.AliasScopes, from.NoAlias
	}
	if options&volatile != 0 {
		m.Flags = mir.MemVolatile
	}
	return m
}

func (c *call) describeAccess(in *mir.Instr, m mir.Mem) *mir.Instr {
	if in.Has(isa.MayLoad) {
		m.Flags |= mir.MemLoad
	}
	if in.Has(isa.MayStore) {
		m.Flags |= mir.MemStore
	}
	in.Mem = c.F.NewMem(m)
	return in
}

// constantPart splits an offset into a register, or 0, and a constant.
func (c *call) constantPart(x mir.Reg) (mir.Reg, int64) {
	if value, ok := c.ConstOf(x); ok {
		return 0, value
	}
	def := c.F.DefOf(x)
	if def.Is(isa.G_ADD) || def.Is(isa.G_OR) && (def.Flags&mir.Disjoint != 0 || c.Known.Disjoint(def.Reg(1), def.Reg(2))) {
		if value, ok := c.ConstOf(def.Reg(2)); ok && value >= 0 {
			return def.Reg(1), value
		}
	}
	return x, 0
}

// access makes a buffer instruction, given its _OFFSET form, some bytes into the access. The operands
// before the address are given, and so is a tied value to follow it, or 0.
func (c *call) access(op isa.Op, a bufferAccess, bytes int, tied mir.Reg, before ...mir.Operand) *mir.Instr {
	held, rest := c.F.Target.BufferOffsets().Split(a.constant + int64(bytes))
	offset := a.base
	switch {
	case rest != 0 && offset != 0:
		offset = c.With(isa.G_ADD, offset, rest)
	case rest != 0:
		offset = c.Const(mir.S32, rest)
	}
	operands := append(make([]mir.Operand, 0, 8), before...)
	switch {
	case a.index != 0 && offset != 0:
		op, operands = op.In(isa.FormBothen), append(operands, mir.Use(c.Join(mir.S64, a.index, offset)))
	case a.index != 0:
		op, operands = op.In(isa.FormIdxen), append(operands, mir.Use(a.index))
	case offset != 0:
		op, operands = op.In(isa.FormOffen), append(operands, mir.Use(offset))
	}
	operands = append(operands, mir.Use(a.resource), mir.Use(a.scalarOffset))
	if tied != 0 {
		operands = append(operands, mir.Use(tied))
	}
	in := c.machine(op, operands...).Set(isa.Offset, held)
	in.Set(isa.CPol, in.Field(isa.CPol)|a.policy)
	if a.swizzled && op.Index(isa.Swizzle) >= 0 {
		in.Set(isa.Swizzle, 1)
	}
	if op.Index(isa.Format) >= 0 {
		in.Set(isa.Format, a.format)
	}
	return c.describeAccess(in, a.mem)
}

// bufferWidths lists the plain loads and stores, widest first.
var bufferWidths = [...]struct {
	bytes       int
	load, store isa.Op
}{
	{16, isa.BUFFER_LOAD_DWORDX4_OFFSET, isa.BUFFER_STORE_DWORDX4_OFFSET},
	{12, isa.BUFFER_LOAD_DWORDX3_OFFSET, isa.BUFFER_STORE_DWORDX3_OFFSET},
	{8, isa.BUFFER_LOAD_DWORDX2_OFFSET, isa.BUFFER_STORE_DWORDX2_OFFSET},
	{4, isa.BUFFER_LOAD_DWORD_OFFSET, isa.BUFFER_STORE_DWORD_OFFSET},
	{2, isa.BUFFER_LOAD_USHORT_OFFSET, isa.BUFFER_STORE_SHORT_OFFSET},
	{1, isa.BUFFER_LOAD_UBYTE_OFFSET, isa.BUFFER_STORE_BYTE_OFFSET},
}

// widest returns the first of bufferWidths that the target has and that fits some bytes.
func (c *call) widest(bytes int) (i int) {
	for bufferWidths[i].bytes > bytes || !bufferWidths[i].load.On(c.F.Target) {
		i++
	}
	return i
}

var statusLoads = [...]isa.Op{
	isa.BUFFER_LOAD_DWORDX4_TFE_OFFSET, isa.BUFFER_LOAD_DWORDX3_TFE_OFFSET, isa.BUFFER_LOAD_DWORDX2_TFE_OFFSET,
	isa.BUFFER_LOAD_DWORD_TFE_OFFSET, isa.BUFFER_LOAD_USHORT_TFE_OFFSET, isa.BUFFER_LOAD_UBYTE_TFE_OFFSET,
}

func (c *call) bufferLoad(a bufferAccess) {
	t := c.resultType()
	size := (t.Bits() + 7) / 8
	if len(c.results) == 2 {
		c.check(bufferWidths[c.widest(size)].bytes == size)
		c.loadWithStatus(statusLoads[c.widest(size)], a)
		return
	}
	var dwords []mir.Reg
	for done := 0; done < size; {
		width := bufferWidths[c.widest(size-done)]
		x := c.value(c.access(width.load, a, done, 0, c.def(mir.Dwords((width.bytes+3)/4))))
		if width.bytes < 4 {
			x = c.OpOf(isa.G_ASSERT_ZEXT, mir.S32, mir.Use(x), mir.Imm(int64(8*width.bytes)))
		}
		if done%4 == 0 {
			dwords = c.dwords(dwords, x)
		} else {
			dwords[done/4] = c.Same(isa.G_OR, dwords[done/4], c.Shift(isa.G_SHL, x, 16))
		}
		done += width.bytes
	}
	c.finish(c.fromDwords(t, dwords))
}

func (c *call) bufferStore(a bufferAccess) {
	value := c.arg(0)
	size, dwords := (c.Type(value).Bits()+7)/8, c.dwords(nil, value)
	if bits := c.Type(value).Bits(); bits%8 != 0 {
		dwords[len(dwords)-1] = c.With(isa.G_AND, dwords[len(dwords)-1], 1<<(bits%32)-1)
	}
	for done := 0; done < size; {
		width := bufferWidths[c.widest(size-done)]
		x := c.tuple(dwords[done/4:][:(width.bytes+3)/4])
		if done%4 != 0 {
			x = c.Shift(isa.G_LSHR, x, 16)
		}
		c.Visit(c.access(width.store, a, done, 0, mir.Use(x)))
		done += width.bytes
	}
}

// loadWithStatus starts its registers at zero, since a load from memory that is not resident writes only the last.
func (c *call) loadWithStatus(op isa.Op, a bufferAccess) {
	n := c.resultType().Dwords()
	dwords := c.dwords(nil, c.value(c.access(op, a, 0, c.zeros(n+1), c.def(mir.Dwords(n+1)))))
	c.finish(c.fromDwords(c.resultType(), dwords[:n]), dwords[n])
}

// bufferAtomics gives the opcodes' names for 32 bits, for 64, and for pairs of 16.
var bufferAtomics = [...][4]string{
	{"swap", "SWAP", "SWAP_X2", "SWAP"}, {"cmpswap", "CMPSWAP", "CMPSWAP_X2"}, {"add", "ADD", "ADD_X2"}, {"sub", "SUB", "SUB_X2"},
	{"smin", "SMIN", "SMIN_X2"}, {"umin", "UMIN", "UMIN_X2"}, {"smax", "SMAX", "SMAX_X2"}, {"umax", "UMAX", "UMAX_X2"},
	{"and", "AND", "AND_X2"}, {"or", "OR", "OR_X2"}, {"xor", "XOR", "XOR_X2"}, {"inc", "INC", "INC_X2"}, {"dec", "DEC", "DEC_X2"},
	{"fadd", "ADD_F32", "ADD_F64", "PK_ADD_F16"}, {"fmin", "FMIN", "MIN_F64"}, {"fmax", "FMAX", "MAX_F64"},
	{"csub", "CSUB"}, {"cond.sub.u32", "COND_SUB_U32"}, {"sub.clamp.u32", "CSUB"},
}

func (c *call) bufferAtomic(operation string, kind bufferKind) bool {
	for _, row := range bufferAtomics {
		if row[0] != operation {
			continue
		}
		t, values := c.Type(c.arg(0)), 1
		c.check(t.Bits() == 32 || t.Bits() == 64)
		name := row[t.Dwords()]
		if t.Elem().Bits() == 16 {
			if name = row[3]; c.in.Flags&mir.BFloat != 0 {
				name = strings.Replace(name, "F16", "BF16", 1)
			}
		}
		c.check(name != "")
		data := c.dwords(nil, c.argAs(0, t))
		if operation == "cmpswap" {
			data, values = c.dwords(data, c.argAs(1, t)), 2
		}
		op, a := isa.Lookup("BUFFER_ATOMIC_"+name+"_OFFSET"), c.bufferAccess(values, values+1, kind, false)
		if len(c.results) == 0 || c.IsUnused(c.results[0].Reg) && op.On(c.F.Target) {
			c.Visit(c.access(op, a, 0, 0, mir.Use(c.tuple(data))))
			c.Replace(c.in)
			return true
		}
		old := c.value(c.access(op.Returning(true), a, 0, 0, c.def(mir.Dwords(len(data))), mir.Use(c.tuple(data))))
		c.finish(c.fromDwords(t, c.dwords(nil, old)[:t.Dwords()]))
		return true
	}
	return false
}

var bufferTransfers = [...]isa.Op{
	1: isa.BUFFER_LOAD_UBYTE_LDS_OFFSET, 2: isa.BUFFER_LOAD_USHORT_LDS_OFFSET, 4: isa.BUFFER_LOAD_DWORD_LDS_OFFSET,
	12: isa.BUFFER_LOAD_DWORDX3_LDS_OFFSET, 16: isa.BUFFER_LOAD_DWORDX4_LDS_OFFSET,
}

// bufferToLDS folds nothing into the instruction's offset, which applies to the LDS address as well.
func (c *call) bufferToLDS(kind bufferKind) {
	a, size, last := c.bufferAccess(0, 3, kind, false), c.imm(2), len(c.args)-1
	if size < 0 || size >= int64(len(bufferTransfers)) || bufferTransfers[size] == 0 {
		c.fail("moves 1, 2, 4, 12 or 16 bytes for each lane")
	}
	if a.base, a.constant = c.arg(last-3), 0; c.IsConst(a.base, 0) {
		a.base = 0
	}
	destination := c.Cast(mir.S32, c.pointer(1, target.LocalSpace))
	offset := c.imm(last - 1)
	held, rest := c.F.Target.BufferOffsets().Split(offset)
	if a.constant = offset; rest != 0 {
		destination = c.With(isa.G_ADD, destination, offset-held)
	}
	in := c.access(bufferTransfers[size], a, 0, 0)
	in.Mem = nil
	before := c.F.Before(in)
	before.Copy(mir.M0, mir.Use(destination))
	c.Visit(in)
}

func (c *call) makeResource() {
	base := c.arg(0)
	c.check(c.Type(base).Bits() == 64 && c.Type(c.arg(2)).IsScalar())
	low, high := c.Halves(c.Cast(mir.S64, base))
	stride := c.Shift(isa.G_SHL, c.Op(isa.G_ZEXT, mir.S32, c.argAs(1, mir.S16)), 16)
	high = c.Same(isa.G_OR, c.With(isa.G_AND, high, 0xffff), stride)
	c.finish(c.tuple([]mir.Reg{low, high, c.Resize(isa.G_ZEXT, mir.S32, c.arg(2)), c.argAs(3, mir.S32)}))
}
