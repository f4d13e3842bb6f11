package pipeline

import (
	"cmp"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// chooseTarget settles the module's target. Its processor is the flag's, else the triple's, else that of the
// first function that names one. A module that is nil names nothing.
func (c *compilation) chooseTarget() {
	triple, pos := c.flags.Triple, diag.Pos(0)
	var first *ir.Function
	if m := c.Module; m != nil {
		if triple == "" {
			triple, pos = m.Triple, m.TriplePos
		}
		for _, f := range m.Functions {
			if !f.IsDeclaration() && (first == nil || first.Attrs.Get("target-cpu") == "" && f.Attrs.Get("target-cpu") != "") {
				first = f
			}
		}
		c.InputCPU = target.TripleProcessor(m.Triple)
	}
	if c.InputCPU == "" && first != nil {
		c.InputCPU = first.Attrs.Get("target-cpu")
	}
	cpu := cmp.Or(c.flags.CPU, target.TripleProcessor(c.flags.Triple), c.InputCPU)
	if cpu == "" && c.flags.Triple == "" {
		cpu = "gfx900"
	}
	c.Target = newTarget(pos, triple, cpu, c.flags.Attributes)
	if known := target.Find(c.InputCPU); known != 0 {
		c.InputCPU = known.First().Name
	}
	c.triple, c.cpu = triple, cpu
	if first != nil {
		c.Target = newTarget(first.Pos, triple, cpu, c.featuresOf(first)+","+c.flags.Attributes)
	}
}

func newTarget(pos diag.Pos, triple, cpu, attributes string) *target.Target {
	t, err := target.New(triple, cpu, strings.Trim(strings.ReplaceAll(attributes, ",,", ","), ","))
	if err != nil {
		diag.Fail(pos, "%v", err)
	}
	return t
}

// featuresOf returns a function's target-features, unless they came with a processor that has been overridden.
func (c *compilation) featuresOf(f *ir.Function) string {
	if cpu := cmp.Or(f.Attrs.Get("target-cpu"), target.TripleProcessor(c.Module.Triple)); cpu != "" && target.Find(cpu) != c.Target.Set {
		return ""
	}
	return f.Attrs.Get("target-features")
}

// targetOf returns the target with a function's own features. The wave size and the settings of the
// target id stay the module's, since one assembly file has only one of each.
func (c *compilation) targetOf(f *ir.Function) *target.Target {
	features := c.featuresOf(f)
	t := c.targets[features]
	if t == nil {
		t = newTarget(f.Pos, c.triple, c.cpu, features+","+c.flags.Attributes)
		t.WaveSize, t.XNACK, t.SRAMECC = c.Target.WaveSize, c.Target.XNACK, c.Target.SRAMECC
		c.targets[features] = t
	}
	return t
}
