package text

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
)

// scanner walks one line of a body. Between calls it stands on a token or at the end.
type scanner struct {
	source    string
	next, end int
}

func (s *scanner) pos() diag.Pos { return diag.At(s.next) }
func (s *scanner) rest() string  { return s.source[s.next:s.end] }
func (s *scanner) done() bool    { return s.next == s.end }

func (s *scanner) fail(format string, args ...any) { diag.Fail(s.pos(), format, args...) }

// peek returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	if s.done() {
		return 0
	}
	return s.source[s.next]
}

// skip passes white space and comments.
func (s *scanner) skip() {
	for {
		switch c := s.peek(); {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			s.next++
		case c == ';':
			s.next = s.end
		case c == '/' && strings.HasPrefix(s.rest(), "/*"):
			length := strings.Index(s.rest(), "*/")
			if length < 0 {
				s.fail("this comment is not closed")
			}
			s.next += length + 2
		default:
			return
		}
	}
}

// accept passes a text if it comes next.
func (s *scanner) accept(text string) bool {
	if !strings.HasPrefix(s.rest(), text) {
		return false
	}
	s.next += len(text)
	s.skip()
	return true
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.fail("expected '%s'", text)
	}
}

// peekWord returns the name that comes next, or "".
func (s *scanner) peekWord() string {
	end := s.next
	for end < s.end && isNameByte(s.source[end]) {
		end++
	}
	return s.source[s.next:end]
}

func (s *scanner) word() string {
	word := s.peekWord()
	s.accept(word)
	return word
}

// acceptWord passes a whole word if it comes next.
func (s *scanner) acceptWord(word string) bool { return s.peekWord() == word && s.accept(word) }

// name passes a word or a quoted string, and returns it as it is spelled.
func (s *scanner) name() string {
	if s.peek() != '"' {
		return s.word()
	}
	start := s.next
	s.passQuoted()
	name := s.source[start:s.next]
	s.skip()
	return name
}

func (s *scanner) passQuoted() {
	length := strings.IndexByte(s.rest()[1:], s.peek())
	if length < 0 {
		s.fail("this quote is not closed")
	}
	s.next += length + 2
}

// integer passes a number of at most 64 bits, signed or not.
func (s *scanner) integer() int64 {
	n, ok := parseInteger(s.peekWord())
	if !ok {
		s.fail("expected an integer of at most 64 bits")
	}
	s.word()
	return n
}

func parseInteger(word string) (int64, bool) {
	if digits, ok := strings.CutPrefix(word, "0x"); ok {
		n, err := strconv.ParseUint(digits, 16, 64)
		return int64(n), err == nil
	}
	if n, err := strconv.ParseInt(word, 10, 64); err == nil {
		return n, true
	}
	n, err := strconv.ParseUint(word, 10, 64)
	return int64(n), err == nil
}

// offset passes an optional "+ 4" or "- 4".
func (s *scanner) offset() int64 {
	if s.accept("+") {
		return s.integer()
	}
	if s.accept("- ") {
		return -s.integer()
	}
	return 0
}

// balanced passes text up to one of some bytes that lies outside brackets and quotes, and returns it.
func (s *scanner) balanced(stops string) string {
	start, depth := s.next, 0
	for !s.done() && (depth > 0 || strings.IndexByte(stops, s.peek()) < 0) && s.peek() != ';' {
		switch s.peek() {
		case '"', '`':
			s.passQuoted()
			continue
		case '(', '<', '[':
			depth++
		case ')', '>', ']':
			if depth--; depth < 0 {
				s.fail("this bracket closes nothing")
			}
		}
		s.next++
	}
	if depth > 0 {
		s.fail("a bracket is not closed")
	}
	text := strings.TrimSpace(s.source[start:s.next])
	s.skip()
	return text
}
