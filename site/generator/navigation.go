package generator

import "slices"

// A section is a group of pages in the navigation.
type section struct {
	Title string
	Pages []*page
}

// navigation follows docs/README.md: each heading starts a section, and the pages linked under it fill that section.
// Pages that it does not link to come last.
func navigation(pages []*page) []section {
	var sections []section
	index := findPage(pages, "docs/index.html")
	placed := map[*page]bool{index: true, nil: true}
	place := func(title string, page *page) {
		if placed[page] {
			return
		}
		placed[page] = true
		if len(sections) == 0 || sections[len(sections)-1].Title != title {
			sections = append(sections, section{Title: title})
		}
		last := &sections[len(sections)-1]
		last.Pages = append(last.Pages, page)
	}
	if index != nil {
		for _, link := range index.links {
			if file, _, internal := index.resolve(link); internal && link.heading != index.Title {
				place(link.heading, findPage(pages, file))
			}
		}
	}
	for _, page := range pages {
		place("More", page)
	}
	return sections
}

// neighbours returns the pages before and after one in reading order, or nil.
func neighbours(sections []section, current *page) (previous, next *page) {
	var order []*page
	for _, section := range sections {
		order = append(order, section.Pages...)
	}
	at := slices.Index(order, current)
	if at > 0 {
		previous = order[at-1]
	}
	if at+1 < len(order) {
		next = order[at+1]
	}
	return previous, next
}
