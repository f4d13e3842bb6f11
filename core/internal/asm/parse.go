package asm

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

// MaxData limits the bytes of a module's constants, and those of its variables.
const MaxData = 64 << 20

// Options choose the processor for a text that names none. An empty CPU is gfx900.
type Options struct{ CPU, Attributes string }

type section uint8

const (
	code section = iota
	constants
	variables
	unloaded // debug information and notes
)

// fixup is an expression that named a symbol before its definition.
type fixup struct {
	expression scanner
	place      int64
	store      func(e *evaluator, value int64)
}

type parser struct {
	*Program
	options Options
	text    string
	// next is the offset of the line after the current one.
	next    int
	section section
	address uint64 // of the next instruction
	symbols map[string]*symbol
	fixups  []fixup
	// linking is set once every line has been read, and disassembly by a heading of llvm-objdump.
	linking, disassembly bool
	// kernel is the descriptor being read.
	kernel   *Kernel
	metadata []*Metadata
	// mnemonics is the instruction table's index, and opcodes what has been looked up in it.
	mnemonics map[string][]isa.Op
	opcodes   map[string]opcode
	// operands and modifiers are the storage that instructions slice.
	operands  []Operand
	modifiers []Modifier
}

// Parse reads and links a module.
func Parse(text string, options Options) (*Program, *diag.Message) {
	p := &parser{
		Program: &Program{}, options: options, text: text, address: CodeAddress,
		symbols: map[string]*symbol{}, opcodes: map[string]opcode{},
	}
	failure := diag.Catch(func() {
		for p.next < len(text) {
			p.line(p.nextLine())
		}
		p.link()
	})
	if failure != nil {
		return nil, failure
	}
	return p.Program, nil
}

// nextLine returns a scanner for the next line, comment included.
func (p *parser) nextLine() scanner {
	start := p.next
	length := strings.IndexByte(p.text[start:], '\n')
	if length < 0 {
		length = len(p.text) - start
	}
	p.next = start + length + 1
	return scanner{p.text[:start+length], start}
}

// target returns the processor, which is settled by its first use.
func (p *parser) target() *target.Target {
	if p.Target == nil {
		p.setTarget(0, p.options.CPU)
	}
	return p.Target
}

func (p *parser) setTarget(pos diag.Pos, cpu string) {
	t, err := target.New("", cpu, p.options.Attributes)
	if err != nil {
		diag.Fail(pos, "%s", err)
	}
	p.Target = t
}

func (p *parser) line(s scanner) {
	end := s.at + commentStart(s.text[s.at:])
	comment := s.text[end:]
	s.text = s.text[:end]
	if p.disassemblyLine(&s, comment) {
		return
	}
	for !s.done() {
		pos := s.pos()
		if c := s.peek(); c != '"' && !isWordByte(c) {
			s.unexpected("an instruction, a label or a directive")
		}
		word := s.name()
		switch {
		case s.accept(":"):
			p.label(pos, word)
			continue
		case s.accept("="):
			p.set(word, &s)
		case strings.HasPrefix(word, "."):
			p.directive(pos, word, &s)
		default:
			p.instruction(pos, word, &s)
		}
		return
	}
}

// disassemblyLine reads what llvm-objdump adds: headings, labels such as "0040 <name>:", and a
// comment with each instruction's address. It reports whether that was all of the line.
func (p *parser) disassemblyLine(s *scanner, comment string) bool {
	line := s.rest()
	if digits, _, ok := strings.Cut(strings.TrimPrefix(comment, "// "), ":"); ok && len(digits) == 12 {
		p.moveTo(digits)
	}
	if head, name, ok := strings.Cut(line, "<"); ok && strings.HasSuffix(name, ">:") {
		p.moveTo(strings.TrimSpace(head))
		p.label(s.pos(), strings.TrimSuffix(name, ">:"))
		return true
	}
	if name, ok := strings.CutPrefix(line, "Disassembly of section "); ok {
		p.section, p.disassembly = sectionNamed(strings.TrimSuffix(name, ":")), true
		return true
	}
	return line == "..." || strings.HasSuffix(line, "file format elf64-amdgpu")
}

