package translate

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// exit is a block that leaves the function. Unless it returns, it is unreachable.
type exit struct {
	block   *mir.Block
	pos     diag.Pos
	returns bool
	// values are what it gives. One that is 0 or missing is undefined.
	values []mir.Reg
}

func leaves(terminator *ir.Inst) bool {
	return terminator.Op == ir.Ret || terminator.Op == ir.Unreachable
}

// unifyReturns gives the function one exit, since a wave must not end while any of its lanes has work left.
func (p *Pass) unifyReturns() {
	if result, reached := p.merge(p.exits, p.leafTypes(p.fn.Result)); reached {
		p.leave(result)
	}
}

// merge leads the exits that can be reached to one block, and goes on there with their values.
func (p *Pass) merge(exits []exit, types []mir.Type) (values []mir.Reg, reached bool) {
	flow := p.F.Flow()
	exits = slices.DeleteFunc(exits, func(e exit) bool { return !flow.Reachable(e.block.ID) })
	for i, e := range exits {
		p.Builder = mir.Builder{F: p.F, Block: e.block, Pos: e.pos}
		values = make([]mir.Reg, len(types))
		copy(values, e.values)
		for j, t := range types {
			if values[j] == 0 {
				values[j] = p.Value(isa.G_IMPLICIT_DEF, t)
			}
		}
		exits[i].values = values
	}
	if len(exits) < 2 {
		return values, len(exits) == 1
	}
	p.Block = p.F.NewBlock()
	p.Block.Name = "UnifiedReturnBlock"
	values = make([]mir.Reg, len(types))
	for i, t := range types {
		values[i] = p.Value(isa.G_PHI, t)
	}
	for _, e := range exits {
		b := mir.Builder{F: p.F, Block: e.block, Pos: e.pos}
		b.Jump(p.Block)
		for i, r := range e.values {
			p.F.AddOps(p.F.DefOf(values[i]), mir.Use(r), mir.Label(e.block))
		}
	}
	return values, true
}

// leave returns from the function. A shader gives integers in SGPRs and floats in VGPRs to the code after it.
func (p *Pass) leave(result []mir.Reg) {
	abi := &p.F.ABI
	if p.resultAddress != 0 {
		m := &mir.Mem{Align: uint32(p.module.AlignOf(p.fn.Result)), Flags: mir.MemStore, Space: target.PrivateSpace}
		p.eachLeaf(p.fn.Result, 0, func(_ ir.Type, offset uint64) {
			p.storeTo(result[0], p.resultAddress, int(offset), m)
			result = result[1:]
		})
	}
	if len(result) == 0 || abi.IsKernel() {
		p.Return()
		return
	}
	c := resultConvention(abi.CallConv)
	var transfers []transfer
	p.disassemble(p.fn.Result, result, p.fn.ResultAttrs, func(leaf ir.Type, dword mir.Reg) {
		scalar := p.module.Scalar(leaf)
		to, _ := c.next(abi.IsEntry() && (p.module.Kind(scalar) != ir.FloatKind || scalar == ir.Double))
		if to == 0 {
			p.unsupported("a shader result of this size")
		}
		transfers = append(transfers, transfer{dword, to})
	})
	op := isa.SI_RETURN
	if abi.IsEntry() {
		op = isa.SI_RETURN_TO_EPILOG
	}
	p.Emit(op, p.send(transfers)...)
}
