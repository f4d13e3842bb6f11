package tighten

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// longestGap is the most zeros that stay inside a segment. They compress to less than the start of another.
const longestGap = 4096

func tightenData(content []byte) []byte {
	r := reader(content)
	var memory []byte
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
	// The tables may end in zeros that the linker left out.
	memory = append(memory, make([]byte, longestGap)...)
	findTables(memory).dropTracebackDetail()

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

// The layout of the runtime's pcHeader, moduledata, _func and inlinedCall, in bytes.
const (
	tablesMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	headerFunctionCount = 8
	headerNames         = 32
	headerUnits         = 40
	headerPCTables      = 56
	headerFunctions     = 64

	moduleFuncData = 40 * 8

	funcName          = 4
	funcStackTable    = 16
	funcFileTable     = 20
	funcLineTable     = 24
	funcTableCount    = 28
	funcUnit          = 32
	funcStartLine     = 36
	funcKind          = 40
	funcDataCount     = 43
	funcTables        = 44
	inlineIndexTable  = 2
	inlineTreeData    = 3
	wrapperKind       = 23
	inlinedCallSize   = 16
	inlinedCallName   = 4
	noFuncData        = 1<<32 - 1
	functionEntrySize = 8
)

var le = binary.LittleEndian

// tables are the parts of memory in which the runtime looks up functions.
type tables struct {
	names, files, pcTables, funcData []byte
	// functions has each function's record, and what follows it.
	functions [][]byte
}

func findTables(memory []byte) tables {
	// The runtime's module data starts with the header's address, and then that of the names.
	for from := 0; ; from++ {
		found := bytes.Index(memory[from:], []byte(tablesMagic))
		if found < 0 {
			panic("there is no table of functions")
		}
		from += found
		header := memory[from:]
		offset := func(field int) uint64 { return le.Uint64(header[field:]) }
		module := bytes.Index(memory, le.AppendUint64(le.AppendUint64(nil, uint64(from)), uint64(from)+offset(headerNames)))
		if module < 0 {
			continue
		}
		t := tables{
			names:    header[offset(headerNames):offset(headerUnits)],
			files:    header[offset(headerUnits):offset(headerPCTables)],
			pcTables: header[offset(headerPCTables):offset(headerFunctions)],
			funcData: memory[le.Uint64(memory[module+moduleFuncData:]):],
		}
		index := header[offset(headerFunctions):]
		for i := range offset(headerFunctionCount) {
			t.functions = append(t.functions, index[le.Uint32(index[functionEntrySize*i+4:]):])
		}
		return t
	}
}

// dropTracebackDetail removes files, lines and inlined calls. Tracebacks and runtime.Callers then know only the functions
// that have frames, since the runtime takes a table at offset 0 to be absent. What the collector and panics need stays: frame
// sizes, stack maps, and the calls inlined into wrappers, through which recover counts frames.
func (t tables) dropTracebackDetail() {
	old := tables{names: slices.Clone(t.names), pcTables: slices.Clone(t.pcTables)}
	clear(t.names)
	clear(t.files)
	clear(t.pcTables)
	keepName := func(field []byte) {
		name, _, _ := bytes.Cut(old.names[le.Uint32(field):], []byte{0})
		copy(t.names[le.Uint32(field):], name)
	}
	moved, end := map[uint32]uint32{0: 0}, 1
	keepTable := func(field []byte) {
		offset := le.Uint32(field)
		if _, ok := moved[offset]; !ok {
			table, _ := readPCTable(old.pcTables[offset:])
			moved[offset] = uint32(end)
			end += copy(t.pcTables[end:], table)
		}
		le.PutUint32(field, moved[offset])
	}

	for _, f := range t.functions {
		keepName(f[funcName:])
		keepTable(f[funcStackTable:])
		for _, field := range [...]int{funcFileTable, funcLineTable, funcUnit, funcStartLine} {
			le.PutUint32(f[field:], 0)
		}
		count := int(le.Uint32(f[funcTableCount:]))
		if count > inlineIndexTable && f[funcDataCount] > inlineTreeData {
			t.dropInlining(f, old.pcTables, keepName)
		}
		for i := range count {
			keepTable(f[funcTables+4*i:])
		}
	}
}

func (t tables) dropInlining(f, oldTables []byte, keepName func(field []byte)) {
	indexField := f[funcTables+4*inlineIndexTable:]
	treeField := f[funcTables+4*(le.Uint32(f[funcTableCount:])+inlineTreeData):]
	if le.Uint32(indexField) == 0 || le.Uint32(treeField) == noFuncData {
		return
	}
	_, last := readPCTable(oldTables[le.Uint32(indexField):])
	tree := t.funcData[le.Uint32(treeField):][:(last+1)*inlinedCallSize]
	if f[funcKind] == wrapperKind {
		for call := range slices.Chunk(tree, inlinedCallSize) {
			keepName(call[inlinedCallName:])
		}
		return
	}
	clear(tree)
	le.PutUint32(indexField, 0)
	le.PutUint32(treeField, noFuncData)
}

// readPCTable returns the table at the start of some bytes, and its highest value. A table is pairs of a change
// of value, zigzag coded, and a distance, up to a change of 0 that is not the first.
func readPCTable(data []byte) (table []byte, highest int) {
	r := reader(data)
	value, highest := -1, -1
	for first := true; ; first = false {
		change := r.number()
		if change == 0 && !first {
			return data[:len(data)-len(r)], highest
		}
		value += -(change & 1) ^ change>>1
		highest = max(highest, value)
		r.number()
	}
}
