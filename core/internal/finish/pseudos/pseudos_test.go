package pseudos

import (
	"testing"

	"github.com/gfxc/gfxc/core/internal/finish/finishtest"
)

func TestCases(t *testing.T) { finishtest.Cases(t, new(Pass).Run) }
