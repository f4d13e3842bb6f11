// Package text reads LLVM's textual IR, as versions 9 to 23 print it, into an ir.Module.
// Print writes a function back, for the list of passes.
//
// It is a recursive-descent parser that makes one pass. A name that is used before it is defined gets
// its final number at once, so nothing is patched afterwards but the numbers of blocks. Typed pointers
// become opaque ones as they are read. Debug metadata, most of a module built with -g, is passed over
// and kept as text. After an error the parser goes on with the next line.
//
// Text cut out of a module is welcome: missing callees are declared, and missing attribute groups and
// metadata are left out, each with a note.
package text

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/ir/verify"
)

const maxErrors = 20

type parser struct {
	lexer
	m        *ir.Module
	messages *diag.List
	errors   int
	depth    int
	// noted holds the unknown words that have had their note.
	noted map[string]bool

	typeNames
	symbolTable
	attributeGroups
	body
	earlyNodes []nodeUse

	// These stacks hold the members of the lists that are being read.
	values []ir.Value
	types  []ir.Type
	nodes  []ir.MD
}

// Parse reads and verifies a module. It returns nil if it has added an error to messages.
func Parse(source string, messages *diag.List) *ir.Module {
	p := &parser{lexer: lexer{source: source}, m: ir.NewModule(source), messages: messages}
	p.symbols = map[string]*symbolUse{}
	p.reserveStorage()
	p.next()
	for p.tok != tokEnd {
		start := p.start
		if failure := diag.Catch(p.entities); failure != nil {
			p.report(failure)
			p.skipToEntity(start)
		}
	}
	if p.errors == 0 {
		p.finish()
	}
	if p.errors >= maxErrors || !verify.Module(p.m, messages) || p.errors > 0 {
		return nil
	}
	return p.m
}

func (p *parser) finish() {
	failure := diag.Catch(func() {
		p.resolveSymbols()
		p.resolveAttributes()
		p.noteMissingMetadata()
	})
	if failure != nil {
		p.report(failure)
	}
}

// report records an error. It ends the parse if more of them would not help.
func (p *parser) report(failure *diag.Message) {
	if p.errors < maxErrors {
		message := *failure
		if p.endsUnfinished(failure) {
			message.Text += "; " + cutShort
		}
		*p.messages = append(*p.messages, message)
	}
	p.errors++
	if p.errors >= maxErrors || isFinal(failure) {
		p.errors = maxErrors
		p.seek(len(p.source))
	}
	p.depth, p.values, p.types, p.nodes = 0, p.values[:0], p.types[:0], p.nodes[:0]
	p.abandonDefinitions()
}

// isFinal reports whether an error is about a limit or the end of the text.
func isFinal(failure *diag.Message) bool {
	return strings.Contains(failure.Text, "the limit of") || strings.Contains(failure.Text, cutShort)
}

// endsUnfinished reports whether an error is about the text's very last word, which may be half of one.
func (p *parser) endsUnfinished(failure *diag.Message) bool {
	if failure.Pos == 0 || isFinal(failure) {
		return false
	}
	return failure.Pos.Offset() < len(p.source) && nameEnd(p.source, failure.Pos.Offset()+1) == len(p.source)
}

// skipToEntity goes to the next line that begins something at the top level, and in any case past start.
func (p *parser) skipToEntity(start int) {
	from := max(p.start, start+1)
	if p.start > start && p.startsLine() {
		from = strings.LastIndexByte(p.source[:p.start], '\n')
	}
	for i := lineEnd(p.source, min(max(from, 0), len(p.source))); i < len(p.source); i = lineEnd(p.source, i+1) {
		if line := p.source[i+1:]; i >= start && startsEntity(strings.TrimLeft(line, " \t")) {
			p.seek(i + 1)
			return
		}
	}
	p.seek(len(p.source))
}

func startsEntity(line string) bool {
	for _, prefix := range [...]string{"define ", "declare ", "attributes ", "@", "!"} {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return false
}

// enter counts one level of nesting. The caller takes it back with p.depth--.
func (p *parser) enter() {
	if p.depth++; p.depth > ir.MaxNesting {
		diag.Fail(p.pos(), "this nests deeper than the limit of %d levels", ir.MaxNesting)
	}
}

// noteUnknown says, once for each word, that the current token is ignored.
func (p *parser) noteUnknown(what string) {
	if p.noted[p.text] || len(p.noted) >= maxErrors {
		return
	}
	if p.noted == nil {
		p.noted = map[string]bool{}
	}
	p.noted[p.text] = true
	p.messages.Add(diag.Note, p.pos(), "unknown %s %s is ignored", what, quote(p.source[p.start:p.end]))
}

func (p *parser) entities() {
	for p.tok != tokEnd {
		switch p.tok {
		case tokMetadata:
			p.metadataDefinition()
		case tokGlobal:
			p.globalDefinition()
		case tokLocal:
			p.typeDefinition()
		case tokComdat:
			p.next()
			p.expect('=')
			p.expectWord("comdat")
			if !p.accept(tokWord) {
				p.unexpected("a selection kind such as 'any'")
			}
		case '^':
			p.seek(lineEnd(p.source, p.start))
		default:
			p.keywordEntity()
		}
	}
}

func (p *parser) keywordEntity() {
	switch {
	case p.is("define") || p.is("declare"):
		p.function()
	case p.acceptWord("attributes"):
		p.attributeGroupDefinition()
	case p.acceptWord("target"):
		p.targetDefinition()
	case p.acceptWord("source_filename"):
		p.expect('=')
		p.expectString()
	case p.acceptWord("module"):
		p.expectWord("asm")
		p.m.Asm = append(p.m.Asm, p.expectString())
	case p.is("uselistorder") || p.is("uselistorder_bb") || p.is("deplibs"):
		p.seek(lineEnd(p.source, p.start))
	case p.tok == tokLabel || p.tok == tokWord && opcodeOf(p.text) != ir.Deleted:
		p.failOutsideFunction()
	default:
		p.unexpected("a definition such as 'define', 'declare' or '@name ='")
	}
}

func (p *parser) failOutsideFunction() {
	diag.Fail(p.pos(), "this belongs in a function; paste from the 'define' line down to the closing '}'")
}

func (p *parser) targetDefinition() {
	value, pos := &p.m.Triple, &p.m.TriplePos
	if p.acceptWord("datalayout") {
		value, pos = &p.m.DataLayout, &p.m.DataLayoutPos
	} else if !p.acceptWord("triple") {
		p.unexpected("'triple' or 'datalayout'")
	}
	p.expect('=')
	*pos = p.pos()
	*value = p.expectString()
}
