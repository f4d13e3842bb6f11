package live

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// builder turns instructions into steps.
type builder struct {
	*Code
	// managed are the physical registers that can hold values. Operands that name others are left alone.
	managed *mir.UnitSet
	// first gives the place in table of the values of each virtual register, or 0 before its definition.
	first []int32
	table []Value
	// held are the values in physical registers, of which the written ones are valid in this block.
	held    [mir.NumUnits]Value
	written mir.UnitSet
	inputs  []mir.Unit
	inputOf [mir.NumUnits]Value

	place     []int32 // the index in Blocks of each block ID
	predIndex []int32
	steps     []Step
	starts    []int
	in        *mir.Instr
	uses      []Part
	defs      []Part
	ops       []Operand
	sources   []Value
	copied    [2][]Part
}

// estimate returns about how many steps and values a function will have, to save growing their tables.
func estimate(f *mir.Func) (steps, values int) {
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if steps++; len(in.Ops) > 0 && in.Ops[0].IsDef() {
				values += f.Dwords(in.Ops[0])
			}
		}
	}
	return steps + steps/8 + 1, values + values/4 + 16
}

// Build restates a function. No block may fall through or come before its dominator, and a phi's
// sources must be registers of its own file.
func (c *Code) Build(f *mir.Func, managed *mir.UnitSet) {
	instrs, dwords := estimate(f)
	c.F, c.Values, c.Gone = f, append(slices.Grow(c.Values[:0], dwords), Info{File: Constants}), c.Gone[:0]
	c.parts.Reset()
	c.operands.Reset()
	c.values.Reset()
	c.indices.Reset()
	c.edges.Reset()
	c.phis.Reset()
	b := &c.builder
	b.Code, b.managed = c, managed
	b.first = slab.Zeroed(b.first, len(f.Regs))
	b.table, b.inputs, b.starts = append(slices.Grow(b.table[:0], dwords), 0), b.inputs[:0], b.starts[:0]
	b.steps = append(slices.Grow(b.steps[:0], instrs), Step{Kind: Inputs, In: f.Blocks[0].First})
	b.inputOf = [mir.NumUnits]Value{}
	b.connect()
	start := 0
	for i := range c.Blocks {
		b.starts = append(b.starts, start)
		b.block(&c.Blocks[i])
		start = len(b.steps)
	}
	b.starts = append(b.starts, start)
	b.defineInputs()
	for i := range c.Blocks {
		block := &c.Blocks[i]
		block.Steps = b.steps[b.starts[i]:b.starts[i+1]:b.starts[i+1]]
		b.fillPhis(block)
	}
	b.findMasks()
}

func (b *builder) block(block *Block) {
	b.written = mir.UnitSet{}
	b.definePhis(block)
	for in := block.MIR.FirstNonPhi(); in != nil; in = in.Next {
		b.in = in
		if b.copyLike(in) {
			b.Gone = append(b.Gone, in)
		} else {
			b.instruction(in)
		}
	}
}

func (b *builder) definePhis(block *Block) {
	count := 0
	for in := block.MIR.First; in.IsPhi(); in = in.Next {
		count += b.F.Dwords(in.Ops[0])
	}
	block.Phis = b.phis.Take(count)[:0]
	for in := block.MIR.First; in.IsPhi(); in = in.Next {
		b.in, b.Gone = in, append(b.Gone, in)
		if len(block.Preds) == 1 {
			b.assign(in.Ops[0], b.read(in.Ops[1], b.F.Dwords(in.Ops[0])), false)
			continue
		}
		for i, values := 0, b.define(in.Ops[0]); i < len(values); i++ {
			values[i] = b.NewValue(Info{Def: in, File: b.fileOf(in.Dst())})
			block.Phis = append(block.Phis, b.NewPhi(block, values[i]))
		}
	}
}

// fillPhis runs when all values are known. A constant goes straight to the edge, where it costs the
// same move as a copy and keeps no register until then.
func (b *builder) fillPhis(block *Block) {
	if len(block.Phis) == 0 {
		return
	}
	b.predIndex = slab.Grown(b.predIndex, b.F.NumBlocks())
	for i, p := range block.MIR.Preds {
		b.predIndex[p.ID] = int32(i)
	}
	phis := block.Phis
	for in := block.MIR.First; in.IsPhi(); in = in.Next {
		width := b.F.Dwords(in.Ops[0])
		for i := 1; i < len(in.Ops); i += 2 {
			pred := b.predIndex[in.Ops[i+1].Imm]
			for j, v := range b.read(in.Ops[i], width) {
				if constant := b.ConstantOf(v); constant != 0 {
					v = constant
				}
				phis[j].Sources[pred] = v
			}
		}
		phis = phis[width:]
	}
}

