package banks

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/uniform"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// explain records why each divergent value is so. A reason's one place is the next link of the chain
// back to the source: the nearest cause that comes from another line of the input.
func (p *Select) explain() {
	f := p.f
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if in.NumDefs() == 0 || !p.uniform.Divergent(in.Dst()) {
				continue
			}
			root, cause := in, p.uniform.CauseOf(in.Dst())
			for cause.Way == uniform.Operand && f.DefOf(cause.From).Pos == in.Pos {
				root, cause = f.DefOf(cause.From), p.uniform.CauseOf(cause.From)
			}
			reason := mir.Reason{Kind: mir.WhyVGPR, Pos: in.Pos, Text: describe(root, cause.Way)}
			if from := f.DefOf(cause.From); from != nil {
				reason.Places = []diag.Pos{from.Pos}
			}
			if n := len(f.Reasons) - 1; n < 0 || f.Reasons[n].Pos != reason.Pos || !slices.Equal(f.Reasons[n].Places, reason.Places) {
				f.Explain(reason)
			}
		}
	}
}

func describe(in *mir.Instr, way uniform.Way) string {
	switch {
	case way == uniform.Operand:
		return "It is computed from a value that differs between lanes."
	case way == uniform.Join:
		return "Lanes reach it by different paths of a divergent branch."
	case way == uniform.Temporal || in.Op == isa.COPY && len(in.Ops) > 2:
		return "It comes out of a loop that lanes leave in different iterations."
	case in.Op == isa.COPY:
		return "It arrives in a VGPR: each lane has its own."
	case in.Has(isa.MayStore):
		return "Each lane gets its own result from an atomic operation."
	case in.Has(isa.MayLoad):
		return "It is loaded from memory that may be private to each lane."
	}
	return "The operation gives each lane its own result."
}
