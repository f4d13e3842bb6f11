// Package divergence makes SSA form mean the same to a wave as it does to each lane. It takes structured
// generic MIR, and mends the two places where a value in SGPRs would be overwritten for lanes that are
// switched off:
//
//   - After a loop that lanes leave at different times, each needs the value of its own last iteration.
//     A uniform value is copied to a VGPR in the latch; a boolean is gathered in a lane mask.
//   - At the join of a region, the wave arrives from the region even for lanes that skipped it. A boolean
//     phi therefore merges both values by EXEC at the end of the region.
package divergence

import (
	"github.com/gfxc/gfxc/core/internal/analysis/uniform"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Pass lowers temporal divergence and boolean phis.
type Pass struct {
	f       *mir.Func
	uniform *uniform.Info
	latches []*mir.Block // by cycle, for those that end in SI_LOOP
	kept    map[escape]mir.Reg
}

type escape struct {
	value mir.Reg
	loop  int32
}

// Run lowers a function.
func (p *Pass) Run(f *mir.Func) {
	if f.Has&mir.DivergenceLowered != 0 {
		return
	}
	p.f, p.uniform = f, mir.Shared[uniform.Info](f)
	cycles := &f.Flow().Cycles
	p.latches = append(p.latches[:0], make([]*mir.Block, len(cycles.All))...)
	loops, regions := false, false
	for _, b := range f.Blocks {
		if branch := b.Terminator(); branch.Is(isa.SI_LOOP) {
			p.latches[cycles.Of(b.ID)], loops = b, true
		} else if branch.Is(isa.SI_IF) {
			regions = true
		}
	}
	if !loops && !regions {
		return
	}
	p.uniform.Compute(f)
	if loops {
		p.keepLastIterations(cycles)
	}
	for _, b := range f.Blocks {
		if branch := b.Terminator(); branch.Is(isa.SI_IF) || branch.Is(isa.SI_ELSE) {
			p.mergeAtJoin(b, f.BlockOf(branch.Ops[2]))
		}
	}
}

func (p *Pass) keepLastIterations(cycles *graph.Cycles) {
	p.kept = map[escape]mir.Reg{}
	old := mir.Reg(len(p.f.Regs))
	for _, b := range p.f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			for i := range in.Ops {
				o := &in.Ops[i]
				def := p.f.DefOf(o.Reg)
				if def == nil || o.IsDef() || o.Reg >= old || def.Block == b || def.Op == isa.SI_IF_BREAK {
					continue
				}
				for loop := cycles.Of(def.Block.ID); !cycles.Contains(loop, b.ID); loop = cycles.All[loop].Parent {
					if p.latches[loop] != nil {
						o.Reg = p.keep(o.Reg, loop, old)
					}
				}
			}
		}
	}
}

// keep returns a register in which each lane still has, after a loop, its last value of v.
func (p *Pass) keep(v mir.Reg, loop int32, old mir.Reg) mir.Reg {
	boolean := p.f.TypeOf(v) == mir.S1
	if !boolean && (v >= old || p.uniform.Divergent(v)) {
		return v
	}
	if r := p.kept[escape{v, loop}]; r != 0 {
		return r
	}
	latch := p.latches[loop]
	b := p.f.BeforeTerminator(latch)
	b.Pos = p.f.DefOf(v).Pos
	var r mir.Reg
	if boolean {
		r = p.gather(&b, v, p.f.BlockOf(latch.Terminator().Ops[1]))
	} else {
		r = b.ValueOf(isa.COPY, p.f.TypeOf(v), mir.Use(v), mir.ImplicitUse(p.f.Exec()))
	}
	p.kept[escape{v, loop}] = r
	return r
}

// gather carries a mask round a loop, into which each iteration writes the bits of its active lanes.
func (p *Pass) gather(latch *mir.Builder, v mir.Reg, header *mir.Block) mir.Reg {
	earlier := p.f.NewLaneMask()
	merged := p.merge(latch, earlier, v)
	b := p.f.Before(p.f.Blocks[0].First)
	undefined := b.Value(isa.G_IMPLICIT_DEF, mir.S1)
	b = p.f.Before(header.First)
	phi := b.Emit(isa.G_PHI, mir.Def(earlier))
	for _, pred := range header.Preds {
		incoming := undefined
		if pred == latch.Block {
			incoming = merged
		}
		p.f.AddOps(phi, mir.Use(incoming), mir.Label(pred))
	}
	return merged
}

// mergeAtJoin makes the edges out of a region carry the values of the lanes that skipped it.
func (p *Pass) mergeAtJoin(branch, join *mir.Block) {
	for phi := join.First; phi.IsPhi(); phi = phi.Next {
		skipped := phi.Incoming(branch).Reg
		divergent := p.uniform.Divergent(phi.Dst())
		if uniform.IsUndefined(p.f, skipped) || divergent && p.f.TypeOf(skipped) != mir.S1 {
			continue
		}
		for i := 1; i < len(phi.Ops); i += 2 {
			switch o := &phi.Ops[i]; {
			case o.Reg == skipped:
			case !divergent || uniform.IsUndefined(p.f, o.Reg):
				o.Reg = skipped
			default:
				b := p.f.BeforeTerminator(p.f.BlockOf(phi.Ops[i+1]))
				b.Pos = phi.Pos
				o.Reg = p.merge(&b, skipped, o.Reg)
			}
		}
	}
}

// merge returns the lane mask that has one value in the active lanes and another in the rest.
func (p *Pass) merge(b *mir.Builder, inactive, active mir.Reg) mir.Reg {
	exec := p.f.Exec()
	logic := func(op32 isa.Op, x, y mir.Reg) mir.Reg {
		r := p.f.NewLaneMask()
		b.Machine(p.f.MaskOp(op32), mir.Def(r), mir.Use(x), mir.Use(y))
		return r
	}
	switch {
	case p.is(inactive, false) && p.is(active, true):
		r := p.f.NewLaneMask()
		b.Copy(r, mir.Use(exec))
		return r
	case p.is(active, true):
		return logic(isa.S_OR_B32, inactive, exec)
	case p.is(active, false):
		return logic(isa.S_ANDN2_B32, inactive, exec)
	case p.is(inactive, true):
		return logic(isa.S_ORN2_B32, active, exec)
	case p.is(inactive, false):
		return logic(isa.S_AND_B32, active, exec)
	}
	return logic(isa.S_OR_B32, logic(isa.S_ANDN2_B32, inactive, exec), logic(isa.S_AND_B32, active, exec))
}

func (p *Pass) is(r mir.Reg, holds bool) bool {
	def := p.f.DefOf(r)
	return def.Is(isa.G_CONSTANT) && def.Ops[1].Imm != 0 == holds
}
