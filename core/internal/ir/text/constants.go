package text

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/ir/verify"
)

func (p *parser) typedConstant() ir.Value { return p.constant(p.valueType()) }

// constant reads a constant that must have a type.
func (p *parser) constant(t ir.Type) ir.Value {
	switch p.tok {
	case tokInt, tokNumber:
		return p.numeric(t)
	case tokGlobal:
		return p.symbolAddress(t)
	case tokWord:
		return p.keywordConstant(t)
	case '<', '[', '{':
		p.enter()
		v := p.aggregate(t)
		p.depth--
		return v
	case tokLocal:
		diag.Fail(p.pos(), "expected a constant, found the local value %s", quote("%"+p.text))
	}
	p.unexpected("a value")
	return ir.None
}

func (p *parser) failConstant(t ir.Type) { p.unexpected("a value of type " + p.m.TypeString(t)) }

func (p *parser) numeric(t ir.Type) ir.Value {
	if p.m.Kind(t) == ir.IntKind {
		return p.integer(t)
	}
	if p.m.Kind(t) != ir.FloatKind {
		p.failConstant(t)
	}
	return p.float(t)
}

func isHexWord(word string) bool { return len(word) > 3 && word[1:3] == "0x" }

// startsConstant reports whether a word can begin a constant.
func startsConstant(word string) bool {
	switch word {
	case "true", "false", "null", "none", "undef", "poison", "zeroinitializer", "splat", "c", "asm",
		"blockaddress", "dso_local_equivalent", "no_cfi":
		return true
	}
	return isHexWord(word) || opcodeOf(word) != ir.Deleted
}

func (p *parser) keywordConstant(t ir.Type) ir.Value {
	v, fits := ir.None, true
	switch p.text {
	case "poison":
		v = p.m.Poison(t)
	case "undef":
		v = p.m.Undef(t)
	case "zeroinitializer":
		v = p.m.Zero(t)
	case "true":
		v, fits = ir.True, t == ir.I1
	case "false":
		v, fits = ir.False, t == ir.I1
	case "null":
		v, fits = p.m.Zero(t), p.m.Kind(t) == ir.PointerKind
	case "none":
		v, fits = p.m.Zero(t), t == ir.Token
	default:
		return p.composedConstant(t)
	}
	if !fits {
		p.failConstant(t)
	}
	p.next()
	return v
}

func (p *parser) composedConstant(t ir.Type) (v ir.Value) {
	pos := p.pos()
	p.enter()
	switch op := opcodeOf(p.text); {
	case isHexWord(p.text):
		v = p.numeric(t)
	case p.is("splat") && p.m.Kind(t) == ir.VectorKind:
		p.next()
		p.expect('(')
		v = p.m.Splat(t, p.member(p.m.Scalar(t)))
		p.expect(')')
	case p.acceptWord("c"):
		v = p.m.ByteArray(p.expectString())
	case p.acceptWord("dso_local_equivalent") || p.acceptWord("no_cfi"):
		v = p.constant(t)
	case p.is("blockaddress"):
		diag.Fail(pos, "blockaddress is not supported: AMD GPUs have no indirect branches")
	case op >= ir.FNeg && op <= ir.Select || op >= ir.ExtractElement && op <= ir.InsertValue || op == ir.GetElementPtr:
		v = p.expression(op)
	default:
		p.failConstant(t)
	}
	p.depth--
	p.checkType(pos, p.m.Const(v).Type, t)
	return v
}

func (p *parser) checkType(pos diag.Pos, found, wanted ir.Type) {
	if found != wanted {
		diag.Fail(pos, "this has type %s, but %s is expected here", p.m.TypeString(found), p.m.TypeString(wanted))
	}
}

// member reads a type, which must be the given one, and a constant.
func (p *parser) member(t ir.Type) ir.Value {
	pos := p.pos()
	p.checkType(pos, p.parseType(), t)
	return p.constant(t)
}

func (p *parser) aggregate(t ir.Type) ir.Value {
	info, pos := *p.m.Type(t), p.pos()
	opening, closing := brackets(&info)
	if opening == "" {
		p.failConstant(t)
	}
	for _, c := range []byte(opening) {
		if !p.accept(token(c)) {
			p.failConstant(t)
		}
	}
	base, allZero := len(p.values), true
	for more := p.tok != token(closing[0]); more; more = p.accept(',') {
		index := uint64(len(p.values) - base)
		if index == info.Len {
			diag.Fail(p.pos(), "%s has only %d elements", p.m.TypeString(t), info.Len)
		}
		memberType, _ := p.m.Member(t, index)
		v := p.member(memberType)
		allZero = allZero && v == p.m.Zero(memberType)
		p.values = append(p.values, v)
	}
	for _, c := range []byte(closing) {
		p.expect(token(c))
	}
	members := p.values[base:]
	p.values = p.values[:base]
	if uint64(len(members)) != info.Len {
		diag.Fail(pos, "%s has %d elements, but this constant has %d", p.m.TypeString(t), info.Len, len(members))
	}
	if allZero {
		return p.m.Zero(t)
	}
	return p.m.Aggregate(t, members)
}

func brackets(info *ir.TypeInfo) (opening, closing string) {
	switch {
	case info.Kind == ir.VectorKind:
		return "<", ">"
	case info.Kind == ir.ArrayKind:
		return "[", "]"
	case info.Kind == ir.StructKind && info.Packed:
		return "<{", "}>"
	case info.Kind == ir.StructKind:
		return "{", "}"
	}
	return "", ""
}

// expression reads a constant expression, including the many that only older versions of LLVM have.
func (p *parser) expression(op ir.Op) ir.Value {
	in := ir.Inst{Op: op, Pos: p.pos()}
	p.next()
	in.Flags = p.flags()
	if op == ir.ICmp || op == ir.FCmp {
		in.Pred = p.predicate(op)
	}
	p.skipInRange()
	p.expect('(')
	if op == ir.GetElementPtr {
		in.Elem = p.parseType()
		p.expect(',')
	}
	base := len(p.values)
	for more := true; more; more = p.accept(',') {
		p.skipInRange()
		var v ir.Value
		if p.tok == tokInt && (op == ir.ExtractValue || op == ir.InsertValue) {
			v = p.memberIndex()
		} else {
			v = p.typedConstant()
		}
		p.values = append(p.values, v)
	}
	args := p.values[base:]
	if op.IsCast() {
		p.expectWord("to")
		in.Type = p.valueType()
	}
	p.expect(')')
	p.values = p.values[:base]
	scope := ir.Function{Module: p.m}
	verify.OperandCount(&in, len(args))
	if !op.IsCast() {
		in.Type = resultType(&scope, &in, args)
	}
	verify.Types(&scope, &in, args)
	if op == ir.BitCast && scope.TypeOf(args[0]) == in.Type {
		return args[0]
	}
	c := ir.Const{Kind: ir.ConstExpr, Op: op, Pred: in.Pred, Type: in.Type, Flags: in.Flags, Elem: in.Elem}
	return p.m.AddConst(c, args...)
}

func (p *parser) skipInRange() {
	if p.acceptWord("inrange") && p.tok == '(' {
		p.skipParentheses()
	}
}

func (p *parser) memberIndex() ir.Value { return p.m.Int(ir.I32, min(p.unsigned(), 1<<32-1)) }
