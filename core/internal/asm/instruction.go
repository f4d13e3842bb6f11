package asm

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
)

var specialRegisters = [...]struct {
	name  string
	reg   Reg
	count int
}{
	{"vcc", VCC, 2}, {"vcc_lo", VCC, 1}, {"vcc_hi", VCC + 1, 1},
	{"exec", Exec, 2}, {"exec_lo", Exec, 1}, {"exec_hi", Exec + 1, 1},
	{"m0", M0, 1}, {"null", Null, 1}, {"src_scc", SCC, 1}, {"scc", SCC, 1},
	{"flat_scratch", FlatScratch, 2}, {"flat_scratch_lo", FlatScratch, 1}, {"flat_scratch_hi", FlatScratch + 1, 1},
	{"xnack_mask", XNACKMask, 2}, {"xnack_mask_lo", XNACKMask, 1}, {"xnack_mask_hi", XNACKMask + 1, 1},
	{"src_shared_base", SharedBase, 1}, {"src_shared_limit", SharedLimit, 1},
	{"src_private_base", PrivateBase, 1}, {"src_private_limit", PrivateEnd, 1},
}

// flagWords are the modifiers that have no value.
const flagWords = " glc slc dlc sc0 sc1 nt nv lds gds tfe lwe offen idxen addr64 clamp done vm compr row_en" +
	" row_mirror row_half_mirror "

func (p *parser) instruction(pos diag.Pos, mnemonic string, s *scanner) {
	if p.section != code {
		diag.Fail(pos, "%s is outside a code section; put .text before it", mnemonic)
	}
	p.Insts = append(p.Insts, Inst{Address: p.address})
	index := len(p.Insts) - 1
	in := &p.Insts[index]
	text := strings.TrimRight(s.text[pos.Offset():], " \t\r")
	in.Pos, in.Text, in.Mnemonic = pos, text, mnemonic
	size := p.arguments(in, index, s)
	if s.accept("::") {
		in.Dual = &Inst{Pos: s.pos(), Text: text, Mnemonic: s.name()}
		size = max(size, p.arguments(in.Dual, index, s))
	}
	if !s.done() {
		s.unexpected("the end of the instruction")
	}
	in.Size = size
	p.address += uint64(size)
}

// arguments reads what follows a mnemonic, and returns the size of the instruction.
func (p *parser) arguments(in *Inst, index int, s *scanner) (size int) {
	op := p.opcodeOf(in.Mnemonic)
	if in.Opcode = op.name; op.problem != "" {
		p.Insts[index].Problem = diag.Errorf(in.Pos, "%s", op.problem)
		s.at = len(s.text)
		return op.size
	}
	const longest = 32 // of any instruction's lists, so that appending never moves one
	if cap(p.operands)-len(p.operands) < longest {
		p.operands = make([]Operand, 0, 32*longest)
	}
	if cap(p.modifiers)-len(p.modifiers) < longest {
		p.modifiers = make([]Modifier, 0, 16*longest)
	}
	operands, modifiers := len(p.operands), len(p.modifiers)
	if in.Opcode == "exp" {
		p.modifiers = append(p.modifiers, Modifier{"target", s.name()})
		s.accept(",")
	}
	size = op.size
	for count := 1; !s.done() && s.peek() != ':'; count++ {
		if count == longest {
			diag.Fail(s.pos(), "%s has too many operands", in.Mnemonic)
		}
		if !p.modifier(s) {
			p.operands = append(p.operands, Operand{})
			o := &p.operands[len(p.operands)-1]
			if p.operand(o, index, s); op.takesLiteral && o.IsLiteral() {
				size = op.size + 4
			}
		} else if !s.accept("&") {
			s.accept("|")
		}
		s.accept(",")
	}
	in.Operands, in.Modifiers = slices.Clip(p.operands[operands:]), slices.Clip(p.modifiers[modifiers:])
	return size
}

// IsLiteral reports whether the operand is a constant that needs a word of its own.
func (o Operand) IsLiteral() bool {
	return o.Kind == Address || o.Kind == Integer && (int32(o.Value) < -16 || int32(o.Value) > 64)
}

// modifier reads a modifier if one comes next.
func (p *parser) modifier(s *scanner) bool {
	start := *s
	m := Modifier{Name: s.word()}
	switch {
	case m.Name == "" || isDigit(m.Name[0]):
	case s.touches(':') && !strings.HasPrefix(s.text[s.at:], "::"):
		s.at++
		m.Text = modifierValue(s)
		p.modifiers = append(p.modifiers, m)
		return true
	case s.touches('(') && !strings.Contains(" abs neg sext lit max or ", " "+m.Name+" "):
		m.Text = s.bracketed()
		p.modifiers = append(p.modifiers, m)
		return true
	case len(m.Name) > 1 && !isDigit(m.Name[1]) && strings.Contains(flagWords, " "+m.Name+" "):
		p.modifiers = append(p.modifiers, m)
		return true
	}
	*s = start
	return false
}

