package intrinsic

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// dimensions is in the order of isa.Dim.
var dimensions = [...]struct {
	name string
	// derivatives counts those in one direction.
	coordinates, derivatives int
}{
	{"1d", 1, 1}, {"2d", 2, 2}, {"3d", 3, 3}, {"cube", 3, 2},
	{"1darray", 2, 1}, {"2darray", 3, 2}, {"2dmsaa", 3, 2}, {"2darraymsaa", 4, 2},
}

// image is a call of an image intrinsic, whose name is an operation, its options and a dimension.
type image struct {
	*call
	op    isa.Op
	words []string
	dim   int
	// first and resource are the arguments at which the address starts and ends.
	first, resource int
	mask, failure   int64
	a16, d16        bool
}

func (c *call) images() bool {
	name, ok := strings.CutPrefix(c.name, "image.")
	if !ok || strings.HasPrefix(name, "bvh") {
		return ok && c.rayIntersection(name)
	}
	m := image{call: c}
	words := strings.Split(name, ".")
	for i, word := range words {
		for dim := range dimensions {
			if word == dimensions[dim].name {
				m.words, m.dim = words[:i], dim
			}
		}
	}
	if m.op = c.imageOp(strings.Join(m.words, "_")); m.op == 0 || m.op.Desc().Event == isa.RayEvent {
		return false
	}
	c.require(m.op)
	if m.op == isa.IMAGE_MSAA_LOAD {
		// The one that loads a component of four samples took the place of the one that loads a sample.
		if m.names("x") {
			c.requireOneOf(m.op.Targets() &^ target.FromGFX11)
		} else {
			c.requireOneOf(target.FromGFX11)
		}
	}
	if m.resource = len(c.args) - 3; m.op.Index(isa.SSamp) >= 0 {
		m.resource -= 2
	}
	c.check(m.resource > 1)
	m.failure = c.imm(len(c.args) - 2)
	switch {
	case m.op.Has(isa.Atomic):
		m.atomic()
	case m.op.Has(isa.MayStore):
		m.store()
	default:
		m.load()
	}
	return true
}

// imageSynonyms gives the opcodes that are not named as their intrinsics, and for some the name on gfx12.
var imageSynonyms = [...]struct {
	name      string
	op, later isa.Op
}{
	{"getresinfo", isa.IMAGE_GET_RESINFO, 0}, {"getlod", isa.IMAGE_GET_LOD, 0}, {"msaa_load_x", isa.IMAGE_MSAA_LOAD, 0},
	{"atomic_fmin", isa.IMAGE_ATOMIC_FMIN, isa.IMAGE_ATOMIC_MIN_FLT}, {"atomic_min_flt", isa.IMAGE_ATOMIC_FMIN, isa.IMAGE_ATOMIC_MIN_FLT},
	{"atomic_fmax", isa.IMAGE_ATOMIC_FMAX, isa.IMAGE_ATOMIC_MAX_FLT}, {"atomic_max_flt", isa.IMAGE_ATOMIC_FMAX, isa.IMAGE_ATOMIC_MAX_FLT},
}

func (c *call) imageOp(name string) isa.Op {
	for _, s := range imageSynonyms {
		if s.name == name && s.later.On(c.F.Target) {
			return s.later
		} else if s.name == name {
			return s.op
		}
	}
	if op := isa.Lookup("IMAGE_" + strings.ToUpper(name)); op == op.Base() {
		return op
	}
	return 0
}

func (m *image) names(word string) bool { return slices.Contains(m.words[1:], word) }

// packed appends some arguments of one width as dwords, two to each if they are halves.
func (m *image) packed(dwords []mir.Reg, first, n int) []mir.Reg {
	for i := first; i < first+n; i++ {
		if m.Type(m.arg(first)).Bits() != 16 {
			dwords = append(dwords, m.argAs(i, mir.S32))
		} else if i+1 < first+n {
			dwords = append(dwords, m.Join(mir.S32, m.argAs(i, mir.S16), m.argAs(i+1, mir.S16)))
			i++
		} else {
			dwords = append(dwords, m.Op(isa.G_ANYEXT, mir.S32, m.argAs(i, mir.S16)))
		}
	}
	return dwords
}

// address packs, in this order, the offset, bias and depth, the derivatives in each direction, and
// the coordinates with the level.
func (m *image) address() mir.Reg {
	var dwords []mir.Reg
	next, dim := m.first, &dimensions[m.dim]
	take := func(n int) { dwords, next = m.packed(dwords, next, n), next+n }
	for _, word := range [...]string{"o", "b", "c"} {
		if m.names(word) {
			take(1)
		}
	}
	m.a16 = m.Type(m.arg(m.resource-1)).Bits() == 16
	if m.a16 && !m.has(target.A16) {
		m.fail("has 16-bit coordinates, which need gfx900 or later")
	}
	if m.names("d") || m.names("cd") {
		m.chooseDerivatives(m.Type(m.arg(next)).Bits() == 16)
		take(dim.derivatives)
		take(dim.derivatives)
	}
	coordinates := dim.coordinates
	if m.op.Base() == isa.IMAGE_GET_RESINFO {
		coordinates = 1
	} else if m.names("l") || m.names("cl") || m.names("mip") {
		coordinates++
	}
	m.check(next+coordinates == m.resource)
	take(coordinates)
	return m.tuple(dwords)
}

