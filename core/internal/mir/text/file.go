package text

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// File is a MIR text, split into its documents.
type File struct {
	// IR is the embedded module, or "". The rest of the text before it is blanked out, so that a
	// position in IR is the same position in the file.
	IR string
	// Functions start in the order of the text.
	Functions []Document

	source string
	module string
	scopes []string
}

// Document is the text of one function.
type Document struct {
	Name string
	Pos  diag.Pos

	fields []field
	// notes are the comments that start with notePrefix, without it.
	notes []string
}

const notePrefix = "# gfxc "

// field is a top-level key of a document, with all the lines that belong to it.
type field struct {
	key, text string
	offset    int
}

// value returns what follows the key.
func (f field) value() string { return f.text[len(f.key)+1:] }

func (d *Document) field(key string) field {
	for _, f := range d.fields {
		if f.key == key {
			return f
		}
	}
	return field{key: key, text: key + ":"}
}

// OrderAs puts the functions in the order that they have in the IR module, which is the order that llc prints.
func (file *File) OrderAs(m *ir.Module) {
	places := make(map[string]int, len(m.Functions))
	for i, f := range m.Functions {
		places[f.Name] = i
	}
	sorting.Stable(file.Functions, func(a, b Document) int { return places[a.Name] - places[b.Name] })
}

// IsOwn reports whether gfxc printed the file from IR.
func (file *File) IsOwn() bool {
	return len(file.Functions) > 0 && file.Functions[0].isOwn()
}

func (d *Document) isOwn() bool {
	_, ok := d.note("abi")
	return ok
}

// Module returns the embedded IR module without its indentation, as AppendModule takes it.
func (file *File) Module() string {
	var out strings.Builder
	indent := -1
	for line := range strings.Lines(file.module) {
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		if indent < 0 && strings.TrimSpace(line) != "" {
			indent = spaces
		}
		out.WriteString(line[min(spaces, max(indent, 0)):])
	}
	return out.String()
}

// Split finds the documents of a MIR text. It fails with diag.Fail.
func Split(source string) *File {
	s := splitter{file: &File{source: source}}
	for line := range strings.Lines(source) {
		s.line(line)
		s.offset += len(line)
	}
	s.endDocument()
	s.file.scopes = scopeNumbering(s.file.module)
	seen := make(map[string]bool, len(s.file.Functions))
	for _, doc := range s.file.Functions {
		if seen[doc.Name] {
			diag.Fail(doc.Pos, "the machine function '%s' is defined twice", doc.Name)
		}
		seen[doc.Name] = true
	}
	return s.file
}

type splitter struct {
	file   *File
	offset int
	doc    Document
	// moduleStart is where the IR module starts while it is being read, and 0 otherwise.
	moduleStart int
}

func (s *splitter) line(line string) {
	content := strings.TrimSpace(line)
	switch {
	case content == "":
	case content == "..." && line[0] == '.' || strings.HasPrefix(line, "---"):
		s.endDocument()
		if strings.HasPrefix(strings.TrimSpace(content[3:]), "|") {
			if s.file.IR != "" || len(s.file.Functions) > 0 {
				diag.Fail(diag.At(s.offset), "only the first document of a MIR file can hold an IR module")
			}
			s.moduleStart = s.offset + len(line)
		}
	case line[0] == '#' && s.moduleStart != 0:
		s.endDocument()
	case s.moduleStart != 0:
	case content[0] == '#':
		if note, ok := strings.CutPrefix(content, notePrefix); ok {
			s.doc.notes = append(s.doc.notes, note)
		}
	case line[0] == ' ' || line[0] == '\t' || line[0] == '-' || line[0] == ';':
		if len(s.doc.fields) > 0 {
			last := &s.doc.fields[len(s.doc.fields)-1]
			last.text = s.file.source[last.offset : s.offset+len(line)]
		} else if content[0] != ';' {
			diag.Fail(diag.At(s.offset), "expected a field such as 'name:' at the start of the line")
		}
	default:
		s.startField(line)
	}
}

func (s *splitter) startField(line string) {
	key, _, ok := strings.Cut(line, ":")
	if !ok || !isPlainName(key) || strings.Contains(key, ".") {
		diag.Fail(diag.At(s.offset), "expected a field such as 'name:' or 'body:'; the lines of a body must be indented")
	}
	for _, earlier := range s.doc.fields {
		if earlier.key == key {
			diag.Fail(diag.At(s.offset), "the field '%s' appears twice; put '---' between functions", key)
		}
	}
	s.doc.fields = append(s.doc.fields, field{key, line, s.offset})
}

func (s *splitter) endDocument() {
	if s.moduleStart != 0 {
		s.file.module = s.file.source[s.moduleStart:s.offset]
		s.file.IR = blanked(s.file.source[:s.moduleStart]) + s.file.module
		s.moduleStart = 0
	}
	if len(s.doc.fields) > 0 {
		name := s.doc.field("name")
		if s.doc.Name, s.doc.Pos = scalar(name.value()), diag.At(name.offset); s.doc.Name == "" {
			diag.Fail(diag.At(s.doc.fields[0].offset), "the machine function has no 'name:'")
		}
		s.file.Functions = append(s.file.Functions, s.doc)
	}
	s.doc = Document{}
}

// blanked returns white space with the lines of a text.
func blanked(text string) string {
	out := []byte(text)
	for i, c := range out {
		if c != '\n' {
			out[i] = ' '
		}
	}
	return string(out)
}

// scalar returns the YAML scalar at the start of a text.
func scalar(text string) string {
	text = strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(text, "'"):
		end := 1
		for end < len(text) && (text[end] != '\'' || strings.HasPrefix(text[end:], "''")) {
			if text[end] == '\'' {
				end++
			}
			end++
		}
		return strings.ReplaceAll(text[1:end], "''", "'")
	case strings.HasPrefix(text, `"`):
		quoted, _ := strconv.QuotedPrefix(text)
		value, _ := strconv.Unquote(quoted)
		return value
	}
	if end := strings.IndexAny(text, ",}#\n"); end >= 0 {
		text = text[:end]
	}
	return strings.TrimSpace(text)
}

func appendScalar(dst []byte, s string) []byte {
	if isPlainName(s) && s[0] != '-' {
		return append(dst, s...)
	}
	return strconv.AppendQuote(dst, s)
}

// after returns the text that follows the first mention of a key in a mapping, at any depth.
func after(mapping, key string) (string, bool) {
	for {
		i := strings.Index(mapping, key+":")
		if i < 0 {
			return "", false
		}
		whole := i == 0 || !isNameByte(mapping[i-1])
		if mapping = mapping[i+len(key)+1:]; whole {
			return mapping, true
		}
	}
}

// lookup returns the scalar of a key in a mapping, or "".
func lookup(mapping, key string) string {
	rest, _ := after(mapping, key)
	return scalar(rest)
}

func lookupInt(mapping, key string) int {
	n, _ := strconv.ParseInt(lookup(mapping, key), 0, 64)
	return int(n)
}

// entries calls visit with each {...} of a sequence and its position.
func (f field) entries(visit func(entry string, pos diag.Pos)) {
	for start := 0; ; {
		open := strings.IndexByte(f.text[start:], '{')
		if open < 0 {
			return
		}
		start += open
		length := strings.IndexByte(f.text[start:], '}') + 1
		if length == 0 {
			diag.Fail(diag.At(f.offset+start), "this '{' is not closed")
		}
		visit(f.text[start:start+length], diag.At(f.offset+start))
		start += length
	}
}
