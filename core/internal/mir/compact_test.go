package mir

import (
	"testing"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

// gappy returns a chain of 400 negations with three removed instructions after each.
func gappy(t *testing.T, options Options) *Func {
	chip, err := target.New("amdgcn", "gfx900", "")
	if err != nil {
		t.Fatal(err)
	}
	f := new(Func)
	f.Reset("f", chip, options)
	b := f.AtEnd(f.AppendBlock())
	last := b.Value(isa.G_IMPLICIT_DEF, S32)
	for range 400 {
		last = b.Value(isa.G_FNEG, S32, last)
		for range 3 {
			f.DefOf(b.Value(isa.G_ZEXT, S64, last)).Remove()
		}
	}
	return f
}

func TestCompactClosesGapsInOrder(t *testing.T) {
	f := gappy(t, Options{})
	if f.Compact(); len(f.Regs) != 402 || f.NumInstrs() != 401 {
		t.Fatalf("%d registers and %d instructions are left", len(f.Regs)-1, f.NumInstrs())
	}
	for in, i := f.Blocks[0].First.Next, 1; in != nil; in, i = in.Next, i+1 {
		if int(in.ID) != i || in.Dst() != Reg(i+1) || f.DefOf(in.Reg(1)) != in.Prev || f.TypeOf(in.Dst()) != S32 {
			t.Fatalf("instruction %d is %+v", i, in)
		}
	}
}

func TestCompactLeavesTheNumbersThatExplanationsUse(t *testing.T) {
	f := gappy(t, Options{Explain: true})
	if f.Compact(); f.NumInstrs() != 1601 {
		t.Errorf("%d instructions are left", f.NumInstrs())
	}
}
