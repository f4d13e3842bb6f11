package tighten

import "bytes"

// longestGap is the most zeros that stay inside a segment. They compress to less than the start of another.
const longestGap = 4096

// readMemory returns the memory that a data section sets up, and some of the zeros after it.
func readMemory(r reader) (memory []byte) {
	for range r.number() {
		if r.number() != 0 || r.byte() != opI32Const {
			panic("a segment is not at a fixed address")
		}
		address := int(r.signed())
		r.byte()
		data := r.sized()
		memory = append(memory, make([]byte, max(0, address+len(data)-len(memory)))...)
		copy(memory[address:], data)
	}
	return append(memory, make([]byte, longestGap)...)
}

// writeMemory returns a data section.
func writeMemory(memory []byte) []byte {
	var segments []byte
	count, gap := 0, make([]byte, longestGap)
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		data, _, _ := bytes.Cut(rest, gap)
		segments = append(appendSigned(append(segments, 0, opI32Const), int64(len(memory)-len(rest))), opEnd)
		segments = appendSized(segments, data)
		rest = bytes.TrimLeft(rest[len(data):], "\x00")
	}
	return append(appendNumber(nil, count), segments...)
}
