// Package highlight turns LLVM IR, MIR and AMDGPU assembly into HTML. Its rules are in syntax.json, which the
// playground's editors read too, so they use only what Go's and JavaScript's regular expressions share.
package highlight

import (
	_ "embed"
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"sync"
)

//go:embed syntax.json
var syntaxJSON []byte

// A rule is a token class, empty for plain text, and its pattern. The first rule that matches wins.
type rule [2]string

type lexer struct {
	rules []rule
	// pattern has one group for each rule.
	pattern *regexp.Regexp
}

type syntax struct {
	lexers                                map[string]lexer
	directive, metadataStart, metadataEnd *regexp.Regexp
}

var loadSyntax = sync.OnceValue(func() syntax {
	var file struct {
		LLVM, MIR, Asm                        []rule
		Directive, MetadataStart, MetadataEnd string
	}
	if err := json.Unmarshal(syntaxJSON, &file); err != nil {
		panic(err)
	}
	return syntax{
		lexers:        map[string]lexer{"llvm": newLexer(file.LLVM), "mir": newLexer(file.MIR), "asm": newLexer(file.Asm)},
		directive:     regexp.MustCompile(file.Directive),
		metadataStart: regexp.MustCompile(file.MetadataStart),
		metadataEnd:   regexp.MustCompile(file.MetadataEnd),
	}
})

func newLexer(rules []rule) lexer {
	groups := make([]string, len(rules))
	for i, rule := range rules {
		groups[i] = "(" + rule[1] + ")"
	}
	return lexer{rules: rules, pattern: regexp.MustCompile(strings.Join(groups, "|"))}
}

// Knows reports whether language is "llvm", "mir" or "asm".
func Knows(language string) bool {
	_, ok := loadSyntax().lexers[language]
	return ok
}

// HTML escapes text in a language that the package knows, and puts each token in a span of class "tok-KIND".
func HTML(language, text string) string {
	lexer := loadSyntax().lexers[language]
	var out strings.Builder
	for line := range strings.Lines(text) {
		done := 0
		for _, match := range lexer.pattern.FindAllStringSubmatchIndex(strings.TrimSuffix(line, "\n"), -1) {
			class := lexer.classOf(match)
			if class == "" {
				continue
			}
			out.WriteString(html.EscapeString(line[done:match[0]]))
			out.WriteString(`<span class="tok-` + class + `">` + html.EscapeString(line[match[0]:match[1]]) + "</span>")
			done = match[1]
		}
		out.WriteString(html.EscapeString(line[done:]))
	}
	return out.String()
}

func (l lexer) classOf(match []int) string {
	for i, rule := range l.rules {
		if match[2*(i+1)] >= 0 {
			return rule[0]
		}
	}
	return ""
}

// WithoutDirectives keeps the labels and instructions of assembly.
func WithoutDirectives(assembly string) string {
	syntax := loadSyntax()
	var out strings.Builder
	inMetadata := false
	for line := range strings.Lines(assembly) {
		text := strings.TrimSuffix(line, "\n")
		inMetadata = (inMetadata || syntax.metadataStart.MatchString(text)) && !syntax.metadataEnd.MatchString(text)
		if !inMetadata && !syntax.directive.MatchString(text) {
			out.WriteString(line)
		}
	}
	return out.String()
}
