package combine

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// A variable index into a long vector is still there after legalization. If it is uniform, the hardware
// can index the register file with it. Otherwise each lane has to select its element.

func isIndexed(in *mir.Instr) bool {
	return in.Op == isa.G_EXTRACT_VECTOR_ELT || in.Op == isa.G_INSERT_VECTOR_ELT
}

func (p *Late) findDivergentIndices(f *mir.Func) {
	p.divergentIndices = nil
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if !isIndexed(in) {
				continue
			}
			if p.divergentIndices == nil {
				p.divergentIndices = map[*mir.Instr]bool{}
				p.uniform.Compute(f)
			}
			p.divergentIndices[in] = p.uniform.DivergentIn(b, in.Reg(len(in.Ops)-1))
		}
	}
}

func (p *Late) selectElements(in *mir.Instr) mir.Reg {
	vector, index := in.Reg(1), in.Reg(len(in.Ops)-1)
	if _, constant := p.ConstOf(index); !constant && !p.divergentIndices[in] {
		return 0
	}
	elements := p.Split(nil, mir.S32, vector)
	if in.Op == isa.G_EXTRACT_VECTOR_ELT {
		return p.Pick(elements, index)
	}
	p.Put(elements, in.Reg(2), index)
	return p.Join(p.Type(vector), elements...)
}
