// Package translate turns a prepared IR function into generic MIR. It keeps the IR's types, except that
// an aggregate becomes its leaves, and it applies the calling conventions, so later passes see arguments
// only as copies, loads and stores. Switches become trees of comparisons, and all returns become one.
package translate

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Pass is the translator.
type Pass struct {
	mir.Builder
	t      *target.Target
	module *ir.Module
	fn     *ir.Function

	values    []value // by local value
	leaves    []mir.Reg
	constants []mir.Reg // by constant, for those that are made once in the entry block
	made      []ir.Value
	globals   map[*ir.Global]uint32
	graph     graph.Graph
	origins   []ir.BlockID // by MIR block
	incoming  []ir.Value   // by IR block, for the phi at hand
	phis      []ir.Value
	returns   []returning
	inputs    [numInputs]mir.Reg
	// resultAddress is where a result that is too large for registers goes.
	resultAddress mir.Reg
	// implicitBuffer is the pointer that Mesa gives a shader in its first two SGPRs.
	implicitBuffer mir.Reg
	// handedOver is set once a tail call has taken the place of the return.
	handedOver bool
}

// value is what an IR value became: one register for each leaf of its type.
type value struct {
	first, count int32
	place        place
}

// Run fills an empty function from f.IR.
func (p *Pass) Run(f *mir.Func) {
	if p.module != f.IR.Module {
		p.module, p.globals, p.constants = f.IR.Module, nil, nil
		p.made = p.made[:0]
	}
	p.t, p.fn = f.Target, f.IR
	p.values = slab.Zeroed(p.values, len(p.fn.Insts))
	p.leaves, p.phis, p.returns, p.origins = p.leaves[:0], p.phis[:0], p.returns[:0], p.origins[:0]
	p.inputs, p.resultAddress, p.handedOver = [numInputs]mir.Reg{}, 0, false
	p.forgetConstants()

	f.Pos = p.fn.Pos
	for id := range p.fn.Blocks {
		f.AppendBlock().Name = p.fn.Blocks[id].Name
		p.origins = append(p.origins, ir.BlockID(id))
	}
	p.Builder = mir.Builder{F: f, Block: f.Blocks[0], Pos: f.Pos}
	p.readAttributes()
	p.receiveArguments()
	for _, id := range p.blockOrder() {
		p.Block, p.Next = f.Block(id), nil
		for _, v := range p.fn.Blocks[id].Insts {
			p.instruction(v)
		}
	}
	p.completePhis()
	p.unifyReturns()
	f.SortBlocks()
	if f.Explaining() {
		for v := range p.values {
			f.Record.Registers = append(f.Record.Registers, p.regs(ir.Value(v)))
		}
	}
}

func (p *Pass) blockOrder() []int32 {
	p.graph.Reset(len(p.fn.Blocks), 0)
	for id := range p.fn.Blocks {
		for _, v := range p.fn.Args(p.fn.Terminator(ir.BlockID(id))) {
			if v.IsBlock() {
				p.graph.AddEdge(int32(id), int32(v.Block()))
			}
		}
	}
	p.graph.Finish()
	return p.graph.RPO
}

func (p *Pass) unsupported(construct string) { p.F.Unsupported(p.Pos, construct) }

// space returns the address space that stands for one of the IR. Unknown ones behave as global memory.
func (p *Pass) space(space uint32) int {
	if space > ir.BufferStridedSpace {
		return target.GlobalSpace
	}
	return int(space)
}

func pointerTo(space int) mir.Type { return mir.Pointer(space, target.PointerBits(space)) }

// typeOf returns the type of a scalar or a vector.
func (p *Pass) typeOf(t ir.Type) mir.Type {
	switch info := p.module.Type(t); info.Kind {
	case ir.IntKind, ir.FloatKind:
		if info.Bits > mir.MaxBits {
			diag.Fail(p.Pos, "%s is over the limit of %d bits", p.module.TypeString(t), mir.MaxBits)
		}
		return mir.Scalar(int(info.Bits))
	case ir.PointerKind:
		return pointerTo(p.space(info.AddrSpace))
	case ir.VectorKind:
		if info.Len > mir.MaxLanes {
			diag.Fail(p.Pos, "%s is over the limit of %d elements", p.module.TypeString(t), mir.MaxLanes)
		}
		return mir.Vector(int(info.Len), p.typeOf(info.Elem))
	}
	p.unsupported("a value of type " + p.module.TypeString(t))
	return 0
}

const maxLeaves = 1 << 14

// eachLeaf calls visit for the scalars and vectors that a type flattens to, with their byte offsets.
func (p *Pass) eachLeaf(t ir.Type, offset uint64, visit func(leaf ir.Type, offset uint64)) {
	switch info := p.module.Type(t); {
	case info.Kind == ir.VoidKind || info.Kind == ir.TokenKind:
	case !p.module.IsAggregate(t):
		visit(t, offset)
	case info.Leaves > maxLeaves:
		diag.Fail(p.Pos, "a value of type %s is over the limit of %d members", p.module.TypeString(t), maxLeaves)
	case info.Leaves > 0:
		for i := range info.Len {
			member, at := p.module.Member(t, i)
			p.eachLeaf(member, offset+at, visit)
		}
	}
}

