package emit

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// mapping writes the entries of one YAML mapping, aligned as LLVM aligns them.
type mapping struct {
	*text
	indent string
	// item is set until the first entry is written, if the mapping is an item of a list.
	item bool
}

func (m *mapping) key(name string) {
	if m.item {
		m.str(m.indent[2:], "- ", name, ":")
	} else {
		m.str(m.indent, name, ":")
	}
	m.item = false
}

func (m *mapping) scalarKey(name string) {
	const padding = "                "
	m.key(name)
	m.put(padding[min(len(name), len(padding)-1):])
}

func (m *mapping) int(name string, value int) {
	m.scalarKey(name)
	m.number("", value)
}

func (m *mapping) word(name, value string) {
	m.scalarKey(name)
	m.line(value)
}

// string writes text that came from the user, if there is any.
func (m *mapping) string(name, value string) {
	if value != "" {
		m.word(name, yamlString(value))
	}
}

func (m *mapping) mark(name string, set bool) {
	if set {
		m.word(name, "true")
	}
}

func (m *mapping) open(name string) {
	m.key(name)
	m.char('\n')
}

func (m *mapping) ints(name string, values ...int) {
	m.open(name)
	for _, value := range values {
		m.put(m.indent)
		m.number("  - ", value)
	}
}

// yamlString spells a string so that it stays that string. LLVM's reader takes even a quoted scalar
// for a number or a boolean if it can, so such a one gets a tag.
func yamlString(s string) string {
	_, notFloat := strconv.ParseFloat(s, 64)
	ambiguous := notFloat == nil || s == "" || !isLetter(s[0])
	if len(s) <= len("false") {
		switch strings.ToLower(s) {
		case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
			ambiguous = true
		}
	}
	plain, printable := !ambiguous, true
	for _, c := range []byte(s) {
		plain = plain && (isLetter(c) || isDigit(c) || c == '.')
		printable = printable && c >= ' ' && c <= '~' && c != ';' && c != '"' && c != '\'' && c != '/' && c != '#'
	}
	tag := ""
	if ambiguous {
		tag = "!str "
	}
	switch {
	case plain:
		return s
	case printable:
		return tag + "'" + s + "'"
	}
	// The assembler looks for its own comments and strings in the metadata, so those characters are escaped too.
	out := []byte(tag + `"`)
	for _, r := range s {
		if r < utf8.RuneSelf && (isLetter(byte(r)) || isDigit(byte(r)) || r == ' ' || r == '.') {
			out = append(out, byte(r))
		} else {
			out = append(append(out, `\U`...), strconv.FormatUint(1<<32|uint64(r), 16)[1:]...)
		}
	}
	return string(append(out, '"'))
}
