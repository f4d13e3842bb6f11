// Package legalize turns generic MIR of any type into the operations and types that the selector takes,
// which package mir describes as the Legalized stage.
//
// It is one forward walk with a rewrite.Builder. The rule for an illegal instruction replaces it by
// simpler ones, and those are legalized in turn as they are made, so each rule takes only one step: a
// vector to its elements, an odd width to whole dwords, a half to a float, an operation to its expansion.
//
// A value of a type that no register holds lives on as an artifact: a truncation, an extension, a cast or
// a join of other values. Nothing computes with an artifact. Its users ask for the bits that they need,
// which are found by looking through it (bits.go), and at the end it is dead. So no step is undone by a
// later one, and there is no work list.
//
// The operations whose time depends on their operands, frem and division beyond 64 bits, become loops
// before the walk, since the walk does not change edges. Calls of intrinsics go to package intrinsic.
package legalize

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/generic/intrinsic"
	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass is the legalizer.
type Pass struct {
	*rewrite.Builder

	intrinsics intrinsic.Lowerer
	lists      slab.Arena[mir.Reg]
	fields     []field
	// splits and isTuplePhi are indexed by register.
	splits     []split
	isTuplePhi []bool
	phis       []*mir.Instr
	phiParts   []phiPart
	// radicands has the operand of each square root that may be fused with a division.
	radicands map[mir.Reg]mir.Reg
}

// Run legalizes a function.
func (p *Pass) Run(f *mir.Func) {
	p.Builder = mir.Shared[rewrite.Builder](f)
	p.lists.Reset()
	p.fields, p.splits, p.phiParts = p.fields[:0], p.splits[:0], p.phiParts[:0]
	if clear(p.radicands); p.radicands == nil {
		p.radicands = map[mir.Reg]mir.Reg{}
	}
	expandLoops(f)
	p.findTuplePhis(f)
	p.intrinsics.Reset(f)
	p.Walk(f, p.legalize)
	p.completePhis()
	p.Finish()
	f.Compact()
	f.Has |= mir.Legalized
}

func (p *Pass) legalize(in *mir.Instr) {
	if in.IsIntrinsic() {
		p.intrinsics.Lower(p.Builder, in)
		return
	}
	if int(in.Op) >= len(rules) || rules[in.Op].lower == nil {
		p.materializeOperands(in)
		return
	}
	if r := p.step(in, &rules[in.Op]); r != 0 {
		p.Replace(in, r)
	}
}

// step returns the replacement of an instruction's one result. It returns 0 if the instruction is legal,
// or has been replaced already.
func (p *Pass) step(in *mir.Instr, r *rule) mir.Reg {
	if r.vectors == asWhole {
		return r.lower(p, in)
	}
	t := p.Type(in.Dst())
	if t.IsVector() {
		if r.vectors == byDword && p.worksByDword(in) {
			return p.eachDword(in)
		}
		lanes := p.packedLanes(in, r.packed)
		if lanes < t.Lanes() {
			return p.eachElement(in, lanes)
		}
	}
	switch {
	case r.extend != 0 && t.Bits()%32 != 0:
		return p.widen(in, r.extend)
	case r.throughF32 && !p.has(target.Insts16Bit) && p.Type(firstSource(in)) == mir.S16:
		return p.throughFloat(in, mir.S32)
	}
	return r.lower(p, in)
}

func firstSource(in *mir.Instr) mir.Reg {
	i := 1
	for !in.Ops[i].IsUse() {
		i++
	}
	return in.Reg(i)
}

// materializeOperands gives real registers to an instruction that is not the legalizer's to change.
func (p *Pass) materializeOperands(in *mir.Instr) {
	for i := range in.Ops {
		o := &in.Ops[i]
		if !o.Reg.IsVirtual() || p.Type(o.Reg) == 0 || isRegister(p.Type(o.Reg)) {
			continue
		}
		if t := p.Type(o.Reg); !isTuple(t) {
			diag.Fail(in.Pos, "this operation cannot have an operand or a result of type %s", t)
		}
		if !o.IsDef() && !p.isReal(o.Reg) {
			p.Next = p.Next.FirstDeparture()
			o.Reg = p.materialize(o.Reg)
		}
	}
}

func (p *Pass) has(feature target.Feature) bool { return p.F.Target.Has(feature) }

// list returns room for n registers, which lasts as long as the function.
func (p *Pass) list(n int) []mir.Reg { return p.lists.Take(n) }

// retyped returns the result of an instruction's operation at another type, with each register source
// passed through a function.
func (p *Pass) retyped(in *mir.Instr, t mir.Type, source func(mir.Reg) mir.Reg) mir.Reg {
	var storage [4]mir.Operand
	operands := append(storage[:0], in.Ops[1:]...)
	for i, o := range operands {
		if o.IsUse() {
			operands[i] = mir.Use(source(o.Reg))
		}
	}
	return p.OpOf(in.Op, t, operands...)
}

func (p *Pass) legal(*mir.Instr) mir.Reg { return 0 }
