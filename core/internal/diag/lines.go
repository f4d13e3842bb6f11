package diag

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Lines turns positions into lines and columns. Its index is built on first use.
type Lines struct {
	text   string
	starts []int
}

// NewLines returns the line index of a text.
func NewLines(text string) *Lines { return &Lines{text: text} }

// Line returns the line of a position, counted from 1, or 0 for no position.
func (l *Lines) Line(p Pos) int {
	if p == 0 {
		return 0
	}
	if l.starts == nil {
		l.starts = append(make([]int, 0, strings.Count(l.text, "\n")+1), 0)
		for line := range strings.Lines(l.text) {
			if strings.HasSuffix(line, "\n") {
				l.starts = append(l.starts, l.starts[len(l.starts)-1]+len(line))
			}
		}
	}
	return sort.SearchInts(l.starts, p.Offset()+1)
}

// Locate returns the line and the column in characters, both counted from 1, and the line's text.
func (l *Lines) Locate(p Pos) (line, column int, text string) {
	if p == 0 {
		return 0, 0, ""
	}
	line = l.Line(p)
	start := l.starts[line-1]
	text, _, _ = strings.Cut(l.text[start:], "\n")
	column = utf8.RuneCountInString(l.text[start:min(p.Offset(), len(l.text))]) + 1
	return line, column, strings.TrimSuffix(text, "\r")
}
