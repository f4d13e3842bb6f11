package tighten

import "slices"

const stackLocal = 1

// inverses pairs each integer comparison with its opposite.
var inverses = map[byte]byte{
	0x46: 0x47, 0x48: 0x4e, 0x49: 0x4f, 0x4a: 0x4c, 0x4b: 0x4d, // i32: eq, lt_s, lt_u, gt_s, gt_u
	0x51: 0x52, 0x53: 0x59, 0x54: 0x5a, 0x55: 0x57, 0x56: 0x58, // i64
}

func init() {
	for op, inverse := range inverses {
		inverses[inverse] = op
	}
}

// peephole removes the detours through 64 bits that Go's code takes for addresses and conditions.
func (f *function) peephole() {
	out := make([]instruction, 0, len(f.code))
	for _, in := range f.code {
		if in.op == opNop {
			continue
		}
		for out = append(out, in); ; {
			shorter := shorten(out)
			if len(shorter) == len(out) {
				break
			}
			out = shorter
		}
	}
	f.code = out
}

// shorten rewrites the end of some code, if there is a shorter way to write it.
func shorten(code []instruction) []instruction {
	n := len(code)
	endsIn := func(ops ...byte) bool { return n >= len(ops) && startsWith(code[n-len(ops):], ops...) }
	if n < 2 {
		return code
	}
	before, last := code[n-2], code[n-1]
	switch {
	case endsIn(opI64Extend, opI32Wrap):
		return code[:n-2]
	case endsIn(opI64Extend, opI64Eqz):
		return append(code[:n-2], instruction{op: opI32Eqz})
	case endsIn(opI32Eqz, opI32Eqz, opIf), endsIn(opI32Eqz, opI32Eqz, opBrIf), endsIn(opI32Eqz, opI32Eqz, opI32Eqz):
		return append(code[:n-3], last)
	case last.op == opI32Eqz && inverses[before.op] != 0:
		return append(code[:n-2], instruction{op: inverses[before.op]})
	case endsIn(opLocalTee, opLocalSet) && before.value == last.value:
		return append(code[:n-2], last)
	case endsIn(opI64Extend, opI64Const, opI64Add, opI32Wrap):
		return append(code[:n-4], instruction{op: opI32Const, value: int64(int32(code[n-3].value))}, instruction{op: opI32Add})
	case last.op >= opFirstAccess && last.op < opFirstStore:
		return foldStackOffset(code, n-1)
	case last.op >= opFirstStore && last.op <= opLastAccess:
		return foldStackOffset(code, startOfValue(code[:n-1]))
	}
	return code
}

// foldStackOffset moves a constant into the access that ends the code, if the address, which ends at a position, is
// the stack pointer plus that constant. Such a sum never wraps.
func foldStackOffset(code []instruction, end int) []instruction {
	if end < 3 || !startsWith(code[end-3:], opLocalGet, opI32Const, opI32Add) || code[end-3].value != stackLocal || code[end-2].value < 0 {
		return code
	}
	access := &code[len(code)-1]
	immediates := reader(access.rest)
	access.rest = appendNumber(appendNumber(nil, immediates.number()), immediates.number()+int(code[end-2].value))
	return slices.Delete(code, end-2, end)
}

// startOfValue returns where the instructions start that compute the value on top of the stack, or 0 if they are not
// all of the simplest kinds.
func startOfValue(code []instruction) int {
	for i := len(code) - 1; i >= 0; i-- {
		switch op := code[i].op; {
		case op == opLocalGet || op >= opI32Const && op <= opF64Const:
			return i
		case op >= opFirstAccess && op < opFirstStore || op == opI32Wrap || op == opI64Extend:
		default:
			return 0
		}
	}
	return 0
}

// dropDeadCode removes what follows a jump in its block.
func (f *function) dropDeadCode() {
	dead, depth := false, 0
	f.code = slices.DeleteFunc(f.code, func(in instruction) bool {
		switch {
		case !dead:
			dead = in.op == opReturn || in.op == opBr || in.op == opUnreachable
			return false
		case opens(in.op):
			depth++
		case in.op == opEnd && depth > 0:
			depth--
		case depth == 0 && (in.op == opEnd || in.op == opElse):
			dead = false
		}
		return dead
	})
}
