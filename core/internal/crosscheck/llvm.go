package crosscheck

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gfxc/gfxc/core/internal/irgen"
)

// llvmPatience ends a run of llc that loops.
const llvmPatience = 25 * time.Second

// runLLVM pipes text through one of LLVM's programs, and returns its output or its first complaint.
func runLLVM(program, input string, t Target, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), llvmPatience)
	defer cancel()
	args = append(slices.Clip(args), "-mcpu="+t.CPU, fmt.Sprintf("-mattr=+wavefrontsize%d", t.WaveSize))
	command := exec.CommandContext(ctx, program, args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		lines := strings.SplitN(string(exit.Stderr), "\n", 3)
		return "", errors.New(strings.Join(lines[:min(len(lines), 2)], " "))
	}
	if err != nil {
		return "", fmt.Errorf("this check needs LLVM 22's %s: %w", program, err)
	}
	return string(output), nil
}

// CompileWithLLC lets llc stand in for gfxc, which tests the generator, the interpreter and the
// emulator on code that another compiler made.
func CompileWithLLC(source string, t Target) (string, error) {
	return runLLVM("llc-22", source, t, t.Flags...)
}

// Optimize returns a program as opt leaves it, with the forms and flags of a real front end's output. That
// is a program of its own, to be interpreted anew: opt may have changed the result, or made it undefined.
func Optimize(p irgen.Program, t Target) (optimized irgen.Program, err error) {
	if p.Source, err = runLLVM("opt-22", p.Source, t, "-O2", "-S"); err == nil {
		_, err = Expected(p, t.WaveSize)
	}
	return p, err
}

func assemble(assembly string, t Target) error {
	args := slices.DeleteFunc(slices.Clone(t.Flags), func(flag string) bool { return !strings.HasPrefix(flag, "-mattr=") })
	_, err := runLLVM("llvm-mc-22", assembly, t, append(args, "-triple=amdgcn-amd-amdhsa", "-filetype=obj", "-o", os.DevNull)...)
	return err
}
