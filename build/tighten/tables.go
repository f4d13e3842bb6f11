package tighten

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// The layout of the runtime's pcHeader, moduledata, _func and inlinedCall, in bytes.
const (
	tablesMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	headerFunctionCount = 8
	headerNames         = 32
	headerUnits         = 40
	headerPCTables      = 56
	headerFunctions     = 64
	functionEntrySize   = 8

	moduleBuckets  = 19 * 8
	moduleFuncData = 40 * 8

	bucketSize         = 20
	bucketsPerFunction = 16

	funcNumber      = 0
	funcName        = 4
	funcDeferReturn = 12
	funcFrameSizes  = 16
	funcFiles       = 20
	funcLines       = 24
	funcTableCount  = 28
	funcUnit        = 32
	funcStartLine   = 36
	funcKind        = 40
	funcDataCount   = 43
	funcTables      = 44

	inlinedCallSize = 16
	inlinedCallName = 4
)

// The values of package internal/abi that matter here.
const (
	mostTables        = 5
	unsafePointTable  = 0
	inlineIndexTable  = 2
	liveArgumentTable = 3
	inlineTreeData    = 3
	argumentData      = 5
	liveArgumentData  = 6
	wrapperKind       = 23
	noFuncData        = 1<<32 - 1
)

var le = binary.LittleEndian

// tables are the parts of memory in which the runtime looks up functions.
type tables struct {
	names, files, pcTables, funcData, buckets []byte
	// records is by the function's number.
	records map[int]*record
	ordered []*record
}

// A record describes one function to the runtime. Its tables have a value for each place.
type record struct {
	bytes      []byte
	frameSizes []int
	// others holds stack maps' indices and the like. The runtime reads these at the place before a return address.
	others [][]int
	// hasHiddenPlaces is set if something other than the code names a place.
	hasHiddenPlaces bool
}

// facts is all that the runtime learns from a return address.
type facts struct {
	frameSize int
	others    [mostTables]int
}

func findTables(memory []byte) *tables {
	for from := 0; ; from++ {
		found := bytes.Index(memory[from:], []byte(tablesMagic))
		if found < 0 {
			panic("there is no table of functions")
		}
		from += found
		header := memory[from:]
		offset := func(field int) uint64 { return le.Uint64(header[field:]) }
		// The runtime's module data starts with the header's address, and then that of the names.
		module := bytes.Index(memory, le.AppendUint64(le.AppendUint64(nil, uint64(from)), uint64(from)+offset(headerNames)))
		if module < 0 {
			continue
		}
		t := &tables{
			names:    header[offset(headerNames):offset(headerUnits)],
			files:    header[offset(headerUnits):offset(headerPCTables)],
			pcTables: header[offset(headerPCTables):offset(headerFunctions)],
			funcData: memory[le.Uint64(memory[module+moduleFuncData:]):],
			buckets:  memory[le.Uint64(memory[module+moduleBuckets:]):],
			records:  map[int]*record{},
		}
		index := header[offset(headerFunctions):]
		for i := range offset(headerFunctionCount) {
			t.addRecord(index[le.Uint32(index[functionEntrySize*i+4:]):])
		}
		return t
	}
}

func (t *tables) addRecord(data []byte) {
	r := &record{bytes: data}
	r.frameSizes = readPCTable(t.pcTables, r.field(funcFrameSizes))
	for i := range r.field(funcTableCount) {
		r.others = append(r.others, readPCTable(t.pcTables, r.field(funcTables+4*i)))
	}
	r.hasHiddenPlaces = r.field(funcDeferReturn) != 0 || data[funcKind] == wrapperKind
	t.records[r.field(funcNumber)], t.ordered = r, append(t.ordered, r)
}

func (r *record) field(offset int) int { return int(le.Uint32(r.bytes[offset:])) }

func (r *record) setField(offset, value int) { le.PutUint32(r.bytes[offset:], uint32(value)) }

// dropTracebackDetail removes files, lines, arguments and inlined calls; the runtime takes a table at offset 0 to be absent.
// Tracebacks and runtime.Callers then know only the functions that have frames. The calls inlined into wrappers stay,
// since recover counts frames through them.
func (t *tables) dropTracebackDetail() {
	names := slices.Clone(t.names)
	clear(t.names)
	clear(t.files)
	keepName := func(offset int) {
		name, _, _ := bytes.Cut(names[offset:], []byte{0})
		if open, end := bytes.IndexByte(name, '['), bytes.LastIndexByte(name, ']'); open >= 0 && end > open+len("[...") {
			name = slices.Concat(name[:open], []byte("[..."), name[end:]) // as tracebacks print type arguments
		}
		copy(t.names[offset:], name)
	}
	for _, r := range t.ordered {
		keepName(r.field(funcName))
		for _, field := range [...]int{funcFiles, funcLines, funcUnit, funcStartLine} {
			r.setField(field, 0)
		}
		r.dropTable(unsafePointTable) // for preemption by signals, which wasm does not have
		r.dropTable(liveArgumentTable)
		r.dropData(argumentData)
		r.dropData(liveArgumentData)
		tree := t.inlineTree(r)
		if r.bytes[funcKind] == wrapperKind {
			for call := range slices.Chunk(tree, inlinedCallSize) {
				keepName(int(le.Uint32(call[inlinedCallName:])))
			}
			continue
		}
		clear(tree)
		r.dropTable(inlineIndexTable)
		r.dropData(inlineTreeData)
	}
}

