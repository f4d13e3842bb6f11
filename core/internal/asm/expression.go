package asm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/target"
)

// maxDepth limits the nesting of expressions, through symbols too.
const maxDepth = 200

// symbol is a label, or a name that .set gives to an expression.
type symbol struct {
	value int64
	// definition is the expression, until it can be evaluated.
	definition *scanner
	isLabel    bool
	// gotEntry is the address of a copy of the value, once a relocation has asked for one.
	gotEntry int64
}

// evaluator computes one expression.
type evaluator struct {
	*scanner
	p *parser
	// place is the address that the value is stored at, for relative relocations.
	place int64
	depth int
	// undefined is the first symbol that had no value; usesLabel is set if the value is an address.
	undefined string
	usesLabel bool
}

// operators are ordered so that none comes after its own prefix. The precedences are GNU as's.
var operators = [...]struct {
	token      string
	precedence int
}{
	{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<<", 6}, {">>", 6}, {"<=", 3}, {">=", 3}, {"<", 3}, {">", 3},
	{"+", 4}, {"-", 4}, {"|", 5}, {"&", 5}, {"^", 5}, {"*", 6}, {"/", 6}, {"%", 6},
}

func (e *evaluator) expression() int64 { return e.binary(1) }

func (e *evaluator) binary(lowest int) int64 {
	left := e.primary()
	for e.peek() != ',' && !e.done() {
		start, found := e.at, -1
		for i := 0; i < len(operators) && found < 0; i++ {
			if e.accept(operators[i].token) {
				found = i
			}
		}
		if found < 0 || operators[found].precedence < lowest {
			e.at = start
			break
		}
		left = e.apply(operators[found].token, left, e.binary(operators[found].precedence+1))
	}
	return left
}

func (e *evaluator) apply(operator string, a, b int64) int64 {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/", "%":
		if b == 0 && e.undefined == "" {
			diag.Fail(e.pos(), "division by zero")
		}
		if b == 0 {
			return 0
		}
		if operator == "/" {
			return a / b
		}
		return a % b
	case "<<":
		return a << (b & 63)
	case ">>":
		return int64(uint64(a) >> (b & 63))
	case "&":
		return a & b
	case "|":
		return a | b
	case "^":
		return a ^ b
	case "||":
		return truth(a != 0 || b != 0)
	case "&&":
		return truth(a != 0 && b != 0)
	case "!=":
		return -truth(a != b)
	}
	return -truth(a == b && strings.Contains(operator, "=") || a < b && operator[0] == '<' || a > b && operator[0] == '>')
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func (e *evaluator) primary() int64 {
	if e.depth++; e.depth > maxDepth {
		diag.Fail(e.pos(), "this expression refers to itself, or nests past the limit of %d levels", maxDepth)
	}
	value := e.term()
	e.depth--
	return value
}

func (e *evaluator) term() int64 {
	pos := e.pos()
	switch c := e.peek(); {
	case isDigit(c):
		word := e.word()
		n, err := strconv.ParseUint(word, 0, 64)
		if err != nil {
			diag.Fail(pos, "%s is not a 64-bit integer", word)
		}
		return int64(n)
	case e.accept("-"):
		return -e.primary()
	case e.accept("+"):
		return e.primary()
	case e.accept("~"):
		return ^e.primary()
	case e.accept("!"):
		return truth(e.primary() == 0)
	case e.accept("("):
		value := e.expression()
		e.expect(")")
		return value
	case c != '"' && !isWordByte(c):
		e.unexpected("a number, a register or a name")
	}
	name := e.name()
	switch {
	case e.touches('('):
		return e.call(pos, name)
	case e.touches('@'):
		return e.relocation(name)
	}
	return e.valueOf(name)
}

func (e *evaluator) valueOf(name string) int64 {
	if name == "." {
		e.usesLabel = true
		return e.place
	}
	s := e.p.symbols[name]
	if s == nil {
		if e.undefined == "" {
			e.undefined = name
		}
		return 0
	}
	if s.definition != nil {
		e.resolve(name, s)
	}
	e.usesLabel = e.usesLabel || s.isLabel
	return s.value
}

// resolve evaluates a symbol that was set to an expression with symbols defined later. Until all
// are read it waits, so that no definition is evaluated over and over.
func (e *evaluator) resolve(name string, s *symbol) {
	if e.undefined != "" {
		return
	}
	if !e.p.linking {
		e.undefined = name
		return
	}
	text := *s.definition
	inner := evaluator{scanner: &text, p: e.p, depth: e.depth}
	s.value = inner.expression()
	if e.undefined = inner.undefined; e.undefined == "" {
		s.definition, s.isLabel = nil, inner.usesLabel
	}
}

// relocation reads a suffix such as @rel32@lo+4. The addend counts before the half is taken.
func (e *evaluator) relocation(name string) int64 {
	pos, value := e.pos(), e.valueOf(name)
	e.expect("@")
	kind, half := e.word(), ""
	if e.accept("@") {
		half = e.word()
	}
	e.usesLabel = true
	switch strings.ToLower(kind) {
	case "abs32", "abs64":
	case "rel32", "rel64":
		value -= e.place
	case "gotpcrel", "gotpcrel32":
		if s := e.p.symbols[name]; s != nil && e.p.linking {
			value = e.p.gotEntry(s) - e.place
		} else {
			e.undefined = name // the table follows the constants, so it is made when linking
		}
	default:
		diag.Fail(pos, "unknown relocation @%s", kind)
	}
	for e.peek() == '+' || e.peek() == '-' {
		value += e.primary()
	}
	switch half {
	case "hi":
		return int64(uint32(value >> 32))
	case "lo":
		return int64(uint32(value))
	}
	return value
}

// call evaluates the functions that llc writes in resource counts.
func (e *evaluator) call(pos diag.Pos, name string) int64 {
	e.expect("(")
	args := []int64{e.expression()}
	for e.accept(",") {
		args = append(args, e.expression())
	}
	e.expect(")")
	result := args[0]
	switch {
	case name == "max":
		result = slices.Max(args)
	case name == "or":
		for _, arg := range args {
			result |= arg
		}
	case name == "alignto" && len(args) == 2:
		unit := max(args[1], 1)
		result = (result + unit - 1) / unit * unit
	case name == "totalnumvgprs" && len(args) == 2:
		result = int64(e.p.target().TotalVGPRs(int(args[1]), int(args[0])))
	case name == "extrasgprs" && len(args) == 3:
		t := *e.p.target()
		if t.XNACK = target.Off; args[2] != 0 {
			t.XNACK = target.On
		}
		result = int64(t.ExtraSGPRs(args[0] != 0, args[1] != 0))
	default:
		diag.Fail(pos, "unknown function %s of %d arguments", name, len(args))
	}
	return result
}
