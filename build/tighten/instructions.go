package tighten

import (
	"fmt"
	"slices"
)

const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstAccess  = 0x28
	opFirstStore   = 0x36
	opI64Store     = 0x37
	opLastAccess   = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32Eqz       = 0x45
	opI64Eqz       = 0x50
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI64Add       = 0x7c
	opI32Wrap      = 0xa7
	opI64Extend    = 0xad
	opLastNumeric  = 0xc4
	opExtended     = 0xfc
	// opFault is no opcode of WebAssembly. It stands for the failure of a check until places are numbered.
	opFault = 0xff

	noResult = 0x40
	typeI32  = 0x7f
	typeI64  = 0x7e
)

// A label names a block, a loop or an if. Branches hold labels and not depths, so blocks can come and go.
type label int

// functionLabel is the body itself.
const functionLabel label = 0

type instruction struct {
	op byte
	// label is what the instruction opens, ends or branches to.
	label label
	// value is a constant, or the index of a local, a global or a function.
	value int64
	// table ends with a br_table's default.
	table []label
	// rest is any other immediates, as they were encoded.
	rest []byte
}

func opens(op byte) bool { return op == opBlock || op == opLoop || op == opIf }

func isControl(op byte) bool { return op != opNop && op <= opCallIndirect || op == opFault }

func hasIndex(op byte) bool { return op == opCall || op >= opLocalGet && op <= opGlobalSet }

// decode reads a function's instructions, and returns a label above all that they use.
func decode(r reader) (code []instruction, free label) {
	open := []label{functionLabel}
	free = functionLabel + 1
	target := func() label { return open[len(open)-1-r.number()] }
	for len(r) > 0 {
		in := instruction{op: r.byte()}
		switch op := in.op; {
		case opens(op):
			in.label, in.rest = free, r.take(1)
			open = append(open, free)
			free++
		case op == opEnd:
			in.label, open = open[len(open)-1], open[:len(open)-1]
		case op == opBr || op == opBrIf:
			in.label = target()
		case op == opBrTable:
			for range r.number() + 1 {
				in.table = append(in.table, target())
			}
		case hasIndex(op):
			in.value = int64(r.number())
		case op == opI32Const || op == opI64Const:
			in.value = r.signed()
		default:
			start := r
			r.skipImmediates(op)
			in.rest = start[:len(start)-len(r)]
		}
		code = append(code, in)
	}
	return code, free
}

func (r *reader) skipImmediates(op byte) {
	const memoryCopy, memoryFill = 10, 11
	switch {
	case op == opCallIndirect || op >= opFirstAccess && op <= opLastAccess:
		r.number()
		r.number()
	case op == opMemorySize || op == opMemoryGrow:
		r.byte()
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opExtended:
		switch r.number() {
		case memoryCopy:
			r.take(2)
		case memoryFill:
			r.take(1)
		}
	case op > opLastNumeric:
		panic(fmt.Sprintf("unknown opcode %#x", op))
	}
}

func encode(out []byte, code []instruction, labels label) []byte {
	// depths has each open label's place on the control stack, counted from 1.
	depths := make([]int, labels)
	depth := 1
	depths[functionLabel] = depth
	appendTarget := func(l label) {
		if depths[l] == 0 {
			panic("a branch leaves for a block that has ended")
		}
		out = appendNumber(out, depth-depths[l])
	}
	for _, in := range code {
		out = append(append(out, in.op), in.rest...)
		switch op := in.op; {
		case opens(op):
			depth++
			depths[in.label] = depth
		case op == opEnd:
			depth--
			depths[in.label] = 0
		case op == opBr || op == opBrIf:
			appendTarget(in.label)
		case op == opBrTable:
			out = appendNumber(out, len(in.table)-1)
			for _, l := range in.table {
				appendTarget(l)
			}
		case hasIndex(op):
			out = appendNumber(out, int(in.value))
		case op == opI32Const || op == opI64Const:
			out = appendSigned(out, in.value)
		}
	}
	return out
}

// startsWith reports whether code starts with some opcodes.
func startsWith(code []instruction, ops ...byte) bool {
	return len(code) >= len(ops) && slices.EqualFunc(code[:len(ops)], ops, func(in instruction, op byte) bool { return in.op == op })
}
