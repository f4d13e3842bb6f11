package generator

import "encoding/json"

// searchEntry is one part of a page, as site/shell/search.ts reads it.
type searchEntry struct {
	Page    string `json:"page"`
	Heading string `json:"heading"`
	Address string `json:"address"`
	Text    string `json:"text"`
}

func addSearchIndex(files Files, pages []*page) (err error) {
	var entries []searchEntry
	for _, page := range pages {
		for _, part := range page.Parts {
			entries = append(entries, searchEntry{page.Title, part.Heading, page.Path + "#" + part.ID, part.text})
		}
	}
	files["search.json"], err = json.Marshal(entries)
	return err
}
