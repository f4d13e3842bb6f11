package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// bundle runs esbuild with the settings that all bundles share. A warning is an error.
func bundle(options esbuild.BuildOptions) (esbuild.BuildResult, error) {
	options.Bundle = true
	options.Target = esbuild.ES2022
	options.Charset = esbuild.CharsetUTF8
	result := esbuild.Build(options)
	if problems := append(result.Errors, result.Warnings...); len(problems) > 0 {
		messages := esbuild.FormatMessages(problems, esbuild.FormatMessagesOptions{Kind: esbuild.ErrorMessage})
		return result, errors.New(strings.Join(messages, ""))
	}
	return result, nil
}

func minified(options esbuild.BuildOptions) esbuild.BuildOptions {
	options.MinifyIdentifiers = true
	options.MinifySyntax = true
	options.MinifyWhitespace = true
	return options
}

// bundleText makes one minified file of an entry point: a classic script, or a style sheet.
func bundleText(entry string, options esbuild.BuildOptions) (string, error) {
	options.EntryPoints = []string{entry}
	options.Format = esbuild.FormatIIFE
	result, err := bundle(minified(options))
	if err != nil {
		return "", err
	}
	return string(result.OutputFiles[0].Contents), nil
}

// worker is the script that runs the compiler in a browser. Its text is built into the scripts that start it,
// since a worker made from a Blob is the only kind that file:// and other origins allow.
type worker struct {
	source string
	// runtimeAlias resolves the import of Go's JavaScript runtime, which must match the toolchain.
	runtimeAlias map[string]string
}

func browserWorker() (worker, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return worker{}, fmt.Errorf("go env GOROOT: %w", err)
	}
	runtime := filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js")
	alias := map[string]string{"go-wasm-exec": runtime}
	source, err := bundleText("wasm/browser-worker.ts", esbuild.BuildOptions{Alias: alias})
	return worker{source: source, runtimeAlias: alias}, err
}

func (w worker) defines() map[string]string {
	return map[string]string{"WORKER_SOURCE": literal(w.source)}
}

// literal writes plain data as a JavaScript expression.
func literal(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// writeModules bundles entry points into a folder, as ES modules that can be read.
func writeModules(dir string, options esbuild.BuildOptions, entries ...string) error {
	options.EntryPoints, options.Outdir = entries, dir
	options.Format, options.Write = esbuild.FormatESModule, true
	_, err := bundle(options)
	return err
}

// runScript runs a TypeScript file in Node and returns what it prints. The file may import npm packages, and the
// package gfxc too, which Node resolves to dist/npm from inside the checkout.
func runScript(entry string, args ...string) ([]byte, error) {
	const dir = "dist/scripts"
	options := esbuild.BuildOptions{Platform: esbuild.PlatformNode, Packages: esbuild.PackagesExternal}
	if err := writeModules(dir, options, entry); err != nil {
		return nil, err
	}
	script := filepath.Join(dir, strings.TrimSuffix(filepath.Base(entry), ".ts")+".js")
	var output bytes.Buffer
	cmd := command(nil, "node", append([]string{script}, args...)...)
	cmd.Stdout = &output
	err := run(cmd)
	return output.Bytes(), err
}
