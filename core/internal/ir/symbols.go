package ir

import "github.com/gfxc/gfxc/core/internal/diag"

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
	Addr       Value
	AddrSpace  uint32
	Linkage    Linkage
	Visibility Visibility
	DSOLocal   bool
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
	Init     Value
	Constant bool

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

// GlobalOf returns the variable whose address is v, or nil.
func (m *Module) GlobalOf(v Value) *Global {
	if !m.isKind(v, ConstGlobal) {
		return nil
	}
	return m.globals[m.Const(v).Bits]
}

// FunctionOf returns the function whose address is v, or nil.
func (m *Module) FunctionOf(v Value) *Function {
	if !m.isKind(v, ConstFunction) {
		return nil
	}
	return m.functions[m.Const(v).Bits]
}

// AliasOf returns the alias whose address is v, or nil.
func (m *Module) AliasOf(v Value) *Alias {
	if !m.isKind(v, ConstAlias) {
		return nil
	}
	return m.aliases[m.Const(v).Bits]
}

// SymbolOf returns the variable, function or alias whose address a constant is, or nil.
func (m *Module) SymbolOf(c *Const) *Symbol {
	switch c.Kind {
	case ConstGlobal:
		return &m.globals[c.Bits].Symbol
	case ConstFunction:
		return &m.functions[c.Bits].Symbol
	case ConstAlias:
		return &m.aliases[c.Bits].Symbol
	}
	return nil
}

// bind makes s.Addr the symbol's address. The parser sets s.Addr beforehand for a symbol already used.
func (m *Module) bind(s *Symbol, kind ConstKind, index int) {
	if s.Addr == None {
		s.Addr = m.AddConst(Const{})
	}
	*m.Const(s.Addr) = Const{Kind: kind, Type: m.PointerType(s.AddrSpace), Bits: uint64(index)}
}

// AddGlobal adds a variable to the module.
func (m *Module) AddGlobal(g *Global) {
	g.LDSOffset = -1
	m.bind(&g.Symbol, ConstGlobal, len(m.globals))
	m.globals, m.Globals = append(m.globals, g), append(m.Globals, g)
}

// AddFunction adds a function to the module, and gives it its ID.
func (m *Module) AddFunction(f *Function) {
	f.Module, f.ID = m, len(m.functions)
	m.bind(&f.Symbol, ConstFunction, f.ID)
	m.functions, m.Functions = append(m.functions, f), append(m.Functions, f)
}

// NumFunctionIDs returns a bound on Function.ID.
func (m *Module) NumFunctionIDs() int { return len(m.functions) }

// AddAlias adds an alias to the module.
func (m *Module) AddAlias(a *Alias) {
	m.bind(&a.Symbol, ConstAlias, len(m.aliases))
	m.aliases, m.Aliases = append(m.aliases, a), append(m.Aliases, a)
}

// Function returns the function of a name, or nil. It searches the whole list.
func (m *Module) Function(name string) *Function {
	for _, f := range m.Functions {
		if f.Name == name {
			return f
		}
	}
	return nil
}
