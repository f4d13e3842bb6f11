package text

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// typeNames resolves named types. A definition is read when the name is first needed, wherever it is
// in the text, so that every type has its layout from the moment it exists.
type typeNames struct {
	named map[string]*namedType
	// indexed is set once every definition in the text has an entry in named.
	indexed bool
	// open holds the definitions that are being read.
	open []*namedType
	// inSignature counts the function types that enclose the place in a definition.
	inSignature int
	// pointee is what the latest typed pointer pointed to, for a byval or an sret that gives no type.
	pointee ir.Type
}

type namedType struct {
	// The definition's text, after the word "type", is source[start:end].
	start, end int
	typ        ir.Type
	reading    bool
}

func (p *parser) abandonDefinitions() {
	for _, def := range p.open {
		def.reading = false
	}
	p.open, p.inSignature = p.open[:0], 0
}

// definitionAt records the definition of a type, if one starts at the lexer's token.
func (p *parser) definitionAt(l lexer) *namedType {
	name := l.text
	if !l.accept(tokLocal) || !l.accept('=') || !l.is("type") {
		return nil
	}
	if p.named == nil {
		p.named = map[string]*namedType{}
	}
	def := p.named[name]
	if def == nil {
		def = &namedType{start: l.end}
		p.named[name] = def
	} else if def.start != l.end {
		return &namedType{}
	}
	return def
}

func (p *parser) typeDefinition() {
	def := p.definitionAt(p.lexer)
	if def == nil {
		p.failOutsideFunction()
	}
	if def.start == 0 {
		diag.Fail(p.pos(), "the type %s is defined twice", quote("%"+p.text))
	}
	p.readDefinition(def)
	p.seek(def.end)
}

func (p *parser) indexDefinitions() {
	p.indexed = true
	l := p.lexer
	for at := l.start; ; {
		n := strings.Index(l.source[at:], "= type")
		if n < 0 {
			return
		}
		l.seek(strings.LastIndexByte(l.source[:at+n], '\n') + 1)
		p.definitionAt(l)
		at = lineEnd(l.source, at+n)
	}
}

func (p *parser) readDefinition(def *namedType) {
	if def.typ != ir.NoType {
		return
	}
	def.reading, p.open = true, append(p.open, def)
	p.seek(def.start)
	if p.acceptWord("opaque") {
		def.typ = ir.Opaque
	} else {
		def.typ = p.parseType()
	}
	def.end, def.reading, p.open = p.start, false, p.open[:len(p.open)-1]
}

func (p *parser) namedType() ir.Type {
	name, pos := p.text, p.pos()
	p.next()
	behindPointer := p.tok == '*' || p.is("addrspace")
	if len(p.open) > 0 && (behindPointer || p.tok == '(' || p.inSignature > 0) {
		return ir.Opaque
	}
	def := p.named[name]
	if def == nil && !p.indexed {
		p.indexDefinitions()
		def = p.named[name]
	}
	switch {
	case def == nil && !behindPointer:
		diag.Fail(pos, "the type %s is not defined; paste its '= type' line too", quote("%"+name))
	case def == nil || def.reading:
		return ir.Opaque
	case def.typ == ir.NoType:
		resume := p.lexer
		defer func() { p.lexer = resume }()
		p.enter()
		p.readDefinition(def)
		p.depth--
	}
	return def.typ
}

func (p *parser) parseType() ir.Type {
	var t ir.Type
	if p.tok == tokWord {
		t = p.keywordType()
	} else {
		t = p.composedType()
	}
	if p.tok == '*' || p.tok == '(' || p.is("addrspace") {
		return p.typeSuffixes(t)
	}
	return t
}

func (p *parser) typeSuffixes(t ir.Type) ir.Type {
	for {
		switch {
		case p.tok == '(':
			t = p.functionType(t)
		case p.tok == '*' || p.is("addrspace"):
			space := p.optionalAddrSpace()
			p.expect('*')
			t, p.pointee = p.m.PointerType(space), t
		default:
			return t
		}
	}
}

// simpleType returns the type that one word names, or NoType.
func simpleType(word string) ir.Type {
	switch word {
	case "i32":
		return ir.I32
	case "ptr":
		return ir.Ptr
	case "i64":
		return ir.I64
	case "i1":
		return ir.I1
	case "i8":
		return ir.I8
	case "i16":
		return ir.I16
	case "float":
		return ir.Float
	case "half":
		return ir.Half
	case "double":
		return ir.Double
	case "bfloat":
		return ir.BFloat
	case "void":
		return ir.Void
	case "label":
		return ir.Label
	case "metadata":
		return ir.Metadata
	case "token":
		return ir.Token
	case "fp128":
		return ir.FP128
	case "x86_fp80":
		return ir.X86FP80
	case "ppc_fp128":
		return ir.PPCFP128
	}
	return ir.NoType
}

// isIntType also takes LLVM 23's byte types, such as b8, which the machine holds as integers.
func isIntType(word string) bool {
	return len(word) > 1 && (word[0] == 'i' || word[0] == 'b') && strings.TrimLeft(word[1:], "0123456789") == ""
}

func startsType(word string) bool {
	return simpleType(word) != ir.NoType || isIntType(word) || word == "target"
}

func (p *parser) keywordType() ir.Type {
	t := simpleType(p.text)
	if t == ir.NoType {
		t = p.rareType()
	}
	p.next()
	if t == ir.Ptr {
		p.pointee = ir.NoType
		return p.m.PointerType(p.optionalAddrSpace())
	}
	return t
}

