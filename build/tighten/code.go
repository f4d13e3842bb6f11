package tighten

import (
	"slices"
	"strings"
)

// In Go's convention a function takes the place to start at in local 0, and returns 1 to unwind the wasm stack
// when goroutines switch. A return address is the function's number and, in its low bits, such a place:
//
//	block $unwind  loop $again  block $n ... block $0
//	  br_table (local.get 0)  end $0  ...  end $1  ...  end $n  ...
//	end $again  unreachable  end $unwind  i32.const 1
const (
	placeLocal = 0
	placeBits  = 16
	// firstFunctionNumber is that of the first function that is not imported.
	firstFunctionNumber = 0x1000
)

// function is one body that is being rewritten.
type function struct {
	code   []instruction
	labels label
	number int64
	names  []string
	// table maps places to labels, and wanted marks the places at which the function can still start.
	table  []label
	wanted []bool
	// ends has where each label ended before the rewriting.
	ends          []int
	again, unwind label
}

func tightenCode(content []byte, names []string, imports int) []byte {
	r := reader(content)
	count := r.number()
	out := appendNumber(nil, count)
	for i := range count {
		whole := r.sized()
		body := reader(whole)
		for range body.number() {
			body.number()
			body.byte()
		}
		locals := whole[:len(whole)-len(body)]
		f := function{number: firstFunctionNumber + int64(i), names: names}
		f.code, f.labels = decode(body)
		if f.findSwitch() {
			f.tighten(names[imports+i])
		}
		out = appendSized(out, encode(slices.Clone(locals), f.code, f.labels))
	}
	return out
}

// findSwitch reports whether the function has the usual form. Some that are written in assembly do not.
func (f *function) findSwitch() bool {
	at := slices.IndexFunc(f.code, func(in instruction) bool { return in.op == opBrTable })
	reads := 0
	f.ends = make([]int, f.labels)
	for i, in := range f.code {
		if in.op == opEnd {
			f.ends[in.label] = i
		}
		if in.op == opLocalGet && in.value == placeLocal {
			reads++
		}
	}
	if at < 2 || reads != 1 || f.code[at-1].op != opLocalGet || f.code[at-1].value != placeLocal {
		return false
	}
	f.table = f.code[at].table
	f.wanted = make([]bool, len(f.table))
	f.again, f.unwind = -1, -1
	for _, in := range f.code[:at] {
		if in.op == opLoop {
			f.again = in.label
		} else if in.op == opBlock && startsWith(f.code[f.ends[in.label]+1:], opI32Const, opEnd) && in.label < slices.Min(f.table) {
			f.unwind = in.label
		}
	}
	return true
}

func (f *function) tighten(name string) {
	// The runtime starts at places that no return address names: in its own functions, and at a deferreturn.
	anyPlace := strings.HasPrefix(name, "runtime.") || slices.ContainsFunc(f.code, func(in instruction) bool {
		return in.op == opCall && f.names[in.value] == "runtime.deferreturn"
	})
	f.wanted[0] = true
	f.rewrite()
	if !anyPlace {
		f.thinTable()
	}
	f.joinBranches()
	f.dropUnusedBlocks()
}

// place returns the index in the table for a place. The last entry is the default.
func (f *function) place(value int64) int { return min(int(value&(1<<placeBits-1)), len(f.table)-1) }

