// Package knownbits finds the bits of generic values that are the same on every run. It works forwards,
// one instruction at a time and without iteration, so a loop's phi knows nothing of its back edge.
package knownbits

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// Bits describes a value of at most 64 bits. The zero Bits knows nothing.
type Bits struct {
	// Zero and One are the bits known to have that value. Neither has bits beyond the value's width.
	Zero, One uint64
	// copies counts bits below the sign bit that equal it, where Zero and One do not show that.
	copies int8
}

// Mask returns a value with the low n bits set.
func Mask(n int) uint64 { return 1<<uint(n) - 1 }

// Max returns the largest unsigned value that is possible at a width.
func (k Bits) Max(width int) uint64 { return ^k.Zero & Mask(width) }

// Unsigned returns how many bits hold the value as an unsigned number.
func (k Bits) Unsigned(width int) int {
	if width > 64 {
		return width
	}
	return bits.Len64(k.Max(width))
}

// Signed returns how many bits hold the value as a signed number.
func (k Bits) Signed(width int) int {
	if width > 64 {
		return width
	}
	return min(width-int(k.copies), k.Unsigned(width)+1, bits.Len64(^k.One&Mask(width))+1)
}

// TrailingZeros returns how many low bits are known to be zero.
func (k Bits) TrailingZeros() int { return bits.TrailingZeros64(^k.Zero) }

// Table holds what is known of each virtual register.
type Table struct {
	f     *mir.Func
	known []Bits
}

// Reset forgets everything and starts on a function.
func (t *Table) Reset(f *mir.Func) { t.f, t.known = f, slab.Zeroed(t.known, len(f.Regs)) }

// Compute fills the table for a whole function.
func (t *Table) Compute(f *mir.Func) {
	t.Reset(f)
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			t.Learn(in)
		}
	}
}

// Of returns what is known of a register.
func (t *Table) Of(r mir.Reg) Bits {
	if int(r) < len(t.known) && r.IsVirtual() {
		return t.known[r]
	}
	return Bits{}
}

// Unsigned returns how many bits hold a register's value as an unsigned number.
func (t *Table) Unsigned(r mir.Reg) int { return t.Of(r).Unsigned(t.f.TypeOf(r).Bits()) }

// Signed returns how many bits hold a register's value as a signed number.
func (t *Table) Signed(r mir.Reg) int { return t.Of(r).Signed(t.f.TypeOf(r).Bits()) }

// NonNegative reports whether a register's sign bit is known to be clear.
func (t *Table) NonNegative(r mir.Reg) bool { return t.Unsigned(r) < t.f.TypeOf(r).Bits() }

// Disjoint reports whether two registers of one type have no set bit in common.
func (t *Table) Disjoint(a, b mir.Reg) bool {
	width := t.f.TypeOf(a).Bits()
	return width <= 64 && t.Of(a).Max(width)&t.Of(b).Max(width) == 0
}

// Learn records what follows for an instruction's results from what is known of its operands.
func (t *Table) Learn(in *mir.Instr) {
	if len(in.Ops) < 2 || !in.Ops[0].IsDef() || !in.Dst().IsVirtual() {
		return
	}
	ty := t.f.TypeOf(in.Dst())
	if ty == 0 || ty.IsVector() || ty.Bits() > 64 {
		return
	}
	t.known = slab.Grown(t.known, len(t.f.Regs))
	width := ty.Bits()
	if in.Op == isa.G_UNMERGE_VALUES {
		whole := t.Of(in.Reg(len(in.Ops) - 1))
		for i, o := range in.Ops[:len(in.Ops)-1] {
			t.known[o.Reg] = Bits{Zero: whole.Zero >> (i * width) & Mask(width), One: whole.One >> (i * width) & Mask(width)}
		}
		return
	}
	k := t.transfer(in, width)
	t.known[in.Dst()] = Bits{k.Zero & Mask(width), k.One & Mask(width), max(k.copies, 0)}
}
