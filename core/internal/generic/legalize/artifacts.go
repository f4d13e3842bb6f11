package legalize

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

const maxTupleDwords = 32

// isRegister reports whether instructions compute with a type. No value of such a type is an artifact.
func isRegister(t mir.Type) bool {
	if t.IsVector() {
		return t == mir.V2S16 || t == mir.V2S32
	}
	return t == mir.S1 || t == mir.S16 || t.Bits() == 32 || t.Bits() == 64
}

// isTuple reports whether a run of registers can hold a type.
func isTuple(t mir.Type) bool { return t.Bits()%32 == 0 && t.Dwords() <= maxTupleDwords }

// wholeDwords returns the narrowest scalar of whole dwords that holds a type.
func wholeDwords(t mir.Type) mir.Type { return mir.Scalar(32 * t.Dwords()) }

// isOpaque reports whether a value of more than 32 bits can only be taken apart by an unmerge.
func (p *Pass) isOpaque(x mir.Reg) bool {
	def := p.F.DefOf(x)
	if def == nil {
		return true
	}
	if def.IsCast() {
		return p.isOpaque(def.Reg(1))
	}
	return def.Op != isa.G_CONSTANT && def.Op != isa.G_IMPLICIT_DEF && def.Op != isa.G_TRUNC &&
		!def.IsExtension() && !def.IsJoin()
}

// isReal reports whether a value is no artifact: legal instructions alone define it.
func (p *Pass) isReal(x mir.Reg) bool {
	t, def := p.Type(x), p.F.DefOf(x)
	switch {
	case isRegister(t) || def == nil:
		return true
	case !isTuple(t):
		return false
	case def.IsCast():
		return p.isReal(def.Reg(1))
	case def.IsJoin():
		return p.joinsTuples(def)
	}
	return def.Op == isa.G_IMPLICIT_DEF || p.isOpaque(x)
}

func (p *Pass) joinsTuples(join *mir.Instr) bool {
	for _, o := range join.Ops[1:] {
		if !isTuple(p.Type(o.Reg)) || !p.isReal(o.Reg) {
			return false
		}
	}
	return true
}

// materialize returns a real value that equals a tuple.
func (p *Pass) materialize(x mir.Reg) mir.Reg {
	if p.isReal(x) {
		return x
	}
	t := p.Type(x)
	dwords := p.dwords(x, anyext)
	if r := p.Cast(t, p.vector(dwords)); p.isReal(r) {
		return r
	}
	// The dwords are those of a constant, or of an artifact that simplification has put together again.
	joined := p.Value(isa.G_BUILD_VECTOR, mir.Vector(len(dwords), mir.S32), dwords...)
	return p.Cast(t, joined)
}

// vector joins values of one type.
func (p *Pass) vector(elements []mir.Reg) mir.Reg {
	if len(elements) > mir.MaxLanes {
		diag.Fail(p.Pos, "this value would take %d registers or accesses, over the limit of %d", len(elements), mir.MaxLanes)
	}
	return p.Join(mir.Vector(len(elements), p.Type(elements[0])), elements...)
}

func (p *Pass) truncate(t mir.Type, x mir.Reg) mir.Reg { return p.Resize(anyext, t, x) }

// integer returns the bits of a value as a scalar.
func (p *Pass) integer(x mir.Reg) mir.Reg { return p.Cast(mir.Scalar(p.Type(x).Bits()), x) }

func (p *Pass) join(in *mir.Instr) mir.Reg {
	switch t := p.Type(in.Dst()); {
	case t == mir.V2S16:
		return p.joinHalves(in)
	case isRegister(t) && !p.joinsTuples(in):
		return p.assemble(in.Dst(), 0, t)
	}
	return 0
}

// joinHalves finds the pairs of halves that need no instruction to join them.
func (p *Pass) joinHalves(in *mir.Instr) mir.Reg {
	base := len(p.fields)
	p.collect(base, in.Dst(), 0, 32)
	fields := p.fields[base:]
	free := len(fields) == 1 || len(fields) == 2 && (fields[1].source == 0 || p.isFixed(fields[0]) && p.isFixed(fields[1]))
	p.fields = p.fields[:base]
	if !free {
		return 0
	}
	return p.assemble(in.Dst(), 0, mir.V2S16)
}

func (p *Pass) truncatingJoin(in *mir.Instr) mir.Reg {
	t := p.Type(in.Dst())
	elements := p.list(t.Lanes())
	for i := range elements {
		elements[i] = p.truncate(t.Elem(), in.Reg(1+i))
	}
	return p.Join(t, elements...)
}

func (p *Pass) unmerge(in *mir.Instr) mir.Reg {
	t, n := p.Type(in.Dst()), len(in.Ops)-1
	x := in.Reg(n)
	if isTuple(t) && p.isOpaque(x) {
		return 0
	}
	parts := p.list(n)
	for i := range parts {
		parts[i] = p.part(x, i*t.Bits(), t)
	}
	p.Replace(in, parts...)
	return 0
}

func (p *Pass) cast(in *mir.Instr) mir.Reg {
	if t := p.Type(in.Dst()); isRegister(t) && !p.isReal(in.Reg(1)) {
		return p.part(in.Reg(1), 0, t)
	}
	return 0
}

func (p *Pass) extension(in *mir.Instr) mir.Reg {
	t, x := p.Type(in.Dst()), in.Reg(1)
	switch from := p.Type(x); {
	case !isRegister(t), t == mir.S64 && from == mir.S32:
		return 0
	case t == mir.S32 && isRegister(from) && p.isOpaque(x):
		return 0
	case from.Bits() > 32:
		return p.Join(t, p.dwords(x, in.Op)...)
	default:
		return p.Resize(in.Op, t, p.bits(x, 0, from.Bits(), in.Op))
	}
}

func (p *Pass) truncation(in *mir.Instr) mir.Reg {
	t, x := p.Type(in.Dst()), in.Reg(1)
	if from := p.Type(x); !isRegister(t) || from == mir.S32 || from == mir.S64 && t == mir.S32 {
		return 0
	}
	return p.part(x, 0, t)
}

func (p *Pass) signExtendInRegister(in *mir.Instr) mir.Reg {
	t := p.Type(in.Dst())
	if t == mir.S32 {
		return 0
	}
	return p.Resize(sext, t, p.truncate(mir.Scalar(int(in.Ops[2].Imm)), in.Reg(1)))
}

// freeze has kept the first combiner from trusting its operand's flags. From here on no pass draws
// conclusions from poison, so only the elements that are undefined need a value.
func (p *Pass) freeze(in *mir.Instr) mir.Reg {
	t, x := p.Type(in.Dst()), in.Reg(1)
	if def := p.F.DefOf(x); def == nil || def.Op != isa.G_IMPLICIT_DEF && !def.IsJoin() {
		return x
	}
	elements := p.elements(x)
	if !slices.ContainsFunc(elements, p.IsUndef) {
		return x
	}
	for i, element := range elements {
		if p.IsUndef(element) {
			elements[i] = p.Const(t.Elem(), 0)
		}
	}
	return p.Join(t, elements...)
}

func (p *Pass) assertion(in *mir.Instr) mir.Reg {
	if t := p.Type(in.Dst()); isRegister(t) && isTuple(t) {
		return 0
	}
	return in.Reg(1)
}
