package text

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// body is the state of the function that is being read.
type body struct {
	f      *ir.Function
	locals localTable
	// nextNumber is the name of the next value or block that has none.
	nextNumber int64
	// labels has an entry for each block in the order of first mention. Operands hold indices into it
	// until the function is complete.
	labels []label
	blocks []ir.Block
	// earlyValues lists the values that were used before their definition.
	earlyValues []earlyValue
	// blockStart is where the open block begins in order, and -1 between blocks.
	blockStart int
	// damaged is set once a line of the function has had an error.
	damaged bool

	// All functions are stored one after another in these.
	insts    []ir.Inst
	operands []ir.Value
	order    []ir.Value

	params   []ir.Parameter
	argAttrs []ir.ParamAttrs
}

type label struct {
	name    string
	use     diag.Pos
	block   ir.BlockID
	defined bool
}

type earlyValue struct {
	value ir.Value
	name  string
}

// reserveStorage guesses the number of instructions from the number of lines that are not metadata.
func (p *parser) reserveStorage() {
	code, _, _ := strings.Cut(p.source, "\nattributes #")
	lines := min(strings.Count(code, "\n"), len(code)/24) + 16
	p.insts = make([]ir.Inst, 0, lines)
	p.operands = make([]ir.Value, 0, 5*lines/2)
	p.order = make([]ir.Value, 0, lines)
}

func (p *parser) function() {
	isDefinition := p.is("define")
	f := &ir.Function{}
	for p.next(); p.tok == tokMetadata; {
		p.attachment(&f.Attachments)
	}
	p.symbolPrefix(&f.Symbol)
	f.CallConv = p.callingConvention()
	f.ResultAttrs = p.paramAttributes(beforeType)
	resultPos := p.pos()
	f.Result = p.parseType()
	p.checkResultType(f.Result, resultPos)
	if p.tok != tokGlobal {
		p.unexpected("the function's name")
	}
	f.Name, f.Pos = p.symbolName(), p.pos()
	f.Intrinsic = intrinsicName(f.Name)
	p.next()
	p.locals.reset()
	p.nextNumber = 0
	p.parameters(f)
	for p.functionProperty(f, isDefinition) {
	}
	if use := p.symbols[f.Name]; !isDefinition && use != nil && p.redeclares(use, f) {
		return
	}
	p.defineSymbol(&f.Symbol)
	p.m.AddFunction(f)
	if isDefinition {
		if f.Intrinsic != "" {
			diag.Fail(f.Pos, "a name that starts with 'llvm.' is an intrinsic, and cannot have a body")
		}
		p.functionBody(f)
	}
}

// redeclares reports whether f repeats an earlier function, as happens when pieces are pasted together.
func (p *parser) redeclares(use *symbolUse, f *ir.Function) bool {
	earlier := p.m.FunctionOf(use.addr)
	return earlier != nil && earlier.Type == f.Type
}

func (p *parser) parameters(f *ir.Function) {
	p.expect('(')
	p.params = p.params[:0]
	variadic := false
	for more := p.tok != ')'; more; more = !variadic && p.accept(',') {
		if variadic = p.acceptWord("..."); variadic {
			continue
		}
		param := ir.Parameter{Type: p.parameterType()}
		param.Attrs = p.paramAttributes(beforeName)
		pos, number := p.pos(), p.nextNumber
		if p.tok == tokLocal {
			param.Name, number = p.text, p.number
			p.next()
		}
		slot := p.defineLocal(param.Name, number)
		if *slot != ir.None {
			p.failRedefinition(pos, param.Name, number)
		}
		*slot = ir.ParamValue(len(p.params))
		p.params, p.types = append(p.params, param), append(p.types, param.Type)
	}
	p.expect(')')
	f.Params = append(f.Params, p.params...)
	f.Type = p.m.FunctionType(f.Result, p.types, variadic)
	p.types = p.types[:0]
}

