package intrinsic

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// formatOp returns the load or store that converts the components of a type.
func (c *call) formatOp(operation string, t mir.Type, typed bool) isa.Op {
	width := t.Elem().Bits()
	c.check(t.Lanes() <= 4 && (width == 16 || width == 32))
	name := "BUFFER_" + operation + "_FORMAT_"
	if typed {
		name = "T" + name
	}
	if width == 16 {
		name += "D16_"
	}
	name += "XYZW"[:t.Lanes()]
	switch {
	case len(c.results) == 2:
		c.check(width == 32 && !typed)
		name += "_TFE"
	case width == 16 && c.has(target.UnpackedD16):
		name += "_gfx80"
	}
	return isa.Lookup(name + "_OFFSET")
}

// componentDwords returns how many registers hold some components of a width.
func (c *call) componentDwords(n, width int) int {
	if width == 16 && !c.has(target.UnpackedD16) {
		return (n + 1) / 2
	}
	return n
}

// toComponents returns the registers that a converting store takes a value in.
func (c *call) toComponents(x mir.Reg) []mir.Reg {
	if t := c.Type(x); t.Elem().Bits() != 16 || !c.has(target.UnpackedD16) {
		return c.dwords(nil, x)
	}
	halves := c.Split(nil, mir.S16, x)
	for i, half := range halves {
		halves[i] = c.Op(isa.G_ANYEXT, mir.S32, half)
	}
	return halves
}

// fromComponents is the inverse of toComponents. It leaves out extra components, and missing ones undefined.
func (c *call) fromComponents(t mir.Type, dwords []mir.Reg) mir.Reg {
	dwords = c.resized(dwords, c.componentDwords(t.Lanes(), t.Elem().Bits()))
	if t.Elem().Bits() != 16 || !c.has(target.UnpackedD16) {
		return c.fromDwords(t, dwords)
	}
	for i, dword := range dwords {
		dwords[i] = c.Op(isa.G_TRUNC, mir.S16, dword)
	}
	return c.Join(t, dwords...)
}

func (c *call) formatLoad(a bufferAccess, typed bool) {
	t := c.resultType()
	op := c.formatOp("LOAD", t, typed)
	if len(c.results) == 2 {
		c.loadWithStatus(op, a)
		return
	}
	x := c.value(c.access(op, a, 0, 0, c.def(mir.Dwords(c.componentDwords(t.Lanes(), t.Elem().Bits())))))
	c.finish(c.fromComponents(t, c.dwords(nil, x)))
}

func (c *call) formatStore(a bufferAccess, typed bool) {
	c.check(len(c.results) == 0)
	op := c.formatOp("STORE", c.Type(c.arg(0)), typed)
	c.Visit(c.access(op, a, 0, 0, mir.Use(c.tuple(c.toComponents(c.arg(0))))))
}
