package input

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// dropControls removes carriage returns and a terminal's colour codes.
func (t *Text) dropControls() {
	s := t.Source
	if !containsAny(s, "\r", "\x1b", "^[[", "\u241b") {
		return
	}
	e := edit{Text: t}
	for i := 0; i < len(s); i++ {
		end := i
		switch s[i] {
		case '\r':
			end++
		case '\x1b', '^', "\u241b"[0]:
			end += escapeLength(s[i:])
		}
		if end > i {
			e.replace(i, end, "")
			i = end - 1
		}
	}
	e.finish()
}

// escapeLength returns the length of the terminal sequence that s starts with, or 0. The escape
// character may have been made visible by a pager or an editor.
func escapeLength(s string) int {
	if strings.HasPrefix(s, "\x1b(B") {
		return 3
	}
	for _, start := range [...]string{"\x1b[", "^[[", "\u241b["} {
		if rest, ok := strings.CutPrefix(s, start); ok {
			if rest = strings.TrimLeft(rest, "0123456789;:"); startsWithAny(rest, "m", "K") {
				return len(s) - len(rest) + 1
			}
		}
	}
	return 0
}

var entities = [...]struct{ spelling, plain string }{
	{"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", `"`}, {"&#34;", `"`}, {"&nbsp;", " "},
}

// plainForm returns what a web page or a word processor has replaced by the start of s, and that
// replacement's length, which is 0 if s starts with nothing of the kind.
func plainForm(s string) (plain string, length int) {
	if s[0] == '&' {
		for _, entity := range entities {
			if strings.HasPrefix(s, entity.spelling) {
				return entity.plain, len(entity.spelling)
			}
		}
	}
	switch r, size := utf8.DecodeRuneInString(s); r {
	case '“', '”', '„', '″':
		return `"`, size
	case '‘', '’':
		return "'", size
	case '–', '−', '‑':
		return "-", size
	case '…':
		return "...", size
	case '\u200b', '\u200c', '\u200d', '\u2060', '\ufeff', '\u00ad':
		return "", size
	default:
		if size > 1 && unicode.IsSpace(r) {
			return " ", size
		}
	}
	return "", 0
}

// straightenCharacters undoes typography. Inside plain quotes it leaves all as it is, except that
// no-break spaces go there too once the code itself has had one.
func (t *Text) straightenCharacters() {
	if !containsAny(t.Source, "\xc2", "\xe2", "\xe3\x80\x80", "\ufeff", "&") {
		return
	}
	e := edit{Text: t}
	sawSpace := false
	for offset, line := range lines(t.Source) {
		var inString, opensPlain bool
		for i := 0; i < len(line) && (inString || line[i] != ';'); i++ {
			if line[i] == '"' {
				inString, opensPlain = !inString, true
			}
			if line[i] < utf8.RuneSelf && line[i] != '&' {
				continue
			}
			plain, length := plainForm(line[i:])
			if length == 0 || inString && opensPlain && (plain != " " || !sawSpace) {
				continue
			}
			sawSpace = sawSpace || plain == " "
			if plain == `"` {
				inString, opensPlain = !inString, false
			}
			e.replace(offset+i, offset+i+length, plain)
			i += length - 1
		}
	}
	e.finish()
}
