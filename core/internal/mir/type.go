package mir

import "strconv"

// Type is the low-level type of a generic register: a size, a number of elements and, for pointers,
// an address space. It does not tell integers from floats.
type Type uint32

const (
	S1    Type = 1
	S8    Type = 8
	S16   Type = 16
	S32   Type = 32
	S64   Type = 64
	V2S16 Type = S16 | 2<<lanesShift
	V2S32 Type = S32 | 2<<lanesShift

	// MaxBits and MaxLanes are the widest scalar and the longest vector that a Type can hold.
	MaxBits  = 1<<lanesShift - 1
	MaxLanes = 1<<(spaceShift-lanesShift) - 1

	lanesShift = 13
	spaceShift = 26
)

// Scalar returns the type of so many bits.
func Scalar(bits int) Type { return Type(bits) }

// Pointer returns the type of a pointer into an address space below 63.
func Pointer(space, bits int) Type { return Type(bits | (space+1)<<spaceShift) }

// Vector returns the type of n elements. One element is no vector.
func Vector(n int, elem Type) Type {
	if n == 1 {
		return elem
	}
	return elem | Type(n<<lanesShift)
}

// Dwords returns the usual type of n dwords: s32, s64 or a vector of s32.
func Dwords(n int) Type {
	if n == 2 {
		return S64
	}
	return Vector(n, S32)
}

// Elem returns the element type of a vector, and any other type itself.
func (t Type) Elem() Type { return t &^ (MaxLanes << lanesShift) }

// Lanes returns the number of elements: 1 for a type that is no vector.
func (t Type) Lanes() int { return max(1, int(t>>lanesShift&MaxLanes)) }

// Bits returns the size of the whole type.
func (t Type) Bits() int { return int(t&MaxBits) * t.Lanes() }

// Dwords returns how many registers hold the type.
func (t Type) Dwords() int { return (t.Bits() + 31) / 32 }

// IsVector reports whether the type has several elements.
func (t Type) IsVector() bool { return t != t.Elem() }

// IsPointer reports whether the type is one pointer.
func (t Type) IsPointer() bool { return t>>spaceShift != 0 && !t.IsVector() }

// IsScalar reports whether the type is neither a vector nor a pointer.
func (t Type) IsScalar() bool { return t <= MaxBits }

// Space returns the address space of a pointer or a vector of them.
func (t Type) Space() int { return int(t>>spaceShift) - 1 }

func (t Type) String() string {
	switch {
	case t.IsVector():
		return "<" + strconv.Itoa(t.Lanes()) + " x " + t.Elem().String() + ">"
	case t.IsPointer():
		return "p" + strconv.Itoa(t.Space())
	}
	return "s" + strconv.Itoa(t.Bits())
}
