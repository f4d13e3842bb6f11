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
	Source        string
	Triple        string
	TriplePos     diag.Pos
	DataLayout    string
	DataLayoutPos diag.Pos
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

// InlineAsm is the callee of a call to inline assembly.
type InlineAsm struct {
	Text        string
	Constraints string
	SideEffect  bool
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
