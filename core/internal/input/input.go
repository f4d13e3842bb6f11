// Package input is the one door through which text reaches the compiler. It takes text as people save
// and paste it, and gives clean text, what sort of text that is, and a way back to the positions in what
// they pasted.
//
// Cleaning is a series of small edits, each of which first checks cheaply whether it applies, so a clean
// file is not copied. No edit adds or removes a line: a line that is left out becomes empty. Line numbers
// are therefore the same on both sides, and only columns need mapping.
package input

import (
	"iter"
	"sort"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gfxc/gfxc/core/internal/diag"
)

// MaxBytes is the limit on the size of the input.
const MaxBytes = 40 << 20

// Text is input that has been cleaned.
type Text struct {
	// Source is the clean text. All positions in messages point into it.
	Source string
	Kind   Kind

	pasted, clean *diag.Lines
	// edits has the shifts of each edit, the earliest first.
	edits [][]shift
	// notes wait for the last edit. They are tied to lines, which no edit moves.
	notes []lineNote
	// evidence is the offset of the line that showed the kind.
	evidence int
}

// shift says that from an offset on, the text continues at another offset of the text before the edit.
type shift struct{ after, before int32 }

type lineNote struct {
	line int
	text string
}

// Decode returns the characters of a file, which may start with the mark of UTF-8 or UTF-16.
func Decode(file string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), file)
	return text
}

// Read cleans a text. Of a bundle of modules it takes the one for cpu, which may be empty. It adds notes
// on what it left out to messages, and an error if the text is too large.
func Read(pasted, cpu string, messages *diag.List) *Text {
	if len(pasted) > MaxBytes {
		messages.Add(diag.Error, 0, "the input has %d bytes, past the limit of %d; cut out the functions of interest with llvm-extract",
			len(pasted), MaxBytes)
		return &Text{pasted: diag.NewLines("")}
	}
	t := &Text{Source: Decode(pasted)}
	if !strings.Contains(t.Source, "\n") {
		t.Source = strings.ReplaceAll(t.Source, "\r", "\n")
	}
	t.pasted = diag.NewLines(t.Source)
	if t.Kind = binaryKind(t.Source); t.Kind != IR {
		return t
	}
	t.dropControls()
	t.straightenCharacters()
	t.dropMargins()
	t.chooseFence()
	t.dropMargins()
	t.chooseDumps()
	t.chooseFromBundle(cpu)
	t.dropPrompt()
	if t.Kind, t.evidence = classify(t.Source); t.Kind == MIR {
		t.dedent()
	}
	for _, note := range t.notes {
		messages.Add(diag.Note, diag.At(lineOffset(t.Source, note.line)), "%s", note.text)
	}
	return t
}

func lineOffset(s string, line int) (offset int) {
	for range line {
		offset += strings.IndexByte(s[offset:], '\n') + 1
	}
	return offset
}

// note records a note about the first line of a section.
func (t *Text) note(s section, text string) {
	t.notes = append(t.notes, lineNote{strings.Count(t.Source[:min(s.start+1, len(t.Source))], "\n"), text})
}

// Line returns the line of a position in Source, which no edit has moved, or 0 for no position.
func (t *Text) Line(pos diag.Pos) int {
	if t.clean == nil {
		t.clean = diag.NewLines(t.Source)
	}
	return t.clean.Line(pos)
}

// Locate returns the line and the column in the pasted text, both counted from 1, of a position in
// Source. Both are 0 for no position.
func (t *Text) Locate(pos diag.Pos) (line, column int) {
	if pos == 0 {
		return 0, 0
	}
	offset := int32(min(pos.Offset(), len(t.Source)))
	for i := len(t.edits) - 1; i >= 0; i-- {
		shifts := t.edits[i]
		if n := sort.Search(len(shifts), func(j int) bool { return shifts[j].after > offset }); n > 0 {
			offset += shifts[n-1].before - shifts[n-1].after
		}
	}
	line, column, _ = t.pasted.Locate(diag.At(int(offset)))
	return line, column
}

// edit builds the next version of a text from replacements in order of position.
type edit struct {
	*Text
	out    strings.Builder
	copied int
	shifts []shift
}

func (e *edit) replace(start, end int, with string) {
	if e.shifts == nil {
		e.out.Grow(len(e.Source))
	}
	e.out.WriteString(e.Source[e.copied:start])
	e.out.WriteString(with)
	e.copied = end
	e.shifts = append(e.shifts, shift{int32(e.out.Len()), int32(end)})
}

// blank empties the lines of a range.
func (e *edit) blank(start, end int) {
	if start < end {
		e.replace(start, end, strings.Repeat("\n", strings.Count(e.Source[start:end], "\n")))
	}
}

func (e *edit) finish() {
	if e.shifts != nil {
		e.out.WriteString(e.Source[e.copied:])
		e.Source, e.edits = e.out.String(), append(e.edits, e.shifts)
	}
}

// lines yields the offset and the text, without its end, of each line.
func lines(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset := 0
		for line := range strings.Lines(s) {
			if !yield(offset, strings.TrimSuffix(line, "\n")) {
				return
			}
			offset += len(line)
		}
	}
}

func trimBlanks(s string) string { return strings.TrimLeft(s, " \t") }

func startsWithAny(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}
