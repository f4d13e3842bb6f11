package alloccheck

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// A location is a unit or, past those, a lane that holds an SGPR or a dword of the stack.
type location int32

// anywhere holds the symbols that are undefined, for which any register will do.
const anywhere location = mir.NumUnits

type effectKind uint8

const (
	// expect: at must hold the symbol.
	expect effectKind = iota
	// write: at gets the symbol alone, or nothing if that is 0.
	write
	// move: at gets what from holds.
	move
	// exchange: at and from swap.
	exchange
	// narrow is the start of a block's tail, flip turns on the lanes that are off and the reverse,
	// and restore gives lanes back.
	narrow
	flip
	restore
)

// An effect is what an instruction does to one location.
type effect struct {
	in       *mir.Instr
	at, from location
	symbol   symbol
	kind     effectKind
	vector   bool
}

func on(in *mir.Instr, kind effectKind, u mir.Unit, s symbol) effect {
	return effect{in: in, kind: kind, at: location(u), symbol: s, vector: u >= mir.FirstVGPR}
}

func (c *Checker) appendOriginal(effects []effect, in *mir.Instr) []effect {
	each := func(kind effectKind) {
		for i, symbols := range c.originals[in.ID].symbols {
			for j, s := range symbols {
				if s != 0 && in.Ops[i].IsDef() == (kind == write) {
					effects = append(effects, on(in, kind, in.Reg(i).Unit()+mir.Unit(j), s))
				}
			}
		}
	}
	each(expect)
	if in.Op == isa.SI_CALL {
		clobbers := c.f.CallClobbers(in)
		for u := range mir.Unit(mir.NumUnits) {
			if clobbers.Has(u) {
				effects = append(effects, on(in, write, u, 0))
			}
		}
	}
	each(write)
	if shape := &c.shapes[in.Block.ID]; in == shape.restore {
		effects = append(effects, effect{in: in, kind: restore})
	} else if in == shape.tail && shape.parted != nil {
		effects = append(effects, effect{in: in, kind: narrow})
	}
	return effects
}

func (c *Checker) slot(holder, index int64) location {
	key := [2]int64{holder, index}
	if c.slots[key] == 0 {
		c.slots[key] = anywhere + 1 + location(len(c.slots))
	}
	return c.slots[key]
}

// appendMove decodes an instruction that the allocator added.
func (c *Checker) appendMove(effects []effect, in *mir.Instr) []effect {
	unit := func(i int) location { return location(in.Reg(i).Unit()) }
	switch in.Op {
	case isa.S_BRANCH, isa.S_ENDPGM, isa.S_CMP_LG_U32:
	case isa.S_XOR_B32, isa.S_XOR_B64:
		effects = append(effects, effect{in: in, kind: flip})
	case isa.V_SWAP_B32:
		effects = append(effects, effect{in: in, kind: exchange, at: unit(0), from: unit(1), vector: true})
	case isa.V_XOR_B32_e32:
		// Three of them exchange two registers, and the middle one writes the second.
		if in.Dst() == in.Reg(2) {
			effects = append(effects, effect{in: in, kind: exchange, at: unit(1), from: unit(2), vector: true})
		}
	case isa.V_WRITELANE_B32:
		effects = append(effects, c.transfer(in, c.slot(int64(in.Dst()), in.Ops[2].Imm), in.Ops[1], 0, false))
	case isa.V_READLANE_B32:
		effects = append(effects, effect{in: in, kind: move, at: unit(0), from: c.slot(int64(in.Reg(1)), in.Ops[2].Imm)})
	default:
		for i := range in.Dst().Dwords() {
			effects = append(effects, c.dwordOf(in, i))
		}
	}
	return effects
}

func (c *Checker) dwordOf(in *mir.Instr, i int) effect {
	u := in.Dst().Unit() + mir.Unit(i)
	switch {
	case in.Has(isa.MayLoad):
		return effect{in: in, kind: move, at: location(u), from: c.slot(0, int64(in.Ops[1].Offset())+4*int64(i)), vector: true}
	case in.Has(isa.MayStore):
		return c.transfer(in, c.slot(0, int64(in.Ops[1].Offset())+4*int64(i)), in.Ops[0], i, true)
	case in.Operand(isa.Src1) != nil && in.Op != isa.V_PK_MOV_B32:
		return on(in, write, u, 0)
	}
	return c.transfer(in, location(u), *in.Operand(isa.Src0), i, u >= mir.FirstVGPR)
}

func (c *Checker) transfer(in *mir.Instr, to location, src mir.Operand, dword int, vector bool) effect {
	if src.IsImm() {
		return effect{in: in, kind: write, at: to, symbol: c.constant(int32(src.Imm >> (32 * dword))), vector: vector}
	}
	return effect{in: in, kind: move, at: to, from: location(src.Reg.Unit()) + location(dword), vector: vector}
}
