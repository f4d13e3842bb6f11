package ir

import (
	"encoding/binary"
	"math/bits"
)

// Type is an interned type: two types are equal if their numbers are. A named struct is the same
// type as the literal struct with its fields.
type Type uint32

// The types that every module has.
const (
	NoType Type = iota
	Void
	Label
	Metadata
	Token
	Opaque
	I1
	I8
	I16
	I32
	I64
	I128
	Half
	BFloat
	Float
	Double
	FP128
	X86FP80
	PPCFP128
	// Ptr is the flat pointer. Ptr+n is the pointer into address space n, for n up to 9.
	Ptr
)

// TypeKind is the sort of a type.
type TypeKind uint8

const (
	VoidKind TypeKind = iota
	LabelKind
	MetadataKind
	TokenKind
	OpaqueKind
	IntKind
	FloatKind
	PointerKind
	VectorKind
	ArrayKind
	StructKind
	FunctionKind
)

// MaxSize is the size in bytes at which the sizes of types saturate.
const MaxSize = 1 << 60

// TypeInfo describes a type.
type TypeInfo struct {
	Kind     TypeKind
	Packed   bool
	Variadic bool
	// Sized is set if values of the type can be held in memory.
	Sized bool
	// Bits is the width of an integer, a float, a pointer or a whole vector.
	Bits      uint32
	AddrSpace uint32
	// Elem is the element of a vector or an array, or the result of a function.
	Elem Type
	// Len counts the elements of a vector or an array, or the fields of a struct.
	Len uint64
	// Size is the distance in bytes between the elements of an array of the type, and Align its alignment.
	Size, Align uint64
	// Leaves counts the scalars and vectors that an aggregate flattens to. It is 1 for other sized types.
	Leaves uint64
	// Pieces counts the scalars of the type, and one wider than 32 bits once for each 32.
	Pieces uint64
	// Depth is how deeply aggregates nest in the type.
	Depth uint32
	// Fields are a struct's fields or a function's parameters, and Offsets the fields' offsets in bytes.
	Fields  []Type
	Offsets []uint64
}

type typeKey struct {
	kind TypeKind
	elem Type
	n    uint64
}

type typeTable struct {
	types     []TypeInfo
	simple    map[typeKey]Type
	composite map[string]Type
	keyBuffer []byte
}

func (m *Module) initTypes() {
	m.types = append(make([]TypeInfo, 0, 64), TypeInfo{}, TypeInfo{Kind: VoidKind}, TypeInfo{Kind: LabelKind},
		TypeInfo{Kind: MetadataKind}, TypeInfo{Kind: TokenKind}, TypeInfo{Kind: OpaqueKind})
	for _, width := range [...]uint32{1, 8, 16, 32, 64, 128} {
		m.addType(scalarInfo(IntKind, width, 8))
	}
	for _, width := range [...]uint32{16, 16, 32, 64, 128, 80, 128} {
		m.addType(scalarInfo(FloatKind, width, 16))
	}
	for space := range uint32(BufferStridedSpace + 1) {
		m.addType(pointerInfo(space))
	}
	m.simple = map[typeKey]Type{}
	m.composite = map[string]Type{}
}

func (m *Module) addType(info TypeInfo) Type {
	m.types = append(m.types, info)
	return Type(len(m.types) - 1)
}

func scalarInfo(kind TypeKind, width uint32, maxAlign uint64) TypeInfo {
	bytes := (uint64(width) + 7) / 8
	align := min(uint64(1)<<bits.Len64(max(bytes, 1)-1), maxAlign)
	return TypeInfo{
		Kind: kind, Sized: true, Bits: width, Size: AlignUp(bytes, align), Align: align,
		Leaves: 1, Pieces: (bytes + 3) / 4,
	}
}

func pointerInfo(space uint32) TypeInfo {
	info := scalarInfo(PointerKind, PointerBits(space), 32)
	info.AddrSpace = space
	return info
}

// PointerBits returns the width of a pointer into an address space.
func PointerBits(space uint32) uint32 {
	switch space {
	case RegionSpace, LocalSpace, PrivateSpace, Constant32Space:
		return 32
	case BufferFatSpace:
		return 160
	case BufferRsrcSpace:
		return 128
	case BufferStridedSpace:
		return 192
	}
	return 64
}

// AlignUp rounds n up to a multiple of a power of two.
func AlignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

func saturatingProduct(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	if high != 0 {
		return MaxSize
	}
	return min(low, MaxSize)
}

func (m *Module) internSimple(key typeKey, info TypeInfo) Type {
	t, ok := m.simple[key]
	if !ok {
		t = m.addType(info)
		m.simple[key] = t
	}
	return t
}

// IntType returns the integer type of a width.
func (m *Module) IntType(width uint32) Type {
	switch width {
	case 1:
		return I1
	case 8, 16, 32, 64, 128:
		return I8 + Type(bits.TrailingZeros32(width)-3)
	}
	return m.internSimple(typeKey{IntKind, 0, uint64(width)}, scalarInfo(IntKind, width, 8))
}

// PointerType returns the type of pointers into an address space.
func (m *Module) PointerType(space uint32) Type {
	if space <= BufferStridedSpace {
		return Ptr + Type(space)
	}
	return m.internSimple(typeKey{PointerKind, 0, uint64(space)}, pointerInfo(space))
}

// VectorType returns the type <n x elem>.
func (m *Module) VectorType(elem Type, n int) Type {
	key := typeKey{VectorKind, elem, uint64(n)}
	if t, ok := m.simple[key]; ok {
		return t
	}
	info := scalarInfo(VectorKind, m.types[elem].Bits*uint32(n), MaxSize)
	info.Elem, info.Len, info.AddrSpace = elem, uint64(n), m.types[elem].AddrSpace
	info.Pieces = m.types[elem].Pieces * uint64(n)
	return m.internSimple(key, info)
}

