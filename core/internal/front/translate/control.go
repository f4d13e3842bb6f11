package translate

import (
	"cmp"
	"math"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

func (p *Pass) blockOf(v ir.Value) *mir.Block { return p.F.Block(int32(v.Block())) }

// newBlock returns a further block for the IR block at hand.
func (p *Pass) newBlock() *mir.Block {
	p.origins = append(p.origins, p.origins[p.Block.ID])
	return p.F.NewBlock()
}

func (p *Pass) terminator(in *ir.Inst, args []ir.Value) {
	switch in.Op {
	case ir.Br:
		p.Jump(p.blockOf(args[0]))
	case ir.CondBr:
		p.Branch(p.reg(args[0]), p.blockOf(args[1]), p.blockOf(args[2]))
	case ir.Switch:
		p.switchOn(p.reg(args[0]), p.blockOf(args[1]), args[2:])
	default:
		if p.handedOver == p.Block {
			return
		}
		e := exit{block: p.Block, pos: p.Pos, returns: in.Op == ir.Ret}
		if len(args) > 0 {
			e.values = p.regs(args[0])
		}
		p.exits = append(p.exits, e)
	}
}

// interval is the values of a switch, as signed numbers, that lead to one block.
type interval struct {
	low, high int64
	to        *mir.Block
}

func (p *Pass) switchOn(x mir.Reg, otherwise *mir.Block, cases []ir.Value) {
	bits := p.F.TypeOf(x).Bits()
	if bits > 64 {
		for ; len(cases) > 0; cases = cases[2:] {
			next := p.newBlock()
			p.Branch(p.compare(mir.EQ, x, p.reg(cases[0])), p.blockOf(cases[1]), next)
			p.Block = next
		}
		p.Jump(otherwise)
		return
	}
	var points, intervals []interval
	for ; len(cases) > 0; cases = cases[2:] {
		if v, _ := p.module.SignedValue(cases[0]); p.blockOf(cases[1]) != otherwise {
			points = append(points, interval{v, v, p.blockOf(cases[1])})
		}
	}
	sorting.Func(points, func(a, b interval) int { return cmp.Compare(a.low, b.low) })
	impossible := p.fn.Inst(p.fn.Blocks[otherwise.ID].Insts[0]).Op == ir.Unreachable && len(points) > 0
	for _, point := range points {
		if n := len(intervals) - 1; n >= 0 && impossible {
			intervals[n].high = point.low - 1
		}
		if n := len(intervals) - 1; n >= 0 && intervals[n].to == point.to && intervals[n].high == point.low-1 {
			intervals[n].high = point.high
		} else {
			intervals = append(intervals, point)
		}
	}
	bounds := interval{math.MinInt64 >> (64 - bits), math.MaxInt64 >> (64 - bits), otherwise}
	if impossible {
		bounds.low, bounds.high = intervals[0].low, intervals[len(intervals)-1].high
	}
	p.search(x, intervals, bounds)
}

// search branches on a value that lies within bounds, whose block takes what no interval does.
func (p *Pass) search(x mir.Reg, intervals []interval, bounds interval) {
	t := p.F.TypeOf(x)
	if len(intervals) == 0 {
		p.Jump(bounds.to)
		return
	}
	if len(intervals) > 1 {
		middle := len(intervals) / 2
		below, above := bounds, bounds
		below.high, above.low = intervals[middle].low-1, intervals[middle].low
		left, right := p.newBlock(), p.newBlock()
		p.Branch(p.compare(mir.SLT, x, p.Constant(t, above.low)), left, right)
		p.Block = left
		p.search(x, intervals[:middle], below)
		p.Block = right
		p.search(x, intervals[middle:], above)
		return
	}
	switch only := intervals[0]; {
	case only.low == bounds.low && only.high == bounds.high:
		p.Jump(only.to)
	case only.low == only.high:
		p.Branch(p.compare(mir.EQ, x, p.Constant(t, only.low)), only.to, bounds.to)
	case only.low == bounds.low:
		p.Branch(p.compare(mir.SLE, x, p.Constant(t, only.high)), only.to, bounds.to)
	default:
		p.Branch(p.compare(mir.ULE, p.with(isa.G_ADD, x, -only.low), p.Constant(t, only.high-only.low)), only.to, bounds.to)
	}
}

func (p *Pass) startPhi(v ir.Value, in *ir.Inst) {
	first := len(p.leaves)
	p.eachLeaf(in.Type, 0, func(leaf ir.Type, _ uint64) {
		p.leaves = append(p.leaves, p.Value(isa.G_PHI, p.typeOf(leaf)))
	})
	p.values[v].first, p.values[v].count = int32(first), int32(len(p.leaves)-first)
	p.trackPointer(v, in, p.fn.Args(in))
	p.phis = append(p.phis, v)
}

func (p *Pass) completePhis() {
	p.incoming = slab.Grown(p.incoming, len(p.fn.Blocks))
	for _, v := range p.phis {
		in := p.fn.Inst(v)
		for args := p.fn.Args(in); len(args) > 0; args = args[2:] {
			p.incoming[args[1].Block()] = args[0]
		}
		for _, pred := range p.F.Block(int32(in.Block)).Preds {
			p.Builder = p.F.BeforeTerminator(pred)
			p.Pos = in.Pos
			from := p.incoming[p.origins[pred.ID]]
			if !p.module.IsAggregate(in.Type) {
				p.F.AddOps(p.F.DefOf(p.reg(v)), mir.Use(p.reg(from)), mir.Label(pred))
				continue
			}
			for i, r := range p.regs(from) {
				p.F.AddOps(p.F.DefOf(p.regs(v)[i]), mir.Use(r), mir.Label(pred))
			}
		}
	}
}