func (b *builder) defineInputs() {
	b.defs, b.ops = b.defs[:0], b.ops[:0]
	for i, u := range b.inputs {
		b.defs = append(b.defs, Part{Value: b.inputOf[u]})
		b.ops = append(b.ops, Operand{At: int16(i), Unit: u, Width: 1, Align: 1, File: FileOf(u.Bank()), Demand: Written | Fixed})
	}
	b.steps[0].Defs, b.steps[0].Operands = keep(&b.parts, b.defs), keep(&b.operands, b.ops)
}

func (b *builder) fileOf(r mir.Reg) File { return FileOf(b.F.BankOf(r)) }

// holdsValues reports whether an operand names registers that hold values.
func (b *builder) holdsValues(o mir.Operand) bool {
	return o.Reg.IsVirtual() || o.Reg.IsPhysical() && b.managed.Has(o.Reg.Unit())
}

// define returns the place for the values that an operand writes.
func (b *builder) define(o mir.Operand) []Value {
	if o.Reg.IsPhysical() {
		b.written.Add(o.Reg)
		return b.held[o.Reg.Unit():][:o.Reg.Dwords()]
	}
	if b.first[o.Reg] != 0 || !o.Sub.IsWhole() {
		diag.Fail(b.in.Pos, "register allocation needs SSA form, but a register is defined twice or in parts")
	}
	at := len(b.table)
	b.first[o.Reg], b.table = int32(at), slab.Grown(b.table, at+b.F.Dwords(o))
	return b.table[at:]
}

// read returns the values of an operand, padded or cut to a width. They are valid until the next call.
func (b *builder) read(o mir.Operand, width int) []Value {
	b.sources = slab.Zeroed(b.sources, width)
	switch {
	case o.IsImm():
		for i := range b.sources {
			b.sources[i] = b.NewValue(Info{File: Constants, Bits: int32(o.Imm >> (32 * i))})
		}
	case o.Flags&mir.FlagUndef != 0:
	case o.Reg.IsPhysical():
		for i := range min(width, o.Reg.Dwords()) {
			b.sources[i] = b.heldIn(o.Reg.Unit() + mir.Unit(i))
		}
	case b.first[o.Reg] != 0:
		copy(b.sources, b.table[int(b.first[o.Reg])+o.Sub.Offset():][:b.F.Dwords(o)])
	}
	return b.sources
}

func (b *builder) heldIn(u mir.Unit) Value {
	block := b.in.Block
	switch {
	case b.written.Has(u):
		return b.held[u]
	case !b.managed.Has(u):
		return 0
	case block != b.F.Blocks[0]:
		for _, r := range block.LiveIns {
			if r.Overlaps(mir.Physical(u, 1)) {
				diag.Fail(b.in.Pos, "a physical register is live from one block to the next; copy it to a virtual register")
			}
		}
		return 0
	case b.inputOf[u] == 0:
		b.inputOf[u], b.inputs = b.NewValue(Info{File: FileOf(u.Bank())}), append(b.inputs, u)
	}
	return b.inputOf[u]
}

// copyLike handles an instruction that only moves values, and reports whether it was one.
func (b *builder) copyLike(in *mir.Instr) bool {
	if len(in.Ops) == 0 || !b.holdsValues(in.Ops[0]) {
		return false
	}
	switch in.Op {
	case isa.IMPLICIT_DEF:
		clear(b.define(in.Ops[0]))
	case isa.REG_SEQUENCE, isa.INSERT_SUBREG:
		b.compose(in)
	case isa.COPY, isa.S_MOV_B64_IMM_PSEUDO, isa.V_MOV_B64_PSEUDO:
		if !in.Ops[1].IsImm() && !b.holdsValues(in.Ops[1]) {
			return false
		}
		b.move(in)
	case isa.S_MOV_B32, isa.S_MOV_B64, isa.V_MOV_B32_e32:
		if len(in.Ops) != 2 || !in.Ops[1].IsImm() {
			return false
		}
		b.move(in)
	default:
		return false
	}
	return true
}

func (b *builder) move(in *mir.Instr) {
	dst, src := in.Ops[0], in.Ops[1]
	values := b.read(src, b.F.Dwords(dst))
	if dst.Reg.IsPhysical() {
		for i, v := range values {
			if constant := b.ConstantOf(v); constant != 0 {
				values[i] = constant
			}
		}
	}
	// A part of a tuple, or a run of physical registers, may be misaligned for the uses of the copy.
	b.assign(dst, values, len(values) > 1 && (!src.Sub.IsWhole() || src.Reg.IsPhysical()))
}

