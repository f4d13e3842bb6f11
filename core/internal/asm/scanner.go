package asm

import (
	"strings"
	"unicode/utf8"

	"github.com/gfxc/gfxc/core/internal/diag"
)

// scanner reads one statement. Its text is the whole input up to the statement's end, so that
// offsets are positions.
type scanner struct {
	text string
	at   int
}

// peek skips blanks and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c != ' ' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *scanner) done() bool {
	s.peek()
	return s.at >= len(s.text)
}

func (s *scanner) pos() diag.Pos {
	s.peek()
	return diag.At(s.at)
}

func (s *scanner) rest() string {
	s.peek()
	return strings.TrimRight(s.text[s.at:], " \t\r")
}

// touches reports whether the very next byte is c, with no blank before it.
func (s *scanner) touches(c byte) bool { return s.at < len(s.text) && s.text[s.at] == c }

func (s *scanner) accept(token string) bool {
	if s.peek(); !strings.HasPrefix(s.text[s.at:], token) {
		return false
	}
	s.at += len(token)
	return true
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.unexpected("'" + token + "'")
	}
}

func (s *scanner) unexpected(want string) {
	if s.done() {
		diag.Fail(s.pos(), "expected %s before the end of the line", want)
	}
	found, _ := utf8.DecodeRuneInString(s.text[s.at:])
	diag.Fail(s.pos(), "expected %s, found %q", want, found)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || isDigit(c) || c == '.' || c == '$'
}

// word returns the identifier or number that comes next, or "".
func (s *scanner) word() string {
	s.peek()
	start := s.at
	for s.at < len(s.text) && isWordByte(s.text[s.at]) {
		s.at++
	}
	return s.text[start:s.at]
}

// name returns the name of a symbol, which may be quoted.
func (s *scanner) name() string {
	if s.peek() == '"' {
		return s.quoted()
	}
	word := s.word()
	if word == "" {
		s.unexpected("a name")
	}
	return word
}

// quoted reads a string with the escapes of C.
func (s *scanner) quoted() string {
	pos := s.pos()
	s.expect(`"`)
	var out []byte
	for s.at < len(s.text) {
		c := s.text[s.at]
		s.at++
		switch {
		case c == '"':
			return string(out)
		case c == '\\' && s.at < len(s.text):
			c = s.escape()
		}
		out = append(out, c)
	}
	diag.Fail(pos, "this string has no closing quote")
	return ""
}

func (s *scanner) escape() (c byte) {
	if at := strings.IndexByte("btnfr", s.text[s.at]); at >= 0 {
		s.at++
		return "\b\t\n\f\r"[at]
	}
	digits, most := "01234567", 3
	if s.touches('x') {
		digits, most = "0123456789abcdef", 2
		s.at++
	} else if !strings.Contains(digits, s.text[s.at:s.at+1]) {
		s.at++
		return s.text[s.at-1]
	}
	for ; most > 0 && s.at < len(s.text); most-- {
		digit := strings.IndexByte(digits, s.text[s.at]|0x20)
		if digit < 0 {
			break
		}
		c = c*byte(len(digits)) + byte(digit)
		s.at++
	}
	return c
}

// bracketed returns what lies between the bracket that comes next and its partner.
func (s *scanner) bracketed() string {
	start, depth := s.at, 0
	for ; s.at < len(s.text); s.at++ {
		switch s.text[s.at] {
		case '(', '[':
			depth++
		case ')', ']':
			if depth--; depth == 0 {
				s.at++
				return s.text[start+1 : s.at-1]
			}
		}
	}
	diag.Fail(diag.At(start), "this bracket is not closed")
	return ""
}

// commentStart returns the offset of a line's comment, or its length.
func commentStart(line string) int {
	quoted := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == ';', c == '#', c == '/' && strings.HasPrefix(line[i:], "//"):
			return i
		}
	}
	return len(line)
}
