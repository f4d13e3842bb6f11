package text

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// symbolTable holds the names that start with "@".
type symbolTable struct {
	symbols map[string]*symbolUse
	// early lists the symbols that were used before any definition.
	early []*symbolUse
}

type symbolUse struct {
	name    string
	addr    ir.Value
	defined bool
	// pos is the first use, and callType the function type of the first call.
	pos      diag.Pos
	callType ir.Type
	callConv ir.CallConv
}

// symbolName returns the name of the current token, as the assembly will spell it.
func (p *parser) symbolName() string {
	if p.number != unnumbered {
		return "__unnamed_" + strconv.FormatInt(p.number+1, 10)
	}
	if p.text == "" || strings.IndexByte(p.text, 0) >= 0 {
		diag.Fail(p.pos(), "a name cannot be empty or hold a zero byte")
	}
	return p.text
}

// useSymbol reads a name that stands for an address. One that is not defined yet gets the type t.
func (p *parser) useSymbol(t ir.Type) *symbolUse {
	name := p.symbolName()
	use := p.symbols[name]
	if use == nil {
		use = &symbolUse{name: name, pos: p.pos(), addr: p.m.AddConst(ir.Const{Kind: ir.ConstUnresolved, Type: t})}
		p.symbols[name], p.early = use, append(p.early, use)
	}
	p.next()
	return use
}

func (p *parser) symbolAddress(t ir.Type) ir.Value {
	if p.m.Kind(t) != ir.PointerKind {
		p.failConstant(t)
	}
	pos := p.pos()
	addr := p.useSymbol(t).addr
	p.checkType(pos, p.m.Const(addr).Type, t)
	return addr
}

// defineSymbol gives s the address constant of its name.
func (p *parser) defineSymbol(s *ir.Symbol) {
	t := p.m.PointerType(s.AddrSpace)
	use := p.symbols[s.Name]
	switch {
	case use == nil:
		use = &symbolUse{addr: p.m.AddConst(ir.Const{Kind: ir.ConstUnresolved, Type: t})}
		p.symbols[s.Name] = use
	case use.defined:
		diag.Fail(s.Pos, "%s is defined twice", quote("@"+s.Name))
	default:
		p.checkType(use.pos, t, p.m.Const(use.addr).Type)
	}
	use.defined, s.Addr = true, use.addr
}

// resolveSymbols declares what the text uses and does not define.
func (p *parser) resolveSymbols() {
	var callees, variables, shared diag.Names
	for _, use := range p.early {
		if use.defined {
			continue
		}
		symbol := ir.Symbol{Name: use.name, Pos: use.pos, Addr: use.addr}
		symbol.AddrSpace = p.m.AddrSpace(p.m.Const(use.addr).Type)
		if use.callType != ir.NoType {
			if f := p.declareCallee(symbol, use); f.Intrinsic == "" {
				callees.Add(use.pos, "@"+use.name)
			}
			continue
		}
		if symbol.AddrSpace == ir.LocalSpace {
			symbol.Align = 16
			shared.Add(use.pos, "@"+use.name)
		} else {
			variables.Add(use.pos, "@"+use.name)
		}
		p.m.AddGlobal(&ir.Global{Symbol: symbol, Type: p.m.ArrayType(ir.I8, 0)})
	}
	if len(shared.List) > 1 {
		diag.Fail(shared.First, "the LDS variables %s are not defined, and their sizes are needed; paste their lines too",
			diag.Enumerate(shared.List))
	}
	callees.Report(p.messages, diag.Note, "the text has no declaration of %s; assuming the type of the first call")
	variables.Report(p.messages, diag.Warning, "the text does not define %s; assuming a variable of another module")
	shared.Report(p.messages, diag.Warning, "the text does not define %s; assuming dynamic LDS")
	p.checkAliases()
}

func (p *parser) declareCallee(symbol ir.Symbol, use *symbolUse) *ir.Function {
	info := p.m.Type(use.callType)
	f := &ir.Function{Symbol: symbol, Type: use.callType, Result: info.Elem, CallConv: use.callConv}
	for _, t := range info.Fields {
		f.Params = append(f.Params, ir.Parameter{Type: t})
	}
	if f.Intrinsic = intrinsicName(f.Name); f.Intrinsic == "" {
		f.Attrs.Flags = ir.Convergent
	}
	p.m.AddFunction(f)
	return f
}

// checkAliases refuses chains of aliases that are circular or deeper than other constants may nest.
func (p *parser) checkAliases() {
	for _, alias := range p.m.Aliases {
		budget := ir.MaxNesting
		if !p.endsWithin(alias.Aliasee, &budget) {
			diag.Fail(alias.Pos, "the alias %s is circular, or takes more than the limit of %d steps to resolve",
				quote("@"+alias.Name), ir.MaxNesting)
		}
	}
}

func (p *parser) endsWithin(v ir.Value, budget *int) bool {
	if *budget--; *budget < 0 {
		return false
	}
	if alias := p.m.AliasOf(v); alias != nil {
		return p.endsWithin(alias.Aliasee, budget)
	}
	for _, arg := range p.m.ConstArgs(p.m.Const(v)) {
		if !p.endsWithin(arg, budget) {
			return false
		}
	}
	return true
}

