package tighten

import (
	"bytes"
	"cmp"
	"slices"
)

// baseLocal is a new local, after the place and the stack pointer, for the high part of every return address.
const baseLocal = 2

// renumber numbers a function's places densely, with those at which it can start first, and gives one number to final
// addresses that the runtime cannot tell apart. The switch then has no idle entries. And since a return address becomes
// a local plus a small number, a call is the same bytes in every function, which is what compresses.
func (f *function) renumber(record *record) {
	mentions := slices.Clone(f.mentions)
	slices.SortStableFunc(mentions, func(a, b mention) int { return cmp.Compare(a.kind, b.kind) })
	table := []label{f.labelOf(0), faultPlace: f.labelOf(0)}
	old := []int{0, faultPlace: f.faultAddress}
	starts, finals := map[label]int{table[0]: 0}, map[facts]int{}
	numbers := map[int]int64{}
	for _, m := range mentions {
		known := record.factsAt(m.place)
		number, found := 0, false
		switch m.kind {
		case backwardJump:
			number, found = starts[f.labelOf(m.place)]
		case final:
			number, found = finals[known]
		}
		if m.place == 0 {
			number = 0 // the runtime knows the entry by its address
		} else if !found {
			number, old = len(old), append(old, m.place)
			if m.kind <= backwardJump {
				table, starts[f.labelOf(m.place)] = append(table, f.labelOf(m.place)), number
			}
			finals[known] = number
		}
		numbers[m.at] = int64(number)
	}
	record.renumber(old)
	f.useNumbers(numbers, table)
}

// useNumbers puts in the new table, and the new number of each mention by its position.
func (f *function) useNumbers(numbers map[int]int64, table []label) {
	stackPointer := []byte{1, typeI32}
	if !bytes.HasPrefix(f.locals, stackPointer) {
		panic("a function's first local is not its stack pointer")
	}
	f.locals = slices.Concat(stackPointer, []byte{1, typeI64}, f.locals[len(stackPointer):])
	f.declarations++

	out := []instruction{{op: opI64Const, value: f.number << placeBits}, {op: opLocalSet, value: baseLocal}}
	for at, in := range f.code {
		number, mentioned := numbers[at]
		switch {
		case in.op == opFault:
			out = append(out, f.faultCall()...)
			continue
		case mentioned && in.op == opI64Const:
			out = append(out, instruction{op: opLocalGet, value: baseLocal}, instruction{op: opI64Const, value: number})
			in = instruction{op: opI64Add}
		case mentioned:
			in.value = number
		case in.op == opBrTable:
			in.table = table
		case in.op >= opLocalGet && in.op <= opLocalTee && in.value >= baseLocal:
			in.value++
		}
		out = append(out, in)
	}
	f.code = out
}
