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
	placeLocal  = 0
	placeBits   = 16
	placeMask   = 1<<placeBits - 1
	stackGlobal = 0
	// firstFunctionNumber is that of the first function that is not imported.
	firstFunctionNumber = 0x1000
)

// function is one body that is being rewritten.
type function struct {
	// locals is the declarations, without their count.
	locals       []byte
	declarations int
	code         []instruction
	labels       label
	number       int64
	names        []string
	// table maps places to labels, and ends has where each label ended before the rewriting.
	table         []label
	ends          []int
	again, unwind label
	// mentions are the constants of the code that name a place.
	mentions []mention
	// faultAddress is the old place of one of the failed checks that opFault stands for.
	faultAddress int
}

type mention struct {
	// at is the constant's position in the code.
	at, place int
	kind      mentionKind
}

type mentionKind uint8

const (
	// resumable is the return address of a call after which the function may be started again.
	resumable mentionKind = iota
	backwardJump
	// final is the return address of a call that never unwinds, or never comes back.
	final
)

// tightenCode rewrites the code section, to which it adds faultFunction, and the records of the functions whose places it numbers anew.
func tightenCode(content []byte, names []string, imports int, records map[int]*record) []byte {
	r := reader(content)
	count := r.number()
	out := appendNumber(nil, count+1)
	for i := range count {
		body := reader(r.sized())
		f := function{number: firstFunctionNumber + int64(i), names: names, declarations: body.number()}
		start := body
		for range f.declarations {
			body.number()
			body.byte()
		}
		f.locals = start[:len(start)-len(body)]
		f.code, f.labels = decode(body)
		if f.findSwitch() {
			f.tighten(names[imports+i], records[int(f.number)])
		}
		out = appendSized(out, encode(append(appendNumber(nil, f.declarations), f.locals...), f.code, f.labels))
	}
	return appendSized(out, faultFunction(names))
}

func (f *function) tighten(name string, record *record) {
	// The runtime starts some of its own functions at places that no return address names.
	mayRenumber := record != nil && !record.hasHiddenPlaces && !strings.HasPrefix(name, "runtime.")
	if mayRenumber {
		f.shareFaults()
	}
	f.rewrite()
	if mayRenumber {
		f.renumber(record)
	}
	f.joinBranches()
	for range 2 { // each uncovers work for the other
		f.dropUnusedBlocks()
		f.dropDeadCode()
	}
	f.peephole()
}

func (f *function) findEnds() {
	f.ends = make([]int, f.labels)
	for i, in := range f.code {
		if in.op == opEnd {
			f.ends[in.label] = i
		}
	}
}

func (f *function) isJump(code []instruction) bool {
	return startsWith(code, opI32Const, opLocalSet, opBr) && code[1].value == placeLocal && code[2].label == f.again
}

// findSwitch reports whether the function has the usual form. Some that are written in assembly do not.
func (f *function) findSwitch() bool {
	at := slices.IndexFunc(f.code, func(in instruction) bool { return in.op == opBrTable })
	reads := 0
	f.findEnds()
	for _, in := range f.code {
		if in.op == opLocalGet && in.value == placeLocal {
			reads++
		}
	}
	if at < 2 || reads != 1 || f.code[at-1].op != opLocalGet || f.code[at-1].value != placeLocal {
		return false
	}
	f.table = f.code[at].table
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

func (f *function) labelOf(place int) label { return f.table[min(place, len(f.table)-1)] }

// rewrite makes forward jumps direct and calls regular, and finds the mentions of places.
func (f *function) rewrite() {
	var out []instruction
	for i := 0; i < len(f.code); i++ {
		in, rest := f.code[i], f.code[i:]
		switch {
		case f.isJump(rest):
			if target := f.labelOf(int(in.value)); f.ends[target] > i {
				out = append(out, instruction{op: opBr, label: target})
			} else {
				f.mentions = append(f.mentions, mention{len(out), int(in.value), backwardJump})
				out = append(out, rest[:3]...)
			}
			i += 2
		case (in.op == opBr || in.op == opBrIf) && in.label == f.again:
			panic("a jump does not say where it goes")
		case startsWith(rest, opI32Sub, opLocalTee, opGlobalSet, opLocalGet, opI64Const, opI64Store) &&
			rest[2].value == stackGlobal && rest[4].value>>placeBits == f.number:
			f.mentions = append(f.mentions, mention{len(out) + 4, int(rest[4].value & placeMask), final})
			out = append(out, rest[:6]...)
			i += 5
		case (in.op == opCall || in.op == opCallIndirect) && startsWith(rest[1:], opGlobalGet, opLocalSet, opBrIf) && rest[3].label == f.unwind:
			out = append(append(out, in), f.afterCall(i, len(out))...)
			i += 3
		case in.op == opBrIf && in.label == f.unwind:
			panic("a call is not of the usual form")
		default:
			out = append(out, in)
		}
	}
	f.code = out
}

// afterCall returns what follows the call at a position, which may unwind. It is about to be put at next.
func (f *function) afterCall(at, next int) []instruction {
	const longestSetUp = 8
	call, address := f.code[at], &f.mentions[len(f.mentions)-1]
	if address.kind != final || next-address.at > longestSetUp {
		panic("a call has no return address")
	}
	resumesAt := f.ends[f.labelOf(address.place)]
	isNilCheck := call.op == opCall && f.names[call.value] == "runtime.sigpanic"
	if !isNilCheck && (resumesAt < at || f.code[resumesAt+1].op != opUnreachable) {
		address.kind = resumable
		return append(slices.Clone(f.code[at+1:at+3]), f.unwindIfAsked()...)
	}
	// A panic comes back only to unwind.
	return []instruction{{op: opReturn}}
}

// unwindIfAsked does what "br_if $unwind" does. It is longer, but the same everywhere, so it compresses to less.
func (f *function) unwindIfAsked() []instruction {
	f.labels++
	return []instruction{
		{op: opIf, label: f.labels - 1, rest: []byte{noResult}}, {op: opI32Const, value: 1}, {op: opReturn}, {op: opEnd, label: f.labels - 1},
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
