// Command gfxc compiles LLVM IR or MIR to AMDGPU assembly, and runs kernels in an emulator.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/input"
	"github.com/gfxc/gfxc/core/internal/pipeline"
)

const usage = `gfxc compiles LLVM IR or MIR to AMDGPU assembly.

    gfxc [flags] [FILE | -]
    gfxc run [flags] FILE LAUNCH.json

Flags are spelled as llc's:

    -mcpu=NAME, -mtriple=TRIPLE, -march=amdgcn, -mattr=+a,-b
    -O0 to -O3, -o FILE, -x ir|mir
    -run-pass=A,B, -start-before, -start-after, -stop-before, -stop-after=PASS
    -print-after-all, -verify-machineinstrs
    -misched=STRATEGY, -enable-amdgpu-aa=0, -amdgpu-use-aa-in-codegen=0

-explain, which is gfxc's own, adds comments that say why the code is as it is.

gfxc run also takes:

    -inexact    approximate instructions err by their documented bound
    -steps=N    the limit on the launch's work
`

// console is where the command reads and writes.
type console struct {
	in          io.Reader
	out, errors io.Writer
}

func main() {
	putOffCollecting()
	os.Exit(console{os.Stdin, os.Stdout, os.Stderr}.main(os.Args[1:]))
}

// putOffCollecting lets the heap grow large before its first collection, since a compile is short and
// reuses its storage. From then on the collector keeps its usual pace.
func putOffCollecting() {
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(256<<20)
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}

func (c console) main(args []string) (status int) {
	if slices.ContainsFunc(args, func(word string) bool {
		name, _, _ := pipeline.CutFlag(word)
		return name == "help" || name == "h"
	}) {
		fmt.Fprint(c.out, usage)
		return 0
	}
	command := c.compile
	if len(args) > 0 && args[0] == "run" {
		command, args = c.run, args[1:]
	}
	if err := command(args); err != nil {
		if err != errReported {
			fmt.Fprintln(c.errors, "gfxc: error:", err)
		}
		return 1
	}
	return 0
}

// errReported stands for errors that have been printed.
var errReported = errors.New("reported")

func (c console) compile(args []string) error {
	flags := pipeline.ParseFlags(args, new(diag.List))
	if len(flags.Files) > 1 {
		return fmt.Errorf("expected one input file, but got %s", strings.Join(flags.Files, ", "))
	}
	name, source, err := c.read(append(flags.Files, "-")[0])
	if err != nil {
		return err
	}
	result := core.Compile(source, core.Options{Flags: args})
	io.WriteString(c.errors, result.Log)
	if c.report(name, source, result.Diagnostics) {
		return errReported
	}
	if flags.Explain {
		result.Assembly = explained(result)
	}
	return c.write(flags.Output, result.Assembly)
}

// read returns the name by which messages call a file, and its bytes.
func (c console) read(path string) (name, text string, err error) {
	var data []byte
	if path == "-" {
		path = "<stdin>"
		data, err = io.ReadAll(io.LimitReader(c.in, input.MaxBytes+1))
	} else {
		data, err = os.ReadFile(path)
	}
	return path, string(data), err
}

func (c console) write(path, text string) error {
	if path == "" || path == "-" {
		_, err := io.WriteString(c.out, text)
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}

// report prints diagnostics, each error with its line and a caret. It returns whether there was an error.
func (c console) report(name, source string, diagnostics []core.Diagnostic) (failed bool) {
	var lines []string
	for _, d := range diagnostics {
		failed = failed || d.Severity == "error"
		if d.Line == 0 {
			fmt.Fprintf(c.errors, "%s: %s: %s\n", name, d.Severity, d.Message)
			continue
		}
		fmt.Fprintf(c.errors, "%s:%d:%d: %s: %s\n", name, d.Line, d.Column, d.Severity, d.Message)
		if d.Severity == "error" && lines == nil {
			lines = strings.Split(input.Decode(source), "\n")
		}
		if d.Severity == "error" && d.Line <= len(lines) {
			io.WriteString(c.errors, excerpt(lines[d.Line-1], d.Column))
		}
	}
	return failed
}

// excerpt returns the part of a line around a column, with a caret under it and nothing that a terminal would act on.
func excerpt(line string, column int) string {
	const reach = 100
	characters := []rune(strings.TrimSuffix(line, "\r"))
	column = min(column-1, len(characters))
	first := max(0, column-reach)
	characters = characters[first:min(len(characters), column+reach)]
	for i, r := range characters {
		if r < ' ' || r >= 0x7f && r < 0xa0 {
			characters[i] = ' '
		}
	}
	return string(characters) + "\n" + strings.Repeat(" ", column-first) + "^\n"
}
