package allocate

import (
	"fmt"
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// spillReasons holds why scalars and vectors were spilled, if anyone asked.
type spillReasons struct {
	scalar, vector mir.Reason
}

// record describes the step at which a file is most crowded.
func (r *spillReasons) record(code *live.Code, files *files, file live.File, b *live.Block, step int) {
	alive := make([]bool, len(code.Values))
	for _, v := range b.LiveIn {
		alive[v] = true
	}
	for _, phi := range b.Phis {
		alive[phi.Dst] = true
	}
	for i, s := range b.Steps[:step+1] {
		for _, use := range s.Uses {
			alive[use.Value] = i == step || alive[use.Value] && !use.Last
		}
		for _, def := range s.Defs {
			alive[def.Value] = !def.Last
		}
	}
	count, places := 0, []diag.Pos(nil)
	for v, info := range code.Values {
		if alive[v] && info.File == file {
			if count++; info.Def != nil {
				places = append(places, info.Def.Pos)
			}
		}
	}
	sorting.Ascending(places)
	peak := &b.Steps[step]
	reason := mir.Reason{Kind: mir.WhySpill, Places: append([]diag.Pos{peak.In.Pos}, slices.Compact(places)...)}
	if _, across := room(code, files, file, peak); peak.Kind == live.Call {
		reason.Text = fmt.Sprintf("%d %s are live at a call, which preserves only %d of those that the function may use.",
			count, fileNames[file], across)
	} else {
		reason.Text = fmt.Sprintf("%d %s are needed at the busiest point, and the function has %d for its values.",
			count, fileNames[file], files.count(file))
	}
	if file.IsVector() {
		r.vector = reason
	} else {
		r.scalar = reason
	}
}

// explain gives the reason for an instruction that performs a move, if that is a spill or a reload.
func (r *spillReasons) explain(f *mir.Func, in *mir.Instr, mv move) {
	if !f.Explaining() {
		return
	}
	for i, p := range [...]place{mv.dst, mv.src} {
		reason, where := r.vector, "scratch memory"
		switch {
		case p.file() == live.ScalarSlots:
			reason, where = r.scalar, "a lane of a VGPR"
		case mv.parked && p.file() == live.AGPRs:
			where = "an AGPR"
		case p.file() != live.VectorSlots:
			continue
		}
		reason.Instr, reason.Pos = in, in.Pos
		reason.Text = [...]string{"Spills to ", "Reloads from "}[i] + where + ". " + reason.Text
		f.Explain(reason)
		return
	}
}

// recordPressure notes how many registers hold a value after each instruction.
func recordPressure(code *live.Code) {
	record := make([]mir.Live, code.F.NumInstrs())
	for i := range code.Blocks {
		b := &code.Blocks[i]
		var count [live.Constants + 1]int16
		for _, v := range b.LiveIn {
			count[code.Values[v].File]++
		}
		for _, phi := range b.Phis {
			count[code.Values[phi.Dst].File]++
		}
		for _, s := range b.Steps {
			for _, use := range s.Uses {
				if use.Last {
					count[code.Values[use.Value].File]--
				}
			}
			for _, def := range s.Defs {
				if !def.Last {
					count[code.Values[def.Value].File]++
				}
			}
			if s.Kind <= live.Call {
				record[s.In.ID] = mir.Live{VGPRs: count[live.VGPRs] + count[live.AGPRs], SGPRs: count[live.SGPRs], Known: true}
			}
		}
	}
	code.F.Record.Live = record
}