func (t *tables) inlineTree(r *record) []byte {
	if len(r.others) <= inlineIndexTable || r.others[inlineIndexTable] == nil {
		return nil
	}
	calls := slices.Max(r.others[inlineIndexTable]) + 1
	return t.funcData[r.field(r.dataField(inlineTreeData)):][:calls*inlinedCallSize]
}

func (r *record) dataField(index int) int { return funcTables + 4*(len(r.others)+index) }

func (r *record) dropTable(index int) {
	if index < len(r.others) {
		r.others[index] = nil
	}
}

func (r *record) dropData(index int) {
	if index < int(r.bytes[funcDataCount]) {
		le.PutUint32(r.bytes[r.dataField(index):], noFuncData)
	}
}

// coarsenBuckets makes the index of functions by address repeat itself. Each bucket names the record from which the
// runtime searches on, so an earlier record is as right, and a few steps slower.
func (t *tables) coarsenBuckets() {
	const step = 8
	for bucket := range slices.Chunk(t.buckets[:(len(t.ordered)-1)*bucketsPerFunction*bucketSize], bucketSize) {
		le.PutUint32(bucket, le.Uint32(bucket)/step*step)
	}
}

// valueAt gives what the runtime would: -1 from a table that is absent.
func valueAt(table []int, place int) int {
	if place < 0 || place >= len(table) {
		return -1
	}
	return table[place]
}

func (r *record) factsAt(returnAddress int) facts {
	known := facts{frameSize: valueAt(r.frameSizes, returnAddress)}
	for i, table := range r.others {
		known.others[i] = valueAt(table, returnAddress-1)
	}
	return known
}

// renumber rewrites the tables for new places, given the old place of each.
func (r *record) renumber(old []int) {
	var sizes []int
	for _, place := range old {
		sizes = append(sizes, valueAt(r.frameSizes, place))
	}
	// A stack that grows asks for the largest frame size in the table.
	r.frameSizes = append(sizes, slices.Max(r.frameSizes))
	for i, table := range r.others {
		if table == nil {
			continue
		}
		var values []int
		for _, place := range old[1:] {
			values = append(values, valueAt(table, place-1))
		}
		r.others[i] = values
	}
}

// writePCTables puts the records' tables in place of the old ones, each distinct one once.
func (t *tables) writePCTables() {
	out := []byte{0}
	offsets := map[string]int{"": 0}
	offsetOf := func(table []int) int {
		encoded := string(appendPCTable(nil, table))
		if _, ok := offsets[encoded]; !ok {
			offsets[encoded], out = len(out), append(out, encoded...)
		}
		return offsets[encoded]
	}
	for _, r := range t.ordered {
		r.setField(funcFrameSizes, offsetOf(r.frameSizes))
		for i, table := range r.others {
			r.setField(funcTables+4*i, offsetOf(table))
		}
	}
	clear(t.pcTables)
	copy(t.pcTables[:len(out):len(t.pcTables)], out)
}

// readPCTable expands the table at an offset. It is pairs of a change of value, zigzag coded, and a number of places,
// up to a change of 0 that is not the first.
func readPCTable(all []byte, offset int) (values []int) {
	if offset == 0 {
		return nil
	}
	r := reader(all[offset:])
	for value, first := -1, true; ; first = false {
		change := r.number()
		if change == 0 && !first {
			return values
		}
		value += -(change & 1) ^ change>>1
		values = append(values, slices.Repeat([]int{value}, r.number())...)
	}
}

func appendPCTable(out []byte, values []int) []byte {
	if len(values) == 0 {
		return out
	}
	for last := -1; len(values) > 0; {
		run := 1
		for run < len(values) && values[run] == values[0] {
			run++
		}
		length := run
		if run == len(values) {
			length = 1 << placeBits // no place lies further, and tables that differ only in their length become one
		}
		out = appendNumber(binary.AppendVarint(out, int64(values[0]-last)), length)
		last, values = values[0], values[run:]
	}
	return append(out, 0)
}
