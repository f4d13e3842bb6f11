// Package live restates a selected function in SSA form as values of one dword each, and finds where
// each value is live.
//
// A tuple is no value here. It is a demand of one instruction that some values lie side by side. So the
// parts of a tuple die one by one, an undefined part holds no register, pressure is a plain count, and
// COPY, REG_SEQUENCE, INSERT_SUBREG and moves of constants are all the same parallel copy. Physical
// registers around calls, returns and inline assembly become demands too. Build leaves the function as it is.
//
// Liveness follows each value from its uses up to its definition, so its cost is the size of its result.
// Scalar values follow the wave's edges. Vector values follow the edges of a lane, which differ in one
// way: a lane that enters an else arm has not been through the then arm.
package live

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// Value is one dword with one definition. The zero Value is undefined.
type Value int32

// File is the kind of place that holds a value.
type File uint8

const (
	SGPRs File = iota
	VGPRs
	AGPRs
	// ScalarSlots and VectorSlots hold spilled values.
	ScalarSlots
	VectorSlots
	// Constants are the sources of copies and phis that need no place. They are never live.
	Constants

	// RegisterFiles counts the files that are registers.
	RegisterFiles = ScalarSlots
)

// IsVector reports whether each lane has a place of its own.
func (f File) IsVector() bool { return f == VGPRs || f == AGPRs || f == VectorSlots }

// Units returns the first unit of a register file, and the one past its last.
func (f File) Units() (first, end mir.Unit) {
	if f == SGPRs {
		return mir.FirstSGPR, mir.UnitVCC + 2
	}
	return mir.Unit(f) * 256, mir.Unit(f+1) * 256
}

// CountIn returns how many registers of a file a set has.
func CountIn(set *mir.UnitSet, file File) int {
	first, end := file.Units()
	n := 0
	for u := first; u < end; u += 64 {
		n += bits.OnesCount64(set[u/64] << (64 - min(end-u, 64)))
	}
	return n
}

// FileOf returns the file of a bank.
func FileOf(b mir.Bank) File {
	switch b {
	case mir.VGPR:
		return VGPRs
	case mir.AGPR:
		return AGPRs
	}
	return SGPRs
}

// Info describes a value.
type Info struct {
	// Def is the instruction that the value comes from, or nil for an input.
	Def *mir.Instr
	// Source is the value that this one is a copy of, or 0.
	Source Value
	// Bits are those of a constant.
	Bits int32
	File File

	block int32
}

// Part is one dword that a step reads or writes.
type Part struct {
	Value Value
	// Last marks the read that ends a value's life, or a write that nothing reads.
	Last bool
}

// Demand is what an operand asks of its registers.
type Demand uint8

const (
	// Written operands index Step.Defs, and the others Step.Uses.
	Written Demand = 1 << iota
	// Fixed operands must lie at Operand.Unit.
	Fixed
	// Early results may share no register with a source other than Operand.Partner.
	Early
	// Tied operands lie exactly on Operand.Partner.
	Tied
	// Accumulates marks a result that is tied to its partner if that dies there.
	Accumulates
	// Prefers marks a result that has a shorter encoding if it lies on its partner.
	Prefers
	// PrefersVCC marks a lane mask that has a shorter encoding in VCC.
	PrefersVCC
)

// Operand is a run of parts that must lie in adjacent registers.
type Operand struct {
	// Index is the place in Instr.Ops, and At that of the first part.
	Index, At int16
	// Partner indexes Step.Operands.
	Partner      int16
	Unit         mir.Unit
	Width, Align uint8
	File         File
	Demand       Demand
}

// Is reports whether the operand makes any of some demands.
func (o *Operand) Is(d Demand) bool { return o.Demand&d != 0 }

// StepKind says what a step does.
type StepKind uint8

const (
	// Plain steps are instructions.
	Plain StepKind = iota
	// Call steps are instructions that also change the registers of Func.CallClobbers.
	Call
	// Copy steps give each of Defs the value of the same place in Uses, all at once, before In.
	Copy
	// Inputs is the step that writes the registers that the function starts with, before In.
	Inputs
)

// Step is an instruction, or work to be done before one.
type Step struct {
	In         *mir.Instr
	Uses, Defs []Part
	Operands   []Operand
	Kind       StepKind
}