func (p *parser) functionProperty(f *ir.Function, isDefinition bool) bool {
	switch {
	case p.tok == tokHash:
		p.merges = append(p.merges, merge{&f.Attrs, p.group()})
	case p.tok == tokMetadata && isDefinition:
		p.attachment(&f.Attachments)
	case p.acceptWord("personality"):
		p.typedConstant()
	case p.is("prefix") || p.is("prologue"):
		diag.Fail(p.pos(), "%s data is not supported", p.text)
	default:
		return p.symbolProperty(&f.Symbol) || p.functionAttribute(&f.Attrs, false)
	}
	return true
}

func (p *parser) defineLocal(name string, number int64) *ir.Value {
	if number >= 0 {
		p.nextNumber = number + 1
	}
	return p.locals.find(name, number)
}

func spell(name string, number int64) string {
	if name == "" {
		name = strconv.FormatInt(number, 10)
	}
	return quote("%" + name)
}

func (p *parser) failRedefinition(pos diag.Pos, name string, number int64) {
	if number >= 0 {
		diag.Fail(pos, "%s is defined twice; a value or a block without a name takes the next number", spell(name, number))
	}
	diag.Fail(pos, "%s is defined twice", spell(name, number))
}

func (p *parser) functionBody(f *ir.Function) {
	p.expect('{')
	f.Insts, f.Operands = p.insts, p.operands
	f.StartBody()
	p.f, p.blockStart, p.damaged = f, -1, false
	p.labels, p.blocks, p.earlyValues = p.labels[:0], p.blocks[:0], p.earlyValues[:0]
	for {
		failure := diag.Catch(p.statements)
		if failure == nil {
			break
		}
		p.report(failure)
		p.damaged = true
		if !p.skipStatement(failure.Pos) {
			break
		}
	}
	if !p.damaged && p.checkComplete() {
		p.numberBlocks()
	}
	p.insts, f.Insts = f.Insts[len(f.Insts):], f.Insts[:len(f.Insts):len(f.Insts)]
	p.operands, f.Operands = f.Operands[len(f.Operands):], f.Operands[:len(f.Operands):len(f.Operands)]
	p.order = p.order[len(p.order):]
}

// skipStatement goes past the line of an error. It reports whether the function goes on from there.
func (p *parser) skipStatement(pos diag.Pos) bool {
	if p.tok == tokEnd {
		return false
	}
	if resumesHere := p.startsLine() && (p.tok == '}' || pos < p.pos() || p.is("define")); !resumesHere {
		p.seek(lineEnd(p.source, p.start))
	}
	// The cases of a switch are not statements.
	for p.tok == ']' || p.tok == tokWord && isIntType(p.text) {
		p.seek(lineEnd(p.source, p.start))
	}
	return p.tok != tokEnd && !p.is("define") && !p.is("declare") && !p.is("attributes")
}

func (p *parser) statements() {
	for p.tok != '}' {
		switch {
		case p.tok == tokLabel:
			p.checkTerminated()
			name, number, pos := p.text, p.number, p.pos()
			p.next()
			p.startBlock(name, number, pos)
		case p.tok == tokHash && p.number == unnumbered:
			p.next()
			p.skipParentheses()
		case p.is("uselistorder"):
			p.seek(lineEnd(p.source, p.start))
		default:
			p.instruction()
		}
	}
	p.checkTerminated()
	if len(p.blocks) == 0 && !p.damaged {
		diag.Fail(p.pos(), "a function needs at least one instruction, such as 'ret void'")
	}
	p.next()
}

func (p *parser) checkTerminated() {
	if p.blockStart >= 0 && !p.damaged {
		p.report(diag.Errorf(p.pos(), "the block before this has no terminator; end it with br, switch, ret or unreachable"))
		p.damaged = true
	}
}

func (p *parser) startBlock(name string, number int64, pos diag.Pos) {
	slot := p.defineLocal(name, number)
	if *slot == ir.None {
		*slot = ir.BlockID(len(p.labels)).Value()
		p.labels = append(slab.Room(p.labels, 1), label{})
	} else if !slot.IsBlock() || p.labels[slot.Block()].defined {
		p.failRedefinition(pos, name, number)
	}
	p.labels[slot.Block()] = label{block: ir.BlockID(len(p.blocks)), defined: true}
	p.blocks = append(slab.Room(p.blocks, 1), ir.Block{Name: name, Pos: pos})
	p.blockStart = len(p.order)
}

