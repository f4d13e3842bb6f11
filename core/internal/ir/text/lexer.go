package text

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gfxc/gfxc/core/internal/diag"
)

// token is the sort of a token. Punctuation stands for itself.
type token uint8

const (
	tokEnd      token = iota
	tokWord           // a keyword or a type
	tokLabel          // name:
	tokLocal          // %name
	tokGlobal         // @name
	tokComdat         // $name
	tokMetadata       // !name or !12
	tokHash           // #12 or #dbg_value
	tokString         // "text"
	tokInt            // a decimal integer of at most 18 digits
	tokNumber         // any other number
	tokInvalid
)

// unnumbered is the number of a name that is not all digits.
const unnumbered = -1

// lexer holds the current token. A copy of it is a place to come back to.
type lexer struct {
	source string
	// The token is source[start:end].
	start, end int
	tok        token
	// text is a word, a number, or a name or a string without its sigil, quotes and escapes.
	text string
	// number is the value of a tokInt or of a numbered name.
	number int64
}

var nameChars = func() (table [256]bool) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._") {
		table[c] = true
	}
	return table
}()

func isDigit(c byte) bool { return c-'0' < 10 }

func nameEnd(s string, i int) int {
	for i < len(s) && nameChars[s[i]] {
		i++
	}
	return i
}

func lineEnd(s string, i int) int {
	if n := strings.IndexByte(s[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(s)
}

func (l *lexer) pos() diag.Pos { return diag.At(l.start) }

func (l *lexer) byteAt(i int) byte {
	if i < len(l.source) {
		return l.source[i]
	}
	return 0
}

// seek makes the first token from an offset the current one.
func (l *lexer) seek(offset int) {
	l.end = offset
	l.next()
}

func (l *lexer) next() {
	s := l.source
	for i := l.end; i < len(s); i++ {
		c := s[i]
		if c == ' ' {
			continue
		}
		l.start = i
		if c|0x20-'a' < 26 {
			l.word(i)
			return
		}
		switch c {
		case '\n', '\t', '\r', '\f':
			continue
		case ';':
			i = lineEnd(s, i)
			continue
		case '/':
			if i = l.blockCommentEnd(i); i != l.start {
				continue
			}
			l.tok, l.end = tokInvalid, i+1
		case ',', '=', '(', ')', '[', ']', '{', '}', '<', '>', '*', '|', ':', '^':
			l.tok, l.end = token(c), i+1
		case '%':
			l.name(tokLocal, i+1)
		case '@':
			l.name(tokGlobal, i+1)
		case '#':
			l.name(tokHash, i+1)
		case '!':
			if nameChars[l.byteAt(i+1)] || l.byteAt(i+1) == '\\' {
				l.metadataName(i + 1)
			} else {
				l.tok, l.end = '!', i+1
			}
		case '$':
			if l.name(tokComdat, i+1); l.byteAt(l.end) == ':' {
				l.word(i)
			}
		case '"':
			l.tok, l.number = tokString, unnumbered
			l.quoted(i)
			l.labelIfColon()
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '-', '+':
			l.numeral(i)
		case '.', '_':
			l.word(i)
		default:
			_, size := utf8.DecodeRuneInString(s[i:])
			l.tok, l.end = tokInvalid, i+size
		}
		return
	}
	l.tok, l.start, l.end = tokEnd, len(s), len(s)
}

// blockCommentEnd returns the offset of the last byte of a /* comment */ at i, or i if there is none.
func (l *lexer) blockCommentEnd(i int) int {
	if l.byteAt(i+1) != '*' {
		return i
	}
	if n := strings.Index(l.source[i+2:], "*/"); n >= 0 {
		return i + n + 3
	}
	return len(l.source)
}

func (l *lexer) word(i int) {
	l.end = nameEnd(l.source, i+1)
	l.tok, l.text, l.number = tokWord, l.source[i:l.end], unnumbered
	l.labelIfColon()
}

func (l *lexer) labelIfColon() {
	if l.byteAt(l.end) == ':' {
		l.tok = tokLabel
		l.end++
	}
}

// digits reads at most 18 digits, which cannot overflow.
func (l *lexer) digits(i int) (value int64, end int) {
	s := l.source[:min(i+18, len(l.source))]
	for ; i < len(s) && isDigit(s[i]); i++ {
		value = value*10 + int64(s[i]-'0')
	}
	return value, i
}

func (l *lexer) name(tok token, i int) {
	number, afterDigits := l.digits(i)
	end := nameEnd(l.source, afterDigits)
	if end != afterDigits || end == i {
		number = unnumbered
	}
	l.tok, l.text, l.number, l.end = tok, l.source[i:end], number, end
	if end == i {
		if l.byteAt(i) == '"' {
			l.quoted(i)
		} else {
			l.tok = tokInvalid
		}
	}
}

func (l *lexer) metadataName(i int) {
	l.name(tokMetadata, i)
	for l.byteAt(l.end) == '\\' {
		l.end = nameEnd(l.source, l.end+1)
		l.tok, l.text, l.number = tokMetadata, l.source[i:l.end], unnumbered
	}
}

func (l *lexer) quoted(i int) {
	n := strings.IndexByte(l.source[i+1:], '"')
	if n < 0 {
		l.tok, l.end = tokInvalid, len(l.source)
		return
	}
	l.text, l.end = Unescape(l.source[i+1:i+1+n]), i+n+2
}

// Unescape replaces the escapes of a string's contents, which are \\ and a backslash with two hex digits.
func Unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) && hexValue(s[i+1])|hexValue(s[i+2]) < 16 {
			c = hexValue(s[i+1])<<4 | hexValue(s[i+2])
			i += 2
		}
		out = append(out, c)
	}
	return string(out)
}

