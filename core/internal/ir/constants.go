package ir

// Value is an operand: a parameter or an instruction of the function at hand, one of its blocks, or
// a constant of the module. A local value is its own index into Function.Insts.
type Value uint32

const (
	blockTag Value = 1 << 30
	constTag Value = 1 << 31
)

// None is the absence of a value.
const None Value = 0

// The constants of type i1.
const (
	False = constTag + iota
	True
)

// IsLocal reports whether v is a parameter or an instruction.
func (v Value) IsLocal() bool { return v-1 < blockTag-1 }

// IsConst reports whether v is a constant, which includes the addresses of symbols.
func (v Value) IsConst() bool { return v >= constTag }

// IsBlock reports whether v names a block.
func (v Value) IsBlock() bool { return v>>30 == 1 }

// Block returns the block that v names.
func (v Value) Block() BlockID { return BlockID(v &^ blockTag) }

// ConstIndex numbers the module's constants densely, below Module.NumConsts.
func (v Value) ConstIndex() int { return int(v &^ constTag) }

// ConstAt is the inverse of ConstIndex.
func ConstAt(index int) Value { return constTag | Value(index) }

// ConstKind is the sort of a constant.
type ConstKind uint8

const (
	// ConstInt has its low 64 bits, zero-extended, in Bits. Module.Word gives the others.
	ConstInt ConstKind = iota
	// ConstFloat has its encoding in its own format in Bits, continued as for ConstInt.
	ConstFloat
	// ConstZero is all zero bits: a null pointer, a vector, an aggregate or "token none". A scalar
	// number is never one.
	ConstZero
	ConstUndef
	ConstPoison
	// ConstAggregate is a vector, an array or a struct with one operand for each element.
	ConstAggregate
	// ConstBytes is an array of i8, given by Module.Bytes.
	ConstBytes
	// ConstGlobal, ConstFunction and ConstAlias are addresses. See Module.GlobalOf and its like.
	ConstGlobal
	ConstFunction
	ConstAlias
	// ConstExpr applies Op to constant operands, as the instruction would.
	ConstExpr
	// ConstMetadata is a metadata argument of a call. Bits is the MD.
	ConstMetadata
	// ConstAsm is inline assembly, given by Module.AsmOf.
	ConstAsm
	// ConstUnresolved is a symbol that the parser has not yet seen defined.
	ConstUnresolved
)

// Const describes a constant. Integers, floats, zero, undef, poison and the addresses of symbols are
// interned, so they can be compared by their Value.
type Const struct {
	Kind ConstKind
	// Op, Pred, Flags and Elem mean for a ConstExpr what they mean in an Inst.
	Op    Op
	Pred  Pred
	Type  Type
	Flags Flags
	Elem  Type
	Bits  uint64

	first, count uint32
}

type constantTable struct {
	consts    []Const
	slots     []Value // an open-addressed set of the interned constants
	interned  int
	constArgs []Value
	words     []uint64
	byteRuns  []string
	globals   []*Global
	functions []*Function
	aliases   []*Alias
}

func (m *Module) initConstants() {
	m.consts = make([]Const, 0, 64)
	m.slots = make([]Value, 128)
	m.Int(I1, 0)
	m.Int(I1, 1)
}

// NumConsts returns a bound on Value.ConstIndex.
func (m *Module) NumConsts() int { return len(m.consts) }

// Const describes a constant. The pointer is good until another constant is made.
func (m *Module) Const(v Value) *Const { return &m.consts[v&^constTag] }

// AddConst makes a constant that is not interned, with a copy of the operands.
func (m *Module) AddConst(c Const, operands ...Value) Value {
	if len(operands) > 0 {
		c.first, c.count = uint32(len(m.constArgs)), uint32(len(operands))
		m.constArgs = append(m.constArgs, operands...)
	}
	m.consts = append(m.consts, c)
	return ConstAt(len(m.consts) - 1)
}

func (m *Module) slotOf(kind ConstKind, t Type, bits uint64) *Value {
	const goldenRatio = 0x9E3779B97F4A7C15
	hash := ((bits^bits>>32)*goldenRatio + uint64(t)<<4 + uint64(kind)) * goldenRatio >> 32
	for mask := uint64(len(m.slots) - 1); ; hash++ {
		slot := &m.slots[hash&mask]
		if *slot == None {
			return slot
		}
		if c := m.Const(*slot); c.Bits == bits && c.Type == t && c.Kind == kind {
			return slot
		}
	}
}

func (m *Module) intern(kind ConstKind, t Type, bits uint64) Value {
	slot := m.slotOf(kind, t, bits)
	if *slot != None {
		return *slot
	}
	v := m.AddConst(Const{Kind: kind, Type: t, Bits: bits})
	*slot = v
	if m.interned++; 2*m.interned > len(m.slots) {
		old := m.slots
		m.slots = make([]Value, 4*len(old))
		for _, moved := range old {
			if moved != None {
				c := m.Const(moved)
				*m.slotOf(c.Kind, c.Type, c.Bits) = moved
			}
		}
	}
	return v
}

// Int returns an integer, truncated or zero-extended to its type. For a vector type it is a splat.
func (m *Module) Int(t Type, bits uint64) Value {
	info := &m.types[t]
	if info.Kind == VectorKind {
		return m.Splat(t, m.Int(info.Elem, bits))
	}
	if info.Bits < 64 {
		bits &= 1<<info.Bits - 1
	}
	return m.intern(ConstInt, t, bits)
}

// FloatBits returns the scalar float that has an encoding.
func (m *Module) FloatBits(t Type, bits uint64) Value { return m.intern(ConstFloat, t, bits) }