var linkageNames = [...]string{
	ir.External: "external", ir.Private: "private", ir.Internal: "internal",
	ir.AvailableExternally: "available_externally", ir.LinkOnce: "linkonce", ir.LinkOnceODR: "linkonce_odr",
	ir.Weak: "weak", ir.WeakODR: "weak_odr", ir.Common: "common", ir.Appending: "appending", ir.ExternWeak: "extern_weak",
}

// symbolPrefix reads linkage, preemption and visibility. It reports whether they declare a variable.
func (p *parser) symbolPrefix(s *ir.Symbol) (external bool) {
	if linkage := p.lookup(linkageNames[:]); linkage >= 0 {
		s.Linkage = ir.Linkage(linkage)
		external = s.Linkage == ir.External || s.Linkage == ir.ExternWeak
	}
	for ; p.tok == tokWord; p.next() {
		switch p.text {
		case "dso_local":
			s.DSOLocal = true
		case "hidden":
			s.Visibility = ir.Hidden
		case "protected":
			s.Visibility = ir.Protected
		case "default", "dso_preemptable", "dllimport", "dllexport":
		default:
			return external
		}
	}
	return external
}

// symbolProperty reads one of the properties that functions and variables share, if there is one.
func (p *parser) symbolProperty(s *ir.Symbol) bool {
	switch {
	case p.acceptWord("unnamed_addr") || p.acceptWord("local_unnamed_addr"):
	case p.is("addrspace"):
		s.AddrSpace = p.optionalAddrSpace()
	case p.acceptWord("align"):
		s.Align = 1 << p.alignment()
	case p.acceptWord("section"):
		s.Section = p.expectString()
	case p.acceptWord("partition") || p.acceptWord("gc") || p.acceptWord("code_model"):
		p.expectString()
	case p.acceptWord("comdat"):
		if s.Comdat = s.Name; p.accept('(') {
			s.Comdat = p.text
			if !p.accept(tokComdat) {
				p.unexpected("the name of a comdat")
			}
			p.expect(')')
		}
	default:
		return false
	}
	return true
}

// alignment reads a power of two and returns its logarithm.
func (p *parser) alignment() uint8 {
	pos := p.pos()
	n := p.unsigned()
	if bits.OnesCount64(n) != 1 || n > 1<<32 {
		diag.Fail(pos, "an alignment is a power of two of at most 4294967296")
	}
	return uint8(bits.TrailingZeros64(n))
}

func (p *parser) globalDefinition() {
	g := &ir.Global{Symbol: ir.Symbol{Name: p.symbolName(), Pos: p.pos()}}
	p.next()
	p.expect('=')
	external := p.symbolPrefix(&g.Symbol)
	for p.variableQualifier(g) {
	}
	switch {
	case p.acceptWord("alias"):
		p.aliasDefinition(g.Symbol)
		return
	case p.is("ifunc"):
		diag.Fail(p.pos(), "ifunc is not supported: the loader of AMD GPUs does not resolve one")
	case p.acceptWord("constant"):
		g.Constant = true
	case !p.acceptWord("global"):
		p.unexpected("'global' or 'constant'")
	}
	p.defineSymbol(&g.Symbol)
	if external {
		g.Type = p.memberType()
	} else {
		g.Type = p.valueType()
		g.Init = p.constant(g.Type)
	}
	for p.accept(',') {
		if p.tok == tokMetadata {
			p.attachment(&g.Attachments)
		} else if !p.symbolProperty(&g.Symbol) && !p.acceptSanitizerWord() {
			p.unexpected("a property of the variable, such as 'align'")
		}
	}
	for p.accept(tokHash) || p.accept(tokString) && (!p.accept('=') || p.accept(tokString)) {
	}
	p.m.AddGlobal(g)
}

func (p *parser) acceptSanitizerWord() bool {
	return p.tok == tokWord && strings.Contains(p.text, "sanitize_") && p.accept(tokWord)
}

func (p *parser) variableQualifier(g *ir.Global) bool {
	switch {
	case p.acceptWord("externally_initialized"):
	case p.acceptWord("thread_local"):
		if p.tok == '(' {
			p.skipParentheses()
		}
	default:
		return p.symbolProperty(&g.Symbol)
	}
	return true
}

func (p *parser) aliasDefinition(symbol ir.Symbol) {
	alias := &ir.Alias{Symbol: symbol, Type: p.parseType()}
	p.expect(',')
	pos := p.pos()
	if op := opcodeOf(p.text); p.tok == tokWord && (op.IsCast() || op == ir.GetElementPtr) {
		alias.Aliasee = p.expression(op)
	} else {
		alias.Aliasee = p.typedConstant()
	}
	t := p.m.Const(alias.Aliasee).Type
	if p.m.Kind(t) != ir.PointerKind {
		diag.Fail(pos, "an alias stands for a pointer, not %s", p.m.TypeString(t))
	}
	for p.accept(',') && p.symbolProperty(&alias.Symbol) {
	}
	alias.AddrSpace = p.m.AddrSpace(t)
	p.defineSymbol(&alias.Symbol)
	p.m.AddAlias(alias)
}
