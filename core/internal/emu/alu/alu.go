// Package alu computes what one lane of an arithmetic instruction gives. An opcode's name is a stem
// and types, as in mad_u32_u24; the stem selects a row of a table, the types say how sources are
// widened and the result is narrowed, and one switch does the arithmetic for every width. Scalar and
// vector instructions and atomics share it. The facts are from AMD's instruction set manuals.
package alu

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/emu/fp"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Type is the type of a source or a result.
type Type struct {
	Bits   uint
	Signed bool
	Float  *fp.Format // nil for an integer
}

// Extend widens the low bits of a value as the type says.
func (t Type) Extend(x uint64) uint64 {
	unused := (64 - t.Bits) & 63
	if t.Signed {
		return uint64(int64(x<<unused) >> unused)
	}
	return x << unused >> unused
}

// Saturate returns the value of an integer type, narrower than 64 bits, that is nearest to x.
func (t Type) Saturate(x int64) uint64 {
	if t.Signed {
		return uint64(max(-1<<(t.Bits-1), min(x, 1<<(t.Bits-1)-1)))
	}
	return uint64(max(0, min(x, 1<<t.Bits-1)))
}

// Truncate is Saturate for a float, which it rounds toward zero. A NaN gives 0.
func (t Type) Truncate(x float64) uint64 {
	if x != x {
		return 0
	}
	return t.Saturate(int64(max(-1<<40, min(x, 1<<40))))
}

// ParseType reads one word of an opcode's name, such as "u24", "bf16" or "fp8".
func ParseType(word string, t *target.Target) (Type, bool) {
	var format *fp.Format
	switch word {
	case "f16":
		format = fp.F16
	case "f32", "xf32":
		format = fp.F32
	case "f64":
		format = fp.F64
	case "bf16":
		format = fp.BF16
	case "fp8", "bf8":
		format = eightBitFormat(word == "bf8", t.Has(target.GFX940Insts) && !t.Has(target.GFX950Insts))
	case "fp6":
		format = fp.FP6
	case "bf6":
		format = fp.BF6
	case "fp4":
		format = fp.FP4
	default:
		digits := strings.TrimLeft(word, "biu")
		if digits == word || digits == "" || digits[0] < '1' || digits[0] > '9' {
			return Type{}, false
		}
		width, err := strconv.Atoi(digits)
		return Type{Bits: uint(width), Signed: word[0] == 'i'}, err == nil
	}
	return Type{Bits: format.Bits(), Float: format}, true
}

func eightBitFormat(wideExponent, oneZero bool) *fp.Format {
	switch {
	case wideExponent && oneZero:
		return fp.BF8UZ
	case wideExponent:
		return fp.BF8
	case oneZero:
		return fp.FP8UZ
	}
	return fp.FP8
}

// Traits are the facts about an operation beyond its arithmetic.
type Traits uint32

const (
	FlagIn         Traits = 1 << iota // reads SCC, or its lane's bit of a mask
	FlagOut                           // writes one
	NoResult                          // writes nothing else
	Accumulates                       // the destination is also the last source
	Transcendental                    // runs on the slow unit for approximations
	Dot                               // the first two sources are vectors of Element
	KeepsHighHalf                     // on gfx9, a 16-bit result leaves the rest of its register
	SlowMultiply
	reversed      // the first two sources change places
	nonzero       // the flag says whether the result is not zero
	pair          // converts two sources into the two halves of the result
	spread        // converts the two halves of one source
	noDenormals   // flushes them whatever the mode
	withDenormals // keeps them whatever the mode
	towardZero
	zeroWins // zero times anything is zero
	floating
)

// Operation is an opcode with its modifiers, ready to be applied to lanes.
type Operation struct {
	op     opcode
	Traits Traits
	// Dst and Src are the types of one element; see ResultBits.
	Dst     Type
	Src     [3]Type
	Sources int
	// Element is the type of the items packed in the sources of a dot product or a sum of differences.
	Element [2]Type
	// Table is a comparison's set of accepted outcomes, bitop3's truth table, or a fixed shift.
	Table uint8
	Clamp bool
	// Scale is the output modifier as a power of two.
	Scale  int
	target *target.Target
}

// Bits of the MODE register.
const (
	ModeRound32    = 0
	ModeRound64    = 2
	ModeDenormal32 = 4
	ModeDenormal64 = 6
	ModeDX10Clamp  = 8
	ModeIEEE       = 9
	ModeF16Clamp   = 23
)

// Env is the state of a wave that arithmetic depends on.
type Env struct {
	Mode uint32
	// Inexact makes approximate instructions err by as much as the manuals allow.
	Inexact bool
}

// Has reports whether the operation has any of the traits.
func (o *Operation) Has(traits Traits) bool { return o.Traits&traits != 0 }

