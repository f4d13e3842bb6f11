package isel

import (
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// sharedKey names a register that several instructions of a block, or of a loop, can use.
type sharedKey struct {
	value mir.Operand
	// addend is added to the value, which is then an address.
	addend int64
	// partner is the other value of the phis that take this one.
	partner mir.Reg
	block   int32
	bank    mir.Bank
	dwords  uint8
}

// inRegister returns an operand as a register of a bank. A copy is made outside the loops that do not
// change the value, and serves all its readers in a block.
func (p *Pass) inRegister(bank mir.Bank, dwords int, o mir.Operand) mir.Operand {
	switch {
	case p.isIn(bank, o):
		return o
	case o == undefined || dwords > 2 || bank == mir.AGPR || o.Reg.IsPhysical() || o.Reg != 0 && !p.isOld(o.Reg):
		return p.fresh(bank, dwords, o)
	}
	return p.share(sharedKey{value: o, bank: bank, dwords: uint8(dwords)}, func(dst mir.Reg) { p.move(dst, o) })
}

// mostHoisted bounds the dwords that are made before one loop, and so kept in registers all through it.
const mostHoisted = 32

// share returns the register for a key. If there is none yet, build inserts the instructions that make it.
func (p *Pass) share(key sharedKey, build func(dst mir.Reg)) mir.Operand {
	home := p.outsideLoops(key.value.Reg)
	key.block = home.ID
	made, ok := p.shared[key]
	if !ok && home != p.Block {
		if p.hoisted[home.ID] += int32(key.dwords); p.hoisted[home.ID] > mostHoisted {
			home, key.block = p.Block, p.Block.ID
			made, ok = p.shared[key]
		}
	}
	switch {
	case !ok:
		place := p.Builder
		if home != p.Block {
			p.Builder = p.F.BeforeTerminator(home)
			p.Pos = place.Pos
		}
		r := p.temporary(key.bank, int(key.dwords))
		build(r)
		made, p.Builder = p.F.DefOf(r), place
		p.shared[key] = made
	case home == p.visiting: // elsewhere, each new reader comes last
		p.raise(made)
	}
	return mir.Use(made.Dst())
}

// raise moves a shared instruction, with the new ones that feed it, up to the instruction at hand.
func (p *Pass) raise(in *mir.Instr) {
	p.raised = slab.Grown(p.raised, p.F.NumInstrs())
	if in.ID >= p.firstOfVisit || p.raised[in.ID] == p.Next {
		return
	}
	p.raised[in.ID] = p.Next
	for _, o := range in.Ops {
		if o.IsUse() && o.Reg.IsVirtual() && !p.isOld(o.Reg) && p.F.DefOf(o.Reg).Block == p.Block {
			p.raise(p.F.DefOf(o.Reg))
		}
	}
	in.MoveTo(p.Block, p.Next)
	in.Pos = p.Pos
}

// outsideLoops returns the block before the outermost loop round the current block in which a register,
// which may be 0, is not defined. That block has not been selected yet.
func (p *Pass) outsideLoops(r mir.Reg) *mir.Block {
	home, cycles := p.Block, &p.flow.Cycles
	for loop := cycles.Of(home.ID); loop != graph.None; loop = cycles.All[loop].Parent {
		before := p.flow.Dom.Parent(cycles.All[loop].Header)
		if r != 0 && (p.generic[r] == nil || cycles.Contains(loop, p.generic[r].Block.ID)) || cycles.Of(before) != cycles.All[loop].Parent {
			break
		}
		home = p.F.Block(before)
	}
	return home
}

func (p *Pass) vgpr(r mir.Reg) mir.Operand {
	return p.inRegister(mir.VGPR, p.F.Dwords(mir.Use(r)), p.operand(r))
}

func (p *Pass) sgpr(r mir.Reg) mir.Operand {
	return p.inRegister(mir.SGPR, p.F.Dwords(mir.Use(r)), p.operand(r))
}

// maskRegister returns a boolean in SGPRs.
func (p *Pass) maskRegister(r mir.Reg) mir.Operand {
	return p.inRegister(mir.LaneMask, p.t.MaskDwords(), p.mask(r))
}
