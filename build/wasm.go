package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/gfxc/gfxc/build/tighten"
)

const linkedDir = "dist/linked"

var (
	jsEnv   = []string{"GOOS=js", "GOARCH=wasm"}
	wasiEnv = []string{"GOOS=wasip1", "GOARCH=wasm"}
)

// coldPackages take little of a compile's time, so for wasm they are built without inlining, which saves a fifth
// of their size. Doing that everywhere would nearly double the time.
var coldPackages = []string{
	"analysis/alloccheck", "asm", "emu/launch", "explain", "front/prepare", "generic/intrinsic", "generic/structure",
	"input", "machine/exec", "machine/frame", "mir/conform", "mir/text", "mir/verify", "pipeline",
}

// buildWasm keeps what the linker wrote, so that an unchanged program is not linked again.
func buildWasm(env []string, pkg, output string) error {
	linked := filepath.Join(linkedDir, filepath.Base(output))
	args := []string{"build", "-trimpath", "-buildvcs=false", "-o", linked}
	for _, cold := range coldPackages {
		args = append(args, "-gcflags=./core/internal/"+cold+"=-l")
	}
	if err := run(command(env, "go", append(args, pkg)...)); err != nil {
		return err
	}
	wasm, err := os.ReadFile(linked)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(output), 0o755); err != nil {
		return err
	}
	return os.WriteFile(output, tightened(output, wasm), 0o644)
}

// tightened falls back on the linker's module, which computes the same.
func tightened(name string, wasm []byte) []byte {
	tight, err := tighten.Module(wasm)
	if err != nil {
		log.Printf("%s is left as it was linked, which is larger and slower: %v", name, err)
		return wasm
	}
	return tight
}

// compressedWasm uses libdeflate, whose files are a fifteenth smaller than compress/gzip's best. That takes
// seconds, so the result is kept until the wasm changes.
func compressedWasm() ([]byte, error) {
	const script = `import { readFileSync, writeFileSync } from "node:fs";
		import { gzip } from "libdeflate";
		writeFileSync(process.argv[2], gzip(readFileSync(process.argv[1]), 12));`
	wasm, err := os.ReadFile(jsWasm)
	if err != nil {
		return nil, err
	}
	kept := filepath.Join(linkedDir, digest(wasm)+".gz")
	if compressed, err := os.ReadFile(kept); err == nil {
		return compressed, nil
	}
	older, _ := filepath.Glob(filepath.Join(linkedDir, "*.gz"))
	for _, name := range older {
		os.Remove(name)
	}
	if err := run(command(nil, "node", "--input-type=module", "--eval", script, jsWasm, kept)); err != nil {
		return nil, err
	}
	return os.ReadFile(kept)
}
