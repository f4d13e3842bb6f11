package main

import (
	"bytes"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/gfxc/gfxc/core"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestWASIPrintsTheNativeBytesUnderWazero(t *testing.T) {
	t.Chdir("..")
	wasm := filepath.Join(t.TempDir(), "gfxc-wasi.wasm")
	if err := buildWasm(wasiEnv, "./core/cmd/gfxc", wasm); err != nil {
		t.Fatal(err)
	}
	runtime := wazero.NewRuntime(t.Context())
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	module := must(runtime.CompileModule(t.Context(), must(os.ReadFile(wasm))))

	kernels := must(filepath.Glob("core/testdata/kernels/*.ll"))
	if len(kernels) < 40 {
		t.Fatalf("found only %d kernels", len(kernels))
	}
	for _, kernel := range kernels {
		for _, cpu := range []string{"gfx900", "gfx942", "gfx1100"} {
			var output, messages bytes.Buffer
			config := wazero.NewModuleConfig().WithName("").WithArgs("gfxc", "-mcpu="+cpu, kernel).
				WithFS(os.DirFS(".")).WithStdout(&output).WithStderr(&messages)
			if _, err := runtime.InstantiateModule(t.Context(), module, config); err != nil {
				t.Errorf("%s on %s: %v\n%s", kernel, cpu, err, &messages)
			} else if output.String() != core.Compile(string(must(os.ReadFile(kernel))), core.Options{CPU: cpu}).Assembly {
				t.Errorf("%s on %s: the WASI build's output differs from the native one's", kernel, cpu)
			}
		}
	}
}

func TestModuleThatCannotBeTightenedIsKept(t *testing.T) {
	var said strings.Builder
	log.SetOutput(&said)
	defer log.SetOutput(os.Stderr)
	const empty = "\x00asm\x01\x00\x00\x00"
	if got := tightened("a.wasm", []byte(empty)); string(got) != empty || !strings.Contains(said.String(), "a.wasm is left as it was linked") {
		t.Errorf("got %q, and the message %q", got, &said)
	}
}

// goCommand runs the go command in a folder, and returns its output.
func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

func TestGoInstall(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	goCommand(t, "..", "install", "./core/cmd/gfxc")
	output, err := exec.Command(filepath.Join(bin, "gfxc"), "-mcpu=gfx1100", "../site/examples/saxpy.ll").Output()
	if err != nil || !bytes.Contains(output, []byte("global_load_b32")) {
		t.Errorf("got %v\n%s", err, output)
	}
}

// TestAnotherModule follows docs/go.md.
func TestAnotherModule(t *testing.T) {
	const program = `package main

import (
	"os"

	"github.com/yuin/goldmark"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/site/live"
)

func main() {
	const source = "define float @f(float %x) {\n  %y = fmul float %x, 3.0\n  ret float %y\n}\n"
	os.Stdout.WriteString(core.Compile(source, core.Options{CPU: "gfx942"}).Assembly)
	markdown := goldmark.New(goldmark.WithExtensions(live.Extension{}))
	markdown.Convert([]byte("~~~llvm gfxc cpu=gfx942\n"+source+"~~~\n"), os.Stdout)
}
`
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(program), 0o644); err != nil {
		t.Fatal(err)
	}
	// With the project's checksums the go command needs no network.
	if err := os.WriteFile(filepath.Join(dir, "go.sum"), must(os.ReadFile("../go.sum")), 0o644); err != nil {
		t.Fatal(err)
	}
	goCommand(t, dir, "mod", "init", "example.org/user")
	goCommand(t, dir, "mod", "edit", "-require=github.com/gfxc/gfxc@v0.0.0", "-replace=github.com/gfxc/gfxc="+must(filepath.Abs("..")))
	output := goCommand(t, dir, "run", "-mod=mod", ".")
	if !strings.Contains(output, "\tv_mul_f32") || !strings.Contains(output, `<gfxc-playground cpu="gfx942">`) {
		t.Errorf("got\n%s", output)
	}
}
