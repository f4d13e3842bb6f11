// Package hazards separates instructions that the hardware would run too close together, and adds the
// hints that RDNA wants. It runs on the final order of instructions, after waits.
//
// GCN and CDNA need wait states between certain pairs, which are the rows of rules.go and matrix.go;
// independent instructions count, and s_nop makes up the rest. RDNA interlocks, but has errata that last
// until some other event; errata.go finds those of rdna.go by forward dataflow. The figures come from AMD's ISA
// manuals and from Mesa's notes on errata.
package hazards

import (
	"strconv"

	"github.com/gfxc/gfxc/core/internal/analysis/forward"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass resolves hazards.
type Pass struct {
	f *mir.Func
	t *target.Target
	// rules are the rows for the target. firsts and seconds are all the classes that they name.
	rules           []*rule
	firsts, seconds class
	window          int
	classes         []class // by opcode, or 0 if not yet known

	// recent holds the instructions that can still be the first of a pair, and now counts wait states.
	recent []issued
	now    int
	clause clause

	seen   []visit // by block ID
	stack  []visit
	errata errata
}

type issued struct {
	in    *mir.Instr
	class class
	// end is the time just after it.
	end int
}

// visit is a block whose end lies some wait states before the start of another.
type visit struct {
	block, from *mir.Block
	distance    int
}

// Run resolves those of one function.
func (p *Pass) Run(f *mir.Func) {
	p.f = f
	if p.t != f.Target {
		p.setTarget(f.Target)
	}
	if p.t.Has(target.ExportPriorityBug) {
		raiseExportPriority(f)
	}
	if p.t.Is(target.RDNA1 | target.FromGFX11) {
		p.errata.run(f)
	}
	p.seen, p.clause = slab.Zeroed(p.seen, f.NumBlocks()), clause{}
	for _, b := range f.Blocks {
		p.lookBack(b)
		for in := b.First; in != nil; in = in.Next {
			p.step(in)
		}
		if f.Options.Unoptimized {
			continue
		}
		if p.t.Has(target.HardClauses) {
			formClauses(f, b)
		}
		if p.t.Has(target.DelayALU) {
			insertDelays(f, b)
		}
	}
}

func (p *Pass) setTarget(t *target.Target) {
	p.t, p.rules, p.firsts, p.seconds, p.window = t, p.rules[:0], 0, 0, 0
	p.classes = slab.Zeroed(p.classes, int(isa.NumOps))
	for _, table := range [...][]rule{rules[:], matrixRules[:]} {
		for i := range table {
			if r := &table[i]; t.Is(r.on) {
				p.rules, p.firsts, p.seconds = append(p.rules, r), p.firsts|r.first, p.seconds|r.second
				p.window = max(p.window, r.waits)
			}
		}
	}
}

// waitStates returns for how many wait states an instruction counts.
func waitStates(in *mir.Instr) int {
	switch {
	case in.Op == isa.S_NOP:
		return int(in.Ops[0].Imm&7) + 1
	case in.Op.IsMachine() || in.Op == isa.SI_CALL || in.Op == isa.SI_RETURN || in.Op == isa.SI_TCRETURN:
		return 1
	}
	return 0
}

// lookBack starts a block with the instructions that any path to it can have run lately. A loop's
// end has not been given its own no-ops yet, which can only overstate the need.
func (p *Pass) lookBack(b *mir.Block) {
	p.recent, p.now = p.recent[:0], 0
	push := func(block *mir.Block, distance int) {
		for _, pred := range block.Preds {
			if seen := &p.seen[pred.ID]; seen.from != b || distance < seen.distance {
				*seen = visit{pred, b, distance}
				p.stack = append(p.stack, *seen)
			}
		}
	}
	for push(b, 0); len(p.stack) > 0; {
		v := p.stack[len(p.stack)-1]
		p.stack = p.stack[:len(p.stack)-1]
		in := v.block.Last
		// A jump at the end may lie beyond the branch that was taken.
		for in.Is(isa.S_BRANCH) && in.Prev != nil && in.Prev.Has(isa.Branch) {
			in = in.Prev
		}
		for ; in != nil && v.distance < p.window; in = in.Prev {
			if c := p.classOf(in); c&p.firsts != 0 && v.distance < lifetime(c) {
				p.recent = append(p.recent, issued{in, c, -v.distance})
			}
			v.distance += waitStates(in)
		}
		if v.distance < p.window {
			push(v.block, v.distance)
		}
	}
}

func (p *Pass) step(in *mir.Instr) {
	c := p.classOf(in)
	if c&shift64 != 0 && p.t.Has(target.Shift64HighRegBug) {
		p.padAfterShiftAmount(in)
	}
	if c&vmem != 0 && in.Field(isa.D16) != 0 {
		p.padAfterImageData(in)
	}
	if c&(p.seconds|leaves) != 0 {
		if missing, first, r := p.shortfall(in, c); missing > 0 {
			nop := p.idle(in, missing)
			if p.f.Explaining() {
				p.explain(nop, first, in, r.why+" That takes "+strconv.Itoa(p.now-first.end)+" wait states.")
			}
		}
	}
	if p.t.XNACK.Possible() {
		p.guardClause(in)
	}
	p.now += waitStates(in)
	if c&p.firsts != 0 {
		live := p.recent[:0]
		for _, old := range p.recent {
			if p.now-old.end < lifetime(old.class) {
				live = append(live, old)
			}
		}
		p.recent = append(live, issued{in, c, p.now})
	}
}

// callStates are the wait states that pass before the other side of a call or a return can run anything:
// those of the jump itself.
const callStates = 1

// shortfall returns the most wait states that any rule misses before an instruction.
func (p *Pass) shortfall(in *mir.Instr, c class) (missing int, first issued, cause *rule) {
	for _, r := range p.rules {
		if r.second&c == 0 && (c&leaves == 0 || !r.outlastsCall) {
			continue
		}
		for _, old := range p.recent {
			elapsed := p.now - old.end
			if old.class&r.first == 0 || r.waits-elapsed <= missing {
				continue
			}
			need := 0
			switch {
			case r.second&c == 0:
				need = r.needed(p.t, old.in, nil) - callStates
			case r.applies == nil || r.applies(old.in, in):
				need = r.needed(p.t, old.in, in)
			}
			if need-elapsed > missing {
				missing, first, cause = need-elapsed, old, r
			}
		}
	}
	return missing, first, cause
}

// idle puts wait states before an instruction, and returns the last s_nop.
func (p *Pass) idle(in *mir.Instr, states int) (nop *mir.Instr) {
	const longest = 8
	b := p.f.Before(forward.Head(in))
	p.now += states
	p.clause = clause{}
	for ; states > 0; states -= longest {
		nop = b.Machine(isa.S_NOP, mir.Imm(int64(min(states, longest)-1)))
	}
	return nop
}

func (p *Pass) explain(remedy *mir.Instr, first issued, second *mir.Instr, text string) {
	p.f.Explain(mir.Reason{Kind: mir.WhyHazard, Instr: remedy, Pos: second.Pos, Text: text, Others: []*mir.Instr{first.in, second}})
}