// hexValue returns a hex digit's value, and 16 for any other byte.
func hexValue(c byte) byte {
	switch {
	case isDigit(c):
		return c - '0'
	case c|0x20-'a' < 6:
		return c | 0x20 - 'a' + 10
	}
	return 16
}

func (l *lexer) numeral(i int) {
	s, first := l.source, i
	if !isDigit(s[i]) {
		first++
	}
	number, afterDigits := l.digits(first)
	end := nameEnd(s, afterDigits)
	l.tok = tokInt
	if end != afterDigits || end == first {
		l.tok, number = tokNumber, unnumbered
		if l.byteAt(end) == '+' {
			end = nameEnd(s, end+1)
		}
	} else if s[i] == '-' {
		number = -number
	}
	l.text, l.number, l.end = s[i:end], number, end
	l.labelIfColon()
}

// peek returns the first byte after the token that is not white space.
func (l *lexer) peek() byte {
	i := l.end
	for i < len(l.source) && l.source[i] <= ' ' {
		i++
	}
	return l.byteAt(i)
}

// startsLine reports whether only blanks come before the token on its line.
func (l *lexer) startsLine() bool {
	i := l.start
	for i > 0 && (l.source[i-1] == ' ' || l.source[i-1] == '\t') {
		i--
	}
	return i == 0 || l.source[i-1] == '\n'
}

func (l *lexer) is(word string) bool { return l.tok == tokWord && l.text == word }

func (l *lexer) accept(tok token) bool {
	if l.tok != tok {
		return false
	}
	l.next()
	return true
}

func (l *lexer) acceptWord(word string) bool {
	if !l.is(word) {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expect(tok token) {
	if l.tok != tok {
		l.unexpected("'" + string(rune(tok)) + "'")
	}
	l.next()
}

func (l *lexer) expectWord(word string) {
	if !l.acceptWord(word) {
		l.unexpected("'" + word + "'")
	}
}

func (l *lexer) expectString() string {
	if l.tok != tokString {
		l.unexpected("a string")
	}
	text := l.text
	l.next()
	return text
}

func (l *lexer) unsigned() uint64 {
	value := uint64(l.number)
	if l.tok != tokInt || l.number < 0 {
		var err error
		if value, err = strconv.ParseUint(l.text, 10, 64); l.tok != tokNumber || err != nil {
			l.unexpected("an unsigned number")
		}
	}
	l.next()
	return value
}

// skipParentheses passes over the current token, which is '(', and all up to its partner. It returns
// the offset after that.
func (l *lexer) skipParentheses() int {
	if l.tok != '(' {
		l.unexpected("'('")
	}
	s, depth := l.source, 0
	for i := l.start; i < len(s); i++ {
		switch s[i] {
		case '(':
			depth++
		case '"':
			n := strings.IndexByte(s[i+1:], '"')
			if n < 0 {
				n = len(s)
			}
			i += n + 1
		case ')':
			if depth--; depth == 0 {
				l.seek(i + 1)
				return i + 1
			}
		}
	}
	open := l.pos()
	l.seek(len(s))
	panic(diag.Errorf(open, "this '(' is never closed: "+cutShort))
}

const cutShort = "the text seems to be cut short; copy it again up to its end"

// lastPos returns the position just after the last character that is not white space.
func (l *lexer) lastPos() diag.Pos { return diag.At(len(strings.TrimRight(l.source, " \t\r\n"))) }

func (l *lexer) unexpected(wanted string) {
	spelling := l.source[l.start:l.end]
	switch {
	case l.tok == tokEnd:
		diag.Fail(l.lastPos(), "expected %s: "+cutShort, wanted)
	case l.tok == tokInvalid && strings.Contains(spelling, `"`):
		diag.Fail(l.pos(), "this string is never closed: "+cutShort)
	case l.tok == tokInvalid && spelling[0] >= utf8.RuneSelf:
		diag.Fail(l.pos(), "the character %s can only be in a comment, a string or a quoted name", quote(spelling))
	case l.is("..."):
		diag.Fail(l.pos(), "expected %s, found '...': part of the text seems to be left out; paste all of it", wanted)
	}
	diag.Fail(l.pos(), "expected %s, found %s", wanted, quote(spelling))
}

// quote spells a piece of the text for a message.
func quote(s string) string {
	const longest = 60
	if len(s) > longest {
		s = strings.ToValidUTF8(s[:longest], "") + "..."
	}
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' {
			return strconv.QuoteToASCII(s)
		}
	}
	return "'" + s + "'"
}
