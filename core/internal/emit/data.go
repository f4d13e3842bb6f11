package emit

import (
	"cmp"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// data writes the variables, then what is to say of symbols that are defined elsewhere, then the aliases.
func (w *moduleWriter) data() {
	for _, g := range w.m.Globals {
		switch {
		case strings.HasPrefix(g.Name, "llvm.") || g.AddrSpace == ir.LocalSpace || g.AddrSpace == ir.RegionSpace:
		case g.Init == ir.None || g.Linkage == ir.AvailableExternally:
			w.declaration(&g.Symbol)
		default:
			w.variable(g)
		}
	}
	for _, f := range w.m.Functions {
		if f.IsDeclaration() && f.Intrinsic == "" {
			w.declaration(&f.Symbol)
		}
	}
	for _, a := range w.m.Aliases {
		w.alias(a)
	}
}

func (w *moduleWriter) declaration(s *ir.Symbol) {
	w.visibility(s, nameOf(s))
	if s.Linkage == ir.ExternWeak {
		w.linkage(s, nameOf(s))
	}
}

func (w *moduleWriter) alias(a *ir.Alias) {
	if a.AddrSpace == ir.LocalSpace {
		return
	}
	name := nameOf(&a.Symbol)
	w.linkage(&a.Symbol, name)
	if w.m.Kind(a.Type) == ir.FunctionKind {
		w.line("\t.type\t", name, ",@function")
	}
	w.visibility(&a.Symbol, name)
	w.str(".set ", name, ", ")
	w.expression(w.evaluate(a.Pos, w.m.Const(a.Aliasee)))
	w.char('\n')
}

func (w *moduleWriter) variable(g *ir.Global) {
	m, name := w.m, nameOf(&g.Symbol)
	size, align := int64(max(m.SizeOf(g.Type), 1)), m.GlobalAlign(g)
	init := m.Const(g.Init)
	w.visibility(&g.Symbol, name)
	w.str("\t.type\t", name, ",@object")
	w.comment("@", g.Name)
	if g.Linkage == ir.Common {
		w.str("\t.comm\t", name)
		w.always(",", size)
		w.number(",", int(align))
		return
	}
	switch {
	case g.Constant && w.hasAddress(init):
		w.enter(sectionOf(&g.Symbol, "\t.section\t.data.rel.ro,\"aw\",@progbits", ".data.rel.ro", "aw"))
	case g.Constant:
		w.enter(sectionOf(&g.Symbol, rodataSection, ".rodata", w.constantFlags(g)))
	case isBlank(init) && g.Section == "":
		w.enter(sectionOf(&g.Symbol, "\t.section\t.bss,\"aw\",@nobits", ".bss", "aw"))
	default:
		w.enter(sectionOf(&g.Symbol, "\t.data", ".data", "aw"))
	}
	w.linkage(&g.Symbol, name)
	if align > 1 {
		w.always("\t.p2align\t", int64(log2(align)))
		w.line(", 0x0")
	}
	w.line(name, ":")
	w.zeros(uint64(size) - w.initializer(g.Pos, init))
	w.str("\t.size\t", name)
	w.number(", ", int(size))
	w.char('\n')
}

// constantFlags returns the flags of a constant's own section, which must be those of all that share it.
func (w *moduleWriter) constantFlags(g *ir.Global) string {
	if g.Section != "" {
		for _, other := range w.m.Globals {
			if other.Section == g.Section && other.Init != ir.None && (!other.Constant || w.hasAddress(w.m.Const(other.Init))) {
				return "aw"
			}
		}
	}
	return "a"
}

func isBlank(c *ir.Const) bool {
	isNumber := c.Kind == ir.ConstInt || c.Kind == ir.ConstFloat
	return c.Kind == ir.ConstZero || c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison || isNumber && c.Bits == 0 && c.Type <= ir.I64
}

func (w *moduleWriter) hasAddress(c *ir.Const) bool {
	for _, v := range w.m.ConstArgs(c) {
		if w.hasAddress(w.m.Const(v)) {
			return true
		}
	}
	return w.m.SymbolOf(c) != nil
}

func (w *text) zeros(n uint64) {
	if n > 0 {
		w.number("\t.zero\t", int(n))
	}
}

// initializer writes a constant, and returns how many bytes that was.
func (w *moduleWriter) initializer(pos diag.Pos, c *ir.Const) uint64 {
	m := w.m
	size := m.StoreSize(c.Type)
	switch {
	case isBlank(c) && c.Kind != ir.ConstInt:
		w.zeros(size)
	case c.Kind == ir.ConstBytes:
		w.put("\t.ascii\t")
		w.ascii(m.Bytes(c))
		w.char('\n')
	case c.Kind == ir.ConstInt || c.Kind == ir.ConstFloat:
		w.words(size, func(i int) uint64 { return m.Word(c, i) }, c.Kind == ir.ConstFloat)
	case c.Kind != ir.ConstAggregate:
		if size > 8 || size&(size-1) != 0 {
			diag.Fail(pos, "an initializer that computes a value of type %s is not supported", m.TypeString(c.Type))
		}
		w.put(dataDirectives[log2(size)])
		w.expression(w.evaluate(pos, c))
		w.char('\n')
	case m.Kind(c.Type) == ir.VectorKind && uint64(m.Bits(m.Scalar(c.Type))) != 8*m.SizeOf(m.Scalar(c.Type)):
		w.packedVector(c)
	default:
		var written uint64
		for i, element := range m.ConstArgs(c) {
			_, offset := m.Member(c.Type, uint64(i))
			w.zeros(offset - written)
			written = offset + w.initializer(pos, m.Const(element))
		}
		return written
	}
	return size
}

var dataDirectives = [...]string{"\t.byte\t", "\t.short\t", "\t.long\t", "\t.quad\t"}

// words writes the first bytes of a number, in the largest pieces that fit.
func (w *text) words(size uint64, word func(i int) uint64, asHex bool) {
	for done := uint64(0); done < size; {
		scale := min(log2(size-done), 3)
		value := word(int(done/8)) >> (done % 8 * 8) & (1<<(8<<scale) - 1)
		w.put(dataDirectives[scale])
		if asHex {
			w.hex(value)
		} else {
			w.dec(int64(value))
		}
		w.char('\n')
		done += 1 << scale
	}
}

// packedVector writes a vector whose elements do not fill their bytes, and so lie bit against bit.
func (w *moduleWriter) packedVector(c *ir.Const) {
	m := w.m
	width, size := int(m.Bits(m.Scalar(c.Type))), m.StoreSize(c.Type)
	packed := make([]uint64, size/8+1)
	for i, v := range m.ConstArgs(c) {
		if element := m.Const(v); element.Kind == ir.ConstInt {
			for b := range width {
				at := i*width + b
				packed[at/64] |= m.Word(element, b/64) >> (b % 64) & 1 << (at % 64)
			}
		}
	}
	w.words(size, func(i int) uint64 { return packed[i] }, false)
}

// address is a value that the linker can compute: plus - minus + offset.
type address struct {
	plus, minus *ir.Symbol
	offset      int64
}

func (w *text) expression(a address) {
	if a.plus == nil {
		w.dec(a.offset)
		return
	}
	w.put(nameOf(a.plus))
	if a.minus != nil {
		w.str("-", nameOf(a.minus))
	}
	w.addend(a.offset)
}

func (w *moduleWriter) evaluate(pos diag.Pos, c *ir.Const) address {
	m := w.m
	if s := m.SymbolOf(c); s != nil {
		if g := m.GlobalOf(s.Addr); g != nil && g.AddrSpace == ir.LocalSpace {
			if g.LDSOffset < 0 {
				diag.Fail(pos, "an initializer cannot hold the address of the LDS variable @%s, which differs between kernels", g.Name)
			}
			return address{offset: g.LDSOffset}
		}
		return address{plus: s}
	}
	if c.Kind != ir.ConstExpr {
		shift := 64 - min(m.Bits(c.Type), 64)
		return address{offset: int64(c.Bits<<shift) >> shift}
	}
	args := m.ConstArgs(c)
	first := m.Const(args[0])
	a := w.evaluate(pos, first)
	switch c.Op {
	case ir.BitCast, ir.PtrToInt, ir.IntToPtr, ir.Trunc:
		if from := m.Bits(first.Type); a.plus == nil && from < m.Bits(c.Type) {
			a.offset &= 1<<from - 1
		}
		return a
	case ir.AddrSpaceCast:
		from, to := int(m.AddrSpace(first.Type)), int(m.AddrSpace(c.Type))
		if a == (address{offset: target.NullPointer(from)}) {
			return address{offset: target.NullPointer(to)}
		}
		if target.PointerBits(from) == 64 && target.NullPointer(to) == 0 {
			return a
		}
	case ir.GetElementPtr:
		a.offset += w.elementOffset(pos, c.Elem, args[1:])
		return a
	case ir.Add, ir.Sub:
		b := w.evaluate(pos, m.Const(args[1]))
		if c.Op == ir.Add && b.plus == nil {
			return address{a.plus, a.minus, a.offset + b.offset}
		}
		if c.Op == ir.Sub && b.minus == nil && (b.plus == nil || a.plus != nil && a.minus == nil) {
			return address{a.plus, cmp.Or(a.minus, b.plus), a.offset - b.offset}
		}
	}
	diag.Fail(pos, "this initializer has a constant expression that the linker cannot compute")
	return a
}

func (w *moduleWriter) elementOffset(pos diag.Pos, typ ir.Type, indices []ir.Value) (offset int64) {
	for i, v := range indices {
		index := w.evaluate(pos, w.m.Const(v))
		if index.plus != nil {
			diag.Fail(pos, "this initializer uses an address as an index, which the linker cannot compute")
		}
		step := uint64(index.offset) * w.m.SizeOf(typ)
		if i > 0 {
			typ, step = w.m.Member(typ, uint64(index.offset))
		}
		offset += int64(step)
	}
	return offset
}
