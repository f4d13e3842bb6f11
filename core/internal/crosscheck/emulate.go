package crosscheck

import (
	"fmt"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
)

// maxEmulatorSteps is enough for any test's launch, and soon stops a miscompiled loop.
const maxEmulatorSteps = 12_000_000

// emulate runs a launch with the approximate instructions erring by their bounds.
func emulate(assembly string, l *launch.Launch, t Target) (args []launch.Arg, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("internal fault in the emulator: %v", r)
		}
	}()
	program, failure := asm.Parse(assembly, asm.Options{CPU: t.CPU})
	if failure != nil {
		return nil, located(assembly, failure)
	}
	m, problems := emu.New(program, l, emu.Options{Inexact: true, Steps: maxEmulatorSteps})
	if m == nil {
		return nil, located(assembly, &problems[len(problems)-1].Message)
	}
	if fault := m.Run(); fault != nil {
		return nil, located(assembly, fault)
	}
	return m.Args(), nil
}
