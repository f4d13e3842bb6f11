package allocate

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// A rowOrder gives the key by which a row is sorted, or false to leave it out.
type rowOrder func(*row) (int32, bool)

const pointBits = 26

func widestFirst(r *row) (int32, bool) {
	return int32(32-min(len(r.columns), 32))<<pointBits | r.start, true
}

func earliestFirst(r *row) (int32, bool) { return r.start, true }

func latestFirst(r *row) (int32, bool) {
	return int32(32-min(len(r.columns), 32))<<pointBits | (1<<pointBits - 1 - r.end), true
}

func longestFirst(r *row) (int32, bool) { return 1<<pointBits - (r.end - r.start), true }

// checkpoint is the plan of the VGPRs before the rows without pins have homes.
type checkpoint struct {
	words []uint64
	rows  []int32
	top   mir.Unit
}

func (p *planner) save() {
	u := &p.undo
	u.words, u.rows, u.top = append(u.words[:0], p.grids[live.VGPRs].words...), slab.Room(u.rows[:0], len(p.rows)), p.top[live.VGPRs]
	for i := range p.rows {
		if r := &p.rows[i]; r.file == live.VGPRs && r.base == nowhere {
			u.rows = append(u.rows, int32(i))
		}
	}
}

func (p *planner) repack(order rowOrder, limit mir.Unit) (crowded int) {
	g := &p.grids[live.VGPRs]
	g.words = append(g.words[:0], p.undo.words...)
	for _, i := range p.undo.rows {
		p.rows[i].base = nowhere
	}
	p.top[live.VGPRs], p.limit[live.VGPRs] = p.undo.top, limit
	return p.pack(live.VGPRs, order)
}

// planVGPRs packs the VGPRs. First fit leaves gaps, and where those cost a wave it tries other orders
// within the registers that the pressure allows. A few moves are a fair price for the wave.
func (p *planner) planVGPRs() bool {
	p.save()
	budget, goal := p.limit[live.VGPRs], p.goal()
	complete := p.pack(live.VGPRs, widestFirst) == 0
	if complete && p.top[live.VGPRs] <= goal || p.code.F.Options.Unoptimized {
		return complete
	}
	if !complete {
		goal = budget
	}
	best, fewest := rowOrder(nil), 0
	for _, order := range [...]rowOrder{latestFirst, earliestFirst, longestFirst, widestFirst} {
		crowded := p.repack(order, goal)
		if crowded == 0 {
			return true
		}
		if best == nil || crowded < fewest {
			best, fewest = order, crowded
		}
	}
	// The assigner is sure to succeed only if it has room for an instruction's operands to spare.
	isSafe := int(p.code.Pressure[live.VGPRs])+p.files.widest[live.VGPRs] <= p.files.count(live.VGPRs)
	if complete && (!isSafe || fewest > 2+int(p.code.Points())/stepsPerCrowdedRow/2) {
		best, goal = widestFirst, budget
	}
	p.repack(best, goal)
	return complete
}

// stepsPerCrowdedRow bounds the moves that are spent on occupancy.
const stepsPerCrowdedRow = 40

// goal returns the end of the VGPRs that allow as many waves as the function's pressure does.
func (p *planner) goal() mir.Unit {
	f, t := p.code.F, p.code.F.Target
	if p.files.calls || !f.ABI.IsEntry() {
		return p.limit[live.VGPRs]
	}
	agprs := int(p.top[live.AGPRs] - mir.FirstAGPR)
	lanes := len(f.Spare.Lanes)
	vgprs := max(int(p.code.Pressure[live.VGPRs])+lanes, int(p.undo.top-mir.FirstVGPR))
	waves := min(t.WavesForVGPRs(t.TotalVGPRs(vgprs, agprs)), f.ABI.WavesForLaunch(t), f.ABI.MaxWaves)
	room := t.VGPRsForWaves(waves)
	if t.Has(target.GFX90AInsts) && agprs > 0 {
		room = (room - agprs) &^ 3
	}
	return min(mir.FirstVGPR+mir.Unit(room-lanes), p.limit[live.VGPRs])
}
