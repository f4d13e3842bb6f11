// Package alloccheck proves that a register allocation keeps a function's meaning, in the manner of
// regalloc2's checker. Record takes the function before registers are written into it, and Check after.
//
// Every dword that the input defines gets a symbol, and copies share their source's. A forward
// dataflow finds which symbols each register and spill slot holds on all paths, and every source of an
// instruction must then hold the symbol that it named before. The dataflow runs twice: over the wave's
// edges for scalars, and over a lane's for vectors, where a move counts only if the lane is on.
package alloccheck

import (
	"fmt"
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// A symbol names a dword of the input. 0 is an undefined one.
type symbol int32

// original is an instruction of the input.
type original struct {
	ops []mir.Operand
	// symbols holds those of each operand. It is nil for an instruction that only copies.
	symbols [][]symbol
}

// shape is how a block of the input steers lanes.
type shape struct {
	tail, restore *mir.Instr
	parted, fork  *mir.Block
	phis          []*mir.Instr
}

// Checker holds what Record saw.
type Checker struct {
	f         *mir.Func
	managed   *mir.UnitSet
	originals []original
	shapes    []shape
	virtual   [][]symbol
	physical  [mir.NumUnits]symbol
	constants map[int32]symbol
	symbols   symbol
	// inputs are the physical registers that are read.
	inputs mir.UnitSet
	slots  map[[2]int64]location
}

// Record notes the instructions of a function. Physical registers outside managed are not checked.
func Record(f *mir.Func, managed *mir.UnitSet) *Checker {
	c := &Checker{f: f, managed: managed, symbols: mir.NumUnits, constants: map[int32]symbol{}, slots: map[[2]int64]location{},
		originals: make([]original, f.NumInstrs()), shapes: make([]shape, f.NumBlocks()), virtual: make([][]symbol, len(f.Regs))}
	c.shapes[f.Blocks[0].ID].restore = live.SetUp(f)
	for i, b := range f.Blocks {
		for u := range c.physical {
			if c.physical[u] = 0; i == 0 {
				c.physical[u] = inputSymbol(mir.Unit(u))
			}
		}
		s := &c.shapes[b.ID]
		if s.tail, s.parted = live.Tail(b); s.parted != nil {
			s.fork, c.shapes[s.parted.ID].restore = live.Fork(b), live.Restore(s.parted)
		}
		for in := b.First; in != nil; in = in.Next {
			if in.IsPhi() {
				s.phis = append(s.phis, in)
				c.define(in.Ops[0], nil)
			} else if !c.recordCopy(in) {
				c.recordInstr(in)
			}
		}
	}
	return c
}

func inputSymbol(u mir.Unit) symbol { return symbol(u) + 1 }

func (c *Checker) tracks(o mir.Operand) bool {
	return o.Reg.IsVirtual() || o.Reg.IsPhysical() && c.managed.Has(o.Reg.Unit())
}

func (c *Checker) constant(bits int32) symbol {
	if c.constants[bits] == 0 {
		c.symbols++
		c.constants[bits] = c.symbols
	}
	return c.constants[bits]
}

func (c *Checker) read(o mir.Operand, width int) []symbol {
	symbols := make([]symbol, width)
	switch {
	case o.IsImm():
		for i := range symbols {
			symbols[i] = c.constant(int32(o.Imm >> (32 * i)))
		}
	case o.Flags&mir.FlagUndef != 0:
	case o.Reg.IsPhysical():
		for i := range min(width, o.Reg.Dwords()) {
			if u := o.Reg.Unit() + mir.Unit(i); c.managed.Has(u) {
				symbols[i] = c.physical[u]
				c.inputs.Add(mir.Physical(u, 1))
			}
		}
	case c.virtual[o.Reg] != nil:
		copy(symbols, c.virtual[o.Reg][o.Sub.Offset():][:c.f.Dwords(o)])
	}
	return symbols
}

// define gives a result some symbols, or new ones if those are nil.
func (c *Checker) define(o mir.Operand, symbols []symbol) []symbol {
	for len(symbols) < c.f.Dwords(o) {
		c.symbols++
		symbols = append(symbols, c.symbols)
	}
	if o.Reg.IsPhysical() {
		copy(c.physical[o.Reg.Unit():], symbols)
	} else {
		c.virtual[o.Reg] = symbols
	}
	return symbols
}

func (c *Checker) recordCopy(in *mir.Instr) bool {
	if len(in.Ops) == 0 || !in.Ops[0].IsDef() || !c.tracks(in.Ops[0]) {
		return false
	}
	symbols := make([]symbol, c.f.Dwords(in.Ops[0]))
	switch sources := in.Ops[1:]; in.Op {
	case isa.IMPLICIT_DEF:
	case isa.INSERT_SUBREG, isa.REG_SEQUENCE:
		if in.Op == isa.INSERT_SUBREG {
			symbols, sources = c.read(sources[0], len(symbols)), sources[1:]
		}
		for ; len(sources) > 1; sources = sources[2:] {
			copy(symbols[sources[1].Sub.Offset():], c.read(sources[0], sources[1].Sub.Dwords()))
		}
	case isa.COPY, isa.S_MOV_B64_IMM_PSEUDO, isa.V_MOV_B64_PSEUDO, isa.S_MOV_B32, isa.S_MOV_B64, isa.V_MOV_B32_e32:
		if in.Op.IsMachine() && (len(sources) > 1 || !sources[0].IsImm()) || !sources[0].IsImm() && !c.tracks(sources[0]) {
			return false
		}
		symbols = c.read(sources[0], len(symbols))
	default:
		return false
	}
	c.define(in.Ops[0], symbols)
	return true
}

func (c *Checker) recordInstr(in *mir.Instr) {
	symbols := make([][]symbol, len(in.Ops))
	for i, o := range in.Ops {
		if c.tracks(o) && !o.IsDef() {
			symbols[i] = c.read(o, c.f.Dwords(o))
		}
	}
	for i, o := range in.Ops {
		if c.tracks(o) && o.IsDef() {
			symbols[i] = c.define(o, nil)
		}
	}
	c.originals[in.ID] = original{slices.Clone(in.Ops), symbols}
}

// Check returns the first fault of the allocation, or nil. The copies and phis of the input must still be in place.
func (c *Checker) Check() error {
	effects := make([][]effect, c.f.NumBlocks())
	for _, b := range c.f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if int(in.ID) >= len(c.originals) {
				effects[b.ID] = c.appendMove(effects[b.ID], in)
			} else if c.originals[in.ID].symbols != nil {
				if problem := c.checkOperands(in); problem != "" {
					return fault(in, problem)
				}
				effects[b.ID] = c.appendOriginal(effects[b.ID], in)
			}
		}
	}
	for _, lanes := range [...]bool{false, true} {
		flow := dataflow{Checker: c, effects: effects, lanes: lanes}
		if err := flow.run(); err != nil {
			return err
		}
	}
	return nil
}

