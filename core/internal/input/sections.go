package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/target"
)

// section is the text between two dividing lines, of which the first is its heading.
type section struct {
	heading    string
	start, end int
	text       string
}

// divide cuts the text at the lines that a function accepts. The first section has no heading.
func (t *Text) divide(isDivider func(line string) bool) []section {
	sections := []section{{}}
	closeLast := func(end int) {
		last := &sections[len(sections)-1]
		last.end, last.text = end, t.Source[last.start:end]
	}
	for offset, line := range lines(t.Source) {
		if heading := trimBlanks(line); isDivider(heading) {
			closeLast(offset)
			if last := len(sections) - 1; last > 0 && strings.TrimSpace(sections[last].text) == "" {
				sections = sections[:last]
			}
			sections = append(sections, section{heading: heading, start: offset + len(line)})
		}
	}
	closeLast(len(t.Source))
	return sections
}

// keep blanks all but some sections, which are in order.
func (t *Text) keep(sections ...section) {
	e := edit{Text: t}
	from := 0
	for _, s := range sections {
		e.blank(from, s.start)
		from = s.end
	}
	e.blank(from, len(t.Source))
	e.finish()
}

func isFence(line string) bool { return startsWithAny(line, "```", "~~~") }

// chooseFence keeps the first block of Markdown that defines a function or, failing that, the first block.
func (t *Text) chooseFence() {
	if !containsAny(t.Source, "```", "~~~") {
		return
	}
	sections := t.divide(isFence)
	if len(sections) == 1 {
		return
	}
	code := slices.DeleteFunc(slices.Clone(sections), func(s section) bool { return !hasFunction(s.text) })
	if len(code) == 0 {
		code = sections[1:2]
	}
	if len(code) > 1 {
		t.note(code[1], fmt.Sprintf("the text has %d blocks of code; compiling the first", len(code)))
	}
	t.keep(code[0])
}

func hasFunction(text string) bool {
	for _, line := range lines(text) {
		line = trimBlanks(line[margin(line):])
		if definedName(line) != "" || strings.HasPrefix(line, "body:") {
			return true
		}
	}
	return false
}

// definedName returns the name of the function whose definition a line starts, or "".
func definedName(line string) string {
	if !strings.HasPrefix(line, "define ") {
		return ""
	}
	_, name, _ := strings.Cut(line, "@")
	name, _, _ = strings.Cut(name, "(")
	return name
}

func isBanner(line string) bool {
	return startsWithAny(strings.TrimLeft(line, ";#/ "), "*** IR Dump ", "*** IR Pass ", "*** IR Deleted ")
}

// chooseDumps removes the banners of -print-after and its like. Of several dumps of a function it keeps the last.
func (t *Text) chooseDumps() {
	if !strings.Contains(t.Source, "*** IR ") {
		return
	}
	sections := t.divide(isBanner)
	if len(sections) == 1 {
		return
	}
	var kept []section
	seen, repeated := map[string]bool{}, false
	for _, s := range slices.Backward(sections) {
		var names []string
		for _, line := range lines(s.text) {
			if name := definedName(trimBlanks(line)); name != "" {
				names = append(names, name)
			}
		}
		isFragment := len(names) == 0 && s.heading != "" && len(sections) > 2
		if slices.ContainsFunc(names, func(name string) bool { return seen[name] }) {
			repeated = true
		} else if !isFragment && (s.heading != "" || isHeader(s.text)) {
			kept = append(kept, s)
			for _, name := range names {
				seen[name] = true
			}
		}
	}
	if len(seen) == 0 {
		kept = sections[len(sections)-1:]
	}
	if repeated {
		t.note(kept[0], "the text dumps a function more than once; compiling the last dump of each")
	}
	slices.Reverse(kept)
	t.keep(kept...)
}

// isHeader reports whether what comes before the first banner is IR, and not a command or its chatter.
func isHeader(text string) bool {
	_, first := firstStatement(text)
	return startsIR(first)
}

const bundleMark = "__CLANG_OFFLOAD_BUNDLE____"

// chooseFromBundle keeps the device module that fits a processor, or else the first.
func (t *Text) chooseFromBundle(cpu string) {
	if !strings.Contains(t.Source, strings.TrimLeft(bundleMark, "_")) { // a search from a rare letter is faster
		return
	}
	var devices []section
	var names []string
	hasHost := false
	for _, s := range t.divide(func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, ";#/ "), bundleMark) }) {
		_, id, starts := strings.Cut(s.heading, "START__ ")
		if _, triple, _ := strings.Cut(id, "-"); starts && target.IsAMDGPU(triple) {
			devices, names = append(devices, s), append(names, bundleProcessor(triple))
		} else if starts {
			hasHost = true
		}
	}
	if len(devices) == 0 {
		return
	}
	chosen := max(slices.IndexFunc(names, func(name string) bool { return name == cpu }), 0)
	if names[chosen] != cpu {
		chosen = max(slices.IndexFunc(names, func(name string) bool { return sameProcessor(name, cpu) }), 0)
	}
	if len(devices) > 1 {
		t.note(devices[chosen], "this bundle has modules for "+diag.Enumerate(names)+"; compiling the one for "+names[chosen])
	}
	if hasHost {
		t.note(devices[chosen], "the host module of this bundle was left out; clang's --cuda-device-only omits it")
	}
	t.keep(devices[chosen])
}

// bundleProcessor returns the end of an ID such as amdgcn-amd-amdhsa--gfx90a:xnack-.
func bundleProcessor(id string) string {
	if at := strings.Index(id, "gfx"); at >= 0 {
		return strings.TrimSpace(id[at:])
	}
	return target.TripleProcessor(id)
}

func sameProcessor(a, b string) bool {
	a, _, _ = strings.Cut(a, ":")
	b, _, _ = strings.Cut(b, ":")
	return target.Find(a) == target.Find(b)
}
