package memmodel

import (
	"testing"

	"github.com/gfxc/gfxc/core/internal/finish/finishtest"
	"github.com/gfxc/gfxc/core/internal/finish/waits"
	"github.com/gfxc/gfxc/core/internal/mir"
)

func TestCases(t *testing.T) {
	finishtest.Cases(t, func(f *mir.Func) {
		new(Pass).Run(f)
		new(waits.Pass).Run(f)
	})
}
