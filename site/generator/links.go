package generator

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"

	"github.com/yuin/goldmark/ast"
)

// takeLinks records the links under a node, and points those that name Markdown at its HTML.
func (p *page) takeLinks(root ast.Node) {
	heading := p.Parts[len(p.Parts)-1].Heading
	ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, link{string(node.Destination), heading})
			if address, ok := internalAddress(string(node.Destination)); ok {
				node.Destination = []byte(address.String())
			}
		case *ast.Image:
			p.links = append(p.links, link{string(node.Destination), heading})
		}
		return ast.WalkContinue, nil
	})
}

// internalAddress returns the form that a destination has on the site, unless it leads to another site.
func internalAddress(destination string) (*url.URL, bool) {
	address, err := url.Parse(destination)
	if err != nil {
		return &url.URL{Path: destination}, true
	}
	if path.Ext(address.Path) == ".md" {
		address.Path = htmlName(address.Path)
	}
	return address, address.Scheme == "" && address.Host == ""
}

// resolve returns the path under the site's root, and the anchor, that one of the page's links leads to.
func (p *page) resolve(link link) (file, anchor string, internal bool) {
	address, internal := internalAddress(link.destination)
	switch {
	case address.Path == "":
		return p.Path, address.Fragment, internal
	case path.IsAbs(address.Path):
		return address.Path, address.Fragment, internal
	}
	return path.Join(path.Dir(p.Path), address.Path), address.Fragment, internal
}

func findPage(pages []*page, file string) *page {
	if i := slices.IndexFunc(pages, func(p *page) bool { return p.Path == file }); i >= 0 {
		return pages[i]
	}
	return nil
}

func checkLinks(files Files, pages []*page) error {
	var problems []error
	for _, page := range pages {
		for _, link := range page.links {
			file, anchor, internal := page.resolve(link)
			if !internal {
				continue
			}
			_, exists := files[file]
			target := findPage(pages, file)
			if !exists {
				problems = append(problems, fmt.Errorf("docs/%s: broken link %s: the site has no %s", page.source, link.destination, file))
			} else if target != nil && anchor != "" && !slices.ContainsFunc(target.Parts, func(p part) bool { return p.ID == anchor }) {
				problems = append(problems, fmt.Errorf("docs/%s: broken link %s: no such heading", page.source, link.destination))
			}
		}
	}
	return errors.Join(problems...)
}
