// Package rewrite is the engine of the passes over generic MIR. It walks a function in dominance order
// and puts each instruction through three steps: algebraic simplification, value numbering, and the
// pass's own rule. Instructions that a step makes go through the same steps at once, so a rule can
// be written in terms of operations that themselves need rewriting. There are no use lists: a replaced
// register is forwarded to its replacement, and operands are brought up to date as the walk meets them.
package rewrite

import (
	"github.com/gfxc/gfxc/core/internal/analysis/knownbits"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// Builder runs a rule over a function, and makes the instructions that the rule asks for. While the
// rule runs, the builder inserts before the instruction at hand, with its location and its float flags.
// The embedded builder's own methods insert instructions as they are; Visit puts one through the steps.
type Builder struct {
	mir.Builder
	// Flags are given to the instructions that the builder makes.
	Flags mir.Flags
	// Known covers every register that the walk has met.
	Known *knownbits.Table

	rule    func(*mir.Instr)
	flow    *mir.Flow
	forward []mir.Reg
	uses    []int32
	counted int // how many registers there were when uses were counted
	numbers numbering
	sweeper Sweeper
}

// Run rewrites a function whose blocks are in a dominance order. The rule either leaves an instruction,
// changes it in place, or replaces it; it does not change edges. Run ends by removing dead code.
func (b *Builder) Run(f *mir.Func, rule func(*mir.Instr)) {
	b.Walk(f, rule)
	b.Finish()
}

// Walk is the first half of Run. Until Finish, the builder can still add to the end of any block.
func (b *Builder) Walk(f *mir.Func, rule func(*mir.Instr)) {
	b.Builder, b.rule, b.flow = mir.Builder{F: f}, rule, f.Flow()
	b.forward = slab.Zeroed(b.forward, len(f.Regs))
	b.uses, b.counted = f.CountUses(b.uses), len(f.Regs)
	b.Known = mir.Shared[knownbits.Table](f)
	b.Known.Reset(f)
	b.numbers.reset(f)
	for _, block := range f.Blocks {
		for in := block.First; in != nil; in = in.Next {
			if in.Block != nil {
				b.Visit(in)
			}
		}
	}
}

// Finish is the second half of Run.
func (b *Builder) Finish() {
	for _, block := range b.F.Blocks {
		for phi := block.First; phi.IsPhi(); phi = phi.Next {
			b.update(phi)
		}
	}
	b.sweeper.Run(b.F)
}

// FloatFlags are the flags that a lowering inherits from the instruction that it replaces.
const FloatFlags = mir.NoNaNs | mir.NoInfs | mir.NoSignedZeros | mir.AllowReciprocal | mir.AllowContract |
	mir.ApproxFunc | mir.AllowReassoc | mir.LowAccuracy

// Visit puts an instruction through the steps. Resolve then gives what became of its results.
func (b *Builder) Visit(in *mir.Instr) {
	place, flags := b.Builder, b.Flags
	b.Builder, b.Flags = b.F.Before(in), in.Flags&FloatFlags
	b.process(in)
	b.Builder, b.Flags = place, flags
}

func (b *Builder) process(in *mir.Instr) {
	b.update(in)
	if in.Op == isa.G_CONSTANT || in.Op == isa.G_FCONSTANT || in.Op == isa.G_IMPLICIT_DEF {
		b.share(in)
		return
	}
	if r := b.simplify(in); r != 0 {
		b.Replace(in, r)
	}
	if in.Block == nil {
		return
	}
	if b.isNumbered(in) {
		b.reuseOrRewrite(in)
	} else {
		b.rule(in)
	}
	if in.Block != nil {
		b.Known.Learn(in)
		b.foldKnown(in)
	}
}

func (b *Builder) reuseOrRewrite(in *mir.Instr) {
	slot := b.numbers.slotOf(in)
	if b.reuse(in, slot) {
		return
	}
	block, made := in.Block, b.F.NumInstrs()
	if b.rule(in); b.F.NumInstrs() != made { // the table may have changed
		slot = b.numbers.slotOf(in)
	}
	b.numbers.put(slot, in, block)
}

func (b *Builder) update(in *mir.Instr) {
	for i := range in.Ops {
		if o := &in.Ops[i]; o.Reg.IsVirtual() && !o.IsDef() {
			o.Reg = b.Resolve(o.Reg)
		}
	}
}

// Resolve returns the register that now stands for r.
func (b *Builder) Resolve(r mir.Reg) mir.Reg {
	for r.IsVirtual() && int(r) < len(b.forward) && b.forward[r] != 0 {
		r = b.forward[r]
	}
	return r
}

// Replace removes an instruction, and makes registers of the same types stand for its results, in
// order. The builder then inserts where the instruction was.
func (b *Builder) Replace(in *mir.Instr, results ...mir.Reg) {
	for i, r := range results {
		b.Forward(in.Reg(i), r)
	}
	if b.Next == in {
		b.Next = in.Next
	}
	in.Remove()
}

// Forward makes a register stand for another in all the operands that the walk has yet to meet.
func (b *Builder) Forward(old, r mir.Reg) {
	if old == r {
		return
	}
	b.forward, b.uses = slab.Grown(b.forward, len(b.F.Regs)), slab.Grown(b.uses, len(b.F.Regs))
	b.forward[old] = r
	b.uses[r] += b.uses[old]
}

// OneUse estimates whether a register is read at most once. It may guide choices, but is no proof.
func (b *Builder) OneUse(r mir.Reg) bool { return int(r) >= len(b.uses) || b.uses[r] <= 1 }

// IsUnused reports whether a result of the instruction at hand is certain never to be read.
func (b *Builder) IsUnused(r mir.Reg) bool { return int(r) < b.counted && b.uses[r] == 0 }

// Def returns the instruction that defines a register if it has an opcode, and otherwise nil. The
// operands of a phi may be out of date.
func (b *Builder) Def(r mir.Reg, op isa.Op) *mir.Instr {
	if in := b.F.DefOf(r); in.Is(op) {
		return in
	}
	return nil
}

// Type returns the type of a register.
func (b *Builder) Type(r mir.Reg) mir.Type { return b.F.Regs[r].Type }
