package input

import "strings"

// margin returns the length of the line number or the quotation mark that starts a line, or 0.
func margin(line string) int {
	rest := trimBlanks(line)
	if strings.HasPrefix(rest, ">") {
		return len(line) - len(rest) + 1
	}
	afterNumber := strings.TrimLeft(rest, "0123456789")
	if afterNumber == rest {
		return 0
	}
	if separator := strings.TrimLeft(afterNumber, " "); startsWithAny(separator, "|", "│") {
		return len(line) - len(strings.TrimPrefix(strings.TrimPrefix(separator, "│"), "|"))
	}
	for _, separator := range [...]string{":", ".", ")", "→", "\t", " "} {
		if strings.HasPrefix(afterNumber, separator) {
			return len(line) - len(afterNumber) + len(separator)
		}
	}
	if afterNumber == "" {
		return len(line)
	}
	return 0
}

func isLoneNumber(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && strings.TrimLeft(line, "0123456789") == ""
}

// dropMargins removes a column of line numbers or of quotation marks. A label looks like a line number,
// so the column must run down the whole text.
func (t *Text) dropMargins() {
	marked, unmarked, startsWithNumber := 0, 0, false
	for _, line := range lines(t.Source) {
		switch {
		case trimBlanks(line) == "" || isPrompt(line):
		case margin(line) == 0:
			unmarked++
		default:
			startsWithNumber = startsWithNumber || marked == 0 && isLoneNumber(line)
			marked++
		}
		if unmarked > 0 {
			break
		}
	}
	if marked == 0 || unmarked > 0 && !startsWithNumber {
		return
	}
	// Some pages put each number on a line of its own, either all at the top or between the lines.
	e := edit{Text: t}
	for offset, line := range lines(t.Source) {
		if n := margin(line); n > 0 && (unmarked == 0 || isLoneNumber(line)) {
			e.replace(offset, offset+n, "")
		}
	}
	e.finish()
}

// dedent removes the indentation that all lines share, which matters to MIR's YAML.
func (t *Text) dedent() {
	common := len(t.Source)
	for _, line := range lines(t.Source) {
		if rest := trimBlanks(line); rest != "" {
			if common = min(common, len(line)-len(rest)); common == 0 {
				return
			}
		}
	}
	e := edit{Text: t}
	for offset, line := range lines(t.Source) {
		if line != "" {
			e.replace(offset, offset+min(common, len(line)), "")
		}
	}
	e.finish()
}

// isPrompt reports whether a line starts with the prompt of a shell, or of Julia or Python.
func isPrompt(line string) bool {
	if startsWithAny(line, "julia> ", ">>> ", "In [", "% ") || strings.HasPrefix(line, "PS ") && strings.Contains(line, "> ") {
		return true
	}
	user, _, found := strings.Cut(line, "$ ")
	return found && (user == "" || strings.Contains(user, "@") && !strings.ContainsAny(user, " \t\""))
}

// dropPrompt removes a prompt and its command from the first line and from the last.
func (t *Text) dropPrompt() {
	e := edit{Text: t}
	trimmed := strings.TrimLeft(t.Source, " \t\n")
	start := len(t.Source) - len(trimmed)
	if first, _, _ := strings.Cut(trimmed, "\n"); isPrompt(first) {
		e.replace(start, start+len(first), "")
	}
	trimmed = strings.TrimRight(t.Source, " \t\n")
	if last := strings.LastIndexByte(trimmed, '\n') + 1; last > start && isPrompt(trimmed[last:]+" ") {
		e.blank(last, len(t.Source))
	}
	e.finish()
}
