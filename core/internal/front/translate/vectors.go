package translate

import (
	"math"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// steps returns the vector that counts from zero.
func (p *Pass) steps(t mir.Type) mir.Reg {
	steps := make([]mir.Reg, t.Lanes())
	for i := range steps {
		steps[i] = p.splat(t.Elem(), int64(i))
	}
	return p.vector(steps)
}

// activeLanes says for each element whether a base plus its index is below a count.
func (p *Pass) activeLanes(in *ir.Inst, base, count mir.Reg) mir.Reg {
	if !p.F.TypeOf(base).IsScalar() {
		p.wrongSignature(in)
	}
	left := p.broadcast(p.typeOf(in.Type).Lanes(), p.same(isa.G_USUBSAT, count, base))
	left = p.resize(isa.G_ZEXT, max(32, p.F.TypeOf(base).Bits()), left)
	return p.compare(mir.ULT, p.steps(p.F.TypeOf(left)), left)
}

// permute translates the intrinsics that put the elements of some vectors in another order.
func (p *Pass) permute(in *ir.Inst, name string, args []ir.Value) mir.Reg {
	p.require(in, args, "--")
	var elements []mir.Reg
	for _, v := range args {
		if p.module.Kind(p.fn.TypeOf(v)) == ir.VectorKind && p.fn.TypeOf(v) == p.fn.TypeOf(args[0]) {
			elements = append(elements, p.elements(p.reg(v))...)
		}
	}
	picked := make([]mir.Reg, p.typeOf(in.Type).Lanes())
	if strings.HasPrefix(name, "vector.splice") {
		first, known := p.module.SignedValue(args[len(args)-1])
		if name == "vector.splice.right" {
			first = int64(len(picked)) - first
		} else if first < 0 {
			first += int64(len(picked))
		}
		if !known || first < 0 || first > int64(len(elements)-len(picked)) {
			p.unsupported("llvm." + name + " at an offset that is not a constant within the vector")
		}
		return p.vector(elements[first:][:len(picked)])
	}
	if len(elements) != len(picked) || len(picked)%len(args) != 0 {
		p.wrongSignature(in)
	}
	if name == "vector.reverse" {
		slices.Reverse(elements)
	}
	for i := range picked {
		picked[i] = elements[i%len(args)*(len(picked)/len(args))+i/len(args)]
	}
	return p.vector(picked)
}

// deinterleave deals the elements of a vector out to several.
func (p *Pass) deinterleave(results []mir.Reg, in *ir.Inst, args []ir.Value) []mir.Reg {
	p.require(in, args, "--")
	ways, elements := len(p.leafTypes(in.Type)), p.elements(p.reg(args[0]))
	if ways == 0 || len(elements)%ways != 0 {
		p.wrongSignature(in)
	}
	for way := range ways {
		var hand []mir.Reg
		for i := way; i < len(elements); i += ways {
			hand = append(hand, elements[i])
		}
		results = append(results, p.vector(hand))
	}
	return results
}

// vectorPart is llvm.vector.extract or llvm.vector.insert.
func (p *Pass) vectorPart(in *ir.Inst, name string, args []ir.Value) mir.Reg {
	t := p.typeOf(in.Type)
	p.require(in, args, "---")
	elements, count := p.elements(p.reg(args[0])), t.Lanes()
	part := p.F.TypeOf(p.reg(args[len(args)-2]))
	if name == "vector.insert" {
		count = part.Lanes()
	}
	first, ok := p.module.IntValue(args[len(args)-1])
	if !ok || part.Elem() != t.Elem() || first > uint64(len(elements)) || int(first)+count > len(elements) {
		p.wrongSignature(in)
	}
	if name == "vector.extract" {
		return p.vector(elements[first:][:count])
	}
	copy(elements[first:], p.elements(p.reg(args[len(args)-2])))
	return p.vector(elements)
}

// reduce folds a vector's elements: in order from a start value where there is one, else as a tree.
func (p *Pass) reduce(in *ir.Inst, step string, args []ir.Value) mir.Reg {
	p.require(in, args, "--")
	op, shape := findOperation(step)
	if len(shape) != 3 || p.module.Scalar(p.fn.TypeOf(args[len(args)-1])) != in.Type || len(args) > 1 && p.fn.TypeOf(args[0]) != in.Type {
		return 0
	}
	narrow := p.isBFloat(in.Type)
	apply := func(x, y mir.Reg) mir.Reg {
		r := p.flag(p.same(op, x, y), p.flagsOf(in))
		if narrow {
			return p.widenBFloat(p.roundToBFloat(r))
		}
		return r
	}
	elements := p.elements(p.float(args[len(args)-1]))
	if len(args) == 2 {
		total := p.float(args[0])
		for _, element := range elements {
			total = apply(total, element)
		}
		elements = []mir.Reg{total}
	}
	for len(elements) > 1 {
		elements = append(elements[2:], apply(elements[0], elements[1]))
	}
	if narrow {
		return p.roundToBFloat(elements[0])
	}
	return elements[0]
}

func (p *Pass) index(v ir.Value) mir.Reg {
	if n, ok := p.module.IntValue(v); ok {
		return p.Constant(mir.S32, int64(min(n, math.MaxInt32)))
	}
	return p.resize(isa.G_ZEXT, 32, p.reg(v))
}

func (p *Pass) shuffle(t mir.Type, args []ir.Value) mir.Reg {
	n := uint64(p.module.Type(p.fn.TypeOf(args[0])).Len)
	var sources [2][]mir.Reg
	picked := make([]mir.Reg, t.Lanes())
	for i := range picked {
		choice := p.module.Element(p.module.Const(args[2]), i)
		which := choice.Bits / n
		if choice.Kind != ir.ConstInt || which > 1 {
			picked[i] = p.Value(isa.G_IMPLICIT_DEF, t.Elem())
			continue
		}
		if sources[which] == nil {
			sources[which] = p.elements(p.reg(args[which]))
		}
		picked[i] = sources[which][choice.Bits%n]
	}
	return p.vector(picked)
}