// blockName reads the name of a block.
func (p *parser) blockName() ir.Value {
	if p.tok != tokLocal {
		p.unexpected("the name of a block")
	}
	slot := p.locals.find(p.text, p.number)
	if *slot == ir.None {
		*slot = ir.BlockID(len(p.labels)).Value()
		p.labels = append(slab.Room(p.labels, 1), label{name: p.text, use: p.pos()})
	} else if !slot.IsBlock() {
		diag.Fail(p.pos(), "%s is a value, not a block", spell(p.text, p.number))
	}
	p.next()
	return *slot
}

// value reads an operand that must have a type.
func (p *parser) value(t ir.Type) ir.Value {
	if p.tok != tokLocal {
		return p.constant(t)
	}
	slot := p.locals.find(p.text, p.number)
	v := *slot
	switch {
	case v == ir.None:
		v = p.f.NewInst(ir.Inst{Type: t, Pos: p.pos()})
		*slot, p.earlyValues = v, append(p.earlyValues, earlyValue{v, p.text})
	case v.IsBlock():
		diag.Fail(p.pos(), "%s is a block, not a value", spell(p.text, p.number))
	case p.f.Insts[v].Type != t:
		p.failValueType(p.pos(), spell(p.text, p.number), p.f.Insts[v].Type, t)
	}
	p.next()
	return v
}

func (p *parser) failValueType(pos diag.Pos, name string, has, used ir.Type) {
	diag.Fail(pos, "%s has type %s, but is used as %s", name, p.m.TypeString(has), p.m.TypeString(used))
}

// place adds an instruction, whose operands are p.values, to the open block.
func (p *parser) place(in *ir.Inst, name string, number int64) {
	v := ir.Value(len(p.f.Insts))
	if in.Type == ir.Void && name != "" {
		diag.Fail(in.Pos, "this %s has no result, so it cannot be given the name %s", in.Op, spell(name, number))
	}
	if in.Type != ir.Void && (name != "" || !p.damaged) {
		v = p.bindResult(v, in, name, number)
	}
	in.Block = ir.BlockID(len(p.blocks) - 1)
	p.f.SetArgs(in, p.values...)
	p.values = p.values[:0]
	if int(v) == len(p.f.Insts) {
		p.f.Insts = append(p.f.Insts, *in)
	} else {
		p.f.Insts[v] = *in
	}
	p.order = append(p.order, v)
	if in.Op.IsTerminator() && !p.damaged {
		p.blocks[in.Block].Insts = p.order[p.blockStart:len(p.order):len(p.order)]
		p.blockStart = -1
	}
}

// bindResult gives a name to the value v. If the name has been used already, it returns that value instead.
func (p *parser) bindResult(v ir.Value, in *ir.Inst, name string, number int64) ir.Value {
	slot := p.defineLocal(name, number)
	if *slot == ir.None {
		*slot = v
		return v
	}
	if slot.IsBlock() || p.f.Insts[*slot].Op != ir.Deleted {
		p.failRedefinition(in.Pos, name, number)
	}
	if use := &p.f.Insts[*slot]; use.Type != in.Type {
		usedAs := use.Type
		use.Type = in.Type
		p.failValueType(use.Pos, spell(name, number), in.Type, usedAs)
	}
	return *slot
}

// checkComplete reports the names that the function uses and does not define.
func (p *parser) checkComplete() bool {
	before := p.errors
	for _, early := range p.earlyValues {
		if in := &p.f.Insts[early.value]; in.Op == ir.Deleted && p.errors < maxErrors {
			p.report(diag.Errorf(in.Pos, "the value %s is not defined in this function", quote("%"+early.name)))
		}
	}
	for _, l := range p.labels {
		if !l.defined && p.errors < maxErrors {
			p.report(diag.Errorf(l.use, "this function has no block %s", quote("%"+l.name)))
		}
	}
	return p.errors == before
}

func (p *parser) numberBlocks() {
	p.f.Blocks = append([]ir.Block(nil), p.blocks...)
	for i, v := range p.f.Operands {
		if v.IsBlock() {
			p.f.Operands[i] = p.labels[v.Block()].block.Value()
		}
	}
}