func modifierValue(s *scanner) string {
	if s.peek() == '[' {
		return s.bracketed()
	}
	start := s.at
	s.accept("-")
	if s.word(); s.touches('(') {
		s.bracketed()
	}
	return s.text[start:s.at]
}

// operand reads a register or a constant, with the modifiers that wrap it.
func (p *parser) operand(o *Operand, index int, s *scanner) {
	start := *s
	if o.Neg = s.accept("-"); o.Neg && isDigit(s.peek()) {
		*s, o.Neg = start, false
	}
	closers := ""
	for again := true; again && len(closers) < 4; {
		switch {
		case s.accept("neg("):
			o.Neg, closers = true, ")"+closers
		case s.accept("abs("):
			o.Abs, closers = true, ")"+closers
		case s.accept("sext("):
			o.Sext, closers = true, ")"+closers
		case s.accept("lit("):
			closers = ")" + closers
		case s.accept("|"):
			o.Abs, closers = true, "|"+closers
		default:
			again = false
		}
	}
	switch {
	case p.register(o, s), readReal(o, s):
	case closers != "":
		e := evaluator{scanner: s, p: p}
		o.Kind, o.Value = Integer, e.primary()
	default:
		*s, o.Neg = start, false
		p.integerOperand(o, index, s)
	}
	for i := range len(closers) {
		s.expect(closers[i : i+1])
	}
}

func (p *parser) integerOperand(o *Operand, index int, s *scanner) {
	pos, start := s.pos(), *s
	place := int64(p.address) + 4 // a literal follows the first word of a scalar instruction
	e := evaluator{scanner: s, p: p, place: place}
	if o.Kind, o.Value = Integer, e.expression(); !e.usesLabel && e.undefined == "" {
		return
	}
	o.Kind = Address
	p.fixups = append(p.fixups, fixup{start, place, func(e *evaluator, value int64) {
		if o.Value = value; e.undefined != "" {
			p.Insts[index].Problem = diag.Errorf(pos, "%s is not defined in this module", e.undefined)
		}
	}})
}

func readReal(o *Operand, s *scanner) bool {
	start := *s
	s.accept("-")
	word := s.word()
	if word != "" && isDigit(word[0]) && strings.Contains(word, ".") {
		if word[len(word)-1]|0x20 == 'e' && (s.accept("-") || s.accept("+")) {
			s.word()
		}
		if x, err := strconv.ParseFloat(strings.TrimSpace(s.text[start.at:s.at]), 64); err == nil {
			o.Kind, o.Value = Real, int64(math.Float64bits(x))
			return true
		}
	}
	*s = start
	return false
}

// register reads a register, a tuple or "off" if one comes next.
func (p *parser) register(o *Operand, s *scanner) bool {
	start, pos := *s, s.pos()
	word := s.word()
	if s.touches('@') { // a symbol may be named like a register
		*s = start
		return false
	}
	if word == "off" {
		return true
	}
	prefix := word
	if at := strings.IndexAny(word, "0123456789"); at >= 0 {
		prefix = word[:at]
	}
	base, size := registerFile(prefix)
	digits, half, _ := strings.Cut(word[len(prefix):], ".")
	number, err := strconv.ParseUint(digits, 10, 16)
	first, last := int64(number), int64(number)
	switch {
	case size > 0 && word == prefix && s.touches('['):
		s.at++
		first = p.constant(s)
		if last = first; s.accept(":") {
			last = p.constant(s)
		}
		s.expect("]")
	case size > 0 && err == nil && (half == "" || half == "l" || half == "h"):
		o.High = half == "h"
	default:
		for _, special := range specialRegisters {
			if special.name == word {
				o.Kind, o.Reg, o.Count = Register, special.reg, uint8(special.count)
				return true
			}
		}
		*s = start
		return false
	}
	if first < 0 || last < first || last >= size || last-first >= 32 {
		diag.Fail(pos, "there is no register %s", s.text[pos.Offset():s.at])
	}
	o.Kind, o.Reg, o.Count = Register, base+Reg(first), uint8(last-first+1)
	return true
}

func registerFile(prefix string) (base Reg, size int64) {
	switch prefix {
	case "s":
		return 0, int64(VCC)
	case "ttmp":
		return TTMP, 16
	case "v":
		return V0, 256
	case "a", "acc":
		return A0, 256
	}
	return 0, 0
}
