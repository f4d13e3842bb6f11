package tighten

import (
	"bytes"
	"slices"
	"strings"
)

// Every nil check and bounds check has a call of its own to a panic, and these are a third of all calls. Here they all
// still check, but fail through one added function, as a nil check does. The runtime takes such a frame for dead and
// reads only its size, so one return address serves a whole function. What is lost is the index in the message.

const (
	nilMessage   = "invalid memory address or nil pointer dereference"
	faultMessage = "an index out of range, or a nil pointer, was used"
)

// faultPlace is the place that renumber gives to the return address of every failed check.
const faultPlace = 1

// rewordFault makes the runtime's message true of both kinds of check. The two texts have one length.
func rewordFault(memory []byte) {
	copy(memory[bytes.Index(memory, []byte(nilMessage)):], faultMessage)
}

// faultFunction returns the body of the added function, which pushes its argument as the return address.
func faultFunction(names []string) []byte {
	const addressSize, alignment = 8, 3
	return encode([]byte{0}, []instruction{
		{op: opGlobalGet, value: stackGlobal}, {op: opI32Const, value: addressSize}, {op: opI32Sub}, {op: opGlobalSet, value: stackGlobal},
		{op: opGlobalGet, value: stackGlobal}, {op: opLocalGet}, {op: opI64Extend}, {op: opI64Store, rest: []byte{alignment, 0}},
		{op: opI32Const}, {op: opCall, value: int64(slices.Index(names, "runtime.sigpanic"))},
		{op: opEnd},
	}, functionLabel+1)
}

// callLength counts the instructions from the start of a direct call to the call itself, which come to this:
//
//	local.get $sp  i32.const 8  i32.sub  local.tee $sp  global.set $sp  local.get $sp  i64.const ADDRESS  i64.store  i32.const 0  call
const callLength, callAddress = 10, 6

// isCheckFailure reports whether code starts with a call that a failed check makes.
func (f *function) isCheckFailure(code []instruction) bool {
	if !startsWith(code, opLocalGet, opI32Const, opI32Sub, opLocalTee, opGlobalSet, opLocalGet, opI64Const, opI64Store, opI32Const, opCall) {
		return false
	}
	name := f.names[code[callLength-1].value]
	return name == "runtime.sigpanic" || strings.HasPrefix(name, "runtime.goPanicIndex") || strings.HasPrefix(name, "runtime.goPanicSlice")
}

// shareFaults replaces the failures of checks, and the jumps to them, by opFault.
func (f *function) shareFaults() {
	const unwinding = 3 // global.get, local.set, br_if
	var out []instruction
	failing := make([]bool, f.labels)
	for i := 0; i < len(f.code); i++ {
		if !f.isCheckFailure(f.code[i:]) {
			out = append(out, f.code[i])
			continue
		}
		f.faultAddress = int(f.code[i+callAddress].value & placeMask)
		i += callLength + unwinding - 1
		// If the block only stores the panic's arguments, a jump to it can fail on the spot.
		start := len(out)
		for !isControl(out[start-1].op) {
			start--
		}
		if out[start-1].op == opEnd && f.names[f.code[i-unwinding].value] != "runtime.sigpanic" && onlySetsArguments(out[start:]) {
			failing[out[start-1].label], out = true, out[:start]
		}
		out = append(out, instruction{op: opFault})
	}
	f.code = out[:0:0]
	for i := 0; i < len(out); i++ {
		if f.isJump(out[i:]) && failing[f.labelOf(int(out[i].value))] {
			f.code = append(f.code, instruction{op: opFault})
			i += 2
		} else {
			f.code = append(f.code, out[i])
		}
	}
	f.findEnds()
}

// onlySetsArguments reports whether the code before a failed bounds check stores nothing but its two arguments.
func onlySetsArguments(code []instruction) bool {
	stores := 0
	for _, in := range code {
		if in.op >= opFirstStore && in.op <= opLastAccess || in.op == opExtended || in.op == opGlobalSet {
			stores++
		}
	}
	return stores == 2
}

// faultCall is what opFault stands for.
func (f *function) faultCall() []instruction {
	return []instruction{
		{op: opLocalGet, value: baseLocal}, {op: opI64Const, value: faultPlace}, {op: opI64Add}, {op: opI32Wrap},
		{op: opCall, value: int64(len(f.names))}, {op: opReturn},
	}
}