// rewrite makes forward jumps direct and calls regular, and finds the places that are wanted.
func (f *function) rewrite() {
	var out []instruction
	// address is the position in out of the return address last stored, and nilAddress that of the first nil check.
	address, nilAddress := -1, -1
	for i := 0; i < len(f.code); i++ {
		in, rest := f.code[i], f.code[i:]
		switch {
		case startsWith(rest, opI32Const, opLocalSet, opBr) && rest[1].value == placeLocal && rest[2].label == f.again:
			place := f.place(in.value)
			if target := f.table[place]; f.ends[target] > i {
				out = append(out, instruction{op: opBr, label: target})
			} else {
				out, f.wanted[place] = append(out, rest[:3]...), true
			}
			i += 2
		case (in.op == opBr || in.op == opBrIf) && in.label == f.again:
			panic("a jump does not say where it goes")
		case startsWith(rest, opI64Const, opI64Store) && in.value>>placeBits == f.number:
			address, out = len(out), append(out, in)
		case (in.op == opCall || in.op == opCallIndirect) && startsWith(rest[1:], opGlobalGet, opLocalSet, opBrIf) && rest[3].label == f.unwind:
			out = append(out, in)
			place := f.place(out[address].value)
			if in.op == opCall && f.names[in.value] == "runtime.sigpanic" {
				// The runtime reads only the frame's size from this address, so all nil checks can look alike.
				if nilAddress < 0 {
					nilAddress = address
				}
				out[address].value = out[nilAddress].value
				out = append(out, instruction{op: opReturn})
			} else if f.code[f.ends[f.table[place]]+1].op == opUnreachable && f.ends[f.table[place]] > i {
				// A panic comes back only to unwind.
				out = append(out, instruction{op: opReturn})
			} else {
				out, f.wanted[place] = append(append(out, rest[1:3]...), f.unwindIfAsked()...), true
			}
			address = -1
			i += 3
		case in.op == opBrIf && in.label == f.unwind:
			// A function without a copy of the stack pointer.
			out, f.wanted[f.place(out[address].value)] = append(out, in), true
		default:
			out = append(out, in)
		}
	}
	f.code = out
}

// unwindIfAsked does what "br_if $unwind" does. It is longer, but the same everywhere, so it compresses to less.
func (f *function) unwindIfAsked() []instruction {
	f.labels++
	return []instruction{
		{op: opIf, label: f.labels - 1, rest: []byte{noResult}}, {op: opI32Const, value: 1}, {op: opReturn}, {op: opEnd, label: f.labels - 1},
	}
}

// thinTable gives each place that is not wanted the label of the next that is, and cuts off the rest.
func (f *function) thinTable() {
	last := len(f.table) - 1
	for !f.wanted[last] {
		last--
	}
	table := slices.Clone(f.table[:last+1])
	for place := last - 1; place >= 0; place-- {
		if !f.wanted[place] {
			table[place] = table[place+1]
		}
	}
	for last > 0 && table[last-1] == table[last] {
		last--
	}
	at := slices.IndexFunc(f.code, func(in instruction) bool { return in.op == opBrTable })
	if f.code[at].table = table[:last+1]; last == 0 {
		f.code = slices.Replace(f.code, at-1, at+1, instruction{op: opBr, label: table[0]})
	}
}

// joinBranches turns an if around a branch into br_if, and drops a branch to the very next instruction.
func (f *function) joinBranches() {
	var out []instruction
	for i := 0; i < len(f.code); i++ {
		switch rest := f.code[i:]; {
		case startsWith(rest, opIf, opBr, opEnd) && rest[1].label != rest[0].label:
			out = append(out, instruction{op: opBrIf, label: rest[1].label})
			i += 2
		case startsWith(rest, opBr, opEnd) && rest[0].label == rest[1].label && slices.Contains(f.table, rest[0].label):
		default:
			out = append(out, rest[0])
		}
	}
	f.code = out
}

func (f *function) dropUnusedBlocks() {
	used := make([]bool, f.labels)
	used[functionLabel] = true
	for _, in := range f.code {
		if in.op == opBr || in.op == opBrIf || in.op == opIf || opens(in.op) && in.rest[0] != noResult {
			used[in.label] = true
		}
		for _, l := range in.table {
			used[l] = true
		}
	}
	f.code = slices.DeleteFunc(f.code, func(in instruction) bool { return (opens(in.op) || in.op == opEnd) && !used[in.label] })
}
