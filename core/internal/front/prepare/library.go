package prepare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// library holds, by function ID, the declarations that stand for functions of ROCm's device library
// which are short enough to supply. Clang leaves calls to them under -nogpulib.
type library map[int]*libraryFunction

type libraryFunction struct {
	// name is OpenCL's, to which the names of __ockl_ and __ocml_ functions are reduced.
	name string
	// signed says that the first parameter is, or points to, a signed integer.
	signed bool
	// approximate says that the name asks for the hardware's own precision.
	approximate bool
	expand      func(c *libraryCall) ir.Value
	firstCall   diag.Pos
}

// libraryCall is one call that is being replaced.
type libraryCall struct {
	*preparer
	*libraryFunction
	in   *ir.Inst
	args []ir.Value
}

// demangle splits a C++ name of the form _Z4sqrtf into the name and the letter of the first parameter's
// scalar type.
func demangle(symbol string) (name string, scalar byte) {
	rest, ok := strings.CutPrefix(symbol, "_Z")
	afterLength := strings.TrimLeft(rest, "0123456789")
	length, err := strconv.Atoi(rest[:len(rest)-len(afterLength)])
	if !ok || err != nil || length >= len(afterLength) {
		return "", 0
	}
	name, params := afterLength[:length], afterLength[length:]
	if strings.HasPrefix(params, "Dv") {
		_, params, _ = strings.Cut(params, "_")
	}
	if params = strings.TrimLeft(params, "PUASVK0123456789"); params == "" {
		return "", 0
	}
	return name, params[0]
}

func libraryName(symbol string) (name string, signed bool) {
	if name, ok := strings.CutPrefix(symbol, "__ockl_get_"); ok {
		return "get_" + name, false
	}
	if strings.HasPrefix(symbol, "__ocml_") || strings.HasPrefix(symbol, "__ockl_") {
		name = symbol[len("__ocml_"):]
		end := strings.LastIndexByte(name, '_')
		if suffix := strings.TrimPrefix(name[end+1:], "2"); end > 0 && slices.Contains(librarySuffixes[:], suffix) {
			return name[:end], suffix[0] == 'i'
		}
		return name, false
	}
	name, scalar := demangle(symbol)
	return name, strings.IndexByte("acsil", scalar) >= 0
}

var librarySuffixes = [...]string{"f16", "f32", "f64", "i32", "u32", "i64", "u64", "u16", "u8"}

func (p *preparer) findInLibrary(f *ir.Function) bool {
	entry := libraryFunction{}
	if entry.name, entry.signed = libraryName(f.Name); entry.name == "" || p.m.Type(f.Type).Variadic {
		return false
	}
	for _, prefix := range [...]string{"native_", "half_"} {
		if rest, ok := strings.CutPrefix(entry.name, prefix); ok {
			entry.name, entry.approximate = rest, true
		}
	}
	params := p.m.Type(f.Type).Fields
	for _, find := range [...]finder{workItemFunction, barrierFunction, floatFunction, integerFunction, atomicFunction} {
		if entry.expand = find(p.m, entry.name, f.Result, params); entry.expand != nil {
			if p.library == nil {
				p.library = library{}
			}
			p.library[f.ID] = new(entry)
			return true
		}
	}
	return false
}

// finder returns what emits a function of some family, or nil if the name or the types are not the family's.
type finder func(m *ir.Module, name string, result ir.Type, params []ir.Type) func(*libraryCall) ir.Value

func (p *preparer) supply(in *ir.Inst, callee *ir.Function, args []ir.Value) ir.Value {
	entry := p.library[callee.ID]
	if entry.firstCall == 0 {
		entry.firstCall = in.Pos
	}
	return entry.expand(&libraryCall{p, entry, in, slices.Clone(args)})
}

// noteLibrary says which functions were supplied, and which are still not defined.
func (p *preparer) noteLibrary(calls *callGraph) {
	var given, rough, absent diag.Names
	for _, f := range p.m.Functions {
		if entry := p.library[f.ID]; entry != nil && entry.firstCall != 0 {
			given.Add(entry.firstCall, readableName(f))
			if !entry.approximate && (entry.name == "sin" || entry.name == "cos" || entry.name == "powr") {
				rough.Add(entry.firstCall, readableName(f))
			}
		}
		if pos := calls.nodes[f.ID].firstUse; f.IsDeclaration() && f.Intrinsic == "" && pos != 0 {
			absent.Add(pos, "@"+f.Name)
		}
	}
	given.Report(p.messages, diag.Note, "the device library was not linked, so gfxc supplies its own %s")
	rough.Report(p.messages, diag.Note, "using the hardware's approximation for %s; ROCm's library is longer and more exact")
	absent.Report(p.messages, diag.Note, "the module does not define %s; the figures of functions that reach such a callee are lower bounds")
}

func readableName(f *ir.Function) string {
	if name, _ := demangle(f.Name); name != "" {
		return name
	}
	return f.Name
}