// ResultBits returns the width of what the operation writes.
func (o *Operation) ResultBits() uint {
	if o.Has(pair | spread) {
		return 2 * o.Dst.Bits
	}
	return o.Dst.Bits
}

// SourceBits returns the width of what the operation reads from a source.
func (o *Operation) SourceBits(i int) uint {
	if o.Has(spread) {
		return 2 * o.Src[i].Bits
	}
	return o.Src[i].Bits
}

// Lanes holds one value for each lane of a wave.
type Lanes [64]uint64

// Apply evaluates the operation in the lanes of exec. Flags go in and come out as lane masks.
func (o *Operation) Apply(env Env, result *Lanes, src *[3]Lanes, exec, flags uint64) (flagsOut uint64) {
	if o.Has(floating | pair | spread) {
		return o.applyFloat(env, result, src, exec, flags)
	}
	return o.applyInteger(result, src, exec, flags)
}

// Lookup returns the operation of a vector or scalar opcode. The name is in lower case and lacks
// its "v_" or "s_".
func Lookup(name string, scalar bool, t *target.Target) (o Operation, ok bool) {
	stem, first, last := splitTypes(name, t)
	o.target = t
	if predicate, isCompare := strings.CutPrefix(stem, "cmp"); isCompare {
		return o, o.setComparison(predicate, last)
	}
	var r *row
	switch {
	case first.Float != nil || last.Float != nil:
		r, o.Traits = findRow(floatRows[:], name, stem), floating
	case scalar:
		r = findRow(scalarRows[:], name, stem)
	default:
		r = findRow(integerRows[:], name, stem)
	}
	if r == nil || first.Bits == 0 || max(first.Bits, last.Bits) > 64 {
		return o, false
	}
	o.op, o.Table, o.Traits = r.op, r.table, o.Traits|r.traits
	o.setShape(r.shape, first, last)
	if o.Has(Dot) && last.Bits == 8 && last.Float != nil {
		_, _, o.Element[0] = splitTypes(name[:strings.LastIndexByte(name, '_')], t)
	}
	if o.Has(Transcendental) && last.Float == fp.F32 {
		o.Traits |= noDenormals
	}
	return o, true
}

// splitTypes cuts the types from the end of a name, and returns the first and the last of them.
func splitTypes(name string, t *target.Target) (stem string, first, last Type) {
	for {
		at := strings.LastIndexByte(name, '_')
		parsed, ok := ParseType(name[at+1:], t)
		if strings.HasPrefix(name[at+1:], "ubyte") {
			parsed, ok = Type{Bits: 32}, true
		}
		if at < 0 || !ok {
			return name, first, last
		}
		if first, name = parsed, name[:at]; last.Bits == 0 {
			last = parsed
		}
	}
}

// findRow prefers a row for the whole name to one for its stem.
func findRow(rows []row, name, stem string) (found *row) {
	for i := range rows {
		switch rows[i].name {
		case name:
			return &rows[i]
		case stem:
			found = &rows[i]
		}
	}
	return found
}

func (o *Operation) setShape(shape string, first, last Type) {
	o.Sources, o.Element = len(shape)-1, [2]Type{last, last}
	for i := range len(shape) {
		var t Type
		switch shape[i] {
		case 'd':
			t = first
		case 's':
			t = last
		case 'k':
			t = Type{Bits: 16, Signed: last.Signed}
		case 'b':
			t = Type{Bits: 8}
		case 'w', 'i':
			t = Type{Bits: 32, Signed: shape[i] == 'i'}
		case 'n':
			t = Type{Bits: min(last.Bits, 32), Signed: true}
		case 'q':
			t = Type{Bits: 64}
		case 'f':
			t = Type{Bits: 32, Float: fp.F32}
		}
		if i == 0 {
			o.Dst = t
		} else {
			o.Src[i-1] = t
		}
	}
}

// Outcomes of a comparison.
const (
	less = 1 << iota
	equal
	greater
	unordered
)

// predicates is indexed by the set of outcomes for which each holds.
var predicates = [...]string{"f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"}

// setComparison takes what follows "cmp" in a stem, such as "x_lt" or "k_eq".
func (o *Operation) setComparison(rest string, t Type) bool {
	form, predicate, _ := strings.Cut(rest, "_")
	o.op, o.Traits = opCompare, FlagOut|NoResult
	o.setShape("sss", t, t)
	if form == "k" {
		o.Src[1].Bits = 16
	}
	if t.Float != nil {
		o.Traits |= floating
	}
	switch predicate {
	case "class":
		o.op, o.Src[1] = opClass, Type{Bits: min(32, t.Bits)}
		o.Traits |= withDenormals
		return t.Float != nil
	case "ne":
		predicate = "lg"
	case "t":
		predicate = "tru"
	}
	for outcomes, name := range predicates {
		if name == predicate {
			o.Table = uint8(outcomes)
			return t.Bits != 0 && t.Bits <= 64
		}
	}
	return false
}
