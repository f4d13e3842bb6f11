package prepare

import (
	"testing"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/ir/text"
	"github.com/gfxc/gfxc/core/internal/ir/verify"
	"github.com/gfxc/gfxc/core/internal/target"
)

func parse(t *testing.T, source string) *ir.Module {
	t.Helper()
	var messages diag.List
	m := text.Parse(source, &messages)
	if m == nil {
		t.Fatal(messages)
	}
	return m
}

func run(t *testing.T, source, cpu string) (*ir.Module, diag.List) {
	t.Helper()
	tgt, err := target.New("", cpu, "")
	if err != nil {
		t.Fatal(err)
	}
	var messages diag.List
	m := parse(t, source)
	Module(m, tgt, Options{Optimize: true}, &messages)
	return m, messages
}

// prepared returns a module that has been prepared without error and still verifies.
func prepared(t *testing.T, source, cpu string) *ir.Module {
	t.Helper()
	m, messages := run(t, source, cpu)
	if messages.Failed() || !verify.Module(m, &messages) {
		t.Fatal(messages)
	}
	return m
}

func count(f *ir.Function, op ir.Op) (n int) {
	eachInst(f, op, func(*ir.Inst) { n++ })
	return n
}
