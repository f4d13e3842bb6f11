package legalize

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// phiPart is a phi that joins some bits of its incoming values. Until the walk has met them all, its
// operands name the whole values.
type phiPart struct {
	phi           *mir.Instr
	offset, width int
}

// tupleRounds bounds the depth of nested loops through which an accumulator is followed.
const tupleRounds = 4

// findTuplePhis marks the phis that carry a tuple which one instruction wrote, such as the accumulator
// of a matrix multiplication. Any other is split, so that its parts can live and die apart.
func (p *Pass) findTuplePhis(f *mir.Func) {
	p.phis, p.isTuplePhi = p.phis[:0], slab.Zeroed(p.isTuplePhi, len(f.Regs))
	for _, b := range f.Blocks {
		for phi := b.First; phi.IsPhi(); phi = phi.Next {
			if t := f.TypeOf(phi.Dst()); isTuple(t) && t.Bits() > 32 {
				p.phis = append(p.phis, phi)
			}
		}
	}
	for range tupleRounds {
		for _, phi := range p.phis {
			for i := 1; i < len(phi.Ops) && !p.isTuplePhi[phi.Dst()]; i += 2 {
				p.isTuplePhi[phi.Dst()] = p.isWrittenWhole(f, phi.Reg(i))
			}
		}
	}
}

func (p *Pass) isWrittenWhole(f *mir.Func, x mir.Reg) bool {
	def := f.DefOf(x)
	for def.IsCast() {
		def = f.DefOf(def.Reg(1))
	}
	if def == nil {
		return false
	}
	switch def.Op {
	case isa.G_PHI:
		return p.isTuplePhi[def.Dst()]
	case isa.G_INTRINSIC, isa.G_INTRINSIC_CONVERGENT, isa.G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS, isa.INLINEASM:
		return true
	}
	return def.Op.IsMachine()
}

// phiPartType returns the type of the phis that stand for one of a type.
func phiPartType(t mir.Type) mir.Type {
	switch elem := t.Elem(); {
	case elem == mir.S1 || elem.Bits() == 32 || elem.Bits() == 64:
		return elem
	case t.IsScalar() && t.Dwords() == 2:
		return mir.S64
	}
	return mir.S32
}

func (p *Pass) phi(in *mir.Instr) mir.Reg {
	t := p.Type(in.Dst())
	if isRegister(t) && t != mir.V2S32 {
		return 0
	}
	if int(in.Dst()) < len(p.isTuplePhi) && p.isTuplePhi[in.Dst()] {
		p.phiParts = append(p.phiParts, phiPart{in, 0, t.Bits()})
		return 0
	}
	partType := phiPartType(t)
	size := partType.Bits()
	parts := p.list((t.Bits() + size - 1) / size)
	for i := range parts {
		parts[i] = p.ValueOf(isa.G_PHI, partType, in.Ops[1:]...)
		p.phiParts = append(p.phiParts, phiPart{p.F.DefOf(parts[i]), i * size, min(size, t.Bits()-i*size)})
	}
	for p.Next.IsPhi() {
		p.Next = p.Next.Next
	}
	return p.part(p.vector(parts), 0, t)
}

// completePhis takes the parts of incoming values, at the ends of the blocks that they come from.
func (p *Pass) completePhis() {
	for _, part := range p.phiParts {
		phi, t := part.phi, p.Type(part.phi.Dst())
		for i := 1; i < len(phi.Ops); i += 2 {
			p.Builder.Builder = p.F.BeforeTerminator(p.F.BlockOf(phi.Ops[i+1]))
			x := p.Resolve(phi.Reg(i))
			if part.width < t.Bits() {
				x = p.fromDwords(t, p.dwordsAt(x, part.offset, part.width, anyext))
			} else {
				x = p.materialize(p.part(x, part.offset, t))
			}
			phi.Ops[i] = mir.Use(x)
		}
	}
}
