package main

import (
	"os"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

const (
	packageDir = "dist/npm"
	jsWasm     = packageDir + "/gfxc.wasm"
	wasiWasm   = "dist/gfxc-wasi.wasm"
)

var (
	jsEnv   = []string{"GOOS=js", "GOARCH=wasm"}
	wasiEnv = []string{"GOOS=wasip1", "GOARCH=wasm"}
)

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

func buildWasm(env []string, pkg, output string) error {
	return run(command(env, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output, pkg))
}
