// Package tighten makes a WebAssembly module from Go's linker faster, and smaller once compressed, without changing what it computes.
//
// Go compiles each function to a loop around a switch, so that a goroutine can be resumed after any call, and sends
// every jump through that switch. The pass over the code makes forward jumps direct, keeps in the switch only what
// can be resumed, makes calls look alike, and lets all of a function's failed checks share one call. The pass over the
// data drops the tables that only give tracebacks their lines, and joins the hundred thousand segments that the linker
// cuts it into. General optimizers such as wasm-opt can do none of this, because it rests on Go's conventions.
//
// The module must have its names, so it is linked without -s. The tests compare the results of the tightened builds
// with the native one's, byte for byte.
package tighten

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// toolchain is the Go release whose conventions the package knows.
const toolchain = "go1.26"

// knownVersion leaves out experiments and vendors' builds, whose versions have a suffix.
var knownVersion = regexp.MustCompile(`^` + regexp.QuoteMeta(toolchain) + `(\.\d+)?$`)

const (
	header = "\x00asm\x01\x00\x00\x00"

	customSection   = 0
	importSection   = 2
	functionSection = 3
	codeSection     = 10
	dataSection     = 11
)

type section struct {
	id      byte
	content []byte
}

// Module returns the tightened form of a module, without its names. It refuses a module from another toolchain.
func Module(wasm []byte) (tight []byte, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the module is not laid out as %s's are: %v", toolchain, fault)
		}
	}()
	if !bytes.HasPrefix(wasm, []byte(header)) {
		return nil, errors.New("not a WebAssembly module")
	}
	var sections []section
	var names []string
	imports, version := 0, "an unknown toolchain"
	for r := reader(wasm[len(header):]); len(r) > 0; {
		s := section{r.byte(), r.sized()}
		content := reader(s.content)
		if s.id == importSection {
			imports = content.number() // Go imports nothing but functions
		}
		if s.id == customSection {
			switch string(content.sized()) {
			case "name":
				names = functionNames(content)
				continue
			case "producers":
				version = goVersion(content)
			}
		}
		sections = append(sections, s)
	}
	if !knownVersion.MatchString(version) {
		return nil, fmt.Errorf("the module is from %s, and only %s's conventions are known", version, toolchain)
	}
	if names == nil {
		return nil, errors.New("the module has no names: link it without -s")
	}

	find := func(id byte) *section {
		return &sections[slices.IndexFunc(sections, func(s section) bool { return s.id == id })]
	}
	code, data := find(codeSection), find(dataSection)
	memory := readMemory(data.content)
	tables := findTables(memory)
	tables.dropTracebackDetail()
	code.content = tightenCode(code.content, names, imports, tables.records)
	tables.writePCTables()
	tables.coarsenBuckets()
	rewordFault(memory)
	// The added function has the type of Go's own, which is the first.
	types := reader(find(functionSection).content)
	count := types.number()
	find(functionSection).content = slices.Concat(appendNumber(nil, count+1), types, []byte{0})
	data.content = writeMemory(memory)

	tight = []byte(header)
	for _, s := range sections {
		tight = appendSized(append(tight, s.id), s.content)
	}
	return tight, nil
}

// goVersion reads the producers section, whose first field is the language: Go, and its version.
func goVersion(r reader) string {
	r.number()
	r.sized()
	r.number()
	r.sized()
	return string(r.sized())
}

// functionNames reads the name section, and returns the names by function index.
func functionNames(r reader) (names []string) {
	r.byte()
	r = r.sized()
	for range r.number() {
		names = append(names, make([]string, r.number()-len(names))...)
		names = append(names, string(r.sized()))
	}
	return names
}
