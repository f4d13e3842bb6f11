package generator

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

func generate(pages map[string]string) (Files, error) {
	docs := fstest.MapFS{}
	for name, text := range pages {
		docs[name] = &fstest.MapFile{Data: []byte(text)}
	}
	files := Files{}
	return files, Generate(files, docs, Assets{})
}

// TestManual builds the real docs, which compiles their examples and checks their links.
func TestManual(t *testing.T) {
	files := Files{OfflinePath: nil}
	if err := Generate(files, os.DirFS("../../docs"), Assets{}); err != nil {
		t.Fatal(err)
	}
	// A tutorial's prose must keep up with the code that its examples compile to.
	mnemonic := regexp.MustCompile(`<code>((?:s|v|global|buffer|ds)_\w+)</code>`)
	for name, page := range files {
		for _, match := range mnemonic.FindAllSubmatch(page, -1) {
			if strings.HasPrefix(name, "docs/tutorials/") && !regexp.MustCompile(`class="tok-\w+">\s*`+string(match[1])).Match(page) {
				t.Errorf("%s speaks of %s, which none of its examples has", name, match[1])
			}
		}
	}
}

func TestPages(t *testing.T) {
	files, err := generate(map[string]string{
		"README.md":   "# Docs\n\n## Start\n\n- [B](b.md)\n- [A](deep/a.md#two-words)\n",
		"deep/a.md":   "# A\n\n## Two `words`\n\nA <float 2.0> or <b onclick=x>.\n\n<script>\nalert(1)\n</script>\n\n[Up](../README.md)\n",
		"b.md":        "\ufeff# B\r\n",
		"unlisted.md": "# U\n",
	})
	if err != nil {
		t.Fatal(err)
	}
	for file, wanted := range map[string][]string{
		"docs/deep/a.html": {
			`<h2 id="two-words">`, `<a href="#two-words">Two words</a>`, `<a href="../index.html">Up</a>`,
			"&lt;float 2.0&gt; or &lt;b onclick=x&gt;", "alert(1)\n&lt;/script&gt;",
			`<p>Start</p>` + "\n" + `<ul><li><a href="../../docs/b.html">B</a></li><li><a href="../../docs/deep/a.html" aria-current="page">`,
			`<p>More</p>`, `rel="prev" href="../../docs/b.html"`, `rel="next" href="../../docs/unlisted.html"`,
		},
		"docs/index.html": {`href="deep/a.html#two-words"`},
		"search.json":     {`"heading":"Two words","address":"docs/deep/a.html#two-words"`},
	} {
		for _, want := range wanted {
			if !strings.Contains(string(files[file]), want) {
				t.Errorf("%s lacks %s", file, want)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"# A\n[x](b.md)":                     "docs/a.md: broken link b.md",
		"# A\n[x](/index.html)":              "broken link /index.html",
		"# A\n[x](#b)":                       "no such heading",
		"# A\n![x](images/x.png)":            "the site has no docs/images/x.png",
		"Text":                               `starts with "# Title"`,
		"# A\n```llvm gfxc\ndefine @\n```":   "the example does not compile",
		"# A\n```llvm gfxc cpuu=gfx900\n```": `line 2: unknown setting "cpuu"`,
	} {
		if _, err := generate(map[string]string{"a.md": text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