func (p *parser) moveTo(digits string) {
	offset, err := strconv.ParseUint(digits, 16, 32)
	if err == nil && p.section == code && (len(p.Insts) == 0 || CodeAddress+offset > p.Insts[len(p.Insts)-1].Address) {
		p.address = CodeAddress + offset
	}
}

// data returns the bytes of the current section, or nil if it is not one of data.
func (p *parser) data() *[]byte {
	switch p.section {
	case constants:
		return &p.Constants
	case variables:
		return &p.Variables
	}
	return nil
}

// here returns the address of whatever comes next in the current section.
func (p *parser) here() int64 {
	switch p.section {
	case constants:
		return ConstantAddress + int64(len(p.Constants))
	case variables:
		return VariableAddress + int64(len(p.Variables))
	}
	return int64(p.address)
}

func (p *parser) label(pos diag.Pos, name string) {
	if p.symbols[name] != nil {
		diag.Fail(pos, "%s is defined twice", name)
	}
	p.symbols[name] = &symbol{value: p.here(), isLabel: true}
	if p.section == code && !isLocalLabel(name) {
		p.Functions = append(p.Functions, Function{Name: name, First: len(p.Insts)})
	}
}

// isLocalLabel recognizes the names of blocks: llc's, older llc's and llvm-objdump's.
func isLocalLabel(name string) bool {
	digits := strings.TrimPrefix(strings.TrimPrefix(name, "BB"), "L")
	return strings.HasPrefix(name, ".L") || strings.HasSuffix(name, "$local") || strings.Trim(digits, "0123456789_") == "" && digits != ""
}

func (p *parser) set(name string, s *scanner) {
	definition := *s
	e := evaluator{scanner: s, p: p, place: p.here()}
	defined := &symbol{value: e.expression(), isLabel: e.usesLabel}
	if e.undefined != "" {
		defined.definition = &definition
	}
	p.symbols[name] = defined
}

// evaluate hands the value of an expression to store, now or once every symbol is defined.
func (p *parser) evaluate(s *scanner, place int64, store func(e *evaluator, value int64)) {
	start := *s
	e := evaluator{scanner: s, p: p, place: place}
	if value := e.expression(); e.undefined == "" {
		store(&e, value)
		return
	}
	p.fixups = append(p.fixups, fixup{start, place, store})
}

// constant evaluates an expression that the layout depends on.
func (p *parser) constant(s *scanner) int64 {
	pos := s.pos()
	e := evaluator{scanner: s, p: p, place: p.here()}
	value := e.expression()
	if e.undefined != "" {
		diag.Fail(pos, "%s must be defined before it is used here", e.undefined)
	}
	return value
}

// gotEntry returns the address of a constant that holds a symbol's address.
func (p *parser) gotEntry(s *symbol) int64 {
	if s.gotEntry == 0 {
		p.Constants = append(p.Constants, make([]byte, -len(p.Constants)&7)...)
		s.gotEntry = ConstantAddress + int64(len(p.Constants))
		p.Constants = binary.LittleEndian.AppendUint64(p.Constants, uint64(s.value))
	}
	return s.gotEntry
}

func (p *parser) link() {
	if p.kernel != nil {
		diag.Fail(p.kernel.Pos, "the text is cut short: this descriptor has no .end_amdhsa_kernel")
	}
	p.target()
	p.linking = true
	for i := range p.fixups {
		f := &p.fixups[i]
		e := evaluator{scanner: &f.expression, p: p, place: f.place}
		f.store(&e, e.expression())
	}
	end := len(p.Insts)
	for i := len(p.Functions) - 1; i >= 0; i-- {
		f := &p.Functions[i]
		if f.End = end; f.First < end {
			end = f.First
		}
	}
	byName := make(map[string]*Metadata, len(p.metadata))
	for _, m := range p.metadata {
		byName[m.name] = m
	}
	for i := range p.Kernels {
		p.Kernels[i].Metadata = byName[p.Kernels[i].Name]
	}
}
