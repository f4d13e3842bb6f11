// Package ir holds LLVM IR in flat storage.
//
// Types, constants and metadata belong to the module and instructions to their function. All are
// named by 32-bit indices, so a pass keeps what it knows in plain slices, and there are no use lists.
// Type sizes follow the one AMDGPU data layout, whatever the text says.
//
// Methods that make a type, a constant or an instruction write to the module. All others only read, and
// may be called from several goroutines once package prepare is done.
package ir

import "github.com/gfxc/gfxc/core/internal/diag"

// Module is one translation unit.
type Module struct {
	// Source is the text that positions point into.
	Source         string
	SourceFilename string
	Triple         string
	TriplePos      diag.Pos
	DataLayout     string
	DataLayoutPos  diag.Pos
	// Asm holds the lines of "module asm".
	Asm []string

	// Functions, Globals and Aliases are in the order of the text. Prepare may drop some.
	Functions []*Function
	Globals   []*Global
	Aliases   []*Alias

	// NamedMetadata holds lists such as !llvm.module.flags.
	NamedMetadata []NamedMetadata

	typeTable
	constantTable
	metadataTable
	callSites  []CallSite
	inlineAsms []InlineAsm
}

// NewModule returns a module that holds only the predefined types and constants.
func NewModule(source string) *Module {
	m := &Module{Source: source, callSites: []CallSite{{Attrs: &Attrs{}}}}
	m.initTypes()
	m.initConstants()
	m.initMetadata()
	return m
}

// Linkage says how a symbol merges with those of other modules.
type Linkage uint8

const (
	External Linkage = iota
	Private
	Internal
	AvailableExternally
	LinkOnce
	LinkOnceODR
	Weak
	WeakODR
	Common
	Appending
	ExternWeak
)

// IsLocal reports whether no other module can name the symbol.
func (l Linkage) IsLocal() bool { return l == Private || l == Internal }

// IsInterposable reports whether the linker may choose a definition that behaves differently.
func (l Linkage) IsInterposable() bool {
	return l == LinkOnce || l == Weak || l == Common || l == ExternWeak
}

// Visibility is a symbol's ELF visibility.
type Visibility uint8

const (
	DefaultVisibility Visibility = iota
	Hidden
	Protected
)

// Symbol is what functions, variables and aliases have in common.
type Symbol struct {
	// Name has no sigil, quotes or escapes. The numbered symbol @0 is called "__unnamed_1".
	Name string
	Pos  diag.Pos
	// Addr is the constant that stands for the symbol's address.
	Addr        Value
	AddrSpace   uint32
	Linkage     Linkage
	Visibility  Visibility
	DSOLocal    bool
	UnnamedAddr bool
	// Align is in bytes, and 0 if the text gives none.
	Align       uint64
	Section     string
	Comdat      string
	Attachments Attachments
}

// Global is a variable.
type Global struct {
	Symbol
	Type Type
	// Init is None for a declaration.
	Init                  Value
	Constant              bool
	ExternallyInitialized bool
	ThreadLocal           bool

	// LDSOffset is the address of an LDS or GDS variable that has the same one in every kernel, and
	// -1 otherwise. Prepare sets it. Function.LDSAddress gives the address in either case.
	LDSOffset int64
}

// GlobalAlign returns the alignment of a variable in bytes.
func (m *Module) GlobalAlign(g *Global) uint64 {
	if g.Align != 0 {
		return g.Align
	}
	return m.AlignOf(g.Type)
}

// Alias is a second name for a constant address.
type Alias struct {
	Symbol
	Type    Type
	Aliasee Value
}

// InlineAsm is the callee of a call to inline assembly.
type InlineAsm struct {
	Text        string
	Constraints string
	SideEffect  bool
	AlignStack  bool
}

// AMDGPU's address spaces.
const (
	FlatSpace          = 0
	GlobalSpace        = 1
	RegionSpace        = 2
	LocalSpace         = 3
	ConstantSpace      = 4
	PrivateSpace       = 5
	Constant32Space    = 6
	BufferFatSpace     = 7
	BufferRsrcSpace    = 8
	BufferStridedSpace = 9
)

// Function returns the function of a name, or nil. It searches the whole list.
func (m *Module) Function(name string) *Function {
	for _, f := range m.Functions {
		if f.Name == name {
			return f
		}
	}
	return nil
}
