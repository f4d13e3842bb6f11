// Package live is a goldmark extension that turns fenced blocks of LLVM IR or MIR into live examples:
//
//	```llvm gfxc cpu=gfx1100 wave=64 flags="-O1"
//	define amdgpu_kernel void @k() { ... }
//	```
//
// The block is compiled while the page is rendered, and becomes a <gfxc-playground> element that holds the source
// and its ISA. The page reads without JavaScript; with gfxc's embed.js the example can be edited. A block that does
// not compile makes the rendering fail. Tokens are spans of class "tok-keyword", "tok-vgpr" and so on.
package live

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/gfxc/gfxc/site/highlight"
)

// Extension is passed to goldmark.WithExtensions. Its zero value is ready to use.
type Extension struct {
	// Highlight also takes plain llvm, mir and asm blocks, which are otherwise left to the site's own highlighter.
	Highlight bool
}

// Extend implements goldmark.Extender.
func (e Extension) Extend(markdown goldmark.Markdown) {
	markdown.Parser().AddOptions(parser.WithASTTransformers(util.Prioritized(transformer(e), 100)))
	markdown.Renderer().AddOptions(renderer.WithNodeRenderers(util.Prioritized(blockRenderer{}, 100)))
}

var kindBlock = ast.NewNodeKind("GfxcBlock")

// block replaces a fenced code block that this extension renders.
type block struct {
	ast.BaseBlock
	language, code string
	live           bool
	// settings is the rest of the info string, and line the fence's line in the Markdown.
	settings string
	line     int
}

func (*block) Kind() ast.NodeKind { return kindBlock }

func (b *block) Dump(source []byte, level int) { ast.DumpHelper(b, source, level, nil, nil) }

type transformer Extension

func (t transformer) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	var fences []*ast.FencedCodeBlock
	ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if fence, ok := node.(*ast.FencedCodeBlock); ok && entering && fence.Info != nil {
			fences = append(fences, fence)
		}
		return ast.WalkContinue, nil
	})
	for _, fence := range fences {
		block := newBlock(fence, reader.Source())
		if block.live || t.Highlight && highlight.Knows(block.language) {
			fence.Parent().ReplaceChild(fence.Parent(), fence, block)
		}
	}
}

func newBlock(fence *ast.FencedCodeBlock, source []byte) *block {
	language, rest, _ := strings.Cut(string(fence.Info.Segment.Value(source)), " ")
	marker, settings, _ := strings.Cut(strings.TrimSpace(rest), " ")
	return &block{
		language: language,
		code:     string(fence.Lines().Value(source)),
		live:     marker == "gfxc",
		settings: settings,
		line:     1 + bytes.Count(source[:fence.Info.Segment.Start], []byte("\n")),
	}
}

type blockRenderer struct{}

func (blockRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(kindBlock, render)
}

func render(out util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	block := node.(*block)
	switch {
	case !entering:
	case block.live:
		return ast.WalkContinue, renderExample(out, block)
	default:
		out.WriteString(codeHTML(block.language, block.code))
	}
	return ast.WalkContinue, nil
}

func codeHTML(language, code string) string {
	return fmt.Sprintf("<pre tabindex=\"0\"><code class=\"language-%s\">%s</code></pre>\n", language, highlight.HTML(language, code))
}