func (b *builder) compose(in *mir.Instr) {
	var whole [128]Value
	values := whole[:b.F.Dwords(in.Ops[0])]
	pairs := in.Ops[1:]
	if in.Op == isa.INSERT_SUBREG {
		copy(values, b.read(pairs[0], len(values)))
		pairs = pairs[1:]
	}
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		sub := pairs[1].Sub
		if sub.Halves%2 != 0 {
			b.F.Unsupported(in.Pos, "a tuple of 16-bit registers")
		}
		copy(values[sub.Offset():], b.read(pairs[0], sub.Dwords()))
	}
	b.assign(in.Ops[0], values, true)
}

// assign defines an operand as some values. Those that are in its file already become its own, unless
// apart is set.
func (b *builder) assign(dst mir.Operand, values []Value, apart bool) {
	b.separate(values, b.fileOf(dst.Reg), apart)
	copy(b.define(dst), values)
}

// separate replaces values by copies of them in a file: all if apart is set, or those of other files.
func (b *builder) separate(values []Value, file File, apart bool) {
	defs, uses := b.copied[0][:0], b.copied[1][:0]
	for i, v := range values {
		if v != 0 && (apart || b.Values[v].File != file) {
			values[i] = b.NewValue(Info{Def: b.Values[v].Def, File: file})
			if b.Values[v].File == Constants {
				b.Values[values[i]].Def = b.in
			}
			defs, uses = append(defs, Part{Value: values[i]}), append(uses, Part{Value: v})
		}
	}
	if len(defs) > 0 {
		b.steps = append(b.steps, b.NewCopy(b.in, defs, uses))
	}
	b.copied = [2][]Part{defs, uses}
}

func (b *builder) instruction(in *mir.Instr) {
	b.ops, b.uses, b.defs = b.ops[:0], b.uses[:0], b.defs[:0]
	for i, o := range in.Ops {
		if o.Reg != 0 && b.holdsValues(o) && Leader(in, i) == i {
			b.ops = append(b.ops, b.operand(o, i))
		}
	}
	constrain(b.F, in, b.ops)
	for i := range b.ops {
		if op := &b.ops[i]; !op.Is(Written) {
			o := in.Ops[op.Index]
			values := b.read(o, int(op.Width))
			if !op.Is(Fixed) && (op.Is(Tied) || o.Sub.Offset()%int(op.Align) != 0) {
				b.separate(values, op.File, true)
			}
			op.At, b.uses = int16(len(b.uses)), appendParts(b.uses, values)
		}
	}
	for i := range b.ops {
		if op := &b.ops[i]; op.Is(Written) {
			values := b.define(in.Ops[op.Index])[:op.Width]
			for j := range values {
				values[j] = b.NewValue(Info{Def: in, File: op.File})
			}
			op.At, b.defs = int16(len(b.defs)), appendParts(b.defs, values)
		}
	}
	step := Step{In: in, Uses: keep(&b.parts, b.uses), Defs: keep(&b.parts, b.defs), Operands: keep(&b.operands, b.ops)}
	if in.Op == isa.SI_CALL {
		step.Kind = Call
	}
	b.steps = append(b.steps, step)
}

func (b *builder) operand(o mir.Operand, index int) Operand {
	op := Operand{Index: int16(index), Width: uint8(b.F.Dwords(o)), Align: 1, File: b.fileOf(o.Reg)}
	if o.IsDef() {
		op.Demand = Written
	}
	if o.Reg.IsPhysical() {
		op.Demand, op.Unit = op.Demand|Fixed, o.Reg.Unit()
	} else {
		op.Align = Alignment(b.F.Target, op.File, int(op.Width))
	}
	return op
}

func appendParts(parts []Part, values []Value) []Part {
	for _, v := range values {
		parts = append(parts, Part{Value: v})
	}
	return parts
}

// Leader returns the operand whose registers operand i is a part of. That is i itself, except where an
// indexed move names its base and, implicitly, the whole tuple.
func Leader(in *mir.Instr, i int) int {
	if o := in.Ops[i]; !o.Sub.IsWhole() {
		for j := len(in.Ops) - 1; j > i && in.Ops[j].IsImplicit(); j-- {
			if whole := in.Ops[j]; whole.Reg == o.Reg && whole.IsUse() && whole.Sub.IsWhole() {
				return j
			}
		}
	}
	return i
}
