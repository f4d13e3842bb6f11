package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/gfxc/gfxc/build/tighten"
)

const (
	linkedDir  = "dist/linked"
	packageDir = "dist/npm"
	jsWasm     = packageDir + "/gfxc.wasm"
	wasiWasm   = "dist/gfxc-wasi.wasm"
)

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

// buildPackage writes the two wasm builds and the npm package's scripts, none of which needs node_modules.
func buildPackage() error {
	if err := buildWasm(jsEnv, "./wasm", jsWasm); err != nil {
		return err
	}
	if err := buildWasm(wasiEnv, "./core/cmd/gfxc", wasiWasm); err != nil {
		return err
	}
	worker, err := browserWorker()
	if err != nil {
		return err
	}
	if _, err := bundle(esbuild.BuildOptions{
		EntryPoints: []string{"wasm/browser.ts"},
		Format:      esbuild.FormatESModule,
		Define:      worker.defines(),
		Outdir:      packageDir,
		Write:       true,
	}); err != nil {
		return err
	}
	if _, err := bundle(esbuild.BuildOptions{
		EntryPoints: []string{"wasm/node.ts", "wasm/node-worker.ts", "wasm/bin.ts"},
		Platform:    esbuild.PlatformNode,
		Format:      esbuild.FormatESModule,
		Alias:       worker.runtimeAlias,
		Outdir:      packageDir,
		Write:       true,
	}); err != nil {
		return err
	}
	return os.Chmod(packageDir+"/bin.js", 0o755)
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
	if !tighten.Knows(runtime.Version()) {
		log.Printf("%s is larger and slower than it could be: build/tighten does not know %s", output, runtime.Version())
	} else if wasm, err = tighten.Module(wasm); err != nil {
		return fmt.Errorf("%s: %w", linked, err)
	}
	if err := os.MkdirAll(filepath.Dir(output), 0o755); err != nil {
		return err
	}
	return os.WriteFile(output, wasm, 0o644)
}