// Wide returns an integer or a float of more than 64 bits from its words, the lowest first. Bits
// beyond the type's width must be zero. It is interned only if its high words are zero.
func (m *Module) Wide(kind ConstKind, t Type, words []uint64) Value {
	for len(words) > 1 && words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	if len(words) == 1 {
		return m.intern(kind, t, words[0])
	}
	c := Const{Kind: kind, Type: t, Bits: words[0], first: uint32(len(m.words)), count: uint32(len(words) - 1)}
	m.words = append(m.words, words[1:]...)
	return m.AddConst(c)
}

// Word returns bits 64i to 64i+63 of an integer or a float.
func (m *Module) Word(c *Const, i int) uint64 {
	switch {
	case i == 0:
		return c.Bits
	case i <= int(c.count):
		return m.words[int(c.first)+i-1]
	}
	return 0
}

// Zero returns the value of a type whose bits are all zero.
func (m *Module) Zero(t Type) Value { return m.intern(m.zeroKind(t), t, 0) }

func (m *Module) zeroKind(t Type) ConstKind {
	switch m.types[t].Kind {
	case IntKind:
		return ConstInt
	case FloatKind:
		return ConstFloat
	}
	return ConstZero
}

// Undef returns the undef value of a type.
func (m *Module) Undef(t Type) Value { return m.intern(ConstUndef, t, 0) }

// Poison returns the poison value of a type.
func (m *Module) Poison(t Type) Value { return m.intern(ConstPoison, t, 0) }

// Aggregate returns a vector, an array or a struct of constants.
func (m *Module) Aggregate(t Type, elements []Value) Value {
	return m.AddConst(Const{Kind: ConstAggregate, Type: t}, elements...)
}

// Splat returns the vector whose elements are all one constant.
func (m *Module) Splat(t Type, element Value) Value {
	v := m.intern(ConstAggregate, t, uint64(element))
	if c := m.Const(v); c.count == 0 {
		c.first, c.count = uint32(len(m.constArgs)), uint32(m.types[t].Len)
		for range c.count {
			m.constArgs = append(m.constArgs, element)
		}
	}
	return v
}

// ByteArray returns the array of i8 that holds a string.
func (m *Module) ByteArray(s string) Value {
	m.byteRuns = append(m.byteRuns, s)
	return m.AddConst(Const{Kind: ConstBytes, Type: m.ArrayType(I8, uint64(len(s))), Bits: uint64(len(m.byteRuns) - 1)})
}

// Bytes returns the contents of a ConstBytes.
func (m *Module) Bytes(c *Const) string { return m.byteRuns[c.Bits] }

// ConstArgs returns the operands of a ConstAggregate or a ConstExpr, and nil for other constants.
func (m *Module) ConstArgs(c *Const) []Value {
	if c.Kind != ConstAggregate && c.Kind != ConstExpr {
		return nil
	}
	return m.constArgs[c.first : c.first+c.count : c.first+c.count]
}

// Element describes element i of a vector or an aggregate that is not a ConstExpr.
func (m *Module) Element(c *Const, i int) Const {
	t, _ := m.Member(c.Type, uint64(i))
	switch c.Kind {
	case ConstAggregate:
		return *m.Const(m.constArgs[int(c.first)+i])
	case ConstBytes:
		return Const{Kind: ConstInt, Type: I8, Bits: uint64(m.Bytes(c)[i])}
	case ConstZero:
		return Const{Kind: m.zeroKind(t), Type: t}
	}
	return Const{Kind: c.Kind, Type: t}
}

// IntValue returns the zero-extended value of a scalar integer constant that fits 64 bits.
func (m *Module) IntValue(v Value) (uint64, bool) {
	if !v.IsConst() {
		return 0, false
	}
	c := m.Const(v)
	return c.Bits, c.Kind == ConstInt && c.count == 0
}

// SplatValue is IntValue that also takes a vector whose elements are all the same integer.
func (m *Module) SplatValue(v Value) (uint64, bool) {
	if !v.IsConst() || m.Kind(m.Const(v).Type) != VectorKind {
		return m.IntValue(v)
	}
	c := m.Const(v)
	if c.Kind != ConstAggregate {
		return 0, c.Kind == ConstZero
	}
	elements := m.ConstArgs(c)
	for _, element := range elements {
		if element != elements[0] {
			return 0, false
		}
	}
	return m.IntValue(elements[0])
}

// SignedValue returns the low 64 bits, sign-extended from its type, of a scalar integer constant.
func (m *Module) SignedValue(v Value) (int64, bool) {
	if !v.IsConst() || m.Const(v).Kind != ConstInt {
		return 0, false
	}
	c := m.Const(v)
	shift := 64 - min(m.types[c.Type].Bits, 64)
	return int64(c.Bits<<shift) >> shift, true
}

// IsUndef reports whether v is undef or poison.
func (m *Module) IsUndef(v Value) bool { return m.isKind(v, ConstUndef) || m.isKind(v, ConstPoison) }

func (m *Module) isKind(v Value, kind ConstKind) bool { return v.IsConst() && m.Const(v).Kind == kind }

// AsmValue returns a constant for inline assembly.
func (m *Module) AsmValue(asm InlineAsm) Value {
	m.inlineAsms = append(m.inlineAsms, asm)
	return m.AddConst(Const{Kind: ConstAsm, Type: Ptr, Bits: uint64(len(m.inlineAsms) - 1)})
}

// AsmOf returns the inline assembly that v is, or nil.
func (m *Module) AsmOf(v Value) *InlineAsm {
	if !m.isKind(v, ConstAsm) {
		return nil
	}
	return &m.inlineAsms[m.Const(v).Bits]
}
