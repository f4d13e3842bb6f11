package live

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/site/highlight"
)

// settingNames are the attributes of <gfxc-playground> that a fence may set.
var settingNames = []string{
	"cpu", "wave", "flags", "function", "directives", "view", "pass", "other-cpu", "other-wave", "other-flags",
	"launch", "readonly", "theme",
}

var settingPattern = regexp.MustCompile(`([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?`)

func parseSettings(text string) (map[string]string, error) {
	settings := map[string]string{}
	for _, match := range settingPattern.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(settingNames, match[1]) {
			return nil, fmt.Errorf("unknown setting %q; the settings are %s", match[1], strings.Join(settingNames, ", "))
		}
		settings[match[1]] = match[2] + match[3] + match[4]
	}
	return settings, nil
}

func renderExample(out io.Writer, block *block) error {
	if block.language != "llvm" && block.language != "mir" {
		return fmt.Errorf("line %d: a live example is llvm or mir, not %q", block.line, block.language)
	}
	settings, err := parseSettings(block.settings)
	if err != nil {
		return fmt.Errorf("line %d: %w", block.line, err)
	}
	result, err := compile(block, settings["cpu"], settings["wave"], settings["flags"])
	if err != nil {
		return err
	}
	if settings["view"] == "compare" {
		otherCPU := cmp.Or(settings["other-cpu"], settings["cpu"])
		if _, err := compile(block, otherCPU, settings["other-wave"], settings["other-flags"]); err != nil {
			return err
		}
	}
	output, err := staticOutput(result, settings)
	if err != nil {
		return fmt.Errorf("line %d: %w", block.line, err)
	}

	io.WriteString(out, "<gfxc-playground")
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		fmt.Fprintf(out, ` %s="%s"`, name, html.EscapeString(settings[name]))
	}
	fmt.Fprintf(out, ">\n%s<p>Compiled for %s, wave%d:</p>\n", codeHTML(block.language, block.code), result.CPU, result.WaveSize)
	_, err = io.WriteString(out, output+"</gfxc-playground>\n")
	return err
}

// staticOutput is the HTML of the code: all of it, unless the settings name a function.
func staticOutput(result core.Result, settings map[string]string) (string, error) {
	code := result.Assembly
	if strings.HasPrefix(code, "---") {
		return codeHTML("mir", code), nil
	}
	if name := settings["function"]; name != "" && name != "*" {
		i := slices.IndexFunc(result.Functions, func(f core.Function) bool { return f.Name == name })
		if i < 0 {
			return "", fmt.Errorf("the example has no function %q", name)
		}
		code = strings.Join(strings.SplitAfter(code, "\n")[result.Functions[i].FirstLine-1:result.Functions[i].LastLine], "")
	}
	if _, shown := settings["directives"]; !shown {
		code = highlight.WithoutDirectives(code)
	}
	return codeHTML("asm", code), nil
}

// compile reports the first error at its line in the Markdown.
func compile(block *block, cpu, wave, flags string) (core.Result, error) {
	options := core.Options{CPU: cpu, Flags: strings.Fields(flags)}
	if wave != "" {
		size, err := strconv.Atoi(wave)
		if err != nil {
			return core.Result{}, fmt.Errorf("line %d: wave is 32 or 64, not %q", block.line, wave)
		}
		options.WaveSize = size
	}
	result := core.Compile(block.code, options)
	for _, diagnostic := range result.Diagnostics {
		if diagnostic.Severity == "error" {
			return result, fmt.Errorf("line %d: the example does not compile: %s", block.line+diagnostic.Line, diagnostic.Message)
		}
	}
	return result, nil
}
