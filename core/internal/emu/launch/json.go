package launch

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gfxc/gfxc/core/internal/diag"
)

// reader pulls JSON values from a text one at a time, so that a large buffer needs no tree.
type reader struct {
	text string
	at   int
}

// peek skips white space and returns the next byte, or 0 at the end.
func (r *reader) peek() byte {
	for ; r.at < len(r.text); r.at++ {
		if c := r.text[r.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (r *reader) pos() diag.Pos {
	r.peek()
	return diag.At(r.at)
}

func (r *reader) unexpected(want string) {
	pos := r.pos()
	if r.at == len(r.text) {
		diag.Fail(pos, "the launch is cut short: expected %s", want)
	}
	found, _ := utf8.DecodeRuneInString(r.text[r.at:])
	diag.Fail(pos, "the launch is not valid JSON: expected %s, found %q", want, found)
}

func (r *reader) accept(c byte) bool {
	if r.peek() != c {
		return false
	}
	r.at++
	return true
}

// list reads the items between two brackets.
func (r *reader) list(open, end byte, what string, item func()) {
	if !r.accept(open) {
		r.unexpected(what)
	}
	if r.accept(end) {
		return
	}
	for item(); !r.accept(end); item() {
		if !r.accept(',') {
			r.unexpected("',' or '" + string(end) + "'")
		}
	}
}

func (r *reader) array(item func()) { r.list('[', ']', "an array", item) }

// object calls member for each key, with the reader at the key's value.
func (r *reader) object(member func(key string, pos diag.Pos)) {
	var seen []string
	r.list('{', '}', "an object", func() {
		pos := r.pos()
		key := r.string()
		if slices.Contains(seen, key) {
			diag.Fail(pos, "%q is given twice", key)
		}
		seen = append(seen, key)
		if !r.accept(':') {
			r.unexpected("':'")
		}
		member(key, pos)
	})
}

func (r *reader) string() string {
	if r.peek() != '"' {
		r.unexpected("a string in double quotes")
	}
	start := r.at
	for r.at++; r.at < len(r.text) && r.text[r.at] != '"'; r.at++ {
		if r.text[r.at] == '\\' {
			r.at++
		}
	}
	if r.at >= len(r.text) {
		diag.Fail(diag.At(start), "the launch is cut short: this string has no end")
	}
	r.at++
	text, err := strconv.Unquote(strings.ReplaceAll(r.text[start:r.at], `\/`, "/"))
	if err != nil {
		diag.Fail(diag.At(start), "the launch is not valid JSON: this string has a line break or a bad escape")
	}
	return text
}

// scalar returns the text of a number or a bare word, or the content of a string.
func (r *reader) scalar() string {
	if r.peek() == '"' {
		return r.string()
	}
	start := r.at
	for r.at < len(r.text) && isScalarByte(r.text[r.at]) {
		r.at++
	}
	if r.at == start {
		r.unexpected("a number")
	}
	return r.text[start:r.at]
}

func isScalarByte(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '-' || c == '+' || c == '.'
}

// appendString appends a JSON string.
func appendString(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for _, c := range text {
		if c < ' ' || c == '"' || c == '\\' {
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		} else {
			out = utf8.AppendRune(out, c)
		}
	}
	return append(out, '"')
}
