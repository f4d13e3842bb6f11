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
	if err := writeModules(packageDir, esbuild.BuildOptions{Define: worker.defines()}, "wasm/browser.ts"); err != nil {
		return err
	}
	node := esbuild.BuildOptions{Platform: esbuild.PlatformNode, Alias: worker.runtimeAlias}
	if err := writeModules(packageDir, node, "wasm/node.ts", "wasm/node-worker.ts", "wasm/bin.ts"); err != nil {
		return err
	}
	return os.Chmod(packageDir+"/bin.js", 0o755)
}
