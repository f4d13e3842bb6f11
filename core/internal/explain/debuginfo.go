package explain

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/ir/text"
)

// longestChain bounds a walk along inlinedAt or scope, which malformed input can make circular.
const longestChain = 200

// debugFiles reads debug locations, which the IR keeps as text, and lists the files that they name.
type debugFiles struct {
	sources []Source
	// numbers has each file node's position in sources, counted from 1.
	numbers map[ir.MD]int
}

// locate returns the file and the line of a location, or zeros. Code inlined from a header is put at its call,
// since the file that the user wrote is the one that they look for.
func (d *debugFiles) locate(m *ir.Module, location ir.MD) (source, line int) {
	var chain []ir.MD
	for ; location != 0 && len(chain) < longestChain; location = reference(m, location, "inlinedAt") {
		chain = append(chain, location)
	}
	if len(chain) == 0 {
		return 0, 0
	}
	outermost := fileOf(m, chain[len(chain)-1])
	name := quoted(m, outermost, "filename")
	for _, location := range chain {
		line, _ := strconv.Atoi(field(m.NodeText(location), "line"))
		if line > 0 && name != "" && quoted(m, fileOf(m, location), "filename") == name {
			return d.number(m, outermost), line
		}
	}
	return 0, 0
}

func (d *debugFiles) number(m *ir.Module, file ir.MD) int {
	if d.numbers[file] == 0 {
		if d.numbers == nil {
			d.numbers = map[ir.MD]int{}
		}
		d.sources = append(d.sources, Source{Name: quoted(m, file, "filename"), Text: quoted(m, file, "source")})
		d.numbers[file] = len(d.sources)
	}
	return d.numbers[file]
}

func fileOf(m *ir.Module, node ir.MD) ir.MD {
	for range longestChain {
		if file := reference(m, node, "file"); file != 0 || node == 0 {
			return file
		}
		node = reference(m, node, "scope")
	}
	return 0
}

func reference(m *ir.Module, node ir.MD, name string) ir.MD {
	number, err := strconv.ParseInt(strings.TrimPrefix(field(m.NodeText(node), name), "!"), 10, 64)
	if err != nil || number < 0 {
		return 0
	}
	return m.NumberedNode(number)
}

func quoted(m *ir.Module, node ir.MD, name string) string {
	return text.Unescape(strings.Trim(field(m.NodeText(node), name), `"`))
}

// field returns the spelling of a field of a node such as !DIFile(filename: "a, b"), or "".
func field(node, name string) string {
	_, rest, _ := strings.Cut(node, "(")
	for rest != "" {
		var key string
		key, rest, _ = strings.Cut(rest, ":")
		rest = strings.TrimSpace(rest)
		end := 0
		if strings.HasPrefix(rest, `"`) {
			end = strings.IndexByte(rest[1:], '"') + 2
		}
		length := strings.IndexAny(rest[end:], ",)")
		if length < 0 {
			return ""
		}
		if strings.TrimSpace(key) == name {
			return strings.TrimSpace(rest[:end+length])
		}
		rest = rest[end+length+1:]
	}
	return ""
}
