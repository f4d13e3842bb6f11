// Package vopd pairs vector instructions so that RDNA 3 and later issue two at once in wave32.
//
// For each instruction that has a dual form it looks a short way ahead for another that is independent
// of it and whose registers lie in other banks, exchanging commutable sources where that helps. It then
// brings the two together and marks the second as bundled.
package vopd

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// window is how many instructions ahead a partner may be.
const window = 12

// Pass forms VOPD pairs.
type Pass struct{ f *mir.Func }

// Run pairs the instructions of one function.
func (p *Pass) Run(f *mir.Func) {
	if !f.Target.Has(target.VOPD) || f.Target.WaveSize != 32 || f.Options.Unoptimized {
		return
	}
	p.f = f
	for _, b := range f.Blocks {
		for in := b.First; in != nil; {
			if previous := in.Prev; isFree(in) && p.findPartner(in) {
				in = b.Following(previous)
			} else {
				in = in.Next
			}
		}
	}
}

func isBundled(in *mir.Instr) bool { return in != nil && in.Flags&mir.Bundled != 0 }

// isFree reports whether an instruction has a dual form and no partner yet. Further implicit operands
// would mean that it runs under register indexing.
func isFree(in *mir.Instr) bool {
	d := in.Op.Desc()
	if !d.Has(isa.DualY) || isBundled(in) || isBundled(in.Next) {
		return false
	}
	for _, o := range in.Ops {
		if o.Kind == mir.KindSymbol || o.IsImplicit() && o.Reg != mir.VCCLo {
			return false
		}
	}
	return true
}

// isBarrier reports whether no vector instruction may cross another instruction.
func isBarrier(in *mir.Instr) bool {
	return !in.Op.IsMachine() || in.Has(isa.SideEffects|isa.Terminator) || in.Writes(mir.EXEC)
}

// footprint is the registers of some instructions.
type footprint struct{ read, written mir.UnitSet }

func (s *footprint) add(in *mir.Instr) {
	for _, o := range in.Ops {
		if o.IsDef() {
			s.written.Add(o.Reg)
		} else if o.Reg != 0 {
			s.read.Add(o.Reg)
		}
	}
}

// conflicts reports whether an instruction whose registers are one dword each cannot cross the others.
func (s *footprint) conflicts(in *mir.Instr) bool {
	for _, o := range in.Ops {
		if o.Reg != 0 && (s.written.Has(o.Reg.Unit()) || o.IsDef() && s.read.Has(o.Reg.Unit())) {
			return true
		}
	}
	return false
}

// findPartner prefers sinking the first instruction, since a hoisted one may have to wait for a load sooner.
func (p *Pass) findPartner(first *mir.Instr) bool {
	var between footprint
	canHoist := true
	second := first.Next
	for i := 0; i < window && second != nil && !isBarrier(second); i, second = i+1, second.Next {
		if isFree(second) && second.Dst().Unit()&1 != first.Dst().Unit()&1 && !second.Reads(first.Dst()) {
			canSink := !between.conflicts(first)
			if (canSink || canHoist && !between.conflicts(second)) && p.fit(first, second) {
				join(first, second, canSink)
				return true
			}
		}
		between.add(second)
		canHoist = canHoist && second.Op.Desc().Event == isa.NoEvent
	}
	return false
}

// join bundles two instructions, with one that can be the X half first. Both read before either writes.
func join(first, second *mir.Instr, atSecond bool) {
	stays, moves := first, second
	if atSecond {
		stays, moves = second, first
	}
	x, y := first, second
	if !x.Has(isa.DualX) {
		x, y = y, x
	}
	moves.Remove()
	if moves == x {
		stays.Block.Insert(moves, stays)
	} else {
		stays.Block.Insert(moves, stays.Next)
	}
	y.Flags |= mir.Bundled
}

// fit reports whether two instructions can be encoded together, and commutes one if that makes it so.
func (p *Pass) fit(a, b *mir.Instr) bool {
	if !a.Has(isa.DualX) && !b.Has(isa.DualX) || !p.shareScalars(a, b) {
		return false
	}
	if banks(a)&banks(b) == 0 {
		return true
	}
	for _, in := range [...]*mir.Instr{a, b} {
		if commute(in) {
			if banks(a)&banks(b) == 0 {
				return true
			}
			commute(in)
		}
	}
	return false
}

// banks returns a bit for the bank of each VGPR source. Each source has its own four ports, and the
// third only two.
func banks(in *mir.Instr) (set uint) {
	for k, mask := range [...]mir.Unit{3, 3, 1} {
		if o := in.Operand(isa.Src0 + isa.Role(k)); o != nil && o.Reg.Unit() >= mir.FirstVGPR {
			set |= 1 << (4*k + int(o.Reg.Unit()&mask))
		}
	}
	return set
}

func commute(in *mir.Instr) bool {
	twin := in.Op.Commuted()
	if !twin.Has(isa.DualY) || in.Ops[1].Reg.Unit() < mir.FirstVGPR {
		return false
	}
	in.Op, in.Ops[1], in.Ops[2] = twin, in.Ops[2], in.Ops[1]
	return true
}

// shareScalars reports whether the two read at most one literal, and at most two scalars in all.
func (p *Pass) shareScalars(a, b *mir.Instr) bool {
	var storage [8]mir.Operand
	seen, literals := storage[:0], 0
	for _, in := range [...]*mir.Instr{a, b} {
		slots := in.Op.Desc().Operands
		for i, o := range in.Ops {
			if o.IsImm() && slots[i].Files&isa.Inline != 0 && isa.IsInline(p.f.Target, slots[i].Type, o.Imm) || o.Reg.Unit() >= mir.FirstVGPR {
				continue
			}
			if o = (mir.Operand{Tag: mir.Tag{Kind: o.Kind}, Reg: o.Reg, Imm: int64(int32(o.Imm))}); !slices.Contains(seen, o) {
				seen = append(seen, o)
				if o.IsImm() {
					literals++
				}
			}
		}
	}
	return literals <= 1 && len(seen) <= 2
}
