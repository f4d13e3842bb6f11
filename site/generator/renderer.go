package generator

import (
	"fmt"
	"html"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// manualRenderer holds the manual's departures from goldmark's HTML.
type manualRenderer struct{}

func (manualRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindHeading, renderHeading)
	registry.Register(ast.KindFencedCodeBlock, renderAsCode)
	registry.Register(ast.KindCodeBlock, renderAsCode)
	registry.Register(ast.KindHTMLBlock, renderAsCode)
	registry.Register(ast.KindRawHTML, renderAsText)
	registry.Register(tables.KindTable, renderTable)
}

func renderHeading(out util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	heading := node.(*ast.Heading)
	id := html.EscapeString(headingID(heading))
	if entering {
		fmt.Fprintf(out, `<h%d id="%s">`, heading.Level, id)
	} else {
		fmt.Fprintf(out, `<a class="anchor" href="#%s" aria-label="Link to this section"></a></h%d>`+"\n", id, heading.Level)
	}
	return ast.WalkContinue, nil
}

// renderAsCode makes the block focusable, so that the keyboard can scroll it.
func renderAsCode(out util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if entering {
		code := node.Lines().Value(source)
		if block, ok := node.(*ast.HTMLBlock); ok && block.HasClosure() {
			code = append(code, block.ClosureLine.Value(source)...)
		}
		fmt.Fprintf(out, "<pre tabindex=\"0\"><code>%s</code></pre>\n", html.EscapeString(string(code)))
	}
	return ast.WalkContinue, nil
}

// renderAsText keeps what looks like a tag: in this manual it is more likely a vector, such as <float 1.0>.
func renderAsText(out util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if entering {
		out.WriteString(html.EscapeString(string(node.(*ast.RawHTML).Segments.Value(source))))
	}
	return ast.WalkContinue, nil
}

func renderTable(out util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
	if entering {
		out.WriteString("<div class=\"table\" tabindex=\"0\"><table>\n")
	} else {
		out.WriteString("</table></div>\n")
	}
	return ast.WalkContinue, nil
}