func (p *parser) rareType() ir.Type {
	if p.text == "target" && p.peek() == '(' {
		diag.Fail(p.pos(), "target extension types are not supported on gfx600 to gfx1201")
	}
	if !isIntType(p.text) {
		p.unexpected("a type")
	}
	width, err := strconv.Atoi(p.text[1:])
	if err != nil || width > ir.MaxIntBits {
		diag.Fail(p.pos(), "%s is wider than the limit of %d bits", quote(p.text), ir.MaxIntBits)
	}
	if width == 0 {
		diag.Fail(p.pos(), "an integer type needs at least one bit")
	}
	return p.m.IntType(uint32(width))
}

func (p *parser) optionalAddrSpace() uint32 {
	if !p.is("addrspace") {
		return 0
	}
	if rest := p.source[p.end:]; len(rest) > 2 && rest[0] == '(' && isDigit(rest[1]) && rest[2] == ')' {
		p.seek(p.end + 3)
		return uint32(rest[1] - '0')
	}
	p.next()
	p.expect('(')
	pos, space := p.pos(), uint64(0)
	if p.tok == tokString {
		space = p.symbolicAddrSpace()
	} else if space = p.unsigned(); space >= 1<<24 {
		diag.Fail(pos, "an address space is a number of at most 24 bits")
	}
	p.expect(')')
	return uint32(space)
}

func (p *parser) symbolicAddrSpace() uint64 {
	space := strings.Index("PG   A", p.text)
	if len(p.text) != 1 || space < 0 || p.text == " " {
		p.unexpected("the number of an address space")
	}
	p.next()
	return uint64(space)
}

func (p *parser) composedType() (t ir.Type) {
	if p.tok == tokLocal {
		return p.namedType()
	}
	pos := p.pos()
	p.enter()
	switch {
	case p.accept('<'):
		if p.accept('{') {
			t = p.structType(true)
		} else {
			t = p.vectorType()
		}
		p.expect('>')
	case p.accept('['):
		n := p.unsigned()
		p.expectWord("x")
		t = p.m.ArrayType(p.memberType(), n)
		p.expect(']')
	case p.accept('{'):
		t = p.structType(false)
	default:
		p.unexpected("a type")
	}
	p.depth--
	if p.m.Type(t).Depth > ir.MaxNesting {
		diag.Fail(pos, "this type nests deeper than the limit of %d levels", ir.MaxNesting)
	}
	return t
}

func (p *parser) vectorType() ir.Type {
	pos := p.pos()
	if p.is("vscale") {
		diag.Fail(pos, "AMD GPUs have no scalable vectors")
	}
	n := p.unsigned()
	p.expectWord("x")
	elem := p.parseType()
	switch kind := p.m.Kind(elem); {
	case n > ir.MaxVectorLen:
		diag.Fail(pos, "a vector of %d elements is past the limit of %d", n, ir.MaxVectorLen)
	case n == 0:
		diag.Fail(pos, "a vector needs at least one element")
	case kind != ir.IntKind && kind != ir.FloatKind && kind != ir.PointerKind:
		diag.Fail(pos, "a vector holds integers, floats or pointers, not %s", p.m.TypeString(elem))
	}
	return p.m.VectorType(elem, int(n))
}

func (p *parser) memberType() ir.Type {
	pos := p.pos()
	t := p.parseType()
	if kind := p.m.Kind(t); kind < ir.OpaqueKind || kind == ir.FunctionKind {
		diag.Fail(pos, "an array or a struct cannot hold %s", p.m.TypeString(t))
	}
	return t
}

func (p *parser) structType(packed bool) ir.Type {
	base := len(p.types)
	for more := p.tok != '}'; more; more = p.accept(',') {
		field := p.memberType()
		p.types = append(p.types, field)
	}
	p.expect('}')
	t := p.m.StructType(p.types[base:], packed)
	p.types = p.types[:base]
	return t
}

func (p *parser) functionType(result ir.Type) ir.Type {
	p.checkResultType(result, p.pos())
	p.enter()
	p.expect('(')
	p.inSignature++
	base, variadic := len(p.types), false
	for more := p.tok != ')'; more; more = !variadic && p.accept(',') {
		if variadic = p.acceptWord("..."); !variadic {
			param := p.parameterType()
			p.types = append(p.types, param)
		}
	}
	p.expect(')')
	p.inSignature--
	p.depth--
	t := p.m.FunctionType(result, p.types[base:], variadic)
	p.types = p.types[:base]
	return t
}

func (p *parser) checkResultType(t ir.Type, pos diag.Pos) {
	if t == ir.Label || t == ir.Metadata || p.m.Kind(t) == ir.FunctionKind {
		diag.Fail(pos, "a function cannot return %s", p.m.TypeString(t))
	}
}

func (p *parser) parameterType() ir.Type {
	pos := p.pos()
	t := p.parseType()
	if t == ir.Void || t == ir.Label || p.m.Kind(t) == ir.FunctionKind {
		diag.Fail(pos, "a parameter cannot have the type %s", p.m.TypeString(t))
	}
	return t
}

// valueType reads the type of something that an instruction can compute with.
func (p *parser) valueType() ir.Type {
	pos := p.pos()
	t := p.parseType()
	if !p.m.Type(t).Sized && t != ir.Token {
		diag.Fail(pos, "expected the type of a value, found %s", p.m.TypeString(t))
	}
	return t
}
