package emit

import (
	"bytes"
	"strconv"
	"strings"
)

// text is assembly being written. Its methods have hundreds of callers, and inlining them would bloat the download.
type text struct{ buf []byte }

//go:noinline
func (w *text) str(parts ...string) {
	for _, part := range parts {
		w.buf = append(w.buf, part...)
	}
}

//go:noinline
func (w *text) put(s string) { w.buf = append(w.buf, s...) }
func (w *text) char(c byte)  { w.buf = append(w.buf, c) }

func (w *text) dec(n int64) {
	switch {
	case uint64(n) < 10:
		w.buf = append(w.buf, byte('0'+n))
	case uint64(n) < 100:
		w.buf = append(w.buf, byte('0'+n/10), byte('0'+n%10))
	default:
		w.buf = strconv.AppendInt(w.buf, n, 10)
	}
}

//go:noinline
func (w *text) hex(n uint64) { w.buf = strconv.AppendUint(append(w.buf, "0x"...), n, 16) }

func (w *text) signedHex(n int64) {
	if n < 0 {
		w.char('-')
		n = -n
	}
	w.hex(uint64(n))
}

// line writes the parts and ends the line.
//
//go:noinline
func (w *text) line(parts ...string) {
	w.str(parts...)
	w.char('\n')
}

// number writes a line that ends in a number.
//
//go:noinline
func (w *text) number(prefix string, n int) {
	w.put(prefix)
	w.dec(int64(n))
	w.char('\n')
}

func (w *text) always(name string, value int64) {
	w.put(name)
	w.dec(value)
}

func (w *text) nonzero(name string, value int64) {
	if value != 0 {
		w.always(name, value)
	}
}

func (w *text) flag(name string, set bool) {
	if set {
		w.put(name)
	}
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// Comments start this far after a label, and after the last tab of a directive.
const labelWidth, directiveWidth = 40, 32

// comment ends the line with a comment in llc's column. A line break in it would start code, so
// control characters become spaces.
func (w *text) comment(parts ...string) {
	start, width := bytes.LastIndexAny(w.buf, "\t\n")+1, labelWidth
	if start > 0 && w.buf[start-1] == '\t' {
		width = directiveWidth
	}
	for range max(width-(len(w.buf)-start), 1) {
		w.char(' ')
	}
	w.put("; ")
	start = len(w.buf)
	w.str(parts...)
	for i, c := range w.buf[start:] {
		w.buf[start+i] = max(c, ' ')
	}
	w.char('\n')
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

// quoted returns a symbol as the assembler reads it. Names that could be taken for anything else,
// a register included, are in quotes.
func quoted(name string) string {
	plain := name != "" && name != "." && !isDigit(name[0]) && name[0] != '$'
	for i := 0; plain && i < len(name); i++ {
		c := name[i]
		plain = isLetter(c) || isDigit(c) || c == '.' || c == '$'
	}
	if plain && !looksLikeRegister(name) {
		return name
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\x00", `\0`).Replace(name) + `"`
}

func looksLikeRegister(name string) bool {
	switch stem := strings.TrimRight(name, "0123456789"); stem {
	case "v", "s", "a", "acc", "ttmp", "m":
		return stem != name
	case "vcc", "vcc_lo", "vcc_hi", "exec", "exec_lo", "exec_hi", "scc", "null", "off", "flat_scratch", "pc":
		return true
	}
	return false
}

// ascii writes bytes as a string of the assembler.
func (w *text) ascii(s string) {
	w.char('"')
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\':
			w.buf = append(w.buf, '\\', c)
		case c == '\n':
			w.put(`\n`)
		case c < ' ' || c > '~':
			w.buf = append(w.buf, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		default:
			w.char(c)
		}
	}
	w.char('"')
}
