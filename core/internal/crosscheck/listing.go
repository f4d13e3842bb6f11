package crosscheck

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// listing is a module as lines of text, which is all that shrinking needs to edit one.
type listing struct {
	// others are the lines outside functions.
	others    []string
	functions []*function
}

type function struct {
	name, header string
	blocks       []*block
	// counts holds the uses of each name, or is nil after an edit.
	counts map[string]int
}

type block struct {
	name         string
	instructions []*instruction
}

type instruction struct {
	function *function
	// name is that of the result, with its "%". An instruction is deleted by emptying its text.
	name, text string
}

var (
	symbolName = regexp.MustCompile(`@[\w.]+`)
	phiEdge    = regexp.MustCompile(`\[ (.+?), %([\w.]+) \]`)
)

func readListing(source string) *listing {
	l := &listing{}
	var f *function
	for line := range strings.Lines(source) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == ';':
		case strings.HasPrefix(line, "define "):
			f = &function{name: symbolName.FindString(line), header: line}
			l.functions = append(l.functions, f)
		case f == nil:
			l.others = append(l.others, line)
		case line == "}":
			f = nil
		case strings.HasSuffix(line, ":"):
			f.blocks = append(f.blocks, &block{name: strings.TrimSuffix(line, ":")})
		default:
			in, b := &instruction{function: f, text: line}, f.blocks[len(f.blocks)-1]
			if line[0] == '%' {
				in.name, in.text, _ = strings.Cut(line, " = ")
			}
			b.instructions = append(b.instructions, in)
		}
	}
	return l
}

func (l *listing) String() string {
	var out strings.Builder
	out.WriteString(strings.Join(l.others, "\n") + "\n")
	for _, f := range l.functions {
		out.WriteString("\n" + f.header + "\n")
		for _, b := range f.blocks {
			out.WriteString(b.name + ":\n")
			for _, in := range b.instructions {
				out.WriteString("  ")
				if in.name != "" {
					out.WriteString(in.name + " = ")
				}
				out.WriteString(in.text + "\n")
			}
		}
		out.WriteString("}\n")
	}
	return out.String()
}

func (l *listing) instructions() (all []*instruction) {
	for _, f := range l.functions {
		all = append(all, f.instructions()...)
	}
	return all
}

func (f *function) instructions() (all []*instruction) {
	for _, b := range f.blocks {
		all = append(all, b.instructions...)
	}
	return all
}

// localNames yields the start and the end of each name in a text that begins with "%".
func localNames(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start, c := range []byte(text) {
			if c == '%' && !yield(start, start+strings.IndexAny(text[start:]+" ", " ,()")) {
				return
			}
		}
	}
}

func (in *instruction) operands() (names []string) {
	for start, end := range localNames(in.text) {
		names = append(names, in.text[start:end])
	}
	return names
}

func (in *instruction) targets() (labels []string) {
	for start, end := range localNames(in.text) {
		if strings.HasSuffix(in.text[:start], "label ") {
			labels = append(labels, in.text[start+1:end])
		}
	}
	return labels
}

func (in *instruction) isPhi() bool { return strings.HasPrefix(in.text, "phi ") }

func (in *instruction) hasEffect() bool {
	switch opcode, _, _ := strings.Cut(in.text, " "); opcode {
	case "store", "fence", "atomicrmw", "cmpxchg":
		return true
	case "call", "tail":
		return in.name == "" || !strings.Contains(in.text, "@llvm.") || strings.Contains(in.text, ".atomic.")
	}
	return false
}

func (f *function) uses(name string) int {
	if f.counts == nil {
		f.counts = map[string]int{}
		for _, in := range f.instructions() {
			for _, operand := range in.operands() {
				f.counts[operand]++
			}
		}
	}
	return f.counts[name]
}

func (f *function) replace(name, with string) {
	for _, in := range f.instructions() {
		if !strings.Contains(in.text, name) {
			continue
		}
		var out strings.Builder
		done := 0
		for start, end := range localNames(in.text) {
			if in.text[start:end] == name {
				out.WriteString(in.text[done:start] + with)
				done = end
			}
		}
		in.text = out.String() + in.text[done:]
	}
	f.counts = nil
}

