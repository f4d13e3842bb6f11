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

// explain records why a uniform value is in VGPRs.
func (p *Legalize) explain(in *mir.Instr) {
	if in.NumDefs() == 0 || !in.Dst().IsVirtual() || !p.isUniform(in.Dst()) || !p.f.BankOf(in.Dst()).IsVector() {
		return
	}
	reason := mir.Reason{Kind: mir.WhyVGPR, Pos: in.Pos, Text: "It is uniform, but the scalar unit has no instruction for it."}
	if in.Has(isa.MayLoad) {
		reason.Text = "It is uniform, but scalar loads read only aligned dwords of global memory that the kernel has not written."
		if m := in.Mem; m != nil && m.ClobberedBy != 0 && m.Flags&mir.MemInvariant == 0 {
			p.f.Explain(mir.Reason{Kind: mir.WhyVectorLoad, Pos: in.Pos, Places: []diag.Pos{m.ClobberedBy},
				Text: "The address is uniform, but a store may have changed this memory, and the scalar cache would not see that."})
		}
	} else if p.values[in.Dst()].scalable {
		reason.Text = "It is uniform, but an operand is in a VGPR and too little scalar work follows to pay for reading it out."
		for _, o := range in.Ops {
			if o.IsUse() && p.f.BankOf(o.Reg) != mir.SGPR && p.f.DefOf(o.Reg) != nil {
				reason.Places = []diag.Pos{p.f.DefOf(o.Reg).Pos}
			}
		}
	}
	p.f.Explain(reason)
}
