package crosscheck

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/irgen"
)

// Sibling returns the path of a file that belongs to a module. NAME.ll and NAME.O0.ll share theirs.
func Sibling(path, suffix string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return filepath.Join(filepath.Dir(path), name+suffix)
}

// ReadProgram reads NAME.ll and NAME.launch.json.
func ReadProgram(path string) (irgen.Program, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return irgen.Program{}, err
	}
	launchPath := Sibling(path, ".launch.json")
	text, err := os.ReadFile(launchPath)
	if err != nil {
		return irgen.Program{}, err
	}
	l, failure := launch.Parse(string(text))
	if failure != nil {
		return irgen.Program{}, fmt.Errorf("%s: %w", launchPath, located(string(text), failure))
	}
	return irgen.Program{Source: string(source), Launch: l}, nil
}

// WriteProgram writes the files that ReadProgram reads.
func WriteProgram(path string, p irgen.Program) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(p.Source), 0o666); err != nil {
		return err
	}
	return os.WriteFile(Sibling(path, ".launch.json"), []byte(p.Launch.String()), 0o666)
}