// tidy removes what edits have left unreachable or unused.
func (l *listing) tidy() *listing {
	for _, f := range l.functions {
		f.mergeBlocks(f.pruneBlocks())
		f.removeDead()
	}
	named := map[string]bool{}
	for _, in := range l.instructions() {
		if strings.Contains(in.text, "@") {
			for _, name := range symbolName.FindAllString(in.text, -1) {
				named[name] = true
			}
		}
	}
	for _, line := range slices.Backward(l.others) {
		// An initializer may name earlier variables.
		if names := symbolName.FindAllString(line, -1); len(names) > 1 && named[names[0]] {
			for _, name := range names {
				named[name] = true
			}
		}
	}
	l.functions = slices.DeleteFunc(l.functions, func(f *function) bool {
		return !named[f.name] && !strings.Contains(f.header, "amdgpu_kernel")
	})
	l.others = slices.DeleteFunc(l.others, func(line string) bool {
		name := symbolName.FindString(line)
		return name != "" && !named[name]
	})
	return l
}

func (b *block) successors() []string { return b.instructions[len(b.instructions)-1].targets() }

// pruneBlocks removes unreachable blocks and the phis' entries for lost edges. It returns each block's
// predecessors, one for each edge.
func (f *function) pruneBlocks() map[string][]string {
	predecessors := map[string][]string{f.blocks[0].name: nil}
	for work := []*block{f.blocks[0]}; len(work) > 0; work = work[1:] {
		for _, name := range work[0].successors() {
			if _, seen := predecessors[name]; !seen {
				work = append(work, f.block(name))
			}
			predecessors[name] = append(predecessors[name], work[0].name)
		}
	}
	f.blocks = slices.DeleteFunc(f.blocks, func(b *block) bool { return b != f.blocks[0] && predecessors[b.name] == nil })
	for _, b := range f.blocks {
		for _, in := range b.instructions {
			if in.isPhi() {
				in.keepEdges(slices.Clone(predecessors[b.name]))
			}
		}
	}
	return predecessors
}

func (f *function) block(name string) *block {
	return f.blocks[slices.IndexFunc(f.blocks, func(b *block) bool { return b.name == name })]
}

// keepEdges keeps a phi's entries for some edges, and replaces a phi that is left with one.
func (in *instruction) keepEdges(from []string) {
	if len(from) > 1 && len(from) == strings.Count(in.text, "[ ") {
		return
	}
	var kept []string
	var value string
	for _, entry := range phiEdge.FindAllStringSubmatch(in.text, -1) {
		if i := slices.Index(from, entry[2]); i >= 0 {
			from, kept, value = slices.Delete(from, i, i+1), append(kept, entry[0]), entry[1]
		}
	}
	in.text = in.text[:strings.Index(in.text, "[ ")] + strings.Join(kept, ", ")
	if len(kept) == 1 {
		in.text = ""
		in.function.replace(in.name, value)
	}
}

// mergeBlocks joins each block to the next in the text, if that is the only way between them.
func (f *function) mergeBlocks(predecessors map[string][]string) {
	for i := len(f.blocks) - 1; i > 0; i-- {
		first, second := f.blocks[i-1], f.blocks[i]
		if len(predecessors[second.name]) == 1 && slices.Equal(first.successors(), []string{second.name}) {
			first.instructions = append(first.instructions[:len(first.instructions)-1], second.instructions...)
			f.blocks = slices.Delete(f.blocks, i, i+1)
			f.replace("%"+second.name, "%"+first.name)
		}
	}
}

func (f *function) removeDead() {
	definitions, live := map[string]*instruction{}, map[*instruction]bool{}
	var work []*instruction
	for _, in := range f.instructions() {
		if definitions[in.name] = in; in.text != "" && (in.name == "" || in.hasEffect()) {
			work, live[in] = append(work, in), true
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for _, name := range work[0].operands() {
			if in := definitions[name]; in != nil && !live[in] {
				work, live[in] = append(work, in), true
			}
		}
	}
	for _, b := range f.blocks {
		b.instructions = slices.DeleteFunc(b.instructions, func(in *instruction) bool { return !live[in] || in.text == "" })
	}
}
