package emu

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/asm"
)

// scalarSet is a set of the scalar registers up to EXEC.
type scalarSet struct{ low, high uint64 }

func (s scalarSet) or(t scalarSet) scalarSet      { return scalarSet{s.low | t.low, s.high | t.high} }
func (s scalarSet) and(t scalarSet) scalarSet     { return scalarSet{s.low & t.low, s.high & t.high} }
func (s scalarSet) without(t scalarSet) scalarSet { return scalarSet{s.low &^ t.low, s.high &^ t.high} }
func (s scalarSet) empty() bool                   { return s.low|s.high == 0 }
func (s scalarSet) has(r asm.Reg) bool            { return !s.and(setOf(r, r+1)).empty() }

// setOf returns the registers from first up to end.
func setOf(first, end asm.Reg) scalarSet {
	below := func(r asm.Reg) scalarSet { return scalarSet{1<<r - 1, 1<<(max(r, 64)-64) - 1} }
	return below(end).without(below(first))
}

// pairs adds to each register the other of its aligned pair.
func (s scalarSet) pairs() scalarSet {
	const even = 0x5555555555555555
	return scalarSet{(s.low | s.low>>1) & even * 3, (s.high | s.high>>1) & even * 3}
}

func (s scalarSet) first() asm.Reg {
	if s.low != 0 {
		return asm.Reg(bits.TrailingZeros64(s.low))
	}
	return asm.Reg(64 + bits.TrailingZeros64(s.high))
}

// Sets that the rules single out. general is the SGPRs and VCC.
var (
	general = scalarSet{1<<64 - 1, 1<<(asm.TTMP-64) - 1}
	vccSet  = scalarSet{0, 3 << (asm.VCC - 64)}
	execSet = scalarSet{0, 3 << (asm.Exec - 64)}
)

func (in *inst) summarizeScalars() {
	in.timing = timing{rules: in.rules}
	for _, u := range in.uses {
		set := setOf(u.reg, u.end())
		if u.role&readsScalar != 0 {
			in.named = in.named.or(set)
		}
		if u.role&readsMask != 0 {
			in.masks = in.masks.or(set)
		}
		if u.role&reads != 0 {
			in.read = in.read.or(set)
		}
		if u.role&writes != 0 {
			in.written = in.written.or(set)
		}
	}
}
