// Package uniform finds the values of generic MIR that are the same in all active lanes of a wave.
//
// Every value starts out uniform, and divergence spreads from its sources in three ways: to the users
// of a value; from a divergent branch to the phis where its paths join; and from a loop that lanes
// leave at different times to the uses, outside it, of the values that it defines. The last is temporal
// divergence: the value is uniform in each iteration, but each lane keeps that of its own last one.
package uniform

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// Way is how divergence reached a value.
type Way uint8

const (
	Uniform Way = iota
	// Source: the instruction gives each lane its own value.
	Source
	// Operand: an operand is divergent.
	Operand
	// Join: the value is a phi where the paths of a divergent branch meet.
	Join
	// Temporal: an operand comes out of a loop that lanes leave at different times.
	Temporal
)

// Cause says why a value is divergent.
type Cause struct {
	Way Way
	// From is the divergent operand, or the condition of the branch. It may be 0.
	From mir.Reg
}

// Info is the result of the analysis. Its storage is reused by each Compute.
type Info struct {
	f      *mir.Func
	flow   *mir.Flow
	causes []Cause // by register
	blocks []blockInfo
	loops  []loopInfo
	order  []int32
	byID   []*mir.Instr
	users  graph.Lists
	work   []mir.Reg

	branches []*mir.Block
	frontier []path
}

type blockInfo struct {
	rank      int32 // index in order
	divergent bool
	escapes   bool
	joined    bool
	// meeting is where the paths of a divergent branch have all met, once they have been followed.
	meeting path
}

type loopInfo struct {
	last      int32 // the rank of the loop's last block
	divergent bool
}

// Divergent reports whether lanes may hold different values in a register. One that is newer than the
// analysis is not.
func (u *Info) Divergent(r mir.Reg) bool { return u.CauseOf(r).Way != Uniform }

// DivergentIn is Divergent for a reader in a block. What comes out of a loop may differ between lanes
// there although it is uniform inside.
func (u *Info) DivergentIn(b *mir.Block, r mir.Reg) bool {
	cycles := &u.flow.Cycles
	for loop := cycles.Of(u.f.DefOf(r).Block.ID); !cycles.Contains(loop, b.ID); loop = cycles.All[loop].Parent {
		if u.LeftDivergently(loop) {
			return true
		}
	}
	return u.Divergent(r)
}

// CauseOf returns the first reason that was found for a register to be divergent.
func (u *Info) CauseOf(r mir.Reg) Cause {
	if r.IsVirtual() && int(r) < len(u.causes) {
		return u.causes[r]
	}
	return Cause{}
}

// Diverges reports whether lanes may take different successors of a block.
func (u *Info) Diverges(b *mir.Block) bool { return u.blocks[b.ID].divergent }

// Escapes reports whether the lanes that part at a block pass a block that it does not dominate before
// they have all met again.
func (u *Info) Escapes(b *mir.Block) bool { return u.blocks[b.ID].escapes }

// LeftDivergently reports whether lanes may leave a cycle of f.Flow() in different iterations.
func (u *Info) LeftDivergently(cycle int32) bool { return u.loops[cycle].divergent }

// Compute analyses a function in SSA form.
func (u *Info) Compute(f *mir.Func) {
	u.f, u.flow = f, f.Flow()
	u.causes = slab.Zeroed(u.causes, len(f.Regs))
	u.orderBlocks()
	u.byID = slab.Zeroed(u.byID, f.NumInstrs())
	u.users.Reset(len(f.Regs))
	for _, id := range u.order {
		for in := f.Block(id).First; in != nil; in = in.Next {
			u.byID[in.ID] = in
			for _, o := range in.Ops {
				if o.Reg.IsVirtual() && !o.IsDef() {
					u.users.Add(int32(o.Reg), in.ID)
				}
			}
			if isSource(f, in) {
				u.mark(in, Cause{Way: Source})
			}
		}
	}
	u.users.Finish()
	u.spread()
}

func (u *Info) orderBlocks() {
	cycles := &u.flow.Cycles
	u.order = cycles.Order(u.order[:0])
	u.blocks = slab.Zeroed(u.blocks, u.f.NumBlocks())
	u.loops = slab.Zeroed(u.loops, len(cycles.All))
	for rank, id := range u.order {
		u.blocks[id].rank = int32(rank)
		if loop := cycles.Of(id); loop != graph.None {
			u.loops[loop].last = int32(rank)
		}
	}
	for loop, cycle := range cycles.All {
		if cycle.Parent != graph.None {
			u.loops[cycle.Parent].last = max(u.loops[cycle.Parent].last, u.loops[loop].last)
		}
	}
}

func (u *Info) spread() {
	for len(u.work)+len(u.branches) > 0 {
		if n := len(u.work); n > 0 {
			r := u.work[n-1]
			u.work = u.work[:n-1]
			for _, user := range u.users.Of(int32(r)) {
				u.mark(u.byID[user], Cause{Operand, r})
			}
			continue
		}
		// The later branches go first, so that the paths of an earlier one can skip their regions.
		found := len(u.branches)
		sorting.Func(u.branches, func(a, b *mir.Block) int { return int(u.blocks[b.ID].rank - u.blocks[a.ID].rank) })
		for _, b := range u.branches[:found] {
			u.followPaths(b)
		}
		u.branches = slices.Delete(u.branches, 0, found)
	}
}

// mark makes an instruction divergent, unless it is uniform whatever its operands are.
func (u *Info) mark(in *mir.Instr, cause Cause) {
	if in.IsTerminator() {
		// After structurization a G_BRCOND is uniform by promise, even where this analysis cannot see it.
		promised := in.Op == isa.G_BRCOND && u.f.Has&mir.Structured != 0
		if info := &u.blocks[in.Block.ID]; !promised && !info.divergent && len(in.Block.Succs) > 1 {
			info.divergent = true
			u.branches = append(u.branches, in.Block)
		}
		return
	}
	results := in.Ops
	if in.IsPhi() {
		results = results[:1] // each of its many sources may mark it
	}
	for _, o := range results {
		if o.IsDef() && o.Reg.IsVirtual() && u.causes[o.Reg].Way == Uniform && !isAlwaysUniform(u.f, in, o.Reg) {
			u.causes[o.Reg] = cause
			u.work = append(u.work, o.Reg)
		}
	}
}

// SoleValue returns the one value, besides undefined ones and itself, that a phi can have, or 0 if it
// has several or none.
func SoleValue(f *mir.Func, phi *mir.Instr) mir.Reg {
	var sole mir.Reg
	for i := 1; i < len(phi.Ops); i += 2 {
		if r := phi.Reg(i); r != sole && r != phi.Dst() && !IsUndefined(f, r) {
			if sole != 0 {
				return 0
			}
			sole = r
		}
	}
	return sole
}

// IsUndefined reports whether a register holds no particular value.
func IsUndefined(f *mir.Func, r mir.Reg) bool {
	def := f.DefOf(r)
	return def.Is(isa.G_IMPLICIT_DEF) || def.Is(isa.IMPLICIT_DEF)
}
