package combine

import (
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// A 64-bit product takes six instructions and a sum takes two. So an address that goes down the rows of a
// matrix is found from the one a row before, in the same block or in the loop's last iteration.

// column stands for the addresses base + ((index + row) * pitch + skip << shift), for any constant row.
type column struct {
	base, index, pitch, skip mir.Reg
	shift                    int
}

// cell is an address that a block has computed.
type cell struct {
	column
	row     int64
	block   *mir.Block
	address mir.Reg
	// assumed is set if the row was or-ed in. That is a sum unless the address is poison, as an unused one may be.
	assumed bool
}

// mostCarried bounds the phis of a loop that is given one more, since each keeps its registers all through it.
const mostCarried = 12

// nextRow replaces the product in an address by a sum, or returns 0.
func (p *Early) nextRow(in *mir.Instr) mir.Reg {
	now, ok := p.cellOf(in)
	if !ok {
		return 0
	}
	last := &p.cells[(uint32(now.base)*7+uint32(now.index))%uint32(len(p.cells))]
	if last.column == now.column && last.block == now.block && last.row+1 == now.row {
		now.address = p.Same(isa.G_PTR_ADD, p.Resolve(last.address), p.Shift(isa.G_SHL, now.pitch, now.shift))
	} else if carried := p.carry(now); carried != 0 {
		now.address = carried
	} else if now.assumed {
		return 0
	}
	if *last = now; now.address == in.Dst() {
		return 0
	}
	return now.address
}

func (p *Early) cellOf(in *mir.Instr) (c cell, ok bool) {
	c = cell{column: column{base: in.Reg(1)}, block: in.Block, address: in.Dst()}
	offset := in.Reg(2)
	if p.Type(offset) != mir.S64 || p.F.Options.Unoptimized || p.F.Has&mir.Structured != 0 {
		return c, false
	}
	if scaled := p.Def(offset, isa.G_SHL); scaled != nil && p.factorOf(scaled, isa.G_ANYEXT) != 0 {
		amount, _ := p.ConstOf(scaled.Reg(2))
		offset, c.shift = scaled.Reg(1), int(amount)
	}
	if sum := p.Def(offset, isa.G_ADD); sum != nil {
		if offset, c.skip = sum.Reg(1), sum.Reg(2); p.Def(offset, isa.G_MUL) == nil {
			offset, c.skip = c.skip, offset
		}
	}
	product := p.Def(offset, isa.G_MUL)
	if product == nil || !p.OneUse(offset) {
		return c, false
	}
	// The factor that is made deeper in loops, or else later, is taken for the index.
	c.index, c.pitch = product.Reg(1), product.Reg(2)
	if p.variesLess(c.index, c.pitch) {
		c.index, c.pitch = c.pitch, c.index
	}
	if _, constant := p.ConstOf(c.pitch); constant || max(p.Known.Unsigned(c.index), p.Known.Unsigned(c.pitch)) <= 32 ||
		max(p.Known.Signed(c.index), p.Known.Signed(c.pitch)) <= 32 {
		return c, false
	}
	if sum := p.F.DefOf(c.index); (sum.Is(isa.G_ADD) || sum.Is(isa.G_OR)) && p.commutesWith(sum, isa.G_ANYEXT) {
		if row, constant := p.ConstOf(sum.Reg(2)); constant {
			c.index, c.row, c.assumed = sum.Reg(1), row, sum.Op == isa.G_OR
		}
	}
	return c, true
}

func (p *Early) variesLess(x, y mir.Reg) bool {
	cycles := &p.F.Flow().Cycles
	a, b := cycles.Depth(p.F.DefOf(x).Block.ID), cycles.Depth(p.F.DefOf(y).Block.ID)
	return a < b || a == b && x < y
}

// carry makes a phi for a cell whose index is the counter of its loop, and nothing else changes in it.
func (p *Early) carry(c cell) mir.Reg {
	flow, counter := p.F.Flow(), p.Def(c.index, isa.G_PHI)
	loop := flow.Cycles.Of(c.block.ID)
	if counter == nil || loop == graph.None || flow.Cycles.All[loop].Header != counter.Block.ID || len(counter.Block.Preds) != 2 {
		return 0
	}
	header := counter.Block
	before, latch := header.Preds[0], header.Preds[1]
	if flow.Dom.Dominates(header.ID, before.ID) {
		before, latch = latch, before
	}
	step, ok := stepOf(p.Builder, counter, latch)
	if !ok || !flow.Dom.Dominates(header.ID, latch.ID) || countPhis(header, mostCarried) == mostCarried {
		return 0
	}
	for _, r := range [...]mir.Reg{c.base, c.pitch, c.skip} {
		if r != 0 && !flow.Dom.Dominates(p.F.DefOf(r).Block.ID, before.ID) {
			return 0
		}
	}
	b, t := mir.Builder{F: p.F, Block: before, Next: before.Terminator(), Pos: p.Pos}, p.Type(c.base)
	start := b.Value(isa.G_ADD, mir.S64, p.Resolve(counter.Incoming(before).Reg), p.Const(mir.S64, c.row))
	offset := b.Value(isa.G_MUL, mir.S64, start, c.pitch)
	if c.skip != 0 {
		offset = b.Value(isa.G_ADD, mir.S64, offset, c.skip)
	}
	first := b.Value(isa.G_PTR_ADD, t, c.base, b.Value(isa.G_SHL, mir.S64, offset, p.Int(c.shift)))
	distance := b.Value(isa.G_MUL, mir.S64, c.pitch, p.Const(mir.S64, step<<c.shift))

	address := p.F.NewValue(t)
	b.Block, b.Next = latch, latch.Terminator()
	next := b.Value(isa.G_PTR_ADD, t, address, distance)
	b.Block, b.Next = header, header.First
	b.Emit(isa.G_PHI, mir.Def(address), mir.Use(first), mir.Label(before), mir.Use(next), mir.Label(latch))
	return address
}

// countPhis counts a block's phis, as far as some number.
func countPhis(b *mir.Block, most int) (n int) {
	for phi := b.First; phi.IsPhi() && n < most; phi = phi.Next {
		n++
	}
	return n
}
