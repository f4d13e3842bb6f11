package mir

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
)

// Builder inserts instructions at one place, in the order in which they are made.
type Builder struct {
	F     *Func
	Block *Block
	// Next is the instruction that new ones go before, or nil for the end of the block.
	Next *Instr
	// Pos is the location that new instructions get.
	Pos diag.Pos
}

// Before returns a builder that inserts before an instruction, with its location.
func (f *Func) Before(in *Instr) Builder { return Builder{f, in.Block, in, in.Pos} }

// After returns a builder that inserts after an instruction, with its location.
func (f *Func) After(in *Instr) Builder { return Builder{f, in.Block, in.Next, in.Pos} }

// AtEnd returns a builder that appends to a block.
func (f *Func) AtEnd(b *Block) Builder { return Builder{F: f, Block: b} }

// At returns a builder that inserts into a block before an instruction or, if that is nil, at the end.
func (f *Func) At(b *Block, next *Instr) Builder {
	if next != nil {
		return f.Before(next)
	}
	if b.Last != nil {
		return f.After(b.Last)
	}
	return f.AtEnd(b)
}

// BeforeTerminator returns a builder that inserts after all of a block but its branches.
func (f *Func) BeforeTerminator(b *Block) Builder { return f.At(b, b.Terminator()) }

// Previous returns the instruction that the next new one will follow, or nil.
func (b *Builder) Previous() *Instr {
	if b.Next == nil {
		return b.Block.Last
	}
	return b.Next.Prev
}

// Emit inserts an instruction with exactly the operands given.
func (b *Builder) Emit(op isa.Op, operands ...Operand) *Instr {
	in := b.F.NewInstr(op, b.Pos, operands...)
	b.Block.Insert(in, b.Next)
	return in
}

// EmitBlank inserts an instruction with n operands, all of which the caller then sets.
func (b *Builder) EmitBlank(op isa.Op, n int) *Instr {
	in := b.Emit(op)
	in.Ops = b.F.operands.Take(n)
	return in
}

// Copy inserts a COPY.
func (b *Builder) Copy(dst Reg, src Operand) *Instr { return b.Emit(isa.COPY, Def(dst), src) }

// Value inserts a generic instruction with one result, and returns that.
func (b *Builder) Value(op isa.Op, t Type, sources ...Reg) Reg {
	dst := b.F.NewValue(t)
	in := b.EmitBlank(op, 1+len(sources))
	in.Ops[0], b.F.Regs[dst].Def = Def(dst), in
	for i, r := range sources {
		in.Ops[1+i] = Use(r)
	}
	return dst
}

// ValueOf is Value for an instruction whose operands are not all registers.
func (b *Builder) ValueOf(op isa.Op, t Type, operands ...Operand) Reg {
	dst := b.F.NewValue(t)
	in := b.EmitBlank(op, 1+len(operands))
	in.Ops[0], b.F.Regs[dst].Def = Def(dst), in
	copy(in.Ops[1:], operands)
	return dst
}

// Unmerge inserts the G_UNMERGE_VALUES of a value into several parts of a type.
func (b *Builder) Unmerge(part Type, x Reg) *Instr {
	n := b.F.TypeOf(x).Bits() / part.Bits()
	in := b.EmitBlank(isa.G_UNMERGE_VALUES, n+1)
	for i := range n {
		in.Ops[i] = Def(b.F.NewReg(RegInfo{Def: in, Type: part}))
	}
	in.Ops[n] = Use(x)
	return in
}

// Parts appends the equal parts of a value to dst, the lowest first.
func (b *Builder) Parts(dst []Reg, part Type, x Reg) []Reg {
	if b.F.TypeOf(x).Bits() == part.Bits() {
		return append(dst, b.Reinterpret(part, x))
	}
	in := b.Unmerge(part, x)
	for _, o := range in.Ops[:len(in.Ops)-1] {
		dst = append(dst, o.Reg)
	}
	return dst
}

// Reinterpret returns the bits of a value as another type of the same size. At most one is a pointer.
func (b *Builder) Reinterpret(t Type, x Reg) Reg {
	if b.F.TypeOf(x) == t {
		return x
	}
	return b.Value(CastOp(t, b.F.TypeOf(x)), t, x)
}

// CastOp returns the opcode that Reinterpret needs, or COPY.
func CastOp(to, from Type) isa.Op {
	switch {
	case to == from:
		return isa.COPY
	case to.IsPointer():
		return isa.G_INTTOPTR
	case from.IsPointer():
		return isa.G_PTRTOINT
	}
	return isa.G_BITCAST
}

// Constant inserts a G_CONSTANT of at most 64 bits. Its immediate is sign-extended from the type.
func (b *Builder) Constant(t Type, v int64) Reg {
	return b.ValueOf(isa.G_CONSTANT, t, Imm(SignExtend(v, t.Bits())))
}

// SignExtend returns the value of the low bits of v as a signed number.
func SignExtend(v int64, bits int) int64 { return v << (64 - bits) >> (64 - bits) }

// Jump inserts an unconditional branch and its edge.
func (b *Builder) Jump(to *Block) *Instr {
	b.F.AddEdge(b.Block, to)
	if b.F.Has&Selected != 0 {
		return b.Emit(isa.S_BRANCH, Label(to))
	}
	return b.Emit(isa.G_BR, Label(to))
}

// Branch inserts a generic two-way branch and its edges.
func (b *Builder) Branch(condition Reg, ifTrue, ifFalse *Block) {
	if ifTrue != ifFalse {
		b.F.AddEdge(b.Block, ifTrue)
		b.Emit(isa.G_BRCOND, Use(condition), Label(ifTrue))
	}
	b.Jump(ifFalse)
}
