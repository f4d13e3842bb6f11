package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/pipeline"
)

// run is the command `gfxc run`.
func (c console) run(args []string) error {
	options, err := runOptions(args)
	if err != nil {
		return err
	}
	flags := pipeline.ParseFlags(options.Flags, new(diag.List))
	if len(flags.Files) != 2 {
		return errors.New("gfxc run takes two files: the IR or assembly, and the launch")
	}
	name, source, err := c.read(flags.Files[0])
	if err != nil {
		return err
	}
	launchName, launch, err := c.read(flags.Files[1])
	if err != nil {
		return err
	}
	result := core.Run(source, launch, options)
	failed := c.report(name, source, result.Diagnostics)
	if c.report(launchName, launch, result.LaunchDiagnostics) || failed {
		return errReported
	}
	return c.write(flags.Output, result.Output)
}

// runOptions parts the emulator's own flags from the compiler's.
func runOptions(args []string) (options core.RunOptions, err error) {
	for i := 0; i < len(args); i++ {
		switch name, value, _ := pipeline.CutFlag(args[i]); name {
		case "inexact":
			options.Inexact = value != "0" && value != "false"
		case "steps":
			if value == "" && i+1 < len(args) {
				i++
				value = args[i]
			}
			if options.Steps, err = strconv.ParseInt(value, 10, 64); err != nil || options.Steps < 1 {
				return options, fmt.Errorf("-steps needs a positive whole number, not %q", value)
			}
		default:
			options.Flags = append(options.Flags, args[i])
		}
	}
	return options, nil
}
