package explain

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/codesize"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emit"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// instruction is what is kept of one line of finished code.
type instruction struct {
	id      int32
	pos     diag.Pos
	bytes   int
	live    mir.Live
	reasons []reason
}

// reason is a mir.Reason whose instructions are IDs.
type reason struct {
	kind   mir.ReasonKind
	text   string
	pos    diag.Pos
	others []int32
	places []diag.Pos
}

var kindNames = [...]string{
	mir.WhyWait: "wait", mir.WhyHazard: "hazard", mir.WhyVGPR: "vgpr", mir.WhyVectorLoad: "clobber", mir.WhySpill: "spill",
}

// Finished notes the instructions of a function that has just been printed.
func (e *Function) Finished(f *mir.Func, code *emit.Code) {
	e.code = code
	byInstr, byPos := map[int32][]reason{}, map[diag.Pos][]reason{}
	for _, r := range f.Reasons {
		kept := reason{kind: r.Kind, text: r.Text, pos: r.Pos, places: r.Places}
		for _, other := range r.Others {
			kept.others = append(kept.others, other.ID)
		}
		if r.Instr != nil {
			byInstr[r.Instr.ID] = append(byInstr[r.Instr.ID], kept)
		} else if !slices.ContainsFunc(byPos[r.Pos], func(earlier reason) bool { return earlier.kind == r.Kind }) {
			byPos[r.Pos] = append(byPos[r.Pos], kept)
		}
	}

	var live mir.Live
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if int(in.ID) < len(f.Record.Live) && f.Record.Live[in.ID].Known {
				live = f.Record.Live[in.ID]
			}
			kept := instruction{id: in.ID, pos: in.Pos, bytes: codesize.Of(f, in), live: live, reasons: byInstr[in.ID]}
			for _, r := range byPos[in.Pos] {
				if concerns(r.kind, in) {
					kept.reasons = append(kept.reasons, r)
				}
			}
			e.add(kept)
		}
	}
	// What was put before the allocator's first instruction takes its count.
	for i := len(e.instrs) - 2; i >= 0; i-- {
		if !e.instrs[i].live.Known {
			e.instrs[i].live = e.instrs[i+1].live
		}
	}
}

// add joins the second half of a dual-issue pair to the first, with which it shares a line.
func (e *Function) add(in instruction) {
	line := e.code.LineOf(in.id)
	if last := len(e.instrs) - 1; last >= 0 && (line == 0 || line == e.code.LineOf(e.instrs[last].id)) {
		e.instrs[last].bytes += in.bytes
		e.instrs[last].live = in.live
	} else if in.bytes > 0 {
		e.instrs = append(e.instrs, in)
	}
}

// concerns reports whether a reason about a place in the input bears on one of the instructions made from it.
func concerns(kind mir.ReasonKind, in *mir.Instr) bool {
	if kind == mir.WhyVectorLoad {
		return in.Op.Desc().Encoding.IsVMEM() && in.Has(isa.MayLoad)
	}
	return in.NumDefs() > 0 && in.Dst().IsPhysical() && in.Dst().Unit() >= mir.FirstVGPR
}

func (e *Function) describe(in instruction, lineOf func(diag.Pos) int, divergentAt map[diag.Pos]int) Instruction {
	out := Instruction{
		Line: e.code.LineOf(in.id), IRLine: lineOf(in.pos), Bytes: in.bytes,
		LiveVGPRs: int(in.live.VGPRs), LiveSGPRs: int(in.live.SGPRs),
	}
	for _, r := range in.reasons {
		reason := Reason{Kind: kindNames[r.kind], Text: r.text}
		for _, id := range r.others {
			if line := e.code.LineOf(id); line != 0 {
				reason.Lines = append(reason.Lines, line)
			}
		}
		if r.kind == mir.WhyVGPR {
			reason.Value = divergentAt[r.pos]
		}
		for _, pos := range r.places {
			if line := lineOf(pos); line != 0 && reason.Value == 0 {
				reason.IRLines = append(reason.IRLines, line)
			}
		}
		reason.IRLines = slices.Compact(reason.IRLines)
		out.Reasons = append(out.Reasons, reason)
	}
	return out
}
