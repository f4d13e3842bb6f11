package generator

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/gfxc/gfxc/site/live"
)

// A page is one Markdown file, rendered.
type page struct {
	// source is its path under docs/, and Path the HTML's under the site's root.
	source, Path string
	Title        string
	Body         template.HTML
	// Parts divides the page at its headings. The first is the title's.
	Parts []part
	links []link
}

type part struct {
	Level       int
	Heading, ID string
	// text is the prose under the heading, for the search index.
	text string
}

// A link is an address as the author wrote it, and the heading that it stands under.
type link struct {
	destination, heading string
}

// Contents lists the headings that the page's table of contents shows.
func (p *page) Contents() []part {
	var parts []part
	for _, part := range p.Parts {
		if part.Level == 2 || part.Level == 3 {
			parts = append(parts, part)
		}
	}
	return parts
}

// Live reports whether the page needs embed.js.
func (p *page) Live() bool {
	return strings.Contains(string(p.Body), "<gfxc-playground")
}

func newMarkdown() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(
			// The default, a style attribute, is against the Content-Security-Policy.
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough,
			live.Extension{Highlight: true},
		),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(manualRenderer{}, 100))),
	)
}

func readPages(docs fs.FS) ([]*page, error) {
	markdown := newMarkdown()
	var pages []*page
	var problems []error
	err := fs.WalkDir(docs, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".md" {
			return err
		}
		source, err := fs.ReadFile(docs, name)
		if err != nil {
			return err
		}
		page, err := readPage(markdown, name, source)
		if err != nil {
			problems = append(problems, fmt.Errorf("docs/%s: %w", name, err))
		}
		pages = append(pages, page)
		return nil
	})
	return pages, errors.Join(append(problems, err)...)
}

func readPage(markdown goldmark.Markdown, name string, source []byte) (*page, error) {
	source = withTargetTable(bytes.TrimPrefix(source, []byte("\ufeff")))
	document := markdown.Parser().Parse(text.NewReader(source))
	if title, ok := document.FirstChild().(*ast.Heading); !ok || title.Level != 1 {
		return nil, errors.New(`a page starts with "# Title"`)
	}
	page := &page{source: name, Path: "docs/" + htmlName(name)}
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok {
			page.Parts = append(page.Parts, part{Level: heading.Level, Heading: plainText(node, source), ID: headingID(heading)})
		} else {
			page.Parts[len(page.Parts)-1].text += plainText(node, source) + " "
		}
		page.takeLinks(node)
	}
	page.Title = page.Parts[0].Heading
	var body bytes.Buffer
	err := markdown.Renderer().Render(&body, source, document)
	page.Body = template.HTML(body.String())
	return page, err
}

// htmlName gives a Markdown file's name on the site. A folder's README is its index, as on GitHub.
func htmlName(name string) string {
	if dir, file := path.Split(name); file == "README.md" {
		return dir + "index.html"
	}
	return strings.TrimSuffix(name, ".md") + ".html"
}

func headingID(heading *ast.Heading) string {
	id, _ := heading.AttributeString("id")
	return string(id.([]byte))
}

// plainText returns the words of a node, leaving out blocks of code.
func plainText(root ast.Node, source []byte) string {
	var out strings.Builder
	ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if words, ok := node.(*ast.Text); ok && entering {
			out.Write(words.Value(source))
			if words.SoftLineBreak() {
				out.WriteByte(' ')
			}
		} else if node.Type() == ast.TypeBlock {
			out.WriteByte(' ')
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(out.String()), " ")
}