func fault(in *mir.Instr, problem string) error {
	return fmt.Errorf("%s in block %d: %s", in.Op, in.Block.ID, problem)
}

// checkOperands checks what an instruction asks of its registers, whatever they hold.
func (c *Checker) checkOperands(in *mir.Instr) string {
	for i, was := range c.originals[in.ID].ops {
		now := in.Ops[i].Reg
		switch {
		case !was.Reg.IsVirtual():
			if now != was.Reg {
				return "a physical operand has changed"
			}
		case !now.IsPhysical() || now.Dwords() != c.f.Dwords(was) || live.FileOf(now.Unit().Bank()) != live.FileOf(c.f.BankOf(was.Reg)):
			return "an operand has no register of its kind"
		case now.Unit()%mir.Unit(live.Alignment(c.f.Target, live.FileOf(now.Unit().Bank()), now.Dwords())) != 0:
			return "a tuple is misaligned"
		case !was.IsDef() && live.TiedTo(in, i) >= 0 && in.Reg(live.TiedTo(in, i)) != now:
			return "tied operands differ"
		}
		if was.IsDef() && c.tracks(was) && c.overlapsWrongly(in, i) {
			return "a result overlaps another operand"
		}
	}
	return ""
}

func (c *Checker) overlapsWrongly(in *mir.Instr, result int) bool {
	was := c.originals[in.ID].ops
	for i, o := range in.Ops {
		if i == result || !o.Reg.Overlaps(in.Reg(result)) || was[i].Reg.IsPhysical() && was[result].Reg.IsPhysical() {
			continue
		}
		inPlace := o.Reg == in.Reg(result) && in.Has(isa.Matrix) && i == in.Op.Index(isa.Src2)
		if o.IsDef() || live.IsEarly(in, result) && live.TiedTo(in, i) != result && !inPlace {
			return true
		}
	}
	return false
}