// Parts returns the parts of an operand.
func (s *Step) Parts(o *Operand) []Part {
	if o.Is(Written) {
		return s.Defs[o.At:][:o.Width]
	}
	return s.Uses[o.At:][:o.Width]
}

// Phi joins one value from each predecessor, in the order of Block.Preds.
type Phi struct {
	Dst     Value
	Sources []Value
	// Shares is set if only the lanes of a then arm have the value, and their block moves no vector. It
	// can then have the register of a value that waits for the else arm.
	Shares bool
}

// None stands for no block.
const None = -1

// Edge leads to a block.
type Edge struct {
	// To indexes Code.Blocks, and Index the Preds of that block.
	To, Index int32
	// Live are the values that cross the edge, other than into phis. They are a prefix of the LiveIn of To.
	Live []Value
}

// Block is a basic block. Blocks name each other by their place in the layout.
type Block struct {
	MIR   *mir.Block
	Phis  []Phi
	Steps []Step
	Preds []int32
	Edges []Edge
	// LiveIn are the values that are live on entry, without the phis.
	LiveIn []Value
	// Waiting counts the last of LiveIn, which only the lanes of an else arm have.
	Waiting int
	// Head counts the steps up to and with the one that gives lanes back to EXEC, or the one of SetUp.
	// No vector copy may come among them.
	Head int
	// Tail is the first of the steps that leave the block: those that narrow EXEC, and the branches.
	Tail int
	// Parted is where the lanes go that the tail switches off, or None.
	Parted int32
	// Fork is, in the block between a then arm and an else arm, the block whose tail chose between them, or None.
	Fork int32
	// Depth is the number of loops around the block.
	Depth int32
	// Start is the point at which phis are written, and End the point after the block's last.
	Start, End int32
	// Pressure is the most values of each file that are live at once.
	Pressure [RegisterFiles]int32
}

// ReadPoint returns the point at which a step reads. It writes at the next.
func (b *Block) ReadPoint(step int) int32 { return b.Start + 1 + 2*int32(step) }

// Segment is a stretch of points, without To, in which a value is live.
type Segment struct {
	From, To int32
	Value    Value
}

// Code is a function as values of one dword. It keeps its storage from one function to the next.
type Code struct {
	F      *mir.Func
	Values []Info
	Blocks []Block
	// Gone are the instructions that have no step, or only a Copy.
	Gone []*mir.Instr
	// Pressure is the highest of all blocks.
	Pressure [RegisterFiles]int32

	parts    slab.Arena[Part]
	operands slab.Arena[Operand]
	values   slab.Arena[Value]
	indices  slab.Arena[int32]
	edges    slab.Arena[Edge]
	phis     slab.Arena[Phi]

	builder  builder
	liveness liveness
}

// NewValue adds a value.
func (c *Code) NewValue(info Info) Value {
	c.Values = append(c.Values, info)
	return Value(len(c.Values) - 1)
}

// NewPhi returns a phi of a block with undefined sources, for the caller to add to the block.
func (c *Code) NewPhi(b *Block, dst Value) Phi {
	sources := c.values.Take(len(b.Preds))
	clear(sources)
	return Phi{Dst: dst, Sources: sources}
}

// NewCopy returns a step that copies before an instruction, and records the sources of the new values.
func (c *Code) NewCopy(before *mir.Instr, defs, uses []Part) Step {
	for i, d := range defs {
		c.Values[d.Value].Source = uses[i].Value
	}
	return Step{In: before, Kind: Copy, Defs: keep(&c.parts, defs), Uses: keep(&c.parts, uses)}
}

// ConstantOf returns the constant that a value is a copy of, or 0.
func (c *Code) ConstantOf(v Value) Value {
	// Longer chains are rare, and following them would not be linear.
	for range 4 {
		if v == 0 || c.Values[v].File == Constants {
			return v
		}
		v = c.Values[v].Source
	}
	return 0
}

// NumInstrs returns a bound on the instructions that the function had when it was built.
func (c *Code) NumInstrs() int { return len(c.builder.steps) + len(c.Gone) }

// Points returns a bound on the points of the function.
func (c *Code) Points() int32 { return c.Blocks[len(c.Blocks)-1].End }

func keep[T any](arena *slab.Arena[T], items []T) []T {
	kept := arena.Take(len(items))
	copy(kept, items)
	return kept
}
