// Package generator turns the Markdown under docs/ into the site's pages: the playground at the root, the embed's
// frame, and the manual with its navigation and search index. Every address that it writes is relative, so the site
// works under any path prefix. A broken internal link, or a live example that does not compile, is an error.
package generator

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"
)

// Files maps paths under the site's root to their contents.
type Files map[string][]byte

// Assets gives the paths of the bundles. Each list is an entry point followed by the modules that it imports.
type Assets struct {
	Theme                            string
	Styles, Shell, Playground, Frame []string
}

// OfflinePath is where the site offers the single-file playground.
const OfflinePath = "gfxc-offline.html"

// sitePolicy is the Content-Security-Policy of every page but the single file.
const sitePolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; worker-src 'self' blob:; frame-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'"

//go:embed templates static
var resources embed.FS

var templates = template.Must(template.ParseFS(resources, "templates/*.html"))

// layout is what the templates see.
type layout struct {
	Assets
	Policy string
	// Root leads from the page to the site's root, and is empty or ends in a slash.
	Root string
	// Area is the header's current link: "playground", "docs" or "tutorials".
	Area           string
	Page           *page
	Previous, Next *page
	Sections       []section
}

// Generate adds the pages to files, which holds whatever else they may link to.
func Generate(files Files, docs fs.FS, assets Assets) error {
	static, _ := fs.Sub(resources, "static")
	if err := errors.Join(copyFiles(files, "", static), copyFiles(files, "docs/", docs)); err != nil {
		return err
	}
	pages, err := readPages(docs)
	if err != nil {
		return err
	}
	sections := navigation(pages)
	base := layout{Assets: assets, Policy: sitePolicy, Area: "playground"}
	problems := []error{
		execute(files, "index.html", "playground.html", base),
		execute(files, "embed.html", "frame.html", base),
		addSearchIndex(files, pages),
	}
	for _, page := range pages {
		data := base
		data.Root = strings.Repeat("../", strings.Count(page.Path, "/"))
		data.Area = "docs"
		if strings.HasPrefix(page.source, "tutorials/") {
			data.Area = "tutorials"
		}
		data.Page, data.Sections = page, sections
		data.Previous, data.Next = neighbours(sections, page)
		problems = append(problems, execute(files, page.Path, "page.html", data))
	}
	return errors.Join(append(problems, checkLinks(files, pages))...)
}

// copyFiles copies all but Markdown.
func copyFiles(files Files, prefix string, from fs.FS) error {
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path.Ext(name) != ".md" {
			files[prefix+name], err = fs.ReadFile(from, name)
		}
		return err
	})
}

func execute(files Files, name, templateName string, data layout) error {
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, templateName, data)
	files[name] = out.Bytes()
	return err
}

// OfflinePage makes the playground as one file. Its policy admits exactly the script and the styles that it holds.
func OfflinePage(script, styles string, gzippedWasm []byte) ([]byte, error) {
	styles = strings.TrimSpace(styles)
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, "offline.html", map[string]any{
		"Policy": fmt.Sprintf("default-src 'none'; script-src %s 'wasm-unsafe-eval'; style-src %s; img-src data:; "+
			"worker-src blob:; base-uri 'none'; form-action 'none'", policyHash(script), policyHash(styles)),
		"Script": template.JS(script),
		"Styles": template.CSS(styles),
		"Wasm":   template.HTML(base64.StdEncoding.EncodeToString(gzippedWasm)),
	})
	return out.Bytes(), err
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
