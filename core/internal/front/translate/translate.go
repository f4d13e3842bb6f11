// Package translate turns a prepared IR function into generic MIR. It keeps the IR's types, except that
// an aggregate becomes its leaves, and it applies the calling conventions, so later passes see arguments
// only as copies, loads and stores. Switches become trees of comparisons, and all returns become one.
package translate

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/ir"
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
	exits     []exit
	jumps     []chainJump
	called    []bool // by the index of a name, whether it is among the callees
	inputs    [numInputs]mir.Reg
	// resultAddress is where a result that is too large for registers goes.
	resultAddress mir.Reg
	// implicitBuffer is the pointer that Mesa gives a shader in its first two SGPRs.
	implicitBuffer mir.Reg
	// handedOver is the latest block in which a jump to another function takes the place of the terminator.
	handedOver *mir.Block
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
	p.leaves, p.phis, p.origins, p.called = p.leaves[:0], p.phis[:0], p.origins[:0], p.called[:0]
	p.exits, p.jumps = p.exits[:0], p.jumps[:0]
	p.inputs, p.resultAddress, p.handedOver = [numInputs]mir.Reg{}, 0, nil
	p.forgetConstants()

	f.Pos = p.fn.Pos
	for id := range p.fn.Blocks {
		f.AppendBlock().Name = p.fn.Blocks[id].Name
		p.origins = append(p.origins, ir.BlockID(id))
	}
	p.Builder = mir.Builder{F: f, Block: f.Blocks[0], Pos: f.Pos}
	p.readAttributes()
	p.receiveArguments()
	p.fn.FillGraph(&p.graph)
	for _, id := range p.graph.RPO {
		p.Block, p.Next = f.Block(id), nil
		for _, v := range p.fn.Blocks[id].Insts {
			p.instruction(v)
		}
	}
	p.completePhis()
	if len(p.jumps) > 0 {
		p.unifyJumps()
	} else {
		p.unifyReturns()
	}
	f.SortBlocks()
	if f.Explaining() {
		for v := range p.values {
			f.Record.Registers = append(f.Record.Registers, p.regs(ir.Value(v)))
		}
	}
}

func (p *Pass) unsupported(construct string) { p.F.Unsupported(p.Pos, construct) }

// spaceOf returns the address space that stands for one of the IR. Unknown ones behave as global memory.
func spaceOf(space uint32) int {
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
		return pointerTo(spaceOf(info.AddrSpace))
	case ir.VectorKind:
		if info.Len > mir.MaxLanes {
			diag.Fail(p.Pos, "%s is over the limit of %d elements", p.module.TypeString(t), mir.MaxLanes)
		}
		return mir.Vector(int(info.Len), p.typeOf(info.Elem))
	}
	p.unsupported("a value of type " + p.module.TypeString(t))
	return 0
}

// eachLeaf calls visit for the scalars and vectors that a type flattens to, with their byte offsets.
func (p *Pass) eachLeaf(t ir.Type, offset uint64, visit func(leaf ir.Type, offset uint64)) {
	switch info := p.module.Type(t); {
	case info.Kind == ir.VoidKind || info.Kind == ir.TokenKind:
	case !p.module.IsAggregate(t):
		visit(t, offset)
	case info.Leaves > ir.MaxValuePieces:
		diag.Fail(p.Pos, "a value of type %s is over the limit of %d members", p.module.TypeString(t), ir.MaxValuePieces)
	case info.Leaves > 0:
		for i := range info.Len {
			member, at := p.module.Member(t, i)
			p.eachLeaf(member, offset+at, visit)
		}
	}
}

// leafTypes returns the types that a type flattens to.
func (p *Pass) leafTypes(t ir.Type) (types []mir.Type) {
	p.eachLeaf(t, 0, func(leaf ir.Type, _ uint64) { types = append(types, p.typeOf(leaf)) })
	return types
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
