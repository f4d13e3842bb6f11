package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/site/generator"
)

const siteDir = "dist/site"

// textLoaders makes esbuild import these kinds of file as strings.
var textLoaders = map[string]esbuild.Loader{".ll": esbuild.LoaderText, ".mir": esbuild.LoaderText}

// buildSite writes dist/site from the wasm that buildPackage made.
func buildSite() error {
	wasm, err := compressedWasm()
	if err != nil {
		return err
	}
	worker, err := browserWorker()
	if err != nil {
		return err
	}
	editorStyles, err := bundleText("site/styles/editor.css", esbuild.BuildOptions{})
	if err != nil {
		return err
	}
	wasmName := "gfxc-" + digest(wasm) + ".wasm.gz"
	defines := worker.defines()
	defines["TARGETS"] = literal(core.Targets())
	defines["EDITOR_STYLES"] = literal(editorStyles)
	defines["WASM_FILE"] = literal(wasmName)
	defines["WASM_BYTES"] = literal(len(wasm))
	files := generator.Files{"assets/" + wasmName: wasm}

	assets, err := bundleAssets(files, defines)
	if err != nil {
		return err
	}
	if err := addOfflinePage(files, defines, wasm); err != nil {
		return err
	}
	if err := generator.Generate(files, os.DirFS("docs"), assets); err != nil {
		return err
	}
	if err := addServiceWorker(files); err != nil {
		return err
	}
	log.Printf("%s: %d files; the wasm is %d KB gzipped", siteDir, len(files), len(wasm)/1000)
	return writeSite(files)
}

func digest(data []byte) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(data))
}

// bundleAssets adds the scripts and styles. All that is under assets/ has a hash in its name, so a page
// can only ever load the scripts and the wasm that were built with it.
func bundleAssets(files generator.Files, defines map[string]string) (generator.Assets, error) {
	embed, err := bundleText("site/embed/element.ts", esbuild.BuildOptions{})
	if err != nil {
		return generator.Assets{}, err
	}
	files["embed.js"] = []byte(embed)
	theme, err := bundleText("site/shell/saved-theme.ts", esbuild.BuildOptions{})
	if err != nil {
		return generator.Assets{}, err
	}
	themePath := "assets/theme-" + digest([]byte(theme)) + ".js"
	files[themePath] = []byte(theme)

	const playground, frame, shell, styles = "site/playground/main.ts", "site/embed/frame.ts", "site/shell/main.ts", "site/styles/site.css"
	result, err := bundle(minified(esbuild.BuildOptions{
		EntryPoints: []string{playground, frame, shell, styles},
		Format:      esbuild.FormatESModule,
		Splitting:   true,
		Define:      defines,
		Loader:      textLoaders,
		Outdir:      "assets",
		EntryNames:  "[name]-[hash]",
		Metafile:    true,
	}))
	if err != nil {
		return generator.Assets{}, err
	}
	for _, file := range result.OutputFiles {
		files["assets/"+filepath.Base(file.Path)] = file.Contents
	}
	var meta metafile
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		return generator.Assets{}, err
	}
	return generator.Assets{
		Theme:      themePath,
		Styles:     meta.loadedBy(styles),
		Shell:      meta.loadedBy(shell),
		Playground: meta.loadedBy(playground),
		Frame:      meta.loadedBy(frame),
	}, nil
}

// metafile is esbuild's account of what it wrote.
type metafile struct {
	Outputs map[string]struct {
		EntryPoint string
		Imports    []struct{ Path, Kind string }
	}
}

// loadedBy returns an entry point's output file, then the chunks that it imports at once.
func (m metafile) loadedBy(entry string) []string {
	for name, output := range m.Outputs {
		if output.EntryPoint != entry {
			continue
		}
		names := []string{name}
		for _, imported := range output.Imports {
			if imported.Kind == "import-statement" {
				names = append(names, imported.Path)
			}
		}
		return names
	}
	return nil
}

func addOfflinePage(files generator.Files, defines map[string]string, wasm []byte) error {
	script, err := bundleText("site/playground/offline.ts", esbuild.BuildOptions{Define: defines, Loader: textLoaders})
	if err != nil {
		return err
	}
	styles, err := bundleText("site/styles/site.css", esbuild.BuildOptions{})
	if err != nil {
		return err
	}
	files[generator.OfflinePath], err = generator.OfflinePage(script, styles, wasm)
	return err
}

// addServiceWorker comes last: the worker lists every other file, and changes whenever one of them does.
func addServiceWorker(files generator.Files) error {
	var kept []string
	var digests strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name != generator.OfflinePath {
			kept = append(kept, name)
			digests.WriteString(name + digest(files[name]))
		}
	}
	script, err := bundleText("site/service-worker/main.ts", esbuild.BuildOptions{Define: map[string]string{
		"FILES":   literal(kept),
		"VERSION": literal(digest([]byte(digests.String()))),
	}})
	files["service-worker.js"] = []byte(script)
	return err
}

func writeSite(files generator.Files) error {
	if err := os.RemoveAll(siteDir); err != nil {
		return err
	}
	for name, contents := range files {
		if err := os.MkdirAll(filepath.Join(siteDir, path.Dir(name)), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(siteDir, name), contents, 0o644); err != nil {
			return err
		}
	}
	return nil
}