// ArrayType returns the type [n x elem].
func (m *Module) ArrayType(elem Type, n uint64) Type {
	e := &m.types[elem]
	return m.internSimple(typeKey{ArrayKind, elem, n}, TypeInfo{
		Kind: ArrayKind, Sized: e.Sized, Elem: elem, Len: n, Align: max(e.Align, 1), Depth: e.Depth + 1,
		Size: saturatingProduct(e.Size, n), Leaves: saturatingProduct(e.Leaves, n),
		Pieces: saturatingProduct(max(e.Pieces, 1), n),
	})
}

// findComposite leaves the key in keyBuffer for addComposite.
func (m *Module) findComposite(result Type, variant bool, fields []Type) (Type, bool) {
	key := binary.LittleEndian.AppendUint32(m.keyBuffer[:0], uint32(result))
	for _, field := range fields {
		key = binary.LittleEndian.AppendUint32(key, uint32(field))
	}
	if variant {
		key = append(key, 1)
	}
	m.keyBuffer = key
	t, ok := m.composite[string(key)]
	return t, ok
}

func (m *Module) addComposite(info TypeInfo, fields []Type) Type {
	info.Fields, info.Len = append([]Type(nil), fields...), uint64(len(fields))
	t := m.addType(info)
	m.composite[string(m.keyBuffer)] = t
	return t
}

// StructType returns the struct of some fields. It does not keep the slice.
func (m *Module) StructType(fields []Type, packed bool) Type {
	if t, ok := m.findComposite(NoType, packed, fields); ok {
		return t
	}
	info := TypeInfo{Kind: StructKind, Packed: packed, Sized: true, Align: 1, Offsets: make([]uint64, len(fields))}
	for i, field := range fields {
		f := &m.types[field]
		if !packed && f.Sized {
			info.Size = AlignUp(info.Size, f.Align)
			info.Align = max(info.Align, f.Align)
		}
		info.Offsets[i] = info.Size
		info.Size = min(info.Size+f.Size, MaxSize)
		info.Leaves = min(info.Leaves+f.Leaves, MaxSize)
		info.Pieces = min(info.Pieces+max(f.Pieces, 1), MaxSize)
		info.Sized = info.Sized && f.Sized
		info.Depth = max(info.Depth, f.Depth+1)
	}
	info.Size = AlignUp(info.Size, info.Align)
	return m.addComposite(info, fields)
}

// FunctionType returns the type of a function. It does not keep the slice.
func (m *Module) FunctionType(result Type, params []Type, variadic bool) Type {
	if t, ok := m.findComposite(result, variadic, params); ok {
		return t
	}
	return m.addComposite(TypeInfo{Kind: FunctionKind, Elem: result, Variadic: variadic}, params)
}

// Type describes a type. The caller must not change the result.
func (m *Module) Type(t Type) *TypeInfo { return &m.types[t] }

// Kind returns the sort of a type.
func (m *Module) Kind(t Type) TypeKind { return m.types[t].Kind }

// Bits returns the width of a scalar or of a whole vector.
func (m *Module) Bits(t Type) uint32 { return m.types[t].Bits }

// SizeOf returns the bytes that an element of an array of the type takes.
func (m *Module) SizeOf(t Type) uint64 { return m.types[t].Size }

// AlignOf returns the ABI alignment of a type in bytes.
func (m *Module) AlignOf(t Type) uint64 { return max(m.types[t].Align, 1) }

// StoreSize returns the bytes that a store of the type writes.
func (m *Module) StoreSize(t Type) uint64 {
	if m.IsAggregate(t) {
		return m.types[t].Size
	}
	return (uint64(m.types[t].Bits) + 7) / 8
}

// IsAggregate reports whether a type is an array or a struct.
func (m *Module) IsAggregate(t Type) bool {
	return m.types[t].Kind == ArrayKind || m.types[t].Kind == StructKind
}

// Scalar returns the element of a vector type, and any other type itself.
func (m *Module) Scalar(t Type) Type {
	if m.types[t].Kind == VectorKind {
		return m.types[t].Elem
	}
	return t
}

// WithScalar returns the type that has t's shape and another element.
func (m *Module) WithScalar(t, scalar Type) Type {
	if m.types[t].Kind == VectorKind {
		return m.VectorType(scalar, int(m.types[t].Len))
	}
	return scalar
}

// AddrSpace returns the address space of a pointer or of a vector of pointers.
func (m *Module) AddrSpace(t Type) uint32 { return m.types[t].AddrSpace }

// Member returns the type and the byte offset of a struct's field or of an array's or a vector's element.
func (m *Module) Member(t Type, i uint64) (Type, uint64) {
	info := &m.types[t]
	if info.Kind == StructKind {
		return info.Fields[i], info.Offsets[i]
	}
	return info.Elem, i * m.types[info.Elem].Size
}

// WalkIndices returns the constant part of the offset of a getelementptr that steps over t. It calls variable with
// each other index, and that index's stride in bytes.
func (m *Module) WalkIndices(t Type, indices []Value, variable func(index Value, stride uint64)) (offset uint64) {
	for i, index := range indices {
		if i > 0 && m.Kind(t) == StructKind {
			field, _ := m.SplatValue(index)
			member, at := m.Member(t, field)
			t, offset = member, offset+at
			continue
		}
		if i > 0 {
			t = m.types[t].Elem
		}
		if n, ok := m.SignedValue(index); ok {
			offset += uint64(n) * m.SizeOf(t)
		} else if m.SizeOf(t) != 0 {
			variable(index, m.SizeOf(t))
		}
	}
	return offset
}
