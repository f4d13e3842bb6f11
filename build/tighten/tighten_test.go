package tighten

import (
	"bytes"
	"compress/gzip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func compressedSize(data []byte) int {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	writer.Write(data)
	writer.Close()
	return out.Len()
}

func TestTightenedProgramBehavesAsNative(t *testing.T) {
	want, err := exec.Command("go", "run", "./testdata/program").Output()
	if err != nil || strings.Count(string(want), "caught: ") != 5 {
		t.Fatalf("the native program gave %v\n%s", err, want)
	}
	file := filepath.Join(t.TempDir(), "program.wasm")
	build := exec.Command("go", "build", "-o", file, "./testdata/program")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	loose, _ := os.ReadFile(file)
	tight, err := Module(loose)
	if err != nil {
		t.Fatalf("%v\nFor a new Go release, check the layouts in code.go and tables.go, then change the constant toolchain", err)
	}
	if compressedSize(tight) > compressedSize(loose)*9/10 {
		t.Errorf("%d compressed bytes became %d", compressedSize(loose), compressedSize(tight))
	}

	host := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer host.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), host)
	var got strings.Builder
	_, err = host.InstantiateWithConfig(t.Context(), tight, wazero.NewModuleConfig().WithStdout(&got).WithStderr(&got))
	want = regexp.MustCompile(nilMessage+`|index out of range .* length 1 `).ReplaceAll(want, []byte(faultMessage))
	if err != nil || got.String() != string(want) {
		t.Errorf("%v\ngot:\n%s\nwant:\n%s", err, &got, want)
	}

	for _, bad := range [][]byte{nil, loose[:len(loose)/2], tight} {
		if _, err := Module(bad); err == nil {
			t.Errorf("%d bytes of a cut or nameless module were accepted", len(bad))
		}
	}
	for _, other := range []string{"go1.99.0", "go1.26-X:a"} {
		producers := slices.Concat(appendSized(nil, []byte("producers")), []byte("\x01\x08language\x01\x02Go"), appendSized(nil, []byte(other)))
		if _, err := Module(appendSized(append(loose, customSection), producers)); err == nil || !strings.Contains(err.Error(), other) {
			t.Errorf("a module from %s gave %v", other, err)
		}
	}
}