// define gives a local value its registers.
func (p *Pass) define(v ir.Value, regs ...mir.Reg) {
	p.values[v].first, p.values[v].count = int32(len(p.leaves)), int32(len(regs))
	p.leaves = append(p.leaves, regs...)
}

// reg returns the register of a scalar or vector operand.
func (p *Pass) reg(v ir.Value) mir.Reg {
	if v.IsConst() {
		return p.constant(v)
	}
	return p.leaves[p.values[v].first]
}

// regs returns the registers of any operand. The caller must not change them.
func (p *Pass) regs(v ir.Value) []mir.Reg {
	if v.IsConst() {
		return p.appendConstant(nil, *p.module.Const(v))
	}
	local := p.values[v]
	return p.leaves[local.first : local.first+local.count : local.first+local.count]
}

func (p *Pass) same(op isa.Op, sources ...mir.Reg) mir.Reg {
	return p.Value(op, p.F.TypeOf(sources[0]), sources...)
}

func (p *Pass) flag(r mir.Reg, flags mir.Flags) mir.Reg {
	p.F.DefOf(r).Flags |= flags
	return r
}

// splat returns a constant of a scalar type, or a vector of them.
func (p *Pass) splat(t mir.Type, v int64) mir.Reg {
	return p.broadcast(t.Lanes(), p.ValueOf(isa.G_CONSTANT, t.Elem(), mir.Imm(mir.SignExtend(v, min(64, t.Elem().Bits())))))
}

// broadcast returns a scalar in each of n elements, and a vector as it is.
func (p *Pass) broadcast(n int, x mir.Reg) mir.Reg {
	if n == 1 || p.F.TypeOf(x).IsVector() {
		return x
	}
	elements := slab.Filled(nil, n, x)
	return p.vector(elements)
}

func (p *Pass) vector(elements []mir.Reg) mir.Reg {
	if len(elements) == 1 {
		return elements[0]
	}
	return p.Value(isa.G_BUILD_VECTOR, mir.Vector(len(elements), p.F.TypeOf(elements[0])), elements...)
}

// split returns the equal parts of a value, the lowest first.
func (p *Pass) split(x mir.Reg, part mir.Type) []mir.Reg {
	parts := make([]mir.Reg, p.F.TypeOf(x).Bits()/part.Bits())
	if len(parts) == 1 {
		parts[0] = p.cast(part, x)
		return parts
	}
	in := p.EmitBlank(isa.G_UNMERGE_VALUES, len(parts)+1)
	for i := range parts {
		parts[i] = p.F.NewReg(mir.RegInfo{Type: part, Def: in})
		in.Ops[i] = mir.Def(parts[i])
	}
	in.Ops[len(parts)] = mir.Use(x)
	return parts
}

func (p *Pass) elements(x mir.Reg) []mir.Reg { return p.split(x, p.F.TypeOf(x).Elem()) }

// withElem returns the type that has t's shape and elements of so many bits.
func withElem(t mir.Type, bits int) mir.Type { return mir.Vector(t.Lanes(), mir.Scalar(bits)) }

// resize truncates or extends each element of an integer.
func (p *Pass) resize(extend isa.Op, bits int, x mir.Reg) mir.Reg {
	switch t := p.F.TypeOf(x); {
	case t.Elem().Bits() > bits:
		return p.Value(isa.G_TRUNC, withElem(t, bits), x)
	case t.Elem().Bits() < bits:
		return p.Value(extend, withElem(t, bits), x)
	}
	return x
}

// cast returns the bits of a value as another type of the same size.
func (p *Pass) cast(t mir.Type, x mir.Reg) mir.Reg {
	switch from := p.F.TypeOf(x); {
	case from == t:
		return x
	case from.Elem().IsPointer():
		return p.cast(t, p.Value(isa.G_PTRTOINT, withElem(from, from.Elem().Bits()), x))
	case t.Elem().IsPointer():
		return p.Value(isa.G_INTTOPTR, t, p.cast(withElem(t, t.Elem().Bits()), x))
	}
	return p.Value(isa.G_BITCAST, t, x)
}

// with applies a binary operation to a value and a constant.
func (p *Pass) with(op isa.Op, x mir.Reg, v int64) mir.Reg {
	return p.same(op, x, p.splat(p.F.TypeOf(x), v))
}

func (p *Pass) compare(predicate mir.Predicate, x, y mir.Reg) mir.Reg {
	op := isa.G_ICMP
	if predicate.IsFloat() {
		op = isa.G_FCMP
	}
	return p.ValueOf(op, withElem(p.F.TypeOf(x), 1), mir.Pred(predicate), mir.Use(x), mir.Use(y))
}

func (p *Pass) choose(condition, x, y mir.Reg) mir.Reg {
	return p.Value(isa.G_SELECT, p.F.TypeOf(x), condition, x, y)
}

// pair returns both results of an operation that has two.
func (p *Pass) pair(op isa.Op, first, second mir.Type, sources ...mir.Reg) (mir.Reg, mir.Reg) {
	in := p.Emit(op, mir.Def(p.F.NewValue(first)), mir.Def(p.F.NewValue(second)))
	for _, r := range sources {
		p.F.AddOps(in, mir.Use(r))
	}
	return in.Reg(0), in.Reg(1)
}
