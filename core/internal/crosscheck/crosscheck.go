// Package crosscheck finds miscompiles: it compiles a kernel with the verifiers on, runs the assembly
// in the strict emulator, and compares the memory that it leaves with what the interpreter says. It
// also shrinks a program that fails. Only tests and the crosscheck command link it.
package crosscheck

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/interp"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/ir/text"
	"github.com/gfxc/gfxc/core/internal/irgen"
)

// Stage is where a check failed.
type Stage string

const (
	// Undefined means that the program, not the compiler, is at fault.
	Undefined  Stage = "undefined"
	Compiling  Stage = "compile"
	Assembling Stage = "assemble"
	Running    Stage = "run"
	Comparing  Stage = "result"
)

// Failure is a check that did not hold.
type Failure struct {
	Stage   Stage
	Message string
}

func (f *Failure) Error() string { return string(f.Stage) + ": " + f.Message }

// Compiler turns IR into assembly.
type Compiler func(source string, t Target) (string, error)

// Compile is gfxc, with its verifiers on.
func Compile(source string, t Target) (string, error) {
	options := t.options()
	options.Flags = append(options.Flags, "-verify-machineinstrs")
	result := core.Compile(source, options)
	return result.Assembly, firstError(result.Diagnostics)
}

func firstError(diagnostics []core.Diagnostic) error {
	for _, d := range diagnostics {
		if d.Severity == "error" {
			return fmt.Errorf("line %d: %s", d.Line, d.Message)
		}
	}
	return nil
}

func located(source string, m *diag.Message) error {
	return fmt.Errorf("line %d: %s", strings.Count(source[:max(m.Pos.Offset(), 0)], "\n")+1, m.Text)
}

func parse(source string) (*ir.Module, error) {
	var messages diag.List
	if module := text.Parse(source, &messages); module != nil {
		return module, nil
	}
	return nil, located(source, &messages[len(messages)-1])
}

// Interpret returns a program's arguments after its launch.
func Interpret(p irgen.Program, options interp.Options) ([]launch.Arg, error) {
	module, err := parse(p.Source)
	if err != nil {
		return nil, err
	}
	args, err := interp.Run(module, p.Launch, options)
	if m, ok := errors.AsType[*diag.Message](err); ok {
		return nil, located(p.Source, m)
	}
	return args, err
}

// maxSteps is far beyond any generated program, and soon stops one that shrinking has made endless.
const maxSteps = 2_000_000

// Expected returns a program's result. It runs the program in two orders and with two layouts of
// memory, and it is an error if they differ or if work-items race.
func Expected(p irgen.Program, waveSize int) ([]launch.Arg, error) {
	want, err := Interpret(p, interp.Options{WaveSize: waveSize, MaxSteps: maxSteps})
	if err != nil {
		return nil, err
	}
	again, err := Interpret(p, interp.Options{WaveSize: waveSize, MaxSteps: maxSteps, Contrary: true, FindRaces: true})
	if err != nil {
		return nil, err
	}
	if err := Compare(again, want); err != nil {
		return nil, fmt.Errorf("the result depends on the order of work-items or on addresses: %w", err)
	}
	return want, nil
}

// Compare returns an error for the first word at which two sets of buffers differ.
func Compare(got, want []launch.Arg) error {
	for i, arg := range want {
		if arg.Kind != launch.Buffer || slices.Equal(got[i].Data, arg.Data) {
			continue
		}
		at := 0
		for wordAt(got[i].Data, at) == wordAt(arg.Data, at) && at < len(arg.Data) {
			at += 4
		}
		return fmt.Errorf("argument %d has %#08x at byte %d, want %#08x", i, wordAt(got[i].Data, at), at, wordAt(arg.Data, at))
	}
	return nil
}

func wordAt(data []byte, at int) uint32 {
	var word [4]byte
	copy(word[:], data[min(at, len(data)):])
	return binary.LittleEndian.Uint32(word[:])
}

// Checker checks programs on one target.
type Checker struct {
	Target  Target
	Compile Compiler
	// Assemble also requires that llvm-mc accepts the assembly.
	Assemble bool
}

// Check returns nil if the compiled program agrees with the interpreter.
func (c Checker) Check(p irgen.Program) *Failure {
	want, err := Interpret(p, interp.Options{WaveSize: c.Target.WaveSize, MaxSteps: maxSteps})
	if err != nil {
		return &Failure{Undefined, err.Error()}
	}
	got, failure := c.Run(p)
	if failure != nil {
		return failure
	}
	if err := Compare(got, want); err != nil {
		return &Failure{Comparing, err.Error()}
	}
	return nil
}

// Run compiles a program and returns its arguments after a launch in the emulator.
func (c Checker) Run(p irgen.Program) ([]launch.Arg, *Failure) {
	assembly, err := c.Compile(p.Source, c.Target)
	if err != nil {
		return nil, &Failure{Compiling, err.Error()}
	}
	if c.Assemble {
		if err := assemble(assembly, c.Target); err != nil {
			return nil, &Failure{Assembling, err.Error()}
		}
	}
	got, err := emulate(assembly, p.Launch, c.Target)
	if err != nil {
		return nil, &Failure{Running, err.Error()}
	}
	return got, nil
}