func (m *image) chooseDerivatives(halves bool) {
	switch {
	case halves && m.has(target.G16):
		m.op = isa.Lookup(m.op.Base().String() + "_G16").In(m.op.Form())
	case halves != m.a16 && !m.has(target.G16):
		m.fail("has derivatives and coordinates of different widths, which need gfx1010 or later")
	}
}

// emit makes the instruction, with operands to go before the address and a tied value after it, or 0.
func (m *image) emit(tied mir.Reg, operands ...mir.Operand) *mir.Instr {
	operands = append(operands, mir.Use(m.address()), mir.Use(m.argAs(m.resource, mir.Dwords(8))))
	unnormalized := int64(1)
	if m.op.Index(isa.SSamp) >= 0 {
		operands, unnormalized = append(operands, mir.Use(m.argAs(m.resource+1, mir.Dwords(4)))), m.flag(m.resource+2)
	}
	if tied != 0 {
		operands = append(operands, mir.Use(tied))
	}
	options := m.imm(len(m.args) - 1)
	in := m.machine(m.op, operands...).Set(isa.DMask, m.mask).Set(isa.Dim, int64(m.dim)).Set(isa.Unorm, unnormalized)
	in.Set(isa.CPol, in.Field(isa.CPol)|m.cachePolicy(options))
	if m.a16 {
		in.Set(isa.A16, 1)
	}
	if m.d16 {
		in.Set(isa.D16, 1)
	}
	if tied != 0 {
		in.Set(isa.TFE, m.failure&1).Set(isa.LWE, m.failure>>1&1)
	}
	return m.describeAccess(in, m.resourceMemory(options))
}

// texelDwords returns how many registers hold the components that the mask selects, given their type.
func (m *image) texelDwords(t mir.Type) int {
	width, n := t.Elem().Bits(), max(bits.OnesCount64(uint64(m.mask)), 1)
	m.check(width == 16 || width == 32)
	if m.d16 = width == 16; m.d16 && !m.has(target.GFX8Insts) {
		m.fail("has 16-bit data, which needs gfx801 or later")
	}
	if strings.HasPrefix(m.words[0], "gather4") || m.words[0] == "msaa" && m.has(target.GFX11Insts) {
		if n != 1 {
			m.fail("gathers one component, so its mask must have one bit set")
		}
		n = 4
	}
	return m.componentDwords(n, width)
}

func (m *image) load() {
	m.first, m.mask = 1, m.imm(0)&15
	if len(m.results) == 0 {
		// A sample without a result only warms the cache.
		m.requireOneOf(target.FromGFX10)
		m.op = m.op.In(isa.FormNoResult)
		m.check(m.op != 0)
		m.Visit(m.emit(0))
		return
	}
	t, hasStatus := m.resultType(), len(m.results) == 2
	if m.mask == 0 && !hasStatus {
		m.finish(m.Undef(t))
		return
	}
	m.mask = max(m.mask, 1)
	n := m.texelDwords(t)
	if !hasStatus || m.failure&3 == 0 {
		values := []mir.Reg{m.fromComponents(t, m.dwords(nil, m.value(m.emit(0, m.def(mir.Dwords(n))))))}
		if hasStatus {
			values = append(values, m.Undef(mir.S32))
		}
		m.finish(values...)
		return
	}
	m.op = m.op.In(isa.FormTFE)
	m.require(m.op)
	dwords := m.dwords(nil, m.value(m.emit(m.zeros(n+1), m.def(mir.Dwords(n+1)))))
	m.finish(m.fromComponents(t, dwords[:n]), dwords[n])
}

func (m *image) store() {
	m.first, m.mask = 2, m.imm(1)&15
	n := m.texelDwords(m.Type(m.arg(0)))
	m.Visit(m.emit(0, mir.Use(m.tuple(m.resized(m.toComponents(m.arg(0)), n)))))
}

func (m *image) atomic() {
	t := m.resultType()
	m.check(t.Bits() == 32 || t.Bits() == 64)
	data := m.dwords(nil, m.argAs(0, t))
	if m.first = 1; m.names("cmpswap") || m.names("fcmpswap") {
		m.first, data = 2, m.dwords(data, m.argAs(1, t))
	}
	if m.mask = 1<<len(data) - 1; m.IsUnused(m.results[0].Reg) {
		m.Visit(m.emit(0, mir.Use(m.tuple(data))))
		m.Replace(m.in)
		return
	}
	m.op = m.op.Returning(true)
	old := m.value(m.emit(0, m.def(mir.Dwords(len(data))), mir.Use(m.tuple(data))))
	m.finish(m.fromDwords(t, m.dwords(nil, old)[:t.Dwords()]))
}
