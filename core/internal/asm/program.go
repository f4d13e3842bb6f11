// Package asm reads AMDGPU assembly, as llc, gfxc or llvm-objdump print it, and links it in memory.
//
// Text comes in; out come instructions with resolved opcodes and operands, the bytes of the data
// sections, and each kernel's descriptor and arguments. One pass over the lines lays everything out
// and notes the expressions that name later symbols; a second evaluates those. Nothing is encoded.
// An instruction that cannot be resolved is an error only if it is run, so that one kernel's unknown
// callee does not keep the module's others from running.
package asm

import (
	"sort"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Where a program is loaded. The segments are far apart, so a stray address falls in none.
const (
	SegmentSpacing  = 1 << 36
	CodeAddress     = 1 * SegmentSpacing
	ConstantAddress = 2 * SegmentSpacing
	VariableAddress = 3 * SegmentSpacing
)

// Program is a linked module.
type Program struct {
	Target *target.Target
	// Insts are in the order of their addresses.
	Insts []Inst
	// Constants and Variables are the bytes at ConstantAddress and VariableAddress.
	Constants, Variables []byte
	// Functions are the labels in code that are not local, in order.
	Functions []Function
	Kernels   []Kernel
	// ForeignABI locates the sign, if any, that the module is not for the HSA runtime.
	ForeignABI diag.Pos
}

// Function is a range of a program's instructions.
type Function struct {
	Name       string
	First, End int
}

// Function returns the function with a name, or nil.
func (p *Program) Function(name string) *Function {
	for i := range p.Functions {
		if p.Functions[i].Name == name {
			return &p.Functions[i]
		}
	}
	return nil
}

// At returns the index of the instruction at an address.
func (p *Program) At(address uint64) (index int, found bool) {
	index = sort.Search(len(p.Insts), func(i int) bool { return p.Insts[i].Address >= address })
	return index, index < len(p.Insts) && p.Insts[index].Address == address
}

// Kernel is a function with a descriptor.
type Kernel struct {
	Name string
	Pos  diag.Pos
	// Fields are the descriptor's directives, without ".amdhsa_".
	Fields map[string]int64
	// Metadata is nil if the module has none for the kernel.
	Metadata *Metadata
}

// Field returns a field of the descriptor, or its default if the text leaves it out.
func (k *Kernel) Field(name string, otherwise int) int {
	if value, ok := k.Fields[name]; ok {
		return int(value)
	}
	return otherwise
}

// Reg numbers the registers of all files.
type Reg uint16

// The scalar registers come first, numbered as instructions encode them.
const (
	VCC         Reg = 106
	TTMP        Reg = 108
	M0          Reg = 124
	Null        Reg = 125
	Exec        Reg = 126
	FlatScratch Reg = 128
	XNACKMask   Reg = 130
	SharedBase  Reg = 132
	SharedLimit Reg = 134
	PrivateBase Reg = 136
	PrivateEnd  Reg = 138
	SCC         Reg = 140
	ScalarEnd   Reg = 142
	V0          Reg = 256
	A0          Reg = 512
	RegEnd      Reg = 768
)

// IsVector reports whether the register is a VGPR or an AGPR.
func (r Reg) IsVector() bool { return r >= V0 }

// Name spells the count registers that start at r.
func (r Reg) Name(count int) string {
	for _, special := range specialRegisters {
		if special.reg == r && (special.count == count || r >= SharedBase) {
			return special.name
		}
	}
	prefix, first := "s", int(r)
	switch {
	case r >= A0:
		prefix, first = "a", int(r-A0)
	case r >= V0:
		prefix, first = "v", int(r-V0)
	case r >= TTMP:
		prefix, first = "ttmp", int(r-TTMP)
	}
	if count == 1 {
		return prefix + strconv.Itoa(first)
	}
	return prefix + "[" + strconv.Itoa(first) + ":" + strconv.Itoa(first+count-1) + "]"
}

// OperandKind says what an operand is.
type OperandKind uint8

const (
	Off OperandKind = iota // "off": an address part or an export channel that is not used
	Register
	Integer
	Real    // a constant written with a point; Value holds the bits of a float64
	Address // the value of an expression that names a symbol
)

// Operand is a register, a tuple or a constant.
type Operand struct {
	Kind OperandKind
	Reg  Reg
	// Count is the number of registers.
	Count uint8
	// High is set for the high half of a VGPR, as in v0.h.
	High           bool
	Neg, Abs, Sext bool
	Value          int64
}

// Modifier is a word such as glc, offset:16, op_sel:[0,1] or vmcnt(0). Text is what follows the
// name, without the colon or the outer brackets.
type Modifier struct{ Name, Text string }

// Inst is an instruction as it was written.
type Inst struct {
	Pos diag.Pos
	// Text is the whole instruction, and Mnemonic its first word.
	Text, Mnemonic string
	// Opcode is LLVM's name for the instruction in lower case, without the suffixes that name an
	// encoding or an addressing mode. It is the same on every generation.
	Opcode    string
	Operands  []Operand
	Modifiers []Modifier
	// Dual is the second half of a VOPD pair.
	Dual *Inst
	// Address is exact relative to the start of a run of scalar instructions, which is all that
	// relocations need.
	Address uint64
	Size    int
	// Problem says why the instruction cannot run, if it cannot.
	Problem *diag.Message
}

// Modifier returns the text of a modifier.
func (in *Inst) Modifier(name string) (text string, present bool) {
	for _, m := range in.Modifiers {
		if m.Name == name {
			return m.Text, true
		}
	}
	return "", false
}

// Has reports whether the instruction has a modifier.
func (in *Inst) Has(name string) bool {
	_, present := in.Modifier(name)
	return present
}

// Int returns the value of a numeric modifier.
func (in *Inst) Int(name string, otherwise int64) int64 {
	if text, present := in.Modifier(name); present {
		return in.Number(text)
	}
	return otherwise
}

// List returns the comma-separated items of a modifier, or nil.
func (in *Inst) List(name string) []string {
	text, present := in.Modifier(name)
	if !present {
		return nil
	}
	return SplitList(text)
}

// SplitList splits text at commas and trims the items.
func SplitList(text string) []string {
	items := strings.Split(text, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

// Number reads a part of one of the instruction's modifiers.
func (in *Inst) Number(text string) int64 {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 0, 64)
	if err != nil {
		diag.Fail(in.Pos, "%s: expected a number in place of %q", in.Text, text)
	}
	return n
}
